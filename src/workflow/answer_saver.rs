//! Writes what `generate` has made into the problem's folder. New inputs and answers are written
//! every so often, so that an interruption does not lose them.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use crate::model::Result;
use crate::problem::{Answer, AnswerStorage, Problem, Test};
use crate::storage::{remove_unfinished_files, write_new};

/// The least time from one write to the next.
const MIN_INTERVAL: Duration = Duration::from_secs(1);
/// The time to the next write is also at least this many times what the last one took.
const INTERVAL_FACTOR: u32 = 10;

pub struct AnswerSaver {
    /// The problem's storage, with what has been written so far.
    storage: AnswerStorage,
    /// The tests whose new input or answer has not been written yet.
    pending: Vec<Test>,
    next_write: Instant,
}

impl AnswerSaver {
    /// Also removes any temporary files that a killed `generate` has left.
    pub fn new(problem: &Problem) -> Self {
        match &problem.answer_storage {
            AnswerStorage::ExpectedFile(file) => file.remove_unfinished_files(),
            AnswerStorage::BesideInputs(paths) => {
                let folders: BTreeSet<_> =
                    paths.values().filter_map(|path| path.parent()).collect();
                folders.into_iter().for_each(remove_unfinished_files);
            }
            AnswerStorage::Cache => {}
        }
        Self {
            storage: problem.answer_storage.clone(),
            pending: Vec::new(),
            next_write: Instant::now() + MIN_INTERVAL,
        }
    }

    /// Takes a test whose input or answer was not stored before. An answer that replaces another
    /// must wait for `finish`, so that no answer is replaced without a report that says so.
    pub fn add(&mut self, test: Test) -> Result<()> {
        self.pending.push(test);
        let started = Instant::now();
        if started >= self.next_write {
            self.write_pending()?;
            self.next_write =
                Instant::now() + MIN_INTERVAL.max(started.elapsed() * INTERVAL_FACTOR);
        }
        Ok(())
    }

    pub fn write_pending(&mut self) -> Result<()> {
        let tests = std::mem::take(&mut self.pending);
        match &mut self.storage {
            AnswerStorage::ExpectedFile(file) => file.add(&tests)?,
            AnswerStorage::BesideInputs(paths) => {
                for test in &tests {
                    if let (Answer::Generated(answer), Some(path)) =
                        (&test.answer, paths.get(&test.name))
                    {
                        write_new(path, answer)?;
                    }
                }
            }
            AnswerStorage::Cache => {}
        }
        Ok(())
    }

    /// Stores the `updated` tests. What is stored for the problem's other tests stays as it is.
    pub fn finish(&mut self, problem: &Problem, updated: &[Test]) -> Result<()> {
        let AnswerStorage::ExpectedFile(file) = &self.storage else { return self.write_pending() };
        let by_name: HashMap<&str, &Test> =
            updated.iter().map(|test| (&*test.name, test)).collect();
        let latest = |test: &Test| by_name.get(&*test.name).copied().unwrap_or(test).clone();
        file.save(&problem.tests.iter().map(latest).collect::<Vec<_>>())
    }
}
