//! The `tests` key, and the `regressions` folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Loader;
use super::file::TestEntry;
use crate::model::{Data, Diagnostic, Error, Result};
use crate::problem::pairing::{answer_paths, has_answer_extension, test_name};
use crate::problem::{Answer, InputRecipe, Test};
use crate::yaml::{Document, Node};

const MOST_MADE: u32 = 100_000;

pub fn require_verbatim(document: &Document) -> Result<()> {
    let tests = document.root.get("tests").map_or(&[][..], Node::items);
    let texts = tests.iter().flat_map(|test| [test.get("input"), test.get("output")]).flatten();
    texts
        .chain(document.root.get("input_format"))
        .try_for_each(|text| document.require_verbatim(text))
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

    /// YAML is told to do this, but people mean the lines that they typed.
    pub(super) fn warn_of_joined_lines(&mut self) {
        let tests = self.document.root.key("tests").items().iter();
        let texts = tests.flat_map(|test| [test.get("input"), test.get("output")]).flatten();
        for text in texts.filter(|text| self.document.joins_lines(text)).take(3) {
            self.warn(
                text,
                "YAML joins these lines into one; write `|` after the key to keep them".into(),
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
        drafts.extend(self.regressions(&format!("{prefix}regressions"), list)?);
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
        if entry.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
            return Err(self.document.invalid(node.key("name"), "the name of the test is empty"));
        }
        let input = self.data(node, "input", entry.input, entry.input_file)?;
        let answer = self.data(node, "output", entry.output, entry.output_file)?;
        self.require_one_origin(node, answer.is_some())?;
        let model = Test {
            name: entry.name.clone().unwrap_or_else(|| position.to_string()),
            sample: entry.sample.is_some_and(|sample| sample.0),
            scored: true,
            groups: self.group_indexes(entry.group, node.key("group"))?,
            input,
            answer: answer.map_or(Answer::Missing, Answer::Written),
            place: self.document.span_of(node),
            ..Test::default()
        };
        if let Some(pattern) = entry.files {
            let from_file = |path: PathBuf| {
                let stem = test_name(path.file_name().unwrap_or_default().as_ref());
                let name = entry.name.iter().chain([&stem]).cloned().collect::<Vec<_>>().join("/");
                Ok(Draft {
                    test: self.pair(&path, Test { name, ..model.clone() })?,
                    longer_name: Some(test_name(&path)),
                    node,
                })
            };
            let drafts =
                self.inputs(&pattern).and_then(|paths| paths.into_iter().map(from_file).collect());
            return self.at(node.key("files"), drafts);
        }
        let count = entry.count.or(entry.random).map(|count| count.0);
        if count > Some(MOST_MADE) {
            return Err(self
                .document
                .invalid(node, format!("one entry makes at most {MOST_MADE} tests")));
        }
        let generator = entry
            .generate
            .map(|line| self.generator(&line, node.key("generate")).map(Arc::new))
            .transpose()?;
        if count > Some(1) && generator.as_ref().is_some_and(|generator| !generator.uses_seed()) {
            return Err(self.document.invalid(
                node.key("generate"),
                "with no `{seed}` here, these tests would all be the same",
            ));
        }
        let earlier = &self.document.root.key("tests").items()
            [..if entry.random.is_some() { position } else { 0 }];
        let random_entry =
            earlier.iter().filter(|test| test.get("random").is_some()).count() as u64;
        let numbered = |number: u64| {
            let recipe = match generator.clone() {
                Some(generator) => {
                    Some(InputRecipe::Program { generator, seed: number, file: None })
                }
                None => entry.random.map(|_| InputRecipe::Random { entry: random_entry, number }),
            };
            let name =
                count.map_or_else(|| model.name.clone(), |_| format!("{}-{number}", model.name));
            Draft { test: Test { name, recipe, ..model.clone() }, longer_name: None, node }
        };
        Ok((1..=count.unwrap_or(1).into()).map(numbered).collect())
    }

    fn require_one_origin(&self, node: &Node, has_answer: bool) -> Result<()> {
        let has = |key: &&str| {
            node.get(key).is_some_and(|value| key == &"input" || !value.span.is_empty())
        };
        let origins: Vec<&str> = ["input", "input_file", "files", "generate", "random"]
            .into_iter()
            .filter(has)
            .collect();
        let invalid = |key: &str, message: String, help: &str| {
            Err(self.document.invalid(node.key(key), message).help(help))
        };
        match origins[..] {
            // An alias stands for a test that was checked where it was written.
            _ if !node.is_map() => Ok(()),
            [] => invalid(
                "",
                "the test has no input".into(),
                "give it `input`, `input_file`, `files`, `generate` or `random`",
            ),
            [first, second, ..] => {
                invalid(second, format!("the test has both `{first}` and `{second}`"), "keep one")
            }
            [origin] if origin != "generate" && has(&"count") => {
                invalid("count", format!("`count` does not go with `{origin}`"), "remove it")
            }
            [origin] if has_answer && (["files", "random"].contains(&origin) || has(&"count")) => {
                invalid(
                    origin,
                    "one output cannot answer all of these tests".into(),
                    "leave it out",
                )
            }
            ["random"] if self.document.root.get("input_format").is_none() => invalid(
                "random",
                "`random` tests are drawn from `input_format`, and there is none".into(),
                "add one, such as `input_format: n:1..100`",
            ),
            _ => Ok(()),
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

    /// `test`, with an input file and the answer beside it.
    fn pair(&self, input: &Path, test: Test) -> Result<Test> {
        let answer = self
            .folder
            .answer_for(input)?
            .map_or(Answer::Missing, |path| Answer::Written(self.file_data(path)));
        Ok(Test { input: Some(self.file_data(self.folder.file(input)?)), answer, ..test })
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

    fn regressions(&mut self, folder: &str, node: &'a Node) -> Result<Vec<Draft<'a>>> {
        let mut tests = Vec::new();
        let is_readme = |path: &PathBuf| {
            path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"))
        };
        for path in self
            .folder
            .files_under(folder.as_ref(), usize::MAX)?
            .into_iter()
            .filter(|path| !is_readme(path))
        {
            if path.extension().is_none_or(|extension| {
                ["in", "txt"].iter().any(|known| extension.eq_ignore_ascii_case(known))
            }) {
                let test = self.pair(&path, Test { name: test_name(&path), ..Test::default() })?;
                tests.push(Draft { test, longer_name: Some(path.to_string_lossy().into()), node });
            } else if !has_answer_extension(&path) && path.extension() != Some("md".as_ref()) {
                let message =
                    format!("{} is not a test, as its name does not end in .in", path.display());
                self.warnings.push(Diagnostic::new(message));
            }
        }
        Ok(tests)
    }
}
