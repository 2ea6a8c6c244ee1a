//! Finds, among one contestant's files, the program for each problem.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::files::Content;
use super::names::{Fit, copy_number, folded, problem_named, stem};
use super::owners::{Owned, Owner};
use super::{Contestant, Intake, Pick, Ungraded};
use crate::model::{Data, Result};
use crate::program::{Language, has_extension, is_runnable_script};

/// What a build may need beside its sources.
const PROJECT_FILES: [&str; 2] = ["go.mod", "package.json"];
const USUAL_NAMES: [&str; 5] = ["main", "__main__", "index", "solution", "sol"];
/// Of each file, for finding how the files refer to each other.
const LONGEST_READ: u64 = 1 << 18;
const MOST_SOURCES: usize = 500;

/// A file that may be part of a program.
struct Part<'a> {
    owned: &'a Owned,
    path: &'a Path,
    kind: Kind<'a>,
    text: String,
    problem: Option<usize>,
    /// How its own name fits that problem.
    fit: Option<Fit>,
    is_used: bool,
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Source(&'a Language),
    Script,
    /// A header, or one of `PROJECT_FILES`.
    Support,
}

impl Part<'_> {
    fn name(&self) -> &str {
        self.owned.inner.last().map_or("", String::as_str)
    }

    /// Without its extension, and without the number of a copy.
    fn base_name(&self) -> &str {
        copy_number(stem(self.name())).0
    }

    fn is_in(&self, language: &Language) -> bool {
        matches!(self.kind, Kind::Source(own) if own.id == language.id)
    }

    /// Whether the text has `word` with no letter or digit next to it, and then gives what follows.
    fn after<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        text.match_indices(word).filter_map(move |(at, _)| {
            let rest = &text[at + word.len()..];
            (!text[..at].ends_with(is_letter) && !rest.starts_with(is_letter)).then_some(rest)
        })
    }

    fn has_main_function(&self) -> bool {
        Self::after(&self.text, "main").any(|rest| rest.trim_start().starts_with('('))
    }

    /// Whether a line that brings in other files names `other`.
    fn imports(&self, other: &Self) -> bool {
        let is_import = |line: &&str| {
            ["import", "include", "require", "mod "].iter().any(|word| line.contains(word))
        };
        self.text
            .lines()
            .filter(is_import)
            .any(|line| Self::after(line, other.base_name()).next().is_some())
    }

    fn mentions(&self, other: &Self) -> bool {
        let is_class = matches!(self.kind, Kind::Source(language) if language.class_files);
        self.imports(other)
            || is_class && Self::after(&self.text, other.base_name()).next().is_some()
    }

    /// Each rule with what it says of a winner. The first on which two candidates differ decides.
    fn merits(&self) -> [(u64, &'static str); 6] {
        let is_usual = USUAL_NAMES.contains(&&*folded(self.base_name()));
        [
            (matches!(self.kind, Kind::Source(_)).into(), "a source comes before a script"),
            ((self.fit >= Some(Fit::Copy)).into(), "it has the problem's name"),
            (
                u64::from(self.fit.is_some()) * 2 + u64::from(is_usual),
                "its name is more like a solution's",
            ),
            (self.owned.upload, "it was uploaded later"),
            (copy_number(stem(self.name())).1.into(), "it is the later copy"),
            (u64::MAX - self.owned.inner.len() as u64, "it is in a higher folder"),
        ]
    }
}

impl<'a> Intake<'a> {
    pub(super) fn choose(&self, owner: Owner, ungraded: &mut Vec<Ungraded>) -> Result<Contestant> {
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
                    Some(part) => parts.push(part),
                    None => pass_over(owned, "it is no source in a known language".into()),
                },
            }
        }
        let mut picks = Vec::new();
        for problem in 0..self.problems.len() {
            let mut candidates = candidates(&parts, problem);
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
            for &rival in rivals {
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
            let members = program(&parts, winner, &candidates);
            picks.push(Some(Pick { choice, ..self.pick(&parts, &members) }));
            members.iter().chain(rivals).for_each(|&index| parts[index].is_used = true);
        }
        for part in parts.iter().filter(|part| !part.is_used) {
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
            None if is_runnable_script(path) => Kind::Script,
            None => return Ok(None),
        };
        let own = problem_named(stem(name), &self.problems).filter(|_| !owned.is_named_for_owner);
        let named: Vec<_> = folders
            .iter()
            .filter_map(|folder| problem_named(folder, &self.problems))
            .chain(own)
            .collect();
        let by_name = named
            .iter()
            .find(|(_, fit)| *fit >= Fit::Copy)
            .or(named.last())
            .map(|(index, _)| *index);
        let problem = owned.problem.or(by_name).or((self.problems.len() == 1).then_some(0));
        // One that cannot be read is still the contestant's program, and fails when it is built.
        let text =
            Data::File { path: path.into(), text: true }.head(LONGEST_READ).unwrap_or_default();
        let fit = own.filter(|(index, _)| Some(*index) == problem).map(|(_, fit)| fit);
        Ok(Some(Part {
            owned,
            path,
            kind,
            text: String::from_utf8_lossy(&text).into(),
            problem,
            fit,
            is_used: false,
        }))
    }

    /// The first of `members` is the main file.
    fn pick(&self, parts: &[Part], members: &[usize]) -> Pick {
        let main = &parts[members[0]];
        let folder = |index: usize| &parts[index].owned.inner[..parts[index].owned.inner.len() - 1];
        let is_shared = |depth: &usize| {
            members.iter().all(|&index| folder(index).starts_with(&folder(members[0])[..*depth]))
        };
        let shared = (0..=folder(members[0]).len()).take_while(is_shared).last().unwrap_or(0);
        let file = |&index: &usize| {
            let part = &parts[index];
            // Other files know `util-1.h` as `util.h`.
            let is_renamed = index != members[0]
                && !members.iter().any(|&other| parts[other].text.contains(stem(part.name())));
            let name = if is_renamed {
                part.name().replacen(stem(part.name()), part.base_name(), 1)
            } else {
                part.name().into()
            };
            (folder(index)[shared..].iter().collect::<PathBuf>().join(name), part.path.to_owned())
        };
        let is_told = |language: &Language| {
            members.len() > 1 || self.language.is_some_and(|forced| forced.id == language.id)
        };
        Pick {
            shown: main.owned.file.shown.clone(),
            files: members.iter().map(file).collect(),
            language: match main.kind {
                Kind::Source(language) if is_told(language) => Some(language.id.clone()),
                _ => None,
            },
            choice: None,
            is_late: main.owned.is_late,
        }
    }
}

/// The files that could each start a program for the problem, in alphabetical order.
fn candidates(parts: &[Part], problem: usize) -> Vec<usize> {
    let own = || {
        (0..parts.len()).filter(|&index| {
            parts[index].problem == Some(problem) && !matches!(parts[index].kind, Kind::Support)
        })
    };
    let starts = |&index: &usize| {
        let part = &parts[index];
        let Kind::Source(language) = part.kind else { return true };
        let mut others = own()
            .filter(|&other| other != index)
            .map(|other| &parts[other])
            .filter(|other| other.is_in(language));
        let is_helper =
            others.any(|other| other.base_name() != part.base_name() && other.mentions(part));
        match language.is_interpreted() {
            true => !is_helper && part.name() != "__init__.py",
            false => {
                part.has_main_function()
                    || part.fit.is_some()
                        && !is_helper
                        && !own().any(|other| parts[other].has_main_function())
            }
        }
    };
    let starting: Vec<usize> = own().filter(starts).collect();
    if starting.is_empty() { own().collect() } else { starting }
}

/// The file `main`, and then the files that go with it.
fn program(parts: &[Part], main: usize, candidates: &[usize]) -> Vec<usize> {
    let mut members = vec![main];
    let Kind::Source(language) = parts[main].kind else { return members };
    let (problem, folder) = (parts[main].problem, |part: &Part| {
        part.owned.inner[..part.owned.inner.len() - 1].to_vec()
    });
    let is_part = |index: usize, members: &[usize]| {
        let part = &parts[index];
        let is_mentioned = || members.iter().any(|&member| parts[member].mentions(part));
        let is_a_copy = |&member: &usize| {
            let other = &parts[member];
            folder(other) == folder(part)
                && other.base_name() == part.base_name()
                && Path::new(other.name()).extension() == Path::new(part.name()).extension()
        };
        let is_free = !candidates.contains(&index)
            && !members.iter().any(is_a_copy)
            && !part.owned.is_named_for_owner
            && (part.problem.is_none() || part.problem == problem);
        is_free
            && match part.kind {
                Kind::Support if PROJECT_FILES.contains(&part.name()) => {
                    folder(&parts[main]).starts_with(&folder(part))
                }
                Kind::Support => {
                    has_extension(part.name().as_ref(), &language.headers) && is_mentioned()
                }
                Kind::Source(_) if !part.is_in(language) => false,
                // Another program's folder, or a draft of this one, is no part of it.
                Kind::Source(_) => {
                    is_mentioned()
                        || part.problem == problem
                            && part.fit.is_none()
                            && folder(part).starts_with(&folder(&parts[main]))
                }
                Kind::Script => false,
            }
    };
    // Of two copies, the later one is taken.
    let mut order: Vec<usize> = (0..parts.len()).collect();
    order.sort_by_key(|&index| {
        Reverse((parts[index].owned.upload, copy_number(stem(parts[index].name())).1))
    });
    while let Some(&next) =
        order.iter().find(|&&index| !members.contains(&index) && is_part(index, &members))
    {
        members.push(next);
    }
    members
}
