//! Serves the style sheet, the script and the icon, which are embedded in the binary.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use crate::model::Digest;
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::Path;
use crate::server::state::AppState;

const STYLE: &str = concat!(
    include_str!("../../report/html/pages/style.css"),
    include_str!("../../report/html/pages/statement.css"),
    include_str!("assets/site.css"),
    include_str!("assets/accounts.css"),
    include_str!("assets/jury.css"),
    include_str!("assets/overview.css"),
    include_str!("assets/questions.css"),
    include_str!("assets/scoreboard.css"),
    include_str!("assets/solving.css"),
);

/// Each file is one block, so they share no names. They talk through events on `document`.
const SCRIPT: &str = concat!(
    "'use strict';\n",
    include_str!("../../report/html/pages/statement.js"),
    include_str!("assets/site.js"),
    include_str!("assets/accounts.js"),
    include_str!("assets/drafts.js"),
    include_str!("assets/editor.js"),
    include_str!("assets/live.js"),
    include_str!("assets/problem.js"),
    include_str!("assets/questions.js"),
    include_str!("assets/refresh.js"),
    include_str!("assets/result.js"),
    include_str!("assets/submit.js"),
);

const ICON: &str = include_str!("assets/icon.svg");

/// It is part of each asset's address, so that a browser can keep an asset for good.
pub static VERSION: LazyLock<String> =
    LazyLock::new(|| Digest::of_key(&[STYLE, SCRIPT, ICON]).to_string().chars().take(12).collect());

pub fn routes() -> Router<AppState> {
    Router::new().route("/assets/{version}/{name}", get(show_asset))
}

/// It is not counted against the limit on requests, which a whole class at one address would reach.
async fn show_asset(Path((version, name)): Path<(String, String)>) -> ApiResult<Response> {
    let (content_type, content) = match name.as_str() {
        "site.css" => ("text/css; charset=utf-8", STYLE),
        "site.js" => ("text/javascript; charset=utf-8", SCRIPT),
        "icon.svg" => ("image/svg+xml", ICON),
        _ => return Err(ApiError::not_found("there is no such file")),
    };
    let caching = if version == *VERSION { "max-age=31536000, immutable" } else { "no-store" };
    let headers = [(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, caching)];
    Ok((headers, content).into_response())
}
