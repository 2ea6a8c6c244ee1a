//! Finds, among one contestant's files, the program for each problem.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::files::Content;
use super::members::{PROJECT_FILES, gather};
use super::names::{Fit, is_usual, problem_named, stem};
use super::outline::Outline;
use super::owners::{Owned, Owner};
use super::part::{Kind, Part};
use super::{Contestant, Intake, Pick, Ungraded};
use crate::model::{Data, Result};
use crate::program::{Language, has_extension};

/// Of each file, for finding how the files refer to each other.
const LONGEST_READ: u64 = 1 << 18;
const MOST_SOURCES: usize = 200;

impl Intake<'_> {
    pub(super) fn choose(
        &self,
        mut owner: Owner,
        ungraded: &mut Vec<Ungraded>,
    ) -> Result<Contestant> {
        owner.files.sort_by_key(|owned| owned.inner.len());
        let mut pass_over = |owned: &Owned, reason: String| {
            ungraded.push(Ungraded {
                file: owned.file.shown.clone(),
                contestant: Some(owner.name.clone()),
                reason,
            });
        };
        let mut parts = Vec::new();
        for owned in &owner.files {
            match &owned.file.content {
                Content::EmptyFolder => {}
                Content::Unusable(reason) => pass_over(owned, reason.clone()),
                Content::At(_) if parts.len() == MOST_SOURCES => {
                    pass_over(owned, format!("there are more than {MOST_SOURCES} sources"))
                }
                Content::At(path) => match self.part(owned, path)? {
                    Some(part) if self.is_supplied(&part) => {
                        pass_over(owned, "the problem's own file of this name is used".into())
                    }
                    Some(part) => parts.push(part),
                    None => pass_over(owned, "it is no source in a known language".into()),
                },
            }
        }
        let (mut picks, mut used) = (Vec::new(), HashSet::new());
        for problem in 0..self.problems.len() {
            let mut candidates = candidates(&parts, problem, &self.supplied[problem]);
            candidates.sort_by_key(|&index| Reverse(parts[index].merits().map(|(merit, _)| merit)));
            let Some((&winner, rivals)) = candidates.split_first() else {
                picks.push(None);
                continue;
            };
            let rule = |rival: usize| {
                let mut merits = parts[winner].merits().into_iter().zip(parts[rival].merits());
                merits
                    .find(|(own, other)| own.0 != other.0)
                    .map_or("it is first in alphabetical order", |((_, rule), _)| rule)
            };
            let shown = &parts[winner].owned.file.shown;
            let (members, needed) = gather(&parts, winner, &candidates);
            for &rival in rivals.iter().filter(|rival| !members.contains(rival)) {
                pass_over(
                    parts[rival].owned,
                    format!("{shown} was graded in its place: {}", rule(rival)),
                );
            }
            let choice = rivals.first().map(|&rival| {
                let more = if rivals.len() > 1 {
                    format!(" and {} more", rivals.len() - 1)
                } else {
                    String::new()
                };
                format!("chosen over {}{more}: {}", parts[rival].owned.inner.join("/"), rule(rival))
            });
            picks.push(Some(Pick { choice, needed, ..self.pick(&parts, &members) }));
            used.extend(members.iter().chain(rivals).copied());
        }
        for (_, part) in parts.iter().enumerate().filter(|(index, _)| !used.contains(index)) {
            let ids: Vec<&str> = self.problems.iter().map(|names| &*names[0]).collect();
            pass_over(
                part.owned,
                match (part.kind, part.problem) {
                    (Kind::Source(_) | Kind::Script, None) => {
                        format!("its name fits no one problem of {}", ids.join(", "))
                    }
                    _ => "the program that was graded does not use it".into(),
                },
            );
        }
        Ok(Contestant { name: owner.name.clone(), picks })
    }

    fn part<'b>(&'b self, owned: &'b Owned, path: &'b Path) -> Result<Option<Part<'b>>> {
        let Some((name, folders)) = owned.inner.split_last() else { return Ok(None) };
        let is_header = |language: &&Language| has_extension(name.as_ref(), &language.headers);
        let forced = self.language.filter(|language| language.is_source(name.as_ref()));
        let kind = match forced.or(self.builder.detect(name.as_ref())?) {
            Some(language) => Kind::Source(language),
            None if PROJECT_FILES.contains(&&**name)
                || self.builder.all_languages()?.iter().any(is_header) =>
            {
                Kind::Support
            }
            None if owned.file.is_program => Kind::Script,
            None => return Ok(None),
        };
        // One that cannot be read is still the contestant's program, and fails when it is built.
        let text =
            Data::File { path: path.into(), text: true }.head(LONGEST_READ).unwrap_or_default();
        let part = Part {
            owned,
            path,
            kind,
            outline: Outline::of(&String::from_utf8_lossy(&text)),
            problem: None,
            fit: None,
            is_misplaced: false,
        };
        let own = problem_named(stem(name), &self.problems).filter(|_| !owned.is_named_for_owner);
        let can_start = matches!(kind, Kind::Source(language) if language.is_interpreted())
            || part.has_main_function();
        // A program's own name counts before its folder's, and a helper's after.
        let in_folders: Vec<_> =
            folders.iter().filter_map(|folder| problem_named(folder, &self.problems)).collect();
        let named: Vec<_> =
            own.filter(|_| can_start).into_iter().chain(in_folders.clone()).chain(own).collect();
        let by_name = named
            .iter()
            .find(|(_, fit)| *fit >= Fit::Copy)
            .or(named.last())
            .map(|(index, _)| *index);
        let problem = owned.problem.or(by_name).or((self.problems.len() == 1).then_some(0));
        let fit = own.filter(|(index, _)| Some(*index) == problem).map(|(_, fit)| fit);
        let is_misplaced = in_folders
            .last()
            .is_some_and(|&(index, fit)| fit >= Fit::Copy && Some(index) != problem);
        Ok(Some(Part { problem, fit, is_misplaced, ..part }))
    }

    /// A copy of a grader that the problem adds anyway.
    fn is_supplied(&self, part: &Part) -> bool {
        let supplied = part.problem.map_or(&[][..], |problem| &self.supplied[problem]);
        !part.owned.is_named_for_owner && supplied.iter().any(|name| name == Path::new(part.name()))
    }

    /// The first of `members` is the main file.
    fn pick(&self, parts: &[Part], members: &[usize]) -> Pick {
        let (main, all) = (&parts[members[0]], || members.iter().map(|&index| &parts[index]));
        let is_shared =
            |depth: &usize| all().all(|part| part.folder().starts_with(&main.folder()[..*depth]));
        let shared = (0..=main.folder().len()).take_while(is_shared).last().unwrap_or(0);
        let file = |part: &Part| {
            // Other files know `util-1.h` as `util.h`.
            let mut imported = all().flat_map(|other| &other.outline.imports).flatten();
            let is_renamed =
                !std::ptr::eq(part, main) && !imported.any(|step| step == stem(part.name()));
            let name = if is_renamed {
                part.name().replacen(stem(part.name()), part.base_name(), 1)
            } else {
                part.name().into()
            };
            (part.folder()[shared..].iter().collect::<PathBuf>().join(name), part.path.to_owned())
        };
        Pick {
            shown: main.owned.file.shown.clone(),
            files: all().map(file).collect(),
            needed: members.len(),
            language: self
                .language
                .filter(|forced| main.is_in(forced))
                .map(|forced| forced.id.clone()),
            starts_from_main: matches!(main.kind, Kind::Source(language) if language.starts_from_one_file()),
            choice: None,
            is_late: main.owned.is_late,
        }
    }
}

/// The files that could each start a program for the problem. It adds the files `supplied`.
fn candidates(parts: &[Part], problem: usize, supplied: &[PathBuf]) -> Vec<usize> {
    let own = || {
        (0..parts.len()).filter(|&index| {
            parts[index].problem == Some(problem) && !matches!(parts[index].kind, Kind::Support)
        })
    };
    let starts = |&index: &usize| {
        let part = &parts[index];
        let Kind::Source(language) = part.kind else { return true };
        let is_caller = |other: &&Part| {
            other.is_in(language)
                && !other.is_a_test()
                && other.base_name() != part.base_name()
                && other.calls(part)
        };
        let mut callers = own().map(|other| &parts[other]).filter(is_caller);
        let has_grader = supplied.iter().any(|name| language.is_source(name));
        if language.is_interpreted() {
            // What imports a whole solution, and reads nothing, only tries it out.
            let is_whole = part.has_problems_name() && part.outline.acts;
            let leads = |caller: &Part| {
                !is_whole || caller.outline.reads_input() || is_usual(caller.base_name())
            };
            !callers.any(leads) && part.name() != "__init__.py"
        } else if has_grader && part.fit.is_some() {
            true
        } else {
            // Any class may have a `main` of its own, to try it out.
            part.has_main_function() && !(language.class_files && callers.next().is_some())
        }
    };
    let mut starting: Vec<usize> = own().filter(starts).collect();
    if starting.iter().all(|&index| parts[index].is_a_test()) {
        starting = own().collect();
    }
    starting
}
