//! Follows a submission's results as they come in, and decides which tests are still needed.
//!
//! Only the results up to the first gap are looked at, so the same tests count whatever the number
//! of jobs. A result that comes in for a test that has been passed over is dropped.

use std::collections::HashMap;

use super::{Jury, Plan};
use crate::model::{Result, TestResult, Verdict};

/// How far a submission is judged.
#[derive(Clone, Copy, Default)]
pub enum Extent<'a> {
    #[default]
    Everything,
    /// To the first failure, or as far as a root group needs, which settles the score too.
    Verdict,
    /// Until this holds of the results so far.
    Until(&'a (dyn Fn(&[TestResult]) -> bool + Sync)),
}

pub struct Progress<'a, 'b> {
    jury: &'a Jury<'a>,
    plan: Plan<'b>,
    /// For the first tests of the plan, with no gap.
    pub settled: Vec<TestResult>,
    ahead: HashMap<usize, TestResult>,
}

impl<'a, 'b> Progress<'a, 'b> {
    pub fn new(jury: &'a Jury<'a>, plan: Plan<'b>) -> Self {
        Self { jury, plan, settled: Vec::new(), ahead: HashMap::new() }
    }

    pub fn is_needed(&self, index: usize) -> bool {
        index >= self.settled.len()
    }

    pub fn add(&mut self, index: usize, result: TestResult) -> Result<()> {
        self.ahead.insert(index, result);
        while let Some(result) = self.ahead.remove(&self.settled.len()) {
            self.settled.push(result);
            for index in self.settled.len()..self.next_needed()? {
                let skipped =
                    || TestResult::not_run(&self.plan.tests[index].name, Verdict::Skipped, "");
                self.settled.push(self.plan.known(index).cloned().unwrap_or_else(skipped));
            }
        }
        Ok(())
    }

    fn next_needed(&self) -> Result<usize> {
        let (tests, next) = (self.plan.tests, self.settled.len());
        let has_failed = self.settled[next - 1].verdict.is_failure();
        let stops = match self.plan.extent {
            Extent::Everything => false,
            Extent::Verdict if self.plan.complete && self.jury.problem.root_group.is_some() => {
                let ends_group =
                    tests.get(next).is_some_and(|test| test.groups != tests[next - 1].groups);
                return Ok(match has_failed || ends_group {
                    true => self.jury.tally(&self.settled)?.wanted.unwrap_or(tests.len()),
                    false => next,
                });
            }
            Extent::Verdict => has_failed,
            Extent::Until(is_enough) => is_enough(&self.settled),
        };
        Ok(if stops { tests.len() } else { next })
    }
}
