//! A temporary folder in which a benchmark writes files and runs programs.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

/// A benchmark's working folder, which also holds ojudge's cache. File names are relative to it.
pub struct BenchDir(tempfile::TempDir);

impl BenchDir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file and creates its folders.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Returns a command that runs `program` in this folder.
    pub fn command(&self, program: impl Into<PathBuf>) -> Command {
        let mut command = Command::new(program.into());
        // Cargo's library path would slow the start of every baseline process.
        command
            .current_dir(self.path(""))
            .env("OJUDGE_CACHE", self.path("cache"))
            .env_remove("LD_LIBRARY_PATH");
        command
    }

    /// Runs a shell script, which must succeed.
    pub fn shell(&self, script: &str) {
        run_successfully(self.command("/bin/sh").args(["-c", script]));
    }

    /// Returns a command that runs ojudge in this folder.
    pub fn ojudge_command(&self, arguments: &str) -> Command {
        let binary = std::env::var_os("OJUDGE_BINARY");
        let mut command = self.command(binary.unwrap_or(env!("CARGO_BIN_EXE_ojudge").into()));
        command.args(shlex::split(arguments).unwrap());
        command
    }

    /// Runs ojudge, which must succeed. `arguments` is split into words as a shell would do it.
    pub fn ojudge(&self, arguments: &str) {
        run_successfully(&mut self.ojudge_command(arguments));
    }

    /// Runs ojudge on a submission that it must reject, and returns the JSON report.
    pub fn ojudge_rejection(&self, arguments: &str) -> Value {
        let output = self.ojudge_command(&format!("--json {arguments}")).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Runs ojudge, which must succeed, and returns the peak memory of its own process in MiB. The
    /// peak is read every 2 ms, so growth in the last moment can be missed.
    pub fn ojudge_peak_mib(&self, arguments: &str) -> f64 {
        let mut judge = self.ojudge_command(arguments).stdout(Stdio::null()).spawn().unwrap();
        let mut peak_mib: f64 = 0.0;
        while judge.try_wait().unwrap().is_none() {
            if let Some(kib) = peak_kib(judge.id()) {
                peak_mib = peak_mib.max(kib / 1024.0);
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        assert!(judge.wait().unwrap().success(), "ojudge {arguments} failed");
        peak_mib
    }

    /// Runs `program` on the file `input`, `count` times in a row. Nothing is checked or limited,
    /// so this is the least that any judge would have to do.
    pub fn bare_loop(&self, program: &str, input: &str, count: usize) {
        let mut command = Command::new(self.path(program));
        command.env_clear().stdout(File::create("/dev/null").unwrap());
        for _ in 0..count {
            let stdin = File::open(self.path(input)).unwrap();
            assert!(command.stdin(stdin).status().unwrap().success());
        }
    }
}

pub fn run_successfully(command: &mut Command) {
    let status = command.stdin(Stdio::null()).stdout(Stdio::null()).status().unwrap();
    assert!(status.success(), "{command:?} failed");
}

/// Returns the peak resident memory of a process so far, or `None` if it has ended.
pub fn peak_kib(pid: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    value.trim_end_matches("kB").trim().parse().ok()
}
