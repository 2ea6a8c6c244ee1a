//! Draws the inputs of `random` tests, and draws again when a validator program rejects one.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::compile::select_jury_program;
use super::job::Job;
use super::jury_programs::{JuryPrograms, Role};
use super::jury_runners::{JuryRunners, Validity};
use super::prepared::{PreparedProblem, Resources};
use crate::input_format::{InputSize, Random};
use crate::model::{Context, Data, Digest, Error, Result, Stage};
use crate::problem::{InputRecipe, Problem, Test, TestCase};
use crate::submission::names::ProblemNames;

const MAX_DRAWS_PER_TEST: usize = 300;

/// Returns the problem with no tests, and with only its validators built.
pub fn prepare_validators(
    job: &Job,
    problem: &Problem,
    unreadable: &[PathBuf],
) -> Result<PreparedProblem> {
    let is_validator = |role: Role| matches!(role, Role::Validator(_));
    let resources = Resources {
        programs: JuryPrograms::build(job, problem, unreadable, is_validator)?,
        grader_replies: Default::default(),
        call_trials: Default::default(),
        unreadable: unreadable.into(),
        pinned: None,
        records: None,
    };
    Ok(PreparedProblem::new(problem.clone(), &[], Arc::new(resources)))
}

/// Returns a digest of the problem's validator programs, if it has any.
pub fn validators_digest(job: &Job, problem: &Problem) -> Result<Option<Digest>> {
    let mut keys = Vec::new();
    for validator in &problem.validators {
        let program = &validator.program;
        let selection = select_jury_program(job, &program.source, &ProblemNames::default())?;
        keys.push((selection.best[0].program()?.digest()?, program.protocol.to_string()));
    }
    Ok((!keys.is_empty()).then(|| Digest::of_key(&keys)))
}

/// Returns a digest of all that decides which inputs the `validators` accept for `test`.
pub fn validation_digest(validators: Digest, test: &Test) -> Result<Digest> {
    let mut files = Vec::new();
    for (name, content) in &test.test_settings.files {
        files.push((name, content.digest().or_system_error(|| "cannot read a test")?));
    }
    Ok(Digest::of_key(&(validators, &test.test_settings.validations, files)))
}

/// Returns those of the tests at `indexes` whose inputs a validator program rejects.
pub fn rejected_tests(
    job: &Job,
    problem: &Problem,
    indexes: &[usize],
    unreadable: &[PathBuf],
) -> Result<HashSet<usize>> {
    if indexes.is_empty() || problem.validators.is_empty() {
        return Ok(HashSet::new());
    }
    let prepared = prepare_validators(job, problem, unreadable)?;
    let if_rejected = |validators: &mut JuryRunners, &index: &usize| {
        let validity = validators.run_validators(problem.tests[index].case()?)?;
        Ok(matches!(validity, Validity::Invalid(_)).then_some(index))
    };
    let stage = Stage::ValidatingInputs { problem: problem.id.clone() };
    let rejected =
        job.run_stage(stage, indexes, || JuryRunners::new(job, &prepared), if_rejected)?;
    Ok(rejected.into_iter().flatten().collect())
}

/// Returns the size of `test`, which is test `number` of the `random` entry `entry`.
///
/// Tests 1 and 2 are the smallest and the largest input. They would be the same in every entry under the
/// same conditions of groups, so only the first of those has them. If a sum over test cases is bounded,
/// the largest input has many cases, so test 3 has a single large one.
pub fn size_of_test(problem: &Problem, test: &Test, entry: u64, number: u64) -> Result<InputSize> {
    let (extreme, ordinary) = (InputSize::for_test(number), InputSize::for_test(number + 2));
    if number == 3
        && let Some(declared) = problem.input_format_for(&test.groups)?
        && declared.format.sums_over_cases()
    {
        return Ok(InputSize::ONE_LARGE_CASE);
    }
    if entry == 1 {
        return Ok(extreme);
    }
    if number > 2 {
        return Ok(ordinary);
    }
    let smallest_for = |test: &Test| -> Result<Option<String>> {
        let format = problem.input_format_for(&test.groups)?;
        Ok(format.and_then(|format| format.draw(extreme, &mut Random::new(1, 1)).ok()))
    };
    let own_groups = &test.test_settings.restricting_groups;
    for earlier in &problem.tests {
        let Some(InputRecipe::Random { entry: other, number: 1 }) = earlier.recipe else {
            continue;
        };
        if other == entry {
            break;
        }
        // Different conditions often have the same smallest input.
        if earlier.test_settings.restricting_groups == *own_groups
            || (number == 1 && smallest_for(earlier)? == smallest_for(test)?)
        {
            return Ok(ordinary);
        }
    }
    Ok(extreme)
}

/// Returns the input of `test`, which is test `number` of the `random` entry `entry`. It is the first
/// input that the validators accept, in a sequence that is the same on every machine.
pub fn draw_input(
    validators: &mut JuryRunners,
    test: &Test,
    entry: u64,
    number: u64,
) -> Result<Data> {
    let Some(format) = validators.definition().input_format_for(&test.groups)? else {
        return Err(Error::fault("a test has nothing to make its input with"));
    };
    let size = size_of_test(validators.definition(), test, entry, number)?;
    let random = &mut Random::new(entry, number);
    let mut rejected = HashSet::new();
    let mut last_reason = String::new();
    for rejections in 0..MAX_DRAWS_PER_TEST {
        let text = format.draw(size.after_rejections(rejections), random)?;
        if !rejected.insert(Digest::of_bytes(&text)) {
            continue;
        }
        let input = Data::from(text.into_bytes());
        let case = TestCase { input: &input, answer: None, settings: &test.test_settings };
        match validators.run_validators(case)? {
            Validity::Valid { .. } => return Ok(input),
            Validity::Invalid(reason) => last_reason = reason,
            Validity::Unknown(failure) => {
                return Err(Error::fault(format!("cannot draw test {}: {failure}", test.name)));
            }
        }
    }
    let message = format!(
        "cannot draw test {}: all {MAX_DRAWS_PER_TEST} inputs that were drawn are invalid; \
         on the last, {last_reason}",
        test.name
    );
    Err(Error::invalid(message)
        .help("put more of the validator's rules in `input_format`, or use a generator program")
        .at_span(&test.place))
}
