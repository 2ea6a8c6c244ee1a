//! The cost of judging through the server and its queue.

pub mod judging;
pub mod large_database;
pub mod pages;
#[expect(dead_code, reason = "only the tests stop and restart PostgreSQL")]
#[path = "../../../tests/cli/support/postgres.rs"]
mod postgres;
mod processes;
pub mod scoreboard;
pub mod workers;

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::bench_dir::{BenchDir, run_successfully};

/// Returns a right solution in Python that differs from all those returned before.
fn new_python_source() -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let number = COUNT.fetch_add(1, Ordering::Relaxed);
    format!("print(sum(map(int, input().split())))  # {number}\n")
}

/// Runs statements on the SQLite database in `file`.
fn run_sql(dir: &BenchDir, file: &str, sql: &str) {
    const SCRIPT: &str =
        "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(open('fill.sql').read())";
    dir.write("fill.sql", sql);
    run_successfully(dir.command("python3").args(["-c", SCRIPT, file]));
}

/// `postgres` calls this if PostgreSQL is not installed.
mod skipping {
    pub fn report_skip(reason: &str) {
        println!("A benchmark is skipped: {reason}");
    }
}
