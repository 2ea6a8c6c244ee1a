//! Reads a contest that was made for DOMjudge or BAPCtools. Its keys are those of a contest in the
//! CLICS specification, in the spellings of 2020 and of today.

use std::path::Path;

use super::contents::ContestFile;
use super::foreign_problems::{read_list, read_list_file};
use super::length::{Length, seconds_on_clock};
use super::moment::Moment;
use super::names::Title;
use super::problem_list::add_folder;
use super::schedule::{Schedule, Stated};
use crate::contest::definition::{Audience, Scoring};
use crate::model::{Diagnostic, Result};
use crate::problem::{ProblemFinder, problem_list_in};
use crate::yaml::{Document, Field};

pub const START_KEYS: [&str; 2] = ["start_time", "start-time"];
/// To ignore one of these could open a contest early, or to the wrong people.
const NATIVE_KEYS: [&str; 6] =
    ["start", "end", "scoring", "scoreboard", "registration", "participants"];
const FORMAT_HELP: &str = "this file is read as DOMjudge's, because it has `start_time` or a \
    problems.yaml beside it; for ojudge's own keys, add `format: 1`";
/// DOMjudge imports its users from these files.
const ACCOUNT_FILES: [&str; 5] =
    ["accounts.yaml", "accounts.json", "accounts.tsv", "teams.json", "teams2.tsv"];

/// The top level of the file, which remembers the keys whose values were taken.
struct Keys<'a> {
    root: Field<'a>,
    used: Vec<&'a str>,
}

impl<'a> Keys<'a> {
    /// Returns the first of these keys that has a value.
    fn take(&mut self, spellings: &[&'a str]) -> Field<'a> {
        let mut fields = spellings.iter().map(|key| self.root.get(key));
        let field = fields.find(|field| field.is_present()).unwrap_or(self.root.get(spellings[0]));
        self.used.push(field.key());
        field
    }
}

pub fn read(
    id: &str,
    folder: &Path,
    document: &Document,
    finder: &ProblemFinder,
) -> Result<ContestFile> {
    let root = document.fields()?;
    if let Some(field) = NATIVE_KEYS.map(|key| root.get(key)).into_iter().find(|f| f.is_present()) {
        return Err(field.invalid("DOMjudge and BAPCtools have no such key").help(FORMAT_HELP));
    }
    let mut keys = Keys { root, used: Vec::new() };
    let mut file = ContestFile::new(id);
    if let Some(Title(title)) = keys.take(&["name", "formal_name", "title"]).parse()? {
        file.contest.title = title;
    }
    let scoreboard_type = keys.take(&["scoreboard_type", "scoreboard-type"]);
    file.contest.scoring = match scoreboard_type.text()? {
        None | Some("pass-fail") => Scoring::Icpc,
        Some("score") => Scoring::Best,
        Some(other) => {
            return Err(scoreboard_type.invalid(format!("`{other}` is not pass-fail or score")));
        }
    };
    if keys.take(&["public"]).parse()? == Some(false) {
        file.contest.scoreboard = Audience::Users;
    }
    read_schedule(&mut keys, &mut file.warnings)?.apply(&mut file)?;
    match problem_list_in(folder) {
        Some(list) => read_list_file(&list, folder, finder, &mut file)?,
        None => read_list(keys.take(&["problems"]), folder, finder, &mut file)?,
    }
    // BAPCtools does the same if the list is missing or empty.
    if file.problems.is_empty() {
        add_folder(&mut file, folder, finder).map_err(|error| error.at_span(&root.span()))?;
    }

    let unused = root.entries().filter(|field| field.is_present()).map(Field::key);
    let unused: Vec<&str> = unused.filter(|key| !keys.used.contains(key)).collect();
    if !unused.is_empty() {
        let message =
            format!("these keys of the contest's file are not used: {}", unused.join(", "));
        file.warnings.push(Diagnostic::new(message));
    }
    for name in ACCOUNT_FILES.iter().filter(|name| folder.join(name).exists()) {
        let message = format!("{name} is not used; an admin makes the accounts");
        file.warnings.push(Diagnostic::new(message));
    }
    Ok(file)
}

fn read_schedule<'a>(keys: &mut Keys<'a>, warnings: &mut Vec<Diagnostic>) -> Result<Schedule<'a>> {
    let start_field = keys.take(&START_KEYS);
    let start: Stated<Moment> = start_field.parse()?.map(|start| (start, start_field));
    let pause = keys.root.get("countdown_pause_time");
    if start.is_none() && pause.is_present() {
        return Err(pause.invalid("the contest waits for a start").help("give it a `start_time`"));
    }

    // DOMjudge exports both keys, and its `end_time` may be relative to the start.
    let (mut duration, mut end) = (None, None);
    let field = keys.take(&["duration", "end_time", "end-time"]);
    if field.key() == "duration" || field.text()?.is_some_and(|text| text.starts_with('+')) {
        duration = read_length(field, warnings)?;
    } else {
        end = field.parse::<Moment>()?.map(|end| (end, field));
    }
    if start.is_none() && !field.is_present() {
        warnings.push(Diagnostic::new("the contest has no `start_time`, so it is always open"));
    }

    let before_end =
        ["scoreboard_freeze_duration", "scoreboard-freeze-duration", "scoreboard-freeze-length"];
    let mut freeze = read_length(keys.take(&before_end), warnings)?;
    // These older keys count from the start.
    if let (None, Some((Length(whole), _))) = (freeze, duration)
        && let Some((Length(unfrozen), field)) =
            read_length(keys.take(&["scoreboard-freeze", "freeze"]), warnings)?
    {
        if unfrozen > whole {
            return Err(field.invalid("it is after the end of the contest"));
        }
        freeze = Some((Length(whole - unfrozen), field));
    }
    let penalty = read_penalty(keys.take(&["penalty_time", "penalty-time", "penalty"]))?;
    Ok(Schedule { start, duration, end, freeze, penalty })
}

/// Reads `h:mm:ss`, or DOMjudge's `h:mm`. YAML 1.1 takes `5:00:00` for a number in base 60, so a
/// script that has rewritten the file may have left 18000 in its place.
fn read_length<'a>(field: Field<'a>, warnings: &mut Vec<Diagnostic>) -> Result<Stated<'a, Length>> {
    let Some(typed) = field.text()? else { return Ok(None) };
    let text = typed.trim().trim_start_matches('+');
    if let Ok(seconds @ 1..) = text.parse::<u32>() {
        let message = format!("{}: {seconds} is read as a number of seconds", field.key());
        warnings.push(field.warning(message));
    }
    let seconds = seconds_on_clock(text)
        .or_else(|| seconds_on_clock(&format!("{text}:00")))
        .or_else(|| text.parse::<u32>().ok().map(f64::from));
    length_of(field, seconds, "a duration such as 5:00:00")
}

/// Until 2023 a penalty was a number of minutes, and now it is a duration.
fn read_penalty(field: Field<'_>) -> Result<Stated<'_, Length>> {
    let Some(text) = field.text()?.map(str::trim) else { return Ok(None) };
    let in_minutes = text.parse::<u32>().ok().map(|minutes| f64::from(minutes) * 60.0);
    let seconds = in_minutes.or_else(|| seconds_on_clock(text));
    length_of(field, seconds, "a number of minutes, or a duration such as 0:20:00")
}

fn length_of<'a>(
    field: Field<'a>,
    seconds: Option<f64>,
    expected: &str,
) -> Result<Stated<'a, Length>> {
    let seconds =
        seconds.ok_or_else(|| field.invalid(format!("expected {expected}")).help(FORMAT_HELP))?;
    let length = Length::from_seconds(seconds).map_err(|cause| field.invalid(cause))?;
    Ok(Some((length, field)))
}
