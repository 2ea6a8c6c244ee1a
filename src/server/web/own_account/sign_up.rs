//! Signing up, which anyone may do while a contest with open registration is not over.

use askama::Template;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;

use super::session::{render_with_cookie, replace_session};
use crate::contest::{Phase, Registration};
use crate::model::{Result, UserName};
use crate::queue::{Database, now};
use crate::server::accounts::{self, ChosenPassword, SHORTEST_PASSWORD};
use crate::server::contests::{StoredContest, list_contests};
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::Query;
use crate::server::state::AppState;
use crate::server::web::form::Form;
use crate::server::web::layout::Layout;
use crate::server::web::links;
use crate::server::web::reply::{as_refusal, redirect, redirect_with_notice};
use crate::server::web::visitor::Visitor;

/// Where a visitor is going once they have signed in or up.
#[derive(Deserialize)]
pub struct Destination {
    next: Option<String>,
    /// The contest that they join by signing up.
    contest: Option<String>,
}

#[derive(Template)]
#[template(path = "accounts/sign_up.html")]
struct SignUpPage {
    layout: Layout,
    contest: Option<StoredContest>,
    name: String,
    error: Option<String>,
    shortest_password: usize,
}

#[derive(Deserialize)]
pub struct SignUpForm {
    name: String,
    password: String,
    repeated: String,
}

impl Destination {
    pub fn url(&self) -> String {
        let next = self.next.clone().filter(|next| links::is_within_site(next));
        next.or(self.contest.as_deref().map(links::contest)).unwrap_or_else(|| "/".into())
    }
}

pub async fn list_open_contests(database: &Database) -> Result<Vec<StoredContest>> {
    let mut contests = list_contests(database).await?;
    contests.retain(|contest| {
        contest.definition.registration == Registration::Open
            && contest.timetable.phase(now(), 0) != Phase::Over
    });
    Ok(contests)
}

pub async fn show_form(
    State(state): State<AppState>,
    visitor: Visitor,
    Query(destination): Query<Destination>,
) -> ApiResult<Response> {
    if visitor.user().is_some() {
        return Ok(redirect(&destination.url()));
    }
    let contest = find_contest_to_join(&state, &destination).await?;
    render_form(visitor, &destination, contest, String::new(), None)
}

pub async fn sign_up(
    State(state): State<AppState>,
    visitor: Visitor,
    Query(destination): Query<Destination>,
    Form(form): Form<SignUpForm>,
) -> ApiResult<Response> {
    let contest = find_contest_to_join(&state, &destination).await?;
    let attempt = async {
        let name = UserName::parse(&form.name)?;
        let password = ChosenPassword::parse(&form.password, &form.repeated, name.as_str())?;
        state.throttle.admit_sign_up(visitor.context.address())?;
        let contest = destination.contest.as_deref();
        accounts::sign_up(&state.database, &state.passwords, &name, password, contest).await
    };
    let (user, session) = match attempt.await {
        Ok(created) => created,
        Err(error) => {
            let message = Some(error.message.clone());
            let page = render_form(visitor, &destination, contest, form.name, message)?;
            return as_refusal(page, error);
        }
    };
    tracing::info!(name = user.name, "a user signed up");
    let notice = match contest {
        Some(contest) => format!("Welcome. You have joined {}.", contest.definition.title),
        None => "Welcome. Your account is ready.".into(),
    };
    let reply = redirect_with_notice(&destination.url(), &notice);
    replace_session(&state, &visitor, session, reply).await
}

/// Fails if nobody may sign up now, or not for the contest that is named.
async fn find_contest_to_join(
    state: &AppState,
    destination: &Destination,
) -> ApiResult<Option<StoredContest>> {
    let open = list_open_contests(&state.database).await?;
    if open.is_empty() {
        let message = "no contest is open for signing up; ask an organiser for an account";
        return Err(ApiError::not_found(message));
    }
    let Some(id) = &destination.contest else { return Ok(None) };
    let contest = open.into_iter().find(|contest| contest.id == *id);
    let closed = || ApiError::not_found(format!("no contest `{id}` is open for signing up"));
    contest.map(Some).ok_or_else(closed)
}

fn render_form(
    mut visitor: Visitor,
    destination: &Destination,
    contest: Option<StoredContest>,
    name: String,
    error: Option<String>,
) -> ApiResult<Response> {
    visitor.way_back = destination.url();
    render_with_cookie(visitor, |visitor| SignUpPage {
        layout: Layout::new(visitor, "Sign up"),
        contest,
        name,
        error,
        shortest_password: SHORTEST_PASSWORD,
    })
}
