//! Writes a program folder that has the scripts `build` and `run`.
//!
//! BAPCtools allows no subfolders in a program. So each file of a checker is stored under a name
//! such as `checker-lib-util.h`, and `build` copies it to its place, `checker/lib/util.h`.

use std::collections::BTreeSet;
use std::path::Path;

use super::commands::shell_word;
use super::plain::to_allowed_name;
use super::portable::PortableProgram;
use crate::model::{Data, Result};
use crate::workflow::export::bundle::{Bundle, path_as_text};

pub struct ProgramFolder<'a> {
    bundle: &'a mut Bundle,
    /// What comes before each name in `bundle`. It is empty, or it ends in a slash.
    prefix: String,
    build: Vec<String>,
}

impl<'a> ProgramFolder<'a> {
    pub fn new(bundle: &'a mut Bundle, prefix: &str) -> Self {
        Self { bundle, prefix: prefix.into(), build: vec!["set -e".into()] }
    }

    pub fn add_text(&mut self, name: &str, text: &str) {
        self.bundle.add(format!("{}{name}", self.prefix), text.into());
    }

    /// Adds a program that is built in the subfolder `name`, and is started by the file `script`.
    pub fn add_program(
        &mut self,
        name: &str,
        script: &str,
        program: &PortableProgram,
    ) -> Result<()> {
        for tool in program.unusual_tools.iter().map(shell_word) {
            let complaint = format!("{{ echo {tool} is not installed >&2; exit 1; }}");
            self.build.push(format!("command -v {tool} >/dev/null || {complaint}"));
        }
        let mut folders = BTreeSet::new();
        for (path, content) in &program.files {
            let path = Path::new(name).join(path);
            let mut stored = to_allowed_name(&path_as_text(&path)?.replace('/', "-"));
            while self.bundle.get(&format!("{}{stored}", self.prefix)).is_some() {
                stored.insert(name.len(), '-');
            }
            let folder = shell_word(path.parent().unwrap_or(&path));
            if folders.insert(folder.clone()) {
                self.build.push(format!("mkdir -p {folder}"));
            }
            self.build.push(format!("cp -f {stored} {}", shell_word(&path)));
            self.bundle.add(format!("{}{stored}", self.prefix), Data::from(content.clone()));
        }
        self.build.extend(program.build.iter().map(|command| format!("(cd {name}; {command})")));

        let mut start = vec![
            format!("folder=$(dirname \"$0\")/{name}"),
            "ulimit -s unlimited 2>/dev/null".to_owned(),
        ];
        start.extend_from_slice(&program.start);
        self.add_script(script, &start);
        Ok(())
    }

    /// Makes `run` start one of our Python files, with `arguments` before those that it is given.
    pub fn run_python(&mut self, file: &str, arguments: &[&str]) {
        let arguments: String = arguments.iter().map(|word| format!(" {word}")).collect();
        let line = format!("exec python3 -B \"$(dirname \"$0\")/{file}\"{arguments} \"$@\"");
        self.add_script("run", &[line]);
    }

    /// Writes `build`. problemtools needs that file even if there is nothing to build.
    pub fn finish(mut self) {
        let lines = std::mem::take(&mut self.build);
        self.add_script("build", &lines);
    }

    fn add_script(&mut self, name: &str, lines: &[String]) {
        let text = format!("#!/bin/sh\n{}\n", lines.join("\n"));
        self.bundle.add_executable(format!("{}{name}", self.prefix), text.as_str().into());
    }
}
