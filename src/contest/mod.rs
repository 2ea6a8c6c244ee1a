//! Contests: what their files say, when they run, and how they are scored.

mod definition;
pub mod file;
pub mod scoring;
mod timetable;

pub use definition::{
    Audience, Contest, ContestProblem, Registration, Scoring, problem_id, split_problem_id,
};
pub use timetable::{Phase, Timetable};
