//! Turns a `Problem` into a `PreparedProblem`. Every command does that through `prepare`.

use std::path::PathBuf;
use std::sync::Arc;

use super::answers::answers_from_reference;
use super::calls::require_usable_calls;
use super::inputs::generate_inputs;
use super::job::Job;
use super::jury_programs::{JuryPrograms, Role};
use super::prepared::{PreparedProblem, Resources};
use super::run_records::{RunRecords, digest_of};
use super::silent_calls::warn_of_blank_answers;
use super::time_limit::derive_time_limit;
use crate::model::{Data, Diagnostic, Event, Result};
use crate::problem::{Answer, AnswerStorage, Problem, Test, TestFilter, require_usable_answers};

/// What a command needs of a problem. The default is the least work: it builds the checker, the
/// interactor and the grader, and prepares no tests.
#[derive(Default)]
pub struct PrepareOptions {
    /// The tests to judge on. `None` is for commands that bring their own inputs.
    pub tests: Option<TestFilter>,
    /// Whether to derive the time limit if the problem states none.
    pub derive_time_limit: bool,
    pub missing_answers: MissingAnswers,
    /// Whether to build the reference even if every test has an answer.
    pub build_reference: bool,
    pub build_validators: bool,
    /// Whether a stored random input is drawn again if a validator rejects it.
    pub redraw_rejected_inputs: bool,
    /// Folders that no program may read, in addition to the problem's own.
    pub unreadable: Vec<PathBuf>,
    /// Where to record the result of each run on a test, and to look for one before the run.
    pub records: Option<Arc<RunRecords>>,
}

/// When the reference is run on the tests that have no answer.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum MissingAnswers {
    /// Each time such a test is judged. This is for `verify`, which runs the reference anyway.
    #[default]
    Later,
    /// Now for a package, whose answers can only be kept in the cache. Otherwise later.
    NowForPackages,
    /// Now, because many submissions will need them.
    Now,
}

/// Does the slow work that judging needs once for each problem. The steps are always in this order,
/// because each needs the one before: generate the inputs, build the problem's programs, get the
/// missing answers, and derive the time limit.
pub fn prepare(
    job: &Job,
    mut problem: Problem,
    options: &PrepareOptions,
) -> Result<PreparedProblem> {
    problem.require_needed_interactor()?;
    for (id, span) in &problem.named_languages {
        job.languages()?.require_id(id).map_err(|error| error.at_span(span))?;
        if problem.build_rules.flags.contains_key(id) && !job.languages()?.named(id)?.takes_flags()
        {
            let message =
                format!("`flags` of `{id}` has no effect, as it has no compiler that takes flags");
            job.emit(Event::warning(Diagnostic {
                location: span.location(),
                ..Diagnostic::new(message)
            }));
        }
    }
    if problem.build_rules.has_calls {
        require_usable_calls(&problem, job.languages()?)?;
    }
    let chosen = match &options.tests {
        Some(filter) => filter.apply(&problem)?,
        None => Vec::new(),
    };
    // A stored answer is only refused when it is judged by, so that `generate` can replace it.
    let tests = chosen.iter().map(|&index| &problem.tests[index]);
    require_usable_answers(
        &problem,
        tests.filter(|test| matches!(test.answer, Answer::Written(_))),
    )?;
    if problem.build_rules.has_calls {
        warn_of_blank_answers(job, &problem, chosen.iter().map(|&index| &problem.tests[index]))?;
    }
    let mut unreadable = vec![problem.folder.clone()];
    unreadable.extend(options.unreadable.iter().cloned());

    let mut pinned = None;
    if options.tests.is_some() {
        let hash = |data: &Data| digest_of(options.records.as_deref(), data);
        let redraws = options.redraw_rejected_inputs;
        generate_inputs(job, &mut problem, &chosen, redraws, &unreadable, &mut pinned, &hash)?;
    }

    // The time limit is derived from all the tests, whichever were chosen.
    let derives_time_limit = options.derive_time_limit && problem.time_limit_rule.is_some();
    let lacks_answer = |test: &Test| problem.needs_answers() && test.answer.data().is_none();
    let has_missing_answers = chosen.iter().any(|&index| lacks_answer(&problem.tests[index]));
    let needs_reference = options.build_reference
        || has_missing_answers
        || (derives_time_limit && problem.tests.iter().any(lacks_answer));
    let programs = JuryPrograms::build(job, &problem, &unreadable, |role| match role {
        Role::Reference => needs_reference,
        Role::Validator(_) => options.build_validators,
        Role::Checker(_) | Role::Interactor | Role::Grader => true,
    })?;

    let answers_now = match options.missing_answers {
        MissingAnswers::Later => false,
        MissingAnswers::NowForPackages => matches!(problem.answer_storage, AnswerStorage::Cache),
        MissingAnswers::Now => true,
    };
    let gets_answers = answers_now && has_missing_answers && problem.reference.is_some();
    if gets_answers && pinned.is_none() {
        pinned = Some(job.cache().pinned_files()?);
    }
    let resources = Arc::new(Resources {
        programs,
        grader_replies: Default::default(),
        call_trials: Default::default(),
        unreadable,
        pinned,
        records: options.records.clone(),
    });
    if gets_answers {
        let so_far = PreparedProblem::new(problem.clone(), &chosen, resources.clone());
        for (&index, answer) in chosen.iter().zip(answers_from_reference(job, &so_far)?) {
            if let Some(answer) = answer {
                problem.tests[index].answer = Answer::Generated(answer);
            }
        }
    }

    if !derives_time_limit {
        return Ok(PreparedProblem::new(problem, &chosen, resources));
    }
    let all_tests: Vec<usize> = (0..problem.tests.len()).collect();
    let so_far = PreparedProblem::new(problem.clone(), &all_tests, resources.clone());
    let derived = derive_time_limit(job, &so_far)?;
    problem.limits = derived.limits;
    problem.reference_limits.time = derived.limits.time;
    problem.time_limit_rule = None;
    problem.time_limit_origin = Some(derived.origin);
    Ok(PreparedProblem {
        timing_results: derived.results,
        ..PreparedProblem::new(problem, &chosen, resources)
    })
}
