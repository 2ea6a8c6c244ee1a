//! Reads `<assets>`, which lists a package's checker, interactor, validators and solutions.

use super::package::PolygonPackage;
use super::xml::XmlElement;
use crate::model::{ProgramSpec, Result, Verdict};
use crate::problem::{Checker, Expectation, JuryProgram, Problem, Protocol, Solution, Validator};

/// The tag of the solution that gives the answers.
const MAIN_TAG: &str = "main";

/// Sets the checker, the interactor, the validators, the solutions and the reference of `problem`.
pub fn read_assets(package: &PolygonPackage, problem: &mut Problem) -> Result<()> {
    let assets = package.root.require_child("assets")?;
    problem.checker = read_checker(package, assets)?;
    if let Some(element) = assets.child("interactor") {
        problem.interactor = Some(testlib_program(package, element)?);
    }

    let mut validators = assets.find_all(&["validators", "validator"]);
    validators.extend(assets.find_all(&["validator"]));
    for &element in &validators {
        let program = testlib_program(package, element)?;
        problem.validators.push(Validator { program, is_optional: true });
    }
    if validators.into_iter().any(has_own_tests)
        || assets.child("checker").is_some_and(has_own_tests)
    {
        let warning = "the checker's and the validators' own tests are not run";
        problem.verify_warnings.push(warning.into());
    }

    for element in assets.find_all(&["solutions", "solution"]) {
        let solution = read_solution(package, element)?;
        if element.attribute("tag") == Some(MAIN_TAG) {
            problem.reference = Some(solution.source.clone());
        }
        problem.solutions.push(solution);
    }
    Ok(())
}

fn read_checker(package: &PolygonPackage, assets: XmlElement) -> Result<Checker> {
    let Some(element) = assets.child("checker") else {
        let error = assets.invalid("the package has no checker").help("choose one with --checker");
        return Ok(Checker::Missing(error));
    };
    if element.attribute("type").is_some_and(|checker_type| checker_type != "testlib") {
        return Err(element.invalid("only checkers of the type `testlib` are supported"));
    }
    Ok(Checker::Programs(vec![testlib_program(package, element)?]))
}

fn testlib_program(package: &PolygonPackage, element: XmlElement) -> Result<JuryProgram> {
    Ok(JuryProgram { source: package.program(element)?, protocol: Protocol::Testlib })
}

/// Returns whether a checker or a validator comes with tests of the program itself.
fn has_own_tests(program: XmlElement) -> bool {
    !program.find_all(&["testset", "tests", "test"]).is_empty()
}

/// Reads a `<solution>`. One whose tag is unknown, or whose file is missing, is marked to be
/// skipped. Only a missing main solution is an error.
fn read_solution(package: &PolygonPackage, element: XmlElement) -> Result<Solution> {
    let tag = element.attribute("tag").unwrap_or_default();
    let file = element.require_child("source")?.require_attribute("path")?;

    let mut expectations = Vec::new();
    let mut skip_reason = None;
    match verdicts_for_tag(tag) {
        Some(verdicts) => expectations.push(Expectation::overall(verdicts)),
        None => skip_reason = Some(format!("its tag is `{tag}`")),
    }
    let source = match package.program(element) {
        Ok(source) => source,
        Err(error) if tag == MAIN_TAG => return Err(error),
        Err(error) => {
            skip_reason = Some(error.to_string());
            // A skipped solution is never run, so an empty command can stand in for its source.
            ProgramSpec::Command(Vec::new())
        }
    };
    let solution = Solution::new(file.into(), source, expectations);
    Ok(Solution { skip_reason, is_discovered: true, ..solution })
}

/// Returns the overall verdicts that a solution's tag allows, or `None` if the tag is not a label.
fn verdicts_for_tag(tag: &str) -> Option<&'static [Verdict]> {
    use Verdict::*;
    Some(match tag {
        MAIN_TAG | "accepted" => &[Accepted],
        "rejected" | "incorrect" => {
            &[WrongAnswer, Partial, TimeLimit, MemoryLimit, OutputLimit, RuntimeError]
        }
        "wrong-answer" | "presentation-error" => &[WrongAnswer, Partial],
        "time-limit-exceeded" => &[TimeLimit],
        "memory-limit-exceeded" => &[MemoryLimit],
        "time-limit-exceeded-or-accepted" => &[TimeLimit, Accepted],
        "time-limit-exceeded-or-memory-limit-exceeded" => &[TimeLimit, MemoryLimit],
        "failed" => &[JudgeError],
        _ => return None,
    })
}
