//! The route of a contest's scoreboard.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use tokio::task::spawn_blocking;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::contest::scoring::Cell;
use crate::model::{Context, Result};
use crate::server::auth::OptionalCaller;
use crate::server::contests::ContestAccess;
use crate::server::error::ApiResult;
use crate::server::extract::Path;
use crate::server::standings::{Column, Row, Standings};
use crate::server::state::AppState;

pub fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new().routes(routes!(show_scoreboard))
}

#[derive(Serialize, ToSchema)]
struct Scoreboard<'a> {
    /// Whether the submissions since the freeze are shown as pending.
    frozen: bool,
    /// One for each participant, the best first.
    rows: Vec<ScoreboardRow<'a>>,
}

#[derive(Serialize, ToSchema)]
struct ScoreboardRow<'a> {
    /// Equal contestants share a rank.
    rank: usize,
    user: &'a str,
    solved: u32,
    /// The total time in minutes. It is 0 unless the scoring is `icpc`.
    penalty: i64,
    /// The sum of the problems' scores.
    score: f64,
    /// Before the start, it is empty except for judges.
    problems: Vec<ScoreboardCell<'a>>,
}

#[derive(Serialize, ToSchema)]
struct ScoreboardCell<'a> {
    /// The problem's id within the contest.
    problem: &'a str,
    /// The judged submissions up to and including the solve, without compile errors.
    tries: u32,
    /// The submissions that are frozen, not yet judged, or have a judge error.
    pending: u32,
    solved: bool,
    /// With `icpc` scoring the minute of the solve, and otherwise that of the last gain in score.
    #[schema(required)]
    minute: Option<i64>,
    /// With `icpc` scoring it is 1 for a solved problem.
    score: f64,
}

/// Show the scoreboard of a contest
///
/// It needs no token if the contest's scoreboard is public. Judges see it unfrozen.
#[utoipa::path(
    get, path = "/contests/{id}/scoreboard", tag = "contests", security((), ("token" = [])),
    params(
        ("id" = String, Path, description = "The id of the contest"),
        ("If-None-Match" = Option<String>, Header, nullable = false, description = "An earlier `ETag`"),
    ),
    responses(
        (status = 200, description = "The whole scoreboard", body = Scoreboard,
            headers(("ETag" = String, description = "It changes when the scoreboard does"))),
        (status = 304, description = "The scoreboard still has that `ETag`"),
        (status = 401, description = "The token is wrong, or the scoreboard is not public"),
        (status = 403, description = "The scoreboard is only for judges"),
    ),
)]
async fn show_scoreboard(
    State(state): State<AppState>,
    OptionalCaller(user): OptionalCaller,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let access = ContestAccess::find(&state.database, &id, user.as_ref()).await?;
    let viewer = access.scoreboard_viewer()?;
    let standings = state.standings.get(&state.database, &access.contest, viewer).await?;

    let tag = format!("\"{}\"", standings.digest);
    let is_known = has_tag(&headers, &tag);
    let caching = [(header::ETAG, tag.as_str()), (header::CACHE_CONTROL, "private, no-cache")];
    if is_known {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let json = standings.json.get_or_try_init(|| encode(standings.clone())).await?;
    Ok((caching, [(header::CONTENT_TYPE, "application/json")], json.clone()).into_response())
}

/// A proxy that compresses a reply marks its tag as weak, and it still matches.
fn has_tag(headers: &HeaderMap, tag: &str) -> bool {
    let lists = headers.get_all(header::IF_NONE_MATCH).iter().flat_map(|list| list.to_str());
    let mut known = lists.flat_map(|list| list.split(',')).map(str::trim);
    known.any(|known| known == "*" || known.trim_start_matches("W/") == tag)
}

async fn encode(standings: Arc<Standings>) -> Result<Bytes> {
    let encode = move || {
        let rows = standings.rows.iter().map(|row| row_document(row, &standings.columns));
        let frozen = standings.frozen_since.is_some();
        serde_json::to_vec(&Scoreboard { frozen, rows: rows.collect() })
    };
    let json = spawn_blocking(encode).await.or_system_error(|| "the scoreboard crashed")?;
    Ok(json.or_system_error(|| "cannot encode the scoreboard")?.into())
}

fn row_document<'a>(row: &'a Row, columns: &'a [Column]) -> ScoreboardRow<'a> {
    let cell_document = |(column, cell): (&'a Column, &Cell)| ScoreboardCell {
        problem: &column.problem.name,
        tries: cell.tries,
        pending: cell.pending,
        solved: cell.is_solved(),
        minute: cell.minute,
        score: cell.score,
    };
    let performance = &row.performance;
    ScoreboardRow {
        rank: row.rank,
        user: &row.name,
        solved: performance.solved,
        penalty: performance.penalty,
        score: performance.score,
        problems: columns.iter().zip(&performance.cells).map(cell_document).collect(),
    }
}
