//! Limits how often each client may ask, and how much of the server it may occupy at once.

use std::hash::Hash;
use std::num::NonZeroU32;
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::client_address::ClientAddress;
use super::error::{ApiError, ApiResult};
use super::limits::ServerLimits;
use super::meter::{Client, Held, Meter};
use super::request_context::RequestContext;
use crate::model::Digest;
use crate::model::units::{KIB, MIB};

/// An address may be that of a whole class. So it gets the logins of this many names, and its
/// visitors who have not signed in get the requests of this many users.
const PEOPLE_PER_ADDRESS: NonZeroU32 = NonZeroU32::new(100).unwrap();
/// The most requests that one client may have in progress, waits and event streams included.
const OPEN_REQUESTS: u64 = 256;
/// One client's bodies may take this much memory, or that of two full requests if that is more.
const MEMORY_SHARE: u64 = 16 * MIB;
/// The bodies of all requests together may take this many such shares.
const MEMORY_SHARES: u64 = 4;
/// The unread pages of the visitors at one address may take this many.
const VISITOR_MEMORY_SHARES: u64 = 3;
/// A body up to this size is never refused for lack of memory, and is all that a login may send.
pub const SMALL_BODY: u64 = 16 * KIB;
/// A reply may be this many times as large as what is stored, since JSON escapes control characters.
const REPLY_GROWTH: u64 = 6;
/// A client that has no other reply may reserve this much, however much the others have.
const GUARANTEED_REPLY: u64 = MIB;
const SHORT_WAIT: Duration = Duration::from_secs(1);

pub struct Throttle {
    limits: ServerLimits,
    requests: DefaultKeyedRateLimiter<Client>,
    visitor_requests: DefaultKeyedRateLimiter<Client>,
    sign_ups: DefaultKeyedRateLimiter<ClientAddress>,
    logins_by_name: DefaultKeyedRateLimiter<(ClientAddress, Digest)>,
    logins_by_address: DefaultKeyedRateLimiter<ClientAddress>,
    pub connections: Meter,
    open_requests: Meter,
    /// The bytes of the large bodies that are being received, or that a route still works on.
    pub request_memory: Meter,
    /// The bytes of the large replies that have not been read yet.
    pub reply_memory: Meter,
    /// The bytes that are set aside for the large replies that are being made.
    reserved_memory: Meter,
}

impl Throttle {
    pub fn new(limits: &ServerLimits) -> Self {
        let address_logins = limits.logins_per_minute.saturating_mul(PEOPLE_PER_ADDRESS);
        let visitor_requests = limits.requests_per_minute.saturating_mul(PEOPLE_PER_ADDRESS);
        Self {
            limits: limits.clone(),
            requests: RateLimiter::keyed(Quota::per_minute(limits.requests_per_minute)),
            visitor_requests: RateLimiter::keyed(Quota::per_minute(visitor_requests)),
            sign_ups: RateLimiter::keyed(Quota::per_hour(address_logins)),
            logins_by_name: RateLimiter::keyed(Quota::per_minute(limits.logins_per_minute)),
            logins_by_address: RateLimiter::keyed(Quota::per_minute(address_logins)),
            connections: Meter::default(),
            open_requests: Meter::default(),
            request_memory: Meter::default(),
            reply_memory: Meter::default(),
            reserved_memory: Meter::default(),
        }
    }

    /// Counts a request, which is in progress until the result is dropped.
    pub fn admit_request(&self, client: Client) -> ApiResult<Held> {
        let (limiter, people, memory) = match client {
            Client::Visitors(_) => {
                (&self.visitor_requests, PEOPLE_PER_ADDRESS.get().into(), VISITOR_MEMORY_SHARES)
            }
            Client::User(_) | Client::Address(_) => (&self.requests, 1, 1),
        };
        check_rate(limiter, &client).map_err(|wait| {
            let limit = people * u64::from(self.limits.requests_per_minute.get());
            ApiError::too_many(format!("too many requests; the limit is {limit} a minute"), wait)
        })?;
        let held = self.open_requests.hold(client, 1);
        let limit = self.most_open_requests(client);
        if self.open_requests.held_by(client) > limit {
            let message = format!("too many requests at once; the limit is {limit}");
            return Err(ApiError::too_many(message, SHORT_WAIT));
        }
        if self.reply_memory.held_by(client) > memory * self.memory_share() {
            return Err(ApiError::too_many("too many replies are still unread", SHORT_WAIT));
        }
        Ok(held)
    }

    /// Refuses a page's event stream that would leave the client too little room for other requests.
    pub fn check_room_for_stream(&self, client: Client) -> ApiResult<()> {
        if self.open_requests.held_by(client) > self.most_open_requests(client) / 2 {
            return Err(ApiError::too_many("too many pages are open at once", SHORT_WAIT));
        }
        Ok(())
    }

    /// Counts an attempt to log in. Attempts from one address never lock a user out at another.
    pub fn admit_login(&self, address: ClientAddress, name_key: &str) -> ApiResult<()> {
        check_rate(&self.logins_by_name, &(address, Digest::of_bytes(name_key))).map_err(
            |wait| {
                let limit = self.limits.logins_per_minute;
                ApiError::too_many(format!("too many logins; the limit is {limit} a minute"), wait)
            },
        )?;
        check_rate(&self.logins_by_address, &address)
            .map_err(|wait| ApiError::too_many("too many logins from this address", wait))
    }

    pub fn admit_sign_up(&self, address: ClientAddress) -> ApiResult<()> {
        check_rate(&self.sign_ups, &address).map_err(|wait| {
            ApiError::too_many("too many sign-ups from this address; try again later", wait)
        })
    }

    /// Fails if the bodies of requests take too much memory.
    pub fn check_request_memory(&self, client: Client) -> ApiResult<()> {
        let (memory, share) = (&self.request_memory, self.memory_share());
        if memory.held_by(client) > share || memory.total() > MEMORY_SHARES * share {
            return Err(ApiError::too_many("too many large requests at once", SHORT_WAIT));
        }
        Ok(())
    }

    /// Sets memory aside for a reply that is to be made from `stored_size` bytes of the database,
    /// until that reply counts as unread. A single reply may be larger than a share, so this fails
    /// only if the other replies already fill the client's share or the total.
    pub fn reserve_reply(&self, context: &RequestContext, stored_size: u64) -> ApiResult<()> {
        if stored_size <= SMALL_BODY {
            return Ok(());
        }
        let (client, share, size) =
            (context.client(), self.memory_share(), stored_size * REPLY_GROWTH);
        let has_room = |reserved_by_client, reserved_by_all| {
            let of_client = reserved_by_client + self.reply_memory.held_by(client);
            let of_all = reserved_by_all + self.reply_memory.total();
            let is_guaranteed = of_client == 0 && size <= GUARANTEED_REPLY;
            is_guaranteed || (of_client < share && of_all < MEMORY_SHARES * share)
        };
        let mut reservation = context.reply_reservation();
        let held = reservation.get_or_insert_with(|| self.reserved_memory.hold(client, 0));
        if !held.raise_if(size, has_room) {
            return Err(ApiError::too_many("too many large replies at once", SHORT_WAIT));
        }
        Ok(())
    }

    /// Frees the memory for clients that have been quiet for a minute.
    pub fn forget_idle_clients(&self) {
        forget_idle(&self.requests);
        forget_idle(&self.visitor_requests);
        forget_idle(&self.sign_ups);
        forget_idle(&self.logins_by_name);
        forget_idle(&self.logins_by_address);
    }

    /// The visitors at one address get the same share as its connections do. Behind a proxy, only
    /// this keeps them from taking all the connections.
    fn most_open_requests(&self, client: Client) -> u64 {
        match client {
            Client::Visitors(_) => OPEN_REQUESTS.max(self.limits.connections as u64 * 3 / 4),
            Client::User(_) | Client::Address(_) => OPEN_REQUESTS,
        }
    }

    fn memory_share(&self) -> u64 {
        MEMORY_SHARE.max(2 * self.limits.request_size)
    }
}

/// The error is how long the client has to wait.
fn check_rate<K: Hash + Eq + Clone>(
    limiter: &DefaultKeyedRateLimiter<K>,
    key: &K,
) -> Result<(), Duration> {
    limiter.check_key(key).map_err(|refusal| refusal.wait_time_from(limiter.clock().now()))
}

fn forget_idle<K: Hash + Eq + Clone>(limiter: &DefaultKeyedRateLimiter<K>) {
    limiter.retain_recent();
    limiter.shrink_to_fit();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_reserved_against_a_share_and_a_total() {
        let throttle = Throttle::new(&ServerLimits {
            request_size: MIB,
            source_size: MIB,
            backlog: 1,
            requests_per_minute: NonZeroU32::MIN,
            logins_per_minute: NonZeroU32::MIN,
            connections: 1,
            header_timeout: Duration::ZERO,
            body_timeout: Duration::ZERO,
        });
        let reserve = |client: u8, size| {
            let context = RequestContext::new([192, 0, 2, client].into());
            throttle.reserve_reply(&context, size).ok().map(|()| context)
        };
        let first = reserve(1, 3 * MIB).unwrap();
        assert!(throttle.reserve_reply(&first, 4 * MIB).is_ok());
        assert!(reserve(1, 100 * KIB).is_none() && reserve(1, SMALL_BODY).is_some());
        let _others = [2, 3].map(|client| reserve(client, 4 * MIB).unwrap());
        assert!(reserve(4, MIB).is_none() && reserve(4, 100 * KIB).is_some());
        drop(first);
        assert!(reserve(4, MIB).is_some());
    }
}
