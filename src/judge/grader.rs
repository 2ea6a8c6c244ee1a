//! Asks a package's own grader for a group's result.

use std::sync::PoisonError;

use super::runner::{Call, Runner};
use super::score::{Outcome, WORST_FIRST};
use super::{Jury, Role};
use crate::model::{Context, Result, Verdict, printable, truncated};

/// The grader's verdict and score for a group, or else how it failed.
pub(super) type Grade = Result<(Verdict, f64), String>;

impl<'a> Jury<'a> {
    pub(super) fn grade(&'a self, arguments: &[String], members: &[Outcome]) -> Result<Grade> {
        let line = |member: &Outcome| format!("{} {:?}\n", member.verdict, member.points);
        let input: String = members.iter().map(line).collect();
        let key = format!("{arguments:?}\n{input}");
        let grades = || self.grades.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = grades().get(&key) {
            return Ok(known.clone());
        }
        let call = Call { arguments: arguments.into(), ..Call::reading(&input.as_str().into()) };
        let run =
            Runner::new(self.judge, self.program(Role::Grader)?, self.delegate_limits(), false)
                .run(&call)?;
        let printed = run.output.head(200).or_system_error(|| "cannot read the grader's answer")?;
        let read = |text: &str| {
            let (verdict, score) = text.trim().split_once(char::is_whitespace)?;
            let verdict = verdict
                .parse()
                .ok()
                .filter(|verdict| *verdict == Verdict::Accepted || WORST_FIRST.contains(verdict))?;
            Some((verdict, score.trim().parse().ok().filter(|score: &f64| score.is_finite())?))
        };
        let grade = match &run.failure {
            Some(failure) => Err(format!("failed: {}{}", failure.message, run.last_words())),
            None => read(&String::from_utf8_lossy(&printed)).ok_or_else(|| {
                let printed = truncated(&printable(printed.trim_ascii()), 40);
                format!("printed `{printed}`, not a verdict and a score")
            }),
        };
        grades().insert(key, grade.clone());
        Ok(grade)
    }
}
