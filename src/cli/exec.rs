//! The `exec` command.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::path::Path;

use super::app::App;
use super::arguments::exec::ExecArguments;
use super::debug::{warn_if_command, with_debug};
use super::exec_output::{ProgramOutput, has_one_destination};
use super::exec_problem::exec_problem;
use super::exit::Exit;
use super::user_files::{is_stdin, named_data, named_program, read_stream, require_no_surplus};
use crate::judge::UserStreams;
use crate::model::{Context, ProgramSpec, Result};
use crate::report::{json, terminal};
use crate::sandbox::{OutputStream, RelayedInput};
use crate::workflow::exec;

pub fn exec(app: &App, arguments: &ExecArguments) -> Result<Exit> {
    app.start_helper_early();
    require_no_surplus(
        &arguments.surplus,
        "`exec` takes no problem; name an input with --input, \
         and put `--` before a command, as in `-- python3 gen.py 5`",
    )?;
    let submission = match &arguments.submission {
        Some(path) => with_debug(named_program(path, arguments.language.clone())?, arguments.debug),
        None => ProgramSpec::Command(arguments.command.clone()),
    };
    warn_if_command(app, &submission, arguments.debug);
    let problem = exec_problem(app, arguments)?;
    let given_input = arguments.input.as_deref().filter(|path| !is_stdin(path));
    let given_input = given_input.map(input_file).transpose()?;
    let has_named_files = problem.io.input.is_some();
    let is_json = app.console.json;

    let mut output = ProgramOutput::new(is_json);
    let mut write = |stream, bytes: &[u8]| output.write(stream, bytes);
    let sink = &mut write;
    let name = submission.to_string();
    let open_streams = move || {
        app.console.clear_progress();
        if given_input.is_none() && io::stdin().is_terminal() {
            app.note(format!("running {name}; type any input, and end it with Ctrl-D"));
        }
        let input = given_input.map_or_else(standard_input, Ok)?;
        let input = if has_named_files { whole(input)? } else { input };
        let is_typed = matches!(input, RelayedInput::Terminal(_));
        Ok(UserStreams {
            input,
            is_conversation: is_typed && io::stdout().is_terminal() && !is_json,
            has_one_destination: has_one_destination() && !is_json,
            sink,
        })
    };
    let executed = app.with_job(|job| exec::exec(job, problem, &submission, open_streams));

    let run = executed.as_ref().ok().and_then(|executed| executed.run.as_ref());
    let copied = match run.and_then(|run| run.output_file.as_ref()) {
        Some(file) => output.write_data(OutputStream::Stdout, file),
        None => Ok(()),
    };
    // An error must not be printed in the middle of one of the program's lines either.
    let (stdout, stderr) = output.finish();
    let executed = executed?;
    copied.or_system_error(|| "cannot write the program's output")?;
    if is_json {
        let body = json::executed(&executed, &stdout, &stderr);
        app.console.document(app.console.with_warnings(body))?;
    } else {
        app.console.text_on_stderr(&terminal::executed(&executed));
        if let Some(path) = app.save_debug_report(executed.finding())? {
            app.note(format!("the full report is saved in {}", path.display()));
        }
    }
    Ok(Exit::rejected_if(executed.verdict().is_some()))
}

/// Reads a text file as the input of a test is read. A binary file, which has a zero byte near its
/// start, is left as it is.
fn input_file(path: &Path) -> Result<RelayedInput> {
    let cannot_read = || format!("cannot read {}", path.display());
    if !path.is_file() && !path.is_dir() {
        return stream(File::open(path).or_invalid(cannot_read)?);
    }
    let raw = named_data(path, false)?;
    let start = raw.head(8192).or_invalid(cannot_read)?;
    let is_utf16 = start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff");
    let is_binary = start.contains(&0) && !is_utf16;
    Ok(RelayedInput::Whole(if is_binary { raw } else { named_data(path, true)? }))
}

/// Returns ojudge's own stdin, whose bytes are never converted.
fn standard_input() -> Result<RelayedInput> {
    let cannot_read = || "cannot read standard input";
    stream(io::stdin().as_fd().try_clone_to_owned().or_invalid(cannot_read)?.into())
}

fn stream(mut file: File) -> Result<RelayedInput> {
    let cannot_read = || "cannot read the input";
    let kind = file.metadata().or_invalid(cannot_read)?.file_type();
    // Programs map a file into memory and ask for its size, so a file stays a file.
    if kind.is_file() || kind.is_dir() {
        return Ok(RelayedInput::Whole(read_stream(&mut file, "the input")?));
    }
    Ok(if file.is_terminal() {
        RelayedInput::Terminal(file.into())
    } else {
        RelayedInput::Stream(file.into())
    })
}

/// Waits for the end of an input, which a program needs if it reads a named file.
fn whole(input: RelayedInput) -> Result<RelayedInput> {
    match input {
        RelayedInput::Whole(_) => Ok(input),
        RelayedInput::Stream(file) | RelayedInput::Terminal(file) => {
            read_stream(&mut &*file, "the input").map(RelayedInput::Whole)
        }
    }
}
