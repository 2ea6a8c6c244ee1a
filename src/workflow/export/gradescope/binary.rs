//! Finds the ojudge binary that goes into an autograder. It must be static, because Gradescope's
//! system may have an older C library than this machine.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::judge::Job;
use crate::model::{Context, Diagnostic, Error, Event, Result};
use crate::program::Elf;

const HOW_TO_BUILD: &str = "run `cargo build-static` in ojudge's source folder on Linux, \
    and name the resulting target/static/ojudge with --binary";

/// Returns the binary that the user `named`, or else the running one, if it is suitable.
pub fn find(job: &Job, named: Option<&Path>) -> Result<PathBuf> {
    let path = match named {
        Some(path) => {
            path.canonicalize().or_invalid(|| format!("cannot open {}", path.display()))?
        }
        None => std::env::current_exe().or_system_error(|| "cannot find ojudge's own binary")?,
    };
    let name = named.map_or("this ojudge".into(), |path| path.display().to_string());
    let Some(elf) = Elf::read(&path).filter(Elf::is_static) else {
        let message = format!("{name} is not a static Linux binary, which an autograder needs");
        return Err(Error::invalid(message).help(HOW_TO_BUILD));
    };
    let warn = |message: String| job.emit(Event::warning(Diagnostic::new(message)));
    if !elf.is_for_x86_64() {
        warn(format!("{name} is not for x86-64, so it may not run on Gradescope"));
    }
    if named.is_some() {
        let own_version = concat!("ojudge ", env!("CARGO_PKG_VERSION"));
        match Command::new(&path).arg("--version").stdin(Stdio::null()).output() {
            Ok(output) if output.stdout.trim_ascii() == own_version.as_bytes() => {}
            Ok(_) => {
                return Err(
                    Error::invalid(format!("{name} is not {own_version}")).help(HOW_TO_BUILD)
                );
            }
            // It may be for another kind of machine than this one.
            Err(error) => warn(format!("cannot check that {name} is {own_version}: {error}")),
        }
    }
    Ok(path)
}
