//! What a start and a reload make of new, changed, broken and missing problems.

use std::fs;
use std::sync::Arc;

use super::*;

const NO_JUDGING: &str = "-j 0 --languages python";

fn dir_with_problems(ids: &[&str]) -> TestDir {
    let dir = TestDir::new();
    for id in ids {
        dir.write(&format!("{id}/problem.yaml"), SUM_PROBLEM);
    }
    dir
}

#[test]
fn a_reload_reports_what_became_of_each_problem() {
    on_sqlite_and_postgres(|database| {
        let dir = dir_with_problems(&["set/broken", "set/edited", "set/gone", "set/same"]);
        let server = TestServer::start_on(dir, database, &format!("set {NO_JUDGING}"));
        let before = ["broken", "edited"].map(|id| show(&server, id)["version"].clone());
        server.dir.write("set/broken/problem.yaml", "tests: [{input: 1, outptu: 2}]");
        server.dir.edit("set/edited/problem.yaml", "3", "4");
        fs::rename(server.dir.path("set/gone"), server.dir.path("set/new")).unwrap();

        let report = reload(&server, "");
        let expected = "broken:failed edited:changed gone:removed new:added same:unchanged";
        assert_eq!(statuses(&report), expected);
        assert!(text(&report["problems"][0]["error"]).contains("outptu"), "{report}");
        assert_eq!(offered_ids(&server), "broken edited new same");
        assert_eq!(show(&server, "broken")["version"], before[0]);
        assert_ne!(show(&server, "edited")["version"], before[1]);
    });
}

#[test]
fn a_reload_rejudges_nothing_and_new_submissions_get_the_new_version() {
    needs!("python3");
    let server = TestServer::start(TestDir::with_problem(SUM_PROBLEM), "p --languages python");
    assert_verdict(&judge_python(&server, "p", SUM_PY), "AC");
    server.dir.edit("p/problem.yaml", "3", "4");
    assert_verdict(&judge_python(&server, "p", SUM_PY), "AC");
    reload(&server, "");
    assert_verdict(&judge_python(&server, "p", SUM_PY), "WA");
    assert_verdict(&server.admin().get("/api/v1/submissions/1").expect(200)["result"], "AC");
}

/// Returns a problem whose generator never prints the same input twice.
fn unrepeatable_problem() -> TestDir {
    let dir = TestDir::with_problem("reference: cat.sh\ntests: [{generate: gen.sh, sample: true}]");
    dir.write_files("p", &["gen.sh: #!/bin/sh\ndate +%s%N", "cat.sh: #!/bin/sh\ncat"]);
    dir
}

#[test]
fn an_unchanged_problem_is_not_prepared_again_even_without_the_cache() {
    on_sqlite_and_postgres(|database| {
        let dir = unrepeatable_problem();
        let mut server = TestServer::start_on(dir, database, &format!("p {NO_JUDGING}"));
        let first = show(&server, "p");
        fs::remove_dir_all(server.dir.sibling_path("cache")).unwrap();
        server.restart();
        assert_eq!(show(&server, "p"), first);
        assert_eq!(statuses(&reload(&server, "")), "p:unchanged");

        assert_eq!(statuses(&reload(&server, "?force=true")), "p:changed");
        assert_ne!(show(&server, "p")["samples"], first["samples"]);
        assert_eq!(statuses(&reload(&server, "")), "p:unchanged");
    });
}

#[test]
fn an_edited_generator_or_reference_makes_a_new_version() {
    let server = TestServer::start(unrepeatable_problem(), &format!("p {NO_JUDGING}"));
    server.dir.edit("p/gen.sh", "date +%s%N", "echo 5");
    reload(&server, "");
    assert_eq!(show(&server, "p")["samples"][0]["output"], "5\n");
    server.dir.edit("p/cat.sh", "cat", "echo 6");
    reload(&server, "");
    assert_eq!(show(&server, "p")["samples"][0]["output"], "6\n");
}

#[test]
fn a_corrected_statement_keeps_the_version_and_its_derived_time_limit() {
    let dir =
        TestDir::with_problem("problem_format_version: 2025-09\nlimits: {time_resolution: 0.001}");
    dir.write_icpc_tests(&["secret/1 1 2"]);
    dir.write("p/submissions/accepted/a.sh", SUM_SH);
    let server = TestServer::start(dir, &format!("p {NO_JUDGING}"));
    let mut expected = show(&server, "p");
    fs::remove_dir_all(server.dir.sibling_path("cache/problems")).unwrap();
    server.dir.write("p/statement/problem.en.md", "Add them.");
    assert_eq!(statuses(&reload(&server, "")), "p:changed");
    expected["statement"] = "Add them.".into();
    assert_eq!(show(&server, "p"), expected);
    assert_eq!(server.log().matches("preparing a problem").count(), 1);
}

#[test]
fn broken_problems_and_shared_ids_are_logged_at_start_and_the_rest_are_served() {
    let dir = dir_with_problems(&["one/good", "one/twin", "two/twin"]);
    dir.write("one/unanswered/problem.yaml", "reference: crash.sh\ntests: [{input: 1}]");
    dir.write("one/unanswered/crash.sh", "#!/bin/sh\nexit 1");
    let server = TestServer::start(dir, &format!("one two one/good {NO_JUDGING}"));
    assert_eq!(offered_ids(&server), "good");
    for cause in ["`twin` is the id of both", "test 1: the reference failed"] {
        assert!(server.log().contains(cause), "{}", server.log());
    }
}

#[test]
fn a_server_with_nothing_to_serve_does_not_start() {
    let dir = TestDir::with_problem("tests: [{input: 1}]");
    for (path, cause) in [("p", "has no answer"), ("missing", "neither a path nor")] {
        let mut command = TestServer::command(&dir, &format!("{path} {NO_JUDGING}"));
        capture(&mut command).assert_exit(2).assert_prints(cause);
    }
}

#[test]
fn the_problems_of_a_path_that_cannot_be_read_stay_on_offer() {
    // A bundled problem has this id too, and must not take its place.
    let server = TestServer::start(dir_with_problems(&["maze"]), &format!("maze {NO_JUDGING}"));
    let before = show(&server, "maze");
    fs::remove_dir_all(server.dir.path("maze")).unwrap();
    assert_eq!(statuses(&reload(&server, "")), "maze:failed");
    assert_eq!(show(&server, "maze"), before);
}

#[test]
fn on_sqlite_a_start_with_other_paths_replaces_the_problems() {
    let dir = Arc::new(dir_with_problems(&["a", "b"]));
    TestServer::start(dir.clone(), &format!("a {NO_JUDGING}")).stop();
    assert_eq!(offered_ids(&TestServer::start(dir, &format!("b {NO_JUDGING}"))), "b");
}

#[test]
fn servers_on_one_postgres_offer_the_problems_of_all_their_paths_until_one_prunes() {
    let Some(postgres) = TestPostgres::start() else { return };
    let start = |id: &str| {
        let arguments = format!("{id} {NO_JUDGING}");
        TestServer::start_on(dir_with_problems(&[id]), Some(&postgres.url()), &arguments)
    };
    let (first, second) = (start("a"), start("b"));
    assert_eq!(reload(&first, "")["from_other_paths"], json!(["b"]));
    assert_eq!([offered_ids(&first), offered_ids(&second)], ["a b", "a b"]);
    assert_eq!(statuses(&reload(&second, "?prune=true")), "a:removed b:unchanged");
    assert_eq!(offered_ids(&first), "b");
}

#[test]
fn reloads_at_the_same_time_make_one_new_version() {
    let Some(postgres) = TestPostgres::start() else { return };
    let start = || {
        let arguments = format!("p {NO_JUDGING}");
        TestServer::start_on(unrepeatable_problem(), Some(&postgres.url()), &arguments)
    };
    let servers = [start(), start()];
    for server in &servers {
        server.dir.edit("p/gen.sh", "date", "echo 1; date");
    }
    let mut reports: Vec<String> = std::thread::scope(|scope| {
        let threads = [0, 1, 0, 1].map(|index| {
            let server = &servers[index];
            scope.spawn(move || statuses(&reload(server, "")))
        });
        threads.map(|thread| thread.join().unwrap()).into()
    });
    reports.sort();
    assert_eq!(reports, ["p:changed", "p:unchanged", "p:unchanged", "p:unchanged"]);
}
