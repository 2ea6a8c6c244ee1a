//! Finds problems and loads them. There is one loader for each format, and all of them produce a
//! `Problem`, so no later module needs to know which format a problem was written in.

mod bundled;
mod definition;
pub mod expected;
mod filter;
mod folder;
mod found;
mod generator;
mod group;
mod icpc;
mod jury_programs;
mod label;
mod locate;
mod loose;
mod native;
mod natural_sort;
mod pairing;
mod polygon;
mod test;

pub use definition::{AnswerStorage, NamedFiles, Problem, TimeLimitRule};
pub use filter::TestFilter;
pub use found::FoundProblem;
pub use generator::{DeclaredInputFormat, Generator, InputRecipe};
pub use group::{Group, Scoring, TestPoints, VerdictRule};
pub use jury_programs::{Checker, JuryProgram, Protocol, Validator};
pub use label::{Expectation, Requirement, Rule, Scope, Solution};
pub use locate::ProblemFinder;
pub use native::{builtin_solver, parse_checker, schema};
pub use natural_sort::natural_order;
pub use test::{Answer, GeneratedInput, ScoreScale, Test, TestCase, TestSettings};
