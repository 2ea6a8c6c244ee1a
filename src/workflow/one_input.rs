//! Work on an input that the user gives, which need not be one of the tests.

use crate::judge::{Jury, Validity};
use crate::model::{Checked, Context, Data, Error, Result};

pub fn require_valid<'a>(jury: &'a Jury<'a>, input: &Data) -> Result<()> {
    match jury.juror(false).validate(input, &[])? {
        Validity::Valid { .. } => Ok(()),
        Validity::Invalid(cause) => Err(Error::invalid(format!("the input is invalid: {cause}"))),
        Validity::Unknown(cause) => Err(Error::fault(cause)),
    }
}

pub fn solve<'a>(jury: &'a Jury<'a>, input: &Data) -> Result<Data> {
    Ok(jury.juror(false).solve(input, None)??.answer)
}

/// Without `answer`, takes that of the test with this input, or else the reference's.
pub fn check<'a>(
    jury: &'a Jury<'a>,
    input: &Data,
    output: &Data,
    answer: Option<Data>,
) -> Result<Checked> {
    let answer = match answer {
        Some(answer) => answer,
        None => known_answer(jury, input)?.map_or_else(|| solve(jury, input), Ok)?,
    };
    jury.juror(false).check(input, output, &answer)
}

fn known_answer(jury: &Jury, input: &Data) -> Result<Option<Data>> {
    let digest = |data: &Data| data.digest().or_fault(|| "cannot read an input");
    let wanted = digest(input)?;
    for test in &jury.problem.tests {
        if let (Some(known), Some(answer)) = (&test.input, test.answer.data())
            && digest(known)? == wanted
        {
            return Ok(Some(answer.clone()));
        }
    }
    Ok(None)
}
