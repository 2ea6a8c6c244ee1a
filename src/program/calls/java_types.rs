//! Finds the classes that a Java source declares, with their methods and fields.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::tokens::Tokens;

/// Classes that are nested more deeply than this are not looked at.
const MAX_NESTING: usize = 8;

pub struct JavaType {
    pub file: PathBuf,
    /// It is empty for the unnamed package.
    pub package: String,
    pub name: String,
    /// The name with those of the classes around it, as in `Main.Point`.
    pub path: String,
    /// Where its modifier `private` is in the source, if it has one.
    pub private: Option<Range<usize>>,
    pub members: Vec<Member>,
}

/// A field or a method. A constructor counts as a method that has the name of its class.
pub struct Member {
    pub name: String,
    pub is_method: bool,
    pub is_static: bool,
    pub private: Option<Range<usize>>,
}

impl JavaType {
    /// Returns the method of this name, preferring one that is static.
    pub fn method(&self, name: &str) -> Option<&Member> {
        let named = self.members.iter().filter(|member| member.is_method && member.name == name);
        named.min_by_key(|method| !method.is_static)
    }

    pub fn has_static_field(&self, name: &str) -> bool {
        self.members
            .iter()
            .any(|member| !member.is_method && member.is_static && member.name == name)
    }

    /// Returns the name by which code in `package` can refer to the class.
    pub fn name_from(&self, package: &str) -> String {
        if self.package == package || self.package.is_empty() {
            self.path.clone()
        } else {
            format!("{}.{}", self.package, self.path)
        }
    }
}

/// Returns the classes, interfaces, enums and records of a source. An outer one comes first.
pub fn declared_types(file: &Path, source: &[u8]) -> Vec<JavaType> {
    let tokens = Tokens::of(source);
    let mut package = String::new();
    if let Some(start) = tokens.0.iter().position(|token| token.text == "package") {
        let parts = tokens.0[start + 1..].iter().map(|token| token.text);
        package = parts.take_while(|&part| part != ";").collect();
    }
    let mut reader = Reader { tokens: &tokens, file, package, types: Vec::new() };
    reader.read_declarations(0..tokens.0.len(), None, 0);
    reader.types
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    file: &'a Path,
    package: String,
    types: Vec<JavaType>,
}

impl Reader<'_> {
    /// Reads the tokens of a whole source, or of the body of the type with the index `owner`.
    fn read_declarations(&mut self, body: Range<usize>, owner: Option<usize>, nesting: usize) {
        let tokens = self.tokens;
        // The indexes of the current declaration's tokens so far, without those inside brackets.
        let mut header = Vec::new();
        let mut is_in_initializer = false;
        let mut index = body.start;
        while index < body.end {
            let next = tokens.skip(index);
            match tokens.text(index) {
                ";" if is_in_initializer => is_in_initializer = false,
                _ if is_in_initializer => {}
                end @ ("{" | ";" | "=") => {
                    match self.type_name_in(&header) {
                        Some(name) if end == "{" && nesting < MAX_NESTING => {
                            let added = self.add_type(name, &header, owner);
                            self.read_declarations(index + 1..next - 1, Some(added), nesting + 1);
                        }
                        _ => self.add_member(&header, owner),
                    }
                    is_in_initializer = end == "=";
                    header.clear();
                }
                _ => header.push(index),
            }
            index = next;
        }
    }

    fn type_name_in(&self, header: &[usize]) -> Option<usize> {
        header.iter().copied().find(|&index| {
            matches!(self.tokens.text_before(index), "class" | "interface" | "enum" | "record")
                && self.tokens.is_word(index)
        })
    }

    fn modifier(&self, header: &[usize], word: &str) -> Option<Range<usize>> {
        let found =
            header.iter().map(|&index| self.tokens.0[index]).find(|token| token.text == word);
        found.map(|token| token.start..token.end)
    }

    fn add_type(&mut self, name: usize, header: &[usize], owner: Option<usize>) -> usize {
        let name = self.tokens.text(name).to_owned();
        let path = match owner {
            Some(owner) => format!("{}.{name}", self.types[owner].path),
            None => name.clone(),
        };
        self.types.push(JavaType {
            file: self.file.into(),
            package: self.package.clone(),
            name,
            path,
            private: self.modifier(header, "private"),
            members: Vec::new(),
        });
        self.types.len() - 1
    }

    fn add_member(&mut self, header: &[usize], owner: Option<usize>) {
        let tokens = self.tokens;
        let mut words = header.iter().copied().filter(|&index| tokens.is_word(index));
        let method = words
            .clone()
            .find(|&index| tokens.text(index + 1) == "(" && tokens.text_before(index) != "@");
        let (Some(owner), Some(name)) = (owner, method.or(words.next_back())) else { return };
        let member = Member {
            name: tokens.text(name).into(),
            is_method: method.is_some(),
            is_static: self.modifier(header, "static").is_some(),
            private: self.modifier(header, "private"),
        };
        self.types[owner].members.push(member);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = "package edu.hw; import java.util.*;\n\
        public class Main { static int[] table = { f(1), 2 }; // int gone() {}\n\
        @SuppressWarnings(\"x\") private static <T> List<T> first(T a) throws Exception { g(); }\n\
        record Point(int x) { double norm() { return 0; } } }\nclass Other {}";

    #[test]
    fn classes_are_found_with_their_members() {
        let types = declared_types("Main.java".as_ref(), SOURCE.as_bytes());
        let names: Vec<String> = types.iter().map(|found| found.name_from("")).collect();
        assert_eq!(names, ["edu.hw.Main", "edu.hw.Main.Point", "edu.hw.Other"]);
        assert_eq!(types[0].members.len(), 2);
        assert!(types[0].has_static_field("table"));
        let first = types[0].method("first").unwrap();
        assert!(first.is_static);
        assert_eq!(&SOURCE[first.private.clone().unwrap()], "private");
        assert!(!types[1].method("norm").unwrap().is_static);
    }

    #[test]
    fn fuzz_java_sources() {
        let seeds = [SOURCE.as_bytes().to_vec()];
        crate::fuzz::fuzz(&seeds, |bytes| !declared_types("A.java".as_ref(), bytes).is_empty());
    }
}
