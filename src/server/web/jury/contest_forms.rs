//! What the forms on a contest's Manage page do. They are all for admins.

use askama::Template;
use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use serde::Deserialize;

use super::contest_page::{Fields, ManagePage};
use super::judge_errors::{JudgeErrors, count_unjudged};
use crate::contest::file::{Length, show_length};
use crate::model::count_of;
use crate::queue::Database;
use crate::server::accounts::{User, find_user};
use crate::server::contests::{self, ContestAccess, Extension, ExtensionOutcome, obstacle_to_thaw};
use crate::server::error::{ApiError, ApiResult, quote};
use crate::server::extract::{Path, Query};
use crate::server::rejudges::count_undecided;
use crate::server::state::AppState;
use crate::server::web::form::Form;
use crate::server::web::layout::{ContestTab, Layout};
use crate::server::web::links;
use crate::server::web::reply::{as_refusal, redirect_with_notice, render};
use crate::server::web::visitor::SignedInAdmin;
use crate::yaml::Scalar;

pub fn routes() -> Router<AppState> {
    Router::new().route("/contests/{contest}/manage", post(take_action))
}

/// The forms are posted to the page's own address, so a page that shows a refusal can refresh itself.
#[derive(Deserialize)]
struct ActionQuery {
    action: Action,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    Extend,
    ExtraTime,
    LiftFreeze,
    RestoreFreeze,
    AddParticipants,
    RemoveParticipant,
}

enum Reply {
    /// The change was made, and this says so.
    Done(String),
    /// Nothing was changed, as the admin has to read the warnings first.
    Ask { question: String, warnings: Vec<String> },
}

/// It posts the same fields to the same address again, but confirmed.
#[derive(Template)]
#[template(path = "jury_confirm.html")]
struct ConfirmPage {
    layout: Layout,
    warnings: Vec<String>,
    fields: Fields,
    way_back: String,
}

async fn take_action(
    State(state): State<AppState>,
    SignedInAdmin(admin): SignedInAdmin,
    Path(id): Path<String>,
    Query(ActionQuery { action }): Query<ActionQuery>,
    Form(fields): Form<Fields>,
) -> ApiResult<Response> {
    let database = &state.database;
    let access = ContestAccess::find(database, &id, Some(&admin.user)).await?;
    let reply = match action {
        Action::Extend => extend_for_everyone(database, &id, &fields).await,
        Action::ExtraTime => set_extra_time(database, &access, &fields).await,
        Action::LiftFreeze => lift_freeze(database, &access, &fields).await,
        Action::RestoreFreeze => contests::restore_freeze(database, &id)
            .await
            .map(|()| Reply::Done("The freeze applies again.".into())),
        Action::AddParticipants => contests::add_participants(database, &id, &fields.names)
            .await
            .map(|()| Reply::Done("They now take part.".into())),
        Action::RemoveParticipant => remove_participant(database, &access, &fields).await,
    };
    let way_back = format!("{}/manage", links::contest(&id));
    match reply {
        Ok(Reply::Done(notice)) => Ok(redirect_with_notice(&way_back, &notice)),
        Ok(Reply::Ask { question, warnings }) => {
            let layout = Layout::new(&admin, question).in_contest(&access, ContestTab::Manage);
            let page = render(ConfirmPage { layout, warnings, fields, way_back })?;
            Ok((StatusCode::CONFLICT, page).into_response())
        }
        Err(error) => {
            let mut page = ManagePage::load(database, &admin, &id).await?;
            (page.typed, page.error) = (fields, Some(error.message.clone()));
            as_refusal(render(page)?, error)
        }
    }
}

async fn extend_for_everyone(database: &Database, id: &str, fields: &Fields) -> ApiResult<Reply> {
    let length = parse_length(&fields.change)?;
    let (verb, change) = if fields.shortens { ("Shorten", -length) } else { ("Extend", length) };
    let total = fields.seen.saturating_add(change);
    let extension = Extension::Everyone { from: fields.seen, to: total };
    Ok(match contests::extend(database, id, extension, fields.confirmed).await? {
        ExtensionOutcome::Made => {
            let end = match total {
                0 => "ends at the time in contest.yaml".into(),
                _ => format!("is extended by {} in all", show_length(total)),
            };
            Reply::Done(format!(
                "The contest {end}. Contestants see only their clock change, so announce it under \
                 Questions."
            ))
        }
        ExtensionOutcome::NeedsConfirmation(warnings) => {
            let question = format!("{verb} the contest by {}?", show_length(length));
            Reply::Ask { question, warnings }
        }
    })
}

async fn set_extra_time(
    database: &Database,
    access: &ContestAccess,
    fields: &Fields,
) -> ApiResult<Reply> {
    let user = find_named(database, &fields.user).await?;
    let length = parse_length(&fields.extra_time)?;
    if length > 0 && contests::find_eligible(database, &access.contest, user.id).await?.is_none() {
        let message = format!("{} does not take part in this contest", quote(&user.name));
        return Err(ApiError::bad_request(message));
    }
    let (name, time) =
        (user.name, if length == 0 { "no".into() } else { show_length(length) + " of" });
    let extension = Extension::User { user_id: user.id, to: length };
    Ok(match contests::extend(database, &access.contest.id, extension, fields.confirmed).await? {
        ExtensionOutcome::Made => Reply::Done(format!("{name} now has {time} extra time.")),
        ExtensionOutcome::NeedsConfirmation(warnings) => {
            Reply::Ask { question: format!("Give {name} {time} extra time?"), warnings }
        }
    })
}

async fn lift_freeze(
    database: &Database,
    access: &ContestAccess,
    fields: &Fields,
) -> ApiResult<Reply> {
    let id = &access.contest.id;
    if !fields.confirmed && obstacle_to_thaw(&access.contest.timetable, access.now).is_none() {
        let unresolved = [
            (count_unjudged(database, id).await?, "submission", "still to be judged"),
            (JudgeErrors::load(database, Some(id)).await?.total(), "judge error", "to be resolved"),
            (
                count_undecided(database, id).await? as usize,
                "rejudge",
                "to be applied or cancelled",
            ),
        ];
        let unresolved = unresolved.into_iter().filter(|&(count, ..)| count > 0);
        let warnings: Vec<String> = unresolved
            .map(|(count, noun, rest)| {
                format!("With {} {rest}, the standings may change.", count_of(count, noun))
            })
            .collect();
        if !warnings.is_empty() {
            return Ok(Reply::Ask { question: "Lift the freeze already?".into(), warnings });
        }
    }
    contests::lift_freeze(database, id).await?;
    Ok(Reply::Done("The freeze is lifted, and the scoreboard shows every result.".into()))
}

async fn remove_participant(
    database: &Database,
    access: &ContestAccess,
    fields: &Fields,
) -> ApiResult<Reply> {
    let user = find_named(database, &fields.user).await?;
    contests::remove_participant(database, &access.contest.id, &user.name).await?;
    Ok(Reply::Done(if takes_part(database, access, &user).await? {
        format!("{} still takes part, because contest.yaml says so.", user.name)
    } else {
        format!("{} no longer takes part. Their submissions are kept.", user.name)
    }))
}

/// Reads a length as contest.yaml has it, or a number of minutes, and returns its milliseconds.
fn parse_length(typed: &str) -> ApiResult<i64> {
    let is_bare_number = typed.trim().parse::<f64>().is_ok();
    let length = Length::parse(&if is_bare_number { format!("{typed}min") } else { typed.into() });
    length.map(|length| length.0).map_err(|_| {
        let examples = "write it like 15, 15min, 1h 30min or 2 days, up to a year";
        ApiError::bad_request(format!("{} is not a length of time; {examples}", quote(typed)))
    })
}

async fn find_named(database: &Database, name: &str) -> ApiResult<User> {
    let user = find_user(database, name).await?;
    user.ok_or_else(|| ApiError::bad_request(format!("nobody has the name {}", quote(name))))
}

async fn takes_part(database: &Database, access: &ContestAccess, user: &User) -> ApiResult<bool> {
    Ok(ContestAccess::new(database, access.contest.clone(), Some(user)).await?.is_participant)
}
