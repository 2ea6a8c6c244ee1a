//! The route that load balancers and monitors ask.

use axum::Json;
use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::server::error::{ApiError, ApiResult};
use crate::server::state::AppState;

pub fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new().routes(routes!(check_health))
}

#[derive(Serialize, ToSchema)]
struct Health {
    /// It is always `ok`.
    status: &'static str,
}

/// Check that the database can be read and written
// It has no rate limit, or a flood from a proxy's address would make the server look unhealthy.
#[utoipa::path(get, path = "/healthz", tag = "operations", security(()), responses(
    (status = 200, description = "The server is healthy", body = Health),
))]
async fn check_health(State(state): State<AppState>) -> ApiResult<Json<Health>> {
    state.health.run(&state.database).await.map_err(|error| {
        ApiError::unavailable("the database cannot be read or written").with_cause(error)
    })?;
    Ok(Json(Health { status: "ok" }))
}
