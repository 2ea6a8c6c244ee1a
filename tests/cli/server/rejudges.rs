//! Rejudging: the preview, applying, cancelling and the history.

use serde_json::{Value, json};

use super::submitting::*;
use crate::support::*;

const REJUDGES: &str = "/api/v1/rejudges";
/// A version of the problem that `WRONG` passes and `RIGHT` fails.
const ALWAYS_THREE: &str = "tests: [{input: 1 2, output: 3}, {input: 2 2, output: 3}]";

fn reload(server: &TestServer, problem: &str) {
    server.dir.write("p/problem.yaml", problem);
    server.admin().post("/api/v1/problems/reload", &json!({})).expect(200);
}

/// Starts a rejudge, and returns its path.
fn start(client: &TestClient, scope: Value) -> String {
    format!("{REJUDGES}/{}", client.post(REJUDGES, &scope).expect(202)["id"])
}

/// Rejudges the problem, waits until the rejudge is ready, and returns its path.
fn rejudge_problem(client: &TestClient) -> String {
    let path = start(client, json!({"problem": "p"}));
    poll(client, &path, "ready");
    path
}

fn act(client: &TestClient, rejudge: &str, action: &str) -> Reply {
    client.send("POST", &format!("{rejudge}/{action}"), Some(b""))
}

/// Applies or cancels a rejudge, and returns it once it has the state `end`.
fn finish(client: &TestClient, rejudge: &str, action: &str, end: &str) -> Value {
    let reply = act(client, rejudge, action);
    assert!(matches!(reply.status, 200 | 202), "{reply:?}");
    poll(client, rejudge, end)
}

fn results(items: &Value) -> Value {
    list(items).iter().map(|item| item["result"].clone()).collect()
}

/// Returns the current verdict of every submission, newest first.
fn verdicts(client: &TestClient) -> String {
    column(&results(&all_items(client, &format!("{SUBMISSIONS}?limit=100"))), "verdict")
}

#[test]
fn old_results_stay_current_until_it_is_applied_and_then_stay_in_the_history() {
    with_each_database(|site| {
        let server = site.serve("");
        let (ada, judy) =
            (server.make_user("ada", "contestant"), server.make_user("judy", "judge"));
        let paths = [RIGHT, WRONG, "1 / 0"].map(|source| submit_and_wait(&ada, &python(source)));
        submit_and_wait(&ada, &with_field(python(RIGHT), "samples_only", true));
        reload(&server, ALWAYS_THREE);
        let rejudge = rejudge_problem(&judy);
        submit_and_wait(&ada, &python(RIGHT));
        assert_eq!(verdicts(&ada), "WA AC RTE WA AC");

        let ready = judy.get(&rejudge).expect(200);
        let counts = json!({"submissions": 3, "finished": 3, "changed": 2, "judge_errors": 0});
        assert_eq!(ready["counts"], counts);
        let changes = all_items(&judy, &format!("{rejudge}/changes?limit=1"));
        assert_eq!(column(&changes, "submission"), "1 2");
        let new =
            json!({"verdict": "WA", "score": 50, "problem_version": ready["problem_version"]});
        assert_eq!(changes[0]["new"], new);
        assert_eq!(changes[0]["old"]["verdict"], "AC");
        let all = all_items(&judy, &format!("{rejudge}/changes?all=true"));
        assert_eq!(column(&all, "submission"), "1 2 3");

        assert_eq!(finish(&judy, &rejudge, "apply", "applied")["counts"], counts);
        assert_eq!(verdicts(&ada), "WA AC RTE AC WA");
        assert_eq!(all_items(&judy, &format!("{rejudge}/changes?limit=1")), changes);
        let history = all_items(&judy, &format!("{}/history?limit=1", paths[0]));
        assert_eq!(column(&history, "current"), "true false");
        assert_eq!(column(&history, "rejudge"), "1 null");
        assert_eq!(column(&results(&history), "verdict"), "WA AC");
        assert_eq!(history[0]["result"]["problem_version"], ready["problem_version"]);
        assert_eq!(history[1]["problem_version"], changes[0]["old"]["problem_version"]);
        assert_ne!(history[0]["problem_version"], history[1]["problem_version"]);

        act(&judy, &rejudge, "apply").expect(200);
        act(&judy, &rejudge, "cancel").expect_error(409, "was applied");
    });
}

#[test]
fn an_earlier_rejudge_does_not_undo_a_later_one() {
    with_each_database(|site| {
        let server = site.serve("");
        let admin = server.admin();
        for _ in 0..2 {
            submit_and_wait(&admin, &python(RIGHT));
        }
        reload(&server, ALWAYS_THREE);
        let earlier = rejudge_problem(&admin);
        reload(&server, THREE_TESTS);
        let later = start(&admin, json!({"submission": 2}));
        assert_eq!(poll(&admin, &later, "ready")["counts"]["submissions"], 1);

        finish(&admin, &later, "apply", "applied");
        assert_eq!(finish(&admin, &earlier, "apply", "applied")["counts"]["changed"], 1);
        assert_eq!(verdicts(&admin), "AC WA");
        let changes = all_items(&admin, &format!("{earlier}/changes?limit=9"));
        assert_eq!(column(&changes, "kept"), "null later_rejudge");
        assert_eq!(column(&all_items(&admin, &format!("{REJUDGES}?limit=1")), "id"), "2 1");
    });
}

#[test]
fn a_judge_error_is_reported_and_replaces_no_good_result() {
    with_each_database(|site| {
        let server = site.serve("");
        let admin = server.admin();
        submit_and_wait(&admin, &python(RIGHT));
        site.dir.write("p/check.sh", "#!/bin/sh\nexit 3");
        reload(&server, &format!("{THREE_TESTS}checker: {{program: check.sh, protocol: testlib}}"));
        let broken = rejudge_problem(&admin);
        let counts = json!({"submissions": 1, "finished": 1, "changed": 0, "judge_errors": 1});
        assert_eq!(finish(&admin, &broken, "apply", "applied")["counts"], counts);
        let changes = all_items(&admin, &format!("{broken}/changes?limit=9"));
        assert_eq!(column(&changes, "kept"), "judge_error");
        submit_and_wait(&admin, &python(RIGHT));
        assert_eq!(verdicts(&admin), "JE AC");

        reload(&server, THREE_TESTS);
        finish(&admin, &rejudge_problem(&admin), "apply", "applied");
        assert_eq!(verdicts(&admin), "AC AC");
    });
}

#[test]
fn a_judging_that_fails_as_a_whole_has_a_result_with_its_cause() {
    with_each_database(|site| {
        let server = site.serve("");
        let admin = server.admin();
        let path = submit_and_wait(&admin, &with_field(python(RIGHT), "samples_only", true));
        reload(&server, ALWAYS_THREE);
        let rejudge = start(&admin, json!({"submission": 1}));
        assert_eq!(poll(&admin, &rejudge, "ready")["counts"]["judge_errors"], 1);
        let history = results(&all_items(&admin, &format!("{path}/history?limit=9")));
        assert_eq!(column(&history, "verdict"), "JE AC");
        assert!(text(&history[0]["grader_fault"]).contains("has no samples"), "{history}");
        assert_eq!(field_names(&history[0]), field_names(&history[1]));
    });
}

#[test]
fn a_large_unfinished_rejudge_survives_a_restart_and_can_only_be_cancelled() {
    with_each_database(|site| {
        let mut server = site.serve("-j 0");
        // One step of a rejudge takes 100.
        let paths: Vec<String> =
            (0..110).map(|_| submit(&server.admin(), &python(RIGHT))).collect();
        let rejudge = start(&server.admin(), json!({"problem": "p"}));
        server.restart();
        let admin = server.admin();
        assert_eq!(poll(&admin, &rejudge, "running")["counts"]["submissions"], 110);
        act(&admin, &rejudge, "apply").expect_error(409, "finished 0 of 110");

        finish(&admin, &rejudge, "cancel", "cancelled");
        act(&admin, &rejudge, "apply").expect_error(409, "was cancelled");
        for path in [&paths[0], &paths[100], &paths[109]] {
            let history = all_items(&admin, &format!("{path}/history?limit=9"));
            assert_eq!(column(&history, "state"), "cancelled queued");
            assert_eq!(column(&history, "current"), "false true");
        }
    });
}

#[test]
fn applying_reaches_every_submission_of_a_large_rejudge() {
    with_each_database(|site| {
        // Files with no program in them get `CE` without any process being started.
        let files = json!([{"name": "a.txt", "content": ""}, {"name": "b.txt", "content": ""}]);
        let request = with_field(python(""), "files", files);
        let server = site.serve("");
        let admin = server.admin();
        for _ in 0..110 {
            submit(&admin, &request);
        }
        reload(&server, ALWAYS_THREE);
        let version =
            finish(&admin, &rejudge_problem(&admin), "apply", "applied")["problem_version"].take();
        let current = results(&all_items(&admin, &format!("{SUBMISSIONS}?limit=100")));
        assert_eq!(column(&current, "problem_version"), [text(&version); 110].join(" "));
    });
}

#[test]
fn a_new_submission_goes_before_a_rejudge() {
    needs!("python3");
    let site = Site::new();
    let mut server = site.serve("-j 0");
    let old = submit(&server.admin(), &python(RIGHT));
    let rejudge = start(&server.admin(), json!({"submission": 1}));
    let new = submit(&server.admin(), &python(RIGHT));
    server.stop();

    let server = site.serve("-j 1");
    poll(&server.admin(), &rejudge, "ready");
    let finished_at = |path: &str| {
        let history = all_items(&server.admin(), &format!("{path}/history?limit=9"));
        text(&history[0]["finished_at"]).to_owned()
    };
    assert!(finished_at(&new) < finished_at(&old));
}

#[test]
fn a_rejudge_needs_one_scope_that_exists() {
    with_each_database(|site| {
        let server = site.serve("-j 0");
        let admin = server.admin();
        for (scope, status, message) in [
            (json!({}), 400, "exactly one"),
            (json!({"problem": "p", "submission": 1}), 400, "exactly one"),
            (json!({"submission": i64::MIN}), 404, "no submission"),
            (json!({"problem": "q\0"}), 404, "no problem"),
            (json!({"contest": "spring"}), 404, "no contest"),
        ] {
            admin.post(REJUDGES, &scope).expect_error(status, message);
        }
        for action in ["apply", "cancel"] {
            act(&admin, &format!("{REJUDGES}/1"), action).expect_error(404, "no such rejudge");
        }
        let empty = rejudge_problem(&admin);
        assert_eq!(finish(&admin, &empty, "apply", "applied")["counts"]["submissions"], 0);
    });
}
