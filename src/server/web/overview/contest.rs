//! The page of a contest: the countdown or the problems, the announcements, and the rules.

use askama::Template;
use axum::extract::State;
use axum::response::Response;

use super::join::may_join;
use super::problem_list::ProblemList;
use super::rules::describe_rules;
use crate::contest::Phase;
use crate::contest::file::show_length;
use crate::server::contests::ContestAccess;
use crate::server::error::ApiResult;
use crate::server::extract::Path;
use crate::server::state::AppState;
use crate::server::web::layout::{ContestTab, Layout};
use crate::server::web::links;
use crate::server::web::questions::Announcements;
use crate::server::web::reply::render;
use crate::server::web::times::{Time, show_clock};
use crate::server::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "contest.html")]
struct ContestPage {
    layout: Layout,
    url: String,
    access: ContestAccess,
    may_join: bool,
    problems: ProblemList,
    announcements: Announcements,
    rules: Vec<(&'static str, String)>,
}

pub async fn show_contest(
    State(state): State<AppState>,
    visitor: Visitor,
    Path(contest): Path<String>,
) -> ApiResult<Response> {
    let access = ContestAccess::find(&state.database, &contest, visitor.user()).await?;
    let problems = match visitor.user() {
        Some(user) => ProblemList::of_contest(&state, &access, user).await?,
        None => ProblemList::default(),
    };
    render(ContestPage {
        layout: Layout::new(&visitor, "Problems").in_contest(&access, ContestTab::Problems),
        url: links::contest(&contest),
        may_join: may_join(&access),
        problems,
        announcements: Announcements::load(&state.database, &access, visitor.user()).await?,
        rules: describe_rules(&state.database, &access).await?,
        access,
    })
}

impl ContestPage {
    /// Returns the start, if that is still to come.
    fn coming_start(&self) -> Option<i64> {
        self.access.contest.timetable.start.filter(|_| self.access.phase() == Phase::NotStarted)
    }

    /// Returns whether the numbers of solves are those from before the freeze.
    fn are_counts_frozen(&self) -> bool {
        let access = &self.access;
        let is_frozen = access.contest.timetable.frozen_since(access.now).is_some();
        is_frozen && access.may_see_scoreboard() && !access.is_judge
    }
}
