//! Starts, cancels and reports the runs, as the files change.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::judging::{Judging, RunRequest};
use super::message::Message;
use super::snapshot::{Snapshot, is_stream};
use crate::cli::app::App;
use crate::cli::arguments::run::RunArguments;
use crate::cli::run::{chosen_tests, judge_options, named_submission, report};
use crate::judge::Job;
use crate::language::Languages;
use crate::model::{
    Cancellation, Error, Event, Result, SubmissionResult, TestResult, Verdict, from_current_folder,
};
use crate::problem::Problem;
use crate::program::{FileStamp, PostponedWork};
use crate::report::{json, terminal};
use crate::workflow::run::RunTests;
use crate::workflow::watch::{Change, ChangeTracker};

/// The files are also compared this often, as some file systems report no changes.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// A failed test is shown by itself if the run has not ended this long after it.
const EARLY_REPORT_DELAY: Duration = Duration::from_millis(100);

pub struct Session<'a> {
    app: &'a App,
    arguments: &'a RunArguments,
    /// It lasts until `languages.yaml` changes, because the engine remembers that file.
    job: Job,
    languages_stamp: Option<FileStamp>,
    sender: Sender<Message>,
    postponed: Sender<(Job, PostponedWork)>,
    tracker: ChangeTracker,
    /// The remarks of the latest `Snapshot`.
    remarks: Vec<String>,
    run_count: u64,
    judging: Option<Judging>,
    /// The name of the test that failed last.
    failed_test: Option<String>,
    has_current_run_failed: bool,
    /// The first failure of the current run, and when to show it.
    early_failure: Option<(Instant, Box<TestResult>)>,
    /// The test of `--input`, if that can be read only once.
    streamed_input: Option<RunTests>,
}

impl<'a> Session<'a> {
    pub fn new(
        app: &'a App,
        arguments: &'a RunArguments,
        stop: Cancellation,
        sender: Sender<Message>,
        postponed: Sender<(Job, PostponedWork)>,
    ) -> Self {
        let changes = sender.clone();
        let listener = move |change| _ = changes.send(Message::Changed(change));
        Self {
            app,
            arguments,
            languages_stamp: languages_stamp(),
            job: Job::new(app.new_engine(), stop, app.events.clone()),
            sender,
            postponed,
            tracker: ChangeTracker::new(listener, app.events.clone()),
            remarks: Vec::new(),
            run_count: 0,
            judging: None,
            failed_test: None,
            has_current_run_failed: false,
            early_failure: None,
            streamed_input: None,
        }
    }

    /// Handles messages until the user ends the command.
    pub fn run(mut self, messages: &Receiver<Message>) -> Result<()> {
        self.reload()?;
        let mut next_poll = Instant::now() + POLL_INTERVAL;
        loop {
            let due = self.tracker.pending.due();
            let early_report = self.early_failure.as_ref().map(|(time, _)| *time);
            let wake = early_report.into_iter().fold(due.unwrap_or(next_poll), Instant::min);
            let message = messages.recv_timeout(wake.saturating_duration_since(Instant::now()));
            self.job.cancellation().check()?;
            match message {
                Ok(Message::Stop) => return Ok(()),
                Ok(Message::Changed(change)) => self.note_change(change)?,
                Ok(
                    Message::Built { run }
                    | Message::TestFailed { run, .. }
                    | Message::Finished { run, .. },
                ) if self.judging.is_none() || run != self.run_count => {}
                Ok(Message::Built { .. }) => self.watch_headers(BTreeSet::new())?,
                Ok(Message::TestFailed { test, .. }) => self.note_failure(test),
                Ok(Message::Finished { result, .. }) => self.finish_run(*result)?,
                Err(_) if Some(wake) == early_report => {
                    if let Some((_, test)) = self.early_failure.take() {
                        self.app.console.text_above_progress(&terminal::early_failure(&test))?;
                    }
                }
                Err(_) if due.is_some() => self.reload()?,
                Err(_) => {
                    next_poll = Instant::now() + POLL_INTERVAL;
                    if let Some(change) = self.tracker.poll() {
                        self.note_change(change)?;
                    }
                }
            }
        }
    }

    fn note_change(&mut self, change: Change) -> Result<()> {
        if self.tracker.note(change) { self.cancel_run() } else { Ok(()) }
    }

    fn note_failure(&mut self, test: Box<TestResult>) {
        if !self.has_current_run_failed {
            self.has_current_run_failed = true;
            self.failed_test = Some(test.name.clone());
            self.early_failure = Some((Instant::now() + EARLY_REPORT_DELAY, test));
        }
    }

    /// Loads everything again, and starts a run if anything that it depends on has changed.
    fn reload(&mut self) -> Result<()> {
        let pending = self.tracker.take_pending();
        if self.languages_stamp != languages_stamp() {
            self.languages_stamp = languages_stamp();
            let stop = self.job.cancellation().clone();
            self.job = Job::new(self.app.new_engine(), stop, self.app.events.clone());
        }
        let before = std::mem::take(&mut self.tracker.files);
        let (problem, events, remarks) = loop {
            let snapshot = Snapshot::load(self.app, self.arguments, self.job.languages().ok());
            let remarks = snapshot.remarks();
            self.tracker.files = snapshot.files;
            if snapshot.problem.is_err() {
                // The error may be that one of these is missing.
                before.paths().for_each(|path| self.tracker.files.add_file(path));
            }
            // A file in a folder that was not yet watched may have changed since it was read.
            if !self.tracker.watch_folders() {
                break (snapshot.problem, snapshot.events, remarks);
            }
            self.job.cancellation().check()?;
        };
        let cause = pending.last_file().or(self.tracker.files.first_difference(&before));
        let cause = cause.map(from_current_folder);
        let has_changed = cause.is_some() || remarks != self.remarks;
        self.remarks = remarks;
        if !has_changed && self.run_count > 0 {
            return Ok(());
        }

        self.cancel_run()?;
        self.run_count += 1;
        let cause = cause.filter(|_| self.run_count > 1);
        self.app.console.text(&terminal::run_heading(self.run_count, cause.as_deref()))?;
        let warnings = Languages::user_file_warnings().into_iter().map(Event::warning);
        warnings.chain(events).for_each(|event| self.job.emit(event));
        match problem.and_then(|problem| self.start_run(problem)) {
            Ok(()) => Ok(()),
            Err(error) => self.end_report(Some(error)),
        }
    }

    fn start_run(&mut self, problem: Problem) -> Result<()> {
        self.app.show_warnings(&problem);
        let tests = match &self.streamed_input {
            Some(tests) => tests.clone(),
            None => chosen_tests(self.arguments, &problem)?,
        };
        if self.arguments.input.as_deref().is_some_and(is_stream) {
            self.streamed_input = Some(tests.clone());
        }
        let request = RunRequest {
            number: self.run_count,
            problem,
            submission: named_submission(self.arguments)?,
            tests,
            options: judge_options(self.app, self.arguments),
            first_test: self.failed_test.clone(),
        };
        self.has_current_run_failed = false;
        self.judging = Some(Judging::start(&self.job, request, self.sender.clone())?);
        Ok(())
    }

    fn cancel_run(&mut self) -> Result<()> {
        let Some(judging) = self.judging.take() else { return Ok(()) };
        let notes = judging.notes.clone();
        drop(judging);
        self.early_failure = None;
        // Somebody who saves more often than a build takes would otherwise never get quick builds.
        self.queue(notes.take_postponed());
        self.app.console.start_next_document();
        self.app.console.text(&terminal::run_cancelled())
    }

    fn finish_run(&mut self, result: Result<SubmissionResult>) -> Result<()> {
        match &result {
            Ok(result) if result.verdict != Verdict::CompileError => {
                self.failed_test = result.deciding_test().map(|test| test.name.clone());
            }
            // The compiler may have stopped before it came to some of the earlier headers.
            _ => self.watch_headers(self.tracker.headers())?,
        }
        let Some(judging) = self.judging.take() else { return Ok(()) };
        self.early_failure = None;
        let Judging { submission, is_interactive, .. } = &judging;
        let reported = result.and_then(|result| {
            report(self.app, self.arguments, submission, &result, *is_interactive)
        });
        self.end_report(reported.err())?;
        self.queue(judging.notes.take_postponed());
        Ok(())
    }

    /// Watches the headers of the current run's builds, and those in `kept`. It cancels the run if
    /// one of them was saved while it was not yet watched.
    fn watch_headers(&mut self, mut kept: BTreeSet<PathBuf>) -> Result<()> {
        let Some(judging) = &self.judging else { return Ok(()) };
        kept.extend(judging.notes.take_headers());
        match self.tracker.set_headers(kept, judging.started) {
            Some(change) => self.note_change(change),
            None => Ok(()),
        }
    }

    fn queue(&self, postponed: Vec<PostponedWork>) {
        for work in postponed {
            _ = self.postponed.send((self.job.without_events(), work));
        }
    }

    fn end_report(&self, error: Option<Error>) -> Result<()> {
        let console = &self.app.console;
        if let Some(error) = error {
            console.error(&error);
            if console.json {
                console.document(json::error(&error.to_string()))?;
            }
        }
        console.start_next_document();
        console.text(&terminal::waiting_for_changes())
    }
}

fn languages_stamp() -> Option<FileStamp> {
    FileStamp::of(&Languages::user_file_path()?)
}
