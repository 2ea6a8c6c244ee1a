//! Signing in, up and out, and a user's own account.

use std::thread;

use serde_json::json;

use crate::server::common::*;
use crate::server::contests::setup::*;
use crate::server::site::Site;
use crate::support::*;

const CHOSEN: &str = "a long enough one";

/// Makes a contestant, and returns their password.
fn make(server: &TestServer, name: &str) -> String {
    let user = server.admin().post("/api/v1/users", &json!({"name": name, "role": "contestant"}));
    text(&user.expect(201)["password"]).into()
}

/// Opens a form as a new visitor, and posts it.
fn fill_in(server: &TestServer, path: &str, fields: &[(&str, &str)]) -> (WebClient, Reply) {
    let client = WebClient::anonymous(server);
    client.page(path);
    let reply = client.post(path, fields);
    (client, reply)
}

pub fn try_sign_in(server: &TestServer, name: &str, password: &str) -> Reply {
    fill_in(server, "/sign-in", &[("name", name), ("password", password)]).1
}

fn sign_up(server: &TestServer, path: &str, name: &str) -> (WebClient, Reply) {
    fill_in(server, path, &[("name", name), ("password", CHOSEN), ("repeated", CHOSEN)])
}

pub fn is_signed_in(client: &TestClient) -> bool {
    client.get("/account").status == 200
}

#[track_caller]
pub fn assert_page(reply: &Reply, status: u16, parts: &[&str]) {
    assert_eq!(reply.status, status, "{}", reply.body);
    for part in parts {
        assert!(reply.body.contains(part), "no {part:?} in {}", reply.body);
    }
}

#[test]
fn a_failed_sign_in_keeps_the_name_and_shares_the_limit_of_the_api() {
    let server = idle_server("--login-rate 2");
    let password = make(&server, "team1");
    let reply = try_sign_in(&server, "team1", "a-wrong-guess");
    assert_page(&reply, 403, &["the name or the password is wrong", r#"value="team1""#]);
    assert!(!reply.body.contains("a-wrong-guess"));
    log_in(&server.anonymous(), "team1", "guess").expect(401);
    let reply = try_sign_in(&server, "team1", &password);
    assert_page(&reply, 429, &["too many logins", r#"value="team1""#]);
}

#[test]
fn spaces_around_a_name_and_a_password_do_not_count() {
    let server = idle_server("");
    let password = make(&server, "team1");
    WebClient::sign_in(&server, " Team1 ", &format!("\u{a0}{password} \t")).page("/account");
}

#[test]
fn signing_in_leads_back_to_the_page_but_never_to_another_site() {
    let server = idle_server("");
    let password = make(&server, "team1");
    let visitor = WebClient::anonymous(&server);
    let link = "/sign-in?next=%2Faccount%3Fx%3D1";
    assert_eq!(visitor.get("/account?x=1").header("location"), Some(link));
    assert_page(&visitor.get("/nothing?x"), 404, &[r#"href="/sign-in?next=%2Fnothing%3Fx""#]);
    assert!(visitor.page(link).contains(&format!(r#"action="{link}""#)));

    let destination = |path: &str| {
        let (_, reply) = fill_in(&server, path, &[("name", "team1"), ("password", &password)]);
        reply.header("location").unwrap().to_owned()
    };
    assert_eq!(destination(link), "/account?x=1");
    for next in ["//a.invalid", "/%5Ca.invalid", "/%09/a.invalid", "https://a.invalid", "/%0A", ""]
    {
        assert_eq!(destination(&format!("/sign-in?next={next}")), "/", "{next}");
    }
}

#[test]
fn each_sign_in_has_a_new_session_which_signing_out_ends() {
    let server = idle_server("");
    let password = make(&server, "team1");
    let other_browser = WebClient::sign_in(&server, "team1", &password);
    let client = WebClient::anonymous(&server);
    let mut cookies = Vec::new();
    for _ in 0..2 {
        client.get("/sign-in");
        client.get("/account");
        cookies.push(client.with_cookies());
        let reply = client.post("/sign-in", &[("name", "team1"), ("password", &password)]);
        assert_eq!(reply.status, 303);
    }
    cookies.push(client.with_cookies());
    assert_eq!(cookies.iter().map(is_signed_in).collect::<Vec<_>>(), [false, false, true]);

    client.page("/account");
    assert_eq!(client.post("/sign-out", &[]).status, 303);
    assert!(!is_signed_in(&cookies[2]) && is_signed_in(&other_browser.with_cookies()));
    // This is the same button in another tab.
    assert_eq!(client.post("/sign-out", &[]).status, 303);
}

#[test]
fn a_session_is_renewed_by_use_and_can_be_signed_out_of_once_it_has_expired() {
    let site = Site::on_sqlite();
    let server = site.serve("-j 0");
    let (client, _) = WebClient::new_user(&server, "team1", "contestant");
    let pass_days = |days: u64| {
        site.sql(&format!("UPDATE sessions SET expires_at = expires_at - {days} * 86400000"))
    };
    for _ in 0..2 {
        pass_days(13);
        client.page("/account");
    }
    pass_days(14);
    assert!(!is_signed_in(&client.with_cookies()));
    let reply = client.post("/sign-out", &[]);
    assert_eq!(reply.header("location"), Some("/"));
    assert!(reply.header("set-cookie").unwrap().contains("Max-Age=0"));
}

#[test]
fn a_session_and_a_token_cannot_stand_in_for_each_other() {
    let site = Site::on_sqlite();
    let server = site.serve("-j 0");
    let fields = [("name", "admin"), ("password", text(&server.greeting["admin_password"]))];
    let (client, reply) = fill_in(&server, "/sign-in", &fields);
    let session = reply.header("set-cookie").unwrap().split(['=', ';']).nth(1).unwrap();
    let as_cookie =
        |value: &str| server.anonymous().with_header("cookie", &format!("ojudge_session={value}"));
    assert!(is_signed_in(&as_cookie(session)));
    assert_eq!(site.count(&format!("sessions WHERE hash <> '{session}'")), 1);
    server.client(session).get("/api/v1/me").expect(401);
    client.with_cookies().get("/api/v1/me").expect(401);
    for token in [ADMIN_TOKEN, &server.make_token("judge1", "judge")] {
        assert!(!is_signed_in(&as_cookie(token)) && !is_signed_in(&server.client(token)));
    }
}

#[test]
fn changing_a_password_ends_the_old_one_with_its_sessions_and_tokens() {
    let server = idle_server("");
    let old = make(&server, "student one");
    let [client, elsewhere] = [(); 2].map(|()| WebClient::sign_in(&server, "student one", &old));
    let page = client.post("/account/token", &[]).body;
    let token = page.split("OJUDGE_TOKEN=").nth(1).unwrap().split('<').next().unwrap();
    assert_eq!(server.client(token).get("/api/v1/me").expect(200)["name"], "student one");
    assert!(!client.page("/account").contains(token));

    let change = |current, password, repeated| {
        let fields = [("current", current), ("password", password), ("repeated", repeated)];
        client.post("/account", &fields)
    };
    assert_page(&change("guess", CHOSEN, CHOSEN), 403, &["the current password is wrong"]);
    assert_page(&change(&old, "too short", "too short"), 400, &["at least 10 characters"]);
    assert_page(&change(&old, "Student One", "Student One"), 400, &["the same as the name"]);
    assert_page(&change(&old, CHOSEN, "another long one"), 400, &["the two passwords differ"]);
    let old_cookie = client.with_cookies();
    assert!(client.follow(change(&old, CHOSEN, CHOSEN)).contains("Your password is changed"));

    assert!(!is_signed_in(&old_cookie) && !is_signed_in(&elsewhere.with_cookies()));
    server.client(token).get("/api/v1/me").expect(401);
    let statuses = [&*old, CHOSEN].map(|each| try_sign_in(&server, "student one", each).status);
    assert_eq!(statuses, [403, 303]);
}

#[test]
fn signing_up_exists_only_while_an_open_contest_is_not_over() {
    let server = contest_server(None, "");
    for (settings, is_open) in [
        (starting_in(-10), false),
        (starting_in(-400) + "registration: open", false),
        (starting_in(10) + "registration: open", true),
    ] {
        change_contest(&server, &settings);
        let visitor = WebClient::anonymous(&server);
        assert_eq!(visitor.page("/sign-in").contains("/sign-up"), is_open);
        assert_eq!(visitor.get("/sign-up").status, if is_open { 200 } else { 404 });
        assert_eq!(visitor.get("/sign-up?contest=autumn").status, 404);
        let fields = [("name", "team1"), ("password", CHOSEN), ("repeated", CHOSEN)];
        assert_eq!(visitor.post("/sign-up", &fields).status, if is_open { 303 } else { 404 });
    }
}

#[test]
fn signing_up_joins_the_named_contest_and_takes_no_name_that_is_somebody_elses() {
    on_sqlite_and_postgres(|database| {
        let server = contest_server(database, "registration: open\nparticipants: [team1]");
        let path = "/sign-up?contest=spring";
        assert_page(&sign_up(&server, path, "TEAM1").1, 409, &["is reserved", r#"value="TEAM1""#]);
        assert_page(&sign_up(&server, path, "Admin").1, 409, &["is taken"]);
        assert_page(&sign_up(&server, path, "a/b").1, 400, &["slash", r#"value="a/b""#]);

        let (client, reply) = sign_up(&server, path, "team2");
        assert_eq!(reply.header("location"), Some("/contests/spring"));
        assert!(client.page("/account").contains("You have joined Spring practice"));
        assert_eq!(client.post("/account/token", &[]).status, 200);
        assert_eq!(sign_up(&server, "/sign-up", "team3").1.header("location"), Some("/"));
        make(&server, "team1");
        let participants = || {
            let board = server.admin().get("/api/v1/contests/spring/scoreboard").expect(200);
            column(&board["rows"], "user")
        };
        assert_eq!(participants(), "team1 team2");
        // A closed contest with no list is not for those who made their own accounts.
        change_contest(&server, "");
        assert_eq!(participants(), "team1 team2");
    });
}

#[test]
fn sign_ups_are_limited_for_each_address() {
    let flags = "spring --languages sh -j 0 --login-rate 1 --trusted-proxy 127.0.0.1";
    let server = TestServer::start(contest_folder("registration: open"), flags);
    let visitor = WebClient::anonymous(&server);
    visitor.page("/sign-up");
    let token = visitor.form_token();
    let body = format!("form_token={token}&name=admin&password=0123456789&repeated=0123456789");
    let from = |address| {
        let client = visitor.with_cookies().with_header("x-forwarded-for", address);
        client.send("POST", "/sign-up", Some(body.as_bytes())).status
    };
    let refused_after = (0..200).take_while(|_| from("192.0.2.1") == 409).count();
    assert!((100..200).contains(&refused_after), "{refused_after}");
    assert_eq!([from("192.0.2.1"), from("192.0.2.2")], [429, 409]);
}

#[test]
fn a_class_at_one_address_watches_the_scoreboard_and_signs_in_together() {
    const CLASS: usize = 300;
    let server = contest_server(None, "");
    let passwords: Vec<_> = (0..CLASS).map(|n| make(&server, &format!("team{n}"))).collect();
    let streams: Vec<_> =
        (0..CLASS).map(|_| server.anonymous().stream("/contests/spring/events")).collect();
    thread::scope(|scope| {
        for first in 0..4 {
            let (server, passwords) = (&server, &passwords);
            scope.spawn(move || {
                for number in (first..CLASS).step_by(4) {
                    let visitor = WebClient::anonymous(server);
                    for _ in 0..3 {
                        visitor.page("/contests/spring/scoreboard");
                    }
                    WebClient::sign_in(server, &format!("team{number}"), &passwords[number]);
                }
            });
        }
    });
    drop(streams);
}
