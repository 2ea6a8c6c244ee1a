//! Makes passwords, and hashes and checks them with Argon2id.
//!
//! A password that a person chose gets a costly hash, which takes 19 MiB and tens of milliseconds.
//! All of those run on one thread of their own, so a flood of logins takes no more memory than one
//! does, and at most one core from the judging. A password that the server made has 80 random bits,
//! and cannot be guessed however fast its hash is. It gets a cheap one, so that a thousand accounts
//! can be made, and can sign in, at once.

use std::thread;

use argon2::Params;
use tokio::sync::{mpsc, oneshot};
use unicode_normalization::UnicodeNormalization;

use super::password_hash::{Hasher, is_cheap};
use crate::model::{Context, Error, Result, name_key};

/// The fewest and the most characters in a password that a person chooses.
pub const SHORTEST_PASSWORD: usize = 10;
const LONGEST_PASSWORD: usize = 200;
/// The KiB of memory that a cheap hash takes.
const CHEAP_MEMORY: u32 = 64;
/// It has 32 characters, without those that are easily confused on paper.
const ALPHABET: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
/// How many hashes can wait for the thread. Further callers wait for a place among them.
const WAITING_HASHES: usize = 16;

type Work = Box<dyn FnOnce(&mut Hasher) + Send>;

pub struct Passwords {
    sender: mpsc::Sender<Work>,
}

/// A password that a person may have.
pub struct ChosenPassword(String);

impl ChosenPassword {
    pub fn parse(typed: &str, repeated: &str, user_name: &str) -> Result<Self> {
        let password = tidied(typed);
        let length = password.chars().count();
        let fault = if length < SHORTEST_PASSWORD {
            format!("a password needs at least {SHORTEST_PASSWORD} characters")
        } else if length > LONGEST_PASSWORD {
            format!("a password has at most {LONGEST_PASSWORD} characters")
        } else if name_key(&password) == name_key(user_name) {
            "the password cannot be the same as the name".into()
        } else if password != tidied(repeated) {
            "the two passwords differ".into()
        } else {
            return Ok(Self(password));
        };
        Err(Error::invalid(fault))
    }
}

/// Drops the spaces that are often copied with a password, and composes its accents, which not
/// every keyboard does.
fn tidied(typed: &str) -> String {
    typed.trim().nfc().collect()
}

/// Returns a password of 80 random bits, such as `k7mp-x2ra-9vbn-qe4t`.
pub fn new_password() -> Result<String> {
    Ok(password_from_bytes(random_bytes()?))
}

pub fn password_from_bytes(random: [u8; 16]) -> String {
    let letters = random.map(|byte| ALPHABET[usize::from(byte) % ALPHABET.len()]);
    let groups: Vec<_> = letters.chunks(4).map(String::from_utf8_lossy).collect();
    groups.join("-")
}

/// Returns the cheap hash of a password that the server made.
pub fn hash_generated(password: &str) -> Result<String> {
    let cost = Params::new(CHEAP_MEMORY, 1, 1, None).map_err(hashing_error)?;
    Hasher::default().hash(password, &random_bytes::<16>()?, &cost).map_err(hashing_error)
}

fn hashing_error(error: impl std::fmt::Display) -> Error {
    Error::system(format!("cannot hash a password: {error}"))
}

pub fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::system(format!("cannot get random numbers: {error}")))?;
    Ok(bytes)
}

impl Passwords {
    pub fn start() -> Result<Self> {
        let (sender, mut receiver) = mpsc::channel::<Work>(WAITING_HASHES);
        let serve = move || {
            let mut hasher = Hasher::default();
            while let Some(work) = receiver.blocking_recv() {
                work(&mut hasher);
            }
        };
        let thread = thread::Builder::new().name("passwords".into());
        thread.spawn(serve).or_system_error(|| "cannot start a thread")?;
        Ok(Self { sender })
    }

    /// Returns the hash in the PHC format, which includes its salt and its parameters.
    pub(super) async fn hash(&self, ChosenPassword(password): ChosenPassword) -> Result<String> {
        let salt = random_bytes::<16>()?;
        let hash = self.run(move |hasher| hasher.hash(&password, &salt, &Params::DEFAULT)).await?;
        hash.map_err(hashing_error)
    }

    /// Returns whether `typed` has this hash. Every refusal takes one costly hash, so that the time
    /// does not show whether a user exists.
    pub(super) async fn verify(&self, typed: &str, hash: Option<String>) -> Result<bool> {
        let password = tidied(typed);
        if let Some(hash) = hash {
            if !is_cheap(&hash) {
                let is_right = self.run(move |hasher| hasher.verify(&password, &hash)).await?;
                return is_right.map_err(hashing_error);
            }
            if Hasher::default().verify(&password, &hash).map_err(hashing_error)? {
                return Ok(true);
            }
        }
        self.hash(ChosenPassword(password)).await?;
        Ok(false)
    }

    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Hasher) -> T + Send + 'static,
    ) -> Result<T> {
        let ended = || Error::system("the thread that hashes passwords has ended");
        let (reply, result) = oneshot::channel();
        let work = Box::new(move |hasher: &mut Hasher| {
            // The client may have left while this was waiting.
            if !reply.is_closed() {
                _ = reply.send(work(hasher));
            }
        });
        self.sender.send(work).await.map_err(|_| ended())?;
        result.await.map_err(|_| ended())
    }
}
