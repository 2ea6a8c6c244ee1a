//! How checkers, interactors and validators are called in each protocol, and what their exit codes
//! and outputs mean. docs/protocols.md describes the same for problem setters.

use super::runner::{FinishedRun, RunInput};
use super::stderr;
use super::verdict::THREAD_CRASHED;
use crate::model::units::rounded;
use crate::model::{CheckResult, Context, Data, Result, Verdict, printable_lines, truncated};
use crate::problem::{Protocol, ScoreScale, TestCase};
use crate::sandbox::Termination;

/// A checker reads the output from this file. A testlib interactor writes its result to it.
pub const OUTPUT_FILE: &str = "output";
const FEEDBACK_FOLDER: &str = "feedback/";
pub const NEXT_PASS_FILE: &str = "feedback/nextpass.in";
const SCORE_FILE: &str = "feedback/score.txt";
const MULTIPLIER_FILE: &str = "feedback/score_multiplier.txt";

const MAX_MESSAGE_BYTES: u64 = 1 << 16;

const ICPC_ACCEPT: i32 = 42;
const ICPC_REJECT: i32 = 43;

/// The result of reading a jury program's answer. The error says how the program broke the protocol.
type ProtocolResult<T> = Result<T, String>;

/// What a checker or an interactor gave.
#[derive(Clone, Copy)]
enum Award {
    /// This fraction of the test's points. Zero is a rejection.
    Fraction(f64),
    /// The output is accepted, however little it is worth.
    Accepted { fraction: f64, points: Option<f64> },
}

/// Returns what to give to a checker or an interactor. Only a checker gets an `output`.
/// `kept_files` are the files that the program left in an earlier pass.
pub fn run_input(
    protocol: Protocol,
    case: TestCase,
    output: Option<&Data>,
    kept_files: Vec<(String, Data)>,
) -> RunInput {
    let answer = case.answer.cloned().unwrap_or_else(|| "".into());
    let answer_size = answer.size();
    let mut files = vec![("input".to_owned(), case.input.clone()), ("answer".to_owned(), answer)];
    let mut stdin = None;
    if protocol == Protocol::Icpc {
        files.push((FEEDBACK_FOLDER.into(), "".into()));
        stdin = output.cloned();
    } else if let Some(output) = output {
        files.push((OUTPUT_FILE.into(), output.clone()));
    }
    files.extend(kept_files);
    let file_arguments = match protocol {
        Protocol::Testlib => ["input", OUTPUT_FILE, "answer"],
        Protocol::Cms => ["input", "answer", OUTPUT_FILE],
        Protocol::Icpc => ["input", "answer", FEEDBACK_FOLDER],
    };
    let mut arguments = Vec::from(file_arguments.map(String::from));
    arguments.extend(case.settings.checker_arguments.iter().cloned());
    RunInput { stdin, arguments, files: Some(files), answer_size }
}

/// Returns whether a checker or an interactor exited with a code that accepts, with any score.
pub fn has_accepted(protocol: Protocol, run: &FinishedRun) -> bool {
    let accepts = matches!(
        (protocol, exit_code(run)),
        (Protocol::Icpc, Ok(ICPC_ACCEPT)) | (Protocol::Testlib, Ok(0 | 7))
    );
    accepts && require_no_thread_crash(run).is_ok()
}

/// Returns the feedback files that an ICPC checker or interactor finds again in the next pass.
pub fn feedback_files_to_keep(run: &FinishedRun) -> Result<Vec<(String, Data)>> {
    let Some(folder) = &run.folder else { return Ok(Vec::new()) };
    let mut kept = Vec::new();
    for name in folder.list(FEEDBACK_FOLDER) {
        if ![NEXT_PASS_FILE, SCORE_FILE, MULTIPLIER_FILE].contains(&name.as_str())
            && let Some(content) = run.file(&name)?
        {
            kept.push((name, content));
        }
    }
    Ok(kept)
}

/// Returns the result that a checker or an interactor gave. `role` names the program in messages.
/// Anything that the protocol does not allow is a judge error.
pub fn read_result(
    role: &str,
    protocol: Protocol,
    scale: ScoreScale,
    run: &FinishedRun,
) -> Result<CheckResult> {
    let answer = match (exit_code(run), protocol) {
        (Err(cause), _) => Err(cause),
        (Ok(code), Protocol::Testlib) => read_testlib(code, run, scale),
        (Ok(code), Protocol::Cms) => read_cms(code, run)?,
        (Ok(code), Protocol::Icpc) => read_icpc(code, run, scale)?,
    };
    let (award, checker_output) = match (answer, require_no_thread_crash(run)) {
        (Ok(answer), Ok(())) => answer,
        (Err(cause), _) | (_, Err(cause)) => {
            let expected = describe_protocol(protocol, scale);
            let message = format!("the {role} {cause}{}; {expected}", run.quote_stderr());
            return Ok(CheckResult::new(Verdict::JudgeError, message));
        }
    };
    let (score, points) = match award {
        Award::Fraction(fraction) => (fraction, None),
        Award::Accepted { fraction, points } => (fraction, points),
    };
    let (verdict, default_message) = match award {
        _ if score == 1.0 => (Verdict::Accepted, String::new()),
        Award::Fraction(0.0) => {
            (Verdict::WrongAnswer, format!("the {role} rejected it, and gave no reason"))
        }
        _ => (Verdict::Partial, format!("the {role} gave it {}", rounded(score, 6))),
    };
    let mut lines = checker_output.lines().map(|line| truncated(line, 200));
    let message = lines.next().filter(|line| !line.is_empty()).unwrap_or(default_message);
    let notes = lines.take(5).collect();
    Ok(CheckResult { score, points, notes, checker_output, ..CheckResult::new(verdict, message) })
}

/// Returns a validator's reason for rejecting an input, or `None` if the input is valid.
pub fn read_validation(protocol: Protocol, run: &FinishedRun) -> ProtocolResult<Option<String>> {
    let describe = |cause: String| format!("the validator {cause}{}", run.quote_stderr());
    let code = exit_code(run).map_err(describe)?;
    match (protocol, code) {
        (_, 1) if stderr::shows_programming_error(&run.facts.measured.stderr) => {
            Err(describe("crashed".into()))
        }
        (Protocol::Icpc, ICPC_ACCEPT) | (Protocol::Testlib | Protocol::Cms, 0) => {
            require_no_thread_crash(run).map_err(describe)?;
            Ok(None)
        }
        (Protocol::Icpc, 0) => Err("the validator exited with code 0; the icpc protocol expects 42 for a valid input, and 43 otherwise".into()),
        (Protocol::Testlib, ICPC_ACCEPT) => Err("the validator exited with code 42; the testlib protocol expects 0 for a valid input".into()),
        _ => Ok(Some(describe(format!("exited with code {code}")))),
    }
}

/// A jury program answers with its exit code, so a nonzero code is no failure here. A signal or a
/// passed limit is.
fn exit_code(run: &FinishedRun) -> ProtocolResult<i32> {
    match (run.failure(), run.facts.measured.ending) {
        (None, _) => Ok(0),
        (Some(failure), Termination::Exited(code @ 1..))
            if failure.verdict == Verdict::RuntimeError =>
        {
            Ok(code)
        }
        (Some(failure), _) => Err(format!("failed: {}", failure.message)),
    }
}

/// After a thread has crashed, the exit code cannot be trusted, unless testlib had already printed
/// its rejection.
fn require_no_thread_crash(run: &FinishedRun) -> ProtocolResult<()> {
    let captured = &run.facts.measured.stderr;
    if stderr::shows_thread_crash(captured) && !captured.head.starts_with(b"wrong ") {
        return Err(format!("failed: {THREAD_CRASHED}"));
    }
    Ok(())
}

fn stderr_text(run: &FinishedRun) -> String {
    printable_lines(run.facts.measured.stderr.head.trim_ascii())
}

fn text_of(data: &Data) -> Result<String> {
    let bytes =
        data.head(MAX_MESSAGE_BYTES).or_system_error(|| "cannot read the checker's answer")?;
    Ok(printable_lines(bytes.trim_ascii()))
}

fn read_testlib(
    code: i32,
    run: &FinishedRun,
    scale: ScoreScale,
) -> ProtocolResult<(Award, String)> {
    let text = stderr_text(run);
    let fraction = match code {
        // `_pc(N)` exits with code N, so its codes 0 and 1 must not be taken for the usual ones.
        _ if text.starts_with("partially correct (0)") => 0.0,
        _ if text.starts_with("partially correct") => {
            return Err("used `_pc`, whose number is not a fraction".into());
        }
        0 => 1.0,
        1 | 2 if stderr::shows_crash(&run.facts.measured.stderr) && !text.starts_with("wrong ") => {
            return Err("crashed".into());
        }
        1 | 2 | 4 | 8 => 0.0,
        3 => return Err("reported a fault of its own or of the jury's data".into()),
        7 => {
            let points = text.lines().find_map(|line| line.strip_prefix("points "));
            parse_score(points.unwrap_or(&text), scale)?.0
        }
        _ => return Err(format!("exited with code {code}")),
    };
    Ok((Award::Fraction(fraction), text))
}

fn read_cms(code: i32, run: &FinishedRun) -> Result<ProtocolResult<(Award, String)>> {
    if code != 0 {
        return Ok(Err(format!("exited with code {code}")));
    }
    // CMS replaces these keys by translated messages.
    let standard_messages = [
        ("translate:success", ""),
        ("translate:wrong", "the output is not correct"),
        ("translate:partial", "the output is partly correct"),
    ];
    let mut message = stderr_text(run);
    if let Some((_, text)) = standard_messages.iter().find(|(key, _)| message.starts_with(key)) {
        message = (*text).into();
    }
    let score = parse_score(&text_of(&run.output)?, ScoreScale::Fraction);
    Ok(score.map(|(fraction, _)| (Award::Fraction(fraction), message)))
}

fn read_icpc(
    code: i32,
    run: &FinishedRun,
    mut scale: ScoreScale,
) -> Result<ProtocolResult<(Award, String)>> {
    let read = |name: &str| run.file(name)?.map(|file| text_of(&file)).transpose();
    let judge_message = read("feedback/judgemessage.txt")?.filter(|text| !text.is_empty());
    let team_message = read("feedback/teammessage.txt")?;
    let message = judge_message.or(team_message).unwrap_or_else(|| stderr_text(run));
    // Only the last pass has to give a score.
    if let ScoreScale::Open { required, .. } = &mut scale
        && run.file(NEXT_PASS_FILE)?.is_some()
    {
        *required = false;
    }
    let award = icpc_award(code, read(SCORE_FILE)?, read(MULTIPLIER_FILE)?, scale);
    Ok(award.map(|award| (award, message)))
}

/// `score` and `multiplier` are the contents of the two score files, if the program wrote them.
fn icpc_award(
    code: i32,
    score: Option<String>,
    multiplier: Option<String>,
    scale: ScoreScale,
) -> ProtocolResult<Award> {
    let accepted = |(fraction, points)| match scale {
        ScoreScale::Fraction => Award::Fraction(fraction),
        ScoreScale::Unscored => Award::Fraction(1.0),
        _ => Award::Accepted { fraction, points },
    };
    match (code, score, multiplier) {
        (ICPC_ACCEPT, None, _) if matches!(scale, ScoreScale::Open { required: true, .. }) => {
            Err("accepted the output, but wrote no score.txt".into())
        }
        (ICPC_ACCEPT, None, None) => Ok(Award::Fraction(1.0)),
        (ICPC_ACCEPT, Some(score), None) => parse_score(&score, scale).map(accepted),
        (ICPC_ACCEPT, None, Some(multiplier)) => {
            let scale = if scale == ScoreScale::Forbidden { scale } else { ScoreScale::Fraction };
            parse_score(&multiplier, scale).map(accepted)
        }
        (ICPC_ACCEPT, Some(_), Some(_)) => {
            Err("wrote both score.txt and score_multiplier.txt".into())
        }
        (ICPC_REJECT, None, None) => Ok(Award::Fraction(0.0)),
        (ICPC_REJECT, ..) if matches!(scale, ScoreScale::Open { is_strict: false, .. }) => {
            Ok(Award::Fraction(0.0))
        }
        (ICPC_REJECT, ..) => Err("wrote a score for an output that it rejected".into()),
        _ => Err(format!("exited with code {code}")),
    }
}

/// Reads the first word of `text` as a score on `scale`. Returns the fraction of the test's points
/// that it means, and on a scale with no upper bound also the points themselves.
fn parse_score(text: &str, scale: ScoreScale) -> ProtocolResult<(f64, Option<f64>)> {
    /// Scores are printed with few digits, so a full score such as 33⅓ may come out slightly off.
    const ROUNDING: f64 = 1e-6;
    let word = text.split_whitespace().next().unwrap_or_default();
    let not_allowed = || format!("gave the score `{}`", truncated(word, 40));
    let number =
        word.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(not_allowed)?;
    match scale {
        ScoreScale::Fraction if (0.0..=1.0).contains(&number) => Ok((number, None)),
        ScoreScale::Percent if (0.0..=100.0).contains(&number) => Ok((number / 100.0, None)),
        ScoreScale::UpTo(max) if (number - max).abs() <= ROUNDING * max.max(1.0) => Ok((1.0, None)),
        ScoreScale::UpTo(max) if (0.0..=max).contains(&number) => Ok((number / max, None)),
        ScoreScale::Open { is_strict, .. } if number >= 0.0 || !is_strict => {
            Ok((1.0, Some(number)))
        }
        ScoreScale::Unscored => Ok((f64::from(number > 0.0), None)),
        _ => Err(not_allowed()),
    }
}

/// Says what the protocol expects, for the message of a judge error.
fn describe_protocol(protocol: Protocol, scale: ScoreScale) -> String {
    let score = match scale {
        ScoreScale::Fraction => "a fraction from 0 to 1".into(),
        ScoreScale::Percent => "a percentage".into(),
        ScoreScale::UpTo(max) => format!("a number from 0 to {}", rounded(max, 6)),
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
