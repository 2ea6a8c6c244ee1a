//! Makes, finds and revokes tokens. The database holds only their hashes. A token has 256 random
//! bits, so a fast hash is enough.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::passwords::random_bytes;
use super::users::User;
use crate::model::{Error, Result};
use crate::queue::{Database, Transaction, now, query};

/// It lets people and secret scanners recognise a token.
const PREFIX: &str = "ojudge_";
/// A user keeps this many tokens from logins. One more login revokes the oldest.
const LOGIN_TOKENS: i64 = 100;

/// How a token came to be.
#[derive(Clone, Copy)]
pub enum Origin {
    /// It was handed out together with a new password.
    Issued,
    Login,
}

/// The hash of `OJUDGE_ADMIN_TOKEN`. It is never stored, so it works only while it is set, and only
/// on the servers where it is set.
pub struct AdminToken(blake3::Hash);

impl AdminToken {
    pub fn new(token: &str) -> Result<Self> {
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            let message = "OJUDGE_ADMIN_TOKEN has a space or a character that a header cannot hold";
            return Err(Error::invalid(message).help("use ASCII letters, digits and punctuation"));
        }
        Ok(Self(blake3::hash(token.as_bytes())))
    }

    /// The comparison of two `blake3::Hash` values takes constant time.
    pub fn matches(&self, token: &str) -> bool {
        self.0 == blake3::hash(token.as_bytes())
    }
}

/// Returns 256 random bits as text.
pub fn new_secret() -> Result<String> {
    Ok(URL_SAFE_NO_PAD.encode(random_bytes::<32>()?))
}

pub fn stored_hash(token: &str) -> String {
    blake3::hash(token.as_bytes()).to_string()
}

pub async fn add_token(transaction: &mut Transaction, user: i64, origin: Origin) -> Result<String> {
    let token = format!("{PREFIX}{}", new_secret()?);
    let origin = match origin {
        Origin::Issued => "issued",
        Origin::Login => "login",
    };
    query("INSERT INTO tokens (hash, user_id, origin, created_at) VALUES ($1, $2, $3, $4)")
        .bind(stored_hash(&token))
        .bind(user)
        .bind(origin)
        .bind(now())
        .execute(&mut *transaction)
        .await?;
    query(
        "DELETE FROM tokens WHERE user_id = $1 AND origin = 'login' AND id NOT IN (
            SELECT id FROM tokens WHERE user_id = $1 AND origin = 'login' ORDER BY id DESC LIMIT $2
        )",
    )
    .bind(user)
    .bind(LOGIN_TOKENS)
    .execute(transaction)
    .await?;
    Ok(token)
}

pub async fn find_user_by_token(database: &Database, token: &str) -> Result<Option<User>> {
    if !token.starts_with(PREFIX) {
        return Ok(None);
    }
    query(
        "SELECT users.id, name, role, users.created_at
        FROM tokens JOIN users ON users.id = tokens.user_id WHERE hash = $1 AND disabled_at IS NULL",
    )
    .bind(stored_hash(token))
    .fetch_optional(database)
    .await
}

pub async fn revoke_token(database: &Database, token: &str) -> Result<()> {
    query("DELETE FROM tokens WHERE hash = $1").bind(stored_hash(token)).execute(database).await?;
    Ok(())
}

pub async fn revoke_all_tokens(transaction: &mut Transaction, user: i64) -> Result<()> {
    query("DELETE FROM tokens WHERE user_id = $1").bind(user).execute(transaction).await?;
    Ok(())
}
