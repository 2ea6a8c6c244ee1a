//! Measures the scoreboard of a contest with 1,000 contestants and 13 problems.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;

use axum::Router;
use serde_json::json;
use tokio::runtime::Runtime;

use super::processes::Server;
use super::run_sql;
use crate::bench_dir::BenchDir;
use crate::programs::write_sum_problem;
use crate::timing::{compare, median, print_result, time_in_seconds};

const API: &str = "/api/v1/contests/c/scoreboard";
const PAGE: &str = "/contests/c/scoreboard";
/// The session of a contestant whose row is on a later page.
const SESSION: &str = "the-session-of-team500";
const CONNECTIONS: usize = 4;

/// Adds the contestants, and `{count}` judged submissions of which one in five is accepted. The
/// first few contestants leave out the last problem, so that a new try at it changes the board.
const FILL: &str = "
CREATE TEMP TABLE numbers AS
    WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < {count})
    SELECT n, n * n * 7919 % 1000003 AS mixed FROM up;
INSERT INTO users (id, name, name_key, role, password_hash, created_at)
    SELECT n + 1, 'team' || n, 'team' || n, 'contestant', '', 0 FROM numbers WHERE n <= 1000;
INSERT INTO sessions (hash, user_id, expires_at) VALUES ('{session}', 501, 1e15);
INSERT INTO judgings (id, owner, class, state, created_at, verdict, score, task, outcome)
    SELECT n, '', 2, 'done', 0, iif(mixed % 5, 'WA', 'AC'), iif(mixed % 5, 0, 100), '', hex(zeroblob(1000))
    FROM numbers;
INSERT INTO submissions (id, user_id, problem, contest, judging, language, samples_only, submitted_at, sender, request_digest, files)
    SELECT n, 2 + n % 1000, 'c/p' || (1 + mixed % 13), 'c', n, 'python', FALSE, created_at + n * 18000000 / {count}, 1, '', '[]'
    FROM numbers, contests;
UPDATE submissions SET problem = 'c/p1' WHERE problem = 'c/p13' AND user_id <= 50;
";

/// A connection that is kept open. It does little work, so that it does not hide the server's.
struct Client {
    connection: BufReader<TcpStream>,
    body: Vec<u8>,
}

impl Client {
    fn new(connection: TcpStream) -> Self {
        Self { connection: BufReader::new(connection), body: Vec::new() }
    }

    fn get(&mut self, path: &str, session: &str) -> &[u8] {
        let cookie = format!("cookie: ojudge_session={session}");
        let request = format!("GET {path} HTTP/1.1\r\nhost: ojudge\r\n{cookie}\r\n\r\n");
        self.connection.get_mut().write_all(request.as_bytes()).unwrap();
        let mut lines = self.connection.by_ref().lines().map(Result::unwrap);
        assert_eq!(lines.next().unwrap(), "HTTP/1.1 200 OK");
        for header in lines.take_while(|line| !line.is_empty()) {
            if let Some(length) = header.strip_prefix("content-length: ") {
                self.body.resize(length.parse().unwrap(), 0);
            }
        }
        self.connection.read_exact(&mut self.body).unwrap();
        &self.body
    }
}

fn server_with_submissions(dir: &BenchDir, count: usize) -> Server {
    let arguments = format!("c -j1 --request-rate 10000000 --data data-{count}");
    drop(Server::start(dir, &arguments));
    let session = blake3::hash(SESSION.as_bytes()).to_string();
    let sql = FILL.replace("{count}", &count.to_string()).replace("{session}", &session);
    run_sql(dir, &format!("data-{count}/ojudge.db"), &sql);
    Server::start(dir, &arguments)
}

/// Serves one file with the server's own HTTP library, and returns a way to connect to it.
fn serve_file(runtime: &Runtime, file: PathBuf) -> impl Fn() -> TcpStream + Sync {
    let read =
        async move || tokio::task::spawn_blocking(|| std::fs::read(file)).await.unwrap().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    runtime.spawn(axum::serve(listener, Router::new().fallback(read)).into_future());
    move || TcpStream::connect(address).unwrap()
}

fn fetch_in_parallel(connect: &(impl Fn() -> TcpStream + Sync), path: &str, session: &str) {
    std::thread::scope(|scope| {
        for _ in 0..CONNECTIONS {
            scope.spawn(|| {
                let mut client = Client::new(connect());
                for _ in 0..100 {
                    client.get(path, session);
                }
            });
        }
    });
}

fn compare_with_a_file(dir: &BenchDir, server: &Server, what: &str, path: &str, session: &str) {
    let content = Client::new(server.connect()).get(path, session).to_vec();
    dir.write("static", &content);
    let runtime = Runtime::new().unwrap();
    let connect_to_baseline = serve_file(&runtime, dir.path("static"));
    compare(
        &format!("{what}, against a file of {} KiB", content.len() / 1024),
        "at most 2x, for 400 requests",
        11,
        || fetch_in_parallel(&|| server.connect(), path, session),
        || fetch_in_parallel(&connect_to_baseline, path, session),
    );
}

/// Returns how long the first request for `path` takes after a verdict that changes the board.
fn time_after_verdict(server: &Server, path: &str, team: usize) -> f64 {
    let mut client = Client::new(server.connect());
    let submission = json!({
        "contest": "c", "problem": "p13", "language": "python", "user": format!("team{team}"),
        "files": [{"name": "a.py", "content": "print(-1)"}],
    });
    let before = client.get(API, "").to_vec();
    assert_eq!(server.post("/submissions?wait=true", &submission)["result"]["verdict"], "WA");
    let time = time_in_seconds(|| _ = client.get(path, SESSION));
    assert!(client.get(API, "") != before);
    time
}

/// Returns how long the first request takes after a new user, which makes the server read everything.
fn time_after_new_user(server: &Server, number: usize) -> f64 {
    server.post("/users", &json!({"name": format!("late{number}"), "role": "contestant"}));
    let mut client = Client::new(server.connect());
    time_in_seconds(|| _ = client.get(API, ""))
}

fn compare_sizes(title: &str, servers: [&Server; 2], time: impl Fn(&Server, usize) -> f64) {
    let rounds: Vec<[f64; 2]> = (1..=15).map(|round| servers.map(|it| time(it, round))).collect();
    let [large, small] =
        [0, 1].map(|side| median(rounds.iter().map(|it| it[side] * 1e3).collect()));
    let remark = format!("at most 12x; {large:.1} ms against {small:.1} ms");
    print_result(title, &format!("{:.2}x", large / small), &remark);
}

pub fn serving_and_updating(dir: &BenchDir) {
    dir.write("c/contest.yaml", "format: 1\ntitle: Benchmark\nscoring: icpc");
    for problem in 1..=13 {
        write_sum_problem(dir, &format!("c/p{problem}"), 1);
    }
    let small = server_with_submissions(dir, 5_000);
    let large = server_with_submissions(dir, 50_000);

    compare_with_a_file(dir, &large, "The scoreboard as JSON", API, "");
    compare_with_a_file(dir, &large, "Its page for the public", PAGE, "");
    compare_with_a_file(dir, &large, "Its page for a contestant", PAGE, SESSION);

    let servers = [&large, &small];
    let title = "The JSON after a verdict, 50,000 submissions against 5,000";
    compare_sizes(title, servers, |server, team| time_after_verdict(server, API, team));
    let title = "The page after a verdict, likewise";
    compare_sizes(title, servers, |server, team| time_after_verdict(server, PAGE, team));
    compare_sizes("The JSON after a new user, likewise", servers, time_after_new_user);
    let peak = format!("{:.1} MiB", large.peak_mib());
    print_result("The server's peak memory with 50,000", &peak, "under 200 MiB");
}
