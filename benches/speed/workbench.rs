//! The cost of `stress` and of interaction.

use std::process::Stdio;

use crate::bench::*;
use crate::judging::sum_programs;

const INTERACTOR: &str = r#"
#include <stdio.h>
int main() {
    for (int round = 0, echo; round < 100000; round++) {
        printf("%d\n", round), fflush(stdout);
        if (scanf("%d", &echo) != 1 || echo != round) return 43;
    }
    return 42;
}
"#;

const ECHO: &str = r#"
#include <stdio.h>
int main() {
    for (int round = 0, heard; round < 100000; round++) scanf("%d", &heard), printf("%d\n", heard), fflush(stdout);
}
"#;

pub fn stress(bench: &Bench) {
    sum_programs(bench);
    let search = || {
        bench.ojudge("stress sum.cpp --reference sum.cpp --input-format 'a:1..1e9 b:1..1e9' --runs 500 --seed 1 -j1")
    };
    // The times are the other way up from the rates.
    let bare = || bench.bare_loop("dynamic-c++", "in", 2 * 500);
    compare(
        "Comparisons a second in stress, against a bare loop",
        "at least 0.6x",
        5,
        bare,
        search,
    );
}

pub fn interaction(bench: &Bench) {
    bench.write("interactor.c", INTERACTOR);
    bench.write("echo.c", ECHO);
    bench.write("p/problem.yaml", "limits: {time: 30s}\ninteractor: {program: interactor, protocol: icpc}\ntests: [{input: ''}]");
    bench.shell("gcc -O2 -w interactor.c -o p/interactor && gcc -O2 -w echo.c -o echo");
    let piped = || {
        let mut echo = bench
            .command(bench.path("echo"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut interactor = bench.command(bench.path("p/interactor"));
        let status = interactor
            .stdin(echo.stdout.take().unwrap())
            .stdout(echo.stdin.take().unwrap())
            .status();
        assert!(status.unwrap().code() == Some(42) && echo.wait().unwrap().success());
    };
    compare(
        "100,000 round trips, against plain pipes",
        "at most 1.5x",
        5,
        || bench.ojudge("run p ./echo"),
        piped,
    );
}
