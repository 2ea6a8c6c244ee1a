//! Asks a tool where it is really installed.
//!
//! The command on `PATH` is often a shim of a version manager such as rustup or pyenv. A shim reads
//! the user's home and environment, so it cannot run in the sandbox. We run it once outside, with
//! the language's `probe` arguments, and then use the real tool that it names.

use std::ffi::{OsStr, OsString};
use std::io::{Read, Seek};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

use rustix::process::{Pid, Signal, kill_process_group};
use serde::Serialize;
use wait_timeout::ChildExt;

use super::toolchain::{FileStamp, Toolchain};
use crate::language::Language;
use crate::model::{Context, Digest, Error, Result, printable_lines, truncated};
use crate::storage::{Cache, CacheArea};

const TIMEOUT: Duration = Duration::from_secs(30);
const OUTPUT_FILE: &str = "printed";

/// Version managers choose a toolchain by the environment variables whose names start with these.
#[rustfmt::skip]
const VERSION_VARIABLES: [&str; 14] = [
    "PATH", "HOME", "RUSTUP_", "PYENV_", "ASDF_", "MISE_", "JENV_", "NODENV_", "VOLTA_", "JAVA_HOME",
    "GO", "PYTHONHOME", "RBENV_", "PHPENV_",
];
/// They also look for these files in the current folder, the folders above it, and the home.
#[rustfmt::skip]
const VERSION_FILES: [&str; 14] = [
    "rust-toolchain", "rust-toolchain.toml", ".python-version", ".node-version", ".java-version",
    ".tool-versions", "mise.toml", ".rustup/settings.toml", ".pyenv/version", ".jenv/version",
    ".ruby-version", ".rbenv/version", ".php-version", ".phpenv/version",
];
/// Each of these variables moves a version manager's folder, and with it the file named here.
const RELOCATED_VERSION_FILES: [(&str, &str); 2] =
    [("RUSTUP_HOME", "settings.toml"), ("PYENV_ROOT", "version")];

/// Returns the toolchain that running `command` leads to.
pub fn resolve_toolchain(command: &Path, language: &Language, cache: &Cache) -> Result<Toolchain> {
    if language.probe.is_empty() {
        return Ok(Toolchain::installed(command, &[], &language.reads));
    }
    let key = probe_key(command, language).to_string();
    let entry = cache.store(CacheArea::Toolchains, &key, |folder| {
        fs::write(folder.join(OUTPUT_FILE), probe(command, language)?)
            .or_system_error(|| "cannot write to the cache")
    })?;
    let printed =
        fs::read(entry.path().join(OUTPUT_FILE)).or_system_error(|| "cannot read the cache")?;
    let toolchain = parse_output(command, &printed, language);
    if toolchain.tool.exists() {
        return Ok(toolchain);
    }
    // The toolchain has been uninstalled since the answer was cached.
    Ok(parse_output(command, &probe(command, language)?, language))
}

/// A shim takes far longer than a small test, so its answer is cached until anything changes that
/// could affect it, and for an hour at most.
fn probe_key(command: &Path, language: &Language) -> Digest {
    #[derive(Serialize)]
    struct ProbeKey<'a> {
        command: Option<FileStamp>,
        arguments: &'a [String],
        hour: u64,
        current_folder: &'a OsStr,
        variables: Vec<(OsString, OsString)>,
        version_files: Vec<FileStamp>,
    }
    let current_folder = env::current_dir().unwrap_or_default();
    let home = env::home_dir();
    let mut version_files = Vec::new();
    for folder in current_folder.ancestors().chain(home.as_deref()) {
        version_files.extend(VERSION_FILES.map(|name| folder.join(name)));
    }
    for (variable, name) in RELOCATED_VERSION_FILES {
        version_files.extend(env::var_os(variable).map(|folder| Path::new(&folder).join(name)));
    }
    let is_relevant = |name: &OsStr| {
        VERSION_VARIABLES.iter().any(|start| name.as_bytes().starts_with(start.as_bytes()))
    };
    Digest::of_key(&ProbeKey {
        command: FileStamp::of(command),
        arguments: &language.probe,
        hour: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / 3600,
        current_folder: current_folder.as_os_str(),
        variables: env::vars_os().filter(|(name, _)| is_relevant(name)).collect(),
        version_files: version_files.iter().filter_map(|file| FileStamp::of(file)).collect(),
    })
}

/// Each line of the output that is an absolute path names either the real tool or a prefix.
fn parse_output(command: &Path, printed: &[u8], language: &Language) -> Toolchain {
    // Java prints all of its settings, indented, and only this one matters.
    let paths = printed.split(|&byte| byte == b'\n').map(|line| {
        let line = line.strip_prefix(b"    java.home = ").unwrap_or(line);
        Path::new(OsStr::from_bytes(line.trim_ascii_end()))
    });
    let (prefixes, files): (Vec<&Path>, Vec<&Path>) =
        paths.filter(|path| path.is_absolute()).partition(|path| path.is_dir());
    let in_first_prefix = || {
        let tool = prefixes.first()?.join("bin").join(command.file_name()?);
        tool.exists().then_some(tool)
    };
    let tool = files.first().map(PathBuf::from).or_else(in_first_prefix);
    Toolchain::installed(tool.as_deref().unwrap_or(command), &prefixes, &language.reads)
}

/// Returns what the tool printed on stdout and stderr.
fn probe(command: &Path, language: &Language) -> Result<Vec<u8>> {
    let cause = match run_with_timeout(command, &language.probe) {
        Ok((Some(status), printed)) if status.success() => return Ok(printed),
        Ok((Some(_), printed)) => {
            let message = truncated(&printable_lines(printed.trim_ascii()), 300);
            format!("it says `{}`", message.trim_end())
        }
        Ok((None, _)) => format!("it gave no answer in {} s", TIMEOUT.as_secs()),
        Err(error) => format!("cannot run it: {error}"),
    };
    let message = format!("{} at {} does not work: {cause}", language.name, command.display());
    Err(Error::system(message).help("repair or reinstall it"))
}

/// The status is `None` if the command had to be killed.
fn run_with_timeout(
    command: &Path,
    arguments: &[String],
) -> io::Result<(Option<ExitStatus>, Vec<u8>)> {
    let mut log = tempfile::tempfile()?;
    let mut child = Command::new(command)
        .args(arguments)
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log.try_clone()?)
        .spawn()?;
    let status = child.wait_timeout(TIMEOUT)?;
    if status.is_none() {
        kill_process_group(Pid::from_child(&child), Signal::KILL)?;
        child.wait()?;
    }
    let mut printed = Vec::new();
    log.rewind()?;
    log.take(1 << 16).read_to_end(&mut printed)?;
    Ok((status, printed))
}
