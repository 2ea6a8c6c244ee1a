//! Looks in a package's sources for what Polygon does differently from us.

use std::path::Path;

use crate::model::units::MIB;
use crate::model::{Context, Data, Diagnostic, ProgramPath, ProgramSpec, Result};
use crate::problem::{InputRecipe, Problem};

/// The calls by which a program asks testlib for the testset or the group of a test.
const GROUP_CALLS: [&str; 4] = ["getGroup(", "getTestset(", "checker.group(", "checker.testset("];
const TESTLIB_HEADER: &str = "testlib.h";

/// Returns whether the checker should be given `--testset` and `--group`. An older testlib would
/// mistake them for the name of a report file, so they go only to a checker that knows them.
pub fn checker_takes_group(problem: &Problem) -> Result<bool> {
    let checker = problem.checker.programs().first().map(|checker| &checker.source);
    let Some(ProgramSpec::Files(program)) = checker else { return Ok(false) };
    let source = read_text(&program.path)?;
    if source.contains("registerTestlibCmd")
        && let Some(header) = testlib_header(program)?
    {
        return Ok(mentions_any(&header, &GROUP_CALLS));
    }
    Ok(mentions_any(&source, &GROUP_CALLS) || mentions_any(&source, &["--group", "--testset"]))
}

/// Returns the text of the `testlib.h` that is among the resources, or else beside `program`.
fn testlib_header(program: &ProgramPath) -> Result<Option<String>> {
    let mut resources = program.rules.included.values().flatten();
    let path = match resources.find(|(name, _)| name == Path::new(TESTLIB_HEADER)) {
        Some((_, Data::File { path, .. })) => path.clone(),
        _ => program.path.with_file_name(TESTLIB_HEADER),
    };
    path.is_file().then(|| read_text(&path)).transpose()
}

/// Warns of the programs that make tests, and that work on Polygon but not here.
pub fn portability_warnings(problem: &Problem) -> Result<Vec<Diagnostic>> {
    let interactor = problem.interactor.as_ref().map(|interactor| &interactor.source);
    let generators = problem.tests.iter().filter_map(|test| match &test.recipe {
        Some(InputRecipe::Program { generator, .. }) => Some(&generator.source),
        _ => None,
    });
    let mut seen = Vec::new();
    let mut warnings = Vec::new();
    for spec in problem.reference.iter().chain(interactor).chain(generators) {
        let ProgramSpec::Files(ProgramPath { path, .. }) = spec else { continue };
        if seen.contains(&path) {
            continue;
        }
        seen.push(path);
        let source = read_text(path)?;
        let name = path.strip_prefix(&problem.folder).unwrap_or(path).display();
        // A source that tests for Windows has another format for other systems.
        if source.contains("%I64") && !mentions_any(&source, &["WIN32", "WIN64"]) {
            let message = format!(
                "{name} uses `%I64d` or the like, which means a 64-bit number only on Windows, \
                 so what it reads and prints here may be wrong"
            );
            let help = Some("replace `%I64` by `%ll`".into());
            warnings.push(Diagnostic { help, ..Diagnostic::new(message) });
        }
        if source.contains("registerInteraction") && mentions_any(&source, &GROUP_CALLS) {
            let message = format!(
                "{name} may ask for the group or the testset, which an interactor is not told"
            );
            warnings.push(Diagnostic::new(message));
        }
    }
    Ok(warnings)
}

/// Returns the start of a source, or an empty text if `path` is not a file.
fn read_text(path: &Path) -> Result<String> {
    if !path.is_file() {
        return Ok(String::new());
    }
    let file = Data::File { path: path.into(), text: false };
    let bytes = file.head(MIB).or_invalid(|| format!("cannot read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn mentions_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}
