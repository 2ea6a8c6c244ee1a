//! One run, on a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use super::message::Message;
use crate::judge::{FirstTest, Job, JudgeOptions};
use crate::model::{Cancellation, Context, Event, ProgramSpec, Result, TestResult};
use crate::problem::Problem;
use crate::program::BuildNotes;
use crate::workflow::run::{RunTests, run};

pub struct RunRequest {
    pub number: u64,
    pub problem: Problem,
    pub submission: ProgramSpec,
    pub tests: RunTests,
    pub options: JudgeOptions<'static>,
    /// The name of the test to start with.
    pub first_test: Option<String>,
}

/// Dropping it cancels the run, and waits until its programs have ended.
pub struct Judging {
    pub submission: ProgramSpec,
    pub is_interactive: bool,
    pub started: SystemTime,
    pub notes: Arc<BuildNotes>,
    cancellation: Cancellation,
    thread: Option<JoinHandle<()>>,
}

impl Judging {
    /// Starts a run on the engine of `parent`. It sends its progress and its result to `sender`.
    pub fn start(parent: &Job, request: RunRequest, sender: Sender<Message>) -> Result<Self> {
        let RunRequest { number, problem, submission, tests, options, first_test } = request;
        let mut judging = Self {
            submission: submission.clone(),
            is_interactive: problem.interactor.is_some(),
            started: SystemTime::now(),
            notes: Arc::default(),
            cancellation: Cancellation::new()?,
            thread: None,
        };
        let failures = sender.clone();
        let report_failure = move |test: &TestResult| {
            if test.verdict.is_failure() {
                _ = failures.send(Message::TestFailed { run: number, test: test.clone().into() });
            }
        };
        let (listener, name) = (parent.clone(), submission.to_string());
        let (progress, report) = (sender.clone(), report_failure.clone());
        let events = Arc::new(move |event| {
            // The problem's own solutions are judged too, if the time limit is derived from them.
            match &event {
                Event::JudgingStarted { submission, .. } if *submission == name => {
                    _ = progress.send(Message::Built { run: number });
                }
                Event::TestFinished { submission, result, .. } if *submission == name => {
                    report(result)
                }
                _ => {}
            }
            listener.emit(event);
        });
        let job = parent
            .with_listener(events)
            .for_one_edit(judging.cancellation.clone(), judging.notes.clone());
        let work = move || {
            let first_test =
                first_test.as_deref().map(|name| FirstTest { name, report: &report_failure });
            let result =
                run(&job, problem, &submission, tests, JudgeOptions { first_test, ..options });
            _ = sender.send(Message::Finished { run: number, result: result.into() });
        };
        // The stack is as large as that of the main thread, on which a single run is judged.
        let thread = thread::Builder::new().stack_size(8 << 20).spawn(work);
        judging.thread = Some(thread.or_system_error(|| "cannot start a thread")?);
        Ok(judging)
    }
}

impl Drop for Judging {
    fn drop(&mut self) {
        self.cancellation.cancel();
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}
