//! The page of one submission, and the events that keep it up to date while it is judged.

use askama::Template;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;

use super::explanation::{explain_effect, explain_verdict};
use super::history::{PastJudging, find_rejudge_time, list_judgings};
use super::problem_name::ProblemName;
use super::sources::{editable_text, read_files};
use super::status::Status;
use crate::contest::split_problem_id;
use crate::model::{Result, SubmissionResult, Verdict, printable, printable_name};
use crate::queue::Database;
use crate::queue::problems::find_summary_of_version;
use crate::report::html::{SubmissionView, list_files};
use crate::report::scores::{show_points, show_score};
use crate::server::accounts::find_user;
use crate::server::contests::{ContestAccess, find_contest};
use crate::server::error::ApiResult;
use crate::server::extract::Path;
use crate::server::state::AppState;
use crate::server::submissions::{Row, event_reply, find_visible, visible_result};
use crate::server::web::layout::{ContestTab, Layout};
use crate::server::web::links;
use crate::server::web::reply::render;
use crate::server::web::times::Time;
use crate::server::web::visitor::SignedIn;

/// With more tests than this, only their table shows them.
const MOST_MARKS: usize = 120;

#[derive(Template)]
#[template(path = "result.html")]
struct ResultPage {
    layout: Layout,
    id: i64,
    judging: i64,
    problem: ProblemName,
    /// It is set if the visitor is not the author.
    author: Option<String>,
    submitted_at: Time,
    status: Status,
    score: Option<String>,
    explanation: Option<String>,
    /// The cause of a judge error, for judges.
    fault: Option<String>,
    effect: Option<&'static str>,
    rejudged_at: Option<Time>,
    /// The name and the verdict of each test.
    marks: Vec<(String, Verdict)>,
    details: SubmissionView,
    file_names: Vec<String>,
    is_editable: bool,
    /// It is empty unless the visitor is a judge.
    history: Vec<PastJudging>,
}

pub async fn show_result(
    State(state): State<AppState>,
    visitor: SignedIn,
    Path(id): Path<i64>,
) -> ApiResult<Response> {
    let (database, user) = (&state.database, &visitor.user);
    let row = find_visible(&state, &visitor.context, user, id).await?;
    let view = row.view(user, true);
    let result = visible_result(&row, view)?;
    let result = result.as_ref();
    let verdict = result.map(|result| result.verdict);
    let files = read_files(&state, &visitor.context, &row).await?;

    let as_author = contest_for_author(database, &row).await?;
    let contest = as_author.as_ref().map(|access| &access.contest);
    let mut layout = Layout::new(&visitor, format!("Submission #{id}"));
    if let Some(contest) = contest {
        let access = ContestAccess::new(database, contest.clone(), Some(user)).await?;
        layout = layout.in_contest(&access, ContestTab::Submissions);
    }
    let summary = find_summary_of_version(database, &row.problem_version).await?;
    // A row of passed samples would contradict a verdict that comes from a hidden test.
    let marked = result.filter(|_| row.samples_only || !view.hides_tests);
    render(ResultPage {
        layout,
        id,
        judging: row.judging,
        problem: ProblemName::new(&row.problem, summary.title.as_deref(), contest),
        author: (row.user_id != user.id).then(|| printable_name(&row.user_name)),
        submitted_at: Time(row.submitted_at),
        status: Status::new(&row.state, verdict.map(Verdict::code), row.samples_only),
        score: result.and_then(|result| Some(show_score(result.score?, result.max_score))),
        explanation: result.map(|result| explain_verdict(result, &row, view.hides_tests)),
        fault: result
            .filter(|_| user.is_judge())
            .and_then(|it| it.cause_of_judge_error())
            .map(printable),
        effect: explain_effect(&row, as_author.as_ref(), verdict),
        rejudged_at: find_rejudge_time(database, row.judging).await?.map(Time),
        marks: marked.map(marks_of).unwrap_or_default(),
        file_names: files.iter().map(|(name, _)| printable_name(name)).collect(),
        is_editable: editable_text(&files).is_some(),
        details: details_of(result, files, row.samples_only || view.hides_tests),
        history: if user.is_judge() { list_judgings(database, id).await? } else { Vec::new() },
    })
}

pub async fn stream_events(
    State(state): State<AppState>,
    visitor: SignedIn,
    Path(id): Path<i64>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let row = find_visible(&state, &visitor.context, &visitor.user, id).await?;
    Ok(event_reply(state, &row, visitor.user.viewer(), &headers))
}

/// Returns the contest that the submission's problem belongs to, as that is for its author.
async fn contest_for_author(database: &Database, row: &Row) -> Result<Option<ContestAccess>> {
    let (Some(contest), _) = split_problem_id(&row.problem) else { return Ok(None) };
    let Some(contest) = find_contest(database, contest).await? else { return Ok(None) };
    let author = find_user(database, &row.user_name).await?;
    Ok(Some(ContestAccess::new(database, contest, author.as_ref()).await?))
}

fn marks_of(result: &SubmissionResult) -> Vec<(String, Verdict)> {
    if result.tests.len() > MOST_MARKS || result.verdict == Verdict::CompileError {
        return Vec::new();
    }
    result.tests.iter().map(|test| (printable(&test.name), test.verdict)).collect()
}

fn details_of(
    result: Option<&SubmissionResult>,
    files: Vec<(String, Vec<u8>)>,
    has_only_samples: bool,
) -> SubmissionView {
    let files = list_files(files.into_iter().map(|(name, content)| (name.into(), content.into())));
    match result {
        Some(result) if has_only_samples => SubmissionView::of_samples(result, files),
        Some(result) => SubmissionView::new(result, files),
        None => SubmissionView::of_sources(files),
    }
}
