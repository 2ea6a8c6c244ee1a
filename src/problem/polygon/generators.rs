//! Turns the command of a generated test, such as `gen 10 5`, into a generator.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::package::PolygonPackage;
use super::xml::XmlElement;
use crate::model::Result;
use crate::problem::Generator;

/// The generators that have been read so far. Tests that have the same command share one.
#[derive(Default)]
pub struct GeneratorTable {
    by_command: HashMap<String, Arc<Generator>>,
}

impl GeneratorTable {
    /// Returns the generator for `command`, which is an attribute of the element `test`.
    pub fn get_or_read(
        &mut self,
        package: &PolygonPackage,
        test: XmlElement,
        command: &str,
    ) -> Result<Arc<Generator>> {
        if let Some(generator) = self.by_command.get(command) {
            return Ok(generator.clone());
        }
        let generator = Arc::new(read_generator(package, test, command)?);
        self.by_command.insert(command.into(), generator.clone());
        Ok(generator)
    }
}

fn read_generator(package: &PolygonPackage, test: XmlElement, command: &str) -> Result<Generator> {
    let mut words = split_command(command).into_iter();
    let name = words.next().unwrap_or_default();
    let executables = package.root.find_all(&["files", "executables", "executable"]);
    let Some(executable) = executables.into_iter().find(|&executable| is_named(executable, name))
    else {
        return Err(test.invalid(format!("the package has no generator `{name}`")));
    };
    let source = package.program(executable)?;
    Ok(Generator::new(source, words.map(String::from).collect()))
}

/// Returns whether `name` is that of the executable's source file, with or without its extension.
fn is_named(executable: XmlElement, name: &str) -> bool {
    let Some(path) = executable.child("source").and_then(|source| source.attribute("path")) else {
        return false;
    };
    let path = Path::new(path);
    path.file_stem() == Some(name.as_ref()) || path.file_name() == Some(name.as_ref())
}

/// Splits a command into words. Polygon does not pass it to a shell, so only whitespace and double
/// quotes are special.
fn split_command(command: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, piece) in command.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            words.push(piece);
        } else {
            words.extend(piece.split_whitespace());
        }
    }
    words
}
