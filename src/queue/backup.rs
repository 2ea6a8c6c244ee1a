//! Copies a SQLite database while a server may be writing to it.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::Access;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Connection, SqliteConnection};

use super::database::require_access;
use super::schema::MIGRATIONS_TABLE;
use crate::model::{Context, Error, Result};
use crate::storage::{UNFINISHED_PREFIX, remove_unfinished_files};

/// SQLite keeps parts of a database in files whose names are the database's with these endings.
const SIDE_FILE_ENDINGS: [&str; 3] = ["-wal", "-shm", "-journal"];
/// A reader only has to wait while a server creates the database, or recovers it after a crash.
const WAIT_LIMIT: Duration = Duration::from_secs(30);

/// Writes the database in the file `database`, as it is at one moment, to `out`. Returns the size of
/// the copy. `out` is replaced in one step, and only once the copy has been checked and is on disk.
pub async fn back_up(database: &Path, out: &Path) -> Result<u64> {
    let database =
        database.canonicalize().or_invalid(|| format!("cannot open {}", database.display()))?;
    require_access(&database, Access::READ_OK)?;
    let cannot_write = || format!("cannot write {}", out.display());
    let (folder, out) = resolve_destination(&database, out)?;
    let mut source =
        open_read_only(&database).await.map_err(|error| cannot_read(&database, error))?;
    require_our_tables(&mut source, &database).await?;

    remove_unfinished_files(&folder);
    // Only its owner can read a temporary file, and the backup keeps those permissions.
    let copy = tempfile::Builder::new().prefix(UNFINISHED_PREFIX).tempfile_in(&folder);
    let copy = copy.or_system_error(cannot_write)?;
    // The lock tells other processes that the file has not been abandoned.
    _ = copy.as_file().try_lock();
    // This reads in one transaction, which includes the write-ahead log and holds up no writer.
    let copied =
        sqlx::query("VACUUM INTO $1").bind(text_of(copy.path())?).execute(&mut source).await;
    _ = source.close().await;
    copied.map_err(|error| Error::system(format!("cannot copy the database: {error}")))?;
    check(copy.path()).await?;

    copy.as_file().sync_all().or_system_error(cannot_write)?;
    let copy = copy.persist(&out).or_system_error(cannot_write)?;
    File::open(&folder).and_then(|folder| folder.sync_all()).or_system_error(cannot_write)?;
    Ok(copy.metadata().or_system_error(cannot_write)?.len())
}

/// Returns the real path of the folder of `out`, and that of `out` in it. It fails if writing there
/// would harm a database, or replace something other than a file.
fn resolve_destination(database: &Path, out: &Path) -> Result<(PathBuf, PathBuf)> {
    let shown = out.display();
    let is_no_file = out.metadata().is_ok_and(|found| !found.is_file())
        || out.as_os_str().as_encoded_bytes().ends_with(b"/");
    let Some(name) = out.file_name().filter(|_| !is_no_file) else {
        return Err(Error::invalid(format!("--out names a file, and {shown} is not one")));
    };
    // The folder of a bare file name is the empty path.
    let folder = Path::new(".").join(out.parent().unwrap_or(Path::new("")));
    let folder =
        folder.canonicalize().or_invalid(|| format!("cannot open the folder of {shown}"))?;
    // A link is followed, so that the backup goes where the link leads.
    let out = folder.join(name);
    let out = out.canonicalize().unwrap_or(out);

    let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
    if side_files(database).any(|path| path == out) || identity(&out) == identity(database) {
        return Err(Error::invalid(format!("{shown} is part of the database itself"))
            .help("name another file with --out"));
    }
    // SQLite would apply that file to the backup when it is next opened, and so damage it.
    if let Some(side_file) = side_files(&out).find(|path| path.exists()) {
        let side_file = side_file.display();
        return Err(Error::invalid(format!(
            "{side_file} exists, so {shown} may be a database in use"
        ))
        .help("name another file with --out"));
    }
    Ok((out.parent().map_or(folder, PathBuf::from), out))
}

fn side_files(database: &Path) -> impl Iterator<Item = PathBuf> {
    SIDE_FILE_ENDINGS.into_iter().map(move |ending| {
        let mut name = OsString::from(database);
        name.push(ending);
        name.into()
    })
}

fn text_of(path: &Path) -> Result<&str> {
    let message = || format!("SQLite needs a path in UTF-8, and {} is not", path.display());
    path.to_str().ok_or_else(|| Error::invalid(message()))
}

async fn open_read_only(file: &Path) -> sqlx::Result<SqliteConnection> {
    let options =
        SqliteConnectOptions::new().filename(file).read_only(true).busy_timeout(WAIT_LIMIT);
    SqliteConnection::connect_with(&options).await
}

fn cannot_read(database: &Path, error: sqlx::Error) -> Error {
    Error::system(format!("cannot read {}: {error}", database.display()))
}

/// The version of the schema does not matter, because nothing in the tables is interpreted.
async fn require_our_tables(source: &mut SqliteConnection, database: &Path) -> Result<()> {
    let sql = "SELECT name FROM sqlite_schema WHERE name = $1";
    let found = sqlx::query(sql).bind(MIGRATIONS_TABLE).fetch_optional(source).await;
    match found.map_err(|error| cannot_read(database, error))? {
        Some(_) => Ok(()),
        None => Err(Error::invalid(format!("{} is not a database of ojudge", database.display()))),
    }
}

async fn check(copy: &Path) -> Result<()> {
    let failed = |cause: String| Error::system(format!("the copy failed its check: {cause}"));
    let find_faults = async {
        let mut connection = open_read_only(copy).await?;
        let sql = "PRAGMA integrity_check(3)";
        let report: Vec<String> = sqlx::query_scalar(sql).fetch_all(&mut connection).await?;
        connection.close().await?;
        Ok::<_, sqlx::Error>(report)
    };
    let report = find_faults.await.map_err(|error| failed(error.to_string()))?;
    if report == ["ok"] { Ok(()) } else { Err(failed(report.join("; "))) }
}
