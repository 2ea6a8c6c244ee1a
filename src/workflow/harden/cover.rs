//! Chooses the fewest of the failing inputs that together close all the holes.

use std::collections::HashMap;
use std::time::Instant;

use super::pool::key_of;
use super::proof::Proof;
use super::trial::{Trial, TrialOutcome};
use crate::judge::{Job, PreparedProblem};
use crate::model::{Diagnostic, Event, Result};

/// The search for a smaller cover ends after this many steps, and the best so far is taken.
const MAX_STEPS: usize = 100_000;

/// Returns, for each proof, the index of the proof whose input is to close its hole. There is none for
/// a failure of the reference, because that input has no answer. After `deadline`, no more programs are
/// run on the inputs of other holes.
pub fn choose_inputs(
    job: &Job,
    problem: &PreparedProblem,
    proofs: &[Proof],
    deadline: Instant,
) -> Result<Vec<Option<usize>>> {
    let closable: Vec<usize> =
        (0..proofs.len()).filter(|&index| !proofs[index].is_of_reference()).collect();
    // Of the proofs that have the same input, the first stands for them all.
    let mut first_with_key = HashMap::new();
    let mut own_inputs = Vec::new();
    for &index in &closable {
        let draft = &proofs[index].input.draft;
        own_inputs
            .push(*first_with_key.entry(key_of(&draft.input, &draft.settings)?).or_insert(index));
    }
    let mut inputs: Vec<usize> = first_with_key.into_values().collect();
    inputs.sort_by_key(|&index| (proofs[index].input.draft.input.size(), index));

    let closers_of = |(): &mut (), hole: usize| {
        let mut closers = Vec::new();
        let Some(subject) = &proofs[closable[hole]].subject else { return Ok(closers) };
        let mut trial = Trial::new(job, problem, subject);
        for &input in &inputs {
            let mut fails = || -> Result<bool> {
                let outcome = trial.run(&proofs[input].input.test)?;
                Ok(matches!(outcome, TrialOutcome::Fails(_) | TrialOutcome::OriginalFails(_)))
            };
            // The second run rules out most failures that come by chance.
            if input == own_inputs[hole] || (Instant::now() < deadline && fails()? && fails()?) {
                closers.push(input);
            }
        }
        Ok(closers)
    };
    let closers = job.parallel_map(closable.len(), || (), closers_of, |_| false)?;
    if Instant::now() >= deadline {
        let message =
            "choosing the tests ran out of time, so fewer of them may close the holes too";
        job.emit(Event::warning(Diagnostic::new(message)));
    }
    let cover = smallest_cover(&closers);
    let mut chosen = vec![None; proofs.len()];
    for (hole, &index) in closable.iter().enumerate() {
        let mut own_first = [own_inputs[hole]].into_iter().chain(closers[hole].iter().copied());
        chosen[index] = own_first.find(|input| cover.contains(input));
    }
    Ok(chosen)
}

/// Returns the fewest inputs of which each list in `closers` has one. No list may be empty.
fn smallest_cover(closers: &[Vec<usize>]) -> Vec<usize> {
    let mut search = CoverSearch { chosen: Vec::new(), best: None, steps: 0 };
    search.cover(closers.iter().map(Vec::as_slice).collect());
    search.best.unwrap_or_default()
}

/// A branch-and-bound search. It tries the inputs that close the most holes first, so its first result
/// is a greedy one.
struct CoverSearch {
    chosen: Vec<usize>,
    best: Option<Vec<usize>>,
    steps: usize,
}

impl CoverSearch {
    /// `open` has the closers of each hole that `chosen` leaves open.
    fn cover(&mut self, open: Vec<&[usize]>) {
        let Some(hardest) = open.iter().min_by_key(|closers| closers.len()) else {
            self.best = Some(self.chosen.clone());
            return;
        };
        let mut options = hardest.to_vec();
        options.sort_by_cached_key(|input| {
            open.iter().filter(|closers| !closers.contains(input)).count()
        });
        for input in options {
            self.steps += 1;
            if self
                .best
                .as_ref()
                .is_some_and(|best| self.chosen.len() + 1 >= best.len() || self.steps > MAX_STEPS)
            {
                return;
            }
            self.chosen.push(input);
            self.cover(open.iter().copied().filter(|closers| !closers.contains(&input)).collect());
            self.chosen.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input_format::Random;

    #[test]
    fn the_cover_is_as_small_as_that_of_trying_every_subset() {
        for seed in 0..300 {
            let random = &mut Random::new(seed, 0);
            let mut some_inputs = || (0..=random.below(3)).map(|_| random.below(8)).collect();
            let closers: Vec<Vec<usize>> = (0..12).map(|_| some_inputs()).collect();
            let covers = |set: u32| {
                closers.iter().all(|own| own.iter().any(|input| set & (1 << input) != 0))
            };
            let fewest = (0..256).filter(|&set| covers(set)).map(u32::count_ones).min();
            let cover = smallest_cover(&closers);
            assert!(covers(cover.iter().map(|input| 1 << input).sum()), "{closers:?}");
            assert_eq!(Some(cover.len() as u32), fewest, "{closers:?}");
        }
    }
}
