//! The routes that list languages and problems, and show a problem.

use super::*;

const NO_JUDGING: &str = "-j 0 --languages c,pypy,python";

#[test]
fn problems_and_languages_are_listed_in_pages() {
    on_sqlite_and_postgres(|database| {
        let dir = TestDir::new();
        for id in ["c", "a", "b"] {
            dir.write(&format!("set/{id}/problem.yaml"), SUM_PROBLEM);
        }
        let server = TestServer::start_on(dir, database, &format!("set {NO_JUDGING}"));
        let ada = server.make_user("ada", "contestant");
        for (route, first_ids, last_id) in
            [("problems", "a b", "c"), ("languages", "c pypy", "python")]
        {
            let first = ada.get(&format!("/api/v1/{route}?limit=2")).expect(200);
            assert_eq!(column(&first["items"], "id"), first_ids);
            let next = text(&first["next"]);
            let last = ada.get(&format!("/api/v1/{route}?limit=2&after={next}")).expect(200);
            assert_eq!(column(&last["items"], "id"), last_id);
            assert_null(&last, "next");
        }
    });
}

#[test]
fn a_problem_shows_its_statement_limits_and_samples_and_no_other_test() {
    on_sqlite_and_postgres(|database| {
        let dir = TestDir::new();
        dir.write_files(
            "a b",
            &[
                "problem.yaml: title: \"Sum\\0\"
limits: {time: 1.5s, memory: 64MiB}
languages: {python: {time_factor: 2}}
tests:
  - {name: first, sample: true, input: 1 2, output: 3, args: [-v], data_files: [shown.txt]}
  - {name: private, input: private, output: private, hint: private, feedback: full}",
                "shown.txt: a file",
                "statement.md: Add\0 them.",
            ],
        );
        let server = TestServer::start_on(dir, database, &format!("'a b' {NO_JUDGING}"));
        let reply = server.make_user("ada", "contestant").get("/api/v1/problems/a%20b");
        assert!(!reply.body.contains("private"), "{}", reply.body);
        let problem = reply.expect(200);
        assert_eq!([&problem["title"], &problem["statement"]], ["Sum\0", "Add\0 them."]);
        assert_eq!([&problem["time_limit_ms"], &problem["memory_limit_kib"]], [1500, 65536]);
        assert_eq!(problem["language_time_limits_ms"], json!({"python": 3000}));
        let sample = json!({
            "name": "first", "input": "1 2\n", "output": "3\n", "interaction": null,
            "arguments": ["-v"], "files": {"shown.txt": "a file"}, "calls": {}, "truncated": false,
        });
        assert_eq!(problem["samples"], json!([sample]));
        server.admin().get("/api/v1/problems/c%2Fa").expect_error(404, "no problem `c/a`");
    });
}

#[test]
fn a_sample_that_only_the_interactor_may_read_shows_what_stands_for_it() {
    let dir = TestDir::with_problem(
        "problem_format_version: 2025-09\ntype: interactive\nlimits: {time_limit: 1}\nlanguages: [python3]",
    );
    dir.write_files(
        "p",
        &[
            "output_validator/run: #!/bin/sh\nexit 42",
            "data/sample/1.in: private",
            "data/sample/1.ans: private",
            "data/sample/1.interaction: <1\n>2\n",
            "data/secret/1.in: private",
            "data/secret/1.ans: private",
        ],
    );
    let problem = show(&TestServer::start(dir, &format!("p {NO_JUDGING}")), "p");
    assert!(!problem.to_string().contains("private"), "{problem}");
    assert_eq!(column(&problem["samples"], "interaction"), "<1\n>2\n");
    assert_eq!(problem["languages"], json!(["pypy", "python"]));
}

#[test]
fn a_long_sample_is_cut_and_says_so() {
    let dir = TestDir::with_problem("tests: [{input_file: long, output: 1, sample: true}]");
    dir.write("p/long", "x".repeat(100_000));
    let sample = &show(&TestServer::start(dir, &format!("p {NO_JUDGING}")), "p")["samples"][0];
    assert_eq!(text(&sample["input"]).len(), 65536);
    assert_eq!(sample["truncated"], true);
}

#[test]
fn only_an_admin_may_reload() {
    let server = TestServer::start(TestDir::with_problem(SUM_PROBLEM), &format!("p {NO_JUDGING}"));
    let reply = server.make_user("joy", "judge").send("POST", "/api/v1/problems/reload", None);
    reply.expect_error(403, "admin");
}
