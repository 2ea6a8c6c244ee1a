//! Reads what an admin sees of the accounts.

use std::collections::HashMap;

use super::users::User;
use crate::model::{Result, name_key};
use crate::queue::{Database, query};

const SELECT: &str = "SELECT id, name, role, created_at, last_login_at, has_signed_up,
    disabled_at IS NOT NULL AS is_disabled FROM users";
/// Both databases limit the number of parameters of a statement.
const NAMES_PER_QUERY: usize = 500;

#[derive(sqlx::FromRow)]
pub struct Account {
    #[sqlx(flatten)]
    pub user: User,
    pub last_login_at: Option<i64>,
    pub is_disabled: bool,
    pub has_signed_up: bool,
}

/// Returns at most `count` accounts whose ids are above `after` and whose names hold `part`, oldest
/// first, and the number of all the accounts with such names.
pub async fn search_accounts(
    database: &Database,
    part: &str,
    after: i64,
    count: i64,
) -> Result<(Vec<Account>, i64)> {
    const MATCHES: &str = "WHERE name_key LIKE $1 ESCAPE '!'";
    let escaped = name_key(part).replace('!', "!!").replace('%', "!%").replace('_', "!_");
    let pattern = format!("%{escaped}%");
    let accounts = query(format!("{SELECT} {MATCHES} AND id > $2 ORDER BY id LIMIT $3"))
        .bind(&pattern)
        .bind(after)
        .bind(count)
        .fetch_all(database)
        .await?;
    let counting = query(format!("SELECT count(*) FROM users {MATCHES}")).bind(pattern);
    let (total,) = counting.fetch_one(database).await?;
    Ok((accounts, total))
}

/// Returns the accounts that have one of these names, by their `name_key`.
pub async fn find_accounts(
    database: &Database,
    names: &[&str],
) -> Result<HashMap<String, Account>> {
    let mut found = HashMap::new();
    for names in names.chunks(NAMES_PER_QUERY) {
        let parameters: Vec<_> = (1..=names.len()).map(|number| format!("${number}")).collect();
        let mut select = query(format!("{SELECT} WHERE name_key IN ({})", parameters.join(", ")));
        for name in names {
            select = select.bind(name_key(name));
        }
        for account in select.fetch_all::<Account>(database).await? {
            found.insert(name_key(&account.user.name), account);
        }
    }
    Ok(found)
}

/// Returns the names of at most `count` contestants who have never used their password.
pub async fn list_names_never_signed_in(database: &Database, count: i64) -> Result<Vec<String>> {
    let rows: Vec<(String,)> = query(
        "SELECT name FROM users
        WHERE role = 'contestant' AND last_login_at IS NULL AND disabled_at IS NULL
        ORDER BY id LIMIT $1",
    )
    .bind(count)
    .fetch_all(database)
    .await?;
    Ok(rows.into_iter().map(|(name,)| name).collect())
}
