//! During a freeze, nothing that a rival or the public can fetch depends on a frozen verdict.
//!
//! Two servers get the same users and the same submissions at the same times. The programs that are
//! submitted during the freeze are drawn separately for each.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::thread;

use chrono::{DateTime, Utc};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use regex_lite::Regex;

use super::scoreboard::{BOARD, BROKEN, ONLY_LARGE, Spring, minutes_ago};
use super::setup::{RIGHT, WRONG};
use crate::support::*;

const TEAMS: [&str; 3] = ["team1", "team2", "team3"];
const EARLY_COUNT: usize = 3;
const FROZEN_COUNT: usize = 9;

/// The contest has ended by then, but the freeze holds.
const LATE_MINUTE: i64 = 310;

/// The pages and the other addresses of a browser. Those that refuse must refuse in the same way.
const PAGES: &[&str] = &[
    "/",
    "/account",
    "/results",
    "/contests/spring",
    "/contests/spring/problems/a",
    "/contests/spring/problems/b",
    "/contests/spring/results",
    "/contests/spring/scoreboard",
    "/contests/spring/scoreboard?public=false&page=2",
    "/contests/spring/standings.csv",
    "/contests/spring/questions",
    "/contests/spring/manage",
    "/contests/spring/sources.zip",
    "/contests/spring/event-feed.ndjson",
    "/problems/a",
    "/jury",
    "/jury/accounts",
    "/jury/problems",
    "/jury/queue",
    "/jury/rejudges",
];

/// The team, the problem, and the program that each of the two servers gets.
type Draw = (&'static str, &'static str, [&'static str; 2]);

/// Each reply, by who asked for what.
type Replies = BTreeMap<String, String>;

struct World {
    spring: Spring,
    /// The public and a rival.
    outsiders: [(&'static str, WebClient, TestClient); 2],
}

impl World {
    /// `side` says which program of each draw this server gets.
    fn new(start: DateTime<Utc>, scoring: &str, draws: &[Draw], side: usize) -> Self {
        let spring = Spring::new(None, start, &format!("scoring: {scoring}\nfreeze: 1h"));
        let server = &spring.server;
        for team in TEAMS {
            server.make_user(team, "contestant");
        }
        let (browser, client) = WebClient::new_user(server, "rival", "contestant");
        for (index, &(team, problem, sources)) in draws.iter().enumerate() {
            let (minute, source) = match index.checked_sub(EARLY_COUNT) {
                None => (239, sources[0]),
                Some(minutes_frozen) => (240 + minutes_frozen as i64, sources[side]),
            };
            spring.submit(team, problem, minute, source);
            // This way the standings are updated step by step, and not made once at the end.
            client.get(BOARD).expect(200);
        }
        let public = ("public", WebClient::anonymous(server), server.anonymous());
        Self { outsiders: [public, ("rival", browser, client)], spring }
    }

    fn fetch_everything(&self) -> Replies {
        let mut replies = Replies::new();
        let api_paths = self.api_paths();
        for (who, browser, client) in &self.outsiders {
            for path in &api_paths {
                replies.insert(format!("{who} {path}"), without_clocks(client.get(path)));
            }
            let results = submission_ids()
                .flat_map(|id| [format!("/results/{id}"), format!("/results/{id}/events")]);
            for path in PAGES.iter().map(|&path| path.to_owned()).chain(results) {
                replies.insert(format!("{who} {path}"), without_clocks(browser.get(&path)));
            }
            let events = browser.with_cookies().stream("/contests/spring/events");
            let mut lines = events.lines().map(Result::unwrap);
            let first_event = lines.find(|line| line.starts_with("data:")).unwrap();
            replies.insert(format!("{who} events"), first_event);
        }
        replies
    }

    /// Returns every path that the API describes for GET, so that a new route is covered at once.
    fn api_paths(&self) -> Vec<String> {
        let document = self.spring.server.anonymous().get("/openapi.json").expect(200);
        let mut paths = TEAMS.map(|team| format!("/api/v1/submissions?user={team}")).to_vec();
        paths.push("/api/v1/submissions?contest=spring".into());
        for pattern in field_names(&document["paths"]) {
            let ids = match pattern.split('/').nth(3) {
                _ if document["paths"][pattern].get("get").is_none() => continue,
                Some("contests") => vec!["spring".into()],
                Some("problems") => vec!["a".into(), "spring%2Fb".into()],
                _ => submission_ids().collect(),
            };
            paths.extend(ids.iter().map(|id| pattern.replace("{id}", id)));
        }
        paths.dedup();
        paths
    }

    fn jury_board(&self) -> String {
        self.spring.server.admin().get(BOARD).body
    }

    fn thaw(&self) {
        let server = &self.spring.server;
        let admin = WebClient::sign_in(server, "admin", text(&server.greeting["admin_password"]));
        admin.follow(admin.post("/contests/spring/manage?action=lift-freeze", &[]));
    }
}

fn submission_ids() -> impl Iterator<Item = String> {
    (1..=EARLY_COUNT + FROZEN_COUNT).map(|id| id.to_string())
}

/// Returns the status, the headers and the body, without clock values and the tokens of forms.
fn without_clocks(reply: Reply) -> String {
    let varying = [
        r#""date": "[^"]*""#,
        r#""created_at":"[^"]*""#,
        r#"data-now="\d+""#,
        r#"role="timer"[^<]*"#,
        // A draft is named after its user's id and the time at which the account was made.
        r#"data-draft="\d+ \d+"#,
        r#""(form_token|key)" value="[^"]*""#,
    ];
    let whole = format!("{} {:?}\n{}", reply.status, reply.headers, reply.body);
    Regex::new(&varying.join("|")).unwrap().replace_all(&whole, "").into_owned()
}

fn check_freeze(scoring: &str, minute: i64, draws: &[Draw]) {
    let start = minutes_ago(minute);
    let [(one, seen_in_one), (other, seen_in_other)] = thread::scope(|scope| {
        let run = |side| {
            scope.spawn(move || {
                let world = World::new(start, scoring, draws, side);
                let replies = world.fetch_everything();
                (world, replies)
            })
        };
        [0, 1].map(run).map(|thread| thread.join().unwrap())
    });
    for (request, reply) in &seen_in_one {
        let other_reply = &seen_in_other[request];
        let first_difference = reply.lines().zip(other_reply.lines()).find(|(a, b)| a != b);
        assert!(reply == other_reply, "{request}: {first_difference:?}");
    }
    assert!(seen_in_one[&format!("public {BOARD}")].contains(r#"{"frozen":true"#));
    assert!(seen_in_one["rival /contests/spring/problems/a"].starts_with("200"));
    assert_ne!(one.jury_board(), other.jury_board());

    if minute == LATE_MINUTE {
        for world in [one, other] {
            world.thaw();
            assert_eq!(world.spring.server.anonymous().get(BOARD).body, world.jury_board());
        }
    }
}

fn for_random_submissions(seed: u64, check: impl Fn(&[Draw])) {
    let source = || select(vec![RIGHT, WRONG, ONLY_LARGE, BROKEN, "exit 1"]);
    let draw = (select(TEAMS.to_vec()), select(vec!["a", "b"]), [source(), source()]);
    let mut runner = TestRunner::new(Config {
        // Each case starts two servers.
        cases: std::env::var("PROPTEST_CASES").map_or(1, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(seed),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    });
    let outcome = runner.run(&vec(draw, EARLY_COUNT + FROZEN_COUNT), |draws| {
        check(&draws);
        Ok::<_, TestCaseError>(())
    });
    outcome.unwrap();
}

#[test]
fn a_running_icpc_contest_shows_outsiders_nothing_of_frozen_verdicts() {
    for_random_submissions(1, |draws| check_freeze("icpc", 270, draws));
}

#[test]
fn a_running_ioi_contest_shows_outsiders_nothing_of_frozen_scores() {
    for_random_submissions(2, |draws| check_freeze("ioi", 270, draws));
}

#[test]
fn a_finished_contest_shows_outsiders_nothing_of_frozen_verdicts_until_the_thaw() {
    for_random_submissions(3, |draws| check_freeze("icpc", LATE_MINUTE, draws));
}
