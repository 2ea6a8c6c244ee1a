//! Large tests in the database, and a worker's copies of them.

use std::fs;
use std::path::PathBuf;

use super::*;

/// It is stored in three parts.
const INPUT_SIZE: usize = 2_500_000;
const COUNT_PY: &str = "import sys; print(sys.stdin.read().count('x'))";

fn large_problem() -> TestDir {
    let dir = TestDir::with_problem(&format!("tests: [{{input_file: in, output: {INPUT_SIZE}}}]"));
    dir.write("p/in", "x".repeat(INPUT_SIZE));
    dir
}

/// Returns the copies of the large input that are in the cache of `dir`.
fn cached_inputs(dir: &TestDir) -> Vec<PathBuf> {
    let files = WalkDir::new(dir.sibling_path("cache")).into_iter().flatten();
    let large = files.filter(|file| file.metadata().unwrap().len() == INPUT_SIZE as u64);
    large.map(|file| file.into_path()).collect()
}

#[test]
fn a_damaged_or_deleted_cache_changes_no_verdict() {
    needs!("python3");
    let server = TestServer::start(large_problem(), "p --languages python");
    assert_verdict(&judge_python(&server, "p", COUNT_PY), "AC");
    fs::write(&cached_inputs(&server.dir)[0], "y".repeat(INPUT_SIZE)).unwrap();
    assert_verdict(&judge_python(&server, "p", COUNT_PY), "AC");
    fs::remove_dir_all(server.dir.sibling_path("cache/problems")).unwrap();
    assert_verdict(&judge_python(&server, "p", COUNT_PY), "AC");
}

#[test]
fn a_fetched_test_is_not_fetched_again_after_a_kill_or_for_a_new_version() {
    needs!("python3");
    let Some(postgres) = TestPostgres::start() else { return };
    let url = postgres.url();
    let mut server = TestServer::start_on(large_problem(), Some(&url), "p --languages python");
    assert_verdict(&judge_python(&server, "p", COUNT_PY), "AC");
    postgres.sql("DELETE FROM blobs WHERE part > 0");
    server.dir.edit("p/problem.yaml", "tests", "limits: {time: 9s}\ntests");
    server.restart();
    let result = judge_python(&server, "p", COUNT_PY);
    assert_verdict(&result, "AC");
    assert_eq!(result["time_limit_ms"], 9000);
}

#[test]
fn a_test_that_was_only_half_stored_is_completed_by_the_next_start() {
    needs!("python3");
    let Some(postgres) = TestPostgres::start() else { return };
    let url = postgres.url();
    let arguments = "p -j 0 --languages python";
    let mut server = TestServer::start_on(large_problem(), Some(&url), arguments);
    // This is what a server leaves if it is killed after the first part that it writes.
    postgres.sql("DELETE FROM blobs WHERE part <> 1; TRUNCATE problem_versions CASCADE");
    server.restart();
    let worker = DistantWorker::start(&url);
    assert_verdict(&judge_python(&server, "p", COUNT_PY), "AC");
    assert_eq!(cached_inputs(&worker.dir).len(), 1);
}

#[test]
fn a_version_that_a_worker_cannot_reproduce_is_a_judge_error() {
    needs!("python3");
    let Some(postgres) = TestPostgres::start() else { return };
    let url = postgres.url();
    let server = TestServer::start_on(large_problem(), Some(&url), "p --languages python");
    let assert_judge_error = |cause: &str| {
        assert_verdict(&judge_python(&server, "p", COUNT_PY), "JE");
        assert!(server.log().contains(cause), "{}", server.log());
    };
    postgres.sql("UPDATE blobs SET content = set_byte(content, 0, 121) WHERE part = 2");
    assert_judge_error("is missing or damaged");
    postgres.sql("UPDATE blobs SET content = set_byte(content, 0, 120) WHERE part = 2");
    postgres.sql("UPDATE problem_versions SET problem_digest = 'another'");
    assert_judge_error("would not be judged as on the machine that stored it");

    // Another release may have defined that digest differently.
    postgres.sql("UPDATE problem_versions SET release = '0.0.1'");
    assert_verdict(&judge_python(&server, "p", COUNT_PY), "AC");
}

#[test]
fn submissions_that_arrive_together_fetch_their_problem_once() {
    needs!("python3");
    let server = TestServer::start(large_problem(), "p -j 4 --languages python");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_verdict(&judge_python(&server, "p", COUNT_PY), "AC"));
        }
    });
    assert_eq!(server.log().matches("fetching a problem").count(), 1);
}
