//! The routes that show and reload the problems. What they show comes from the database, so that
//! all servers agree.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::contest::problem_id;
use crate::model::{Context, Digest};
use crate::problem::statement::without_notes;
use crate::queue::problems::{LoadOptions, LoadReport, Sample, Summary, find_details};
use crate::server::accounts::User;
use crate::server::auth::{Admin, Caller};
use crate::server::contests::{
    ContestAccess, find_problem, list_in_contest, list_visible_after, name_in_contest,
    require_visible_problems,
};
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::{Path, Query};
use crate::server::paging::{Page, Paging, PagingByName};
use crate::server::reload::start_reload;
use crate::server::state::AppState;

pub fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new()
        .routes(routes!(list_problems))
        .routes(routes!(show_problem))
        .routes(routes!(show_contest_problem))
        .routes(routes!(reload_problems))
}

#[derive(Serialize, ToSchema)]
struct ProblemView {
    /// A contest's problem is `NAME` if the request gives `contest`, and otherwise `CONTEST/NAME`.
    id: String,
    /// The version that new submissions are judged on.
    version: String,
    #[serde(flatten)]
    summary: Summary,
}

#[derive(Serialize, ToSchema)]
struct ProblemDetailsView {
    #[serde(flatten)]
    problem: ProblemView,
    /// The text as its author wrote it, in Markdown or LaTeX. Only judges get its comments and solutions.
    statement: Option<String>,
    samples: Vec<Sample>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct InContest {
    /// Look only in this contest, and call its problems by their names in it.
    contest: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ReloadOptions {
    /// Also remove the problems that came from paths which this server does not have.
    #[serde(default)]
    prune: bool,
    /// Prepare the problems again even if their files are unchanged.
    #[serde(default)]
    force: bool,
}

/// List the problems
///
/// They are those that the caller may see, sorted by id.
#[utoipa::path(
    get, path = "/problems", tag = "problems", params(InContest, PagingByName),
    responses(
        (status = 200, description = "A page of problems", body = Page<ProblemView>),
        (status = 404, description = "There is no such contest, or it hides its problems"),
    ),
)]
async fn list_problems(
    State(state): State<AppState>,
    Caller(caller): Caller,
    Query(InContest { contest }): Query<InContest>,
    paging: Paging,
) -> ApiResult<Json<Page<ProblemView>>> {
    let after = paging.after.as_deref().unwrap_or_default();
    let problems = match contest {
        None => list_visible_after(&state.database, &caller, after, paging.limit() + 1).await?,
        Some(contest) => {
            let access = ContestAccess::find(&state.database, &contest, Some(&caller)).await?;
            require_visible_problems(&access)?;
            let mut problems = list_in_contest(&state.database, &contest).await?;
            problems.retain(|(name, ..)| name.as_str() > after);
            problems
        }
    };
    let view = |(id, version, summary): (_, Digest, _)| ProblemView {
        id,
        version: version.to_string(),
        summary,
    };
    Ok(Json(paging.page(problems.into_iter().map(view).collect(), |problem| problem.id.clone())))
}

/// Show a problem
///
/// It has the statement, the limits and the samples, and nothing of any other test.
#[utoipa::path(
    get, path = "/problems/{id}", tag = "problems",
    params(("id" = String, Path, description = "The id of the problem, or its name"), InContest),
    responses((status = 200, description = "The problem", body = ProblemDetailsView)),
)]
async fn show_problem(
    State(state): State<AppState>,
    Caller(caller): Caller,
    Path(id): Path<String>,
    Query(InContest { contest }): Query<InContest>,
) -> ApiResult<Json<ProblemDetailsView>> {
    Ok(Json(details_view(&state, &caller, contest.as_deref(), &id).await?))
}

/// Show a contest's problem
///
/// This is the route above for an id `CONTEST/NAME` whose slash is not escaped.
#[utoipa::path(
    get, path = "/problems/{contest}/{name}", tag = "problems",
    params(("contest" = String, Path), ("name" = String, Path)),
    responses((status = 200, description = "The problem", body = ProblemDetailsView)),
)]
async fn show_contest_problem(
    State(state): State<AppState>,
    Caller(caller): Caller,
    Path((contest, name)): Path<(String, String)>,
) -> ApiResult<Json<ProblemDetailsView>> {
    Ok(Json(details_view(&state, &caller, None, &problem_id(&contest, &name)).await?))
}

async fn details_view(
    state: &AppState,
    caller: &User,
    contest: Option<&str>,
    typed: &str,
) -> ApiResult<ProblemDetailsView> {
    let id = find_problem(&state.database, caller, contest, typed).await?.id;
    let found = find_details(&state.database, &id).await?;
    let found = found.ok_or_else(|| ApiError::not_found("the problem has just been removed"))?;
    let id = contest.map_or(id.as_str(), |contest| name_in_contest(contest, &id)).to_owned();
    let problem = ProblemView { id, version: found.version.to_string(), summary: found.summary };
    let (mut statement, markup) = (found.statement, found.markup);
    if !caller.is_judge() {
        let removal = spawn_blocking(move || without_notes(&statement?, markup));
        statement = removal.await.or_system_error(|| "cannot read the statement")?;
    }
    Ok(ProblemDetailsView { problem, statement, samples: found.samples })
}

/// Read the server's paths again
///
/// For admins. A changed problem gets a new version, and a broken one keeps its old version. A
/// contest whose file is wrong stays as it was. Nothing is rejudged.
/// The reload goes on even if the client leaves.
#[utoipa::path(post, path = "/problems/reload", tag = "problems", params(ReloadOptions), responses(
    (status = 200, description = "What became of each contest and problem", body = LoadReport),
))]
async fn reload_problems(
    State(state): State<AppState>,
    _: Admin,
    Query(options): Query<ReloadOptions>,
) -> ApiResult<Json<LoadReport>> {
    let options = LoadOptions { prunes: options.prune, prepares_again: options.force };
    let report = start_reload(state, options).await.or_system_error(|| "the reload crashed")?;
    Ok(Json(report?))
}
