//! Exports a Gradescope autograder, and runs it as Gradescope does, but in a test's own folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde_json::Value;
use zip::ZipArchive;

use super::output::{CommandOutput, capture};
use super::test_dir::{BINARY, TestDir};

/// Returns the name and the content of each file in a zip.
pub fn files_in_zip(path: &Path) -> Vec<(String, Vec<u8>)> {
    let mut zip = ZipArchive::new(File::open(path).unwrap()).unwrap();
    let mut files = Vec::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        let mut content = Vec::new();
        entry.read_to_end(&mut content).unwrap();
        files.push((String::from_utf8(entry.name_raw().into()).unwrap(), content));
    }
    files
}

impl TestDir {
    /// Writes the static executable `static-ojudge`, which starts the binary under test. A real
    /// static build would take minutes.
    pub fn compile_static_launcher(&self) {
        let source = format!("int main(int count, char **words) {{ execv({BINARY:?}, words); }}");
        self.compile_c("static-ojudge", &format!("#include <unistd.h>\n{source}"), &["-static"]);
    }

    /// Exports an autograder with the given problem and flags, and lays it out in `autograder`.
    /// Returns what the export printed.
    #[track_caller]
    pub fn install_autograder(&self, arguments: &str) -> CommandOutput {
        self.compile_static_launcher();
        let output = self
            .ojudge(&format!(
                "export {arguments} --to gradescope --out a.zip --binary static-ojudge"
            ))
            .assert_exit(0);
        let mut zip = ZipArchive::new(File::open(self.path("a.zip")).unwrap()).unwrap();
        zip.extract(self.path("autograder/source")).unwrap();
        let script = self.path("autograder/source/run_autograder");
        fs::copy(script, self.path("autograder/run_autograder")).unwrap();
        output
    }

    /// Hands in `files`, each given as `NAME: CONTENT`, in place of any earlier submission.
    pub fn submit(&self, files: &[impl AsRef<str>]) {
        _ = fs::remove_dir_all(self.path("autograder/submission"));
        fs::create_dir(self.path("autograder/submission")).unwrap();
        self.write_files("autograder/submission", files);
    }

    /// Runs the autograder, and returns `results.json` and what was printed for the teacher.
    #[track_caller]
    pub fn run_autograder(&self) -> (Value, CommandOutput) {
        // A shell starts it, because a file that another test's child process still has open for
        // writing cannot be executed.
        let mut command = self.command("bash");
        command.arg("autograder/run_autograder").env("AUTOGRADER_ROOT", self.path("autograder"));
        let output = capture(&mut command).assert_exit(0);
        (self.autograder_results(), output)
    }

    pub fn autograder_results(&self) -> Value {
        serde_json::from_str(&self.read("autograder/results/results.json")).unwrap()
    }
}
