//! The `export` command.

mod destination;
mod gradescope;
mod icpc;
mod icpc_programs;
mod icpc_refusals;
mod icpc_statement;
mod plain_tests;
mod student;
