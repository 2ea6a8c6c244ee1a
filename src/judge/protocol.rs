//! How checkers, interactors and validators are called in each protocol, and what their exit codes
//! and outputs mean. docs/protocols.md describes the same for problem setters.

use super::runner::{FinishedRun, RunInput};
use super::stderr;
use super::testlib::{self, TestlibReply};
use super::verdict::{MACHINE_FAULT, THREAD_CRASHED};
use crate::model::units::rounded;
use crate::model::{Context, Data, Judgement, Result, Verdict, printable_lines, truncated};
use crate::problem::{Protocol, ScoreScale, TestCase};
use crate::sandbox::Termination;

/// A checker reads the output from this file. A testlib interactor writes its result to it.
pub const OUTPUT_FILE: &str = "output";
const FEEDBACK_FOLDER: &str = "feedback/";
pub const NEXT_PASS_FILE: &str = "feedback/nextpass.in";
const JUDGE_MESSAGE_FILE: &str = "feedback/judgemessage.txt";
const TEAM_MESSAGE_FILE: &str = "feedback/teammessage.txt";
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

/// One run of a checker or an interactor.
pub struct JuryCall<'a> {
    pub protocol: Protocol,
    pub case: TestCase<'a>,
    /// The output to check. An interactor has none.
    pub output: Option<&'a Data>,
    /// The files that the program left in an earlier pass.
    pub kept_files: Vec<(String, Data)>,
    /// Whether to ask a testlib program for a report file.
    pub asks_for_report: bool,
}

/// Returns what to give to a checker or an interactor.
pub fn run_input(call: &JuryCall) -> RunInput {
    let JuryCall { protocol, case, output, .. } = *call;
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
    files.extend_from_slice(&call.kept_files);
    let mut file_arguments = match protocol {
        Protocol::Testlib => vec!["input", OUTPUT_FILE, "answer"],
        Protocol::Cms => vec!["input", "answer", OUTPUT_FILE],
        Protocol::Icpc => vec!["input", "answer", FEEDBACK_FOLDER],
    };
    let mut arguments = Vec::new();
    if call.asks_for_report {
        file_arguments.push(testlib::REPORT_FILE);
        arguments.push(testlib::XML_REPORT_FLAG.into());
    }
    // testlib refuses to start an interactor that has `--testset` or `--group` after its files.
    if protocol != Protocol::Testlib || output.is_some() {
        arguments.extend_from_slice(&case.settings.checker_arguments);
    }
    RunInput {
        stdin,
        file_arguments,
        arguments,
        files: Some(files),
        answer_size,
        ..RunInput::default()
    }
}

/// Returns whether a test with several passes gets the lowest score of any pass. In an ICPC
/// package it gets the score that the feedback folder holds after the last pass.
pub fn lowest_pass_counts(protocol: Protocol, scale: ScoreScale) -> bool {
    protocol != Protocol::Icpc || scale == ScoreScale::Fraction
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
    let mut pending = folder.list(FEEDBACK_FOLDER);
    pending.retain(|name| name != NEXT_PASS_FILE);
    while let Some(name) = pending.pop() {
        if let Some(content) = run.file(&name)? {
            kept.push((name, content));
        } else if folder.path.join(&name).symlink_metadata().is_ok_and(|found| found.is_dir()) {
            let subfolder = format!("{name}/");
            pending.extend(folder.list(&subfolder));
            kept.push((subfolder, "".into()));
        }
    }
    Ok(kept)
}

/// Returns the result that a checker or an interactor gave. Anything that the protocol does not
/// allow is a judge error.
pub fn read_result(call: &JuryCall, run: &FinishedRun) -> Result<Judgement> {
    let role = if call.output.is_some() { "checker" } else { "interactor" };
    let protocol = call.protocol;
    let scale = call.case.settings.scale;
    let mut last_words = run.quote_stderr();
    let answer = match (exit_code(run), protocol) {
        (Err(cause), _) => Err(cause),
        (Ok(code), Protocol::Testlib) => {
            let reply = match testlib_report(call, run)? {
                Some(reply) => {
                    let message = reply.text.lines().next().unwrap_or_default();
                    last_words = format!("; it said: {}", truncated(message, 200));
                    reply
                }
                None => testlib::read_stderr(code, &run.facts.measured.stderr, call.output)?,
            };
            read_testlib(code, reply, run, scale)
        }
        (Ok(code), Protocol::Cms) => read_cms(code, run)?,
        (Ok(code), Protocol::Icpc) => read_icpc(code, call, run)?,
    };
    let (award, checker_output) = match (answer, require_no_thread_crash(run)) {
        (Ok(answer), Ok(())) => answer,
        (Err(cause), _) | (_, Err(cause)) => {
            let mut message = format!("the {role} {cause}{last_words}");
            if !cause.contains(MACHINE_FAULT) {
                if call.output.is_none() && stderr::shows_end_of_input(&run.facts.measured.stderr) {
                    message +=
                        "; the solution may have ended too early, which an interactor must reject";
                }
                message += &format!("; {}", describe_protocol(protocol, scale));
            }
            return Ok(Judgement::new(Verdict::JudgeError, message));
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
    Ok(Judgement {
        fraction: score,
        points,
        notes,
        checker_output,
        team_message: feedback_text(run, TEAM_MESSAGE_FILE)?.filter(|text| !text.is_empty()),
        ..Judgement::new(verdict, message)
    })
}

/// Returns a validator's reason for rejecting an input, or `None` if the input is valid.
pub fn read_validation(protocol: Protocol, run: &FinishedRun) -> ProtocolResult<Option<String>> {
    let describe = |cause: String| format!("the validator {cause}{}", run.quote_stderr());
    let code = exit_code(run).map_err(describe)?;
    match (protocol, code) {
        (_, 1) if run.facts.crash.is_bug => {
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

/// A jury program answers with its exit code, so a nonzero code is no failure here. A signal or an
/// exceeded limit is.
fn exit_code(run: &FinishedRun) -> ProtocolResult<i32> {
    match (run.failure(), run.facts.measured.termination) {
        (None, _) => Ok(0),
        (Some(failure), Termination::Exited(code @ 1..))
            if failure.verdict == Verdict::RuntimeError =>
        {
            Ok(code)
        }
        (Some(failure), _) => Err(format!("failed: {}", failure.message)),
    }
}

/// After a thread has crashed, the exit code cannot be trusted.
fn require_no_thread_crash(run: &FinishedRun) -> ProtocolResult<()> {
    if run.facts.crash.in_other_thread {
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

fn feedback_text(run: &FinishedRun, name: &str) -> Result<Option<String>> {
    run.file(name)?.map(|file| text_of(&file)).transpose()
}

/// Returns the report of a testlib program, if it was asked for one and got as far as writing it.
fn testlib_report(call: &JuryCall, run: &FinishedRun) -> Result<Option<TestlibReply>> {
    if !call.asks_for_report {
        return Ok(None);
    }
    let report = feedback_text(run, testlib::REPORT_FILE)?;
    Ok(report.and_then(|report| testlib::read_report(&report, &run.facts.measured.stderr)))
}

fn read_testlib(
    code: i32,
    reply: TestlibReply,
    run: &FinishedRun,
    scale: ScoreScale,
) -> ProtocolResult<(Award, String)> {
    let TestlibReply { partial_number, points, text } = reply;
    let fraction = match code {
        // `_pc(N)` exits with code N, so its codes must not be taken for the usual ones.
        _ if partial_number == Some(0) => 0.0,
        _ if partial_number.is_some() => {
            return Err("used `_pc`, whose number is not a fraction".into());
        }
        0 => 1.0,
        1 | 2 if run.facts.crash.in_main_thread => {
            return Err("crashed".into());
        }
        1 | 2 | 4 | 8 => 0.0,
        3 => return Err("reported a fault of its own or of the jury's data".into()),
        7 => {
            let fractions = points.iter().filter_map(|text| parse_score(text, scale).ok());
            match fractions.map(|(fraction, _)| fraction).reduce(f64::min) {
                Some(lowest) => lowest,
                None => parse_score(points.first().map_or("", String::as_str), scale)?.0,
            }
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
    call: &JuryCall,
    run: &FinishedRun,
) -> Result<ProtocolResult<(Award, String)>> {
    let scale = call.case.settings.scale;
    let judge_message = feedback_text(run, JUDGE_MESSAGE_FILE)?.filter(|text| !text.is_empty());
    let team_message = feedback_text(run, TEAM_MESSAGE_FILE)?;
    let message = judge_message.or(team_message).unwrap_or_else(|| stderr_text(run));
    let is_decided_later = code == ICPC_ACCEPT
        && !lowest_pass_counts(Protocol::Icpc, scale)
        && run.file(NEXT_PASS_FILE)?.is_some();
    if is_decided_later {
        return Ok(Ok((Award::Fraction(1.0), message)));
    }
    let read_score = |name: &str| {
        // A rejection need not remove the score that an earlier pass gave.
        let is_left_over =
            code == ICPC_REJECT && call.kept_files.iter().any(|(kept, _)| kept == name);
        if is_left_over || scale == ScoreScale::Unscored {
            Ok(None)
        } else {
            feedback_text(run, name)
        }
    };
    let award = icpc_award(code, read_score(SCORE_FILE)?, read_score(MULTIPLIER_FILE)?, scale);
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
        _ => Award::Accepted { fraction, points },
    };
    // A package's validator that appends a score in each pass must not get the first one in silence.
    if code == ICPC_ACCEPT
        && scale != ScoreScale::Fraction
        && score.iter().chain(&multiplier).any(|text| text.split_whitespace().count() > 1)
    {
        return Err("wrote more than one number as the score".into());
    }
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
