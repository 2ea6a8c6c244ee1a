//! A PostgreSQL server of a test's own.

use std::fs::{self, File};
use std::io::Write;
use std::net::TcpListener;
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::skipping::report_skip;

/// The id of the user `nobody`, and of its group. PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

/// Only the role `ojudge_worker` needs a password.
const ACCESS_RULES: &str = "host all ojudge_worker 127.0.0.1/32 scram-sha-256
host all all 127.0.0.1/32 trust
";

/// A new cluster in a temporary folder, on a free loopback port. It has the database `ojudge`, owned
/// by the ordinary role `ojudge`. It is stopped and removed when this is dropped.
pub struct TestPostgres {
    programs: PathBuf,
    folder: TempDir,
    port: u16,
    setting: &'static str,
    server: Mutex<Option<Child>>,
}

impl TestPostgres {
    /// Starts a cluster. If PostgreSQL is not installed, it reports the test as skipped.
    pub fn start() -> Option<Self> {
        // No test cuts the power, so nothing need reach the disk.
        Self::start_with("fsync=off")
    }

    /// Starts a cluster with one setting of the caller's, given as `NAME=VALUE`.
    pub fn start_with(setting: &'static str) -> Option<Self> {
        let Some(programs) = find_programs() else {
            report_skip("PostgreSQL is not installed");
            return None;
        };
        let folder = tempfile::Builder::new().prefix("ojudge-postgres-").tempdir().unwrap();
        if is_root() {
            chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let mut postgres = Self { programs, folder, port: 0, setting, server: Mutex::default() };
        let mut initdb = postgres.command("initdb");
        initdb.args(["-D", "data", "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync"]);
        succeeded(initdb.output().unwrap());
        fs::write(postgres.folder.path().join("data/pg_hba.conf"), ACCESS_RULES).unwrap();
        // Another test may take the port before the server does.
        let is_started = (0..5).any(|_| {
            postgres.port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            postgres.try_to_start()
        });
        assert!(is_started, "PostgreSQL does not start:\n{}", postgres.log());
        let setup = "CREATE ROLE ojudge LOGIN; CREATE DATABASE ojudge OWNER ojudge;";
        succeeded(postgres.psql("postgres", "postgres", setup));
        Some(postgres)
    }

    /// Returns the URL for the database's owner. It has no password.
    pub fn url(&self) -> String {
        self.url_for("ojudge")
    }

    /// Returns the URL for `login`, which is a role, or `ROLE:PASSWORD`.
    pub fn url_for(&self, login: &str) -> String {
        format!("postgres://{login}@127.0.0.1:{}/ojudge", self.port)
    }

    /// Runs statements as the superuser, and returns their rows, with `|` between the columns.
    #[track_caller]
    pub fn sql(&self, statements: &str) -> String {
        succeeded(self.psql("postgres", "ojudge", statements))
    }

    /// Like `sql`, but it returns the error message if a statement fails.
    pub fn try_sql(&self, statements: &str) -> Result<String, String> {
        let output = self.psql("postgres", "ojudge", statements);
        if output.status.success() {
            return Ok(succeeded(output));
        }
        Err(String::from_utf8_lossy(&output.stderr).into())
    }

    /// Shuts the server down cleanly, ending its connections.
    pub fn stop(&self) {
        self.end_with(Signal::INT);
    }

    /// Ends the server without writing anything, so that the next start has to recover.
    pub fn crash(&self) {
        self.end_with(Signal::QUIT);
    }

    /// Starts the server again, on the same port, after `stop` or `crash`.
    pub fn resume(&self) {
        let is_started = (0..20).any(|_| self.try_to_start());
        assert!(is_started, "PostgreSQL does not start again:\n{}", self.log());
    }

    pub fn restart(&self) {
        self.stop();
        self.resume();
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }

    fn try_to_start(&self) -> bool {
        let log = File::create(self.folder.path().join("log")).unwrap();
        let mut command = self.command("postgres");
        command.args(["-D", "data", "-h", "127.0.0.1", "-k", "", "-p", &self.port.to_string()]);
        for setting in [self.setting, "shared_buffers=32MB", "dynamic_shared_memory_type=mmap"] {
            command.args(["-c", setting]);
        }
        let mut server = self.server.lock().unwrap();
        let server = server.insert(command.stdout(Stdio::null()).stderr(log).spawn().unwrap());
        let started = Instant::now();
        while !self.log().contains("ready to accept connections") {
            std::thread::sleep(Duration::from_millis(20));
            if server.try_wait().unwrap().is_some() {
                return false;
            }
            assert!(started.elapsed() < Duration::from_secs(120), "it hangs:\n{}", self.log());
        }
        true
    }

    fn end_with(&self, signal: Signal) {
        let server = self.server.lock().unwrap_or_else(|poison| poison.into_inner()).take();
        if let Some(mut server) = server
            && server.try_wait().unwrap().is_none()
        {
            kill_process(Pid::from_child(&server), signal).unwrap();
            server.wait().unwrap();
        }
    }

    fn psql(&self, role: &str, database: &str, statements: &str) -> Output {
        let mut psql = self.command("psql");
        psql.args(["-h", "127.0.0.1", "-p", &self.port.to_string(), "-U", role, "-d", database]);
        psql.args(["-XAtq", "-v", "ON_ERROR_STOP=1"]);
        psql.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = psql.spawn().unwrap();
        // If it cannot connect, it reads nothing, and its exit status says so.
        _ = child.stdin.take().unwrap().write_all(statements.as_bytes());
        child.wait_with_output().unwrap()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.current_dir(self.folder.path()).env_clear().stdin(Stdio::null());
        if is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for TestPostgres {
    fn drop(&mut self) {
        self.crash();
    }
}

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Debian keeps the server's programs off `PATH`, in a folder for each version.
fn find_programs() -> Option<PathBuf> {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> = versions.map(|version| version.path().join("bin")).collect();
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    let has_all = |folder: &Path| {
        ["initdb", "postgres", "psql"].iter().all(|name| folder.join(name).exists())
    };
    folders.into_iter().find(|folder| has_all(folder))
}

#[track_caller]
fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}
