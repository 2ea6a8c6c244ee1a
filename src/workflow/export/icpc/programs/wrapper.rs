//! Puts together our own output validator, from the Python files that a problem needs.

use serde_json::{Value, json};

use super::arguments::scale_text;
use super::comparison::{character_classes, to_settings};
use super::folder::ProgramFolder;
use super::portable::{PortableProgram, Use};
use super::source::Source;
use crate::check::Comparison;
use crate::judge::{Job, PreparedProblem, can_write_report};
use crate::model::Result;
use crate::problem::{Checker, Protocol, ScoreScale};
use crate::program::SCRIPT_HOOKS;
use crate::workflow::export::bundle::Bundle;

/// The names and the texts of files in `python/`.
type Modules = &'static [(&'static str, &'static str)];

macro_rules! modules {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("python/", $name)))),+] };
}

const ALWAYS: Modules = modules!["validate_output.py", "results.py"];
const STRICT: Modules = modules!["comparisons.py"];
const TOLERANCE: Modules = modules!["tolerance.py"];
const QUEENS: Modules = modules!["queens_coverage.py"];
const LENIENT: Modules =
    modules!["lenient.py", "scanner.py", "text_numbers.py", "text_words.py", "tolerance.py"];
const PROGRAMS: Modules = modules!["protocols.py", "scores.py", "testlib_replies.py"];
const PASSES: Modules = modules!["passes.py"];

/// How a problem is judged.
pub struct Judging {
    /// It is `None` if programs do all the checking.
    pub comparison: Option<Comparison>,
    pub interactor: Option<Source>,
    pub checkers: Vec<Source>,
    pub has_forbidden_texts: bool,
    pub gives_scores: bool,
    /// The scale of the tests that do not state theirs.
    pub usual_scale: ScoreScale,
}

pub fn write_wrapper(job: &Job, problem: &PreparedProblem, judging: &Judging) -> Result<Bundle> {
    let definition = problem.definition();
    let mut bundle = Bundle::default();
    let mut folder = ProgramFolder::new(&mut bundle, "");
    add_comparison(&mut folder, judging.comparison, judging.has_forbidden_texts);

    let mut add_program = |name: &str, source: &Source| -> Result<Value> {
        let program = PortableProgram::new(job, problem, source, Use::WithCrashHook)?;
        folder.add_program(name, &format!("{name}.sh"), &program)?;
        add_modules(&mut folder, PROGRAMS);
        if program.is_script {
            add_modules(&mut folder, &SCRIPT_HOOKS);
        }
        let is_interactor = name == "interactor";
        Ok(json!({
            "name": name,
            "protocol": source.protocol.to_string(),
            "is_interactor": is_interactor,
            "writes_report":
                source.protocol == Protocol::Testlib && can_write_report(&source.selected)?,
            "closes_stdout": is_interactor && source.may_close_stdout(),
        }))
    };
    let interactor = judging.interactor.as_ref().map(|source| add_program("interactor", source));
    let interactor = interactor.transpose()?;
    let mut checkers = Vec::new();
    for (index, source) in judging.checkers.iter().enumerate() {
        let name = if index == 0 { "checker".into() } else { format!("checker{}", index + 1) };
        checkers.push(add_program(&name, source)?);
    }
    if !definition.is_batch() {
        add_modules(&mut folder, PASSES);
    }

    let settings = json!({
        "comparison": judging.comparison.map(to_settings).transpose()?,
        "checkers": checkers,
        "names_checker": !matches!(definition.checker, Checker::Default),
        "interactor": interactor,
        "passes": definition.passes,
        "gives_scores": judging.gives_scores,
        "scale": scale_text(judging.usual_scale),
    });
    folder.add_text("settings.json", &format!("{settings:#}\n"));
    folder.run_python("validate_output.py", &[]);
    folder.finish();
    Ok(bundle)
}

/// Adds the validator's main file, and the modules for the checks that it makes by itself.
pub fn add_comparison(
    folder: &mut ProgramFolder,
    comparison: Option<Comparison>,
    has_forbidden_texts: bool,
) {
    add_modules(folder, ALWAYS);
    match comparison {
        None | Some(Comparison::Lenient(_)) => {}
        Some(Comparison::QueensCoverage) => add_modules(folder, QUEENS),
        Some(Comparison::Float { .. }) => {
            add_modules(folder, STRICT);
            add_modules(folder, TOLERANCE);
        }
        Some(_) => add_modules(folder, STRICT),
    }
    if has_forbidden_texts || comparison.is_some_and(Comparison::is_lenient) {
        add_modules(folder, LENIENT);
        folder.add_text("characters.json", &character_classes());
    }
}

fn add_modules(folder: &mut ProgramFolder, modules: &[(&str, &str)]) {
    for (name, text) in modules {
        folder.add_text(name, text);
    }
}
