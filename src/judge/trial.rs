//! One program on one input, from starting it to the word on what it did.

use super::conversation::{Transcript, converse};
use super::runner::{Call, Execution, Runner};
use super::{Juror, Role, crash, decide, protocol};
use crate::model::units::show_duration;
use crate::model::{CheckResult, Context, Data, Result, Verdict};
use crate::problem::{Checker, NamedFiles, Protocol, TestCase};
use crate::sandbox::{CapturedStream, Limit, Termination};

/// The run's `output` is what was judged: stdout, a named file, or an interactor's result.
pub type Trial = Execution<CheckResult>;

/// Files that the program which leads a test keeps from one pass to the next.
type Kept = Vec<(String, Data)>;

impl Juror<'_> {
    pub fn try_program(&mut self, runner: &mut Runner, case: TestCase) -> Result<Trial> {
        let (problem, nothing) = (self.jury.problem, "".into());
        let known = case.answer.unwrap_or(&nothing);
        if let (Some(comparison), None, None) = (
            problem.checker.comparison(case.test_settings),
            &problem.interactor,
            &problem.io.output,
        ) {
            let (compared, run) = runner
                .run_reading(&call_with(&problem.io, case), |output| {
                    comparison.compare(case.input, output, known)
                })?
                .split();
            let checked = compared
                .explain(&run.output, known)
                .or_system_error(|| "cannot check the output")?;
            let checked = decide::verdict(run.failure.clone(), checked);
            return Ok(run.with_reading(checked));
        }
        let mut trial = self.produce(runner, &problem.io, case, None)?;
        let is_checked = problem.interactor.as_ref().map_or(problem.is_batch(), |interactor| {
            let has_work = !matches!(problem.checker, Checker::Default) || known.size() > 0;
            interactor.protocol == Protocol::Testlib && has_work
        });
        if is_checked && trial.reading.verdict == Verdict::Accepted {
            trial.reading = self.check(case, &trial.output)?;
        }
        Ok(trial)
    }

    /// Runs a program to get its output. `AC` here only means that there is one for the checker.
    pub(super) fn produce(
        &mut self,
        runner: &mut Runner,
        io: &NamedFiles,
        case: TestCase,
        transcript: Option<&Transcript>,
    ) -> Result<Trial> {
        let problem = self.jury.problem;
        match (&problem.interactor, problem.checker.programs()) {
            (Some(interactor), _) => {
                self.in_passes("interactor", interactor.protocol, case, |juror, case, kept| {
                    juror.interact(interactor.protocol, runner, case, kept, transcript)
                })
            }
            (None, [checker, ..]) if problem.passes > 1 => {
                self.in_passes("checker", checker.protocol, case, |juror, case, kept| {
                    let trial = run_alone(runner, io, case)?;
                    if trial.reading.verdict.is_failure() {
                        return Ok((trial, None));
                    }
                    let (checked, theirs) = juror.ask_checker(0, case, &trial.output, kept)?;
                    Ok((trial.with_reading(checked), Some(theirs)))
                })
            }
            (None, _) => run_alone(runner, io, case),
        }
    }

    /// Gives the solution's trial, and the interactor's run.
    fn interact(
        &mut self,
        kind: Protocol,
        runner: &mut Runner,
        case: TestCase,
        kept: Kept,
        transcript: Option<&Transcript>,
    ) -> Result<(Trial, Option<Execution>)> {
        let word_of = |run: &Execution| {
            protocol::interpret("interactor", kind, case.test_settings.scale, run)
        };
        let rejects = |run: &Execution| {
            Ok(matches!(word_of(run)?.verdict, Verdict::WrongAnswer | Verdict::JudgeError))
        };
        let own_call = Call { answer_size: 0, ..call_with(&NamedFiles::default(), case) };
        let calls = [&own_call, &protocol::call(kind, case, None, kept)];
        let (theirs, mut run) =
            converse(runner, self.runner(Role::Interactor)?, calls, transcript, rejects)?.split();
        let word = (theirs.measured.stopped_by != Some(Limit::NotNeeded))
            .then(|| word_of(&theirs))
            .transpose()?;
        let checked = settle(word, &run, &theirs);
        // A rejected solution often goes on to crash on the end of input, which is no clue.
        if checked.verdict == Verdict::WrongAnswer
            && run.measured.ending != Termination::Exited(0)
            && crash::is_shown(&run.measured.stderr)
        {
            run.measured.stderr = CapturedStream::default();
        }
        run.output = theirs.file(protocol::RESULT)?.unwrap_or(run.output);
        Ok((run.with_reading(checked), Some(theirs)))
    }

    /// Makes one pass after another, for as long as the program that has `role` asks for more.
    /// `one_pass` gives that program's run too, if it came to one.
    fn in_passes(
        &mut self,
        role: &str,
        kind: Protocol,
        case: TestCase,
        mut one_pass: impl FnMut(&mut Self, TestCase, Kept) -> Result<(Trial, Option<Execution>)>,
    ) -> Result<Trial> {
        let (passes, mut input, mut kept) =
            (self.jury.problem.passes, case.input.clone(), Vec::new());
        let (mut cpu, mut memory) = Default::default();
        let (mut pass, mut lowest) = (1, CheckResult::accepted());
        loop {
            let (trial, theirs) = one_pass(self, TestCase { input: &input, ..case }, kept)?;
            let (mut checked, mut run) = trial.split();
            // The limits hold for each pass, so the hungriest is the one to report.
            (cpu, memory) = (run.measured.cpu.max(cpu), run.measured.memory.max(memory));
            (run.measured.cpu, run.measured.memory) = (cpu, memory);

            let next_input = match (kind, &theirs) {
                (Protocol::Icpc, Some(theirs)) => theirs.file(protocol::NEXT_PASS)?,
                (Protocol::Icpc, None) => None,
                _ => (pass < passes).then(|| run.output.clone()),
            };
            // One that accepts with a score may still ask for more, and the lowest counts.
            let is_sound = run.failure.is_none() && checked.verdict != Verdict::JudgeError;
            let willing = theirs.filter(|theirs| is_sound && protocol::accepts(kind, theirs));
            let fault = |message: String| {
                CheckResult::new(Verdict::JudgeError, format!("the {role} {message}"))
            };
            match (next_input, willing) {
                (Some(_), Some(_)) if pass == passes => {
                    checked = fault(format!("asks for another pass, but `passes` is {pass}"));
                }
                (Some(next_input), Some(theirs)) => {
                    (input, kept) = (next_input, protocol::kept_feedback(&theirs)?);
                    lowest = if checked.score < lowest.score { checked } else { lowest };
                    pass += 1;
                    continue;
                }
                (Some(_), None)
                    if kind == Protocol::Icpc && checked.verdict == Verdict::WrongAnswer =>
                {
                    checked = fault("wrote nextpass.in, but did not exit with code 42".into());
                }
                _ if lowest.score < checked.score => checked = lowest,
                _ => {}
            }
            if passes > 1 && checked.verdict.is_failure() {
                checked.message = format!("pass {pass}: {}", checked.message);
            }
            return Ok(run.with_reading(checked));
        }
    }
}

/// A run with nobody to talk to.
fn run_alone(runner: &mut Runner, io: &NamedFiles, case: TestCase) -> Result<Trial> {
    let mut run = runner.run(&call_with(io, case))?;
    let mut checked = CheckResult::accepted();
    if let Some(name) = &io.output {
        match run.file(name)? {
            Some(file) => run.output = file,
            None => {
                let remark = if run.output.size() > 0 { ", not to stdout" } else { "" };
                let message =
                    format!("there is no file {name}; the output must be written to it{remark}");
                checked = CheckResult::new(Verdict::WrongAnswer, message);
            }
        }
    }
    let checked = decide::verdict(run.failure.clone(), checked);
    Ok(run.with_reading(checked))
}

fn call_with(io: &NamedFiles, TestCase { input, answer, test_settings }: TestCase) -> Call {
    let named = io.input.iter().map(|name| (name.clone(), input.clone()));
    let files: Vec<_> = test_settings.files.iter().cloned().chain(named).collect();
    Call {
        stdin: io.input.is_none().then(|| input.clone()),
        files: (!files.is_empty() || io.output.is_some()).then_some(files),
        answer_size: answer.map_or(0, Data::size),
        arguments: test_settings.arguments.clone(),
    }
}

/// `word` is absent when the interactor was left waiting for a solution that had failed.
fn settle(word: Option<CheckResult>, solution: &Execution, interactor: &Execution) -> CheckResult {
    let (ours, theirs) = (&interactor.measured, &solution.measured);
    let waited = theirs.awaited_input && theirs.cpu < theirs.wall / 20;
    match word {
        Some(word) if matches!(word.verdict, Verdict::WrongAnswer | Verdict::JudgeError) => word,
        _ if waited && ours.cpu > theirs.wall * 3 / 4 => {
            let message = format!(
                "the interactor took {}, and kept the solution waiting until the wall limit",
                show_duration(ours.cpu)
            );
            CheckResult::new(Verdict::JudgeError, message)
        }
        Some(word) => decide::verdict(solution.failure.clone(), word),
        None => {
            let mut checked = decide::verdict(
                solution.failure.clone(),
                CheckResult::new(Verdict::WrongAnswer, "the interactor gave no word"),
            );
            if waited && ours.cpu < theirs.wall / 2 {
                checked.message += ", and so was the interactor; does the solution flush its output after each line?";
            }
            checked
        }
    }
}
