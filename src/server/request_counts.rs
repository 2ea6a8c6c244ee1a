//! Counts the requests that this server has answered, for its metrics.

use std::collections::BTreeMap;
use std::time::Duration;

use parking_lot::Mutex;

/// The keys are the patterns of routes, never paths, so a client cannot make it grow.
#[derive(Default)]
pub struct RequestCounts(Mutex<BTreeMap<(String, u16), Tally>>);

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub count: u64,
    pub time: Duration,
}

impl RequestCounts {
    pub fn record(&self, route: &str, status: u16, time: Duration) {
        let mut tallies = self.0.lock();
        let tally = tallies.entry((route.to_owned(), status)).or_default();
        tally.count += 1;
        tally.time += time;
    }

    pub fn by_route_and_status(&self) -> BTreeMap<(String, u16), Tally> {
        self.0.lock().clone()
    }
}
