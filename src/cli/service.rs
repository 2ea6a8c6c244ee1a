//! What the commands that use a database share: its URL, the engine, the log and the signals.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;

use signal_hook::consts::{SIGINT, SIGTERM};
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use url::Url;

use super::app::App;
use super::exit::Exit;
use super::log_output::LogOutput;
use crate::judge::{Engine, Job};
use crate::language::Languages;
use crate::model::{Cancellation, Context, Error, Event, Result};
use crate::queue::DatabaseLocation;
use crate::sandbox::SandboxLevel;

const DATABASE_VARIABLE: &str = "OJUDGE_DATABASE";

/// Returns the PostgreSQL database that `--database` or else `OJUDGE_DATABASE` names. No error quotes
/// the URL, so the flag must reach this function as plain text that clap has not checked.
pub fn database_location(flag: Option<&str>) -> Result<Option<DatabaseLocation>> {
    let (source, text) = match (flag, env::var_os(DATABASE_VARIABLE)) {
        (Some(text), _) => ("--database", text.to_owned()),
        (None, Some(text)) if !text.is_empty() => {
            (DATABASE_VARIABLE, text.to_string_lossy().into())
        }
        (None, _) => return Ok(None),
    };
    let url = Url::parse(&text).ok().filter(|url| {
        // An `@` after the host means that a character of the password has ended the host early.
        let is_cut = url.path().contains('@') || url.fragment().is_some();
        matches!(url.scheme(), "postgres" | "postgresql") && url.has_authority() && !is_cut
    });
    let Some(url) = url else {
        return Err(Error::invalid(format!("{source} is not the URL of a PostgreSQL database"))
            .help("write it like postgres://USER@HOST/DATABASE; in a password, `/`, `?` and `#` are %2F, %3F and %23"));
    };
    let has_password = url.password().is_some()
        || url.query_pairs().any(|(key, _)| key.to_lowercase().contains("password"));
    if has_password && flag.is_some() {
        return Err(Error::invalid(
            "--database must not hold a password, because other processes can see command lines",
        )
        .help("put the URL in OJUDGE_DATABASE, or the password in PGPASSWORD or ~/.pgpass"));
    }
    Ok(Some(DatabaseLocation::Postgres(text)))
}

/// Returns the files outside the user's home that may hold the database's password or key.
pub fn credential_files() -> Vec<PathBuf> {
    ["PGPASSFILE", "PGSSLKEY"].into_iter().filter_map(env::var_os).map(PathBuf::from).collect()
}

/// Sends the log to stderr, as one JSON object to a line.
pub fn start_logging() {
    let format = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
    // Libraries may log statements, or parts of the database's URL.
    let only_ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::INFO);
    let output = format.with_writer(|| LogOutput).log_internal_errors(false);
    _ = tracing_subscriber::registry().with(output).with(only_ours).try_init();
    std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "ojudge has a bug")));
}

/// Creates the engine for programs that come from other people, and checks that its sandbox works.
pub fn sandboxed_engine(app: &App) -> Result<Arc<Engine>> {
    let engine = app.new_engine();
    let job = logged_job(&engine)?;
    if job.sandbox_level()? == SandboxLevel::None {
        return Err(Error::invalid("a server or a worker cannot run with `--sandbox none`")
            .help("it runs other people's programs; `ojudge doctor` says which levels work here"));
    }
    job.languages()?;
    for warning in Languages::user_file_warnings() {
        job.emit(Event::warning(warning));
    }
    Ok(engine)
}

/// Returns a job whose notes and warnings go to the log.
pub fn logged_job(engine: &Arc<Engine>) -> Result<Job> {
    let log = |event| match event {
        Event::Note { message } => tracing::info!("{message}"),
        Event::Warning { diagnostic } => tracing::warn!("{diagnostic}"),
        _ => {}
    };
    Ok(Job::new(engine.clone(), Cancellation::new()?, Arc::new(log)))
}

/// Starts the runtime. Its threads only pass data along, so a few are enough for any machine.
pub fn runtime() -> Result<Runtime> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).clamp(2, 4);
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    // Judging gets as much stack as it has on the main thread of `ojudge run`.
    builder.worker_threads(threads).thread_stack_size(8 << 20).enable_all();
    builder.build().or_system_error(|| "cannot start threads")
}

/// Returns a future that completes at the first SIGTERM or Ctrl-C. A second one ends the process at
/// once. It must be called within the runtime.
pub fn shutdown_signal() -> Result<impl Future<Output = ()> + Send + 'static> {
    let catch = |number| signal(SignalKind::from_raw(number));
    let mut terminate = catch(SIGTERM).or_system_error(|| "cannot catch signals")?;
    let mut interrupt = catch(SIGINT).or_system_error(|| "cannot catch signals")?;
    let (sender, receiver) = tokio::sync::oneshot::channel();
    tokio::spawn(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        _ = sender.send(());
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        signal_hook::low_level::exit(Exit::Interrupted as i32)
    });
    Ok(async { _ = receiver.await })
}
