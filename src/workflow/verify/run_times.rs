//! The times and the limits that the page of `verify` shows beside those of the solutions.

use std::time::Duration;

use crate::problem::Problem;

#[derive(Default)]
pub struct RunTimes {
    /// The id and the time limit of each language that has a limit of its own.
    pub language_limits: Vec<(String, Duration)>,
    /// It is `None` if no reference was run.
    pub reference: Option<ReferenceTimes>,
}

pub struct ReferenceTimes {
    pub language: Option<String>,
    /// The limit that a submission in the reference's language has.
    pub time_limit: Duration,
    /// The name and the CPU time of each test for which the reference gave an answer.
    pub tests: Vec<(String, Duration)>,
}

pub fn language_limits(problem: &Problem) -> Vec<(String, Duration)> {
    let limit_of = |language: &String| {
        (language.clone(), problem.limits_for_language(Some(language), problem.limits).time)
    };
    problem.time_factors.keys().map(limit_of).collect()
}
