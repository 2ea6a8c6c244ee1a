//! The front page: the contests, the problems for practice, and what a newcomer should do next.

use std::cmp::Reverse;

use askama::Template;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;

use super::join::may_join;
use super::problem_list::ProblemList;
use crate::contest::Phase;
use crate::contest::file::show_length;
use crate::model::Result;
use crate::queue::{Database, query};
use crate::server::accounts::User;
use crate::server::contests::ContestAccess;
use crate::server::error::ApiResult;
use crate::server::extract::Query;
use crate::server::state::AppState;
use crate::server::web::layout::{Clock, Layout};
use crate::server::web::links;
use crate::server::web::reply::render;
use crate::server::web::times::Time;
use crate::server::web::visitor::Visitor;

#[derive(Deserialize)]
pub struct PracticePosition {
    #[serde(default)]
    after: String,
}

#[derive(Template)]
#[template(path = "front.html")]
struct FrontPage {
    layout: Layout,
    /// The heading and the contests of each group that has any.
    groups: Vec<(&'static str, Vec<ContestAccess>)>,
    practice: ProblemList,
    is_first_page: bool,
    may_sign_up: bool,
    /// Whether the visitor is an admin, and has made no account for a contestant yet.
    shows_first_steps: bool,
}

pub async fn show_front_page(
    State(state): State<AppState>,
    visitor: Visitor,
    Query(PracticePosition { after }): Query<PracticePosition>,
) -> ApiResult<Response> {
    let (database, user) = (&state.database, visitor.user());
    let practice = match user {
        Some(user) => ProblemList::for_practice(database, user, &after).await?,
        None => ProblemList::default(),
    };
    let contests = ContestAccess::list(database, user).await?;
    render(FrontPage {
        layout: Layout::new(&visitor, "Contests and problems"),
        may_sign_up: user.is_none() && contests.iter().any(may_join),
        groups: group_contests(contests),
        practice,
        is_first_page: after.is_empty(),
        shows_first_steps: user.is_some_and(User::is_admin) && !has_contestants(database).await?,
    })
}

/// Within a group, the contest whose next or last event is nearest comes first.
fn group_contests(contests: Vec<ContestAccess>) -> Vec<(&'static str, Vec<ContestAccess>)> {
    let (mut running, mut upcoming, mut past) = (Vec::new(), Vec::new(), Vec::new());
    for access in contests {
        match access.phase() {
            Phase::Running | Phase::RunningForOthers => running.push(access),
            Phase::NotStarted => upcoming.push(access),
            Phase::Over => past.push(access),
        }
    }
    running.sort_by_key(|access| access.own_end().unwrap_or(i64::MAX));
    upcoming.sort_by_key(|access| access.contest.timetable.start);
    past.sort_by_key(|access| Reverse(access.contest.timetable.end));
    let groups = [("Running now", running), ("Coming up", upcoming), ("Past contests", past)];
    groups.into_iter().filter(|(_, contests)| !contests.is_empty()).collect()
}

async fn has_contestants(database: &Database) -> Result<bool> {
    let select = query("SELECT id FROM users WHERE role = 'contestant' LIMIT 1");
    Ok(select.fetch_optional::<(i64,)>(database).await?.is_some())
}

/// Returns the visitor's part in a contest, in a few words.
fn part_in(access: &ContestAccess) -> &'static str {
    match access.phase() {
        Phase::Over => "Open for practice",
        _ if access.is_judge => "You are a judge",
        _ if access.is_participant => "You take part",
        _ if may_join(access) => "Open to everyone",
        _ if access.is_signed_in => "You do not take part",
        _ => "For its participants",
    }
}
