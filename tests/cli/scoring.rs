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
