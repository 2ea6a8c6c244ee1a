//! `grade`: from a class's submissions to the gradebook.

mod candidates;
mod changes;
mod classes;
mod gradebook;
mod layouts;
mod matching;
mod programs;
mod resuming;
mod zips;
