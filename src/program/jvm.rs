//! What Java asks of file names, and which class starts a program.

use std::path::{Path, PathBuf};

/// The words and braces of Java source, without its comments and literals.
fn tokens(source: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let (mut rest, mut tokens) = (source, Vec::new());
    while let Some(first) = rest.chars().next() {
        let enclosed = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        let length = if let Some((open, close)) =
            enclosed.into_iter().find(|(open, _)| rest.starts_with(open))
        {
            let mut escaped = false;
            let mut inside = rest[open.len()..].char_indices();
            let end = inside.find(|&(at, c)| {
                let closes = !escaped && rest[open.len() + at..].starts_with(close);
                escaped = !escaped && c == '\\' && !open.starts_with('/');
                closes
            });
            end.map_or(rest.len(), |(at, _)| open.len() + at + close.len())
        } else {
            let length = rest.find(|c| !is_word(c)).unwrap_or(rest.len()).max(first.len_utf8());
            tokens.extend((is_word(first) || "{};".contains(first)).then(|| &rest[..length]));
            length
        };
        rest = &rest[length..];
    }
    tokens
}

/// The name that the compiler requires of the file: that of its public class.
pub fn required_name(name: &Path, source: &[u8]) -> PathBuf {
    let source = String::from_utf8_lossy(source);
    let (mut depth, mut is_public) = (0, false);
    for pair in tokens(&source).windows(2) {
        match pair[0] {
            "{" => (depth, is_public) = (depth + 1, false),
            "}" => depth -= 1,
            "public" => is_public = depth == 0,
            "class" | "interface" | "enum" | "record" if is_public => {
                return name.with_file_name(format!("{}.java", pair[1]));
            }
            _ => {}
        }
    }
    name.into()
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, length: usize) -> Option<usize> {
        Some(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// The fields or the methods: the indexes of each one's name and descriptor.
    fn members(&mut self) -> Option<Vec<(usize, usize)>> {
        let member = |bytes: &mut Self| {
            let (_flags, name, descriptor) = (bytes.number(2)?, bytes.number(2)?, bytes.number(2)?);
            for _attribute in 0..bytes.number(2)? {
                let (_name, length) = (bytes.number(2)?, bytes.number(4)?);
                bytes.take(length)?;
            }
            Some((name, descriptor))
        };
        (0..self.number(2)?).map(|_| member(self)).collect()
    }
}

/// How the class declares `main`, if it does: `true` with the usual array of arguments.
fn declared_main(class_file: &[u8]) -> Option<bool> {
    let mut bytes = Bytes(class_file.get(8..)?);
    let (count, mut constants) = (bytes.number(2)?, vec![&[][..]]);
    while constants.len() < count {
        let tag = bytes.number(1)?;
        let length = match tag {
            1 => bytes.number(2)?,
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => 8,
            _ => 4,
        };
        // A long or a double takes two places.
        constants.extend(std::iter::repeat_n(
            bytes.take(length)?,
            if matches!(tag, 5 | 6) { 2 } else { 1 },
        ));
    }
    let (_flags_this_super, interfaces) = (bytes.take(6)?, bytes.number(2)?);
    bytes.take(2 * interfaces)?;
    let (_fields, methods) = (bytes.members()?, bytes.members()?);
    let text = |index: usize| constants.get(index).copied().unwrap_or_default();
    let mains = methods
        .into_iter()
        .filter(|&(name, _)| text(name) == b"main")
        .map(|(_, descriptor)| text(descriptor));
    mains
        .filter_map(|descriptor| match descriptor {
            b"([Ljava/lang/String;)V" => Some(true),
            b"()V" => Some(false),
            _ => None,
        })
        .max()
}

/// The class in `folder` that has a `main`. Of several, the one named after `source`, or `Main`.
pub fn main_class(folder: &Path, source: &Path) -> Option<String> {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let candidates = files.filter(|entry| entry.file_type().is_file()).filter_map(|entry| {
        let is_usual = declared_main(&std::fs::read(entry.path()).ok()?)?;
        let name = entry.path().strip_prefix(folder).ok()?.with_extension("");
        Some(((!is_usual, name.file_name() != source.file_stem(), !name.ends_with("Main")), name))
    });
    candidates.min().map(|(_, name)| name.to_string_lossy().replace('/', "."))
}

#[cfg(test)]
mod tests {
    use super::*;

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
        ] {
            assert_eq!(required_name("a.java".as_ref(), source.as_bytes()), Path::new(name));
        }
    }
}
