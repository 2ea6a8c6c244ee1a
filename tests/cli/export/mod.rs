//! The `export` command.

mod destination;
mod gradescope;
mod icpc_programs;
mod student;
