//! Runs the survivors on the inputs on which other programs have failed. A slow program gets through
//! only the first few inputs in the search, and one that has exposed a mistake often exposes another.

use std::collections::BTreeMap;
use std::time::Instant;

use super::schedule::{Failure, Schedule};
use super::trial::Trial;
use crate::judge::{Job, PreparedProblem};
use crate::model::Result;

/// Moves each suspect that fails on such an input to the failures. No run starts after `deadline`.
pub fn retry_survivors(
    job: &Job,
    problem: &PreparedProblem,
    schedule: &mut Schedule,
    deadline: Instant,
) -> Result<()> {
    let failing_inputs: BTreeMap<usize, _> = schedule
        .failures
        .iter()
        .map(|failure| (failure.input_index, failure.input.clone()))
        .collect();
    let suspects = std::mem::take(&mut schedule.suspects);
    let first_failure = |(): &mut (), index: usize| -> Result<Option<Failure>> {
        let suspect = &suspects[index];
        let mut trial = Trial::new(job, problem, &suspect.subject);
        for (&input_index, input) in failing_inputs.range(suspect.next_input..) {
            if Instant::now() > deadline {
                break;
            }
            if let Some(result) = trial.failure_on(&input.test)? {
                let (subject, input) = (suspect.subject.clone(), input.clone());
                return Ok(Some(Failure { subject, input_index, input, result }));
            }
        }
        Ok(None)
    };
    let failures = job.parallel_map(suspects.len(), || (), first_failure, |_| false)?;
    for (suspect, failure) in suspects.into_iter().zip(failures) {
        match failure {
            Some(failure) => schedule.add_failure(failure),
            None => schedule.suspects.push(suspect),
        }
    }
    Ok(())
}
