//! A package's tests, with their limits, groups and points.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Loader;
use super::xml::Element;
use crate::model::{Context, Data, Limits, Result, Source};
use crate::problem::{
    Answer, Generator, Group, InputRecipe, ScoreScale, Scoring, Test, TestSettings,
};

const TESTSET: &str = "tests";
/// The group of the tests that have points, and name no group.
const UNGROUPED: &str = "ungrouped";

/// `tests/%02d` for one test.
fn numbered(pattern: Element, number: usize) -> Result<String> {
    let parts = pattern.text().split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        Some((before, if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() }, after))
    });
    let (before, width, after) =
        parts.ok_or_else(|| pattern.invalid("expected a pattern such as tests/%02d"))?;
    Ok(format!("{before}{number:0width$}{after}"))
}

impl Loader<'_> {
    pub(super) fn read_testset(&mut self, judging: Element) -> Result<()> {
        let mut testsets = judging.below(&["testset"]);
        testsets.sort_by_key(|testset| testset.attribute("name") != Some(TESTSET));
        let testset = testsets.first().copied().map_or_else(|| judging.require("testset"), Ok)?;
        for other in testsets.iter().skip(1).filter_map(|other| other.attribute("name")) {
            self.problem.verify_warnings.push(format!("the testset `{other}` is not used"));
        }
        let positive = |name: &str| {
            let element = testset.require(name)?;
            Some(element.number()?)
                .filter(|&number| number >= 1.0)
                .ok_or_else(|| element.invalid("the limit is 0"))
        };
        let limits = &mut self.problem.limits;
        limits.time = Duration::from_millis(positive("time-limit")? as u64);
        limits.memory = positive("memory-limit")? as u64;
        // This machine may be slower than Polygon's, and that must not leave a test with no answer.
        self.problem.reference_limits = Limits { time: limits.time * 5, ..*limits };

        let elements = testset.below(&["tests", "test"]);
        if elements.is_empty() {
            return Err(testset.invalid("the problem has no tests"));
        }
        let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
        let (mut generators, tells_checker) = (HashMap::new(), self.checker_asks_for_group()?);
        for (index, &element) in elements.iter().enumerate() {
            let test = self.test(testset, element, index + 1, &mut generators)?;
            let mut arguments =
                vec!["--testset".into(), testset.attribute("name").unwrap_or(TESTSET).into()];
            arguments.extend(
                element
                    .attribute("group")
                    .into_iter()
                    .flat_map(|group| ["--group".into(), group.into()]),
            );
            let test_settings = TestSettings {
                validations: Some(
                    (0..self.problem.validators.len())
                        .map(|index| (index, arguments.clone()))
                        .collect(),
                ),
                checker_arguments: if tells_checker { arguments } else { Vec::new() },
                scale: match test.points {
                    _ if is_percent => ScoreScale::Percent,
                    Some(points) if points > 0.0 => ScoreScale::UpTo(points),
                    _ if test.sample => ScoreScale::Unscored,
                    // With no most to hold them against, points cannot be told from full marks.
                    _ => ScoreScale::Forbidden,
                },
                ..TestSettings::default()
            };
            self.problem.tests.push(Test { test_settings: test_settings.into(), ..test });
        }
        let scale = if is_percent { ScoreScale::Percent } else { ScoreScale::Forbidden };
        self.problem.test_settings = Arc::new(TestSettings { scale, ..TestSettings::default() });
        self.read_groups(testset, &elements, is_percent)
    }

    /// An older testlib would take these arguments for the name of a report.
    fn checker_asks_for_group(&self) -> Result<bool> {
        let checker = self.problem.checker.programs().first().map(|checker| &checker.source);
        let (Some(Source::Files(files)), None) = (checker, &self.problem.interactor) else {
            return Ok(false);
        };
        let source = Data::File { path: files.path.clone(), text: true }.head(1 << 20);
        let source = source.or_invalid(|| "cannot read the checker")?;
        Ok(["checker.group(", "checker.testset("]
            .iter()
            .any(|call| memchr::memmem::find(&source, call.as_bytes()).is_some()))
    }

    fn test(
        &self,
        testset: Element,
        element: Element,
        number: usize,
        generators: &mut HashMap<String, Arc<Generator>>,
    ) -> Result<Test> {
        let file = |pattern: &str| -> Result<Option<Data>> {
            let name =
                testset.child(pattern).map(|pattern| numbered(pattern, number)).transpose()?;
            name.filter(|name| self.folder.has(name)).map(|name| self.folder.data(name)).transpose()
        };
        let input = file("input-path-pattern")?;
        let recipe = match (&input, element.attribute("cmd")) {
            (Some(_), _) => None,
            (None, None) => {
                let name = numbered(testset.require("input-path-pattern")?, number)?;
                return Err(element
                    .invalid(format!("the input {name} is missing, and nothing generates it")));
            }
            (None, Some(command)) => {
                if !generators.contains_key(command) {
                    generators.insert(command.into(), self.generator(element, command)?.into());
                }
                let file = element.attribute("from-file").map(Into::into);
                Some(InputRecipe::Program { generator: generators[command].clone(), seed: 1, file })
            }
        };
        Ok(Test {
            name: format!("{number:02}"),
            sample: element.attribute("sample") == Some("true"),
            scored: true,
            points: element.number_in("points")?,
            input,
            recipe,
            answer: file("answer-path-pattern")?.map_or(Answer::Missing, Answer::Written),
            ..Test::default()
        })
    }

    /// The first word of a command is the name of an executable, without its extension.
    fn generator(&self, test: Element, command: &str) -> Result<Generator> {
        let find = |name: &Path| {
            let is_named = |executable: &Element| {
                let path = executable
                    .child("source")
                    .and_then(|source| source.attribute("path"))
                    .map(Path::new);
                path.is_some_and(|path| {
                    [path.file_stem(), path.file_name()].contains(&Some(name.as_os_str()))
                })
            };
            let executable =
                self.root.below(&["files", "executables", "executable"]).into_iter().find(is_named);
            self.source(executable.ok_or_else(|| {
                test.invalid(format!("the package has no generator `{}`", name.display()))
            })?)
        };
        // No shell reads the command, so only double quotes mean anything.
        let pieces = command.split('"').enumerate();
        let mut words = pieces.flat_map(|(index, piece)| match index % 2 {
            0 => piece.split_whitespace().collect(),
            _ => vec![piece],
        });
        let source = find(words.next().unwrap_or_default().as_ref())?;
        Ok(Generator { source, arguments: words.map(Into::into).collect() })
    }

    fn read_groups(&mut self, testset: Element, tests: &[Element], is_percent: bool) -> Result<()> {
        let declared = testset.below(&["groups", "group"]);
        let declaration =
            |name: &str| declared.iter().find(|group| group.attribute("name") == Some(name));
        let mut groups: Vec<Group> = Vec::new();
        for (element, test) in tests.iter().zip(&mut self.problem.tests) {
            let name = element.attribute("group").unwrap_or(UNGROUPED);
            let index = groups.iter().position(|group| group.name == name).unwrap_or(groups.len());
            if index == groups.len() {
                let scoring = match declaration(name)
                    .map(|group| (group, group.attribute("points-policy")))
                {
                    Some((_, Some("complete-group"))) if is_percent => Scoring::Min,
                    Some((_, Some("complete-group"))) => Scoring::All,
                    None | Some((_, None | Some("each-test"))) => Scoring::Sum,
                    Some((group, Some(other))) => {
                        return Err(group.invalid(format!("the policy `{other}` is not supported")));
                    }
                };
                groups.push(Group {
                    name: name.into(),
                    scoring,
                    points: Some(0.0),
                    ..Group::default()
                });
            }
            let (group, worth) = (&mut groups[index], test.points.unwrap_or(0.0));
            group.points = group.points.map(|points| points + worth);
            (test.groups, test.points) =
                (vec![index], (group.scoring == Scoring::Sum).then_some(worth));
        }
        for index in 0..groups.len() {
            let Some(element) = declaration(&groups[index].name) else { continue };
            // The group's own figure is the sum of its tests', unless they have none.
            if groups[index].points == Some(0.0) && groups[index].scoring != Scoring::Sum {
                groups[index].points = element.number_in("points")?.or(Some(0.0));
            }
            for dependency in element.below(&["dependencies", "dependency"]) {
                let name = dependency.require_attribute("group")?;
                match groups.iter().position(|group| group.name == name) {
                    Some(need) if leads_to(&groups, need, index) => {
                        return Err(dependency.invalid("these dependencies lead round in a circle"));
                    }
                    Some(need) => groups[index].needs.push(need),
                    None if declaration(name).is_some() => {}
                    None => return Err(dependency.invalid(format!("there is no group `{name}`"))),
                }
            }
        }
        if groups.iter().all(|group| group.points == Some(0.0)) {
            self.problem.tests.iter_mut().for_each(|test| test.groups.clear());
        } else {
            self.problem.groups = groups;
        }
        Ok(())
    }
}

/// Whether `from` is `to`, or needs it in the end.
fn leads_to(groups: &[Group], from: usize, to: usize) -> bool {
    let (mut pending, mut seen) = (vec![from], vec![false; groups.len()]);
    while let Some(group) = pending.pop() {
        if !std::mem::replace(&mut seen[group], true) {
            pending.extend(&groups[group].needs);
        }
    }
    seen[to]
}
