//! Guesses whether a program is written in Python 2. Legacy packages often have such programs
//! without a `#!` line that says so.

use std::path::Path;

use super::source_text::source_texts;

const PYTHON2_ONLY_BUILTINS: [&str; 2] = ["raw_input", "xrange"];

/// Returns whether any `.py` file of `program`, which is a file or a folder, looks like Python 2.
pub fn is_python2_program(program: &Path) -> bool {
    source_texts(program)
        .any(|source| source.path.extension() == Some("py".as_ref()) && is_python2(&source.text))
}

fn is_python2(source: &str) -> bool {
    let shebang = source.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    if shebang.contains("python2") {
        return true;
    }
    if shebang.contains('3') {
        return false;
    }
    let lines = lines_of_code(source);
    if lines.iter().any(|line| is_print_statement(line)) {
        return true;
    }
    PYTHON2_ONLY_BUILTINS.iter().any(|builtin| {
        lines.iter().any(|line| uses_name(line, builtin)) && !allows_for_python3(source, builtin)
    })
}

/// Returns the lines of `source` without comments and triple-quoted text, which may say anything.
fn lines_of_code(source: &str) -> Vec<&str> {
    // When text is split at its quotes, every second piece lies outside them.
    let code = source.split("\"\"\"").step_by(2).flat_map(|piece| piece.split("'''").step_by(2));
    code.flat_map(str::lines).map(|line| line.split('#').next().unwrap_or_default()).collect()
}

/// Returns whether `line` prints without parentheses, as in `print x`.
fn is_print_statement(line: &str) -> bool {
    let Some(rest) = line.trim_start().strip_prefix("print ") else { return false };
    rest.trim_start().starts_with(|c: char| c.is_alphanumeric() || c == '"' || c == '\'')
}

/// Returns whether `name` is an identifier in `line`, outside any string.
fn uses_name(line: &str, name: &str) -> bool {
    let outside_strings = line.split(['"', '\'']).step_by(2);
    let mut identifiers =
        outside_strings.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'));
    identifiers.any(|identifier| identifier == name)
}

/// Returns whether a source that uses `builtin` is written for both versions of Python. Such a
/// source defines the name itself, catches the error from its absence, or checks the version.
fn allows_for_python3(source: &str, builtin: &str) -> bool {
    source.contains(&format!("{builtin} ="))
        || source.contains(&format!("{builtin}="))
        || source.contains("NameError")
        || source.contains("version_info")
}
