//! Puts test results back in their declared order as they arrive from parallel threads.
//!
//! Decisions about which tests to skip look only at the results before the first gap. So the same
//! tests count, and the submission gets the same result, however many threads there are.

use std::collections::HashMap;

use crate::model::TestResult;

#[derive(Default)]
pub struct OrderedResults {
    /// The results of the first tests, with no gap.
    finished: Vec<TestResult>,
    /// Results that arrived before an earlier test's, by the index of their test. If a test is
    /// skipped while it is already running, its result stays here and is never used.
    out_of_order: HashMap<usize, TestResult>,
}

impl OrderedResults {
    pub fn finished(&self) -> &[TestResult] {
        &self.finished
    }

    /// Returns whether the test at `index` has not been given a final result yet.
    pub fn is_needed(&self, index: usize) -> bool {
        index >= self.finished.len()
    }

    /// Stores the result of any test, until `advance` reaches it.
    pub fn insert(&mut self, index: usize, result: TestResult) {
        self.out_of_order.insert(index, result);
    }

    /// Makes the next test's result final if it has arrived, and returns whether it had.
    pub fn advance(&mut self) -> bool {
        let Some(result) = self.out_of_order.remove(&self.finished.len()) else { return false };
        self.finished.push(result);
        true
    }

    /// Gives the next test its final result without waiting for a run, as when it is skipped.
    pub fn push(&mut self, result: TestResult) {
        self.finished.push(result);
    }

    pub fn take(&mut self) -> Vec<TestResult> {
        std::mem::take(&mut self.finished)
    }
}
