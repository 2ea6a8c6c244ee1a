//! The report of `run`. Its reader is the program's author, who may see all that the program wrote.

use super::failure::{
    MAX_TRANSCRIPT_LINES, SavedFiles, add_cause, add_labelled_lines, explain_test,
    explain_with_stderr_lines, is_stderr_longer_than, title,
};
use super::style::{BOLD, DIM, paint, show_verdict};
use super::submission::{
    Verbosity, add_groups_and_fault, add_other_failures, is_compile_log_cut, opening,
    other_failures, summary_line,
};
use super::text::ReportText;
use crate::model::{
    Excerpt, LongText, SubmissionResult, TestLog, TestResult, Verdict, printable, printable_path,
    truncated,
};

/// The lines of one screen, less the heading and the summary.
const ROOM_FOR_FAILURES: usize = 22;
/// A brief report shows as many lines of stderr as the screen has room for, within these bounds.
const MIN_STDERR_LINES: usize = 4;
const MAX_STDERR_LINES: usize = 8;
/// How many other failed tests are named if they have to share one line.
const MAX_NAMED_FAILURES: usize = 3;
/// How much of a failed test's input a detailed report shows.
const MAX_INPUT_LINES: usize = 50;
const MAX_INPUT_WIDTH: usize = 1000;

/// `saved` has the files of the deciding test.
pub fn own_run(result: &SubmissionResult, saved: &SavedFiles, verbosity: Verbosity) -> String {
    let mut report = opening(result, verbosity);
    if verbosity == Verbosity::Detailed {
        let deciding = result.deciding_index();
        for (index, test) in result.tests.iter().enumerate() {
            add_details(&mut report, test, (Some(index) == deciding).then_some(saved));
        }
    } else {
        let layout = |stderr_lines, has_table| {
            Layout { result, saved, verbosity, stderr_lines, has_table }.text()
        };
        let fits = |text: &String| text.lines().count() <= ROOM_FOR_FAILURES;
        let shorter = (MIN_STDERR_LINES..=MAX_STDERR_LINES).rev().map(|lines| layout(lines, false));
        let mut layouts = std::iter::once(layout(MAX_STDERR_LINES, true)).chain(shorter);
        let text = layouts.find(fits).unwrap_or_else(|| layout(MIN_STDERR_LINES, false));
        report.lines("", text.lines());
    }
    add_groups_and_fault(&mut report, result);
    report.line(summary_line(result));
    report.into_string()
}

/// One way to explain the deciding test, and to say what is left out.
struct Layout<'a> {
    result: &'a SubmissionResult,
    saved: &'a SavedFiles,
    verbosity: Verbosity,
    stderr_lines: usize,
    /// Whether the other failed tests get a line each.
    has_table: bool,
}

impl Layout<'_> {
    fn text(&self) -> String {
        let mut report = ReportText::default();
        if let Some(test) = self.result.deciding_test() {
            explain_with_stderr_lines(&mut report, test, self.stderr_lines);
            let stderr = self.saved.stderr.clone().filter(|_| self.cuts_stderr_of(test));
            report.lines("", SavedFiles { stderr, ..self.saved.clone() }.describe().lines());
            if self.verbosity == Verbosity::Brief && self.has_table {
                add_other_failures(&mut report, self.result);
            } else if self.verbosity == Verbosity::Brief {
                report.lines("", self.other_failures_in_one_line());
            }
        }
        let hidden = self.what_is_hidden();
        if let Some((last, others)) = hidden.split_last() {
            let others =
                if others.is_empty() { String::new() } else { others.join(", ") + " and " };
            report.line(paint(DIM, format!("-v shows {others}{last}")));
        }
        report.into_string()
    }

    fn cuts_stderr_of(&self, test: &TestResult) -> bool {
        let Some(failure) = &test.failure else { return false };
        is_stderr_longer_than(failure, self.stderr_lines)
    }

    fn other_failures_in_one_line(&self) -> Option<String> {
        let others: Vec<&TestResult> = other_failures(self.result).collect();
        let name = |test: &&TestResult| {
            format!("{} {}", show_verdict(test.verdict), truncated(&printable(&test.name), 30))
        };
        let mut names: Vec<String> = others.iter().take(MAX_NAMED_FAILURES).map(name).collect();
        if others.len() > names.len() {
            names.push(format!("and {} more", others.len() - names.len()));
        }
        (!names.is_empty()).then(|| format!("also failed: {}", names.join(", ")))
    }

    /// Returns the things that only `-v` would show.
    fn what_is_hidden(&self) -> Vec<&'static str> {
        let result = self.result;
        let deciding = result.deciding_test();
        let hides_stderr = |test: &TestResult| {
            let is_deciding = deciding.is_some_and(|deciding| std::ptr::eq(deciding, test));
            let is_shown =
                test.failure.as_ref().is_some_and(|failure| !failure.stderr.lines.is_empty());
            test.has_stderr && (!is_deciding || !is_shown || self.cuts_stderr_of(test))
        };
        let hides_conversation = match deciding.and_then(|test| test.failure.as_ref()) {
            Some(failure) => failure.transcript.as_ref().is_some_and(|lines| {
                lines.len() > MAX_TRANSCRIPT_LINES || lines.iter().any(|line| line.ends_with('…'))
            }),
            None => {
                result.tests.iter().flat_map(|test| &test.log).any(|log| log.conversation.is_some())
            }
        };
        let hides_log = self.verbosity == Verbosity::Brief
            && result.verdict == Verdict::CompileError
            && is_compile_log_cut(&result.compilation.log);
        let things = [
            (hides_log, "all of the compiler's messages"),
            (result.tests.iter().any(hides_stderr), "each test's stderr"),
            (other_failures(result).next().is_some(), "every failure"),
            (hides_conversation, "the whole conversation"),
        ];
        things.into_iter().filter_map(|(is_hidden, thing)| is_hidden.then_some(thing)).collect()
    }
}

/// Adds all that is known of one test, unless it passed in silence. Only the deciding test has `saved`.
fn add_details(report: &mut ReportText, test: &TestResult, saved: Option<&SavedFiles>) {
    let Some(log) = &test.log else {
        if test.verdict.is_failure() {
            explain_test(report, test);
        }
        return;
    };
    let title = title("test", &test.name);
    let mut saved = SavedFiles { stderr: None, ..saved.cloned().unwrap_or_default() };
    if let Some(failure) = &test.failure {
        let input = longer_input(&failure.input);
        let own_file = log.input_path.clone().filter(|path| path.exists());
        saved.input = saved.input.or(own_file).filter(|_| input.is_cut());
        add_cause(report, &title, test, Some(&input));
    } else if log.conversation.is_some() || !log.stderr.lines.is_empty() {
        report.line(format!("{} {}", show_verdict(test.verdict), paint(BOLD, title)));
    }
    add_log(report, log);
    report.lines("", saved.describe().lines());
}

fn longer_input(input: &Excerpt) -> Excerpt {
    let Some(expanded) = &input.expanded else { return input.clone() };
    let lines = expanded.lines().take(MAX_INPUT_LINES);
    Excerpt {
        lines: lines.map(|line| truncated(line, MAX_INPUT_WIDTH)).collect(),
        // A text that is too long even for `expanded` ends in a line that starts with an ellipsis.
        complete: expanded.lines().count() <= MAX_INPUT_LINES && !expanded.contains("\n…"),
        expanded: None,
    }
}

fn add_log(report: &mut ReportText, log: &TestLog) {
    if let Some(conversation) = &log.conversation {
        let heading = match (conversation.text.lines.is_empty(), conversation.is_from_judged_run) {
            (true, _) => "  neither side wrote anything",
            (false, true) => "  the conversation:",
            (false, false) => "  the conversation, from a run that did not count:",
        };
        report.line(paint(DIM, heading));
        report.lines("  ", &conversation.text.lines);
        add_place_of(report, "the whole conversation", &conversation.text);
        // A single line is the test's message, or else testlib's notice that it has written a report.
        let lines = conversation.interactor_stderr.lines.iter();
        if lines.filter(|line| !line.is_empty()).count() > 1 {
            report.line(paint(DIM, "  the interactor's stderr:"));
            add_labelled_lines(report, "", &conversation.interactor_stderr.lines);
            add_place_of(report, "the interactor's stderr", &conversation.interactor_stderr);
        }
    }
    add_labelled_lines(report, "stderr", &log.stderr.lines);
    add_place_of(report, "stderr", &log.stderr);
}

/// If `text` is cut, says where the whole of it is.
fn add_place_of(report: &mut ReportText, what: &str, text: &LongText) {
    let line = match &text.saved {
        None => return,
        Some(Ok(path)) => format!("  {what} is saved in {}", printable_path(path)),
        Some(Err(reason)) => format!("  {what} could not be saved: {}", printable(reason)),
    };
    report.line(paint(DIM, line));
}
