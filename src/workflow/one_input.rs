//! Work on an input that the user gives, which need not be one of the tests.

use std::sync::Arc;

use crate::judge::{Jury, Validity};
use crate::model::{CheckResult, Context, Data, Error, Result};
use crate::problem::{Answer, Problem, Test, TestCase, TestSettings};

/// Makes `input` a test, with the reference's answer. One that is invalid is the user's slip, and
/// gets no verdict.
pub fn as_test<'a>(jury: &'a Jury<'a>, name: String, input: Data) -> Result<Test> {
    let (problem, mut juror) = (jury.problem, jury.juror(false));
    let test_settings = terms_of(problem, test_with(problem, &input)?);
    let case = TestCase { input: &input, answer: None, test_settings };
    match juror.validate(case)? {
        Validity::Valid { .. } => {}
        Validity::Invalid(cause) => {
            return Err(Error::invalid(format!("the input is invalid: {cause}")));
        }
        Validity::Unknown(cause) => return Err(Error::fault(cause)),
    }
    let answer = match problem.needs_answers() {
        true => Answer::Generated(juror.solve(case)??.answer),
        false => Answer::Missing,
    };
    Ok(Test {
        name,
        input: Some(input),
        answer,
        test_settings: test_settings.clone(),
        ..Test::default()
    })
}

pub fn solve<'a>(jury: &'a Jury<'a>, input: &Data) -> Result<Data> {
    let test_settings = terms_of(jury.problem, test_with(jury.problem, input)?);
    Ok(jury.juror(false).solve(TestCase { input, answer: None, test_settings })??.answer)
}

/// Without `answer`, takes that of the test with this input, or else the reference's.
pub fn check<'a>(
    jury: &'a Jury<'a>,
    input: &Data,
    output: &Data,
    answer: Option<Data>,
) -> Result<CheckResult> {
    let (test, mut juror) = (test_with(jury.problem, input)?, jury.juror(false));
    let case = TestCase { input, answer: None, test_settings: terms_of(jury.problem, test) };
    let answer = match answer.or(test.and_then(|test| test.answer.data().cloned())) {
        Some(answer) => answer,
        None => juror.solve(case)??.answer,
    };
    juror.check(TestCase { answer: Some(&answer), ..case }, output)
}

fn terms_of<'a>(problem: &'a Problem, test: Option<&'a Test>) -> &'a Arc<TestSettings> {
    test.map_or(&problem.test_settings, |test| &test.test_settings)
}

/// A test that has this input, and an answer.
fn test_with<'a>(problem: &'a Problem, input: &Data) -> Result<Option<&'a Test>> {
    let digest = |data: &Data| data.digest().or_system_error(|| "cannot read an input");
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
