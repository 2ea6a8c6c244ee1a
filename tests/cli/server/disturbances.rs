//! What happens to a worker during a judging of any kind is not charged to the program.

use std::fs::{self, File};
use std::process::{Child, Stdio};

use rustix::process::Signal;
use serde_json::json;

use super::judge0_support as judge0;
use super::site::*;
use crate::support::*;

/// A running `grade --database` with one student, which is killed when this is dropped.
struct Grading(Child);

impl Grading {
    fn start(site: &Site, source: &str) -> Self {
        site.dir.write("in/ann/p.sh", source);
        let mut command = site.dir.ojudge_command("grade p --submissions in --out out --database");
        command.env("OJUDGE_DATABASE", site.postgres().url());
        Self(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }
}

impl Drop for Grading {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Empties or deletes the tests in the cache of a worker that `worker_with_own_cache` started.
fn damage_tests(site: &Site, delete: bool) {
    let files = site.dir.snapshot("worker-cache").into_iter().map(|(path, _)| path);
    let tests: Vec<_> = files.filter(|path| path.parent().unwrap().ends_with("contents")).collect();
    assert!(!tests.is_empty());
    for path in tests {
        fs::remove_file(&path).unwrap();
        if !delete {
            File::create(&path).unwrap();
        }
    }
}

fn worker_with_own_cache(site: &Site) -> TestWorker {
    let mut command = site.worker_command("-j 1");
    command.env("OJUDGE_CACHE", site.dir.path("worker-cache"));
    TestWorker::start(&site.dir, command)
}

#[test]
fn a_judging_whose_tests_are_damaged_meanwhile_runs_again() {
    let Some(site) = Site::on_postgres() else { return };
    let tests = "[{input: 2 3, output: 5}, {input: 1 2, output: 3}]";
    site.dir.write("p/problem.yaml", format!("limits: {{time: 60s}}\ntests: {tests}"));
    let server = site.serve("-j 0");
    let worker = worker_with_own_cache(&site);
    for delete in [false, true] {
        let gate = Gate::new();
        let id = submit(&server.admin(), &gate.solution());
        gate.wait_until_reached();
        damage_tests(&site, delete);
        wait_until("it is done", || {
            gate.open_if_reached();
            site.count("judgings WHERE state <> 'done'") == 0
        });
        assert_verdict(&result_of(&server.admin(), id), "AC");

        let mut grading = Grading::start(&site, &gate.solution());
        gate.wait_until_reached();
        damage_tests(&site, delete);
        wait_until("the grading has ended", || {
            gate.open_if_reached();
            grading.has_ended()
        });
        assert_eq!(site.dir.gradebook()[1], "ann,100,AC,100");
    }
    assert_eq!(started_attempts(&worker.log()).len(), 8);
}

#[test]
fn a_program_that_is_stopped_together_with_its_worker_gets_no_result() {
    needs!("python3");
    let Some(site) = Site::on_postgres() else { return };
    let server = site.serve("-j 0 --judge0 --languages sh,python");
    let seconds = unique_sleep_time();
    submit(&server.admin(), &format!("exec sleep {seconds}"));
    let _grading = Grading::start(&site, &format!("read a b; [ $a = 1 ] || sleep {seconds}"));
    let source = format!("import os\nos.execv('/bin/sleep', ['sleep', '{seconds}'])");
    let run = judge0::submission(judge0::PYTHON, &source, json!({"wall_time_limit": 20}));
    judge0::submit(&judge0::new_user(&server, "ann", "contestant"), &run);

    let mut worker = site.worker("-j 3");
    wait_until("all three are running", || {
        site.count("judgings WHERE state = 'running'") == 3 && count_processes(&seconds) >= 3
    });
    worker.signal(Signal::TERM);
    worker.wait_for_log("the worker stops");
    wait_until("the worker has ended", || {
        for program in processes_with_argument(&seconds) {
            _ = rustix::process::kill_process(program, Signal::TERM);
        }
        !worker.is_running()
    });
    assert_eq!(site.count("judgings WHERE state = 'queued' AND excused_attempts = 1"), 3);
}

#[test]
fn the_reports_of_grade_do_not_name_the_folders_of_a_worker() {
    let Some(site) = Site::on_postgres() else { return };
    let _worker = worker_with_own_cache(&site);
    let mut grading = Grading::start(&site, "echo \"failed in $0\" >&2; exit 1");
    wait_until("the grading has ended", || grading.has_ended());
    let reports = site.dir.snapshot("out").into_iter();
    let reports: String =
        reports.map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned()).collect();
    assert!(reports.contains("failed in p.sh"));
    assert!(!reports.contains("worker-cache"));
}
