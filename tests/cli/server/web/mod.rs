//! The pages of the server.

pub mod accounts;
mod manage_accounts;
mod roles;
mod security;

mod jury;

mod questions;

mod solving;

mod statements;

mod browser_contest;

mod live;
