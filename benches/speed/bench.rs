//! A folder to work in, and interleaved timing.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

pub const SUM_C: &str = "#include <stdio.h>\nint main() { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";
pub const SUM_CPP: &str = "#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";

pub struct Bench(tempfile::TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, program: impl Into<PathBuf>) -> Command {
        let mut command = Command::new(program.into());
        // Cargo's library path would slow the start of every baseline process.
        command
            .current_dir(self.path(""))
            .env("OJUDGE_CACHE", self.path("cache"))
            .env_remove("LD_LIBRARY_PATH");
        command
    }

    pub fn shell(&self, script: &str) {
        succeed(self.command("/bin/sh").args(["-c", script]));
    }

    pub fn ojudge_command(&self, line: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_ojudge"));
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn ojudge(&self, line: &str) {
        succeed(&mut self.ojudge_command(line));
    }

    pub fn report(&self, line: &str) -> Value {
        serde_json::from_slice(
            &self.ojudge_command(&format!("--json {line}")).output().unwrap().stdout,
        )
        .unwrap()
    }

    /// Starts `program` on the file `input` and waits for it, `count` times, and does nothing else.
    pub fn bare_loop(&self, program: &str, input: &str, count: usize) {
        let mut command = Command::new(self.path(program));
        command.env_clear().stdout(File::create("/dev/null").unwrap());
        for _ in 0..count {
            assert!(
                command.stdin(File::open(self.path(input)).unwrap()).status().unwrap().success()
            );
        }
    }
}

pub fn succeed(command: &mut Command) {
    assert!(
        command.stdin(Stdio::null()).stdout(Stdio::null()).status().unwrap().success(),
        "{command:?} failed"
    );
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs the two in turn, after one round of warming up, and prints the median of their ratios.
pub fn compare(
    title: &str,
    target: &str,
    rounds: usize,
    mut work: impl FnMut(),
    mut baseline: impl FnMut(),
) {
    let pairs: Vec<(f64, f64)> =
        (0..=rounds).map(|_| (seconds(&mut work), seconds(&mut baseline))).collect();
    let of = |pick: fn(&(f64, f64)) -> f64| median(pairs[1..].iter().map(pick).collect());
    let (ratio, work, baseline) =
        (of(|pair| pair.0 / pair.1), of(|pair| pair.0) * 1e3, of(|pair| pair.1) * 1e3);
    print_figure(
        title,
        &format!("{ratio:.2}x"),
        &format!("{target}; {work:.1} ms against {baseline:.1} ms"),
    );
}

pub fn print_figure(title: &str, figure: &str, remark: &str) {
    println!("{title:58} {figure:>10}   ({remark})");
}
