//! Chooses the solutions to export, and judges them on the original problem.

use std::sync::Arc;

use super::files::{Collector, ProgramFiles};
use crate::judge::Job;
use crate::model::{Error, EventSink, ProgramSpec, Result, SubmissionResult, Verdict};
use crate::problem::{Expectation, Problem, ProblemFinder, Solution, TestFilter};
use crate::workflow::export::icpc::source_package::SourcePackage;
use crate::workflow::export::icpc::version::Version;
use crate::workflow::export::inexpressible::warn;
use crate::workflow::export::names::UniqueNames;
use crate::workflow::verify::{SolutionOutcome, VerifiedSolution, VerifyOptions, verify};

/// A solution that has sources, and whose label is not known to be wrong.
pub struct Candidate {
    pub solution: Solution,
    pub files: ProgramFiles,
    /// Its result on the original problem, unless it cannot be run on this machine.
    pub result: Option<Box<SubmissionResult>>,
}

impl Candidate {
    /// Returns whether it was run, is labelled as correct, and is accepted.
    pub fn is_accepted(&self) -> bool {
        let verdict = self.result.as_ref().map(|result| result.verdict);
        self.solution.is_correct() && verdict == Some(Verdict::Accepted)
    }
}

/// Returns the candidates, and whether `verify` finds faults in the original problem itself.
/// `problem` must have all its inputs and answers.
pub fn judge_originals(
    job: &Job,
    problem: &Problem,
    source: &SourcePackage,
    version: Version,
) -> Result<(Vec<Candidate>, bool)> {
    let mut judged = problem.clone();
    judged.tests.iter_mut().for_each(|test| test.recipe = None);
    // This keeps the files of a bundled problem in the cache for as long as they are read.
    let mut bundled = None;
    match judged.reference.take() {
        Some(ProgramSpec::Builtin(id)) if !judged.solutions.iter().any(Solution::is_correct) => {
            let solutions = &bundled.insert(load_bundled(job, id)?).solutions;
            judged
                .solutions
                .extend(solutions.iter().find(|solution| solution.is_correct()).cloned());
        }
        Some(reference @ ProgramSpec::Files(_)) => add_reference(&mut judged, reference),
        _ => {}
    }
    let mut verified = verify(
        job,
        judged,
        &TestFilter::default(),
        VerifyOptions { fail_fast: false, incremental: false },
    )?;
    verified.errors.extend(wrong_answer_of_reference(problem, &verified.solutions));
    for error in &verified.errors {
        warn(job, format!("the problem does not verify: {error}"));
    }

    let mut collector = Collector { job, problem, source, version, names: UniqueNames::default() };
    let mut candidates = Vec::new();
    for VerifiedSolution { solution, outcome, .. } in verified.solutions {
        let result = match outcome {
            SolutionOutcome::Judged { result, mismatch: None } => Ok(Some(result)),
            SolutionOutcome::Judged { result, mismatch: Some(expected) } => {
                Err(format!("it gets {}, which breaks its label ({expected})", result.verdict))
            }
            SolutionOutcome::Skipped(reason) if solution.skip_reason.is_some() => Err(reason),
            SolutionOutcome::Skipped(_) => Ok(None),
        };
        match result.map(|result| (result, collector.collect(&solution.source))) {
            Ok((result, Ok(files))) => candidates.push(Candidate { solution, files, result }),
            Ok((_, Err(Error::Invalid(cause)))) => warn_of_omission(job, &solution, &cause.message),
            Ok((_, Err(error))) => return Err(error),
            Err(reason) => warn_of_omission(job, &solution, &reason),
        }
    }
    Ok((candidates, !verified.errors.is_empty()))
}

/// Describes the first test on which the reference, judged as a solution, gives a wrong answer.
fn wrong_answer_of_reference(problem: &Problem, solutions: &[VerifiedSolution]) -> Option<String> {
    let path = problem.reference.as_ref()?.to_string();
    let reference = solutions.iter().find(|judged| judged.solution.source.to_string() == path)?;
    let test =
        reference.result()?.tests.iter().find(|test| test.verdict == Verdict::WrongAnswer)?;
    let (name, cause) = (&test.name, &test.message);
    Some(format!("test {name}: the reference disagrees with the answer: {cause}"))
}

pub fn warn_of_omission(job: &Job, solution: &Solution, reason: &str) {
    warn(job, format!("{} is left out: {reason}", solution.file));
}

/// A built-in solver has no source of its own, but the bundled problem with its id has solutions.
fn load_bundled(job: &Job, id: &str) -> Result<Problem> {
    let events: EventSink = Arc::new(|_| {});
    ProblemFinder { folder: None, cache: job.cache(), events: &events }
        .find_one(id.as_ref())?
        .load()
}

/// Makes the reference the first of the solutions, unless it is among them.
fn add_reference(problem: &mut Problem, reference: ProgramSpec) {
    let path = reference.to_string();
    if problem.solutions.iter().any(|solution| solution.source.to_string() == path) {
        return;
    }
    let file = path.strip_prefix(&format!("{}/", problem.folder.display())).unwrap_or(&path);
    let label = vec![Expectation::overall(&[Verdict::Accepted])];
    problem.solutions.insert(0, Solution::new(file.into(), reference, label));
}
