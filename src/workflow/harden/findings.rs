//! What `harden` returns.

use crate::mutation::Change;
use crate::workflow::stress::Finding;

pub struct Hardened {
    pub seed: u64,
    pub programs: ProgramCounts,
    pub mutants: MutantCounts,
    pub inputs: InputCounts,
    /// Those of programs that were not changed come first.
    pub holes: Vec<Hole>,
}

impl Hardened {
    /// Returns how many mutants passed every test, and are not known to fail on any input.
    pub fn surviving_mutants(&self) -> usize {
        let in_holes = self.holes.iter().filter(|hole| hole.change.is_some()).count();
        self.mutants.made - self.mutants.killed - in_holes
    }
}

/// A program that passes every test, with a valid input on which it fails.
pub struct Hole {
    pub program: String,
    /// It is `None` if the program fails as it is.
    pub change: Option<Change>,
    pub finding: Finding,
    /// The test of a package under whose flags the input was validated and judged.
    pub like_test: Option<String>,
    /// Whether the program is the reference, so that the input has no answer and cannot be a test.
    pub lacks_answer: bool,
    /// Whether the program is labelled as correct, so that the reference may be the one that is wrong.
    pub is_disputed: bool,
    /// If tests were to be chosen, the index of the hole whose input is to close this one.
    pub closed_by: Option<usize>,
}

/// What became of the solutions or the submissions.
#[derive(Clone, Copy, Default)]
pub struct ProgramCounts {
    pub accepted: usize,
    pub rejected: usize,
    /// These could not be used, and a warning says why.
    pub skipped: usize,
    pub not_reached: usize,
}

#[derive(Clone, Copy, Default)]
pub struct MutantCounts {
    /// These compiled, and ran until they had failed a test or passed them all.
    pub made: usize,
    pub killed: usize,
    /// These are the killed ones that were stopped before the time limit, for being far slower than
    /// their original.
    pub cut_short: usize,
    /// There was no time for these. Some of them may not compile.
    pub not_reached: usize,
    /// The fewest new inputs that any survivor was run on.
    pub fewest_inputs: Option<usize>,
}

#[derive(Clone, Default)]
pub struct InputCounts {
    /// These are valid, have an answer, and differ from each other and from the tests.
    pub usable: usize,
    /// The size in bytes of the largest of those.
    pub largest: u64,
    /// These were invalid, or the reference gave no answer to them.
    pub skipped: usize,
    /// Why one of those was skipped.
    pub skip_reason: String,
    /// Whether the search gave up on finding any more.
    pub is_exhausted: bool,
}
