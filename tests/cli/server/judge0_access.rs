//! Who may use the Judge0 API, and how much.

use serde_json::{Value, json};

use super::judge0_support::*;
use crate::support::*;

const NO_WORKER: &str = "-j 0 --languages python";

fn hello() -> Value {
    submission(PYTHON, "print('hello')", json!({}))
}

#[test]
fn every_route_answers_each_role_as_it_should() {
    on_both_databases(NO_WORKER, |server| {
        let owner = new_user(&server, "owner", "contestant");
        let token = submit(&owner, &hello());
        let clients = [
            server.anonymous(),
            with_token(&server, "a wrong token"),
            new_user(&server, "other", "contestant"),
            owner,
            new_user(&server, "judge", "judge"),
            with_token(&server, ADMIN_TOKEN),
        ];
        let own = format!("/submissions/{token}");
        let mut table = vec![
            ("POST", "/submissions", [401, 401, 201, 201, 201, 201]),
            ("POST", "/submissions/batch", [401, 401, 201, 201, 201, 201]),
            ("GET", &own, [401, 401, 404, 200, 200, 200]),
            ("DELETE", &own, [401, 401, 403, 403, 403, 400]),
            ("GET", "/submissions", [401, 401, 403, 403, 403, 200]),
            ("POST", "/authorize", [401, 401, 403, 403, 403, 200]),
            ("POST", "/authenticate", [401, 401, 200, 200, 200, 200]),
        ];
        let for_any_user = "/submissions/batch?tokens=a /languages /languages/all /languages/71 \
            /statuses /about /config_info /workers /system_info /statistics /version /isolate /license";
        for path in for_any_user.split(' ') {
            table.push(("GET", path, [401, 401, 200, 200, 200, 200]));
        }
        let body = submission(PYTHON, "pass", json!({"submissions": [hello()]})).to_string();
        for (method, path, statuses) in table {
            for (client, status) in clients.iter().zip(statuses) {
                let reply =
                    client.send(method, path, (method == "POST").then_some(body.as_bytes()));
                assert_eq!(reply.status, status, "{method} {path}: {}", reply.body);
                assert!(![401, 403].contains(&status) || reply.body.is_empty());
            }
        }
        let as_batch = format!("/submissions/batch?tokens={token}");
        assert_eq!(clients[2].get(&as_batch).expect(200), json!({"submissions": [null]}));
        assert_eq!(clients[3].get(&as_batch).expect(200)["submissions"][0]["token"], token);
    });
}

#[test]
fn tokens_may_be_in_the_query_and_never_reach_the_log() {
    let server = start(None, NO_WORKER);
    let user_token = server.make_token("app", "contestant");
    let anonymous = server.anonymous();
    let created = anonymous.post(&format!("/submissions?X-Auth-Token={user_token}"), &hello());
    let token = text(&created.expect(201)["token"]).to_owned();
    anonymous.get(&format!("/submissions/{token}?X-Auth-Token={user_token}")).expect(200);
    anonymous.get(&format!("/submissions?X-Auth-User={user_token}")).expect(403);
    let both = format!("X-Auth-Token={user_token}&X-Auth-User={ADMIN_TOKEN}");
    anonymous.get(&format!("/submissions?{both}")).expect(200);
    anonymous.get(&format!("/statuses?{both}")).expect(200);
    let log = poll(|| Some(server.log()).filter(|log| log.contains("/statuses")));
    assert!([&user_token, ADMIN_TOKEN, &token].iter().all(|secret| !log.contains(secret)), "{log}");
}

#[test]
fn without_tokens_anyone_may_submit_but_not_read_a_users_submission() {
    on_both_databases(&format!("{NO_WORKER} --judge0-no-token"), |server| {
        let anonymous = server.anonymous();
        let public = submit(&with_token(&server, "a token of the old server"), &hello());
        anonymous.get(&format!("/submissions/{public}")).expect(200);
        let private = submit(&new_user(&server, "app", "contestant"), &hello());
        anonymous.get(&format!("/submissions/{private}")).expect(404);
        anonymous.get("/submissions").expect(403);
        anonymous.delete(&format!("/submissions/{public}")).expect(403);
        anonymous.get("/api/v1/users").expect(401);
    });
}

#[test]
fn the_limits_on_sizes_and_on_the_backlog_apply_to_anonymous_requests() {
    let limits = "--max-backlog 3 --max-source 1KiB --max-request 4KiB";
    on_both_databases(&format!("{NO_WORKER} --judge0-no-token {limits}"), |server| {
        let anonymous = server.anonymous();
        let long = "#".repeat(1025);
        anonymous.post("/submissions", &submission(PYTHON, &long, json!({}))).expect(413);
        let long_input = submission(PYTHON, "pass", json!({"stdin": long.repeat(4)}));
        anonymous.post("/submissions", &long_input).expect(413);

        let pair = json!({"submissions": [hello(), hello()]});
        anonymous.post("/submissions/batch", &pair).expect(201);
        let full = anonymous.post("/submissions/batch", &pair).expect(429);
        assert!(text(&full["error"]).starts_with("queue is full"));
        anonymous.post("/submissions", &hello()).expect(201);
        anonymous.post("/submissions", &hello()).expect(429);
        submit(&new_user(&server, "app", "contestant"), &hello());
        assert_eq!(anonymous.get("/workers").expect(200)[0]["size"], 4);
    });
}

#[test]
fn the_limit_on_the_rate_applies_to_anonymous_requests() {
    let server = start(None, &format!("{NO_WORKER} --judge0-no-token --request-rate 2"));
    let replies = [(); 4].map(|()| server.anonymous().get("/statuses"));
    assert_eq!((replies[0].status, replies[3].status), (200, 429));
    assert!(replies[3].header("retry-after").is_some());
}

#[test]
fn pages_of_any_origin_may_call_only_these_routes() {
    let server = start(None, NO_WORKER);
    let page = server.anonymous().with_header("origin", "https://editor.example");
    let preflight = page
        .with_header("access-control-request-method", "POST")
        .with_header("access-control-request-headers", "x-auth-token,content-type");
    let allowed = preflight.send("OPTIONS", "/submissions/", None);
    assert_eq!((allowed.status, allowed.header("access-control-allow-origin")), (200, Some("*")));
    assert_eq!(allowed.header("access-control-allow-methods"), Some("POST"));
    assert_eq!(allowed.header("access-control-allow-headers"), Some("x-auth-token,content-type"));
    assert_eq!(page.get("/languages").header("access-control-allow-origin"), Some("*"));
    let refused = preflight.send("OPTIONS", "/api/v1/users", None);
    assert_eq!(refused.header("access-control-allow-origin"), None);
}
