//! A class gets the same gradebook however the work is shared out or interrupted.
//!
//! `OJUDGE_CLASS` sets the number of contestants in the mixed class.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

const PROBLEMS: [&str; 3] = ["add", "plus", "total"];
const GRADE_MIXED_CLASS: &str = "grade add plus total --submissions in --out out";
const NAMES: [&str; 6] = ["Ann Lee", "s07 (1)", "王小明", "O'Neil [x]", "=cmd", "<b>Zoë"];

/// A submission, and the grade that it must get.
struct Submission {
    extension: &'static str,
    /// An empty source means that no file is handed in.
    source: String,
    score: u32,
    verdict: &'static str,
}

impl Submission {
    fn new(extension: &'static str, source: &str, score: u32, verdict: &'static str) -> Self {
        Self { extension, source: source.to_owned(), score, verdict }
    }
}

/// Returns a C program that reads `a` and `b`, runs the statement `fault`, and prints their sum.
fn sum_in_c(fault: &str) -> String {
    let body = format!("long a, b; scanf(\"%ld %ld\", &a, &b); {fault} printf(\"%ld\\n\", a + b);");
    c_program("", &body)
}

/// Returns submissions in several languages, and with all the common verdicts.
fn varied_submissions() -> Vec<Submission> {
    let java = "class A { public static void main(String[] x) { var s = new java.util.Scanner(System.in); System.out.println(s.nextInt() + s.nextInt()); } }";
    vec![
        Submission::new("c", &sum_in_c(""), 100, "AC"),
        Submission::new("py", "print(sum(map(int, input().split())))", 100, "AC"),
        Submission::new("c", &sum_in_c("if (a == 5) a++;"), 50, "WA"),
        Submission::new("cpp", "int main( {", 0, "CE"),
        Submission::new("c", &sum_in_c("while (*(volatile long *) &a == 5);"), 50, "TLE"),
        Submission::new("js", "console.log(3)", 50, "WA"),
        Submission::new("c", &sum_in_c(&use_memory(300)), 0, "MLE"),
        Submission::new("py", "raise SystemExit(1)", 0, "RTE"),
        Submission::new("java", java, 100, "AC"),
        Submission::new("c", &sum_in_c("if (a == 5) pause();"), 50, "TLE"),
        Submission::new("", "", 0, "missing"),
    ]
}

/// Writes the files of one contestant of the mixed class, and returns the row that the gradebook
/// must have for them.
fn write_contestant(dir: &TestDir, number: usize, submissions: &[Submission]) -> String {
    let name = format!("{} {number}", NAMES[number % NAMES.len()]);
    // The gradebook escapes a name that a spreadsheet would take for a formula.
    let mut row = if name.starts_with('=') { format!("'{name}") } else { name.clone() };
    let mut total = 0;
    for (index, problem) in PROBLEMS.iter().enumerate() {
        let Submission { extension, source, score, verdict } =
            &submissions[(number * PROBLEMS.len() + index) % submissions.len()];
        if !source.is_empty() {
            // The comment makes the source unique, so that contestants do not share a build.
            let comment = if *extension == "py" { "#" } else { "//" };
            dir.write(
                &format!("in/{name}/{problem}.{extension}"),
                format!("{source}\n{comment} {number}\n"),
            );
        }
        row += &format!(",{score},{verdict}");
        total += score;
    }
    format!("{row},{total}")
}

/// Returns a folder with the mixed class, and the sorted rows that its gradebook must have.
fn mixed_class() -> (TestDir, Vec<String>) {
    let dir = TestDir::new();
    for problem in PROBLEMS {
        let yaml = "limits: {time: 1s, memory: 128}\ntests: [{input: 1 2, output: 3}, {input: 5 5, output: 10}]";
        dir.write(&format!("{problem}/problem.yaml"), yaml);
    }
    let size = std::env::var("OJUDGE_CLASS").map_or(6, |size| size.parse().unwrap());
    let submissions = varied_submissions();
    let mut rows = Vec::new();
    for number in 0..size {
        rows.push(write_contestant(&dir, number, &submissions));
    }
    rows.sort();
    (dir, rows)
}

/// Returns the rows of the gradebook without its header, sorted.
fn sorted_rows(dir: &TestDir) -> Vec<String> {
    let mut rows = dir.gradebook().split_off(1);
    rows.sort();
    rows
}

fn count_stored_results(dir: &TestDir) -> usize {
    let Ok(entries) = fs::read_dir(dir.path("out/store")) else { return 0 };
    let paths = entries.flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "json")).count()
}

fn assert_mixed_class_is_graded_correctly(jobs: usize) {
    needs!("gcc", "g++", "python3", "node", "javac");
    let (dir, expected_rows) = mixed_class();
    dir.ojudge(&format!("{GRADE_MIXED_CLASS} -j{jobs}")).assert_exit(0);
    assert_eq!(sorted_rows(&dir), expected_rows);
}

#[test]
fn a_mixed_class_is_graded_correctly_with_one_job() {
    assert_mixed_class_is_graded_correctly(1);
}

#[test]
fn a_mixed_class_is_graded_correctly_with_two_jobs() {
    assert_mixed_class_is_graded_correctly(2);
}

#[test]
fn a_mixed_class_is_graded_correctly_when_the_judge_is_killed_repeatedly() {
    needs!("gcc", "g++", "python3", "node", "javac");
    const KILLS: usize = 8;
    let (dir, expected_rows) = mixed_class();
    // This is a little under the real number, so that no round waits for more than there are.
    let submission_count = expected_rows.len() * 5 / 2;
    let mut random: u64 = 1;
    for round in 0..KILLS {
        let mut command = dir.ojudge_command(&format!("{GRADE_MIXED_CLASS} -j2"));
        let mut judge = command.stdout(Stdio::null()).spawn().unwrap();
        // Each result is awaited separately, so that a large class does not meet the deadline.
        for stored in count_stored_results(&dir)..submission_count * round / KILLS {
            wait_until("a result is stored", || count_stored_results(&dir) > stored);
        }
        // A linear congruential generator varies the moment of the kill.
        random = random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        std::thread::sleep(Duration::from_millis((random >> 33) % 200));
        judge.kill().unwrap();
        judge.wait().unwrap();
    }
    let stored = count_stored_results(&dir);
    assert!(stored > 0);
    let report = dir.ojudge(&format!("{GRADE_MIXED_CLASS} --json")).assert_exit(0).json();
    assert_eq!(report["unchanged"], stored);
    assert_eq!(sorted_rows(&dir), expected_rows);
}

/// Returns a folder with eight contestants, whose solutions each take a moment.
fn slow_class() -> TestDir {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    for number in 0..8 {
        dir.write(&format!("in/{number}.sh"), "sleep 0.1; echo 3");
    }
    dir
}

#[test]
fn two_gradings_at_once_judge_each_submission_only_once() {
    let dir = slow_class();
    let count_judged = || {
        let report = dir.ojudge("grade p --submissions in --out out --json").assert_exit(0).json();
        number(&report["judged"])
    };
    let judged = std::thread::scope(|scope| {
        let first = scope.spawn(count_judged);
        let second = scope.spawn(count_judged);
        first.join().unwrap() + second.join().unwrap()
    });
    assert_eq!(judged, 8.0);
    assert_eq!(dir.gradebook().len(), 9);
}

#[test]
fn stored_results_survive_an_interrupt_and_then_a_failed_write() {
    let dir = slow_class();
    let grade = "grade p --submissions in --out out -j1";
    dir.write("in/7.sh", "sleep 1; echo 3");
    let mut judge = dir.ojudge_command(grade).stderr(Stdio::null()).spawn().unwrap();
    wait_until("a result is stored", || count_stored_results(&dir) > 0);
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(130));

    dir.write("out/feedback", "in the way");
    dir.ojudge(grade).assert_exit(3).assert_prints("cannot write");

    fs::remove_file(dir.path("out/feedback")).unwrap();
    dir.ojudge(grade).assert_exit(0).assert_prints("0 submissions judged, 8 unchanged");
    let expected_rows: Vec<String> = (0..8).map(|name| format!("{name},100,AC,100")).collect();
    assert_eq!(dir.gradebook()[1..], expected_rows);
}
