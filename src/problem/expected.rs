//! Reads and writes `expected.yaml`, the index of what `ojudge generate` has stored for a problem.
//!
//! A generated input is stored under the digest of its recipe, and an answer of the reference
//! solution under the digest of its input, with any arguments, data files and call. Changing one of
//! these thus makes the stored data unused, and never wrong. Inputs and long answers are files in
//! the `generated` folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::ProblemFolder;
use super::{Answer, Hasher, Test};
use crate::model::{Context, Data, Diagnostic, Error, Result};
use crate::storage::{remove_unfinished_files, write_atomically};
use crate::yaml::{self, Document, MAX_FILE_SIZE};

const FORMAT_VERSION: u32 = 1;
const HEADER: &str =
    "# Written by `ojudge generate`. Answers of your own go in the problem file.\n";
/// An answer with more bytes than this is stored in a file of its own.
const MAX_INLINE_ANSWER_SIZE: u64 = 4096;
/// The most bytes that all inline answers may have together. It keeps `expected.yaml` well below
/// the size of the largest YAML file that can be read.
const MAX_INLINE_TOTAL_SIZE: u64 = MAX_FILE_SIZE / 8;

/// The content of `expected.yaml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the keys `format` and `answers`")]
struct ExpectedRecords {
    format: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    inputs: Vec<InputRecord>,
    answers: Vec<AnswerRecord>,
}

impl ExpectedRecords {
    /// Returns the names of the input and answer files that the records refer to.
    fn file_names(&self) -> HashSet<&String> {
        let inputs = self.inputs.iter().map(|record| &record.file);
        let answers = self.answers.iter().filter_map(|record| record.output_file.as_ref());
        inputs.chain(answers).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct InputRecord {
    /// The name of the test. It is only for people to read, as an input is looked up by `recipe`.
    test: String,
    /// The digest of the recipe that made the input.
    recipe: String,
    file: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the keys `test`, `input` and `output`")]
struct AnswerRecord {
    /// The name of the test. It is only for people to read, as an answer is looked up by `input`.
    test: String,
    /// The digest of what the reference was given, from `Test::given_digest`.
    input: String,
    /// The answer itself, if it is stored inline.
    #[serde(
        default,
        deserialize_with = "yaml::text_even_if_null",
        skip_serializing_if = "Option::is_none"
    )]
    output: Option<String>,
    /// The file that holds the answer, if it is not stored inline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    output_file: Option<String>,
}

/// A problem's `expected.yaml`, as it was when the problem was loaded.
#[derive(Clone, Debug)]
pub struct ExpectedFile {
    folder: ProblemFolder,
    /// The text in front of the names `expected.yaml`, `generated` and `regressions`. It is empty
    /// unless the problem shares its folder with other problems.
    prefix: String,
    records: ExpectedRecords,
    /// The file name of each stored input, by the digest of its recipe.
    input_files: HashMap<String, String>,
}

impl ExpectedFile {
    /// Reads the problem's `expected.yaml`. A missing file is treated as one without records.
    pub(super) fn open(folder: &ProblemFolder, prefix: &str) -> Result<Self> {
        let mut expected = Self::empty(folder.clone(), prefix);
        if let Some(path) = folder.optional_file(expected.file_name())? {
            expected.records = read_records(&path)?;
            for record in &expected.records.inputs {
                expected.input_files.insert(record.recipe.clone(), record.file.clone());
            }
        }
        Ok(expected)
    }

    /// Returns a value without records, and reads no file. It serves to call `add_regression` for
    /// a folder of loose tests, which has no `expected.yaml`.
    pub(super) fn without_records(folder: &Path) -> Result<Self> {
        Ok(Self::empty(ProblemFolder::open(folder)?, ""))
    }

    fn empty(folder: ProblemFolder, prefix: &str) -> Self {
        Self {
            folder,
            prefix: prefix.into(),
            records: ExpectedRecords { format: FORMAT_VERSION, ..ExpectedRecords::default() },
            input_files: HashMap::new(),
        }
    }

    pub fn file_name(&self) -> String {
        format!("{}expected.yaml", self.prefix)
    }

    /// Returns `expected.yaml` and the files that it names, as far as they exist.
    #[cfg(feature = "server")]
    pub fn files(&self) -> Result<Vec<Data>> {
        let mut names: Vec<String> = self.records.file_names().into_iter().cloned().collect();
        names.sort();
        let mut files = Vec::new();
        for name in [self.file_name()].into_iter().chain(names) {
            let path = self.folder.optional_file(name)?;
            files.extend(path.map(|path| Data::File { path, text: false }));
        }
        Ok(files)
    }

    /// Returns the path of the stored input that the recipe with this key made, if there is one.
    pub fn stored_input(&self, recipe_key: &str) -> Result<Option<PathBuf>> {
        match self.input_files.get(recipe_key) {
            Some(name) => self.folder.optional_file(name),
            None => Ok(None),
        }
    }

    /// Gives each test that has no answer the one that is stored for its input, if there is one.
    /// Adds a warning for each stored answer whose file has been deleted.
    pub fn fill_in_answers(
        &self,
        tests: &mut [Test],
        warnings: &mut Vec<Diagnostic>,
        hash: Hasher,
    ) -> Result<()> {
        // Computing the digests of the inputs is slow, and useless if nothing is stored.
        if self.records.answers.is_empty() {
            return Ok(());
        }
        let records_by_input: HashMap<&str, &AnswerRecord> =
            self.records.answers.iter().map(|record| (record.input.as_str(), record)).collect();
        for test in tests.iter_mut().filter(|test| test.answer.data().is_none()) {
            if test.input.is_none() {
                continue;
            }
            let given = test.given_digest_with(hash)?.to_string();
            let Some(record) = records_by_input.get(given.as_str()) else { continue };
            match self.stored_answer(record)? {
                Some(answer) => test.answer = Answer::Generated(answer),
                None => warnings.push(Diagnostic::new(format!(
                    "the stored answer of test {} is gone; `ojudge generate` writes it again",
                    test.name
                ))),
            }
        }
        Ok(())
    }

    /// Returns the answer that `record` holds or names, or `None` if its file does not exist.
    fn stored_answer(&self, record: &AnswerRecord) -> Result<Option<Data>> {
        let file = match &record.output_file {
            Some(name) => self.folder.optional_file(name)?,
            None => None,
        };
        if let Some(text) = &record.output {
            return Ok(Some(Data::from(text.as_str())));
        }
        Ok(file.map(|path| Data::File { path, text: false }))
    }

    /// Returns how many of the stored answers none of `tests` uses.
    pub fn count_unused_answers(&self, tests: &[Test]) -> Result<usize> {
        let mut used_inputs = HashSet::new();
        for test in tests {
            if matches!(test.answer, Answer::Generated(_)) {
                used_inputs.insert(test.given_digest()?.to_string());
            }
        }
        Ok(self
            .records
            .answers
            .iter()
            .filter(|record| !used_inputs.contains(&record.input))
            .count())
    }

    /// Drops the stored answers from memory. The file on disk is not changed.
    pub(super) fn forget_answers(&mut self) {
        self.records.answers.clear();
    }

    /// Replaces what is stored with the generated inputs and answers of `tests`.
    ///
    /// New files are written before `expected.yaml`, and obsolete ones are removed after it, so an
    /// interruption never leaves a record whose file is missing.
    pub fn save(&self, tests: &[Test]) -> Result<()> {
        let records = self.write_data_files(tests, MAX_INLINE_TOTAL_SIZE)?;
        if records == self.records {
            return Ok(());
        }
        self.write_records(&records)?;
        for obsolete in self.records.file_names().difference(&records.file_names()) {
            self.remove_data_file(obsolete);
        }
        Ok(())
    }

    /// Stores the generated inputs and answers of `tests`, and keeps all else that is stored.
    pub fn add(&mut self, tests: &[Test]) -> Result<()> {
        if tests.is_empty() {
            return Ok(());
        }
        let inline = self.records.answers.iter().filter_map(|record| record.output.as_ref());
        let inline_size: u64 = inline.map(|text| text.len() as u64).sum();
        let added =
            self.write_data_files(tests, MAX_INLINE_TOTAL_SIZE.saturating_sub(inline_size))?;

        let recipes: HashSet<&String> = added.inputs.iter().map(|record| &record.recipe).collect();
        let inputs: HashSet<&String> = added.answers.iter().map(|record| &record.input).collect();
        let mut records = self.records.clone();
        records.inputs.retain(|record| !recipes.contains(&record.recipe));
        records.answers.retain(|record| !inputs.contains(&record.input));
        records.inputs.extend(added.inputs);
        records.answers.extend(added.answers);
        self.write_records(&records)?;
        self.records = records;
        Ok(())
    }

    /// Removes the temporary files that a killed process left among the problem's files.
    pub fn remove_unfinished_files(&self) {
        remove_unfinished_files(self.folder.root());
        for name in ["generated", "regressions"] {
            if let Ok(subfolder) = self.writable_subfolder(name) {
                remove_unfinished_files(&self.folder.root().join(subfolder));
            }
        }
    }

    fn write_records(&self, records: &ExpectedRecords) -> Result<()> {
        let yaml =
            serde_yaml::to_string(records).map_err(|error| Error::fault(error.to_string()))?;
        let content = Data::from(format!("{HEADER}{yaml}").into_bytes());
        write_atomically(&self.folder.root().join(self.file_name()), &content)
    }

    /// Writes the generated inputs and the long answers of `tests` to files, and returns the
    /// records of all their generated inputs and answers.
    fn write_data_files(
        &self,
        tests: &[Test],
        mut inline_bytes_left: u64,
    ) -> Result<ExpectedRecords> {
        let mut inputs = Vec::new();
        let mut answers = Vec::new();
        let mut answered_inputs = HashSet::new();
        for test in tests {
            if let Some(generated) = &test.generated {
                inputs.push(InputRecord {
                    test: test.name.clone(),
                    recipe: generated.key.clone(),
                    file: self.write_data_file(test.input()?, "in")?,
                });
            }
            let Answer::Generated(answer) = &test.answer else { continue };
            let input = test.given_digest()?.to_string();
            // Tests that have the same input share one record.
            if !answered_inputs.insert(input.clone()) {
                continue;
            }
            let mut record =
                AnswerRecord { test: test.name.clone(), input, output: None, output_file: None };
            match inline_text(answer, MAX_INLINE_ANSWER_SIZE.min(inline_bytes_left))? {
                Some(text) => {
                    inline_bytes_left -= text.len() as u64;
                    record.output = Some(text);
                }
                None => record.output_file = Some(self.write_data_file(answer, "ans")?),
            }
            answers.push(record);
        }
        Ok(ExpectedRecords { format: FORMAT_VERSION, inputs, answers })
    }

    /// Writes `content` to the `generated` folder, and returns the file's relative path. The file
    /// is named after its digest, so it never replaces one that the current records still need.
    fn write_data_file(&self, content: &Data, extension: &str) -> Result<String> {
        let subfolder = self.writable_subfolder("generated")?;
        let digest = digest(content)?;
        let name = format!("{subfolder}/{digest}.{extension}");
        let path = self.folder.root().join(&name);
        if file_digest(&path) != Some(digest) {
            write_atomically(&path, content)?;
        }
        Ok(name)
    }

    /// Removes a file that a record named. Anyone can edit the records, so the file is removed only
    /// if ojudge must have written it: it is in the `generated` folder, and named after its digest.
    fn remove_data_file(&self, name: &str) {
        let Ok(path) = self.folder.file(name) else { return };
        let digest = file_digest(&path).unwrap_or_default();
        if name.starts_with(&format!("{}generated/{digest}.", self.prefix)) {
            _ = std::fs::remove_file(path);
        }
    }

    /// Writes `input` and its answer to the `regressions` folder, which makes them a permanent test
    /// of the problem. They go below `folders`, each of which is in the one before. Returns the path of
    /// the input file.
    pub(super) fn add_regression(
        &self,
        input: &Data,
        answer: Option<&Data>,
        folders: &[&str],
    ) -> Result<PathBuf> {
        let mut name = String::from("regressions");
        let mut subfolder = self.writable_subfolder(&name)?;
        for folder in folders {
            name = format!("{name}/{folder}");
            subfolder = self.writable_subfolder(&name)?;
        }
        let file_name = format!("{}.in", &digest(input)?[..8]);
        let path = self.folder.root().join(subfolder).join(file_name);
        if let Some(answer) = answer {
            write_atomically(&path.with_extension("ans"), answer)?;
        }
        write_atomically(&path, input)?;
        Ok(path)
    }

    /// Returns `name` with the problem's prefix, after checking that a subfolder of that name is
    /// not a link that leads outside the problem's folder.
    fn writable_subfolder(&self, name: &str) -> Result<String> {
        let name = format!("{}{name}", self.prefix);
        if self.folder.exists(&name) {
            self.folder.resolve(&name)?;
        }
        Ok(name)
    }
}

fn read_records(path: &Path) -> Result<ExpectedRecords> {
    let add_help =
        |error: Error| error.help("restore the file, or delete it and run `ojudge generate`");
    let document = Document::read(path).map_err(add_help)?;
    document.require_format(FORMAT_VERSION)?;
    document.deserialize().map_err(add_help)
}

fn digest(data: &Data) -> Result<String> {
    Ok(data.digest().or_system_error(|| "cannot read a test")?.to_string())
}

/// Returns the digest of a file's bytes, or `None` if the file cannot be read.
fn file_digest(path: &Path) -> Option<String> {
    let digest = Data::File { path: path.to_owned(), text: false }.digest().ok()?;
    Some(digest.to_string())
}

/// Returns the answer as text, if it has at most `max_size` bytes and would be read back from YAML
/// unchanged.
fn inline_text(answer: &Data, max_size: u64) -> Result<Option<String>> {
    let bytes = answer.head(max_size + 1).or_system_error(|| "cannot read an answer")?;
    let Ok(text) = String::from_utf8(bytes) else { return Ok(None) };
    if text.len() as u64 > max_size || !text.chars().all(is_safe_in_yaml) {
        return Ok(None);
    }
    Ok(Some(text))
}

fn is_safe_in_yaml(character: char) -> bool {
    match character {
        '\n' | '\t' => true,
        // YAML treats the Unicode line and paragraph separators and the byte order mark specially.
        '\u{2028}' | '\u{2029}' | '\u{feff}' => false,
        _ => !character.is_control(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Generates answers, most of which are made of text that YAML could misread.
    fn any_answer() -> impl Strategy<Value = Vec<u8>> {
        let awkward = [
            "007", " x\n\n", "null", "~", "", "\n", "no", "1e3", "# a", "a: b", "- ", "\r\n", "'",
            "\t", "---",
        ];
        let pieces = prop::collection::vec(prop::sample::select(awkward.to_vec()), 0..4);
        let characters = prop::collection::vec(any::<char>(), 0..8);
        prop_oneof![
            4 => pieces.prop_map(|pieces| pieces.concat().into_bytes()),
            1 => characters.prop_map(|text| String::from_iter(text).into_bytes()),
            1 => prop::collection::vec(any::<u8>(), 0..8),
        ]
    }

    /// Returns tests that have different inputs and no answers.
    fn unanswered_tests(count: usize) -> Vec<Test> {
        let mut tests = vec![Test::default(); count];
        for (index, test) in tests.iter_mut().enumerate() {
            test.input = Some(Data::from(index.to_string().as_str()));
        }
        tests
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn answers_come_back_byte_for_byte(answers in prop::collection::vec(any_answer(), 1..30)) {
            let temporary = tempfile::tempdir().unwrap();
            let folder = ProblemFolder::open(temporary.path()).unwrap();
            let mut saved = unanswered_tests(answers.len());
            for (test, answer) in saved.iter_mut().zip(&answers) {
                test.answer = Answer::Generated(answer.clone().into());
            }
            ExpectedFile::open(&folder, "").unwrap().save(&saved).unwrap();

            let mut loaded = unanswered_tests(answers.len());
            ExpectedFile::open(&folder, "").unwrap().fill_in_answers(&mut loaded, &mut Vec::new(), &Data::digest).unwrap();
            for (test, answer) in loaded.iter().zip(&answers) {
                prop_assert_eq!(&test.answer.data().unwrap().head(999).unwrap(), answer);
            }
        }
    }
}
