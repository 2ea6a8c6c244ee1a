//! Calls the function for the command that the user gave.

use std::path::Path;
use std::sync::Arc;

use clap::CommandFactory;
use clap_complete::Shell;

use super::app::App;
use super::arguments::{Arguments, Command};
use super::console::Console;
use super::exit::Exit;
use super::{
    exec, export, grade, harden, inspect, listen, one_input, problem_sets, run, stress, watch,
};
use crate::model::{Error, Result};
use crate::problem::schema;
use crate::report::{json, terminal};
use crate::workflow::init;

pub fn dispatch(arguments: Arguments, console: Arc<Console>) -> Result<Exit> {
    if arguments.common.slots == Some(0) && !matches!(arguments.command, Command::Serve(_)) {
        return Err(Error::invalid("--jobs must be at least 1").help("only `serve` can take 0"));
    }
    let app = &App::new(arguments.common, console);
    match arguments.command {
        Command::Run(arguments) if arguments.watch => watch::watch(app, &arguments),
        Command::Run(arguments) => run::run(app, arguments),
        #[cfg(feature = "server")]
        Command::Submit(arguments) => super::submit::submit(app, arguments),
        #[cfg(not(feature = "server"))]
        Command::Submit(_) => {
            Err(crate::model::Error::invalid("this build of ojudge has no `submit`")
                .help("build it with the default Cargo feature `server`"))
        }
        Command::Listen(arguments) => listen::listen(app, &arguments),
        Command::Exec(arguments) => exec::exec(app, &arguments),
        Command::Generate(arguments) => problem_sets::generate(app, &arguments),
        Command::Verify(arguments) => problem_sets::verify(app, &arguments),
        Command::Solve(arguments) => one_input::solve(app, &arguments),
        Command::Check(arguments) => one_input::check(app, &arguments),
        Command::Stress(arguments) => stress::stress(app, &arguments),
        Command::Harden(arguments) => harden::harden(app, &arguments),
        Command::Grade(arguments) => grade::grade(app, &arguments),
        Command::Export(arguments) => export::export(app, &arguments),
        Command::Autograde(arguments) => export::autograde(app, &arguments),
        #[cfg(feature = "server")]
        Command::Serve(arguments) => super::serve::serve(app, &arguments),
        #[cfg(not(feature = "server"))]
        Command::Serve(_) => Err(Error::invalid("this build of ojudge has no `serve`")
            .help("build it with the default Cargo feature `server`")),
        #[cfg(feature = "server")]
        Command::Worker(arguments) => super::worker::worker(app, &arguments),
        #[cfg(not(feature = "server"))]
        Command::Worker(_) => {
            Err(crate::model::Error::invalid("this build of ojudge has no `worker`")
                .help("build it with the default Cargo feature `server`"))
        }
        #[cfg(feature = "server")]
        Command::Backup(arguments) => super::backup::backup(app, &arguments),
        #[cfg(not(feature = "server"))]
        Command::Backup(_) => Err(Error::invalid("this build of ojudge has no `backup`")
            .help("build it with the default Cargo feature `server`")),
        Command::Doctor => inspect::doctor(app),
        Command::List => inspect::list(app),
        Command::Show { problem, html } => inspect::show(app, &problem, html.as_deref()),
        Command::Init { folder, kind } => init_problem(&app.console, &folder, &kind),
        Command::Schema => print_schema(&app.console),
        Command::Completions { shell } => print_completions(&app.console, shell),
    }
}

fn init_problem(console: &Console, folder: &Path, kind: &str) -> Result<Exit> {
    let files = init::init(folder, kind)?;
    console
        .report(|| terminal::initialised(folder, &files), || json::initialised(folder, &files))?;
    Ok(Exit::Success)
}

fn print_schema(console: &Console) -> Result<Exit> {
    console.bytes(&format!("{:#}\n", schema().as_value()).as_str().into())?;
    Ok(Exit::Success)
}

fn print_completions(console: &Console, shell: Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "ojudge", &mut script);
    if console.json {
        console.document(json::script(&script))?;
    } else {
        console.bytes(&script.into())?;
    }
    Ok(Exit::Success)
}
