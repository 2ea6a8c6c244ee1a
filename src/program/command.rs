//! Programs that need no building: executables, scripts and commands.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::toolchain::{Toolchain, find_on_path, is_executable};
use super::{Builder, Program, Start};
use crate::model::{Context, Data, Error, Result};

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
fn interpreter(script: &Path) -> Option<Vec<OsString>> {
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
            return Ok(Program {
                start: Start::Command(vec![path.into()]),
                toolchains: Vec::new(),
            });
        }
        let Some(interpreter) = interpreter(&path) else {
            return Err(Error::invalid(format!("cannot tell what kind of program {shown} is"))
                .help("name its language with --language, or give a command after `--`"));
        };
        let toolchain = self.tool(&interpreter[0])?.ok_or_else(|| {
            Error::fault(format!(
                "{shown} needs {}, which is not installed",
                interpreter[0].display()
            ))
        })?;
        let words = [&[toolchain.tool.clone().into()], &interpreter[1..], &[path.into()]].concat();
        Ok(Program { start: Start::Command(words), toolchains: vec![toolchain] })
    }

    pub(super) fn command(&self, words: &[OsString]) -> Result<Program> {
        let (name, arguments) =
            words.split_first().ok_or_else(|| Error::invalid("the command is empty"))?;
        let mut program = match self.tool(name)? {
            Some(toolchain)
                if toolchain.prefixes.is_empty() && interpreter(&toolchain.tool).is_some() =>
            {
                self.executable(&toolchain.tool)?
            }
            Some(toolchain) => Program {
                start: Start::Command(vec![toolchain.tool.clone().into()]),
                toolchains: vec![toolchain],
            },
            None => {
                let help = match Path::new(name).is_file() {
                    true => "to judge this file, name it without the `--`",
                    false => "check its spelling, and that it is on PATH",
                };
                return Err(Error::invalid(format!(
                    "cannot find the command `{}`",
                    name.display()
                ))
                .help(help));
            }
        };
        // The program starts in a scratch folder, where relative paths would lead nowhere.
        let anchored = |argument: &OsString| match std::path::absolute(argument) {
            Ok(path) if path.exists() => path.into(),
            _ => argument.clone(),
        };
        if let Start::Command(words) = &mut program.start {
            words.extend(arguments.iter().map(anchored));
        }
        Ok(program)
    }

    /// The real program behind a command's name, which may be a version manager's shim.
    fn tool(&self, name: &OsStr) -> Result<Option<Toolchain>> {
        let Some(found) = find_on_path(name) else { return Ok(None) };
        let family = without_version(found.file_name().unwrap_or_default());
        let languages = self.languages()?.all();
        let language = languages.iter().find(|language| {
            language.tools.iter().any(|tool| without_version(tool.as_ref()) == family)
        });
        language
            .map_or_else(
                || Ok(Toolchain::plain(&found)),
                |language| Toolchain::behind(&found, language, self.cache),
            )
            .map(Some)
    }
}
