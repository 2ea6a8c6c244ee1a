//! Runs the custom grader of a legacy ICPC package, which turns the results of a group's members
//! into the group's verdict and score.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::runner::{RunInput, Runner};
use super::score::{GraderReply, MemberScore, WORST_FIRST};
use crate::model::{Context, Result, Verdict, printable, truncated};

/// A grader's arguments and the text on its stdin.
type GraderInput = (Vec<String>, String);

/// The replies that a grader has given. Most submissions give it the same few inputs, so this saves
/// most of its runs.
#[derive(Default)]
pub struct GraderReplies(Mutex<HashMap<GraderInput, (Verdict, f64)>>);

impl GraderReplies {
    /// Returns the grader's verdict and score for a group. If they are not known yet, it calls `run`
    /// with the text for the grader's stdin.
    pub fn ask(
        &self,
        arguments: &[String],
        members: &[MemberScore],
        run: impl FnOnce(&str) -> Result<GraderReply>,
    ) -> Result<GraderReply> {
        // This format writes every score with a decimal point, as in `AC 1.0`.
        let line =
            |member: &MemberScore| format!("{} {:?}\n", code_for(member.verdict), member.points);
        let key: GraderInput = (arguments.to_vec(), members.iter().map(line).collect());
        if let Some(&known) = self.0.lock().get(&key) {
            return Ok(Ok(known));
        }
        let reply = run(&key.1)?;
        if let Ok(reply) = reply {
            self.0.lock().insert(key, reply);
        }
        Ok(reply)
    }
}

pub fn run_grader(grader: &mut Runner, arguments: &[String], input: &str) -> Result<GraderReply> {
    let run = grader
        .run(&RunInput { arguments: arguments.into(), ..RunInput::with_stdin(&input.into()) })?;
    if let Some(failure) = run.failure() {
        return Ok(Err(format!("failed: {}{}", failure.message, run.quote_stderr())));
    }
    let printed = run.output.head(200).or_system_error(|| "cannot read the grader's answer")?;
    Ok(parse_reply(&String::from_utf8_lossy(&printed)).ok_or_else(|| {
        let printed = truncated(&printable(printed.trim_ascii()), 40);
        format!("printed `{printed}`, not a verdict and a score")
    }))
}

/// A grader knows only `AC`, `WA`, `RTE` and `TLE`, and may take any other code for a pass.
fn code_for(verdict: Verdict) -> Verdict {
    match verdict {
        Verdict::Accepted | Verdict::Partial => Verdict::Accepted,
        Verdict::RuntimeError | Verdict::MemoryLimit => Verdict::RuntimeError,
        Verdict::TimeLimit => Verdict::TimeLimit,
        _ => Verdict::WrongAnswer,
    }
}

fn parse_reply(text: &str) -> Option<(Verdict, f64)> {
    let (verdict, score) = text.trim().split_once(char::is_whitespace)?;
    let verdict: Verdict = verdict.parse().ok()?;
    let score: f64 = score.trim().parse().ok()?;
    let is_allowed = verdict == Verdict::Accepted || WORST_FIRST.contains(&verdict);
    (is_allowed && score.is_finite()).then_some((verdict, score))
}
