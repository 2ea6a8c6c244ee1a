//! The tests under `data/`, and the settings that they inherit from their folders.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Loader, flags};
use crate::check::Comparison;
use crate::model::{Context, Data, Diagnostic, Error, Result};
use crate::problem::pairing::unpaired;
use crate::problem::{Answer, Checker, Test, TestSettings};
use crate::yaml::{Document, Field};

/// Links between folders can make a small package endless.
const DEEPEST: usize = 16;
const MOST_ENTRIES: usize = 200_000;

const KEYS: &str = "on_reject grading grader_flags accept_score reject_score range scoring \
    input_validator_flags output_validator_flags max_score score_aggregation require_pass args \
    input_validator_args output_validator_args input_visualizer_args output_visualizer_args \
    static_validator_args full_feedback hint description";

/// `data/`, or a folder below it that has tests.
pub struct Branch {
    /// From `data/`, which itself has none.
    pub name: String,
    pub settings: Option<Document>,
    /// Indexes of all the tests below it.
    pub tests: Range<usize>,
    /// Those that lie in the folder itself.
    pub own_tests: Vec<usize>,
    pub branches: Vec<Branch>,
}

/// The settings of a folder and of those above it, the nearest last.
#[derive(Clone)]
pub struct Settings<'a>(Vec<Field<'a>>);

impl<'a> Settings<'a> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn with(&self, document: &'a Option<Document>) -> Result<Self> {
        let own = document.as_ref().map(Document::fields).transpose()?;
        Ok(Self(self.0.iter().copied().chain(own).collect()))
    }

    /// The nearest value of a key that has had several names.
    pub fn get(&self, names: &[&'a str]) -> Option<Field<'a>> {
        let values =
            self.0.iter().rev().flat_map(|fields| names.iter().map(|name| fields.get(name)));
        values.into_iter().find(|field| field.is_present())
    }

    pub fn words(&self, names: &[&'a str]) -> Result<Vec<String>> {
        self.get(names).map_or(Ok(Vec::new()), Field::words)
    }
}

fn path_of(name: &str) -> String {
    format!("data/{name}")
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

impl Loader {
    pub(super) fn read_data(&mut self) -> Result<Branch> {
        let (mut room, mut orphans) = (MOST_ENTRIES, Vec::new());
        let data = self.branch(String::new(), &Settings::new(), &mut room, &mut orphans)?;
        let last = self.problem.tests.last().ok_or_else(|| {
            Error::invalid("the package has no tests in data/sample or data/secret")
                .help("if its tests are generated, run its own generators first")
        })?;
        let files = std::mem::take(&mut Arc::make_mut(&mut self.problem.test_settings).files);
        self.problem.test_settings =
            Arc::new(TestSettings { files, ..TestSettings::clone(&last.test_settings) });
        if self.problem.tests.iter().all(|test| test.sample) {
            let message = "the package has only samples; if its tests are generated, run its own generators first";
            self.problem.warnings.push(Diagnostic::new(message));
        }
        self.problem.warnings.extend(unpaired(&orphans));
        Ok(data)
    }

    fn settings_file(&mut self, names: &[String]) -> Result<Option<Document>> {
        let name = names.iter().map(|name| path_of(name)).find(|path| self.folder.has(path));
        let Some(document) = name.map(|name| self.document(&name)).transpose()?.flatten() else {
            return Ok(None);
        };
        self.problem.warnings.extend(document.fields()?.unknown_keys(KEYS));
        Ok(Some(document))
    }

    fn branch(
        &mut self,
        name: String,
        above: &Settings,
        room: &mut usize,
        orphans: &mut Vec<PathBuf>,
    ) -> Result<Branch> {
        let mut entries = self.folder.list(&path_of(&name))?;
        *room = room.saturating_sub(entries.len() + 1);
        if *room == 0 || name.matches('/').count() > DEEPEST {
            let message =
                format!("data/ has more than {MOST_ENTRIES} files, or {DEEPEST} levels of folders");
            return Err(
                Error::invalid(message).help("see whether a link leads back to a folder above it")
            );
        }
        let document =
            self.settings_file(&[join(&name, "test_group.yaml"), join(&name, "testdata.yaml")])?;
        let (settings, first) = (above.with(&document)?, self.problem.tests.len());
        let (mut own_tests, mut branches) = (Vec::new(), Vec::new());
        entries.sort_by(|a, b| {
            a.strip_suffix(".in").unwrap_or(a).cmp(b.strip_suffix(".in").unwrap_or(b))
        });
        for entry in entries.iter().map(|entry| join(&name, entry)) {
            let is_folder = self.folder.has_folder(path_of(&entry));
            if name.is_empty() && entry != "sample" && entry != "secret" {
                self.pass_over(&entry, is_folder)?;
            } else if is_folder && !entry.ends_with(".files") {
                let branch = self.branch(entry, &settings, room, orphans)?;
                if !branch.tests.is_empty() {
                    branches.push(branch);
                } else if branch.settings.is_some() && !name.is_empty() {
                    let message = format!("the group {} has no tests", branch.name);
                    if self.metadata.is_scoring && !self.metadata.is_legacy {
                        return Err(Error::invalid(message));
                    }
                    self.problem.warnings.push(Diagnostic::new(message));
                }
            } else if let Some(test) = entry.strip_suffix(".in") {
                own_tests.push(self.problem.tests.len());
                let test = self.test(test, &settings)?;
                self.problem.tests.push(test);
            } else if entry
                .strip_suffix(".ans")
                .is_some_and(|test| !self.folder.has(format!("data/{test}.in")))
            {
                orphans.push(Path::new("data").join(entry));
            }
        }
        Ok(Branch {
            name,
            settings: document,
            tests: first..self.problem.tests.len(),
            own_tests,
            branches,
        })
    }

    /// For what lies beside `sample` and `secret`.
    fn pass_over(&mut self, name: &str, is_folder: bool) -> Result<()> {
        let inside = if is_folder { self.folder.list(&path_of(name))? } else { vec![name.into()] };
        if inside.iter().any(|name| name.ends_with(".in")) {
            let remark =
                format!("data/{name} is not used: only data/sample and data/secret have tests");
            match name.contains("valid_") {
                true => self.problem.verify_warnings.push(remark),
                false => self.problem.warnings.push(Diagnostic::new(remark)),
            }
        }
        Ok(())
    }

    fn test(&mut self, name: &str, above: &Settings) -> Result<Test> {
        let own = self.settings_file(&[format!("{name}.yaml")])?;
        let test_settings = self.test_settings(name, &above.with(&own)?)?;
        let answer = format!("data/{name}.ans");
        let input = self.folder.data(format!("data/{name}.in"))?;
        // Where blanks count, an answer is decoded only along with its input.
        let is_decoded = matches!(input, Data::File { text: true, .. });
        let answer = match test_settings.comparison {
            _ if !self.folder.has(&answer) => Answer::Missing,
            Some(Comparison::Spaced { .. }) if !is_decoded => {
                Answer::Written(Data::File { path: self.folder.file(answer)?, text: false })
            }
            _ => Answer::Written(self.folder.data(answer)?),
        };
        Ok(Test {
            name: name.into(),
            sample: name.starts_with("sample/"),
            scored: true,
            test_settings: test_settings.into(),
            input: Some(input),
            answer,
            ..Test::default()
        })
    }

    fn test_settings(&self, test: &str, settings: &Settings) -> Result<TestSettings> {
        let own_flags = settings.get(&["output_validator_args", "output_validator_flags"]);
        let mut flags = self.metadata.validator_flags.clone();
        flags.extend(
            own_flags.map(|field| self.flags_for(field, "")).transpose()?.into_iter().flatten(),
        );
        let (problem, arguments) = (&self.problem, settings.words(&["args"])?);
        let comparison = match problem.checker {
            Checker::Default if problem.interactor.is_none() => Some(
                flags::comparison(&flags, self.metadata.is_legacy)
                    .map_err(|error| error.about(format!("test {test}")))?,
            ),
            Checker::Missing(_) => {
                flags::comparison(&flags, true).or_else(|_| flags::comparison(&[], true)).ok()
            }
            _ => None,
        };
        let input_flags = settings.get(&["input_validator_args", "input_validator_flags"]);
        let validation = |(index, name): (usize, &String)| {
            let own = input_flags
                .map(|field| self.flags_for(field, name))
                .transpose()?
                .unwrap_or_default();
            let takes_flags = !name.ends_with(".ctd");
            Ok((index, if takes_flags { [own, arguments.clone()].concat() } else { Vec::new() }))
        };
        Ok(TestSettings {
            validations: Some(
                self.validator_names.iter().enumerate().map(validation).collect::<Result<_>>()?,
            ),
            files: [
                problem.test_settings.files.clone(),
                self.files_below(&format!("data/{test}.files"))?,
            ]
            .concat(),
            checker_arguments: if comparison.is_some() { Vec::new() } else { flags },
            arguments,
            comparison,
            ..TestSettings::default()
        })
    }

    /// Flags are words, a map from validators to words, or in legacy packages a `name` with `flags`.
    fn flags_for(&self, field: Field, validator: &str) -> Result<Vec<String>> {
        let stem = Path::new(validator).file_stem().unwrap_or_default().to_string_lossy();
        if !field.is_map() {
            return field.words();
        }
        if !field.get("flags").is_present() {
            return field.get(validator).or(field.get(&stem)).words();
        }
        let is_meant = field
            .get("name")
            .text()?
            .is_none_or(|name| validator.is_empty() || name == validator || name == stem);
        if is_meant { field.get("flags").words() } else { Ok(Vec::new()) }
    }

    /// Groups share tests by links or by copies.
    pub(super) fn find_duplicate_tests(&mut self) -> Result<()> {
        let tests = &mut self.problem.tests;
        let files = |test: &Test| [test.input.clone(), test.answer.data().cloned()];
        let mut alike: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, test) in
            tests.iter().enumerate().filter(|(_, test)| test.test_settings.files.is_empty())
        {
            let sizes = files(test).map(|file| file.map(|file| file.size()));
            let outline = format!("{:?}", (sizes, test.test_settings.outline()));
            alike.entry(outline).or_default().push(index);
        }
        let mut digests: HashMap<PathBuf, String> = HashMap::new();
        for candidates in alike.into_values().filter(|candidates| candidates.len() > 1) {
            let mut same: HashMap<String, Vec<usize>> = HashMap::new();
            for index in candidates {
                let mut content = String::new();
                for file in files(&tests[index]).iter().flatten() {
                    let Data::File { path, .. } = file else { continue };
                    if !digests.contains_key(path) {
                        digests.insert(
                            path.clone(),
                            file.digest().or_invalid(|| "cannot read a test")?,
                        );
                    }
                    content += &digests[path];
                }
                same.entry(content).or_default().push(index);
            }
            for twins in same.into_values().filter(|twins| twins.len() > 1) {
                twins.iter().for_each(|&index| tests[index].duplicate_of = Some(twins[0]));
            }
        }
        Ok(())
    }
}
