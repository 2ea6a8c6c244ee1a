//! Loads ICPC and Kattis packages, including the files that DOMjudge adds to them.
//!
//! The format has two generations, which differ mostly in scoring and in the labels of solutions.
//! The code calls them the legacy format and the later formats (2023-07 and 2025-09).

mod data;
mod domjudge;
mod duplicates;
mod groups;
mod labels;
mod legacy_groups;
mod limits;
mod metadata;
mod package;
mod programs;
mod python2;
mod reporting;
mod score_scale;
mod scoring;
mod settings;
mod source_text;
mod statement;
mod submission_rules;
mod submissions;
mod test_case;
mod validator_flags;
mod verdicts;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::folder::ProblemFolder;
use super::{AnswerStorage, Problem};
use crate::model::{Diagnostic, Result};
use crate::yaml::Document;
pub use domjudge::DOMJUDGE_FILE;
use metadata::{Metadata, VERSION_KEY};
use package::IcpcPackage;
pub use reporting::REPORTING_FILE;

const PROBLEM_FILE: &str = "problem.yaml";

/// Returns whether `folder` is an ICPC package. A native problem has a `problem.yaml` too, but that
/// one always has the key `tests`.
pub fn is_package(folder: &Path) -> bool {
    let has_icpc_layout = ["data/secret", "data/sample", DOMJUDGE_FILE, "submissions/accepted"]
        .iter()
        .any(|name| folder.join(name).exists());
    let file = folder.join(PROBLEM_FILE);
    if !file.exists() {
        return has_icpc_layout && !folder.join("problem.yml").exists();
    }
    let text = Document::text_of(&file).unwrap_or_default();
    // This spares most native problems, whose files can be large, from being parsed twice.
    if !has_icpc_layout && !text.contains(VERSION_KEY) {
        return false;
    }
    match Document::parse_foreign(&file, text) {
        Ok(Document { root, .. }) => {
            root.get("tests").is_none() && (has_icpc_layout || root.get(VERSION_KEY).is_some())
        }
        // The format does not matter, as either loader would report the syntax error.
        Err(_) => true,
    }
}

/// Loads the package in `folder`. `listed_time_limit` is from its contest's list of problems.
pub fn load(
    id: &str,
    folder: ProblemFolder,
    listed_time_limit: Option<Duration>,
) -> Result<Problem> {
    let mut problem = Problem {
        folder: folder.root().into(),
        binary: true,
        ..Problem::new(id, AnswerStorage::Cache)
    };
    // Each step reads what the steps before it have put into `problem`, so the order matters.
    let package = open_package(folder, listed_time_limit, &mut problem)?;
    let input_validator_names = programs::read_programs(&package, &mut problem)?;
    let data = data::read_tests(&package, &input_validator_names, &mut problem)?;
    let best_score = scoring::read_scoring(&package, &data, &mut problem)?;
    reporting::apply_reporting(&package, &mut problem)?;
    duplicates::mark_duplicate_tests(&mut problem.tests)?;
    submissions::read_submissions(&package, best_score, &mut problem)?;
    problem.statement = statement::find_statement(&package.folder)?;
    problem.statement_source = statement::find_source(&package)?;
    if problem.title.is_none() {
        problem.title = problem.statement.as_ref().and_then(statement::title_in_latex);
    }
    Ok(problem)
}

/// Reads `problem.yaml` and DOMjudge's files. The title, the limits and the build rules go into
/// `problem`, and what the rest of the loader needs is returned.
fn open_package(
    folder: ProblemFolder,
    listed_time_limit: Option<Duration>,
    problem: &mut Problem,
) -> Result<IcpcPackage> {
    let document = match folder.optional_file(PROBLEM_FILE)? {
        Some(path) => Document::parse_foreign(&path, Document::text_of(&path)?)?,
        None => Document::parse_foreign(&folder.root().join(PROBLEM_FILE), String::new())?,
    };
    let root = document.fields()?;
    let mut metadata = Metadata::read(root)?;
    limits::read_limits(root.get("limits").require_map()?, &metadata, problem)?;
    domjudge::read_domjudge_files(&folder, &mut metadata, problem)?;
    if let Some(time) = listed_time_limit {
        domjudge::apply_time_limit(time, "the contest's list of problems", problem);
    }
    problem.reference_limits = problem.limits;
    problem.warnings.extend(root.unknown_keys(metadata::KNOWN_KEYS));

    problem.lower_score_is_better = metadata.is_scoring && metadata.lower_score_is_better;
    if problem.lower_score_is_better {
        let message =
            "in this problem a lower score is better, but totals and gradebooks take it as it is";
        problem.warnings.push(Diagnostic::new(message));
    }

    if let Some(title) = metadata::read_title(root)? {
        problem.title = Some(title);
    }
    let constants = Arc::new(metadata::read_constants(root)?);
    Arc::make_mut(&mut problem.build_rules).languages = metadata::read_allowed_languages(root)?;
    let compile_time = problem.build_rules.compile_time;
    Ok(IcpcPackage { folder, metadata, constants, compile_time })
}
