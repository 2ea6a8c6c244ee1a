//! Reads our own `contest.yaml`.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::contents::ContestFile;
use super::names::Title;
use super::problem_list::{add_entry, add_folder};
use super::schedule::{Schedule, Stated};
use crate::contest::definition::{Audience, Registration, Scoring};
use crate::model::{Diagnostic, Error, Result, UserName, name_key};
use crate::problem::{ProblemFinder, problem_list_in};
use crate::yaml::{Document, Field, Node, Scalar};

const FORMAT: u32 = 1;
const ENTRY_KEYS: [&str; 2] = ["problem", "label"];

/// serde only checks the keys. The values are read as they were typed, so that `007` stays a name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "keys such as `title`, `start` and `problems`")]
struct Keys {
    format: IgnoredAny,
    title: IgnoredAny,
    start: IgnoredAny,
    duration: IgnoredAny,
    end: IgnoredAny,
    freeze: IgnoredAny,
    scoring: IgnoredAny,
    penalty: IgnoredAny,
    scoreboard: IgnoredAny,
    registration: IgnoredAny,
    participants: IgnoredAny,
    languages: IgnoredAny,
    problems: IgnoredAny,
}

pub fn read(
    id: &str,
    folder: &Path,
    document: &Document,
    finder: &ProblemFinder,
) -> Result<ContestFile> {
    let root = checked_fields(document)?;
    let mut file = ContestFile::new(id);
    let contest = &mut file.contest;
    if let Some(Title(title)) = root.get("title").parse()? {
        let as_typed = document.require_verbatim(document.root.key("title"));
        as_typed.map_err(|error| error.help("put the title in quotes"))?;
        contest.title = title;
    }
    let scorings = [("icpc", Scoring::Icpc), ("ioi", Scoring::Ioi), ("best", Scoring::Best)];
    choose(root.get("scoring"), &scorings, &mut contest.scoring)?;
    let audiences =
        [("public", Audience::Public), ("users", Audience::Users), ("judges", Audience::Judges)];
    choose(root.get("scoreboard"), &audiences, &mut contest.scoreboard)?;
    let registrations = [("closed", Registration::Closed), ("open", Registration::Open)];
    choose(root.get("registration"), &registrations, &mut contest.registration)?;
    let schedule = Schedule {
        start: stated(root.get("start"))?,
        duration: stated(root.get("duration"))?,
        end: stated(root.get("end"))?,
        freeze: stated(root.get("freeze"))?,
        penalty: stated(root.get("penalty"))?,
    };
    schedule.apply(&mut file)?;
    for name in document.root.get("participants").map_or(&[][..], Node::items) {
        document.require_verbatim(name).map_err(|error| error.help("put the name in quotes"))?;
    }
    read_participants(root.get("participants"), &mut file)?;
    for language in items_unless_empty(root.get("languages"))? {
        file.languages.push((language.text()?.unwrap_or_default().into(), language.span()));
    }

    for entry in items_unless_empty(root.get("problems"))? {
        read_problem(entry, folder, finder, &mut file)?;
    }
    if file.problems.is_empty() {
        add_folder(&mut file, folder, finder).map_err(|error| error.at_span(&root.span()))?;
    }
    if let Some(list) = problem_list_in(folder) {
        let message = format!("{} is not read, as the contest's file has `format`", list.display());
        file.warnings.push(Diagnostic::new(message));
    }
    Ok(file)
}

/// A forgotten value would otherwise mean the default, which is often "always" or "everyone".
fn checked_fields(document: &Document) -> Result<Field<'_>> {
    document.require_format(FORMAT)?;
    if !document.top_level().is_present() {
        return Err(document
            .invalid(&document.root, "the file is empty")
            .help("write at least `format: 1`"));
    }
    document.deserialize::<Keys>()?;
    let entries = document.root.entries();
    if let Some((key, node)) = entries.iter().find(|(_, node)| node.text() == Some("")) {
        return Err(document
            .invalid(node, format!("`{key}` has no value"))
            .help("give it one, or remove the line"));
    }
    document.fields()
}

fn stated<T: Scalar>(field: Field<'_>) -> Result<Stated<'_, T>> {
    Ok(field.parse()?.map(|value| (value, field)))
}

/// Sets `setting` to the choice that `field` names, if the field is present.
fn choose<T: Copy>(field: Field, choices: &[(&str, T)], setting: &mut T) -> Result<()> {
    let Some(text) = field.text()? else { return Ok(()) };
    let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()));
    let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
    let unknown = || field.invalid(format!("`{text}` is not one of {}", words.join(", ")));
    *setting = chosen.ok_or_else(unknown)?.1;
    Ok(())
}

fn items_unless_empty(field: Field<'_>) -> Result<Vec<Field<'_>>> {
    if let Ok(Some(text)) = field.text()
        && text.contains(',')
    {
        return Err(field.invalid("expected a list").help(format!("write it as [{text}]")));
    }
    let items = field.items()?;
    if items.is_empty() && field.is_present() {
        return Err(field.invalid("the list is empty").help("add to it, or remove the line"));
    }
    Ok(items)
}

fn read_participants(field: Field, file: &mut ContestFile) -> Result<()> {
    // A text such as `all` or `teams.csv` would otherwise be the name of the only participant.
    if matches!(field.text(), Ok(Some(_))) {
        return Err(field
            .invalid("expected a list of names, such as [team1, team2]")
            .help("without this key, every contestant takes part"));
    }
    file.contest.lists_participants = field.is_present();
    let mut names_by_key = HashMap::new();
    for item in field.items()? {
        let typed = item.text()?.unwrap_or_default();
        let name = UserName::parse(typed).map_err(|error| item.invalid(error))?;
        match names_by_key.insert(name_key(typed), typed) {
            None => file.participants.push(name),
            Some(earlier) if earlier == typed => {
                return Err(item.invalid(format!("`{typed}` is listed twice")));
            }
            Some(earlier) => {
                return Err(item
                    .invalid(format!("`{earlier}` and `{typed}` are the same user"))
                    .help("names must differ in more than case and spacing"));
            }
        }
    }
    Ok(())
}

fn read_problem(
    entry: Field,
    folder: &Path,
    finder: &ProblemFinder,
    file: &mut ContestFile,
) -> Result<()> {
    if let Some(unknown) = entry.entries().find(|field| !ENTRY_KEYS.contains(&field.key())) {
        let error = Error::invalid(format!("unknown key `{}`", unknown.key()));
        let error = error.at_span(&unknown.or(entry).span());
        return Err(error.suggest(unknown.key(), ENTRY_KEYS, "the keys here are problem, label"));
    }
    let field = if entry.is_map() { entry.get("problem") } else { entry };
    let Some(name) = field.text()?.filter(|name| !name.trim().is_empty()) else {
        return Err(entry
            .invalid("this entry names no problem")
            .help("write it like `sum` or {problem: sum, label: A}"));
    };
    let found = finder
        .find_from(folder, name)
        .map_err(|error| suggest_neighbour(error, name, folder, finder).at_span(&field.span()))?;
    if found[0].origin.is_none() && !name.starts_with("builtin:") {
        let message =
            format!("`{name}` is the bundled problem, as the folder has none of that name");
        file.warnings.push(field.warning(message));
    }
    add_entry(file, found, field, entry.get("label"))
}

/// The finder's own advice knows nothing of the problems in the contest's folder.
fn suggest_neighbour(error: Error, name: &str, folder: &Path, finder: &ProblemFinder) -> Error {
    let advice = error.diagnostic().and_then(|diagnostic| diagnostic.help.clone());
    let Some(advice) = advice.filter(|_| !folder.join(name).exists()) else { return error };
    let neighbours = finder.find_below(folder);
    let paths = neighbours.iter().map(|found| found.display_path().to_string());
    let relative =
        |path: String| Some(Path::new(&path).strip_prefix(folder).ok()?.to_str()?.into());
    let names: Vec<String> = paths.filter_map(relative).collect();
    error.suggest(name, names.iter().map(String::as_str), advice)
}
