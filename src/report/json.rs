//! Builds the documents that `--json` prints. A field that has been released is never removed, and
//! never changes its type.
//!
//! Each command has a function that returns the body of its document. `document` turns such a body
//! into the text that is printed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::PerProblem;
use crate::model::units::{KIB, without_float_noise};
use crate::model::{
    Context, Data, DebugFinding, GroupResult, Judgement, Result, SubmissionResult, TestResult,
    Verdict,
};
use crate::mutation::Change as SourceChange;
use crate::problem::{Call, FoundProblem, Problem};
use crate::workflow::doctor::Diagnosis;
use crate::workflow::exec::Executed;
use crate::workflow::export::Exported;
use crate::workflow::generate::{Change, Generated};
use crate::workflow::grade::{GradingOutcome, Preview, ReviewNote, StudentMatches};
use crate::workflow::harden::{Hardened, Hole};
use crate::workflow::stress::Stressed;
use crate::workflow::verify::{SolutionOutcome, Verified, VerifiedSolution};

const FORMAT_VERSION: u32 = 1;

/// Returns the object `body` as one line of text, with the format version as its first field.
pub fn document(body: Value) -> String {
    format!("{}\n", with_format(body))
}

/// Returns the object `body` with the format version as its first field.
pub fn with_format(body: Value) -> Value {
    let mut document = json!({"format": FORMAT_VERSION});
    if let Some(fields) = document.as_object_mut()
        && let Value::Object(body) = body
    {
        fields.extend(body);
    }
    document
}

/// Returns the body for a command that could not do its work.
pub fn error(message: &str) -> Value {
    json!({"error": message})
}

/// Returns the body for `run`. `saved_output` is a file with the deciding test's whole output.
pub fn submission(result: &SubmissionResult, saved_output: Option<&Path>) -> Value {
    json!({
        "problem": result.problem,
        "submission": result.submission,
        "language": result.compilation.language,
        "verdict": result.verdict,
        "score": result.score.map(number),
        "max_score": result.max_score.map(number),
        "time_limit_ms": milliseconds(result.limits.time),
        "sandbox": result.sandbox,
        "grader_fault": result.grader_fault,
        "compile_log": result.compilation.log,
        "groups": result.groups.iter().map(group_result).collect::<Value>(),
        "tests": result.tests.iter().map(test_result).collect::<Value>(),
        "saved_output": saved_output.map(Path::to_string_lossy),
    })
}

/// Returns the body for `exec`. `output` and `stderr` are what the program wrote.
pub fn executed(executed: &Executed, output: &[u8], stderr: &[u8]) -> Value {
    let usage = executed.run.as_ref().map(|run| run.usage);
    let failure = executed.run.as_ref().and_then(|run| run.failure.as_ref());
    json!({
        "submission": executed.submission,
        "language": executed.compilation.language,
        "verdict": executed.verdict(),
        "message": failure.map_or("", |failure| &failure.message),
        "cpu_ms": usage.map(|usage| milliseconds(usage.cpu)),
        "wall_ms": usage.map(|usage| milliseconds(usage.wall)),
        "memory_kib": usage.map(|usage| usage.memory / KIB),
        "exit_code": usage.and_then(|usage| usage.exit_code),
        "signal": usage.and_then(|usage| usage.signal),
        "time_limit_ms": milliseconds(executed.limits.time),
        "memory_limit_kib": executed.limits.memory / KIB,
        "sandbox": executed.sandbox,
        "compile_log": executed.compilation.log,
        "output": String::from_utf8_lossy(output),
        "stderr": String::from_utf8_lossy(stderr),
        "finding": executed.finding().map(finding),
    })
}

/// Returns the body for `export`. `kind` is the value of `--to`.
pub fn exported(kind: &str, exported: &Exported) -> Value {
    json!({
        "problem": exported.problem,
        "to": kind,
        "out": exported.out.to_string_lossy(),
        "tests": exported.tests,
        "files": exported.files,
    })
}

fn group_result(group: &GroupResult) -> Value {
    json!({
        "name": group.name,
        "verdict": group.verdict,
        "score": number(group.score),
        "max_score": group.max_score.map(number),
    })
}

/// Returns one entry of `tests` in the body for `run`.
pub fn test_result(result: &TestResult) -> Value {
    let usage = result.usage;
    let mut test = json!({
        "name": result.name,
        "verdict": result.verdict,
        "score": number(result.fraction),
        "cpu_ms": usage.map(|usage| milliseconds(usage.cpu)),
        "wall_ms": usage.map(|usage| milliseconds(usage.wall)),
        "memory_kib": usage.map(|usage| usage.memory / KIB),
        "exit_code": usage.and_then(|usage| usage.exit_code),
        "signal": usage.and_then(|usage| usage.signal),
        "message": result.message,
    });
    if let Some(usage) = result.reference_usage {
        test["reference_cpu_ms"] = milliseconds(usage.cpu);
    }
    if let Some(usage) = result.first_try_usage {
        test["first_try_cpu_ms"] = milliseconds(usage.cpu);
    }
    if let Some(found) = result.failure.as_ref().and_then(|failure| failure.finding.as_ref()) {
        test["finding"] = finding(found);
    }
    test
}

/// Returns what the checks of a debug build have caught.
pub fn finding(finding: &DebugFinding) -> Value {
    let line = finding.calls.first();
    json!({
        "kind": finding.kind,
        "description": finding.description,
        "file": line.map(|line| &line.file),
        "line": line.map(|line| line.number),
        "source": line.map(|line| &line.text),
        "report": finding.report,
    })
}

/// Returns the body for `check`.
pub fn checked(checked: &Judgement) -> Value {
    json!({"verdict": checked.verdict, "score": number(checked.fraction), "message": checked.message})
}

/// Returns the body for `solve`.
pub fn solved(answer: &Data) -> Result<Value> {
    Ok(json!({"output": read_text(answer)?}))
}

/// Returns the body for `generate`. With `only_check`, a problem is only ok if nothing would
/// change.
pub fn generated(problems: &[PerProblem<Generated>], only_check: bool) -> Value {
    all_problems(problems.iter().map(|problem| generated_problem(problem, only_check)).collect())
}

fn generated_problem(problem: &PerProblem<Generated>, only_check: bool) -> Value {
    let mut kept = 0;
    let mut added = Vec::new();
    let mut replaced = Vec::new();
    let mut errors = Vec::new();
    match &problem.outcome {
        Ok(generated) => {
            for (name, change) in &generated.changes {
                match change {
                    Change::Kept => kept += 1usize,
                    Change::Added => added.push(name),
                    Change::Replaced(_) => replaced.push(name),
                    Change::Failed(cause) => errors.push(format!("test {name}: {cause}")),
                }
            }
        }
        Err(error) => errors.push(error.to_string()),
    }
    let is_up_to_date = added.is_empty() && replaced.is_empty();
    json!({
        "problem": problem.id,
        "ok": errors.is_empty() && (!only_check || is_up_to_date),
        "kept": kept,
        "added": added,
        "replaced": replaced,
        "errors": errors,
    })
}

/// Returns the body for `verify`.
pub fn verified(problems: &[PerProblem<Verified>], sandbox: &str) -> Value {
    let mut body = all_problems(problems.iter().map(verified_problem).collect());
    body["sandbox"] = sandbox.into();
    body
}

fn verified_problem(problem: &PerProblem<Verified>) -> Value {
    match &problem.outcome {
        Ok(verified) => json!({
            "problem": problem.id,
            "ok": verified.is_ok(),
            "time_limit_ms": milliseconds(verified.time_limit),
            "time_limit_origin": verified.time_limit_origin,
            "suggested_time_limit_ms": verified.suggested_time_limit.map(milliseconds),
            "errors": verified.errors,
            "warnings": verified.warnings,
            "solutions": verified.solutions.iter().map(verified_solution).collect::<Value>(),
            "runs": verified.runs.total(),
            "reused": verified.runs.reused,
        }),
        Err(error) => json!({
            "problem": problem.id,
            "ok": false,
            "time_limit_ms": null,
            "time_limit_origin": null,
            "suggested_time_limit_ms": null,
            "errors": [error.to_string()],
            "warnings": [],
            "solutions": [],
            "runs": null,
            "reused": null,
        }),
    }
}

fn verified_solution(verified: &VerifiedSolution) -> Value {
    let result = verified.result();
    let skip_reason = match &verified.outcome {
        SolutionOutcome::Skipped(reason) => Some(reason),
        SolutionOutcome::Judged { .. } => None,
    };
    let mut solution = json!({
        "file": verified.solution.file,
        "expect": verified.solution.expected(),
        "verdict": result.map(|result| result.verdict),
        "score": result.and_then(|result| result.score).map(number),
        "ok": result.map(|_| !verified.breaks_label()),
        "skipped": skip_reason,
    });
    if let Some(result) = result.filter(|result| !result.groups.is_empty()) {
        let groups = result.groups.iter().map(|group| verified_group(verified, group));
        solution["groups"] = groups.collect();
    }
    solution
}

fn verified_group(verified: &VerifiedSolution, group: &GroupResult) -> Value {
    let label = verified.group_labels.iter().find(|label| label.group == group.name);
    let mut entry = group_result(group);
    entry["own_verdict"] = json!(group.own_verdict());
    entry["expect"] = json!(label.map_or(&[][..], |label| &label.expected));
    entry["ok"] = json!(label.and_then(|label| label.holds));
    entry
}

/// Returns a body that lists the problems, and that is ok if each of them is.
fn all_problems(problems: Vec<Value>) -> Value {
    json!({"ok": problems.iter().all(|problem| problem["ok"] == true), "problems": problems})
}

/// Returns the body for `list`.
pub fn listing(problems: &[(FoundProblem, Result<Problem>)]) -> Value {
    let mut entries = Vec::new();
    for (found, loaded) in problems {
        let problem = loaded.as_ref().ok();
        let mut entry = problem_summary(&found.id, problem);
        entry["path"] = json!(found.origin.as_deref().map(Path::to_string_lossy));
        entry["tests"] = json!(problem.map(|problem| problem.tests.len()));
        entry["error"] = json!(error_message(loaded));
        entries.push(entry);
    }
    json!({"problems": entries})
}

/// Returns the body for `show`. Only samples have their input and output in it.
pub fn problem(problem: &Problem) -> Result<Value> {
    let mut tests = Vec::new();
    for test in &problem.tests {
        let mut entry = json!({"name": test.name, "sample": test.sample});
        if test.sample {
            entry["input"] = text_or_null(test.input.as_ref())?;
            entry["output"] = text_or_null(test.answer.data())?;
            match &test.test_settings.call {
                Some(Call::Shared(statements)) => entry["call"] = json!(statements),
                Some(Call::ByLanguage(statements)) => entry["call"] = json!(statements),
                None => {}
            }
        }
        tests.push(entry);
    }
    let mut body = problem_summary(&problem.id, Some(problem));
    body["statement"] = text_or_null(problem.statement.as_ref())?;
    body["checker"] = problem.checker.describe(&problem.test_settings).into();
    body["tests"] = tests.into();
    Ok(body)
}

/// Returns the fields that `list` and `show` share. `problem` is `None` if it does not load.
fn problem_summary(id: &str, problem: Option<&Problem>) -> Value {
    // A time limit that is derived from the solutions is not known until they have run.
    let with_fixed_time_limit = problem.filter(|problem| problem.time_limit_rule.is_none());
    json!({
        "problem": id,
        "title": problem.map(|problem| &problem.title),
        "time_limit_ms": with_fixed_time_limit.map(|problem| milliseconds(problem.limits.time)),
        "memory_limit_kib": problem.map(|problem| problem.limits.memory / KIB),
    })
}

/// Returns the body for `doctor`.
pub fn diagnosis(diagnosis: &Diagnosis) -> Value {
    let mut levels = Vec::new();
    for (level, outcome) in &diagnosis.levels {
        let protections = outcome.as_ref().ok();
        levels.push(json!({
            "level": level.name(),
            "ok": outcome.is_ok(),
            "landlock_abi": protections.and_then(|protections| protections.landlock_abi),
            "traced": protections.map(|protections| protections.traced),
            "error": error_message(outcome),
        }));
    }
    let mut languages = Vec::new();
    for (id, outcome) in &diagnosis.languages {
        languages.push(json!({
            "language": id,
            "ok": outcome.is_ok(),
            "tool": outcome.as_ref().ok().map(|tool| tool.to_string_lossy()),
            "error": error_message(outcome),
        }));
    }
    json!({
        "ok": diagnosis.is_ok(),
        "sandbox": diagnosis.chosen.map(|level| level.name()),
        "levels": levels,
        "languages": languages,
        "cache": diagnosis.cache.as_ref().ok().map(|path| path.to_string_lossy()),
    })
}

/// Returns the body for `stress`. `saved_input` is a file that holds the failing input.
pub fn stressed(stressed: &Stressed, saved_input: Option<&Path>, sandbox: &str) -> Result<Value> {
    let smallest = stressed.finding.as_ref().map(|finding| &finding.smallest);
    let failure = smallest.and_then(|smallest| smallest.result.failure.as_ref());
    let (verdict, message) = if let Some(smallest) = smallest {
        (Some(smallest.result.verdict), Some(&smallest.result.message))
    } else if let Some(log) = &stressed.compile_log {
        (Some(Verdict::CompileError), Some(log))
    } else {
        (None, None)
    };
    Ok(json!({
        "found": smallest.is_some(),
        "runs": stressed.runs,
        "seed": stressed.seed,
        "verdict": verdict,
        "input": text_or_null(smallest.map(|smallest| &smallest.input))?,
        "output": text_or_null(failure.and_then(|failure| Some(&failure.data.as_ref()?.output)))?,
        "answer": text_or_null(smallest.and_then(|smallest| smallest.answer.as_ref()))?,
        "message": message,
        "finding": failure.and_then(|failure| failure.finding.as_ref()).map(finding),
        "caveat": stressed.finding.as_ref().and_then(|finding| finding.caveat),
        "saved_input": saved_input.map(Path::to_string_lossy),
        "sandbox": sandbox,
    }))
}

/// Returns the body for `harden`. `saved_inputs` has a file for each hole.
pub fn hardened(hardened: &Hardened, saved_inputs: &[PathBuf], sandbox: &str) -> Result<Value> {
    let describe = |(hole, saved_input): (&Hole, &PathBuf)| {
        let smallest = &hole.finding.smallest;
        Ok(json!({
            "program": hole.program,
            "change": hole.change.as_ref().map(SourceChange::unified_diff),
            "verdict": smallest.result.verdict,
            "message": smallest.result.message,
            "input": text_or_null(Some(&smallest.input))?,
            "like_test": hole.like_test,
            "saved_input": saved_input.to_string_lossy(),
        }))
    };
    let holes: Vec<Value> =
        hardened.holes.iter().zip(saved_inputs).map(describe).collect::<Result<_>>()?;
    Ok(json!({
        "found": !holes.is_empty(),
        "mutants": hardened.mutants.made,
        "killed": hardened.mutants.killed,
        "survived": hardened.surviving_mutants(),
        "not_reached": hardened.mutants.not_reached,
        "accepted_programs": hardened.programs.accepted,
        "inputs": hardened.inputs.usable,
        "seed": hardened.seed,
        "sandbox": sandbox,
        "holes": holes,
    }))
}

/// Returns the body for `completions`.
pub fn script(text: &[u8]) -> Value {
    json!({"script": String::from_utf8_lossy(text)})
}

/// Returns the body for `init`.
pub fn initialised(folder: &Path, files: &[&str]) -> Value {
    json!({"folder": folder.to_string_lossy(), "files": files})
}

pub fn listening(url: &str, port: u16, folder: &Path) -> Value {
    json!({"url": url, "port": port, "folder": folder.to_string_lossy()})
}

/// Returns the content of `results.json`.
pub fn gradebook(graded: &GradingOutcome) -> Value {
    normalise_numbers(json!(graded.book))
}

/// Returns the body for `grade`: the gradebook, and what this run did and changed.
pub fn graded(graded: &GradingOutcome) -> Value {
    let mut body = gradebook(graded);
    body["changes"] = normalise_numbers(json!(graded.changes));
    body["judged"] = graded.judged.into();
    body["unchanged"] = graded.reused.into();
    body["tests_run"] = graded.tests_run.into();
    body
}

/// Returns the body for `grade --dry-run`. `problems` are the ids of the problems.
pub fn preview(preview: &Preview, problems: &[String]) -> Value {
    let students = preview.students.iter().zip(&preview.reviews);
    let students = students.map(|(student, reviews)| student_matches(student, reviews, problems));
    json!({"layouts": preview.layouts, "contestants": students.collect::<Value>(), "ungraded": preview.ungraded, "not_on_roster": preview.not_on_roster})
}

fn student_matches(
    student: &StudentMatches,
    reviews: &[Option<ReviewNote>],
    problems: &[String],
) -> Value {
    let mut results = Vec::new();
    for ((problem, program), review) in problems.iter().zip(&student.programs).zip(reviews) {
        let program = program.as_ref();
        results.push(json!({
            "problem": problem,
            "file": program.map(|program| &program.file),
            "with": program.map(|program| &program.companions),
            "choice": program.map(|program| &program.choice_reason),
            "review": review.as_ref().map(|note| &note.reason),
            "settle": review.as_ref().map(|note| &note.settle),
        }));
    }
    json!({"contestant": student.name, "results": results})
}

/// Returns a number without floating-point noise. A whole number prints as `100`, not as `100.0`.
pub fn number(value: f64) -> Value {
    let value = without_float_noise(value);
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}

/// Passes every number in `value`, at any depth, through `number`.
fn normalise_numbers(value: Value) -> Value {
    match value {
        Value::Number(original) => original.as_f64().map_or(Value::Null, number),
        Value::Array(items) => items.into_iter().map(normalise_numbers).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, value)| (key, normalise_numbers(value))).collect()
        }
        other => other,
    }
}

fn milliseconds(duration: Duration) -> Value {
    number(duration.as_micros() as f64 / 1000.0)
}

/// Reads all of `data` as text. JSON cannot hold invalid UTF-8, so that is replaced.
fn read_text(data: &Data) -> Result<String> {
    let bytes = data.head(u64::MAX).or_system_error(|| "cannot read a file")?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

fn text_or_null(data: Option<&Data>) -> Result<Value> {
    match data {
        Some(data) => Ok(read_text(data)?.into()),
        None => Ok(Value::Null),
    }
}

fn error_message<T>(outcome: &Result<T>) -> Option<String> {
    outcome.as_ref().err().map(ToString::to_string)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Usage;

    #[test]
    fn only_a_repeated_run_has_the_time_of_its_first_try() {
        let mut result = TestResult::new("1", false, &Judgement::accepted());
        assert_eq!(test_result(&result).get("first_try_cpu_ms"), None);
        result.first_try_usage =
            Some(Usage { cpu: Duration::from_millis(1080), ..Usage::default() });
        assert_eq!(test_result(&result)["first_try_cpu_ms"].as_f64(), Some(1080.0));
    }
}
