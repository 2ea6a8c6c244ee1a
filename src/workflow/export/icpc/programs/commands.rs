//! Turns a language's commands into shell commands that name no path of this machine.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::language::Language;
use crate::model::units::{GIB, KIB, MIB};
use crate::program::{JVM_HOOK_CLASS, Placeholders, Recipe, find_on_path};

/// The tools that the format lets a script rely on.
pub const STANDARD_TOOLS: [&str; 4] = ["cc", "c++", "python3", "sh"];
/// The folder, within a program's own, of the class that reports an uncaught exception.
pub const JVM_HOOK_FOLDER: &str = "crash-hook";
/// In a word, this stands for the folder of the built program. No real word can hold it.
pub const PROGRAM_FOLDER: &str = "\0";

const HEAP_BYTES: u64 = 768 * MIB;
const STACK_BYTES: u64 = 64 * MIB;

/// Returns the name by which a script finds the compiler or the interpreter of a language.
pub fn tool_name(language: &Language) -> String {
    let installed = language.tools.iter().find(|tool| find_on_path(tool.as_ref()).is_some());
    let tool = match &*language.id {
        "c" => "cc",
        "cpp" => "c++",
        "python" | "pypy" => "python3",
        _ => installed.or(language.tools.first()).map_or("", String::as_str),
    };
    tool.rsplit('/').next().unwrap_or(tool).into()
}

/// Returns the command that compiles the program in its folder, unless it is interpreted.
pub fn compile_command(recipe: &Recipe, needed: &[&Language]) -> Option<String> {
    let language = &recipe.language;
    if language.is_interpreted() || language.compile.is_empty() {
        return None;
    }
    let mut words = portable(&language.compile);
    if language.appends_flags() {
        words.push("{flags}".into());
    }
    let placeholders = placeholders(recipe, needed);
    let mut variables = language.compile_environment.clone();
    // These serve our cache of builds, or say where a tool is installed here.
    variables.retain(|name, value| !name.ends_with("_DEPENDENCIES") && !value.contains("{bin}"));
    let mut parts = assignments(&variables, &placeholders);
    parts.push(shell_command(&placeholders.fill_command(&words)));
    Some(parts.join(" "))
}

/// Returns the lines that start the built program with the script's arguments.
pub fn start_lines(recipe: &Recipe, needed: &[&Language], has_jvm_hook: bool) -> Vec<String> {
    let placeholders = placeholders(recipe, needed);
    let mut command = placeholders.fill_command(&portable(&recipe.language.run));
    if has_jvm_hook && let [.., class_path, _class] = &mut command[..] {
        class_path.push(format!(":{PROGRAM_FOLDER}/{JVM_HOOK_FOLDER}"));
        command.insert(command.len() - 1, JVM_HOOK_CLASS.into());
    }
    let mut lines = Vec::new();
    for assignment in assignments(&recipe.language.environment, &placeholders) {
        // The hook that reports an uncaught exception must stay in front.
        lines.push(match assignment.strip_prefix("PYTHONPATH=") {
            Some(folder) => format!("export PYTHONPATH=\"${{PYTHONPATH:+$PYTHONPATH:}}\"{folder}"),
            None => format!("export {assignment}"),
        });
    }
    lines.push(exec_line(&command));
    lines
}

pub fn exec_line(command: &[OsString]) -> String {
    format!("exec {} \"$@\"", shell_command(command))
}

pub fn shell_command(words: &[OsString]) -> String {
    words.iter().map(shell_word).collect::<Vec<_>>().join(" ")
}

/// Quotes a word for a script in which `$folder` is the folder of the built program.
pub fn shell_word(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "+,-./:=_".contains(character);
    let quote = |part: &str| {
        if part.chars().all(is_plain) && !word.is_empty() {
            return part.to_owned();
        }
        format!("'{}'", part.replace('\'', r"'\''"))
    };
    word.split(PROGRAM_FOLDER).map(quote).collect::<Vec<_>>().join("\"$folder\"")
}

/// Puts `./` in front of a file name that a tool could take for an option.
pub fn file_argument(name: &Path) -> OsString {
    let is_like_option = name.to_string_lossy().starts_with(['-', '@', '+']);
    if is_like_option { Path::new(".").join(name).into() } else { name.into() }
}

/// Leaves the tools beside the main one to `PATH`, and drops the search for precompiled headers.
fn portable(words: &[String]) -> Vec<String> {
    let kept = words.iter().filter(|word| *word != "-I{prepared}");
    kept.map(|word| word.replace("{bin}/", "")).collect()
}

fn assignments(variables: &BTreeMap<String, String>, placeholders: &Placeholders) -> Vec<String> {
    let filled = placeholders.fill_variables(variables);
    filled.iter().map(|(name, value)| format!("{}={}", name.display(), shell_word(value))).collect()
}

/// `needed` are the other languages whose tools the program's language uses.
fn placeholders(recipe: &Recipe, needed: &[&Language]) -> Placeholders {
    let Recipe { language, tree, class } = recipe;
    let mut placeholders = Placeholders::default();
    placeholders.set("tool", tool_name(language));
    for other in needed {
        placeholders.set(&format!("{}.tool", other.id), tool_name(other));
    }
    placeholders
        .set_words("sources", tree.compiled.iter().map(|name| file_argument(name)).collect());
    placeholders.set("main", file_argument(&tree.main));
    placeholders.set("stem", tree.main.with_extension(""));
    placeholders.set("folder", Path::new(".").join(tree.main.parent().unwrap_or(&tree.main)));
    placeholders.set("build", PROGRAM_FOLDER);
    placeholders.set("class", class.as_deref().unwrap_or_default());
    placeholders.set_words("flags", language.flags.iter().map(OsString::from).collect());
    placeholders.set_words("extras", Vec::new());
    placeholders.set_prepared(None, &[]);
    // Other judges limit the address space, so a runtime must not reserve much more than it uses.
    placeholders.set_memory(GIB, HEAP_BYTES);
    placeholders.set("first_heap_mib", (HEAP_BYTES / MIB / 4).to_string());
    placeholders.set("stack_kib", (STACK_BYTES / KIB).to_string());
    placeholders.set("memory_bytes", STACK_BYTES.to_string());
    placeholders.set_words("options", placeholders.fill_command(&language.options));
    placeholders
}
