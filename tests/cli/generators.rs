//! `generate:` and `random:` tests.

use crate::support::*;

const PROBLEM: &str = "reference: r.sh\ninput_format: a:1..99 b:1..99\ntests:\n  - {generate: 'g.sh 7 {seed}', count: 2}\n  - {name: drawn, random: 3}\n";

fn problem() -> Desk {
    let desk = Desk::with_problem(PROBLEM);
    desk.write("p/r.sh", SUM_SH).write("a.sh", SUM_SH).write("p/g.sh", "#!/bin/sh\necho $1 $2");
    desk
}

#[test]
fn run_makes_the_inputs_without_writing_to_the_problem() {
    let desk = problem();
    assert_eq!(
        column(&desk.ojudge("run p a.sh --json").exits(0).json()["tests"], "name"),
        "1-1 1-2 drawn-1 drawn-2 drawn-3"
    );
    for (test, sum) in [("1-2", 9), ("drawn-1", 2), ("drawn-2", 198)] {
        desk.ojudge(&format!("run p --test {test} -- echo {sum}")).exits(0);
    }
    assert!(!desk.path("p/generated").exists());
    desk.ojudge("generate p --check").exits(1);
}

#[test]
fn every_machine_stores_the_same() {
    let stored = |jobs: u8, line_end: &str| {
        let desk = problem();
        desk.write("p/problem.yaml", PROBLEM.replace('\n', line_end))
            .ojudge(&format!("generate p -j{jobs}"))
            .exits(0);
        desk.read("p/expected.yaml")
    };
    assert_eq!(stored(1, "\n"), stored(4, "\r\n"));
    insta::assert_snapshot!(stored(1, "\n"));
}

#[test]
fn a_stored_input_stands_until_what_makes_it_changes() {
    let desk = problem();
    desk.ojudge("generate p").exits(0).says("5 added");
    // As if an earlier release had drawn something else.
    let files =
        std::fs::read_dir(desk.path("p/generated")).unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|file| std::fs::read(file).unwrap() == b"99 99\n")
        .for_each(|file| std::fs::write(file, "50 50\n").unwrap());
    desk.ojudge("run p --test drawn-2 -- echo 100").exits(0);
    desk.ojudge("generate p").exits(0);

    let added =
        || desk.ojudge("generate p --json").exits(0).json()["problems"][0]["added"].to_string();
    desk.edit("p/problem.yaml", "count: 2", "count: 3");
    assert_eq!(added(), r#"["1-3"]"#);
    desk.edit("p/g.sh", "$1 $2", "$2 $1");
    assert_eq!(added(), r#"["1-1","1-2","1-3"]"#);
    desk.edit("p/problem.yaml", "b:1..99", "b:2..98");
    assert_eq!(added(), r#"["drawn-1","drawn-2","drawn-3"]"#);
    desk.ojudge("generate p --check").exits(0);
}

#[test]
fn a_failing_generator_or_an_invalid_input_stores_nothing() {
    let desk = problem();
    desk.write("p/g.sh", "#!/bin/sh\necho 100 $2")
        .ojudge("generate p")
        .exits(2)
        .says("a is 100, above the bound 99");
    assert!(!desk.read("p/expected.yaml").contains("1-1"));
    desk.write("p/g.sh", "#!/bin/sh\necho oops >&2; exit 1")
        .ojudge("run p a.sh")
        .exits(3)
        .says("g.sh 7 1")
        .says("oops");
    desk.ojudge("verify p").exits(1).says("the generator failed");
}

#[test]
fn a_condition_that_cannot_hold_is_pointed_at() {
    let desk = problem();
    desk.edit("p/problem.yaml", "b:1..99", "b:1..99 where a + b < 2");
    desk.ojudge("generate p").exits(2).says("problem.yaml:2:37").says("no values were found");
}
