//! Judges submissions.
//!
//! An `Engine` holds what all judging shares: the sandbox, the builder and the scheduler. A `Job`
//! is one client's use of the engine, with its own cancellation and events. `prepare` turns a
//! `Problem` into a `PreparedProblem`, and `judge` runs a submission on that.
//!
//! The path of a submission is: select and compile (`pipeline.rs`), run each test
//! (`submission_run.rs`, `worker.rs`, `single_test.rs`, `runner.rs`), check the output
//! (`jury_runners.rs`), decide the verdict (`verdict.rs`), and add up the score (`score.rs`).

mod answers;
mod call_report;
mod calls;
mod choose;
mod compile;
mod crash_kind;
mod data_files;
mod debug_notice;
mod empty_program;
mod engine;
mod extra_time;
mod failure_details;
mod findings;
mod forbidden;
mod function_test;
mod generator;
mod grader;
mod hints;
mod inputs;
mod interactive;
mod job;
mod jury_programs;
mod jury_runners;
mod ordered_results;
mod parallel;
mod pipeline;
#[cfg(feature = "server")]
mod plain_run;
mod plain_verdict;
#[cfg(feature = "server")]
pub mod portable_keys;
mod prepare;
mod prepared;
mod probe;
mod problem_keys;
mod protocol;
mod random_inputs;
mod recorded_tests;
mod reference_journal;
mod relayed_run;
mod retries;
mod run_keys;
mod run_records;
mod runner;
mod sanity_checks;
mod scheduler;
mod score;
mod scoring_rules;
mod silent_calls;
mod single_test;
mod stderr;
mod submission_result;
mod submission_run;
mod test_log;
mod testlib;
#[cfg(test)]
mod tests;
mod time_limit;
mod transcript;
mod verdict;
mod worker;

pub use calls::languages_with_calls;
pub use choose::with_only_samples;
pub use compile::{
    CompiledSubmission, compile_for_tests, compile_hello, compile_jury_program, compile_program,
    find_recipe, precompile,
};
pub use crash_kind::VAGUE_CRASH_KINDS;
pub use empty_program::try_calls_on_empty_programs;
pub use engine::{Engine, EngineSettings};
pub use generator::run_generator;
pub use job::Job;
pub use jury_programs::{Role, jury_limits};
pub use jury_runners::Validity;
pub use pipeline::{
    compile_jury_solution, compile_selection, judge, require_toolchain, select_and_compile,
    select_submission, submission_fingerprint,
};
#[cfg(feature = "server")]
pub use plain_run::{PlainRun, run_plainly};
pub use prepare::{MissingAnswers, PrepareOptions, prepare};
pub use prepared::PreparedProblem;
#[cfg(feature = "server")]
pub use problem_keys::portable_result_keys;
pub use problem_keys::{ResultKeys, problem_digest, result_keys};
pub use reference_journal::ReferenceJournal;
pub use relayed_run::{RelayedRun, UserStreams, run_relayed};
pub use run_keys::{JuryKeys, ValidationKeys, open_records, submission_keys};
pub use run_records::{RecordedOutput, RunCounts, RunRecords};
pub use runner::{RunInput, Runner};
pub use submission_result::score_submission;
pub use submission_run::{FirstTest, JudgeOptions, StopPolicy, judge_compiled};
pub use testlib::can_write_report;
pub use verdict::Author;
pub use worker::{ReferenceFailure, TestOptions, TestWorker};
#[cfg(feature = "server")]
pub use {
    compile::with_requested_headers,
    jury_programs::{problem_names, with_submission_rules},
    pipeline::require_decided,
    random_inputs::{validation_digest, validators_digest},
};
