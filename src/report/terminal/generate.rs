//! The report of `generate` for one problem.

use super::style::{BOLD, RED, YELLOW, paint};
use super::text::ReportText;
use crate::model::{count_of, printable};
use crate::workflow::generate::{Change, Generated};

/// How many tests are listed when the answers are only checked.
const MAX_CHECKED_TESTS_LISTED: usize = 10;

/// The word that the report uses for each thing that can happen to a stored answer.
struct ChangeWords {
    kept: &'static str,
    added: &'static str,
    replaced: &'static str,
    unused: &'static str,
}

const WORDS_WHEN_WRITING: ChangeWords =
    ChangeWords { kept: "kept", added: "added", replaced: "replaced", unused: "dropped" };
const WORDS_WHEN_CHECKING: ChangeWords =
    ChangeWords { kept: "up to date", added: "missing", replaced: "out of date", unused: "unused" };

/// Returns the report for the problem `id`. `only_check` says that nothing was written.
pub fn generated(id: &str, generated: &Generated, only_check: bool) -> String {
    let words = if only_check { WORDS_WHEN_CHECKING } else { WORDS_WHEN_WRITING };
    let mut report = ReportText::default();
    report.line(format!("{}: {}", paint(BOLD, printable(id)), summary(generated, &words)));

    let mut lines = Vec::new();
    for (name, change) in &generated.changes {
        let name = printable(name);
        let line = match change {
            Change::Added if only_check => format!("{} {name}", paint(YELLOW, words.added)),
            Change::Kept | Change::Added => continue,
            Change::Replaced(cause) => format!("{} {name}: {cause}", paint(YELLOW, words.replaced)),
            Change::Failed(cause) => format!("{} {name}: {cause}", paint(RED, "failed")),
        };
        lines.push(line);
    }
    let max_lines = if only_check { MAX_CHECKED_TESTS_LISTED } else { lines.len() };
    report.first_lines("  ", lines, max_lines);
    report.into_string()
}

/// Returns a text such as `3 kept, 1 added in expected.yaml; nothing for 1 test`.
fn summary(generated: &Generated, words: &ChangeWords) -> String {
    let mut counts = Vec::new();
    for (count, word) in [
        (generated.count(|change| matches!(change, Change::Kept)), words.kept),
        (generated.count(|change| matches!(change, Change::Added)), words.added),
        (generated.count(|change| matches!(change, Change::Replaced(_))), words.replaced),
        (generated.unused, words.unused),
    ] {
        if count > 0 {
            counts.push(format!("{count} {word}"));
        }
    }
    let mut parts = Vec::new();
    if !counts.is_empty() {
        parts.push(format!("{} in {}", counts.join(", "), generated.file));
    }
    let failed = generated.count(|change| matches!(change, Change::Failed(_)));
    if failed > 0 {
        parts.push(format!("nothing for {}", count_of(failed, "test")));
    }
    if parts.is_empty() { "nothing to generate".into() } else { parts.join("; ") }
}
