//! Runs Chromium, and talks to it through its DevTools protocol, over a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use wait_timeout::ChildExt;

use super::test_dir::TestDir;

/// How long a test waits for the browser before it fails. It allows for a very busy machine.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// The test fails if any page throws an exception, writes to the console, breaks its content security
/// policy or has a request fail. A dialog that asks for confirmation is accepted.
pub struct Chromium {
    process: Child,
    messages: Receiver<Value>,
    last_id: u64,
    /// Whether a connection may fail, as it does while the server is down.
    pub allows_failed_connections: bool,
}

impl Chromium {
    pub fn start(dir: &TestDir) -> Self {
        // Chromium reads commands from descriptor 3, and replies on descriptor 4.
        let mut command = dir.command("sh");
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"]);
        command.args(["--headless", "--disable-gpu", "--no-first-run", "--remote-debugging-pipe"]);
        // The pages need no network, and the browser can reach only the loopback address.
        command.args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]);
        // Going back then loads the page afresh, which is the harder case.
        command.arg("--disable-back-forward-cache");
        // Chromium refuses to start as root with its own sandbox on.
        if rustix::process::geteuid().is_root() {
            command.arg("--no-sandbox");
        }
        command.arg(format!("--user-data-dir={}", dir.sibling_path("browser").display()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();

        let (sender, messages) = channel();
        let replies = BufReader::new(process.stdout.take().unwrap());
        std::thread::spawn(move || {
            for message in replies.split(0).map_while(Result::ok) {
                _ = sender.send(serde_json::from_slice(&message).unwrap());
            }
        });
        Self { process, messages, last_id: 0, allows_failed_connections: false }
    }

    /// Sends a command to the tab that has `session`, or with null to the browser. It returns the
    /// whole reply, which may be an error.
    pub fn send(&mut self, session: &Value, method: &str, parameters: Value) -> Value {
        let id = self.write(session, method, parameters);
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("Chromium does not reply");
            if message["id"] == id {
                return message;
            }
            self.handle_event(&message);
        }
    }

    /// Like `send`, for a command that must succeed.
    pub fn call(&mut self, session: &Value, method: &str, parameters: Value) -> Value {
        let mut reply = self.send(session, method, parameters);
        assert!(reply.get("error").is_none(), "{method}: {reply}");
        reply["result"].take()
    }

    fn write(&mut self, session: &Value, method: &str, parameters: Value) -> u64 {
        self.last_id += 1;
        let mut command = json!({"id": self.last_id, "method": method, "params": parameters});
        if !session.is_null() {
            command["sessionId"] = session.clone();
        }
        let input = self.process.stdin.as_mut().unwrap();
        input.write_all(format!("{command}\0").as_bytes()).unwrap();
        self.last_id
    }

    fn handle_event(&mut self, event: &Value) {
        match event["method"].as_str().unwrap_or_default() {
            "Runtime.exceptionThrown" | "Runtime.consoleAPICalled" => panic!("{event:#}"),
            "Log.entryAdded" => {
                let entry = &event["params"]["entry"];
                let is_failed_connection =
                    entry["source"] == "network" && entry["text"].to_string().contains("net::ERR_");
                let is_allowed = is_failed_connection && self.allows_failed_connections;
                assert!(entry["level"] != "error" || is_allowed, "{entry:#}");
            }
            "Page.javascriptDialogOpening" => {
                assert_eq!(event["params"]["type"], "confirm", "{event:#}");
                let answer = json!({"accept": true});
                self.write(&event["sessionId"], "Page.handleJavaScriptDialog", answer);
            }
            _ => {}
        }
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Chromium exits when its pipe is closed.
        drop(self.process.stdin.take());
        if !matches!(self.process.wait_timeout(PATIENCE), Ok(Some(_))) {
            _ = self.process.kill();
            _ = self.process.wait();
        }
    }
}
