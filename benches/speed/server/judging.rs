//! Compares judging through a server on SQLite with judging from the command line.

use std::fs;

use serde_json::json;

use super::new_python_source;
use super::processes::Server;
use crate::bench_dir::BenchDir;
use crate::programs::write_sum_problem;
use crate::timing::{compare, median, percentile, print_result, time_in_seconds};

/// Measures the time from a submission to its verdict on an idle server.
pub fn latency(dir: &BenchDir) {
    write_sum_problem(dir, "p", 10);
    let server = Server::start(dir, "p -j2");
    server.submit_and_wait(&new_python_source());
    let mut served = Vec::new();
    let mut local = Vec::new();
    for _ in 0..300 {
        served.push(time_in_seconds(|| server.submit_and_wait(&new_python_source())));
        dir.write("a.py", new_python_source());
        local.push(time_in_seconds(|| dir.ojudge("run p a.py --json -j2")));
    }
    for (name, rank, target) in [("median", 50, 1.1), ("99th percentile", 99, 2.0)] {
        let served_ms = percentile(served.clone(), rank) * 1e3;
        let local_ms = percentile(local.clone(), rank) * 1e3;
        print_result(
            &format!("Submission to verdict, against run: {name}"),
            &format!("{:.2}x", served_ms / local_ms),
            &format!("at most {target}x; {served_ms:.1} ms against {local_ms:.1} ms"),
        );
    }
}

/// Measures many submissions through the API against `grade`.
pub fn throughput(dir: &BenchDir) {
    const COUNT: usize = 500;
    write_sum_problem(dir, "p", 10);
    let server = Server::start(dir, "p -j2");
    let serve = || server.judge_all((0..COUNT).map(|_| new_python_source()));
    let grade = || {
        for student in 0..COUNT {
            dir.write(&format!("class/s{student}.py"), new_python_source());
        }
        dir.ojudge("grade p --submissions class --out out -j2");
        let grades = fs::read_to_string(dir.path("out/grades.csv")).unwrap();
        assert_eq!(grades.matches(",100,AC,100").count(), COUNT);
    };
    compare("500 submissions through the API, against grade", "at most 1.15x", 3, serve, grade);
}

/// Measures how much longer a new submission takes behind a large rejudge, on one slot.
pub fn behind_a_rejudge(dir: &BenchDir) {
    const COUNT: usize = 2000;
    // With one test, the submissions are quick to set up. They are then rejudged on ten.
    write_sum_problem(dir, "p", 1);
    let server = Server::start(dir, "p -j1");
    let source = new_python_source();
    server.judge_all(std::iter::repeat_n(source, COUNT));
    write_sum_problem(dir, "p", 10);
    server.post("/problems/reload", &json!({}));
    let measure = || time_in_seconds(|| server.submit_and_wait(&new_python_source()));
    let idle = median((0..31).map(|_| measure()).collect());

    server.post("/rejudges", &json!({"problem": "p"}));
    let waits: Vec<f64> = (0..31).map(|_| measure() / idle - 1.0).collect();
    let still_queued = server.get("/workers")["queued"].as_u64().unwrap();
    assert!(still_queued as usize > COUNT / 2, "the rejudge has only {still_queued} jobs left");
    print_result(
        "The wait behind a rejudge of 2,000, in jobs",
        &format!("{:.2}", median(waits.clone())),
        &format!("at most 1; the longest was {:.2}", percentile(waits, 100)),
    );
}
