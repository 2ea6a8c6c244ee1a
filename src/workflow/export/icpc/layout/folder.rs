//! The folders of a package's `data/`, and the tests in them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::model::Result;
use crate::problem::Problem;
use crate::workflow::export::icpc::programs::{
    Credit, InputArguments, InputValidators, OutputValidator,
};
use crate::workflow::export::icpc::source_package::SourcePackage;
use crate::workflow::export::icpc::version::Version;
use crate::workflow::export::names::numbered;

#[derive(Default)]
pub struct Layout {
    pub folders: Vec<Folder>,
    pub is_scoring: bool,
    /// Whether a submission that fails some tests is accepted only so that it keeps its points, as
    /// the legacy format requires.
    pub accepts_to_keep_points: bool,
    /// The paths of the folders that hold the own tests of each group, by the group's name.
    pub group_folders: BTreeMap<String, Vec<String>>,
}

impl Layout {
    pub fn tests(&self) -> impl Iterator<Item = &PlacedTest> {
        self.folders.iter().flat_map(|folder| &folder.tests)
    }
}

pub struct Folder {
    /// The path from `data/`. It is empty for `data/` itself.
    pub path: String,
    /// The keys of the folder's settings file that concern scoring.
    pub scoring: Value,
    /// In a legacy package, all of these have the same arguments.
    pub tests: Vec<PlacedTest>,
}

impl Folder {
    pub fn without_tests(path: &str, scoring: Value) -> Self {
        Self { path: path.into(), scoring, tests: Vec::new() }
    }
}

/// One copy of a test. A test has several if it counts in several groups.
#[derive(Clone)]
pub struct PlacedTest {
    /// The index of the test in the original problem.
    pub index: usize,
    /// The path from `data/`, without an extension.
    pub path: String,
    pub output_arguments: Vec<String>,
    pub input_arguments: InputArguments,
}

impl PlacedTest {
    pub fn has_same_arguments(&self, other: &Self) -> bool {
        self.output_arguments == other.output_arguments
            && self.input_arguments == other.input_arguments
    }
}

pub struct LayoutContext<'a> {
    pub problem: &'a Problem,
    pub source: &'a SourcePackage,
    pub version: Version,
    pub output: &'a OutputValidator,
    pub input: &'a InputValidators,
}

impl LayoutContext<'_> {
    /// Returns a copy of the test at `index`, whose input must be valid in each of `groups`.
    pub fn place(
        &self,
        index: usize,
        path: String,
        groups: &[usize],
        credit: Credit,
    ) -> Result<PlacedTest> {
        let settings = &self.problem.tests[index].test_settings;
        Ok(PlacedTest {
            index,
            path,
            output_arguments: self.output.arguments(settings, credit)?,
            input_arguments: self.input.arguments(settings, groups)?,
        })
    }

    /// Returns copies of the tests at `indexes` for the folder at `path`, in that order.
    pub fn place_all(
        &self,
        path: &str,
        indexes: &[usize],
        credit: Credit,
    ) -> Result<Vec<PlacedTest>> {
        self.place_in_group(path, indexes, None, credit)
    }

    /// Like `place_all`, for tests whose inputs must be valid in `group`.
    pub fn place_in_group(
        &self,
        path: &str,
        indexes: &[usize],
        group: Option<usize>,
        credit: Credit,
    ) -> Result<Vec<PlacedTest>> {
        let mut placed = Vec::new();
        for (position, &index) in indexes.iter().enumerate() {
            let name = numbered(position, indexes.len(), self.short_name(index));
            placed.push(self.place(index, format!("{path}/{name}"), group.as_slice(), credit)?);
        }
        Ok(placed)
    }

    /// Returns a test's name without the `sample/` or `secret/` that it has in a package.
    fn short_name(&self, index: usize) -> &str {
        let name = &self.problem.tests[index].name;
        name.strip_prefix("sample/").or(name.strip_prefix("secret/")).unwrap_or(name)
    }

    pub fn samples(&self) -> Vec<usize> {
        let tests = &self.problem.tests;
        (0..tests.len()).filter(|&index| tests[index].sample).collect()
    }

    /// Returns the folder at `path` with `tests`, or nothing if there are none.
    ///
    /// The legacy format has arguments only for whole folders. So if those of the tests differ, each
    /// run of tests with the same arguments gets a subfolder, which inherits `scoring`.
    pub fn leaf_folders(&self, path: &str, scoring: Value, tests: Vec<PlacedTest>) -> Vec<Folder> {
        let runs: Vec<&[PlacedTest]> = tests.chunk_by(PlacedTest::has_same_arguments).collect();
        if runs.is_empty() {
            return Vec::new();
        }
        if self.version == Version::Current || runs.len() == 1 {
            return vec![Folder { path: path.into(), scoring, tests }];
        }
        let mut folders = vec![Folder::without_tests(path, scoring)];
        for (position, run) in runs.iter().enumerate() {
            let subfolder = format!("{path}/{}", numbered(position, runs.len(), ""));
            folders.push(moved_to_folder(subfolder, json!({}), run));
        }
        folders
    }
}

/// Returns a folder at `path` that holds `tests` under the same file names.
pub fn moved_to_folder(path: String, scoring: Value, tests: &[PlacedTest]) -> Folder {
    let moved = |test: &PlacedTest| {
        let name = test.path.rsplit('/').next().unwrap_or_default();
        PlacedTest { path: format!("{path}/{name}"), ..test.clone() }
    };
    let tests = tests.iter().map(moved).collect();
    Folder { path, scoring, tests }
}
