//! `submissions.yaml`, and the rules that the later formats give the usual folders.

use std::path::Path;
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};

use super::Loader;
use super::programs::language_id;
use crate::model::{Result, Verdict};
use crate::problem::{Expectation, Requirement, Rule, Scope};
use crate::yaml::Field;

pub const FAILURES: [&str; 3] = ["WA", "TLE", "RTE"];
const OWN_KEYS: [&str; 9] = [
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

/// Our verdicts for the format's four.
pub fn expand(names: &[impl AsRef<str>]) -> Vec<Verdict> {
    let covered = |name: &str| match name {
        "AC" => vec![Verdict::Accepted, Verdict::Partial],
        "WA" => vec![Verdict::WrongAnswer],
        "TLE" => vec![Verdict::TimeLimit],
        "RTE" => vec![Verdict::RuntimeError, Verdict::MemoryLimit],
        _ => Vec::new(),
    };
    names.iter().flat_map(|name| covered(name.as_ref())).collect()
}

/// The format has no verdict for too much output. Other tools let such a run go on, until it is
/// wrong or too slow, so `OLE` may stand for either.
pub fn tolerating_floods(mut claim: Expectation) -> Expectation {
    let lists = claim.rules.iter_mut().filter_map(|rule| match &mut rule.requirement {
        Requirement::Only(verdicts) | Requirement::Somewhere(verdicts) => Some(verdicts),
        _ => None,
    });
    for verdicts in lists.chain([&mut claim.verdicts]) {
        if verdicts.contains(&Verdict::WrongAnswer) || verdicts.contains(&Verdict::TimeLimit) {
            verdicts.push(Verdict::OutputLimit);
        }
    }
    claim
}

/// What an entry asks of some tests.
#[derive(Clone, Default)]
struct Demands {
    permitted: Option<Vec<Verdict>>,
    required: Option<Vec<Verdict>>,
    others: Vec<Requirement>,
    sets_time_limit: Option<bool>,
}

/// A pattern for submissions, with what it says of them.
pub struct Entry {
    pub pattern: String,
    glob: GlobMatcher,
    pub language: Option<String>,
    pub entry_point: Option<String>,
    whole: Demands,
    parts: Vec<(Scope, Demands)>,
}

/// Only `*` and braces are special.
fn glob(field: Field) -> Result<GlobMatcher> {
    let mut depth = 0;
    let translate = |character: char| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        match character {
            ' ' if depth > 0 => String::new(),
            '?' | '[' | ']' => format!("[{character}]"),
            other => other.into(),
        }
    };
    let pattern: String = field.key().trim_end_matches('/').chars().map(translate).collect();
    let glob = GlobBuilder::new(&pattern).literal_separator(true).empty_alternates(true).build();
    Ok(glob.map_err(|error| field.invalid(error.kind()))?.compile_matcher())
}

/// A pattern that matches a folder matches all that is in it.
fn reaches(glob: &GlobMatcher, name: &str) -> bool {
    Path::new(name).ancestors().any(|path| !path.as_os_str().is_empty() && glob.is_match(path))
}

impl Demands {
    fn read(field: Field) -> Result<Self> {
        let verdicts = |key: &'static str| {
            let (list, names) = (field.get(key), field.get(key).words()?);
            match names.iter().find(|name| expand(&[name]).is_empty()) {
                Some(name) => Err(list.invalid(format!("`{name}` is not AC, WA, TLE or RTE"))),
                None => Ok(list.is_present().then(|| expand(&names))),
            }
        };
        let (mut permitted, mut required) = (verdicts("permitted")?, verdicts("required")?);
        let (score, timing) = (field.get("score"), field.get("use_for_time_limit"));
        let bounds: Option<Vec<f64>> =
            score.words()?.iter().map(|word| word.parse().ok()).collect();
        let mut others = match bounds.as_deref() {
            Some([]) => Vec::new(),
            Some(&[exact]) => vec![Requirement::Score(exact, exact)],
            Some(&[low, high]) => vec![Requirement::Score(low, high)],
            _ => return Err(score.invalid("expected a number, or a list of two")),
        };
        let message = field.get("message").text()?.filter(|text| !text.is_empty());
        others.extend(message.map(|text| Requirement::Message(text.into())));
        let sets_time_limit = match timing.text()? {
            Some("lower") => {
                permitted.get_or_insert_with(|| expand(&["AC", "WA", "RTE"]));
                Some(true)
            }
            Some("upper") => {
                required.get_or_insert_with(|| expand(&["TLE"]));
                Some(false)
            }
            _ => timing.parse::<bool>()?.filter(|is_used| !is_used),
        };
        Ok(Self { permitted, required, others, sets_time_limit })
    }

    fn all(&self) -> impl Iterator<Item = Requirement> {
        let verdicts = [
            self.permitted.clone().map(Requirement::Only),
            self.required.clone().map(Requirement::Somewhere),
        ];
        verdicts.into_iter().flatten().chain(self.others.clone())
    }
}

impl Entry {
    /// The permitted and the required verdicts of one of the usual folders.
    pub fn usual(folder: &str) -> Option<(&'static [&'static str], &'static [&'static str])> {
        Some(match folder {
            "accepted" => (&["AC"], &[]),
            "rejected" => (&[], &FAILURES),
            "wrong_answer" => (&["AC", "WA"], &["WA"]),
            "time_limit_exceeded" => (&["AC", "TLE"], &["TLE"]),
            "run_time_error" => (&["AC", "RTE"], &["RTE"]),
            "brute_force" => (&["AC", "TLE", "RTE"], &["TLE", "RTE"]),
            _ => return None,
        })
    }

    pub fn matches(&self, submission: &str) -> bool {
        reaches(&self.glob, submission)
    }

    pub fn has_demands(&self) -> bool {
        self.whole.all().next().is_some()
            || self.whole.sets_time_limit.is_some()
            || !self.parts.is_empty()
    }
}

impl Loader {
    pub(super) fn entries(&mut self, root: Field) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for field in root.entries() {
            let mut parts = Vec::new();
            for part in
                field.require_map()?.entries().filter(|part| !OWN_KEYS.contains(&part.key()))
            {
                let (glob, problem) = (glob(part)?, &mut self.problem);
                problem.warnings.extend(part.unknown_keys(&OWN_KEYS.join(" ")));
                let names = problem.tests.iter().map(|test| &test.name);
                let tests = Arc::new(names.filter(|name| reaches(&glob, name)).cloned().collect());
                let names = problem.groups.iter().map(|group| &group.name);
                let groups = names.filter(|name| glob.is_match(name)).cloned().collect();
                let scope = Scope::Some { pattern: part.key().into(), tests, groups };
                match part.is_map() && problem.tests.iter().any(|test| scope.covers(&test.name)) {
                    true => parts.push((scope, Demands::read(part)?)),
                    false => problem.verify_warnings.push(format!(
                        "submissions.yaml: `{}` is neither a known key nor the name of a test",
                        part.key()
                    )),
                }
            }
            entries.push(Entry {
                pattern: field.key().trim_end_matches('/').into(),
                glob: glob(field)?,
                language: field.get("language").text()?.map(|code| language_id(code).into()),
                entry_point: field.get("entrypoint").text()?.map(Into::into),
                whole: Demands::read(field)?,
                parts,
            });
        }
        Ok(entries)
    }

    /// What the folder and all the `entries` ask together, and on which tests the time counts.
    pub(super) fn claim_by_rules(
        &self,
        folder: &str,
        entries: &[&Entry],
    ) -> (Expectation, Vec<Scope>) {
        let listed = |names: &[&str]| (!names.is_empty()).then(|| expand(names));
        let (permitted, required) = Entry::usual(folder).unwrap_or_default();
        let mut usual = Demands {
            permitted: listed(permitted),
            required: listed(required),
            ..Demands::default()
        };
        let mut all = Vec::new();
        for entry in entries {
            let own = entry.whole.clone();
            if entry.pattern == folder {
                let (permitted, required) =
                    (own.permitted.or(usual.permitted), own.required.or(usual.required));
                usual = Demands { permitted, required, ..own };
            } else {
                all.push((Scope::All, own));
            }
            all.extend(entry.parts.iter().cloned());
        }
        all.insert(0, (Scope::All, usual));

        let opts_out = all.iter().any(|(scope, demands)| {
            matches!(scope, Scope::All) && demands.sets_time_limit == Some(false)
        });
        let is_timed = |demands: &Demands| {
            let never_slow = demands
                .permitted
                .as_ref()
                .is_some_and(|verdicts| !verdicts.contains(&Verdict::TimeLimit));
            demands.sets_time_limit.unwrap_or(never_slow && !opts_out)
        };
        let timed_on = all
            .iter()
            .filter(|(_, demands)| is_timed(demands))
            .map(|(scope, _)| scope.clone())
            .collect();
        let rules = all.iter().flat_map(|(scope, demands)| {
            demands.all().map(|requirement| Rule { scope: scope.clone(), requirement })
        });
        let rules: Vec<Rule> = rules.collect();
        (Expectation { verdicts: self.overall_verdicts(&rules), rules }, timed_on)
    }

    /// Those that the rules leave possible, where the first failure gives the verdict.
    fn overall_verdicts(&self, rules: &[Rule]) -> Vec<Verdict> {
        let mut verdicts = expand(&["AC", "WA", "TLE", "RTE"]);
        for Rule { scope, requirement } in rules {
            match (scope, requirement) {
                (Scope::All, Requirement::Only(permitted)) => {
                    verdicts.retain(|verdict| permitted.contains(verdict))
                }
                (_, Requirement::Somewhere(required)) if !required.contains(&Verdict::Accepted) => {
                    verdicts.retain(|&verdict| verdict != Verdict::Accepted);
                }
                _ => {}
            }
        }
        verdicts.retain(|&verdict| verdict != Verdict::Partial || self.metadata.is_scoring);
        // A grader may give any verdict, whatever the tests got.
        if self.problem.root_group.is_some() { Vec::new() } else { verdicts }
    }
}
