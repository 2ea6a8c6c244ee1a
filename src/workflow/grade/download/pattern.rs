//! The reader for a pattern such as `{student}_hw_{problem}.*`.

use regex_lite::{Captures, Regex, escape};

use super::entry::Label;
use super::problem_names::exact_problem;
use crate::storage::archive_stem;
use crate::submission::names::{ProblemNames, stem, words};

/// A pattern can fit a path in several ways, as `{student}_*` fits `ann_lee_a.c`. It is therefore
/// compiled twice, and a path is in doubt if the two expressions find different students.
pub struct Pattern {
    longest_name: Regex,
    shortest_name: Regex,
}

/// The regular expressions for `{student}` and for `*`. One is greedy, and the other is lazy.
struct Wildcards {
    student: &'static str,
    star: &'static str,
}

const LONGEST_NAME: Wildcards = Wildcards { student: "[^/]+", star: "[^/]*?" };
const SHORTEST_NAME: Wildcards = Wildcards { student: "[^/]+?", star: "[^/]*" };

impl Pattern {
    /// Returns whether a value of `--layout` is meant as a pattern, and not as a layout's name.
    pub fn is_meant(layout: &str) -> bool {
        layout.contains("{student}")
    }

    pub fn new(text: &str, problems: &[ProblemNames]) -> Result<Self, String> {
        let text = normalise(text);
        let mut bare = text.clone();
        for wildcard in ["{student}", "{attempt}", "{problem}"] {
            bare = bare.replace(wildcard, "*");
        }
        if bare.contains('{') {
            return Err("the wildcards are {student}, {problem}, {attempt} and *".into());
        }
        Ok(Self {
            longest_name: compile(&text, LONGEST_NAME, problems)?,
            shortest_name: compile(&text, SHORTEST_NAME, problems)?,
        })
    }

    /// Returns what a path says, if it fits the pattern.
    pub fn parse(&self, path: &str, problems: &[ProblemNames]) -> Option<Label> {
        let groups = self.longest_name.captures(path)?;
        let mut label = Label::from_groups("pattern", &groups);
        let other_student = &self.shortest_name.captures(path)?["student"];
        if other_student != label.student {
            label.doubt = Some(format!("the pattern also fits {path} to `{other_student}`"));
        }
        if let Some(name) = groups.name("problem") {
            label.origin.problem = exact_problem(name.as_str(), problems);
        }
        if groups.name("file").is_none() {
            name_single_file(&mut label, path, &groups);
        }
        Some(label)
    }
}

/// Names a file that the pattern matched itself, and not by one of its folders. If the file's name
/// holds the student's, then the last `*` in it stands for what the student called the file.
fn name_single_file(label: &mut Label, path: &str, groups: &Captures) {
    let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
    let name = &path[name_start..];
    label.file_name = name.into();
    if groups.name("student").is_none_or(|student| student.start() < name_start) {
        return;
    }
    match groups.name("last_star") {
        Some(own) if own.start() >= name_start && !own.is_empty() => {
            let extension = &name[stem(name).len()..];
            label.file_name = format!("{}{extension}", own.as_str().trim_end_matches(extension));
        }
        _ => label.origin.is_named_for_author = true,
    }
}

/// Writes a pattern as `File::path` is written: archives have no extensions. An ending `/*` is
/// dropped, because a pattern that matches a folder takes everything in it.
fn normalise(text: &str) -> String {
    let text = text.trim_start_matches("./").trim_end_matches("/*").trim_end_matches('/');
    let parts: Vec<&str> = text.split('/').map(|part| archive_stem(part).unwrap_or(part)).collect();
    parts.join("/")
}

fn compile(text: &str, wildcards: Wildcards, problems: &[ProblemNames]) -> Result<Regex, String> {
    let Wildcards { student, star } = wildcards;
    // A `.*` at the end is one extension, so the dot in `ann.lee.c` belongs to the name.
    let (text, extension) = match text.strip_suffix(".*") {
        Some(start) => (start, r"\.[^./]*"),
        None => (text, ""),
    };
    // At the start of a name an attempt is any text. Elsewhere its first word must have a digit,
    // which shows where the text before it ends.
    let attempt =
        if text.contains("/{attempt}") { "[^/]+?".into() } else { format!(r"[^-_./\d]*\d{star}") };

    let mut expression = escape(text);
    if let Some((before, after)) = expression.rsplit_once(r"\*") {
        expression = format!("{}(?<last_star>{star}){after}", before.replace(r"\*", star));
    }
    expression = fill_in(&expression, "student", student);
    expression = fill_in(&expression, "attempt", &attempt);
    expression = fill_in(&expression, "problem", &any_problem(problems));
    // What has matched so far is either a folder, with a file below it, or the file itself.
    Regex::new(&format!("(?s)^{expression}(?:/(?<file>.*)|{extension})$"))
        .map_err(|error| error.to_string())
}

/// Replaces each escaped `{name}` by `replacement`, and makes the first a group of that name.
fn fill_in(expression: &str, name: &str, replacement: &str) -> String {
    let wildcard = escape(&format!("{{{name}}}"));
    let group = format!("(?<{name}>{replacement})");
    expression.replacen(&wildcard, &group, 1).replace(&wildcard, replacement)
}

/// Returns an expression for any problem's id or title, in any case and with any separators.
fn any_problem(problems: &[ProblemNames]) -> String {
    let mut spellings = Vec::new();
    for problem in problems {
        for name in problem.others.iter().chain([&problem.id]) {
            spellings.push(escape(name));
            spellings.push(words(name).join("[-_ .]*"));
        }
    }
    format!("(?i:{})", spellings.join("|"))
}
