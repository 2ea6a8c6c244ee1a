//! The outcome of `select`: the best candidates, and the reasons why the other files were not chosen.

use super::program::SelectedProgram;
use super::ranking::{ALPHABETICAL, Rank};
use crate::model::{Error, Result};

#[derive(Clone, Default)]
pub struct Selection {
    /// The programs that may be the one to judge, in the order of their ranks. It is empty if the
    /// files hold no program.
    pub best: Vec<Candidate>,
    /// The other files that could start a program, with the reason why each one lost.
    pub(super) beaten: Vec<(MainFile, &'static str)>,
    /// The rank of the best program that is not in `best` only because there are too many.
    pub(super) first_untried: Option<Rank>,
    /// What became of each submitted file, in the order in which the files were given.
    pub statuses: Vec<FileStatus>,
}

/// A program that could be made from the submitted files.
#[derive(Clone)]
pub struct Candidate {
    pub main: MainFile,
    pub rank: Rank,
    /// The indexes of the submitted files that are sources or headers of this program.
    pub used_files: Vec<usize>,
    /// The names of those files other than the main one, relative to their common folder.
    pub companions: Vec<String>,
    pub(super) program: Result<SelectedProgram>,
}

impl Candidate {
    /// Returns a candidate that was selected on another machine. It has only what judging needs.
    #[cfg(feature = "server")]
    pub fn received(name: &str, rank: Rank, program: Result<SelectedProgram>) -> Self {
        let main = MainFile { index: 0, name: name.into(), display_name: name.into() };
        Self { main, rank, used_files: Vec::new(), companions: Vec::new(), program }
    }

    /// Returns the program, or the reason why its files cannot be handed to a compiler, such as
    /// being too large.
    pub fn program(&self) -> Result<&SelectedProgram> {
        self.program.as_ref().map_err(Error::clone)
    }
}

/// A file that could start a program.
#[derive(Clone)]
pub struct MainFile {
    /// Its index among the submitted files.
    pub index: usize,
    /// Its path within the submission.
    pub name: String,
    /// What reports call it.
    pub display_name: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileStatus {
    /// It is a source, a header or a script that was considered.
    Considered,
    /// It is a source or a script whose name fits none of the problems, or several of them.
    FitsNoProblem,
    /// The problem includes its own file of this name, which is used instead.
    ReplacedByIncludedFile,
    /// It comes after the first `MAX_SOURCES` sources.
    OverLimit,
    NotASource,
}

/// Which of `Selection::best` is judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub index: usize,
    pub basis: ChoiceBasis,
}

impl Choice {
    pub const FIRST: Self = Self { index: 0, basis: ChoiceBasis::Names };
}

/// What decided between a candidate and the next best. The variants are stored by `grade`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChoiceBasis {
    /// The firm ranking rules, or the imports.
    Names,
    /// The firm ranking rules, although another candidate passes more of the samples.
    NamesAgainstSamples,
    /// It did better on the samples.
    Samples,
    /// It reads its input or prints, and the other does not.
    Behaviour,
    /// The other does not compile, or crashes before it reads its input.
    OtherFails,
    /// It is the first of several that passed all the samples.
    FirstToPassSamples,
    /// Only the ranking rules that are guesses, or a name that is weak evidence.
    Guess,
    /// Nothing at all.
    Alphabetical,
    /// The samples will decide, but they have not been run, as in `grade --dry-run`.
    Undecided,
}

impl Selection {
    /// Returns the selection for a program that was named outright, so that nothing was chosen.
    pub fn of_only(name: String, program: SelectedProgram) -> Self {
        let only = Candidate {
            main: MainFile { index: 0, display_name: name.clone(), name },
            rank: Rank::default(),
            used_files: vec![0],
            companions: Vec::new(),
            program: Ok(program),
        };
        Self { best: vec![only], statuses: vec![FileStatus::Considered], ..Self::default() }
    }

    /// Makes the candidate at `index` the only one. The others lose for the given reason.
    pub fn keep_only(&mut self, index: usize, reason: &'static str) {
        let kept = self.best.remove(index);
        let rivals = std::mem::replace(&mut self.best, vec![kept]).into_iter();
        let beaten = std::mem::take(&mut self.beaten).into_iter().map(|(main, _)| main);
        self.beaten =
            rivals.map(|rival| rival.main).chain(beaten).map(|main| (main, reason)).collect();
        self.first_untried = None;
    }

    /// Returns on what basis the ranks alone put the candidate `winner` before `runner_up`.
    pub fn basis_of_ranks(&self, winner: usize, runner_up: usize) -> ChoiceBasis {
        let Some(other) = self.best.get(runner_up).map(|candidate| &candidate.rank) else {
            return ChoiceBasis::Names;
        };
        let own = &self.best[winner].rank;
        if own.reason_against(other) == ALPHABETICAL {
            ChoiceBasis::Alphabetical
        } else if own.firm == other.firm && own.is_importer == other.is_importer {
            ChoiceBasis::Guess
        } else {
            ChoiceBasis::Names
        }
    }

    /// Returns the main files of all the programs that were not chosen, best first, each with the
    /// reason why the chosen one beat it.
    pub fn losers(&self, choice: Choice) -> Vec<(&MainFile, &'static str)> {
        let own = &self.best[choice.index].rank;
        let reason_against = |loser: &Rank| match choice.basis {
            _ if own.firm > loser.firm => own.reason_against(loser),
            ChoiceBasis::Samples => "it does better on the samples",
            ChoiceBasis::FirstToPassSamples => "it is the first of those that pass the samples",
            ChoiceBasis::Undecided => "undecided until the samples are run",
            ChoiceBasis::Alphabetical if own.reason_against(loser) == ALPHABETICAL => ALPHABETICAL,
            ChoiceBasis::OtherFails => "the other crashes or does not compile",
            basis if basis == ChoiceBasis::Behaviour || own < loser => "the other reads no input",
            _ => own.reason_against(loser),
        };
        let mut losers = Vec::new();
        for (index, candidate) in self.best.iter().enumerate() {
            if index != choice.index {
                losers.push((&candidate.main, reason_against(&candidate.rank)));
            }
        }
        losers.extend(self.beaten.iter().map(|(main, reason)| (main, *reason)));
        losers
    }

    /// Returns a phrase such as "chosen over a.c: it is the later copy", or `None` if there was
    /// only one program to choose from.
    pub fn explain(&self, choice: Choice) -> Option<String> {
        let losers = self.losers(choice);
        let (runner_up, reason) = losers.first()?;
        // Two files from different parts of a download can have the same name.
        let has_same_name = runner_up.name == self.best[choice.index].main.name;
        let name = if has_same_name { &runner_up.display_name } else { &runner_up.name };
        let more = match losers.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        Some(match choice.basis {
            ChoiceBasis::Undecided => format!("tied with {name}{more}: {reason}"),
            ChoiceBasis::NamesAgainstSamples => {
                format!("chosen over {name}{more}: {reason}; but another file passes more samples")
            }
            _ => format!("chosen over {name}{more}: {reason}"),
        })
    }

    /// If the choice rests on a guess, returns a sentence that says so, for a person to review.
    pub fn doubt(&self, choice: Choice) -> Option<String> {
        let is_certain = match choice.basis {
            ChoiceBasis::Names | ChoiceBasis::Samples | ChoiceBasis::Undecided => true,
            ChoiceBasis::Behaviour => self.best[choice.index].rank.firm == self.best[0].rank.firm,
            _ => false,
        };
        let Candidate { main, rank, .. } = &self.best[choice.index];
        let is_as_likely =
            |other: &Rank| (&other.firm, other.is_importer) >= (&rank.firm, rank.is_importer);
        if self.first_untried.as_ref().is_some_and(is_as_likely) {
            return Some(format!(
                "{} was chosen, but there are too many candidates to try them all",
                main.name
            ));
        }
        let explanation = self.explain(choice).filter(|_| !is_certain)?;
        Some(format!("{} was {explanation}", main.name))
    }
}
