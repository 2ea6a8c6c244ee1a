//! The problem's own side of judging: its reference and its checker.

use std::fmt::{self, Display};
use std::sync::OnceLock;

use super::Judge;
use super::runner::{Runner, usage};
use crate::model::{Checked, Context, Data, Error, Result, Source, Usage, Verdict};
use crate::problem::Problem;
use crate::program::{Build, Program, SOLVER_REJECTS_INPUT};
use crate::sandbox::Ending;

/// Builds the problem's programs when they are first needed.
pub struct Jury<'a> {
    pub judge: &'a Judge<'a>,
    pub problem: &'a Problem,
    reference: OnceLock<Result<Program>>,
}

/// The reference gave no answer that can be used.
#[derive(Clone, Debug)]
pub struct ReferenceFailure {
    pub message: String,
    /// A built-in solver found the input outside the constraints.
    pub rejected_input: bool,
}

impl Display for ReferenceFailure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl From<ReferenceFailure> for Error {
    /// For an input that the user gave.
    fn from(failure: ReferenceFailure) -> Self {
        match failure.rejected_input {
            true => Error::invalid(failure.message).help("`ojudge show` gives the constraints"),
            false => Error::fault(failure.message),
        }
    }
}

pub struct Solved {
    pub answer: Data,
    pub usage: Usage,
}

impl<'a> Jury<'a> {
    pub fn new(judge: &'a Judge<'a>, problem: &'a Problem) -> Self {
        Self { judge, problem, reference: OnceLock::new() }
    }

    /// Builds a program that cannot read the problem's files.
    pub fn build(&self, source: &Source) -> Result<Build> {
        self.judge.builder.build(source, std::slice::from_ref(&self.problem.folder))
    }

    pub fn reference(&self) -> Result<&Program> {
        let build = || {
            let source = self.problem.require_reference("to give the answer")?;
            let build = self.build(source)?;
            let said: Vec<&str> = build.log.lines().take(20).collect();
            build.program.ok_or_else(|| {
                Error::fault(format!(
                    "the reference {source} does not compile:\n{}",
                    said.join("\n")
                ))
            })
        };
        self.reference.get_or_init(build).as_ref().map_err(Error::clone)
    }

    /// The jury's member on one worker thread.
    pub fn juror(&'a self, crowded: bool) -> Juror<'a> {
        Juror { jury: self, crowded, reference: None }
    }
}

pub struct Juror<'a> {
    jury: &'a Jury<'a>,
    crowded: bool,
    reference: Option<Runner<'a>>,
}

impl Juror<'_> {
    /// The reference's answer. `known` is an earlier answer, whose size sets the output limit.
    pub fn solve(
        &mut self,
        input: &Data,
        known: Option<&Data>,
    ) -> Result<Result<Solved, ReferenceFailure>> {
        let Jury { judge, problem, .. } = *self.jury;
        let runner = match &mut self.reference {
            Some(runner) => runner,
            empty => empty.insert(Runner::new(
                judge,
                self.jury.reference()?,
                problem.reference_limits,
                self.crowded,
            )),
        };
        let run = runner.run(input, known.map_or(0, Data::size), |_| Ok(()))?;
        let rejected_input = matches!(problem.reference, Some(Source::Builtin(_)))
            && run.measured.ending == Ending::Exited(SOLVER_REJECTS_INPUT.into());
        let message = match &run.failure {
            Some(_) if rejected_input => {
                format!("the reference rejects the input{}", run.last_words())
            }
            Some(failure) => format!(
                "the reference failed with {}: {}{}",
                failure.verdict,
                failure.message,
                run.last_words()
            ),
            None => match self.flaw(input, &run.output)? {
                Some(flaw) => format!("the checker rejects the reference's own output: {flaw}"),
                None => return Ok(Ok(Solved { answer: run.output, usage: usage(&run.measured) })),
            },
        };
        Ok(Err(ReferenceFailure { message, rejected_input }))
    }

    pub fn check(&mut self, input: &Data, output: &Data, answer: &Data) -> Result<Checked> {
        self.jury
            .problem
            .checker
            .check(input, output, answer)
            .or_fault(|| "cannot check the output")
    }

    /// Why `answer` would not pass as an output, even against itself.
    pub fn flaw(&mut self, input: &Data, answer: &Data) -> Result<Option<String>> {
        if self.jury.problem.checker.accepts_any_copy() {
            return Ok(None);
        }
        let checked = self.check(input, answer, answer)?;
        Ok((checked.verdict != Verdict::Accepted).then_some(checked.message))
    }
}
