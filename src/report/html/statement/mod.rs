//! Shows a problem's statement, with its limits and its samples. The server's page and that of
//! `show --html` hold the same `StatementView`.

mod escaping;
mod formula;
mod limits;
mod nodes;
mod page;
mod sample;
#[cfg(test)]
mod tests;
mod text;
mod view;
mod writer;

pub use page::statement_page;
#[cfg(feature = "server")]
pub use view::{StatementContent, StatementView, rendering_warnings};
