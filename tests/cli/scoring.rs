//! Groups, named files, included files and time factors.

use crate::support::*;

/// The checker gives each test the score that is its input.
fn scored(groups: &str, tests: &str) -> serde_json::Value {
    let desk = Desk::with_problem(&format!(
        "checker: {{program: c.sh, protocol: cms}}\nreference: r.sh\ngroups: [{groups}]\ntests: [{tests}]"
    ));
    desk.write("p/c.sh", "#!/bin/sh\ncat $3")
        .write("p/r.sh", "#!/bin/sh\necho 1")
        .ojudge("run p --json -- cat")
        .json()
}

#[test]
fn each_rule_scores_the_same_tests_its_own_way() {
    let groups = "{name: a, points: 10}, {name: s, points: 20, scoring: sum}, {name: m, points: 40, scoring: MIN}";
    let report =
        scored(groups, "{input: 1, group: [a, s, m]}, {input: 0.5, group: [a, s, m]}, {input: 0}");
    assert_eq!(
        [column(&report["groups"], "score"), column(&report["groups"], "verdict")],
        ["0 15 20", "PA PA PA"]
    );
    assert_eq!([&report["score"], &report["max_score"]], [35, 70]);
    assert_eq!(column(&report["tests"], "verdict"), "AC PA WA");
}

#[test]
fn a_failed_need_skips_all_that_rests_on_it() {
    let groups = "{name: 3, points: 4, needs: 2}, {name: 2, points: 2, needs: [1]}, {name: 1, points: 1}, {name: free, points: 8}";
    let tests =
        |first: u8| format!("{{input: {first}, group: 1}}, {{input: 1, group: [2, 3, free]}}");
    let report = scored(groups, &tests(0));
    assert_eq!(
        (column(&report["groups"], "verdict"), &report["score"]),
        ("SKIP SKIP WA AC".into(), &8.into())
    );
    assert_eq!(scored(groups, &tests(1))["score"], 15);
}

#[test]
fn an_ungrouped_test_counts_for_the_verdict_only() {
    let report = scored("{name: a, points: 10}", "{input: 0}, {input: 1, group: a}");
    assert_verdict(&report, "WA");
    assert_eq!(report["score"], 10);
}

#[test]
fn named_files_replace_the_streams() {
    let desk = Desk::with_problem(
        "io: {input: a.in, output: a.out}\nreference: r.sh\ntests: [{input: 3}]",
    );
    desk.write("p/r.sh", "#!/bin/sh\ncat a.in >a.out").write("marker", "3");
    assert_verdict(&desk.judge_sh("echo noise; cat - a.in >a.out"), "AC");
    assert_fails(&desk.judge_sh("cat a.in"), "WA", "there is no file a.out");
    for trap in [&format!("ln -s '{}'", desk.path("marker").display()), "mkfifo", "mkdir"] {
        assert_fails(&desk.judge_sh(&format!("{trap} a.out")), "WA", "there is no file a.out");
    }
    assert_eq!(desk.read("marker"), "3");
}

#[test]
fn included_graders_are_built_with_the_submission() {
    needs!("g++", "python3");
    let desk = Desk::with_problem(&format!(
        "include: {{cpp: [grader.cpp, sum.h], python: grader.py, rust: main.rs}}\n{SUM}"
    ));
    desk.write("p/sum.h", "int sum(int, int);")
        .write(
            "p/grader.cpp",
            "#include <cstdio>\n#include \"sum.h\"\nint main() { printf(\"%d\", sum(1, 2)); }",
        )
        .write("p/grader.py", "import solution\nprint(solution.add(1, 2))")
        .write("p/main.rs", "mod solution;\nfn main() { println!(\"{}\", solution::sum(1, 2)); }");
    for name in ["a.cpp", "grader.cpp"] {
        assert_verdict(
            &desk.judge(name, "#include \"sum.h\"\nint sum(int a, int b) { return a + b; }"),
            "AC",
        );
    }
    assert_verdict(&desk.judge("a.py", "def add(a, b): return a + b"), "AC");
    assert_verdict(&desk.judge("a.rs", "pub fn sum(a: u8, b: u8) -> u8 { a + b }"), "AC");
    desk.edit("p/grader.cpp", "1, 2", "2, 2");
    desk.ojudge("run p a.cpp").exits(1);
}

#[test]
fn a_time_factor_is_for_its_language_alone() {
    needs!("gcc");
    let desk = Desk::with_problem(&format!(
        "limits: {{time: 100ms, wall: 9s}}\nlanguages: {{c: {{time_factor: 5}}}}\n{SUM}"
    ));
    let slow = c_program("", "while (clock() < 200000); puts(\"3\");");
    desk.write("a.c", &slow).ojudge("run p a.c").exits(0).says("500 ms");
    desk.compile("a", &slow, &[]);
    desk.ojudge("run p a").exits(1).says("TLE");
    desk.edit("p/problem.yaml", "{c:", "{pyhton:");
    desk.ojudge("run p a.c").exits(2).says("unknown language `pyhton`");
}
