//! Checks a password within the limits on logins, for the API and for the pages.

use std::time::Duration;

use super::accounts::{self, VerifiedLogin};
use super::error::{ApiError, ApiResult};
use super::request_context::RequestContext;
use super::state::AppState;
use crate::model::name_key;

/// A login that has waited this long for others to be checked is refused.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// Fails with 401 if the name or the password is wrong, and with 403 if the user is disabled.
pub async fn check_login(
    state: &AppState,
    context: &RequestContext,
    name: &str,
    password: &str,
) -> ApiResult<VerifiedLogin> {
    state.throttle.admit_login(context.address(), &name_key(name))?;
    let attempt = accounts::verify_login(&state.database, &state.passwords, name, password);
    let outcome = tokio::time::timeout(LONGEST_WAIT, attempt).await;
    let login = outcome
        .map_err(|_| ApiError::too_many("too many people are logging in", LONGEST_WAIT))??;
    context.set_user(login.user.clone());
    Ok(login)
}
