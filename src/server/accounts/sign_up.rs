//! Lets a visitor make their own account.

use super::credentials::{PasswordSource, insert_user};
use super::passwords::{ChosenPassword, Passwords};
use super::sessions::add_session;
use super::users::{Role, User};
use crate::model::{UserName, name_key};
use crate::queue::{Database, now, query};
use crate::server::contests::{ParticipantOrigin, add_participant, bump_revisions_of_user};
use crate::server::error::{ApiError, ApiResult};

/// Makes a contestant who has joined `contest`, and returns them with the secret of a session.
pub async fn sign_up(
    database: &Database,
    passwords: &Passwords,
    name: &UserName,
    password: ChosenPassword,
    contest: Option<&str>,
) -> ApiResult<(User, String)> {
    let hash = passwords.hash(password).await?;
    let mut transaction = database.begin().await?;
    let user =
        insert_user(&mut transaction, name, Role::Contestant, hash, PasswordSource::Owner).await?;
    let user = user.ok_or_else(|| {
        ApiError::conflict("this name is taken; choose another, or sign in if it is yours")
    })?;
    // Whoever took a name that a contest lists would take part in the place of its owner.
    let listing: Option<(String,)> =
        query("SELECT contest FROM contest_participants WHERE name_key = $1 LIMIT 1")
            .bind(name_key(name.as_str()))
            .fetch_optional(&mut transaction)
            .await?;
    if listing.is_some() {
        return Err(ApiError::conflict(
            "this name is reserved; choose another, or ask an organiser for its password",
        ));
    }
    if let Some(contest) = contest {
        add_participant(&mut transaction, contest, &user.name, ParticipantOrigin::Joined).await?;
    }
    let update = query("UPDATE users SET last_login_at = $1 WHERE id = $2");
    update.bind(now()).bind(user.id).execute(&mut transaction).await?;
    let session = add_session(&mut transaction, user.id).await?;
    bump_revisions_of_user(&mut transaction, user.id).await?;
    transaction.commit().await?;
    Ok((user, session))
}
