//! Finds a language's compiler or interpreter where it really is, behind links and shims.

use std::ffi::OsStr;
use std::io::{Read, Seek};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

use rustix::fs::{Access, access};
use rustix::process::{Pid, Signal, kill_process_group};
use wait_timeout::ChildExt;

use super::language::Language;
use crate::model::{Context, Error, Result, printable_lines, truncated};
use crate::storage::{Cache, CacheArea};

const PROBE_DEADLINE: Duration = Duration::from_secs(30);
/// Wrappers that pose as compilers, and only hand on to the next one on PATH.
const COMPILER_CACHES: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];

/// What version managers look at when they choose a toolchain.
const STEERING_VARIABLES: [&str; 12] = [
    "PATH",
    "HOME",
    "RUSTUP_",
    "PYENV_",
    "ASDF_",
    "MISE_",
    "JENV_",
    "NODENV_",
    "VOLTA_",
    "JAVA_HOME",
    "GO",
    "PYTHONHOME",
];
const STEERING_FILES: [&str; 10] = [
    "rust-toolchain",
    "rust-toolchain.toml",
    ".python-version",
    ".node-version",
    ".java-version",
    ".tool-versions",
    "mise.toml",
    ".rustup/settings.toml",
    ".pyenv/version",
    ".jenv/version",
];

/// What a program may read of a toolchain's prefix. People keep other things there too.
const PREFIX_PARTS: [&str; 8] =
    ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg", "x86_64-*", "aarch64-*"];

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub tool: PathBuf,
    /// The tool, and the parts of the folders that it is installed in.
    pub readable: Vec<PathBuf>,
}

impl Toolchain {
    pub fn find(language: &Language, cache: &Cache) -> Result<Self> {
        let found = language.tools.iter().find_map(|name| find_on_path(name.as_ref())).ok_or_else(
            || {
                Error::fault(format!(
                    "{} needs {}, which is not on PATH",
                    language.name,
                    language.tools.join(" or ")
                ))
                .help("install it, or name its path under `tools` in languages.yaml")
            },
        )?;
        Self::behind(&found, language, cache)
    }

    /// The toolchain that running `found` leads to.
    pub fn behind(found: &Path, language: &Language, cache: &Cache) -> Result<Self> {
        if language.probe.is_empty() {
            return Ok(Self::new(found, &[], &language.reads));
        }
        let broken = |error: Error| {
            error
                .about(format!("{} at {} does not work", language.name, found.display()))
                .help("repair or reinstall it")
        };
        let remembered = |stale: &str| -> Result<Self> {
            let entry = cache.store(
                CacheArea::Toolchains,
                &probe_key(found, language, stale),
                |folder| {
                    let printed = probe(found, &language.probe).map_err(broken)?;
                    fs::write(folder.join("printed"), printed)
                        .or_system_error(|| "cannot write to the cache")
                },
            )?;
            let printed = fs::read(entry.path().join("printed"))
                .or_system_error(|| "cannot read the cache")?;
            Ok(Self::from_printed(found, &printed, &language.reads))
        };
        let toolchain = remembered("")?;
        if toolchain.tool.exists() {
            Ok(toolchain)
        } else {
            remembered(&format!("{:?}", SystemTime::now()))
        }
    }

    /// `tool` is the real program, installed in `prefixes` or in the folder above its `bin`.
    pub fn new(tool: &Path, prefixes: &[&Path], reads: &[String]) -> Self {
        let real = tool.canonicalize().unwrap_or_else(|_| tool.into());
        let own_prefix =
            real.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
        let home = env::home_dir();
        let own_prefix = own_prefix.filter(|&prefix| Some(prefix) != home.as_deref());
        Self::within(tool, &[prefixes, own_prefix.as_slice()].concat(), reads)
    }

    /// The same, in `prefixes` and no others.
    pub fn within(tool: &Path, prefixes: &[&Path], reads: &[String]) -> Self {
        let (absolute, relative): (Vec<&str>, Vec<&str>) = PREFIX_PARTS
            .into_iter()
            .chain(reads.iter().map(String::as_str))
            .partition(|part| part.starts_with('/'));
        // The system's own programs and libraries are readable in any case.
        let prefixes = prefixes
            .iter()
            .copied()
            .filter(|prefix| !["/usr", "/"].map(Path::new).contains(prefix));
        let parts = prefixes.flat_map(|prefix| relative.iter().map(|part| prefix.join(part)));
        let mut readable: Vec<PathBuf> =
            parts.chain(absolute.into_iter().map(Into::into)).flat_map(expand).collect();
        readable.push(tool.into());
        readable.sort();
        readable.dedup();
        Self { tool: tool.into(), readable }
    }

    /// Each line that is a path names the real tool, or a folder that it is installed in.
    fn from_printed(found: &Path, printed: &[u8], reads: &[String]) -> Self {
        // Java prints all its settings, and indents the paths that are none of our concern.
        let lines = printed.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        let paths = lines.map(|line| {
            Path::new(OsStr::from_bytes(line.strip_prefix(b"    java.home = ").unwrap_or(line)))
        });
        let (folders, files): (Vec<&Path>, Vec<&Path>) =
            paths.filter(|path| path.is_absolute()).partition(|path| path.is_dir());
        let installed = folders
            .first()
            .map(|prefix| prefix.join("bin").join(found.file_name().unwrap_or_default()));
        let tool = files.first().map(PathBuf::from).or(installed.filter(|tool| tool.exists()));
        Self::new(tool.as_deref().unwrap_or(found), &folders, reads)
    }

    pub fn bin(&self) -> &Path {
        self.tool.parent().unwrap_or(&self.tool)
    }

    /// Changes when the tool is replaced.
    pub fn identity(&self) -> String {
        file_identity(&self.tool)
    }
}

/// What exists of a path whose last part may end in `*`.
fn expand(pattern: PathBuf) -> Vec<PathBuf> {
    let Some(start) = pattern.file_name().and_then(|name| name.as_bytes().strip_suffix(b"*"))
    else {
        return if pattern.exists() { vec![pattern] } else { Vec::new() };
    };
    let entries =
        pattern.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().as_bytes().starts_with(start))
        .map(|entry| entry.path())
        .collect()
}

fn file_identity(path: &Path) -> String {
    let stamp =
        path.metadata().ok().map(|file| (file.ino(), file.len(), file.mtime(), file.mtime_nsec()));
    format!("{path:?} {stamp:?}")
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && access(path, Access::EXEC_OK).is_ok()
}

/// The absolute path of a command, as a shell would find it.
pub fn find_on_path(name: &OsStr) -> Option<PathBuf> {
    let is_wrapper = |path: &Path| {
        path.canonicalize()
            .is_ok_and(|real| COMPILER_CACHES.iter().any(|cache| real.ends_with(cache)))
    };
    let found = if name.as_bytes().contains(&b'/') {
        Some(PathBuf::from(name)).filter(|path| is_executable(path))
    } else {
        let folders = env::var_os("PATH")?;
        env::split_paths(&folders)
            .map(|folder| folder.join(name))
            .find(|path| is_executable(path) && !is_wrapper(path))
    };
    std::path::absolute(found?).ok()
}

/// A shim takes far longer than a test, so its answer is kept until anything that could steer it
/// changes, and for an hour at most.
fn probe_key(found: &Path, language: &Language, salt: &str) -> String {
    let hour = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / 3600;
    let here = env::current_dir().unwrap_or_default();
    let mut key = format!("{} {:?} {hour} {here:?} {salt}", file_identity(found), language.probe);
    let steers = |name: &OsStr| {
        STEERING_VARIABLES.iter().any(|start| name.as_bytes().starts_with(start.as_bytes()))
    };
    key.extend(
        env::vars_os().filter(|(name, _)| steers(name)).map(|variable| format!("{variable:?}")),
    );
    let home = env::home_dir();
    let files = here
        .ancestors()
        .chain(home.as_deref())
        .flat_map(|folder| STEERING_FILES.map(|name| folder.join(name)));
    let moved = [("RUSTUP_HOME", "settings.toml"), ("PYENV_ROOT", "version")];
    let moved = moved
        .into_iter()
        .filter_map(|(variable, name)| Some(Path::new(&env::var_os(variable)?).join(name)));
    key.extend(files.chain(moved).filter(|file| file.exists()).map(|file| file_identity(&file)));
    blake3::hash(key.as_bytes()).to_hex()[..32].to_owned()
}

/// Runs the user's own tool, outside the sandbox and in the user's environment, as a shim needs.
fn probe(tool: &Path, arguments: &[String]) -> Result<Vec<u8>> {
    let run = || -> io::Result<(Option<bool>, Vec<u8>)> {
        let mut log = tempfile::tempfile()?;
        let mut child = Command::new(tool)
            .args(arguments)
            .process_group(0)
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?)
            .spawn()?;
        let status = child.wait_timeout(PROBE_DEADLINE)?;
        if status.is_none() {
            kill_process_group(Pid::from_child(&child), Signal::KILL)?;
            child.wait()?;
        }
        let mut printed = Vec::new();
        log.rewind()?;
        log.take(1 << 16).read_to_end(&mut printed)?;
        Ok((status.map(|status| status.success()), printed))
    };
    match run().or_system_error(|| "cannot run it")? {
        (Some(true), printed) => Ok(printed),
        (Some(false), printed) => Err(Error::fault(format!(
            "it says `{}`",
            truncated(&printable_lines(printed.trim_ascii()), 300).trim_end()
        ))),
        (None, _) => {
            Err(Error::fault(format!("it gave no answer in {} s", PROBE_DEADLINE.as_secs())))
        }
    }
}
