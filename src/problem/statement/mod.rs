//! Reads a problem's statement for showing it on a page.
//!
//! A loader only notes where the statement is, in a `StatementSource`. `Statement::read` reads the
//! text and finds the files that belong to it. `parse` turns the text, in any markup, into a
//! `Document`, which holds no markup of its own.

mod document;
mod files;
mod html;
mod latex;
mod markdown;
mod read;
mod source;

pub use document::{Alignment, Document, Element, Node, Width, text_of};
pub use files::{is_external_link, media_type};
#[cfg(feature = "server")]
pub use read::without_notes;
pub use read::{Statement, StatementSettings};
pub use source::{Markup, StatementSource};
