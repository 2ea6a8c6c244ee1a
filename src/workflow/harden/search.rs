//! Does the tasks of the schedule on all cores, until the time is up or nothing is left to do.

use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::candidates::{Candidate, Standing};
use super::findings::{MutantCounts, ProgramCounts};
use super::inputs::Inputs;
use super::pool::Pool;
use super::retry::retry_survivors;
use super::schedule::{Failure, MutantQueue, Schedule, Suspect, Task, Work};
use super::subject::{Original, PlannedMutant, Subject, sources_to_mutate};
use super::suite::{Suite, SuiteOutcome};
use super::trial::{Trial, TrialOutcome};
use crate::judge::{Job, Runner, TestWorker, compile_selection};
use crate::model::{Diagnostic, Error, Event, Result, Verdict};
use crate::submission::SelectedProgram;

/// The scheduler starts only as many of these threads as it has slots.
const MAX_THREADS: usize = 1024;
/// Making inputs, or running one program on them, gives way to other work after this long.
const TURN: Duration = Duration::from_millis(200);
/// Making inputs also gives way after this many new ones.
const INPUTS_PER_TURN: usize = 32;
/// A submission or a solution with a wrong label is far more likely to fail than a mutant is.
const PRIORITY_OF_DOUBTFUL: u32 = 4;

pub struct Searched {
    pub programs: ProgramCounts,
    pub mutants: MutantCounts,
    /// They are in the order in which reports list them.
    pub failures: Vec<Failure>,
    pub pool: Pool,
}

#[derive(Default)]
struct Threads {
    busy: usize,
    has_failed: bool,
}

struct Search<'a> {
    job: &'a Job,
    inputs: &'a Inputs<'a>,
    candidates: &'a [Candidate],
    seed: u64,
    suite: Suite<'a>,
    pool: Pool,
    schedule: Mutex<Schedule>,
    threads: Mutex<Threads>,
    task_ended: Condvar,
    judge_error_warning: Once,
}

pub fn search<'a>(
    job: &'a Job,
    inputs: &'a Inputs<'a>,
    candidates: &'a [Candidate],
    seed: u64,
    time: Duration,
) -> Result<Searched> {
    let search = Search {
        job,
        inputs,
        candidates,
        seed,
        suite: Suite::new(job, inputs.problem),
        pool: Pool::new(inputs)?,
        schedule: Schedule::new(candidates.len(), time).into(),
        threads: Mutex::default(),
        task_ended: Condvar::new(),
        judge_error_warning: Once::new(),
    };
    job.parallel_map(MAX_THREADS, || (), |(), _| search.work(), |()| false)?;
    search.pool.require_valid_input()?;
    let mut schedule = search.schedule.into_inner();
    retry_survivors(job, inputs.problem, &mut schedule, Instant::now() + time / 16)?;
    let Schedule { programs, mut mutants, mut failures, suspects, .. } = schedule;
    let survivors = suspects.iter().filter(|suspect| suspect.subject.mutant.is_some());
    mutants.fewest_inputs = survivors.map(|suspect| suspect.next_input).min();
    failures.sort_by_key(|failure| failure.subject.order());
    Ok(Searched { programs, mutants, failures, pool: search.pool })
}

impl<'a> Search<'a> {
    fn work(&self) -> Result<()> {
        let mut worker = TestWorker::new(self.job, self.inputs.problem);
        let mut generator = None;
        while let Some((work, task)) = self.wait_for_task() {
            let started = Instant::now();
            let outcome = self.job.cancellation().check().and_then(|()| match task {
                Task::Judge(index) => self.judge_candidate(index),
                Task::Mutate(original, planned) => self.judge_mutant(original, &planned),
                Task::MakeInputs => self.make_inputs(&mut worker, &mut generator),
                Task::Stress(suspect) => self.stress(suspect),
            });
            self.schedule.lock().charge(work, started.elapsed());
            let mut threads = self.threads.lock();
            threads.busy -= 1;
            threads.has_failed |= outcome.is_err();
            self.task_ended.notify_all();
            outcome?;
        }
        Ok(())
    }

    /// Returns `None` when the search is over.
    fn wait_for_task(&self) -> Option<(Work, Task)> {
        let mut threads = self.threads.lock();
        while !threads.has_failed && Instant::now() < self.deadline() {
            if let Some(task) = self.schedule.lock().next_task(&self.pool) {
                threads.busy += 1;
                return Some(task);
            }
            if threads.busy == 0 {
                break;
            }
            self.task_ended.wait(&mut threads);
        }
        None
    }

    fn deadline(&self) -> Instant {
        self.schedule.lock().deadline()
    }

    fn warn(&self, message: String) {
        self.job.emit(Event::warning(Diagnostic::new(message)));
    }

    fn count_program(&self, count: fn(&mut ProgramCounts) -> &mut usize) {
        let programs = &mut self.schedule.lock().programs;
        programs.not_reached -= 1;
        *count(programs) += 1;
    }

    fn skip(&self, candidate: &Candidate, reason: &str) {
        self.warn(format!("{} is skipped: {reason}", candidate.name));
        self.count_program(|programs| &mut programs.skipped);
    }

    fn reject(&self, candidate: &Candidate, reason: &str) {
        if candidate.standing.is_trusted() {
            self.warn(format!("{} is not mutated, because {reason}", candidate.name));
        }
        self.count_program(|programs| &mut programs.rejected);
    }

    fn judge_candidate(&self, index: usize) -> Result<()> {
        let candidate @ Candidate { name, selection, standing } = &self.candidates[index];
        if let Ok(SelectedProgram::Sources(sources)) = selection.best[0].program()
            && !sources.has_build_scripts
            && !self.job.is_installed(&sources.language.id)
        {
            self.skip(candidate, &format!("{} is not installed", sources.language.name));
            return Ok(());
        }
        let compiled = match compile_selection(self.job, self.inputs.problem, name, selection) {
            Err(Error::Invalid(cause)) => {
                self.skip(candidate, &cause.message);
                return Ok(());
            }
            compiled => compiled?,
        };
        let Some(program) = compiled.build.program else {
            self.reject(candidate, "it does not compile");
            return Ok(());
        };
        let times = match self.suite.run(&program, None, self.deadline())? {
            SuiteOutcome::Passed(times) => times,
            SuiteOutcome::Failed(result) => {
                let reason = format!(
                    "it gets {} on test {}: {}",
                    result.verdict, result.name, result.message
                );
                match result.verdict {
                    Verdict::JudgeError => self.skip(candidate, &reason),
                    _ => self.reject(candidate, &reason),
                }
                return Ok(());
            }
            SuiteOutcome::CutShort | SuiteOutcome::OutOfTime => return Ok(()),
        };
        if let Some(reason) = self.suite.why_new_inputs_cannot_judge(&program)? {
            self.skip(candidate, &reason);
            return Ok(());
        }

        let sources = match selection.best[compiled.choice.index].program()? {
            SelectedProgram::Sources(sources) if *standing != Standing::Wrong => {
                // A build has a note if it needed another version of the language.
                Some(sources_to_mutate(sources, compiled.build.note.is_some())?)
            }
            _ => None,
        };
        let original = Arc::new(Original {
            index,
            name: name.clone(),
            standing: *standing,
            program,
            sources,
            times,
        });
        let planned = original.plan_mutants(self.seed);
        self.count_program(|programs| &mut programs.accepted);
        let mut schedule = self.schedule.lock();
        schedule.mutants.not_reached += planned.len();
        schedule.queues.push(MutantQueue {
            original: original.clone(),
            planned,
            time: Duration::ZERO,
        });
        let priority = if standing.is_trusted() { 1 } else { PRIORITY_OF_DOUBTFUL };
        schedule.suspects.push(Suspect::new(Subject { original, mutant: None }, priority));
        Ok(())
    }

    fn judge_mutant(&self, original: Arc<Original>, planned: &PlannedMutant) -> Result<()> {
        let started = Instant::now();
        let mutant = original.compile_mutant(self.job, self.inputs.problem, planned)?;
        // There is no outcome for a mutant that does not compile, or that needs no run.
        let mut outcome = None;
        if let Some(mutant) = &mutant
            && !original.is_same_executable_as(mutant)?
        {
            outcome =
                Some(self.suite.run(mutant.program(), Some(&original.times), self.deadline())?);
        }

        let schedule = &mut *self.schedule.lock();
        for queue in
            schedule.queues.iter_mut().filter(|queue| queue.original.index == original.index)
        {
            queue.time += started.elapsed();
        }
        let counts = &mut schedule.mutants;
        match outcome {
            Some(SuiteOutcome::OutOfTime) => return Ok(()),
            Some(SuiteOutcome::Failed(_)) => counts.killed += 1,
            Some(SuiteOutcome::CutShort) => {
                counts.killed += 1;
                counts.cut_short += 1;
            }
            Some(SuiteOutcome::Passed(_)) | None => {}
        }
        counts.not_reached -= 1;
        counts.made += usize::from(mutant.is_some());
        if matches!(outcome, Some(SuiteOutcome::Passed(_))) {
            schedule.suspects.push(Suspect::new(Subject { original, mutant }, 1));
        }
        Ok(())
    }

    fn make_inputs(
        &self,
        worker: &mut TestWorker,
        generator: &mut Option<Runner<'a>>,
    ) -> Result<()> {
        let (end, enough) = (Instant::now() + TURN, self.pool.size() + INPUTS_PER_TURN);
        while Instant::now() < end && self.pool.size() < enough && !self.pool.is_exhausted() {
            self.pool.make_one(self.inputs, worker, generator)?;
        }
        Ok(())
    }

    fn stress(&self, mut suspect: Suspect) -> Result<()> {
        let started = Instant::now();
        let subject = suspect.subject.clone();
        let mut trial = Trial::new(self.job, self.inputs.problem, &subject);
        while started.elapsed() < TURN
            && let Some(input) = self.pool.get(suspect.next_input)
        {
            let input_index = suspect.next_input;
            suspect.next_input += 1;
            match trial.run(&input.test)? {
                TrialOutcome::NoFailure => {}
                TrialOutcome::Fails(result) => {
                    let subject = suspect.subject;
                    self.schedule.lock().add_failure(Failure {
                        subject,
                        input_index,
                        input,
                        result,
                    });
                    return Ok(());
                }
                TrialOutcome::OriginalFails(result) => {
                    let subject =
                        Subject { original: subject.original.clone(), mutant: None }.into();
                    self.schedule.lock().add_failure(Failure {
                        subject,
                        input_index,
                        input,
                        result,
                    });
                }
                TrialOutcome::JudgeError(message) => self.judge_error_warning.call_once(|| {
                    self.warn(format!(
                        "a new input gave a judge error, which is not counted as a hole: {message}"
                    ));
                }),
            }
        }
        suspect.weighted_time += started.elapsed() / suspect.priority;
        self.schedule.lock().suspects.push(suspect);
        Ok(())
    }
}
