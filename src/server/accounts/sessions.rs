//! The sessions of those who have signed in to the pages. They have their own table, so a session
//! never works as a token of the API, nor a token as a session.

use std::collections::{HashMap, HashSet};

use super::tokens::{Origin, add_token, new_secret, stored_hash};
use super::users::User;
use crate::model::Result;
use crate::queue::{Database, Transaction, now, query};

const DAY: i64 = 24 * 60 * 60 * 1000;
/// A session ends after this long without use, so never while its owner is taking part in a contest.
const LIFETIME: i64 = 14 * DAY;
/// A user keeps this many sessions. One more sign-in ends the oldest.
const SESSIONS_PER_USER: i64 = 100;

#[derive(sqlx::FromRow)]
struct Session {
    #[sqlx(flatten)]
    user: User,
    expires_at: i64,
}

/// Returns the secret of a new session.
pub(super) async fn add_session(transaction: &mut Transaction, user: i64) -> Result<String> {
    let secret = new_secret()?;
    query("INSERT INTO sessions (hash, user_id, expires_at) VALUES ($1, $2, $3)")
        .bind(stored_hash(&secret))
        .bind(user)
        .bind(now() + LIFETIME)
        .execute(&mut *transaction)
        .await?;
    query(
        "DELETE FROM sessions WHERE user_id = $1 AND (expires_at <= $2 OR id NOT IN (
            SELECT id FROM sessions WHERE user_id = $1 ORDER BY id DESC LIMIT $3
        ))",
    )
    .bind(user)
    .bind(now())
    .bind(SESSIONS_PER_USER)
    .execute(transaction)
    .await?;
    Ok(secret)
}

/// Also puts off the end of the session, at most once a day.
pub async fn find_user_by_session(database: &Database, secret: &str) -> Result<Option<User>> {
    let session: Option<Session> = query(
        "SELECT users.id, name, role, created_at, expires_at
        FROM sessions JOIN users ON users.id = sessions.user_id
        WHERE hash = $1 AND expires_at > $2 AND disabled_at IS NULL",
    )
    .bind(stored_hash(secret))
    .bind(now())
    .fetch_optional(database)
    .await?;
    let Some(Session { user, expires_at }) = session else { return Ok(None) };
    if expires_at < now() + LIFETIME - DAY {
        let renewal = query("UPDATE sessions SET expires_at = $1 WHERE hash = $2")
            .bind(now() + LIFETIME)
            .bind(stored_hash(secret));
        // The pages can still be read while the disk is full.
        if let Err(error) = renewal.execute(database).await {
            tracing::warn!(%error, "cannot renew a session");
        }
    }
    Ok(Some(user))
}

/// Returns those of `secrets` that `find_user_by_session` would refuse.
pub async fn find_ended_sessions(
    database: &Database,
    secrets: Vec<String>,
) -> Result<HashSet<String>> {
    let mut by_hash: HashMap<String, String> =
        secrets.into_iter().map(|secret| (stored_hash(&secret), secret)).collect();
    if by_hash.is_empty() {
        return Ok(HashSet::new());
    }
    // The hashes are hexadecimal, so they can be part of the statement.
    let hashes: Vec<String> = by_hash.keys().map(|hash| format!("'{hash}'")).collect();
    let select = query(format!(
        "SELECT hash FROM sessions JOIN users ON users.id = sessions.user_id
        WHERE hash IN ({}) AND expires_at > $1 AND disabled_at IS NULL",
        hashes.join(", ")
    ));
    for (hash,) in select.bind(now()).fetch_all::<(String,)>(database).await? {
        by_hash.remove(&hash);
    }
    Ok(by_hash.into_values().collect())
}

/// Returns a new token for the API, or `None` if the session has just been ended.
pub async fn issue_token_to_session(
    database: &Database,
    user: i64,
    secret: &str,
) -> Result<Option<String>> {
    let mut transaction = database.begin().await?;
    // This locks the user's row. A reset has then either ended the session, or will see the token.
    query("UPDATE users SET role = role WHERE id = $1")
        .bind(user)
        .execute(&mut transaction)
        .await?;
    let session: Option<(i64,)> = query("SELECT id FROM sessions WHERE hash = $1")
        .bind(stored_hash(secret))
        .fetch_optional(&mut transaction)
        .await?;
    if session.is_none() {
        return Ok(None);
    }
    let token = add_token(&mut transaction, user, Origin::Login).await?;
    transaction.commit().await?;
    Ok(Some(token))
}

pub async fn end_session(database: &Database, secret: &str) -> Result<()> {
    let deletion = query("DELETE FROM sessions WHERE hash = $1").bind(stored_hash(secret));
    deletion.execute(database).await.map(drop)
}

pub(super) async fn end_all_sessions(transaction: &mut Transaction, user: i64) -> Result<()> {
    query("DELETE FROM sessions WHERE user_id = $1").bind(user).execute(transaction).await.map(drop)
}
