//! The names that are on a contest's list, and the changes that an admin makes to it.

use super::participants::{ParticipantOrigin, add_participant};
use crate::model::{Result, name_key};
use crate::queue::contests::bump_revision;
use crate::queue::{Database, query};
use crate::server::accounts::find_user;
use crate::server::error::{ApiError, ApiResult, quote};

const MAX_NAMES: usize = 2000;
const MAX_NAMES_IN_ERROR: usize = 10;

#[derive(sqlx::FromRow)]
pub struct ListedName {
    pub name: String,
    /// Whether contest.yaml has it. If not, an admin added it, or its user joined.
    pub is_in_file: bool,
    /// It is not set if there is no such account.
    pub user_id: Option<i64>,
}

pub async fn list_names(database: &Database, contest: &str) -> Result<Vec<ListedName>> {
    let select = query(
        "SELECT p.name, p.origin = 'file' AS is_in_file, u.id AS user_id FROM contest_participants p
        LEFT JOIN users u ON u.name_key = p.name_key WHERE p.contest = $1 ORDER BY p.name_key",
    );
    select.bind(contest).fetch_all(database).await
}

/// Adds the contestants whose names are the lines of `typed`. If any name is wrong, none is added.
pub async fn add_participants(database: &Database, contest: &str, typed: &str) -> ApiResult<()> {
    let names: Vec<&str> = typed.lines().map(str::trim).filter(|name| !name.is_empty()).collect();
    if !(1..=MAX_NAMES).contains(&names.len()) {
        let rule = format!("give from 1 to {MAX_NAMES} names, with one on each line");
        return Err(ApiError::bad_request(rule));
    }
    let (mut users, mut wrong) = (Vec::new(), Vec::new());
    for name in names {
        match find_user(database, name).await? {
            Some(user) if !user.is_judge() => users.push(user),
            Some(_) => wrong.push(format!("{} is on the jury", quote(name))),
            None => wrong.push(format!("{} has no account", quote(name))),
        }
    }
    if !wrong.is_empty() {
        if wrong.len() > MAX_NAMES_IN_ERROR {
            let others = wrong.drain(MAX_NAMES_IN_ERROR..).count();
            wrong.push(format!("and so on for {others} more"));
        }
        return Err(ApiError::bad_request(format!("nobody was added: {}", wrong.join(", "))));
    }
    let mut transaction = database.begin().await?;
    bump_revision(&mut transaction, contest).await?;
    for user in users {
        add_participant(&mut transaction, contest, &user.name, ParticipantOrigin::Admin).await?;
    }
    Ok(transaction.commit().await?)
}

/// Takes a name off the list, unless it is in contest.yaml.
pub async fn remove_participant(database: &Database, contest: &str, name: &str) -> Result<()> {
    let mut transaction = database.begin().await?;
    bump_revision(&mut transaction, contest).await?;
    let delete = query(
        "DELETE FROM contest_participants WHERE contest = $1 AND name_key = $2 AND origin <> 'file'",
    );
    delete.bind(contest).bind(name_key(name)).execute(&mut transaction).await?;
    transaction.commit().await
}
