//! Reads YAML files within limits on their size, and reports errors at the line that caused them.
//!
//! A file is parsed twice. The first pass builds an outline, which is a tree of `Node`s. It
//! enforces the limits, and keeps what serde would lose: the position of each value, and how the
//! value was written. In the second pass, serde fills in the caller's types. Files in other tools'
//! formats skip the second pass, and are read from the outline through `Field`.

mod document;
mod events;
mod field;
mod file;
mod messages;
mod node;
mod outline;
mod scalar;
mod schema;
mod shorthand;
mod verbatim;

pub use document::Document;
pub use field::Field;
pub use file::MAX_FILE_SIZE;
pub use node::Node;
pub use scalar::{Parsed, Scalar, text_even_if_null};
pub use schema::AnyText;
pub use shorthand::{ListOrMap, ManyOrByName, OneOrMany, ScalarOrMap};

#[cfg(test)]
mod tests;
