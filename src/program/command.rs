//! Programs that need no building: executables, scripts and commands.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::toolchain::{Toolchain, find_on_path, is_executable};
use super::{Builder, Program, SYSTEM_PATH, Start};
use crate::model::{Context, Data, Error, Event, Result};

fn first_bytes(path: &Path) -> Vec<u8> {
    Data::File { path: path.into(), text: false }.head(256).unwrap_or_default()
}

/// Whether the file is machine code for Linux or macOS.
pub fn is_native(path: &Path) -> bool {
    let magic: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let start = first_bytes(path);
    magic.iter().any(|magic| start.starts_with(magic))
}

/// The command on a script's `#!` line, without an `env` before it.
pub fn interpreter(script: &Path) -> Option<Vec<OsString>> {
    let start = String::from_utf8_lossy(&first_bytes(script)).into_owned();
    let mut words = start
        .trim_start_matches('\u{feff}')
        .strip_prefix("#!")?
        .lines()
        .next()?
        .split_whitespace()
        .peekable();
    if words.next_if(|word| word.ends_with("/env")).is_some() {
        words.next_if_eq(&"-S");
    }
    Some(words.map(Into::into).collect::<Vec<_>>()).filter(|words| {
        words.first().is_some_and(|first: &OsString| !first.as_encoded_bytes().contains(&b'='))
    })
}

/// A tool is asked for its place outside the sandbox, so a script must not get to name one of its
/// own. A path that is not among the installed programs stands for the command of that name.
fn installed_name(interpreter: &Path) -> &OsStr {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut folders = std::env::split_paths(&search_path).chain(SYSTEM_PATH.map(PathBuf::from));
    match folders.any(|folder| folder.is_absolute() && interpreter.parent() == Some(&folder)) {
        true => interpreter.as_os_str(),
        false => interpreter.file_name().unwrap_or_default(),
    }
}

/// Whether the file is a script that says what runs it.
pub fn is_runnable_script(path: &Path) -> bool {
    script_command(path).is_some()
}

fn script_command(path: &Path) -> Option<Vec<OsString>> {
    let shell = path.extension().filter(|extension| *extension == "sh" || *extension == "bash");
    interpreter(path).or(shell.map(|shell| vec![shell.into()]))
}

/// `python3.12` and `python3` are both `python`.
fn without_version(name: &OsStr) -> String {
    name.to_string_lossy().trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_owned()
}

impl Builder<'_> {
    pub(super) fn executable(&self, path: &Path) -> Result<Program> {
        let shown = path.display();
        let path = std::path::absolute(path).or_invalid(|| format!("cannot open {shown}"))?;
        if is_native(&path) {
            if !is_executable(&path) {
                return Err(Error::invalid(format!("{shown} is not executable"))
                    .help("run `chmod +x` on it"));
            }
            return Ok(Program::ready(vec![path.clone().into()], None, Some(path)));
        }
        let Some(interpreter) = script_command(&path) else {
            let cause = path
                .extension()
                .map(|extension| format!(": no language has `.{}`", extension.display()));
            return Err(Error::invalid(format!(
                "cannot tell what kind of program {shown} is{}",
                cause.unwrap_or_default()
            ))
            .help("name its language with --language, or give a command after `--`"));
        };
        let toolchain = self.tool(installed_name(interpreter[0].as_ref()))?.ok_or_else(|| {
            Error::fault(format!(
                "{shown} needs {}, which is not installed",
                interpreter[0].display()
            ))
        })?;
        let words =
            [&[toolchain.tool.clone().into()], &interpreter[1..], &[path.clone().into()]].concat();
        Ok(Program::ready(words, Some(toolchain), Some(path)))
    }

    pub(super) fn command(&self, words: &[OsString]) -> Result<Program> {
        let (name, arguments) =
            words.split_first().ok_or_else(|| Error::invalid("the command is empty"))?;
        let Some(toolchain) = self.tool(name)? else {
            let help = match Path::new(name).is_file() {
                true => "to judge this file, name it without the `--`",
                false => "check its spelling, and that it is on PATH",
            };
            return Err(
                Error::invalid(format!("cannot find the command `{}`", name.display())).help(help)
            );
        };
        let mut program = if interpreter(&toolchain.tool).is_some() {
            let mut script = self.executable(&toolchain.tool)?;
            script.toolchains.push(toolchain);
            script
        } else {
            Program::ready(vec![toolchain.tool.clone().into()], Some(toolchain), None)
        };
        let arguments: Vec<OsString> =
            arguments.iter().map(|argument| self.anchor(argument, &mut program.files)).collect();
        if let Start::Command(words) = &mut program.start {
            words.extend(arguments);
        }
        Ok(program)
    }

    /// The program starts in a scratch folder, where a relative path would lead nowhere. So an
    /// argument that names a file becomes absolute, and joins the `files` that it may read.
    fn anchor(&self, argument: &OsString, files: &mut Vec<PathBuf>) -> OsString {
        let Some(path) = std::path::absolute(argument).ok().filter(|path| path.exists()) else {
            return argument.clone();
        };
        let shown = argument.display();
        if path.is_file() {
            files.push(path.clone());
            if !argument.as_encoded_bytes().iter().any(|byte| b"./".contains(byte)) {
                (self.sink)(Event::Note(format!(
                    "`{shown}` names a file, so the command gets {}",
                    path.display()
                )));
            }
        } else if path.is_dir() && self.sandbox.isolates() {
            let message = format!(
                "`{shown}` names a folder, but the sandbox shows only the files that a command names"
            );
            (self.sink)(Event::Note(message));
            return argument.clone();
        }
        path.into()
    }

    /// The real program behind a command's name, which may be a version manager's shim.
    pub(super) fn tool(&self, name: &OsStr) -> Result<Option<Toolchain>> {
        let Some(found) = find_on_path(name) else { return Ok(None) };
        let family = without_version(found.file_name().unwrap_or_default());
        let languages = self.languages()?.all();
        let language = languages.iter().find(|language| {
            language.tools.iter().any(|tool| without_version(tool.as_ref()) == family)
        });
        if let Some(language) = language {
            return Toolchain::behind(&found, language, self.cache).map(Some);
        }
        // A script may start any of the system's runtimes, which need their settings.
        let reads: Vec<String> = languages
            .iter()
            .flat_map(|language| &language.reads)
            .filter(|path| path.starts_with('/'))
            .cloned()
            .collect();
        // What is named by its path is the submission itself, and brings no folders along.
        let is_installed = !name.as_encoded_bytes().contains(&b'/');
        Ok(Some(if is_installed {
            Toolchain::new(&found, &[], &reads)
        } else {
            Toolchain::within(&found, &[], &reads)
        }))
    }
}
