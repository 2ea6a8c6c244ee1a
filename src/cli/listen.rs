//! The command `listen`.

use anstream::adapter::strip_str;
use parking_lot::Mutex;

use super::app::App;
use super::arguments::listen::ListenArguments;
use super::exit::Exit;
use super::interrupt::cancel_on_interrupt;
use crate::model::{Diagnostic, Event, Result, printable_path};
use crate::report::{json, terminal};
use crate::workflow::listen::{
    Inbox, Listeners, Notice, Received, Templates, is_default_port, receive_problems,
};

pub fn listen(app: &App, arguments: &ListenArguments) -> Result<Exit> {
    let cancellation = cancel_on_interrupt(app.console.clone())?;
    let templates = Templates::new(arguments.template.clone())?;
    let listeners = Listeners::open(arguments.port)?;
    let notes = notes_on_setup(&listeners, &templates);
    let template_paths = templates.paths();
    let inbox = Inbox::open(&arguments.folder, templates)?;

    let url = format!("http://localhost:{}", listeners.port);
    app.console.report(
        || terminal::listening(&url, &arguments.folder, &template_paths),
        || json::listening(&url, listeners.port, &arguments.folder),
    )?;
    for note in notes {
        app.note(note);
    }

    // A page can send the same request in a loop, which must not fill the terminal.
    let last_refusal = Mutex::new(None);
    receive_problems(&listeners, inbox, &cancellation, |notice| {
        let previous_refusal = last_refusal.lock().take();
        match notice {
            Notice::Received(problem) => show_received(app, &problem),
            Notice::Failed(error) => app.console.error(&error),
            Notice::Unreadable(reason) => warn_of_refusal(app, &reason),
            Notice::Forbidden(reason) => {
                if previous_refusal.as_ref() != Some(&reason) {
                    warn_of_refusal(app, &reason);
                }
                *last_refusal.lock() = Some(reason);
            }
        }
    })?;
    Ok(Exit::Interrupted)
}

fn notes_on_setup(listeners: &Listeners, templates: &Templates) -> Vec<String> {
    let mut notes = Vec::new();
    for port in &listeners.busy_ports {
        notes.push(format!(
            "port {port} is in use, perhaps by another `ojudge listen`, which gets the problems too"
        ));
    }
    if !is_default_port(listeners.port) {
        notes.push("add this port to the custom ports in the extension's options".into());
    }
    if templates.paths().is_empty() {
        let folder = templates.folder.as_ref().map_or("~/.config/ojudge".into(), printable_path);
        notes.push(format!(
            "to start each problem from a template, save one such as {folder}/template.cpp"
        ));
    }
    notes
}

fn warn_of_refusal(app: &App, reason: &str) {
    (app.events)(Event::warning(Diagnostic::new(format!("refused a request: {reason}"))));
}

fn show_received(app: &App, problem: &Received) {
    let line = terminal::received(problem);
    // The one JSON document has been printed, so the line goes to stderr.
    if app.console.json {
        app.note(strip_str(&line).to_string());
    } else if let Err(error) = app.console.text(&line) {
        app.console.error(&error);
    }
    for note in &problem.notes {
        app.note(format!("{}: {note}", printable_path(&problem.folder)));
    }
}
