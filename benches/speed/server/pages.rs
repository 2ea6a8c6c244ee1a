//! Measures the pages while 1,000 event streams are open and every slot is busy.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::{Value, json};

use super::processes::Server;
use super::run_sql;
use crate::bench_dir::BenchDir;
use crate::timing::{median, print_result, time_in_seconds};

const USERS: usize = 1000;
/// This many of the users follow a submission of their own, and the others follow the contest.
const SUBMITTERS: usize = 100;
const TIME_LIMIT_MS: f64 = 1000.0;
/// It is well below the 25 seconds that two slots need for the submissions.
const MEASURING_TIME: Duration = Duration::from_secs(5);
const PAGES: [(&str, &str); 4] = [
    ("contest", "/contests/c"),
    ("problem", "/contests/c/problems/p"),
    ("scoreboard", "/contests/c/scoreboard"),
    ("results", "/contests/c/results"),
];

pub fn under_load(dir: &BenchDir) {
    let open_files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: open_files.maximum, ..open_files }).unwrap();
    dir.write("c/contest.yaml", "format: 1\ntitle: Benchmark\nscoring: icpc");
    let problem =
        format!("limits: {{time: {TIME_LIMIT_MS}ms}}\ntests: [{{input: 1 2, output: 3}}]");
    dir.write("c/p/problem.yaml", problem);
    dir.write("c/p/statement.md", "Print $a + b$.");
    let arguments = "c -j2 --request-rate 1000000";
    drop(Server::start(dir, arguments));
    add_users(dir);
    let server = Server::start(dir, arguments);

    const TRIAL_STEPS: f64 = 3e6;
    let trial = wait_for_test(&server, &submit(&server, 0, TRIAL_STEPS));
    let steps = TRIAL_STEPS * TIME_LIMIT_MS / 2.0 / trial["cpu_ms"].as_f64().unwrap();
    let idle_test = wait_for_test(&server, &submit(&server, 0, steps));
    let idle = time_pages(&server);

    let follow_contest = |user| open_stream(&server, user, "/contests/c/events");
    let mut streams: Vec<_> = (SUBMITTERS..USERS).map(follow_contest).collect();
    let ids: Vec<Value> = (0..SUBMITTERS).map(|user| submit(&server, user, steps)).collect();
    let follow_result = |(user, id)| open_stream(&server, user, &format!("/results/{id}/events"));
    let _result_streams: Vec<_> = ids.iter().enumerate().map(follow_result).collect();
    let busy = time_pages(&server);
    let queued = server.get("/workers")["queued"].as_u64().unwrap();
    assert!(queued > 0, "the slots were not busy to the end");

    for (index, (name, _)) in PAGES.iter().enumerate() {
        let (busy_ms, idle_ms) = (busy[index] * 1e3, idle[index] * 1e3);
        print_result(
            &format!("The {name} page with 1,000 streams, against idle"),
            &format!("{:.2}x", busy_ms / idle_ms),
            &format!("at most 3x; {busy_ms:.2} ms against {idle_ms:.2} ms"),
        );
    }
    let tests: Vec<Value> = ids.iter().map(|id| wait_for_test(&server, id)).collect();
    let changed = tests.iter().filter(|test| test["verdict"] != idle_test["verdict"]).count();
    let longest = tests.iter().filter_map(|test| test["cpu_ms"].as_f64()).fold(0.0, f64::max);
    print_result(
        &format!("Verdicts that the load changed, of {SUBMITTERS}"),
        &changed.to_string(),
        &format!(
            "none; {} in {:.0} ms when idle, and at most {longest:.0} ms under load",
            idle_test["verdict"].as_str().unwrap(),
            idle_test["cpu_ms"].as_f64().unwrap()
        ),
    );
    for stream in &mut streams {
        let events = stream.lines().map(Result::unwrap).filter(|line| line == "event: stamps");
        assert_eq!(events.take(2).count(), 2, "a stream has missed the changes of the scoreboard");
    }
}

fn session_of(user: usize) -> String {
    format!("the-session-of-team{user}")
}

/// Adds contestants who are signed in. Making them through the server would hash 2,000 passwords.
fn add_users(dir: &BenchDir) {
    let insert = |user| {
        let hash = blake3::hash(session_of(user).as_bytes());
        format!(
            "INSERT INTO users (name, name_key, role, password_hash, created_at)
                VALUES ('team{user}', 'team{user}', 'contestant', '', 0);
            INSERT INTO sessions (hash, user_id, expires_at)
                VALUES ('{hash}', last_insert_rowid(), 1e15);"
        )
    };
    let inserts: String = (0..USERS).map(insert).collect();
    run_sql(dir, "ojudge-data/ojudge.db", &format!("BEGIN; {inserts} COMMIT;"));
}

/// Submits a right solution that first does a fixed amount of work, and returns the submission's id.
fn submit(server: &Server, user: usize, steps: f64) -> Value {
    let source = format!("for step in range({steps:.0}): pass\nprint(3)");
    let submission = json!({
        "contest": "c", "problem": "p", "language": "python", "user": format!("team{user}"),
        "files": [{"name": "a.py", "content": source}],
    });
    server.post("/submissions", &submission)["id"].take()
}

fn wait_for_test(server: &Server, id: &Value) -> Value {
    server.get(&format!("/submissions/{id}?wait=true"))["result"]["tests"][0].take()
}

fn open_stream(server: &Server, user: usize, path: &str) -> BufReader<TcpStream> {
    let mut stream = server.connect();
    let cookie = format!("ojudge_session={}", session_of(user));
    let request = format!("GET {path} HTTP/1.1\r\nhost: ojudge\r\ncookie: {cookie}\r\n\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    let (mut reply, mut status) = (BufReader::new(stream), String::new());
    reply.read_line(&mut status).unwrap();
    assert_eq!(status.trim(), "HTTP/1.1 200 OK");
    reply
}

/// Returns the median time of each page in seconds. The rounds go on for several seconds, so that
/// they meet all that the server does in the background.
fn time_pages(server: &Server) -> [f64; PAGES.len()] {
    let mut times = PAGES.map(|_| Vec::new());
    let started = Instant::now();
    while started.elapsed() < MEASURING_TIME {
        for (times, (_, path)) in times.iter_mut().zip(PAGES) {
            times.push(time_in_seconds(|| server.read_page(path, &session_of(0))));
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    times.map(median)
}
