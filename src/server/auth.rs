//! Extractors that say who may call a route. They also apply the limits on requests, so every
//! route takes exactly one of them. They run before the body is read.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};

use super::accounts::{self, User};
use super::error::{ApiError, ApiResult};
use super::request_context::RequestContext;
use super::state::AppState;

/// Any user with a valid token.
pub struct Caller(pub User);

/// A user with a valid token, or anyone who sends none.
pub struct OptionalCaller(pub Option<User>);

/// A judge or an admin.
pub struct Judge(pub User);

pub struct Admin(pub User);

/// Anyone, with or without a token. The limits apply to their address.
pub struct Anyone(pub RequestContext);

impl FromRequestParts<AppState> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> ApiResult<Self> {
        let context = RequestContext::of(&parts.extensions);
        let token = bearer_token(&parts.headers);
        match authenticate(state, &context, token).await? {
            Some(user) => Ok(Self(user)),
            None if token.is_some() => Err(ApiError::unauthorized("the token is wrong or revoked")),
            None => Err(ApiError::unauthorized("send a token, as `Authorization: Bearer TOKEN`")),
        }
    }
}

impl FromRequestParts<AppState> for OptionalCaller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> ApiResult<Self> {
        if bearer_token(&parts.headers).is_none() {
            return Anyone::from_request_parts(parts, state).await.map(|_| Self(None));
        }
        let Caller(user) = Caller::from_request_parts(parts, state).await?;
        Ok(Self(Some(user)))
    }
}

impl FromRequestParts<AppState> for Judge {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> ApiResult<Self> {
        let Caller(user) = Caller::from_request_parts(parts, state).await?;
        if !user.is_judge() {
            return Err(ApiError::forbidden("only a judge or an admin may do this"));
        }
        Ok(Self(user))
    }
}

impl FromRequestParts<AppState> for Admin {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> ApiResult<Self> {
        let Caller(user) = Caller::from_request_parts(parts, state).await?;
        if !user.is_admin() {
            return Err(ApiError::forbidden("only an admin may do this"));
        }
        Ok(Self(user))
    }
}

impl FromRequestParts<AppState> for Anyone {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> ApiResult<Self> {
        let context = RequestContext::of(&parts.extensions);
        authenticate(state, &context, None).await?;
        Ok(Self(context))
    }
}

/// Returns the user whose token this is, if any. The request is counted against that user, or else
/// against its address, so wrong tokens from one address never hold up the users there.
pub async fn authenticate(
    state: &AppState,
    context: &RequestContext,
    token: Option<&str>,
) -> ApiResult<Option<User>> {
    let user = match token {
        None => None,
        Some(token) if is_admin_token(state, token) => {
            accounts::find_enabled_user(&state.database, accounts::FIRST_ADMIN).await?
        }
        Some(token) => accounts::find_user_by_token(&state.database, token).await?,
    };
    admit(state, context, user.clone())?;
    Ok(user)
}

/// Records who the caller is, and applies the limits on requests.
pub fn admit(state: &AppState, context: &RequestContext, user: Option<User>) -> ApiResult<()> {
    if let Some(user) = user {
        context.set_user(user);
    }
    if !context.user().is_some_and(User::is_admin) {
        context.keep_admission(state.throttle.admit_request(context.client())?);
    }
    Ok(())
}

/// Returns whether `token` is the one that `OJUDGE_ADMIN_TOKEN` sets.
pub fn is_admin_token(state: &AppState, token: &str) -> bool {
    state.settings.admin_token.as_ref().is_some_and(|expected| expected.matches(token))
}

pub fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}
