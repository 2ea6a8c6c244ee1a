//! Loads problems in ojudge's own format.
//!
//! `file.rs` declares the keys of the YAML file. The other modules each check some of those keys,
//! and turn them into a part of the `Problem`.

mod checker;
mod context;
mod file;
mod groups;
mod interactor_flag;
mod programs;
mod settings;
mod solutions;
mod test_entry;
mod test_files;
mod test_list;
mod test_settings;
mod test_text;

use std::path::Path;
use std::sync::Arc;

use super::expected::ExpectedFile;
use super::folder::ProblemFolder;
use super::{AnswerStorage, DeclaredInputFormat, Problem, Test, TestSettings, Validator};
use crate::model::{Data, Result};
use crate::yaml::Document;
pub use checker::parse_checker;
use context::LoadContext;
use file::ProblemFile;
pub use interactor_flag::apply_interactor_flag;
pub use programs::builtin_solver;
use test_files::TestDataReader;

const FORMAT_VERSION: u32 = 1;

/// Loads the problem whose YAML file is at `path`. The names of the problem's `expected.yaml`, and
/// of its `generated` and `regressions` folders, start with `prefix`.
pub fn load(id: &str, folder: ProblemFolder, path: &Path, prefix: &str) -> Result<Problem> {
    let document = Document::read(path)?;
    let file = deserialize(&document)?;
    let context = &LoadContext { document: &document, folder: &folder };
    let mut warnings = Vec::new();

    let limits = settings::read_limits(context, file.limits.unwrap_or_default(), &mut warnings);
    let mut reference = None;
    if let Some(name) = &file.reference {
        reference = Some(programs::read_reference(context, name)?);
        warnings.extend(test_text::bare_output_warnings(context));
    }
    warnings.extend(test_text::joined_line_warnings(context));

    let groups = groups::read_groups(context, &file.groups)?;
    let binary = file.binary.is_some_and(|binary| binary.0);
    let data = TestDataReader { folder: &folder, binary };
    let files = test_settings::read_data_files(
        context,
        data,
        &file.data_files,
        context.node("data_files"),
    )?;
    let defaults = Test {
        feedback: file.feedback.unwrap_or_default().0,
        test_settings: Arc::new(TestSettings { files, ..TestSettings::default() }),
        ..Test::default()
    };
    let mut tests = test_list::read_tests(
        context,
        data,
        &file.tests,
        &groups,
        &defaults,
        prefix,
        &mut warnings,
    )?;
    groups::require_tests_in_every_group(context, &groups.list, &tests)?;
    let expected = ExpectedFile::open(&folder, prefix)?;
    expected.fill_in_answers(&mut tests, &mut warnings, &Data::digest)?;

    let mut problem = Problem {
        title: file.title,
        aliases: settings::read_aliases(context, file.aliases)?,
        test_settings: defaults.test_settings,
        folder: folder.root().to_owned(),
        limits,
        reference_limits: limits,
        reference,
        binary,
        needs_interactor: file.needs_interactor.is_some_and(|needs| needs.0),
        tests,
        groups: groups.list,
        warnings,
        ..Problem::new(id, AnswerStorage::ExpectedFile(expected))
    };
    if let Some(entry) = &file.validator {
        let program = programs::read_validator(context, entry)?;
        problem.validators.push(Validator { program, is_optional: false });
    }
    if let Some(path) = folder.optional_file("statement.md")? {
        problem.statement = Some(Data::File { path, text: true });
    }
    let first_of = |names: &[&str]| names.iter().find(|name| folder.exists(name)).map(Into::into);
    problem.statement_source.text = first_of(&["statement.md", "statement.tex"]);
    problem.statement_source.pdf = first_of(&["statement.pdf"]);
    if let Some(entry) = file.checker {
        problem.checker = checker::read_checker(context, entry, &mut problem.warnings)?;
    }
    if let Some(entry) = &file.interactor {
        problem.interactor = Some(programs::read_interactor(context, entry)?);
        problem.passes = entry.passes.map_or(1, |passes| passes.0);
    }
    if let Some(text) = &file.input_format {
        let span = document.span_of(context.node("input_format"));
        let declared = match DeclaredInputFormat::parse(text, span.clone()) {
            Err(error) if span.is_folded_block() => {
                return Err(error.help("`>` joins the lines; write `input_format: |` to keep them"));
            }
            declared => declared?,
        };
        problem.input_format = Some(declared);
    }
    groups::require_usable_conditions(context, &problem)?;
    groups::validate_tests_in_their_groups(&mut problem);
    if let Some(command) = &file.generator {
        let node = context.node("generator");
        problem.generator = Some(programs::read_generator(context, command, node)?);
    }
    if let Some(entry) = file.io {
        problem.io = settings::read_named_files(context, entry)?;
    }
    let mut build_rules = settings::read_build_rules(context, &file.include, &file.languages)?;
    build_rules.has_calls = problem.tests.iter().any(|test| test.test_settings.call.is_some());
    problem.build_rules = Arc::new(build_rules);
    problem.named_languages = settings::named_languages(context);
    problem.time_factors = settings::read_time_factors(context, &file.languages)?;
    problem.solutions = solutions::read_solutions(context, &problem, file.solutions)?;
    Ok(problem)
}

/// Reads the keys of the file, after the checks that give a clearer error than serde would.
fn deserialize(document: &Document) -> Result<ProblemFile> {
    if !document.root.is_map() {
        return Err(document
            .invalid(&document.root, "this is not a problem: it has no keys")
            .help("the smallest problem is `tests: [{input: 1 2, output: 3}]`"));
    }
    document.require_format(FORMAT_VERSION)?;
    test_text::require_verbatim(document)?;
    document.deserialize()
}

/// Returns a JSON Schema of the problem file, derived from the types that the file is read into.
pub fn schema() -> schemars::Schema {
    schemars::generate::SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<ProblemFile>()
}
