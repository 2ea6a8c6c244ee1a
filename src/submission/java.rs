//! The relation between Java's class names and file names.

use std::path::{Path, PathBuf};

/// The delimiters of comments and literals. A longer opening comes before its own prefix.
const DELIMITERS: [(&str, &str); 5] =
    [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];

/// Returns the name that `javac` requires for a source file, which is that of its public class.
/// A file with a `main` outside any class becomes a class of its own name, so that name must be
/// an identifier and no keyword. Any other file keeps `name`.
pub fn required_file_name(name: &Path, source: &[u8]) -> PathBuf {
    let source = String::from_utf8_lossy(source);
    let mut depth = 0;
    let mut is_public = false;
    for pair in tokens(&source).windows(2) {
        match pair[0] {
            "{" => {
                depth += 1;
                is_public = false;
            }
            "}" => depth -= 1,
            "public" => is_public = depth == 0,
            "main" if depth == 0 && pair[1] == "(" => return as_class_file(name),
            "class" | "interface" | "enum" | "record" if is_public => {
                return name.with_file_name(format!("{}.java", pair[1]));
            }
            _ => {}
        }
    }
    name.into()
}

/// No keyword starts with a capital letter, so such a name is safe.
fn as_class_file(name: &Path) -> PathBuf {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let identifier = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let prefix =
        if identifier.starts_with(|c: char| c.is_ascii_uppercase()) { "" } else { "Main_" };
    name.with_file_name(format!("{prefix}{identifier}.java"))
}

/// Returns whether a source file is named after `class`, which may start with a package. Kotlin
/// puts the functions of `a.kt` in the class `AKt`.
pub fn is_file_of_class(file: &Path, class: &str) -> bool {
    let simple_name = class.rsplit('.').next().unwrap_or(class);
    let stem = file.file_stem().unwrap_or_default();
    stem.eq_ignore_ascii_case(simple_name)
        || stem.eq_ignore_ascii_case(simple_name.trim_end_matches("Kt"))
}

/// Returns the words, braces and opening parentheses of a source, skipping its comments and literals.
fn tokens(source: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        if let Some((open, close)) = DELIMITERS.into_iter().find(|(open, _)| rest.starts_with(open))
        {
            let has_escapes = !open.starts_with('/');
            rest = text_after(&rest[open.len()..], close, has_escapes);
            continue;
        }
        let word_length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(word_length.max(first.len_utf8()));
        if is_in_word(first) || "{}(".contains(first) {
            tokens.push(token);
        }
        rest = after;
    }
    tokens
}

/// Returns what follows the first `close` in `text`. With `has_escapes`, one that comes after a
/// backslash does not count.
fn text_after<'a>(text: &'a str, close: &str, has_escapes: bool) -> &'a str {
    let mut is_escaped = false;
    for (offset, character) in text.char_indices() {
        if !is_escaped && text[offset..].starts_with(close) {
            return &text[offset + close.len()..];
        }
        is_escaped = has_escapes && !is_escaped && character == '\\';
    }
    ""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_with_only_a_main_method_gets_the_name_of_a_class() {
        for (name, expected) in [("Main-1.java", "Main_1.java"), ("for.java", "Main_for.java")] {
            assert_eq!(required_file_name(name.as_ref(), b"void main() {}"), Path::new(expected));
        }
    }

    #[test]
    fn only_a_public_class_at_the_top_names_the_file() {
        for (source, name) in [
            ("public final class Foo<T> {}", "Foo.java"),
            (
                "// public class A\n/* public class B */ class C { public class D {} } public enum É {}",
                "É.java",
            ),
            (
                r#"class A { String s = "\"} public class B {"; char c = '}'; public class C {} }"#,
                "a.java",
            ),
            ("public class", "a.java"),
            ("package main; class B { void main() {} }", "a.java"),
            ("void main() { IO.println(3); }", "Main_a.java"),
        ] {
            assert_eq!(required_file_name("a.java".as_ref(), source.as_bytes()), Path::new(name));
        }
    }
}
