//! `expected.yaml`: the inputs that generators made, and the answers that the reference gave,
//! each tied to what it came from.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::Folder;
use super::{Answer, Test};
use crate::model::{Context, Data, Diagnostic, Error, Result};
use crate::storage::write_atomically;
use crate::yaml::{self, Document, MAX_FILE_SIZE};

const FORMAT: u32 = 1;
const HEADER: &str =
    "# Written by `ojudge generate`. Answers of your own go in the problem file.\n";
/// A longer answer goes in a file of its own.
const LONGEST_INLINE: u64 = 4096;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    inputs: Vec<InputRecord>,
    answers: Vec<Record>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct InputRecord {
    test: String,
    /// The digest of what makes it.
    recipe: String,
    file: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    /// Only for people to read: an answer is found by its input.
    test: String,
    /// The input's digest.
    input: String,
    #[serde(
        default,
        deserialize_with = "yaml::text_even_if_null",
        skip_serializing_if = "Option::is_none"
    )]
    output: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    output_file: Option<String>,
}

#[derive(Clone, Debug)]
pub struct ExpectedFile {
    folder: Folder,
    /// Goes before the names of the file and of its folder.
    prefix: String,
    stored: File,
    /// The stored inputs, by recipe.
    input_files: HashMap<String, String>,
}

impl File {
    fn files(&self) -> HashSet<&String> {
        self.answers
            .iter()
            .flat_map(|record| &record.output_file)
            .chain(self.inputs.iter().map(|record| &record.file))
            .collect()
    }
}

fn digest(data: &Data) -> Result<String> {
    data.digest().or_system_error(|| "cannot read a test")
}

impl ExpectedFile {
    pub(super) fn open(folder: &Folder, prefix: &str) -> Result<Self> {
        let mut store = Self {
            folder: folder.clone(),
            prefix: prefix.into(),
            stored: File { format: FORMAT, ..File::default() },
            input_files: HashMap::new(),
        };
        if let Some(path) = folder.optional_file(store.file_name())? {
            let remedy = |error: Error| {
                error.help("restore the file, or delete it and run `ojudge generate`")
            };
            let document = Document::read(&path).map_err(remedy)?;
            document.require_format(FORMAT)?;
            store.stored = document.deserialize().map_err(remedy)?;
            store.input_files = store
                .stored
                .inputs
                .iter()
                .map(|record| (record.recipe.clone(), record.file.clone()))
                .collect();
        }
        Ok(store)
    }

    /// For a folder that has no record, but may get regressions.
    pub(super) fn unread(folder: &Path) -> Result<Self> {
        let folder = Folder::new(folder)?;
        Ok(Self {
            folder,
            prefix: String::new(),
            stored: File::default(),
            input_files: HashMap::new(),
        })
    }

    /// The stored input that was made by the recipe with this key.
    pub fn input(&self, key: &str) -> Result<Option<PathBuf>> {
        self.input_files.get(key).map_or(Ok(None), |name| self.folder.optional_file(name))
    }

    /// Makes `input` a test of the problem for good, and gives the name of its file.
    pub(super) fn add_regression(&self, input: &Data, answer: Option<&Data>) -> Result<PathBuf> {
        let folder = self.own_folder("regressions")?;
        let path = self.folder.root().join(folder).join(format!("{}.in", &digest(input)?[..8]));
        answer.map(|answer| write_atomically(&path.with_extension("ans"), answer)).transpose()?;
        write_atomically(&path, input).map(|()| path)
    }

    /// How many stored answers are for inputs that none of `tests` has.
    pub fn unused(&self, tests: &[Test]) -> Result<usize> {
        let answered = tests.iter().filter(|test| matches!(test.answer, Answer::Generated(_)));
        let used: HashSet<String> =
            answered.map(|test| digest(test.input()?)).collect::<Result<_>>()?;
        Ok(self.stored.answers.iter().filter(|record| !used.contains(&record.input)).count())
    }

    pub fn file_name(&self) -> String {
        format!("{}expected.yaml", self.prefix)
    }

    /// The name of a folder to write in, which must not lead out of the problem's.
    fn own_folder(&self, name: &str) -> Result<String> {
        let name = format!("{}{name}", self.prefix);
        if self.folder.root().join(&name).symlink_metadata().is_ok() {
            self.folder.resolve(&name)?;
        }
        Ok(name)
    }

    /// Only in memory.
    pub(super) fn forget_answers(&mut self) {
        self.stored.answers.clear();
    }

    /// Gives each test that lacks an answer the one that is stored for its input.
    pub fn supply(&self, tests: &mut [Test], warnings: &mut Vec<Diagnostic>) -> Result<()> {
        let by_input: HashMap<&str, &Record> =
            self.stored.answers.iter().map(|record| (&*record.input, record)).collect();
        for test in
            tests.iter_mut().filter(|test| test.answer.data().is_none() && !by_input.is_empty())
        {
            let Some(input) = &test.input else { continue };
            let Some(record) = by_input.get(&*digest(input)?) else { continue };
            let file = record.output_file.as_ref().map(|name| self.folder.optional_file(name));
            match (&record.output, file.transpose()?.flatten()) {
                (Some(text), _) => test.answer = Answer::Generated(text.as_str().into()),
                (None, Some(path)) => {
                    test.answer = Answer::Generated(Data::File { path, text: false })
                }
                (None, None) => warnings.push(Diagnostic::new(format!(
                    "the stored answer of test {} is gone; `ojudge generate` writes it again",
                    test.name
                ))),
            }
        }
        Ok(())
    }

    /// Stores the generated inputs and answers of `tests`, and nothing else. The files that the new record
    /// names are written before it, and the ones that it drops are removed after it.
    pub fn save(&self, tests: &[Test]) -> Result<()> {
        let (mut records, mut seen, mut room) = (Vec::new(), HashSet::new(), MAX_FILE_SIZE / 8);
        let mut inputs = Vec::new();
        for test in tests {
            if let Some(made) = &test.generated {
                inputs.push(InputRecord {
                    test: test.name.clone(),
                    recipe: made.key.clone(),
                    file: self.write_file(test.input()?, "in")?,
                });
            }
            let Answer::Generated(answer) = &test.answer else { continue };
            let input = digest(test.input()?)?;
            if !seen.insert(input.clone()) {
                continue;
            }
            let output = inline_text(answer, LONGEST_INLINE.min(room))?;
            room -= output.as_ref().map_or(0, |text| text.len() as u64);
            let output_file =
                output.is_none().then(|| self.write_file(answer, "ans")).transpose()?;
            records.push(Record { test: test.name.clone(), input, output, output_file });
        }
        let file = File { format: FORMAT, inputs, answers: records };
        if file == self.stored {
            return Ok(());
        }
        let text = serde_yaml::to_string(&file).map_err(|error| Error::fault(error.to_string()))?;
        write_atomically(
            &self.folder.root().join(self.file_name()),
            &format!("{HEADER}{text}").as_str().into(),
        )?;
        self.stored.files().difference(&file.files()).for_each(|dropped| self.remove_file(dropped));
        Ok(())
    }

    /// Files are named by their content, so a new one never disturbs the record that stands.
    fn write_file(&self, content: &Data, extension: &str) -> Result<String> {
        let (folder, digest) = (self.own_folder("generated")?, digest(content)?);
        let name = format!("{folder}/{digest}.{extension}");
        let path = self.folder.root().join(&name);
        if (Data::File { path: path.clone(), text: false }).digest().ok() != Some(digest) {
            write_atomically(&path, content)?;
        }
        Ok(name)
    }

    /// Only a file that is provably ours: in our folder, and named by its own digest.
    fn remove_file(&self, name: &str) {
        let Ok(path) = self.folder.file(name) else { return };
        let digest = Data::File { path: path.clone(), text: false }.digest().unwrap_or_default();
        if name.starts_with(&format!("{}generated/{digest}.", self.prefix)) {
            _ = std::fs::remove_file(path);
        }
    }
}

/// The answer as text, if it is short and plain enough to come back from YAML unchanged.
fn inline_text(answer: &Data, longest: u64) -> Result<Option<String>> {
    let bytes = answer.head(longest + 1).or_system_error(|| "cannot read an answer")?;
    let is_plain = |c: char| {
        c == '\n'
            || c == '\t'
            || !(c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}'))
    };
    Ok(String::from_utf8(bytes)
        .ok()
        .filter(|text| text.len() as u64 <= longest && text.chars().all(is_plain)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn any_answer() -> impl Strategy<Value = Vec<u8>> {
        let awkward = [
            "007", " x\n\n", "null", "~", "", "\n", "no", "1e3", "# a", "a: b", "- ", "\r\n", "'",
            "\t", "---",
        ];
        let pieces = prop::collection::vec(prop::sample::select(awkward.to_vec()), 0..4);
        prop_oneof![
            4 => pieces.prop_map(|pieces| pieces.concat().into_bytes()),
            1 => prop::collection::vec(any::<char>(), 0..8).prop_map(|text| String::from_iter(text).into_bytes()),
            1 => prop::collection::vec(any::<u8>(), 0..8),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn answers_come_back_byte_for_byte(answers in prop::collection::vec(any_answer(), 1..30)) {
            let scratch = tempfile::tempdir().unwrap();
            let folder = Folder::new(scratch.path()).unwrap();
            let blank = |index: usize| Test { input: Some(index.to_string().as_str().into()), ..Test::default() };
            let answered = |(index, answer): (usize, &Vec<u8>)| {
                Test { answer: Answer::Generated(answer.clone().into()), ..blank(index) }
            };
            let tests: Vec<Test> = answers.iter().enumerate().map(answered).collect();
            ExpectedFile::open(&folder, "").unwrap().save(&tests).unwrap();

            let mut loaded: Vec<Test> = (0..answers.len()).map(blank).collect();
            ExpectedFile::open(&folder, "").unwrap().supply(&mut loaded, &mut Vec::new()).unwrap();
            let loaded: Vec<_> = loaded.iter().map(|test| test.answer.data().unwrap().head(999).unwrap()).collect();
            prop_assert_eq!(loaded, answers);
        }
    }
}
