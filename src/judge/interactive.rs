//! Runs a submission and an interactor together, so that the verdict does not depend on which of them
//! exits first.
//!
//! The judge keeps the reading ends of both pipes open, so neither program is ever killed by a
//! broken pipe. It also keeps the writing end of the submission's output open. So when the submission
//! crashes, the interactor sees no end of input. It reads what the submission wrote, and then either
//! gives a verdict on that or waits for more. If it waits, the crash is the verdict.
//! The judge closes that end after a clean exit, or once the submission has closed its own end and
//! is waiting for input.

use std::io::{PipeReader, Read};
use std::os::fd::AsFd;

use super::retries::starved_in_interaction;
use super::runner::{Attempt, FinishedRun, RunInput, Runner};
use super::transcript::{SOLUTION, Transcript, pipe_from};
use crate::model::Result;
use crate::sandbox::PipedRun;

#[derive(Clone, Copy)]
pub struct Interaction<'a> {
    pub submission_input: &'a RunInput,
    pub interactor_input: &'a RunInput,
    /// If this is set, what the programs write is recorded in it.
    pub transcript: Option<&'a Transcript>,
    /// Given the run of an interactor that ended first, returns whether it has decided the test, so
    /// that the submission can be stopped.
    pub has_rejected: &'a dyn Fn(&FinishedRun) -> Result<bool>,
}

/// Returns the run of the submission and the run of the interactor. The two share one slot.
pub fn interact(
    submission: &mut Runner,
    interactor: &mut Runner,
    interaction: Interaction,
) -> Result<(FinishedRun, FinishedRun)> {
    let earlier_passes = interaction.transcript.map(Transcript::recorded);
    let (submission_run, mut interactor_run) =
        submission.run_with_retries(|submission, attempt| {
            if let Some((transcript, earlier)) = interaction.transcript.zip(earlier_passes.clone())
            {
                transcript.go_back_to(earlier);
            }
            let runs = interact_once(submission, interactor, interaction, attempt)?;
            if let Some(transcript) = interaction.transcript {
                transcript.wait_until_recorded();
            }
            Ok(runs)
        })?;
    interactor.check_for_syntax_error(&mut interactor_run)?;
    Ok((submission_run, interactor_run))
}

fn interact_once(
    submission: &mut Runner,
    interactor: &mut Runner,
    interaction: Interaction,
    attempt: Attempt,
) -> Result<(FinishedRun, FinishedRun)> {
    let Interaction { submission_input, interactor_input, transcript, has_rejected } = interaction;
    let (queries, query_writer) = pipe_from(SOLUTION, transcript)?;
    let (replies, reply_writer) = pipe_from("interactor", transcript)?;
    let interactor_attempt = Attempt { heap: interactor.limits().memory, ..attempt };
    let mut interactor_setup = interactor.set_up(interactor_input, interactor_attempt)?;
    interactor_setup.extend_wall_limit(submission.debug_wall());
    let mut submission_setup = submission.set_up(submission_input, attempt)?;
    let running_interactor = interactor_setup.start_piped(queries.as_fd(), reply_writer.as_fd())?;
    // The submission must see the end of its input as soon as the interactor has exited.
    drop(reply_writer);
    let running_submission = submission_setup.start_piped(replies.as_fd(), query_writer.as_fd())?;
    running_submission.report_when_closed(query_writer.as_fd())?;
    let mut query_writer = Some(query_writer);

    let measured = loop {
        let interactor_ended_first =
            running_interactor.wait_for_end_or(running_submission.as_fd())?;
        if interactor_ended_first {
            let measured = running_interactor.finish()?;
            let interactor_run = interactor.finish(interactor_setup, measured);
            if has_rejected(&interactor_run)? {
                running_submission.stop()?;
            } else {
                discard_output_until_end(&running_submission, &queries)?;
            }
            let measured = running_submission.finish()?;
            return Ok((submission.finish(submission_setup, measured), interactor_run));
        }
        match running_submission.wait_for_end_or_close()? {
            Some(measured) => break measured,
            None => query_writer = None,
        }
    };
    let mut submission_run = submission.finish(submission_setup, measured);
    if submission_run.failure().is_some() {
        running_interactor.stop_when_idle()?;
    } else {
        drop(query_writer);
    }
    discard_output_until_end(&running_interactor, &replies)?;
    let measured = running_interactor.finish()?;
    let of_submission = &mut submission_run.facts.measured;
    of_submission.starved = starved_in_interaction(of_submission, &measured);
    Ok((submission_run, interactor.finish(interactor_setup, measured)))
}

/// Waits for `program` to end. The other program has exited, so we read and discard whatever this
/// one still writes to `pipe`, or it could block for ever.
fn discard_output_until_end(program: &PipedRun, mut pipe: &PipeReader) -> Result<()> {
    let mut buffer = [0; 1 << 14];
    while !program.wait_for_end_or(pipe.as_fd())? {
        if let Ok(0) = pipe.read(&mut buffer) {
            break;
        }
    }
    Ok(())
}
