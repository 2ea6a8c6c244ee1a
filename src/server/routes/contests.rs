//! The routes that list and show contests.

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::contest::{Audience, Phase, Registration, Scoring};
use crate::model::Result;
use crate::queue::Database;
use crate::server::auth::OptionalCaller;
use crate::server::contests::{self, ContestAccess};
use crate::server::error::ApiResult;
use crate::server::extract::Path;
use crate::server::paging::{Page, Paging, PagingByName};
use crate::server::state::AppState;
use crate::server::time::Timestamp;

pub fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new().routes(routes!(list_contests)).routes(routes!(show_contest))
}

#[derive(Serialize, ToSchema)]
struct ContestDocument {
    id: String,
    title: String,
    state: ContestState,
    /// It is null for a contest that is open from the moment that it is served.
    #[schema(required)]
    start: Option<Timestamp>,
    /// The end for those who have no extension of their own. It is null if there is no end.
    #[schema(required)]
    end: Option<Timestamp>,
    /// The end for the caller.
    #[schema(required)]
    own_end: Option<Timestamp>,
    /// When the scoreboard freezes.
    #[schema(required)]
    freeze: Option<Timestamp>,
    /// Whether the scoreboard is frozen now.
    frozen: bool,
    scoring: Scoring,
    /// What a rejected submission costs. It is null unless the scoring is `icpc`.
    #[schema(required)]
    penalty_minutes: Option<i64>,
    scoreboard: Audience,
    registration: Registration,
    /// Whether the caller takes part. A judge never does.
    participant: bool,
    /// The ids of the only languages that are allowed. It is null if all are.
    #[schema(required)]
    languages: Option<Vec<String>>,
    /// They are in the contest's order. The list is empty if the caller may not see them.
    problems: Vec<ContestProblemDocument>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum ContestState {
    NotStarted,
    /// It runs for anyone, if only for those who have an extension.
    Running,
    Over,
}

#[derive(Serialize, ToSchema)]
struct ContestProblemDocument {
    /// What a request that names the contest gives as its `problem`.
    id: String,
    label: String,
    #[schema(required)]
    title: Option<String>,
}

impl ContestDocument {
    async fn new(database: &Database, access: ContestAccess) -> Result<Self> {
        let problems = visible_problems(database, &access).await?;
        let state = match access.phase() {
            Phase::NotStarted => ContestState::NotStarted,
            Phase::Running | Phase::RunningForOthers => ContestState::Running,
            Phase::Over => ContestState::Over,
        };
        let own_end = access.own_end().map(Timestamp);
        let (timetable, definition) = (access.contest.timetable, access.contest.definition);
        Ok(Self {
            id: access.contest.id,
            title: definition.title,
            state,
            start: timetable.start.map(Timestamp),
            end: timetable.end.map(Timestamp),
            own_end,
            freeze: timetable.freeze.map(Timestamp),
            frozen: timetable.frozen_since(access.now).is_some(),
            scoring: definition.scoring,
            penalty_minutes: (definition.scoring == Scoring::Icpc)
                .then_some(definition.penalty_minutes),
            scoreboard: definition.scoreboard,
            registration: definition.registration,
            participant: access.is_participant,
            languages: definition.languages,
            problems,
        })
    }
}

async fn visible_problems(
    database: &Database,
    access: &ContestAccess,
) -> Result<Vec<ContestProblemDocument>> {
    if !access.may_see_problems() {
        return Ok(Vec::new());
    }
    let loaded = contests::list_in_contest(database, &access.contest.id).await?;
    let documents = access.contest.definition.problems.iter().map(|problem| {
        let found = loaded.iter().find(|(name, ..)| *name == problem.name);
        let title = found.and_then(|(.., summary)| summary.title.clone());
        ContestProblemDocument { id: problem.name.clone(), label: problem.label.clone(), title }
    });
    Ok(documents.collect())
}

/// List the contests
///
/// They are sorted by id. It needs no token.
#[utoipa::path(
    get, path = "/contests", tag = "contests", params(PagingByName), security((), ("token" = [])),
    responses(
        (status = 200, description = "A page of contests", body = Page<ContestDocument>),
        (status = 401, description = "The token is wrong or revoked"),
    ),
)]
async fn list_contests(
    State(state): State<AppState>,
    OptionalCaller(caller): OptionalCaller,
    paging: Paging,
) -> ApiResult<Json<Page<ContestDocument>>> {
    let mut contests = contests::list_contests(&state.database).await?;
    contests.retain(|contest| paging.after.as_ref().is_none_or(|after| contest.id > *after));
    let Page { items: contests, next } = paging.page(contests, |contest| contest.id.clone());
    let mut items = Vec::new();
    for contest in contests {
        let access = ContestAccess::new(&state.database, contest, caller.as_ref()).await?;
        items.push(ContestDocument::new(&state.database, access).await?);
    }
    Ok(Json(Page { items, next }))
}

/// Show a contest
///
/// It needs no token, but only a caller who may see the problems gets them.
#[utoipa::path(
    get, path = "/contests/{id}", tag = "contests", security((), ("token" = [])),
    params(("id" = String, Path, description = "The id of the contest")),
    responses(
        (status = 200, description = "The contest", body = ContestDocument),
        (status = 401, description = "The token is wrong or revoked"),
    ),
)]
async fn show_contest(
    State(state): State<AppState>,
    OptionalCaller(caller): OptionalCaller,
    Path(id): Path<String>,
) -> ApiResult<Json<ContestDocument>> {
    let access = ContestAccess::find(&state.database, &id, caller.as_ref()).await?;
    Ok(Json(ContestDocument::new(&state.database, access).await?))
}
