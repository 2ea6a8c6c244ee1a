//! The programs that pass every test: originals, and mutants of them.

use std::collections::VecDeque;
use std::io::Read;
use std::path::{Component, Path};
use std::sync::Arc;
use std::time::Duration;

use super::candidates::Standing;
use crate::input_format::Random;
use crate::judge::{Job, PreparedProblem, compile_for_tests};
use crate::model::{Context, Data, Digest, Limits, Result, decode_text};
use crate::mutation::{Change, Mutation, Syntax, mutations};
use crate::program::{Program, TemporaryProgram};
use crate::submission::{Relevance, SelectedProgram, SourceSet};

/// A solution or a submission that passes every test as it is.
pub struct Original {
    /// Its position among the candidates.
    pub index: usize,
    pub name: String,
    pub standing: Standing,
    pub program: Program,
    /// It is set if the program is to be mutated.
    pub sources: Option<SourceSet>,
    /// Its time on each of the tests.
    pub times: Vec<Duration>,
}

/// A mutant that has not been compiled yet.
pub struct PlannedMutant {
    /// Its position among the mutants of its original.
    number: usize,
    /// The index of the source that it changes.
    file: usize,
    mutation: Mutation,
}

pub struct Mutant {
    number: usize,
    pub change: Change,
    build: TemporaryProgram,
}

impl Mutant {
    pub fn program(&self) -> &Program {
        &self.build.program
    }
}

/// A program to stress-test.
pub struct Subject {
    pub original: Arc<Original>,
    pub mutant: Option<Mutant>,
}

impl Subject {
    pub fn program(&self) -> &Program {
        self.mutant.as_ref().map_or(&self.original.program, Mutant::program)
    }

    /// Returns whether it is a program of this standing that has not been changed.
    pub fn is_unchanged(&self, standing: Standing) -> bool {
        self.mutant.is_none() && self.original.standing == standing
    }

    /// Returns a key that orders the subjects as reports list them.
    pub fn order(&self) -> (bool, usize, usize) {
        let number = self.mutant.as_ref().map_or(0, |mutant| mutant.number);
        (self.mutant.is_some(), self.original.index, number)
    }
}

/// Returns `sources` in the form that mutants are made from. Unless `needs_other_version` is set, a
/// mutant that does not compile is not tried in the language's other versions.
pub fn sources_to_mutate(sources: &SourceSet, needs_other_version: bool) -> Result<SourceSet> {
    let mut sources = sources.clone();
    if !needs_other_version {
        sources.language.forget_other_versions();
    }
    for file in sources.files.iter_mut().filter(|file| file.relevance == Relevance::Certain) {
        let is_utf16 = matches!(file.content[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        if is_utf16 {
            let mut text = Vec::new();
            decode_text(&file.content[..])
                .and_then(|mut reader| reader.read_to_end(&mut text))
                .or_invalid(|| format!("cannot read {}", file.name.display()))?;
            file.content = text.into();
        }
    }
    Ok(sources)
}

impl Original {
    /// Returns its mutants, in the order in which to try them. Headers are not changed.
    pub fn plan_mutants(&self, seed: u64) -> VecDeque<PlannedMutant> {
        let Some(sources) = &self.sources else { return VecDeque::new() };
        let Some(syntax) = Syntax::of(&sources.language) else { return VecDeque::new() };
        let random = &mut Random::new(seed, self.index as u64);
        let mut planned = Vec::new();
        for (file, source) in sources.files.iter().enumerate() {
            let is_compiled =
                source.relevance <= Relevance::Likely && sources.language.is_source(&source.name);
            if file == 0 || (is_compiled && sources.single_file.is_none()) {
                let of_file = mutations(&source.content, syntax, random).into_iter().enumerate();
                planned.extend(of_file.map(|(turn, mutation)| (turn, file, mutation)));
            }
        }
        planned.sort_by_key(|&(turn, ..)| turn);
        let numbered = planned.into_iter().enumerate();
        numbered
            .map(|(number, (_, file, mutation))| PlannedMutant { number, file, mutation })
            .collect()
    }

    /// Returns `None` if the mutant does not compile.
    pub fn compile_mutant(
        &self,
        job: &Job,
        problem: &PreparedProblem,
        planned: &PlannedMutant,
    ) -> Result<Option<Mutant>> {
        let Some(mut sources) = self.sources.clone() else { return Ok(None) };
        let file = &mut sources.files[planned.file];
        let change =
            planned.mutation.change(self.path_of(&file.name, planned.file == 0), &file.content);
        file.content = planned.mutation.apply(&file.content).into();
        let selected = SelectedProgram::Sources(sources.into());
        let build =
            compile_for_tests(job, &selected, problem.definition(), problem.unreadable_folders())?;
        Ok(build.program.map(|program| {
            let build = TemporaryProgram::new(program, job.cache().clone());
            Mutant { number: planned.number, change, build }
        }))
    }

    /// Returns the path by which reports call one of its files. `name` is that of the main file, or
    /// that of the folder which is the program.
    fn path_of(&self, file: &Path, is_main: bool) -> String {
        let Some(sources) = &self.sources else { return self.name.clone() };
        let (name, main) = (Path::new(&self.name), &sources.files[0].name);
        let names_main_file = sources.single_file.is_some() || name.file_name() == main.file_name();
        if names_main_file && is_main {
            return self.name.clone();
        }
        let depth = main.components().filter(|part| matches!(part, Component::Normal(_))).count();
        let folder = name.ancestors().nth(if names_main_file { depth } else { 0 });
        folder.unwrap_or(Path::new("")).join(file).display().to_string()
    }

    /// Returns whether the compiler has made the very same executable of `mutant`, as it does if the
    /// change is in code that is never used.
    pub fn is_same_executable_as(&self, mutant: &Mutant) -> Result<bool> {
        let digest_of = |program: &Program| -> Result<Digest> {
            let path = program.launch(&Limits::default(), 0).command.swap_remove(0).into();
            Data::File { path, text: false }.digest().or_system_error(|| "cannot read the cache")
        };
        let has_calls = self.sources.as_ref().is_some_and(|sources| sources.rules.has_calls);
        let is_comparable = self.program.native_language().is_some() && !has_calls;
        Ok(is_comparable && digest_of(&self.program)? == digest_of(mutant.program())?)
    }
}
