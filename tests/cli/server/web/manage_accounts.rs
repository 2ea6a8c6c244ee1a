//! The pages on which an admin makes, resets and disables accounts.

use std::thread;

use super::accounts::{assert_page, is_signed_in, try_sign_in};
use crate::server::common::*;
use crate::server::contests::setup::*;
use crate::server::site::Site;
use crate::support::*;

const NEW: &str = "/jury/accounts/new";
const RESET: &str = "/jury/accounts/reset";

fn admin_of(server: &TestServer) -> WebClient {
    WebClient::sign_in(server, "admin", text(&server.greeting["admin_password"]))
}

/// Returns each text that is between `start` and `end`.
fn parts<'a>(page: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    page.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

/// Returns the names and the passwords on a sheet.
#[track_caller]
fn slips(reply: &Reply) -> Vec<(&str, &str)> {
    assert_page(reply, 200, &[r#"class="slips""#]);
    let names = parts(&reply.body, "<dd><b><bdi>", "</bdi>");
    names.into_iter().zip(parts(&reply.body, "<dd><code>", "</code>")).collect()
}

fn user_names(server: &TestServer) -> String {
    column(&server.admin().get("/api/v1/users").expect(200)["items"], "name")
}

fn names_in_form(reply: &Reply) -> Vec<&str> {
    parts(&reply.body, "<textarea", "</textarea>")[0].lines().skip(1).collect()
}

#[test]
fn accounts_are_made_for_a_contest_and_are_found_reset_disabled_and_enabled() {
    on_sqlite_and_postgres(|database| {
        let server = contest_server(database, "participants: [team0]");
        let admin = admin_of(&server);
        let participants = || {
            let board = server.admin().get("/api/v1/contests/spring/scoreboard").expect(200);
            column(&board["rows"], "user")
        };
        assert_eq!(participants(), "");
        let fields = [("names", "\u{feff}team_1\r\n\r\n team22 \r\n"), ("contest", "spring")];
        let sheet = admin.upload(NEW, &fields, &[]);
        let [("team_1", password), ("team22", _)] = slips(&sheet)[..] else { panic!("{sheet:?}") };
        assert_eq!(participants(), "team22 team_1");
        assert_eq!(sheet.header("cache-control"), Some("no-store"));
        assert!(sheet.body.contains(&server.url));

        let team = WebClient::sign_in(&server, "team_1", password);
        let listed = |query| {
            let page = admin.page(&format!("/jury/accounts?{query}"));
            let names = parts(&page, "/jury?user=", "\"").join(" ");
            (names, page.contains("Next page"))
        };
        assert_eq!(listed("search=M_"), ("team_1".into(), false));
        assert_eq!(listed("limit=2"), ("admin team_1".into(), true));
        assert_eq!(listed("limit=2&after=2"), ("team22".into(), false));
        assert_eq!(names_in_form(&admin.get(&format!("{RESET}?unused=true"))), ["team22"]);

        let reset = admin.post(RESET, &[("names", "TEAM_1")]);
        let [("team_1", new_password)] = slips(&reset)[..] else { panic!("{reset:?}") };
        assert!(!is_signed_in(&team.with_cookies()));
        assert_eq!(try_sign_in(&server, "team_1", password).status, 403);
        let team = WebClient::sign_in(&server, "team_1", new_password);

        admin.follow(admin.post("/jury/accounts/disable", &[("name", "team_1")]));
        assert_eq!(participants(), "team22");
        admin.follow(admin.post("/jury/accounts/enable", &[("name", "team_1")]));
        assert_eq!(participants(), "team22 team_1");
        assert!(!is_signed_in(&team.with_cookies()));
        assert!(!server.log().contains(password) && !server.log().contains(new_password));
    });
}

#[test]
fn each_wrong_line_is_named_and_nothing_is_made_or_lost() {
    let server = idle_server("");
    let admin = admin_of(&server);
    let lines = ["team1", "", "a/b", "TEAM1", "Admin", "team2"];
    let reply = admin.upload(NEW, &[("names", &lines.join("\r\n")), ("role", "judge")], &[]);
    assert_page(&reply, 400, &["correct 3 lines", "<option selected>judge"]);
    assert_eq!(parts(&reply.body, ">Line ", "<"), ["3", "4", "5"]);
    assert_page(&reply, 400, &["slash", "the same name is on line 1", "with the role admin"]);
    assert_eq!(names_in_form(&reply), lines);

    let many: Vec<String> = (0..2001).map(|number| format!("team{number}")).collect();
    assert_page(&admin.upload(NEW, &[("names", &many.join("\n"))], &[]), 413, &["at most 2000"]);
    assert_page(&admin.upload(NEW, &[("names", " \n")], &[]), 400, &["at least one name"]);
    let reply = admin.upload(NEW, &[("names", "team1"), ("contest", "gone")], &[]);
    assert_page(&reply, 404, &["no contest `gone`"]);
    assert_eq!(user_names(&server), "admin");

    let reply = admin.post(RESET, &[("names", "admin\nnobody")]);
    assert_page(&reply, 400, &["change your own password", "no such account"]);
    assert_eq!(names_in_form(&reply), ["admin", "nobody"]);
}

#[test]
fn a_pasted_row_of_a_table_does_not_become_a_name() {
    let server = idle_server("");
    let admin = admin_of(&server);
    let rows = "team1, team1@example.org\nteam2\t12\nteam3@example.org;team3\n";
    let names = "One, Student\nteam5@example.org\nteam6\t\nTwo, Student (two@example.org)";
    let reply = admin.upload(NEW, &[("names", &format!("{rows}{names}"))], &[]);
    assert_page(&reply, 400, &["paste only one, or upload the roster"]);
    assert_eq!(parts(&reply.body, ">Line ", "<"), ["1", "2", "3"]);
    assert_eq!(slips(&admin.upload(NEW, &[("names", names)], &[])).len(), 4);
}

#[test]
fn an_existing_account_is_kept_only_once_the_admin_has_seen_and_confirmed_it() {
    let server = idle_server("");
    let admin = admin_of(&server);
    let existing = ["team1", "team3"].map(|name| server.make_user(name, "contestant"));
    let refusal = admin.upload(NEW, &[("names", "Team1\nteam2")], &[]);
    assert_page(&refusal, 409, &["<li><b><bdi>team1</bdi>"]);
    let confirmation = parts(&refusal.body, r#"name="keep_existing" value=""#, "\"")[0];
    let confirm =
        |names| admin.upload(NEW, &[("names", names), ("keep_existing", confirmation)], &[]);
    assert_page(&confirm("Team1\nteam2\nteam3"), 409, &["<li><b><bdi>team3</bdi>"]);

    let sheet = confirm("Team1\nteam2");
    assert!(matches!(slips(&sheet)[..], [("team2", _)]));
    assert_page(&sheet, 200, &["no slip for 1 of the names"]);
    existing[0].get("/api/v1/me").expect(200);
}

#[test]
fn a_form_that_is_sent_again_gives_the_same_passwords_for_an_hour() {
    let site = Site::on_sqlite();
    let server = site.serve("-j 0");
    let admin = admin_of(&server);
    let names: Vec<String> = (0..1000).map(|number| format!("team{number}")).collect();
    let body = format!(
        "--cut\r\nContent-Disposition: form-data; name=\"form_token\"\r\n\r\n{}\r\n\
        --cut\r\nContent-Disposition: form-data; name=\"names\"\r\n\r\n{}\r\n--cut--\r\n",
        admin.form_token(),
        names.join("\n")
    );
    let client =
        admin.with_cookies().with_header("content-type", "multipart/form-data; boundary=cut");
    let send = || client.send("POST", NEW, Some(body.as_bytes()));
    let (first, second) = thread::scope(|scope| {
        let first = scope.spawn(send);
        (send(), first.join().unwrap())
    });
    assert_eq!((slips(&first).len(), site.count("users")), (1000, 1001));
    assert!(slips(&first) == slips(&second) && slips(&first) == slips(&send()));

    let reset = |nonce| admin.post(RESET, &[("names", "team7"), ("nonce", nonce)]);
    let sheet = reset("one");
    let team = WebClient::sign_in(&server, "team7", slips(&sheet)[0].1);
    assert_eq!(slips(&reset("one")), slips(&sheet));
    assert!(is_signed_in(&team.with_cookies()));
    assert_ne!(slips(&reset("two")), slips(&sheet));
    assert_eq!(slips(&send()).len(), 999);

    site.sql("UPDATE password_sheets SET created_at = created_at - 3600001");
    assert_page(&send(), 409, &["cannot be shown again"]);
}

#[test]
fn the_sheet_is_saved_as_csv_only_by_the_session_that_made_it() {
    let server = idle_server("");
    let admin = admin_of(&server);
    let sheet = admin.upload(NEW, &[("names", "=1+2\nStudent, First")], &[]);
    let [(_, first), (_, second)] = slips(&sheet)[..] else { panic!("{sheet:?}") };
    let fields = [("request", parts(&sheet.body, r#"name="request" value=""#, "\"")[0])];
    let url = &server.url;
    assert_eq!(
        admin.post("/jury/accounts/passwords.csv", &fields).body,
        format!(
            "\u{feff}name,password,address\r\n'=1+2,{first},{url}\r\n\
            \"Student, First\",{second},{url}\r\n"
        )
    );
    assert_eq!(admin_of(&server).post("/jury/accounts/passwords.csv", &fields).status, 404);
}

const MOODLE: &str = "\u{feff}Identifier,Full name,Email address,Status,Grade,Maximum Grade\r
Participant 11,Student A,a@example.org,No submission,,100.00\r
Participant 12,Student B,b@example.org,No submission,,100.00\r
Participant 13,student b,c@example.org,No submission,,100.00\r
";

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (5),Lab 2 (6)
    Points Possible,,,,,10,10
\"A, Student\",1,s1,login1,One,,
\"Student, Test\",9,,8f3a,One,,
";

#[test]
fn a_roster_fills_in_the_names_and_keeps_students_with_one_name_apart() {
    let server = idle_server("");
    let admin = admin_of(&server);
    let read = |column, roster: &[u8]| {
        let fields = [("names", "typed"), ("column", column)];
        admin.upload("/jury/accounts/roster", &fields, &[("class.csv", roster)])
    };
    let excel =
        "sep=;\r\nClass 1\r\nLast name;First name;Username\r\nÄ;Student;u1\r\nÄ;Student;u2\r\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{excel}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (column, roster, names) in [
        ("name", MOODLE.as_bytes(), "Student A|Student B (12)|student b (13)"),
        ("login", MOODLE.as_bytes(), "a@example.org|b@example.org|c@example.org"),
        ("name", CANVAS.as_bytes(), "A, Student"),
        ("login", CANVAS.as_bytes(), "login1"),
        ("name", &utf16, "Student Ä (u1)|Student Ä (u2)"),
        ("name", b"id\n007\n", "007"),
    ] {
        let reply = read(column, roster);
        assert_page(&reply, 200, &["after the 1 name that the list had"]);
        assert_eq!(names_in_form(&reply).join("|"), format!("typed|{names}"));
    }
    for (roster, cause) in [
        (
            &b"name\nStudent A\nStudent A\n"[..],
            "class.csv:3: the name `Student A` is also on line 2",
        ),
        (b"name\nStudent \xc4\n", "not in UTF-8; save it from the spreadsheet as `CSV UTF-8`<"),
        (b"PK\x03\x04\0", "a workbook"),
        (b"Student A\n", "no `id` or `name` column"),
    ] {
        let reply = read("name", roster);
        assert_page(&reply, 400, &[cause]);
        assert_eq!(names_in_form(&reply), ["typed"]);
    }
    let unread = admin.upload(NEW, &[], &[("class.csv", CANVAS.as_bytes())]);
    assert_eq!(names_in_form(&unread), ["A, Student"]);
    assert_eq!(user_names(&server), "admin");
}

#[test]
fn a_disabled_user_is_refused_everywhere_until_they_are_enabled() {
    let server = idle_server("--judge0");
    let admin = admin_of(&server);
    let sheet = admin.upload(NEW, &[("names", "team1")], &[]);
    let password = slips(&sheet)[0].1;
    let token = log_in(&server.anonymous(), "team1", password).expect(201)["token"].take();
    let statuses = || {
        let judge0 = server.anonymous().with_header("x-auth-token", text(&token));
        [
            server.client(text(&token)).get("/api/v1/me").status,
            judge0.send("POST", "/authenticate", Some(b"")).status,
            log_in(&server.anonymous(), "team1", password).status,
            try_sign_in(&server, "team1", password).status,
        ]
    };
    let list = admin.follow(admin.post("/jury/accounts/disable", &[("name", "team1")]));
    assert!(list.contains(">disabled<"));
    assert_eq!(statuses(), [401, 401, 403, 403]);
    assert_page(&try_sign_in(&server, "team1", password), 403, &["is disabled"]);
    assert_page(&try_sign_in(&server, "team1", "guess"), 403, &["the password is wrong"]);
    admin.follow(admin.post("/jury/accounts/enable", &[("name", "team1")]));
    assert_eq!(statuses(), [200, 200, 201, 303]);
}

#[test]
fn only_another_admin_can_disable_the_first_and_reset_admin_enables_it() {
    let server = idle_server("");
    let disable = |client: &WebClient| client.post("/jury/accounts/disable", &[("name", "admin")]);
    assert_page(&disable(&admin_of(&server)), 409, &["your own account"]);
    assert_eq!(disable(&WebClient::new_user(&server, "admin2", "admin").0).status, 303);
    server.admin().get("/api/v1/me").expect(401);
    assert!(server.dir.ojudge_command("serve --reset-admin").output().unwrap().status.success());
    server.admin().get("/api/v1/me").expect(200);
}
