//! A table of submissions. It reads no outcomes, so it costs the same however large they are.

use std::collections::HashMap;

use askama::Template;

use super::problem_name::ProblemName;
use super::status::Status;
use crate::contest::split_problem_id;
use crate::model::{Result, Verdict, printable_name};
use crate::queue::problems::Summary;
use crate::queue::{Database, query};
use crate::report::scores::show_score;
use crate::server::accounts::User;
use crate::server::contests::{
    Circumstances, StoredContest, list_contests, list_participants_among,
};
use crate::server::submissions::upcoming_prefixes;
use crate::server::web::links;
use crate::server::web::times::Time;

/// Which submissions are listed. Whatever it says, a contestant gets only their own.
#[derive(Default)]
pub struct RowFilter {
    pub user_id: Option<i64>,
    /// The id of the problem as it is in the database.
    pub problem: Option<String>,
    pub contest: Option<String>,
    pub language: Option<String>,
    pub verdict: Option<Verdict>,
    /// The column `judgings.state`.
    pub state: Option<String>,
    pub hides_sample_runs: bool,
    /// Only those with a lower id, which is the `older` of the page before.
    pub before: Option<i64>,
}

/// It renders as a `<table>`, which belongs in a `card flush`. A column is left out if the filter
/// leaves it only one value.
#[derive(Template)]
#[template(path = "submission_rows.html")]
pub struct SubmissionRows {
    rows: Vec<RowView>,
    shows_user: bool,
    shows_problem: bool,
    /// The `before` of the next page, if there is one.
    pub older: Option<i64>,
}

impl askama::filters::HtmlSafe for SubmissionRows {}

struct RowView {
    id: i64,
    submitted_at: Time,
    user: String,
    problem: ProblemName,
    /// The title of the contest, if the table is not of one contest.
    contest_title: Option<String>,
    language: String,
    status: Status,
    score: Option<String>,
    /// Why it does not count, in a word.
    remark: Option<&'static str>,
}

#[derive(sqlx::FromRow)]
struct Row {
    id: i64,
    submitted_at: i64,
    user_id: i64,
    user_name: String,
    problem: String,
    contest: Option<String>,
    summary: String,
    language: String,
    samples_only: bool,
    hides_tests: bool,
    state: String,
    verdict: Option<String>,
    score: Option<f64>,
    /// The author's own extension, if they take part in the contest that the submission names.
    #[sqlx(skip)]
    extension: Option<i64>,
}

impl SubmissionRows {
    /// Returns at most `limit` submissions, newest first.
    pub async fn load(
        database: &Database,
        viewer: &User,
        mut filter: RowFilter,
        limit: usize,
    ) -> Result<Self> {
        let contests = list_contests(database).await?;
        let mut hidden_prefixes = Vec::new();
        if !viewer.is_judge() {
            filter.user_id = Some(viewer.id);
            hidden_prefixes = upcoming_prefixes(&contests);
        }
        let mut rows = fetch(database, &filter, &hidden_prefixes, limit + 1).await?;
        let has_more = rows.len() > limit;
        rows.truncate(limit);
        add_extensions(database, &contests, &mut rows).await?;
        Ok(Self {
            shows_user: filter.user_id.is_none(),
            shows_problem: filter.problem.is_none(),
            older: rows.last().filter(|_| has_more).map(|row| row.id),
            rows: rows.into_iter().map(|row| row.view(viewer, &filter, &contests)).collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Returns whether any row still waits for its verdict.
    pub fn has_pending(&self) -> bool {
        self.rows.iter().any(|row| row.status.is_pending())
    }

    fn shows_score(&self) -> bool {
        self.rows.iter().any(|row| row.score.is_some())
    }
}

async fn fetch(
    database: &Database,
    filter: &RowFilter,
    hidden_prefixes: &[String],
    count: usize,
) -> Result<Vec<Row>> {
    let equalities = [
        ("s.problem =", filter.problem.as_deref()),
        ("s.contest =", filter.contest.as_deref()),
        ("s.language =", filter.language.as_deref()),
        ("j.state =", filter.state.as_deref()),
        ("j.verdict =", filter.verdict.map(Verdict::code)),
    ];
    let mut texts: Vec<(String, &str)> =
        equalities.iter().filter_map(|&(test, text)| Some((test.into(), text?))).collect();
    for prefix in hidden_prefixes {
        texts.push((format!("substr(s.problem, 1, {}) <>", prefix.chars().count()), prefix));
    }
    let tests = texts.iter().map(|(test, _)| test.as_str());
    let tests = tests.chain(filter.user_id.map(|_| "s.user_id ="));
    let conditions: String =
        tests.zip(2..).map(|(test, number)| format!(" AND {test} ${number}")).collect();
    let samples = if filter.hides_sample_runs { " AND NOT s.samples_only" } else { "" };
    // `CROSS JOIN` makes SQLite go through the submissions from the newest, which is best unless only
    // a few match. The few that the jury looks for are found from their judgings instead.
    let rare = match (filter.verdict, filter.state.as_deref()) {
        (Some(Verdict::JudgeError), _) => Some("verdict = 'JE'"),
        (_, Some("queued" | "running")) => Some("state IN ('queued', 'running')"),
        _ => None,
    };
    let among = rare.map_or(String::new(), |test| {
        format!(
            " AND s.id IN (SELECT id FROM submissions
                WHERE judging IN (SELECT id FROM judgings WHERE {test}))"
        )
    });
    let mut select = query(format!(
        "SELECT s.id, s.submitted_at, s.user_id, u.name AS user_name, s.problem, s.contest, v.summary,
            coalesce(l.name, s.language) AS language, s.samples_only, s.hides_tests,
            j.state, j.verdict, j.score
        FROM submissions s
        CROSS JOIN judgings j
        JOIN users u ON u.id = s.user_id
        JOIN submission_judgings h ON h.judging = s.judging
        JOIN problem_versions v ON v.version = h.problem_version
        LEFT JOIN offered_languages l ON l.id = s.language
        WHERE j.id = s.judging AND s.id < $1{conditions}{samples}{among}
        ORDER BY s.id DESC LIMIT {count}"
    ))
    .bind(filter.before.unwrap_or(i64::MAX));
    for (_, text) in texts {
        select = select.bind(text);
    }
    if let Some(user_id) = filter.user_id {
        select = select.bind(user_id);
    }
    select.fetch_all(database).await
}

/// Fills in the `extension` of each row.
async fn add_extensions(
    database: &Database,
    contests: &[StoredContest],
    rows: &mut [Row],
) -> Result<()> {
    for contest in contests {
        let mut in_contest: Vec<&mut Row> =
            rows.iter_mut().filter(|row| row.contest.as_ref() == Some(&contest.id)).collect();
        let authors = in_contest.iter().map(|row| row.user_id).collect();
        let participants = list_participants_among(database, contest, authors).await?;
        let extensions: HashMap<i64, i64> =
            participants.into_iter().map(|one| (one.user_id, one.extension)).collect();
        for row in &mut in_contest {
            row.extension = extensions.get(&row.user_id).copied();
        }
    }
    Ok(())
}

impl Row {
    fn view(self, viewer: &User, filter: &RowFilter, contests: &[StoredContest]) -> RowView {
        let (contest_id, _) = split_problem_id(&self.problem);
        let contest = contests.iter().find(|contest| Some(&*contest.id) == contest_id);
        let summary: Option<Summary> = serde_json::from_str(&self.summary).ok();
        let (title, max_score) = summary.map_or((None, None), |it| (it.title, it.max_score));
        let shows_score = viewer.is_judge() || !self.hides_tests;
        RowView {
            id: self.id,
            submitted_at: Time(self.submitted_at),
            user: printable_name(&self.user_name),
            problem: ProblemName::new(&self.problem, title.as_deref(), contest),
            contest_title: contest
                .filter(|_| filter.contest.is_none())
                .map(|contest| contest.definition.title.clone()),
            status: Status::new(&self.state, self.verdict.as_deref(), self.samples_only),
            score: self.score.filter(|_| shows_score).map(|score| show_score(score, max_score)),
            remark: self.remark(contest),
            language: self.language,
        }
    }

    fn remark(&self, contest: Option<&StoredContest>) -> Option<&'static str> {
        if self.samples_only {
            return Some("samples");
        }
        let circumstances = Circumstances {
            problem: &self.problem,
            names_contest: self.contest.is_some(),
            samples_only: self.samples_only,
            submitted_at: self.submitted_at,
            extension: self.extension,
        };
        (!circumstances.counts_in(contest?)).then_some("practice")
    }
}
