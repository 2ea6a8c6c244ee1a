//! Stores the reference's answers for the tests that no person has answered.

use std::collections::HashMap;

use crate::judge::{Judge, Juror, Jury, Plan};
use crate::model::{Error, Result, Verdict};
use crate::problem::{Answer, Problem, Selection, Test};

/// What generating did to one test, or with `check`, would do.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Kept,
    Added,
    /// With the reason that the stored answer no longer holds.
    Replaced(String),
    /// The reference gave no answer, so nothing was written.
    Failed(String),
}

pub struct Generated {
    /// The file that holds the answers.
    pub file: String,
    pub changes: Vec<(String, Change)>,
    /// Stored answers for inputs that no test has any more.
    pub unused: usize,
}

impl Generated {
    pub fn count(&self, kind: fn(&Change) -> bool) -> usize {
        self.changes.iter().filter(|(_, change)| kind(change)).count()
    }
}

pub fn generate(
    judge: &Judge,
    problem: &Problem,
    selection: &Selection,
    only_check: bool,
) -> Result<Generated> {
    if problem.unpacked.is_some() && !only_check {
        return Err(Error::invalid(format!(
            "{} is bundled, so it cannot be written to",
            problem.id
        ))
        .help("use --check, or name a problem folder of your own"));
    }
    let mut tests = selection.apply(problem)?;
    tests.retain(|test| !matches!(test.answer, Answer::Written(_)));
    let jury = Jury::new(judge, problem);
    jury.require_answers(Plan { tests: &tests, complete: false, fail_fast: false, live: false })?;
    if problem.reference.is_none() {
        tests.clear();
    }
    let outcomes = judge.share(
        format!("solving {}", problem.id),
        &tests,
        || jury.juror(judge.is_crowded(tests.len())),
        |juror, _, test| refresh(juror, test),
        |_| false,
    )?;
    if !only_check {
        let fresh: HashMap<&str, &Answer> = tests
            .iter()
            .map(|test| &*test.name)
            .zip(outcomes.iter().map(|(_, answer)| answer))
            .collect();
        let updated = |test: &Test| Test {
            answer: (*fresh.get(&*test.name).unwrap_or(&&test.answer)).clone(),
            ..test.clone()
        };
        problem.store.save(&problem.tests.iter().map(updated).collect::<Vec<_>>())?;
    }
    let changes = tests.iter().zip(outcomes).map(|(test, (change, _))| (test.name.clone(), change));
    Ok(Generated {
        file: problem.store.file_name(),
        changes: changes.collect(),
        unused: problem.store.unused,
    })
}

/// Holds the reference against the test's answer, and gives the answer that should stand.
pub fn refresh(juror: &mut Juror, test: &Test) -> Result<(Change, Answer)> {
    let solved = match juror.solve(&test.input, test.answer.data())? {
        Ok(solved) => solved,
        Err(failure) => return Ok((Change::Failed(failure.message), test.answer.clone())),
    };
    let Some(known) = test.answer.data() else {
        return Ok((Change::Added, Answer::Generated(solved.answer)));
    };
    let checked = juror.check(&test.input, &solved.answer, known)?;
    let objection = match &test.answer {
        _ if checked.verdict != Verdict::Accepted => Some(checked.message),
        // A person may write only what the checker reads of an answer; the reference writes it all.
        Answer::Generated(known) => juror.flaw(&test.input, known)?,
        _ => None,
    };
    Ok(match objection {
        Some(objection) => (Change::Replaced(objection), Answer::Generated(solved.answer)),
        None => (Change::Kept, test.answer.clone()),
    })
}
