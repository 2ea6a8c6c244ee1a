//! Reads users from the database.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::model::{Error, Result, Viewer, name_key};
use crate::queue::{Database, query};

/// The name of the user that the first start makes.
pub const FIRST_ADMIN: &str = "admin";

/// An admin may do all that a judge may, and a judge all that a contestant may.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Admin,
    Judge,
    Contestant,
}

impl Role {
    /// Returns the text of the column `users.role`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Admin => "admin",
            Self::Judge => "judge",
            Self::Contestant => "contestant",
        }
    }
}

impl TryFrom<String> for Role {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let mut roles = [Self::Admin, Self::Judge, Self::Contestant].into_iter();
        let role = roles.find(|role| role.as_str() == text);
        role.ok_or_else(|| Error::system(format!("the database has the unknown role `{text}`")))
    }
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct User {
    pub id: i64,
    pub name: String,
    #[sqlx(try_from = "String")]
    pub role: Role,
    pub created_at: i64,
}

impl User {
    pub fn is_admin(&self) -> bool {
        self.role == Role::Admin
    }

    /// Returns whether the user is a judge or an admin.
    pub fn is_judge(&self) -> bool {
        self.role != Role::Contestant
    }

    pub fn viewer(&self) -> Viewer {
        if self.is_judge() { Viewer::Jury } else { Viewer::Contestant }
    }

    /// Returns the owner of this user's judgings in the queue.
    pub fn queue_owner(&self) -> String {
        format!("user:{}", self.id)
    }
}

/// Finds a user by a name as someone typed it, which may be any text.
pub async fn find_user(database: &Database, typed_name: &str) -> Result<Option<User>> {
    query("SELECT id, name, role, created_at FROM users WHERE name_key = $1")
        .bind(name_key(typed_name))
        .fetch_optional(database)
        .await
}

/// Does the same, but finds no user who is disabled.
pub async fn find_enabled_user(database: &Database, typed_name: &str) -> Result<Option<User>> {
    query(
        "SELECT id, name, role, created_at FROM users WHERE name_key = $1 AND disabled_at IS NULL",
    )
    .bind(name_key(typed_name))
    .fetch_optional(database)
    .await
}

/// Returns at most `count` users whose ids are above `after`, oldest first.
pub async fn list_users(database: &Database, after: i64, count: i64) -> Result<Vec<User>> {
    query("SELECT id, name, role, created_at FROM users WHERE id > $1 ORDER BY id LIMIT $2")
        .bind(after)
        .bind(count)
        .fetch_all(database)
        .await
}
