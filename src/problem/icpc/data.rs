//! Walks a package's `data/` folder, and collects its tests and the tree of folders that they are
//! in. Tests and folders are named by their paths from `data/`, such as `secret/group1/01`.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::package::IcpcPackage;
use super::settings::InheritedSettings;
use super::test_case::read_test;
use crate::model::{Diagnostic, Error, Result, count_of};
use crate::problem::pairing::unpaired_answers_warning;
use crate::problem::{Problem, TestSettings};
use crate::yaml::Document;

// The walk is bounded, because links between folders can make a small package look endless.
const MAX_DEPTH: usize = 16;
const MAX_ENTRIES: usize = 200_000;

/// The keys that the settings file of a folder or a test may have in any version of the format,
/// separated by spaces.
const KNOWN_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range scoring \
    input_validator_flags output_validator_flags max_score score_aggregation require_pass args \
    input_validator_args output_validator_args input_visualizer_args output_visualizer_args \
    static_validator_args full_feedback hint description";

/// `data/`, or a folder below it.
pub struct DataFolder {
    /// The path from `data/`. It is empty for `data/` itself.
    pub name: String,
    /// The folder's `test_group.yaml` or `testdata.yaml`.
    pub settings_file: Option<Document>,
    /// The indexes in `Problem::tests` of all the tests in or below the folder.
    pub all_tests: Range<usize>,
    /// The indexes of the tests that are directly in the folder.
    pub own_tests: Vec<usize>,
    /// The subfolders that have tests in or below them.
    pub subfolders: Vec<DataFolder>,
}

/// Adds the package's tests to `problem`, and returns the tree of folders that they are in.
/// `input_validator_names` has the file name of each of `problem.validators`.
pub fn read_tests(
    package: &IcpcPackage,
    input_validator_names: &[String],
    problem: &mut Problem,
) -> Result<DataFolder> {
    let mut walk = DataWalk {
        package,
        input_validator_names,
        problem,
        entry_count: 0,
        unpaired_answers: Vec::new(),
        invalid_names: Vec::new(),
    };
    let data = walk.read_folder(String::new(), &InheritedSettings::default())?;
    let DataWalk { unpaired_answers, invalid_names, .. } = walk;

    let mut help = "if its tests are generated, run its own generators first".to_owned();
    if let Some(first) = invalid_names.first() {
        let count = count_of(invalid_names.len(), "name");
        let outcome = if package.metadata.is_legacy { "used all the same" } else { "not used" };
        help = format!(
            "the format does not allow {count}, such as `{first}`; such tests are {outcome}"
        );
        problem.warnings.push(Diagnostic::new(&help));
    }
    let Some(last_test) = problem.tests.last() else {
        return Err(
            Error::invalid("the package has no tests in data/sample or data/secret").help(help)
        );
    };
    // An input that is not one of the tests gets the flags of the last test, but not its files.
    problem.test_settings = Arc::new(TestSettings {
        files: problem.test_settings.files.clone(),
        ..TestSettings::clone(&last_test.test_settings)
    });
    if problem.tests.iter().all(|test| test.sample) {
        problem.warnings.push(Diagnostic::new(
            "the package has only samples; \
             if its tests are generated, run its own generators first",
        ));
    }
    problem.warnings.extend(unpaired_answers_warning(&unpaired_answers));
    Ok(data)
}

/// The state of the recursive walk over `data/`.
struct DataWalk<'a> {
    package: &'a IcpcPackage,
    input_validator_names: &'a [String],
    /// The problem that receives the tests and the warnings.
    problem: &'a mut Problem,
    /// How many files and folders have been seen so far.
    entry_count: usize,
    /// The `.ans` files that have no `.in` file.
    unpaired_answers: Vec<PathBuf>,
    /// The inputs and folders whose names have characters that the format does not allow.
    invalid_names: Vec<String>,
}

impl DataWalk<'_> {
    fn read_folder(&mut self, name: String, inherited: &InheritedSettings) -> Result<DataFolder> {
        let package = self.package;
        let entries = self.list_in_test_order(&name)?;
        let mut settings_file = self.read_settings_file(&join(&name, "test_group.yaml"))?;
        if settings_file.is_none() {
            settings_file = self.read_settings_file(&join(&name, "testdata.yaml"))?;
        }
        let settings = inherited.overridden_by(settings_file.as_ref())?;

        let is_top_level = name.is_empty();
        let first_test = self.problem.tests.len();
        let mut own_tests = Vec::new();
        let mut subfolders = Vec::new();
        for entry in entries {
            let entry = join(&name, &entry);
            let is_folder = package.folder.is_folder(package_path(&entry));
            if is_top_level && entry != "sample" && entry != "secret" {
                self.warn_of_unused_tests(&entry, is_folder)?;
            } else if (is_folder || entry.ends_with(".in")) && self.skips_invalid_name(&entry) {
                continue;
            } else if let Some(test_name) = entry.strip_suffix(".files").filter(|_| is_folder) {
                if !package.folder.exists(format!("data/{test_name}.in")) {
                    let message =
                        format!("data/{entry} is not used, as there is no {test_name}.in");
                    self.problem.warnings.push(Diagnostic::new(message));
                }
            } else if is_folder {
                let subfolder = self.read_folder(entry, &settings)?;
                if !subfolder.all_tests.is_empty() {
                    subfolders.push(subfolder);
                } else if subfolder.settings_file.is_some() && !is_top_level {
                    self.report_empty_group(&subfolder.name)?;
                }
            } else if let Some(test_name) = entry.strip_suffix(".in") {
                own_tests.push(self.problem.tests.len());
                self.add_test(test_name, &settings)?;
            } else if let Some(test_name) = entry.strip_suffix(".ans")
                && !package.folder.exists(format!("data/{test_name}.in"))
            {
                self.unpaired_answers.push(package_path(&entry).into());
            }
        }
        let all_tests = first_test..self.problem.tests.len();
        Ok(DataFolder { name, settings_file, all_tests, own_tests, subfolders })
    }

    /// Lists a folder in the order in which its tests and subfolders are judged, which is by their
    /// names without `.in`. Fails if the walk has grown too large or too deep.
    fn list_in_test_order(&mut self, name: &str) -> Result<Vec<String>> {
        let mut entries = self.package.folder.list(&package_path(name))?;
        self.entry_count += entries.len() + 1;
        if self.entry_count >= MAX_ENTRIES || name.matches('/').count() > MAX_DEPTH {
            let message = format!(
                "data/ has more than {MAX_ENTRIES} files, or {MAX_DEPTH} levels of folders"
            );
            let help = "see whether a link leads back to a folder above it";
            return Err(Error::invalid(message).help(help));
        }
        entries.sort_by(|a, b| without_input_extension(a).cmp(without_input_extension(b)));
        Ok(entries)
    }

    /// Returns whether to leave out a test or a folder because the format does not allow its name,
    /// as with `1 (copy).in`. The tools for legacy packages use such a test, so there it is kept.
    fn skips_invalid_name(&mut self, entry: &str) -> bool {
        let name = entry.rsplit('/').next().unwrap_or(entry);
        if name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c)) {
            return false;
        }
        self.invalid_names.push(package_path(entry));
        !self.package.metadata.is_legacy
    }

    /// Parses a settings file, if it exists, and warns of its unknown keys.
    fn read_settings_file(&mut self, name: &str) -> Result<Option<Document>> {
        let Some(document) = self.package.yaml_file(&package_path(name))? else { return Ok(None) };
        let static_score = document.fields()?.get("static_validation_score");
        if static_score.is_present() {
            return Err(static_score.invalid("static validation is not supported"));
        }
        self.problem.warnings.extend(document.fields()?.unknown_keys(KNOWN_KEYS));
        Ok(Some(document))
    }

    fn add_test(&mut self, name: &str, inherited: &InheritedSettings) -> Result<()> {
        let own_file = self.read_settings_file(&format!("{name}.yaml"))?;
        let settings = inherited.overridden_by(own_file.as_ref())?;
        let test =
            read_test(self.package, self.problem, self.input_validator_names, name, &settings)?;
        self.problem.tests.push(test);
        Ok(())
    }

    /// Warns if an entry of `data/` other than `sample` and `secret` is an input or holds inputs.
    fn warn_of_unused_tests(&mut self, name: &str, is_folder: bool) -> Result<()> {
        let has_inputs = if is_folder {
            self.package.folder.list(&package_path(name))?.iter().any(|file| file.ends_with(".in"))
        } else {
            name.ends_with(".in")
        };
        if !has_inputs {
            return Ok(());
        }
        let message =
            format!("data/{name} is not used: only data/sample and data/secret have tests");
        // `invalid_input`, `invalid_output` and `valid_output` test the validators. They cannot
        // affect the verdict of a submission, so only `verify` mentions them.
        if name.contains("valid_") {
            self.problem.verify_warnings.push(message);
        } else {
            self.problem.warnings.push(Diagnostic::new(message));
        }
        Ok(())
    }

    /// Reports a folder that has a settings file but no tests. It is an error in the later scoring
    /// formats, where the group could carry points, and otherwise a warning.
    fn report_empty_group(&mut self, name: &str) -> Result<()> {
        let message = format!("the group {name} has no tests");
        let metadata = &self.package.metadata;
        if metadata.is_scoring && !metadata.is_legacy {
            return Err(Error::invalid(message));
        }
        self.problem.warnings.push(Diagnostic::new(message));
        Ok(())
    }
}

/// Turns a path from `data/` into a path from the package's folder.
fn package_path(name: &str) -> String {
    format!("data/{name}")
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

fn without_input_extension(name: &str) -> &str {
    name.strip_suffix(".in").unwrap_or(name)
}
