//! Measures whether the server slows down as submissions pile up.

use super::processes::Server;
use super::{new_python_source, run_sql};
use crate::bench_dir::BenchDir;
use crate::programs::write_sum_problem;
use crate::timing::{compare, print_result};

/// Copies the first submission, with its judging, until there are `{count}`.
const COPY_SUBMISSION: &str = "
CREATE TEMP TABLE numbers AS
    WITH RECURSIVE up (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM up WHERE n < {count})
    SELECT n FROM up;
INSERT INTO judgings (id, owner, class, round, state, attempt, created_at, finished_at, verdict, score, task, outcome)
    SELECT n, owner, class, round, state, attempt, created_at, finished_at, verdict, score, task, outcome
    FROM numbers, judgings WHERE id = 1;
INSERT INTO submissions (id, user_id, problem, judging, language, samples_only, submitted_at, sender, request_digest, files)
    SELECT n, user_id, problem, n, language, samples_only, submitted_at, sender, request_digest, files
    FROM numbers, submissions WHERE id = 1;
INSERT INTO submission_judgings (judging, submission, problem_version, became_current_at)
    SELECT n, n, problem_version, became_current_at FROM numbers, submission_judgings WHERE judging = 1;
";

/// Returns a server that has `count` finished submissions.
fn server_with_submissions(dir: &BenchDir, count: usize) -> Server {
    let arguments = format!("p -j1 --data data-{count}");
    Server::start(dir, &arguments).submit_and_wait(&new_python_source());
    let file = format!("data-{count}/ojudge.db");
    let sql = COPY_SUBMISSION.replace("{count}", &count.to_string());
    run_sql(dir, &file, &sql);
    let server = Server::start(dir, &arguments);
    assert_eq!(server.get(&format!("/submissions/{count}"))["result"]["verdict"], "AC");
    server
}

pub fn submitting_and_listing(dir: &BenchDir) {
    write_sum_problem(dir, "p", 10);
    let small = server_with_submissions(dir, 10_000);
    let large = server_with_submissions(dir, 100_000);

    let list = |server: &Server| {
        for query in ["", "?user=admin", "?problem=p", "?after=5000"] {
            let page = server.get(&format!("/submissions{query}"));
            assert_eq!(page["items"].as_array().unwrap().len(), 100);
        }
    };
    let title = "Listing with 100,000 submissions, against 10,000";
    compare(title, "at most 1.2x", 101, || list(&large), || list(&small));

    let judge = |server: &Server| server.submit_and_wait(&new_python_source());
    compare(
        "Submitting and waiting, likewise",
        "at most 1.2x",
        21,
        || judge(&large),
        || judge(&small),
    );

    let submit = |server: &Server| drop(server.submit(&new_python_source()));
    compare("Only submitting, likewise", "at most 1.2x", 501, || submit(&large), || submit(&small));
    let peak = format!("{:.1} MiB", large.peak_mib());
    print_result("The server's peak memory with 100,000", &peak, "under 200 MiB");
}
