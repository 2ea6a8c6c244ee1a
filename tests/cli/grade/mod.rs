//! `grade`: from a class's submissions to the gradebook.

mod beginners;
mod candidates;
mod careless_names;
mod changes;
mod classes;
mod configuration;
mod gradebook;
mod late_work;
mod layouts;
mod matching;
mod platforms;
mod programs;
mod random_classes;
mod resuming;
mod rosters;
mod zips;
