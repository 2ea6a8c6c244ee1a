//! Chooses some of a problem's tests, as the flags `--test` and `--samples` ask.

use globset::Glob;

use super::definition::Problem;
use crate::model::{Error, Result};

/// The default filter chooses every test.
#[derive(Clone, Debug, Default)]
pub struct TestFilter {
    /// A test is chosen if its name matches any of these globs. An empty list matches every name.
    pub patterns: Vec<String>,
    pub samples_only: bool,
}

impl TestFilter {
    /// Returns the indexes of the chosen tests, in declared order. It is an error if there are
    /// none, or if one of the patterns matches nothing.
    pub fn apply(&self, problem: &Problem) -> Result<Vec<usize>> {
        let mut chosen: Vec<usize> = Vec::new();
        if self.patterns.is_empty() {
            chosen.extend(0..problem.tests.len());
        }
        for pattern in &self.patterns {
            chosen.extend(matching_tests(problem, pattern)?);
        }
        chosen.sort_unstable();
        chosen.dedup();
        if self.samples_only {
            chosen.retain(|&index| problem.tests[index].sample);
        }
        if chosen.is_empty() {
            let among = if self.patterns.is_empty() { "" } else { " among the chosen tests" };
            let error = Error::invalid(format!("{} has no samples{among}", problem.id));
            return Err(error.help("mark a test with `sample: true`, or leave out --samples"));
        }
        Ok(chosen)
    }
}

/// A test's name may contain characters that mean something in a glob, so the exact name matches
/// too.
fn matching_tests(problem: &Problem, pattern: &str) -> Result<Vec<usize>> {
    let glob = Glob::new(pattern).map(|glob| glob.compile_matcher());
    let matches =
        |name: &str| name == pattern || glob.as_ref().is_ok_and(|glob| glob.is_match(name));
    let indexes = 0..problem.tests.len();
    let matching: Vec<usize> =
        indexes.filter(|&index| matches(&problem.tests[index].name)).collect();
    if matching.is_empty() {
        let names = problem.tests.iter().map(|test| test.name.as_str());
        let error = Error::invalid(format!("no test of {} matches `{pattern}`", problem.id));
        return Err(error.suggest(pattern, names, "`ojudge show --json` lists the tests"));
    }
    Ok(matching)
}
