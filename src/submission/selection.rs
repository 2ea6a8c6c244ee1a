//! The outcome of `select`: the best candidates, and the reasons why the other files were not chosen.

use super::program::SelectedProgram;
use crate::model::{Error, Result};

/// The reason that is given when no rule tells two files apart.
pub(super) const ALPHABETICAL: &str = "it is first in alphabetical order";

#[derive(Clone, Default)]
pub struct Selection {
    /// The best program, or several that no rule tells apart, in alphabetical order. It is empty
    /// if the files hold no program.
    pub best: Vec<Candidate>,
    /// The other files that could start a program, with the reason why each one lost.
    pub(super) beaten: Vec<(MainFile, &'static str)>,
    /// What became of each submitted file, in the order in which the files were given.
    pub statuses: Vec<FileStatus>,
}

/// A program that could be made from the submitted files.
#[derive(Clone)]
pub struct Candidate {
    pub main: MainFile,
    /// The indexes of the submitted files that are sources or headers of this program.
    pub used_files: Vec<usize>,
    /// The names of those files other than the main one, relative to their common folder.
    pub companions: Vec<String>,
    pub(super) program: Result<SelectedProgram>,
}

impl Candidate {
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
    pub label: String,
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
    pub tie_break: TieBreak,
}

impl Choice {
    pub const FIRST: Self = Self { index: 0, tie_break: TieBreak::Alphabetical };
}

/// How one of several equally ranked candidates was chosen.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TieBreak {
    /// There are no samples, or they showed no difference and no candidate passed them all.
    Alphabetical,
    /// It did better on the samples than any other.
    Samples,
    /// It is the first of several that passed all the samples.
    FirstToPassSamples,
    /// The samples will decide, but they have not been run, as in `grade --dry-run`.
    Undecided,
}

impl TieBreak {
    fn reason(self) -> &'static str {
        match self {
            Self::Alphabetical => ALPHABETICAL,
            Self::Samples => "it does better on the samples",
            Self::FirstToPassSamples => "it is the first of those that pass the samples",
            Self::Undecided => "undecided until the samples are run",
        }
    }
}

impl Selection {
    /// Returns the selection for a program that was named outright, so that nothing was chosen.
    pub fn of_only(name: String, program: SelectedProgram) -> Self {
        let main = MainFile { index: 0, label: name.clone(), name };
        let only =
            Candidate { main, used_files: vec![0], companions: Vec::new(), program: Ok(program) };
        Self { best: vec![only], beaten: Vec::new(), statuses: vec![FileStatus::Considered] }
    }

    /// Returns the main files of all the programs that were not chosen, best first, each with the
    /// reason why the chosen one beat it.
    pub fn losers(&self, choice: Choice) -> Vec<(&MainFile, &'static str)> {
        let mut losers = Vec::new();
        for (index, candidate) in self.best.iter().enumerate() {
            if index != choice.index {
                losers.push((&candidate.main, choice.tie_break.reason()));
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
        let name = if has_same_name { &runner_up.label } else { &runner_up.name };
        let more = match losers.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        Some(match choice.tie_break {
            TieBreak::Undecided if self.best.len() > 1 => {
                format!("tied with {name}{more}: {reason}")
            }
            _ => format!("chosen over {name}{more}: {reason}"),
        })
    }
}
