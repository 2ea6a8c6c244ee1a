//! Works out which packages `setup.sh` installs.

use std::collections::BTreeSet;

use crate::judge::{Job, Role};
use crate::language::{Language, Languages};
use crate::model::{Diagnostic, Error, Event, Result};
use crate::problem::{Call, Problem};
use crate::submission::names::ProblemNames;
use crate::submission::{SelectedProgram, select_from_spec};

/// The languages that students may use, unless the teacher or the problem names others.
const DEFAULT_LANGUAGES: [&str; 4] = ["c", "cpp", "java", "python"];
/// What a script of the problem's is likely to start. There is no telling from outside.
const PACKAGES_FOR_SCRIPTS: [&str; 3] = ["g++", "make", "python3"];

/// The names that Debian and Ubuntu give to the packages of each built-in language.
const PACKAGES: [(&str, &[&str]); 16] = [
    ("c", &["gcc", "libc6-dev"]),
    ("cpp", &["g++"]),
    ("csharp", &["mono-mcs", "libmono-system-numerics4.0-cil"]),
    ("go", &["golang-go"]),
    ("haskell", &["ghc"]),
    ("java", &["default-jdk-headless"]),
    ("javascript", &["nodejs"]),
    ("kotlin", &["kotlin", "default-jdk-headless"]),
    ("pascal", &["fp-compiler"]),
    ("php", &["php-cli", "php-bcmath", "php-gmp", "php-mbstring"]),
    ("pypy", &["pypy3"]),
    ("python", &["python3"]),
    ("python2", &["python2"]),
    ("ruby", &["ruby"]),
    ("rust", &["rustc", "gcc", "libc6-dev"]),
    ("typescript", &["node-typescript", "nodejs"]),
];

pub struct Toolchains {
    /// The names of the languages that students may use.
    pub languages: Vec<String>,
    pub packages: BTreeSet<&'static str>,
}

/// Returns the toolchains for the students, who use the languages `wanted` if there are any, and for
/// the problem's programs that decide verdicts.
pub fn choose(job: &Job, problem: &Problem, wanted: &[String]) -> Result<Toolchains> {
    let languages = job.languages()?;
    let for_students = languages_for_students(languages, problem, wanted)?;
    let mut needed: Vec<Language> = for_students.iter().map(|&found| found.clone()).collect();
    if let Some((replaced, substitute)) = &problem.build_rules.substitute
        && for_students.iter().any(|language| language.id == *replaced)
    {
        needed.push(languages.named(substitute)?.clone());
    }
    let mut packages = BTreeSet::new();
    for (_, source) in Role::all(problem).into_iter().filter(|(role, _)| role.decides_verdicts()) {
        match select_from_spec(source, &ProblemNames::default(), languages)?.best[0].program()? {
            SelectedProgram::Sources(sources) if !sources.has_build_scripts => {
                needed.push(languages.named(&sources.language.id)?.clone());
            }
            _ => packages.extend(PACKAGES_FOR_SCRIPTS),
        }
    }
    needed.sort_by(|a, b| a.id.cmp(&b.id));
    needed.dedup_by(|a, b| a.id == b.id);
    for language in &needed {
        packages.extend(packages_of(job, language)?);
    }
    let languages = for_students.iter().map(|language| language.name.clone()).collect();
    Ok(Toolchains { languages, packages })
}

fn languages_for_students<'a>(
    languages: &'a Languages,
    problem: &Problem,
    wanted: &[String],
) -> Result<Vec<&'a Language>> {
    let allowed = problem.build_rules.languages.as_ref();
    let is_allowed = |id: &str| allowed.is_none_or(|ids| ids.iter().any(|known| known == id));
    let mut chosen = Vec::new();
    for name in wanted {
        let language = languages.named(name.trim())?;
        if !is_allowed(&language.id) {
            return Err(Error::invalid(format!("{} does not allow {}", problem.id, language.name)));
        }
        chosen.push(language);
    }
    if wanted.is_empty() {
        let calls = || problem.tests.iter().filter_map(|test| test.test_settings.call.as_ref());
        let has_calls = |id: &str| calls().all(|call: &Call| call.for_language(id).is_some());
        for id in DEFAULT_LANGUAGES.into_iter().filter(|id| is_allowed(id) && has_calls(id)) {
            chosen.push(languages.named(id)?);
        }
    }
    if chosen.is_empty() {
        let message = format!("{} is for none of {}", problem.id, DEFAULT_LANGUAGES.join(", "));
        return Err(Error::invalid(message).help("name its languages with --languages"));
    }
    chosen.sort_by_key(|language| &language.id);
    chosen.dedup_by_key(|language| language.id.clone());
    Ok(chosen)
}

/// The autograder has only the built-in languages, as they are without the user's `languages.yaml`.
fn packages_of(job: &Job, language: &Language) -> Result<&'static [&'static str]> {
    let Language { id, .. } = language;
    let Some((_, packages)) = PACKAGES.iter().find(|(known, _)| known == id) else {
        let message =
            format!("an autograder has only the built-in languages, and `{id}` is not one");
        return Err(Error::invalid(message));
    };
    let settings = |language: &Language| serde_json::to_value(language).ok();
    if settings(language) != settings(Languages::built_in()?.named(id)?) {
        let message =
            format!("your languages.yaml changes `{id}`, but the autograder does not use it");
        job.emit(Event::warning(Diagnostic::new(message)));
    }
    Ok(packages)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_language_has_packages() {
        let languages = Languages::built_in().unwrap();
        let ids: Vec<&str> = languages.all().iter().map(|language| &*language.id).collect();
        assert_eq!(ids, PACKAGES.map(|(id, _)| id));
    }
}
