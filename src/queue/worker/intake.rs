//! Decides whether a worker takes new judgings, and counts those that it has taken.

use std::time::{Duration, Instant};

use tokio::sync::watch;

/// How long a worker takes nothing after it has declined a job.
const REST: Duration = Duration::from_secs(1);

#[derive(Clone, Default)]
pub(super) struct Intake(watch::Sender<State>);

#[derive(Default)]
struct State {
    is_stopping: bool,
    /// Whether it is stopping because a later release has upgraded the database.
    is_outdated: bool,
    /// What is wrong with this machine.
    trouble: Option<String>,
    rests_until: Option<Instant>,
    /// Whether one judging has the worker to itself, or waits to have it.
    is_reserved: bool,
    taken: usize,
}

/// It stands for one judging that the worker has taken, until it is dropped.
pub(super) struct Admission(Intake);

/// No further judging is admitted until this is dropped.
pub(super) struct Reservation(Intake);

impl State {
    fn is_open(&self) -> bool {
        let is_resting = self.rests_until.is_some_and(|end| Instant::now() < end);
        !self.is_stopping && self.trouble.is_none() && !is_resting && !self.is_reserved
    }
}

impl Intake {
    pub fn is_open(&self) -> bool {
        self.0.borrow().is_open()
    }

    pub fn admit(&self) -> Option<Admission> {
        let is_admitted = self.0.send_if_modified(|state| {
            let is_open = state.is_open();
            state.taken += usize::from(is_open);
            is_open
        });
        is_admitted.then(|| Admission(self.clone()))
    }

    /// Returns `None` if the worker is reserved already.
    pub fn reserve(&self) -> Option<Reservation> {
        let is_granted =
            self.0.send_if_modified(|state| !std::mem::replace(&mut state.is_reserved, true));
        is_granted.then(|| Reservation(self.clone()))
    }

    pub fn is_reserved(&self) -> bool {
        self.0.borrow().is_reserved
    }

    /// Takes nothing for a moment, so that a job that was given back can go to another worker.
    pub fn rest(&self) {
        self.0.send_modify(|state| state.rests_until = Some(Instant::now() + REST));
    }

    pub fn trouble(&self) -> Option<String> {
        self.0.borrow().trouble.clone()
    }

    pub fn set_trouble(&self, trouble: Option<String>) {
        if trouble == self.trouble() {
            return;
        }
        match &trouble {
            Some(cause) => {
                tracing::error!(cause, "the worker takes no judgings until this is put right")
            }
            None => tracing::info!("the worker takes judgings again"),
        }
        self.0.send_modify(|state| state.trouble = trouble);
    }

    pub fn stop(&self) {
        self.0.send_modify(|state| state.is_stopping = true);
    }

    pub fn stop_as_outdated(&self) {
        self.0.send_modify(|state| (state.is_stopping, state.is_outdated) = (true, true));
    }

    pub fn is_outdated(&self) -> bool {
        self.0.borrow().is_outdated
    }

    pub fn is_stopping(&self) -> bool {
        self.0.borrow().is_stopping
    }

    /// Returns once `stop` has been called and every admission has been dropped.
    pub async fn drained(&self) {
        _ = self.0.subscribe().wait_for(|state| state.is_stopping && state.taken == 0).await;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.0.0.send_modify(|state| state.is_reserved = false);
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        self.0.0.send_modify(|state| state.taken -= 1);
    }
}
