//! Finds, among one contestant's files, the program for each problem.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::candidates::ranked;
use super::files::Content;
use super::members::{PROJECT_FILES, gather};
use super::names::{Fit, problem_named, stem};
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
            let candidates = ranked(&parts, problem, &self.supplied[problem]);
            let Some((winner, rivals)) = candidates.split_first() else {
                picks.push(None);
                continue;
            };
            let indexes: Vec<usize> = candidates.iter().map(|candidate| candidate.index).collect();
            let shown = &parts[winner.index].owned.file.shown;
            let (members, needed) = gather(&parts, winner.index, &indexes);
            for rival in rivals.iter().filter(|rival| !members.contains(&rival.index)) {
                pass_over(
                    parts[rival.index].owned,
                    format!("{shown} was graded in its place: {}", winner.reason_against(rival)),
                );
            }
            let choice = rivals.first().map(|rival| {
                let more = if rivals.len() > 1 {
                    format!(" and {} more", rivals.len() - 1)
                } else {
                    String::new()
                };
                let Owned { inner, file, .. } = parts[rival.index].owned;
                let is_alike = *inner == parts[winner.index].owned.inner;
                let name = if is_alike { file.shown.clone() } else { inner.join("/") };
                format!("chosen over {name}{more}: {}", winner.reason_against(rival))
            });
            picks.push(Some(Pick {
                choice,
                rivals: rivals.len(),
                needed,
                ..self.pick(&parts, &members)
            }));
            used.extend(members.into_iter().chain(indexes));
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
            rivals: 0,
            choice: None,
            is_late: main.owned.is_late,
        }
    }
}
