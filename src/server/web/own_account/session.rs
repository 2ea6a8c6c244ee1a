//! Gives a browser its session cookie.

use askama::Template;
use axum::response::Response;

use crate::server::accounts::{self, new_secret};
use crate::server::error::ApiResult;
use crate::server::state::AppState;
use crate::server::web::cookies::{self, with_cookie};
use crate::server::web::reply::render;
use crate::server::web::visitor::Visitor;

/// Renders a form for someone who has not signed in. Its token needs a cookie, so a browser that
/// has none gets a random one, which never becomes a session.
pub fn render_with_cookie<T: Template>(
    mut visitor: Visitor,
    page: impl FnOnce(&Visitor) -> T,
) -> ApiResult<Response> {
    if visitor.session.is_some() {
        return render(page(&visitor));
    }
    let secret = new_secret()?;
    visitor.session = Some(secret.clone());
    Ok(with_cookie(render(page(&visitor))?, cookies::SESSION, secret))
}

/// Ends the visitor's session if they have one, and has `reply` put `new` in its place. An empty
/// `new` removes the cookie.
pub async fn replace_session(
    state: &AppState,
    visitor: &Visitor,
    new: String,
    reply: Response,
) -> ApiResult<Response> {
    if let Some(old) = visitor.session.as_ref().filter(|_| visitor.user().is_some()) {
        accounts::end_session(&state.database, old).await?;
    }
    Ok(with_cookie(reply, cookies::SESSION, new))
}
