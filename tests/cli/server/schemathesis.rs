//! Checks the server against its OpenAPI document with schemathesis, which generates requests.
//!
//! docs/api.md has the command that runs these tests.

use serde_json::json;

use super::common::*;
use crate::support::*;

const PROBLEM: &str = "tests: [{input: 1 2, output: 3, sample: true}, {input: 2 2, output: 4}]";

/// It makes most requests name things that exist, which a generator would seldom guess.
const CONFIGURATION: &str = r#"
[dictionaries]
problems = { values = ["p", "q", "spring/q"] }
contests = { values = ["spring"] }
languages = { values = ["python"] }
files = { values = ["a.py", "main.py", "lib/b.py", "../a.py"] }
users = { values = ["spare"] }

[parameters]
"body.contest" = { dictionary = "contests", probability = 0.8 }
"query.contest" = { dictionary = "contests", probability = 0.5 }
"path.contest" = { dictionary = "contests", probability = 0.8 }
"body.problem" = { dictionary = "problems", probability = 0.8 }
"body.language" = { dictionary = "languages", probability = 0.8 }
"body.files[*].name" = { dictionary = "files", probability = 0.8 }
"path.name" = { dictionary = "users", probability = 0.5 }

[[operations]]
include-path-regex = "/contests/"
parameters = { "path.id" = { dictionary = "contests", probability = 0.8 } }
"#;

fn check(database: Option<&str>, role: &str) {
    let program = std::env::var("OJUDGE_SCHEMATHESIS").expect("OJUDGE_SCHEMATHESIS must be set");
    let examples = std::env::var("OJUDGE_FUZZ_EXAMPLES").unwrap_or("10".into());
    let seed = std::env::var("OJUDGE_FUZZ_SEED").unwrap_or("1".into());
    let dir = TestDir::with_problem(PROBLEM);
    dir.write("schemathesis.toml", CONFIGURATION);
    dir.write("spring/contest.yaml", "format: 1\ntitle: Spring");
    dir.write("spring/q/problem.yaml", PROBLEM);
    let flags = "p spring -j 1 --languages python --request-rate 1000000 --login-rate 1000000";
    let server = TestServer::start_on(dir, database, flags);
    // A reset revokes the caller's own token, so its name is one that is never generated.
    let token = server.make_token("the caller 7c1e", role);
    server.make_token("spare", "contestant");
    for source in [SUM_PY, "print(3)", "syntax error"] {
        let body = python_submission(source);
        server.client(&token).post("/api/v1/submissions?wait=true", &body).expect(200);
    }
    let mut in_contest = python_submission(SUM_PY);
    (in_contest["contest"], in_contest["problem"]) = ("spring".into(), "q".into());
    server.client(&token).post("/api/v1/submissions?wait=true", &in_contest).expect(200);
    server.admin().post("/api/v1/rejudges", &json!({"problem": "p"})).expect(202);
    let token = if role == "admin" { ADMIN_TOKEN } else { &token };

    let mut command = server.dir.command(program);
    command
        .args(["run", &format!("{}/api/v1/openapi.json", server.url), "--url", &server.url])
        .args(["--header", &format!("Authorization: Bearer {token}")])
        // The document cannot say which languages are offered, or which names a file may have.
        .args(["--checks", "all", "--exclude-checks", "positive_data_acceptance"])
        .args(["--max-examples", &examples, "--seed", &seed, "--request-timeout", "120"])
        .args(["--generation-database", "none", "--suppress-health-check", "all", "--no-color"])
        .env("NO_PROXY", "127.0.0.1");
    if role != "admin" {
        // It would end the token that all the other requests use.
        command.args(["--exclude-path", "/api/v1/tokens/current"]);
    }
    println!("{}", capture(&mut command).assert_exit(0).stdout);
    server.client(token).get("/api/v1/me").expect(200);
    let lines = log_lines(&server, "request");
    assert!(lines.len() > 100, "there were only {} requests", lines.len());
    for line in lines {
        assert!(number(&line["status"]) < 500.0, "{line}");
    }
}

#[test]
#[ignore = "it needs schemathesis"]
fn sqlite_as_an_admin() {
    check(None, "admin");
}

#[test]
#[ignore = "it needs schemathesis"]
fn sqlite_as_a_contestant() {
    check(None, "contestant");
}

#[test]
#[ignore = "it needs schemathesis"]
fn postgres_as_an_admin() {
    let Some(postgres) = TestPostgres::start() else { return };
    check(Some(&postgres.url()), "admin");
}

#[test]
#[ignore = "it needs schemathesis"]
fn postgres_as_a_contestant() {
    let Some(postgres) = TestPostgres::start() else { return };
    check(Some(&postgres.url()), "contestant");
}
