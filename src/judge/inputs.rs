//! Makes the inputs of `generate` and `random` tests.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::runner::{Call, Execution, Runner};
use super::{Judge, Jury};
use crate::input_format::{InputSize, Random};
use crate::model::{Context, Data, Error, Result};
use crate::problem::{AnswerStorage, GeneratedInput, Generator, InputRecipe, Problem, TestFilter};
use crate::program::Program;
use crate::storage::{CacheArea, create_file};

/// Runs a generator once.
pub fn generate(runner: &mut Runner, generator: &Generator, seed: u64) -> Result<Data> {
    Ok(run_generator(runner, generator, seed, false)?.output)
}

fn run_generator(
    runner: &mut Runner,
    generator: &Generator,
    seed: u64,
    writes_files: bool,
) -> Result<Execution> {
    let arguments = generator.arguments(seed);
    let call = Call {
        arguments: arguments.clone(),
        files: writes_files.then(Vec::new),
        ..Call::default()
    };
    let run = runner.run(&call)?;
    let Some(failure) = &run.failure else { return Ok(run) };
    let command = format!("{} {}", generator.source, arguments.join(" "));
    let (cause, said) = (&failure.message, run.last_words());
    Err(Error::fault(format!("the generator failed on `{}`: {cause}{said}", command.trim_end())))
}

/// A generator that writes many tests numbers their files, with or without zeros in front.
fn written_input(run: &Execution, name: &str) -> Result<Data> {
    let found =
        ["", "0", "00"].iter().find_map(|zeros| run.file(&format!("{zeros}{name}")).transpose());
    found.unwrap_or_else(|| Err(Error::fault(format!("the generator wrote no file `{name}`"))))
}

/// An input that is neither stored nor cached.
struct Wanted<'a> {
    recipe: &'a InputRecipe,
    cache_key: String,
    /// Which of the generator programs makes it.
    program: String,
}

impl Wanted<'_> {
    fn shares_a_run(&self, other: &Self) -> bool {
        matches!((self.recipe, other.recipe), (
            InputRecipe::Program { generator, file: Some(_), .. },
            InputRecipe::Program { generator: theirs, file: Some(_), .. },
        ) if Arc::ptr_eq(generator, theirs))
    }
}

impl Judge<'_> {
    /// Gives the chosen tests their inputs: from the problem's store, from the cache, or afresh.
    pub fn make_inputs(&self, problem: &mut Problem, selection: &TestFilter) -> Result<()> {
        if problem.tests.iter().all(|test| test.recipe.is_none()) {
            return Ok(());
        }
        for (index, made, input) in self.find_inputs(problem, selection)? {
            (problem.tests[index].generated, problem.tests[index].input) =
                (Some(made), Some(input));
        }
        let AnswerStorage::ExpectedFile(store) = &problem.answer_storage else { return Ok(()) };
        store.supply(&mut problem.tests, &mut problem.warnings)
    }

    fn find_inputs(
        &self,
        problem: &Problem,
        selection: &TestFilter,
    ) -> Result<Vec<(usize, GeneratedInput, Data)>> {
        let chosen: HashSet<&str> =
            selection.apply(problem)?.into_iter().map(|test| &*test.name).collect();
        let (mut digests, mut found, mut wanted) = (HashMap::new(), Vec::new(), Vec::new());
        for (index, test) in problem.tests.iter().enumerate() {
            let Some(recipe) = &test.recipe else { continue };
            let (program, description) = match recipe {
                InputRecipe::Random { entry, number } => {
                    let essence = problem
                        .input_format
                        .as_ref()
                        .map(|declaration| declaration.format.normalized_text());
                    (
                        String::new(),
                        format!("random\0{entry}\0{number}\0{}", essence.unwrap_or_default()),
                    )
                }
                InputRecipe::Program { generator, seed, file } => {
                    let name = generator.source.to_string();
                    if !digests.contains_key(&name) {
                        digests.insert(name.clone(), self.builder.digest(&generator.source)?);
                    }
                    let description = format!(
                        "program\0{}\0{}",
                        digests[&name],
                        generator.arguments(*seed).join("\0")
                    );
                    let description =
                        file.iter().fold(description, |start, file| format!("{start}\0\0{file}"));
                    (name, description)
                }
            };
            let key =
                Data::from(&*description).digest().or_system_error(|| "cannot hash a recipe")?;
            let cache_key = format!("input-{}-{key}", env!("CARGO_PKG_VERSION"));
            let stored = match &problem.answer_storage {
                AnswerStorage::ExpectedFile(store) => store.input(&key)?,
                AnswerStorage::BesideInputs(_) | AnswerStorage::Cache => None,
            };
            let (stored, path) = match stored {
                Some(path) => (true, path),
                None if chosen.contains(&*test.name) => {
                    if self.builder.cache.find(CacheArea::Problems, &cache_key)?.is_none() {
                        wanted.push(Wanted { recipe, cache_key: cache_key.clone(), program });
                    }
                    (
                        false,
                        self.builder.cache.place(CacheArea::Problems, &cache_key)?.join("input"),
                    )
                }
                None => continue,
            };
            found.push((
                index,
                GeneratedInput { key, stored },
                Data::File { path, text: !problem.binary },
            ));
        }
        self.fill_cache(problem, &wanted)?;
        Ok(found)
    }

    fn fill_cache(&self, problem: &Problem, wanted: &[Wanted]) -> Result<()> {
        let jury = Jury::new(self, problem);
        let mut programs: HashMap<&str, Program> = HashMap::new();
        for Wanted { recipe, program, .. } in wanted {
            if let (InputRecipe::Program { generator, .. }, false) =
                (recipe, programs.contains_key(&**program))
            {
                programs.insert(program, jury.build_own("generator", &generator.source)?);
            }
        }
        let crowded = self.is_crowded(wanted.len());
        let runners = || -> HashMap<&str, Runner> {
            programs
                .iter()
                .map(|(name, program)| {
                    (*name, Runner::new(self, program, jury.delegate_limits(), crowded))
                })
                .collect()
        };
        let make = |runners: &mut HashMap<&str, Runner>, _, batch: &&[Wanted]| {
            let mut written = None;
            batch.iter().try_for_each(|wanted| {
                let input =
                    match (wanted.recipe, runners.get_mut(&*wanted.program), &problem.input_format)
                    {
                        (InputRecipe::Program { generator, seed, file: None }, Some(runner), _) => {
                            generate(runner, generator, *seed)?
                        }
                        (
                            InputRecipe::Program { generator, seed, file: Some(name) },
                            Some(runner),
                            _,
                        ) => {
                            let run = written.take().map_or_else(
                                || run_generator(runner, generator, *seed, true),
                                Ok,
                            )?;
                            written_input(written.insert(run), name)?
                        }
                        (&InputRecipe::Random { entry, number }, _, Some(declaration)) => {
                            // Only the first entry has the extremes, which would be the same in each.
                            let size =
                                InputSize::for_test(if entry == 1 { number } else { number + 2 });
                            declaration
                                .draw(size, &mut Random::new(entry, number))?
                                .into_bytes()
                                .into()
                        }
                        _ => return Err(Error::fault("a test has nothing to make its input with")),
                    };
                let fill = |folder: &Path| {
                    create_file(&folder.join("input"), &input)
                        .or_system_error(|| "cannot write to the cache")
                };
                self.builder.cache.store(CacheArea::Problems, &wanted.cache_key, fill).map(drop)
            })
        };
        let batches: Vec<&[Wanted]> = wanted.chunk_by(Wanted::shares_a_run).collect();
        self.share(format!("making the inputs of {}", problem.id), &batches, runners, make, |()| {
            false
        })
        .map(drop)
    }
}
