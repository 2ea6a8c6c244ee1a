//! The package and the settings that the ICPC tests share.

use crate::support::*;

/// The line of `problem.yaml` that selects version 2025-09. Without it, the version is the legacy
/// one.
pub const VERSION_2025: &str = "problem_format_version: 2025-09\n";

/// Returns a folder with a package in `p` that asks for a sum. It has the given `problem.yaml`,
/// one sample, one secret test, and a time limit of 1 s.
pub fn sum_package(yaml: &str) -> TestDir {
    let dir = TestDir::with_problem(yaml);
    dir.write_icpc_tests(&["sample/1 1 2", "secret/1 3 4"]);
    dir.write("p/.timelimit", "1");
    dir
}
