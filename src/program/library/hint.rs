//! Says what to do about a header that the compiler could not find or read.

use std::path::Path;

use super::program_library::Library;
use crate::model::{printable, printable_path};

/// Returns a line to add to the log of a failed compilation, if a missing header is the cause.
pub fn missing_header_hint(log: &str, library: &Library) -> Option<String> {
    let name = log.lines().find_map(missing_header)?;
    let access = library.access();
    let folders = library.source_folder().into_iter();
    let mut folders = folders.chain(access.mixed_folders.iter().map(|folder| folder.as_path()));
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

/// Returns the name in a message of gcc or clang about a header that it cannot open.
fn missing_header(line: &str) -> Option<&str> {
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
