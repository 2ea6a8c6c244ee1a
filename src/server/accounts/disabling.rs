//! Disables and enables users. A disabled user keeps their password, tokens and submissions.

use super::sessions::end_all_sessions;
use super::users::User;
use crate::model::Result;
use crate::queue::{Database, now, query};
use crate::server::contests::bump_revisions;
use crate::server::error::{ApiError, ApiResult};

/// An admin cannot disable themselves, so one admin is always left.
pub async fn disable_user(database: &Database, user: &User, admin: &User) -> ApiResult<()> {
    if user.id == admin.id {
        return Err(ApiError::conflict("you cannot disable your own account"));
    }
    let mut transaction = database.begin().await?;
    // This locks the admins' rows, so that two of them cannot disable each other at the same time.
    let admins: Vec<(i64,)> = query(
        "UPDATE users SET role = role WHERE role = 'admin' AND disabled_at IS NULL RETURNING id",
    )
    .fetch_all(&mut transaction)
    .await?;
    if !admins.contains(&(admin.id,)) {
        return Err(ApiError::forbidden("your own account has been disabled"));
    }
    let update = query("UPDATE users SET disabled_at = coalesce(disabled_at, $1) WHERE id = $2");
    update.bind(now()).bind(user.id).execute(&mut transaction).await?;
    bump_revisions(&mut transaction).await?;
    end_all_sessions(&mut transaction, user.id).await?;
    Ok(transaction.commit().await?)
}

pub async fn enable_user(database: &Database, user: &User) -> Result<()> {
    let mut transaction = database.begin().await?;
    let update = query("UPDATE users SET disabled_at = NULL WHERE id = $1");
    update.bind(user.id).execute(&mut transaction).await?;
    bump_revisions(&mut transaction).await?;
    transaction.commit().await
}
