//! Decides what each thread does next. There are four kinds of work, and the one that is furthest below
//! its share of the time goes first. Within a kind, the program that has had the least time goes first,
//! so one that compiles and runs quickly gets more mutants and more inputs.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::findings::{MutantCounts, ProgramCounts};
use super::inputs::NewTest;
use super::pool::Pool;
use super::subject::{Original, PlannedMutant, Subject};
use crate::model::TestResult;

/// For each failure, this much time is kept for shrinking, up to a quarter of all the time. An input
/// that is short already needs far less.
const SHRINKING_TIME: Duration = Duration::from_secs(3);
const SHORT_INPUT_BYTES: u64 = 32;

#[derive(Clone, Copy)]
pub enum Work {
    Judging,
    Mutating,
    MakingInputs,
    Stressing,
}

impl Work {
    fn share(self) -> u32 {
        match self {
            Self::Mutating => 4,
            Self::Stressing => 3,
            Self::Judging | Self::MakingInputs => 2,
        }
    }
}

pub enum Task {
    /// Judge the candidate at this index on the tests.
    Judge(usize),
    /// Compile a mutant, and judge it on the tests.
    Mutate(Arc<Original>, PlannedMutant),
    MakeInputs,
    Stress(Suspect),
}

/// A program that passes every test, and has not failed on a new input so far.
pub struct Suspect {
    pub subject: Arc<Subject>,
    /// The index in the pool of the first input that it has not been run on.
    pub next_input: usize,
    /// The time that it has been run for, divided by its `priority`.
    pub weighted_time: Duration,
    /// It gets this many times as much time as a mutant does.
    pub priority: u32,
}

impl Suspect {
    pub fn new(subject: Subject, priority: u32) -> Self {
        Self { subject: subject.into(), next_input: 0, weighted_time: Duration::ZERO, priority }
    }
}

pub struct Failure {
    pub subject: Arc<Subject>,
    pub input_index: usize,
    pub input: Arc<NewTest>,
    pub result: Box<TestResult>,
}

/// The mutants of one original that are still to be made.
pub struct MutantQueue {
    pub original: Arc<Original>,
    pub planned: VecDeque<PlannedMutant>,
    pub time: Duration,
}

pub struct Schedule {
    started: Instant,
    time: Duration,
    candidate_count: usize,
    next_candidate: usize,
    /// The time that has been spent on each kind of `Work`.
    spent: [Duration; 4],
    pub queues: Vec<MutantQueue>,
    /// A suspect is not in this list while it is being run.
    pub suspects: Vec<Suspect>,
    pub failures: Vec<Failure>,
    pub programs: ProgramCounts,
    pub mutants: MutantCounts,
}

impl Schedule {
    pub fn new(candidate_count: usize, time: Duration) -> Self {
        Self {
            started: Instant::now(),
            time,
            candidate_count,
            next_candidate: 0,
            spent: Default::default(),
            queues: Vec::new(),
            suspects: Vec::new(),
            failures: Vec::new(),
            programs: ProgramCounts { not_reached: candidate_count, ..ProgramCounts::default() },
            mutants: MutantCounts::default(),
        }
    }

    /// Returns when the search is to end.
    pub fn deadline(&self) -> Instant {
        let time_to_shrink = |failure: &Failure| {
            let is_short = failure.input.draft.input.size() <= SHORT_INPUT_BYTES;
            if is_short { SHRINKING_TIME / 8 } else { SHRINKING_TIME }
        };
        let kept: Duration = self.failures.iter().map(time_to_shrink).sum();
        self.started + self.time - kept.min(self.time / 4)
    }

    pub fn charge(&mut self, work: Work, time: Duration) {
        self.spent[work as usize] += time;
    }

    /// Returns `None` if there is nothing to do until a task that is under way has ended.
    pub fn next_task(&mut self, pool: &Pool) -> Option<(Work, Task)> {
        let pool_size = pool.size();
        let has_inputs_left = |suspect: &Suspect| suspect.next_input < pool_size;
        // A survivor that came at the very end could not be tried on any input.
        let has_time_for_more = Instant::now() + self.time / 16 < self.deadline();
        let has_mutants = |queue: &MutantQueue| !queue.planned.is_empty();
        let is_possible = |work: &Work| match work {
            Work::Judging => self.next_candidate < self.candidate_count,
            Work::Mutating => has_time_for_more && self.queues.iter().any(has_mutants),
            Work::MakingInputs => {
                !pool.is_exhausted() && !self.suspects.iter().all(has_inputs_left)
            }
            Work::Stressing => self.suspects.iter().any(has_inputs_left),
        };
        let all = [Work::Judging, Work::Mutating, Work::MakingInputs, Work::Stressing];
        let work = all
            .into_iter()
            .filter(is_possible)
            .min_by_key(|&work| self.spent[work as usize] / work.share())?;
        let task = match work {
            Work::Judging => {
                self.next_candidate += 1;
                Task::Judge(self.next_candidate - 1)
            }
            Work::Mutating => {
                let queue = self
                    .queues
                    .iter_mut()
                    .filter(|queue| has_mutants(queue))
                    .min_by_key(|queue| queue.time)?;
                Task::Mutate(queue.original.clone(), queue.planned.pop_front()?)
            }
            Work::MakingInputs => Task::MakeInputs,
            Work::Stressing => {
                let ready = self
                    .suspects
                    .iter()
                    .enumerate()
                    .filter(|(_, suspect)| has_inputs_left(suspect));
                let (index, _) = ready.min_by_key(|(_, suspect)| suspect.weighted_time)?;
                Task::Stress(self.suspects.remove(index))
            }
        };
        Some((work, task))
    }

    /// Keeps only the earliest failure of each subject.
    pub fn add_failure(&mut self, failure: Failure) {
        match self
            .failures
            .iter_mut()
            .find(|known| known.subject.order() == failure.subject.order())
        {
            Some(known) if failure.input_index < known.input_index => *known = failure,
            Some(_) => {}
            None => self.failures.push(failure),
        }
    }
}
