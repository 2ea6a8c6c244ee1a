//! JUnit XML, for CI systems. All text goes through `printable`, so it is valid whatever a program printed.

use anstream::adapter::strip_str;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{PerProblem, terminal};
use crate::model::{
    Error, Result, SubmissionResult, TestResult, Verdict, printable, printable_lines,
};
use crate::workflow::verify::{SolutionOutcome, Verified, VerifiedSolution};

fn case(suite: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(printable(name), status);
    case.set_classname(printable(suite));
    case
}

fn failure(verdict: Verdict, message: &str, description: &str) -> TestCaseStatus {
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

fn explanation(test: &TestResult) -> String {
    strip_str(&terminal::explained(test)).collect()
}

fn document(suites: impl IntoIterator<Item = (String, Vec<TestCase>)>) -> Result<String> {
    let mut report = Report::new("ojudge");
    for (name, cases) in suites {
        let mut suite = TestSuite::new(printable(name));
        suite.set_time(cases.iter().filter_map(|case| case.time).sum()).add_test_cases(cases);
        report.add_test_suite(suite);
    }
    report
        .to_string()
        .map_err(|error| Error::fault(format!("cannot encode the JUnit report: {error}")))
}

pub fn submission(result: &SubmissionResult) -> Result<String> {
    let suite = &result.problem;
    let compilation = (result.verdict == Verdict::CompileError).then(|| {
        case(
            suite,
            "compilation",
            failure(result.verdict, result.verdict.meaning(), &result.compilation.log),
        )
    });
    let grading = result
        .grader_fault
        .as_ref()
        .map(|fault| case(suite, "grader", failure(Verdict::JudgeError, fault, "")));
    let test = |test: &TestResult| {
        let status = match test.verdict {
            Verdict::Accepted => TestCaseStatus::success(),
            Verdict::Skipped => TestCaseStatus::skipped(),
            verdict => failure(verdict, &test.message, &explanation(test)),
        };
        let mut case = case(suite, &test.name, status);
        case.time = test.usage.map(|usage| usage.cpu);
        case
    };
    document([(
        suite.clone(),
        compilation.into_iter().chain(result.tests.iter().map(test)).chain(grading).collect(),
    )])
}

/// A case for each solution, and one for the rest of the problem.
pub fn verified(problems: &[PerProblem<Verified>]) -> Result<String> {
    let suite = |PerProblem { id, outcome }: &PerProblem<Verified>| {
        let own = match outcome.as_ref().map(|verified| &verified.errors[..]) {
            Err(error) => failure(Verdict::JudgeError, &error.to_string(), ""),
            Ok([]) => TestCaseStatus::success(),
            Ok(errors @ [first, ..]) => {
                let mut status = failure(Verdict::WrongAnswer, first, &errors.join("\n"));
                status.set_type("finding");
                status
            }
        };
        let solutions = outcome
            .iter()
            .flat_map(|verified| &verified.solutions)
            .map(|labelled| solution(id, labelled));
        (id.clone(), [case(id, "problem", own)].into_iter().chain(solutions).collect())
    };
    document(problems.iter().map(suite))
}

fn solution(suite: &str, VerifiedSolution { solution, outcome }: &VerifiedSolution) -> TestCase {
    let status = match outcome {
        SolutionOutcome::Skipped(reason) => {
            let mut status = TestCaseStatus::skipped();
            status.set_message(printable(reason));
            status
        }
        SolutionOutcome::Judged { mismatch: None, .. } => TestCaseStatus::success(),
        SolutionOutcome::Judged { result, mismatch: Some(mismatch) } => {
            let description =
                result.deciding_test().map_or_else(|| result.compilation.log.clone(), explanation);
            failure(result.verdict, &format!("got {}; {mismatch}", result.verdict), &description)
        }
    };
    case(suite, &solution.file, status)
}
