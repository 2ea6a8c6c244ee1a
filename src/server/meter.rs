//! Counts how much of something each client holds, such as connections or bytes of memory.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::client_address::ClientAddress;

/// Whom a limit is applied to: a user by id, or an address if the request has no user.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Client {
    User(i64),
    Address(ClientAddress),
    /// All who ask for pages from one address without having signed in.
    Visitors(ClientAddress),
}

/// Clones share their counts.
#[derive(Clone, Default)]
pub struct Meter(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    total: u64,
    by_client: HashMap<Client, u64>,
}

/// An amount that is counted until this is dropped.
pub struct Held {
    meter: Meter,
    client: Client,
    amount: u64,
}

impl Meter {
    pub fn hold(&self, client: Client, amount: u64) -> Held {
        let mut held = Held { meter: self.clone(), client, amount: 0 };
        held.add(amount);
        held
    }

    pub fn total(&self) -> u64 {
        self.0.lock().total
    }

    pub fn held_by(&self, client: Client) -> u64 {
        self.0.lock().by_client.get(&client).copied().unwrap_or(0)
    }
}

impl Held {
    pub fn add(&mut self, amount: u64) {
        let mut counts = self.meter.0.lock();
        counts.total += amount;
        *counts.by_client.entry(self.client).or_default() += amount;
        self.amount += amount;
    }

    /// Raises the amount to `amount`, if `has_room` agrees. It is given what else the client holds,
    /// and what else all clients hold. Returns whether at least `amount` is now held.
    pub fn raise_if(&mut self, amount: u64, has_room: impl FnOnce(u64, u64) -> bool) -> bool {
        if amount <= self.amount {
            return true;
        }
        let counts = &mut *self.meter.0.lock();
        let of_client = counts.by_client.entry(self.client).or_default();
        if !has_room(*of_client - self.amount, counts.total - self.amount) {
            return false;
        }
        *of_client += amount - self.amount;
        counts.total += amount - self.amount;
        self.amount = amount;
        true
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let mut counts = self.meter.0.lock();
        counts.total -= self.amount;
        let of_client = counts.by_client.entry(self.client).or_default();
        *of_client -= self.amount;
        if *of_client == 0 {
            counts.by_client.remove(&self.client);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_that_holds_nothing_is_forgotten() {
        let meter = Meter::default();
        let mut first = meter.hold(Client::User(1), 2);
        let second = meter.hold(Client::User(2), 5);
        first.add(1);
        assert_eq!((meter.held_by(Client::User(1)), meter.total()), (3, 8));
        drop((first, second));
        assert_eq!(meter.total(), 0);
        assert!(meter.0.lock().by_client.is_empty());
    }
}
