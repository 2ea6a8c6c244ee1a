//! Tells the formats of a contest's folder apart, and calls the reader for the right one.

use std::path::Path;

use super::contents::ContestFile;
use super::names::check_id;
use super::{foreign, native};
use crate::contest::definition::Scoring;
use crate::model::{Error, Result};
use crate::problem::{ProblemFinder, problem_list_in};
use crate::yaml::Document;

pub fn contest_folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Returns the name of the folder that `file` is in. `file` must be an absolute path.
pub fn contest_id(file: &Path) -> String {
    let folder = contest_folder(file);
    // A path that ends in `..` has no name of its own.
    let real = folder.canonicalize().unwrap_or_default();
    folder.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy().into()
}

/// Reads the contest that `file` describes and finds its problems, but does not prepare them.
pub fn read_contest(file: &Path, finder: &ProblemFinder) -> Result<ContestFile> {
    let (id, folder) = (contest_id(file), contest_folder(file));
    check_id(&id).map_err(|cause| {
        Error::invalid(format!("the name of the folder {} {cause}", folder.display()))
            .help("rename the folder, as its name is the contest's id")
    })?;
    let text = Document::text_of(file)?;
    let document = Document::parse_foreign(file, text.clone())?;
    let has_key = |key: &&str| document.root.get(key).is_some();
    let has_foreign_sign =
        problem_list_in(folder).is_some() || foreign::START_KEYS.iter().any(has_key);
    let contest = if has_foreign_sign && !has_key(&"format") {
        foreign::read(&id, folder, &document, finder)?
    } else {
        native::read(&id, folder, &Document::parse(file, text)?, finder)?
    };
    require_rankable_problems(&contest)?;
    Ok(contest)
}

/// A contest that ranks by points takes the higher score for the better one. A problem that does not
/// load is reported later, when it is prepared.
fn require_rankable_problems(file: &ContestFile) -> Result<()> {
    if file.contest.scoring == Scoring::Icpc {
        return Ok(());
    }
    for listed in &file.problems {
        if listed.found.load().is_ok_and(|problem| problem.lower_score_is_better) {
            return Err(Error::invalid(format!(
                "the problem {} has `objective: min`, but its contest ranks a higher score first",
                listed.found.display_path()
            ))
            .help(
                "leave the problem out, make its scores grow with quality, or use `scoring: icpc`",
            ));
        }
    }
    Ok(())
}
