//! Asks a language's toolchain for its name and version.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::build::one_source;
use crate::judge::{Job, compile_program};
use crate::language::Language;
use crate::model::Result;
use crate::submission::SelectedProgram;

/// The first of these words that a tool prints gives its name. PyPy also prints `GCC`.
const TOOL_NAMES: [(&str, &str); 4] = [
    ("PyPy", "PyPy "),
    ("clang", "Clang "),
    ("Free Software Foundation", "GCC "),
    ("OpenJDK", "OpenJDK "),
];

/// Returns a text such as `GCC 12.2.0` or `3.11.2`, or `None` if the tool does not give a version.
///
/// The question is put as a compile command, so it runs in the sandbox and its answer is cached.
pub fn toolchain_version(job: &Job, language: &Language) -> Result<Option<String>> {
    let question: &[&str] = match language.id.as_str() {
        "go" => &["{tool}", "version"],
        "java" => &["{tool}", "-XX:-UsePerfData", "-version"],
        "kotlin" => &["{tool}", "-J-XX:-UsePerfData", "-version"],
        "pascal" => &["{tool}", "-iV"],
        _ => &["{tool}", "--version"],
    };
    let asking = Language {
        compile: question.iter().map(|&word| word.into()).collect(),
        run: vec!["{tool}".into()],
        flags: Vec::new(),
        versions: Vec::new(),
        dependencies: Vec::new(),
        prepare: None,
        hello: String::new(),
        ..language.clone()
    };
    let sources = SelectedProgram::Sources(one_source(asking, "empty", b"").into());
    let answer = compile_program(job, &sources, &[])?.compilation;
    let version = version_in(&answer.log).filter(|_| answer.succeeded);
    let is_node = language.id == "javascript";
    Ok(version.map(|version| if is_node { format!("Node.js {version}") } else { version }))
}

fn version_in(answer: &str) -> Option<String> {
    static NUMBER: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\d+(\.\d+)+").ok());
    // The JVM may print a warning first, which has its own name and version.
    let answer: String =
        answer.split_inclusive('\n').filter(|line| !line.contains("warning")).collect();
    let tool = TOOL_NAMES.iter().find(|(word, _)| answer.contains(word));
    let tool_name = tool.map_or("", |(_, name)| name);
    let number = NUMBER.as_ref()?.find(&answer[answer.find("PyPy").unwrap_or(0)..])?;
    Some(format!("{tool_name}{}", number.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_and_the_version_are_found_in_what_tools_print() {
        for (answer, expected) in [
            ("g++ (Debian 12.2.0-14) 12.2.0\nCopyright Free Software Foundation", "GCC 12.2.0"),
            ("Debian clang version 14.0.6\n", "Clang 14.0.6"),
            ("Python 3.9.16 (7.3.11+dfsg-2)\n[PyPy 7.3.11 with GCC 12.2.0]", "PyPy 7.3.11"),
            ("go version go1.19.8 linux/amd64", "1.19.8"),
            ("OpenJDK VM warning: JDK 13.0\ninfo: kotlinc-jvm 1.9.0 (JRE 17.0.9)", "1.9.0"),
        ] {
            assert_eq!(version_in(answer).as_deref(), Some(expected));
        }
        assert_eq!(version_in("usage: awk"), None);
    }
}
