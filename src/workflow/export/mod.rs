//! Writes a problem in another form, for the `export` command.
//!
//! Each kind of export has a module that collects its files in a `Bundle`, tries them out in a
//! temporary folder, and saves them at a `Destination`.

mod bundle;
mod destination;
mod exported;
pub mod gradescope;
pub mod icpc;
mod inexpressible;
mod names;
pub mod plain_tests;
mod preparation;
pub mod student;

pub use destination::Destination;
pub use exported::Exported;
pub use preparation::prepare_with_answers;
