//! Makes or resets many accounts at once, and gives the sheet of their passwords.
//!
//! A browser may send a form twice, after a double click or a reload, and then shows only the
//! second reply. So the passwords are derived from the secret of the admin's session and a random
//! value in the form, and the database records which sheets were made. The second request then
//! changes nothing and gets the same passwords, though they are stored nowhere.

use super::credentials::{PasswordSource, insert_user, replace_password};
use super::passwords::{hash_generated, password_from_bytes};
use super::users::{Role, User};
use crate::model::{Error, Result, UserName, name_key};
use crate::queue::{Database, Transaction, now, query};
use crate::server::contests::{ParticipantOrigin, add_participant, bump_revisions};
use crate::server::error::{ApiError, ApiResult};

/// For this many milliseconds, the same request gets the same sheet again.
const LIFETIME: i64 = 60 * 60 * 1000;

#[derive(Clone)]
pub struct PasswordSheet {
    key: [u8; 32],
    id: String,
}

pub struct Slip {
    pub name: String,
    pub password: String,
}

impl PasswordSheet {
    /// `request` must differ between any two requests that are not repetitions of each other.
    pub fn new(session: &str, request: &str) -> Self {
        let session_key = blake3::derive_key("ojudge password sheets", session.as_bytes());
        let key = blake3::keyed_hash(&session_key, request.as_bytes()).into();
        let id = blake3::derive_key("ojudge id of a password sheet", &key as &[u8; 32]);
        Self { key, id: blake3::Hash::from(id).to_string() }
    }

    /// Returns the passwords that are still in use, or `None` if the sheet has not been made.
    pub async fn read(&self, database: &Database) -> ApiResult<Option<Vec<Slip>>> {
        let select = query("SELECT created_at FROM password_sheets WHERE id = $1").bind(&self.id);
        let Some((created_at,)) = select.fetch_optional::<(i64,)>(database).await? else {
            return Ok(None);
        };
        if created_at + LIFETIME < now() {
            return Err(ApiError::conflict(
                "this was done over an hour ago, and its passwords cannot be shown again; \
                reset them if they are lost",
            ));
        }
        let select = query("SELECT name FROM users WHERE password_sheet = $1 ORDER BY id");
        let names: Vec<(String,)> = select.bind(&self.id).fetch_all(database).await?;
        let slips = names.into_iter().map(|(name,)| Slip { password: self.password(&name), name });
        Ok(Some(slips.collect()))
    }

    /// Makes an account for each of `new`, and adds those and `existing` to `contest`. It does all
    /// of that or nothing.
    pub async fn create_users(
        &self,
        database: &Database,
        new: &[&UserName],
        role: Role,
        existing: &[&User],
        contest: Option<&str>,
    ) -> ApiResult<()> {
        let new_names = new.iter().map(|name| name.as_str());
        let hashes = self.hash_passwords(new_names.clone().map(String::from).collect()).await?;
        let Some(mut transaction) = self.begin(database).await? else { return Ok(()) };
        for (name, hash) in new.iter().zip(hashes) {
            let source = PasswordSource::Sheet(&self.id);
            if insert_user(&mut transaction, name, role, hash, source).await?.is_none() {
                let message = format!("the name `{}` has just been taken", name.as_str());
                return Err(ApiError::conflict(message));
            }
        }
        if let Some(contest) = contest {
            let existing_names: Vec<&str> = existing.iter().map(|user| &*user.name).collect();
            for name in [new_names.collect(), existing_names].concat() {
                add_participant(&mut transaction, contest, name, ParticipantOrigin::Admin).await?;
            }
        }
        bump_revisions(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Gives each user a new password, and revokes their sessions and tokens.
    pub async fn reset_users(&self, database: &Database, users: &[&User]) -> Result<()> {
        let names = users.iter().map(|user| user.name.clone()).collect();
        let hashes = self.hash_passwords(names).await?;
        let Some(mut transaction) = self.begin(database).await? else { return Ok(()) };
        for (user, hash) in users.iter().zip(hashes) {
            let source = PasswordSource::Sheet(&self.id);
            replace_password(&mut transaction, user.id, hash, source).await?;
        }
        transaction.commit().await
    }

    /// Returns `None` if another request has made the sheet, for which it waits if need be.
    async fn begin(&self, database: &Database) -> Result<Option<Transaction>> {
        let mut transaction = database.begin().await?;
        let count = query(
            "INSERT INTO password_sheets (id, created_at) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        )
        .bind(&self.id)
        .bind(now())
        .execute(&mut transaction)
        .await?;
        Ok((count == 1).then_some(transaction))
    }

    fn password(&self, name: &str) -> String {
        let mut bytes = [0; 16];
        let mut hasher = blake3::Hasher::new_keyed(&self.key);
        hasher.update(name_key(name).as_bytes()).finalize_xof().fill(&mut bytes);
        password_from_bytes(bytes)
    }

    async fn hash_passwords(&self, names: Vec<String>) -> Result<Vec<String>> {
        let sheet = self.clone();
        let hash_all = move || -> Result<Vec<String>> {
            names.iter().map(|name| hash_generated(&sheet.password(name))).collect()
        };
        let hashes = tokio::task::spawn_blocking(hash_all).await;
        hashes.map_err(|error| Error::system(format!("cannot hash passwords: {error}")))?
    }
}
