//! Finds the files that could each start the program, and ranks them by their names. The judge may
//! overrule the ranking by running them. docs/languages.md lists the rules for users.

use std::cmp::Reverse;

use super::names::{NameMatch, is_usual_main_name, stem};
use super::source_file::{SourceFile, SourceKind};
use crate::model::BuildRules;

/// The reason that is given when no rule tells two files apart.
pub(super) const ALPHABETICAL: &str = "it is first in alphabetical order";

const LATE: &str = "it is late work, which replaces the other";

/// A file's value under one rule, and the reason to report if that rule decides. A higher value is
/// better.
type RuleValue = (u64, &'static str);

/// A file's value under each rule, in the order of the rules.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// These rules say which file the author meant. They count for more than the samples.
    pub firm: Vec<RuleValue>,
    /// Whether the file imports another candidate, and no candidate imports it.
    pub is_importer: bool,
    /// These rules are guesses, for when nothing else tells two files apart.
    guesses: Vec<RuleValue>,
    /// Whether the name is weak evidence: it only mentions the problem, or another candidate imports
    /// the file or is in a higher folder.
    pub has_doubtful_name: bool,
    /// Whether the name is the problem's, or mentions it.
    pub names_the_problem: bool,
}

impl Rank {
    /// Returns whether the file is ranked low for what it is, such as a test, and not only for its name.
    pub fn is_of_lower_kind_than(&self, other: &Self) -> bool {
        const RULES_OF_KIND: usize = 5;
        self.firm[..RULES_OF_KIND] < other.firm[..RULES_OF_KIND]
    }

    /// Returns whether the file is in a `secondary` language, and so comes after any that is not.
    pub fn yields(&self) -> bool {
        self.firm.first().is_some_and(|(value, _)| *value == 0)
    }

    /// Returns the reason of the first rule under which this rank differs from `loser`.
    pub fn reason_against(&self, loser: &Self) -> &'static str {
        let values = |rank: &Self| {
            let importer = (rank.is_importer.into(), "it imports another of the files");
            [&rank.firm[..], &[importer], &rank.guesses].concat()
        };
        let deciding =
            values(self).into_iter().zip(values(loser)).find(|(own, other)| own != other);
        deciding.map_or(ALPHABETICAL, |((_, reason), _)| reason)
    }
}

/// A rank without the reasons of its rules, as it is sent to a worker. That is enough to choose
/// between candidates, although not to explain the choice.
#[cfg(feature = "server")]
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct RankValues {
    firm: Vec<u64>,
    is_importer: bool,
    guesses: Vec<u64>,
    has_doubtful_name: bool,
    names_the_problem: bool,
}

#[cfg(feature = "server")]
impl RankValues {
    pub fn of(rank: &Rank) -> Self {
        let values = |rules: &[RuleValue]| rules.iter().map(|(value, _)| *value).collect();
        Self {
            firm: values(&rank.firm),
            is_importer: rank.is_importer,
            guesses: values(&rank.guesses),
            has_doubtful_name: rank.has_doubtful_name,
            names_the_problem: rank.names_the_problem,
        }
    }

    pub fn to_rank(&self) -> Rank {
        let rules = |values: &[u64]| values.iter().map(|&value| (value, "")).collect();
        Rank {
            firm: rules(&self.firm),
            is_importer: self.is_importer,
            guesses: rules(&self.guesses),
            has_doubtful_name: self.has_doubtful_name,
            names_the_problem: self.names_the_problem,
        }
    }
}

/// Returns those of the `eligible` sources that could start the program, by their indexes.
pub fn main_files(sources: &[SourceFile], eligible: &[usize], rules: &BuildRules) -> Vec<usize> {
    // If the problem includes a source, that may hold the `main` function. The contestant's file is
    // then a library, and any `main` of theirs belongs to their own test. Function tests need
    // no `main` either.
    let has_grader = |file: &SourceFile| {
        matches!(file.kind, SourceKind::Source(language)
            if rules.included.values().flatten().any(|(name, _)| language.is_source(name)))
    };
    let could_be_main = |file: &SourceFile| {
        if has_grader(file) || (rules.has_calls && file.name_match.is_some()) {
            file.name_match.is_some() || (file.can_start() && !file.is_named_as_test())
        } else {
            file.can_start() && file.name() != "__init__.py"
        }
    };
    let mut found = eligible.to_vec();
    found.retain(|&index| could_be_main(&sources[index]));
    if found.is_empty() { eligible.into() } else { found }
}

/// If `newer` replaces `older`, returns the reason. A replaced file is never judged, however well it
/// would do.
pub fn replacement_reason(newer: &SourceFile, older: &SourceFile) -> Option<&'static str> {
    if !newer.is_copy_of(older) || newer.recency() <= older.recency() {
        return None;
    }
    let (newer, older) = (newer.file.origin, older.file.origin);
    Some(if newer.is_late != older.is_late {
        LATE
    } else if newer.upload > older.upload {
        "it was uploaded later"
    } else {
        "it is the later copy"
    })
}

/// Returns the `candidates` with their ranks, best first. Files of equal rank keep their order.
pub fn rank(sources: &[SourceFile], candidates: &[usize], folder_name: &str) -> Vec<(usize, Rank)> {
    let rivals: Vec<&SourceFile> = candidates.iter().map(|&index| &sources[index]).collect();
    let ranks = rivals.iter().map(|file| rank_of(file, &rivals, folder_name));
    let mut ranked: Vec<(usize, Rank)> = candidates.iter().copied().zip(ranks).collect();
    ranked.sort_by_key(|(_, rank)| Reverse(rank.clone()));
    ranked
}

fn rank_of(file: &SourceFile, rivals: &[&SourceFile], folder_name: &str) -> Rank {
    let has_main_name = is_usual_main_name(file.base_name()) || stem(file.name()) == folder_name;
    let starts_named_file =
        has_main_name && rivals.iter().any(|other| other.has_problem_name() && calls(file, other));
    let as_one_number = |(high, low): (u32, u32)| u64::from(high) << 32 | u64::from(low);
    let versions = vec![
        (file.file.origin.upload, "it was uploaded later"),
        (as_one_number(file.copy_numbers()), "it is the later copy"),
        (u64::MAX - file.path.len() as u64, "it is in a higher folder"),
        (as_one_number(file.version_numbers()), "it has the higher number"),
    ];
    let is_script = matches!(file.kind, SourceKind::Script)
        || (file.kind.is_in_secondary_language() && !file.yields);
    let mut firm = vec![
        ((!file.yields).into(), "the other is in a language that comes second"),
        ((!is_script).into(), "a source comes before a script"),
        ((!file.is_named_as_test()).into(), "the other is named as a test"),
        ((!file.is_misplaced).into(), "the other is in another problem's folder"),
        (file.file.origin.is_late.into(), LATE),
        (starts_named_file.into(), "it is the main file that imports the other"),
        (file.has_problem_name().into(), "it has the problem's name"),
        ((has_main_name || file.name_match.is_some()).into(), "its name is more like a solution's"),
    ];
    let mut guesses = vec![
        ((file.name_match == Some(NameMatch::Mention)).into(), "its name mentions the problem"),
        (file.has_main_marker.into(), "it is marked as the main file"),
    ];
    // Files that are named after the problem are versions of one program. Other files, such as
    // `task1.c` and `task2.c`, may be different programs.
    if file.has_problem_name() {
        firm.extend(versions);
    } else {
        guesses.extend(versions);
    }
    let is_imported = rivals.iter().any(|other| !other.is_named_as_test() && calls(other, file));
    let is_importer = !is_imported && rivals.iter().any(|other| calls(file, other));
    let is_below_another = rivals.iter().any(|other| {
        other.path.len() < file.path.len() && other.file.origin.is_late == file.file.origin.is_late
    });
    let has_doubtful_name =
        is_imported || is_below_another || file.name_match == Some(NameMatch::Mention);
    Rank {
        firm,
        is_importer,
        guesses,
        has_doubtful_name,
        names_the_problem: file.name_match.is_some(),
    }
}

/// Returns whether one possible main file calls another. That can only happen in interpreted
/// languages, Java and TypeScript, because elsewhere a program cannot have two `main` functions.
fn calls(caller: &SourceFile, callee: &SourceFile) -> bool {
    let SourceKind::Source(language) = callee.kind else { return false };
    (language.is_interpreted() || language.class_files || !language.main_pattern.is_empty())
        && caller.is_in(language)
        && caller.base_name() != callee.base_name()
        && caller.uses(callee)
}
