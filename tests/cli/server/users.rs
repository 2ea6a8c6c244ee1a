//! Users, their names and their tokens.

use serde_json::{Value, json};

use super::common::*;
use crate::support::*;

fn make(server: &TestServer, name: &str) -> Reply {
    server.admin().post("/api/v1/users", &json!({"name": name, "role": "contestant"}))
}

fn status_of_token(server: &TestServer, document: &Value) -> u16 {
    server.client(text(&document["token"])).get("/api/v1/me").status
}

#[test]
fn a_user_logs_in_with_the_name_as_they_type_it_and_logs_out() {
    on_both_databases("", |server| {
        let made = make(&server, " Zoe\u{308}  O'Neil ").expect(201);
        assert_eq!(field_names(&made), ["name", "password", "token"]);
        assert_eq!(made["name"], "Zoë O'Neil");

        let login = log_in(&server.anonymous(), "ZOË o'neil", text(&made["password"])).expect(201);
        let client = server.client(text(&login["token"]));
        let me = client.get("/api/v1/me").expect(200);
        assert_eq!([&me["name"], &me["role"]], ["Zoë O'Neil", "contestant"]);

        client.delete("/api/v1/tokens/current").expect(204);
        client.get("/api/v1/me").expect_error(401, "wrong or revoked");
        assert_eq!(status_of_token(&server, &made), 200);
    });
}

#[test]
fn a_wrong_name_and_a_wrong_password_get_the_same_reply() {
    on_both_databases("", |server| {
        let password = make(&server, "ada").expect(201)["password"].take();
        let client = server.anonymous();
        let wrong_password = log_in(&client, "ada", "guess");
        wrong_password.expect_error(401, "the name or the password is wrong");
        for name in ["nobody", "", "ada\0", "' OR 1=1 --"] {
            let wrong_name = log_in(&client, name, text(&password));
            assert_eq!((wrong_name.status, &wrong_name.body), (401, &wrong_password.body));
        }
    });
}

#[test]
fn a_name_that_is_taken_or_unusable_is_refused_with_the_cause() {
    on_both_databases("", |server| {
        make(&server, "ＡＤＭＩＮ").expect_error(409, "is taken");
        make(&server, "a\0b").expect_error(400, r"unprintable character \u{0}");
        make(&server, "../x").expect_error(400, "slash");
        make(&server, " ").expect_error(400, "at least one letter");
        make(&server, &"x".repeat(65)).expect_error(400, "at most 64");
        let post = |body| server.admin().post("/api/v1/users", &body);
        post(json!({"name": "a", "role": "root"})).expect_error(400, "role: unknown variant");
        post(json!({"name": "a"})).expect_error(400, "missing field `role`");
        post(json!({"name": "a", "role": "judge", "pasword": ""})).expect_error(400, "pasword");
        assert_eq!(
            column(&server.admin().get("/api/v1/users").expect(200)["items"], "name"),
            "admin"
        );
    });
}

#[test]
fn a_reset_ends_the_old_password_and_every_old_token() {
    on_both_databases("", |server| {
        let (made, other) = (make(&server, "Li Lei").expect(201), make(&server, "bo").expect(201));
        let with_password =
            |document: &Value| log_in(&server.anonymous(), "li lei", text(&document["password"]));
        let login = with_password(&made).expect(201);

        let reset = server.admin().post("/api/v1/users/li%20lei/reset", &json!({})).expect(200);
        let statuses = [&made, &login, &reset, &other].map(|each| status_of_token(&server, each));
        assert_eq!(statuses, [401, 401, 200, 200]);
        assert_eq!([with_password(&made).status, with_password(&reset).status], [401, 201]);
        server.admin().post("/api/v1/users/x/reset", &json!({})).expect_error(404, "no user `x`");
    });
}

#[test]
fn the_list_of_users_is_paged() {
    on_both_databases("", |server| {
        for name in ["c", "b", "a"] {
            make(&server, name).expect(201);
        }
        let get = |query: &str| server.admin().get(&format!("/api/v1/users?{query}"));
        let first = get("limit=2").expect(200);
        assert_eq!(column(&first["items"], "name"), "admin c");
        let second = get(&format!("limit=2&after={}", text(&first["next"]))).expect(200);
        assert_eq!(column(&second["items"], "name"), "b a");
        assert_null(&second, "next");
        get("limit=0").expect_error(400, "from 1 to 1000");
        get("limit=many").expect_error(400, "limit");
        get("after=x").expect_error(400, "earlier page");
        get("after=%00").expect_error(400, "NUL");
    });
}

#[test]
fn too_many_logins_revoke_only_the_oldest_token_from_a_login() {
    let server = idle_server("--login-rate 1000");
    let made = make(&server, "ada").expect(201);
    let client = server.anonymous();
    let logins: Vec<Value> =
        (0..101).map(|_| log_in(&client, "ada", text(&made["password"])).expect(201)).collect();
    let statuses = [&made, &logins[0], &logins[1]].map(|each| status_of_token(&server, each));
    assert_eq!(statuses, [200, 401, 200]);
}
