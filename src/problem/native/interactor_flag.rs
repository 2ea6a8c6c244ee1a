//! Applies `--interactor`, whose value is a file, or a map as under the key `interactor`.
//!
//! A file alone has its protocol chosen by its source. The two protocols have no exit code in common,
//! so a wrong choice ends in a judge error. The exception would be an ICPC interactor that exits with 1
//! because its arguments are in another order, so any sign of that protocol decides for it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::file::InteractorEntry;
use crate::model::units::MIB;
use crate::model::{Context, Data, Diagnostic, Error, ProgramSpec, Result};
use crate::problem::{Checker, InteractorOutput, JuryProgram, Problem, Protocol};
use crate::yaml::Document;

const FLAG: &str = "--interactor";
const MAX_SOURCE_BYTES: u64 = 4 * MIB;
const MAX_SOURCE_FILES: usize = 50;

/// Gives `problem` the interactor that `value` names, in place of any that it has. `has_checker_flag`
/// says whether the user has also named a checker. If the protocol had to be chosen, this returns a
/// note that says so.
pub fn apply_interactor_flag(
    problem: &mut Problem,
    value: &str,
    has_checker_flag: bool,
    find_program: impl FnOnce(&Path) -> Result<ProgramSpec>,
) -> Result<Option<String>> {
    let entry: Option<InteractorEntry> = if value.trim_start().starts_with('{') {
        Some(Document::parse(FLAG.as_ref(), value.into())?.deserialize()?)
    } else {
        None
    };
    let file = entry.as_ref().map_or(value, |entry| &entry.program);
    let source = find_program(file.as_ref())?;
    let texts = source_texts(file.as_ref())?;
    let (protocol, note) = match &entry {
        Some(entry) => (entry.protocol.0, None),
        None => {
            let protocol = choose_protocol(file, &texts, &mut problem.warnings)?;
            (protocol, Some(describe_choice(file, protocol)))
        }
    };
    require_compatible(problem, protocol, has_checker_flag)?;

    if protocol == Protocol::Icpc {
        problem.checker = Checker::Default;
    }
    let main_has =
        |word: &str| texts.first().is_some_and(|main| words(main).any(|found| found == word));
    problem.interactor_output = if has_checker_flag {
        InteractorOutput::Checked
    } else if main_has("registerInteraction") && !main_has("tout") {
        InteractorOutput::Unused
    } else {
        InteractorOutput::CheckedIfWritten
    };
    let passes = entry.as_ref().and_then(|entry| entry.passes.as_ref());
    problem.passes = passes.map_or(problem.passes, |passes| passes.0);
    problem.interactor = Some(JuryProgram { source, protocol });
    Ok(note)
}

fn require_compatible(problem: &Problem, protocol: Protocol, has_checker_flag: bool) -> Result<()> {
    let message = if protocol == Protocol::Cms {
        "the protocol of the interactor is testlib or icpc"
    } else if problem.io.input.is_some() || problem.io.output.is_some() {
        "--interactor cannot be used with named files, as an interactive problem uses stdin and stdout"
    } else if protocol == Protocol::Icpc && has_checker_flag {
        "an icpc interactor gives the verdict itself, so --checker would not run"
    } else if problem.passes > 1 && problem.interactor.is_none() {
        "--interactor cannot take the place of a checker that leads several passes"
    } else {
        return Ok(());
    };
    Err(Error::invalid(message))
}

fn choose_protocol(
    file: &str,
    texts: &[String],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Protocol> {
    let Some(main) = texts.first() else {
        let message = format!("cannot tell the protocol of {file}, which is not a source file");
        return Err(Error::invalid(message).help(format!(
            "if it accepts with exit code 0, write {}; if with 42, write `icpc` there",
            flag_with_protocol(file, Protocol::Testlib)
        )));
    };
    if texts.iter().any(|text| has_signs_of_icpc(text)) {
        return Ok(Protocol::Icpc);
    }
    let may_end_program = |word: &str| {
        let word = word.to_lowercase();
        ["exit", "quit", "halt", "return", "assert", "raise"].iter().any(|part| word.contains(part))
    };
    if !words(main).any(may_end_program) {
        warnings.push(Diagnostic {
            help: Some("to reject a solution, it must exit with code 1".into()),
            ..Diagnostic::new(format!("{file} has no `exit`, so it may accept everything"))
        });
    }
    Ok(Protocol::Testlib)
}

/// Returns whether a source names a feedback file, both of the exit codes, or one as an exit code.
fn has_signs_of_icpc(text: &str) -> bool {
    let all: HashSet<&str> = words(text).collect();
    let is_exit = |(before, word): (&str, &str)| {
        let before = before.to_lowercase();
        matches!(word, "42" | "43") && (before.ends_with("exit") || before == "return")
    };
    ["judgemessage", "teammessage"].iter().any(|name| all.contains(name))
        || (all.contains("42") && all.contains("43"))
        || words(text).zip(words(text).skip(1)).any(is_exit)
}

fn describe_choice(file: &str, protocol: Protocol) -> String {
    let (codes, other) = match protocol {
        Protocol::Icpc => ("42 accepts and 43 rejects", Protocol::Testlib),
        _ => ("0 accepts and 1 rejects", Protocol::Icpc),
    };
    let flag = flag_with_protocol(file, other);
    format!(
        "{file} runs in the {protocol} protocol, where exit code {codes}; otherwise write {flag}"
    )
}

fn flag_with_protocol(file: &str, protocol: Protocol) -> String {
    let is_plain = file.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
    let file = if is_plain { file.to_owned() } else { serde_json::Value::from(file).to_string() };
    let value = format!("{{program: {file}, protocol: {protocol}}}");
    format!("{FLAG} '{}'", value.replace('\'', r"'\''"))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Returns the text of the source `main`, and then those of the headers that it includes from its
/// own folder. There are none if `main` is a folder or an executable.
fn source_texts(main: &Path) -> Result<Vec<String>> {
    let mut paths: Vec<PathBuf> = Vec::from_iter(main.is_file().then(|| main.into()));
    let mut texts = Vec::new();
    while let Some(path) =
        paths.get(texts.len()).filter(|_| texts.len() < MAX_SOURCE_FILES).cloned()
    {
        let bytes = Data::File { path: path.clone(), text: true }.head(MAX_SOURCE_BYTES);
        let bytes = bytes.or_invalid(|| format!("cannot read {}", path.display()))?;
        if texts.is_empty() && bytes.contains(&0) {
            break;
        }
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let includes = text.lines().filter(|line| line.trim_start().starts_with('#'));
        let names =
            includes.filter_map(|line| line.split_once("include")?.1.split(['"', '<', '>']).nth(1));
        for header in names.filter_map(|name| Some(path.parent()?.join(name))) {
            if header.is_file() && !paths.contains(&header) {
                paths.push(header);
            }
        }
        texts.push(text);
    }
    Ok(texts)
}
