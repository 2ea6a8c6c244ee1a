//! Shows a sheet of passwords, to be printed or saved. It is only ever the reply to a form, so no
//! address leads to it.

use askama::Template;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use serde::Deserialize;

use crate::model::Digest;
use crate::report::csv;
use crate::server::accounts::{PasswordSheet, Slip};
use crate::server::error::{ApiError, ApiResult};
use crate::server::state::AppState;
use crate::server::web::form::Form;
use crate::server::web::layout::{JuryTab, Layout};
use crate::server::web::links;
use crate::server::web::reply::{download, render};
use crate::server::web::visitor::{SignedIn, SignedInAdmin};

/// One sending of a form that makes or resets accounts, with any repetitions of it.
pub struct SheetRequest {
    pub sheet: PasswordSheet,
    digest: String,
}

#[derive(Template)]
#[template(path = "accounts/sheet.html")]
struct SheetPage<'a> {
    layout: Layout,
    slips: Vec<Slip>,
    /// How many of the names in the request have no slip.
    left_out: usize,
    address: String,
    is_loopback: bool,
    request: &'a str,
}

#[derive(Deserialize)]
pub struct DownloadForm {
    request: String,
}

impl SheetRequest {
    /// `nonce` is new each time that the form is shown, and `content` is what the form asks for.
    pub fn new(admin: &SignedIn, nonce: &str, content: &[&str]) -> Self {
        Self::from_digest(admin, Digest::of_key(&(nonce, content)).to_string())
    }

    fn from_digest(admin: &SignedIn, digest: String) -> Self {
        Self { sheet: PasswordSheet::new(admin.session_secret(), &digest), digest }
    }

    pub async fn is_done(&self, state: &AppState) -> ApiResult<bool> {
        Ok(self.sheet.read(&state.database).await?.is_some())
    }

    pub async fn render(
        &self,
        state: &AppState,
        admin: &SignedIn,
        headers: &HeaderMap,
        name_count: usize,
    ) -> ApiResult<Response> {
        let slips = self.slips(state).await?;
        let address = links::site(headers);
        render(SheetPage {
            layout: Layout::new(admin, "Passwords").in_jury(JuryTab::Accounts),
            left_out: name_count.saturating_sub(slips.len()),
            slips,
            is_loopback: ["//127.", "//localhost", "//[::1]", "//0.0.0.0"]
                .iter()
                .any(|host| address.contains(host)),
            address,
            request: &self.digest,
        })
    }

    async fn slips(&self, state: &AppState) -> ApiResult<Vec<Slip>> {
        self.sheet.read(&state.database).await?.ok_or_else(|| {
            ApiError::not_found(
                "these passwords cannot be shown again; reset them if they are lost",
            )
        })
    }
}

pub async fn download_sheet(
    State(state): State<AppState>,
    SignedInAdmin(admin): SignedInAdmin,
    headers: HeaderMap,
    Form(form): Form<DownloadForm>,
) -> ApiResult<Response> {
    let slips = SheetRequest::from_digest(&admin, form.request).slips(&state).await?;
    let address = links::site(&headers);
    let mut records = vec![["name", "password", "address"].map(String::from).to_vec()];
    for Slip { name, password } in &slips {
        records.push([name, password, &address].map(|cell| csv::text_cell(cell)).to_vec());
    }
    Ok(download("passwords.csv", "text/csv; charset=utf-8", csv::encode(&records)?))
}
