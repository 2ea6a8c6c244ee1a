//! How the groups of a native problem are scored.

use serde_json::Value;

use crate::support::*;

/// Returns the report for a problem with the given groups and tests, in which each test's score is
/// the number that is its input.
fn judge_with_scores(groups: &str, tests: &str) -> Value {
    let dir = TestDir::with_problem(&format!(
        "checker: {{program: c.sh, protocol: cms}}\nreference: r.sh\ngroups: [{groups}]\ntests: [{tests}]"
    ));
    dir.write("p/c.sh", "#!/bin/sh\ncat $3");
    dir.write("p/r.sh", "#!/bin/sh\necho 1");
    dir.ojudge("run p --json -- cat").run_report()
}

#[test]
fn all_sum_and_min_score_the_same_tests_differently() {
    let groups = "{name: a, points: 10}, {name: s, points: 20, scoring: sum}, {name: m, points: 40, scoring: MIN}";
    let tests = "{input: 1, group: [a, s, m]}, {input: 0.5, group: [a, s, m]}, {input: 0}";
    let report = judge_with_scores(groups, tests);
    assert_eq!(column(&report["groups"], "score"), "0 15 20");
    assert_eq!(column(&report["groups"], "verdict"), "PA PA PA");
    assert_eq!(report["score"], 35);
    assert_eq!(report["max_score"], 70);
    assert_eq!(column(&report["tests"], "verdict"), "AC PA WA");
}

#[test]
fn a_failed_group_skips_all_the_groups_that_depend_on_it() {
    let groups = "{name: 3, points: 4, needs: 2}, {name: 2, points: 2, needs: [1]}, {name: 1, points: 1}, {name: free, points: 8}";
    let first_fails = "{input: 0, group: 1}, {input: 1, group: [2, 3, free]}";
    let report = judge_with_scores(groups, first_fails);
    assert_eq!(column(&report["groups"], "verdict"), "SKIP SKIP WA AC");
    assert_eq!(report["score"], 8);

    let all_pass = "{input: 1, group: 1}, {input: 1, group: [2, 3, free]}";
    assert_eq!(judge_with_scores(groups, all_pass)["score"], 15);
}

#[test]
fn an_ungrouped_test_counts_for_the_verdict_only() {
    let report = judge_with_scores("{name: a, points: 10}", "{input: 0}, {input: 1, group: a}");
    assert_verdict(&report, "WA");
    assert_eq!(report["score"], 10);
}
