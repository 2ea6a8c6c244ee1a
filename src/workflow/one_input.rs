//! Work on an input that the user gives, which need not be one of the tests.

use std::sync::Arc;

use crate::judge::{Jury, Validity};
use crate::model::{Checked, Context, Data, Error, Result};
use crate::problem::{Case, Problem, Terms, Test};

pub fn require_valid<'a>(jury: &'a Jury<'a>, case: Case) -> Result<()> {
    match jury.juror(false).validate(case)? {
        Validity::Valid { .. } => Ok(()),
        Validity::Invalid(cause) => Err(Error::invalid(format!("the input is invalid: {cause}"))),
        Validity::Unknown(cause) => Err(Error::fault(cause)),
    }
}

/// Those of the test that has this input, or else the problem's usual ones.
pub fn terms_for(problem: &Problem, input: &Data) -> Result<Arc<Terms>> {
    Ok(test_with(problem, input)?.map_or(&problem.terms, |test| &test.terms).clone())
}

pub fn solve<'a>(jury: &'a Jury<'a>, input: &Data) -> Result<Data> {
    let terms = &terms_for(jury.problem, input)?;
    Ok(jury.juror(false).solve(Case { input, answer: None, terms })??.answer)
}

/// Without `answer`, takes that of the test with this input, or else the reference's.
pub fn check<'a>(
    jury: &'a Jury<'a>,
    input: &Data,
    output: &Data,
    answer: Option<Data>,
) -> Result<Checked> {
    let test = test_with(jury.problem, input)?;
    let answer = answer.or(test.and_then(|test| test.answer.data().cloned()));
    let answer = answer.map_or_else(|| solve(jury, input), Ok)?;
    let terms = test.map_or(&jury.problem.terms, |test| &test.terms);
    jury.juror(false).check(Case { input, answer: Some(&answer), terms }, output)
}

/// A test that has this input, and an answer.
fn test_with<'a>(problem: &'a Problem, input: &Data) -> Result<Option<&'a Test>> {
    let digest = |data: &Data| data.digest().or_fault(|| "cannot read an input");
    let wanted = digest(input)?;
    for test in &problem.tests {
        if let (Some(known), Some(_)) = (&test.input, test.answer.data())
            && digest(known)? == wanted
        {
            return Ok(Some(test));
        }
    }
    Ok(None)
}
