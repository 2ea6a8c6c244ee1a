//! Collects a `TestLog`, and saves the texts that are too long for it.

use super::job::Job;
use super::single_test::TestRun;
use crate::model::{Conversation, Data, LongText, TestLog, count_of, printable_lines, truncated};
use crate::problem::TestCase;

const MAX_STDERR_LINES: usize = 200;
const MAX_CONVERSATION_LINES: usize = 10_000;
const MAX_LINE_WIDTH: usize = 1000;

pub fn test_log(job: &Job, case: TestCase, test_run: &TestRun) -> TestLog {
    let stderr = |text| long_text(job, "stderr.txt", text, MAX_STDERR_LINES);
    let conversation = test_run.recording.as_ref().map(|recording| Conversation {
        text: long_text(
            job,
            "conversation.txt",
            recording.transcript.whole_text(),
            MAX_CONVERSATION_LINES,
        ),
        is_from_judged_run: recording.is_from_judged_run,
        interactor_stderr: stderr(recording.interactor_stderr.clone()),
    });
    let input_path = match case.input {
        Data::File { path, .. } => Some(path.clone()),
        _ => None,
    };
    TestLog { stderr: stderr(test_run.measurements().stderr.text()), conversation, input_path }
}

/// Keeps up to `max_lines` lines from the start and the end of `text`. If that is not all of it, the
/// text is saved as a file called `name`.
fn long_text(job: &Job, name: &str, text: Vec<u8>, max_lines: usize) -> LongText {
    let all: Vec<&[u8]> = text.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').collect();
    let left_out = all.len().saturating_sub(max_lines);
    let (start, rest) = all.split_at(all.len().min(max_lines / 2));
    let mut is_cut = left_out > 0;
    let mut lines = Vec::new();
    for line in start.iter().chain(&rest[left_out..]) {
        let line = printable_lines(line);
        let shown = truncated(line.trim_end(), MAX_LINE_WIDTH);
        is_cut |= shown != line.trim_end();
        lines.push(shown);
    }
    if left_out > 0 {
        lines.insert(start.len(), format!("… {} left out", count_of(left_out, "line")));
    }
    let save = || job.cache().save_for_user(name, &text.into()).map_err(|error| error.to_string());
    LongText { lines, saved: is_cut.then(save) }
}
