//! Signing in and out.

use askama::Template;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;

use super::session::{render_with_cookie, replace_session};
use super::sign_up::{Destination, list_open_contests};
use crate::server::error::ApiResult;
use crate::server::extract::Query;
use crate::server::login::check_login;
use crate::server::state::AppState;
use crate::server::web::form::{Form, NoFields};
use crate::server::web::layout::Layout;
use crate::server::web::links;
use crate::server::web::reply::{as_refusal, redirect};
use crate::server::web::visitor::Visitor;

#[derive(Template)]
#[template(path = "accounts/sign_in.html")]
struct SignInPage {
    layout: Layout,
    name: String,
    error: Option<String>,
    /// It is set while anyone may sign up.
    sign_up_url: Option<String>,
}

#[derive(Deserialize)]
pub struct SignInForm {
    name: String,
    password: String,
}

pub async fn show_form(
    State(state): State<AppState>,
    visitor: Visitor,
    Query(destination): Query<Destination>,
) -> ApiResult<Response> {
    if visitor.user().is_some() {
        return Ok(redirect(&destination.url()));
    }
    render_form(&state, visitor, &destination, String::new(), None).await
}

pub async fn sign_in(
    State(state): State<AppState>,
    visitor: Visitor,
    Query(destination): Query<Destination>,
    Form(form): Form<SignInForm>,
) -> ApiResult<Response> {
    let attempt = async {
        let login = check_login(&state, &visitor.context, &form.name, &form.password).await?;
        login.start_session(&state.database).await
    };
    match attempt.await {
        Ok(new) => replace_session(&state, &visitor, new, redirect(&destination.url())).await,
        Err(error) => {
            let message = Some(error.message.clone());
            let page = render_form(&state, visitor, &destination, form.name, message).await?;
            as_refusal(page, error)
        }
    }
}

pub async fn sign_out(
    State(state): State<AppState>,
    visitor: Visitor,
    form: ApiResult<Form<NoFields>>,
) -> ApiResult<Response> {
    match form {
        Ok(_) => replace_session(&state, &visitor, String::new(), redirect("/")).await,
        // They have signed out in another tab, which has removed the cookie that the form needs.
        Err(_) if visitor.user().is_none() => Ok(redirect("/")),
        Err(error) => Err(error),
    }
}

async fn render_form(
    state: &AppState,
    mut visitor: Visitor,
    destination: &Destination,
    name: String,
    error: Option<String>,
) -> ApiResult<Response> {
    visitor.way_back = destination.url();
    let is_open = !list_open_contests(&state.database).await?.is_empty();
    let sign_up_url =
        is_open.then(|| format!("/sign-up?next={}", links::escaped(&visitor.way_back)));
    render_with_cookie(visitor, |visitor| SignInPage {
        layout: Layout::new(visitor, "Sign in"),
        name,
        error,
        sign_up_url,
    })
}
