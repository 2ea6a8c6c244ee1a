//! The new inputs with their answers, which all the programs share. Threads make them in any order,
//! but they are added in the order of their runs, so a seed gives the same list with any number of jobs.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;

use super::findings::InputCounts;
use super::inputs::{Checked, Inputs, NewTest};
use crate::judge::{Runner, TestWorker};
use crate::model::units::{KIB, MIB};
use crate::model::{Context, Data, Digest, Error, Result};
use crate::problem::TestSettings;

/// Once the inputs and answers take this much memory, only small ones are added.
const MAX_BYTES: u64 = 256 * MIB;
const SMALL_INPUT: u64 = 4 * KIB;
/// After this many runs in a row without a new input, there are taken to be no more. The second number
/// is for runs that start a program.
const MAX_FRUITLESS_RUNS: usize = 20_000;
const MAX_FRUITLESS_COSTLY_RUNS: usize = 2000;

/// What one run gave. It is `None` for an input that was already known.
type Made = Option<(Option<Digest>, Checked)>;

#[derive(Default)]
struct State {
    tests: Vec<Arc<NewTest>>,
    /// The first input on which the reference fails.
    reference_failure: Option<Arc<NewTest>>,
    /// The keys of the problem's tests, and of the inputs of the runs that have been added.
    known: HashSet<Digest>,
    started_runs: usize,
    added_runs: usize,
    /// The runs that have ended before an earlier one.
    waiting: BTreeMap<usize, Made>,
    fruitless_runs: usize,
    bytes: u64,
    counts: InputCounts,
    /// Whether any run has given a valid input, even one that is a test already.
    has_made_valid_input: bool,
}

pub struct Pool {
    state: Mutex<State>,
    test_keys: HashSet<Digest>,
    max_fruitless_runs: usize,
}

/// Returns a digest of all that decides whether an input is valid, and how a program does on it.
pub fn key_of(input: &Data, settings: &TestSettings) -> Result<Digest> {
    let input = input.digest().or_system_error(|| "cannot read an input")?;
    Ok(Digest::of_key(&(input, settings.digest(), &settings.validations)))
}

impl Pool {
    pub fn new(inputs: &Inputs) -> Result<Self> {
        let tests = inputs.problem.tests().iter();
        let test_keys: HashSet<Digest> =
            tests.map(|test| key_of(test.input()?, &test.test_settings)).collect::<Result<_>>()?;
        let max_fruitless_runs =
            if inputs.are_costly() { MAX_FRUITLESS_COSTLY_RUNS } else { MAX_FRUITLESS_RUNS };
        let state = State { known: test_keys.clone(), ..State::default() }.into();
        Ok(Self { state, test_keys, max_fruitless_runs })
    }

    pub fn get(&self, index: usize) -> Option<Arc<NewTest>> {
        self.state.lock().tests.get(index).cloned()
    }

    pub fn size(&self) -> usize {
        self.state.lock().tests.len()
    }

    pub fn is_exhausted(&self) -> bool {
        self.state.lock().counts.is_exhausted
    }

    pub fn reference_failure(&self) -> Option<Arc<NewTest>> {
        self.state.lock().reference_failure.clone()
    }

    pub fn counts(&self) -> InputCounts {
        let state = self.state.lock();
        InputCounts { usable: state.tests.len(), ..state.counts.clone() }
    }

    /// Fails if inputs were made, and not one of them could be used.
    pub fn require_valid_input(&self) -> Result<()> {
        let state = self.state.lock();
        if state.has_made_valid_input || state.counts.skipped == 0 {
            return Ok(());
        }
        Err(Error::fault(format!("no input could be tried: {}", state.counts.skip_reason)))
    }

    /// Does the next run, which may or may not add an input.
    pub fn make_one<'a>(
        &self,
        inputs: &'a Inputs<'a>,
        worker: &mut TestWorker,
        generator: &mut Option<Runner<'a>>,
    ) -> Result<()> {
        let run = {
            let mut state = self.state.lock();
            state.started_runs += 1;
            state.started_runs - 1
        };
        let made = match inputs.make(run, generator)? {
            Err(reason) => Some((None, Checked::Skipped(reason))),
            Ok(mut draft) => {
                let key = key_of(&draft.input, &draft.settings)?;
                let is_wanted = {
                    let mut state = self.state.lock();
                    state.has_made_valid_input |= self.test_keys.contains(&key);
                    !state.known.contains(&key)
                        && (state.bytes < MAX_BYTES || draft.input.size() <= SMALL_INPUT)
                };
                if is_wanted && matches!(draft.input, Data::Spooled(_)) {
                    draft.input = draft
                        .input
                        .head(u64::MAX)
                        .or_system_error(|| "cannot read an input")?
                        .into();
                }
                is_wanted
                    .then(|| inputs.check(worker, draft))
                    .transpose()?
                    .map(|checked| (Some(key), checked))
            }
        };
        if matches!(made, Some((_, Checked::TooLargeForReference))) {
            inputs.stay_below(run);
        }
        let state = &mut *self.state.lock();
        state.waiting.insert(run, made);
        while !state.counts.is_exhausted
            && let Some(made) = state.waiting.remove(&state.added_runs)
        {
            state.add(made);
            state.counts.is_exhausted = state.fruitless_runs >= self.max_fruitless_runs;
        }
        Ok(())
    }
}

impl State {
    fn add(&mut self, made: Made) {
        self.added_runs += 1;
        self.fruitless_runs += 1;
        let Some((key, checked)) = made else { return };
        if key.is_some_and(|key| !self.known.insert(key)) {
            return;
        }
        self.has_made_valid_input |= matches!(checked, Checked::Valid(_));
        let skip_reason = match checked {
            Checked::TooLargeForReference => "the reference passed its limits".into(),
            Checked::Skipped(reason) => reason,
            Checked::Valid(new) => match &new.reference_failure {
                Some(failure) => {
                    self.reference_failure.get_or_insert_with(|| new.clone());
                    failure.message.clone()
                }
                None => {
                    let size = new.draft.input.size();
                    self.bytes += size + new.test.answer.data().map_or(0, Data::size);
                    self.counts.largest = self.counts.largest.max(size);
                    self.fruitless_runs = 0;
                    self.tests.push(new);
                    return;
                }
            },
        };
        self.counts.skipped += 1;
        self.counts.skip_reason = skip_reason;
    }
}
