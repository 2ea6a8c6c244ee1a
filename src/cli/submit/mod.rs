//! The `submit` command, which has a server judge a submission.

mod client;
mod files;
mod report;

use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::app::App;
use super::arguments::serve::SubmitArguments;
use super::exit::Exit;
use super::interrupt::cancel_on_interrupt;
use crate::model::{Context, Error, Event, EventSink, Result};
use crate::report::terminal::Verbosity;
use client::Client;

/// A server that is busy or is stopping answers without waiting. It is then asked this often.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// The user is told if the submission has not been started after this long.
const LONG_WAIT: Duration = Duration::from_secs(5);

pub fn submit(app: &App, arguments: SubmitArguments) -> Result<Exit> {
    let SubmitArguments { problem, submission: path, contest, language, samples, verbose } =
        arguments;
    let mut client = Client::from_environment(app.events.clone())?;
    path.metadata().or_invalid(|| format!("cannot open {}", path.display()))?;
    // A file in a folder may be named after the problem, but not after its contest.
    let name = problem.rsplit('/').next().unwrap_or_default();
    let upload = files::collect(&path, language, name, &app.events)?;
    cancel_on_interrupt(app.console.clone())?;

    let mut request =
        json!({"problem": problem, "language": upload.language, "files": upload.files});
    if samples {
        request["samples_only"] = true.into();
    }
    if let Some(contest) = contest {
        request["contest"] = contest.into();
    }
    let Some(id) = client.post("/submissions", &request)?["id"].as_i64() else {
        return Err(Error::system("the server's reply names no submission"));
    };
    app.note(format!("the server has taken it as submission {id}"));
    note_if_still_queued(client.clone(), id, app.events.clone());
    let mut submission = wait_until_done(&mut client, id, !app.console.json).map_err(|error| {
        error.help(format!("submission {id} is stored and will be judged, so do not send it again"))
    })?;

    let hides_tests = submission["hides_tests"] == true && !samples;
    let mut result = submission["result"].take();
    let document = report::read(&result)?;
    let exit = document.verdict.0.into();
    let verbosity = if verbose { Verbosity::Full } else { Verbosity::Brief };
    result["submission_id"] = id.into();
    app.console.report(
        || report::text(document, path.display().to_string(), hides_tests, verbosity),
        || app.console.with_warnings(result),
    )?;
    Ok(exit)
}

/// It asks on a thread of its own, because the server holds the request for the result much longer.
fn note_if_still_queued(client: Client, id: i64, events: EventSink) {
    thread::spawn(move || {
        thread::sleep(LONG_WAIT);
        let submission = client.try_get(&format!("/submissions/{id}")).unwrap_or_default();
        if submission["state"] == "queued" {
            events(Event::note(format!(
                "submission {id} is still queued, as no worker is free; \
                 it stays queued if you stop waiting with Ctrl-C"
            )));
        }
    });
}

fn wait_until_done(client: &mut Client, id: i64, wants_details: bool) -> Result<Value> {
    loop {
        let asked_at = Instant::now();
        let route = format!("/submissions/{id}?wait=true&details={wants_details}");
        let submission = client.get(&route)?;
        if submission["state"] == "done" {
            return Ok(submission);
        }
        thread::sleep(POLL_INTERVAL.saturating_sub(asked_at.elapsed()));
    }
}
