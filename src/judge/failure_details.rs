//! Collects what a report shows about a failed test.

use std::fs::File;

use super::single_test::TestRun;
use super::stderr;
use crate::check::{expanded_ends, expanded_head, head_excerpt, tail_excerpt};
use crate::model::{
    Context, Data, DiffRow, DiffSide, Excerpt, FailureDetails, Judgement, Result, RunData, Verdict,
    printable, printable_lines, truncated,
};
use crate::problem::{Problem, TestCase, TestSettings};
use crate::sandbox::{CapturedStream, Termination};

const INPUT_LINES_SHOWN: usize = 5;
const OUTPUT_LINES_SHOWN: usize = 3;
const STDERR_LINES_SHOWN: usize = 8;
/// How many lines of a sanitizer's report are shown. A diff leaves room for only the first.
const SANITIZER_LINES_SHOWN: usize = 5;
/// This is in the first line of a report, as in `ERROR: AddressSanitizer: heap-use-after-free`.
const SANITIZER_MARK: &str = "Sanitizer: ";
const MAX_NOTE_WIDTH: usize = 132;

pub fn failure_details(
    problem: &Problem,
    case: TestCase,
    test_run: TestRun,
    decision: Judgement,
) -> Result<FailureDetails> {
    let run_failed = test_run.run.failure().is_some();
    let measured = test_run.measurements();
    // A submission that an interactor has rejected often goes on to crash at the end of its input.
    // That crash would only mislead, so its trace is not shown.
    let crashed_after_rejection = decision.verdict == Verdict::WrongAnswer
        && measured.termination != Termination::Exited(0)
        && stderr::shows_crash(&measured.stderr);
    let captured =
        if crashed_after_rejection { &CapturedStream::default() } else { &measured.stderr };
    let whole_stderr = captured.text();
    let mut stderr = tail_excerpt(&captured.tail, captured.length, STDERR_LINES_SHOWN);

    let mut notes = decision.notes;
    let mut diff = decision.diff;
    // A checker program gives no diff, and its message alone may not show what the output was.
    if problem.is_batch() && !run_failed && diff.is_empty() && notes.is_empty() {
        diff =
            start_of_output(&test_run.run.output).or_system_error(|| "cannot read the output")?;
    }
    let report_lines = if diff.is_empty() { SANITIZER_LINES_SHOWN } else { 1 };
    let report = sanitizer_report(&whole_stderr, report_lines);
    if report.first().is_some_and(|line| line.contains(SANITIZER_MARK)) && stderr.is_cut() {
        // The last lines of such a report only explain its symbols.
        stderr = Excerpt::default();
    }
    let is_shown = |line: &String| run_failed && stderr.lines.contains(line);
    let cause = stderr::crash_cause(captured).filter(|cause| !report.contains(cause));
    let finding = test_run.run.facts.finding.clone();
    if let Some(finding) = &finding {
        // After an interactor's rejection, the test's message is the interactor's.
        notes.extend(Some(finding.summary()).filter(|summary| !decision.message.contains(summary)));
        notes.extend(finding.quoted_lines());
    } else if !report.iter().chain(&cause).all(is_shown) {
        notes.extend(report.into_iter().chain(cause));
    }
    stderr.expanded = stderr.is_cut().then(|| expanded_ends(&whole_stderr));

    let input = input_excerpt(case.input).or_system_error(|| "cannot read the input")?;
    Ok(FailureDetails {
        input: with_arguments_and_files(case.settings, input),
        diff,
        notes,
        stderr,
        transcript: test_run.recording.map(|recording| recording.transcript.lines()),
        finding,
        data: Some(run_data(case.input, test_run.run.output, whole_stderr.into())?),
    })
}

/// Puts the test's arguments and the names of its data files before the excerpt of its input.
fn with_arguments_and_files(settings: &TestSettings, mut input: Excerpt) -> Excerpt {
    let names: Vec<&str> = settings.files.iter().map(|(name, _)| name.as_str()).collect();
    let files = (!names.is_empty()).then(|| format!("(data files: {})", names.join(", ")));
    let arguments = settings.quoted_arguments().map(|quoted| format!("(arguments: {quoted})"));
    for line in files.into_iter().chain(arguments).map(printable) {
        input.lines.insert(0, truncated(&line, MAX_NOTE_WIDTH));
        input.expanded = input.expanded.map(|expanded| format!("{line}\n{expanded}"));
    }
    input
}

fn start_of_output(output: &Data) -> std::io::Result<Vec<DiffRow>> {
    let lines = head_excerpt(output, OUTPUT_LINES_SHOWN)?.lines.into_iter().zip(1..);
    Ok(lines.map(|(text, line)| DiffRow { side: DiffSide::Output, line, text }).collect())
}

pub fn input_excerpt(input: &Data) -> std::io::Result<Excerpt> {
    let excerpt = head_excerpt(input, INPUT_LINES_SHOWN)?;
    let expanded = if excerpt.is_cut() { Some(expanded_head(input)?) } else { None };
    Ok(Excerpt { expanded, ..excerpt })
}

fn run_data(input: &Data, output: Data, stderr: Data) -> Result<RunData> {
    let Data::File { path, .. } = input else {
        return Ok(RunData { input: input.clone(), input_path: None, output, stderr });
    };
    // The file of a generated input is removed with the prepared problem, so it is kept open.
    let file = File::open(path).or_system_error(|| "cannot read the input")?;
    Ok(RunData {
        input: Data::Spooled(file.into()),
        input_path: Some(path.clone()),
        output,
        stderr,
    })
}

/// Returns the first lines of the first report from one of the sanitizers of GCC and Clang, which
/// say what went wrong and where. There are none if `stderr` has no such report.
fn sanitizer_report(stderr: &[u8], max_lines: usize) -> Vec<String> {
    let find = |text: &str| memchr::memmem::find(stderr, text.as_bytes());
    // UndefinedBehaviorSanitizer reports in one line, and lets the program go on. Go uses the same
    // words for a panic.
    let one_line = find(": runtime error: ").filter(|&at| !stderr[..at].ends_with(b"panic"));
    let (found, line_count) = match (find(SANITIZER_MARK), one_line) {
        (Some(found), Some(earlier)) if earlier < found => (earlier, 1),
        (Some(found), _) => (found, max_lines),
        (None, Some(found)) => (found, 1),
        (None, None) => return Vec::new(),
    };
    let start = memchr::memrchr(b'\n', &stderr[..found]).map_or(0, |line_feed| line_feed + 1);
    let lines = stderr[start..].split(|&byte| byte == b'\n');
    let lines = lines.filter(|line| !line.trim_ascii().is_empty()).take(line_count);
    lines.map(|line| truncated(printable_lines(line).trim_end(), MAX_NOTE_WIDTH)).collect()
}
