//! Writes `include/`, which has the files that are built with every submission.

use std::path::{Path, PathBuf};

use memchr::memmem;

use super::version::Version;
use crate::judge::Job;
use crate::language::Language;
use crate::model::{BuildRules, Data, Result};
use crate::workflow::export::bundle::{Bundle, path_as_text};
use crate::workflow::export::inexpressible::warn;

/// An included source with one of these names starts the program.
const STARTING_NAMES: [&str; 4] = ["grader", "main", "__main__", "index"];

pub fn add_included_files(
    bundle: &mut Bundle,
    job: &Job,
    rules: &BuildRules,
    version: Version,
) -> Result<()> {
    for (id, files) in &rules.included {
        let language = job.languages()?.named(id).ok();
        let start = language.and_then(|language| starting_file(files, rules, language));
        for (name, content) in files {
            let name = match language.filter(|_| start == Some(name.as_path())) {
                Some(language) => entry_point_name(name, language, version),
                None => path_as_text(name)?.into(),
            };
            bundle.add(format!("include/{}/{name}", language_code(id)), content.clone());
        }
        if language.is_some_and(|language| imports_solution_module(rules, language)) {
            let message = format!(
                "contestants must call their {id} file `solution`, as other judges do not rename it for the included files"
            );
            warn(job, message);
        }
    }
    Ok(())
}

/// Returns whether an included file starts the program, and expects that the submission has been
/// renamed to `solution`.
pub fn imports_solution_module(rules: &BuildRules, language: &Language) -> bool {
    let files = language.lookup(&rules.included);
    !rules.overwrites && files.is_some_and(|files| starting_file(files, rules, language).is_some())
}

/// Returns the one of the included `files` that starts the program. As in a build, it is the last
/// that has a usual name or the language's marker. An ICPC package goes only by the format's names.
fn starting_file<'a>(
    files: &'a [(PathBuf, Data)],
    rules: &BuildRules,
    language: &Language,
) -> Option<&'a Path> {
    let starts_program = |name: &Path, content: &Data| {
        let stem = name.with_extension("");
        let is_among =
            |names: &[&str]| names.iter().any(|usual| stem.as_os_str().eq_ignore_ascii_case(usual));
        if rules.requires_main_name {
            return is_among(&["main", "__main__"]);
        }
        let marker = language.main_marker.as_bytes();
        let has_marker = !marker.is_empty()
            && content.head(u64::MAX).is_ok_and(|text| memmem::find(&text, marker).is_some());
        is_among(&STARTING_NAMES) || has_marker
    };
    let mut sources = files
        .iter()
        .filter(|(name, _)| language.starts_from_one_file() && language.is_source(name));
    sources.rfind(|(name, content)| starts_program(name, content)).map(|(name, _)| name.as_path())
}

/// Returns the name that the format requires of `source` if a program of several files starts there.
pub fn entry_point_name(source: &Path, language: &Language, version: Version) -> String {
    let is_python = language_code(&language.id).starts_with("python");
    let stem = if is_python && version == Version::Current { "__main__" } else { "main" };
    format!("{stem}.{}", source.extension().unwrap_or_default().display())
}

/// Returns the format's code for one of our language ids. Most ids are codes already.
pub fn language_code(id: &str) -> &str {
    match id {
        "python" | "pypy" => "python3",
        BuildRules::ANY_LANGUAGE => "default",
        same => same,
    }
}
