//! Warns if `contains`, `numbers` or `regex` would accept a wrong program or reject a right one.

mod expectations;
mod fixed_output;
mod reference_answers;
mod right_outputs;
mod shared_outputs;
mod weak_answers;

use super::findings::Verified;
use crate::judge::{Job, PreparedProblem, RunRecords};
use crate::model::{Context, Result};
use expectations::Expectations;

/// To be called after the solutions have been judged, as it uses the outputs of the accepted ones.
pub fn check(
    job: &Job,
    problem: &PreparedProblem,
    records: &RunRecords,
    verified: &mut Verified,
) -> Result<()> {
    let definition = problem.definition();
    let Some(checker) = definition.lenient_checker().filter(|_| definition.is_batch()) else {
        return Ok(());
    };
    let cannot_compare = || "cannot compare the answers";
    let expectations =
        Expectations::read(checker, problem.tests()).or_system_error(cannot_compare)?;
    let outputs =
        right_outputs::collect(job, problem, records, &expectations, &verified.solutions)?;

    let warnings = &mut verified.warnings;
    warnings.extend(
        reference_answers::warning(&expectations, &outputs).or_system_error(cannot_compare)?,
    );
    warnings.extend(shared_outputs::warnings(job, &expectations, &outputs)?);
    warnings
        .extend(weak_answers::warning(&expectations, &outputs).or_system_error(cannot_compare)?);
    if problem.has_all_tests() && expectations.tests.len() == problem.tests().len() {
        warnings.extend(
            fixed_output::warning(&expectations, &outputs).or_system_error(cannot_compare)?,
        );
    }
    Ok(())
}
