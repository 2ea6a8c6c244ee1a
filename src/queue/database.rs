//! Connections to SQLite or to PostgreSQL.

use std::fs::OpenOptions;
use std::io::ErrorKind;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use rustix::fs::Access;
use rustix::io::Errno;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, Executor, PgPool, Postgres, Sqlite, SqlitePool};
use tokio::sync::Notify;

use super::certificates::{explain_certificate_error, require_readable_files};
use super::subscribers::Subscribers;
use crate::model::{Context, Error, Result};

/// A request waits this long for a connection, or for another process to finish writing.
const WAIT_LIMIT: Duration = Duration::from_secs(10);

/// PostgreSQL's code for `permission denied`.
const INSUFFICIENT_PRIVILEGE: &str = "42501";

/// Makes SQLite's commits wait for the disk, until the connection goes back to its pool.
pub(super) const SQLITE_DURABLE: &str = "PRAGMA synchronous = FULL";

/// It does not implement `Debug`, because a URL may hold a password.
#[derive(Clone)]
pub enum DatabaseLocation {
    /// The path of the database file.
    Sqlite(PathBuf),
    /// A `postgres://` URL.
    Postgres(String),
}

/// Clones share their connections.
#[derive(Clone)]
pub struct Database {
    pub(super) pools: Pools,
    /// Whether a commit waits until it is on the disk.
    pub(super) is_durable: bool,
    /// It is notified when this process commits a new judging, so that its own worker need not poll.
    pub(super) new_judging: Arc<Notify>,
    /// Those in this process who wait for a judging to change.
    pub(super) subscribers: Subscribers,
    has_failed: Arc<AtomicBool>,
    write_count: Arc<AtomicU64>,
}

#[derive(Clone)]
pub(super) enum Pools {
    /// SQLite has one writer at a time, and makes the others sleep and try again. With a single
    /// connection for writing, they wait in line instead.
    Sqlite {
        writer: SqlitePool,
        readers: SqlitePool,
    },
    Postgres(PgPool),
}

/// It is rolled back if it is dropped. On SQLite it holds the only connection that can write, so it
/// must be short, and its owner must not write through the `Database` meanwhile.
pub struct Transaction {
    pub(super) connection: TransactionConnection,
    pub(super) database: Database,
    pub(super) has_new_judging: bool,
    /// The judgings whose subscribers are woken after the commit.
    pub(super) changed_judgings: Vec<i64>,
}

pub(super) enum TransactionConnection {
    Sqlite(sqlx::Transaction<'static, Sqlite>),
    Postgres(sqlx::Transaction<'static, Postgres>),
}

impl Database {
    /// Connects, and creates the file of a SQLite database if there is none. It does not look at
    /// the schema, so `migrate` or `require_current_schema` must follow.
    pub async fn connect(location: &DatabaseLocation) -> Result<Self> {
        let pools = match location {
            DatabaseLocation::Sqlite(file) => sqlite_pools(file)?,
            DatabaseLocation::Postgres(url) => Pools::Postgres(connect_to_postgres(url).await?),
        };
        Ok(Self {
            pools,
            is_durable: true,
            new_judging: Arc::default(),
            subscribers: Subscribers::default(),
            has_failed: Arc::default(),
            write_count: Arc::default(),
        })
    }

    pub async fn begin(&self) -> Result<Transaction> {
        let connection = match &self.pools {
            Pools::Sqlite { writer, .. } => {
                let durable = "PRAGMA synchronous = FULL; BEGIN IMMEDIATE";
                let statement = if self.is_durable { durable } else { "BEGIN IMMEDIATE" };
                writer.begin_with(statement).await.map(TransactionConnection::Sqlite)
            }
            Pools::Postgres(pool) => pool.begin().await.map(TransactionConnection::Postgres),
        };
        Ok(Transaction {
            connection: self.note_failure(connection)?,
            database: self.clone(),
            has_new_judging: false,
            changed_judgings: Vec::new(),
        })
    }

    /// Returns the same database with commits that do not wait for the disk. A crash of its machine
    /// may undo the latest of them, but never one that a durable commit has followed. On PostgreSQL
    /// the result has connections of its own.
    pub(super) fn without_durability(&self) -> Self {
        let pools = match &self.pools {
            Pools::Sqlite { .. } => self.pools.clone(),
            Pools::Postgres(pool) => {
                // The timeout frees the rows that a worker had locked when its machine stopped.
                const SETTINGS: &str =
                    "SET synchronous_commit = off; SET idle_in_transaction_session_timeout = '8s'";
                let options = postgres_pool(4).after_connect(|connection, _| {
                    Box::pin(async move { connection.execute(SETTINGS).await.map(drop) })
                });
                Pools::Postgres(options.connect_lazy_with((*pool.connect_options()).clone()))
            }
        };
        Self { pools, is_durable: false, ..self.clone() }
    }

    /// Returns a clone for which `has_failed` covers only the statements that go through it.
    pub(super) fn with_own_failures(&self) -> Self {
        Self { has_failed: Arc::default(), ..self.clone() }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::SeqCst)
    }

    /// Returns how often this process has written, apart from a worker's bookkeeping. A cache uses
    /// it to notice this process's changes without a query.
    pub fn write_count(&self) -> u64 {
        self.write_count.load(Ordering::SeqCst)
    }

    /// Counts a write, unless it is a worker's bookkeeping, which is the only kind that is not durable.
    pub(super) fn note_write(&self) {
        self.write_count.fetch_add(self.is_durable.into(), Ordering::SeqCst);
    }

    pub(super) fn note_failure<T>(&self, result: sqlx::Result<T>) -> Result<T> {
        if result.is_err() {
            self.has_failed.store(true, Ordering::SeqCst);
        }
        Ok(result?)
    }
}

impl Transaction {
    pub async fn commit(self) -> Result<()> {
        self.database.note_failure(match self.connection {
            TransactionConnection::Sqlite(transaction) => transaction.commit().await,
            TransactionConnection::Postgres(transaction) => transaction.commit().await,
        })?;
        self.database.note_write();
        if self.has_new_judging {
            self.database.new_judging.notify_one();
        }
        for judging in self.changed_judgings {
            self.database.subscribers.wake(judging);
        }
        Ok(())
    }
}

/// Nothing is opened yet, because opening a database for writing may change its file.
fn sqlite_pools(file: &Path) -> Result<Pools> {
    // SQLite gives the files that it keeps beside this one the same permissions.
    match OpenOptions::new().write(true).create_new(true).mode(0o600).open(file) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            require_access(file, Access::READ_OK)?
        }
        created => drop(created.or_system_error(|| format!("cannot create {}", file.display()))?),
    }
    let options = SqliteConnectOptions::new().filename(file).busy_timeout(WAIT_LIMIT);
    let for_writing = options
        .clone()
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Normal)
        .pragma("journal_size_limit", (64 << 20).to_string());
    let pool = |size| {
        let pool = SqlitePoolOptions::new().max_connections(size).acquire_timeout(WAIT_LIMIT);
        pool.idle_timeout(None).max_lifetime(None).test_before_acquire(false)
    };
    // apalis shares the writer, and its commits need not wait for the disk.
    let writer = pool(1).after_release(|connection, _| {
        Box::pin(
            async move { connection.execute("PRAGMA synchronous = NORMAL").await.map(|_| true) },
        )
    });
    Ok(Pools::Sqlite {
        writer: writer.connect_lazy_with(for_writing),
        readers: pool(4).connect_lazy_with(options.read_only(true)),
    })
}

/// Fails if this user may not use a SQLite database's files so. SQLite would not give the cause.
/// No file is opened, because closing it would release the locks that SQLite holds on it.
pub(super) fn require_access(database: &Path, access: Access) -> Result<()> {
    for suffix in ["", "-wal", "-shm"] {
        let file = with_suffix(database, suffix);
        if let Err(cause @ Errno::ACCESS) = rustix::fs::access(&file, access) {
            return Err(Error::invalid(format!("cannot open {}: {cause}", file.display())).help(
                "run ojudge as the owner of the data folder and its files, or use `chown -R`",
            ));
        }
    }
    Ok(())
}

pub(super) fn with_suffix(file: &Path, suffix: &str) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

async fn connect_to_postgres(url: &str) -> Result<PgPool> {
    let options: PgConnectOptions = url
        .parse()
        .map_err(|error| Error::invalid(format!("cannot read the database's URL: {error}")))?;
    // A pool would try again and again, and then report only that its time was up.
    let cause = match tokio::time::timeout(WAIT_LIMIT, options.connect()).await {
        Ok(Ok(connection)) => {
            _ = connection.close().await;
            return Ok(postgres_pool(8).connect_lazy_with(options));
        }
        Ok(Err(sqlx::Error::Database(error))) => error.message().to_owned(),
        Ok(Err(error)) => {
            // sqlx reports a file that it cannot read as a failure of the connection.
            require_readable_files(url)?;
            error.to_string()
        }
        Err(_) => format!("it did not answer within {} s", WAIT_LIMIT.as_secs()),
    };
    let error = Error::system(format!("cannot connect to the database: {cause}"));
    Err(explain_certificate_error(error, "the URL's sslrootcert"))
}

/// A connection is tested before each use, so one that has died meanwhile is replaced.
pub(super) fn postgres_pool(size: u32) -> PgPoolOptions {
    let pool = PgPoolOptions::new().max_connections(size).acquire_timeout(WAIT_LIMIT);
    pool.idle_timeout(Duration::from_secs(120))
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::PoolTimedOut => Self::system("the database failed: it does not answer"),
            sqlx::Error::Database(error) => {
                let failure = Self::system(format!("the database failed: {}", error.message()));
                if error.code().as_deref() != Some(INSUFFICIENT_PRIVILEGE) {
                    return failure;
                }
                failure.help(
                    "`serve` and `grade --database` need the role that owns the tables, which is \
                     the one that restored them if they are from a backup; a worker's role needs \
                     the grants in docs/workers.md",
                )
            }
            error => Self::system(format!("the database failed: {error}")),
        }
    }
}

/// Returns the time as the database stores it, in milliseconds since 1970.
pub fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as i64)
}
