//! Runs a compiler in the sandbox, under limits, and copies out the files that it made.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use globset::{Glob, GlobSet};

use super::context::BuildContext;
use crate::model::units::{GIB, KIB, MIB, show_duration, show_size};
use crate::model::{Context, Data, Error, Result, printable_lines};
use crate::sandbox::{
    LaunchSpec, Limit, RunLimits, RunRequest, ScratchFolder, Session, Termination,
};
use crate::storage::create_file;
use crate::submission::is_build_script;

/// If the compiler passed a limit, the last line of the log starts with this.
pub const COMPILATION_STOPPED: &str = "compilation stopped";
const MAX_LOG_BYTES: u64 = 32 * KIB;

/// A finished run of a compiler, whose working folder still exists.
pub struct CompilerRun {
    /// The compiler's messages, made printable.
    pub log: String,
    pub succeeded: bool,
    pub passed_a_limit: bool,
    folder: ScratchFolder,
    /// The folder is removed when the session ends.
    _session: Box<dyn Session>,
}

/// The names and contents of the files to put in the compiler's working folder.
pub type InputFiles<'a> = BTreeMap<&'a Path, &'a [u8]>;

pub fn text_files(texts: &BTreeMap<String, String>) -> InputFiles<'_> {
    texts.iter().map(|(name, text)| (Path::new(name), text.as_bytes())).collect()
}

impl CompilerRun {
    /// Writes `files` into a scratch folder and runs the command there. An empty command succeeds
    /// at once, for a language that has no compile step.
    pub fn run(
        launch: &LaunchSpec,
        files: &InputFiles,
        cpu_limit: Duration,
        context: BuildContext,
    ) -> Result<Self> {
        let mut session = context.sandbox.open(launch, context.cancellation)?;
        let folder = session.scratch()?;
        write_files(&folder.path, files)
            .or_system_error(|| "cannot copy the sources for the compiler")?;
        if launch.command.is_empty() {
            let log = String::new();
            return Ok(Self {
                log,
                succeeded: true,
                passed_a_limit: false,
                folder,
                _session: session,
            });
        }
        let limits = RunLimits {
            cpu: cpu_limit,
            wall: cpu_limit * 2 + Duration::from_secs(2),
            memory: 2 * GIB,
            output: 16 * MIB,
            scratch: 512 * MIB,
        };
        let request = RunRequest { merge_stderr: true, ..RunRequest::new(limits) };
        let (measured, printed) = session.run(request, &"".into(), &mut |_| Ok(()))?;
        if measured.run_queue_wait > measured.wall / 4 {
            return Err(Error::system("the machine was too busy for the compiler to finish")
                .help("try again with fewer jobs"));
        }
        let mut log = read_log(&printed)?;
        let passed_limit = measured.stopped_by.or(measured.overflowed);
        if let Some(limit) = passed_limit {
            let limit = describe_limit(limit, &limits);
            log += &format!("{COMPILATION_STOPPED}: it passed the limit of {limit}\n");
        }
        let passed_a_limit = passed_limit.is_some();
        let succeeded = !passed_a_limit && measured.ending == Termination::Exited(0);
        if !succeeded && !passed_a_limit && log.to_lowercase().contains("no space left on device") {
            return Err(Error::system("the compiler ran out of disk space"));
        }
        Ok(Self { log, succeeded, passed_a_limit, folder, _session: session })
    }

    /// Copies the files that match `globs` into the folder `target`. Only regular files are
    /// copied, because a link could lead anywhere.
    pub fn copy_results(&self, globs: &[String], target: &Path) -> Result<()> {
        let globs: Result<Vec<Glob>, _> = globs.iter().map(|glob| Glob::new(glob)).collect();
        let globs = globs
            .and_then(GlobSet::new)
            .map_err(|error| Error::invalid(format!("`keep`: {error}")))?;
        let copy = || -> io::Result<()> {
            fs::create_dir_all(target)?;
            for entry in walkdir::WalkDir::new(&self.folder.path).min_depth(1) {
                let entry = entry?;
                let name =
                    entry.path().strip_prefix(&self.folder.path).map_err(io::Error::other)?;
                if entry.file_type().is_file() && globs.is_match(name) {
                    let content = Data::File { path: entry.path().into(), text: false };
                    create_file(&target.join(name), &content)?;
                    let copy = fs::File::open(target.join(name))?;
                    // Python only uses compiled bytecode while its source has the same time.
                    copy.set_modified(entry.metadata()?.modified()?)?;
                    copy.set_permissions(Permissions::from_mode(0o555))?;
                }
            }
            Ok(())
        };
        copy().or_system_error(|| "cannot store what the compiler made")
    }
}

fn write_files(folder: &Path, files: &InputFiles) -> io::Result<()> {
    for (name, content) in files {
        let path = folder.join(name);
        create_file(&path, &content.to_vec().into())?;
        // A package that came in a zip, or by way of Windows, has lost its executable bits.
        if is_build_script(name) || content.starts_with(b"#!") {
            fs::set_permissions(path, Permissions::from_mode(0o755))?;
        }
    }
    Ok(())
}

fn read_log(printed: &Data) -> Result<String> {
    let start =
        printed.head(MAX_LOG_BYTES).or_system_error(|| "cannot read the compiler's messages")?;
    let mut log = printable_lines(&start);
    if printed.size() > MAX_LOG_BYTES {
        log += &format!("(the messages are cut here, after {})\n", show_size(MAX_LOG_BYTES));
    }
    Ok(log)
}

fn describe_limit(limit: Limit, limits: &RunLimits) -> String {
    match limit {
        Limit::Cpu | Limit::NotNeeded => format!("{} of CPU time", show_duration(limits.cpu)),
        Limit::Wall => format!("{} of wall time", show_duration(limits.wall)),
        Limit::Memory => format!("{} of memory", show_size(limits.memory)),
        Limit::Output => format!("{} of messages", show_size(limits.output)),
        Limit::Scratch => format!("{} of files", show_size(limits.scratch)),
    }
}
