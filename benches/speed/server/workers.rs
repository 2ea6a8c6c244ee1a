//! Measures separate workers on PostgreSQL, and the queue by itself.

use serde_json::json;

use super::new_python_source;
use super::postgres::TestPostgres;
use super::processes::{Process, Server};
use crate::bench_dir::BenchDir;
use crate::programs::write_sum_problem;
use crate::timing::{median, print_result, time_in_seconds};

/// Measures how much a second worker adds.
pub fn scaling(dir: &BenchDir) {
    let Some(postgres) = TestPostgres::start_with("fsync=on") else { return };
    write_sum_problem(dir, "p", 10);
    let database = format!("--database {}", postgres.url());
    let server = Server::start(dir, &format!("p -j0 {database}"));
    let time_with_workers = |count: usize| {
        let start = |number: usize| {
            let mut command = dir.ojudge_command(&format!("worker -j1 {database}"));
            Process::start(command.env("OJUDGE_CACHE", dir.path(&format!("cache-{number}"))))
        };
        let workers: Vec<Process> = (0..count).map(start).collect();
        let judge = |count| server.judge_all((0..count).map(|_| new_python_source()));
        server.wait_for_workers(|status| status["workers"].as_array().unwrap().len() == count);
        judge(10);
        let seconds = time_in_seconds(|| judge(100));
        workers.into_iter().for_each(Process::stop);
        seconds
    };
    let ratio = median((0..3).map(|_| time_with_workers(1) / time_with_workers(2)).collect());
    let title = "Two workers of one slot, against one";
    print_result(title, &format!("{ratio:.2}"), "times as fast; at least 1.8");
}

/// Measures how many jobs a second the queue carries if the workers run no program.
pub fn empty_jobs(dir: &BenchDir) {
    write_sum_problem(dir, "p", 10);
    measure_empty_jobs("SQLite", &Server::start(dir, "p -j8"));
    if let Some(postgres) = TestPostgres::start_with("fsync=on") {
        let server = Server::start(dir, &format!("p -j8 --database {}", postgres.url()));
        measure_empty_jobs("PostgreSQL", &server);
    }
}

fn measure_empty_jobs(database: &str, server: &Server) {
    const COUNT: usize = 2000;
    // A worker finds no source among these files, and gives a compile error without a compiler.
    let files = json!([{"name": "a.txt", "content": "a"}, {"name": "b.txt", "content": "b"}]);
    let submission = json!({"problem": "p", "language": "python", "files": files});
    assert_eq!(server.post("/submissions?wait=true", &submission)["result"]["verdict"], "CE");
    let seconds = time_in_seconds(|| {
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for _ in 0..COUNT / 4 {
                        server.post("/submissions", &submission);
                    }
                });
            }
        });
        server.wait_for_empty_queue();
    });
    print_result(
        &format!("Empty jobs a second on {database}"),
        &format!("{:.0}", COUNT as f64 / seconds),
        "from the request to the stored result, with eight slots",
    );
}
