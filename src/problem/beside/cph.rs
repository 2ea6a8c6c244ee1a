//! Reads the tests that the editor extension cph keeps for a source.
//!
//! For `a.cpp` they are in the JSON file `.cph/a.cpp_HASH.prob`, where the hash is the MD5 of the
//! source's absolute path. Older versions of cph put a dot before that name.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::model::units::{parse_duration, parse_size};
use crate::model::{Context, Data, Diagnostic, Error, Result};
use crate::problem::{Answer, AnswerStorage, Problem, Test};

pub const FOLDER: &str = ".cph";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProblemFile {
    tests: Vec<TestEntry>,
    /// The time limit in milliseconds.
    time_limit: Option<f64>,
    /// The memory limit in MiB.
    memory_limit: Option<f64>,
    #[serde(default)]
    interactive: bool,
    input: Option<Stream>,
    output: Option<Stream>,
    src_path: Option<PathBuf>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct TestEntry {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    file_name: Option<String>,
}

/// Returns cph's file for `source`. The hash is not checked, so that a folder can be moved.
pub fn find(folder: &Path, source: &Path) -> Result<Option<PathBuf>> {
    let Ok(entries) = folder.join(FOLDER).read_dir() else { return Ok(None) };
    let prefix = format!("{}_", source.file_name().unwrap_or_default().display());
    let is_for_source = |name: &String| {
        let rest = name.strip_prefix('.').unwrap_or(name).strip_prefix(&prefix);
        let hash = rest.and_then(|rest| rest.strip_suffix(".prob"));
        hash.is_some_and(|hash| hash.chars().all(|c| c.is_ascii_hexdigit()))
    };
    let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let names: Vec<String> = names.filter(is_for_source).collect();
    let is_replaced =
        |name: &str| name.strip_prefix('.').is_some_and(|new| names.iter().any(|name| name == new));
    let current = names.iter().filter(|name| !is_replaced(name));
    let mut files: Vec<PathBuf> = current.map(|name| folder.join(FOLDER).join(name)).collect();
    if files.len() <= 1 {
        return Ok(files.pop());
    }
    files.sort();
    let names_source =
        |file: &&PathBuf| read(file).is_ok_and(|read| read.src_path.as_deref() == Some(source));
    if let Some(file) = files.iter().find(names_source) {
        return Ok(Some(file.clone()));
    }
    let (first, second) = (files[0].display(), files[1].display());
    Err(Error::invalid(format!("cph has tests for this source in both {first} and {second}"))
        .help("remove the one that is out of date, or name the tests, as in `ojudge run PROBLEM SUBMISSION`"))
}

/// Loads the file at `path`. It returns `None` if the file has only the blank test that cph starts
/// with.
pub fn load(path: &Path, source: &Path) -> Result<Option<Problem>> {
    let file = read(path)?;
    let invalid = |message: String| Error::invalid(message).about(path.display());
    let id = source.file_stem().unwrap_or_default().to_string_lossy();
    let mut problem = Problem::new(&id, AnswerStorage::BesideInputs(Default::default()));
    problem.folder = source.parent().unwrap_or(source).into();
    for (index, TestEntry { input, output }) in file.tests.iter().enumerate() {
        let has_answer = !output.trim().is_empty();
        if has_answer || !input.trim().is_empty() {
            problem.tests.push(Test {
                name: (index + 1).to_string(),
                sample: true,
                scored: true,
                input: Some(text(input)),
                answer: if has_answer { Answer::Written(text(output)) } else { Answer::Missing },
                ..Test::default()
            });
        }
    }
    if problem.tests.is_empty() {
        return Ok(None);
    }
    if let Some(time) = file.time_limit {
        problem.limits.time = parse_duration(&format!("{time}ms")).map_err(invalid)?;
    }
    if let Some(memory) = file.memory_limit {
        problem.limits.memory = parse_size(&memory.to_string()).map_err(invalid)?;
    }
    problem.reference_limits = problem.limits;
    problem.needs_interactor = file.interactive;

    // cph itself always uses stdin and stdout, so its users' programs do too.
    let has_named_file = file.input.iter().chain(&file.output).any(|io| io.file_name.is_some());
    let mut warn = |message: &str, help: &str| {
        problem.warnings.push(Diagnostic { help: Some(help.into()), ..Diagnostic::new(message) });
    };
    if has_named_file {
        warn("the judge uses named files, but cph's tests use stdin and stdout", "see --io");
    }
    if file.custom_checker_path.is_some_and(|checker| !checker.trim().is_empty()) {
        warn("cph's custom checker is not used", "name a checker with --checker");
    }
    Ok(Some(problem))
}

fn read(path: &Path) -> Result<ProblemFile> {
    let cannot_read = || format!("cannot read {}", path.display());
    serde_json::from_slice(&fs::read(path).or_invalid(cannot_read)?).or_invalid(cannot_read)
}

/// Returns a text that was typed into an editor, with Unix line ends and one at its end.
fn text(typed: &str) -> Data {
    let mut text = typed.replace("\r\n", "\n");
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text.into_bytes().into()
}
