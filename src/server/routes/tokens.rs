//! The routes that log in and out.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::server::accounts::{self, Role};
use crate::server::auth::{Anyone, Caller, bearer_token, is_admin_token};
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::{parse_json, read_body};
use crate::server::login::check_login;
use crate::server::state::AppState;
use crate::server::throttle::SMALL_BODY;

pub fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new().routes(routes!(log_in)).routes(routes!(log_out))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Login {
    name: String,
    #[schema(format = Password)]
    password: String,
}

#[derive(Serialize, ToSchema)]
struct NewToken {
    name: String,
    role: Role,
    /// It is shown only this once.
    token: String,
}

/// Log in, to get a token
#[utoipa::path(post, path = "/tokens", tag = "users", security(()), request_body = Login, responses(
    (status = 201, description = "A new token", body = NewToken),
    (status = 401, description = "The name or the password is wrong"),
    (status = 403, description = "The user is disabled"),
))]
async fn log_in(
    State(state): State<AppState>,
    Anyone(context): Anyone,
    request: Request,
) -> ApiResult<(StatusCode, Json<NewToken>)> {
    let login: Login = parse_json(&read_body(&state, request, SMALL_BODY).await?)?;
    let login = check_login(&state, &context, &login.name, &login.password).await?;
    let token = login.issue_token(&state.database).await?;
    let user = login.user;
    Ok((StatusCode::CREATED, Json(NewToken { name: user.name, role: user.role, token })))
}

/// Revoke the token of this request
#[utoipa::path(delete, path = "/tokens/current", tag = "users", responses(
    (status = 204, description = "The token no longer works"),
    (status = 409, description = "The token is the one that OJUDGE_ADMIN_TOKEN sets"),
))]
async fn log_out(
    State(state): State<AppState>,
    _: Caller,
    headers: HeaderMap,
) -> ApiResult<StatusCode> {
    let token = bearer_token(&headers).unwrap_or_default();
    if is_admin_token(&state, token) {
        let message = "to revoke this token, start the server with another OJUDGE_ADMIN_TOKEN";
        return Err(ApiError::conflict(message));
    }
    accounts::revoke_token(&state.database, token).await?;
    Ok(StatusCode::NO_CONTENT)
}
