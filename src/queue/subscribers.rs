//! Keeps track of who in this process waits for which judging.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

/// Clones share the subscribers.
#[derive(Clone, Default)]
pub struct Subscribers(Arc<Mutex<HashMap<i64, watch::Sender<()>>>>);

pub struct Subscription {
    judging: i64,
    receiver: watch::Receiver<()>,
    subscribers: Subscribers,
}

impl Subscribers {
    pub fn subscribe(&self, judging: i64) -> Subscription {
        let receiver = self.0.lock().entry(judging).or_default().subscribe();
        Subscription { judging, receiver, subscribers: self.clone() }
    }

    /// Returns the judgings that have a subscriber.
    pub fn judgings(&self) -> Vec<i64> {
        self.0.lock().keys().copied().collect()
    }

    pub fn wake(&self, judging: i64) {
        if let Some(sender) = self.0.lock().get(&judging) {
            sender.send_replace(());
        }
    }
}

impl Subscription {
    /// Returns when the judging has a new state or new progress. It may also return for no reason.
    pub async fn changed(&mut self) {
        _ = self.receiver.changed().await;
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut senders = self.subscribers.0.lock();
        // The receiver is given up under the lock, so that exactly one subscriber is the last.
        self.receiver = watch::channel(()).1;
        if senders.get(&self.judging).is_some_and(watch::Sender::is_closed) {
            senders.remove(&self.judging);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_judging_is_forgotten_with_its_last_subscriber() {
        let subscribers = Subscribers::default();
        let (first, second) = (subscribers.subscribe(1), subscribers.subscribe(1));
        let other = subscribers.subscribe(2);
        drop(first);
        subscribers.wake(1);
        assert!(second.receiver.has_changed().unwrap());
        assert!(!other.receiver.has_changed().unwrap());
        drop((second, other));
        assert!(subscribers.0.lock().is_empty());
    }
}
