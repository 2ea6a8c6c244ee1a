//! Every address of the pages: who may use it, what protects its form, and what is in its markup.

use std::collections::BTreeSet;
use std::fs;

use regex_lite::Regex;
use serde_json::json;
use walkdir::WalkDir;

use crate::server::common::log_lines;
use crate::server::contests::setup::*;
use crate::support::*;

/// The visitors, in the order of the columns of `TABLE`. The author is the contestant who made the
/// submission 1, and the rival is another one.
const VISITORS: [&str; 5] = ["anonymous", "rival", "author", "judge", "admin"];

/// The status that each visitor gets. 401 stands for a redirect to the page for signing in. Event
/// streams never end, so they are asked with HEAD.
#[rustfmt::skip]
const TABLE: &[(&str, [u16; 5])] = &[
    ("GET /assets/0/site.css",                             [200, 200, 200, 200, 200]),
    ("GET /sign-in",                                       [200, 303, 303, 303, 303]),
    ("GET /sign-up?contest=spring",                        [200, 303, 303, 303, 303]),
    // The forms are sent a password that is wrong and too short.
    ("POST /sign-in",                                      [403, 403, 403, 403, 403]),
    ("POST /sign-up",                                      [400, 400, 400, 400, 400]),
    ("GET /account",                                       [401, 200, 200, 200, 200]),
    ("POST /account",                                      [401, 400, 400, 400, 400]),
    ("POST /account/token",                                [401, 200, 200, 200, 200]),
    ("GET /",                                              [200, 200, 200, 200, 200]),
    ("GET /contests/spring",                               [200, 200, 200, 200, 200]),
    ("POST /contests/spring/join",                         [401, 303, 303, 403, 403]),
    ("GET /problems/p",                                    [401, 200, 200, 200, 200]),
    ("POST /problems/p",                                   [401, 303, 303, 303, 303]),
    ("GET /problems/p/files/statement.pdf",                [401, 200, 200, 200, 200]),
    ("GET /contests/spring/problems/a",                    [401, 200, 200, 200, 200]),
    ("POST /contests/spring/problems/a",                   [401, 303, 303, 303, 303]),
    ("GET /contests/spring/problems/a/files/statement.pdf", [401, 200, 200, 200, 200]),
    ("GET /results",                                       [401, 200, 200, 200, 200]),
    ("GET /contests/spring/results",                       [401, 200, 200, 200, 200]),
    ("GET /results/1",                                     [401, 404, 200, 200, 200]),
    ("HEAD /results/1/events",                             [401, 404, 200, 200, 200]),
    ("GET /results/1/files/0",                             [401, 404, 200, 200, 200]),
    ("GET /contests/spring/scoreboard",                    [200, 200, 200, 200, 200]),
    ("HEAD /contests/spring/events",                       [200, 200, 200, 200, 200]),
    ("POST /contests/spring/questions",                    [401, 303, 303, 303, 303]),
    ("GET /contests/spring/questions/1",                   [401, 403, 403, 200, 200]),
    ("POST /contests/spring/questions/1",                  [401, 403, 403, 303, 303]),
    ("GET /contests/spring/questions",                     [401, 200, 200, 200, 200]),
    ("GET /contests/spring/standings.csv",                 [401, 403, 403, 200, 200]),
    ("GET /contests/spring/sources.zip",                   [401, 403, 403, 200, 200]),
    ("GET /contests/spring/event-feed.ndjson",             [401, 403, 403, 200, 200]),
    ("POST /contests/spring/manage?action=add-participants", [401, 403, 403, 403, 303]),
    ("GET /contests/spring/manage",                        [401, 403, 403, 200, 200]),
    ("GET /jury",                                          [401, 403, 403, 200, 200]),
    ("GET /jury/queue",                                    [401, 403, 403, 200, 200]),
    ("POST /jury/problems/reload",                         [401, 403, 403, 403, 303]),
    ("GET /jury/problems",                                 [401, 403, 403, 200, 200]),
    ("GET /jury/rejudges",                                 [401, 403, 403, 200, 200]),
    ("GET /jury/rejudges/1",                               [401, 403, 403, 200, 200]),
    ("GET /jury/rejudges/1/submissions/1",                 [401, 403, 403, 200, 200]),
    ("POST /jury/rejudges/1/cancel",                       [401, 403, 403, 303, 303]),
    // The rejudge has been cancelled by now.
    ("POST /jury/rejudges/1/apply",                        [401, 403, 403, 409, 409]),
    ("POST /jury/rejudges",                                [401, 403, 403, 303, 303]),
    ("GET /jury/accounts?search=%22%3E%3Cinjected",        [401, 403, 403, 403, 200]),
    ("GET /jury/accounts/new",                             [401, 403, 403, 403, 200]),
    ("POST /jury/accounts/roster",                         [401, 403, 403, 403, 400]),
    // The name is taken, and no sheet has been made.
    ("POST /jury/accounts/new",                            [401, 403, 403, 403, 409]),
    ("POST /jury/accounts/passwords.csv",                  [401, 403, 403, 403, 404]),
    ("GET /jury/accounts/reset?unused=true",               [401, 403, 403, 403, 200]),
    ("POST /jury/accounts/reset",                          [401, 403, 403, 403, 200]),
    ("POST /jury/accounts/disable",                        [401, 403, 403, 403, 303]),
    ("POST /jury/accounts/enable",                         [401, 403, 403, 403, 303]),
    // This comes last, because it ends the sessions.
    ("POST /sign-out",                                     [303, 303, 303, 303, 303]),
];

/// It is in every name and text, and would leave an attribute and open an element if not escaped.
const MARKUP: &str = r#"'"><injected>"#;
const SPARE: &str = r#"spare'"><injected>"#;

/// Every form is sent these, and takes those that it knows.
const FIELDS: &[(&str, &str)] = &[
    ("name", SPARE),
    ("names", SPARE),
    ("password", "wrong"),
    ("repeated", "wrong"),
    ("current", "wrong"),
    ("language", "sh"),
    ("source", RIGHT),
    ("text", MARKUP),
    ("revision", "0"),
    ("submission", "1"),
    ("seen", "0"),
    ("request", "0"),
];

/// Returns a server that has something to show on every page, and the `VISITORS`.
fn start() -> (TestServer, [WebClient; 5]) {
    let dir = contest_folder("");
    let title = format!("format: 1\ntitle: A{MARKUP}\n");
    dir.write("spring/contest.yaml", format!("{title}registration: open\n{}", starting_in(-10)));
    for folder in ["p", "spring/a"] {
        let tests = "limits: {time: 60s}\ntests: [{input: 1 2, output: 3, sample: true}]";
        dir.write(&format!("{folder}/problem.yaml"), format!("{title}{tests}"));
        dir.write(&format!("{folder}/statement.md"), format!("Add them. {MARKUP}"));
        dir.write(&format!("{folder}/statement.pdf"), "%PDF");
    }
    let server = TestServer::start(dir, "spring p --languages sh");
    server.make_token(SPARE, "contestant");
    let anonymous = WebClient::anonymous(&server);
    anonymous.page("/sign-in");
    let [rival, author, judge, admin] = [1, 2, 3, 4].map(|column| {
        let role = if column > 2 { VISITORS[column] } else { "contestant" };
        WebClient::new_user(&server, &format!("{}{MARKUP}", VISITORS[column]), role)
    });
    submit_in_contest(&author.1, "a", &format!("cat <<END\n{MARKUP}\nEND\n"));
    server.admin().post("/api/v1/rejudges", &json!({"submission": 1})).expect(202);
    (server, [anonymous, rival.0, author.0, judge.0, admin.0])
}

fn send(client: &WebClient, request: &str) -> Reply {
    let with_files = ["/problems/p", "/problems/a", "/accounts/new", "/accounts/roster"];
    match request.split_once(' ').unwrap() {
        ("GET", path) => client.get(path),
        ("HEAD", path) => client.with_cookies().send("HEAD", path, None),
        (_, path) if with_files.iter().any(|end| path.ends_with(end)) => {
            client.upload(path, FIELDS, &[])
        }
        (_, path) => client.post(path, FIELDS),
    }
}

/// Returns the routes that the source of the pages declares.
fn declared_routes() -> BTreeSet<String> {
    let route = Regex::new(r#"\.route\(\s*(?:"([^"]+)"|(\w*))"#).unwrap();
    let mut routes = BTreeSet::new();
    for entry in WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/server/web")) {
        let path = entry.unwrap().path().to_owned();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        for found in route.captures_iter(&source) {
            let value_of_constant = || {
                let start = format!("const {}: &str = \"", &found[2]);
                source.split(&start).nth(1).expect(&start).split('"').next().unwrap()
            };
            routes.insert(found.get(1).map_or_else(value_of_constant, |it| it.as_str()).into());
        }
    }
    routes
}

#[test]
fn each_page_serves_exactly_its_roles_and_has_no_injected_or_inline_code() {
    let (_server, clients) = start();
    let inline_code =
        Regex::new(r"<injected|<style|<[^<>]*\s(style|on[a-z]+)=|<script(>|\s[^s])|javascript:")
            .unwrap();
    let mut faults = Vec::new();
    for (request, statuses) in TABLE {
        for ((client, visitor), expected) in clients.iter().zip(VISITORS).zip(statuses) {
            let reply = send(client, request);
            let location = reply.header("location").unwrap_or_default();
            let status = if location.starts_with("/sign-in?") { 401 } else { reply.status };
            let mut fault = |fault: String| faults.push(format!("{request}, {visitor}: {fault}"));
            if status != *expected {
                fault(format!("{status} and not {expected}"));
            }
            let policy = reply.header("content-security-policy").unwrap_or_default();
            let is_page = reply.header("content-type").is_some_and(|kind| kind.contains("html"));
            let is_strict = policy.starts_with("default-src 'none'") && !policy.contains("unsafe");
            if is_page && !is_strict {
                fault(format!("the policy is `{policy}`"));
            }
            if let Some(found) = inline_code.find(&reply.body).filter(|_| is_page) {
                fault(format!("the page has {}", found.as_str()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_form_refuses_a_missing_or_foreign_token_and_another_origin() {
    let (server, [.., judge, admin]) = start();
    let (wrong_token, wrong_origin) = (["out of date", "once more"], ["from another site"]);
    let forgeries = [
        (admin.with_form_token(""), &wrong_token[..]),
        (admin.with_form_token(&judge.form_token()), &wrong_token),
        (admin.with_header("origin", "http://other.invalid"), &wrong_origin),
        (admin.with_header("origin", "null"), &wrong_origin),
        (admin.with_header("sec-fetch-site", "same-site"), &wrong_origin),
    ];
    for (request, _) in TABLE.iter().filter(|(request, _)| request.starts_with("POST")) {
        for (index, (client, causes)) in forgeries.iter().enumerate() {
            // A copy forgets the right token, which the refusal's page has.
            let reply = send(&client.clone(), request);
            let has_cause = causes.iter().any(|cause| reply.body.contains(cause));
            assert!(reply.status == 403 && has_cause, "{request}, forgery {index}: {reply:?}");
        }
    }
    let from_own_page = admin.with_header("origin", &server.url);
    assert_eq!(send(&from_own_page, "POST /account/token").status, 200);
}

#[test]
fn the_table_has_every_route_with_each_of_its_methods() {
    let server = contest_server(None, "");
    let rows = TABLE.iter().map(|(request, _)| request.split_once(' ').unwrap());
    let without_query = |path: &'static str| path.split('?').next().unwrap();
    for (_, path) in rows.clone() {
        let same_path =
            rows.clone().filter(|(_, other)| without_query(other) == without_query(path));
        let listed: BTreeSet<_> =
            same_path.map(|(method, _)| method.replace("HEAD", "GET")).collect();
        let reply = server.anonymous().delete(path);
        let allowed = reply.header("allow").expect(path).replace("HEAD", "GET");
        assert_eq!(listed, allowed.split(',').map(String::from).collect(), "{path}");
    }
    wait_until("all are logged", || log_lines(&server, "request").len() == TABLE.len());
    let lines = log_lines(&server, "request");
    let reached: BTreeSet<String> = lines.iter().map(|line| text(&line["route"]).into()).collect();
    assert_eq!(reached, declared_routes());
}
