//! Makes the runtime of a jury program report an uncaught exception.
//!
//! Many runtimes then exit with code 1 or 2, which from a testlib checker means a wrong answer, or
//! with 0 if it was in a second thread. Their message on stderr proves nothing, because a checker may
//! quote the same words from a contestant's output. So the hooks in `hooks/` write a word to the
//! `CRASH_REPORT_FILE`, and runtimes that have a setting for it are told to abort.
//!
//! The hooks for Python, Node and Ruby are installed through the environment, so they also reach a script,
//! a command, and whatever those start.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::Arc;

use super::builder::Builder;
use super::context::BuildContext;
use super::runnable::{Program, RunCommand};
use crate::model::{Context, Digest, Error, Result};
use crate::sandbox::{LaunchSpec, Measurements, Termination};
use crate::storage::{Cache, CacheArea, CacheEntry, create_file};
use crate::submission::SelectedProgram;

const NODE_HOOK: &str = "hook.cjs";
pub const SCRIPT_HOOKS: [(&str, &str); 3] = [
    ("sitecustomize.py", include_str!("hooks/sitecustomize.py")),
    (NODE_HOOK, include_str!("hooks/hook.cjs")),
    ("ojudge_hook.rb", include_str!("hooks/ojudge_hook.rb")),
];
pub const JVM_HOOK_CLASS: &str = "OjudgeHook";
pub const JVM_HOOK: &str = include_str!("hooks/OjudgeHook.java");
const RUST_HOOK: &str = include_str!("hooks/hook.rs.txt");

/// A hook that is a file of its own, which the compiler builds into the program.
struct CompiledHook {
    language_id: &'static str,
    file_name: &'static str,
    text: &'static str,
    flags: &'static [&'static str],
}

const COMPILED_HOOKS: [CompiledHook; 3] = [
    CompiledHook {
        language_id: "csharp",
        file_name: ".OjudgeHook.cs",
        text: include_str!("hooks/OjudgeHook.cs"),
        flags: &["-main:OjudgeHook", ".OjudgeHook.cs"],
    },
    CompiledHook {
        language_id: "haskell",
        file_name: "ojudge_hook.c",
        text: include_str!("hooks/ghc_hook.c"),
        flags: &["ojudge_hook.c"],
    },
    CompiledHook {
        language_id: "pascal",
        file_name: "ojudgehook.pas",
        text: include_str!("hooks/ojudgehook.pas"),
        flags: &["-Fu.", "-FaOjudgeHook"],
    },
];

/// What the runtime of a jury program has reported about one run.
#[derive(Clone, Copy, Debug, Default)]
pub struct CrashReport {
    /// The main thread ended with an exception.
    pub in_main_thread: bool,
    /// That exception is one that only a bug causes, such as a `NameError`. A validator may reject an
    /// input with a failed assertion or a parse error, but never with one of these.
    pub is_bug: bool,
    pub in_other_thread: bool,
}

impl CrashReport {
    /// Reads the report of a run of `program`. If its runtime aborted only because we told it to,
    /// this also gives `run` the exit code that it would have had.
    pub fn take(program: &Program, run: &mut Measurements) -> Self {
        let has = |word: &str| run.crash_report.lines().any(|line| line == word);
        let mut report = Self {
            in_main_thread: has("exception") || has("bug"),
            is_bug: has("bug"),
            in_other_thread: has("thread"),
        };
        if program.language() == Some("go")
            && run.termination == Termination::Signalled(libc::SIGABRT)
        {
            run.termination = Termination::Exited(2);
            report.in_main_thread = true;
        }
        report
    }
}

/// The files of the hooks for one program, which stay in the cache while this value exists.
pub struct CrashHooks {
    scripts: CacheEntry,
    jvm_hook: Option<Program>,
}

impl CrashHooks {
    pub fn for_program(
        program: &Program,
        builder: &Builder,
        cache: &Cache,
        context: BuildContext,
    ) -> Result<Self> {
        let key = format!("hooks-{}", Digest::of_key(&SCRIPT_HOOKS));
        let scripts = cache.store(CacheArea::Builds, &key, |folder| {
            let write =
                |(name, text): &(&str, &str)| create_file(&folder.join(name), &(*text).into());
            SCRIPT_HOOKS.iter().try_for_each(write).or_system_error(|| "cannot write to the cache")
        })?;
        let mut jvm_hook = None;
        if program.runtime().is_some_and(|language| language.starts_from_a_class()) {
            let mut java = builder.languages()?.named("java")?.clone();
            java.hello = JVM_HOOK.into();
            java.prepare = None;
            let built = builder.build_hello(&java, context).and_then(|(_, build)| {
                build.program.ok_or_else(|| Error::system(build.compilation.log_excerpt()))
            });
            let subject = "the class that starts a problem's Java and Kotlin programs";
            jvm_hook = Some(built.map_err(|error| error.about(subject))?);
        }
        Ok(Self { scripts, jvm_hook })
    }

    /// Changes `launch` into that of a jury program.
    pub fn install(&self, launch: &mut LaunchSpec) {
        launch.is_jury = true;
        let folder = self.scripts.path();
        launch.readable.push(folder.into());
        let node_hook = folder.join(NODE_HOOK).display().to_string();
        let node_hook = node_hook.replace('\\', "\\\\").replace('"', "\\\"");
        prepend(launch, "PYTHONPATH", folder.as_os_str(), ":");
        prepend(launch, "NODE_OPTIONS", format!("--require \"{node_hook}\"").as_ref(), " ");
        prepend(launch, "RUBYLIB", folder.as_os_str(), ":");
        prepend(launch, "RUBYOPT", "-rojudge_hook".as_ref(), " ");
        prepend(launch, "ASAN_OPTIONS", "abort_on_error=1".as_ref(), ":");
        prepend(launch, "UBSAN_OPTIONS", "abort_on_error=1".as_ref(), ":");
        launch.environment.push(("GOTRACEBACK".into(), "crash".into()));

        // The built-in languages end their commands with the class path and the class.
        if let Some(hook) = &self.jvm_hook
            && let [.., option, class_path, _class] = &mut launch.command[..]
            && (option == "-cp" || option == "-classpath")
        {
            class_path.push(":");
            class_path.push(hook.files[0].join("classes"));
            launch.readable.push(hook.files[0].clone().into());
            launch.command.insert(launch.command.len() - 1, JVM_HOOK_CLASS.into());
        }
    }
}

/// Puts `value` at the front of an environment variable that holds a list.
fn prepend(launch: &mut LaunchSpec, name: &str, value: &OsStr, separator: &str) {
    match launch.environment.iter_mut().find(|(found, _)| found == name) {
        Some((_, list)) => *list = [value, list].join(OsStr::new(separator)),
        None => launch.environment.push((name.into(), value.into())),
    }
}

/// Some languages have no way to add a hook to a built program. For those in `COMPILED_HOOKS`, and
/// for a Rust program that may start threads, this returns copies with the hook in their source, to
/// be tried in order. Any other program has none.
pub fn with_hook_in_source(selected: &SelectedProgram) -> Vec<SelectedProgram> {
    let SelectedProgram::Sources(sources) = selected else { return Vec::new() };
    let hook = COMPILED_HOOKS.iter().find(|hook| hook.language_id == sources.language.id);
    // A user's own definition of the language may have another compiler.
    if let Some(hook) = hook.filter(|_| sources.language.secondary) {
        let mut sources = (**sources).clone();
        sources.language.files.insert(hook.file_name.into(), hook.text.into());
        sources.language.flags.extend(hook.flags.iter().map(|&flag| flag.to_owned()));
        return vec![SelectedProgram::Sources(Arc::new(sources))];
    }
    let mentions_spawn = |content: &[u8]| memchr::memmem::find(content, b"spawn").is_some();
    if sources.language.id != "rust"
        || !sources.files.iter().any(|file| mentions_spawn(&file.content))
    {
        return Vec::new();
    }
    // Compilers before 1.82 know only the second form, and the 2024 edition allows only the first.
    let attributes = [r#"unsafe(link_section = ".init_array")"#, r#"link_section = ".init_array""#];
    let with_hook = |attribute: &str| {
        let mut sources = (**sources).clone();
        let main = &mut sources.files[0].content;
        *main =
            [&main[..], RUST_HOOK.replace("LINK_SECTION", attribute).as_bytes()].concat().into();
        SelectedProgram::Sources(Arc::new(sources))
    };
    attributes.map(with_hook).into()
}

/// If `program` is a shell script, returns the command that only checks its syntax. A shell has no
/// hook, and exits with code 2 when it comes to a syntax error.
pub fn syntax_check(program: &Program) -> Option<Program> {
    let RunCommand::Fixed(words) = &program.command else { return None };
    let (shell, arguments) = words.split_first()?;
    let options: &[&str] = match Path::new(shell).file_name()?.to_str()? {
        "sh" | "dash" => &["-n"],
        // A script may turn this syntax on as it runs.
        "bash" => &["-O", "extglob", "-n"],
        _ => return None,
    };
    let mut check = vec![shell.clone()];
    check.extend(options.iter().map(OsString::from));
    check.extend_from_slice(arguments);
    Some(Program { command: RunCommand::Fixed(check), ..program.clone() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::CRASH_REPORT_FILE;

    #[test]
    fn every_hook_writes_to_the_file_that_the_sandbox_reads() {
        let scripts = SCRIPT_HOOKS.map(|(_, text)| text);
        let compiled = COMPILED_HOOKS.map(|hook| hook.text);
        for hook in scripts.into_iter().chain(compiled).chain([JVM_HOOK, RUST_HOOK]) {
            assert!(hook.replace('\'', "\"").contains(&format!("{CRASH_REPORT_FILE}\"")));
        }
    }
}
