//! The `tests` key, and the `regressions` folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Loader;
use super::file::TestEntry;
use crate::model::{Data, Diagnostic, Error, Place, Result};
use crate::problem::pairing::{answer_paths, has_answer_extension, test_name};
use crate::problem::{Answer, Test};
use crate::yaml::{Document, Node};

pub fn require_verbatim(document: &Document) -> Result<()> {
    let tests = document.root.get("tests").map_or(&[][..], Node::items);
    let mut texts = tests.iter().flat_map(|test| [test.get("input"), test.get("output")]).flatten();
    texts.try_for_each(|text| document.require_verbatim(text))
}

/// A test, and the name that it takes if its own is taken.
struct Draft<'a> {
    test: Test,
    longer_name: Option<String>,
    node: &'a Node,
}

impl<'a> Loader<'a> {
    /// People type a bare `output:` to leave the answer to the reference, but it is an answer.
    pub(super) fn warn_of_bare_outputs(&mut self) {
        let outputs =
            self.document.root.key("tests").items().iter().filter_map(|test| test.get("output"));
        for bare in outputs.filter(|output| output.span.is_empty()).take(3) {
            self.warn(
                bare,
                "this means an empty answer; remove the key to use the reference, or write `''`"
                    .into(),
            );
        }
    }

    pub(super) fn tests(&mut self, entries: Vec<TestEntry>, prefix: &str) -> Result<Vec<Test>> {
        let list = self.document.root.key("tests");
        if entries.is_empty() {
            let error = self.document.invalid(list, "the problem has no tests");
            return Err(error.help("add one, such as `- {input: 1 2, output: 3}`"));
        }
        let mut drafts = Vec::new();
        for (index, entry) in entries.into_iter().enumerate() {
            drafts.extend(self.expand(entry, index + 1, list.item(index))?);
        }
        let regressions = self.regressions(&format!("{prefix}regressions"))?;
        drafts.extend(regressions.into_iter().map(|test| Draft {
            test,
            longer_name: None,
            node: list,
        }));
        self.settle_names(drafts)
    }

    fn settle_names(&self, drafts: Vec<Draft>) -> Result<Vec<Test>> {
        let mut claims: HashMap<String, usize> = HashMap::new();
        drafts.iter().for_each(|draft| *claims.entry(draft.test.name.clone()).or_default() += 1);
        let mut taken = HashSet::new();
        let settle = |Draft { mut test, longer_name, node }: Draft| {
            if let Some(longer) = longer_name.filter(|_| claims[&test.name] > 1) {
                test.name = longer;
            }
            if !taken.insert(test.name.clone()) {
                let error = self
                    .document
                    .invalid(node.key("name"), format!("two tests are named `{}`", test.name));
                return Err(error.help("rename one; a test with no name is named by its position"));
            }
            Ok(test)
        };
        drafts.into_iter().map(settle).collect()
    }

    fn expand(&self, entry: TestEntry, position: usize, node: &'a Node) -> Result<Vec<Draft<'a>>> {
        let sample = entry.sample.is_some_and(|sample| sample.0);
        let draft = |name: String, longer_name, input, answer: Option<Data>| {
            let answer = answer.map_or(Answer::Missing, Answer::Written);
            Draft {
                test: Test {
                    name,
                    sample,
                    scored: true,
                    input,
                    answer,
                    place: self.document.place(node),
                },
                longer_name,
                node,
            }
        };
        if entry.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
            return Err(self.document.invalid(node.key("name"), "the name of the test is empty"));
        }
        let input = self.data(node, "input", entry.input, entry.input_file)?;
        let answer = self.data(node, "output", entry.output, entry.output_file)?;
        match (input, entry.files) {
            (Some(input), None) => Ok(vec![draft(
                entry.name.unwrap_or_else(|| position.to_string()),
                None,
                input,
                answer,
            )]),
            (None, Some(pattern)) if answer.is_none() => {
                let from_file = |path: PathBuf| {
                    let (input, answer) = self.pair(&path)?;
                    let stem = test_name(path.file_name().unwrap_or_default().as_ref());
                    let name =
                        entry.name.iter().chain([&stem]).cloned().collect::<Vec<_>>().join("/");
                    Ok(draft(name, Some(test_name(&path)), input, answer))
                };
                let drafts = self
                    .inputs(&pattern)
                    .and_then(|paths| paths.into_iter().map(from_file).collect());
                self.at(node.key("files"), drafts)
            }
            (None, None) => Err(self
                .document
                .invalid(node, "the test has no input")
                .help("give it `input`, `input_file` or `files`")),
            (_, Some(_)) => Err(self
                .document
                .invalid(node.key("files"), "`files` names both the inputs and the answers")
                .help("put `input` and `output` in a test of their own")),
        }
    }

    /// The value of `key` or of `key_file`.
    fn data(
        &self,
        node: &Node,
        key: &str,
        text: Option<String>,
        file: Option<String>,
    ) -> Result<Option<Data>> {
        let file_node = node.key(&format!("{key}_file"));
        match (text, file) {
            (Some(_), Some(_)) => Err(self
                .document
                .invalid(file_node, format!("the test has both `{key}` and `{key}_file`"))
                .help("keep one")),
            (Some(text), None) => Ok(Some(self.inline(text))),
            (None, Some(file)) => {
                Ok(Some(self.file_data(self.at(file_node, self.folder.file(file))?)))
            }
            (None, None) => Ok(None),
        }
    }

    fn inline(&self, mut text: String) -> Data {
        if !self.binary {
            text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        }
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text.into_bytes().into()
    }

    fn file_data(&self, path: PathBuf) -> Data {
        Data::File { path, text: !self.binary }
    }

    /// An input file, and the answer beside it.
    fn pair(&self, input: &Path) -> Result<(Data, Option<Data>)> {
        let answer = self.folder.answer_for(input)?.map(|path| self.file_data(path));
        Ok((self.file_data(self.folder.file(input)?), answer))
    }

    fn inputs(&self, pattern: &str) -> Result<Vec<PathBuf>> {
        let mut inputs = self.folder.matching(pattern)?;
        let answers: HashSet<PathBuf> =
            inputs.iter().flat_map(|input| answer_paths(input)).collect();
        inputs.retain(|path| !has_answer_extension(path) && !answers.contains(path));
        if inputs.is_empty() {
            return Err(Error::invalid(format!("no input file matches `{pattern}`"))
                .help("the pattern starts from the problem's folder, as in `data/*.in`"));
        }
        Ok(inputs)
    }

    fn regressions(&mut self, folder: &str) -> Result<Vec<Test>> {
        let mut tests = Vec::new();
        for path in self.folder.files_under(folder.as_ref(), usize::MAX)? {
            if path.extension().is_none_or(|extension| {
                ["in", "txt"].iter().any(|known| extension.eq_ignore_ascii_case(known))
            }) {
                let (input, answer) = self.pair(&path)?;
                let answer = answer.map_or(Answer::Missing, Answer::Written);
                tests.push(Test {
                    name: test_name(&path),
                    sample: false,
                    scored: false,
                    input,
                    answer,
                    place: Place::default(),
                });
            } else if !has_answer_extension(&path) && path.extension() != Some("md".as_ref()) {
                let message =
                    format!("{} is not a test, as its name does not end in .in", path.display());
                self.warnings.push(Diagnostic::new(message));
            }
        }
        Ok(tests)
    }
}
