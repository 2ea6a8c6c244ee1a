//! Reads a package's `<testset>`, which has its limits and its tests.

use std::sync::Arc;
use std::time::Duration;

use super::generators::GeneratorTable;
use super::groups::read_groups;
use super::package::PolygonPackage;
use super::source_checks::checker_takes_group;
use super::xml::XmlElement;
use crate::model::{Data, Limits, Result};
use crate::problem::{Answer, InputRecipe, Problem, ScoreScale, Test, TestSettings};

/// The name of the testset that Polygon judges with.
const MAIN_TESTSET: &str = "tests";
/// The main solution gets this many times the time limit. This machine may be slower than
/// Polygon's, and that must not leave a test without an answer.
const REFERENCE_TIME_FACTOR: u32 = 5;

/// Sets the limits, the tests and the groups of `problem`, whose assets must have been read.
pub fn read_testset(
    package: &PolygonPackage,
    judging: XmlElement,
    problem: &mut Problem,
) -> Result<()> {
    let testset = choose_testset(judging, &mut problem.verify_warnings)?;
    problem.limits.time = Duration::from_millis(read_limit(testset, "time-limit")?);
    problem.limits.memory = read_limit(testset, "memory-limit")?;
    problem.reference_limits =
        Limits { time: problem.limits.time * REFERENCE_TIME_FACTOR, ..problem.limits };

    let elements = testset.find_all(&["tests", "test"]);
    if elements.is_empty() {
        return Err(testset.invalid("the problem has no tests"));
    }
    let points_are_percent =
        judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let checker_takes_arguments = checker_takes_group(problem)?;
    let mut generators = GeneratorTable::default();
    for (index, &element) in elements.iter().enumerate() {
        let mut test = read_test(package, testset, element, index + 1, &mut generators)?;
        let arguments = testlib_arguments(testset, element);
        let validations =
            (0..problem.validators.len()).map(|validator| (validator, arguments.clone())).collect();
        test.test_settings = Arc::new(TestSettings {
            validations: Some(validations),
            checker_arguments: if checker_takes_arguments { arguments } else { Vec::new() },
            scale: score_scale(&test, points_are_percent),
            ..TestSettings::default()
        });
        test.presentation.hides_data = problem.interactor.is_some();
        problem.tests.push(test);
    }
    let scale = if points_are_percent { ScoreScale::Percent } else { ScoreScale::Forbidden };
    problem.test_settings = Arc::new(TestSettings { scale, ..TestSettings::default() });
    problem.groups = read_groups(testset, &elements, &mut problem.tests, points_are_percent)?;
    Ok(())
}

/// Returns the main testset, or else the first one, and warns of each of the others.
fn choose_testset<'a>(
    judging: XmlElement<'a>,
    verify_warnings: &mut Vec<String>,
) -> Result<XmlElement<'a>> {
    // This reports a package that has no testset at all.
    judging.require_child("testset")?;
    let mut testsets = judging.find_all(&["testset"]);
    let main = testsets.iter().position(|testset| testset.attribute("name") == Some(MAIN_TESTSET));
    let chosen = testsets.remove(main.unwrap_or(0));
    for name in testsets.iter().filter_map(|other| other.attribute("name")) {
        verify_warnings.push(format!("the testset `{name}` is not used"));
    }
    Ok(chosen)
}

/// Reads the number in the child `name` of the testset. Times are in milliseconds, and sizes in
/// bytes.
fn read_limit(testset: XmlElement, name: &str) -> Result<u64> {
    let element = testset.require_child(name)?;
    let limit = element.number()?;
    if limit < 1.0 {
        return Err(element.invalid("the limit is 0"));
    }
    Ok(limit as u64)
}

/// Returns the arguments that tell a testlib program which testset and group a test belongs to.
fn testlib_arguments(testset: XmlElement, test: XmlElement) -> Vec<String> {
    let testset_name = testset.attribute("name").unwrap_or(MAIN_TESTSET);
    let mut arguments = vec!["--testset".into(), testset_name.into()];
    if let Some(group) = test.attribute("group") {
        arguments.extend(["--group".into(), group.into()]);
    }
    arguments
}

/// Returns what the points that the checker gives for `test` mean.
fn score_scale(test: &Test, points_are_percent: bool) -> ScoreScale {
    if points_are_percent {
        return ScoreScale::Percent;
    }
    match test.points {
        Some(points) if points > 0.0 => ScoreScale::UpTo(points),
        _ if test.sample => ScoreScale::Unscored,
        // Without a maximum, there is no telling whether the checker's points are full marks.
        _ => ScoreScale::Forbidden,
    }
}

/// Reads the `<test>` that has this `number`, counted from 1.
fn read_test(
    package: &PolygonPackage,
    testset: XmlElement,
    element: XmlElement,
    number: usize,
    generators: &mut GeneratorTable,
) -> Result<Test> {
    let input = read_test_file(package, testset.child("input-path-pattern"), number)?;
    let mut recipe = None;
    if input.is_none() {
        let Some(command) = element.attribute("cmd") else {
            let name = test_file_name(testset.require_child("input-path-pattern")?, number)?;
            let message = format!("the input {name} is missing, and nothing generates it");
            return Err(element.invalid(message));
        };
        recipe = Some(InputRecipe::Program {
            generator: generators.get_or_read(package, element, command)?,
            seed: 1,
            file: element.attribute("from-file").map(String::from),
        });
    }
    let points = element.number_attribute("points")?;
    let answer = read_test_file(package, testset.child("answer-path-pattern"), number)?;
    Ok(Test {
        name: format!("{number:02}"),
        sample: element.attribute("sample") == Some("true"),
        scored: true,
        points,
        input,
        recipe,
        answer: answer.map_or(Answer::Missing, Answer::Written),
        ..Test::default()
    })
}

/// Returns the file that `pattern` names for a test, or `None` if either is absent.
fn read_test_file(
    package: &PolygonPackage,
    pattern: Option<XmlElement>,
    number: usize,
) -> Result<Option<Data>> {
    let Some(pattern) = pattern else { return Ok(None) };
    let name = test_file_name(pattern, number)?;
    if !package.folder.exists(&name) {
        return Ok(None);
    }
    package.folder.package_data(name).map(Some)
}

fn test_file_name(pattern: XmlElement, number: usize) -> Result<String> {
    fill_pattern(pattern.text(), number)
        .ok_or_else(|| pattern.invalid("expected a pattern such as tests/%02d"))
}

/// Puts `number` into a printf pattern such as `tests/%02d`. Returns `None` for any other text.
fn fill_pattern(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
    Some(format!("{before}{number:0width$}{after}"))
}
