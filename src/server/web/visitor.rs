//! Extractors that say who may see a page. Like those of the API, they apply the limits on requests,
//! so every page takes exactly one of them.

use std::ops::Deref;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{Method, header};

use super::cookies;
use crate::model::Result;
use crate::server::accounts::{self, User};
use crate::server::auth::admit;
use crate::server::error::{ApiError, ApiResult};
use crate::server::live::Snapshot;
use crate::server::request_context::RequestContext;
use crate::server::state::AppState;

/// Anyone, signed in or not.
#[derive(Clone)]
pub struct Visitor {
    pub context: RequestContext,
    /// The value of the session cookie, whether it is valid or not.
    pub session: Option<String>,
    /// What the page before had to say.
    pub notice: Option<String>,
    /// The address of this page, or for a form that of the page which had it.
    pub way_back: String,
    /// The watched contests as they were before the page read anything. A page gets its stamps from
    /// these, so they are never newer than its content.
    pub snapshots: Vec<Arc<Snapshot>>,
}

/// A visitor who has signed in. Anyone else is sent to do so.
pub struct SignedIn {
    pub user: User,
    visitor: Visitor,
}

/// A judge or an admin who has signed in.
pub struct SignedInJudge(pub SignedIn);

pub struct SignedInAdmin(pub SignedIn);

impl Visitor {
    pub fn new(request: &Parts) -> Self {
        let referrer = request.headers.get(header::REFERER);
        let page = match request.method {
            Method::POST => referrer.and_then(|referrer| referrer.as_bytes().try_into().ok()),
            _ => Some(request.uri.clone()),
        };
        let path = page.as_ref().and_then(|page| page.path_and_query());
        // A refresh in the background must not use up the notice for a page that is being opened.
        let is_refresh = request.headers.contains_key("ojudge-refresh");
        Self {
            context: RequestContext::of(&request.extensions),
            session: cookies::read(&request.headers, cookies::SESSION),
            notice: cookies::read(&request.headers, cookies::NOTICE).filter(|_| !is_refresh),
            snapshots: Vec::new(),
            way_back: path.map_or("/".into(), ToString::to_string),
        }
    }

    /// Returns the user whose session the cookie holds.
    pub async fn find_user(&self, state: &AppState) -> Result<Option<User>> {
        let Some(secret) = &self.session else { return Ok(None) };
        accounts::find_user_by_session(&state.database, secret).await
    }

    pub fn user(&self) -> Option<&User> {
        self.context.user()
    }
}

impl SignedIn {
    pub fn session_secret(&self) -> &str {
        self.session.as_deref().expect("the user was found by the session")
    }
}

impl Deref for SignedIn {
    type Target = Visitor;

    fn deref(&self) -> &Visitor {
        &self.visitor
    }
}

impl FromRequestParts<AppState> for Visitor {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> ApiResult<Self> {
        let visitor = Self { snapshots: state.watched_contests.snapshots(), ..Self::new(parts) };
        admit(state, &visitor.context, visitor.find_user(state).await?)?;
        Ok(visitor)
    }
}

impl FromRequestParts<AppState> for SignedIn {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> ApiResult<Self> {
        let visitor = Visitor::from_request_parts(parts, state).await?;
        let user = visitor.user().ok_or_else(|| ApiError::unauthorized("sign in first"))?;
        Ok(Self { user: user.clone(), visitor })
    }
}

impl FromRequestParts<AppState> for SignedInJudge {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> ApiResult<Self> {
        let signed_in = SignedIn::from_request_parts(parts, state).await?;
        if !signed_in.user.is_judge() {
            return Err(ApiError::forbidden("only a judge or an admin may do this"));
        }
        Ok(Self(signed_in))
    }
}

impl FromRequestParts<AppState> for SignedInAdmin {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> ApiResult<Self> {
        let signed_in = SignedIn::from_request_parts(parts, state).await?;
        if !signed_in.user.is_admin() {
            return Err(ApiError::forbidden("only an admin may do this"));
        }
        Ok(Self(signed_in))
    }
}
