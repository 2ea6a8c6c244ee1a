//! What the middleware and the extractors know about one request.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use axum::extract::FromRequestParts;
use axum::http::Extensions;
use axum::http::request::Parts;
use parking_lot::{Mutex, MutexGuard};

use super::accounts::User;
use super::client_address::ClientAddress;
use super::meter::{Client, Held};

/// It lives until the reply has been handed to the connection. Clones share their content.
#[derive(Clone)]
pub struct RequestContext(Arc<Shared>);

struct Shared {
    sender: IpAddr,
    user: OnceLock<User>,
    is_for_page: AtomicBool,
    admission: OnceLock<Held>,
    has_read_body: AtomicBool,
    body_memory: Mutex<Option<Held>>,
    reply_reservation: Mutex<Option<Held>>,
}

impl RequestContext {
    pub fn new(sender: IpAddr) -> Self {
        Self(Arc::new(Shared {
            sender,
            user: OnceLock::new(),
            is_for_page: AtomicBool::new(false),
            admission: OnceLock::new(),
            has_read_body: AtomicBool::new(false),
            body_memory: Mutex::default(),
            reply_reservation: Mutex::default(),
        }))
    }

    pub fn of(extensions: &Extensions) -> Self {
        extensions.get::<Self>().expect("the middleware gives every request a context").clone()
    }

    pub fn sender(&self) -> IpAddr {
        self.0.sender
    }

    pub fn address(&self) -> ClientAddress {
        self.0.sender.into()
    }

    /// Returns the caller, once their token has been checked.
    pub fn user(&self) -> Option<&User> {
        self.0.user.get()
    }

    pub fn set_user(&self, user: User) {
        _ = self.0.user.set(user);
    }

    /// Returns whether the route belongs to the pages, and not to one of the APIs.
    pub fn is_for_page(&self) -> bool {
        self.0.is_for_page.load(Ordering::Relaxed)
    }

    pub fn set_for_page(&self) {
        self.0.is_for_page.store(true, Ordering::Relaxed);
    }

    pub fn client(&self) -> Client {
        match self.user() {
            Some(user) => Client::User(user.id),
            None if self.is_for_page() => Client::Visitors(self.address()),
            None => Client::Address(self.address()),
        }
    }

    /// Keeps the request counted as in progress for as long as this context lives.
    pub fn keep_admission(&self, admission: Held) {
        _ = self.0.admission.set(admission);
    }

    /// Keeps the body counted until the route has returned, or has called `release_body`.
    pub fn keep_body(&self, memory: Held) {
        self.0.has_read_body.store(true, Ordering::Relaxed);
        *self.0.body_memory.lock() = Some(memory);
    }

    pub fn has_read_body(&self) -> bool {
        self.0.has_read_body.load(Ordering::Relaxed)
    }

    /// A route calls this before a long wait, once it has dropped all that it made from the body.
    pub fn release_body(&self) {
        *self.0.body_memory.lock() = None;
    }

    /// Returns the memory that is set aside for the next part of the reply.
    pub fn reply_reservation(&self) -> MutexGuard<'_, Option<Held>> {
        self.0.reply_reservation.lock()
    }
}

impl<S: Sync> FromRequestParts<S> for RequestContext {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::of(&parts.extensions))
    }
}
