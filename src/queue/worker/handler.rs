//! Makes one attempt at a judging, and decides what its ending means.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::time::sleep;

use super::attempt::{Attempt, MAX_ATTEMPTS, Unfinished};
use super::health::check_machine;
use super::progress::ProgressLog;
use super::state::Worker;
use crate::judge::Job;
use crate::model::{Cancellation, Error, Result, Verdict};
use crate::queue::context::TaskContext;
use crate::queue::database::Database;
use crate::queue::execute::execute;
use crate::queue::languages::Offer;
use crate::queue::task::{Outcome, Task};

/// Progress is stored this often, so a judging that is quicker stores none.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// An attempt looks this often whether it is still wanted.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);
const RETRY_DELAY: Duration = Duration::from_millis(500);
/// A worker that is stopping waits this long for a database that does not take a write.
const PATIENCE_WHEN_STOPPING: Duration = Duration::from_secs(20);

enum Ending {
    Finished(Outcome),
    /// Another attempt may do better. It holds the cause.
    Failed(String),
    /// The judging was not at fault. It holds the cause.
    Excused(String),
}

/// What becomes of a job. Unless it is finished, it goes back to the queue.
#[derive(PartialEq)]
pub(super) enum Handled {
    Finished,
    /// This judging should wait or go to another worker, while this worker takes others.
    Postponed,
    /// This worker could not take or finish any judging just now.
    Declined,
}

pub(super) async fn handle(worker: &Arc<Worker>, session: &str, id: i64) -> Result<Handled> {
    let _lock = worker.lock_judging(id).await;
    let Some(judging) = Unfinished::read(worker, id).await? else { return Ok(Handled::Finished) };
    let has_attempts_left = judging.failed_attempts < MAX_ATTEMPTS;
    if !judging.suits(worker) {
        return Ok(Handled::Declined);
    }
    if has_attempts_left && judging.is_for_another(worker).await? {
        return Ok(Handled::Postponed);
    }
    // An attempt that left no cause of its failure has died with its worker. After that, the last
    // attempt has the process to itself. If the process dies again, no other judging loses an attempt,
    // and no other judging was the cause.
    let is_last = judging.failed_attempts == MAX_ATTEMPTS - 1;
    let runs_alone = is_last && judging.failure.is_none();
    let reservation = if runs_alone { worker.intake.reserve() } else { None };
    if reservation.is_none() && (runs_alone || worker.intake.is_reserved()) {
        // If it waited here, it would have to wait out the lease too, should the process die.
        return Ok(Handled::Declined);
    }
    let slots = if runs_alone { worker.settings.slots } else { 1 };
    let _slots = worker.slots.acquire_many(slots as u32).await;
    if worker.intake.is_stopping() {
        return Ok(Handled::Declined);
    }
    let Some(attempt) = judging.start(worker, session).await? else { return Ok(Handled::Declined) };
    let ending = if has_attempts_left {
        tracing::info!(judging = id, attempt = attempt.number, "an attempt has started");
        run(worker, &attempt, &judging.task).await
    } else {
        Ending::Failed(judging.failure.unwrap_or("its worker died or stopped answering".into()))
    };
    match ending {
        Ending::Failed(cause) if is_last || !has_attempts_left => {
            let cause = format!("{MAX_ATTEMPTS} attempts failed, the last because {cause}");
            record(&attempt, Ending::Finished(Outcome::Failed { cause })).await
        }
        ending => record(&attempt, ending).await,
    }
}

async fn run(worker: &Arc<Worker>, attempt: &Attempt<'_>, task: &str) -> Ending {
    let database = worker.database.with_own_failures();
    let result = run_task(worker, attempt, &database, task).await;
    let is_judge_error = match &result {
        Ok(Outcome::Submission(result)) => result.verdict == Verdict::JudgeError,
        Ok(Outcome::Grading(reply)) => reply.has_judge_error(),
        Ok(outcome) => matches!(outcome, Outcome::Failed { .. }),
        Err(Error::Cancelled) => return Ending::Excused("it is no longer wanted".into()),
        Err(error) if database.has_failed() => return Ending::Excused(error.to_string()),
        Err(_) => true,
    };
    if is_judge_error && let Some(trouble) = find_trouble(worker).await {
        return Ending::Excused(trouble);
    }
    match result {
        // Whoever stops a worker may have signalled the processes that it started, too.
        Ok(outcome) if worker.intake.is_stopping() && may_be_interrupted(&outcome) => {
            Ending::Excused("a program was signalled while the worker was stopping".into())
        }
        Ok(outcome) => Ending::Finished(outcome),
        Err(error) if worker.intake.is_stopping() => Ending::Excused(error.to_string()),
        Err(error) if error.is_retryable() => Ending::Failed(error.to_string()),
        Err(error) => Ending::Finished(Outcome::Failed { cause: error.to_string() }),
    }
}

/// Returns whether a signal to stop may have reached a program or a compiler. A result does not say
/// how its compiler ended, so every compile error may have this cause.
fn may_be_interrupted(outcome: &Outcome) -> bool {
    // A shell or a JVM turns the signal into an exit code.
    let was_signalled = |signal: Option<i32>, exit_code: Option<i32>| {
        matches!(signal.or(exit_code.map(|code| code - 128)), Some(libc::SIGTERM | libc::SIGINT))
    };
    let (compilation, tests) = match outcome {
        Outcome::Submission(result) if result.verdict == Verdict::JudgeError => return true,
        Outcome::Grading(reply) if reply.has_judge_error() => return true,
        Outcome::Failed { .. } => return true,
        Outcome::Run(report) => {
            return report.usage.is_none_or(|usage| was_signalled(usage.signal, usage.exit_code));
        }
        Outcome::Submission(result) => (&result.compilation, &result.tests),
        Outcome::Grading(reply) => (&reply.compilation, &reply.tests),
    };
    let mut usages = tests.iter().filter_map(|test| test.usage);
    !compilation.succeeded || usages.any(|usage| was_signalled(usage.signal, usage.exit_code))
}

/// Returns what is wrong with the database or with this machine, if anything is.
async fn find_trouble(worker: &Worker) -> Option<String> {
    let offer = match Offer::read(&worker.bookkeeping).await {
        Ok(offer) => offer,
        Err(error) => return Some(error.to_string()),
    };
    let trouble = check_machine(worker, offer).await.err()?.to_string();
    worker.intake.set_trouble(Some(trouble.clone()));
    Some(trouble)
}

/// Runs the task on a plain thread.
async fn run_task(
    worker: &Arc<Worker>,
    attempt: &Attempt<'_>,
    database: &Database,
    task: &str,
) -> Result<Outcome> {
    let task: Task = serde_json::from_str(task)
        .map_err(|error| Error::system(format!("the worker cannot read the task: {error}")))?;
    let (cancellation, progress) = (Cancellation::new()?, ProgressLog::default());
    let events = progress.sink(attempt.judging, matches!(task, Task::Submission(_)));
    let job = Job::new(worker.settings.engine.clone(), cancellation.clone(), events);
    let (worker, database, runtime) = (worker.clone(), database.clone(), Handle::current());
    let thread = tokio::task::spawn_blocking(move || {
        let context = TaskContext {
            job: &job,
            database: &database,
            runtime: &runtime,
            problems: &worker.problems,
            recent_builds: &worker.recent_builds,
            unreadable: &worker.settings.unreadable,
        };
        execute(&context, &task)
    });
    let joined = tokio::select! {
        joined = thread => joined,
        never = accompany(attempt, &progress, &cancellation) => match never {},
    };
    cancellation.check()?;
    joined.unwrap_or_else(|panic| Err(Error::system(format!("ojudge has a bug: {panic}"))))
}

/// Stores the progress of an attempt, and cancels it when its outcome can no longer be stored. While
/// the database fails, the attempt goes on.
async fn accompany(
    attempt: &Attempt<'_>,
    progress: &ProgressLog,
    cancellation: &Cancellation,
) -> Infallible {
    let mut last_check = Instant::now();
    loop {
        sleep(PROGRESS_INTERVAL).await;
        _ = progress.store(attempt).await;
        if last_check.elapsed() >= CHECK_INTERVAL {
            last_check = Instant::now();
            if let Ok(false) = attempt.is_current().await {
                cancellation.cancel();
            }
        }
    }
}

/// Writes how the attempt ended, waiting for the database as long as it takes.
async fn record(attempt: &Attempt<'_>, ending: Ending) -> Result<Handled> {
    let (judging, number) = (attempt.judging, attempt.number);
    let first_try = Instant::now();
    let mut has_warned = false;
    loop {
        let error = match try_to_record(attempt, &ending).await {
            Ok(handled) => return Ok(handled),
            Err(error) => error,
        };
        if attempt.worker.intake.is_stopping() && first_try.elapsed() > PATIENCE_WHEN_STOPPING {
            return Err(error);
        }
        if !std::mem::replace(&mut has_warned, true) {
            tracing::warn!(judging, attempt = number, %error, "a result waits for the database");
        }
        sleep(RETRY_DELAY).await;
    }
}

/// The cause of a failure is stored but not logged, because it may quote a hidden test.
async fn try_to_record(attempt: &Attempt<'_>, ending: &Ending) -> Result<Handled> {
    let (judging, number) = (attempt.judging, attempt.number);
    match ending {
        Ending::Finished(outcome) if attempt.finish(outcome).await? => {
            match outcome {
                Outcome::Failed { .. } => {
                    tracing::error!(judging, "a judging ended in a judge error")
                }
                Outcome::Submission(result) if result.verdict == Verdict::JudgeError => {
                    let (problem, help) = (&result.problem, "run `ojudge verify` on the problem");
                    tracing::warn!(judging, problem, help, "a judging ended in a judge error")
                }
                _ => tracing::info!(judging, attempt = number, "a judging is done"),
            }
            return Ok(Handled::Finished);
        }
        Ending::Finished(_) => {
            attempt.excuse().await?;
            tracing::info!(judging, attempt = number, "a result came too late, and is ignored");
        }
        Ending::Failed(cause) => {
            attempt.fail(cause).await?;
            tracing::warn!(judging, attempt = number, "an attempt has failed");
            return Ok(Handled::Postponed);
        }
        Ending::Excused(cause) => {
            attempt.excuse().await?;
            tracing::warn!(judging, attempt = number, cause, "an attempt was given up");
        }
    }
    Ok(Handled::Declined)
}
