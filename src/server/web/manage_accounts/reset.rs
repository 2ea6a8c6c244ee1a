//! Gives new passwords to one account or to many.

use askama::Template;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use serde::Deserialize;

use super::name_list::{LineFault, MOST_NAMES, NameList};
use super::sheet::SheetRequest;
use crate::model::{count_of, name_key};
use crate::server::accounts::{self, new_secret};
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::Query;
use crate::server::state::AppState;
use crate::server::web::form::Form;
use crate::server::web::layout::{JuryTab, Layout};
use crate::server::web::reply::{as_refusal, render};
use crate::server::web::visitor::{SignedIn, SignedInAdmin};

#[derive(Deserialize)]
pub struct ResetForm {
    names: String,
    #[serde(default)]
    nonce: String,
}

#[derive(Deserialize)]
pub struct Preset {
    /// Whether the form starts with the contestants who have never signed in.
    #[serde(default)]
    unused: bool,
}

#[derive(Template)]
#[template(path = "accounts/reset.html")]
struct ResetPage {
    layout: Layout,
    names: String,
    nonce: String,
    error: Option<String>,
    faults: Vec<LineFault>,
}

impl ResetPage {
    fn new(admin: &SignedIn, names: String) -> ApiResult<Self> {
        let layout = Layout::new(admin, "Reset passwords").in_jury(JuryTab::Accounts);
        Ok(Self { layout, names, nonce: new_secret()?, error: None, faults: Vec::new() })
    }
}

pub async fn show_form(
    State(state): State<AppState>,
    SignedInAdmin(admin): SignedInAdmin,
    Query(Preset { unused }): Query<Preset>,
) -> ApiResult<Response> {
    let mut page = ResetPage::new(&admin, String::new())?;
    if unused {
        let names =
            accounts::list_names_never_signed_in(&state.database, MOST_NAMES as i64).await?;
        page.names = names.join("\n");
        if names.is_empty() {
            page.layout.notice = Some("Every contestant has signed in.".into());
        }
    }
    render(page)
}

pub async fn reset(
    State(state): State<AppState>,
    SignedInAdmin(admin): SignedInAdmin,
    headers: HeaderMap,
    Form(form): Form<ResetForm>,
) -> ApiResult<Response> {
    let request = SheetRequest::new(&admin, &form.nonce, &["reset", &form.names]);
    let mut faults = Vec::new();
    match reset_users(&state, &admin, &form.names, &request, &mut faults).await {
        Ok(count) => request.render(&state, &admin, &headers, count).await,
        Err(error) => {
            let page = ResetPage::new(&admin, form.names)?;
            let page = ResetPage { error: Some(error.message.clone()), faults, ..page };
            as_refusal(render(page)?, error)
        }
    }
}

/// Returns the number of the users.
async fn reset_users(
    state: &AppState,
    admin: &SignedIn,
    names: &str,
    request: &SheetRequest,
    faults: &mut Vec<LineFault>,
) -> ApiResult<usize> {
    let mut list = NameList::parse(names)?;
    let accounts = accounts::find_accounts(&state.database, &list.texts()).await?;
    faults.append(&mut list.faults);
    let mut users = Vec::new();
    for (line, name) in &list.names {
        let cause = match accounts.get(&name_key(name.as_str())) {
            None => "there is no such account",
            // A reset would end the session that the sheet is derived from.
            Some(account) if account.user.id == admin.user.id => {
                "change your own password on your account's page"
            }
            Some(account) => {
                users.push(&account.user);
                continue;
            }
        };
        faults.push(LineFault::new(*line, name.as_str(), cause));
    }
    if !faults.is_empty() {
        faults.sort_by_key(|fault| fault.line);
        let lines = count_of(faults.len(), "line");
        return Err(ApiError::bad_request(format!("nothing was reset; correct {lines} first")));
    }
    request.sheet.reset_users(&state.database, &users).await?;
    tracing::info!(count = users.len(), by = admin.user.name, "reset passwords");
    Ok(users.len())
}
