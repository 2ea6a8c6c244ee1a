//! Checks a name and a password, and gives their owner a token, a session or a new password.

use super::credentials::{PasswordSource, replace_password};
use super::passwords::{ChosenPassword, Passwords};
use super::sessions::add_session;
use super::tokens::{Origin, add_token};
use super::users::User;
use crate::model::name_key;
use crate::queue::{Database, Transaction, now, query};
use crate::server::error::{ApiError, ApiResult};

/// A user who has just given the right password.
#[derive(sqlx::FromRow)]
pub struct VerifiedLogin {
    #[sqlx(flatten)]
    pub user: User,
    password_hash: String,
    is_disabled: bool,
}

/// Fails with 401 if the name or the password is wrong, and with 403 if the user is disabled.
pub async fn verify_login(
    database: &Database,
    passwords: &Passwords,
    typed_name: &str,
    typed_password: &str,
) -> ApiResult<VerifiedLogin> {
    let stored: Option<VerifiedLogin> = query(
        "SELECT id, name, role, created_at, password_hash, disabled_at IS NOT NULL AS is_disabled
        FROM users WHERE name_key = $1",
    )
    .bind(name_key(typed_name))
    .fetch_optional(database)
    .await?;
    let hash = stored.as_ref().map(|stored| stored.password_hash.clone());
    let is_right = passwords.verify(typed_password, hash).await?;
    let login = stored.filter(|_| is_right).ok_or_else(wrong_login)?;
    if login.is_disabled {
        return Err(ApiError::forbidden("this account is disabled; ask an organiser"));
    }
    Ok(login)
}

impl VerifiedLogin {
    pub async fn issue_token(&self, database: &Database) -> ApiResult<String> {
        let mut transaction = self.begin(database).await?;
        let token = add_token(&mut transaction, self.user.id, Origin::Login).await?;
        transaction.commit().await?;
        Ok(token)
    }

    /// Returns the secret of a new session.
    pub async fn start_session(&self, database: &Database) -> ApiResult<String> {
        let mut transaction = self.begin(database).await?;
        let session = add_session(&mut transaction, self.user.id).await?;
        transaction.commit().await?;
        Ok(session)
    }

    /// Revokes all the sessions and tokens of the user, and returns the secret of a new session.
    pub async fn change_password(
        &self,
        database: &Database,
        passwords: &Passwords,
        password: ChosenPassword,
    ) -> ApiResult<String> {
        let hash = passwords.hash(password).await?;
        let mut transaction = self.begin(database).await?;
        replace_password(&mut transaction, self.user.id, hash, PasswordSource::Owner).await?;
        let session = add_session(&mut transaction, self.user.id).await?;
        transaction.commit().await?;
        Ok(session)
    }

    /// The user may have been reset or disabled while the password was being checked. This finds
    /// that out, and locks the row, so that a later reset sees what is added and revokes it.
    async fn begin(&self, database: &Database) -> ApiResult<Transaction> {
        let mut transaction = database.begin().await?;
        let count = query(
            "UPDATE users SET last_login_at = $1
            WHERE id = $2 AND password_hash = $3 AND disabled_at IS NULL",
        )
        .bind(now())
        .bind(self.user.id)
        .bind(&self.password_hash)
        .execute(&mut transaction)
        .await?;
        if count == 0 { Err(wrong_login()) } else { Ok(transaction) }
    }
}

fn wrong_login() -> ApiError {
    ApiError::unauthorized("the name or the password is wrong")
}
