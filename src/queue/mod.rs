//! The database, the queue of judgings in it, and the workers that take them.
//!
//! A client stores a `Task` with `enqueue`, which makes a judging. A worker takes the judging,
//! runs the task on plain threads, and stores its `Outcome`. The same SQL serves SQLite and
//! PostgreSQL.

pub mod backup;
pub mod blobs;
mod cancellation;
mod certificates;
pub mod contests;
mod context;
mod database;
mod execute;
pub mod grading;
mod jobs;
pub mod judgings;
pub mod languages;
mod notifications;
mod outcome_size;
pub mod problems;
mod query;
mod rounds;
pub mod runs;
mod schema;
pub mod status;
pub mod submission_task;
mod subscribers;
mod task;
pub mod watcher;
pub mod worker;
mod worker_paths;

pub use cancellation::until_cancelled;
pub use certificates::explain_certificate_error;
pub use database::{Database, DatabaseLocation, Transaction, now};
pub use query::{Parameter, Query, Target, query};
pub use schema::{create_tables_if_missing, migrate, require_current_schema, wait_for_upgrade};
pub use task::{Outcome, Task};
