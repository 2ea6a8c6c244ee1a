//! Encodes results as JUnit XML, for CI systems. All text goes through `printable`, so the XML is
//! valid whatever a program printed.

use anstream::adapter::strip_str;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{PerProblem, terminal};
use crate::model::{
    Error, Result, SubmissionResult, TestResult, Verdict, printable, printable_lines,
};
use crate::workflow::verify::{SolutionOutcome, Verified, VerifiedSolution};

/// Returns the report of `run`, which has a case for each test. A compile error and a failure of
/// the problem's grader each get a case of their own.
pub fn submission(result: &SubmissionResult) -> Result<String> {
    let problem = &result.problem;
    let mut cases = Vec::new();
    if result.verdict == Verdict::CompileError {
        let status =
            failed_status(result.verdict, result.verdict.meaning(), &result.compilation.log);
        cases.push(new_case(problem, "compilation", status));
    }
    for test in &result.tests {
        cases.push(case_for_test(problem, test));
    }
    if let Some(fault) = &result.grader_fault {
        cases.push(new_case(problem, "grader", failed_status(Verdict::JudgeError, fault, "")));
    }
    encode([new_suite(problem, cases)])
}

/// Returns the report of `verify`, which has a suite for each problem.
pub fn verified(problems: &[PerProblem<Verified>]) -> Result<String> {
    encode(problems.iter().map(suite_for_problem))
}

fn case_for_test(problem: &str, test: &TestResult) -> TestCase {
    let status = match test.verdict {
        Verdict::Accepted => TestCaseStatus::success(),
        Verdict::Skipped => TestCaseStatus::skipped(),
        verdict => failed_status(verdict, &test.message, &plain_explanation(test)),
    };
    let mut case = new_case(problem, &test.name, status);
    case.time = test.usage.map(|usage| usage.cpu);
    case
}

/// Returns a suite with one case for the errors in the problem itself, and one for each solution.
fn suite_for_problem(problem: &PerProblem<Verified>) -> TestSuite {
    let status = match &problem.outcome {
        Ok(verified) => status_for_errors(&verified.errors),
        Err(error) => failed_status(Verdict::JudgeError, &error.to_string(), ""),
    };
    let mut cases = vec![new_case(&problem.id, "problem", status)];
    if let Ok(verified) = &problem.outcome {
        for solution in &verified.solutions {
            cases.push(case_for_solution(&problem.id, solution));
        }
    }
    new_suite(&problem.id, cases)
}

fn status_for_errors(errors: &[String]) -> TestCaseStatus {
    let Some(first) = errors.first() else { return TestCaseStatus::success() };
    // The verdict only makes this a failure and not an error. Its code is replaced as the type.
    let mut status = failed_status(Verdict::WrongAnswer, first, &errors.join("\n"));
    status.set_type("finding");
    status
}

/// Returns a case that passes if the solution's result matches its label.
fn case_for_solution(problem: &str, verified: &VerifiedSolution) -> TestCase {
    let status = match &verified.outcome {
        SolutionOutcome::Skipped(reason) => {
            let mut status = TestCaseStatus::skipped();
            status.set_message(printable(reason));
            status
        }
        SolutionOutcome::Judged { mismatch: None, .. } => TestCaseStatus::success(),
        SolutionOutcome::Judged { result, mismatch: Some(mismatch) } => {
            let message = format!("got {}; {mismatch}", result.verdict);
            let description = match verified.test_to_explain() {
                Some(test) => plain_explanation(test),
                None => result.compilation.log.clone(),
            };
            failed_status(result.verdict, &message, &description)
        }
    };
    new_case(problem, &verified.solution.file, status)
}

/// Returns the status of a case that did not pass. A judge error is what JUnit calls an error, and
/// any other verdict is a failure.
fn failed_status(verdict: Verdict, message: &str, description: &str) -> TestCaseStatus {
    let kind = if verdict == Verdict::JudgeError {
        NonSuccessKind::Error
    } else {
        NonSuccessKind::Failure
    };
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(verdict.code()).set_message(printable(message));
    status.set_description(printable_lines(description.as_bytes()));
    status
}

/// Returns the terminal's explanation of a failed test, without its ANSI styles.
fn plain_explanation(test: &TestResult) -> String {
    strip_str(&terminal::test_explanation(test)).collect()
}

fn new_case(problem: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(printable(name), status);
    case.set_classname(printable(problem));
    case
}

fn new_suite(problem: &str, cases: Vec<TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(printable(problem));
    suite.set_time(cases.iter().filter_map(|case| case.time).sum());
    suite.add_test_cases(cases);
    suite
}

fn encode(suites: impl IntoIterator<Item = TestSuite>) -> Result<String> {
    let mut report = Report::new("ojudge");
    for suite in suites {
        report.add_test_suite(suite);
    }
    report
        .to_string()
        .map_err(|error| Error::fault(format!("cannot encode the JUnit report: {error}")))
}
