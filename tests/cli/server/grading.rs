//! `grade --database` gives the results of a local `grade`, whatever happens to it or to its workers.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::{Child, Command};

use regex_lite::Regex;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::*;

const TWO_TESTS: &str = "limits: {time: 20s}\ntests:\n- {input: 1 2, output: 3, sample: true}\n- {input: 5 5, output: 10}\n";
const GRADE: &str = "grade p --submissions in --out out --json";
const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

/// A command that runs beside the test, and is killed when this is dropped.
struct Background {
    child: Child,
    /// It has what the command prints, and is also a worker's folder.
    dir: TestDir,
}

impl Background {
    fn start(dir: TestDir, command: &mut Command) -> Self {
        let output = |name| File::create(dir.path(name)).unwrap();
        let child = command.stdout(output("stdout")).stderr(output("stderr")).spawn().unwrap();
        Self { child, dir }
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    fn wait_for_message(&self, message: &str) {
        wait_until(message, || self.dir.read("stderr").contains(message));
    }

    fn finish(&mut self) -> UncheckedOutput {
        let child = std::cell::RefCell::new(&mut self.child);
        wait_until("it ends", || child.borrow_mut().try_wait().unwrap().is_some());
        let (stdout, stderr) = (self.dir.read("stdout").into(), self.dir.read("stderr").into());
        std::process::Output { status: self.child.wait().unwrap(), stdout, stderr }.into()
    }

    fn stop(mut self) {
        self.signal(Signal::TERM);
        self.finish().assert_exit(0);
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("{}", self.dir.read("stderr"));
        }
    }
}

/// A grading machine's folder, and a database that no server has used.
struct Setup {
    dir: TestDir,
    postgres: TestPostgres,
}

impl Setup {
    fn new() -> Option<Self> {
        let postgres = TestPostgres::start()?;
        let mut dir = TestDir::with_problem(TWO_TESTS);
        dir.set_env("OJUDGE_DATABASE", postgres.url());
        Some(Self { dir, postgres })
    }

    /// Gives each of these students a script of their own that solves `p`, after running `first`.
    fn write_students(&self, numbers: std::ops::Range<usize>, first: &str) {
        for number in numbers {
            let script = format!("#!/bin/sh\n# {number}\n{first}\nread a b; echo $((a + b))\n");
            self.dir.write(&format!("in/s{number}/p.sh"), script);
        }
    }

    fn start_worker(&self) -> Background {
        self.start_worker_in(TestDir::new())
    }

    /// Starts a worker with one slot, and with a folder and a cache of its own.
    fn start_worker_in(&self, dir: TestDir) -> Background {
        let registered =
            || self.postgres.try_sql("SELECT name FROM worker_details").unwrap_or_default();
        let before = registered();
        let mut command =
            dir.ojudge_command(&format!("worker -j 1 --database {}", self.postgres.url()));
        let worker = Background::start(dir, &mut command);
        wait_until("the worker has registered", || {
            registered().lines().any(|name| !before.contains(name))
        });
        worker
    }

    fn start_grading(&self) -> Background {
        Background::start(
            TestDir::new(),
            &mut self.dir.ojudge_command(&format!("{GRADE} --database")),
        )
    }

    #[track_caller]
    fn grade(&self) -> Value {
        self.start_grading().finish().assert_exit(0).json()
    }

    /// Returns how many judgings have ever been added.
    fn enqueued(&self) -> usize {
        let sql = "SELECT coalesce(last_value, 0) FROM pg_sequences WHERE sequencename = 'judgings_id_seq'";
        self.postgres.sql(sql).parse().unwrap()
    }

    fn count_judgings(&self, condition: &str) -> usize {
        let count =
            self.postgres.try_sql(&format!("SELECT count(*) FROM judgings WHERE {condition}"));
        // There is no such table until the database has been migrated.
        count.map_or(0, |count| count.parse().unwrap())
    }

    fn wait_for_judgings(&self, count: usize, state: &str) {
        let condition = format!("state = '{state}'");
        wait_until(&condition, || self.count_judgings(&condition) == count);
    }

    #[track_caller]
    fn assert_full_marks(&self, students: usize) {
        let expected: Vec<String> =
            (0..students).map(|number| format!("s{number},100,AC,100")).collect();
        assert_eq!(self.dir.gradebook()[1..], expected);
        let left = "SELECT (SELECT count(*) FROM judgings) + (SELECT count(*) FROM grading_jobs)";
        assert_eq!(self.postgres.sql(left), "0");
    }
}

/// Returns how many submissions were judged, how many were unchanged, and how many tests were run.
fn effort(report: &Value) -> [f64; 3] {
    ["judged", "unchanged", "tests_run"].map(|name| number(&report[name]))
}

/// Writes the problems `p`, `guess` and `double`, and submissions that each need another part of the
/// judge. Only the interactor of `guess` needs a toolchain on the grading machine.
fn write_varied_class(dir: &TestDir) {
    dir.write(
        "guess/problem.yaml",
        "limits: {time: 20s}\ninteractor: {program: ask.sh, protocol: icpc}\ntests: [{input: 7, sample: true}]",
    );
    let ask = "#!/bin/sh\necho riddle; read guess\n[ \"$guess\" = 7 ] && exit 42\nexit 43\n";
    dir.write("guess/ask.sh", ask);
    dir.write(
        "double/problem.yaml",
        "limits: {time: 20s}\ntests: [{call: {python: print(double(4))}, output: 8}]",
    );
    let with_header = "#include \"add.h\"\n#include <stdio.h>\n\
        int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", ADD(a, b) + EXTRA); }";
    dir.write_files(
        "in",
        &[
            &format!("header/p.c: {with_header}"),
            "header/add.h: #define ADD(a, b) (a + b)",
            "header/guess.py: input(); print(7)",
            "header/double.py: def double(x): return 2 * x",
            "wrong/p.py: print(3)",
            "wrong/guess.py: input(); print(123456)",
            "wrong/double.py: def twice(x): return 2 * x",
            "broken/p.c: int main( {",
            "tie/p/first.py: input(); print(0)",
            &format!("tie/p/second.py: {SUM_PY}"),
            "guessed/p/one.py: input(); print(0)",
            "guessed/p/two.py: input(); print(1)",
            &format!("unnamed/homework.py: {SUM_PY}"),
            "script/p.sh: read a b; read c < zero.txt; echo $((a + b + c))",
            "script/zero.txt: 0\n",
            "data/p.py: print(sum(map(int, input().split())) + int(open('zero.txt').read()))",
            "data/zero.txt: 0",
        ],
    );
    dir.write("in/gbk/p.py", [b"\xc4\xe3 = 1\n", SUM_PY.as_bytes()].concat());
    fs::create_dir(dir.path("in/bytes")).unwrap();
    fs::write(dir.path("in/bytes").join(OsStr::from_bytes(b"p \xff.py")), SUM_PY).unwrap();
}

/// Returns the name and the text of each report in `out`, without any measurements.
fn reports(dir: &TestDir, out: &str) -> Vec<(String, String)> {
    let measurement =
        Regex::new(r#"[\d.]+(\s|&nbsp;| )(ms|s|KiB|MiB)\b|_(ms|kib)": [\d.]+|<rect width="\d+%""#)
            .unwrap();
    let mut reports = Vec::new();
    for (path, content) in dir.snapshot(out) {
        let name = path.strip_prefix(dir.path(out)).unwrap().to_str().unwrap().to_owned();
        if !name.starts_with("store") && name != "feedback.zip" {
            let text = String::from_utf8(content).unwrap();
            reports.push((name, measurement.replace_all(&text, "N").into_owned()));
        }
    }
    reports
}

#[test]
fn workers_give_a_varied_class_the_same_results_as_a_local_run() {
    needs!("gcc", "python3");
    let Some(setup) = Setup::new() else { return };
    let dir = &setup.dir;
    write_varied_class(dir);
    let _workers = [setup.start_worker(), setup.start_worker()];
    let grade = "grade p guess double --submissions in --encoding gbk --flags -DEXTRA=0 --json";

    fs::create_dir(dir.path("only-sh")).unwrap();
    symlink("/bin/sh", dir.path("only-sh/sh")).unwrap();
    let mut without_toolchains = dir.ojudge_command(&format!("{grade} --out out --database"));
    let remote = capture(without_toolchains.env("PATH", dir.path("only-sh"))).assert_exit(0).json();
    let expected = [
        "broken,0,CE,0,missing,0,missing,0",
        "bytes,100,AC,0,missing,0,missing,100",
        "data,100,AC,0,missing,0,missing,100",
        "gbk,100,AC,0,missing,0,missing,100",
        "guessed,0,WA,0,missing,0,missing,0",
        "header,100,AC,100,AC,100,AC,300",
        "script,100,AC,0,missing,0,missing,100",
        "tie,100,AC,0,missing,0,missing,100",
        "unnamed,100,AC,0,missing,0,missing,100",
        "wrong,50,WA,0,WA,0,RTE,50",
    ];
    assert_eq!(dir.gradebook()[1..], expected);
    assert!(dir.read("out/feedback/wrong.html").contains("riddle"));
    assert_eq!(setup.count_judgings("true"), 0);

    // The variable names the database, and without the flag that must make no difference.
    let enqueued = setup.enqueued();
    let local = dir.ojudge(&format!("{grade} --out local")).assert_exit(0).json();
    assert_eq!(setup.enqueued(), enqueued);
    assert_eq!(effort(&remote), effort(&local));
    let (remote, local) = (reports(dir, "out"), reports(dir, "local"));
    assert_eq!(remote.len(), local.len());
    for (remote, local) in remote.iter().zip(&local) {
        assert_eq!(remote, local);
    }
}

#[test]
fn a_regrade_enqueues_only_what_has_changed() {
    let Some(setup) = Setup::new() else { return };
    setup.write_students(0..2, "");
    let worker = setup.start_worker();
    assert_eq!(effort(&setup.grade()), [2.0, 0.0, 4.0]);
    assert_eq!(effort(&setup.grade()), [0.0, 2.0, 0.0]);
    setup.dir.edit("p/problem.yaml", "output: 10", "output: 10, points: 30");
    setup.dir.edit("p/problem.yaml", "output: 3", "output: 3, points: 70");
    assert_eq!(effort(&setup.grade()), [0.0, 2.0, 0.0]);
    assert_eq!(setup.enqueued(), 2);

    setup.dir.edit("p/problem.yaml", "5 5", "4 6");
    assert_eq!(effort(&setup.grade()), [2.0, 0.0, 2.0]);
    let rejudged = setup.dir.ojudge(&format!("{GRADE} --database --rejudge")).assert_exit(0).json();
    assert_eq!(effort(&rejudged), [2.0, 0.0, 4.0]);

    // Neither kind of run trusts the results of the other.
    assert_eq!(effort(&setup.dir.ojudge(GRADE).assert_exit(0).json()), [2.0, 0.0, 4.0]);
    assert_eq!(effort(&setup.grade()), [2.0, 0.0, 4.0]);

    worker.stop();
    let unchecked = setup.grade();
    assert_eq!(effort(&unchecked), [0.0, 2.0, 0.0]);
    assert!(text(&unchecked["warnings"][0]).contains("without checking"), "{unchecked}");
    setup.assert_full_marks(2);
}

#[test]
fn the_submissions_in_a_language_are_judged_again_when_its_definition_changes() {
    needs!("gcc");
    let Some(setup) = Setup::new() else { return };
    setup.write_students(0..1, "");
    let body = "int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b + EXTRA);";
    setup.dir.write("in/s1/p.c", c_program("", body));
    let start_worker_with = |settings: &str| {
        let dir = TestDir::new();
        dir.write_languages_yaml(&format!("languages: {{c: {settings}}}"));
        setup.start_worker_in(dir)
    };

    let worker = start_worker_with("{tools: [no-such-compiler]}");
    let output = setup.start_grading().finish().assert_exit(3);
    output.assert_prints("C is not installed on these workers").assert_prints("no-such-compiler");
    assert_eq!(setup.dir.gradebook()[1..], ["s0,100,AC,100", "s1,,JE,"]);
    worker.stop();

    let teacher_uses = |settings: &str| {
        setup.dir.write_languages_yaml(&format!("languages: {{c: {settings}}}"));
    };
    teacher_uses("{flags: [-DEXTRA=1]}");
    let worker = start_worker_with("{flags: [-DEXTRA=1]}");
    assert_eq!(effort(&setup.grade()), [1.0, 1.0, 2.0]);
    assert_eq!(setup.dir.gradebook()[2], "s1,0,WA,0");

    teacher_uses("{flags: [-DEXTRA=0]}");
    let output = setup.start_grading().finish().assert_exit(3);
    output.assert_prints("`c` is defined differently on the worker, in `flags`");
    assert_eq!(setup.dir.gradebook()[1..], ["s0,100,AC,100", "s1,,JE,"]);
    worker.stop();

    let worker = start_worker_with("{flags: [-DEXTRA=0]}");
    assert_eq!(effort(&setup.grade()), [1.0, 1.0, 2.0]);
    worker.stop();

    // A worker may have its compiler elsewhere, and that makes it another toolchain.
    let _worker = start_worker_with("{flags: [-DEXTRA=0], tools: [no-such-compiler, gcc]}");
    assert_eq!(effort(&setup.grade()), [1.0, 1.0, 2.0]);
    setup.assert_full_marks(2);
}

#[test]
fn ctrl_c_empties_the_queue_and_the_same_command_carries_on() {
    let Some(setup) = Setup::new() else { return };
    setup.write_students(0..2, "");
    let worker = setup.start_worker();
    setup.grade();
    worker.stop();

    setup.write_students(2..8, "");
    let mut grading = setup.start_grading();
    grading.wait_for_message("the submissions are waiting");
    setup.wait_for_judgings(6, "queued");
    grading.signal(Signal::INT);
    grading.finish().assert_exit(130);
    assert_eq!(setup.count_judgings("true"), 0);
    assert_eq!(
        setup.postgres.sql("SELECT count(*) FROM apalis.jobs WHERE status = 'Pending'"),
        "0"
    );

    let _worker = setup.start_worker();
    assert_eq!(effort(&setup.grade()), [6.0, 2.0, 12.0]);
    setup.assert_full_marks(8);
}

#[test]
fn a_rerun_collects_what_a_killed_run_left_in_the_queue() {
    let Some(setup) = Setup::new() else { return };
    setup.write_students(0..6, "");
    setup.dir.write("in/s0/p.sh", "echo 0");
    let grading = setup.start_grading();
    setup.wait_for_judgings(6, "queued");
    drop(grading);
    let _worker = setup.start_worker();
    setup.wait_for_judgings(6, "done");

    // One student hands in a new program, one leaves, and one judging is made to have failed.
    setup.write_students(0..1, "");
    fs::remove_dir_all(setup.dir.path("in/s5")).unwrap();
    setup.postgres.sql(
        r#"UPDATE judgings SET outcome = '{"failed": {"cause": "none"}}' WHERE task LIKE '%s1/p.sh%'"#,
    );
    setup.grade();
    assert_eq!(setup.enqueued(), 6 + 2);
    setup.assert_full_marks(5);
}

#[test]
fn a_large_class_is_only_partly_in_the_queue_and_an_abandoned_run_is_removed_later() {
    let Some(setup) = Setup::new() else { return };
    setup.write_students(0..200, "");
    let grading = setup.start_grading();
    setup.wait_for_judgings(128, "queued");
    grading.wait_for_message("the submissions are waiting");
    drop(grading);
    assert_eq!(setup.enqueued(), 128);

    setup
        .postgres
        .sql("UPDATE grading_jobs SET created_at = created_at - 8 * 86400000 WHERE judging_id > 3");
    setup.dir.write_files("other", &["ann/p.sh: echo 3", "bob/p.sh: echo 4"]);
    let mut other = setup.dir.ojudge_command("grade p --submissions other --out out2 --database");
    let _other = Background::start(TestDir::new(), &mut other);
    setup.wait_for_judgings(3 + 2, "queued");
}

#[test]
fn another_worker_takes_over_from_one_that_is_killed() {
    let Some(setup) = Setup::new() else { return };
    setup.write_students(0..3, "sleep 0.5");
    let doomed = setup.start_worker();
    let mut grading = setup.start_grading();
    // The worker is held still while the test looks, so that it dies with an unfinished judging.
    wait_until("the worker is judging", || {
        doomed.signal(Signal::STOP);
        let is_judging = setup.count_judgings("state = 'running'") == 1;
        doomed.signal(if is_judging { Signal::KILL } else { Signal::CONT });
        std::thread::sleep(std::time::Duration::from_millis(100));
        is_judging
    });
    let _worker = setup.start_worker();
    grading.finish().assert_exit(0);
    setup.assert_full_marks(3);
}

#[test]
fn grading_outlasts_a_crash_of_postgresql() {
    let Some(setup) = Setup::new() else { return };
    setup.write_students(0..4, "");
    let mut grading = setup.start_grading();
    setup.wait_for_judgings(4, "queued");
    setup.postgres.crash();
    grading.wait_for_message("waiting for it to come back");
    setup.postgres.resume();
    let _worker = setup.start_worker();
    grading.finish().assert_exit(0).assert_prints("the database is back");
    setup.assert_full_marks(4);
}

#[test]
fn a_worker_whose_role_cannot_make_the_tables_says_who_can() {
    let Some(Setup { dir, postgres }) = Setup::new() else { return };
    postgres.sql("CREATE ROLE guest LOGIN");
    let output = dir.ojudge(&format!("worker --database {}", postgres.url_for("guest")));
    output.assert_exit(2).assert_prints("start `ojudge serve` on it first");
    let tables = "SELECT count(*) FROM pg_tables WHERE schemaname IN ('public', 'apalis')";
    assert_eq!(postgres.sql(tables), "0");
}

#[test]
fn a_mistake_in_the_flag_is_refused_before_anything_is_written() {
    let dir = TestDir::with_problem(TWO_TESTS);
    dir.write("in/ann.sh", SUM_SH);
    let refused = |arguments: &str| {
        let mut command =
            dir.ojudge_command(&format!("grade --submissions in --out out {arguments}"));
        capture(command.env_remove("OJUDGE_DATABASE")).assert_exit(2)
    };
    refused("--database sum p").assert_prints("name it before the flag");
    refused("p --database").assert_prints("OJUDGE_DATABASE is not set");
    let output = refused("p --database postgres://ann:hunter2@127.0.0.1:1/ojudge");
    assert!(!output.assert_prints("must not hold a password").stderr.contains("hunter2"));
    assert!(!dir.path("out").exists());
}
