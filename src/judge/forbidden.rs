//! Applies a test's `forbidden` texts, after whichever checker the problem has.

use crate::check::ForbiddenTexts;
use crate::model::{Context, Data, Judgement, Result, Verdict};
use crate::problem::TestCase;

/// Returns `checked`, unless it gives credit to an output that has a forbidden text.
pub fn reject_forbidden(checked: Judgement, case: TestCase, output: &Data) -> Result<Judgement> {
    if !matches!(checked.verdict, Verdict::Accepted | Verdict::Partial) {
        return Ok(checked);
    }
    let rejection = ForbiddenTexts::new(&case.settings.forbidden)
        .and_then(|forbidden| forbidden.check(output))
        .or_system_error(|| "cannot check the output")?;
    Ok(rejection.unwrap_or(checked))
}
