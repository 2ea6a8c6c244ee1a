//! Searches for an input on which a submission fails, and shrinks it.

mod search;
mod shrink;
mod text;

use std::time::Duration;

use crate::judge::{Judge, Juror, Jury, Runner, Validity};
use crate::model::{Data, Error, Event, Result, Source, TestResult, Verdict, printable, truncated};
use crate::problem::Problem;

/// When the search ends, if nothing fails. At least one of the two is given.
#[derive(Clone, Copy)]
pub struct Effort {
    pub seed: u64,
    pub runs: Option<usize>,
    pub time: Option<Duration>,
}

#[derive(Default)]
pub struct Stressed {
    pub seed: u64,
    pub runs: usize,
    /// The size of the largest input that passed.
    pub largest: u64,
    /// Present if the submission does not compile.
    pub compile_log: Option<String>,
    /// Inputs that the validator or the reference's limits ruled out.
    pub passed_over: usize,
    /// What ruled out one of them.
    pub obstacle: String,
    pub finding: Option<Finding>,
}

pub struct Finding {
    pub smallest: Counterexample,
    /// The size of the input that was found first.
    pub first_size: u64,
    /// Why it may not be minimal.
    pub caveat: Option<&'static str>,
}

pub struct Counterexample {
    pub input: Data,
    pub answer: Option<Data>,
    pub result: TestResult,
}

pub fn stress(
    judge: &Judge,
    problem: &Problem,
    source: &Source,
    effort: Effort,
) -> Result<Stressed> {
    if problem.needs_answers() {
        problem.require_reference("to compare with")?;
    }
    let jury = Jury::new(judge, problem);
    let inputs = search::Inputs::new(&jury, effort.seed)?;
    jury.assemble(|_| true)?;
    let build = jury.build_solution(source)?;
    jury.require_sound_includes(&build)?;
    let Some(program) = &build.program else {
        return Ok(Stressed {
            seed: effort.seed,
            compile_log: Some(build.opening()),
            ..Stressed::default()
        });
    };
    (judge.sink)(Event::Activity(format!("searching with seed {}", effort.seed)));
    let searched = search::search(&jury, program, &inputs, effort)?;
    let finish = |found: Counterexample| -> Result<Finding> {
        (judge.sink)(Event::Activity(format!(
            "shrinking a failure of {} bytes",
            found.input.size()
        )));
        let (first_size, (juror, runner)) = (found.input.size(), jury.bench(program, false));
        let mut tester = Tester { juror, runner };
        let (mut smallest, caveat) =
            shrink::shrink(&mut tester, &inputs, found, searched.runs + searched.passed_over)?;
        if let Some(evidence) = &mut smallest.result.evidence {
            evidence.transcript = tester.juror.replay(
                &mut tester.runner,
                problem.case(&smallest.input, smallest.answer.as_ref()),
            )?;
        }
        Ok(Finding { smallest, first_size, caveat })
    };
    let finding = searched.found.map(finish).transpose()?;
    Ok(Stressed {
        seed: effort.seed,
        runs: searched.runs,
        largest: searched.largest,
        compile_log: None,
        passed_over: searched.passed_over,
        obstacle: searched.obstacle,
        finding,
    })
}

enum Attempt {
    /// With the size of the input.
    Passed(u64),
    Failed(Box<Counterexample>),
    Invalid(String),
    /// Too much for the reference, as is common with a brute force.
    TooHard,
    /// The problem's own programs failed on it.
    Broken(String),
}

/// Compares the submission with the reference on one input after another.
struct Tester<'a> {
    juror: Juror<'a>,
    runner: Runner<'a>,
}

impl Tester<'_> {
    /// `is_formatted` says that the input format has passed it already.
    fn attempt(&mut self, input: &Data, is_formatted: bool) -> Result<Attempt> {
        let problem = self.juror.problem();
        if !is_formatted || !problem.validators.is_empty() {
            match self.juror.validate(problem.case(input, None))? {
                Validity::Valid { .. } => {}
                Validity::Invalid(cause) => return Ok(Attempt::Invalid(cause)),
                Validity::Unknown(cause) => return Ok(Attempt::Broken(cause)),
            }
        }
        let answer = match problem
            .needs_answers()
            .then(|| self.juror.solve(problem.case(input, None)))
            .transpose()?
            .transpose()
        {
            Ok(solved) => solved.map(|solved| solved.answer),
            Err(failure)
                if matches!(failure.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) =>
            {
                return Ok(Attempt::TooHard);
            }
            Err(failure) => return Ok(Attempt::Broken(failure.message)),
        };
        let result = self.juror.result_of(
            &mut self.runner,
            "input",
            problem.case(input, answer.as_ref()),
        )?;
        Ok(match result.verdict {
            Verdict::Accepted => Attempt::Passed(input.size()),
            Verdict::JudgeError => Attempt::Broken(result.message),
            _ => Attempt::Failed(Box::new(Counterexample { input: input.clone(), answer, result })),
        })
    }
}

fn fault_on(input: &Data, cause: &str) -> Error {
    let start = printable(input.head(400).unwrap_or_default().trim_ascii_end());
    Error::fault(format!("{cause}\nthe input was `{}`", truncated(&start, 200)))
}
