//! Adds to the message of a failed test what may have caused the failure. A hint never changes a
//! verdict.

use super::call_report::CALL_FILE;
use super::runner::Runner;
use super::single_test::{TestRun, submission_input};
use super::stderr;
use crate::model::{Context, Data, Error, Judgement, Result, Verdict, printable};
use crate::problem::{Problem, TestCase};
use crate::program::Program;
use crate::sandbox::Measurements;

pub fn add_hints(
    decision: &mut Judgement,
    problem: &Problem,
    runner: &mut Runner,
    case: TestCase,
    test_run: &TestRun,
) -> Result<()> {
    if !decision.verdict.is_failure() || decision.verdict == Verdict::JudgeError {
        return Ok(());
    }
    let program = runner.program();
    let mut hints = Vec::from_iter(local_file_hint(program, problem));
    hints.extend_from_slice(program.hints());
    if decision.verdict == Verdict::RuntimeError {
        hints.extend(program.crash_hint().map(String::from));
        let stderr = test_run.measurements().stderr.text();
        let language = program.language_definition();
        let hint = language.and_then(|known| known.hint_for(&String::from_utf8_lossy(&stderr)));
        hints.extend(hint.map(String::from));
        if problem.is_batch() && case.settings.call.is_none() {
            hints.extend(keyboard_hint(program, test_run.measurements()).map(String::from));
        }
    }
    if matches!(decision.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
        && program.symbols().is_some()
        && test_run.run.facts.finding.is_none()
    {
        hints
            .push("a debug build needs far more time and memory, so try it without --debug".into());
    }
    if decision.verdict == Verdict::WrongAnswer
        && case.settings.call.is_some()
        && has_stray_none(case, test_run)?
    {
        hints.push("a function that ends without `return` gives None".into());
    }
    let should_have_printed = problem.is_batch() && problem.io.output.is_none();
    if decision.verdict == Verdict::WrongAnswer
        && should_have_printed
        && test_run.run.output.size() == 0
    {
        hints.extend(written_file_hint(problem, runner, case)?);
    }
    for hint in hints {
        decision.message += &format!("; {hint}");
    }
    Ok(())
}

/// Returns advice for a debug build that opens a file of its author's, in a problem that has none.
pub fn local_file_hint(program: &Program, problem: &Problem) -> Option<String> {
    let has_named_files = problem.io.input.is_some() || problem.io.output.is_some();
    let line = program.local_file_line().filter(|_| !has_named_files)?;
    Some(format!(
        "--debug defines LOCAL, so {line} opens a file, but ojudge uses stdin and stdout: \
         remove that line, or add --flags=-ULOCAL"
    ))
}

/// Returns advice for a crash that a beginner does not see when typing the input at a keyboard.
fn keyboard_hint(program: &Program, measured: &Measurements) -> Option<&'static str> {
    if program.has_void_main() && measured.usage().exit_code.is_some() {
        return Some("`void main` leaves the exit code to chance, so write `int main`");
    }
    stderr::end_of_input_advice(&measured.stderr)
}

/// Returns whether the output has a line `None` and the answer has none. That is what a call in
/// Python prints for a function that prints its result, where it should return it.
fn has_stray_none(case: TestCase, test_run: &TestRun) -> Result<bool> {
    let has_none = |data: &Data| {
        let start = data.head(4096).or_system_error(|| "cannot read the output")?;
        Ok::<_, Error>(start.split(|&byte| byte == b'\n').any(|line| line == b"None"))
    };
    Ok(has_none(&test_run.run.output)? && case.answer.map(has_none).transpose()? == Some(false))
}

/// Runs a program that printed nothing once more, to see whether it writes to a file instead.
/// Looking after every run would slow down the programs that pass.
fn written_file_hint(
    problem: &Problem,
    runner: &mut Runner,
    case: TestCase,
) -> Result<Option<String>> {
    let mut input = submission_input(&problem.io, case, runner);
    let given = input.files.get_or_insert_default().clone();
    let Some(folder) = runner.run(&input)?.folder else { return Ok(None) };
    let mut written = folder.list("./");
    written.sort();
    let mut names = written.iter().map(|name| name.trim_start_matches("./"));
    let is_given = |name: &str| given.iter().any(|(path, _)| path.split('/').next() == Some(name));
    let Some(name) = names.find(|&name| !is_given(name) && name != CALL_FILE).map(printable) else {
        return Ok(None);
    };
    let remedy = match name.strip_suffix(".out") {
        Some(stem) => format!("use --io {stem}"),
        None => "see --io, and the key `io` of a problem".into(),
    };
    Ok(Some(format!(
        "it printed nothing, but wrote the file {name}; if that is intended, {remedy}"
    )))
}
