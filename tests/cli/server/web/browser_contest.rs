//! A whole contest in Chromium, with an organiser and two contestants.
//!
//! One test goes through the steps in order, since each needs what the earlier ones have left. A page
//! that must change by itself is marked first, so that a reload would be noticed.

use std::net::TcpListener;
use std::sync::Arc;

use chrono::{DateTime, FixedOffset, SubsecRound, TimeDelta};
use serde_json::json;

use crate::server::contests::setup::*;
use crate::support::*;

const CONTEST: &str = "/contests/spring";
const PROBLEM_B: &str = "/contests/spring/problems/b";
const SCOREBOARD: &str = "/contests/spring/scoreboard";
const QUESTIONS: &str = "/contests/spring/questions";
const MANAGE: &str = "/contests/spring/manage";

struct Scene {
    organiser: Browser,
    team1: Browser,
    team2: Browser,
    team1_password: String,
    server: TestServer,
    port: u16,
}

#[test]
fn an_organiser_and_two_contestants_go_through_a_contest() {
    needs!("chromium");
    let mut scene = Scene::with_accounts();
    scene.start_the_contest();
    scene.read_a_problem_and_try_its_samples();
    scene.learn_of_a_corrected_statement();
    scene.keep_a_draft_that_another_would_replace();
    scene.warn_of_a_draft_that_cannot_be_stored();
    scene.keep_the_language_of_the_text_while_a_file_is_chosen();
    scene.keep_a_draft_across_a_reload_and_a_new_session();
    scene.submit_once_despite_a_lost_reply_and_a_double_click();
    scene.ask_and_answer();
    scene.upload_across_a_restart();
    scene.correct_a_problem_and_rejudge();
    scene.extend_the_contest();
    let freeze = scene.after_the_latest_submission();
    scene.set_times(freeze, freeze + TimeDelta::hours(1));
    scene.submit_by_keyboard_during_the_freeze();
    scene.set_times(freeze, scene.after_the_latest_submission());
    scene.lift_the_freeze();
    scene.look_at_the_other_pages();
}

/// Returns a free port below those that the system hands out, so that nothing else takes it while the
/// server is down.
fn free_port() -> u16 {
    let first = 20_000 + (std::process::id() % 10_000) as u16;
    (first..32_000).find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

fn serve(dir: Arc<TestDir>, port: u16, slots: u32) -> TestServer {
    TestServer::start(dir, &format!("spring --languages sh --listen 127.0.0.1:{port} -j{slots}"))
}

/// Opens a page, and marks it so that `expect_live` can tell that it has not been loaded again.
fn watch(browser: &mut Browser, page: &str) {
    browser.visit(page);
    browser.evaluate("window.isWatched = true");
}

#[track_caller]
fn expect_live(browser: &mut Browser, selector: &str, text: &str) {
    browser.wait_for_text(selector, text);
    assert_eq!(browser.evaluate("window.isWatched"), true, "the page was loaded again");
}

/// Waits until the scoreboard has these names and numbers of solved problems, in this order.
#[track_caller]
fn expect_standings(browser: &mut Browser, expected: &str) {
    browser.wait_for(&format!(
        "window.isWatched && $$('.board tbody tr')
            .map((row) => row.querySelector('bdi').innerText + ' ' + row.querySelectorAll('.solved').length)
            .join(', ') === {}",
        json!(expected)
    ));
}

impl Scene {
    fn with_accounts() -> Self {
        let port = free_port();
        let server = serve(contest_folder(&starting_in(30)).into(), port, 1);
        let mut organiser = Browser::for_server(&server);
        organiser.visit("/jury/accounts");
        organiser.assert_fits_screens("sign-in");
        organiser.sign_in("admin", text(&server.greeting["admin_password"]));
        organiser.follow("a", "New accounts");
        organiser.type_into("[name=names]", "team1\nteam2");
        organiser.assert_fits_screens("new-accounts");
        organiser.follow("button", "Make the accounts");
        organiser.assert_fits_screens("passwords");
        let passwords = organiser.texts(".slips code");

        let [mut team1, team2] = [0, 1].map(|index| {
            let mut team = organiser.for_another_person();
            team.visit(CONTEST);
            team.follow("main a", "Sign in");
            team.sign_in(&format!("team{}", index + 1), &passwords[index]);
            team
        });
        team1.set_time_zone("Asia/Kathmandu");
        Self { organiser, team1, team2, team1_password: passwords[0].clone(), server, port }
    }

    /// Returns the first whole second after the latest submission.
    fn after_the_latest_submission(&self) -> DateTime<FixedOffset> {
        let list = self.server.admin().get("/api/v1/submissions").expect(200);
        let time = DateTime::parse_from_rfc3339(text(&list["items"][0]["submitted_at"])).unwrap();
        time.trunc_subsecs(0) + TimeDelta::seconds(1)
    }

    /// Makes the contest freeze and end at these times, once it has been extended by an hour.
    fn set_times(&mut self, freeze: DateTime<FixedOffset>, end: DateTime<FixedOffset>) {
        let (start, seconds) = (minutes_from_now(-120), (end - freeze).num_seconds());
        let end = (end - TimeDelta::hours(1)).to_rfc3339();
        write_contest(&self.server.dir, &format!("start: {start}\nend: {end}\nfreeze: {seconds}s"));
        self.reload_the_files();
    }

    fn reload_the_files(&mut self) {
        self.organiser.visit("/jury/problems");
        self.organiser.follow("button", "Reload from the files");
        self.organiser.wait_for("!$('[data-refresh-every]')");
    }

    fn start_the_contest(&mut self) {
        let team = &mut self.team1;
        watch(team, CONTEST);
        team.assert_fits_screens("countdown");
        assert!(!team.text("main").contains("Apples"));
        let first = team.text(".countdown [role=timer]");
        team.wait_for(&format!("$('.countdown [role=timer]').innerText < {}", json!(first)));
        // Nepal is 5:45 ahead of UTC.
        let start = DateTime::parse_from_rfc3339(text(&team.evaluate("$('time').dateTime")));
        let local = start.unwrap() + TimeDelta::minutes(5 * 60 + 45);
        assert!(team.text("time").contains(&local.format(":%M").to_string()));

        write_contest(&self.server.dir, &format!("{}freeze: 1h", starting_in(-10)));
        self.reload_the_files();
        expect_live(&mut self.team1, ".problem-list", "Apples");
        expect_live(&mut self.team1, ".clock", "Ends in");
    }

    fn read_a_problem_and_try_its_samples(&mut self) {
        let team = &mut self.team1;
        team.follow(".problem-list a", "Apples");
        assert!(team.text("article").contains("Count the Apples."));
        team.click("article button", "Copy");
        wait_until("the sample is copied", || {
            text(&team.evaluate("navigator.clipboard.readText()")).trim() == "1 2"
        });

        team.type_into("#source", "echo 4");
        team.click("button", "Try the samples");
        team.wait_for_text("#trial .diff .got", "4");
        team.assert_fits_screens("problem");
    }

    fn learn_of_a_corrected_statement(&mut self) {
        assert!(self.team1.texts("#changed").is_empty());
        self.server.dir.write("spring/a/statement.md", "Count the Apples. Some are green.");
        self.reload_the_files();
        let team = &mut self.team1;
        team.wait_for_text("#changed", "This problem has changed");
        team.assert_fits_screens("changed-problem");
        team.follow("#changed a", "Load");
        assert!(team.text("article").contains("Some are green."));
    }

    fn keep_a_draft_that_another_would_replace(&mut self) {
        let team = &mut self.team1;
        let bring_back = |team: &mut Browser| {
            team.click("#swap-draft", "Bring it back");
            team.evaluate("$('#source').value")
        };
        team.type_into("#source", "first draft");
        team.navigate(|team| drop(team.evaluate("setTimeout(() => location.search = 'from=1')")));
        assert_eq!(team.evaluate("$('#source').value"), "echo 4");
        team.type_into("#source", "edited");
        // This is what another tab would do.
        team.evaluate(
            "localStorage.setItem(`ojudge draft ${$('#submit').dataset.draft}`,
                JSON.stringify({source: 'other tab', language: 'sh'}))",
        );
        team.type_text(" again");
        team.reload();
        assert_eq!(team.evaluate("$('#source').value"), "edited again");
        team.assert_fits_screens("other-draft");
        for expected in ["other tab", "first draft", "edited again"] {
            assert_eq!(bring_back(team), expected);
        }
        team.click("#discard-draft", "Discard");
        team.click("#discard-draft", "Discard");
        assert!(team.texts("#other-draft").is_empty());
    }

    fn warn_of_a_draft_that_cannot_be_stored(&mut self) {
        let team = &mut self.team1;
        let asks_before_leaving = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))";
        team.evaluate(
            "window.setItem = Storage.prototype.setItem;
            Storage.prototype.setItem = () => { throw new Error('full'); }",
        );
        team.type_into("#source", "not stored");
        assert!(team.text("#unsaved").contains("cannot keep your draft"));
        assert_eq!(team.evaluate(asks_before_leaving), true);
        team.evaluate("Storage.prototype.setItem = window.setItem");
        team.type_into("#source", "stored");
        assert!(team.texts("#unsaved").is_empty());
        assert_eq!(team.evaluate(asks_before_leaving), false);
    }

    fn keep_the_language_of_the_text_while_a_file_is_chosen(&mut self) {
        let team = &mut self.team1;
        // The server offers only one language.
        team.evaluate(
            "const option = new Option('Python', 'python');
            option.dataset.extensions = 'py';
            $('[name=language]').add(option)",
        );
        self.server.dir.write("a.py", "print(3)");
        team.choose_file("[name=files]", &self.server.dir.path("a.py"));
        team.wait_for("$('[name=language]').value === 'python'");
        team.evaluate("$('[name=language]').dispatchEvent(new Event('input', {bubbles: true}))");
        let stored =
            "JSON.parse(localStorage[`ojudge draft ${$('#submit').dataset.draft}`]).language";
        assert_eq!(team.evaluate(stored), "sh");
        team.click(".chosen-files button", "Use the editor instead");
        assert_eq!(team.evaluate("$('[name=language]').value"), "sh");
    }

    fn keep_a_draft_across_a_reload_and_a_new_session(&mut self) {
        let team = &mut self.team1;
        team.type_into("#source", RIGHT);
        team.reload();
        assert_eq!(team.evaluate("$('#source').value"), RIGHT);

        team.evaluate("fetch('/sign-out', {method: 'POST', body: new URLSearchParams(new FormData($('.top form')))})");
        team.wait_for_text("#connection", "You are signed out");
        assert!(team.text("article").contains("Count the Apples."));
        team.click("#send", "Submit");
        team.wait_for_text("#signed-out", "nothing was submitted");
        team.follow("#signed-out a", "Sign in again");
        team.sign_in("team1", &self.team1_password);
        assert_eq!(team.evaluate("$('#source').value"), RIGHT);
    }

    fn submit_once_despite_a_lost_reply_and_a_double_click(&mut self) {
        watch(&mut self.team2, SCOREBOARD);
        expect_standings(&mut self.team2, "team1 0, team2 0");
        let team = &mut self.team1;
        team.evaluate(
            "const send = fetch;
            window.fetch = async (...request) => { await send(...request); throw new Error('lost'); }",
        );
        team.click("#send", "Submit");
        team.wait_for_text("#refusal", "The server did not answer");
        team.reload();
        team.navigate(|team| team.click_repeatedly("#send", "Submit", 2));
        team.wait_for_text(".verdict", "Accepted");
        team.assert_fits_screens("result");
        assert_eq!(team.evaluate("Object.keys(localStorage).join().includes('ojudge key')"), false);
        team.follow(".tabs a", "My submissions");
        // The other one is the trial on the samples.
        assert_eq!(team.texts(".submissions tbody .badge"), ["AC", "WA"]);
        team.assert_fits_screens("results");
        expect_standings(&mut self.team2, "team1 1, team2 0");
    }

    fn ask_and_answer(&mut self) {
        let Self { organiser, team1, team2, .. } = self;
        let ask = |team: &mut Browser, question| {
            team.visit(QUESTIONS);
            team.choose("[name=problem]", "b");
            team.type_into("[name=text]", question);
            team.follow("button", "Ask");
            assert_eq!(team.evaluate("$('[name=text]').value"), "");
        };
        watch(organiser, MANAGE);
        ask(team1, "Can a be <0?");
        watch(team1, PROBLEM_B);
        team1.type_into("#source", "echo");
        expect_live(organiser, "#news", "Can a be <0?");

        organiser.follow("#news a", "Read");
        organiser.type_into("#question-1 textarea", "It is");
        ask(team2, "Is b hard?");
        watch(team2, CONTEST);
        organiser.wait_for_text("#question-2", "Is b hard?");
        organiser.type_text(" never negative.");
        organiser.assert_fits_screens("questions-of-judge");
        organiser.follow("#question-2 button", "No comment");
        organiser.follow("#question-1 button", "Answer");
        expect_live(team1, "#news", "It is never negative.");
        team1.wait_for(
            "document.title.startsWith('(1) ') && $('.tabs [data-count=\"1\"]') !== null",
        );
        team1.type_text(" 3");
        assert_eq!(team1.evaluate("$('#source').value"), "echo 3");
        team1.assert_fits_screens("banner");
        team1.click("#news button", "Dismiss");
        assert!(team1.texts("#news *").is_empty());

        organiser.type_into("[data-draft=new] textarea", "Lunch is at noon.");
        organiser.follow("button", "Announce");
        expect_live(team1, "#news", "Lunch is at noon.");
        expect_live(team2, "#announcements", "Lunch is at noon.");
        team2.assert_fits_screens("contest");
        for (team, answer) in [(team1, "It is never negative."), (team2, "No comment.")] {
            team.follow("#news a", "Read");
            team.wait_for("$$('.question.unread').length === 2 && !document.title.startsWith('(')");
            assert_eq!(team.texts(".answer p"), ["Lunch is at noon.", answer]);
            team.assert_fits_screens("questions");
        }
    }

    /// The submission is made while the server judges nothing, so its verdict must come live.
    fn upload_across_a_restart(&mut self) {
        watch(&mut self.team1, SCOREBOARD);
        self.organiser.allow_failed_connections(true);
        self.server.kill();
        self.server = serve(self.server.dir.clone(), self.port, 0);
        let team = &mut self.team2;
        self.server.dir.write("b.sh", WRONG);
        team.visit(PROBLEM_B);
        team.choose_file("[name=files]", &self.server.dir.path("b.sh"));
        team.follow("#send", "Submit");
        team.evaluate("window.isWatched = true");
        assert_eq!(team.texts("#result[data-pending]").len(), 1);

        self.server.stop();
        expect_live(team, "#connection", "Reconnecting");
        self.server = serve(self.server.dir.clone(), self.port, 1);
        expect_live(team, ".verdict", "Wrong answer");
        for browser in [&mut self.organiser, &mut self.team1, &mut self.team2] {
            browser.wait_for("$('#connection').dataset.state === 'connected'");
        }
        self.organiser.allow_failed_connections(false);
    }

    fn correct_a_problem_and_rejudge(&mut self) {
        let tests = "[{input: 1 2, output: 3, sample: true}, {input: 2 1, output: 3}]";
        let problem = format!("format: 1\ntitle: Bananas\nlimits: {{time: 60s}}\ntests: {tests}");
        self.server.dir.write("spring/b/problem.yaml", problem);
        watch(&mut self.team2, "/contests/spring/results");
        self.reload_the_files();
        let organiser = &mut self.organiser;
        organiser.assert_fits_screens("jury-problems");
        organiser.follow("button[value='spring/b']", "Preview");
        organiser.wait_for_text("#rejudge", "Applying it changes 1");
        assert_eq!(organiser.texts("tbody .badge"), ["WA", "AC"]);
        organiser.assert_fits_screens("rejudge");
        expect_standings(&mut self.team1, "team1 1, team2 0");

        organiser.follow("button", "Apply");
        expect_live(&mut self.team2, ".submissions .badge", "AC");
        expect_standings(&mut self.team1, "team1 1, team2 1");
    }

    fn extend_the_contest(&mut self) {
        let organiser = &mut self.organiser;
        organiser.visit(MANAGE);
        organiser.type_into("[name=change]", "1h");
        organiser.follow("button", "Extend");
        organiser.assert_fits_screens("manage");
        expect_live(&mut self.team1, ".clock", "Ends in 5:");
    }

    fn submit_by_keyboard_during_the_freeze(&mut self) {
        expect_live(&mut self.team1, "main", "frozen");
        let team = &mut self.team2;
        team.visit(CONTEST);
        team.tab_to(".problem-list a");
        team.navigate(Browser::press_enter);
        team.tab_to("#source");
        team.type_text(RIGHT);
        team.press_escape();
        team.tab_to("#send");
        team.navigate(Browser::press_enter);
        team.wait_for_text(".verdict", "Accepted");

        watch(&mut self.organiser, SCOREBOARD);
        expect_standings(&mut self.organiser, "team2 2, team1 1");
        self.team1.wait_for("$('.board .pending') !== null");
        expect_standings(&mut self.team1, "team1 1, team2 1");
        self.team1.assert_fits_screens("scoreboard");
    }

    fn lift_the_freeze(&mut self) {
        expect_live(&mut self.team1, ".clock", "Finished");
        assert!(self.team1.text("main").contains("frozen"));

        self.organiser.visit(MANAGE);
        self.organiser.follow("button", "Lift the freeze");
        expect_standings(&mut self.team1, "team2 2, team1 1");
    }

    fn look_at_the_other_pages(&mut self) {
        for page in
            ["", "account", "jury", "jury/queue", "jury/rejudges", "jury/accounts", "results/2"]
        {
            self.organiser.visit(page);
            self.organiser.assert_fits_screens(&format!("organiser-{}", page.replace('/', "-")));
        }
    }
}
