//! Extractors that say who may call a route of the Judge0 API. Like those of the server's own API,
//! they apply the limits on requests, and run before the body is read.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use super::parameters::Parameters;
use super::refusal::{Refusal, Reply};
use crate::server::accounts::User;
use crate::server::auth::authenticate;
use crate::server::error::ApiError;
use crate::server::request_context::RequestContext;
use crate::server::state::AppState;

const TOKEN: &str = "X-Auth-Token";
/// Clients of Judge0 send a second token here for the routes of admins.
const ADMIN_TOKEN: &str = "X-Auth-User";

/// A user, or anyone if the server takes requests without a token.
#[derive(Clone)]
pub struct Requester {
    pub user: Option<User>,
    /// Whose backlog their submissions count towards.
    pub queue_owner: String,
    pub context: RequestContext,
}

/// Someone who has an admin's token.
pub struct AdminRequester(pub Requester);

impl Requester {
    /// A submission that came without a user's token is protected only by its own random token.
    pub fn may_read(&self, owner: Option<i64>) -> bool {
        let Some(owner) = owner else { return true };
        self.user.as_ref().is_some_and(|user| user.id == owner || user.is_judge())
    }

    pub fn is_judge(&self) -> bool {
        self.user.as_ref().is_some_and(User::is_judge)
    }

    pub fn is_admin(&self) -> bool {
        self.user.as_ref().is_some_and(User::is_admin)
    }

    async fn with_token(token: Option<String>, parts: &Parts, state: &AppState) -> Reply<Self> {
        let context = RequestContext::of(&parts.extensions);
        let user = authenticate(state, &context, token.as_deref()).await?;
        let queue_owner = match &user {
            Some(user) => user.queue_owner(),
            None => format!("address {}", context.address()),
        };
        Ok(Self { user, queue_owner, context })
    }
}

impl FromRequestParts<AppState> for Requester {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> Reply<Self> {
        let requester = Self::with_token(credential(parts, TOKEN), parts, state).await?;
        if requester.user.is_none() && !state.settings.judge0_no_token {
            return Err(ApiError::unauthorized("the token is missing, wrong or revoked").into());
        }
        Ok(requester)
    }
}

impl FromRequestParts<AppState> for AdminRequester {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> Reply<Self> {
        let requester = match credential(parts, ADMIN_TOKEN) {
            Some(token) => Requester::with_token(Some(token), parts, state).await?,
            None => Requester::from_request_parts(parts, state).await?,
        };
        if !requester.is_admin() {
            return Err(ApiError::forbidden("only an admin may do this").into());
        }
        Ok(Self(requester))
    }
}

/// Returns the header `name`, or else the parameter of that name in the query.
fn credential(parts: &Parts, name: &str) -> Option<String> {
    let token = match parts.headers.get(name) {
        Some(value) => value.to_str().ok()?.to_owned(),
        None => Parameters::of_query(&parts.uri).text(name)?.to_owned(),
    };
    Some(token).filter(|token| !token.is_empty())
}
