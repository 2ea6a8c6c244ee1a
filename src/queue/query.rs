//! Runs one SQL statement on either database.
//!
//! Parameters are written `$1`, `$2` and so on. Every integer column is a `BIGINT`, and is read as
//! an `i64`. PostgreSQL refuses text that holds a NUL, so text from users is checked first or is
//! stored as JSON.

use std::borrow::Cow;

use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, Executor, FromRow};

use super::database::{Database, Pools, SQLITE_DURABLE, Transaction, TransactionConnection};
use crate::model::{Digest, Result};

/// Starts a statement. `sql` must hold no text from a user, which goes through `Query::bind`.
pub fn query(sql: impl Into<Cow<'static, str>>) -> Query {
    Query { sql: sql.into(), parameters: Vec::new() }
}

#[must_use]
pub struct Query {
    sql: Cow<'static, str>,
    parameters: Vec<Parameter>,
}

/// A value for a statement. A null has a type too, because PostgreSQL checks it.
pub enum Parameter {
    Integer(Option<i64>),
    Real(Option<f64>),
    Boolean(Option<bool>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

/// Where a statement runs: on its own, or as part of a transaction.
pub enum Target<'a> {
    Database(&'a Database),
    Transaction(&'a mut Transaction),
}

/// A tuple, or a struct that derives `sqlx::FromRow`.
pub trait Record: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> {}

impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow>> Record for T {}

enum Rows {
    Sqlite(Vec<SqliteRow>),
    Postgres(Vec<PgRow>),
}

/// Turns a `Query` into a query of sqlx, for whichever database it is then run on.
macro_rules! bound {
    ($query:expr) => {{
        let mut bound = sqlx::query(AssertSqlSafe($query.sql));
        for parameter in $query.parameters {
            bound = match parameter {
                Parameter::Integer(value) => bound.bind(value),
                Parameter::Real(value) => bound.bind(value),
                Parameter::Boolean(value) => bound.bind(value),
                Parameter::Text(value) => bound.bind(value),
                Parameter::Bytes(value) => bound.bind(value),
            };
        }
        bound
    }};
}

impl Query {
    pub fn bind(mut self, value: impl Into<Parameter>) -> Self {
        self.parameters.push(value.into());
        self
    }

    /// Runs a statement that writes, and returns how many rows it changed.
    pub async fn execute(self, target: impl Into<Target<'_>>) -> Result<u64> {
        let mut target = target.into();
        let count = self.count_changes(&mut target).await;
        if let Target::Database(database) = target {
            database.note_write();
        }
        target.database().note_failure(count)
    }

    /// Returns the rows of a statement. One that also writes must run in a transaction.
    pub async fn fetch_all<T: Record>(self, target: impl Into<Target<'_>>) -> Result<Vec<T>> {
        let mut target = target.into();
        let rows = self.fetch_rows(&mut target).await;
        let records: sqlx::Result<Vec<T>> = match target.database().note_failure(rows)? {
            Rows::Sqlite(rows) => rows.iter().map(FromRow::from_row).collect(),
            Rows::Postgres(rows) => rows.iter().map(FromRow::from_row).collect(),
        };
        Ok(records?)
    }

    /// Returns the row of a statement that has at most one.
    pub async fn fetch_optional<T: Record>(
        self,
        target: impl Into<Target<'_>>,
    ) -> Result<Option<T>> {
        Ok(self.fetch_all(target).await?.pop())
    }

    /// Returns the row of a statement that has exactly one.
    pub async fn fetch_one<T: Record>(self, target: impl Into<Target<'_>>) -> Result<T> {
        Ok(self.fetch_optional(target).await?.ok_or(sqlx::Error::RowNotFound)?)
    }

    async fn count_changes(self, target: &mut Target<'_>) -> sqlx::Result<u64> {
        Ok(match target {
            Target::Database(database) => match &database.pools {
                Pools::Sqlite { writer, .. } => {
                    let mut connection = writer.acquire().await?;
                    if database.is_durable {
                        connection.execute(SQLITE_DURABLE).await?;
                    }
                    bound!(self).execute(&mut *connection).await?.rows_affected()
                }
                Pools::Postgres(pool) => bound!(self).execute(pool).await?.rows_affected(),
            },
            Target::Transaction(transaction) => match &mut transaction.connection {
                TransactionConnection::Sqlite(connection) => {
                    bound!(self).execute(&mut **connection).await?.rows_affected()
                }
                TransactionConnection::Postgres(connection) => {
                    bound!(self).execute(&mut **connection).await?.rows_affected()
                }
            },
        })
    }

    async fn fetch_rows(self, target: &mut Target<'_>) -> sqlx::Result<Rows> {
        Ok(match target {
            Target::Database(database) => match &database.pools {
                Pools::Sqlite { readers, .. } => {
                    Rows::Sqlite(bound!(self).fetch_all(readers).await?)
                }
                Pools::Postgres(pool) => Rows::Postgres(bound!(self).fetch_all(pool).await?),
            },
            Target::Transaction(transaction) => match &mut transaction.connection {
                TransactionConnection::Sqlite(connection) => {
                    Rows::Sqlite(bound!(self).fetch_all(&mut **connection).await?)
                }
                TransactionConnection::Postgres(connection) => {
                    Rows::Postgres(bound!(self).fetch_all(&mut **connection).await?)
                }
            },
        })
    }
}

impl Target<'_> {
    /// Lends it to one statement, so that it can be used again.
    pub(super) fn reborrow(&mut self) -> Target<'_> {
        match self {
            Self::Database(database) => Target::Database(database),
            Self::Transaction(transaction) => Target::Transaction(transaction),
        }
    }

    fn database(&self) -> &Database {
        match self {
            Self::Database(database) => database,
            Self::Transaction(transaction) => &transaction.database,
        }
    }
}

impl<'a> From<&'a Database> for Target<'a> {
    fn from(database: &'a Database) -> Self {
        Self::Database(database)
    }
}

impl<'a> From<&'a mut Transaction> for Target<'a> {
    fn from(transaction: &'a mut Transaction) -> Self {
        Self::Transaction(transaction)
    }
}

/// Lets values of each type, and options of them, be bound as the given kind of parameter.
macro_rules! parameter_types {
    ($($type:ty => $kind:ident by $convert:expr;)+) => {$(
        impl From<$type> for Parameter {
            fn from(value: $type) -> Self {
                Some(value).into()
            }
        }

        impl From<Option<$type>> for Parameter {
            fn from(value: Option<$type>) -> Self {
                Self::$kind(value.map($convert))
            }
        }
    )+};
}

parameter_types! {
    i64 => Integer by i64::from;
    f64 => Real by f64::from;
    bool => Boolean by bool::from;
    String => Text by String::from;
    &String => Text by String::from;
    &str => Text by String::from;
    Digest => Text by |digest| digest.to_string();
    Vec<u8> => Bytes by Vec::from;
}
