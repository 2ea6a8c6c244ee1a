//! The front page, the page of a contest, the form of a problem, and the pages of results.

use std::io::Read;

use serde_json::{Value, json};

use crate::server::contests::setup::*;
use crate::server::site::{SHELL_LANGUAGE, Site};
use crate::support::*;

const APPLES: &str = "/contests/spring/problems/a";

fn running_contest(settings: &str) -> TestServer {
    contest_server(None, &(starting_in(-10) + settings))
}

fn paste(browser: &WebClient, path: &str, source: &str, more: &[(&str, &str)]) -> Reply {
    browser.upload(path, &[&[("language", "sh"), ("source", source)], more].concat(), &[])
}

/// Returns the address of the result to which a form has led.
#[track_caller]
fn result_path(reply: &Reply) -> String {
    assert_eq!(reply.status, 303, "{}", reply.body);
    reply.header("location").unwrap().to_owned()
}

/// Returns the events of a submission, which end when it is judged.
fn events(browser: &WebClient, result_path: &str) -> String {
    let mut events = String::new();
    let mut stream = browser.with_cookies().stream(&format!("{result_path}/events"));
    stream.read_to_string(&mut events).unwrap();
    events
}

#[track_caller]
fn judged_page(browser: &WebClient, reply: Reply) -> String {
    events(browser, &result_path(&reply));
    browser.follow(reply)
}

fn count_submissions(server: &TestServer) -> usize {
    let list: Value = server.admin().get("/api/v1/submissions").expect(200);
    list["items"].as_array().unwrap().len()
}

#[track_caller]
fn assert_has(page: &str, texts: &[&str]) {
    for text in texts {
        assert!(page.contains(text), "`{text}` is missing from:\n{page}");
    }
}

#[track_caller]
fn assert_lacks(page: &str, texts: &[&str]) {
    for text in texts {
        assert!(!page.contains(text), "`{text}` is in:\n{page}");
    }
}

#[test]
fn a_contestant_joins_solves_and_finds_the_result_on_every_page() {
    on_sqlite_and_postgres(|database| {
        let settings = starting_in(-10) + "registration: open\nparticipants: [other]\n";
        let server = contest_server(database, &settings);
        server.make_user("other", "contestant");
        let (team, _) = WebClient::new_user(&server, "team1", "contestant");
        let (judge, _) = WebClient::new_user(&server, "judge1", "judge");
        assert_has(&team.page("/"), &["Running now", "Spring practice", "Open to everyone"]);
        assert_lacks(&team.page("/contests/spring"), &["Apples"]);
        let joined = team.follow(team.post("/contests/spring/join", &[]));
        assert_has(&joined, &["Apples", "Bananas", "adds 20min"]);
        assert_has(&team.page(APPLES), &["Count the Apples.", "/contests/spring/problems/b"]);

        judged_page(&team, paste(&team, "/contests/spring/problems/b", WRONG, &[]));
        let reply = paste(&team, APPLES, RIGHT, &[]);
        let result = result_path(&reply);
        assert_has(&judged_page(&team, reply), &["Accepted", "Edit and submit again"]);
        assert_has(&team.page("/contests/spring"), &[">Solved<", "1 attempt"]);
        for list in ["/results", "/contests/spring/results", APPLES] {
            assert_has(&team.page(list), &[&format!("href=\"{result}\""), "Accepted"]);
        }
        assert_has(&judge.page(&result), &["team1", "Rejudge", "Judgings", "2 of 2 tests passed"]);
    });
}

#[test]
fn the_pages_give_no_problem_away_before_the_start() {
    let server = contest_server(None, &starting_in(10));
    let (team, _) = WebClient::new_user(&server, "team1", "contestant");
    let mut early = contest_submission("a", RIGHT);
    early["user"] = json!("team1");
    let id = &server.admin().post("/api/v1/submissions", &early).expect(202)["id"];

    assert_has(&team.page("/contests/spring"), &["The contest starts in"]);
    for path in ["/", "/contests/spring", "/results", "/contests/spring/results"] {
        assert_lacks(&team.page(path), &["Apples", "problems/a"]);
    }
    for path in [APPLES, "/problems/a", "/problems/spring%2Fa", &format!("/results/{id}")] {
        assert_eq!(team.get(path).status, 404, "{path}");
    }
    assert_eq!(paste(&team, APPLES, RIGHT, &[]).status, 404);
}

#[test]
fn outsiders_are_told_why_they_see_no_problems() {
    let server = running_contest("participants: [team1]\n");
    let anonymous = WebClient::anonymous(&server);
    assert_has(&anonymous.page("/"), &["Spring practice", "Sign in"]);
    assert_has(&anonymous.page("/contests/spring"), &["This contest is for its participants"]);
    assert!(result_path(&anonymous.get(APPLES)).starts_with("/sign-in?next="));

    let (outsider, _) = WebClient::new_user(&server, "team2", "contestant");
    assert_eq!(outsider.post("/contests/spring/join", &[]).status, 403);
    let page = outsider.page("/contests/spring");
    assert_has(&page, &["You do not take part"]);
    assert_lacks(&page, &["Apples"]);
}

#[test]
fn an_icpc_contest_shows_the_samples_and_nothing_of_the_hidden_tests() {
    let server = running_contest("");
    let (team, _) = WebClient::new_user(&server, "team1", "contestant");
    let reply = paste(&team, APPLES, WRONG, &[]);
    assert_eq!(events(&team, &result_path(&reply)).matches("event: test").count(), 1);
    let page = team.follow(reply);
    assert_has(&page, &["Wrong answer", "Samples (1)"]);
    assert_lacks(&page, &["7654", "hidden test", " passed", "verdict-score"]);
    assert_lacks(&team.page("/results"), &["Score"]);
}

#[test]
fn the_page_of_a_problem_shows_the_score_that_the_rules_of_the_contest_give() {
    let dir = contest_folder("scoring: ioi");
    let problem = "format: 1
limits: {time: 60s}
groups: [{name: small, points: 30}, {name: large, points: 70}]
tests: [{input: 1 2, output: 3, group: small}, {input: 4 5, output: 9, group: large}]";
    dir.write("spring/b/problem.yaml", problem);
    let server = TestServer::start(dir, "spring --languages sh");
    let (browser, team) = WebClient::new_user(&server, "team1", "contestant");
    let page = || browser.page("/contests/spring/problems/b");
    submit_in_contest(&team, "b", "echo 3");
    submit_in_contest(&team, "b", "echo 9");
    assert_has(&page(), &["on this problem is 100/100", "in each group"]);
    assert_lacks(&browser.page(APPLES), &["Your score"]);
    change_contest(&server, "scoring: best");
    assert_has(&page(), &["on this problem is 70/100", "your best submission"]);
    change_contest(&server, "scoring: icpc");
    assert_lacks(&page(), &["Your score"]);
}

#[test]
fn the_numbers_of_solves_follow_the_scoreboard_that_the_visitor_may_see() {
    let server = running_contest("freeze: 4h55min\n");
    let (rival, _) = WebClient::new_user(&server, "team2", "contestant");
    let (judge, _) = WebClient::new_user(&server, "judge1", "judge");
    submit_in_contest(&server.make_user("team1", "contestant"), "a", RIGHT);
    assert_has(&judge.page("/contests/spring"), &["solved by 1"]);
    assert_lacks(&rival.page("/contests/spring"), &["solved by"]);
    change_contest(&server, &(starting_in(-10) + "scoreboard: judges\n"));
    assert_lacks(&rival.page("/contests/spring"), &["solved by"]);
    change_contest(&server, &starting_in(-10));
    assert_has(&rival.page("/contests/spring"), &["solved by 1"]);
}

#[test]
fn trying_the_samples_shows_the_difference_and_is_no_attempt() {
    let server = running_contest("");
    let (team, _) = WebClient::new_user(&server, "team1", "contestant");
    let page = judged_page(&team, paste(&team, APPLES, "echo 42", &[("samples_only", "true")]));
    assert_has(&page, &["class=\"expected\"", ">42</td>", "costs no penalty"]);
    assert_lacks(&page, &["style="]);
    assert_lacks(&team.page("/contests/spring"), &["attempt"]);
}

#[test]
fn passing_the_samples_is_not_called_accepted() {
    let server = running_contest("");
    let (team, _) = WebClient::new_user(&server, "team1", "contestant");
    let (judge, _) = WebClient::new_user(&server, "judge1", "judge");
    let result = result_path(&paste(&team, APPLES, RIGHT, &[("samples_only", "true")]));
    events(&team, &result);
    for page in [team.page(APPLES), team.page("/results"), judge.page(&result)] {
        assert_has(&page, &["<span>Samples passed</span>"]);
        assert_lacks(&page, &["<span>Accepted</span>"]);
    }
    assert_lacks(&team.page("/results"), &["badge good"]);
}

#[test]
fn a_form_from_an_ended_session_is_said_not_to_be_submitted() {
    let server = running_contest("");
    let (team, _) = WebClient::new_user(&server, "team1", "contestant");
    team.post("/sign-out", &[]);
    assert_has(&team.follow(paste(&team, APPLES, RIGHT, &[])), &["nothing was submitted"]);
    assert_lacks(&team.follow(team.get(APPLES)), &["nothing was submitted"]);
    assert_eq!(count_submissions(&server), 0);
}

#[test]
fn after_the_end_the_form_and_the_result_say_that_it_is_practice() {
    let server = contest_server(None, &starting_in(-400));
    let (team, _) = WebClient::new_user(&server, "team1", "contestant");
    assert_has(&team.page(APPLES), &["Submit for practice"]);
    let page = judged_page(&team, paste(&team, APPLES, RIGHT, &[]));
    assert_has(&page, &["Accepted", "it came after the time was up"]);
    assert_has(&team.page("/contests/spring/results"), &[">practice<"]);
}

#[test]
fn a_form_that_is_sent_twice_submits_once_unless_the_code_or_the_page_is_new() {
    let server = Site::on_sqlite().serve("-j 0");
    let (team, _) = WebClient::new_user(&server, "team1", "contestant");
    let new_key = || {
        let page = team.page("/problems/p");
        page.split_once("name=\"key\" value=\"").unwrap().1.split('"').next().unwrap().to_owned()
    };
    let send =
        |source, key: &str| result_path(&paste(&team, "/problems/p", source, &[("key", key)]));
    let key = new_key();
    let first = send(WRONG, &key);
    assert_eq!(send(WRONG, &key), first);
    assert_ne!(send(RIGHT, &key), first);
    assert_ne!(send(WRONG, &new_key()), first);
    assert_eq!(count_submissions(&server), 3);
}

#[test]
fn a_refused_form_comes_back_with_the_cause_and_the_text() {
    let server = Site::on_sqlite().serve("-j 0 --max-backlog 1 --max-source 100B");
    let (team, _) = WebClient::new_user(&server, "team1", "contestant");
    let assert_refused = |reply: Reply, status, cause: &str, source: &str| {
        assert_eq!(reply.status, status, "{}", reply.body);
        assert_has(&reply.body, &[cause, &format!(">\n{source}</textarea>")]);
    };
    let long = "\n# a comment".repeat(10);
    assert_refused(paste(&team, "/problems/p", &long, &[]), 413, "the files have 120 bytes", &long);
    assert_refused(paste(&team, "/problems/p", " ", &[]), 400, "write your solution", " ");
    let stale = paste(&team, "/problems/p", WRONG, &[("form_token", &"0".repeat(64))]);
    assert_refused(stale, 403, "you have signed in again", WRONG);
    assert_eq!(count_submissions(&server), 0);

    let waiting = team.follow(paste(&team, "/problems/p", RIGHT, &[]));
    assert_has(&waiting, &["In the queue", "http-equiv=\"refresh\""]);
    assert_refused(paste(&team, "/problems/p", WRONG, &[]), 429, "waiting for a result", WRONG);
}

#[test]
fn uploaded_files_are_sent_in_place_of_the_text_if_they_fit_the_language() {
    let server = Site::on_sqlite().serve("-j 0 --languages sh,python");
    let (team, api) = WebClient::new_user(&server, "team1", "contestant");
    let upload = |language, name| {
        let fields = [("language", language), ("source", "not this")];
        team.upload("/problems/p", &fields, &[(name, b"this\r\n"), ("notes.md", b"\xff")])
    };
    assert_has(&upload("sh", "a.py").body, &["you chose sh, but uploaded Python"]);
    assert_has(&upload("sh", "a.zip").body, &["is not named like a source in sh"]);
    assert_eq!(count_submissions(&server), 0);

    let result = result_path(&upload("", "a.py"));
    assert_eq!(team.page(&format!("{result}/files/0")), "this\r\n");
    assert_eq!(api.get("/api/v1/submissions").expect(200)["items"][0]["language"], "python");
    assert_has(&team.page("/problems/p"), &[" selected>Python<"]);
}

#[test]
fn pasted_text_is_judged_with_line_feeds_and_can_be_edited_again() {
    let server = Site::on_sqlite().serve("");
    let (student, _) = WebClient::new_user(&server, "student 1", "contestant");
    let reply = paste(&student, "/problems/p", "read a b\r\nexpr $a + $b\r\n", &[]);
    let result = result_path(&reply);
    assert_has(&judged_page(&student, reply), &["2 of 2 tests passed", "solution.sh"]);
    assert_eq!(student.page(&format!("{result}/files/0")), "read a b\nexpr $a + $b\n");
    assert_has(&student.page("/"), &["Practice", ">Solved<"]);
    let again = result.replace("/results/", "/problems/p?from=");
    assert_has(&student.page(&again), &["expr $a + $b\n</textarea>"]);

    let (other, _) = WebClient::new_user(&server, "student 2", "contestant");
    for path in [&result, &again, &format!("{result}/files/0"), &format!("{result}/events")] {
        assert_eq!(other.get(path).status, 404, "{path}");
    }
    assert_has(&other.page("/results"), &["Nothing submitted yet"]);
}

#[test]
fn a_long_list_of_results_is_paged() {
    let server = Site::on_sqlite().serve("-j 0");
    let (team, _) = WebClient::new_user(&server, "team1", "contestant");
    (0..51).for_each(|_| drop(result_path(&paste(&team, "/problems/p", RIGHT, &[]))));
    let first = team.page("/results");
    assert_has(&first, &[">#51<", ">#2<", "/results?before=2"]);
    assert_lacks(&first, &[">#1<"]);
    assert_has(&team.page("/results?before=2"), &[">#1<"]);
}

#[test]
fn a_judge_error_is_not_blamed_on_the_author_and_only_judges_get_its_cause() {
    let checker = "checker: {program: check.sh, protocol: testlib}";
    let dir = TestDir::with_problem(&format!("{checker}\ntests: [{{input: 1, output: 1}}]"));
    dir.write_languages_yaml(SHELL_LANGUAGE);
    dir.write("p/check.sh", "echo broken checker >&2; exit 3");
    let server = TestServer::start(dir, "p --languages sh");
    let (team, _) = WebClient::new_user(&server, "team1", "contestant");
    let (judge, _) = WebClient::new_user(&server, "judge1", "judge");
    let reply = paste(&team, "/problems/p", WRONG, &[]);
    let result = result_path(&reply);
    let page = judged_page(&team, reply);
    assert_has(&page, &["Judge error", "not your fault"]);
    assert_lacks(&page, &["broken checker", "Rejudge"]);
    assert_has(&judge.page(&result), &["broken checker"]);
}

#[test]
fn names_titles_sources_and_outputs_cannot_inject_markup() {
    let dir = contest_folder("");
    dir.write("spring/contest.yaml", "format: 1\ntitle: <x-contest>\n");
    let tests = "tests: [{input: <x-input>, output: <x-answer>, sample: true}]";
    dir.write("spring/a/problem.yaml", format!("format: 1\ntitle: <x-title>\n{tests}"));
    let server = TestServer::start(dir, "spring --languages sh");
    let (team, _) = WebClient::new_user(&server, "<x-user>", "contestant");
    let (judge, _) = WebClient::new_user(&server, "judge1", "judge");
    let source = "echo '<x-output>'; echo '</textarea><x-stderr>' >&2";
    let reply = team.upload(APPLES, &[("language", "sh")], &[("<x-file>.sh", source.as_bytes())]);
    let result = result_path(&reply);
    events(&team, &result);

    let in_full = judge.page(&result);
    assert_has(&in_full, &["x-contest", "x-title", "x-user", "x-file", "x-output", "x-stderr"]);
    let editor = result.replace("/results/", &format!("{APPLES}?from="));
    let fields = [("language", "<x-language>"), ("source", source), ("key", "\"><x-key>")];
    let mut pages = vec![in_full, team.upload(APPLES, &fields, &[]).body];
    pages.extend(["/", "/contests/spring", "/results", &result, &editor].map(|it| team.page(it)));
    for page in pages {
        assert_has(&page, &["x-contest"]);
        assert_lacks(&page, &["<x-"]);
    }
    let download = team.get(&format!("{result}/files/0"));
    assert_eq!(download.header("content-type"), Some("application/octet-stream"));
}
