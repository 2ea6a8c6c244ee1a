//! Gives the pages a problem's statement, and serves its files.

mod cache;
mod files;
mod view;

pub use files::routes;
pub use view::{LoadedStatement, load_view};
