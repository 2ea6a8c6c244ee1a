//! Finds code that opens a file of its author's when `LOCAL` is defined, as many templates do.

use crate::model::{BuildMode, printable_path};
use crate::submission::SourceSet;

/// Returns the place, as in `a.cpp:7`, at which a debug build uses a file in place of stdin or stdout.
pub fn line_with_local_file(sources: &SourceSet) -> Option<String> {
    if sources.rules.mode != BuildMode::Debug || sources.language.headers.is_empty() {
        return None;
    }
    sources.files.iter().find_map(|file| {
        let number = line_that_opens_a_file(&String::from_utf8_lossy(&file.content))?;
        Some(format!("{}:{number}", printable_path(&file.name)))
    })
}

/// Returns the number of the first such line that is only compiled if `LOCAL` is defined.
fn line_that_opens_a_file(source: &str) -> Option<usize> {
    // For each open conditional: whether its current branch needs `LOCAL` to be defined, needs it
    // to be undefined, or does not depend on it.
    let mut branches: Vec<Option<bool>> = Vec::new();
    for (index, line) in source.lines().enumerate() {
        let code = line.split("//").next().unwrap_or(line).trim();
        let directive = code.strip_prefix('#').unwrap_or_default().trim_start();
        if directive.starts_with("if") {
            branches.push(needs_local(directive));
        } else if directive.starts_with("elif") {
            branches.pop();
            branches.push(needs_local(directive));
        } else if directive.starts_with("else") {
            let condition = branches.pop().flatten();
            branches.push(condition.map(|is_needed| !is_needed));
        } else if directive.starts_with("endif") {
            branches.pop();
        } else if branches.contains(&Some(true)) && opens_a_file(code) {
            return Some(index + 1);
        }
    }
    None
}

fn needs_local(directive: &str) -> Option<bool> {
    let mut words = directive.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let is_negated = directive.contains("ifndef") || directive.contains('!');
    words.any(|word| word == "LOCAL").then_some(!is_negated)
}

fn opens_a_file(code: &str) -> bool {
    let redirects = code.contains("freopen") && (code.contains("stdin") || code.contains("stdout"));
    let opens_stream =
        (code.contains("ifstream") || code.contains("ofstream")) && code.contains('"');
    redirects || opens_stream
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_that_depends_on_local_counts() {
        let open = "freopen(\"in.txt\", \"r\", stdin);";
        for (source, line) in [
            (format!("#ifdef LOCAL\n{open}\n#endif"), Some(2)),
            (format!("# if defined(LOCAL)\n#if 1\n#endif\n{open}\n#endif"), Some(4)),
            (format!("#ifndef LOCAL\n{open}\n#else\n{open}\n#endif"), Some(4)),
            (format!("#ifdef LOCAL\n// {open}\n#else\n{open}\n#endif\n{open}"), None),
            (format!("#ifdef LOCAL_PC\n{open}\n#endif"), None),
            ("#ifdef LOCAL\nfreopen(\"log\", \"w\", stderr);\n#endif".into(), None),
        ] {
            assert_eq!(line_that_opens_a_file(&source), line, "{source}");
        }
    }
}
