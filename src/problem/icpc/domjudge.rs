//! Reads what DOMjudge adds to a package: the files `domjudge-problem.ini` and `.timelimit`, and
//! the `@EXPECTED_RESULTS@` comments that label solutions.

use std::path::Path;
use std::time::Duration;

use super::metadata::Metadata;
use super::source_text::source_texts;
use crate::model::units::{KIB, parse_duration, show_duration};
use crate::model::{Context, Data, Diagnostic, Error, Result, Verdict};
use crate::problem::Problem;
use crate::problem::folder::ProblemFolder;

pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
const TIME_LIMIT_FILE: &str = ".timelimit";
/// Anything after this many bytes in one of DOMjudge's files is ignored.
const MAX_FILE_SIZE: u64 = 64 * KIB;
const LABEL_TAG: &str = "@EXPECTED_RESULTS@:";

/// Adds the settings in DOMjudge's files to those that were read from `problem.yaml`.
pub fn read_domjudge_files(
    folder: &ProblemFolder,
    metadata: &mut Metadata,
    problem: &mut Problem,
) -> Result<()> {
    let ini = read_text(folder, DOMJUDGE_FILE)?;
    let time_limit_text = read_text(folder, TIME_LIMIT_FILE)?;

    problem.title = ini_value(&ini, "name").map(String::from);
    if let Some(text) = ini_value(&ini, "timelimit") {
        apply_time_limit(parse_time_limit(text, DOMJUDGE_FILE)?, DOMJUDGE_FILE, problem);
    }
    if !time_limit_text.is_empty() {
        let time = parse_time_limit(&time_limit_text, TIME_LIMIT_FILE)?;
        apply_time_limit(time, TIME_LIMIT_FILE, problem);
    }
    // These two keys name programs on a DOMjudge server, of which `run` and `compare` are the
    // defaults. Any other means that the package must have its own output validator.
    if ini_value(&ini, "special_run").is_some_and(|name| name != "run") {
        metadata.is_interactive = true;
    }
    if ini_value(&ini, "special_compare").is_some_and(|name| name != "compare") {
        metadata.has_custom_validation = true;
    }
    if metadata.validator_flags.is_empty()
        && let Some(flags) = ini_value(&ini, "special_compare_args")
    {
        metadata.validator_flags = flags.split_whitespace().map(String::from).collect();
    }
    Ok(())
}

/// Returns the trimmed text of a file, or an empty text if there is no such file.
fn read_text(folder: &ProblemFolder, name: &str) -> Result<String> {
    let Some(path) = folder.optional_file(name)? else { return Ok(String::new()) };
    let bytes = Data::File { path, text: true }.head(MAX_FILE_SIZE).or_invalid(|| name)?;
    Ok(String::from_utf8_lossy(&bytes).trim().into())
}

/// Returns the last value that `key` has in an INI file, unless that value is empty.
fn ini_value<'a>(ini: &'a str, key: &str) -> Option<&'a str> {
    let mut assignments = ini.lines().filter_map(|line| line.split_once('='));
    let (_, value) = assignments.rfind(|(name, _)| name.trim().eq_ignore_ascii_case(key))?;
    let value = without_quotes_or_comment(value.trim()).trim();
    if value.is_empty() { None } else { Some(value) }
}

/// Returns what is between the quotes of an INI value, or else what comes before its `;` comment.
fn without_quotes_or_comment(value: &str) -> &str {
    if let Some(rest) = value.strip_prefix(['"', '\''])
        && let Some((quoted, _)) = rest.rsplit_once(['"', '\''])
    {
        return quoted;
    }
    value.split_once(';').map_or(value, |(before_comment, _)| before_comment)
}

fn parse_time_limit(text: &str, file: &str) -> Result<Duration> {
    parse_duration(text).map_err(|cause| Error::invalid(cause).about(file))
}

/// Makes `time`, which was read from `file`, the problem's time limit. If another file has stated a
/// different limit, that one is kept, with a warning.
pub fn apply_time_limit(time: Duration, file: &str, problem: &mut Problem) {
    let is_first_stated = problem.time_limit_rule.is_some();
    if is_first_stated {
        problem.limits.time = time;
        problem.time_limit_rule = None;
    } else if time != problem.limits.time {
        let ignored = show_duration(time);
        let kept = show_duration(problem.limits.time);
        problem.warnings.push(Diagnostic::new(format!(
            "{file} says {ignored}, but another file's time limit of {kept} comes first"
        )));
    }
}

/// Returns the verdicts that one of DOMjudge's verdict names stands for. Such a name labels a
/// solution, either as the name of its folder or in a comment.
pub fn verdicts_for_name(name: &str) -> Option<&'static [Verdict]> {
    Some(match name.trim().to_uppercase().replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" => &[Verdict::Accepted],
        "WRONG-ANSWER" | "NO-OUTPUT" => &[Verdict::WrongAnswer],
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[Verdict::TimeLimit],
        "RUN-ERROR" | "RUN-TIME-ERROR" => &[Verdict::RuntimeError, Verdict::MemoryLimit],
        "OUTPUT-LIMIT" => &[Verdict::OutputLimit],
        "COMPILER-ERROR" => &[Verdict::CompileError],
        _ => return None,
    })
}

/// Returns the verdict names in the first `@EXPECTED_RESULTS@` comment of a program, if it has one.
pub fn expected_results(program: &Path) -> Option<Vec<String>> {
    source_texts(program).find_map(|source| expected_results_in(&source.text))
}

fn expected_results_in(source: &str) -> Option<Vec<String>> {
    let (_, after_tag) = source.split_once(LABEL_TAG)?;
    let line = after_tag.lines().next()?;
    let list = line.split_once("*/").map_or(line, |(inside_comment, _)| inside_comment);
    Some(list.split(',').map(|name| name.trim().to_owned()).collect())
}
