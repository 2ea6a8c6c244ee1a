//! Compiles many calls into as few programs as possible, and sorts out those that do not compile.

use std::collections::HashMap;

use super::harness::{Harness, NumberedCall};
use super::messages::{
    CallError, errors_in_calls, first_error, has_undefined_reference, is_about_unknown_name,
    is_syntax_error, mismatched_formats,
};
use super::tokens::is_self_contained;
use crate::language::Language;
use crate::model::Result;
use crate::program::compiler_run::COMPILATION_STOPPED;
use crate::program::runnable::{Build, Misfit, MisfitKind, Program};
use crate::submission::SourceTree;

/// A call that does not compile is added in at most this many ways.
const MAX_WAYS: usize = 6;

pub type Compile<'a> = &'a dyn Fn(Language, &SourceTree) -> Result<Build>;
/// By the number of each call, a program that makes it or the reason why there is none.
pub type Outcomes = HashMap<usize, Result<Program, Misfit>>;

/// Compiles `calls` into programs that hold no other calls.
///
/// If all goes well, that is one compilation. Otherwise the calls that the errors name are taken out,
/// and the rest are compiled again. If the errors name no call, each half is tried by itself.
pub fn compile_calls(
    harness: &mut dyn Harness,
    calls: &[NumberedCall],
    compile: Compile,
) -> Result<Outcomes> {
    // One call with an open bracket would cause errors in all those that follow it.
    let (sound, unsound): (Vec<NumberedCall>, Vec<NumberedCall>) =
        calls.iter().partition(|call| is_self_contained(call.statements));
    let mut batches = Batches {
        harness,
        compile,
        pending: vec![sound],
        errors: HashMap::new(),
        outcomes: HashMap::new(),
    };
    for call in unsound {
        batches.give_up(
            call,
            "its brackets, quotes or comments do not pair up",
            MisfitKind::Syntax,
        );
    }
    while let Some(batch) = batches.pending.pop() {
        batches.compile_one_group(&batch)?;
    }
    Ok(batches.outcomes)
}

struct Batches<'a, 'call> {
    harness: &'a mut dyn Harness,
    compile: Compile<'a>,
    /// The calls that are still to be compiled, in lists that may be compiled together.
    pending: Vec<Vec<NumberedCall<'call>>>,
    /// By the number of a call, its first error in each way that it has been tried.
    errors: HashMap<usize, Vec<String>>,
    outcomes: Outcomes,
}

impl<'call> Batches<'_, 'call> {
    fn build(&self, calls: &[NumberedCall]) -> Result<Build> {
        let (language, tree) = self.harness.with_calls(calls);
        (self.compile)(language, &tree)
    }

    /// Compiles those of `calls` that can go with the first, and leaves the others for later.
    fn compile_one_group(&mut self, calls: &[NumberedCall<'call>]) -> Result<()> {
        let Some(group) = calls.first().map(|&first| self.harness.group(first)) else {
            return Ok(());
        };
        let (batch, others): (Vec<NumberedCall>, Vec<NumberedCall>) =
            calls.iter().partition(|&&call| self.harness.group(call) == group);
        self.pending.push(others);

        let build = self.build(&batch)?;
        let log = &build.compilation.log;
        if let Some(program) = &build.program {
            self.accept(&batch, program, log);
            return Ok(());
        }
        let mut errors = errors_in_calls(log);
        errors.retain(|error| batch.iter().any(|call| call.number == error.number));
        if errors.is_empty() {
            return self.handle_errors_outside_calls(&batch, log);
        }
        let mut to_repeat = Vec::new();
        for call in batch {
            let own: Vec<&CallError> =
                errors.iter().filter(|error| error.number == call.number).collect();
            let details: Vec<&str> = own.iter().map(|error| error.details.as_str()).collect();
            if own.first().is_none_or(|error| self.may_try_again(call, &error.summary, &details)) {
                to_repeat.push(call);
                continue;
            }
            let cause = self.most_telling_error(call);
            let kind =
                if is_syntax_error(&cause) { MisfitKind::Syntax } else { MisfitKind::Definition };
            self.give_up(call, &cause, kind);
        }
        self.pending.push(to_repeat);
        Ok(())
    }

    fn accept(&mut self, batch: &[NumberedCall], program: &Program, log: &str) {
        for call in batch {
            self.outcomes.insert(call.number, Ok(program.making_call(call.number.to_string())));
        }
        for error in mismatched_formats(log) {
            if let Some(&call) = batch.iter().find(|call| call.number == error.number) {
                self.give_up(call, &error.summary, MisfitKind::Definition);
            }
        }
    }

    /// Such an error may be in a template that a call uses, or in a function that one reaches.
    fn handle_errors_outside_calls(
        &mut self,
        batch: &[NumberedCall<'call>],
        log: &str,
    ) -> Result<()> {
        let mut kind = MisfitKind::Definition;
        if !log.contains(COMPILATION_STOPPED) {
            let without_calls = self.build(&[])?.compilation;
            if without_calls.succeeded && batch.len() > 1 {
                self.pending.extend(batch.chunks(batch.len().div_ceil(2)).map(Vec::from));
                return Ok(());
            }
            if !without_calls.succeeded && !has_undefined_reference(&without_calls.log) {
                kind = MisfitKind::Launcher;
            }
        }
        let mut to_repeat = Vec::new();
        for &call in batch {
            if self.may_try_again(call, &first_error(log), &[]) {
                to_repeat.push(call);
            } else {
                self.give_up(call, &self.most_telling_error(call), kind);
            }
        }
        self.pending.push(to_repeat);
        Ok(())
    }

    /// Records an error of `call`, and returns whether the harness has another way to add the call.
    fn may_try_again(&mut self, call: NumberedCall, error: &str, details: &[&str]) -> bool {
        let errors = self.errors.entry(call.number).or_default();
        errors.push(error.into());
        errors.len() < MAX_WAYS && self.harness.try_another_way(call, details)
    }

    /// That a name is unknown may only mean that we looked for it in the wrong place.
    fn most_telling_error(&self, call: NumberedCall) -> String {
        let errors = &self.errors[&call.number];
        let specific = errors.iter().find(|error| !is_about_unknown_name(error));
        specific.or(errors.last()).cloned().unwrap_or_default()
    }

    fn give_up(&mut self, call: NumberedCall, cause: &str, kind: MisfitKind) {
        self.outcomes.insert(call.number, Err(Misfit { cause: cause.into(), kind }));
    }
}
