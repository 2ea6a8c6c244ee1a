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
use crate::model::utf8::without_split_end;
use crate::model::{Context, Data, Error, Result, printable_lines};
use crate::sandbox::{
    LaunchSpec, MachineLimit, Measurements, RunLimits, RunRequest, ScratchFolder, Session,
    StopReason, Termination,
};
use crate::storage::create_file;
use crate::submission::is_build_script;

/// If the compiler exceeded a limit, the last line of the log starts with this.
pub const COMPILATION_STOPPED: &str = "compilation stopped";
const MAX_LOG_BYTES: u64 = 32 * KIB;
/// Linux allows 4096 bytes for a path, and the rest is left for the path of the cache.
const MAX_RESULT_PATH_BYTES: usize = 2048;

/// A finished run of a compiler, whose working folder still exists.
pub struct CompilerRun {
    /// The compiler's messages, made printable.
    pub log: String,
    pub succeeded: bool,
    pub exceeded_a_limit: bool,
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
    /// at once, for a language that has no compile step. A failure that the machine caused is an
    /// error, so that it never becomes a compile error.
    pub fn run(
        launch: &LaunchSpec,
        files: &InputFiles,
        cpu_limit: Duration,
        context: BuildContext,
    ) -> Result<Self> {
        let limits = RunLimits {
            cpu: cpu_limit,
            wall: cpu_limit * 2 + Duration::from_secs(2),
            memory: 2 * GIB,
            output: 16 * MIB,
            scratch: 512 * MIB,
        };
        let try_once = |watched_limits: &[MachineLimit]| {
            let watched_limits = watched_limits.to_vec();
            let request =
                RunRequest { merge_stderr: true, watched_limits, ..RunRequest::new(limits) };
            Self::run_once(launch, files, request, context)
        };
        let (run, measured) = try_once(&[])?;
        if run.succeeded {
            return Ok(run);
        }
        // The messages quote the source, so they cannot show whether the machine is to blame.
        if measured.was_starved(&limits) {
            return Err(Error::system("the machine was too busy for the compiler to finish")
                .help("try again with fewer jobs"));
        }
        let mut cause = measured.hit_limit;
        let suspects = context.sandbox.suspect_limits(&limits);
        if cause.is_none() && !suspects.is_empty() {
            let mut watched = None;
            if measured.is_traced {
                let (second_run, second_measured) = try_once(&suspects)?;
                if second_run.succeeded {
                    return Ok(second_run);
                }
                watched = Some(second_measured);
            }
            cause = measured.limit_to_blame(watched.as_ref(), &suspects, &limits);
        }
        match cause {
            Some(limit) => Err(Error::system(format!("the compiler could not work, as {limit}"))),
            None => Ok(run),
        }
    }

    fn run_once(
        launch: &LaunchSpec,
        files: &InputFiles,
        request: RunRequest,
        context: BuildContext,
    ) -> Result<(Self, Measurements)> {
        let mut session = context.sandbox.open(launch, context.cancellation)?;
        let folder = session.scratch()?;
        write_files(&folder.path, files)
            .or_system_error(|| "cannot copy the sources for the compiler")?;
        let limits = request.limits;
        let (measured, printed) = if launch.command.is_empty() {
            (Measurements::default(), "".into())
        } else {
            session.run(request, &"".into(), &mut |_| Ok(()))?
        };
        let mut log = read_log(&printed)?;
        let exceeded_limit = measured.stopped_by.or(measured.overflowed);
        if let Some(limit) = exceeded_limit {
            let limit = describe_limit(limit, &limits);
            log += &format!("{COMPILATION_STOPPED}: it passed the limit of {limit}\n");
        }
        let exceeded_a_limit = exceeded_limit.is_some();
        let succeeded = !exceeded_a_limit && measured.termination == Termination::Exited(0);
        Ok((Self { log, succeeded, exceeded_a_limit, folder, _session: session }, measured))
    }

    /// Returns the text of a file that the compiler wrote, if it exists.
    pub fn read_text(&self, name: &str) -> Result<Option<String>> {
        let read = || self.folder.read(name)?.map(|file| file.head(16 * MIB)).transpose();
        let bytes = read().or_system_error(|| "cannot read what the compiler made")?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// Returns why the files that the compiler left cannot be copied, if that is its own doing.
    pub fn fault_of_results(&self) -> Option<String> {
        let is_denied = |error: &io::Error| error.kind() == io::ErrorKind::PermissionDenied;
        let longest_path = self.folder.path.join("").as_os_str().len() + MAX_RESULT_PATH_BYTES;
        for entry in walkdir::WalkDir::new(&self.folder.path).min_depth(1) {
            let is_unreadable = match entry {
                Ok(entry) if entry.path().as_os_str().len() > longest_path => {
                    return Some(format!(
                        "the build made a path of more than {MAX_RESULT_PATH_BYTES} bytes\n"
                    ));
                }
                Ok(entry) if entry.file_type().is_file() => {
                    fs::File::open(entry.path()).is_err_and(|error| is_denied(&error))
                }
                Ok(_) => false,
                Err(error) => error.io_error().is_some_and(is_denied),
            };
            if is_unreadable {
                return Some("the build made a file or a folder that cannot be read\n".into());
            }
        }
        None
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
    let is_cut = printed.size() > MAX_LOG_BYTES;
    let mut log = printable_lines(if is_cut { without_split_end(&start) } else { &start });
    if is_cut {
        log += &format!("(the messages are cut here, after {})\n", show_size(MAX_LOG_BYTES));
    }
    Ok(log)
}

fn describe_limit(limit: StopReason, limits: &RunLimits) -> String {
    match limit {
        StopReason::Cpu | StopReason::AlreadyDecided => {
            format!("{} of CPU time", show_duration(limits.cpu))
        }
        StopReason::Wall => format!("{} of wall time", show_duration(limits.wall)),
        StopReason::Memory => format!("{} of memory", show_size(limits.memory)),
        StopReason::Output => format!("{} of messages", show_size(limits.output)),
        StopReason::Scratch => format!("{} of files", show_size(limits.scratch)),
    }
}
