//! The `worker` command.

use super::app::App;
use super::arguments::serve::WorkerArguments;
use super::exit::Exit;
use super::service;
use crate::model::{Error, Result};
use crate::queue::worker::{self, WorkerSettings};
use crate::queue::{Database, create_tables_if_missing, require_current_schema};

pub fn worker(app: &App, arguments: &WorkerArguments) -> Result<Exit> {
    let location = service::database_location(arguments.database.as_deref())?.ok_or_else(|| {
        Error::invalid("a worker needs a database")
            .help("give the URL of the server's PostgreSQL with --database or in OJUDGE_DATABASE")
    })?;
    service::start_logging();
    let engine = service::sandboxed_engine(app)?;
    let slots = engine.slot_count();
    let settings = WorkerSettings { engine, slots, unreadable: service::credential_files() };
    let runtime = service::runtime()?;
    let outcome = runtime.block_on(async {
        let database = Database::connect(&location).await?;
        create_tables_if_missing(&database).await?;
        require_current_schema(&database).await?;
        worker::run(database, settings, service::shutdown_signal()?).await
    });
    runtime.shutdown_background();
    outcome?;
    if app.console.json {
        app.console.document(serde_json::json!({}))?;
    }
    Ok(Exit::Success)
}
