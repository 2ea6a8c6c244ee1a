//! Chooses among a submission's candidates by building and running them. The hidden tests are never
//! used for this, or handing in several programs would raise a score.

use super::calls::defines_something_called;
use super::compile::{CompiledSubmission, compile_for_tests};
use super::job::Job;
use super::prepared::PreparedProblem;
use super::probe::{Behaviour, probe};
use super::submission_run::{JudgeOptions, judge_compiled};
use crate::model::{Error, Result, Verdict};
use crate::problem::Test;
use crate::program::{Build, why_script_is_refused};
use crate::submission::{Choice, ChoiceBasis, SelectedProgram, Selection};

/// What was found by trying one candidate.
struct Trial {
    compiled: CompiledSubmission,
    samples_passed: usize,
    passes_all_samples: bool,
    behaviour: Behaviour,
}

impl Trial {
    fn index(&self) -> usize {
        self.compiled.choice.index
    }

    /// Returns whether it ends well without doing any work. A program that does not compile or that
    /// crashes is not idle, because it may well be the attempt at the problem.
    fn is_idle(&self) -> bool {
        matches!(self.behaviour, Behaviour::DoesNothing | Behaviour::IgnoresInput)
    }
}

/// Compiles the candidate that is to be judged. They are tried in the order of their ranks, until
/// no later one could win.
pub fn compile_best_candidate(
    job: &Job,
    problem: &PreparedProblem,
    name: &str,
    selection: &Selection,
) -> Result<CompiledSubmission> {
    let compile = |index: usize| {
        let selected = selection.best[index].program()?;
        let build = match why_script_is_refused(selected, &problem.definition().build_rules) {
            Some(log) => Build::failed(None, log),
            None => compile_for_tests(
                job,
                selected,
                problem.definition(),
                problem.unreadable_folders(),
            )?,
        };
        CompiledSubmission::new(name, selected, Choice { index, ..Choice::FIRST }, build)
    };
    if selection.best.len() == 1 {
        return compile(0);
    }
    let on_samples = with_only_samples(problem);
    let firm_rank = |index: usize| &selection.best[index].rank.firm;
    let is_as_good_as_can_be =
        |trial: &Trial| !trial.is_idle() && trial.samples_passed == on_samples.tests().len();
    let mut trials: Vec<Trial> = Vec::new();
    let mut missing_toolchain = None;
    for (index, candidate) in selection.best.iter().enumerate() {
        let outranks_it = |trial: &&Trial| is_clearly_before(selection, trial.index(), index);
        if trials.iter().filter(outranks_it).any(is_as_good_as_can_be) {
            break;
        }
        match candidate.program().and_then(|program| job.engine.builder.fingerprint(program)) {
            Ok(_) => {
                trials.push(try_candidate(job, &on_samples, candidate.program()?, compile(index)?)?)
            }
            // Its files cannot be handed to a compiler, so it loses to any other candidate.
            Err(Error::Invalid(_)) => {}
            Err(error) => missing_toolchain = missing_toolchain.or(Some((index, error))),
        }
    }
    if trials.is_empty() {
        return missing_toolchain.map_or_else(|| compile(0), |(_, error)| Err(error));
    }
    let best_behaviour = trials.iter().map(|trial| trial.behaviour).max();
    let yields = |trial: &Trial| selection.best[trial.index()].rank.yields();
    let is_outdone = |trial: &Trial| {
        let names_the_problem = selection.best[trial.index()].rank.names_the_problem;
        let is_broken_helper = trial.behaviour == Behaviour::Fails && !names_the_problem;
        let does_better = |rival: &Trial| {
            rival.samples_passed > trial.samples_passed
                || (is_broken_helper && rival.behaviour == Behaviour::Works)
        };
        !yields(trial) && trials.iter().filter(|rival| yields(rival)).any(does_better)
    };
    // A candidate in a `secondary` language only wins against the others by doing better.
    let outdone: Vec<usize> = trials.iter().filter(|it| is_outdone(it)).map(Trial::index).collect();
    // The sort is stable, so candidates that do equally well stay in the order of their ranks.
    trials.sort_by_key(|trial| {
        let firm_rank = firm_rank(trial.index());
        let is_ruled_out = outdone.contains(&trial.index())
            || (trial.is_idle() && best_behaviour > Some(trial.behaviour.max(Behaviour::Fails)));
        std::cmp::Reverse((!is_ruled_out, firm_rank, trial.samples_passed, trial.behaviour))
    });
    let basis = basis_of_choice(selection, &trials);
    let mut best = trials.swap_remove(0);
    // A candidate that this machine cannot build might have won.
    if let Some((index, error)) = missing_toolchain {
        let rank_of_best = (firm_rank(best.index()), best.passes_all_samples);
        let absent = &selection.best[index].rank;
        // Although it is in a `secondary` language, its name says that it is the one that was meant.
        let is_meant = absent.yields()
            && absent.names_the_problem
            && !selection.best[best.index()].rank.names_the_problem;
        let can_be_outdone =
            best.samples_passed < on_samples.tests().len() || best.behaviour != Behaviour::Works;
        if rank_of_best <= (firm_rank(index), false) || (is_meant && can_be_outdone) {
            return Err(error);
        }
    }
    best.compiled.choice.basis = basis;
    Ok(best.compiled)
}

/// Returns whether the names leave no doubt that one candidate, and not the other, was meant.
fn is_clearly_before(selection: &Selection, first: usize, second: usize) -> bool {
    let (first, second) = (&selection.best[first].rank, &selection.best[second].rank);
    if second.yields() && !first.yields() {
        return first.names_the_problem || !second.names_the_problem;
    }
    // Of `sum.c` and `sum_final.c`, either may be the version to judge.
    let is_doubtful = first.has_doubtful_name || second.names_the_problem;
    second.is_of_lower_kind_than(first) || (first.firm > second.firm && !is_doubtful)
}

/// Returns what put the first of `trials` before the others.
fn basis_of_choice(selection: &Selection, trials: &[Trial]) -> ChoiceBasis {
    let [best, runner_up, ..] = trials else { return ChoiceBasis::Names };
    let by_ranks = selection.basis_of_ranks(best.index(), runner_up.index());
    let firm_rank = |trial: &Trial| &selection.best[trial.index()].rank.firm;
    let has_best_names = trials[1..].iter().all(|other| firm_rank(other) < firm_rank(best));
    let is_a_real_rival = |other: &Trial| {
        firm_rank(other) < firm_rank(best)
            && !is_clearly_before(selection, best.index(), other.index())
            && (other.samples_passed, other.behaviour) >= (best.samples_passed, best.behaviour)
    };
    if trials.iter().any(|other| other.samples_passed > best.samples_passed) {
        ChoiceBasis::NamesAgainstSamples
    } else if trials.iter().any(is_a_real_rival) {
        ChoiceBasis::Guess
    } else if has_best_names {
        ChoiceBasis::Names
    } else if best.samples_passed > runner_up.samples_passed {
        ChoiceBasis::Samples
    } else if best.behaviour > runner_up.behaviour && !runner_up.is_idle() {
        ChoiceBasis::OtherFails
    } else if best.behaviour > runner_up.behaviour || firm_rank(best) != firm_rank(runner_up) {
        ChoiceBasis::Behaviour
    } else if best.passes_all_samples && by_ranks != ChoiceBasis::Names {
        ChoiceBasis::FirstToPassSamples
    } else {
        by_ranks
    }
}

/// Returns the problem with the samples that can be judged as they are, whichever tests the client
/// chose.
pub fn with_only_samples(problem: &PreparedProblem) -> PreparedProblem {
    let definition = problem.definition();
    let is_usable = |test: &&Test| {
        test.input.is_some() && (test.answer.data().is_some() || !definition.needs_answers())
    };
    let samples = definition.tests.iter().filter(|test| test.sample).filter(is_usable);
    problem.with_some_tests(samples.cloned().collect())
}

fn try_candidate(
    job: &Job,
    on_samples: &PreparedProblem,
    selected: &SelectedProgram,
    compiled: CompiledSubmission,
) -> Result<Trial> {
    let mut samples_passed = 0;
    if !on_samples.tests().is_empty() {
        let result =
            judge_compiled(&job.without_events(), on_samples, &compiled, JudgeOptions::default())?;
        // A judge error must not be what makes a candidate lose.
        if let Some(test) = result.tests.iter().find(|test| test.verdict == Verdict::JudgeError) {
            return Err(Error::fault(format!("test {}: {}", test.name, test.message)));
        }
        samples_passed =
            result.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count();
    }
    let passes_all_samples = samples_passed > 0 && samples_passed == on_samples.tests().len();
    let definition = on_samples.definition();
    let behaviour = match &compiled.build.program {
        None => Behaviour::DoesNotCompile,
        Some(_) if passes_all_samples => Behaviour::Works,
        // A program for function tests has no need to do anything when it is started.
        Some(_) if definition.build_rules.has_calls => {
            if defines_something_called(definition, selected) {
                Behaviour::Works
            } else {
                Behaviour::DoesNothing
            }
        }
        Some(program) => probe(job, definition, program)?,
    };
    Ok(Trial { compiled, samples_passed, passes_all_samples, behaviour })
}
