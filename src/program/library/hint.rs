//! Says what to do about a header that the compiler could not find or read.

use std::path::Path;

use super::program_library::Library;
use crate::model::{Error, Result, printable, printable_path};

/// Returns a line to add to the log of a failed compilation, if a missing header is the cause.
pub fn missing_header_hint(log: &str, library: &Library) -> Option<String> {
    let name = missing_header(log)?;
    let access = library.access();
    let folders = library.source_folder().into_iter();
    let mut folders = folders.chain(access.partial_folders.iter().map(|folder| folder.as_path()));
    let found = folders.find_map(|folder| {
        let path = folder.join(name);
        let real = path.canonicalize().ok().filter(|real| real.is_file())?;
        Some((access.is_in_library(&path, &real), real))
    });
    let Some((is_in_library, file)) = found else {
        return Some(format!(
            "hint: if {name} is in a library of yours, name its folder with --flags '-I FOLDER'\n"
        ));
    };
    let shown = printable_path(&file);
    if is_in_library {
        return Some(format!(
            "hint: {shown} is not shown to the compiler, as the folder of -I also holds the source, \
            the tests or your home; move it into a folder of its own, and name that with -I\n"
        ));
    }
    let flags = printable(flags_for(file.parent()?)?);
    Some(format!("hint: the compiler sees {shown} only if you name its folder: --flags {flags}\n"))
}

/// Fails if a compilation lacked a header that is in a folder which had to be refused. That is a
/// mistake in `languages.yaml`, and not in the program.
pub fn require_no_refused_header(log: &str, library: &Library) -> Result<()> {
    let Some(name) = missing_header(log) else { return Ok(()) };
    let access = library.access();
    for folder in &access.refused_folders {
        if let Ok(real) = folder.join(name).canonicalize()
            && real.starts_with(folder)
            && real.is_file()
            && access.read_header(&real).is_some()
        {
            let (name, folder) = (printable(name), printable_path(folder));
            return Err(Error::system(format!(
                "{name} is not shown to the compiler, as {folder} also holds the problem, ojudge's own files or your home"
            ))
            .help("move the library into a folder of its own, and name that in languages.yaml"));
        }
    }
    Ok(())
}

/// Returns the name of the header that gcc or clang says it cannot open.
pub fn missing_header(log: &str) -> Option<&str> {
    log.lines().find_map(missing_header_in_line)
}

fn missing_header_in_line(line: &str) -> Option<&str> {
    let (_, message) = line.split_once("fatal error: ")?;
    let of_clang = || message.strip_prefix('\'')?.strip_suffix("' file not found");
    let endings = [": No such file or directory", ": Permission denied"];
    endings.into_iter().find_map(|ending| message.strip_suffix(ending)).or_else(of_clang)
}

/// Returns the value of `--flags` that names `folder`, as it is typed in a shell.
fn flags_for(folder: &Path) -> Option<String> {
    let flag = format!("-I{}", shlex::try_quote(folder.to_str()?).ok()?);
    Some(shlex::try_quote(&flag).ok()?.into_owned())
}
