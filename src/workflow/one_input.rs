//! Works on one input that the user gives, which need not be among the problem's tests. This is for
//! `solve`, `check` and `run --input`.

use std::sync::Arc;

use crate::judge::{Job, PrepareOptions, PreparedProblem, TestWorker, Validity, prepare};
use crate::model::{CheckResult, Context, Data, Error, Result};
use crate::problem::{Answer, Problem, Test, TestCase, TestSettings};

/// Makes a test of `input`, with the reference's answer. An invalid input is the user's mistake, so
/// it is an error and not a verdict.
pub fn make_test(job: &Job, problem: &PreparedProblem, name: String, input: Data) -> Result<Test> {
    let definition = problem.definition();
    let (test_settings, _) = settings_and_answer(definition, &input)?;
    let case = TestCase { input: &input, answer: None, settings: &test_settings };
    let mut worker = TestWorker::new(job, problem);
    match worker.validate(case)? {
        Validity::Valid { .. } => {}
        Validity::Invalid(reason) => {
            return Err(Error::invalid(format!("the input is invalid: {reason}")));
        }
        Validity::Unknown(failure) => return Err(Error::fault(failure)),
    }
    let answer = if definition.needs_answers() {
        Answer::Generated(worker.run_reference(case)??.answer)
    } else {
        Answer::Missing
    };
    Ok(Test { name, input: Some(input), answer, test_settings, ..Test::default() })
}

/// Returns the reference's output for `input`.
pub fn solve(job: &Job, problem: Problem, input: &Data) -> Result<Data> {
    let (settings, _) = settings_and_answer(&problem, input)?;
    let problem = prepare(job, problem, &PrepareOptions { reference: true, ..Default::default() })?;
    let case = TestCase { input, answer: None, settings: &settings };
    Ok(TestWorker::new(job, &problem).run_reference(case)??.answer)
}

/// Checks `output`. Without an `answer`, it uses that of the test with the same input, or else asks
/// the reference.
pub fn check(
    job: &Job,
    problem: Problem,
    input: &Data,
    output: &Data,
    answer: Option<Data>,
) -> Result<CheckResult> {
    let (settings, stored_answer) = settings_and_answer(&problem, input)?;
    let answer = answer.or(stored_answer);
    let options = PrepareOptions { reference: answer.is_none(), ..PrepareOptions::default() };
    let problem = prepare(job, problem, &options)?;
    let mut worker = TestWorker::new(job, &problem);
    let case = TestCase { input, answer: None, settings: &settings };
    let answer = match answer {
        Some(answer) => answer,
        None => worker.run_reference(case)??.answer,
    };
    worker.check(TestCase { answer: Some(&answer), ..case }, output)
}

/// Returns the settings and the answer of the first answered test that has this input. If there is
/// no such test, it returns the problem's default settings and no answer.
fn settings_and_answer(
    problem: &Problem,
    input: &Data,
) -> Result<(Arc<TestSettings>, Option<Data>)> {
    let digest = |data: &Data| data.digest().or_system_error(|| "cannot read an input");
    let wanted = digest(input)?;
    for test in &problem.tests {
        if let (Some(test_input), Some(answer)) = (&test.input, test.answer.data())
            && digest(test_input)? == wanted
        {
            return Ok((test.test_settings.clone(), Some(answer.clone())));
        }
    }
    Ok((problem.test_settings.clone(), None))
}
