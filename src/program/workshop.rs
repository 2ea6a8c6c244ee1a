//! Runs a compiler in the sandbox, under limits, and takes out what it made.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use globset::{Glob, GlobSet};

use super::sources::is_script;
use crate::model::units::{GIB, KIB, MIB, show_duration, show_size};
use crate::model::{Context, Data, Error, Result, printable_lines};
use crate::sandbox::{
    LaunchSpec, Limit, RunLimits, RunRequest, Sandbox, ScratchFolder, Session, Termination,
};
use crate::storage::create_file;

/// How the last line of a log starts, when the compiler passed a limit.
pub const COMPILATION_STOPPED: &str = "compilation stopped";
const LONGEST_LOG: u64 = 32 * KIB;

pub struct Workshop {
    pub log: String,
    pub succeeded: bool,
    pub hit_a_limit: bool,
    folder: ScratchFolder,
    /// The folder goes when this does.
    _session: Session,
}

impl Workshop {
    /// Lays out `files`, and runs the launch's command among them, if it has one.
    pub fn run(
        sandbox: &Sandbox,
        launch: &LaunchSpec,
        files: &BTreeMap<&Path, &[u8]>,
        cpu: Duration,
    ) -> Result<Self> {
        let mut session = sandbox.open(launch)?;
        let folder = session.scratch()?;
        files
            .iter()
            .try_for_each(|(name, content)| {
                let path = folder.path.join(name);
                create_file(&path, &content.to_vec().into())?;
                // A package that came in a zip, or by way of Windows, has lost its modes.
                match is_script(name) || content.starts_with(b"#!") {
                    true => fs::set_permissions(path, Permissions::from_mode(0o755)),
                    false => Ok(()),
                }
            })
            .or_system_error(|| "cannot copy the sources for the compiler")?;
        if launch.command.is_empty() {
            return Ok(Self {
                log: String::new(),
                succeeded: true,
                hit_a_limit: false,
                folder,
                _session: session,
            });
        }
        let bounds = RunLimits {
            cpu,
            wall: cpu * 2 + Duration::from_secs(2),
            memory: 2 * GIB,
            output: 16 * MIB,
            scratch: 512 * MIB,
        };
        let (measured, printed) = session
            .run(RunRequest { merge_stderr: true, ..RunRequest::new(bounds) }, &"".into())?
            .finish()?;
        if measured.run_queue_wait > measured.wall / 4 {
            return Err(Error::fault("the machine was too busy for the compiler to finish")
                .help("try again with fewer jobs"));
        }
        let mut log = printable_lines(
            &printed.head(LONGEST_LOG).or_system_error(|| "cannot read the compiler's messages")?,
        );
        if printed.size() > LONGEST_LOG {
            log.push_str(&format!(
                "(the messages are cut here, after {})\n",
                show_size(LONGEST_LOG)
            ));
        }
        let limit = measured.stopped_by.or(measured.overflowed);
        log.extend(limit.map(|limit| {
            format!("{COMPILATION_STOPPED}: it passed the limit of {}\n", describe(limit, &bounds))
        }));
        let succeeded = limit.is_none() && measured.ending == Termination::Exited(0);
        if !succeeded && limit.is_none() && log.to_lowercase().contains("no space left on device") {
            return Err(Error::fault("the compiler ran out of disk space"));
        }
        Ok(Self { log, succeeded, hit_a_limit: limit.is_some(), folder, _session: session })
    }

    /// Copies the files that match `patterns`. Only regular ones: a link could lead anywhere.
    pub fn take_out(&self, patterns: &[String], target: &Path) -> Result<()> {
        let globs: Result<Vec<Glob>, _> =
            patterns.iter().map(|pattern| Glob::new(pattern)).collect();
        let patterns = globs
            .and_then(GlobSet::new)
            .map_err(|error| Error::invalid(format!("`keep`: {error}")))?;
        let copy = || -> io::Result<()> {
            fs::create_dir_all(target)?;
            for entry in walkdir::WalkDir::new(&self.folder.path).min_depth(1) {
                let entry = entry?;
                let name: PathBuf =
                    entry.path().strip_prefix(&self.folder.path).map_err(io::Error::other)?.into();
                if entry.file_type().is_file() && patterns.is_match(&name) {
                    create_file(
                        &target.join(&name),
                        &Data::File { path: entry.into_path(), text: false },
                    )?;
                    fs::set_permissions(target.join(name), Permissions::from_mode(0o555))?;
                }
            }
            Ok(())
        };
        copy().or_system_error(|| "cannot store what the compiler made")
    }
}

fn describe(limit: Limit, bounds: &RunLimits) -> String {
    match limit {
        Limit::Cpu | Limit::NotNeeded => format!("{} of CPU time", show_duration(bounds.cpu)),
        Limit::Wall => format!("{} of wall time", show_duration(bounds.wall)),
        Limit::Memory => format!("{} of memory", show_size(bounds.memory)),
        Limit::Output => format!("{} of messages", show_size(bounds.output)),
        Limit::Scratch => format!("{} of files", show_size(bounds.scratch)),
    }
}
