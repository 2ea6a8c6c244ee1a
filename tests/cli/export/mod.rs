//! The `export` command.

mod destination;
mod gradescope;
mod student;
