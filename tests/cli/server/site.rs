//! What the tests of the queue share: a database of either kind, workers, and programs that wait
//! until the test lets them go on.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Row};

use crate::support::*;

/// Shell scripts need no toolchain, and start at once.
pub const SHELL_LANGUAGE: &str = "
languages:
  sh: {extensions: [sh], tools: [sh], run: ['{tool}', '{build}/{main}'], processes: 8}
";

const PROBLEM: &str = "
limits: {time: 60s}
tests: [{input: 1 2, output: 3}, {input: 2 3, output: 5}]
";

pub const SQLITE_FILE: &str = "ojudge-data/ojudge.db";

/// A folder with the problem `p` and the language `sh`, and a database.
pub struct Site {
    pub dir: Arc<TestDir>,
    pub postgres: Option<TestPostgres>,
}

/// Runs `test` on SQLite, and then on PostgreSQL.
pub fn on_each_database(test: impl Fn(Site)) {
    test(Site::on_sqlite());
    Site::on_postgres().into_iter().for_each(test);
}

impl Site {
    pub fn on_sqlite() -> Self {
        let dir = TestDir::with_problem(PROBLEM);
        dir.write_languages_yaml(SHELL_LANGUAGE);
        Self { dir: dir.into(), postgres: None }
    }

    pub fn on_postgres() -> Option<Self> {
        Some(Self { postgres: Some(TestPostgres::start()?), ..Self::on_sqlite() })
    }

    pub fn postgres(&self) -> &TestPostgres {
        self.postgres.as_ref().unwrap()
    }

    pub fn serve_command(&self, arguments: &str) -> Command {
        let languages = if arguments.contains("--languages") { "" } else { "--languages sh" };
        let mut command = TestServer::command(&self.dir, &format!("p {languages} {arguments}"));
        command.envs(self.postgres.as_ref().map(|postgres| ("OJUDGE_DATABASE", postgres.url())));
        command
    }

    pub fn serve(&self, arguments: &str) -> TestServer {
        TestServer::start_command(self.dir.clone(), self.serve_command(arguments))
    }

    pub fn worker_command(&self, arguments: &str) -> Command {
        let mut command = self.dir.ojudge_command(&format!("worker {arguments}"));
        command.env("OJUDGE_DATABASE", self.postgres().url());
        command
    }

    pub fn worker(&self, arguments: &str) -> TestWorker {
        TestWorker::start(&self.dir, self.worker_command(arguments))
    }

    /// Runs statements, and returns the rows of a single column of integers. On PostgreSQL, `Jobs`
    /// and `Workers` are the tables of apalis, as they are on SQLite.
    #[track_caller]
    pub fn sql(&self, statements: &str) -> Vec<i64> {
        if let Some(postgres) = &self.postgres {
            let rows = postgres.sql(&format!("SET search_path = public, apalis; {statements}"));
            return rows.lines().map(|row| row.parse().unwrap()).collect();
        }
        let options = SqliteConnectOptions::new().filename(self.dir.path(SQLITE_FILE));
        let options = options.create_if_missing(true).busy_timeout(SERVER_DEADLINE);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            let mut connection = options.connect().await.unwrap();
            let rows = sqlx::raw_sql(AssertSqlSafe(statements)).fetch_all(&mut connection).await;
            connection.close().await.unwrap();
            rows.unwrap().iter().map(|row| row.get(0)).collect()
        })
    }

    /// Returns the number of rows in `SELECT ... FROM {source}`.
    #[track_caller]
    pub fn count(&self, source: &str) -> i64 {
        self.sql(&format!("SELECT count(*) FROM {source}"))[0]
    }

    /// Makes it look as if a process had been silent for minutes, so that a test need not wait for
    /// its lease to end.
    pub fn end_lease(&self, process: Pid) {
        let time = if self.postgres.is_some() { "interval '5 minutes'" } else { "300" };
        let pid = process.as_raw_nonzero();
        self.sql(&format!(
            "UPDATE Workers SET last_seen = last_seen - {time} WHERE id LIKE '%-{pid}-________/%'"
        ));
    }
}

/// A running `ojudge worker`, which is killed when this is dropped.
pub struct TestWorker {
    command: Command,
    process: Child,
    log_file: std::path::PathBuf,
}

impl TestWorker {
    /// Starts a worker, and waits until it is ready.
    pub fn start(dir: &TestDir, mut command: Command) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        let log_file = dir.sibling_path(&format!("worker-{number}.log"));
        let log = File::options().create(true).append(true).open(&log_file).unwrap();
        let process = command.stdout(Stdio::null()).stderr(log).spawn().unwrap();
        let mut worker = Self { command, process, log_file };
        wait_until("the worker is ready", || {
            assert!(worker.is_running(), "the worker has ended");
            worker.log().contains("the worker is ready")
        });
        worker
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    pub fn is_running(&mut self) -> bool {
        self.process.try_wait().unwrap().is_none()
    }

    /// Waits for the worker to end, and returns its exit code.
    pub fn wait(&mut self) -> Option<i32> {
        wait_until("the worker has ended", || !self.is_running());
        self.process.wait().unwrap().code()
    }

    /// Kills the worker if it is running, and starts it again without waiting until it is ready.
    pub fn restart(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        self.process = self.command.spawn().unwrap();
    }

    /// Returns all that it has written to stderr, over all its restarts.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log_file).unwrap()).into()
    }

    #[track_caller]
    pub fn wait_for_log(&self, text: &str) {
        wait_until(&format!("the log has {text:?}"), || self.log().contains(text));
    }
}

impl Drop for TestWorker {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
        if std::thread::panicking() {
            print_end_of_log("A worker's", &self.log());
        }
    }
}

/// A place where a right solution waits until the test lets it go on. It is a `sleep` that the test
/// can recognise and end.
pub struct Gate(String);

impl Gate {
    pub fn new() -> Self {
        Self(unique_sleep_time())
    }

    /// Returns a right solution that waits here during its second test.
    pub fn solution(&self) -> String {
        format!("read a b; [ $a = 2 ] && sleep {} 100; echo $((a + b))\n", self.0)
    }

    /// Returns the processes that are waiting here.
    pub fn waiting(&self) -> Vec<Pid> {
        processes_with_argument(&self.0)
    }

    #[track_caller]
    pub fn wait_until_reached(&self) {
        wait_until("the solution is running", || !self.waiting().is_empty());
    }

    /// Waits until the solution is here, and lets it go on.
    #[track_caller]
    pub fn open(&self) {
        self.wait_until_reached();
        self.open_if_reached();
    }

    pub fn open_if_reached(&self) {
        self.waiting().into_iter().for_each(|pid| _ = kill_process(pid, Signal::TERM));
    }
}

pub fn submission(source: &str) -> Value {
    json!({"problem": "p", "language": "sh", "files": [{"name": "a.sh", "content": source}]})
}

/// Submits a shell script, and returns the submission's id.
#[track_caller]
pub fn submit(client: &TestClient, source: &str) -> i64 {
    client.post("/api/v1/submissions", &submission(source)).expect(202)["id"].as_i64().unwrap()
}

/// Waits until a submission is done, and returns its result.
#[track_caller]
pub fn result_of(client: &TestClient, id: i64) -> Value {
    let mut document = Value::Null;
    wait_until("the submission is done", || {
        let reply = client.get(&format!("/api/v1/submissions/{id}"));
        // The database may be starting.
        document = if reply.status == 503 { Value::Null } else { reply.expect(200) };
        document["state"] == "done"
    });
    document["result"].take()
}

/// Returns the lines of a log that say that an attempt has started.
pub fn started_attempts(log: &str) -> Vec<Value> {
    let lines = log.lines().filter(|line| line.contains("an attempt has started"));
    lines.filter_map(|line| serde_json::from_str(line).ok()).collect()
}
