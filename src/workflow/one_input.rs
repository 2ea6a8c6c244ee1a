//! Works on one input that the user gives, which need not be among the problem's tests. This is for
//! `solve`, `check` and `run --input`.

use std::sync::Arc;

use crate::judge::{Job, PrepareOptions, PreparedProblem, TestWorker, Validity, prepare};
use crate::model::{Context, Data, Diagnostic, Error, Judgement, Result};
use crate::problem::{
    Answer, AnswerStorage, Problem, Test, TestCase, TestSettings, require_usable_answers,
    why_answer_is_unusable,
};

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
    let problem =
        prepare(job, problem, &PrepareOptions { build_reference: true, ..Default::default() })?;
    let case = TestCase { input, answer: None, settings: &settings };
    let mut worker = TestWorker::new(job, &problem);
    let solved = match problem.definition().lenient_checker() {
        // The output is only printed, so it need not be usable as an answer, such as a pattern.
        Some(_) => worker.run_reference_unchecked(case)?,
        None => worker.run_reference(case)?,
    };
    Ok(solved?.answer)
}

/// Checks `output`. Without an `answer`, it uses that of the test with the same input, or else asks
/// the reference.
pub fn check(
    job: &Job,
    problem: Problem,
    input: &Data,
    output: &Data,
    answer: Option<Data>,
) -> Result<Judgement> {
    let (settings, stored_answer) = settings_and_answer(&problem, input)?;
    match &answer {
        Some(answer) => require_usable_answer(&problem, &settings, answer)?,
        None => require_usable_answers(&problem, only_test_with_input(&problem, input)?)?,
    }
    let answer = answer.or(stored_answer);
    let options = PrepareOptions { build_reference: answer.is_none(), ..PrepareOptions::default() };
    let problem = prepare(job, problem, &options)?;
    let mut worker = TestWorker::new(job, &problem);
    let case = TestCase { input, answer: None, settings: &settings };
    let answer = match answer {
        Some(answer) => answer,
        None => worker.run_reference(case)??.answer,
    };
    worker.check(TestCase { answer: Some(&answer), ..case }, output)
}

fn require_usable_answer(problem: &Problem, settings: &TestSettings, answer: &Data) -> Result<()> {
    let Some(reason) = why_answer_is_unusable(problem, settings, answer)? else { return Ok(()) };
    let message = format!("the answer given with --answer {}", reason.message);
    Err(Error::Invalid(Diagnostic { message, ..reason }.into()))
}

/// Returns the first answered test that has this input. It fails if the input does not tell which
/// test of a native problem is meant, because tests differ only in their arguments, files or calls.
fn only_test_with_input<'a>(problem: &'a Problem, input: &Data) -> Result<Option<&'a Test>> {
    let tests = answered_tests_with_input(problem, input)?;
    let Some((&first, others)) = tests.split_first() else { return Ok(None) };
    let is_native = matches!(problem.answer_storage, AnswerStorage::ExpectedFile(_));
    for other in others.iter().filter(|_| is_native) {
        if other.given_digest()? != first.given_digest()? {
            let (first, other) = (&first.name, &other.name);
            let message = format!(
                "tests {first} and {other} both have this input, with other arguments, files or calls"
            );
            return Err(Error::invalid(message).help("give the answer with --answer"));
        }
    }
    Ok(Some(first))
}

/// Returns the settings and the answer of the first answered test that has this input and no call.
/// If there is no such test, it returns the problem's default settings and no answer.
fn settings_and_answer(
    problem: &Problem,
    input: &Data,
) -> Result<(Arc<TestSettings>, Option<Data>)> {
    let tests = answered_tests_with_input(problem, input)?;
    Ok(match tests.iter().find(|test| test.test_settings.call.is_none()) {
        Some(test) => (test.test_settings.clone(), test.answer.data().cloned()),
        None => (problem.test_settings.clone(), None),
    })
}

fn answered_tests_with_input<'a>(problem: &'a Problem, input: &Data) -> Result<Vec<&'a Test>> {
    let digest = |data: &Data| data.digest().or_system_error(|| "cannot read an input");
    let wanted = digest(input)?;
    let mut tests = Vec::new();
    for test in problem.tests.iter().filter(|test| test.answer.data().is_some()) {
        if let Some(test_input) = &test.input
            && digest(test_input)? == wanted
        {
            tests.push(test);
        }
    }
    Ok(tests)
}
