//! Runs a program once for its user, who sees what it writes while it runs.

use std::path::Path;

use super::findings::SIGNAL_NOTICE;
use super::hints::local_file_hint;
use super::job::Job;
use super::plain_verdict::decide_plainly;
use super::runner::{FinishedRun, RunInput, Runner};
use super::single_test::submission_input;
use super::verdict::{Author, OutputStatus};
use crate::model::{Data, DebugFinding, Diagnostic, Event, Judgement, Result, Usage, Verdict};
use crate::problem::Problem;
use crate::program::Program;
use crate::sandbox::{OutputSink, OutputStream, Relay, RelayedInput, StopReason};

/// The user's end of the program's streams.
pub struct UserStreams<'a> {
    /// It must be whole if the program reads a named file.
    pub input: RelayedInput,
    /// Whether the user both types the input and reads the output on a terminal.
    pub is_conversation: bool,
    /// Whether stdout and stderr end up in the same place. The program then gets one stream for both,
    /// which keeps their bytes in order.
    pub has_one_destination: bool,
    pub sink: OutputSink<'a>,
}

pub struct RelayedRun {
    /// It is `None` if the program kept to the limits and exited with code 0.
    pub failure: Option<Judgement>,
    pub usage: Usage,
    /// Whether the program was stopped because nobody read its output any more.
    pub was_cut_short: bool,
    /// The content of the output file, if the program is meant to write one and did.
    pub output_file: Option<Data>,
    /// What the checks of a debug build have caught.
    pub finding: Option<DebugFinding>,
}

/// Runs `program` under the limits of `problem`, and with its named files. If the output is a named
/// file, all that the program prints counts as stderr.
pub fn run_relayed(
    job: &Job,
    problem: &Problem,
    program: &Program,
    streams: UserStreams,
) -> Result<RelayedRun> {
    // A progress bar would overwrite the program's last line.
    let job = &job.without_progress();
    let UserStreams { input, is_conversation, has_one_destination, sink } = streams;
    // With no answer to compare with, a program that misses its input may not fail at all.
    if let Some(hint) = local_file_hint(program, problem) {
        job.emit(Event::warning(Diagnostic::new(hint)));
    }
    let limits = problem.limits_for_language(program.language(), problem.limits);
    let mut runner = Runner::new(job, program, limits, Author::Contestant);
    runner.give_data_files(true);
    let empty = Data::from("");
    let whole_input = if let RelayedInput::Whole(data) = &input { Some(data) } else { None };
    let case = problem.case(whole_input.unwrap_or(&empty), None);
    let run_input = RunInput {
        merges_stderr: has_one_destination || problem.io.output.is_some(),
        ..submission_input(&problem.io, case, &runner)
    };
    let is_repeatable = whole_input.is_some();
    let input = if problem.io.input.is_some() { RelayedInput::Whole(empty) } else { input };
    // Most languages hold back their output unless it goes to a terminal. C's library also shows an
    // unfinished line, such as a prompt, only when it reads from one.
    let has_terminal_stdout = is_conversation && !is_node(program, problem);
    let has_terminal_stdin = has_terminal_stdout && program.runtime().is_none();

    // What has been shown or read cannot be taken back, so after that no other try is made.
    let mut last_try = None;
    let (mut run, output_file) = runner.run_with_retries(|runner, attempt| {
        if let Some((facts, file)) = last_try.clone() {
            return Ok((
                FinishedRun { facts, output: "".into(), first_try: None, folder: None },
                file,
            ));
        }
        let mut setup = runner.set_up(&run_input, attempt)?;
        let copy_folder = setup.folder_of_script_copy(&run_input);
        let mut has_written = false;
        let measured = setup.run_relayed(Relay {
            input: &input,
            has_terminal_stdin,
            has_terminal_stdout,
            sink: &mut |stream, bytes| {
                has_written = true;
                match stream {
                    OutputStream::Stdout => sink(stream, bytes),
                    OutputStream::Stderr => {
                        let bytes = without_signal_notice(bytes, program);
                        sink(stream, &program.with_own_names(bytes, copy_folder.as_deref()))
                    }
                }
            },
        })?;
        let run = runner.finish(setup, measured);
        let file = match &problem.io.output {
            Some(name) => run.file(name)?,
            None => None,
        };
        if has_written || !is_repeatable {
            last_try = Some((run.facts.clone(), file.clone()));
        }
        Ok((run, file))
    })?;

    let was_cut_short = run.facts.measured.stopped_by == Some(StopReason::AlreadyDecided);
    let output_status = match &problem.io.output {
        Some(name) if output_file.is_none() && !was_cut_short => {
            OutputStatus::NoOutputFile { name: name.clone(), wrote_to_stdout: false }
        }
        _ => OutputStatus::NotChecked,
    };
    let repeat = is_repeatable.then_some(&run_input);
    let judgement = decide_plainly(job, &mut runner, repeat, &mut run, &output_status)?;
    let usage = run.facts.measured.usage();
    let skipped_other_heaps =
        last_try.is_some() && usage.memory > runner.limits().memory && program.has_heap_limit();
    let mut failure = Some(judgement)
        .filter(|judgement| judgement.verdict.is_failure())
        .map(|failure| with_hints(failure, program, skipped_other_heaps));
    let finding = run.facts.finding;
    if let Some((failure, finding)) = failure.as_mut().zip(finding.as_ref()) {
        failure.notes.extend(finding.quoted_lines());
    }
    Ok(RelayedRun { failure, usage, was_cut_short, output_file, finding })
}

fn without_signal_notice<'a>(bytes: &'a [u8], program: &Program) -> &'a [u8] {
    let before = bytes.trim_ascii_end().strip_suffix(SIGNAL_NOTICE.trim_ascii_end());
    before.filter(|_| program.symbols().is_some()).unwrap_or(bytes)
}

/// Node holds back no output. On a terminal, its `readline` would echo the input and try to change
/// the terminal's mode, which the sandbox forbids.
fn is_node(program: &Program, problem: &Problem) -> bool {
    let launch = program.launch(&problem.limits, problem.limits.memory);
    let name = launch.command.first().and_then(|word| Path::new(word).file_name());
    name.is_some_and(|name| name == "node" || name == "nodejs")
}

fn with_hints(mut failure: Judgement, program: &Program, skipped_other_heaps: bool) -> Judgement {
    let crash_hint = program.crash_hint().filter(|_| failure.verdict == Verdict::RuntimeError);
    let heap_hint = skipped_other_heaps
        .then_some("that may be garbage, and `ojudge run` would try again with a smaller heap");
    for hint in program.hints().iter().map(String::as_str).chain(crash_hint).chain(heap_hint) {
        failure.message += &format!("; {hint}");
    }
    failure
}
