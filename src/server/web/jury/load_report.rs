//! Shows what the latest start or reload changed, and what failed.

use askama::Template;

use crate::model::count_of;
use crate::queue::problems::last_load::LastLoad;
use crate::queue::problems::{LoadReport, LoadStatus};
use crate::server::web::times::Time;

const MAX_ENTRIES: usize = 100;

/// Each status with the CSS class and the text of its badge, in the order in which they are listed.
const STATUSES: [(LoadStatus, &str, &str); 5] = [
    (LoadStatus::Failed, "bad", "failed"),
    (LoadStatus::Removed, "over", "removed"),
    (LoadStatus::Changed, "good", "changed"),
    (LoadStatus::Added, "good", "added"),
    (LoadStatus::Unchanged, "none", "unchanged"),
];

#[derive(Template)]
#[template(path = "jury_load_report.html")]
pub struct LoadReportView {
    pub started_at: i64,
    finished_at: Option<i64>,
    error: Option<String>,
    summary: String,
    entries: Vec<Entry>,
}

impl askama::filters::HtmlSafe for LoadReportView {}

struct Entry {
    /// Its index in `STATUSES`.
    status: usize,
    name: String,
    error: Option<String>,
    warnings: Vec<String>,
    has_version: bool,
}

impl LoadReportView {
    pub fn new(LastLoad { started_at, finished_at, report, error }: LastLoad) -> Self {
        let (summary, entries) = match error {
            Some(_) => ("It failed, and changed nothing.".into(), Vec::new()),
            None => (summary(&report), notable_entries(report)),
        };
        Self { started_at, finished_at, error, summary, entries }
    }

    pub fn is_running(&self) -> bool {
        self.finished_at.is_none()
    }
}

fn summary(report: &LoadReport) -> String {
    let counts = STATUSES.iter().filter_map(|(status, _, text)| {
        let count = report.problems.iter().filter(|problem| problem.status == *status).count();
        (count > 0).then(|| format!("{} {text}", count_of(count, "problem")))
    });
    counts.collect::<Vec<_>>().join(", ")
}

fn notable_entries(report: LoadReport) -> Vec<Entry> {
    // A first start adds everything, and the table of problems already lists that.
    let is_first = report.problems.iter().all(|problem| {
        problem.status == LoadStatus::Added || problem.version.is_none() && problem.error.is_some()
    });
    let contests = report.contests.into_iter();
    let contests =
        contests.map(|it| (it.status, format!("Contest {}", it.id), it.error, it.warnings, false));
    let problems = report.problems.into_iter();
    let problems =
        problems.map(|it| (it.status, it.id, it.error, it.warnings, it.version.is_some()));
    let mut entries = Vec::new();
    for (status, name, error, warnings, has_version) in contests.chain(problems) {
        let is_plain = status == LoadStatus::Unchanged || is_first && status == LoadStatus::Added;
        if !is_plain || !warnings.is_empty() {
            let status = STATUSES.iter().take_while(|(other, ..)| *other != status).count();
            entries.push(Entry { status, name, error, warnings, has_version });
        }
    }
    entries.sort_by_key(|entry| entry.status);
    entries
}
