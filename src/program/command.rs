//! Programs that need no compiling: built-in solvers, executables, scripts and commands.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::context::BuildContext;
use super::launch::SYSTEM_PATH;
use super::runnable::{Program, RunCommand};
use super::toolchain::{Toolchain, is_executable};
use super::toolchains::{Toolchains, without_version};
use crate::language::{is_native_executable, script_interpreter, shebang_command};
use crate::model::{BuildRules, Context, Data, Error, Event, Result};
use crate::submission::SelectedProgram;

/// The hidden subcommand that runs a built-in solver.
pub const SOLVER_COMMAND: &str = "__solve";

/// The exit code of a built-in solver whose input is outside the problem's constraints.
pub const SOLVER_REJECTS_INPUT: u8 = 2;

/// A built-in solver runs as a child process, under the same limits as any other program.
pub fn builtin_solver(id: &str) -> Result<Program> {
    let binary = std::env::current_exe().or_system_error(|| "cannot find ojudge's own binary")?;
    let words = vec![binary.clone().into(), SOLVER_COMMAND.into(), id.into()];
    Ok(Program::of_command(words, Vec::new(), vec![binary]))
}

/// Returns the program for the executable or script at `path`. Messages call it `name`.
pub fn executable(path: &Path, name: &Path, toolchains: &Toolchains) -> Result<Program> {
    let shown = name.display();
    let path = std::path::absolute(path).or_invalid(|| format!("cannot open {shown}"))?;
    let content = Data::File { path: path.clone(), text: false };
    if is_native_executable(&content) {
        if !is_executable(&path) {
            let error = Error::invalid(format!("{shown} is not executable"));
            return Err(error.help("run `chmod +x` on it"));
        }
        return Ok(Program::of_command(vec![path.clone().into()], Vec::new(), vec![path]));
    }
    let (toolchain, options) = find_interpreter(name, &content, toolchains)?;
    let mut words = vec![toolchain.tool.clone().into()];
    words.extend(options);
    words.push(path.clone().into());
    Ok(Program::of_command(words, vec![toolchain], vec![path]))
}

/// Returns the interpreter of a script, and the options that its `#!` line gives to it.
pub fn find_interpreter(
    name: &Path,
    content: &Data,
    toolchains: &Toolchains,
) -> Result<(Toolchain, Vec<OsString>)> {
    let shown = name.display();
    let Some(mut words) = script_interpreter(name, content) else {
        let mut message = format!("cannot tell what kind of program {shown} is");
        if let Some(extension) = name.extension() {
            message += &format!(": no language has `.{}`", extension.display());
        }
        return Err(Error::invalid(message)
            .help("name its language with --language, or give a command after `--`"));
    };
    let interpreter = words.remove(0);
    match toolchains.of_command(trusted_interpreter(interpreter.as_ref()))? {
        Some(toolchain) => Ok((toolchain, words)),
        None => Err(Error::system(format!(
            "{shown} needs {}, which is not installed",
            interpreter.display()
        ))),
    }
}

/// If the problem allows only some languages, and `selected` is a script in another one, returns
/// the text for a compile error. The language of an executable or a command is not known.
pub fn why_script_is_refused(selected: &SelectedProgram, rules: &BuildRules) -> Option<String> {
    let allowed = rules.languages.as_ref()?;
    let words = match selected {
        SelectedProgram::Script { file, .. } => {
            script_interpreter(&file.name, &Data::Memory(file.content.clone()))
        }
        SelectedProgram::Executable(path) => {
            script_interpreter(path, &Data::File { path: path.clone(), text: false })
        }
        _ => None,
    }?;
    let interpreter = Path::new(words.first()?).file_name()?;
    let language = match without_version(interpreter).as_str() {
        "sh" => "bash".into(),
        "node" => "javascript".into(),
        "runghc" | "runhaskell" => "haskell".into(),
        "instantfpc" => "pascal".into(),
        "ts-node" | "tsx" => "typescript".into(),
        other => other.to_owned(),
    };
    let text = format!("the problem allows only {}, not {language}\n", allowed.join(", "));
    (!allowed.contains(&language)).then_some(text)
}

/// An interpreter may be probed outside the sandbox, so a script must not be able to name a file
/// of its own. A path is kept only if its folder is on `PATH`. Otherwise we use the installed
/// command of the same name.
fn trusted_interpreter(interpreter: &Path) -> &OsStr {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut folders = std::env::split_paths(&search_path).chain(SYSTEM_PATH.map(PathBuf::from));
    if folders.any(|folder| folder.is_absolute() && interpreter.parent() == Some(&folder)) {
        interpreter.as_os_str()
    } else {
        interpreter.file_name().unwrap_or_default()
    }
}

/// Returns a digest of all the commands that a script could name as its interpreter. Machines with
/// the same packages agree on it.
#[cfg(feature = "server")]
pub fn installed_commands_digest() -> crate::model::Digest {
    use super::toolchain::FileStamp;

    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut commands = Vec::new();
    for folder in std::env::split_paths(&search_path).chain(SYSTEM_PATH.map(PathBuf::from)) {
        let Ok(entries) = folder.canonicalize().and_then(std::fs::read_dir) else { continue };
        commands.extend(entries.flatten().map(|entry| entry.path()));
    }
    commands.sort();
    commands.dedup();
    let files = commands.iter().filter(|path| path.is_file());
    let stamps = files.filter_map(|path| FileStamp::of(path)).map(FileStamp::portable);
    crate::model::Digest::of_key(&stamps.collect::<Vec<_>>())
}

/// Returns the program for a command that the user typed.
pub fn command(
    words: &[OsString],
    toolchains: &Toolchains,
    context: BuildContext,
) -> Result<Program> {
    let (name, arguments) =
        words.split_first().ok_or_else(|| Error::invalid("the command is empty"))?;
    let Some(toolchain) = toolchains.of_command(name)? else {
        let help = if Path::new(name).is_file() {
            "to judge this file, name it without the `--`"
        } else {
            "check its spelling, and that it is on PATH"
        };
        let error = Error::invalid(format!("cannot find the command `{}`", name.display()));
        return Err(error.help(help));
    };
    let tool = toolchain.tool.clone();
    let mut program = if shebang_command(&Data::File { path: tool.clone(), text: false }).is_some()
    {
        executable(&tool, &tool, toolchains)?
    } else {
        Program::of_command(vec![tool.into()], Vec::new(), Vec::new())
    };
    program.toolchains.push(toolchain);
    for argument in arguments {
        let argument = resolve_argument(argument, &mut program.files, context);
        if let RunCommand::Fixed(words) = &mut program.command {
            words.push(argument);
        }
    }
    Ok(program)
}

/// The program starts in a scratch folder, where a relative path would lead nowhere. So an
/// argument that names a file is made absolute, and the file is added to those that are `readable`.
fn resolve_argument(
    argument: &OsStr,
    readable: &mut Vec<PathBuf>,
    context: BuildContext,
) -> OsString {
    let Some(path) = std::path::absolute(argument).ok().filter(|path| path.exists()) else {
        return argument.into();
    };
    let shown = argument.display();
    if path.is_dir() && context.sandbox.isolates() {
        (context.events)(Event::note(format!(
            "`{shown}` names a folder, but the sandbox shows only the files that a command names"
        )));
        return argument.into();
    }
    if path.is_file() {
        readable.push(path.clone());
        // A bare word may have been meant as a word, so the user is told that it was replaced.
        let looks_like_a_path = argument.as_encoded_bytes().iter().any(|byte| b"./".contains(byte));
        if !looks_like_a_path {
            let message = format!("`{shown}` names a file, so the command gets {}", path.display());
            (context.events)(Event::note(message));
        }
    }
    path.into()
}
