//! A folder to work in, and the means to run ojudge there.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use rustix::process::Pid;
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_ojudge");
pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

pub const SUM: &str = "tests: [{input: 1 2, output: 3}]";
pub const SUM_SH: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";

/// Adds two numbers, but for the first numbers that `faults` has arms of a `case` for.
pub fn sum_but(faults: &str) -> String {
    format!("#!/bin/sh\nread a b\ncase $a in {faults} esac\necho $((a + b))\n")
}

/// Says that the test is skipped, which CI does not allow.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "{reason}, and CI skips nothing");
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    // Not `eprintln!`, which the harness would swallow.
    std::io::stderr().write_all(format!("{test} is skipped: {reason}\n").as_bytes()).unwrap();
}

/// Whether all of `tools` are installed. If not, the test is skipped.
pub fn has(tools: &[&str]) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_missing =
        |tool: &&&str| !std::env::split_paths(&path).any(|folder| folder.join(tool).exists());
    tools
        .iter()
        .find(is_missing)
        .inspect(|tool| skip(&format!("{tool} is not installed")))
        .is_none()
}

macro_rules! needs {
    ($($tool:expr),+) => {
        if !$crate::support::has(&[$($tool),+]) {
            return;
        }
    };
}
pub(crate) use needs;

/// A C program with the usual headers, whose `main` is `body`.
pub fn c_program(globals: &str, body: &str) -> String {
    let headers = "errno fcntl pthread sched signal stdio stdlib string time unistd \
 sys/mman sys/prctl sys/resource sys/stat sys/syscall sys/wait";
    let includes: String =
        headers.split(' ').map(|header| format!("#include <{header}.h>\n")).collect();
    format!(
        "#define _GNU_SOURCE\n{includes}{globals}\nint main(int argc, char **argv) {{\n{body}\n}}\n"
    )
}

/// A C statement that makes `mib` MiB resident.
pub fn touch(mib: usize) -> String {
    format!(
        "{{ volatile char *p = malloc({mib}L << 20); for (long i = 0; i < {mib}L << 20; i += 4096) p[i] = 1; }}"
    )
}

pub struct Desk {
    root: TempDir,
    pub environment: Vec<(String, String)>,
}

impl Desk {
    /// Every path has a space in it, since some users' do.
    pub fn new() -> Self {
        let root = tempfile::Builder::new().prefix("ojudge test ").tempdir().unwrap();
        for folder in ["work", "tmp"] {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        Self { root, environment: Vec::new() }
    }

    /// With `yaml` as the problem `p`.
    pub fn with_problem(yaml: &str) -> Self {
        let desk = Self::new();
        desk.write("p/problem.yaml", yaml);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn outside(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &content).unwrap();
        if content.as_ref().starts_with(b"#!") {
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        self
    }

    /// Several files, each as `NAME: CONTENT` with the name starting from `folder`.
    pub fn lay_out(&self, folder: &str, files: &[&str]) -> &Self {
        for file in files {
            let (name, content) = file.split_once(": ").unwrap();
            self.write(&format!("{folder}/{name}"), content);
        }
        self
    }

    /// Tests of the sum under `p/data`, each as `NAME A B`.
    pub fn icpc_tests(&self, tests: &[&str]) -> &Self {
        for test in tests {
            let (name, input) = test.split_once(' ').unwrap();
            let sum: i64 = input.split(' ').map(|number| number.parse::<i64>().unwrap()).sum();
            self.write(&format!("p/data/{name}.in"), format!("{input}\n"));
            self.write(&format!("p/data/{name}.ans"), format!("{sum}\n"));
        }
        self
    }

    /// Each entry is `NAME: CONTENT`, or `NAME -> TARGET` for a link.
    pub fn zip(&self, name: &str, entries: &[&str]) -> &Self {
        let (mut zip, options) = (
            zip::ZipWriter::new(std::io::Cursor::new(Vec::new())),
            zip::write::SimpleFileOptions::default(),
        );
        for entry in entries {
            match entry.split_once(": ") {
                Some((name, content)) => {
                    zip.start_file(name, options).unwrap();
                    zip.write_all(content.as_bytes()).unwrap();
                }
                None => {
                    let (name, target) = entry.split_once(" -> ").unwrap();
                    zip.add_symlink(name, target, options).unwrap();
                }
            }
        }
        self.write(name, zip.finish().unwrap().into_inner())
    }

    /// Every file below `folder`, with its content.
    pub fn snapshot(&self, folder: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let entries =
            walkdir::WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().flatten();
        entries
            .map(|entry| (entry.path().into(), fs::read(entry.path()).unwrap_or_default()))
            .collect()
    }

    /// The lines of `out/grades.csv`.
    pub fn gradebook(&self) -> Vec<String> {
        let text = self.read("out/grades.csv");
        text.strip_prefix('\u{feff}').unwrap().split_terminator("\r\n").map(Into::into).collect()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no {from:?}");
        self.write(name, text.replacen(from, to, 1));
    }

    pub fn copy_from_checkout(&self, folder: &str) {
        for entry in walkdir::WalkDir::new(Path::new(CHECKOUT).join(folder)).into_iter().flatten() {
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(CHECKOUT).unwrap();
                self.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
            }
        }
    }

    pub fn set(&mut self, variable: &str, value: impl AsRef<Path>) {
        self.environment.push((variable.into(), value.as_ref().to_str().unwrap().into()));
    }

    /// A program that starts here, and sees none of the user's ojudge settings.
    pub fn spawnable(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.path(""))
            .env("OJUDGE_CACHE", self.outside("cache"))
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env("TMPDIR", self.outside("tmp"))
            .env_remove("OJUDGE_SANDBOX")
            .env_remove("CLICOLOR_FORCE")
            .envs(self.environment.iter().cloned())
            .stdin(Stdio::null());
        command
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.spawnable(BINARY);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn ojudge(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    pub fn piped(&self, line: &str, input: &str) -> Ran {
        self.write("stdin", input);
        self.command(line)
            .stdin(fs::File::open(self.path("stdin")).unwrap())
            .output()
            .unwrap()
            .into()
    }

    /// Judges `source` on the problem `p`, and gives the JSON report.
    pub fn judge(&self, name: &str, source: &str) -> Value {
        self.write(name, source).ojudge(&format!("run p '{name}' --json")).json()
    }

    /// Builds an executable outside ojudge.
    pub fn compile(&self, name: &str, source: &str, flags: &[&str]) {
        self.write("source.c", source);
        let built = self
            .spawnable("gcc")
            .args(["-w", "-pthread", "source.c", "-o", name])
            .args(flags)
            .status();
        assert!(built.unwrap().success());
    }

    pub fn judge_c(&self, body: &str) -> Value {
        self.judge("a.c", &c_program("", body))
    }

    pub fn judge_sh(&self, script: &str) -> Value {
        self.judge("a.sh", &format!("#!/bin/sh\n{script}\n"))
    }

    pub fn temporary_files(&self) -> usize {
        fs::read_dir(self.outside("tmp")).unwrap().count()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("ojudge prints UTF-8");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let document: Value =
            serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"));
        assert_eq!(document["format"], 1);
        document
    }
}

#[track_caller]
pub fn assert_verdict(report: &Value, verdict: &str) {
    assert_eq!(report["verdict"], verdict, "{report:#}");
}

/// The verdict, and a part of the first test's message.
#[track_caller]
pub fn assert_fails(report: &Value, verdict: &str, message: &str) {
    assert_verdict(report, verdict);
    assert!(
        report["tests"][0]["message"].as_str().unwrap().contains(message),
        "no {message:?} in {report:#}"
    );
}

/// One field of every item of a list, joined by spaces.
pub fn column(list: &Value, field: &str) -> String {
    let show =
        |item: &Value| item[field].as_str().map_or_else(|| item[field].to_string(), Into::into);
    list.as_array().unwrap().iter().map(show).collect::<Vec<_>>().join(" ")
}

/// The processes that have `marker` in their command line.
pub fn marked_processes(marker: &str) -> Vec<Pid> {
    let marked = |entry: fs::DirEntry| {
        let line = fs::read(entry.path().join("cmdline")).ok()?;
        String::from_utf8_lossy(&line).split('\0').find(|word| *word == marker)?;
        Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(marked).collect()
}

pub fn processes_marked(marker: &str) -> usize {
    marked_processes(marker).len()
}

/// A number of seconds to sleep that no other process is using.
pub fn unique_sleep() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("40.{}{:05}", std::process::id(), NEXT.fetch_add(1, Ordering::Relaxed))
}

/// The deadline only keeps a failure from hanging; it measures nothing.
#[track_caller]
pub fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(20), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
