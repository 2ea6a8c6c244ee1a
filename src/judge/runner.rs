//! Runs one program many times under the same limits. Every run goes through this file, and holds a
//! slot of the scheduler.

use std::io::{self, Read};
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::time::Duration;

use super::call_report::CallRequest;
use super::compile::{build_context, compile_hello};
use super::findings::take_finding;
use super::job::Job;
use super::retries::{HeapSearch, STARVED_WALL_FACTOR, cpu_cutoff, needs_exclusive_rerun};
use super::stderr;
use super::verdict::{Author, RunFacts, RunFailure, run_failure};
use crate::check::tail_excerpt;
use crate::language::Language;
use crate::model::units::MIB;
use crate::model::{Context, Data, Error, Limits, Result, Usage, Verdict};
use crate::program::{CrashHooks, CrashReport, Program, may_use_tmp, syntax_check};
use crate::sandbox::{
    LimitKind, MachineLimit, Measurements, PipedRun, Relay, RunLimits, RunRequest, SandboxLevel,
    ScratchFolder, Session, StopReason, Termination,
};

/// With this exit code, a jury program of the ICPC protocol accepts.
const ICPC_ACCEPTS: Termination = Termination::Exited(42);

/// What one run of a program is given.
#[derive(Clone, Default)]
pub struct RunInput {
    pub stdin: Option<Data>,
    /// Names in the scratch folder, whose paths the program gets before `arguments`.
    pub file_arguments: Vec<&'static str>,
    pub arguments: Vec<String>,
    /// The names and contents of the files to put in the scratch folder. A name that ends in `/` is
    /// a folder. Files can only be read back after the run if this is set, even to an empty list.
    pub files: Option<Vec<(String, Data)>>,
    /// The size of the expected output. A large answer raises the default output limit.
    pub answer_size: u64,
    /// Whether `files` have the program's `ScriptCopy`, which is to run in place of the original.
    pub runs_script_copy: bool,
    /// Whether what the program prints on stderr becomes part of its output.
    pub merges_stderr: bool,
    /// A limit on the stack in bytes. Without one, the stack may use the whole memory limit.
    pub stack_limit: Option<u64>,
}

impl RunInput {
    pub fn with_stdin(stdin: &Data) -> Self {
        Self { stdin: Some(stdin.clone()), ..Self::default() }
    }
}

pub struct FinishedRun {
    pub facts: RunFacts,
    pub output: Data,
    /// If the run was repeated with the machine to itself, the usage of the first try.
    pub first_try: Option<Usage>,
    /// The scratch folder. It can be read until the runner's next run.
    pub folder: Option<ScratchFolder>,
}

impl FinishedRun {
    /// Returns why the run failed, if it crashed or exceeded a limit.
    pub fn failure(&self) -> Option<RunFailure> {
        run_failure(&self.facts)
    }

    /// Returns the most telling line of stderr in a form to append to a message, or an empty text.
    pub fn quote_stderr(&self) -> String {
        let stderr = &self.facts.measured.stderr;
        let last_line = || tail_excerpt(&stderr.tail, stderr.length, 1).lines.pop();
        // Java and Go name the exception first, and then print a trace.
        let cause = stderr::crash_cause(stderr).filter(|_| self.facts.crash.in_main_thread);
        match cause.or_else(last_line) {
            Some(line) => format!("; it said: {line}"),
            None => String::new(),
        }
    }

    /// Returns the content of a regular file that the run left in its scratch folder.
    pub fn file(&self, name: &str) -> Result<Option<Data>> {
        let Some(folder) = &self.folder else { return Ok(None) };
        folder.read(name).or_system_error(|| format!("cannot read {name}"))
    }
}

/// The conditions of one try at a run.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    /// Whether other programs are running when it starts.
    pub is_parallel: bool,
    /// The maximum heap size in bytes, for a runtime that takes one.
    pub heap: u64,
    /// Whether the try before this one was starved by other work on the machine.
    pub follows_starved_try: bool,
    /// Whether the sandbox watches for the machine's own limits.
    pub is_watched: bool,
}

/// A sandbox that is ready for one run.
///
/// It takes the session away from the runner, and `Runner::finish` gives it back. So if anything
/// fails in between, the session is dropped and the next run opens a new one.
pub(super) struct RunSetup {
    session: Box<dyn Session>,
    request: RunRequest,
    folder: Option<ScratchFolder>,
    call: Option<CallRequest>,
    attempt: Attempt,
    /// The limits that the run is judged by. Those in `request` may allow more time.
    limits: RunLimits,
}

impl RunSetup {
    pub fn extend_wall_limit(&mut self, extra: Duration) {
        self.limits.wall += extra;
        self.request.limits.wall += extra;
    }

    pub fn start_piped(&mut self, stdin: BorrowedFd, stdout: BorrowedFd) -> Result<PipedRun<'_>> {
        let mut request = self.request.clone();
        if self.attempt.follows_starved_try {
            request.limits.wall *= STARVED_WALL_FACTOR;
        }
        self.session.start_piped(request, stdin, stdout)
    }

    pub fn run_relayed(&mut self, relay: Relay) -> Result<Measurements> {
        self.session.run_relayed(self.request.clone(), relay)
    }

    /// Returns the folder that the program runs from, if `input` has its `ScriptCopy`.
    pub fn folder_of_script_copy(&self, input: &RunInput) -> Option<PathBuf> {
        let folder = self.folder.as_ref().filter(|_| input.runs_script_copy)?;
        Some(folder.path_in_sandbox().into())
    }
}

pub struct Runner<'a> {
    job: &'a Job,
    program: &'a Program,
    limits: Limits,
    /// How much of the wall limit the program has only because it is a debug build.
    debug_wall: Duration,
    author: Author,
    allows_extra_time: bool,
    gives_data_files: bool,
    /// Whether the latest session starts the program's `ScriptCopy`.
    runs_script_copy: bool,
    is_watched: bool,
    /// Whether the program is the one that shows whether the machine can execute anything.
    is_hello: bool,
    /// The session of the last run, with the heap size that it was opened for. There is no size if
    /// the session cannot be used again.
    idle_session: Option<(Box<dyn Session>, Option<u64>)>,
    /// For a jury program, these are set when they are first needed.
    crash_hooks: Option<CrashHooks>,
    lacks_tmp: Option<bool>,
}

impl<'a> Runner<'a> {
    /// A debug build gets higher limits than `limits`.
    pub fn new(job: &'a Job, program: &'a Program, limits: Limits, author: Author) -> Self {
        let relaxed = program.relaxed_limits(limits);
        Self {
            job,
            program,
            limits: relaxed,
            debug_wall: relaxed.wall().saturating_sub(limits.wall()),
            author,
            allows_extra_time: false,
            gives_data_files: false,
            runs_script_copy: false,
            is_watched: false,
            is_hello: false,
            crash_hooks: None,
            lacks_tmp: None,
            idle_session: None,
        }
    }

    pub fn program(&self) -> &'a Program {
        self.program
    }

    /// Goes on with another of the programs that were built from the same submission.
    pub(super) fn switch_to(&mut self, program: &'a Program) {
        // A sandbox lets a program read its own files, which may hold hidden calls.
        if !self.program.has_same_files_as(program) {
            self.idle_session = None;
        }
        self.program = program;
    }

    /// Returns the program's own files that a run on a test is given.
    pub fn data_files(&self) -> &'a [(String, Data)] {
        if self.gives_data_files { self.program.data_files() } else { &[] }
    }

    pub fn give_data_files(&mut self, give: bool) {
        self.gives_data_files = give;
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub(super) fn debug_wall(&self) -> Duration {
        self.debug_wall
    }

    /// Lowers the limits on CPU time and on elapsed time, from `usual`, for the runs that follow.
    pub(super) fn lower_time_limits(&mut self, usual: Limits, time: Duration) {
        self.limits.time = time.min(usual.time);
        self.limits.wall =
            Some(if time < usual.time { usual.wall().min(time * 3) } else { usual.wall() });
    }

    /// Sets whether runs may go on to twice the time limit. Their verdicts stay the same.
    pub fn allow_extra_time(&mut self, allow: bool) {
        self.allows_extra_time = allow;
    }

    /// Sets whether runs are watched for the machine's own limits, which makes them slower.
    pub(super) fn watch_machine_limits(&mut self, watch: bool) {
        self.is_watched = watch;
    }

    /// Returns the limits of the machine that could make a run under `limits` fail.
    pub(super) fn suspect_limits(&mut self, limits: &RunLimits) -> Result<Vec<MachineLimit>> {
        let mut suspects = self.job.engine.sandbox.suspect_limits(limits);
        if self.lacks_tmp()? {
            suspects.push(MachineLimit::NO_TMP);
        }
        Ok(suspects)
    }

    /// Returns whether this is a jury program that may need `/tmp`, and has none.
    pub(super) fn lacks_tmp(&mut self) -> Result<bool> {
        if self.lacks_tmp.is_none() && self.author == Author::Jury {
            let has_none = self.job.sandbox_level()? == SandboxLevel::Landlock;
            self.lacks_tmp = Some(has_none && may_use_tmp(self.program));
        }
        Ok(self.lacks_tmp == Some(true))
    }

    pub fn run(&mut self, input: &RunInput) -> Result<FinishedRun> {
        let (run, ()) = self.run_and_read(input, |_| Ok(()))?;
        Ok(run)
    }

    /// Runs the program, while `read` reads as much of its stdout as it needs. If the run is
    /// repeated, so is `read`.
    pub fn run_and_read<T>(
        &mut self,
        input: &RunInput,
        read: impl Fn(&mut dyn Read) -> io::Result<T>,
    ) -> Result<(FinishedRun, T)> {
        let empty = "".into();
        let stdin = input.stdin.as_ref().unwrap_or(&empty);
        let try_once = |runner: &mut Self, attempt| {
            let mut setup = runner.set_up(input, attempt)?;
            let mut value = None;
            let (measured, output) =
                setup.session.run(setup.request.clone(), stdin, &mut |stdout| {
                    value = Some(read(stdout).or_system_error(|| "cannot check the output")?);
                    Ok(())
                })?;
            let value = value.ok_or_else(|| Error::system("the program's output was not read"))?;
            Ok((FinishedRun { output, ..runner.finish(setup, measured) }, value))
        };
        match self.author {
            Author::Contestant => self.run_with_retries(try_once),
            Author::Jury => self.run_jury_program(try_once),
        }
    }

    /// A jury program's exit code may reject a submission. So this makes sure that the code is the
    /// program's own answer, and not the result of a limit of the machine or of a syntax error.
    fn run_jury_program<T>(
        &mut self,
        try_once: impl Fn(&mut Self, Attempt) -> Result<(FinishedRun, T)> + Copy,
    ) -> Result<(FinishedRun, T)> {
        let (mut run, mut value) = self.run_with_retries(try_once)?;
        let first = &run.facts.measured;
        let has_objected = first.crashed() && first.termination != ICPC_ACCEPTS;
        if first.hit_limit.is_none() && (has_objected || self.lacks_tmp()?) {
            let RunFacts { limits, measured: first, .. } = run.facts.clone();
            let suspects = self.suspect_limits(&limits)?;
            if !suspects.is_empty() && first.is_traced {
                self.is_watched = true;
                let watched = self.run_with_retries(try_once);
                self.is_watched = false;
                (run, value) = watched?;
            } else if has_objected {
                run.facts.measured.hit_limit = first.limit_to_blame(None, &suspects, &limits);
            }
        }
        self.check_for_syntax_error(&mut run)?;
        Ok((run, value))
    }

    /// Marks `run` as a crash if the program is a shell script that its shell could not parse.
    pub(super) fn check_for_syntax_error(&self, run: &mut FinishedRun) -> Result<()> {
        if run.facts.measured.termination == Termination::Exited(2)
            && let Some(check) = syntax_check(self.program)
        {
            // This runs nothing of the script, so it needs none of the care that a jury program gets.
            let mut runner = Runner::new(self.job, &check, self.limits, Author::Contestant);
            run.facts.crash.in_main_thread |= runner.run(&RunInput::default())?.failure().is_some();
        }
        Ok(())
    }

    /// Calls `try_once`, and calls it again if the way that we ran the program may be why it exceeded
    /// a limit. `retries.rs` explains the two cases. `T` is whatever else a try produces.
    pub(super) fn run_with_retries<T>(
        &mut self,
        mut try_once: impl FnMut(&mut Self, Attempt) -> Result<(FinishedRun, T)>,
    ) -> Result<(FinishedRun, T)> {
        let memory_limit = self.limits.memory;
        let (mut run, mut value) = self.run_in_slot(memory_limit, &mut try_once)?;
        if run.facts.measured.exec_error.is_some() {
            self.require_executable_is_to_blame()?;
        }
        if run.facts.measured.memory <= memory_limit || !self.program.has_heap_limit() {
            return Ok((run, value));
        }
        let first_facts = run.facts.clone();
        let mut search = HeapSearch::new(memory_limit);
        while let Some(heap) = search.next_size() {
            (run, value) = self.run_in_slot(heap, &mut try_once)?;
            // A heap that is barely large enough makes the collector slow, so a timeout is no
            // reason to stop searching either.
            let verdict = run.failure().map(|failure| failure.verdict);
            if !matches!(verdict, Some(Verdict::MemoryLimit | Verdict::TimeLimit)) {
                return Ok((run, value));
            }
            search.record_failure(run.facts.measured.memory > memory_limit);
        }
        Ok((FinishedRun { facts: first_facts, ..run }, value))
    }

    /// Returns the program's language if the kernel's refusal to execute it may be its author's fault.
    fn language_of_submitted_executable(&self) -> Option<&'a Language> {
        let is_submitted = self.author == Author::Contestant && !self.is_hello;
        self.program.native_language().filter(|language| is_submitted && !language.hello.is_empty())
    }

    /// To be called when the kernel has refused the executable. It fails unless that file is as the
    /// compiler made it, and a hello-world program runs that was built with the problem's flags.
    fn require_executable_is_to_blame(&self) -> Result<()> {
        let Some(mut language) = self.language_of_submitted_executable() else { return Ok(()) };
        self.program.require_files()?;
        let executable = self.program.launch(&self.limits, 0).command.swap_remove(0);
        std::fs::metadata(&executable)
            .or_system_error(|| format!("cannot execute {}", executable.display()))?;
        if self.program.are_flags_submitted() {
            language = self.job.languages()?.named(&language.id)?;
        }
        let failure = format!("even a hello-world program in {} does not run", language.name);
        let (_, build) = compile_hello(self.job, language)?;
        let hello = build.program.ok_or_else(|| Error::system(&failure))?;
        let mut runner = Runner::new(self.job, &hello, Limits::default(), Author::Contestant);
        runner.is_hello = true;
        let run = runner.run(&RunInput::default()).map_err(|error| error.about(&failure))?;
        match run.failure() {
            Some(cause) => Err(Error::system(cause.message).about(failure)),
            None => Ok(()),
        }
    }

    /// Calls `try_once` in one slot. If other work may be why it was too slow, calls it again with
    /// all the slots. A run that is starved even though it is alone gets one last try.
    fn run_in_slot<T>(
        &mut self,
        heap: u64,
        try_once: &mut impl FnMut(&mut Self, Attempt) -> Result<(FinishedRun, T)>,
    ) -> Result<(FinishedRun, T)> {
        let job = self.job;
        let slot = job.engine.scheduler.take_slot(&job.cancellation)?;
        let attempt = Attempt {
            is_parallel: slot.has_been_shared(),
            heap,
            follows_starved_try: false,
            is_watched: self.is_watched,
        };
        let (first, value) = try_once(self, attempt)?;
        let RunFacts { measured, limits, .. } = &first.facts;
        let our_work_interfered = needs_exclusive_rerun(measured, limits) && slot.has_been_shared();
        if !(our_work_interfered || measured.was_starved(limits)) {
            return Ok((first, value));
        }
        drop(slot);
        let _all_slots = job.engine.scheduler.take_all_slots(&job.cancellation)?;
        let first_try = Some(measured.usage());
        let alone = Attempt { is_parallel: false, ..attempt };
        if our_work_interfered {
            let (second, value) = try_once(self, alone)?;
            if !second.facts.measured.was_starved(limits) {
                return Ok((FinishedRun { first_try, ..second }, value));
            }
        }
        let (last, value) = try_once(self, Attempt { follows_starved_try: true, ..alone })?;
        Ok((FinishedRun { first_try, ..last }, value))
    }

    /// Opens a session unless the last one can be used again, and fills its scratch folder.
    pub(super) fn set_up(&mut self, input: &RunInput, attempt: Attempt) -> Result<RunSetup> {
        if self.runs_script_copy != input.runs_script_copy {
            self.runs_script_copy = input.runs_script_copy;
            self.idle_session = None;
        }
        let mut session = match self.idle_session.take() {
            Some((session, heap)) if heap == Some(attempt.heap) => session,
            _ => self.open_session(attempt.heap)?,
        };
        let mut folder = None;
        if let Some(files) = &input.files {
            let scratch = folder.insert(session.scratch()?);
            for (name, content) in files {
                scratch
                    .write(name, content)
                    .or_system_error(|| "cannot fill the scratch folder")?;
            }
        }
        let mut call = None;
        if let Some(request) = self.program.call_request() {
            let scratch = match folder.take() {
                Some(scratch) => scratch,
                None => session.scratch()?,
            };
            call = Some(CallRequest::write(request, &scratch)?);
            folder = Some(scratch);
        }
        // A sanitizer leaves its report in the scratch folder.
        if folder.is_none() && self.program.symbols().is_some() {
            folder = Some(session.scratch()?);
        }
        let output = self.limits.output(input.answer_size);
        let limits = RunLimits {
            cpu: self.limits.time,
            wall: self.limits.wall(),
            memory: self.limits.memory,
            output,
            scratch: output.max(MIB),
        };
        let cpu = if self.allows_extra_time {
            limits.cpu * 2
        } else {
            cpu_cutoff(limits.cpu, attempt.is_parallel)
        };
        let paths = folder.iter().flat_map(|folder| folder.arguments_for(&input.file_arguments));
        let arguments = paths.chain(input.arguments.iter().map(Into::into)).collect();
        let watched_limits =
            if attempt.is_watched { self.suspect_limits(&limits)? } else { Vec::new() };
        let request = RunRequest {
            arguments,
            watched_limits,
            merge_stderr: input.merges_stderr,
            stack_limit: input.stack_limit.or(self.program.sanitized_stack_size(limits.memory)),
            may_be_malformed: self.language_of_submitted_executable().is_some(),
            ..RunRequest::new(RunLimits { cpu, ..limits })
        };
        Ok(RunSetup { session, request, folder, call, attempt, limits })
    }

    fn open_session(&mut self, heap: u64) -> Result<Box<dyn Session>> {
        let engine = &self.job.engine;
        let mut launch = self.program.launch(&self.limits, heap);
        self.program.add_sanitizer_options(&mut launch);
        if let Some(copy) = self.program.script_copy().filter(|_| self.runs_script_copy) {
            copy.start_copy(&mut launch);
        }
        if self.author == Author::Jury && self.crash_hooks.is_none() {
            // Compiling a crash hook needs no slot of its own, because this run already holds one.
            let context = build_context(self.job, &[]);
            let hooks =
                CrashHooks::for_program(self.program, &engine.builder, &engine.cache, context);
            self.crash_hooks = Some(hooks?);
        }
        if let Some(hooks) = &self.crash_hooks {
            hooks.install(&mut launch);
        }
        engine.sandbox.open(&launch, &self.job.cancellation)
    }

    /// Keeps the session for the next run, and returns the facts of this one, with no output.
    pub(super) fn finish(&mut self, setup: RunSetup, mut measured: Measurements) -> FinishedRun {
        let RunSetup { session, folder, call, attempt, limits, .. } = setup;
        self.idle_session = Some((session, (!measured.left_files_in_tmp).then_some(attempt.heap)));
        // Without the extra time, the run would have been stopped at the usual point.
        if self.allows_extra_time && measured.cpu > cpu_cutoff(limits.cpu, attempt.is_parallel) {
            measured.stopped_by = Some(StopReason::Cpu);
        }
        // Many programs ask for a larger stack, and go on if they are refused. Lack of one is a crash.
        if !measured.crashed() {
            measured.hit_limit.take_if(|limit| limit.kind == LimitKind::Stack);
        }
        let crash = match self.author {
            Author::Jury => CrashReport::take(self.program, &mut measured),
            Author::Contestant => CrashReport::default(),
        };
        // A checker that rejects an output may quote a message about memory from it. It does not
        // then end by a signal, or with the code 3 that Java gives when it has no memory left.
        let may_be_rejection = self.author == Author::Jury
            && !crash.in_main_thread
            && matches!(measured.termination, Termination::Exited(code) if code != 3);
        let allocation_failed =
            measured.crashed() && !may_be_rejection && self.has_failed_to_allocate(&measured);
        if self.author == Author::Contestant {
            let copy_folder = folder.as_ref().filter(|_| self.runs_script_copy);
            let copy_folder = copy_folder.map(ScratchFolder::path_in_sandbox);
            measured.stderr.edit(|text| self.program.with_own_names(text, copy_folder));
        }
        let call_end = call.zip(folder.as_ref()).map(|(call, folder)| call.read_report(folder));
        let finding = folder.as_ref().and_then(|folder| {
            take_finding(self.program, folder, &mut measured.stderr, build_context(self.job, &[]))
        });
        let author = self.author;
        let facts =
            RunFacts { author, limits, measured, allocation_failed, crash, call_end, finding };
        FinishedRun { facts, output: "".into(), first_try: None, folder }
    }

    /// Returns whether a program that crashed did so because it was refused memory.
    fn has_failed_to_allocate(&self, measured: &Measurements) -> bool {
        // A command or an executable can be in any language, so all the languages' messages count.
        let languages = self.job.languages().map(|table| table.all()).unwrap_or_default();
        stderr::reports_out_of_memory(&measured.stderr, &languages)
            || (measured.termination == Termination::Signalled(libc::SIGSEGV)
                && self.program.is_too_large_to_load(self.limits.memory))
    }
}
