//! The scoreboard of a contest: its API route, its page and its CSV file.

use std::time::SystemTime;

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

use super::setup::*;
use crate::support::*;

pub const BOARD: &str = "/api/v1/contests/spring/scoreboard";
const PAGE: &str = "/contests/spring/scoreboard";

/// The shell, with a check of the syntax that gives compile errors.
const CHECKED_SHELL: &str = "
languages:
  sh: {extensions: [sh], tools: [sh], compile: ['{tool}', -n, '{main}'],
       run: ['{tool}', '{build}/{main}'], processes: 8}
";
pub const BROKEN: &str = "if then (";

/// `WRONG` gets the 30 points, and `ONLY_LARGE` the 70.
const WITH_GROUPS: &str = "
format: 1
limits: {time: 60s}
groups: [{name: small, points: 30}, {name: large, points: 70}]
tests: [{input: 1 2, output: 3, group: small}, {input: 7654 3, output: 7657, group: large}]
";
pub const ONLY_LARGE: &str = "echo 7657";

/// The contest `spring` of five hours, in which the problem `b` has groups.
pub struct Spring {
    pub server: TestServer,
    start: DateTime<Utc>,
}

pub fn minutes_ago(minutes: i64) -> DateTime<Utc> {
    DateTime::<Utc>::from(SystemTime::now()) - TimeDelta::minutes(minutes)
}

fn settings_from(start: DateTime<Utc>, settings: &str) -> String {
    format!("start: {}\nduration: 5h\n{settings}", start.format("%FT%TZ"))
}

impl Spring {
    pub fn new(database: Option<&str>, start: DateTime<Utc>, settings: &str) -> Self {
        Self::in_folder(Self::folder(start, settings), database, start)
    }

    fn folder(start: DateTime<Utc>, settings: &str) -> TestDir {
        let dir = contest_folder(&settings_from(start, settings));
        dir.write_languages_yaml(CHECKED_SHELL);
        dir.write("spring/b/problem.yaml", WITH_GROUPS);
        dir
    }

    fn in_folder(dir: TestDir, database: Option<&str>, start: DateTime<Utc>) -> Self {
        Self { server: TestServer::start_on(dir, database, "spring --languages sh"), start }
    }

    pub fn change(&self, settings: &str) {
        change_contest(&self.server, &settings_from(self.start, settings));
    }

    /// Submits as `user` in that minute of the contest, and returns the verdict.
    #[track_caller]
    pub fn submit(&self, user: &str, problem: &str, minute: i64, source: &str) -> String {
        let mut body = contest_submission(problem, source);
        body["user"] = user.into();
        let time = self.start + TimeDelta::minutes(minute);
        body["submitted_at"] = time.format("%FT%TZ").to_string().into();
        let done = self.server.admin().post("/api/v1/submissions?wait=true", &body).expect(200);
        text(&done["result"]["verdict"]).to_owned()
    }

    /// Returns these fields of each row, as the public sees them.
    #[track_caller]
    fn rows(&self, fields: &[&str]) -> Value {
        let board = self.server.anonymous().get(BOARD).expect(200);
        let pick =
            |row: &Value| fields.iter().map(|name| field(row, name).clone()).collect::<Value>();
        board["rows"].as_array().unwrap().iter().map(pick).collect()
    }
}

#[test]
fn the_scoreboard_follows_submissions_new_users_rejudges_and_the_rules() {
    on_sqlite_and_postgres(|database| {
        let spring = Spring::new(database, minutes_ago(100), "scoring: icpc");
        let server = &spring.server;
        assert_eq!(spring.rows(&["user"]), json!([]));
        server.make_user("team2", "contestant");
        let (browser, team1) = WebClient::new_user(server, "team1", "contestant");
        assert_eq!(spring.rows(&["rank", "user"]), json!([[1, "team1"], [1, "team2"]]));

        assert_eq!(spring.submit("team2", "a", 30, RIGHT), "AC");
        assert_eq!(spring.rows(&["user", "penalty"]), json!([["team2", 30], ["team1", 0]]));
        spring.submit("team2", "a", 10, WRONG);
        assert_eq!(spring.submit("team2", "a", 11, BROKEN), "CE");
        spring.submit("team1", "b", 5, WRONG);
        let waiting = team1.post("/api/v1/submissions", &contest_submission("b", ONLY_LARGE));
        team1.get(BOARD).expect(200);
        team1.get(&format!("/api/v1/submissions/{}?wait=true", waiting.expect(202)["id"]));
        assert_eq!(spring.rows(&["problems"])[1][0][1]["tries"], 2);
        let expected = json!({"rank": 1, "user": "team2", "solved": 1, "penalty": 50, "score": 1.0, "problems": [
            {"problem": "a", "tries": 2, "pending": 0, "solved": true, "minute": 30, "score": 1.0},
            {"problem": "b", "tries": 0, "pending": 0, "solved": false, "minute": null, "score": 0.0},
        ]});
        let board = server.anonymous().get(BOARD).expect(200);
        assert_eq!(field_names(&board), ["frozen", "rows"]);
        assert_eq!((&board["frozen"], &board["rows"][0]), (&json!(false), &expected));

        server.dir.write("spring/a/problem.yaml", "tests: [{input: 1 2, output: 3}]");
        spring.change("scoring: icpc");
        let admin = server.admin();
        let rejudge = admin.post("/api/v1/rejudges", &json!({"submission": 2})).expect(202);
        let apply = format!("/api/v1/rejudges/{}/apply", rejudge["id"]);
        assert_eq!(spring.rows(&["penalty"])[0], json!([50]));
        wait_until("the rejudge is applied", || admin.post(&apply, &json!({})).status == 200);
        assert_eq!(spring.rows(&["penalty"])[0], json!([10]));

        spring.change("scoring: best");
        let fields = ["rank", "user", "score"];
        assert_eq!(spring.rows(&fields), json!([[1, "team2", 100.0], [2, "team1", 70.0]]));
        spring.change("scoring: ioi");
        assert_eq!(spring.rows(&fields), json!([[1, "team1", 100.0], [1, "team2", 100.0]]));
        assert!(browser.page(PAGE).contains("Score 100"));
        assert!(browser.page("/contests/spring").contains("Solved"));
    });
}

#[test]
fn a_submission_is_pending_until_a_worker_of_another_server_judges_it() {
    let Some(postgres) = TestPostgres::start() else { return };
    let dir = contest_folder(&starting_in(-10));
    let server = TestServer::start_on(dir, Some(&postgres.url()), "spring --languages sh -j 0");
    let team = server.make_user("team1", "contestant");
    let cell = || {
        let cell = &team.get(BOARD).expect(200)["rows"][0]["problems"][0];
        json!([cell["pending"], cell["solved"]])
    };
    let mut trial = contest_submission("a", RIGHT);
    trial["samples_only"] = true.into();
    team.post("/api/v1/submissions", &trial).expect(202);
    assert_eq!(cell(), json!([0, false]));
    team.post("/api/v1/submissions", &contest_submission("a", RIGHT)).expect(202);
    assert_eq!(cell(), json!([1, false]));

    let other =
        TestServer::start_on(server.dir.clone(), Some(&postgres.url()), "spring --languages sh");
    team.get("/api/v1/submissions/2?wait=true").expect(200);
    assert_eq!(cell(), json!([0, true]));

    let browser = WebClient::anonymous(&server);
    // The second request is the first that is answered from memory alone.
    assert!(!browser.page(PAGE).contains("team2") && !browser.page(PAGE).contains("team2"));
    other.make_user("team2", "contestant");
    wait_until("the page has the other server's change", || browser.page(PAGE).contains("team2"));
}

#[test]
fn ioi_combines_the_subtasks_of_a_package_unless_their_group_takes_the_maximum() {
    let start = minutes_ago(100);
    let dir = Spring::folder(start, "scoring: ioi\nproblems: [added, highest]");
    for (name, flags) in [("added", "sum"), ("highest", "max")] {
        let write =
            |path: &str, content: &str| dir.write(&format!("spring/{name}/{path}"), content);
        write("problem.yaml", "name: Sum\ntype: scoring\n");
        write(".timelimit", "60");
        write("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\n");
        write(
            "data/secret/testdata.yaml",
            &format!("on_reject: continue\ngrader_flags: {flags}\n"),
        );
        write("data/secret/small/testdata.yaml", "accept_score: 30\ngrader_flags: min\n");
        write("data/secret/large/testdata.yaml", "accept_score: 70\ngrader_flags: min\n");
        for (folder, input, answer) in [
            ("sample", "2 1", "3"),
            ("secret/small", "1 2", "3"),
            ("secret/large", "7654 3", "7657"),
        ] {
            write(&format!("data/{folder}/1.in"), input);
            write(&format!("data/{folder}/1.ans"), answer);
        }
    }
    let spring = Spring::in_folder(dir, None, start);
    spring.server.make_user("team1", "contestant");
    for problem in ["added", "highest"] {
        spring.submit("team1", problem, 1, WRONG);
        spring.submit("team1", problem, 2, ONLY_LARGE);
    }
    let cells = &spring.rows(&["problems"])[0][0];
    assert_eq!([&cells[0]["score"], &cells[1]["score"]], [100.0, 70.0]);
}

#[test]
fn the_setting_scoreboard_says_who_may_see_it() {
    let spring = Spring::new(None, minutes_ago(10), "");
    let server = &spring.server;
    let (team_browser, team) = WebClient::new_user(server, "team1", "contestant");
    let (judge_browser, judge) = WebClient::new_user(server, "judge1", "judge");
    let clients = [server.client("ojudge_wrong"), server.anonymous(), team, judge];
    let browsers = [WebClient::anonymous(server), team_browser, judge_browser];
    let statuses = |path| browsers.each_ref().map(|browser| browser.get(path).status);
    for (audience, of_api, of_page) in [
        ("users", [401, 401, 200, 200], [303, 200, 200]),
        ("judges", [401, 401, 403, 200], [303, 403, 200]),
        ("public", [401, 200, 200, 200], [200, 200, 200]),
    ] {
        spring.change(&format!("scoreboard: {audience}"));
        assert_eq!(clients.each_ref().map(|client| client.get(BOARD).status), of_api, "{audience}");
        assert_eq!(statuses(PAGE), of_page, "{audience}");
    }
    assert_eq!(statuses("/contests/spring/standings.csv"), [303, 403, 200]);
}

#[test]
fn before_the_start_only_judges_see_the_problems() {
    let spring = Spring::new(None, minutes_ago(-10), "");
    let (browser, _) = WebClient::new_user(&spring.server, "team1", "contestant");
    assert_eq!(spring.rows(&["user", "problems"]), json!([["team1", []]]));
    let page = browser.page(PAGE);
    assert!(page.contains("team1") && !page.contains("class=\"label\""), "{page}");
    let for_judges = spring.server.admin().get(BOARD).expect(200);
    assert_eq!(for_judges["rows"][0]["problems"][1]["problem"], "b");
}

#[test]
fn the_etag_holds_until_the_content_changes() {
    let mut spring = Spring::new(None, minutes_ago(10), "");
    spring.server.make_user("team1", "contestant");
    let tag = spring.server.anonymous().get(BOARD).header("etag").unwrap().to_owned();
    let status = |spring: &Spring| {
        let known = format!("\"other\", W/{tag}");
        spring.server.anonymous().with_header("if-none-match", &known).get(BOARD).status
    };
    spring.server.restart();
    spring.submit("team1", "a", 1, BROKEN);
    assert_eq!(status(&spring), 304);
    spring.submit("team1", "a", 2, WRONG);
    assert_eq!(status(&spring), 200);
}

#[test]
fn the_page_marks_the_first_solve_and_the_viewer_and_leads_judges_to_submissions() {
    let spring = Spring::new(None, minutes_ago(270), "scoring: icpc\nfreeze: 1h");
    let (team, _) = WebClient::new_user(&spring.server, "team1", "contestant");
    let (judge, _) = WebClient::new_user(&spring.server, "judge1", "judge");
    spring.server.make_user("<b>&team2", "contestant");
    spring.submit("team1", "a", 20, RIGHT);
    spring.submit("<b>&team2", "a", 10, RIGHT);
    spring.submit("team1", "b", 250, RIGHT);

    let page = team.page(PAGE);
    for expected in [
        "The scoreboard is frozen",
        "Your rank is 2",
        "<tr class=\"own\" id=\"you\"><td class=\"rank\">2<",
        "\"Solved in minute 10, before anyone else\"",
        "\"Solved in minute 20\"",
        "\"No result yet, 1 pending\"",
        "&#60;b&#62;&#38;team2",
    ] {
        assert!(page.contains(expected), "no {expected} in {page}");
    }
    assert!(!page.contains("/jury"));
    // The page has been answered from memory by now, and still follows a change at once.
    assert!(!team.page(PAGE).contains("\"Not solved\""));
    spring.submit("<b>&team2", "b", 30, WRONG);
    assert!(team.page(PAGE).contains("\"Not solved\""));
    assert!(!WebClient::anonymous(&spring.server).page(PAGE).contains("id=\"you\""));

    let page = judge.page(PAGE);
    assert!(page.contains("Only the jury sees") && page.contains("Solved in minute 250"));
    let link = "/jury?contest=spring&user=team1&problem=spring%2Fb";
    assert!(page.replace("&#38;", "&").contains(link));
    assert!(judge.page(link).contains("href=\"/results/3\""));
    assert!(!judge.page(&format!("{PAGE}?public=true")).contains("Solved in minute 250"));
}

#[test]
fn the_csv_file_is_unfrozen_and_has_no_formula() {
    let spring = Spring::new(None, minutes_ago(270), "scoring: icpc\nfreeze: 1h");
    let (judge, _) = WebClient::new_user(&spring.server, "judge1", "judge");
    spring.server.make_user("=1+1", "contestant");
    spring.submit("=1+1", "b", 20, WRONG);
    spring.submit("=1+1", "b", 250, RIGHT);
    let lines = || {
        let file = judge.page("/contests/spring/standings.csv");
        file.trim_start_matches('\u{feff}').lines().map(str::to_owned).collect::<Vec<_>>()
    };
    let heading = "rank,contestant,solved,penalty,pending,A minute,A tries,B minute,B tries";
    assert_eq!(lines(), [heading, "1,'=1+1,1,270,0,,0,250,2"]);
    spring.change("scoring: best");
    let heading = "rank,contestant,solved,score,pending,A score,A tries,B score,B tries";
    assert_eq!(lines(), [heading, "1,'=1+1,1,100,0,,0,100,2"]);
}
