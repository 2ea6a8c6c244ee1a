//! Shrinks each failing input, and makes sure that the failure happens again.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use parking_lot::Mutex;

use super::candidates::{Standing, reference_name};
use super::findings::Hole;
use super::inputs::{Checked, Draft, Inputs, NewTest};
use super::pool::{Pool, key_of};
use super::schedule::Failure;
use super::subject::Subject;
use super::trial::Trial;
use crate::judge::{Job, PreparedProblem, TestWorker};
use crate::model::units::KIB;
use crate::model::{Digest, FailureDetails, Result, Stage, TestResult, Verdict};
use crate::workflow::stress::{Counterexample, Finding, ShrinkEnd, shrink_input};

/// How many more times a program must fail on its input for that to count.
const CONFIRMING_RUNS: usize = 2;
/// What is known about an input of up to this size is shared between the failures.
const MAX_REMEMBERED_INPUT: u64 = 4 * KIB;

const OUT_OF_TIME: &str = "shrinking ran out of time, so a smaller input may fail too";
const NO_VALIDATOR: &str =
    "with no validator or input format, a cut input might be invalid, so none was cut";
const NOT_REPEATED: &str =
    "the failure on a smaller input did not happen again, so this is the first that was found";

#[derive(Clone)]
pub struct Proof {
    /// It is `None` if the reference has failed to give an answer.
    pub subject: Option<Arc<Subject>>,
    pub input: Arc<NewTest>,
    result: Box<TestResult>,
    first_size: u64,
    caveat: Option<&'static str>,
}

pub struct Proofs {
    pub confirmed: Vec<Proof>,
    pub unconfirmed: usize,
}

struct Prover<'a> {
    job: &'a Job,
    inputs: &'a Inputs<'a>,
    pool: &'a Pool,
    /// The small inputs that have been checked. Different failures often shrink through the same ones.
    checked: Mutex<HashMap<Digest, Option<Arc<NewTest>>>>,
}

pub fn prove_all<'a>(
    job: &'a Job,
    inputs: &'a Inputs<'a>,
    failures: Vec<Failure>,
    pool: &'a Pool,
    deadline: Instant,
) -> Result<Proofs> {
    let unshrunk = |subject, input: Arc<NewTest>, result| Proof {
        subject,
        first_size: input.draft.input.size(),
        input,
        result,
        caveat: None,
    };
    let mut found = Vec::new();
    if let Some(input) = pool.reference_failure()
        && let Some(result) = result_of_reference(&input)
    {
        found.push(unshrunk(None, input, result));
    }
    found.extend(
        failures
            .into_iter()
            .map(|failure| unshrunk(Some(failure.subject), failure.input, failure.result)),
    );

    let prover = Prover { job: &job.without_progress(), inputs, pool, checked: Mutex::default() };
    let waiting = AtomicU32::new(u32::try_from(found.len()).unwrap_or(u32::MAX));
    let new_worker = || TestWorker::new(prover.job, inputs.problem);
    let prove = |worker: &mut TestWorker, first: &Proof| {
        // Most inputs shrink quickly, so each may take twice its share of the time that is left.
        let shares = waiting.fetch_sub(1, Ordering::Relaxed).div_ceil(2);
        let now = Instant::now();
        prover.prove(worker, first, now + deadline.saturating_duration_since(now) / shares)
    };
    let proven = job.run_stage(Stage::ShrinkingFailures, &found, new_worker, prove)?;
    let confirmed: Vec<Proof> = proven.into_iter().flatten().collect();
    Ok(Proofs { unconfirmed: found.len() - confirmed.len(), confirmed })
}

fn result_of_reference(input: &NewTest) -> Option<Box<TestResult>> {
    let mut result = TestResult::new("input", false, input.reference_failure.as_ref()?);
    result.failure = Some(FailureDetails::default().into());
    Some(result.into())
}

impl Prover<'_> {
    /// Returns `None` if the failure does not happen again.
    fn prove(
        &self,
        worker: &mut TestWorker,
        first: &Proof,
        deadline: Instant,
    ) -> Result<Option<Proof>> {
        let problem = self.inputs.problem;
        let mut trial =
            first.subject.as_ref().map(|subject| Trial::new(self.job, problem, subject));
        let mut failure_on = |input: &NewTest| match &mut trial {
            None => Ok(result_of_reference(input)),
            Some(_) if input.reference_failure.is_some() => Ok(None),
            Some(trial) => trial.failure_on(&input.test),
        };
        let mut best = first.clone();
        let mut try_input = |best: &mut Proof, input: Arc<NewTest>| -> Result<bool> {
            let result =
                failure_on(&input)?.filter(|result| result.verdict == first.result.verdict);
            let Some(result) = result else { return Ok(false) };
            (best.input, best.result) = (input, result);
            Ok(true)
        };

        let end =
            shrink_input(problem, &first.input.draft.input, deadline, &mut |input| match self
                .check(worker, Draft { input, ..first.input.draft.clone() })?
            {
                Some(input) => try_input(&mut best, input),
                None => Ok(false),
            })?;
        if end == ShrinkEnd::NoValidation {
            for input in (0..).map_while(|index| self.pool.get(index)) {
                if input.draft.input.size() < best.input.draft.input.size()
                    && Instant::now() < deadline
                {
                    try_input(&mut best, input)?;
                }
            }
        }
        best.caveat = match end {
            ShrinkEnd::Finished => None,
            ShrinkEnd::OutOfTime => Some(OUT_OF_TIME),
            ShrinkEnd::NoValidation => Some(NO_VALIDATOR),
        };

        // Validation and the answer are done afresh too, as a reference may not be deterministic.
        let mut happens_again = |proof: &mut Proof| -> Result<bool> {
            for _ in 0..CONFIRMING_RUNS {
                let Checked::Valid(input) = self.inputs.check(worker, proof.input.draft.clone())?
                else {
                    return Ok(false);
                };
                if !try_input(proof, input)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let was_shrunk = !Arc::ptr_eq(&best.input, &first.input);
        if happens_again(&mut best)? {
            return Ok(Some(best));
        }
        let mut unshrunk = Proof { caveat: Some(NOT_REPEATED), ..first.clone() };
        Ok((was_shrunk && happens_again(&mut unshrunk)?).then_some(unshrunk))
    }

    /// Returns `None` unless the input is valid.
    fn check(&self, worker: &mut TestWorker, draft: Draft) -> Result<Option<Arc<NewTest>>> {
        let key = Digest::of_key(&(key_of(&draft.input, &draft.settings)?, &draft.like_test));
        if let Some(known) = self.checked.lock().get(&key) {
            return Ok(known.clone());
        }
        let is_small = draft.input.size() <= MAX_REMEMBERED_INPUT;
        let valid = if let Checked::Valid(input) = self.inputs.check(worker, draft)? {
            Some(input)
        } else {
            None
        };
        if is_small {
            self.checked.lock().insert(key, valid.clone());
        }
        Ok(valid)
    }
}

impl Proof {
    /// Returns whether it is the reference that fails. One that disagrees with its own earlier output
    /// counts too, as neither output can be trusted as the answer.
    pub fn is_of_reference(&self) -> bool {
        self.subject.as_ref().is_none_or(|subject| subject.is_unchanged(Standing::Reference))
    }

    /// In an interactive problem, this runs the program once more to record what was said.
    pub fn into_hole(
        self,
        job: &Job,
        problem: &PreparedProblem,
        closed_by: Option<usize>,
    ) -> Result<Hole> {
        let lacks_answer = self.is_of_reference();
        let Self { subject, input, mut result, first_size, caveat } = self;
        if let Some((subject, failure)) = subject.as_ref().zip(result.failure.as_mut()) {
            let mut worker = TestWorker::new(job, problem);
            failure.transcript = worker.record_transcript(subject.program(), input.test.case()?)?;
        }
        let answer = input.test.answer.data().cloned();
        let is_disputed = result.verdict == Verdict::WrongAnswer
            && answer.is_some()
            && subject.as_ref().is_some_and(|subject| subject.is_unchanged(Standing::Correct));
        let smallest = Counterexample { input: input.draft.input.clone(), answer, result: *result };
        Ok(Hole {
            program: match &subject {
                Some(subject) => subject.original.name.clone(),
                None => reference_name(problem.definition()),
            },
            change: subject
                .as_ref()
                .and_then(|subject| Some(subject.mutant.as_ref()?.change.clone())),
            finding: Finding { smallest, first_size, caveat },
            like_test: input.draft.like_test.clone(),
            lacks_answer,
            is_disputed,
            closed_by,
        })
    }
}
