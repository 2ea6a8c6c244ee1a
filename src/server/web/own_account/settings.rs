//! The page on which a user changes their password, and gets a token for the API.

use askama::Template;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use serde::Deserialize;

use crate::server::accounts::{self, ChosenPassword, SHORTEST_PASSWORD, User};
use crate::server::error::{ApiError, ApiResult};
use crate::server::login::check_login;
use crate::server::state::AppState;
use crate::server::web::cookies::{self, with_cookie};
use crate::server::web::form::{Form, NoFields};
use crate::server::web::layout::Layout;
use crate::server::web::links;
use crate::server::web::reply::{as_refusal, redirect_with_notice, render};
use crate::server::web::visitor::SignedIn;

#[derive(Template)]
#[template(path = "accounts/account.html")]
struct AccountPage {
    layout: Layout,
    user: User,
    error: Option<String>,
    shortest_password: usize,
    /// The server's address and a token that has just been made.
    new_token: Option<(String, String)>,
}

#[derive(Deserialize)]
pub struct PasswordForm {
    current: String,
    password: String,
    repeated: String,
}

impl AccountPage {
    fn new(visitor: &SignedIn) -> Self {
        Self {
            layout: Layout::new(visitor, "Your account"),
            user: visitor.user.clone(),
            error: None,
            shortest_password: SHORTEST_PASSWORD,
            new_token: None,
        }
    }
}

pub async fn show_account(visitor: SignedIn) -> ApiResult<Response> {
    render(AccountPage::new(&visitor))
}

pub async fn change_password(
    State(state): State<AppState>,
    visitor: SignedIn,
    Form(form): Form<PasswordForm>,
) -> ApiResult<Response> {
    let name = &visitor.user.name;
    let attempt = async {
        let password = ChosenPassword::parse(&form.password, &form.repeated, name)?;
        let login = check_login(&state, &visitor.context, name, &form.current).await?;
        login.change_password(&state.database, &state.passwords, password).await
    };
    match attempt.await {
        Ok(session) => {
            let notice = "Your password is changed, and you are signed out everywhere else.";
            Ok(with_cookie(redirect_with_notice("/account", notice), cookies::SESSION, session))
        }
        Err(error) => {
            let message = match error.status {
                StatusCode::UNAUTHORIZED => "the current password is wrong".into(),
                _ => error.message.clone(),
            };
            let page = AccountPage { error: Some(message), ..AccountPage::new(&visitor) };
            as_refusal(render(page)?, error)
        }
    }
}

/// It replies with the page itself, because a token is stored nowhere for a redirect to show.
pub async fn issue_token(
    State(state): State<AppState>,
    visitor: SignedIn,
    headers: HeaderMap,
    _: Form<NoFields>,
) -> ApiResult<Response> {
    let (user, session) = (visitor.user.id, visitor.session_secret());
    let token = accounts::issue_token_to_session(&state.database, user, session).await?;
    let token = token.ok_or_else(|| ApiError::unauthorized("sign in first"))?;
    let new_token = Some((links::site(&headers), token));
    render(AccountPage { new_token, ..AccountPage::new(&visitor) })
}
