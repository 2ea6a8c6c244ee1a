//! The environment and the readable files that every compiler and every program gets.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::toolchain::Toolchain;
use crate::sandbox::LaunchSpec;

pub const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// The environment is the same on every machine, so that no verdict depends on the machine's
/// settings or on its number of cores.
const ENVIRONMENT: [(&str, &str); 5] = [
    ("LANG", "C.UTF-8"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("GOMAXPROCS", "2"),
    // AddressSanitizer's leak check has to trace the program, which the sandbox forbids.
    ("ASAN_OPTIONS", "detect_leaks=0"),
    // Without this, a shell looks up the user's shell over a socket.
    ("SHELL", "/bin/sh"),
];

/// Returns how to launch `command` so that it can read `toolchains` and `files`. The caller sets
/// the number of processes.
pub fn launch_spec(
    mut command: Vec<OsString>,
    toolchains: &[Toolchain],
    files: &[PathBuf],
    unreadable: &[PathBuf],
) -> LaunchSpec {
    let mut search_path: Vec<&Path> = toolchains.iter().map(Toolchain::bin).collect();
    search_path.extend(SYSTEM_PATH.map(Path::new));
    // The sandbox needs an absolute path, so a bare command name is looked up here.
    if let Some(name) = command.first_mut()
        && !name.as_encoded_bytes().contains(&b'/')
        && let Some(found) =
            search_path.iter().map(|folder| folder.join(&*name)).find(|path| path.is_file())
    {
        *name = found.into();
    }
    let path = std::env::join_paths(search_path).unwrap_or_else(|_| SYSTEM_PATH.join(":").into());
    let mut environment: Vec<(OsString, OsString)> =
        ENVIRONMENT.iter().map(|(name, value)| (name.into(), value.into())).collect();
    environment.push(("PATH".into(), path));
    let toolchain_files = toolchains.iter().flat_map(|toolchain| &toolchain.readable);
    LaunchSpec {
        command,
        environment,
        readable: toolchain_files.chain(files).map(Into::into).collect(),
        unreadable: unreadable.iter().map(Into::into).collect(),
        ..LaunchSpec::default()
    }
}
