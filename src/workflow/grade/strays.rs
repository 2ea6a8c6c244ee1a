//! Recognises the sources that a download merely contains, in a language that this machine lacks.
//! Taking one for a program would give its student a judge error.

use std::path::Path;

use super::class::Class;
use crate::judge::Job;
use crate::language::Language;
use crate::submission::names::{folded, match_problem, stem};

/// A file of one of these names is meant as a program.
const PROGRAM_NAMES: [&str; 4] = ["main", "solution", "sol", "program"];

/// If the file at `path` is in a `secondary` language that is not installed, and its name does not
/// show that it is a program, returns that language.
pub fn language_of_stray<'a>(job: &'a Job, class: &Class, path: &Path) -> Option<&'a Language> {
    let languages = job.languages().ok()?;
    let language = languages.by_extension(path).filter(|language| language.secondary)?;
    let name = path.file_name()?.to_str().map_or("", stem);
    let is_requested = |id: &str| languages.named(id).is_ok_and(|named| named.id == language.id);
    let is_meant = class.language.is_some_and(is_requested)
        || PROGRAM_NAMES.contains(&folded(name).as_str())
        || match_problem(name, &class.problem_names()).is_some();
    (class.is_judged_here && !is_meant && !job.is_installed(&language.id)).then_some(language)
}
