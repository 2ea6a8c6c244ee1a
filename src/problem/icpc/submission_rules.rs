//! Parses `submissions.yaml`, in which a package says what its solutions should get.
//!
//! Each top-level key is a pattern for the paths of solutions. Below it are requirements on all the
//! tests, and patterns for the names of tests, which have requirements on those tests alone.

use std::path::Path;
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};

use super::metadata::language_id;
use super::package::IcpcPackage;
use super::verdicts::{ALL_CODES, verdicts_for_codes};
use crate::model::{Result, Verdict};
use crate::problem::{Problem, Requirement, Scope};
use crate::yaml::Field;

const RULES_FILE: &str = "submissions/submissions.yaml";

/// The keys that have a meaning below a pattern for solutions. Any other is a pattern for tests.
const KNOWN_KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

/// A top-level entry of the file, which applies to the solutions that its pattern matches.
pub struct SubmissionRule {
    /// The pattern, for paths from `submissions/`.
    pub pattern: String,
    glob: GlobMatcher,
    pub language: Option<String>,
    pub entry_point: Option<String>,
    pub on_all_tests: TestRequirements,
    pub on_some_tests: Vec<(Scope, TestRequirements)>,
}

impl SubmissionRule {
    /// Returns whether the rule applies to the solution at this path from `submissions/`.
    pub fn matches(&self, solution: &str) -> bool {
        matches_path_or_ancestor(&self.glob, solution)
    }

    /// Returns whether the rule says anything about results or timing. A rule may instead give only
    /// details such as the language or the authors.
    pub fn has_requirements(&self) -> bool {
        !self.on_all_tests.to_list().is_empty()
            || self.on_all_tests.counts_for_time_limit.is_some()
            || !self.on_some_tests.is_empty()
    }
}

/// What a solution must get on a set of tests.
#[derive(Clone, Default)]
pub struct TestRequirements {
    /// Every test must get one of these verdicts.
    pub permitted: Option<Vec<Verdict>>,
    /// At least one test must get one of these verdicts.
    pub required: Option<Vec<Verdict>>,
    pub score_and_message: Vec<Requirement>,
    /// Whether the running times on these tests are used to derive the time limit. It is `None` if
    /// the file does not say.
    pub counts_for_time_limit: Option<bool>,
}

impl TestRequirements {
    fn read(field: Field) -> Result<Self> {
        let mut permitted = read_verdicts(field.get("permitted"))?;
        let mut required = read_verdicts(field.get("required"))?;
        let mut score_and_message = Vec::new();
        if let Some(score) = read_score_requirement(field.get("score"))? {
            score_and_message.push(score);
        }
        if let Some(message) = field.get("message").text()?
            && !message.is_empty()
        {
            score_and_message.push(Requirement::Message(message.into()));
        }
        let use_for_time_limit = field.get("use_for_time_limit");
        let counts_for_time_limit = match use_for_time_limit.text()? {
            // The solution's time is a lower bound for the limit, so it must not time out.
            Some("lower") => {
                permitted.get_or_insert_with(|| verdicts_for_codes(&["AC", "WA", "RTE"]));
                Some(true)
            }
            // The solution's time is an upper bound for the limit, so it must time out.
            Some("upper") => {
                required.get_or_insert_with(|| verdicts_for_codes(&["TLE"]));
                Some(false)
            }
            _ => match use_for_time_limit.parse::<bool>()? {
                Some(false) => Some(false),
                // `true` is the default, under which the permitted verdicts decide.
                Some(true) | None => None,
            },
        };
        Ok(Self { permitted, required, score_and_message, counts_for_time_limit })
    }

    /// Returns the requirements on verdicts, on the score and on the message as one list.
    pub fn to_list(&self) -> Vec<Requirement> {
        let mut requirements = Vec::new();
        if let Some(permitted) = &self.permitted {
            requirements.push(Requirement::Only(permitted.clone()));
        }
        if let Some(required) = &self.required {
            requirements.push(Requirement::Somewhere(required.clone()));
        }
        requirements.extend_from_slice(&self.score_and_message);
        requirements
    }
}

/// Returns the rules in the package's `submissions.yaml`, if it has one. Patterns are matched
/// against the tests and groups of `problem`, to which any warnings are added.
pub fn read_rules(package: &IcpcPackage, problem: &mut Problem) -> Result<Vec<SubmissionRule>> {
    let Some(document) = package.yaml_file(RULES_FILE)? else { return Ok(Vec::new()) };
    document.fields()?.entries().map(|field| read_rule(field, problem)).collect()
}

fn read_rule(field: Field, problem: &mut Problem) -> Result<SubmissionRule> {
    let mut on_some_tests = Vec::new();
    for entry in field.require_map()?.entries().filter(|entry| !KNOWN_KEYS.contains(&entry.key())) {
        let scope = read_scope(entry, problem)?;
        problem.warnings.extend(entry.unknown_keys(&KNOWN_KEYS.join(" ")));
        if entry.is_map() && problem.tests.iter().any(|test| scope.covers(&test.name)) {
            on_some_tests.push((scope, TestRequirements::read(entry)?));
        } else {
            problem.verify_warnings.push(format!(
                "submissions.yaml: `{}` is neither a known key nor the name of a test",
                entry.key()
            ));
        }
    }
    Ok(SubmissionRule {
        pattern: field.key().trim_end_matches('/').into(),
        glob: glob_from_key(field)?,
        language: field.get("language").text()?.map(|code| language_id(code).into()),
        entry_point: field.get("entrypoint").text()?.map(String::from),
        on_all_tests: TestRequirements::read(field)?,
        on_some_tests,
    })
}

/// Returns the tests and the groups that the key of `field` matches.
fn read_scope(field: Field, problem: &Problem) -> Result<Scope> {
    let glob = glob_from_key(field)?;
    let test_names = problem.tests.iter().map(|test| &test.name);
    let tests = test_names.filter(|name| matches_path_or_ancestor(&glob, name)).cloned().collect();
    let group_names = problem.groups.iter().map(|group| &group.name);
    let groups = group_names.filter(|name| glob.is_match(name)).cloned().collect();
    Ok(Scope::Some { pattern: field.key().into(), tests: Arc::new(tests), groups })
}

/// Compiles the key of `field` as a pattern. In the format's patterns only `*` and braces are
/// special, so the other wildcards of `globset` are escaped. Spaces inside braces are dropped.
fn glob_from_key(field: Field) -> Result<GlobMatcher> {
    let mut pattern = String::new();
    let mut brace_depth = 0;
    for character in field.key().trim_end_matches('/').chars() {
        match character {
            '{' => brace_depth += 1,
            '}' => brace_depth -= 1,
            _ => {}
        }
        match character {
            ' ' if brace_depth > 0 => {}
            '?' | '[' | ']' => pattern.extend(['[', character, ']']),
            _ => pattern.push(character),
        }
    }
    let glob = GlobBuilder::new(&pattern).literal_separator(true).empty_alternates(true).build();
    Ok(glob.map_err(|error| field.invalid(error.kind()))?.compile_matcher())
}

/// Returns whether `glob` matches the path `name`, or a folder that it is in.
fn matches_path_or_ancestor(glob: &GlobMatcher, name: &str) -> bool {
    Path::new(name).ancestors().any(|path| !path.as_os_str().is_empty() && glob.is_match(path))
}

/// Reads a list of verdict codes, if the field is present.
fn read_verdicts(field: Field) -> Result<Option<Vec<Verdict>>> {
    if !field.is_present() {
        return Ok(None);
    }
    let codes = field.words()?;
    if let Some(unknown) = codes.iter().find(|code| !ALL_CODES.contains(&code.as_str())) {
        return Err(field.invalid(format!("`{unknown}` is not AC, WA, TLE or RTE")));
    }
    Ok(Some(verdicts_for_codes(&codes)))
}

/// Reads an exact score, or a list of the lowest and the highest score.
fn read_score_requirement(field: Field) -> Result<Option<Requirement>> {
    let bounds: Option<Vec<f64>> = field.words()?.iter().map(|word| word.parse().ok()).collect();
    match bounds.as_deref() {
        Some([]) => Ok(None),
        Some(&[exact]) => Ok(Some(Requirement::Score(exact, exact))),
        Some(&[lowest, highest]) => Ok(Some(Requirement::Score(lowest, highest))),
        _ => Err(field.invalid("expected a number, or a list of two")),
    }
}
