//! Finds the class that starts a Java or Kotlin program, by reading the compiled class files.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::model::units::MIB;

const MAX_CLASS_FILE_BYTES: u64 = 16 * MIB;
const ACC_STATIC: usize = 8;

/// The form of a `main` method. The earlier variant is preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MainMethod {
    /// `static void main(String[])`, which every version of Java can start.
    Classic,
    /// An instance method, or one without parameters, which newer versions can start.
    Other,
}

/// Returns the name of the class that has a `main` method, from the folder `classes` or the file
/// `program.jar` in `build`. With `entry`, only that class will do. Otherwise it prefers the one
/// named after `main_source`, then `Main`.
pub fn main_class(
    build: &Path,
    main_source: &Path,
    entry: Option<&str>,
) -> io::Result<Option<String>> {
    let mut classes = main_classes_in_folder(&build.join("classes"))?;
    classes.extend(main_classes_in_jar(&build.join("program.jar"))?);
    let source_stem = main_source.file_stem().unwrap_or_default();
    let ranked = classes.into_iter().map(|(method, file)| {
        let name = file.with_extension("").to_string_lossy().replace('/', ".");
        // Kotlin puts the functions of `a.kt` in the class `AKt`.
        let simple_name = name.rsplit('.').next().unwrap_or(&name).trim_end_matches("Kt");
        let rank = (method, !source_stem.eq_ignore_ascii_case(simple_name), simple_name != "Main");
        (rank, name)
    });
    let is_wanted = |name: &str| {
        entry.is_none_or(|entry| name == entry || name.ends_with(&format!(".{entry}")))
    };
    Ok(ranked.filter(|(_, name)| is_wanted(name)).min().map(|(_, name)| name))
}

fn main_classes_in_folder(folder: &Path) -> io::Result<Vec<(MainMethod, PathBuf)>> {
    let mut found = Vec::new();
    if !folder.try_exists()? {
        return Ok(found);
    }
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file()
            && let Some(method) = main_method(&fs::read(entry.path())?)
        {
            let name = entry.path().strip_prefix(folder).map_err(io::Error::other)?;
            found.push((method, name.to_owned()));
        }
    }
    Ok(found)
}

/// The classes of Kotlin's own library, which the compiler adds to the jar, are skipped.
fn main_classes_in_jar(jar: &Path) -> io::Result<Vec<(MainMethod, PathBuf)>> {
    let mut found = Vec::new();
    if !jar.try_exists()? {
        return Ok(found);
    }
    let mut archive = ZipArchive::new(BufReader::new(File::open(jar)?))?;
    let is_own_class = |name: &String| name.ends_with(".class") && !name.starts_with("kotlin/");
    let names: Vec<String> =
        archive.file_names().flatten().map(Into::into).filter(is_own_class).collect();
    for name in names {
        let mut bytes = Vec::new();
        archive.by_name(&name)?.take(MAX_CLASS_FILE_BYTES).read_to_end(&mut bytes)?;
        found.extend(main_method(&bytes).map(|method| (method, name.into())));
    }
    Ok(found)
}

/// Returns the best `main` method that a class declares. The layout of a class file is in chapter
/// 4 of the Java Virtual Machine Specification.
fn main_method(class_file: &[u8]) -> Option<MainMethod> {
    let mut reader = ClassReader(class_file);
    let _magic_and_version = reader.bytes(8)?;
    let constants = reader.constant_pool()?;
    let _flags_class_and_superclass = reader.bytes(6)?;
    let interface_count = reader.number(2)?;
    let _interfaces = reader.bytes(2 * interface_count)?;
    let _fields = reader.members()?;
    let methods = reader.members()?;

    let text = |index: usize| constants.get(index).copied().unwrap_or_default();
    let mains = methods.iter().filter(|method| text(method.name) == b"main");
    let forms = mains.filter_map(|method| match text(method.descriptor) {
        b"([Ljava/lang/String;)V" if method.flags & ACC_STATIC != 0 => Some(MainMethod::Classic),
        b"([Ljava/lang/String;)V" | b"()V" => Some(MainMethod::Other),
        _ => None,
    });
    forms.min()
}

/// A field or a method. `name` and `descriptor` are indexes into the constant pool.
struct ClassMember {
    flags: usize,
    name: usize,
    descriptor: usize,
}

/// The part of a class file that has not been read yet. Each method returns `None` if the file
/// ends too early.
struct ClassReader<'a>(&'a [u8]);

impl<'a> ClassReader<'a> {
    fn bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    /// Reads a big-endian number of `length` bytes.
    fn number(&mut self, length: usize) -> Option<usize> {
        Some(self.bytes(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// Returns the bytes of each constant, by its index. Indexes start from 1.
    fn constant_pool(&mut self) -> Option<Vec<&'a [u8]>> {
        const UTF8: usize = 1;
        const LONG: usize = 5;
        const DOUBLE: usize = 6;
        const METHOD_HANDLE: usize = 15;
        let count = self.number(2)?;
        let mut constants = vec![&[][..]];
        while constants.len() < count {
            let tag = self.number(1)?;
            let length = match tag {
                UTF8 => self.number(2)?,
                LONG | DOUBLE => 8,
                METHOD_HANDLE => 3,
                // A class, a string, a method type, a module and a package each hold one index.
                7 | 8 | 16 | 19 | 20 => 2,
                _ => 4,
            };
            constants.push(self.bytes(length)?);
            // These two take up a second index.
            if matches!(tag, LONG | DOUBLE) {
                constants.push(&[]);
            }
        }
        Some(constants)
    }

    /// Reads the table of fields or the table of methods.
    fn members(&mut self) -> Option<Vec<ClassMember>> {
        let mut members = Vec::new();
        for _member in 0..self.number(2)? {
            let flags = self.number(2)?;
            let name = self.number(2)?;
            let descriptor = self.number(2)?;
            for _attribute in 0..self.number(2)? {
                let _attribute_name = self.number(2)?;
                let length = self.number(4)?;
                self.bytes(length)?;
            }
            members.push(ClassMember { flags, name, descriptor });
        }
        Some(members)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns a class file with a constant of each size, an interface, a field, and a method `main`
    /// that has these flags and one attribute.
    fn class_with_main(flags: u8) -> Vec<u8> {
        let parts: [&[u8]; 8] = [
            b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x08",
            b"\x01\0\x04main\x01\0\x16([Ljava/lang/String;)V",
            b"\x05\0\0\0\0\0\0\0\x01\x07\0\x01\x0f\x06\0\x01\x03\0\0\0\x01",
            b"\0\x21\0\x05\0\x05\0\x01\0\x05",
            b"\0\x01\0\0\0\x01\0\x02\0\0",
            b"\0\x01\0",
            &[flags],
            b"\0\x01\0\x02\0\x01\0\x01\0\0\0\x03abc\0\0",
        ];
        parts.concat()
    }

    #[test]
    fn fuzz_class_files() {
        let seeds = [class_with_main(9), class_with_main(1)];
        crate::fuzz::fuzz(&seeds, |bytes| main_method(bytes).is_some());
    }
}
