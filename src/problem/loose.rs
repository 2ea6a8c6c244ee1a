//! Loads a folder that has nothing but inputs and answers.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::pairing::{answer_paths, has_answer_extension, is_named_as_input, test_name, unpaired};
use super::{Answer, AnswerStorage, Problem, Test};
use crate::model::{Data, Result};

const DEEPEST: usize = 8;

/// A file with another extension is an input only if its name says so. `a.cpp` is none, though
/// `a.out` lies beside it.
const DATA_EXTENSIONS: [&str; 3] = ["", "txt", "dat"];

struct Pairs {
    /// Each input, and its answer with that one's rank among `answer_paths`.
    inputs: Vec<(PathBuf, Option<(usize, PathBuf)>)>,
    /// Files that look like answers, and belong to no input.
    orphans: Vec<PathBuf>,
}

fn pair(folder: &Folder) -> Result<Pairs> {
    let files = folder.files_under(Path::new(""), DEEPEST)?;
    let present: HashSet<&PathBuf> = files.iter().collect();
    let (mut inputs, mut claimed) = (Vec::new(), HashSet::new());
    for file in files.iter().filter(|file| !has_answer_extension(file)) {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_named = is_named_as_input(file);
        let is_marked = file.to_string_lossy().to_lowercase().contains(".in");
        if !is_named
            && !is_marked
            && !DATA_EXTENSIONS.contains(&extension.trim_end_matches(char::is_numeric))
        {
            continue;
        }
        let mut answers: Vec<_> = answer_paths(file).into_iter().enumerate().collect();
        // A compiler's `a.out` is no answer to an executable `a`.
        answers
            .retain(|(_, path)| present.contains(path) && (is_named || !path.ends_with("a.out")));
        claimed.extend(answers.iter().map(|(_, path)| path.clone()));
        inputs.push((file.clone(), answers.into_iter().next()));
    }
    // `test02` is an input if `test01` is.
    let unnumbered = |file: &Path| file.to_string_lossy().replace(char::is_numeric, "");
    let paired: HashSet<String> = inputs
        .iter()
        .filter(|(_, answer)| answer.is_some())
        .map(|(input, _)| unnumbered(input))
        .collect();
    inputs.retain(|(input, _)| {
        !claimed.contains(input)
            && (is_named_as_input(input) || paired.contains(&unnumbered(input)))
    });
    let is_answer = |file: &Path| {
        let is_output = file.to_string_lossy().to_lowercase().contains("output");
        (has_answer_extension(file) || is_output) && !file.ends_with("a.out")
    };
    claimed.extend(inputs.iter().map(|(input, _)| input.clone()));
    let is_taken = |file: &PathBuf| claimed.contains(file);
    if let Some(link) =
        files.iter().find(|file| folder.has_folder(file)).filter(|_| !inputs.is_empty())
    {
        folder.resolve(link)?;
    }
    let orphans = files.iter().filter(|file| is_answer(file) && !is_taken(file)).cloned().collect();
    Ok(Pairs { inputs, orphans })
}

/// A folder that cannot be read counts as having some, and loading it then says what is wrong.
pub fn has_tests(path: &Path) -> bool {
    Folder::new(path)
        .and_then(|folder| pair(&folder))
        .map_or(true, |pairs| !pairs.inputs.is_empty())
}

pub fn load(id: &str, path: &Path) -> Result<Problem> {
    let folder = Folder::new(path)?;
    let Pairs { inputs, orphans } = pair(&folder)?;
    let mut claims: HashMap<String, usize> = HashMap::new();
    inputs.iter().for_each(|(input, _)| *claims.entry(test_name(input)).or_default() += 1);
    let habits: HashMap<String, usize> = inputs
        .iter()
        .filter_map(|(input, answer)| Some((shape(input), answer.as_ref()?.0)))
        .collect();
    let is_regression = |input: &Path| input.starts_with("regressions");
    let has_others = inputs.iter().any(|(input, _)| !is_regression(input));
    let (mut tests, mut missing) = (Vec::new(), BTreeMap::new());
    for (input, answer) in &inputs {
        let name = Some(test_name(input)).filter(|name| claims[name] == 1);
        let name = name.unwrap_or_else(|| input.to_string_lossy().into());
        let data = |name: &Path| folder.file(name).map(|path| Data::File { path, text: true });
        if answer.is_none() {
            let file = new_answer(input, habits.get(&shape(input)).copied());
            // A folder on the way may be a link.
            file.ancestors()
                .find(|above| !above.as_os_str().is_empty() && folder.has(above))
                .map(|above| folder.resolve(above))
                .transpose()?;
            missing.insert(name.clone(), folder.root().join(file));
        }
        let answer = answer.as_ref().map(|(_, answer)| data(answer)).transpose()?;
        tests.push(Test {
            sample: ["sample", "example"].iter().any(|word| name.to_lowercase().contains(word)),
            name,
            scored: !(has_others && is_regression(input)),
            input: Some(data(input)?),
            answer: answer.map_or(Answer::Missing, Answer::Written),
            ..Test::default()
        });
    }
    Ok(Problem {
        folder: folder.root().into(),
        tests,
        warnings: unpaired(&orphans).into_iter().collect(),
        ..Problem::new(id, AnswerStorage::BesideInputs(missing))
    })
}

/// What inputs that are named by one habit have in common.
fn shape(input: &Path) -> String {
    let extension = input.extension().unwrap_or_default().to_string_lossy();
    format!("{} {}", extension.trim_end_matches(char::is_numeric), answer_paths(input).len())
}

/// Where the answer to `input` should go: as for its fellows, or else by the commonest habit.
fn new_answer(input: &Path, habit: Option<usize>) -> PathBuf {
    let mut paths = answer_paths(input);
    let outs = |path: &Path| path.to_string_lossy().to_lowercase().matches("out").count();
    let usual = match input.extension() {
        None => paths.iter().position(|path| path.extension().is_some_and(|found| found == "a")),
        Some(_) if input.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("i")) => Some(0),
        // Of `input/output1.txt` and `output/output1.txt`, the second.
        Some(_) => (0..paths.len()).rev().max_by_key(|&rank| outs(&paths[rank])),
    };
    paths.swap_remove(habit.or(usual).unwrap_or(0))
}
