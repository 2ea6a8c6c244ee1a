//! Contests, as their files and the API show them.

pub mod setup;

mod copies;

mod event_feed;

mod files;

mod freeze;

mod participants;

mod rules;

mod scoreboard;

mod sources;

mod visibility;
