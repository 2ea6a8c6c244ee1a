//! Makes users, and replaces their passwords.

use super::passwords::{hash_generated, new_password};
use super::sessions::end_all_sessions;
use super::tokens::{Origin, add_token, revoke_all_tokens};
use super::users::{FIRST_ADMIN, Role, User, find_user};
use crate::model::{Result, UserName, name_key};
use crate::queue::{Database, Transaction, now, query};
use crate::server::contests::bump_revisions_of_user;

/// A user's new password and token. This is the only time that they can be read.
pub struct Credentials {
    pub user: User,
    pub password: String,
    pub token: String,
}

/// Says whether the server made a password, or its owner chose it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PasswordSource<'a> {
    Server,
    /// The server made it for the sheet of passwords that has this id.
    Sheet(&'a str),
    Owner,
}

impl<'a> PasswordSource<'a> {
    fn sheet(self) -> Option<&'a str> {
        if let Self::Sheet(id) = self { Some(id) } else { None }
    }
}

/// Returns `None` if the name is taken.
pub async fn create_user(
    database: &Database,
    name: &UserName,
    role: Role,
) -> Result<Option<Credentials>> {
    let password = new_password()?;
    let hash = hash_generated(&password)?;
    let mut transaction = database.begin().await?;
    let user = insert_user(&mut transaction, name, role, hash, PasswordSource::Server).await?;
    let Some(user) = user else { return Ok(None) };
    let token = add_token(&mut transaction, user.id, Origin::Issued).await?;
    bump_revisions_of_user(&mut transaction, user.id).await?;
    transaction.commit().await?;
    Ok(Some(Credentials { user, password, token }))
}

/// Makes the user `admin` if there is none, and then returns the password. Of several servers that
/// start together, only one gets it.
pub async fn create_first_admin(database: &Database) -> Result<Option<String>> {
    if find_user(database, FIRST_ADMIN).await?.is_some() {
        return Ok(None);
    }
    let created = create_user(database, &UserName::parse(FIRST_ADMIN)?, Role::Admin).await?;
    Ok(created.map(|credentials| credentials.password))
}

/// Gives a user a new password and a new token, and revokes their sessions and other tokens.
pub async fn reset_credentials(database: &Database, user: User) -> Result<Credentials> {
    let password = new_password()?;
    let hash = hash_generated(&password)?;
    let mut transaction = database.begin().await?;
    replace_password(&mut transaction, user.id, hash, PasswordSource::Server).await?;
    let token = add_token(&mut transaction, user.id, Origin::Issued).await?;
    transaction.commit().await?;
    Ok(Credentials { user, password, token })
}

/// Returns `None` if the name is taken. The caller must also bump the revisions of their contests.
pub(super) async fn insert_user(
    transaction: &mut Transaction,
    name: &UserName,
    role: Role,
    password_hash: String,
    source: PasswordSource<'_>,
) -> Result<Option<User>> {
    query(
        "INSERT INTO users
        (name, name_key, role, password_hash, password_sheet, has_signed_up, created_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7)
        ON CONFLICT DO NOTHING RETURNING id, name, role, created_at",
    )
    .bind(name.as_str())
    .bind(name_key(name.as_str()))
    .bind(role.as_str())
    .bind(password_hash)
    .bind(source.sheet())
    .bind(source == PasswordSource::Owner)
    .bind(now())
    .fetch_optional(transaction)
    .await
}

/// Also revokes all the sessions and tokens of the user.
pub(super) async fn replace_password(
    transaction: &mut Transaction,
    user: i64,
    password_hash: String,
    source: PasswordSource<'_>,
) -> Result<()> {
    query("UPDATE users SET password_hash = $1, password_sheet = $2 WHERE id = $3")
        .bind(password_hash)
        .bind(source.sheet())
        .bind(user)
        .execute(&mut *transaction)
        .await?;
    revoke_all_tokens(transaction, user).await?;
    end_all_sessions(transaction, user).await
}
