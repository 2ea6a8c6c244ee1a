//! One program on one input, from starting it to the word on what it did.

use super::conversation::{Transcript, converse};
use super::runner::{Call, Execution, Runner};
use super::{Juror, Role, decide, protocol};
use crate::model::units::show_duration;
use crate::model::{Checked, Context, Data, Result, Verdict};
use crate::problem::{Checker, Interactor, NamedFiles, Protocol};
use crate::sandbox::{Bound, Captured, Ending};

/// The run's `output` is what was judged: stdout, a named file, or an interactor's result.
pub type Trial = Execution<Checked>;

impl Juror<'_> {
    /// `answer` may be absent only where the problem needs none.
    pub fn try_program(
        &mut self,
        runner: &mut Runner,
        input: &Data,
        answer: Option<&Data>,
    ) -> Result<Trial> {
        let (problem, nothing) = (self.jury.problem, "".into());
        let known = answer.unwrap_or(&nothing);
        if let (Ok(comparison), None, None) =
            (problem.checker.comparison(), &problem.interactor, &problem.io.output)
        {
            let call = call_with(&problem.io, input, known);
            let (compared, run) = runner
                .run_reading(&call, |output| comparison.compare(input, output, known))?
                .split();
            let checked =
                compared.explain(&run.output, known).or_fault(|| "cannot check the output")?;
            let checked = decide::verdict(run.failure.clone(), checked);
            return Ok(run.with_reading(checked));
        }
        let mut trial = self.produce(runner, &problem.io, input, known, None)?;
        let is_checked = problem.interactor.as_ref().is_none_or(|interactor| {
            let has_work = !matches!(problem.checker, Checker::Usual) || known.size() > 0;
            interactor.program.protocol == Protocol::Testlib && has_work
        });
        if is_checked && trial.reading.verdict == Verdict::Accepted {
            trial.reading = self.check(input, &trial.output, known)?;
        }
        Ok(trial)
    }

    /// Runs a program to get its output. `AC` here only means that there is one for the checker.
    pub(super) fn produce(
        &mut self,
        runner: &mut Runner,
        io: &NamedFiles,
        input: &Data,
        answer: &Data,
        transcript: Option<&Transcript>,
    ) -> Result<Trial> {
        if let Some(interactor) = &self.jury.problem.interactor {
            return self.interact(interactor, runner, input, answer, transcript);
        }
        let mut run = runner.run(&call_with(io, input, answer))?;
        let mut checked = Checked::accepted();
        if let Some(name) = &io.output {
            match run.file(name)? {
                Some(file) => run.output = file,
                None => {
                    let remark = if run.output.size() > 0 { ", not to stdout" } else { "" };
                    checked = Checked::new(
                        Verdict::WrongAnswer,
                        format!(
                            "there is no file {name}; the output must be written to it{remark}"
                        ),
                    );
                }
            }
        }
        let checked = decide::verdict(run.failure.clone(), checked);
        Ok(run.with_reading(checked))
    }

    fn interact(
        &mut self,
        interactor: &Interactor,
        runner: &mut Runner,
        input: &Data,
        answer: &Data,
        transcript: Option<&Transcript>,
    ) -> Result<Trial> {
        let kind = interactor.program.protocol;
        let word_of = |run: &Execution| protocol::interpret("interactor", kind, run);
        let mut call = protocol::call(kind, input, None, answer);
        let (mut cpu, mut memory) = Default::default();
        let (mut pass, mut lowest) = (1, Checked::accepted());
        loop {
            let rejects = |run: &Execution| {
                Ok(matches!(word_of(run)?.verdict, Verdict::WrongAnswer | Verdict::JudgeError))
            };
            let (theirs, mut run) =
                converse(runner, self.runner(Role::Interactor)?, &call, transcript, rejects)?
                    .split();
            let word = (theirs.measured.stopped_by != Some(Bound::Dismissed))
                .then(|| word_of(&theirs))
                .transpose()?;
            let mut checked = settle(word, &run, &theirs);
            // A rejected solution often goes on to crash on the end of input, which is no clue.
            if checked.verdict == Verdict::WrongAnswer
                && run.measured.ending != Ending::Exited(0)
                && protocol::shows_a_crash(&run.measured.stderr)
            {
                run.measured.stderr = Captured::default();
            }
            run.output = theirs.file(protocol::RESULT)?.unwrap_or(run.output);
            // The limits hold for each pass, so the hungriest is the one to report.
            (cpu, memory) = (run.measured.cpu.max(cpu), run.measured.memory.max(memory));
            (run.measured.cpu, run.measured.memory) = (cpu, memory);

            let next_input = match kind {
                Protocol::Icpc => theirs.file(protocol::NEXT_PASS)?,
                _ => (pass < interactor.passes).then(|| run.output.clone()),
            };
            // An interactor that accepts with a score may still ask for more, and the lowest counts.
            let goes_on = run.failure.is_none()
                && checked.verdict != Verdict::JudgeError
                && protocol::accepts(kind, &theirs);
            match next_input {
                Some(_) if goes_on && pass == interactor.passes => {
                    checked = Checked::new(
                        Verdict::JudgeError,
                        format!("the interactor asks for another pass, but `passes` is {pass}"),
                    );
                }
                Some(next_input) if goes_on => {
                    call = protocol::call(kind, &next_input, None, answer);
                    call.files.get_or_insert_default().extend(protocol::kept_feedback(&theirs)?);
                    lowest = if checked.score < lowest.score { checked } else { lowest };
                    pass += 1;
                    continue;
                }
                Some(_) if kind == Protocol::Icpc && checked.verdict == Verdict::WrongAnswer => {
                    checked = Checked::new(
                        Verdict::JudgeError,
                        "the interactor wrote nextpass.in, but did not exit with code 42",
                    );
                }
                _ if lowest.score < checked.score => checked = lowest,
                _ => {}
            }
            if interactor.passes > 1 && checked.verdict.is_failure() {
                checked.message = format!("pass {pass}: {}", checked.message);
            }
            return Ok(run.with_reading(checked));
        }
    }
}

fn call_with(io: &NamedFiles, input: &Data, answer: &Data) -> Call {
    let files: Vec<_> = io.input.iter().map(|name| (name.clone(), input.clone())).collect();
    Call {
        stdin: io.input.is_none().then(|| input.clone()),
        files: (io.input.is_some() || io.output.is_some()).then_some(files),
        answer_size: answer.size(),
        arguments: Vec::new(),
    }
}

/// `word` is absent when the interactor was left waiting for a solution that had failed.
fn settle(word: Option<Checked>, solution: &Execution, interactor: &Execution) -> Checked {
    let (ours, theirs) = (&interactor.measured, &solution.measured);
    let waited = theirs.awaited_input && theirs.cpu < theirs.wall / 20;
    match word {
        Some(word) if matches!(word.verdict, Verdict::WrongAnswer | Verdict::JudgeError) => word,
        _ if waited && ours.cpu > theirs.wall * 3 / 4 => {
            let message = format!(
                "the interactor took {}, and kept the solution waiting until the wall limit",
                show_duration(ours.cpu)
            );
            Checked::new(Verdict::JudgeError, message)
        }
        Some(word) => decide::verdict(solution.failure.clone(), word),
        None => {
            let mut checked = decide::verdict(
                solution.failure.clone(),
                Checked::new(Verdict::WrongAnswer, "the interactor gave no word"),
            );
            if waited && ours.cpu < theirs.wall / 2 {
                checked.message += ", and so was the interactor; does the solution flush its output after each line?";
            }
            checked
        }
    }
}
