//! Feeds a checker program the broken output that contestants will.

use std::collections::HashSet;

use super::Verified;
use crate::judge::Jury;
use crate::model::{Context, Data, Result, Verdict, is_blank};
use crate::problem::Test;

const GARBAGE: &[u8] = b"garbage -99999999999999999999999 1e999 nan \xff\x00\x1b %s\n";

/// The probes that differ from `answer` in more than blanks.
fn probes(answer: &[u8]) -> Vec<(&'static str, Data)> {
    let answer = answer.trim_ascii_end();
    let without_last_token =
        answer[..answer.iter().rposition(|&byte| is_blank(byte)).unwrap_or(0)].trim_ascii_end();
    let probes = [
        (!answer.is_empty()).then(|| ("empty", Vec::new())),
        Some(("garbage", GARBAGE.to_vec())),
        (!without_last_token.is_empty())
            .then(|| ("truncated", [without_last_token, b"\n"].concat())),
        Some(("overlong", [answer, b"\n", &b"1 ".repeat(100_000), b"\n"].concat())),
    ];
    probes.into_iter().flatten().map(|(kind, output)| (kind, output.into())).collect()
}

pub fn verify<'a>(jury: &'a Jury<'a>, tests: &[&Test], verified: &mut Verified) -> Result<()> {
    // After an interactor, the checker reads what that wrote, and nothing of a contestant's.
    if jury.problem.checker.programs().is_empty() || !jury.problem.is_batch() {
        return Ok(());
    }
    let (mut juror, mut reported) = (jury.juror(false), HashSet::new());
    for test in tests.iter().step_by(tests.len().div_ceil(3).max(1)) {
        let Some(answer) = test.answer.data() else { continue };
        for (kind, output) in
            probes(&answer.head(u64::MAX).or_system_error(|| "cannot read an answer")?)
        {
            if reported.contains(kind) {
                continue;
            }
            let (checked, name) = (juror.check(test.case()?, &output)?, &test.name);
            match checked.verdict {
                Verdict::JudgeError => verified
                    .errors
                    .push(format!("on {kind} output for test {name}, {}", checked.message)),
                Verdict::Accepted => verified
                    .warnings
                    .push(format!("the checker accepts {kind} output for test {name}")),
                _ => continue,
            }
            reported.insert(kind);
        }
    }
    Ok(())
}
