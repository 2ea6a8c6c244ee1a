//! Starts servers and workers, and calls the API.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::bench_dir::{BenchDir, peak_kib};

const TOKEN: &str = "the-admin-token-of-the-benchmarks";

/// A process that is killed when this is dropped.
pub struct Process(Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }

    /// Asks the process to end, and waits for that.
    pub fn stop(mut self) {
        kill_process(Pid::from_child(&self.0), Signal::TERM).unwrap();
        assert!(self.0.wait().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Server {
    process: Process,
    url: String,
    agent: ureq::Agent,
}

impl Server {
    /// Runs `ojudge serve ARGUMENTS`, and waits until it is ready.
    pub fn start(dir: &BenchDir, arguments: &str) -> Self {
        let arguments = format!("serve --json --listen 127.0.0.1:0 --languages python {arguments}");
        let mut command = dir.ojudge_command(&arguments);
        command.env("OJUDGE_ADMIN_TOKEN", TOKEN).env_remove("OJUDGE_DATABASE");
        let mut process = Process::start(&mut command);
        let mut line = String::new();
        BufReader::new(process.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let greeting: Value = serde_json::from_str(&line).unwrap();
        let url = greeting["url"].as_str().expect(&line).to_owned();
        // The server closes a connection that has been idle for ten seconds.
        let config = ureq::Agent::config_builder().proxy(None).max_idle_age(Duration::from_secs(5));
        Self { process, url, agent: config.build().into() }
    }

    pub fn get(&self, path: &str) -> Value {
        let request = self.agent.get(format!("{}/api/v1{path}", self.url));
        let reply = request.header("authorization", format!("Bearer {TOKEN}")).call();
        serde_json::from_slice(&reply.unwrap().body_mut().read_to_vec().unwrap()).unwrap()
    }

    pub fn post(&self, path: &str, body: &Value) -> Value {
        let request = self.agent.post(format!("{}/api/v1{path}", self.url));
        let request = request.header("authorization", format!("Bearer {TOKEN}"));
        let reply = request.content_type("application/json").send(body.to_string());
        serde_json::from_slice(&reply.unwrap().body_mut().read_to_vec().unwrap()).unwrap()
    }

    /// Fetches a page as the user who has this session.
    pub fn read_page(&self, path: &str, session: &str) {
        let request = self.agent.get(format!("{}{path}", self.url));
        let request = request.header("cookie", format!("ojudge_session={session}"));
        let mut reply = request.config().max_redirects(0).build().call().unwrap();
        assert_eq!(reply.status(), 200);
        reply.body_mut().read_to_vec().unwrap();
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(10))).unwrap();
        stream
    }

    /// Submits a Python source to the problem `p`, and returns the id of the submission.
    pub fn submit(&self, source: &str) -> Value {
        self.post("/submissions", &submission(source))["id"].take()
    }

    /// Submits a Python source to the problem `p`, and waits until it is accepted.
    pub fn submit_and_wait(&self, source: &str) {
        let done = self.post("/submissions?wait=true", &submission(source));
        assert_eq!(done["result"]["verdict"], "AC", "{done}");
    }

    /// Submits all the sources at once, and waits until each is accepted.
    pub fn judge_all(&self, sources: impl Iterator<Item = String>) {
        let ids: Vec<Value> = sources.map(|source| self.submit(&source)).collect();
        for id in ids {
            let done = self.get(&format!("/submissions/{id}?wait=true"));
            assert_eq!(done["result"]["verdict"], "AC", "{done}");
        }
    }

    /// Waits until `is_ready` accepts the reply of `GET /workers`.
    pub fn wait_for_workers(&self, is_ready: impl Fn(&Value) -> bool) {
        while !is_ready(&self.get("/workers")) {
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub fn wait_for_empty_queue(&self) {
        self.wait_for_workers(|status| status["queued"] == 0 && status["running"] == 0);
    }

    pub fn peak_mib(&self) -> f64 {
        peak_kib(self.process.0.id()).unwrap() / 1024.0
    }
}

fn submission(source: &str) -> Value {
    json!({"problem": "p", "language": "python", "files": [{"name": "a.py", "content": source}]})
}
