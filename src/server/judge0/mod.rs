//! The API of Judge0 CE 1.13.1, which `serve --judge0` offers at the root. docs/judge0.md lists the
//! differences from Judge0.
//!
//! `request` turns a submission into a task of `queue::runs`, `store` adds it to the queue, and
//! `document` describes it once it is read again. `routes` lists the routes.

mod access;
mod body;
mod catalog;
mod counts;
mod create;
mod document;
mod encoding;
pub mod housekeeping;
mod info;
mod languages;
mod parameters;
mod read;
mod refusal;
mod request;
mod routes;
mod settings;
mod statistics;
mod status;
mod store;

pub use catalog::Catalog;
pub use routes::routes;
