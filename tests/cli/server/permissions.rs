//! What a server says of folders, files and tables that it may not use.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::json;

use crate::support::*;

/// Root can read everything, so these tests need another user.
fn ordinary_user() -> TestUser {
    TestUser::root_and_ordinary(SUM_PROBLEM).pop().unwrap()
}

fn serve_command(user: &TestUser, path: &str) -> Command {
    let arguments = format!("serve {path} --json --listen 127.0.0.1:0 -j 0 --languages python");
    let mut command = user.ojudge_command(NAMESPACES, &arguments);
    command.env_remove("OJUDGE_SANDBOX").env("OJUDGE_ADMIN_TOKEN", ADMIN_TOKEN);
    command
}

fn set_mode(dir: &TestDir, name: &str, mode: u32) {
    fs::set_permissions(dir.path(name), Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_problem_in_a_folder_that_cannot_be_read_fails_and_keeps_its_version() {
    let user = ordinary_user();
    for folder in ["set/closed", "set/open", "set/week/inner"] {
        user.dir.write(&format!("{folder}/problem.yaml"), SUM_PROBLEM);
    }
    symlink("../p", user.dir.path("set/linked")).unwrap();
    let command = serve_command(&user, "set");
    let server = TestServer::start_command(user.dir, command);
    let reload = || server.admin().post("/api/v1/problems/reload", &json!({})).expect(200);
    let offered = || server.admin().get("/api/v1/problems").expect(200);
    let before = offered();

    server.dir.write("set/new/problem.yaml", SUM_PROBLEM);
    let modes = [("set/closed", 0), ("set/new", 0o444), ("set/week", 0), ("p", 0)];
    modes.iter().for_each(|(folder, mode)| set_mode(&server.dir, folder, *mode));
    let problems = reload()["problems"].take();
    modes.iter().for_each(|(folder, _)| set_mode(&server.dir, folder, 0o755));
    assert_eq!(column(&problems, "id"), "closed inner linked new open week");
    assert_eq!(column(&problems, "status"), "failed failed failed failed unchanged failed");
    assert!(text(&problems[0]["error"]).contains("set/closed: Permission denied"), "{problems}");
    assert!(text(&problems[1]["error"]).contains("set/week"), "{problems}");
    assert_eq!(problems[0]["version"], before["items"][0]["version"]);
    assert_eq!(offered(), before);

    let statuses = column(&reload()["problems"], "status");
    assert_eq!(statuses, "unchanged unchanged unchanged added unchanged");
}

#[test]
fn a_bundled_problem_does_not_stand_in_for_one_that_cannot_be_read() {
    let user = ordinary_user();
    user.dir.write("problems/maze/problem.yaml", SUM_PROBLEM);
    let commands = ["maze", "problems"].map(|path| serve_command(&user, path));
    set_mode(&user.dir, "problems/maze", 0);
    for mut command in commands {
        capture(&mut command).assert_exit(2).assert_prints("problems/maze: Permission denied");
    }
    set_mode(&user.dir, "problems/maze", 0o755);
}

#[test]
fn a_database_file_that_cannot_be_read_is_named() {
    let user = ordinary_user();
    user.dir.write("ojudge-data/ojudge.db", "");
    set_mode(&user.dir, "ojudge-data/ojudge.db", 0);
    let backup = user.ojudge_command(NAMESPACES, "backup --out copy.db");
    for mut command in [serve_command(&user, "p"), backup] {
        capture(&mut command).assert_exit(2).assert_prints("ojudge.db: Permission denied");
    }
}

#[test]
fn a_role_that_lacks_a_right_is_told_which_role_to_use() {
    let Some(postgres) = TestPostgres::start() else { return };
    let arguments = "p -j 0 --languages python";
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let server = TestServer::start_on(dir, Some(&postgres.url()), arguments);
    postgres.sql("CREATE ROLE stranger LOGIN");
    let mut command = TestServer::command(&server.dir, arguments);
    capture(command.env("OJUDGE_DATABASE", postgres.url_for("stranger")))
        .assert_exit(3)
        .assert_prints("permission denied for")
        .assert_prints("need the role that owns the tables");
}
