//! What a build knows that may explain why the program fails. A hint never changes a verdict.

use crate::language::CallStyle;
use crate::model::{printable_path, truncated};
use crate::submission::SourceSet;

/// Returns a hint if a source is not UTF-8, because its texts may then be misread.
pub fn encoding_hint(sources: &SourceSet) -> Option<String> {
    let name = printable_path(&sources.undecoded_file()?.name);
    Some(match sources.rules.encoding {
        Some(named) => {
            format!("{name} is neither UTF-8 nor {}, which --encoding names", named.name())
        }
        None => {
            format!("{name} is not UTF-8: save it as UTF-8, or name its encoding with --encoding")
        }
    })
}

/// Returns the first of the compiler's warnings that the language lists as serious.
pub fn warning_hint(sources: &SourceSet, log: &str) -> Option<String> {
    let markers = &sources.language.serious_warnings;
    let line = log.lines().find(|line| markers.iter().any(|marker| line.contains(marker)))?;
    Some(format!("the compiler warned: {}", truncated(line, 160)))
}

/// Returns whether a C program declares `void main`. It then exits with whatever a register holds.
pub fn has_void_main(sources: &SourceSet) -> bool {
    let declares_it = |source: &[u8]| {
        let mut before_names = memchr::memmem::find_iter(source, b"main").filter_map(|start| {
            let after = source[start + "main".len()..].trim_ascii_start();
            after.starts_with(b"(").then_some(&source[..start])
        });
        before_names.any(|before| before.trim_ascii_end().ends_with(b"void"))
    };
    sources.language.call_style == Some(CallStyle::C)
        && sources.files.first().is_some_and(|main| declares_it(&main.content))
}
