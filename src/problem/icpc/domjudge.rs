//! What DOMjudge adds to a package: two files, and labels in comments.

use std::path::Path;

use super::{DOMJUDGE_FILE, Loader};
use crate::model::units::{parse_duration, show_duration};
use crate::model::{Context, Data, Diagnostic, Error, Result, Verdict};

const TIME_FILE: &str = ".timelimit";
const TAG: &str = "@EXPECTED_RESULTS@:";

impl Loader {
    fn small_text(&self, name: &str) -> Result<String> {
        let file = self.folder.optional_file(name)?.map(|path| Data::File { path, text: true });
        let bytes = file.map(|file| file.head(1 << 16)).transpose().or_invalid(|| name)?;
        Ok(String::from_utf8_lossy(&bytes.unwrap_or_default()).trim().into())
    }

    pub(super) fn read_domjudge_files(&mut self) -> Result<()> {
        let (settings, stated) = (self.small_text(DOMJUDGE_FILE)?, self.small_text(TIME_FILE)?);
        let setting = |wanted: &str| {
            let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
            let (_, value) = pairs.rfind(|(key, _)| key.trim().eq_ignore_ascii_case(wanted))?;
            let value = value.trim();
            let quoted =
                value.strip_prefix(['"', '\'']).and_then(|rest| rest.rsplit_once(['"', '\'']));
            let value = quoted.or(value.split_once(';')).map_or(value, |(value, _)| value.trim());
            Some(value).filter(|value| !value.is_empty())
        };
        let problem = &mut self.problem;
        problem.title = setting("name").map(Into::into);
        let times = [(DOMJUDGE_FILE, setting("timelimit")), (TIME_FILE, Some(&*stated))];
        for (file, text) in times {
            let Some(text) = text.filter(|text| !text.is_empty()) else { continue };
            let time = parse_duration(text).map_err(|cause| Error::invalid(cause).about(file))?;
            if problem.time_limit_rule.take().is_some() {
                problem.limits.time = time;
            } else if time != problem.limits.time {
                let (time, limit) = (show_duration(time), show_duration(problem.limits.time));
                problem.warnings.push(Diagnostic::new(format!(
                    "{file} says {time}, but another file's time limit of {limit} comes first"
                )));
            }
        }
        // These name programs on a DOMjudge server, so the package must have its own copy.
        let is_special = |key: &str, usual: &str| setting(key).is_some_and(|name| name != usual);
        self.metadata.is_interactive |= is_special("special_run", "run");
        self.metadata.asks_for_validator |= is_special("special_compare", "compare");
        let flags = setting("special_compare_args").unwrap_or_default().split_whitespace();
        if self.metadata.validator_flags.is_empty() {
            self.metadata.validator_flags = flags.map(Into::into).collect();
        }
        Ok(())
    }
}

/// The verdicts that one of DOMjudge's names covers, as a folder or in a comment.
pub fn verdicts(name: &str) -> Option<&'static [Verdict]> {
    Some(match &*name.trim().to_uppercase().replace('_', "-") {
        "CORRECT" | "ACCEPTED" => &[Verdict::Accepted],
        "WRONG-ANSWER" | "NO-OUTPUT" => &[Verdict::WrongAnswer],
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[Verdict::TimeLimit],
        "RUN-ERROR" | "RUN-TIME-ERROR" => &[Verdict::RuntimeError, Verdict::MemoryLimit],
        "OUTPUT-LIMIT" => &[Verdict::OutputLimit],
        "COMPILER-ERROR" => &[Verdict::CompileError],
        _ => return None,
    })
}

/// What a comment in `source` expects, if it has one. The error is a name that means no verdict.
pub fn expected_results(source: &str) -> Option<Result<Vec<Verdict>, String>> {
    let names = source.split_once(TAG)?.1.lines().next()?.split("*/").next()?.split(',');
    let lists = names.map(|name| verdicts(name).ok_or_else(|| name.trim().to_owned()));
    Some(lists.collect::<Result<Vec<_>, _>>().map(|lists| lists.concat()))
}

/// The start of each of a program's files.
pub fn texts(program: &Path) -> impl Iterator<Item = (std::path::PathBuf, String)> {
    let entries = walkdir::WalkDir::new(program).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).take(100).filter_map(|entry| {
        let start = Data::File { path: entry.path().into(), text: true }.head(1 << 16).ok()?;
        Some((entry.into_path(), String::from_utf8_lossy(&start).into_owned()))
    })
}
