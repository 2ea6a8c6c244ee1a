//! Recognises a problem that has been prepared before, without preparing it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::describe::Describer;
use super::manifest::Manifest;
use crate::judge::{Job, validation_digest, validators_digest};
use crate::model::{Digest, Error, Result};
use crate::problem::{AnswerStorage, InputRecipe, Problem, Test};

#[derive(Serialize)]
struct SourceKey<'a> {
    manifest: Manifest,
    recipes: Vec<Option<RecipeKey<'a>>>,
    input_format: Option<String>,
    /// The files in which `generate` has stored inputs and answers.
    generated_files: Vec<Digest>,
    /// The factor and the resolution by which the time limit is derived.
    time_limit_rule: Option<(f64, Duration)>,
    timed_solutions: Vec<SolutionKey>,
}

#[derive(Serialize)]
enum RecipeKey<'a> {
    Program {
        program: Digest,
        arguments: Vec<String>,
        file: &'a Option<String>,
    },
    Random {
        entry: u64,
        number: u64,
        /// The `where` of each of the test's groups that has one.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        conditions: Vec<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        validation: Option<Digest>,
    },
}

#[derive(Serialize)]
struct SolutionKey {
    program: Digest,
    is_correct: bool,
    timed_tests: Vec<bool>,
}

/// Returns a digest of everything in a loaded problem that its version depends on. It does not
/// depend on the machine, so a time limit that one server has derived holds for all.
pub fn source_digest(job: &Job, problem: &Problem, unreadable: &[PathBuf]) -> Result<Digest> {
    let mut describer = Describer::new(job, problem, unreadable);
    let manifest = describer.manifest()?;
    let recipes = recipe_keys(job, problem, &mut describer)?;
    let mut generated_files = Vec::new();
    // Loading has already given the other tests their stored answers.
    if let AnswerStorage::ExpectedFile(expected) = &problem.answer_storage
        && recipes.iter().any(Option::is_some)
    {
        for file in expected.files()? {
            generated_files.push(describer.data(&file)?.digest);
        }
    }
    let draws_inputs = recipes.iter().any(|key| matches!(key, Some(RecipeKey::Random { .. })));
    let input_format = problem.input_format.as_ref().filter(|_| draws_inputs);
    Ok(Digest::of_key(&SourceKey {
        manifest,
        recipes,
        input_format: input_format.map(|declared| declared.format.normalized_text()),
        generated_files,
        time_limit_rule: problem.time_limit_rule.map(|rule| (rule.factor, rule.resolution)),
        timed_solutions: timed_solutions(problem, &mut describer)?,
    }))
}

fn recipe_keys<'a>(
    job: &Job,
    problem: &'a Problem,
    describer: &mut Describer,
) -> Result<Vec<Option<RecipeKey<'a>>>> {
    let mut programs: HashMap<String, Digest> = HashMap::new();
    let is_drawn = |test: &Test| matches!(test.recipe, Some(InputRecipe::Random { .. }));
    let validators =
        if problem.tests.iter().any(is_drawn) { validators_digest(job, problem)? } else { None };
    let mut keys = Vec::new();
    for test in &problem.tests {
        keys.push(match &test.recipe {
            None => None,
            Some(InputRecipe::Random { entry, number }) => {
                let conditions = test
                    .groups
                    .iter()
                    .filter_map(|&group| problem.groups[group].condition.as_ref());
                Some(RecipeKey::Random {
                    entry: *entry,
                    number: *number,
                    conditions: conditions.map(|condition| condition.text.as_str()).collect(),
                    validation: validators
                        .map(|digest| validation_digest(digest, test))
                        .transpose()?,
                })
            }
            Some(InputRecipe::Program { generator, seed, file }) => {
                let name = generator.source.to_string();
                if !programs.contains_key(&name) {
                    let program = describer.program(&generator.source)?;
                    programs.insert(name.clone(), Digest::of_key(&program));
                }
                let arguments = generator.arguments(*seed);
                Some(RecipeKey::Program { program: programs[&name], arguments, file })
            }
        });
    }
    Ok(keys)
}

fn timed_solutions(problem: &Problem, describer: &mut Describer) -> Result<Vec<SolutionKey>> {
    let mut keys = Vec::new();
    for solution in problem.solutions.iter().filter(|_| problem.time_limit_rule.is_some()) {
        if solution.timed_on.is_empty() || solution.skip_reason.is_some() {
            continue;
        }
        let program = match describer.solution(&solution.source) {
            Ok(program) => Digest::of_key(&program),
            // A solution that cannot be read is not timed.
            Err(Error::Invalid(_)) => continue,
            Err(error) => return Err(error),
        };
        let timed_tests = problem.tests.iter().map(|test| solution.is_timed_on(&test.name));
        let is_correct = solution.is_correct();
        keys.push(SolutionKey { program, is_correct, timed_tests: timed_tests.collect() });
    }
    Ok(keys)
}
