//! How the setter's programs are called, and what their answers mean.

use super::crash;
use super::runner::{Call, Execution};
use crate::model::units::rounded;
use crate::model::{CheckResult, Context, Data, Result, Verdict, printable_lines, truncated};
use crate::problem::{Protocol, ScoreScale, TestCase};
use crate::sandbox::Termination;

const FEEDBACK: &str = "feedback/";
/// Where a testlib interactor writes what the checker will read.
pub const RESULT: &str = "output";
pub const NEXT_PASS: &str = "feedback/nextpass.in";
const SCORE_FILES: [&str; 2] = ["feedback/score.txt", "feedback/score_multiplier.txt"];

const LONGEST_MESSAGE: u64 = 1 << 16;

const ICPC_ACCEPTS: i32 = 42;
const ICPC_REJECTS: i32 = 43;

/// A validator may reject by `assert`, or by failing to parse. These it can only raise by a slip.
const SLIPS: [&str; 6] = [
    "NameError",
    "TypeError",
    "AttributeError",
    "ImportError",
    "ModuleNotFoundError",
    "ReferenceError",
];

/// A checker gets an `output`; an interactor does not. `kept` are files from an earlier pass.
pub fn call(
    protocol: Protocol,
    case: TestCase,
    output: Option<&Data>,
    kept: Vec<(String, Data)>,
) -> Call {
    let answer = case.answer.cloned().unwrap_or_else(|| "".into());
    let mut files =
        vec![("input".to_owned(), case.input.clone()), ("answer".to_owned(), answer.clone())];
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
    files.extend(kept);
    let stdin = output.filter(|_| is_icpc).cloned();
    Call {
        stdin,
        arguments: [&arguments.map(Into::into)[..], &case.test_settings.checker_arguments].concat(),
        files: Some(files),
        answer_size: answer.size(),
    }
}

/// Whether the exit code is one of acceptance, with whatever score.
pub fn accepts(protocol: Protocol, run: &Execution) -> bool {
    matches!(
        (protocol, exit_code(run)),
        (Protocol::Icpc, Ok(ICPC_ACCEPTS)) | (Protocol::Testlib, Ok(0 | 7))
    ) && require_no_crash(run).is_ok()
}

/// No exit code can be trusted after a thread has crashed, unless a rejection came first.
fn require_no_crash(run: &Execution) -> Result<(), String> {
    let stderr = &run.measured.stderr;
    match crash::in_a_thread(stderr) && !stderr.head.starts_with(b"wrong ") {
        true => Err(format!("failed: {}", crash::IN_A_THREAD)),
        false => Ok(()),
    }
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
        .map(|data| data.head(LONGEST_MESSAGE))
        .transpose()
        .or_system_error(|| "cannot read the checker's answer")?;
    Ok(printable_lines(bytes.unwrap_or_default().trim_ascii()))
}

/// The word of a checker or an interactor, which `role` names. Anything outside the protocol is
/// a judge error.
pub fn interpret(
    role: &str,
    protocol: Protocol,
    scale: ScoreScale,
    run: &Execution,
) -> Result<CheckResult> {
    let stderr = printable_lines(run.measured.stderr.head.trim_ascii());
    let reading = match (exit_code(run), protocol) {
        (Err(cause), _) => Err(cause),
        (Ok(code), Protocol::Testlib) => {
            testlib(code, &stderr, crash::is_shown(&run.measured.stderr), scale)
        }
        (Ok(code), Protocol::Cms) => cms(code, &text(Some(&run.output))?, &stderr),
        (Ok(code), Protocol::Icpc) => {
            let read = |name: &str| run.file(name)?.map(|file| text(Some(&file))).transpose();
            let scores = [read(SCORE_FILES[0])?, read(SCORE_FILES[1])?];
            let message = read("feedback/judgemessage.txt")?
                .filter(|text| !text.is_empty())
                .or(read("feedback/teammessage.txt")?);
            // Only the last pass has to give a score.
            let scale = match scale {
                ScoreScale::Open { is_strict, .. } if run.file(NEXT_PASS)?.is_some() => {
                    ScoreScale::Open { required: false, is_strict }
                }
                scale => scale,
            };
            icpc(code, scores, scale).map(|award| (award, message.unwrap_or(stderr)))
        }
    };
    let (award, said) = match reading.and_then(|reading| require_no_crash(run).map(|()| reading)) {
        Ok(reading) => reading,
        Err(cause) => {
            let message =
                format!("the {role} {cause}{}; {}", run.last_words(), expectation(protocol, scale));
            return Ok(CheckResult::new(Verdict::JudgeError, message));
        }
    };
    let mut lines = said.lines().map(|line| truncated(line, 200));
    let message = lines.next().unwrap_or_default();
    let (score, points) = match award {
        Award::Share(score) => (score, None),
        Award::Accepted { score, points } => (score, points),
    };
    let (verdict, usual) = match score {
        1.0 => (Verdict::Accepted, String::new()),
        0.0 if matches!(award, Award::Share(_)) => {
            (Verdict::WrongAnswer, format!("the {role} rejected it, and gave no reason"))
        }
        _ => (Verdict::Partial, format!("the {role} gave it {}", rounded(score, 6))),
    };
    Ok(CheckResult {
        score,
        points,
        details: lines.take(5).collect(),
        said: said.clone(),
        ..CheckResult::new(verdict, if message.is_empty() { usual } else { message })
    })
}

/// What a checker gave.
#[derive(Clone, Copy)]
enum Award {
    /// Of the test's points. None at all is a rejection.
    Share(f64),
    /// It is no rejection, however little it is worth.
    Accepted { score: f64, points: Option<f64> },
}

fn expectation(protocol: Protocol, scale: ScoreScale) -> String {
    let score = match scale {
        ScoreScale::Fraction => "a fraction from 0 to 1".into(),
        ScoreScale::Percent => "a percentage".into(),
        ScoreScale::UpTo(most) => format!("a number from 0 to {}", rounded(most, 6)),
        ScoreScale::Open { .. } | ScoreScale::Unscored => "a number".into(),
        ScoreScale::Forbidden => "left out, as this test takes none".to_owned(),
    };
    match protocol {
        Protocol::Testlib if scale == ScoreScale::Forbidden => {
            "the testlib protocol expects exit code 0 to accept, or 1 or 2 to reject, as this test has no points to give".into()
        }
        Protocol::Testlib => format!(
            "the testlib protocol expects exit code 0 to accept, 1 or 2 to reject, or 7 with `points` and {score} on stderr"
        ),
        Protocol::Icpc => format!(
            "the icpc protocol expects exit code 42 to accept, with any score {score}, or 43 to reject"
        ),
        Protocol::Cms => {
            "the cms protocol expects exit code 0, and a score from 0 to 1 on stdout".into()
        }
    }
}

/// For these programs an exit code is an answer, and only the other failures are failures.
fn exit_code(run: &Execution) -> Result<i32, String> {
    match (&run.failure, run.measured.ending) {
        (None, _) => Ok(0),
        (Some(failure), Termination::Exited(code @ 1..))
            if failure.verdict == Verdict::RuntimeError =>
        {
            Ok(code)
        }
        (Some(failure), _) => Err(format!("failed: {}", failure.message)),
    }
}

/// The share of the test's points that the number in `text` means, and its points if it is in those.
fn on_scale(text: &str, scale: ScoreScale) -> Result<(f64, Option<f64>), String> {
    /// Scores are printed with few digits, so a third of the points may be rounded up.
    const ROUNDING: f64 = 1e-6;
    let word = text.split_whitespace().next().unwrap_or_default();
    let read = |number: f64| match scale {
        ScoreScale::Fraction => (0.0..=1.0).contains(&number).then_some((number, None)),
        ScoreScale::Percent => (0.0..=100.0).contains(&number).then_some((number / 100.0, None)),
        ScoreScale::UpTo(most) if (number - most).abs() <= ROUNDING * most.max(1.0) => {
            Some((1.0, None))
        }
        ScoreScale::UpTo(most) => (0.0..=most).contains(&number).then(|| (number / most, None)),
        ScoreScale::Open { is_strict, .. } => {
            (number >= 0.0 || !is_strict).then_some((1.0, Some(number)))
        }
        ScoreScale::Unscored => Some((f64::from(number > 0.0), None)),
        ScoreScale::Forbidden => None,
    };
    let number = word.parse().ok().filter(|number: &f64| number.is_finite());
    number.and_then(read).ok_or_else(|| format!("gave the score `{}`", truncated(word, 40)))
}

fn testlib(
    code: i32,
    stderr: &str,
    crashed: bool,
    scale: ScoreScale,
) -> Result<(Award, String), String> {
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
        7 => on_scale(points.unwrap_or(stderr), scale)?.0,
        _ => return Err(format!("exited with code {code}")),
    };
    Ok((Award::Share(score), stderr.into()))
}

fn icpc(code: i32, scores: [Option<String>; 2], scale: ScoreScale) -> Result<Award, String> {
    let accepted = |(score, points)| match scale {
        ScoreScale::Fraction => Award::Share(score),
        ScoreScale::Unscored => Award::Share(1.0),
        _ => Award::Accepted { score, points },
    };
    match (code, scores) {
        (ICPC_ACCEPTS, [None, _]) if matches!(scale, ScoreScale::Open { required: true, .. }) => {
            Err("accepted the output, but wrote no score.txt".into())
        }
        (ICPC_ACCEPTS, [None, None]) => Ok(Award::Share(1.0)),
        (ICPC_ACCEPTS, [Some(score), None]) => on_scale(&score, scale).map(accepted),
        (ICPC_ACCEPTS, [None, Some(share)]) => on_scale(
            &share,
            if scale == ScoreScale::Forbidden { scale } else { ScoreScale::Fraction },
        )
        .map(accepted),
        (ICPC_ACCEPTS, _) => Err("wrote both score.txt and score_multiplier.txt".into()),
        (ICPC_REJECTS, [None, None]) => Ok(Award::Share(0.0)),
        (ICPC_REJECTS, _) if matches!(scale, ScoreScale::Open { is_strict: false, .. }) => {
            Ok(Award::Share(0.0))
        }
        (ICPC_REJECTS, _) => Err("wrote a score for an output that it rejected".into()),
        _ => Err(format!("exited with code {code}")),
    }
}

fn cms(code: i32, stdout: &str, stderr: &str) -> Result<(Award, String), String> {
    let stock = [
        ("translate:success", ""),
        ("translate:wrong", "the output is not correct"),
        ("translate:partial", "the output is partly correct"),
    ];
    let message =
        stock.iter().find(|(key, _)| stderr.starts_with(key)).map_or(stderr, |(_, text)| text);
    if code == 0 {
        Ok((Award::Share(on_scale(stdout, ScoreScale::Fraction)?.0), message.into()))
    } else {
        Err(format!("exited with code {code}"))
    }
}

/// What a validator has against an input. The error says how the validator itself failed.
pub fn objection(protocol: Protocol, run: &Execution) -> Result<Option<String>, String> {
    let failed = |cause| format!("the validator {cause}{}", run.last_words());
    let code = exit_code(run).map_err(failed)?;
    let slipped = printable_lines(&run.measured.stderr.tail)
        .lines()
        .any(|line| SLIPS.iter().any(|slip| line.starts_with(slip)));
    match (protocol, code) {
        (_, 1) if slipped => Err(format!("the validator crashed{}", run.last_words())),
        (Protocol::Icpc, ICPC_ACCEPTS) | (Protocol::Testlib | Protocol::Cms, 0) => require_no_crash(run).map(|()| None).map_err(failed),
        (Protocol::Icpc, 0) => Err("the validator exited with code 0; the icpc protocol expects 42 for a valid input, and 43 otherwise".into()),
        (Protocol::Testlib, ICPC_ACCEPTS) => Err("the validator exited with code 42; the testlib protocol expects 0 for a valid input".into()),
        _ => Ok(Some(format!("the validator exited with code {code}{}", run.last_words()))),
    }
}
