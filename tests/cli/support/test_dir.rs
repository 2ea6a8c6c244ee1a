//! A temporary folder in which a test writes files and runs ojudge.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::output::{UncheckedOutput, capture};
use super::programs::c_program;

/// The path of the `ojudge` binary under test.
pub const BINARY: &str = env!("CARGO_BIN_EXE_ojudge");
/// The path of the repository.
pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// A test's own working folder, cache and folder for temporary files. All three are removed when
/// this is dropped.
///
/// File names are relative to the working folder. By convention, the problem is in `p`, and a
/// class's submissions are in `in` and are graded into `out`.
pub struct TestDir {
    /// Holds the folders `work`, `cache` and `tmp`.
    root: TempDir,
    environment: Vec<(String, String)>,
}

impl TestDir {
    /// Returns an empty folder. Its path has a space in it, as some users' paths do.
    pub fn new() -> Self {
        let root = tempfile::Builder::new().prefix("ojudge test ").tempdir().unwrap();
        for folder in ["work", "tmp"] {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        Self { root, environment: Vec::new() }
    }

    /// Returns a folder that has `yaml` in `p/problem.yaml`.
    pub fn with_problem(yaml: &str) -> Self {
        let dir = Self::new();
        dir.write("p/problem.yaml", yaml);
        dir
    }

    /// Returns the absolute path of `name` in the working folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    /// Returns the absolute path of `name` beside the working folder, where `cache` and `tmp` are.
    pub fn sibling_path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// Writes a file and creates its folders. A file that starts with `#!` is made executable.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &content).unwrap();
        if content.as_ref().starts_with(b"#!") {
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    /// Writes several files below `folder`. Each is given as `NAME: CONTENT`.
    pub fn write_files(&self, folder: &str, files: &[impl AsRef<str>]) {
        for file in files {
            let (name, content) = file.as_ref().split_once(": ").unwrap();
            self.write(&format!("{folder}/{name}"), content);
        }
    }

    /// Writes the user's `languages.yaml`.
    pub fn write_languages_yaml(&self, yaml: &str) {
        self.write("config/ojudge/languages.yaml", yaml);
    }

    /// Writes tests for an ICPC package below `p/data`. Each is given as `NAME A B`, and its answer
    /// is the sum of A and B.
    pub fn write_icpc_tests(&self, tests: &[&str]) {
        for test in tests {
            let (name, input) = test.split_once(' ').unwrap();
            let sum: i64 = input.split(' ').map(|number| number.parse::<i64>().unwrap()).sum();
            self.write(&format!("p/data/{name}.in"), format!("{input}\n"));
            self.write(&format!("p/data/{name}.ans"), format!("{sum}\n"));
        }
    }

    /// Writes a zip. Each entry is `NAME: CONTENT` for a file, or `NAME -> TARGET` for a link.
    pub fn write_zip(&self, name: &str, entries: &[impl AsRef<str>]) {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default();
        for entry in entries {
            if let Some((file, content)) = entry.as_ref().split_once(": ") {
                zip.start_file(file, options).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            } else {
                let (link, target) = entry.as_ref().split_once(" -> ").unwrap();
                zip.add_symlink(link, target, options).unwrap();
            }
        }
        self.write(name, zip.finish().unwrap().into_inner());
    }

    /// Replaces the first occurrence of `from` in a file, which must have one.
    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no {from:?}");
        self.write(name, text.replacen(from, to, 1));
    }

    /// Copies the files of the repository's folder `from` into the folder `to`.
    pub fn copy_from_checkout(&self, from: &str, to: &str) {
        let source = Path::new(CHECKOUT).join(from);
        for entry in WalkDir::new(&source) {
            let entry = entry.unwrap();
            if entry.file_type().is_file() {
                let name = Path::new(to).join(entry.path().strip_prefix(&source).unwrap());
                self.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
            }
        }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Returns the lines of `out/grades.csv`, of which the first is the header.
    pub fn gradebook(&self) -> Vec<String> {
        let text = self.read("out/grades.csv");
        text.strip_prefix('\u{feff}').unwrap().split_terminator("\r\n").map(Into::into).collect()
    }

    /// Returns the path and the content of `folder` and of everything below it, so that a test can
    /// tell whether anything has changed. Folders have empty content.
    pub fn snapshot(&self, folder: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let mut files = Vec::new();
        for entry in WalkDir::new(self.path(folder)).sort_by_file_name() {
            let path = entry.unwrap().into_path();
            let content = fs::read(&path).unwrap_or_default();
            files.push((path, content));
        }
        files
    }

    /// Returns how many files and folders ojudge has in its `TMPDIR`.
    pub fn count_temporary_files(&self) -> usize {
        fs::read_dir(self.sibling_path("tmp")).unwrap().count()
    }

    /// Returns how many precompiled copies of `<bits/stdc++.h>` are in the cache.
    pub fn count_precompiled_headers(&self) -> usize {
        self.count_cached_files("stdc++.h.gch")
    }

    pub fn count_cached_files(&self, name: &str) -> usize {
        let cached = WalkDir::new(self.sibling_path("cache")).into_iter().flatten();
        cached.filter(|entry| entry.file_name() == name).count()
    }

    /// Sets an environment variable for all later commands.
    pub fn set_env(&mut self, variable: &str, value: impl AsRef<Path>) {
        self.environment.push((variable.into(), value.as_ref().to_str().unwrap().into()));
    }

    /// Lets shell scripts start the binary under test as `ojudge`.
    pub fn put_ojudge_on_path(&mut self) {
        let folder = Path::new(BINARY).parent().unwrap();
        self.set_env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
    }

    /// Returns a command that runs `program` in the working folder. It sees none of the ojudge
    /// settings of the person who runs the tests.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.path(""))
            .env("OJUDGE_CACHE", self.sibling_path("cache"))
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env("TMPDIR", self.sibling_path("tmp"))
            .env_remove("OJUDGE_SANDBOX")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("CPATH")
            .env_remove("C_INCLUDE_PATH")
            .env_remove("CPLUS_INCLUDE_PATH")
            .envs(self.environment.iter().cloned())
            .stdin(Stdio::null());
        command
    }

    /// Returns a command that runs ojudge. `arguments` is split into words as a shell would do it.
    pub fn ojudge_command(&self, arguments: &str) -> Command {
        let mut command = self.command(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    /// Runs ojudge to its end.
    pub fn ojudge(&self, arguments: &str) -> UncheckedOutput {
        capture(&mut self.ojudge_command(arguments))
    }

    /// Runs ojudge to its end, with `input` on its standard input.
    pub fn ojudge_with_stdin(&self, arguments: &str, input: &str) -> UncheckedOutput {
        self.write("stdin", input);
        let stdin = fs::File::open(self.path("stdin")).unwrap();
        capture(self.ojudge_command(arguments).stdin(stdin))
    }

    /// Runs a shell script to its end.
    pub fn shell(&self, script: &str) -> UncheckedOutput {
        capture(self.command("sh").args(["-c", script]))
    }

    /// Writes `source` to the file `name`, judges it on the problem `p`, and returns the report.
    #[track_caller]
    pub fn judge(&self, name: &str, source: &str) -> Value {
        self.write(name, source);
        self.ojudge(&format!("run p '{name}' --json")).run_report()
    }

    /// Judges a C program whose `main` runs `body`. The source is left in `a.c`.
    #[track_caller]
    pub fn judge_c(&self, body: &str) -> Value {
        self.judge("a.c", &c_program("", body))
    }

    /// Judges a shell script, which is left in `a.sh`.
    #[track_caller]
    pub fn judge_sh(&self, script: &str) -> Value {
        self.judge("a.sh", &format!("#!/bin/sh\n{script}\n"))
    }

    /// Compiles a C source into the executable `name`, with gcc and without ojudge.
    #[track_caller]
    pub fn compile_c(&self, name: &str, source: &str, flags: &[&str]) {
        self.write("source.c", source);
        let mut gcc = self.command("gcc");
        gcc.args(["-w", "-pthread", "source.c", "-o", name]).args(flags);
        capture(&mut gcc).assert_exit(0);
    }
}
