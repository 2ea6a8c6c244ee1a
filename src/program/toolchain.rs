//! An installed compiler or interpreter, and the files that it needs to read.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};
use serde::Serialize;

/// These programs pose as compilers, and pass the work on to the next compiler on `PATH`.
const COMPILER_WRAPPERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];

/// A prefix is the folder that a toolchain is installed in, such as `/opt/jdk`. A program may read
/// only these parts of it, because people keep other things there too.
const PREFIX_PARTS: [&str; 8] =
    ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg", "x86_64-*", "aarch64-*"];

#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The path of the compiler or interpreter.
    pub tool: PathBuf,
    /// The tool itself, and the files and folders that it reads.
    pub readable: Vec<PathBuf>,
}

impl Toolchain {
    /// Describes a tool that is installed in `prefixes`. If the tool is in a folder called `bin`,
    /// the folder above that is a prefix too, unless it is the user's home. `reads` is the
    /// language's key of that name.
    pub fn installed(tool: &Path, prefixes: &[&Path], reads: &[String]) -> Self {
        let real = tool.canonicalize().unwrap_or_else(|_| tool.into());
        let home = std::env::home_dir();
        let mut prefixes = prefixes.to_vec();
        if let Some(bin) = real.parent().filter(|folder| folder.ends_with("bin"))
            && let Some(prefix) = bin.parent().filter(|&prefix| Some(prefix) != home.as_deref())
        {
            prefixes.push(prefix);
        }
        Self::with_prefixes(tool, &prefixes, reads)
    }

    /// Like `installed`, but with exactly these prefixes.
    pub fn with_prefixes(tool: &Path, prefixes: &[&Path], reads: &[String]) -> Self {
        // The sandbox always lets a program read the system's own programs and libraries.
        let is_system = |prefix: &Path| prefix == Path::new("/usr") || prefix == Path::new("/");
        let mut readable = vec![tool.to_owned()];
        for part in PREFIX_PARTS.into_iter().chain(reads.iter().map(String::as_str)) {
            if part.starts_with('/') {
                readable.extend(existing_paths(part.into()));
                continue;
            }
            for prefix in prefixes.iter().filter(|prefix| !is_system(prefix)) {
                readable.extend(existing_paths(prefix.join(part)));
            }
        }
        readable.sort();
        readable.dedup();
        Self { tool: tool.into(), readable }
    }

    /// Returns the folder that holds the tool.
    pub fn bin(&self) -> &Path {
        self.tool.parent().unwrap_or(&self.tool)
    }
}

/// Identifies one version of a file on this machine, without reading it. Hashing a whole compiler
/// would take longer than judging a test. A stamp only goes into keys of things that this machine
/// built or measured, and never into the digest of a problem or a submission.
#[derive(PartialEq, Serialize)]
pub struct FileStamp {
    path: OsString,
    inode: u64,
    size: u64,
    modified: (i64, i64),
}

impl FileStamp {
    /// Returns `None` if the file does not exist.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        let modified = (file.mtime(), file.mtime_nsec());
        Some(Self { path: path.into(), inode: file.ino(), size: file.len(), modified })
    }

    /// Returns a stamp that is the same on machines which installed the file from one package.
    #[cfg(feature = "server")]
    pub fn portable(self) -> Self {
        Self { inode: 0, ..self }
    }
}

/// Returns the paths that exist and match `pattern`, whose last part may end in `*`.
fn existing_paths(pattern: PathBuf) -> Vec<PathBuf> {
    let name = pattern.file_name().unwrap_or_default().as_bytes();
    let Some(start) = name.strip_suffix(b"*") else {
        return if pattern.exists() { vec![pattern] } else { Vec::new() };
    };
    let Some(Ok(entries)) = pattern.parent().map(Path::read_dir) else { return Vec::new() };
    let matching =
        entries.flatten().filter(|entry| entry.file_name().as_bytes().starts_with(start));
    matching.map(|entry| entry.path()).collect()
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && access(path, Access::EXEC_OK).is_ok()
}

/// Returns the absolute path of a command as a shell would find it, but skips `COMPILER_WRAPPERS`.
pub fn find_on_path(name: &OsStr) -> Option<PathBuf> {
    let is_wrapper = |path: &Path| {
        path.canonicalize()
            .is_ok_and(|real| COMPILER_WRAPPERS.iter().any(|wrapper| real.ends_with(wrapper)))
    };
    let found = if name.as_bytes().contains(&b'/') {
        Some(PathBuf::from(name)).filter(|path| is_executable(path))?
    } else {
        std::env::split_paths(&std::env::var_os("PATH")?)
            .map(|folder| folder.join(name))
            .find(|path| is_executable(path) && !is_wrapper(path))?
    };
    std::path::absolute(found).ok()
}
