//! The routes that make, list and reset users.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::model::UserName;
use crate::server::accounts::{self, Credentials, Role, User};
use crate::server::auth::{Admin, Caller, Judge};
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::{JsonBody, Path};
use crate::server::paging::{Page, Paging};
use crate::server::state::AppState;
use crate::server::time::Timestamp;

pub fn routes() -> OpenApiRouter<AppState> {
    OpenApiRouter::new()
        .routes(routes!(create_user, list_users))
        .routes(routes!(reset_user))
        .routes(routes!(show_caller))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewUser {
    /// At most 64 printable characters, with a letter or a digit and without slashes.
    #[schema(min_length = 1, examples("ada"))]
    name: String,
    role: Role,
}

#[derive(Serialize, ToSchema)]
struct UserView {
    name: String,
    role: Role,
    created_at: Timestamp,
}

/// The password and the token are shown only this once.
#[derive(Serialize, ToSchema)]
struct CredentialsView {
    name: String,
    password: String,
    token: String,
}

impl From<User> for UserView {
    fn from(user: User) -> Self {
        Self { name: user.name, role: user.role, created_at: Timestamp(user.created_at) }
    }
}

impl From<Credentials> for CredentialsView {
    fn from(Credentials { user, password, token }: Credentials) -> Self {
        Self { name: user.name, password, token }
    }
}

/// Make a user
///
/// For admins.
#[utoipa::path(post, path = "/users", tag = "users", request_body = NewUser, responses(
    (status = 201, description = "The user was made", body = CredentialsView),
    (status = 409, description = "The name is taken"),
))]
async fn create_user(
    State(state): State<AppState>,
    Admin(admin): Admin,
    JsonBody(new): JsonBody<NewUser>,
) -> ApiResult<(StatusCode, Json<CredentialsView>)> {
    let name = UserName::parse(&new.name)?;
    let created = accounts::create_user(&state.database, &name, new.role).await?;
    let credentials = created.ok_or_else(|| {
        ApiError::conflict(format!("the name `{}` is taken; case does not count", name.as_str()))
    })?;
    let (name, role) = (name.as_str(), new.role.as_str());
    tracing::info!(name, role, by = admin.name, "made a user");
    Ok((StatusCode::CREATED, Json(credentials.into())))
}

/// List the users
///
/// For judges. The oldest comes first.
#[utoipa::path(get, path = "/users", tag = "users", params(Paging), responses(
    (status = 200, description = "A page of users", body = Page<UserView>),
))]
async fn list_users(
    State(state): State<AppState>,
    _: Judge,
    paging: Paging,
) -> ApiResult<Json<Page<UserView>>> {
    let after = paging.after_id()?.unwrap_or(0);
    let users = accounts::list_users(&state.database, after, paging.rows_to_fetch()).await?;
    let Page { items, next } = paging.page(users, |user| user.id);
    Ok(Json(Page { items: items.into_iter().map(UserView::from).collect(), next }))
}

/// Reset a user's password and tokens
///
/// For admins. The old password, all the old tokens and all sessions stop working.
#[utoipa::path(
    post, path = "/users/{name}/reset", tag = "users",
    params(("name" = String, Path, description = "The name of the user")),
    responses((status = 200, description = "The new password and token", body = CredentialsView)),
)]
async fn reset_user(
    State(state): State<AppState>,
    _: Admin,
    Path(name): Path<String>,
) -> ApiResult<Json<CredentialsView>> {
    let user = accounts::find_user(&state.database, &name).await?;
    let user = user.ok_or_else(|| ApiError::not_found(format!("there is no user `{name}`")))?;
    Ok(Json(accounts::reset_credentials(&state.database, user).await?.into()))
}

/// Show whose token this is
#[utoipa::path(get, path = "/me", tag = "users", responses(
    (status = 200, description = "The caller", body = UserView),
))]
async fn show_caller(Caller(user): Caller) -> Json<UserView> {
    Json(user.into())
}
