//! Gives generated tests their inputs. An input comes from the problem's stored files if it is
//! there, else from the cache, and only otherwise from running its generator or drawing it.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::compile::{compile_jury_program, select_jury_program};
use super::generator::{run_file_generator, run_generator, written_input};
use super::job::Job;
use super::jury_programs::jury_limits;
use super::jury_runners::JuryRunners;
use super::random_inputs::{
    draw_input, prepare_validators, rejected_tests, size_of_test, validation_digest,
    validators_digest,
};
use super::runner::{FinishedRun, Runner};
use super::verdict::Author;
use crate::model::{Data, Digest, Result, Stage};
use crate::problem::{AnswerStorage, GeneratedInput, Hasher, InputRecipe, Problem, Test};
use crate::program::Program;
use crate::storage::{CacheArea, PinnedFiles};
use crate::submission::generator_digest;
use crate::submission::names::ProblemNames;

/// The name of the file in a cache entry.
const INPUT_FILE: &str = "input";

/// An input that has to be made.
struct MissingInput {
    test_index: usize,
    recipe: InputRecipe,
    recipe_digest: Digest,
}

impl MissingInput {
    fn is_drawn(&self) -> bool {
        matches!(self.recipe, InputRecipe::Random { .. })
    }

    /// Returns whether one run of a generator writes both inputs, as separate files.
    fn shares_run_with(&self, other: &Self) -> bool {
        matches!((&self.recipe, &other.recipe), (
            InputRecipe::Program { generator, file: Some(_), .. },
            InputRecipe::Program { generator: other_generator, file: Some(_), .. },
        ) if Arc::ptr_eq(generator, other_generator))
    }
}

/// Sets the input of every generated test that is stored or is among the indexes `chosen`. Inputs
/// in the cache are added to `pinned`, which is created if necessary. With `redraws_rejected`, a
/// stored random input is not used if a validator rejects it.
pub fn generate_inputs(
    job: &Job,
    problem: &mut Problem,
    chosen: &[usize],
    redraws_rejected: bool,
    unreadable: &[PathBuf],
    pinned: &mut Option<PinnedFiles>,
    hash: Hasher,
) -> Result<()> {
    if problem.tests.iter().all(|test| test.recipe.is_none()) {
        return Ok(());
    }
    let chosen: HashSet<usize> = chosen.iter().copied().collect();
    let mut generator_digests = HashMap::new();
    let mut missing = Vec::new();
    let mut stored_random = Vec::new();
    for test_index in 0..problem.tests.len() {
        let test = &problem.tests[test_index];
        let Some(recipe) = test.recipe.clone() else { continue };
        let recipe_digest = recipe_digest(job, problem, test, &recipe, &mut generator_digests)?;
        let stored_path = match &problem.answer_storage {
            AnswerStorage::ExpectedFile(file) => file.stored_input(&recipe_digest.to_string())?,
            AnswerStorage::BesideInputs(_) | AnswerStorage::Cache => None,
        };
        let input = MissingInput { test_index, recipe, recipe_digest };
        if let Some(path) = stored_path {
            set_input(problem, test_index, path, recipe_digest, true);
            if input.is_drawn() && chosen.contains(&test_index) {
                stored_random.push(input);
            }
        } else if chosen.contains(&test_index) {
            missing.push(input);
        }
    }
    if redraws_rejected {
        let indexes: Vec<usize> = stored_random.iter().map(|input| input.test_index).collect();
        let rejected = rejected_tests(job, problem, &indexes, unreadable)?;
        missing
            .extend(stored_random.into_iter().filter(|input| rejected.contains(&input.test_index)));
    }
    if !missing.is_empty() {
        let pinned = pinned.insert(job.cache().pinned_files()?);
        for (input, path) in find_or_make(job, problem, &missing, unreadable, pinned)? {
            set_input(problem, input.test_index, path, input.recipe_digest, false);
        }
    }
    // Stored answers are found by the digest of the input, so they can only be looked up now.
    if let AnswerStorage::ExpectedFile(file) = &problem.answer_storage {
        file.fill_in_answers(&mut problem.tests, &mut problem.warnings, hash)?;
    }
    Ok(())
}

fn set_input(problem: &mut Problem, index: usize, path: PathBuf, recipe: Digest, stored: bool) {
    let test = &mut problem.tests[index];
    test.input = Some(Data::File { path, text: !problem.binary });
    test.generated = Some(GeneratedInput { key: recipe.to_string(), stored });
}

/// Returns the digest that `expected.yaml` records for a generated input. Users have these in
/// their files, so the text that is hashed must never change.
fn recipe_digest(
    job: &Job,
    problem: &Problem,
    test: &Test,
    recipe: &InputRecipe,
    generator_digests: &mut HashMap<String, Digest>,
) -> Result<Digest> {
    let text = match recipe {
        InputRecipe::Random { entry, number } => {
            let declared = problem.input_format_for(&test.groups)?;
            let format = declared.map(|declared| declared.format.normalized_text());
            format!("random\0{entry}\0{number}\0{}", format.unwrap_or_default())
        }
        InputRecipe::Program { generator, seed, file } => {
            let name = generator.source.to_string();
            if !generator_digests.contains_key(&name) {
                let selection =
                    select_jury_program(job, &generator.source, &ProblemNames::default())?;
                let digest = generator_digest(&generator.source, &selection.best[0])?;
                generator_digests.insert(name.clone(), digest);
            }
            let arguments = generator.arguments(*seed).join("\0");
            let file = file.as_ref().map(|file| format!("\0\0{file}")).unwrap_or_default();
            format!("program\0{}\0{arguments}{file}", generator_digests[&name])
        }
    };
    Ok(Digest::of_bytes(text))
}

/// A later release may draw random inputs differently, so the version is part of the key. Which
/// random input is taken also depends on its size, and on the `validators` if there are any.
fn cache_key(
    input: &MissingInput,
    problem: &Problem,
    validators: Option<Digest>,
) -> Result<String> {
    let key = format!("input-{}-{}", env!("CARGO_PKG_VERSION"), input.recipe_digest);
    let InputRecipe::Random { entry, number } = input.recipe else { return Ok(key) };
    let test = &problem.tests[input.test_index];
    let size = size_of_test(problem, test, entry, number)?;
    let validation = validators.map(|digest| validation_digest(digest, test)).transpose()?;
    Ok(format!("{key}-{}", Digest::of_key(&(format!("{size:?}"), validation))))
}

/// Returns the path of each input, after making those that the cache does not have.
fn find_or_make<'a>(
    job: &Job,
    problem: &Problem,
    missing: &'a [MissingInput],
    unreadable: &[PathBuf],
    pinned: &PinnedFiles,
) -> Result<Vec<(&'a MissingInput, PathBuf)>> {
    let mut validators = None;
    if missing.iter().any(MissingInput::is_drawn) {
        validators = validators_digest(job, problem)?;
    }
    let key_of = |input: &MissingInput| cache_key(input, problem, validators);
    let mut paths = Vec::new();
    let mut uncached = Vec::new();
    for input in missing {
        match job.cache().find(CacheArea::Problems, &key_of(input)?)? {
            Some(entry) => paths.push((input, pinned.pin(&entry, INPUT_FILE)?)),
            None => uncached.push(input),
        }
    }
    let generators = build_generators(job, &uncached, unreadable)?;
    let draws = uncached.iter().any(|input| input.is_drawn());
    let with_validators =
        draws.then(|| prepare_validators(job, problem, unreadable)).transpose()?;
    let new_maker = || InputMaker {
        job,
        problem,
        generators: &generators,
        runners: HashMap::new(),
        validators: with_validators.as_ref().map(|prepared| JuryRunners::new(job, prepared)),
    };
    let make_batch = |maker: &mut InputMaker, batch: &&[&'a MissingInput]| {
        let mut shared_run = None;
        let mut made = Vec::new();
        for &input in *batch {
            let data = maker.make(input, &mut shared_run)?;
            let key = key_of(input)?;
            let entry = job.cache().store_file(CacheArea::Problems, &key, INPUT_FILE, &data)?;
            made.push((input, pinned.pin(&entry, INPUT_FILE)?));
        }
        Ok(made)
    };
    let batches: Vec<&[&MissingInput]> = uncached.chunk_by(|a, b| a.shares_run_with(b)).collect();
    let stage = Stage::GeneratingInputs { problem: problem.id.clone() };
    paths.extend(job.run_stage(stage, &batches, new_maker, make_batch)?.into_iter().flatten());
    Ok(paths)
}

/// Builds each generator that `inputs` need, and returns them by the names of their sources.
fn build_generators(
    job: &Job,
    inputs: &[&MissingInput],
    unreadable: &[PathBuf],
) -> Result<HashMap<String, Program>> {
    let mut generators = HashMap::new();
    for input in inputs {
        if let InputRecipe::Program { generator, .. } = &input.recipe
            && !generators.contains_key(&generator.source.to_string())
        {
            let no_names = ProblemNames::default();
            let (_, program) =
                compile_jury_program(job, "generator", &generator.source, &no_names, unreadable)?;
            generators.insert(generator.source.to_string(), program);
        }
    }
    Ok(generators)
}

/// Makes inputs on one thread.
struct InputMaker<'a> {
    job: &'a Job,
    problem: &'a Problem,
    generators: &'a HashMap<String, Program>,
    runners: HashMap<String, Runner<'a>>,
    /// It is set if any input is to be drawn.
    validators: Option<JuryRunners<'a>>,
}

impl InputMaker<'_> {
    /// If the generator writes files, `shared_run` keeps its run for the other inputs of the batch.
    fn make(&mut self, input: &MissingInput, shared_run: &mut Option<FinishedRun>) -> Result<Data> {
        let (generator, seed, file) = match &input.recipe {
            InputRecipe::Program { generator, seed, file } => (generator, *seed, file),
            &InputRecipe::Random { entry, number } => {
                let validators =
                    self.validators.as_mut().expect("they are prepared for every drawn input");
                return draw_input(
                    validators,
                    &self.problem.tests[input.test_index],
                    entry,
                    number,
                );
            }
        };
        let runner = self.runners.entry(generator.source.to_string()).or_insert_with_key(|name| {
            Runner::new(self.job, &self.generators[name], jury_limits(self.problem), Author::Jury)
        });
        let Some(file) = file else { return run_generator(runner, generator, seed) };
        let run = match shared_run {
            Some(run) => run,
            None => shared_run.insert(run_file_generator(runner, generator, seed)?),
        };
        written_input(run, file)
    }
}
