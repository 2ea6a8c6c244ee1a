//! What Java asks of file names, and which class starts a program.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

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

    /// The fields or the methods: the flags of each, and the indexes of its name and descriptor.
    fn members(&mut self) -> Option<Vec<(usize, usize, usize)>> {
        let member = |bytes: &mut Self| {
            let (flags, name, descriptor) = (bytes.number(2)?, bytes.number(2)?, bytes.number(2)?);
            for _attribute in 0..bytes.number(2)? {
                let (_name, length) = (bytes.number(2)?, bytes.number(4)?);
                bytes.take(length)?;
            }
            Some((flags, name, descriptor))
        };
        (0..self.number(2)?).map(|_| member(self)).collect()
    }
}

/// How the class declares `main`, if it does: `true` if static, with the usual array of arguments.
fn declared_main(class_file: &[u8]) -> Option<bool> {
    const STATIC: usize = 8;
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
    let mains = methods.into_iter().filter(|&(_, name, _)| text(name) == b"main");
    mains
        .filter_map(|(flags, _, descriptor)| match text(descriptor) {
            b"([Ljava/lang/String;)V" => Some(flags & STATIC != 0),
            b"()V" => Some(false),
            _ => None,
        })
        .max()
}

/// The classes in a jar that have a `main`, but for those of Kotlin's own library.
fn mains_in_jar(jar: &Path) -> Option<Vec<(bool, PathBuf)>> {
    const LONGEST_CLASS: u64 = 16 << 20;
    let mut archive = ZipArchive::new(BufReader::new(File::open(jar).ok()?)).ok()?;
    let is_own = |name: &String| name.ends_with(".class") && !name.starts_with("kotlin/");
    let names: Vec<String> =
        archive.file_names().flatten().map(Into::into).filter(is_own).collect();
    let main_of = |name: String| {
        let mut bytes = Vec::new();
        archive.by_name(&name).ok()?.take(LONGEST_CLASS).read_to_end(&mut bytes).ok()?;
        Some((declared_main(&bytes)?, name.into()))
    };
    Some(names.into_iter().filter_map(main_of).collect())
}

/// The class that has a `main`, under `classes/` or in `program.jar`. Of several, the one named
/// after `source`, or `Main`.
pub fn main_class(build: &Path, source: &Path) -> Option<String> {
    let folder = build.join("classes");
    let files = walkdir::WalkDir::new(&folder).into_iter().flatten();
    let loose = files.filter(|entry| entry.file_type().is_file()).filter_map(|entry| {
        let is_usual = declared_main(&std::fs::read(entry.path()).ok()?)?;
        Some((is_usual, entry.path().strip_prefix(&folder).ok()?.to_owned()))
    });
    let rank = |(is_usual, file): (bool, PathBuf)| {
        let name = file.with_extension("").to_string_lossy().replace('/', ".");
        // Kotlin puts the functions of `a.kt` in `AKt`.
        let own = name.rsplit('.').next().unwrap_or(&name).trim_end_matches("Kt");
        let is_namesake = source.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(own));
        (!is_usual, !is_namesake, own != "Main", name)
    };
    let packed = mains_in_jar(&build.join("program.jar")).unwrap_or_default();
    loose.chain(packed).map(rank).min().map(|(.., name)| name)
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
