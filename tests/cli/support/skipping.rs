//! Skips the tests that this machine cannot run.

use std::env;
use std::io::Write;

/// Reports that the current test is skipped. In CI, where nothing may be skipped, it panics.
pub fn report_skip(reason: &str) {
    assert!(env::var_os("CI").is_none(), "{reason}, and CI skips nothing");
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    // The test harness would capture and hide the output of `eprintln!`.
    std::io::stderr().write_all(format!("{test} is skipped: {reason}\n").as_bytes()).unwrap();
}

/// Returns whether all of `tools` are on `PATH`. If one is not, it reports the test as skipped.
pub fn has_tools(tools: &[&str]) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    for tool in tools {
        if !env::split_paths(&path).any(|folder| folder.join(tool).exists()) {
            report_skip(&format!("{tool} is not installed"));
            return false;
        }
    }
    true
}

/// Returns from the test unless all of the given tools are installed.
macro_rules! needs {
    ($($tool:expr),+) => {
        if !$crate::support::has_tools(&[$($tool),+]) {
            return;
        }
    };
}
pub(crate) use needs;
