//! Judges submissions.
//!
//! An `Engine` holds what all judging shares: the sandbox, the builder and the scheduler. A `Job`
//! is one client's use of the engine, with its own cancellation and events. `prepare` turns a
//! `Problem` into a `PreparedProblem`, and `judge` runs a submission on that.
//!
//! The path of a submission is: select and compile (`pipeline.rs`), run each test (`run_tests.rs`,
//! `worker.rs`, `test_run.rs`, `runner.rs`), check the output (`jury_runners.rs`), decide the
//! verdict (`verdict.rs`), and add up the score (`score.rs`).

mod answers;
mod compile;
mod engine;
mod generator;
mod grader;
mod inputs;
mod interactive;
mod job;
mod jury_programs;
mod jury_runners;
mod ordered_results;
mod parallel;
mod pipeline;
mod prepare;
mod prepared;
mod problem_keys;
mod protocol;
mod retries;
mod run_tests;
mod runner;
mod sanity_checks;
mod scheduler;
mod score;
mod stderr;
mod test_run;
#[cfg(test)]
mod tests;
mod tie_break;
mod time_limit;
mod verdict;
mod worker;

pub use compile::{CompiledSubmission, compile_hello, compile_jury_program, compile_program};
pub use engine::{Engine, EngineSettings};
pub use generator::run_generator;
pub use job::Job;
pub use jury_programs::{Role, jury_limits};
pub use jury_runners::Validity;
pub use pipeline::{
    compile_solution, compile_source, compile_submission, judge, require_toolchain,
    submission_fingerprint,
};
pub use prepare::{MissingAnswers, PrepareOptions, prepare};
pub use prepared::PreparedProblem;
pub use problem_keys::{ResultKeys, problem_digest, result_keys};
pub use run_tests::{JudgeOptions, StopPolicy, judge_compiled, score_submission};
pub use runner::{RunInput, Runner};
pub use verdict::Author;
pub use worker::{TestOptions, TestWorker};
