//! The pages for browsers.
//!
//! A page names who may see it with an extractor from `visitor`, reads a form with one from `form`,
//! and renders a template that extends `site.html`. It fails with an `ApiError`, which `finish`
//! turns into a page. The rules themselves are shared with the API, and are not in this module.

mod assets;
mod cookies;
mod downloads;
mod finish;
mod form;
mod jury;
mod layout;
mod links;
mod live;
mod manage_accounts;
mod overview;
mod own_account;
mod questions;
mod reply;
mod scoreboard;
mod solving;
mod statement;
mod times;
mod visitor;

use axum::Router;

use super::state::AppState;
pub use finish::finish_page;

pub fn routes() -> Router<AppState> {
    Router::new()
        .merge(assets::routes())
        .merge(downloads::routes())
        .merge(jury::routes())
        .merge(live::routes())
        .merge(manage_accounts::routes())
        .merge(overview::routes())
        .merge(own_account::routes())
        .merge(questions::routes())
        .merge(scoreboard::routes())
        .merge(solving::routes())
        .merge(statement::routes())
}
