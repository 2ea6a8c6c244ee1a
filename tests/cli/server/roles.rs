//! Every route of the API, called by every role and without a token.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::common::*;
use crate::support::*;

/// The callers, in the order of the columns of `TABLE`. The author is the contestant who made the
/// submission 1 and takes part in the contest, and the rival is another one.
const CALLERS: [&str; 6] = ["no token", "wrong token", "rival", "author", "judge", "admin"];

/// The status that each caller gets. `{id}` is 1, or `p` for a problem, or `spring` for a contest.
/// `{name}` is `spare`, which is a user and a problem of the contest.
#[rustfmt::skip]
const TABLE: &[(&str, [u16; 6])] = &[
    ("GET /healthz",                         [200, 200, 200, 200, 200, 200]),
    ("GET /metrics",                         [401, 401, 403, 403, 200, 200]),
    ("GET /api/v1/openapi.json",             [200, 200, 200, 200, 200, 200]),
    ("GET /api/v1/workers",                  [401, 401, 403, 403, 200, 200]),
    ("GET /api/v1/me",                       [401, 401, 200, 200, 200, 200]),
    ("POST /api/v1/tokens",                  [201, 201, 201, 201, 201, 201]),
    ("GET /api/v1/users",                    [401, 401, 403, 403, 200, 200]),
    ("POST /api/v1/users",                   [401, 401, 403, 403, 403, 201]),
    ("POST /api/v1/users/{name}/reset",      [401, 401, 403, 403, 403, 200]),
    ("GET /api/v1/languages",                [401, 401, 200, 200, 200, 200]),
    ("GET /api/v1/problems",                 [401, 401, 200, 200, 200, 200]),
    ("GET /api/v1/problems/{id}",            [401, 401, 200, 200, 200, 200]),
    ("GET /api/v1/problems/{contest}/{name}", [401, 401, 404, 200, 200, 200]),
    ("GET /api/v1/contests",                 [200, 401, 200, 200, 200, 200]),
    ("GET /api/v1/contests/{id}",            [200, 401, 200, 200, 200, 200]),
    ("GET /api/v1/contests/{id}/scoreboard", [200, 401, 200, 200, 200, 200]),
    ("GET /api/v1/contests/{id}/event-feed", [401, 401, 403, 403, 200, 200]),
    ("POST /api/v1/problems/reload",         [401, 401, 403, 403, 403, 200]),
    ("POST /api/v1/submissions",             [401, 401, 202, 202, 202, 202]),
    ("GET /api/v1/submissions",              [401, 401, 200, 200, 200, 200]),
    ("GET /api/v1/submissions/{id}",         [401, 401, 404, 200, 200, 200]),
    ("GET /api/v1/submissions/{id}/files",   [401, 401, 404, 200, 200, 200]),
    ("GET /api/v1/submissions/{id}/events",  [401, 401, 404, 200, 200, 200]),
    ("GET /api/v1/submissions/{id}/history", [401, 401, 403, 403, 200, 200]),
    ("POST /api/v1/rejudges",                [401, 401, 403, 403, 202, 202]),
    ("GET /api/v1/rejudges",                 [401, 401, 403, 403, 200, 200]),
    ("GET /api/v1/rejudges/{id}",            [401, 401, 403, 403, 200, 200]),
    ("GET /api/v1/rejudges/{id}/changes",    [401, 401, 403, 403, 200, 200]),
    ("POST /api/v1/rejudges/{id}/cancel",    [401, 401, 403, 403, 200, 200]),
    // The rejudge has been cancelled by now.
    ("POST /api/v1/rejudges/{id}/apply",     [401, 401, 403, 403, 409, 409]),
    // This comes last, because it revokes the callers' tokens.
    ("DELETE /api/v1/tokens/current",        [401, 401, 204, 204, 204, 204]),
];

fn body_for(route: &str, server: &TestServer) -> Option<Value> {
    Some(match route {
        "POST /api/v1/tokens" => {
            json!({"name": "admin", "password": server.greeting["admin_password"]})
        }
        "POST /api/v1/users" => json!({"name": "new", "role": "admin"}),
        "POST /api/v1/submissions" => python_submission(SUM_PY),
        "POST /api/v1/rejudges" => json!({"submission": 1}),
        _ => return None,
    })
}

fn check_table(database: Option<&str>) {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("spring/contest.yaml", "format: 1\ntitle: Spring\nparticipants: [author]");
    dir.write("spring/spare/problem.yaml", "tests: [{input: 1, output: 1}]");
    let server = TestServer::start_on(dir, database, "p spring -j 1 --languages python");
    let clients = [
        server.anonymous(),
        server.client("ojudge_wrong"),
        server.make_user("rival", "contestant"),
        server.make_user("author", "contestant"),
        server.make_user("judge", "judge"),
        server.make_user("second admin", "admin"),
    ];
    server.make_user("spare", "contestant");
    let first = clients[3].post("/api/v1/submissions?wait=true", &python_submission(SUM_PY));
    assert_eq!(first.expect(200)["id"], 1);
    let document = server.anonymous().get("/api/v1/openapi.json").expect(200);

    for (route, statuses) in TABLE {
        let (method, pattern) = route.split_once(' ').unwrap();
        let id = match pattern.split('/').nth(3) {
            Some("problems") => "p",
            Some("contests") => "spring",
            _ => "1",
        };
        let path =
            pattern.replace("{id}", id).replace("{contest}", "spring").replace("{name}", "spare");
        let body = body_for(route, &server).map(|body| body.to_string());
        let operation = &document["paths"][pattern][method.to_lowercase()];
        for ((caller, client), status) in CALLERS.iter().zip(&clients).zip(statuses) {
            let reply = client.send(method, &path, body.as_deref().map(str::as_bytes));
            assert_eq!(reply.status, *status, "{route} by {caller}: {}", reply.body);
            field(&operation["responses"], &status.to_string());
            if *status >= 400 {
                assert_eq!(field_names(&reply.expect(*status)), ["format", "error"]);
            }
        }
        let needs_token = operation["security"] == json!([{"token": []}]);
        assert_eq!(needs_token, statuses[0] == 401, "{route}");
    }
}

#[test]
fn every_route_gives_every_role_its_status_on_sqlite() {
    needs!("python3");
    check_table(None);
}

#[test]
fn every_route_gives_every_role_its_status_on_postgres() {
    needs!("python3");
    let Some(postgres) = TestPostgres::start() else { return };
    check_table(Some(&postgres.url()));
}

#[test]
fn the_table_has_every_route_of_the_openapi_document() {
    let document = idle_server("").anonymous().get("/openapi.json").expect(200);
    let mut described = BTreeSet::new();
    for path in field_names(&document["paths"]) {
        for method in field_names(&document["paths"][path]) {
            described.insert(format!("{} {path}", method.to_uppercase()));
        }
    }
    assert_eq!(described, TABLE.iter().map(|(route, _)| route.to_string()).collect());
}
