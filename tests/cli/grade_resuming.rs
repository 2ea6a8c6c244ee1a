//! `grade`: a mixed class gets the same gradebook however the work is shared out or cut short.
//!
//! `OJUDGE_CLASS` sets the number of contestants.

use std::process::Stdio;
use std::time::Duration;

use crate::support::*;

const PROBLEMS: [&str; 3] = ["add", "plus", "total"];
const GRADE: &str = "grade add plus total --submissions in --out out";
const NAMES: [&str; 6] = ["Ann Lee", "s07 (1)", "王小明", "O'Neil [x]", "=cmd", "<b>Zoë"];

/// The extension, the source, and what it gets.
fn kinds() -> Vec<(&'static str, String, u32, &'static str)> {
    let c = |body: &str| {
        c_program(
            "",
            &format!("long a, b; scanf(\"%ld %ld\", &a, &b); {body} printf(\"%ld\\n\", a + b);"),
        )
    };
    let java = "class A { public static void main(String[] x) { var s = new java.util.Scanner(System.in); System.out.println(s.nextInt() + s.nextInt()); } }";
    vec![
        ("c", c(""), 100, "AC"),
        ("py", "print(sum(map(int, input().split())))".into(), 100, "AC"),
        ("c", c("if (a == 5) a++;"), 50, "WA"),
        ("cpp", "int main( {".into(), 0, "CE"),
        ("c", c("while (*(volatile long *) &a == 5);"), 50, "TLE"),
        ("js", "console.log(3)".into(), 50, "WA"),
        ("c", c(&touch(300)), 0, "MLE"),
        ("py", "raise SystemExit(1)".into(), 0, "RTE"),
        ("java", java.into(), 100, "AC"),
        ("c", c("if (a == 5) pause();"), 50, "TLE"),
        ("", String::new(), 0, "missing"),
    ]
}

/// With the gradebook's rows, in no order.
fn class() -> (Desk, Vec<String>) {
    let (desk, kinds) = (Desk::new(), kinds());
    for problem in PROBLEMS {
        let yaml = "limits: {time: 1s, memory: 128}\ntests: [{input: 1 2, output: 3}, {input: 5 5, output: 10}]";
        desk.write(&format!("{problem}/problem.yaml"), yaml);
    }
    let size = std::env::var("OJUDGE_CLASS").map_or(6, |size| size.parse().unwrap());
    let row = |number: usize| {
        let (name, mut cells, mut total) =
            (format!("{} {number}", NAMES[number % NAMES.len()]), String::new(), 0);
        for (index, problem) in PROBLEMS.iter().enumerate() {
            let (extension, source, score, verdict) = &kinds[(number * 3 + index) % kinds.len()];
            let comment = if *extension == "py" { "#" } else { "//" };
            if !source.is_empty() {
                desk.write(
                    &format!("in/{name}/{problem}.{extension}"),
                    format!("{source}\n{comment} {number}\n"),
                );
            }
            (cells, total) = (format!("{cells},{score},{verdict}"), total + score);
        }
        format!("{}{name}{cells},{total}", if name.starts_with('=') { "'" } else { "" })
    };
    let mut rows: Vec<String> = (0..size).map(row).collect();
    rows.sort();
    (desk, rows)
}

fn rows(desk: &Desk) -> Vec<String> {
    let mut rows = desk.gradebook().split_off(1);
    rows.sort();
    rows
}

fn stored(desk: &Desk) -> usize {
    let files = std::fs::read_dir(desk.path("out/store")).into_iter().flatten().flatten();
    files
        .filter(|file| file.path().extension().is_some_and(|extension| extension == "json"))
        .count()
}

fn assert_expected_gradebook(jobs: usize) {
    needs!("gcc", "g++", "python3", "node", "javac");
    let (desk, expected) = class();
    desk.ojudge(&format!("{GRADE} -j{jobs}")).exits(0);
    assert_eq!(rows(&desk), expected);
}

#[test]
fn a_mixed_class_with_one_job() {
    assert_expected_gradebook(1);
}

#[test]
fn a_mixed_class_with_two_jobs() {
    assert_expected_gradebook(2);
}

#[test]
fn a_mixed_class_killed_again_and_again() {
    needs!("gcc", "g++", "python3", "node", "javac");
    let (desk, expected) = class();
    let (submissions, mut seed) = (expected.len() * 5 / 2, 1u64);
    for round in 0..8 {
        let mut judge =
            desk.command(&format!("{GRADE} -j2")).stdout(Stdio::null()).spawn().unwrap();
        for done in stored(&desk)..submissions * round / 8 {
            wait_until("a result is stored", || stored(&desk) > done);
        }
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        std::thread::sleep(Duration::from_millis((seed >> 33) % 200));
        judge.kill().unwrap();
        judge.wait().unwrap();
    }
    let kept = stored(&desk);
    let report = desk.ojudge(&format!("{GRADE} --json")).exits(0).json();
    assert!(kept > 0 && report["unchanged"] == kept, "{kept} were stored: {}", report["unchanged"]);
    assert_eq!(rows(&desk), expected);
}

fn small_class() -> Desk {
    let desk = Desk::with_problem(SUM);
    (0..8).for_each(|number| _ = desk.write(&format!("in/{number}.sh"), "sleep 0.1; echo 3"));
    desk
}

#[test]
fn two_gradings_take_turns() {
    let desk = small_class();
    let grade = || {
        desk.ojudge("grade p --submissions in --out out --json").exits(0).json()["judged"]
            .as_u64()
            .unwrap()
    };
    let judged = std::thread::scope(|scope| {
        [scope.spawn(grade), scope.spawn(grade)].map(|run| run.join().unwrap())
    });
    assert_eq!((judged[0] + judged[1], desk.gradebook().len()), (8, 9));
}

#[test]
fn an_interrupt_or_a_failed_write_loses_nothing() {
    use rustix::process::{Pid, Signal, kill_process};

    let desk = small_class();
    let grade = "grade p --submissions in --out out -j1";
    desk.write("in/7.sh", "sleep 1; echo 3");
    let mut judge = desk.command(grade).stderr(Stdio::null()).spawn().unwrap();
    wait_until("a result is stored", || stored(&desk) > 0);
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    assert_eq!(judge.wait().unwrap().code(), Some(130));
    desk.write("out/feedback", "in the way").ojudge(grade).exits(3).says("cannot write");
    std::fs::remove_file(desk.path("out/feedback")).unwrap();
    desk.ojudge(grade).exits(0).says("0 submissions judged, 8 unchanged");
    assert!(desk.gradebook()[1..].iter().all(|row| row.ends_with(",100,AC,100")));
}
