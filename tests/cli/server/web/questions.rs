//! Questions, answers and announcements.

use serde_json::json;

use crate::server::contests::setup::*;
use crate::server::submitting::next_event;
use crate::support::*;

pub const QUESTIONS: &str = "/contests/spring/questions";

pub fn contestant(server: &TestServer, name: &str) -> WebClient {
    WebClient::new_user(server, name, "contestant").0
}

pub fn judge(server: &TestServer, name: &str) -> WebClient {
    WebClient::new_user(server, name, "judge").0
}

/// Asks a question, or for a judge makes an announcement.
pub fn send(client: &WebClient, problem: &str, text: &str) -> Reply {
    client.post(QUESTIONS, &[("problem", problem), ("text", text)])
}

pub fn answer(judge: &WebClient, id: u32, revision: u32, text: &str, is_public: bool) -> Reply {
    let (revision, is_public) = (revision.to_string(), is_public.to_string());
    let fields = [("text", text), ("revision", &revision), ("is_public", &is_public)];
    judge.post(&format!("{QUESTIONS}/{id}"), &fields)
}

#[track_caller]
fn assert_refused(reply: &Reply, status: u16, parts: &[&str]) {
    assert_eq!(reply.status, status, "{}", reply.body);
    for part in parts {
        assert!(reply.body.contains(part), "no {part:?} in {}", reply.body);
    }
}

#[test]
fn an_answer_reaches_only_its_asker_until_it_is_made_public_without_the_name() {
    on_sqlite_and_postgres(|database| {
        let server = contest_server(database, &starting_in(-10));
        let (asker, rival) = (contestant(&server, "team1"), contestant(&server, "team2"));
        let judge = judge(&server, "judge1");
        for _ in 0..2 {
            judge.follow(send(&judge, "", "Lunch is at noon"));
            asker.follow(send(&asker, "a", "Is <b>zero</b> allowed?"));
        }
        let page = judge.page(QUESTIONS);
        assert_eq!(page.matches("<article").count(), 2);
        assert!(page.find("allowed?").unwrap() < page.find("Lunch").unwrap());
        assert!(page.contains("team1") && !page.contains("<b>zero"));

        let quick = [("quick", "No comment."), ("text", ""), ("revision", "0")];
        judge.follow(judge.post(&format!("{QUESTIONS}/2"), &quick));
        assert!(asker.page(QUESTIONS).contains("No comment."));
        let page = rival.page(QUESTIONS);
        assert!(
            page.contains("Lunch") && !page.contains("allowed?") && !page.contains("No comment")
        );
        assert_eq!(rival.get(&format!("{QUESTIONS}/2")).status, 403);
        assert_eq!(answer(&rival, 2, 1, "Never", true).status, 403);

        judge.follow(answer(&judge, 2, 1, "It is allowed", true));
        judge.follow(answer(&judge, 1, 1, "Lunch is at noon", false));
        let page = rival.page(QUESTIONS);
        assert!(["allowed?", "It is allowed", "Corrected"].iter().all(|part| page.contains(part)));
        assert!(["team1", "judge1", "Lunch"].iter().all(|part| !page.contains(part)), "{page}");
    });
}

#[test]
fn a_second_judge_sees_the_first_answer_before_replacing_it() {
    let server = contest_server(None, &starting_in(-10));
    let asker = contestant(&server, "team1");
    let (first, second) = (judge(&server, "judge1"), judge(&server, "judge2"));
    asker.follow(send(&asker, "", "How long?"));
    for _ in 0..2 {
        first.follow(answer(&first, 1, 0, "Five hours", false));
    }
    let parts = ["another answer", "Five hours", "judge1", "Six hours", r#""revision" value="1""#];
    assert_refused(&answer(&second, 1, 0, "Six hours", false), 409, &parts);
    assert!(!asker.page(QUESTIONS).contains("Six hours"));
    second.follow(answer(&second, 1, 1, "Six hours", false));
    assert!(asker.page(QUESTIONS).contains("Six hours"));
    assert_eq!(answer(&second, 2, 0, "Six hours", false).status, 404);
}

#[test]
fn a_question_past_a_limit_comes_back_with_its_text() {
    let server = contest_server(None, &starting_in(-10));
    let asker = contestant(&server, "team1");
    let long = "é".repeat(2001);
    assert_refused(
        &send(&asker, "b", &long),
        400,
        &["the limit is 2000", &long, r#""b" selected"#],
    );
    assert_refused(&send(&asker, "", " \r\n"), 400, &["the question is empty"]);
    // A browser sends each line break as two characters.
    asker.follow(send(&asker, "", &format!("{}ab", "a\r\n".repeat(999))));
    for number in 2..=5 {
        asker.follow(send(&asker, "", &format!("Question {number}")));
    }
    assert_refused(&send(&asker, "", "One more"), 409, &["5 of your questions", "One more"]);
    let judge = judge(&server, "judge1");
    judge.follow(answer(&judge, 1, 0, "Yes", false));
    assert!(asker.follow(send(&asker, "", "One more")).contains("One more"));
}

#[test]
fn nothing_about_a_problem_shows_before_the_start() {
    let server = contest_server(None, &starting_in(10));
    let (asker, judge) = (contestant(&server, "team1"), judge(&server, "judge1"));
    judge.follow(send(&judge, "", "Welcome"));
    assert!(judge.follow(send(&judge, "a", "Pears count too")).contains("Hidden until the start"));
    for path in [QUESTIONS, "/contests/spring"] {
        let page = asker.page(path);
        assert!(page.contains("Welcome") && !page.contains("Pears") && !page.contains("Apples"));
    }
    for problem in ["a", "missing"] {
        assert_refused(&send(&asker, problem, "Is it hard?"), 400, &["no such problem"]);
    }
    change_contest(&server, &starting_in(-1));
    let page = asker.page(QUESTIONS);
    assert!(page.contains("Pears") && page.contains("A: Apples"));
}

#[test]
fn an_outsider_can_neither_read_nor_ask() {
    let server = contest_server(None, &format!("{}participants: [team1]", starting_in(-400)));
    let (outsider, judge) = (contestant(&server, "team2"), judge(&server, "judge1"));
    judge.follow(send(&judge, "", "Lunch is at noon"));
    assert_eq!(outsider.get(QUESTIONS).status, 403);
    assert_eq!(send(&outsider, "", "May I?").status, 403);
    let stranger = WebClient::anonymous(&server);
    assert_eq!(stranger.get(QUESTIONS).status, 303);
    for client in [outsider, stranger] {
        assert!(!client.page("/contests/spring").contains("Lunch"));
        let event = next_event(&mut client.with_cookies().stream("/contests/spring/events"));
        assert_eq!(event.unwrap()["data"]["news"], json!(null));
    }
}

#[test]
fn a_long_list_is_split_into_pages() {
    let server = contest_server(None, &starting_in(-10));
    let judge = judge(&server, "judge1");
    for number in 0..51 {
        assert_eq!(send(&judge, "", &format!("Notice {number}")).status, 303);
    }
    let (first, second) = (judge.page(QUESTIONS), judge.page(&format!("{QUESTIONS}?page=1")));
    assert_eq!([&first, &second].map(|page| page.matches("<article").count()), [50, 1]);
    assert!(first.contains("?page=1") && !second.contains("?page=2"));
}
