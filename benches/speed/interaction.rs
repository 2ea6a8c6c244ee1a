//! The cost of judging an interactive problem.

use std::process::Stdio;

use crate::bench_dir::BenchDir;
use crate::timing::compare;

/// Sends 100,000 numbers one at a time, and accepts if each is sent back.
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

/// The solution, which sends back each number.
const ECHO: &str = r#"
#include <stdio.h>
int main() {
    for (int round = 0, heard; round < 100000; round++) scanf("%d", &heard), printf("%d\n", heard), fflush(stdout);
}
"#;

/// Measures many short exchanges under ojudge, against the same two programs on plain pipes.
pub fn round_trips(dir: &BenchDir) {
    dir.write("interactor.c", INTERACTOR);
    dir.write("echo.c", ECHO);
    dir.write("p/problem.yaml", "limits: {time: 30s}\ninteractor: {program: interactor, protocol: icpc}\ntests: [{input: ''}]");
    dir.shell("gcc -O2 -w interactor.c -o p/interactor && gcc -O2 -w echo.c -o echo");
    compare(
        "100,000 round trips, against plain pipes",
        "at most 1.5x",
        5,
        || dir.ojudge("run p ./echo"),
        || run_on_plain_pipes(dir),
    );
}

fn run_on_plain_pipes(dir: &BenchDir) {
    let mut echo =
        dir.command(dir.path("echo")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut interactor = dir.command(dir.path("p/interactor"));
    interactor.stdin(echo.stdout.take().unwrap()).stdout(echo.stdin.take().unwrap());
    assert_eq!(interactor.status().unwrap().code(), Some(42));
    assert!(echo.wait().unwrap().success());
}
