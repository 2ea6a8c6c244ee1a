//! Runs `ojudge serve` on a loopback port, and sends requests to it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request, Response};

use super::json::text;
use super::postgres::TestPostgres;
use super::test_dir::{BINARY, TestDir};

/// What `TestServer` sets `OJUDGE_ADMIN_TOKEN` to.
pub const ADMIN_TOKEN: &str = "the-admin-token-of-the-tests";
/// It only keeps a failing test from hanging.
pub const SERVER_DEADLINE: Duration = Duration::from_secs(120);

/// A running server, which is killed when this is dropped. If the test has failed, the end of the
/// server's log is printed then.
pub struct TestServer {
    /// Several servers can share it. The SQLite database is in its `ojudge-data`.
    pub dir: Arc<TestDir>,
    /// Such as `http://127.0.0.1:40000`. It changes with a restart.
    pub url: String,
    /// The line that the server printed when it was ready.
    pub greeting: Value,
    command: Command,
    process: Child,
    log_name: String,
}

impl TestServer {
    /// Runs `ojudge serve ARGUMENTS` on SQLite, and waits until it is ready. Name a problem, or it
    /// will prepare all the bundled ones.
    pub fn start(dir: impl Into<Arc<TestDir>>, arguments: &str) -> Self {
        Self::start_on(dir, None, arguments)
    }

    /// Like `start`, but on PostgreSQL if there is a URL.
    pub fn start_on(dir: impl Into<Arc<TestDir>>, database: Option<&str>, arguments: &str) -> Self {
        let dir = dir.into();
        let mut command = Self::command(&dir, arguments);
        command.envs(database.map(|url| ("OJUDGE_DATABASE", url)));
        Self::start_command(dir, command)
    }

    /// Returns the command that `start` runs, for a test that has to change it.
    pub fn command(dir: &TestDir, arguments: &str) -> Command {
        let mut command = dir.command(BINARY);
        command.args(["serve", "--json"]).args(shlex::split(arguments).unwrap());
        if !arguments.contains("--listen") {
            command.args(["--listen", "127.0.0.1:0"]);
        }
        command.env("OJUDGE_ADMIN_TOKEN", ADMIN_TOKEN).env_remove("OJUDGE_DATABASE");
        command
    }

    pub fn start_command(dir: impl Into<Arc<TestDir>>, mut command: Command) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let dir = dir.into();
        let log_name = format!("server-{}.log", NEXT.fetch_add(1, Ordering::Relaxed));
        let log = File::options().create(true).append(true).open(dir.sibling_path(&log_name));
        let process = command.stdout(Stdio::piped()).stderr(log.unwrap()).spawn().unwrap();
        let (url, greeting) = (String::new(), Value::Null);
        let mut server = Self { dir, url, greeting, command, process, log_name };
        server.read_greeting();
        server
    }

    fn read_greeting(&mut self) {
        let mut line = String::new();
        BufReader::new(self.process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        self.greeting = serde_json::from_str(&line).unwrap_or_default();
        let Some(url) = self.greeting["url"].as_str() else { panic!("serve printed {line:?}") };
        self.url = url.to_owned();
    }

    /// Returns a client without a token.
    pub fn anonymous(&self) -> TestClient {
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .max_redirects(0)
            .timeout_global(Some(SERVER_DEADLINE));
        TestClient { agent: config.build().into(), url: self.url.clone(), headers: Vec::new() }
    }

    pub fn client(&self, token: &str) -> TestClient {
        self.anonymous().with_header("authorization", &format!("Bearer {token}"))
    }

    pub fn admin(&self) -> TestClient {
        self.client(ADMIN_TOKEN)
    }

    /// Makes a user, and returns their token.
    #[track_caller]
    pub fn make_token(&self, name: &str, role: &str) -> String {
        let reply = self.admin().post("/api/v1/users", &json!({"name": name, "role": role}));
        text(&reply.expect(201)["token"]).to_owned()
    }

    /// Makes a user, and returns a client with their token.
    #[track_caller]
    pub fn make_user(&self, name: &str, role: &str) -> TestClient {
        self.client(&self.make_token(name, role))
    }

    /// Opens a connection, for a test that writes its own bytes.
    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        stream.set_read_timeout(Some(SERVER_DEADLINE)).unwrap();
        stream.set_write_timeout(Some(SERVER_DEADLINE)).unwrap();
        stream
    }

    /// Returns all that the server has written to stderr, over all its restarts.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.dir.sibling_path(&self.log_name)).unwrap()).into()
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    /// Waits for the server to end, and returns its exit code.
    pub fn wait(&mut self) -> Option<i32> {
        let started = Instant::now();
        loop {
            if let Some(status) = self.process.try_wait().unwrap() {
                return status.code();
            }
            assert!(started.elapsed() < SERVER_DEADLINE, "the server did not end");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Sends SIGTERM, and asserts that the server ends with success.
    pub fn stop(&mut self) {
        self.signal(Signal::TERM);
        assert_eq!(self.wait(), Some(0));
    }

    /// Sends SIGKILL, unless the server has ended.
    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// Kills the server if it is running, and starts it again. Earlier clients have the old URL.
    pub fn restart(&mut self) {
        self.kill();
        self.process = self.command.spawn().unwrap();
        self.read_greeting();
    }
}

impl Drop for TestServer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
        if std::thread::panicking() {
            print_end_of_log("The server's", &self.log());
        }
    }
}

/// Sends requests as one user. Paths start at the root, such as `/api/v1/users`.
#[derive(Clone)]
pub struct TestClient {
    agent: ureq::Agent,
    url: String,
    headers: Vec<(String, String)>,
}

impl TestClient {
    /// Returns a client that also sends this header.
    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((name.into(), value.into()));
        client
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, None)
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.send("POST", path, Some(body.to_string().as_bytes()))
    }

    #[track_caller]
    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, None)
    }

    /// Sends any request. A body is labelled as JSON, unless the client has another `content-type`.
    #[track_caller]
    pub fn send(&self, method: &str, path: &str, body: Option<&[u8]>) -> Reply {
        self.try_send(method, path, body).unwrap()
    }

    /// Like `send`, for a server that may have gone.
    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        body: Option<&[u8]>,
    ) -> Result<Reply, ureq::Error> {
        let (parts, content) = self.begin(method, path, body)?.into_parts();
        let mut bytes = Vec::new();
        content.into_reader().read_to_end(&mut bytes)?;
        let body = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Reply { status: parts.status.as_u16(), headers: parts.headers, body })
    }

    /// Gets a reply that must have the status 200, and returns its body as it arrives.
    #[track_caller]
    pub fn stream(&self, path: &str) -> impl BufRead + use<> {
        let response = self.begin("GET", path, None).unwrap();
        assert_eq!(response.status(), 200);
        BufReader::new(response.into_body().into_reader())
    }

    fn begin(
        &self,
        method: &str,
        path: &str,
        body: Option<&[u8]>,
    ) -> Result<Response<ureq::Body>, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let Some(body) = body else { return self.agent.run(request.body(())?) };
        if !self.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
            request = request.header("content-type", "application/json");
        }
        self.agent.run(request.body(body)?)
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Reply {
    /// Asserts the status, and returns the body as JSON. An empty body gives null.
    #[track_caller]
    pub fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        if self.body.is_empty() { Value::Null } else { serde_json::from_str(&self.body).unwrap() }
    }

    /// Asserts that this is the API's error with this status, and that its text has `message`.
    #[track_caller]
    pub fn expect_error(&self, status: u16, message: &str) {
        let body = self.expect(status);
        assert_eq!(body["format"], 1, "{body}");
        assert!(text(&body["error"]).contains(message), "no {message:?} in {body}");
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }
}

/// Calls `test` with no URL, which stands for SQLite, and then with that of a new PostgreSQL.
pub fn on_sqlite_and_postgres(test: impl Fn(Option<&str>)) {
    test(None);
    if let Some(postgres) = TestPostgres::start() {
        test(Some(&postgres.url()));
    }
}

/// Prints the end of the log of a server or a worker, for a test that has failed.
pub fn print_end_of_log(whose: &str, log: &str) {
    let lines: Vec<&str> = log.lines().collect();
    eprintln!("{whose} log ends:\n{}", lines[lines.len().saturating_sub(30)..].join("\n"));
}
