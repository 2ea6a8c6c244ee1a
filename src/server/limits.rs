//! The limits that the flags of `serve` set. docs/api.md states them.

use std::num::NonZeroU32;
use std::time::Duration;

#[derive(Clone)]
pub struct ServerLimits {
    /// The most bytes in the body of a request.
    pub request_size: u64,
    /// The most bytes in all the files of one submission.
    pub source_size: u64,
    /// The most unfinished submissions of one user. Admins have no such limit.
    pub backlog: usize,
    /// It applies to each user but the admins, and to each address for requests without a user.
    pub requests_per_minute: NonZeroU32,
    /// It applies to each name from each address.
    pub logins_per_minute: NonZeroU32,
    pub connections: usize,
    /// How long a client may take to send the headers, or leave a connection idle.
    pub header_timeout: Duration,
    /// How long a client may take to send a body, or go without reading any of a reply.
    pub body_timeout: Duration,
}
