//! Loads ojudge's own format.

mod checker;
mod file;
mod groups;
mod programs;
mod tests_key;

use std::path::Path;
use std::sync::Arc;

use super::expected::ExpectedFile;
use super::folder::Folder;
use super::{
    AnswerStorage, Checker, DeclaredInputFormat, Expectation, Group, Problem, Protocol,
    Requirement, Solution, Test, TestSettings, Validator,
};
use crate::model::units::{MIB, show_duration, show_size};
use crate::model::{
    BuildRules, Data, Diagnostic, Error, Limits, ProgramPath, Result, Source, Verdict,
};
use crate::reference::{SOLVERS, Solver};
use crate::yaml::{Document, Node};
pub use checker::parse_checker;
use file::{LimitsEntry, ProblemFile, SolutionEntry};

const FORMAT: u32 = 1;

pub fn load(id: &str, path: &Path, prefix: &str) -> Result<Problem> {
    let folder = Folder::new(path.parent().unwrap_or(path))?;
    let document = Document::read(path)?;
    let root = &document.root;
    if !root.is_map() {
        return Err(document
            .invalid(root, "this is not a problem: it has no keys")
            .help("the smallest problem is `tests: [{input: 1 2, output: 3}]`"));
    }
    document.require_format(FORMAT)?;
    tests_key::require_verbatim(&document)?;
    let file: ProblemFile = document.deserialize()?;
    let binary = file.binary.is_some_and(|binary| binary.0);
    let mut loader =
        Loader { document: &document, folder, binary, groups: Vec::new(), warnings: Vec::new() };

    let limits = loader.limits(file.limits.unwrap_or_default(), root.key("limits"));
    let reference =
        file.reference.map(|name| loader.reference(&name, root.key("reference"))).transpose()?;
    if reference.is_some() {
        loader.warn_of_bare_outputs();
    }
    loader.warn_of_joined_lines();
    loader.read_groups(file.groups)?;
    let mut tests = loader.tests(file.tests, prefix)?;
    loader.require_tests_in_groups(&tests)?;
    let store = ExpectedFile::open(&loader.folder, prefix)?;
    store.supply(&mut tests, &mut loader.warnings)?;
    let validator = file
        .validator
        .map(|entry| loader.delegate("validator", &entry.program, entry.protocol.0))
        .transpose()?;
    if validator.as_ref().is_some_and(|validator| validator.protocol == Protocol::Testlib) {
        loader.tell_validator_of_groups(&mut tests);
    }
    let passes = file.interactor.as_ref().and_then(|entry| entry.passes);
    let declaration = |text: String| {
        DeclaredInputFormat::parse(&text, document.span_of(root.key("input_format")))
    };
    let solutions = file.solutions.into_iter().enumerate();
    Ok(Problem {
        title: file.title,
        statement: loader
            .folder
            .optional_file("statement.md")?
            .map(|path| Data::File { path, text: true }),
        folder: loader.folder.root().to_owned(),
        limits,
        reference_limits: limits,
        reference,
        checker: file.checker.map_or(Ok(Checker::Default), |entry| loader.checker(entry))?,
        interactor: file.interactor.map(|entry| loader.interactor(entry)).transpose()?,
        passes: passes.map_or(1, |passes| passes.0),
        validators: validator
            .map(|program| Validator { program, is_optional: false })
            .into_iter()
            .collect(),
        input_format: file.input_format.map(declaration).transpose()?,
        generator: file
            .generator
            .map(|line| loader.generator(&line, root.key("generator")))
            .transpose()?,
        io: file.io.map(|entry| loader.named_files(entry)).transpose()?.unwrap_or_default(),
        build_rules: Arc::new(BuildRules {
            included: loader.included(file.include)?,
            ..BuildRules::default()
        }),
        named_languages: ["include", "languages"]
            .iter()
            .filter_map(|key| root.get(key))
            .flat_map(Node::entries)
            .map(|(id, node)| (id.to_lowercase(), document.span_of(node)))
            .collect(),
        time_factors: loader.time_factors(file.languages)?,
        solutions: solutions
            .map(|(index, entry)| loader.solution(entry, root.key("solutions").item(index)))
            .collect::<Result<_>>()?,
        binary,
        tests,
        groups: loader.groups,
        warnings: loader.warnings,
        ..Problem::new(id, AnswerStorage::ExpectedFile(store))
    })
}

/// A JSON Schema of the file, made from the types that it is read into.
pub fn schema() -> schemars::Schema {
    schemars::generate::SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<ProblemFile>()
}

struct Loader<'a> {
    document: &'a Document,
    folder: Folder,
    binary: bool,
    groups: Vec<Group>,
    warnings: Vec<Diagnostic>,
}

impl Loader<'_> {
    /// Makes an error point at `node`.
    fn at<T>(&self, node: &Node, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(self.document.locate(node)))
    }

    fn warn(&mut self, node: &Node, message: String) {
        self.warnings.push(Diagnostic {
            location: Some(self.document.locate(node)),
            ..Diagnostic::new(message)
        });
    }

    fn limits(&mut self, entry: LimitsEntry, node: &Node) -> Limits {
        let usual = Limits::default();
        let limits = Limits {
            time: entry.time.map_or(usual.time, |time| time.0),
            memory: entry.memory.map_or(usual.memory, |size| size.0.0),
            wall: entry.wall.map(|time| time.0),
            output: entry.output.map(|size| size.0.0),
            processes: entry.processes.map(|count| count.0),
        };
        if limits.time.as_secs() >= 250 {
            let time = show_duration(limits.time);
            self.warn(
                node.key("time"),
                format!("the time limit is {time}; a bare number means seconds"),
            );
        }
        if !(4 * MIB..=32 * 1024 * MIB).contains(&limits.memory) {
            let memory = show_size(limits.memory);
            self.warn(
                node.key("memory"),
                format!("the memory limit is {memory}; a bare number means MiB"),
            );
        }
        if limits.wall() < limits.time {
            self.warn(
                node.key("wall"),
                "the wall limit is below the time limit, so it decides".into(),
            );
        }
        limits
    }

    fn program(&self, name: &str, language: Option<String>, node: &Node) -> Result<Source> {
        Ok(Source::Files(ProgramPath { language, ..self.at(node, self.folder.program(name))? }))
    }

    /// A testlib validator is asked once for each group of a test.
    fn tell_validator_of_groups(&self, tests: &mut [Test]) {
        for test in tests.iter_mut().filter(|test| !test.groups.is_empty()) {
            let call =
                |&group: &usize| (0, vec!["--group".into(), self.groups[group].name.clone()]);
            let validations = Some(test.groups.iter().map(call).collect());
            test.test_settings = Arc::new(TestSettings { validations, ..TestSettings::default() });
        }
    }

    fn reference(&self, name: &str, node: &Node) -> Result<Source> {
        match name.strip_prefix("builtin:") {
            Some(id) => self.at(node, builtin_solver(id)),
            None => self.program(name, None, node),
        }
    }

    fn solution(&self, entry: SolutionEntry, node: &Node) -> Result<Solution> {
        let score = entry.score.map(|score| score.0);
        let expect = match entry.expect {
            Some(verdicts) if verdicts.0.is_empty() => {
                return Err(self.document.invalid(node.key("expect"), "`expect` lists no verdict"));
            }
            Some(verdicts) => verdicts.0.into_iter().map(|verdict| verdict.0).collect(),
            None if score.is_some() => Vec::new(),
            None => vec![Verdict::Accepted],
        };
        let source = self.program(&entry.file, entry.language, node.key("file"))?;
        let claim = Expectation::overall(&expect);
        let claim = score
            .into_iter()
            .fold(claim, |claim, score| claim.and(Requirement::Score(score, score)));
        Ok(Solution {
            place: self.document.span_of(node),
            ..Solution::new(entry.file, source, vec![claim])
        })
    }
}

pub fn builtin_solver(id: &str) -> Result<Source> {
    Solver::find(id).map(|solver| Source::Builtin(solver.id)).ok_or_else(|| {
        let ids = SOLVERS.each_ref().map(|solver| solver.id);
        let choices = format!("the built-in solvers are {}", ids.join(", "));
        Error::invalid(format!("there is no built-in solver `{id}`")).suggest(id, ids, choices)
    })
}
