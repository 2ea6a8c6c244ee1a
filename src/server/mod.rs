//! The HTTP server.
//!
//! `connections` accepts connections, `router` lists the routes, and `middleware` surrounds each
//! request. A route gets the `AppState`, names who may call it with an extractor from `auth`, reads
//! its input with those from `extract`, and fails with an `ApiError`.

pub mod accounts;
mod auth;
mod client_address;
mod connections;
mod contests;
mod error;
mod event_feed;
mod extract;
mod health;
mod judge0;
mod limits;
mod live;
mod login;
mod meter;
mod middleware;
mod openapi;
mod paging;
mod plain_types;
mod questions;
mod rejudges;
mod reload;
mod request_context;
mod request_counts;
mod router;
mod routes;
mod sources_zip;
mod standings;
mod state;
mod submissions;
mod throttle;
mod time;
mod web;

pub use connections::serve;
pub use contests::{StoredContest, list_contests};
pub use limits::ServerLimits;
pub use state::{AppState, ProblemSources, ServerSettings, ServerState};
pub use submissions::{SourceFile, result_schema};
