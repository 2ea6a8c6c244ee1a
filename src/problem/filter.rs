//! Choosing some of a problem's tests.

use globset::Glob;

use super::{Problem, Test};
use crate::model::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct TestFilter {
    /// A test is chosen if its name matches any of these; none means all.
    pub patterns: Vec<String>,
    pub samples_only: bool,
}

impl TestFilter {
    /// The chosen tests in declared order, of which there is at least one.
    pub fn apply<'a>(&self, problem: &'a Problem) -> Result<Vec<&'a Test>> {
        let mut chosen = vec![self.patterns.is_empty(); problem.tests.len()];
        for pattern in &self.patterns {
            let glob = Glob::new(pattern).map(|glob| glob.compile_matcher());
            let matches = |test: &Test| {
                test.name == *pattern || glob.as_ref().is_ok_and(|glob| glob.is_match(&test.name))
            };
            if !problem.tests.iter().any(matches) {
                let names = problem.tests.iter().map(|test| test.name.as_str());
                let error =
                    Error::invalid(format!("no test of {} matches `{pattern}`", problem.id));
                return Err(error.suggest(pattern, names, "`ojudge show --json` lists the tests"));
            }
            chosen
                .iter_mut()
                .zip(&problem.tests)
                .for_each(|(chosen, test)| *chosen |= matches(test));
        }
        let tests = problem.tests.iter().zip(chosen);
        let tests: Vec<&Test> = tests
            .filter(|(test, chosen)| *chosen && (test.sample || !self.samples_only))
            .map(|(test, _)| test)
            .collect();
        if tests.is_empty() {
            let among = if self.patterns.is_empty() { "" } else { " among the chosen tests" };
            let error = Error::invalid(format!("{} has no samples{among}", problem.id));
            return Err(error.help("mark a test with `sample: true`, or leave out --samples"));
        }
        Ok(tests)
    }
}
