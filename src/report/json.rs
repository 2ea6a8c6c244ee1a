//! The documents that `--json` prints. A field that has been released is never removed or retyped.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use super::PerProblem;
use crate::model::units::{KIB, without_float_noise};
use crate::model::{
    CheckResult, Context, Data, GroupResult, Limits, Result, SubmissionResult, TestResult, Verdict,
};
use crate::problem::{FoundProblem, Problem};
use crate::workflow::doctor::Diagnosis;
use crate::workflow::generate::{Change, Generated};
use crate::workflow::grade::{Graded, MatchedProgram, Preview, StudentMatches};
use crate::workflow::stress::Stressed;
use crate::workflow::verify::{SolutionOutcome, Verified, VerifiedSolution};

const FORMAT: u32 = 1;

/// `body` with the format version at its head.
pub fn document(body: Value) -> String {
    let mut document = json!({"format": FORMAT});
    if let (Some(document), Value::Object(body)) = (document.as_object_mut(), body) {
        document.extend(body);
    }
    format!("{document}\n")
}

/// A whole number prints as one: `100`, not `100.0`.
fn number(value: f64) -> Value {
    let value = without_float_noise(value);
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}

fn milliseconds(duration: Duration) -> Value {
    number(duration.as_micros() as f64 / 1000.0)
}

fn text(data: &Data) -> Result<String> {
    Ok(String::from_utf8_lossy(&data.head(u64::MAX).or_system_error(|| "cannot read a file")?)
        .into())
}

pub fn error(message: &str) -> Value {
    json!({"error": message})
}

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
        "groups": groups(result),
        "tests": result.tests.iter().map(test).collect::<Value>(),
        "saved_output": saved_output.map(Path::to_string_lossy),
    })
}

fn groups(result: &SubmissionResult) -> Value {
    let group = |group: &GroupResult| json!({"name": group.name, "verdict": group.verdict, "score": number(group.score), "max_score": group.max_score.map(number)});
    result.groups.iter().map(group).collect()
}

fn test(result: &TestResult) -> Value {
    let usage = result.usage;
    let mut test = json!({
        "name": result.name,
        "verdict": result.verdict,
        "score": number(result.score),
        "cpu_ms": usage.map(|usage| milliseconds(usage.cpu)),
        "wall_ms": usage.map(|usage| milliseconds(usage.wall)),
        "memory_kib": usage.map(|usage| usage.memory / KIB),
        "exit_code": usage.and_then(|usage| usage.exit_code),
        "signal": usage.and_then(|usage| usage.signal),
        "message": result.message,
    });
    for (key, usage) in
        [("reference_cpu_ms", result.reference_usage), ("first_try_cpu_ms", result.first_try_usage)]
    {
        if let Some(usage) = usage {
            test[key] = milliseconds(usage.cpu);
        }
    }
    test
}

pub fn checked(checked: &CheckResult) -> Value {
    json!({"verdict": checked.verdict, "score": number(checked.score), "message": checked.message})
}

pub fn solved(answer: &Data) -> Result<Value> {
    Ok(json!({"output": text(answer)?}))
}

fn all_problems(problems: Vec<Value>) -> Value {
    json!({"ok": problems.iter().all(|problem| problem["ok"] == true), "problems": problems})
}

pub fn generated(problems: &[PerProblem<Generated>], only_check: bool) -> Value {
    let one = |problem: &PerProblem<Generated>| {
        let changes = problem.outcome.as_ref().map_or(&[][..], |generated| &generated.changes);
        let (mut added, mut replaced, mut kept) = (Vec::new(), Vec::new(), 0);
        let mut errors: Vec<String> =
            problem.outcome.as_ref().err().iter().map(ToString::to_string).collect();
        for (name, change) in changes {
            match change {
                Change::Kept => kept += 1,
                Change::Added => added.push(name),
                Change::Replaced(_) => replaced.push(name),
                Change::Failed(cause) => errors.push(format!("test {name}: {cause}")),
            }
        }
        let ok = errors.is_empty() && (!only_check || kept == changes.len());
        json!({"problem": problem.id, "ok": ok, "kept": kept, "added": added, "replaced": replaced, "errors": errors})
    };
    all_problems(problems.iter().map(one).collect())
}

pub fn verified(problems: &[PerProblem<Verified>], sandbox: &str) -> Value {
    let one = |problem: &PerProblem<Verified>| match &problem.outcome {
        Ok(verified) => json!({
            "problem": problem.id,
            "ok": verified.is_ok(),
            "time_limit_ms": milliseconds(verified.time_limit),
            "time_limit_origin": verified.time_limit_origin,
            "suggested_time_limit_ms": verified.suggested_time_limit.map(milliseconds),
            "errors": verified.errors,
            "warnings": verified.warnings,
            "solutions": verified.solutions.iter().map(labelled).collect::<Value>(),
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
        }),
    };
    let mut document = all_problems(problems.iter().map(one).collect());
    document["sandbox"] = sandbox.into();
    document
}

fn labelled(labelled: &VerifiedSolution) -> Value {
    let (result, ok, skipped) = match &labelled.outcome {
        SolutionOutcome::Skipped(reason) => (None, None, Some(reason)),
        SolutionOutcome::Judged { result, mismatch } => {
            (Some(result), Some(mismatch.is_none()), None)
        }
    };
    json!({
        "file": labelled.solution.file,
        "expect": labelled.solution.expected(),
        "verdict": result.map(|result| result.verdict),
        "score": result.and_then(|result| result.score).map(number),
        "ok": ok,
        "skipped": skipped,
    })
}

fn summary(id: &str, problem: Option<&Problem>) -> Value {
    let limits: Option<Limits> = problem.map(|problem| problem.limits);
    json!({
        "problem": id,
        "title": problem.map(|problem| &problem.title),
        "time_limit_ms": problem.filter(|problem| problem.time_limit_rule.is_none()).map(|problem| milliseconds(problem.limits.time)),
        "memory_limit_kib": limits.map(|limits| limits.memory / KIB),
    })
}

pub fn listing(problems: &[(FoundProblem, Result<Problem>)]) -> Value {
    let one = |(located, loaded): &(FoundProblem, Result<Problem>)| {
        let mut entry = summary(&located.id, loaded.as_ref().ok());
        entry["path"] = json!(located.origin.as_deref().map(Path::to_string_lossy));
        entry["tests"] = json!(loaded.as_ref().ok().map(|problem| problem.tests.len()));
        entry["error"] = json!(loaded.as_ref().err().map(ToString::to_string));
        entry
    };
    json!({"problems": problems.iter().map(one).collect::<Value>()})
}

pub fn problem(problem: &Problem) -> Result<Value> {
    let mut tests = Vec::new();
    for test in &problem.tests {
        let mut entry = json!({"name": test.name, "sample": test.sample});
        if test.sample {
            entry["input"] = test.input.as_ref().map(text).transpose()?.into();
            entry["output"] = test.answer.data().map(text).transpose()?.into();
        }
        tests.push(entry);
    }
    let mut document = summary(&problem.id, Some(problem));
    document["statement"] = problem.statement.as_ref().map(text).transpose()?.into();
    document["checker"] = problem.checker.describe(&problem.test_settings).into();
    document["tests"] = tests.into();
    Ok(document)
}

pub fn diagnosis(diagnosis: &Diagnosis) -> Value {
    let levels = diagnosis.levels.iter().map(|(level, outcome)| {
        let found = outcome.as_ref().ok();
        json!({
            "level": level.name(),
            "ok": outcome.is_ok(),
            "landlock_abi": found.and_then(|found| found.landlock_abi),
            "traced": found.map(|found| found.traced),
            "error": outcome.as_ref().err().map(ToString::to_string),
        })
    });
    let languages = diagnosis.languages.iter().map(|(id, outcome)| {
        json!({
            "language": id,
            "ok": outcome.is_ok(),
            "tool": outcome.as_ref().ok().map(|tool| tool.to_string_lossy()),
            "error": outcome.as_ref().err().map(ToString::to_string),
        })
    });
    json!({
        "ok": diagnosis.is_ok(),
        "sandbox": diagnosis.chosen.map(|level| level.name()),
        "levels": levels.collect::<Value>(),
        "languages": languages.collect::<Value>(),
        "cache": diagnosis.cache.as_ref().ok().map(|path| path.to_string_lossy()),
    })
}

pub fn stressed(stressed: &Stressed, saved: Option<&Path>, sandbox: &str) -> Result<Value> {
    let found = stressed.finding.as_ref().map(|finding| &finding.smallest);
    let output = found.and_then(|found| found.result.failure.as_ref()?.output.as_ref());
    Ok(json!({
        "found": found.is_some(),
        "runs": stressed.runs,
        "seed": stressed.seed,
        "verdict": found.map(|found| found.result.verdict).or(stressed.compile_log.as_ref().map(|_| Verdict::CompileError)),
        "input": found.map(|found| text(&found.input)).transpose()?,
        "output": output.map(text).transpose()?,
        "answer": found.and_then(|found| found.answer.as_ref()).map(text).transpose()?,
        "message": found.map(|found| &found.result.message).or(stressed.compile_log.as_ref()),
        "caveat": stressed.finding.as_ref().and_then(|finding| finding.caveat),
        "saved_input": saved.map(Path::to_string_lossy),
        "sandbox": sandbox,
    }))
}

pub fn script(text: &[u8]) -> Value {
    json!({"script": String::from_utf8_lossy(text)})
}

pub fn initialised(folder: &Path, files: &[&str]) -> Value {
    json!({"folder": folder.to_string_lossy(), "files": files})
}

/// Makes every number in `value` print as `number` has it.
fn tidied(value: Value) -> Value {
    match value {
        Value::Number(found) => found.as_f64().map_or(Value::Null, number),
        Value::Array(items) => items.into_iter().map(tidied).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, value)| (key, tidied(value))).collect()
        }
        other => other,
    }
}

/// What `results.json` has.
pub fn gradebook(graded: &Graded) -> Value {
    tidied(json!(graded.book))
}

pub fn graded(graded: &Graded) -> Value {
    let mut document = gradebook(graded);
    document["changes"] = tidied(json!(graded.changes));
    document["judged"] = graded.judged.into();
    document["unchanged"] = graded.reused.into();
    document["tests_run"] = graded.tests_run.into();
    document
}

pub fn preview(preview: &Preview, problems: &[String]) -> Value {
    let entry = |(problem, pick): (&String, &Option<MatchedProgram>)| {
        let pick = pick.as_ref();
        json!({"problem": problem, "file": pick.map(|pick| &pick.file), "with": pick.map(|pick| &pick.companions), "choice": pick.map(|pick| &pick.choice)})
    };
    let row = |contestant: &StudentMatches| json!({"contestant": contestant.name, "results": problems.iter().zip(&contestant.programs).map(entry).collect::<Value>()});
    json!({"contestants": preview.students.iter().map(row).collect::<Value>(), "ungraded": preview.ungraded})
}
