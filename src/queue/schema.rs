//! Creates and upgrades the tables, and refuses a database that this release must not change.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use rustix::fs::Access;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions};
use sqlx::{AssertSqlSafe, SqlSafeStr, SqlitePool};

use super::database::{Database, Pools, TransactionConnection, require_access, with_suffix};
use super::query::query;
use crate::model::{Error, Result};

/// The steps from an empty database to today's, in order. A released step never changes.
///
/// Both databases get the same SQL, except for `{id}`, which stands for the type of a primary key
/// that numbers the rows and never uses a number twice.
const MIGRATIONS: [(&str, &str); 10] = [
    ("queue", include_str!("migrations/1_queue.sql")),
    ("problems", include_str!("migrations/2_problems.sql")),
    ("accounts", include_str!("migrations/3_accounts.sql")),
    ("submissions", include_str!("migrations/4_submissions.sql")),
    ("judge0", include_str!("migrations/5_judge0.sql")),
    ("grading", include_str!("migrations/6_grading.sql")),
    ("contests", include_str!("migrations/7_contests.sql")),
    ("statements", include_str!("migrations/8_statements.sql")),
    ("sessions", include_str!("migrations/9_sessions.sql")),
    ("questions", include_str!("migrations/10_questions.sql")),
];

/// The number of the last step.
pub(super) const SCHEMA_VERSION: i64 = MIGRATIONS.len() as i64;

/// The table that lists the steps that have been taken. apalis has another for its own.
pub(super) const MIGRATIONS_TABLE: &str = "ojudge_migrations";

/// The key of the PostgreSQL lock that a migration holds. It spells "ojudge".
const MIGRATION_LOCK: i64 = 0x6f6a_7564_6765;

const UPGRADE_CHECK_INTERVAL: Duration = Duration::from_secs(2);

#[derive(PartialEq)]
enum Schema {
    Missing,
    Earlier,
    Current,
}

/// Brings the database up to date. All the steps are one transaction, so a failure changes nothing,
/// and of several servers that start at once, one migrates while the others wait.
pub async fn migrate(database: &Database) -> Result<()> {
    let schema = inspect(database).await?;
    if let Pools::Sqlite { writer, .. } = &database.pools {
        open_for_writing(writer).await?;
    }
    if schema == Schema::Current {
        return Ok(());
    }
    let mut transaction = database.begin().await?;
    if let Pools::Postgres(_) = database.pools {
        let lock = query("SELECT pg_advisory_xact_lock($1)").bind(MIGRATION_LOCK);
        lock.execute(&mut transaction).await?;
    }
    for mut migrator in migrators(database) {
        migrator.set_locking(false);
        let migrated = match &mut transaction.connection {
            TransactionConnection::Sqlite(connection) => {
                migrator.run_direct(None, &mut **connection, false).await
            }
            TransactionConnection::Postgres(connection) => {
                migrator.run_direct(None, &mut **connection, false).await
            }
        };
        migrated.map_err(|error| {
            Error::system(format!("cannot make the database's tables: {error}"))
                .help("nothing was changed; ojudge needs a database of its own, and must own it")
        })?;
    }
    transaction.commit().await
}

/// Makes the tables of a database that has none, but upgrades nothing. This lets the workers for
/// `grade --database` be started first. A failure, as for a role that may not make tables, is only
/// logged, so `require_current_schema` must follow.
pub async fn create_tables_if_missing(database: &Database) -> Result<()> {
    if inspect(database).await? != Schema::Missing {
        return Ok(());
    }
    if let Err(error) = migrate(database).await {
        tracing::warn!(%error, "the worker cannot make the tables");
    }
    Ok(())
}

/// Fails unless the database has exactly the tables of this release. It changes nothing.
pub async fn require_current_schema(database: &Database) -> Result<()> {
    match inspect(database).await? {
        Schema::Current => Ok(()),
        Schema::Missing => Err(Error::invalid("the database has no tables of ojudge")
            .help("start `ojudge serve` on it first, which makes them")),
        Schema::Earlier => Err(Error::invalid("the database is from an earlier release of ojudge")
            .help("start `ojudge serve` of this release on it first, which upgrades it")),
    }
}

/// Returns the reason to stop, once a later release has upgraded the database. It outlasts any outage.
pub async fn wait_for_upgrade(database: &Database) -> Error {
    loop {
        tokio::time::sleep(UPGRADE_CHECK_INTERVAL).await;
        let latest = query(format!("SELECT max(version) FROM {MIGRATIONS_TABLE}"));
        if latest.fetch_one::<(i64,)>(database).await.is_ok_and(|(step,)| step > SCHEMA_VERSION) {
            return from_later_release();
        }
    }
}

pub(super) fn from_later_release() -> Error {
    let version = env!("CARGO_PKG_VERSION");
    Error::invalid(format!("the database is from a later release of ojudge than this, {version}"))
        .help("upgrade ojudge on this machine")
}

/// Finds out how far the database has been migrated, and changes nothing.
async fn inspect(database: &Database) -> Result<Schema> {
    let Pools::Sqlite { writer, .. } = &database.pools else {
        return compare_migrations(database).await;
    };
    // On closing, a connection that can write moves an existing log into the database's file, and
    // one that cannot write leaves behind the empty log that it made.
    let file = writer.connect_options().get_filename().to_owned();
    let has_log = with_suffix(&file, "-wal").exists();
    let options = SqliteConnectOptions::new().filename(&file).read_only(has_log);
    let pool = SqlitePoolOptions::new().max_connections(1).connect_lazy_with(options);
    let mut inspected = database.clone();
    inspected.pools = Pools::Sqlite { writer: pool.clone(), readers: pool.clone() };
    let schema = compare_sqlite_migrations(&inspected).await;
    pool.close().await;
    schema.map_err(|error| error.about(file.display()))
}

async fn compare_sqlite_migrations(database: &Database) -> Result<Schema> {
    let tables: Vec<(String,)> =
        query("SELECT name FROM sqlite_schema").fetch_all(database).await?;
    if !tables.is_empty() && !tables.iter().any(|(name,)| name == MIGRATIONS_TABLE) {
        return Err(Error::invalid("this database belongs to another program")
            .help("choose another folder with --data"));
    }
    compare_migrations(database).await
}

async fn compare_migrations(database: &Database) -> Result<Schema> {
    let find_table = match database.pools {
        Pools::Sqlite { .. } => "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = $1)",
        Pools::Postgres(_) => "SELECT to_regclass($1) IS NOT NULL",
    };
    let (is_ours,): (bool,) = query(find_table).bind(MIGRATIONS_TABLE).fetch_one(database).await?;
    if !is_ours {
        return Ok(Schema::Missing);
    }
    let mut schema = Schema::Current;
    for migrator in migrators(database) {
        let sql = format!("SELECT version, checksum FROM {} ORDER BY 1 DESC", migrator.table_name);
        let applied: Vec<(i64, Vec<u8>)> = query(sql).fetch_all(database).await?;
        for (version, checksum) in &applied {
            let known = migrator.iter().find(|known| known.version == *version);
            if *known.ok_or_else(from_later_release)?.checksum != **checksum {
                let message = "the database was made by a build of ojudge with other tables";
                return Err(Error::invalid(format!("{message}: its step {version} differs")));
            }
        }
        if applied.len() < migrator.iter().count() {
            schema = Schema::Earlier;
        }
    }
    Ok(schema)
}

/// Makes the files private, as a restored copy may not be, and opens the writer's connection.
async fn open_for_writing(writer: &SqlitePool) -> Result<()> {
    for suffix in ["", "-wal", "-shm"] {
        let file = with_suffix(writer.connect_options().get_filename(), suffix);
        _ = fs::set_permissions(file, Permissions::from_mode(0o600));
    }
    require_access(writer.connect_options().get_filename(), Access::WRITE_OK)?;
    // The first connection turns on the write-ahead log. If two processes do that at once, SQLite
    // refuses one of them without waiting.
    for _ in 0..20 {
        match writer.acquire().await {
            Err(sqlx::Error::Database(_)) => tokio::time::sleep(Duration::from_millis(50)).await,
            _ => break,
        }
    }
    Ok(writer.acquire().await.map(drop)?)
}

/// Returns our steps, and those of apalis.
fn migrators(database: &Database) -> [Migrator; 2] {
    let (id_type, of_apalis) = match database.pools {
        Pools::Sqlite { .. } => {
            ("INTEGER PRIMARY KEY AUTOINCREMENT", apalis_sqlite::SqliteStorage::migrations())
        }
        Pools::Postgres(_) => (
            "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY",
            apalis_postgres::PostgresStorage::migrations(),
        ),
    };
    let mut migrations = Vec::new();
    for (version, (name, sql)) in (1..).zip(MIGRATIONS) {
        let sql = AssertSqlSafe(sql.replace("{id}", id_type)).into_sql_str();
        migrations.push(Migration::new(version, name.into(), MigrationType::Simple, sql, false));
    }
    let mut ours = Migrator::with_migrations(migrations);
    ours.dangerous_set_table_name(MIGRATIONS_TABLE);
    [ours, of_apalis]
}
