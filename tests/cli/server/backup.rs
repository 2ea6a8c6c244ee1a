//! `ojudge backup` copies the database of a running server, and harms nothing when it cannot.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::support::*;

const DATABASE: &str = "ojudge-data/ojudge.db";
const BACKUP: &str = "backup --data ojudge-data --out";

/// Submits a Python program that runs `first`, and then adds the numbers. Returns its path in the API.
fn submit(client: &TestClient, first: &str) -> String {
    let source = format!("{first}\nprint(sum(map(int, input().split())))\n");
    let files = json!([{"name": "a.py", "content": source}]);
    let body = json!({"problem": "p", "language": "python", "files": files});
    let submission = client.post("/api/v1/submissions", &body).expect(202);
    format!("/api/v1/submissions/{}", submission["id"].to_string().trim_matches('"'))
}

fn wait_for_state(client: &TestClient, path: &str, state: &str) -> Value {
    let read = || client.get(path).expect(200);
    wait_until(&format!("{path} is {state}"), || read()["state"] == state);
    read()
}

fn file_names(dir: &TestDir, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(dir.path(folder)).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_backup_made_under_load_restores_whole() {
    needs!("python3");
    let problem = format!("limits: {{time: 60s}}\n{SUM_PROBLEM}");
    let mut server = TestServer::start(TestDir::with_problem(&problem), "p -j 1");
    let dir = server.dir.clone();
    let token = server.make_token("judy", "judge");
    let client = server.client(&token);
    let finished = submit(&client, "");
    let result_before = wait_for_state(&client, &finished, "done")["result"].clone();
    let running = submit(&client, "import time; time.sleep(4)");
    wait_for_state(&client, &running, "running");

    let acknowledged = Mutex::new(vec![running]);
    let is_backed_up = AtomicBool::new(false);
    let before_backup = std::thread::scope(|scope| {
        scope.spawn(|| {
            for number in (0..40).take_while(|_| !is_backed_up.load(Ordering::SeqCst)) {
                let path = submit(&client, &format!("# {number}"));
                acknowledged.lock().unwrap().push(path);
            }
        });
        wait_until("some are queued", || acknowledged.lock().unwrap().len() > 5);
        let before_backup = acknowledged.lock().unwrap().clone();
        let report = dir.ojudge(&format!("{BACKUP} copy.db --json")).assert_exit(0).json();
        is_backed_up.store(true, Ordering::SeqCst);
        let copy = dir.path("copy.db").metadata().unwrap();
        assert_eq!((&report["out"], &report["bytes"]), (&json!("copy.db"), &json!(copy.len())));
        assert_eq!(copy.permissions().mode() & 0o777, 0o600);
        before_backup
    });

    // These are the steps of a restore: the copy is the only file in a new data folder.
    server.kill();
    fs::rename(dir.path("ojudge-data"), dir.path("old-data")).unwrap();
    fs::create_dir(dir.path("ojudge-data")).unwrap();
    fs::copy(dir.path("copy.db"), dir.path(DATABASE)).unwrap();
    server.restart();
    let client = server.client(&token);
    assert_eq!(client.get(&finished).expect(200)["result"], result_before);
    for path in before_backup {
        assert_verdict(&wait_for_state(&client, &path, "done")["result"], "AC");
    }
}

#[test]
fn a_backup_never_takes_the_place_of_a_database() {
    let server = TestServer::start(TestDir::with_problem(SUM_PROBLEM), "p -j 0");
    let dir = &server.dir;
    symlink(dir.path("ojudge-data"), dir.path("linked-folder")).unwrap();
    symlink(dir.path(DATABASE), dir.path("linked.db")).unwrap();
    fs::hard_link(dir.path(DATABASE), dir.path("hard.db")).unwrap();
    let side_files = ["ojudge-data/ojudge.db-wal", "linked-folder/ojudge.db-journal"];
    for out in [DATABASE, "linked.db", "hard.db"].into_iter().chain(side_files) {
        dir.ojudge(&format!("{BACKUP} {out}")).assert_exit(2).assert_prints("the database itself");
    }
    dir.write("other.db-wal", "");
    dir.ojudge(&format!("{BACKUP} other.db")).assert_exit(2).assert_prints("a database in use");
    dir.ojudge(&format!("{BACKUP} p")).assert_exit(2).assert_prints("--out names a file");
    dir.ojudge(&format!("{BACKUP} no/copy.db")).assert_exit(2).assert_prints("the folder of");
    server.make_token("ann", "contestant");
}

#[test]
fn a_backup_that_fails_leaves_the_last_one_as_it_was() {
    let mut server = TestServer::start(TestDir::with_problem(SUM_PROBLEM), "p -j 0");
    server.stop();
    let dir = &server.dir;
    fs::create_dir(dir.path("backups")).unwrap();
    let command = format!("{BACKUP} backups/copy.db");
    dir.ojudge(&command).assert_exit(0);
    dir.ojudge(&command).assert_exit(0).assert_prints("backups/copy.db");
    let before = dir.snapshot("backups");

    // With a limit on the size of files, writing fails as it does on a full disk.
    let limited = format!("trap '' XFSZ; ulimit -f 100; exec '{BINARY}' {command}");
    dir.shell(&limited).assert_exit(3).assert_prints("cannot copy the database");
    assert_eq!(dir.snapshot("backups"), before);

    let mut damaged = fs::read(dir.path("backups/copy.db")).unwrap();
    damaged[8192..].fill(0xff);
    dir.write("damaged/ojudge.db", damaged);
    dir.ojudge("backup --data damaged --out backups/copy.db").assert_exit(3);
    assert_eq!(dir.snapshot("backups"), before);
}

#[test]
fn a_backup_creates_no_database() {
    let dir = TestDir::new();
    fs::create_dir(dir.path("ojudge-data")).unwrap();
    let command = format!("{BACKUP} copy.db");
    dir.ojudge(&command).assert_exit(2).assert_prints("has no database").assert_prints("pg_dump");
    assert!(file_names(&dir, "ojudge-data").is_empty());

    dir.write(DATABASE, "");
    dir.ojudge(&command).assert_exit(2).assert_prints("is not a database of ojudge");
    assert_eq!(dir.read(DATABASE), "");
    assert_eq!(file_names(&dir, ""), ["ojudge-data"]);
}
