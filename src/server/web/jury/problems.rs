//! The page that lists the problems with their versions, and reloads them.

use std::time::Duration;

use askama::Template;
use axum::Router;
use axum::extract::State;
use axum::response::Response;
use axum::routing::{get, post};
use serde::Deserialize;

use super::load_report::LoadReportView;
use crate::model::{Result, printable_name};
use crate::queue::problems::{LoadOptions, last_load, list_offered};
use crate::queue::{Database, now, query};
use crate::server::error::ApiResult;
use crate::server::extract::Query;
use crate::server::reload::start_reload;
use crate::server::state::AppState;
use crate::server::web::form::Form;
use crate::server::web::layout::{JuryTab, Layout};
use crate::server::web::links;
use crate::server::web::reply::{redirect, render};
use crate::server::web::visitor::{SignedInAdmin, SignedInJudge};

const ADDRESS: &str = "/jury/problems";
const PAGE_SIZE: usize = 100;
/// After this long, the browser is sent to a page that waits for the report.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// A form that is sent again within this many milliseconds is taken for a double click.
const DOUBLE_CLICK: i64 = 3000;

pub fn routes() -> Router<AppState> {
    Router::new().route(ADDRESS, get(show_problems)).route("/jury/problems/reload", post(reload))
}

#[derive(Deserialize)]
struct Position {
    /// The id of the last problem on the page before.
    #[serde(default)]
    after: String,
}

#[derive(Deserialize)]
struct ReloadFields {
    /// When the load that the page showed had started.
    seen: i64,
}

#[derive(Template)]
#[template(path = "jury_problems.html")]
struct ProblemsPage {
    layout: Layout,
    is_admin: bool,
    load: LoadReportView,
    problems: Vec<ProblemRow>,
    is_first_page: bool,
    next: Option<String>,
}

struct ProblemRow {
    id: String,
    title: Option<String>,
    version: String,
    submissions: i64,
    /// How many of them have their result from another version.
    outdated: i64,
}

async fn show_problems(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
    Query(Position { after }): Query<Position>,
) -> ApiResult<Response> {
    let database = &state.database;
    // It is read first, so that a finished load is never shown with the problems from before it.
    let load = LoadReportView::new(last_load::read(database).await?);
    let offered = list_offered(database, &after, PAGE_SIZE as i64 + 1).await?;
    let next = (offered.len() > PAGE_SIZE).then(|| offered[PAGE_SIZE - 1].0.clone());
    let mut problems = Vec::new();
    for (id, version, summary) in offered.into_iter().take(PAGE_SIZE) {
        let version = version.to_string();
        let (submissions, outdated) = count_submissions(database, &id, &version).await?;
        let title = summary.title.map(printable_name);
        problems.push(ProblemRow { id, title, version, submissions, outdated });
    }
    render(ProblemsPage {
        layout: Layout::new(&judge, "Problems").in_jury(JuryTab::Problems),
        is_admin: judge.user.is_admin(),
        load,
        problems,
        is_first_page: after.is_empty(),
        next,
    })
}

async fn count_submissions(database: &Database, id: &str, version: &str) -> Result<(i64, i64)> {
    let select = query(
        "SELECT count(*), count(*) FILTER (WHERE h.problem_version <> $2)
        FROM submissions s JOIN submission_judgings h ON h.judging = s.judging
        WHERE s.problem = $1 AND NOT s.samples_only",
    );
    select.bind(id).bind(version).fetch_one(database).await
}

async fn reload(
    State(state): State<AppState>,
    _: SignedInAdmin,
    Form(ReloadFields { seen }): Form<ReloadFields>,
) -> ApiResult<Response> {
    // A second reload would find nothing changed, and its report would replace that of the first.
    let latest = last_load::read(&state.database).await?.started_at;
    if latest == seen || now() - latest > DOUBLE_CLICK {
        let reloading = start_reload(state, LoadOptions::default());
        // The page shows the report, or the error, from the database.
        _ = tokio::time::timeout(LONGEST_WAIT, reloading).await;
    }
    Ok(redirect(ADDRESS))
}
