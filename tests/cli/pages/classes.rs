//! The graded classes that several tests look at.

use crate::support::*;

/// A checker that compares the output with the answer, and fails if the output is `break`.
const FRAGILE_CHECKER: &str =
    "#!/bin/sh\ngrep -q break $2 && kill -SEGV $$\ncmp -s $2 $3 && exit 0\necho wrong >&2; exit 1";

/// Returns a class graded on the problems `p` and `q`. Their totals rise in this order: Łukasz 0,
/// Søren 50, Đặng 100, Seán 150 and Zoë 200. Mia has none, because of a judge error.
pub fn class_with_accents() -> TestDir {
    let tests = "tests: [{input: 1 2, output: 3, sample: true}, {input: 2 2, output: 4}]";
    let dir =
        TestDir::with_problem(&format!("checker: {{program: c.sh, protocol: testlib}}\n{tests}"));
    dir.write("p/c.sh", FRAGILE_CHECKER);
    dir.write("q/problem.yaml", tests);
    for (name, p, q) in [
        ("Łukasz Żak", "echo 0", "echo 0"),
        ("Søren Müller-Ørsted", "echo 3", "echo 0"),
        ("Đặng Thị Hà", "echo 3", "echo 3"),
        ("Seán O’Brien", SUM_SH, "echo 3"),
        ("Zoë D'Arcy", SUM_SH, SUM_SH),
        ("Mia Wolf", "echo break", SUM_SH),
    ] {
        dir.write(&format!("in/{name}/p.sh"), p);
        dir.write(&format!("in/{name}/q.sh"), q);
    }
    dir.ojudge("grade p q --submissions in --out out").assert_exit(3);
    dir
}
