//! Folders that have nothing but tests.

use crate::support::*;

const HABITS: [[&str; 2]; 12] = [
    ["N.in", "N.out"],
    ["N.in", "N.ans"],
    ["N.IN", "N.SOL"],
    ["N", "N.a"],
    ["inputN.txt", "outputN.txt"],
    ["input/inputN.txt", "output/outputN.txt"],
    ["in/N.txt", "out/N.txt"],
    ["task.inN", "task.ouN"],
    ["I.N", "O.N"],
    ["testN", "testN.a"],
    ["t.in.Na", "t.out.Na"],
    ["input/N.in", "output/N.out"],
];

fn name(pattern: &str, number: u32) -> String {
    format!(
        "t/{}",
        pattern.replace(".IN", ".#").replace('N', &number.to_string()).replace(".#", ".IN")
    )
}

#[test]
fn every_habit_runs_in_natural_order_and_gets_its_missing_answers() {
    for [input, answer] in HABITS {
        let desk = Desk::new();
        desk.write("t/sol.sh", SUM_SH)
            .lay_out("t", &["README.txt: x", "a.cpp: ", "a.out: ", ".1.in: ", "1.in~: "]);
        for number in [10, 2, 1] {
            desk.write(&name(input, number), format!("{number} 0\r\n"));
            desk.write(&name(answer, number), number.to_string());
        }
        let ran = desk.ojudge("run t --json -- echo 10").exits(1);
        assert_eq!(
            (&*column(&ran.json()["tests"], "verdict"), &*ran.stderr),
            ("WA WA AC", ""),
            "{input}"
        );

        desk.write(&name(input, 3), "3 4\n");
        desk.ojudge("run t t/sol.sh").exits(2).says("has no answer");
        desk.ojudge("run t t/sol.sh --reference t/sol.sh").exits(0);
        desk.ojudge("generate t --check --reference t/sol.sh").exits(1);
        desk.ojudge("generate t --reference t/sol.sh").exits(0).says("1 added");
        assert_eq!([desk.read(&name(answer, 3)), desk.read(&name(answer, 2))], ["7\n", "2"]);
        desk.ojudge("run t t/sol.sh").exits(0);
    }
}

#[test]
fn with_no_answers_at_all_the_commonest_name_is_taken() {
    for [input, answer] in [HABITS[0], HABITS[3], HABITS[4], HABITS[5], HABITS[6], HABITS[8]] {
        let desk = Desk::new();
        desk.write(&name(input, 1), "1 2\n").write("r.sh", SUM_SH);
        desk.ojudge("generate t --reference r.sh").exits(0);
        assert_eq!(desk.read(&name(answer, 1)), "3\n");
    }
}

#[test]
fn ans_is_preferred_and_a_stray_answer_is_reported() {
    let desk = Desk::new();
    desk.lay_out("t", &["sample-1.in: ", "sample-1.ans: 3", "sample-1.out: stale", "2.out: 5"]);
    desk.ojudge("run t --samples -- echo 3")
        .exits(0)
        .says("no input for 1 answer file, such as 2.out");
}

#[test]
fn nothing_is_written_through_a_link() {
    let desk = Desk::new();
    desk.write("t/in/1.txt", "1 2\n").write("r.sh", SUM_SH).write("elsewhere/keep", "");
    std::os::unix::fs::symlink("../elsewhere", desk.path("t/out")).unwrap();
    desk.ojudge("generate t --reference r.sh").exits(2).says("leads outside");
    assert_eq!(desk.snapshot("elsewhere").len(), 2);
}

#[test]
fn regressions_carry_the_points_if_they_are_the_only_tests() {
    let desk = Desk::new();
    desk.lay_out("p/regressions", &["a.in: 1 2", "a.out: 3"]);
    assert_eq!(desk.judge("a.sh", SUM_SH)["score"], 100);
}
