//! The lists of a user's own submissions: all of them, and those of one contest.

use askama::Template;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;

use super::rows::{RowFilter, SubmissionRows};
use crate::server::contests::ContestAccess;
use crate::server::error::ApiResult;
use crate::server::extract::{Path, Query};
use crate::server::state::AppState;
use crate::server::web::layout::{ContestTab, Layout};
use crate::server::web::links;
use crate::server::web::reply::render;
use crate::server::web::visitor::SignedIn;

const PAGE_LENGTH: usize = 50;

#[derive(Deserialize)]
pub struct ListPosition {
    before: Option<i64>,
}

#[derive(Template)]
#[template(path = "results.html")]
struct ResultsPage {
    layout: Layout,
    url: String,
    /// Where the problems are.
    problems_url: String,
    is_first_page: bool,
    rows: SubmissionRows,
}

pub async fn list_all(
    State(state): State<AppState>,
    visitor: SignedIn,
    Query(position): Query<ListPosition>,
) -> ApiResult<Response> {
    show_list(&state, &visitor, None, position).await
}

pub async fn list_in_contest(
    State(state): State<AppState>,
    visitor: SignedIn,
    Path(contest): Path<String>,
    Query(position): Query<ListPosition>,
) -> ApiResult<Response> {
    let access = ContestAccess::find(&state.database, &contest, Some(&visitor.user)).await?;
    show_list(&state, &visitor, Some(access), position).await
}

async fn show_list(
    state: &AppState,
    visitor: &SignedIn,
    access: Option<ContestAccess>,
    ListPosition { before }: ListPosition,
) -> ApiResult<Response> {
    let title = if access.is_some() { "My submissions" } else { "History" };
    let mut layout = Layout::new(visitor, title);
    let mut filter = RowFilter { user_id: Some(visitor.user.id), before, ..RowFilter::default() };
    let (mut url, mut problems_url) = ("/results".to_owned(), "/".to_owned());
    if let Some(access) = access {
        layout = layout.in_contest(&access, ContestTab::Submissions);
        problems_url = links::contest(&access.contest.id);
        url = format!("{problems_url}/results");
        filter.contest = Some(access.contest.id);
    }
    let rows = SubmissionRows::load(&state.database, &visitor.user, filter, PAGE_LENGTH).await?;
    render(ResultsPage { layout, url, problems_url, is_first_page: before.is_none(), rows })
}
