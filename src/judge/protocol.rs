//! How the setter's programs are called, and what their answers mean.

use super::runner::{Call, Execution};
use crate::model::units::rounded;
use crate::model::{Checked, Context, Data, Result, Verdict, clipped, printable_lines};
use crate::problem::Protocol;
use crate::sandbox::{Captured, Ending};

const FEEDBACK: &str = "feedback/";
/// Where a testlib interactor writes what the checker will read.
pub const RESULT: &str = "output";
pub const NEXT_PASS: &str = "feedback/nextpass.in";
const SCORE_FILES: [&str; 2] = ["feedback/score.txt", "feedback/score_multiplier.txt"];

const ICPC_ACCEPTS: i32 = 42;
const ICPC_REJECTS: i32 = 43;

/// How runtimes announce an uncaught exception. They then exit with 1 or 2, which to testlib
/// would mean a wrong answer.
const CRASH_SIGNS: [&str; 5] = [
    "Traceback (most recent call last):",
    "Exception in thread ",
    "goroutine ",
    "Node.js v",
    "SUMMARY: ",
];

/// A validator may reject by `assert`, or by failing to parse. These it can only raise by a slip.
const SLIPS: [&str; 6] = [
    "NameError",
    "TypeError",
    "AttributeError",
    "ImportError",
    "ModuleNotFoundError",
    "ReferenceError",
];

/// A checker gets an `output`; an interactor does not.
pub fn call(protocol: Protocol, input: &Data, output: Option<&Data>, answer: &Data) -> Call {
    let mut files =
        vec![("input".to_owned(), input.clone()), ("answer".to_owned(), answer.clone())];
    let arguments = match protocol {
        Protocol::Testlib => ["input", RESULT, "answer"],
        Protocol::Cms => ["input", "answer", RESULT],
        Protocol::Icpc => ["input", "answer", FEEDBACK],
    };
    let is_icpc = protocol == Protocol::Icpc;
    files.extend(if is_icpc {
        Some((FEEDBACK.into(), "".into()))
    } else {
        output.map(|output| (RESULT.into(), output.clone()))
    });
    let stdin = output.filter(|_| is_icpc).cloned();
    Call {
        stdin,
        arguments: arguments.map(Into::into).into(),
        files: Some(files),
        answer_size: answer.size(),
    }
}

/// Whether the exit code is one of acceptance, with whatever score.
pub fn accepts(protocol: Protocol, run: &Execution) -> bool {
    matches!(
        (protocol, exit_code(run)),
        (Protocol::Icpc, Ok(ICPC_ACCEPTS)) | (Protocol::Testlib, Ok(0 | 7))
    )
}

/// What an icpc interactor keeps from one pass to the next.
pub fn kept_feedback(run: &Execution) -> Result<Vec<(String, Data)>> {
    let names = run.folder.as_ref().map(|folder| folder.list(FEEDBACK)).unwrap_or_default();
    let read = |name: String| {
        run.file(&name).map(|content| content.map(|content| (name, content))).transpose()
    };
    names
        .into_iter()
        .filter(|name| name != NEXT_PASS && !SCORE_FILES.contains(&&**name))
        .filter_map(read)
        .collect()
}

fn text(data: Option<&Data>) -> Result<String> {
    let bytes = data
        .map(|data| data.head(4096))
        .transpose()
        .or_fault(|| "cannot read the checker's answer")?;
    Ok(printable_lines(bytes.unwrap_or_default().trim_ascii()))
}

/// The word of a checker or an interactor, which `role` names. Anything outside the protocol is
/// a judge error.
pub fn interpret(role: &str, protocol: Protocol, run: &Execution) -> Result<Checked> {
    let stderr = printable_lines(run.measured.stderr.head.trim_ascii());
    let reading = match (exit_code(run), protocol) {
        (Err(cause), _) => Err(cause),
        (Ok(code), Protocol::Testlib) => {
            testlib(code, &stderr, shows_a_crash(&run.measured.stderr))
        }
        (Ok(code), Protocol::Cms) => cms(code, &text(Some(&run.output))?, &stderr),
        (Ok(code), Protocol::Icpc) => {
            let read = |name: &str| run.file(name)?.map(|file| text(Some(&file))).transpose();
            let scores = [read(SCORE_FILES[0])?, read(SCORE_FILES[1])?];
            let message = read("feedback/judgemessage.txt")?
                .filter(|text| !text.is_empty())
                .or(read("feedback/teammessage.txt")?);
            icpc(code, scores).map(|score| (score, message.unwrap_or(stderr)))
        }
    };
    let (score, said) = match reading {
        Ok(reading) => reading,
        Err(cause) => {
            let message =
                format!("the {role} {cause}{}; {}", run.last_words(), expectation(protocol));
            return Ok(Checked::new(Verdict::JudgeError, message));
        }
    };
    let mut lines = said.lines().map(|line| clipped(line, 200));
    let message = lines.next().unwrap_or_default();
    let (verdict, usual) = match score {
        1.0 => (Verdict::Accepted, String::new()),
        0.0 => (Verdict::WrongAnswer, format!("the {role} rejected it, and gave no reason")),
        _ => (Verdict::Partial, format!("the {role} gave it {}", rounded(score, 6))),
    };
    Ok(Checked {
        score,
        details: lines.take(5).collect(),
        ..Checked::new(verdict, if message.is_empty() { usual } else { message })
    })
}

fn expectation(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::Testlib => {
            "the testlib protocol expects exit code 0 to accept, 1 or 2 to reject, or 7 with `points` and a fraction from 0 to 1 on stderr"
        }
        Protocol::Icpc => {
            "the icpc protocol expects exit code 42 to accept, with any score a fraction from 0 to 1, or 43 to reject"
        }
        Protocol::Cms => "the cms protocol expects exit code 0, and a score from 0 to 1 on stdout",
    }
}

/// For these programs an exit code is an answer, and only the other failures are failures.
fn exit_code(run: &Execution) -> Result<i32, String> {
    match (&run.failure, run.measured.ending) {
        (None, _) => Ok(0),
        (Some(failure), Ending::Exited(code)) if failure.verdict == Verdict::RuntimeError => {
            Ok(code)
        }
        (Some(failure), _) => Err(format!("failed: {}", failure.message)),
    }
}

fn fraction(text: &str) -> Result<f64, String> {
    let word = text.split_whitespace().next().unwrap_or_default();
    word.parse()
        .ok()
        .filter(|score| (0.0..=1.0).contains(score))
        .ok_or_else(|| format!("gave the score `{}`", clipped(word, 40)))
}

pub fn shows_a_crash(stderr: &Captured) -> bool {
    let (head, tail) = (printable_lines(&stderr.head), printable_lines(&stderr.tail));
    head.lines().chain(tail.lines()).any(|line| {
        CRASH_SIGNS.iter().any(|sign| line.starts_with(sign)) || line.ends_with(CRASH_SIGNS[0])
    })
}

fn testlib(code: i32, stderr: &str, crashed: bool) -> Result<(f64, String), String> {
    let points = stderr.lines().find_map(|line| line.strip_prefix("points "));
    let score = match code {
        // `_pc(N)` exits with N, so its 0 and 1 must not be taken for the usual ones.
        _ if stderr.starts_with("partially correct (0)") => 0.0,
        _ if stderr.starts_with("partially correct") => {
            return Err("used `_pc`, whose number is not a fraction".into());
        }
        0 => 1.0,
        1 | 2 if crashed && !stderr.starts_with("wrong ") => return Err("crashed".into()),
        1 | 2 | 4 | 8 => 0.0,
        3 => return Err("reported a fault of its own or of the jury's data".into()),
        7 => fraction(points.unwrap_or(stderr))?,
        _ => return Err(format!("exited with code {code}")),
    };
    Ok((score, stderr.into()))
}

fn icpc(code: i32, scores: [Option<String>; 2]) -> Result<f64, String> {
    match (code, scores) {
        (ICPC_ACCEPTS, [None, None]) => Ok(1.0),
        (ICPC_ACCEPTS, [Some(score), None] | [None, Some(score)]) => fraction(&score),
        (ICPC_ACCEPTS, _) => Err("wrote both score.txt and score_multiplier.txt".into()),
        (ICPC_REJECTS, [None, None]) => Ok(0.0),
        (ICPC_REJECTS, _) => Err("wrote a score for an output that it rejected".into()),
        _ => Err(format!("exited with code {code}")),
    }
}

fn cms(code: i32, stdout: &str, stderr: &str) -> Result<(f64, String), String> {
    let stock = [
        ("translate:success", ""),
        ("translate:wrong", "the output is not correct"),
        ("translate:partial", "the output is partly correct"),
    ];
    let message =
        stock.iter().find(|(key, _)| stderr.starts_with(key)).map_or(stderr, |(_, text)| text);
    if code == 0 {
        Ok((fraction(stdout)?, message.into()))
    } else {
        Err(format!("exited with code {code}"))
    }
}

/// What a validator has against an input. The error says how the validator itself failed.
pub fn objection(protocol: Protocol, run: &Execution) -> Result<Option<String>, String> {
    let code =
        exit_code(run).map_err(|cause| format!("the validator {cause}{}", run.last_words()))?;
    let slipped = printable_lines(&run.measured.stderr.tail)
        .lines()
        .any(|line| SLIPS.iter().any(|slip| line.starts_with(slip)));
    match (protocol, code) {
        (_, 1) if slipped => Err(format!("the validator crashed{}", run.last_words())),
        (Protocol::Icpc, ICPC_ACCEPTS) | (Protocol::Testlib | Protocol::Cms, 0) => Ok(None),
        (Protocol::Icpc, 0) => Err("the validator exited with code 0; the icpc protocol expects 42 for a valid input, and 43 otherwise".into()),
        (Protocol::Testlib, ICPC_ACCEPTS) => Err("the validator exited with code 42; the testlib protocol expects 0 for a valid input".into()),
        _ => Ok(Some(format!("the validator exited with code {code}{}", run.last_words()))),
    }
}
