//! Stores the results of tests while their judging is still running, for live views.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use super::attempt::Attempt;
use crate::model::{Event, EventSink, Result};
use crate::queue::notifications::announce_change;
use crate::queue::query::query;

const ROWS_PER_INSERT: usize = 200;

/// Past this many bytes of results that are not stored yet, an attempt reports no more of them. They
/// are still in its outcome.
const MAX_UNSTORED_BYTES: usize = 4 << 20;

#[derive(Clone, Default)]
pub(super) struct ProgressLog(Arc<Mutex<Unstored>>);

#[derive(Default)]
struct Unstored {
    /// The index of each test, and its result as JSON.
    tests: VecDeque<(usize, String)>,
    bytes: usize,
    /// Tests are only accepted in order, so those that are stored have no gaps.
    next_index: usize,
}

impl ProgressLog {
    /// Returns the receiver for the events of an attempt. It logs warnings, and if `is_live`, it
    /// collects the results of tests.
    pub fn sink(&self, judging: i64, is_live: bool) -> EventSink {
        let log = self.clone();
        Arc::new(move |event| match event {
            Event::TestFinished { index, mut result, .. } if is_live => {
                // Live views show no details, which can be large.
                result.failure = None;
                let Ok(json) = serde_json::to_string(&result) else { return };
                let mut unstored = log.0.lock();
                if index == unstored.next_index && unstored.bytes < MAX_UNSTORED_BYTES {
                    unstored.next_index += 1;
                    unstored.bytes += json.len();
                    unstored.tests.push_back((index, json));
                }
            }
            Event::Warning { diagnostic } => tracing::warn!(judging, "{diagnostic}"),
            _ => {}
        })
    }

    /// Stores the results that have arrived since the last call that succeeded.
    pub async fn store(&self, attempt: &Attempt<'_>) -> Result<()> {
        let database = &attempt.worker.bookkeeping;
        loop {
            let tests: Vec<_> = self.0.lock().tests.iter().take(ROWS_PER_INSERT).cloned().collect();
            let Some(&(first, _)) = tests.first() else { return Ok(()) };
            let row = |offset| format!("($1, $2, $3 + {offset}, ${})", offset + 4);
            let rows: Vec<String> = (0..tests.len()).map(row).collect();
            let sql = format!(
                "INSERT INTO progress (judging, attempt, test, result) VALUES {}
                ON CONFLICT DO NOTHING",
                rows.join(", ")
            );
            let insert = query(sql).bind(attempt.judging).bind(attempt.number).bind(first as i64);
            let insert = tests.into_iter().fold(insert, |insert, (_, json)| insert.bind(json));
            insert.execute(database).await?;
            self.forget(rows.len());
            announce_change(database, attempt.judging).await;
        }
    }

    fn forget(&self, count: usize) {
        let mut unstored = self.0.lock();
        let bytes: usize = unstored.tests.drain(..count).map(|(_, json)| json.len()).sum();
        unstored.bytes -= bytes;
    }
}
