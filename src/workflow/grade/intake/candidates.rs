//! Finds the files that could each start a program for one problem, and ranks them.

use std::cmp::Reverse;
use std::path::PathBuf;

use super::names::is_usual;
use super::part::{Kind, Part};
use crate::program::Language;

/// Each rule's value for one file, with what the rule says of a winner.
type Merits = [(u64, &'static str); 13];

pub struct Candidate {
    /// Among the contestant's parts.
    pub index: usize,
    merits: Merits,
}

impl Candidate {
    /// The first rule on which the two differ.
    pub fn reason_against(&self, rival: &Self) -> &'static str {
        let mut merits = self.merits.into_iter().zip(rival.merits);
        merits
            .find(|(own, other)| own.0 != other.0)
            .map_or("it is first in alphabetical order", |((_, rule), _)| rule)
    }
}

/// One contestant's sources and scripts for one problem.
struct Field<'a> {
    parts: Vec<(usize, &'a Part<'a>)>,
    /// The files that the problem adds to every program.
    supplied: &'a [PathBuf],
}

/// The best comes first.
pub fn ranked(parts: &[Part], problem: usize, supplied: &[PathBuf]) -> Vec<Candidate> {
    let is_own = |part: &Part| part.problem == Some(problem) && !matches!(part.kind, Kind::Support);
    let parts = parts.iter().enumerate().filter(|(_, part)| is_own(part)).collect();
    let field = Field { parts, supplied };
    let mut starting: Vec<_> = field.parts.iter().filter(|(_, part)| field.starts(part)).collect();
    // With a grader, the only `main` may be that of a test.
    if starting.iter().all(|(_, part)| part.is_named_as_test() && field.has_grader(part)) {
        starting = field.parts.iter().collect();
    }
    let candidate =
        |&(index, part): &(usize, &Part)| Candidate { index, merits: field.merits(part) };
    let mut candidates: Vec<Candidate> = starting.into_iter().map(candidate).collect();
    candidates.sort_by_key(|candidate| Reverse(candidate.merits.map(|(merit, _)| merit)));
    candidates
}

/// Whether `caller` runs the code of `callee` as a part of its own program.
fn leads(caller: &Part, callee: &Part, language: &Language) -> bool {
    let is_only_a_test =
        caller.is_named_as_test() && !callee.is_named_as_test() && !caller.outline.reads_input;
    !is_only_a_test && !tries_out(caller, callee, language) && calls(caller, callee, language)
}

/// What calls a whole solution, and reads nothing, may only try it out. But a helper that reads the
/// input for its caller can have a demonstration of its own, so there must be more to go by.
fn tries_out(caller: &Part, callee: &Part, language: &Language) -> bool {
    let is_whole = match language.is_interpreted() {
        true => callee.outline.acts && (callee.has_problems_name() || callee.outline.reads_input),
        false => callee.has_main_function() && callee.outline.reads_input,
    };
    is_whole
        && (callee.fit > caller.fit || caller.has_signs_of_test())
        && !caller.outline.reads_input
        && !is_usual(caller.base_name())
        && calls(caller, callee, language)
}

/// In the other languages, no file that has a `main` can be called.
fn calls(caller: &Part, callee: &Part, language: &Language) -> bool {
    (language.is_interpreted() || language.class_files)
        && caller.is_in(language)
        && callee.is_in(language)
        && caller.base_name() != callee.base_name()
        && caller.calls(callee)
}

impl Field<'_> {
    fn all(&self) -> impl Iterator<Item = &Part<'_>> {
        self.parts.iter().map(|(_, part)| *part)
    }

    fn has_grader(&self, part: &Part) -> bool {
        matches!(part.kind, Kind::Source(language) if self.supplied.iter().any(|name| language.is_source(name)))
    }

    fn starts(&self, part: &Part) -> bool {
        let Kind::Source(language) = part.kind else { return true };
        let can_start = match language.is_interpreted() {
            true => part.name() != "__init__.py",
            false => part.has_main_function(),
        };
        let is_for_grader = match language.is_interpreted() {
            true => part.has_problems_name(),
            false => part.fit.is_some(),
        };
        is_for_grader && self.has_grader(part)
            || can_start && !self.all().any(|caller| leads(caller, part, language))
    }

    /// Whether running it would do nothing.
    fn is_idle(&self, part: &Part) -> bool {
        let (outline, Kind::Source(language)) = (&part.outline, part.kind) else { return false };
        let hands_over = is_usual(part.base_name()) && !outline.imports.is_empty();
        let is_active = match language.is_interpreted() {
            true => outline.acts || outline.may_act || outline.reads_input || hands_over,
            false => part.has_main_function(),
        };
        !is_active && !self.has_grader(part)
    }

    fn is_a_test(&self, part: &Part) -> bool {
        let Kind::Source(language) = part.kind else { return part.is_named_as_test() };
        part.is_named_as_test()
            || !part.has_problems_name()
                && self.all().any(|callee| tries_out(part, callee, language))
    }

    /// Itself, or through a helper. With a grader, that is the grader's job.
    fn reads_input(&self, part: &Part) -> bool {
        let is_reader = |helper: &Part| helper.outline.reads_input && part.calls(helper);
        (part.outline.reads_input || self.all().any(is_reader)) && !self.has_grader(part)
    }

    /// The first on which two candidates differ decides.
    fn merits(&self, part: &Part) -> Merits {
        let (is_late, upload, copy) = part.recency();
        let likeness = u64::from(part.fit.is_some()) * 2 + u64::from(is_usual(part.base_name()));
        [
            (matches!(part.kind, Kind::Source(_)).into(), "a source comes before a script"),
            ((!self.is_idle(part)).into(), "the other only defines things"),
            ((!self.is_a_test(part)).into(), "the other looks like a test"),
            ((!part.is_a_draft()).into(), "the other looks like a draft"),
            ((!part.is_misplaced).into(), "the other is in another problem's folder"),
            (is_late.into(), "it is late work, which replaces the other"),
            (part.has_problems_name().into(), "it has the problem's name"),
            (likeness, "its name is more like a solution's"),
            (upload, "it was uploaded later"),
            (copy, "it is the later copy"),
            (self.reads_input(part).into(), "the other reads no input"),
            (u64::MAX - part.owned.inner.len() as u64, "it is in a higher folder"),
            (part.version(), "it has the higher number"),
        ]
    }
}
