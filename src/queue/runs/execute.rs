//! Builds and runs the program of a task, and makes the report.

use std::time::Duration;

use super::archive;
use super::build::build;
use super::comparison::is_expected;
use super::report::{RunReport, RunStatus, RunUsage};
use super::task::{Bytes, RunProgram, RunTask, TaskLimits};
use crate::judge::{Author, Job, PlainRun, RunInput, Runner, run_plainly};
use crate::model::units::KIB;
use crate::model::{Data, Digest, Judgement, Limits, Result, Usage, Verdict};
use crate::program::Program;
use crate::queue::context::TaskContext;

/// With a smaller stack the kernel may refuse to start a program, which would look like its own fault.
const MIN_STACK_BYTES: u64 = 256 * KIB;

pub fn run(context: &TaskContext, task: &RunTask) -> Result<RunReport> {
    let job = context.job;
    let files = match task.archive.as_ref().map(|zip| archive::unpack(&zip.0)).transpose() {
        Ok(files) => files.unwrap_or_default(),
        Err(error) => {
            let log = format!("additional_files: {error}\n");
            return Ok(RunReport::without_a_run(RunStatus::CompileError, log));
        }
    };
    let files: Vec<(String, Data)> =
        files.into_iter().map(|(name, content)| (name, content.into())).collect();

    let key = Digest::of_key(&(&task.program, &task.archive, &task.compiler_flags));
    let compile = || build(job, task, &files, context.unreadable);
    let built = context.recent_builds.get_or_build(key, job.cancellation(), compile)?;
    let compile_output = built.compilation.log;
    let Some(program) = built.program else {
        return Ok(RunReport::without_a_run(RunStatus::CompileError, compile_output));
    };
    if !task.compiler_flags.is_empty() && lacks_executable(&program) {
        let message = "with these compiler_options, the compiler makes no executable".into();
        let report = RunReport::without_a_run(RunStatus::NotExecutable, compile_output);
        return Ok(RunReport { message, ..report });
    }

    let (last, usage) = run_repeatedly(job, task, &program, files)?;
    let status = match last.judgement.verdict {
        _ if !last.was_started => RunStatus::NotExecutable,
        Verdict::Accepted => RunStatus::Accepted,
        Verdict::WrongAnswer => RunStatus::WrongAnswer,
        Verdict::TimeLimit => RunStatus::TimeLimit,
        Verdict::MemoryLimit => RunStatus::MemoryLimit,
        Verdict::OutputLimit => RunStatus::OutputLimit,
        _ => RunStatus::Crashed,
    };
    // The engine's advice is worded for problems, and a run belongs to none.
    let message = last
        .judgement
        .message
        .replace("limits.processes", "max_processes_and_or_threads")
        .replace("recursion in packages", "recursion here");
    Ok(RunReport {
        status,
        message: message.trim_start_matches("; ").into(),
        compile_output,
        stdout: Bytes(last.stdout),
        stderr: Bytes(last.stderr),
        usage: last.was_started.then_some(usage),
    })
}

/// Flags such as `-c` and `-o` let a compiler succeed without making the executable that is to run.
fn lacks_executable(program: &Program) -> bool {
    if program.runtime().is_some() {
        return false;
    }
    let path = program.launch(&Limits::default(), 0).command.swap_remove(0).into();
    let header = Data::File { path, text: false }.head(17).unwrap_or_default();
    // The byte at offset 16 is the `e_type` of elf(5), where 2 and 3 are the kinds that can be run.
    !(header.starts_with(b"\x7fELF") && matches!(header.get(16), Some(2 | 3)))
}

/// Returns the last run, which is the first that fails, and the average usage of all.
fn run_repeatedly(
    job: &Job,
    task: &RunTask,
    program: &Program,
    files: Vec<(String, Data)>,
) -> Result<(PlainRun, RunUsage)> {
    // The command of a program with scripts fills the working folder itself.
    let needs_files = !files.is_empty() && matches!(task.program, RunProgram::Source { .. });
    // A runtime with a heap limit is told that its stack is as large as the memory limit.
    let stack_limit = task.limits.stack_bytes.filter(|_| !program.has_heap_limit());
    let input = RunInput {
        stdin: task.stdin.clone().map(|bytes| bytes.0.into()),
        arguments: task.arguments.clone(),
        files: needs_files.then_some(files),
        merges_stderr: task.merges_stderr,
        stack_limit: stack_limit.map(|bytes| bytes.max(MIN_STACK_BYTES)),
        ..RunInput::default()
    };
    let check = |output: &[u8]| {
        let is_right = is_expected(output, &task.expected_output.as_ref()?.0);
        Some(if is_right {
            Judgement::accepted()
        } else {
            Judgement::new(Verdict::WrongAnswer, "")
        })
    };
    let mut runner = Runner::new(job, program, engine_limits(task.limits), Author::Contestant);
    let mut usages = Vec::new();
    loop {
        let run = run_plainly(job, &mut runner, &input, check)?;
        usages.push(run.usage);
        if run.judgement.verdict != Verdict::Accepted || usages.len() >= task.repetitions as usize {
            let usage = average(&usages, run.usage);
            return Ok((run, usage));
        }
    }
}

fn engine_limits(limits: TaskLimits) -> Limits {
    Limits {
        time: Duration::from_millis(limits.cpu_ms),
        wall: Some(Duration::from_millis(limits.wall_ms)),
        memory: limits.memory_bytes,
        output: Some(limits.output_bytes),
        processes: Some(limits.processes),
    }
}

fn average(usages: &[Usage], last: Usage) -> RunUsage {
    let mean = |measure: fn(&Usage) -> u64| {
        usages.iter().map(measure).sum::<u64>().div_ceil(usages.len() as u64)
    };
    RunUsage {
        cpu_ms: mean(|usage| usage.cpu.as_micros() as u64).div_ceil(1000),
        wall_ms: mean(|usage| usage.wall.as_micros() as u64).div_ceil(1000),
        memory_bytes: mean(|usage| usage.memory),
        exit_code: last.exit_code,
        signal: last.signal,
    }
}
