//! Finds the problem for a source whose name fits none, by trying it on the samples of the problems
//! that its student lacks. The hidden tests are never used for this.

use super::cached_judge::{CachedJudge, JudgingEffort};
use super::class::Class;
use super::programs::{AttemptPrograms, FileMatch, MatchBasis};
use crate::judge::Job;
use crate::model::{Error, Result, Verdict};

/// At most this many sources of one attempt are tried.
const MAX_TRIED_SOURCES: usize = 12;

#[derive(Default)]
pub struct Trials {
    pub matches: Vec<FileMatch>,
    /// The problems on which a source could not be tried, each with the cause.
    pub faults: Vec<(usize, Error)>,
    pub tests_run: usize,
}

/// `sample_judges` has a judge of the samples for each problem that has any.
pub fn try_unmatched_sources(
    job: &Job,
    class: &Class,
    sample_judges: &[Option<CachedJudge>],
    programs: &AttemptPrograms,
    is_wanted: &[bool],
) -> Result<Trials> {
    let student = programs.student;
    let mut trials = Trials::default();
    for file in programs.unmatched_sources().into_iter().take(MAX_TRIED_SOURCES) {
        let mut passed = Vec::new();
        for (problem, judge) in sample_judges.iter().enumerate() {
            let is_lacking = is_wanted[problem] && programs.selections[problem].best.is_empty();
            let Some(judge) = judge.as_ref().filter(|_| is_lacking) else { continue };
            let selection = programs.select_for_trial(job, class, problem, file)?;
            if selection.best.is_empty() {
                continue;
            }
            let name = &programs.files()[file].display_name;
            let outcome =
                judge.judge(student.stored_name(), &format!("samples of {name}"), &selection)?;
            if let JudgingEffort::Judged { tests_run } = outcome.effort {
                trials.tests_run += tests_run;
            }
            let fault = match outcome.result {
                Ok(result) if result.verdict == Verdict::Accepted => {
                    passed.push(problem);
                    None
                }
                Ok(result) => result.cause_of_judge_error().map(Error::fault),
                Err(error) => Some(error),
            };
            let subject = format!("{name} could not be tried on the samples");
            trials.faults.extend(fault.map(|error| (problem, error.about(subject))));
        }
        if let [problem] = passed[..] {
            let attempt = programs.attempt;
            trials.matches.push(FileMatch { problem, attempt, file, basis: MatchBasis::Samples });
        }
    }
    Ok(trials)
}
