//! The list of accounts, from which one is disabled or enabled.

use askama::Template;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;

use crate::server::accounts::{self, Account, User, new_secret};
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::Query;
use crate::server::paging::Paging;
use crate::server::state::AppState;
use crate::server::web::form::Form;
use crate::server::web::layout::{JuryTab, Layout};
use crate::server::web::links;
use crate::server::web::reply::{redirect_with_notice, render};
use crate::server::web::times::Time;
use crate::server::web::visitor::{SignedIn, SignedInAdmin};

const LIST: &str = "/jury/accounts";

#[derive(Template)]
#[template(path = "accounts/list.html")]
struct ListPage {
    layout: Layout,
    search: String,
    accounts: Vec<Account>,
    total: i64,
    own_id: i64,
    /// The random value from which a reset on this page derives its password.
    nonce: String,
    first_url: Option<String>,
    next_url: Option<String>,
}

#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    search: String,
}

#[derive(Deserialize)]
pub struct AccountForm {
    name: String,
}

pub async fn show_accounts(
    State(state): State<AppState>,
    SignedInAdmin(admin): SignedInAdmin,
    Query(Search { search }): Query<Search>,
    paging: Paging,
) -> ApiResult<Response> {
    let (after, count) = (paging.after_id()?, paging.rows_to_fetch());
    let (found, total) =
        accounts::search_accounts(&state.database, &search, after.unwrap_or(0), count).await?;
    let page = paging.page(found, |account| account.user.id);
    let first_url = format!("{LIST}?search={}&limit={}", links::escaped(&search), paging.limit());
    render(ListPage {
        layout: Layout::new(&admin, "Accounts").in_jury(JuryTab::Accounts),
        search,
        accounts: page.items,
        total,
        own_id: admin.user.id,
        nonce: new_secret()?,
        next_url: page.next.map(|next| format!("{first_url}&after={next}")),
        first_url: after.map(|_| first_url),
    })
}

pub async fn disable(
    State(state): State<AppState>,
    SignedInAdmin(admin): SignedInAdmin,
    Form(form): Form<AccountForm>,
) -> ApiResult<Response> {
    let user = find_user(&state, &form.name).await?;
    accounts::disable_user(&state.database, &user, &admin.user).await?;
    tracing::info!(name = user.name, by = admin.user.name, "disabled a user");
    Ok(back_to_list(&admin, &format!("The account {} is disabled.", user.name)))
}

pub async fn enable(
    State(state): State<AppState>,
    SignedInAdmin(admin): SignedInAdmin,
    Form(form): Form<AccountForm>,
) -> ApiResult<Response> {
    let user = find_user(&state, &form.name).await?;
    accounts::enable_user(&state.database, &user).await?;
    tracing::info!(name = user.name, by = admin.user.name, "enabled a user");
    Ok(back_to_list(&admin, &format!("The account {} is enabled.", user.name)))
}

async fn find_user(state: &AppState, name: &str) -> ApiResult<User> {
    let user = accounts::find_user(&state.database, name).await?;
    user.ok_or_else(|| ApiError::not_found(format!("there is no user `{name}`")))
}

/// Leads back to the same search and the same page of it.
fn back_to_list(admin: &SignedIn, notice: &str) -> Response {
    let url = if admin.way_back.starts_with(LIST) { &admin.way_back } else { LIST };
    redirect_with_notice(url, notice)
}
