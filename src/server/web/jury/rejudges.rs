//! The pages on which a judge starts a rejudge, sees what it would change, and applies or cancels it.

use askama::Template;
use axum::Router;
use axum::extract::State;
use axum::response::Response;
use axum::routing::{get, post};
use serde::Deserialize;

use crate::model::{count_of, printable};
use crate::queue::status;
use crate::report::html::{Badge, SubmissionView};
use crate::report::scores::show_points;
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::{Path, Query};
use crate::server::rejudges::{
    self, Change, Counts, KeptBecause, NewRejudge, Rejudge, RejudgeState, ShortResult,
};
use crate::server::state::AppState;
use crate::server::submissions::{self, visible_result};
use crate::server::web::form::{Form, NoFields};
use crate::server::web::layout::{JuryTab, Layout};
use crate::server::web::links;
use crate::server::web::reply::{redirect, render};
use crate::server::web::times::Time;
use crate::server::web::visitor::SignedInJudge;

const PAGE_SIZE: usize = 100;

pub fn routes() -> Router<AppState> {
    Router::new()
        .route("/jury/rejudges", get(list_rejudges).post(start_rejudge))
        .route("/jury/rejudges/{id}", get(show_rejudge))
        .route("/jury/rejudges/{id}/apply", post(apply_rejudge))
        .route("/jury/rejudges/{id}/cancel", post(cancel_rejudge))
        .route("/jury/rejudges/{id}/submissions/{submission}", get(show_new_result))
}

#[derive(Deserialize)]
struct Position {
    /// The id of the last item on the page before.
    after: Option<i64>,
    /// Whether the submissions that a rejudge does not change are listed too.
    #[serde(default)]
    all: bool,
}

#[derive(Template)]
#[template(path = "jury_rejudges.html")]
struct ListPage {
    layout: Layout,
    rejudges: Vec<Rejudge>,
    position: Position,
    next: Option<i64>,
}

#[derive(Template)]
#[template(path = "jury_rejudge.html")]
struct RejudgePage {
    layout: Layout,
    rejudge: Rejudge,
    counts: Counts,
    changes: Vec<Change>,
    position: Position,
    next: Option<i64>,
    can_judge: bool,
}

#[derive(Template)]
#[template(path = "jury_new_result.html")]
struct NewResultPage {
    layout: Layout,
    rejudge: i64,
    change: Change,
    /// Why the new result is a judge error, if it is one.
    fault: Option<String>,
    result: Option<SubmissionView>,
}

async fn list_rejudges(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
    Query(position): Query<Position>,
) -> ApiResult<Response> {
    let mut rejudges =
        rejudges::list(&state.database, position.after, PAGE_SIZE as i64 + 1).await?;
    let next = cut_page(&mut rejudges).map(|last| last.id);
    let layout = Layout::new(&judge, "Rejudges").in_jury(JuryTab::Rejudges);
    render(ListPage { layout, rejudges, position, next })
}

async fn start_rejudge(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
    Form(fields): Form<ScopeFields>,
) -> ApiResult<Response> {
    let ScopeFields { submission, problem, contest } = fields;
    let new = NewRejudge { submission, problem, contest };
    Ok(redirect(&address(rejudges::start(&state.database, &judge.user, new).await?)))
}

/// Unlike `NewRejudge`, it ignores the form's other fields.
#[derive(Deserialize)]
struct ScopeFields {
    submission: Option<i64>,
    problem: Option<String>,
    contest: Option<String>,
}

async fn show_rejudge(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
    Path(id): Path<i64>,
    Query(mut position): Query<Position>,
) -> ApiResult<Response> {
    let database = &state.database;
    let rejudge = rejudges::find(database, id).await?;
    position.all |= rejudge.submission.is_some();
    let after = position.after.unwrap_or(0);
    let mut changes =
        rejudges::changes(database, id, position.all, after, PAGE_SIZE as i64 + 1).await?;
    render(RejudgePage {
        layout: Layout::new(&judge, format!("Rejudge {id}")).in_jury(JuryTab::Rejudges),
        counts: rejudges::counts(database, id).await?,
        next: cut_page(&mut changes).map(|last| last.submission),
        can_judge: status::read(database).await?.can_judge(),
        rejudge,
        changes,
        position,
    })
}

async fn apply_rejudge(
    State(state): State<AppState>,
    _: SignedInJudge,
    Path(id): Path<i64>,
    _: Form<NoFields>,
) -> ApiResult<Response> {
    rejudges::apply(&state.database, id).await?;
    Ok(redirect(&address(id)))
}

async fn cancel_rejudge(
    State(state): State<AppState>,
    _: SignedInJudge,
    Path(id): Path<i64>,
    _: Form<NoFields>,
) -> ApiResult<Response> {
    rejudges::cancel(&state.database, id).await?;
    Ok(redirect(&address(id)))
}

async fn show_new_result(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
    Path((id, submission)): Path<(i64, i64)>,
) -> ApiResult<Response> {
    let database = &state.database;
    let missing = || ApiError::not_found("the rejudge does not cover this submission");
    let first = rejudges::changes(database, id, true, submission.saturating_sub(1), 1).await?.pop();
    let change = first.filter(|change| change.submission == submission).ok_or_else(missing)?;
    let history = submissions::history(database, submission, Some(change.new.judging + 1), 1);
    let row = history.await?.items.pop().ok_or_else(missing)?;
    state.throttle.reserve_reply(&judge.context, row.outcome_size())?;
    let result = visible_result(&row, row.view(&judge.user, true))?;
    let fault = result.as_ref().and_then(|result| result.grader_fault.as_ref()).map(printable);
    // A judging that failed as a whole has nothing to show but its cause.
    let result = result.filter(|result| fault.is_none() || !result.tests.is_empty());
    render(NewResultPage {
        layout: Layout::new(&judge, format!("New result of #{submission}"))
            .in_jury(JuryTab::Rejudges),
        rejudge: id,
        change,
        fault,
        result: result.map(|result| SubmissionView::new(&result, Vec::new())),
    })
}

fn address(id: i64) -> String {
    format!("/jury/rejudges/{id}")
}

/// Cuts `items` to one page, and returns the last of that if there were more.
fn cut_page<T>(items: &mut Vec<T>) -> Option<&T> {
    let has_more = items.len() > PAGE_SIZE;
    items.truncate(PAGE_SIZE);
    items.last().filter(|_| has_more)
}

/// Returns what a rejudge covers.
fn subject(rejudge: &Rejudge) -> String {
    match (rejudge.submission, &rejudge.problem, &rejudge.contest) {
        (Some(id), ..) => format!("submission #{id}"),
        (None, Some(problem), _) => format!("problem {problem}"),
        (None, None, contest) => format!("contest {}", contest.as_deref().unwrap_or_default()),
    }
}

/// Returns the CSS class and the text of the badge for a rejudge's state.
fn state_badge(rejudge: &Rejudge) -> (&'static str, &'static str) {
    match rejudge.state {
        RejudgeState::Queueing | RejudgeState::Running => ("none", "being judged"),
        RejudgeState::Ready => ("over", "ready to apply"),
        RejudgeState::Applying => ("none", "being applied"),
        RejudgeState::Applied => ("good", "applied"),
        RejudgeState::Cancelling => ("none", "being cancelled"),
        RejudgeState::Cancelled => ("none", "cancelled"),
    }
}

fn verdict_badge(result: &ShortResult) -> Option<Badge> {
    result.verdict.as_ref().map(|code| code.0.into())
}

fn points(result: &ShortResult) -> String {
    show_points(result.score.as_ref().and_then(serde_json::Value::as_f64))
}

impl RejudgePage {
    fn is_judging(&self) -> bool {
        matches!(self.rejudge.state, RejudgeState::Queueing | RejudgeState::Running)
    }

    fn is_final(&self) -> bool {
        matches!(self.rejudge.state, RejudgeState::Applied | RejudgeState::Cancelled)
    }

    fn judge_errors(&self) -> String {
        count_of(self.counts.judge_errors as usize, "judge error")
    }

    fn changed_results(&self) -> String {
        count_of(self.counts.changed as usize, "result")
    }
}
