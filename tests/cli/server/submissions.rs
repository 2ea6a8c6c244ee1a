//! Submitting, and reading submissions back.

use std::thread;

use serde_json::{Value, json};

use super::submitting::*;
use crate::support::*;

#[test]
fn a_result_has_the_fields_and_the_verdicts_of_run() {
    with_each_database(|site| {
        let server = site.serve("");
        let judge = server.make_user("judy", "judge");
        let reply = judge.post(&format!("{SUBMISSIONS}?wait=true"), &python(WRONG));
        let submission = reply.expect(200);
        assert_eq!(column(&json!([submission]), "user"), "judy");
        assert_eq!(submission["state"], "done");
        assert_null(&submission, "contest");
        assert_eq!(judge.get(reply.header("location").unwrap()).expect(200), submission);

        let (result, local) = (&submission["result"], site.dir.judge("a.py", WRONG));
        let mut expected = field_names(&local);
        expected.extend(["memory_limit_kib", "problem_version"]);
        assert_eq!(field_names(result), expected);
        assert_eq!(field_names(&result["tests"][1]), field_names(&local["tests"][1]));
        for name in ["problem", "submission", "language", "verdict", "score", "time_limit_ms"] {
            assert_eq!(result[name], local[name], "{name}");
        }
        for name in ["name", "verdict", "message", "exit_code"] {
            assert_eq!(column(&result["tests"], name), column(&local["tests"], name));
        }
    });
}

#[test]
fn an_acknowledged_submission_survives_a_killed_server() {
    with_each_database(|site| {
        let mut server = site.serve("-j 0");
        let path = submit(&server.admin(), &python(RIGHT));
        assert_null(&poll(&server.admin(), &path, "queued"), "result");
        server.kill();
        assert_verdict(&poll(&site.serve("").admin(), &path, "done")["result"], "AC");
    });
}

#[test]
fn a_wait_that_meets_a_shutdown_still_gets_its_submission() {
    needs!("python3");
    let mut server = Site::new().serve("-j 0");
    let admin = server.admin();
    let client = admin.clone();
    let waiting =
        thread::spawn(move || client.post(&format!("{SUBMISSIONS}?wait=true"), &python(RIGHT)));
    while admin.get(&format!("{SUBMISSIONS}/1")).status != 200 {
        assert!(!waiting.is_finished());
        thread::sleep(std::time::Duration::from_millis(20));
    }
    server.stop();
    let submission = waiting.join().unwrap().expect(202);
    assert_eq!(json!([submission["id"], submission["state"]]), json!([1, "queued"]));
}

#[test]
fn samples_only_runs_the_samples_and_gives_no_score() {
    needs!("python3");
    let server = Site::new().serve("");
    let ada = server.make_user("ada", "contestant");
    let path = submit_and_wait(&ada, &with_field(python("print(7)"), "samples_only", true));
    let result = ada.get(&format!("{path}?details=true")).expect(200)["result"].take();
    assert_eq!(column(&result["tests"], "name"), "first");
    assert_null(&result, "score");
    let details = &result["tests"][0]["details"];
    assert_eq!(details["input"]["lines"], json!(["1 2"]));
    assert_eq!(column(&details["diff"], "side"), "answer output");
    assert_eq!(column(&details["diff"], "text"), "3 7");
}

#[test]
fn a_request_that_is_wrong_is_refused_with_its_cause_and_stores_nothing() {
    needs!("gcc");
    let named = |names: &[&str]| {
        let files: Value = names.iter().map(|name| json!({"name": name, "content": ""})).collect();
        with_field(python(""), "files", files)
    };
    let with = |name, value: Value| with_field(python(RIGHT), name, value);
    let many: Vec<String> = (0..101).map(|number| format!("{number}.py")).collect();
    let cases = [
        (named(&["../x"]), 400, "`..`"),
        (named(&["a/../../x.py"]), 400, "`..`"),
        (named(&["./a.py"]), 400, "`.`"),
        (named(&["a/"]), 400, "is empty"),
        (named(&["/x.py"]), 400, "is absolute"),
        (named(&[""]), 400, "is empty"),
        (named(&["a\0.py"]), 400, r"`a\0.py` has a control character"),
        (named(&["..\\a.py"]), 400, "backslash"),
        (named(&[&"é".repeat(101)]), 400, "longer than 200 bytes"),
        (named(&["a.py", "a.py"]), 400, "two files are called `a.py`"),
        (named(&["a/b/c.py", "a/b"]), 400, "`a/b` is both a file and a folder"),
        (named(&[]), 400, "at least one file"),
        (named(&many.iter().map(String::as_str).collect::<Vec<_>>()), 413, "101 files"),
        (python(&"#".repeat(2049)), 413, "2049 bytes, and the server's limit"),
        (
            with("files", json!([{"name": "a", "content": "!", "encoding": "base64"}])),
            400,
            "base64",
        ),
        (with("problem", "none".into()), 404, "no problem `none`"),
        (with("problem", "p\0".into()), 404, "no problem"),
        (
            with("problem", "q".into()),
            400,
            "does not allow the language `python`; the choices are: c",
        ),
        (with("language", "java".into()), 400, "does not offer the language `java`"),
        (with("language", "\0".into()), 400, "does not offer"),
        (with("contest", "spring".into()), 404, "no contest `spring`"),
        (with("sample_only", true.into()), 400, "sample_only"),
        (with("user", "admin".into()), 403, "only an admin"),
        (with("submitted_at", "2020-01-01T00:00:00Z".into()), 403, "only an admin"),
        (with_field(with("problem", "q".into()), "samples_only", true), 400, "has no samples"),
        (with_field(python(&"#".repeat(1025)), "problem", "q"), 413, "the problem's limit"),
    ];
    with_each_database(|site| {
        let package = "problem_format_version: 2025-09\nname: q\nlanguages: [c]\n\
            limits: {code: 1, time_limit: 1}";
        site.dir.write("q/problem.yaml", package);
        site.dir.write_files("q/data/secret", &["1.in: 1 2\n", "1.ans: 3\n"]);
        let server = site.serve("q -j 0 --languages c,python --max-source 2KiB");
        let judge = server.make_user("judy", "judge");
        for (request, status, message) in &cases {
            judge.post(SUBMISSIONS, request).expect_error(*status, message);
        }
        let long_key = judge.with_header("idempotency-key", &"k".repeat(256));
        long_key.post(SUBMISSIONS, &python(RIGHT)).expect_error(400, "Idempotency-Key");
        assert_eq!(judge.get(SUBMISSIONS).expect(200)["items"], json!([]));
        submit(&judge, &python(&"#".repeat(2048)));
    });
}

#[test]
fn an_admin_submits_for_a_user_at_a_time() {
    with_each_database(|site| {
        let server = site.serve("-j 0");
        let ada = server.make_user("Ada", "contestant");
        let dated = with_field(python(RIGHT), "submitted_at", "2020-03-01T10:00:00+01:00");
        let path = submit(&server.admin(), &with_field(dated, "user", "ada"));
        let submission = ada.get(&path).expect(200);
        assert_eq!(submission["user"], "Ada");
        assert_eq!(submission["submitted_at"], "2020-03-01T09:00:00.000Z");
        let for_nobody = with_field(python(RIGHT), "user", "bob\0");
        server.admin().post(SUBMISSIONS, &for_nobody).expect_error(404, "no user");
    });
}

#[test]
fn files_come_back_as_they_were_sent() {
    with_each_database(|site| {
        let server = site.serve("-j 0");
        let files = json!([
            {"name": "src/é.py", "content": "a\0\r\n", "encoding": "utf-8"},
            {"name": "latin.txt", "content": "6Q==", "encoding": "base64"},
            {"name": "empty", "content": "", "encoding": "utf-8"},
        ]);
        let path = submit(&server.admin(), &with_field(python(""), "files", files.clone()));
        assert_eq!(server.admin().get(&format!("{path}/files")).expect(200)["files"], files);
    });
}

/// Sends the same request from many threads, and returns the replies.
fn post_at_once(client: &TestClient, request: &Value) -> Vec<Reply> {
    thread::scope(|scope| {
        let post = |_| scope.spawn(|| client.post(SUBMISSIONS, request));
        let threads: Vec<_> = (0..16).map(post).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn concurrent_requests_cannot_pass_the_backlog() {
    with_each_database(|site| {
        let server = site.serve("-j 0 --max-backlog 3");
        for name in ["ada", "bob", "cy"] {
            let replies = post_at_once(&server.make_user(name, "contestant"), &python(RIGHT));
            let refused: Vec<_> = replies.iter().filter(|reply| reply.status != 202).collect();
            assert_eq!(refused.len(), 13);
            for reply in refused {
                reply.expect_error(429, "the limit is 3");
                assert!(reply.header("retry-after").is_some());
            }
        }
    });
}

#[test]
fn concurrent_requests_with_one_key_make_one_submission() {
    with_each_database(|site| {
        let server = site.serve("-j 0 --max-backlog 1");
        // The admin has no backlog, and so takes no lock.
        for client in [server.make_user("ada", "contestant"), server.admin()] {
            let replies = post_at_once(&client.with_header("idempotency-key", "k"), &python(RIGHT));
            assert!(replies.iter().all(|reply| reply.expect(202) == replies[0].expect(202)));
        }
        let all = server.admin().get(SUBMISSIONS).expect(200);
        assert_eq!(column(&all["items"], "user"), "admin ada");
    });
}

#[test]
fn a_key_repeats_only_the_same_request_and_does_so_whatever_has_changed() {
    with_each_database(|site| {
        let mut server = site.serve("-j 0");
        let token = server.make_token("ada", "contestant");
        let first =
            submit(&server.client(&token).with_header("idempotency-key", "k"), &python(RIGHT));
        server.stop();

        site.dir.write("p/problem.yaml", SUM_PROBLEM);
        let server = site.serve("-j 0 --max-backlog 1 --max-source 1B");
        let ada = server.client(&token).with_header("idempotency-key", "k");
        assert_eq!(submit(&ada, &python(RIGHT)), first);
        ada.post(SUBMISSIONS, &python(WRONG)).expect_error(422, "a different request");
    });
}

#[test]
fn a_list_is_filtered_and_paged_newest_first() {
    with_each_database(|site| {
        site.dir.write("q/problem.yaml", SUM_PROBLEM);
        let server = site.serve("q -j 0");
        let [ada, bob] = ["ada", "bob"].map(|name| server.make_user(name, "contestant"));
        for (user, problem) in [(&ada, "p"), (&bob, "p"), (&ada, "q"), (&ada, "p"), (&bob, "q")] {
            submit(user, &with_field(python(RIGHT), "problem", problem));
        }
        let admin = server.admin();
        for (client, filter, ids) in [
            (&admin, "", "5 4 3 2 1"),
            (&admin, "user=ADA", "4 3 1"),
            (&admin, "problem=p", "4 2 1"),
            (&admin, "user=ada&problem=p", "4 1"),
            (&admin, "user=nobody", ""),
            (&admin, "problem=none", ""),
            (&bob, "", "5 2"),
            (&bob, "user=bob&problem=q", "5"),
            (&bob, "user=ada", ""),
        ] {
            for limit in [1, 2, 100] {
                let items = all_items(client, &format!("{SUBMISSIONS}?limit={limit}&{filter}"));
                assert_eq!(column(&items, "id"), ids, "{filter}, {limit} on a page");
            }
        }
    });
}

#[test]
fn a_page_of_large_results_ends_early_and_loses_nothing() {
    with_each_database(|site| {
        let hint = "x".repeat(400_000);
        let tests: Vec<Value> = (0..3)
            .map(|number| json!({"input": number.to_string(), "output": "1", "hint": hint}))
            .collect();
        site.dir.write("p/problem.yaml", json!({"tests": tests}).to_string());
        let server = site.serve("");
        let admin = server.admin();
        for _ in 0..3 {
            submit_and_wait(&admin, &python(WRONG));
        }
        assert_eq!(column(&admin.get(SUBMISSIONS).expect(200)["items"], "id"), "3 2");
        let items = all_items(&admin, &format!("{SUBMISSIONS}?limit=100"));
        assert_eq!(column(&items, "id"), "3 2 1");
        assert!(list(&items).iter().all(|item| item["result"]["verdict"] == "WA"));
    });
}

#[test]
fn a_contestant_cannot_tell_anothers_submission_from_a_missing_one() {
    needs!("python3");
    let server = Site::new().serve("-j 0");
    let path = submit(&server.make_user("ada", "contestant"), &python(RIGHT));
    let bob = server.make_user("bob", "contestant");
    for (route, status) in
        [("", 404), ("?wait=true", 404), ("/files", 404), ("/events", 404), ("/history", 403)]
    {
        let missing = bob.get(&format!("{SUBMISSIONS}/99{route}")).expect(status);
        assert_eq!(bob.get(&format!("{path}{route}")).expect(status), missing);
    }
    server.make_user("judy", "judge").get(&format!("{path}/files")).expect(200);
}
