//! Loads loose tests: a folder of inputs and answers that has no problem file.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::ProblemFolder;
use super::pairing::{
    answer_paths, has_answer_extension, is_filed_as_input, is_named_as_input, name_pattern,
    test_name, unpaired_answers_warning,
};
use super::unused_files::unused_files_warning;
use super::{Answer, AnswerStorage, Problem, Test};
use crate::model::{Data, Result};

/// How many levels of folders are searched for tests.
const MAX_DEPTH: usize = 8;

/// A file with one of these extensions is an input if it has an answer file. A file with any other
/// extension is an input only if its name says so: `a.cpp` is not one, even if `a.out` exists.
const DATA_EXTENSIONS: [&str; 3] = ["", "txt", "dat"];

/// The test files that a folder holds. All paths are relative to that folder.
pub struct FoundTests {
    tests: Vec<TestFiles>,
    /// The files that look like answers, but belong to no input.
    unpaired_answers: Vec<PathBuf>,
    /// All the other files that are no test's input or answer.
    unused: Vec<PathBuf>,
}

impl FoundTests {
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.tests.iter().map(|test| test.input.as_path())
    }

    pub fn answered_inputs(&self) -> impl Iterator<Item = &Path> {
        self.tests.iter().filter(|test| test.answer.is_some()).map(|test| test.input.as_path())
    }

    pub fn keep_only(&mut self, inputs: &HashSet<PathBuf>) {
        self.tests.retain(|test| inputs.contains(&test.input));
    }

    /// Takes `expected.txt` as the answer even if there is an `output.txt`. In a contestant's folder,
    /// the latter is then what the program printed.
    pub fn prefer_expected_answers(&mut self, files: &[PathBuf]) {
        let is_expected = |file: &&PathBuf| file.to_string_lossy().to_lowercase().contains("exp");
        let expected: HashSet<&PathBuf> = files.iter().filter(is_expected).collect();
        for test in &mut self.tests {
            if let Some(answer) = existing_answers(&test.input, &expected).into_iter().next() {
                test.answer = Some(answer);
            }
        }
    }
}

struct TestFiles {
    input: PathBuf,
    answer: Option<AnswerFile>,
}

struct AnswerFile {
    path: PathBuf,
    /// The index of `path` in the input's `answer_paths`, which identifies the naming convention.
    convention: usize,
}

/// Inputs that have the same style are named alike, so the same index in their `answer_paths` means
/// the same naming convention.
#[derive(PartialEq, Eq, Hash)]
struct InputNameStyle {
    unnumbered_extension: String,
    answer_path_count: usize,
}

impl InputNameStyle {
    fn of(input: &Path) -> Self {
        Self {
            unnumbered_extension: unnumbered_extension(input),
            answer_path_count: answer_paths(input).len(),
        }
    }
}

/// Returns whether the folder at `path` holds any test. A folder that cannot be read counts as
/// holding some, so that `load` gets to report what is wrong with it.
pub fn has_tests(path: &Path) -> bool {
    match ProblemFolder::open(path).and_then(|folder| find_tests(&folder)) {
        Ok(found) => !found.tests.is_empty(),
        Err(_) => true,
    }
}

/// Loads the tests in `folder` as a problem with the default limits and checker.
pub fn load(id: &str, folder: ProblemFolder) -> Result<Problem> {
    let found = find_tests(&folder)?;
    let mut problem = problem_of_tests(id, &folder, &found)?;
    problem.warnings.extend(unpaired_answers_warning(&found.unpaired_answers));
    problem.warnings.extend(unused_files_warning(&folder, &found.unused));
    Ok(problem)
}

/// Returns the problem that consists of the `found` tests. It has no warnings of unused files.
pub fn problem_of_tests(id: &str, folder: &ProblemFolder, found: &FoundTests) -> Result<Problem> {
    let mut name_counts: HashMap<String, usize> = HashMap::new();
    let mut conventions: HashMap<InputNameStyle, usize> = HashMap::new();
    for TestFiles { input, answer } in &found.tests {
        *name_counts.entry(test_name(input)).or_default() += 1;
        if let Some(answer) = answer {
            conventions.insert(InputNameStyle::of(input), answer.convention);
        }
    }
    let has_only_regressions = found.tests.iter().all(|files| is_regression(&files.input));

    let mut tests = Vec::new();
    let mut new_answer_paths = BTreeMap::new();
    for TestFiles { input, answer } in &found.tests {
        let mut name = test_name(input);
        if name_counts[&name] > 1 {
            name = input.to_string_lossy().into_owned();
        }
        let answer = match answer {
            Some(answer) => Answer::Written(text_file(folder, &answer.path)?),
            None => {
                let convention = conventions.get(&InputNameStyle::of(input)).copied();
                let path = new_answer_path(input, convention);
                require_inside(folder, &path)?;
                new_answer_paths.insert(name.clone(), folder.root().join(path));
                Answer::Missing
            }
        };
        tests.push(Test {
            sample: is_sample_name(&name),
            name,
            scored: has_only_regressions || !is_regression(input),
            input: Some(text_file(folder, input)?),
            answer,
            ..Test::default()
        });
    }
    Ok(Problem {
        folder: folder.root().into(),
        tests,
        ..Problem::new(id, AnswerStorage::BesideInputs(new_answer_paths))
    })
}

fn find_tests(folder: &ProblemFolder) -> Result<FoundTests> {
    let files = folder.files_under(Path::new(""), MAX_DEPTH)?;
    let found = pair_files(&files);
    // A folder among the files is a link that was not followed. If it leads outside, the tests
    // behind it would be left out in silence, so it is reported.
    if !found.tests.is_empty()
        && let Some(link) = files.iter().find(|file| folder.is_folder(file))
    {
        folder.resolve(link)?;
    }
    Ok(found)
}

/// Decides which of `files` are inputs, and pairs each with its answer.
pub fn pair_files(files: &[PathBuf]) -> FoundTests {
    let existing: HashSet<&PathBuf> = files.iter().collect();

    let mut tests = Vec::new();
    let mut paired_answers = HashSet::new();
    for input in files.iter().filter(|file| could_be_input(file)) {
        let answers = existing_answers(input, &existing);
        paired_answers.extend(answers.iter().map(|answer| answer.path.clone()));
        tests.push(TestFiles { input: input.clone(), answer: answers.into_iter().next() });
    }

    // A file such as `test02` is an input even without an answer, provided that `test01` has one.
    let answered_names: HashSet<String> = tests
        .iter()
        .filter(|test| test.answer.is_some())
        .map(|test| without_digits(&test.input))
        .collect();
    tests.retain(|TestFiles { input, .. }| {
        !paired_answers.contains(input)
            && (is_named_as_input(input) || answered_names.contains(&without_digits(input)))
    });

    remove_stray_inputs(&mut tests);

    let mut used: HashSet<&PathBuf> = tests.iter().map(|test| &test.input).collect();
    used.extend(tests.iter().filter_map(|test| Some(&test.answer.as_ref()?.path)));
    let (unpaired_answers, unused) = files
        .iter()
        .filter(|file| !used.contains(file))
        .cloned()
        .partition(|file| looks_like_answer(file) && !paired_answers.contains(file));
    FoundTests { tests, unpaired_answers, unused }
}

/// Removes the files such as `gen_input.txt`, which only a word in their names made inputs. Such a
/// file has no answer although others have, and it neither starts like one of those nor has the same
/// pattern.
fn remove_stray_inputs(tests: &mut Vec<TestFiles>) {
    let styles = |input: &Path| {
        let extension = without_digits(input.extension().unwrap_or_default().as_ref());
        let name = input.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let before_number = name.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
        [name_pattern(input), before_number.into()].map(|style| (style, extension.to_lowercase()))
    };
    let answered = tests.iter().filter(|test| test.answer.is_some());
    let answered_styles: HashSet<_> = answered.flat_map(|test| styles(&test.input)).collect();
    if !answered_styles.is_empty() {
        tests.retain(|TestFiles { input, .. }| {
            is_filed_as_input(input)
                || is_regression(input)
                || styles(input).iter().any(|style| answered_styles.contains(style))
        });
    }
}

fn could_be_input(file: &Path) -> bool {
    if has_answer_extension(file) {
        return false;
    }
    is_named_as_input(file)
        || file.to_string_lossy().to_lowercase().contains(".in")
        || DATA_EXTENSIONS.contains(&unnumbered_extension(file).to_lowercase().as_str())
}

fn looks_like_answer(file: &Path) -> bool {
    let mentions_output = file.to_string_lossy().to_lowercase().contains("output");
    (has_answer_extension(file) || mentions_output) && !file.ends_with("a.out")
}

/// Returns the `existing` files that may be the answer to `input`, with the most likely first.
fn existing_answers(input: &Path, existing: &HashSet<&PathBuf>) -> Vec<AnswerFile> {
    let mut answers = Vec::new();
    for (convention, path) in answer_paths(input).into_iter().enumerate() {
        // `a.out` is the answer to `a.in`, but beside an executable `a` it is a compiler's output.
        if existing.contains(&path) && (is_named_as_input(input) || !path.ends_with("a.out")) {
            answers.push(AnswerFile { path, convention });
        }
    }
    answers
}

/// Returns where a generated answer to `input` should be written. `convention` is the one that
/// similar inputs follow, if any of them has an answer.
fn new_answer_path(input: &Path, convention: Option<usize>) -> PathBuf {
    let mut paths = answer_paths(input);
    let index = convention.or_else(|| most_common_convention(input, &paths)).unwrap_or(0);
    paths.swap_remove(index)
}

/// Returns the index in `paths` of the name that most people would give the answer to `input`.
fn most_common_convention(input: &Path, paths: &[PathBuf]) -> Option<usize> {
    // `01` gets `01.a`.
    if input.extension().is_none() {
        return paths.iter().position(|path| path.extension() == Some("a".as_ref()));
    }
    // `I.1` gets `O.1`.
    if input.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("i")) {
        return Some(0);
    }
    // Any other input gets the first path that says "out" most often, so that `output/output1.txt`
    // is preferred to `input/output1.txt`.
    let out_count = |path: &Path| path.to_string_lossy().to_lowercase().matches("out").count();
    (0..paths.len()).min_by_key(|&index| Reverse(out_count(&paths[index])))
}

/// Checks that a file written at `path` would be inside the problem's folder. The file does not
/// exist yet, but one of the folders above it may be a link that leads outside.
fn require_inside(folder: &ProblemFolder, path: &Path) -> Result<()> {
    let nearest_existing =
        path.ancestors().find(|above| !above.as_os_str().is_empty() && folder.exists(above));
    if let Some(existing) = nearest_existing {
        folder.resolve(existing)?;
    }
    Ok(())
}

fn text_file(folder: &ProblemFolder, name: &Path) -> Result<Data> {
    Ok(Data::File { path: folder.file(name)?, text: true })
}

/// Returns whether `input` is in the folder that `ojudge stress --save` writes to.
pub fn is_regression(input: &Path) -> bool {
    input.starts_with("regressions")
}

/// The Croatian contests call their samples `task.dummy.in.1`.
fn is_sample_name(name: &str) -> bool {
    let name = name.to_lowercase();
    name.contains("sample")
        || name.contains("example")
        || name.split('.').any(|part| part == "dummy")
}

/// Returns the extension without any digits at its end, such as `in` for `task.in1`.
fn unnumbered_extension(file: &Path) -> String {
    let extension = file.extension().unwrap_or_default().to_string_lossy();
    extension.trim_end_matches(char::is_numeric).to_owned()
}

fn without_digits(file: &Path) -> String {
    file.to_string_lossy().replace(char::is_numeric, "")
}
