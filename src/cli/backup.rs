//! The `backup` command.

use serde_json::json;

use super::app::App;
use super::arguments::serve::BackupArguments;
use super::data_folder::DATABASE_FILE;
use super::exit::Exit;
use super::interrupt::cancel_on_interrupt;
use super::service;
use crate::model::units::show_size;
use crate::model::{Error, Result, printable_path};
use crate::queue::backup::back_up;
use crate::queue::until_cancelled;

const FOR_POSTGRESQL: &str = "to back up PostgreSQL, use `pg_dump --format=custom --file=FILE URL`";

pub fn backup(app: &App, arguments: &BackupArguments) -> Result<Exit> {
    let BackupArguments { data, out, database } = arguments;
    if database.is_some() {
        return Err(Error::invalid("`backup` copies only a SQLite database").help(FOR_POSTGRESQL));
    }
    let file = data.join(DATABASE_FILE);
    if let Ok(false) = file.try_exists() {
        return Err(Error::invalid(format!("{} has no database", data.display()))
            .help(format!("name the server's data folder with --data; {FOR_POSTGRESQL}")));
    }
    if std::env::var_os("OJUDGE_DATABASE").is_some_and(|url| !url.is_empty()) {
        app.note(format!(
            "this copies {}, and not the database in OJUDGE_DATABASE; {FOR_POSTGRESQL}",
            file.display()
        ));
    }
    let cancellation = cancel_on_interrupt(app.console.clone())?;
    let runtime = service::runtime()?;
    let copied = runtime.block_on(async {
        tokio::select! {
            copied = back_up(&file, out) => copied,
            () = until_cancelled(&cancellation) => Err(Error::Cancelled),
        }
    });
    let bytes = copied?;
    app.console.report(
        || format!("wrote {} ({}), and checked it\n", printable_path(out), show_size(bytes)),
        || json!({"out": out.to_string_lossy(), "bytes": bytes}),
    )?;
    Ok(Exit::Success)
}
