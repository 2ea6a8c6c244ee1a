//! Finds problems and loads them. There is one loader for each format, and all of them produce a
//! `Problem`, so no later module needs to know which format a problem was written in.

mod beside;
mod bundled;
mod call;
mod contest_files;
#[cfg(feature = "server")]
mod contest_search;
mod definition;
pub mod expected;
mod filter;
mod folder;
mod found;
mod generator;
mod group;
mod group_inputs;
mod icpc;
mod jury_programs;
mod label;
mod locate;
mod loose;
mod native;
mod natural_sort;
mod pairing;
mod polygon;
mod presentation;
mod regressions;
mod searched_paths;
pub mod statement;
mod test;
mod unreadable;
mod unused_files;
mod usable_answers;

pub use beside::{TestsBeside, describe_tests, find_beside, leave_out_unanswered_tests};
pub use call::Call;
#[cfg(feature = "server")]
pub use contest_files::problem_list_in;
#[cfg(feature = "server")]
pub use contest_search::find_contest_files;
pub use definition::{AnswerStorage, NamedFiles, Problem, TimeLimitRule};
pub use filter::TestFilter;
pub use found::FoundProblem;
pub use generator::{DeclaredInputFormat, Generator, InputRecipe};
pub use group::{Group, GroupCondition, Scoring, TestPoints, VerdictRule, order_by_needs};
pub use icpc::REPORTING_FILE;
pub use jury_programs::{Checker, InteractorOutput, JuryProgram, Protocol, Validator};
pub use label::{Expectation, Requirement, Rule, Scope, Solution};
pub use locate::ProblemFinder;
#[cfg(feature = "server")]
pub use loose::has_tests as has_loose_tests;
pub use native::{apply_interactor_flag, builtin_solver, parse_checker, schema};
pub use natural_sort::natural_order;
pub use presentation::Presentation;
pub use searched_paths::SearchedPaths;
pub use test::{Answer, GeneratedInput, Hasher, ScoreScale, Test, TestCase, TestSettings};
#[cfg(feature = "server")]
pub use unreadable::unreadable_folders;
pub use usable_answers::{require_usable_answers, why_answer_is_unusable};
