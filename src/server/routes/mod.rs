//! The routes of the API, with a module for each area.

pub mod contests;
pub mod event_feed;
pub mod health;
pub mod languages;
pub mod metrics;
pub mod problems;
pub mod rejudges;
pub mod scoreboards;
pub mod submissions;
pub mod tokens;
pub mod users;
pub mod workers;
