//! Judges one submission, for the `run` command.

use super::one_input;
use crate::judge::{Job, JudgeOptions, MissingAnswers, PrepareOptions, judge, prepare};
use crate::model::{Data, Error, Event, ProgramSpec, Result, SubmissionResult};
use crate::problem::{Problem, TestFilter};

/// What to judge a submission on.
#[derive(Clone)]
pub enum RunTests {
    /// Those of the problem's tests that pass the filter.
    Chosen(TestFilter),
    /// One input of the user's, with the name to show for it. The reference gives the answer.
    Input(String, Data),
}

pub fn run(
    job: &Job,
    mut problem: Problem,
    submission: &ProgramSpec,
    tests: RunTests,
    options: JudgeOptions,
) -> Result<SubmissionResult> {
    let (filter, own_input) = match tests {
        RunTests::Chosen(filter) => (Some(filter), None),
        RunTests::Input(name, input) => (None, Some((name, input))),
    };
    if own_input.is_some() {
        problem.require_whole_programs("run --input")?;
    }
    let needs_reference = options.answers_from_reference || own_input.is_some();
    if needs_reference {
        problem = problem.with_fallback_reference();
    }
    if let Some((name, _)) = &own_input
        && problem.needs_answers()
        && problem.reference.is_none()
    {
        return Err(no_answer_error(&problem, submission, name));
    }
    let prepare_options = PrepareOptions {
        tests: filter,
        derive_time_limit: true,
        missing_answers: MissingAnswers::NowForPackages,
        build_reference: needs_reference,
        build_validators: own_input.is_some(),
        ..PrepareOptions::default()
    };
    let problem = prepare(job, problem, &prepare_options)?;
    if let Some(origin) = &problem.definition().time_limit_origin {
        job.emit(Event::note(origin));
    }
    let Some((name, input)) = own_input else { return judge(job, &problem, submission, options) };

    let test = one_input::make_test(job, &problem, name, input)?;
    let mut result = judge(job, &problem.with_some_tests(vec![test]), submission, options)?;
    // The input is in no group, so the groups have nothing to show.
    result.groups.clear();
    Ok(result)
}

/// Returns the error for the user's own input, which is called `input`, if nothing can answer it.
fn no_answer_error(problem: &Problem, submission: &ProgramSpec, input: &str) -> Error {
    let quote = |word: &str| shlex::try_quote(word).map_or_else(|_| word.into(), String::from);
    let input = quote(input);
    let arguments = match submission {
        ProgramSpec::Command(words) => {
            let words: Vec<String> =
                words.iter().map(|word| quote(&word.to_string_lossy())).collect();
            format!("--input {input} -- {}", words.join(" "))
        }
        _ => format!("{} --input {input}", quote(&submission.to_string())),
    };
    Error::invalid(format!("{} has no reference to give the answer", problem.id)).help(format!(
        "name one with `reference:` in the problem, or with --reference; \
         to see the output without a check, use `ojudge exec {arguments}`"
    ))
}
