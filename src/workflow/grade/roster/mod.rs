//! The teacher's list of students, which goes back to the learning platform with the grades in it.
//!
//! 1. `table.rs` decodes the file, and `sheet.rs` finds its delimiter, its header and its kind.
//! 2. `moodle.rs`, `canvas.rs` or `plain.rs` finds the columns, and `member.rs` reads the students.
//! 3. `matching.rs` finds the row of each student in the download, and `enrol.rs` completes the class.
//! 4. `upload.rs` fills in the totals.
//!
//! The server makes accounts from a roster, for which `account_names.rs` does the first two steps.

#[cfg(feature = "server")]
mod account_names;
mod canvas;
mod columns;
mod definition;
mod enrol;
mod headings;
mod matching;
mod member;
mod moodle;
mod name;
mod numbers;
mod plain;
mod sheet;
mod table;
#[cfg(test)]
mod tests;
mod times;
mod upload;

#[cfg(feature = "server")]
pub use account_names::{AccountNames, NameColumn, read_account_names};
pub use definition::Roster;
