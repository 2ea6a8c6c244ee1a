//! The command `serve`: it starts the HTTP server, and a worker in the same process.

use std::io::ErrorKind;
use std::net::TcpListener;

use futures_util::FutureExt;
use rustix::process::{Resource, getrlimit};
use tokio::runtime::Runtime;

use super::app::App;
use super::arguments::serve::{LimitFlags, ServeArguments};
use super::data_folder::{DATABASE_FILE, DataFolder};
use super::exit::Exit;
use super::serve_greeting::{greet, show_new_password};
use super::serve_guide::guide;
use super::service;
use crate::model::{Cancellation, Context, Error, Result};
use crate::queue::problems::{ProblemPaths, load_at_start};
use crate::queue::worker::{self, WorkerSettings};
use crate::queue::{
    Database, DatabaseLocation, languages, migrate, query, require_current_schema, wait_for_upgrade,
};
use crate::server::accounts::{self, AdminToken};
use crate::server::{self, AppState, ProblemSources, ServerLimits, ServerSettings, ServerState};

/// An admin token that is shorter than this gets a warning.
const STRONG_TOKEN_LENGTH: usize = 16;
/// The file descriptors that connections must leave for the database and the judging.
const RESERVED_DESCRIPTORS: u64 = 1024;

pub fn serve(app: &App, arguments: &ServeArguments) -> Result<Exit> {
    let postgres = service::database_location(arguments.database.as_deref())?;
    service::start_logging();
    let runtime = service::runtime()?;
    let outcome = if arguments.reset_admin {
        runtime.block_on(reset_admin(app, arguments, postgres))
    } else {
        start_and_serve(app, arguments, postgres, &runtime)
    };
    runtime.shutdown_background();
    outcome.map(|()| Exit::Success)
}

fn start_and_serve(
    app: &App,
    arguments: &ServeArguments,
    postgres: Option<DatabaseLocation>,
    runtime: &Runtime,
) -> Result<()> {
    // What can be refused at once is checked before anything is stored.
    let (settings, limits) = (settings(arguments)?, limits(&arguments.limits));
    let engine = service::sandboxed_engine(app)?;
    let slots = app.common.slots.unwrap_or_else(|| engine.slot_count());
    let job = service::logged_job(&engine)?;
    let stop = job.cancellation().clone();
    let signal = runtime.block_on(async { service::shutdown_signal() })?;
    runtime.spawn(signal.map(move |()| stop.cancel()));
    let paths = ProblemPaths::new(&arguments.paths, app.common.problems_folder.as_deref())?;
    let mut unreadable = paths.unreadable(&job)?;
    let listener = listen(&arguments.listen)?;

    // The folder stays locked until this function returns.
    let (location, data_folder) = match postgres {
        Some(location) => (location, None),
        None => {
            let folder = DataFolder::open(&arguments.data)?;
            (DatabaseLocation::Sqlite(folder.database_file()), Some(folder))
        }
    };
    unreadable.extend(arguments.data.canonicalize());
    unreadable.extend(service::credential_files());
    let database = runtime.block_on(Database::connect(&location))?;
    runtime.block_on(migrate(&database))?;
    languages::offer(&job, &database, runtime.handle(), &arguments.languages, slots > 0)?;
    let loaded = load_at_start(&job, &database, runtime.handle(), &paths, &unreadable)?;

    let stop = job.cancellation().clone();
    let problems = ProblemSources { job, paths, unreadable: unreadable.clone() };
    let worker = (slots > 0).then_some(WorkerSettings { engine, slots, unreadable });
    runtime.block_on(async {
        let state = ServerState::new(database.clone(), problems, settings, limits).await?;
        let cannot_listen = || format!("cannot listen on {}", arguments.listen);
        let listener =
            tokio::net::TcpListener::from_std(listener).or_system_error(cannot_listen)?;
        let address = listener.local_addr().or_system_error(cannot_listen)?;
        let url = format!("http://{address}");
        let guide = guide(address, &loaded, &server::list_contests(&database).await?);
        // This comes last, so that no failure can lose the password before it is shown.
        let password = accounts::create_first_admin(&database).await?;
        greet(&app.console, &url, &guide, password.as_deref(), &arguments.data)?;
        tracing::info!(url, slots, "the server is ready");
        run_until_stopped(listener, state, database.clone(), worker, stop).await?;
        if data_folder.is_some() {
            // People copy the one file of a stopped server, so it should hold everything.
            if let Err(error) = query("PRAGMA wal_checkpoint(TRUNCATE)").execute(&database).await {
                tracing::warn!(%error, "the latest changes are only in the file that ends in -wal");
            }
        }
        Ok(())
    })
}

async fn run_until_stopped(
    listener: tokio::net::TcpListener,
    state: AppState,
    database: Database,
    worker: Option<WorkerSettings>,
    stop: Cancellation,
) -> Result<()> {
    let to_stop = state.clone();
    tokio::task::spawn_blocking(move || {
        stop.wait();
        tracing::info!("the server is stopping");
        to_stop.stop();
    });
    let http = tokio::spawn(server::serve(listener, state.clone()));
    let judging = async {
        let Some(settings) = worker else {
            // A worker would notice an upgrade by itself.
            return tokio::select! {
                () = state.stopping() => Ok(()),
                error = wait_for_upgrade(&database) => {
                    tracing::error!(%error, "the server stops");
                    state.stop();
                    Err(error)
                }
            };
        };
        let ended = tokio::spawn(worker::run(database, settings, state.stopping())).await;
        // A server without its worker would go on taking submissions that nobody judges.
        state.stop();
        let outcome = ended.or_system_error(|| "the worker crashed").flatten();
        outcome
            .inspect_err(|error| tracing::error!(%error, "the worker failed, so the server stops"))
    };
    let serving = async {
        let ended = http.await;
        state.stop();
        ended.or_system_error(|| "the server crashed")
    };
    let (judged, served) = tokio::join!(judging, serving);
    judged.and(served)
}

fn listen(address: &str) -> Result<TcpListener> {
    let listener = TcpListener::bind(address).map_err(|error| {
        let help = match error.kind() {
            ErrorKind::AddrInUse => {
                "stop the program that uses the port, or name another with --listen"
            }
            ErrorKind::PermissionDenied => "use a port from 1024 up, behind a reverse proxy",
            _ => {
                "give an address of this machine and a port, such as 127.0.0.1:8420 or 0.0.0.0:8420"
            }
        };
        Error::invalid(format!("cannot listen on {address}: {error}")).help(help)
    })?;
    listener.set_nonblocking(true).or_system_error(|| format!("cannot listen on {address}"))?;
    // The standard library lets only 128 connections wait, and a class can open more at once.
    _ = rustix::net::listen(&listener, 4096);
    Ok(listener)
}

fn settings(arguments: &ServeArguments) -> Result<ServerSettings> {
    let mut trusted_proxies = Vec::new();
    for text in &arguments.trusted_proxies {
        let wrong = |cause| Error::invalid(format!("--trusted-proxy {text}: {cause}"));
        trusted_proxies.push(text.trim().parse().map_err(wrong)?);
    }
    Ok(ServerSettings {
        judge0: arguments.judge0,
        judge0_no_token: arguments.judge0_no_token,
        judge0_keep: arguments.judge0_keep,
        trusted_proxies,
        admin_token: admin_token()?,
    })
}

fn admin_token() -> Result<Option<AdminToken>> {
    let variable = std::env::var_os("OJUDGE_ADMIN_TOKEN").unwrap_or_default();
    let variable = variable.to_string_lossy();
    let token = variable.trim();
    if token.is_empty() {
        return Ok(None);
    }
    if token.len() < STRONG_TOKEN_LENGTH {
        tracing::warn!("OJUDGE_ADMIN_TOKEN is short enough to guess; try `openssl rand -hex 32`");
    }
    AdminToken::new(token).map(Some)
}

fn limits(flags: &LimitFlags) -> ServerLimits {
    let descriptors = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    let possible = descriptors - RESERVED_DESCRIPTORS.min(descriptors / 2);
    let connections = possible.min(flags.max_connections.get().into());
    if connections < flags.max_connections.get().into() {
        tracing::warn!(
            connections,
            "the limit on open files (`ulimit -n`) allows fewer connections"
        );
    }
    ServerLimits {
        request_size: flags.max_request,
        source_size: flags.max_source,
        backlog: flags.max_backlog.get() as usize,
        requests_per_minute: flags.request_rate,
        logins_per_minute: flags.login_rate,
        connections: connections as usize,
        header_timeout: flags.header_timeout,
        body_timeout: flags.body_timeout,
    }
}

/// Whoever can open the database may do this, so it is the way back in after a lost password.
async fn reset_admin(
    app: &App,
    arguments: &ServeArguments,
    postgres: Option<DatabaseLocation>,
) -> Result<()> {
    let file = arguments.data.join(DATABASE_FILE);
    let location = match postgres {
        Some(location) => location,
        None if file.exists() => DatabaseLocation::Sqlite(file),
        None => {
            return Err(Error::invalid(format!("there is no database at {}", file.display()))
                .help("give the --data or the --database that the server uses"));
        }
    };
    let database = Database::connect(&location).await?;
    require_current_schema(&database).await?;
    let admin = accounts::find_user(&database, accounts::FIRST_ADMIN).await?;
    let admin = admin.ok_or_else(|| {
        Error::invalid("there is no user `admin` yet").help("start the server, which makes it")
    })?;
    accounts::enable_user(&database, &admin).await?;
    let credentials = accounts::reset_credentials(&database, admin).await?;
    show_new_password(&app.console, &credentials.password, &arguments.data)
}
