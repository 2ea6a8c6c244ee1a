//! The order of the queue, and what becomes of a judging when it is cancelled or its process ends.

use std::io::BufRead;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::site::*;
use crate::support::*;

/// Returns the ids of the judgings that a log says were started, in order.
fn order_of_starts(log: &str) -> String {
    column(&Value::Array(started_attempts(log)), "judging")
}

#[test]
fn users_take_turns_in_order_of_arrival_and_rejudging_comes_last() {
    on_each_database(|site| {
        let mut server = site.serve("-j 1");
        let tokens = ["ann", "bob", "cat"].map(|name| server.make_token(name, "contestant"));
        let first = submit(&server.client(&tokens[0]), SUM_SH);
        result_of(&server.admin(), first);
        server.stop();

        let mut server = site.serve("-j 0");
        let [ann, bob, cat] = tokens.map(|token| server.client(&token));
        let rejudge = server.admin().post("/api/v1/rejudges", &json!({"submission": first}));
        assert!(rejudge.status < 300, "{rejudge:?}");
        // These are the judgings 3 to 9, as the rejudge is 2.
        for user in [&ann, &ann, &ann, &cat, &bob, &bob, &cat] {
            submit(user, SUM_SH);
        }
        server.stop();

        let server = site.serve("-j 1");
        wait_until("all are done", || site.count("judgings WHERE state = 'done'") == 9);
        assert_eq!(order_of_starts(&server.log()), "3 6 7 4 8 9 5 2");
    });
}

#[test]
fn a_backlog_moves_on_while_others_keep_submitting_and_keeps_its_order() {
    on_each_database(|site| {
        let server = site.serve("-j 1");
        let [ann, bob] = ["ann", "bob"].map(|name| server.make_user(name, "contestant"));
        let gates = [(); 4].map(|()| Gate::new());
        // Ann has the judgings 1 to 3, and Bob never has more than one waiting.
        submit(&ann, &gates[0].solution());
        submit(&ann, &gates[1].solution());
        submit(&ann, SUM_SH);
        gates[0].wait_until_reached();
        submit(&bob, &gates[2].solution());
        gates[0].open();
        gates[2].wait_until_reached();
        submit(&bob, &gates[3].solution());
        gates[2].open();
        gates[1].wait_until_reached();
        let last = submit(&ann, SUM_SH);
        gates[1].open();
        gates[3].open();
        result_of(&ann, last);
        assert_eq!(order_of_starts(&server.log()), "1 4 2 5 3 6");
    });
}

#[test]
fn cancelling_stops_a_running_judging_and_drops_the_waiting_ones() {
    on_each_database(|site| {
        let server = site.serve("-j 1");
        let (admin, gate) = (server.admin(), Gate::new());
        submit(&admin, &gate.solution());
        let second = submit(&admin, SUM_SH);
        gate.open();
        result_of(&admin, second);

        let rejudge = admin.post("/api/v1/rejudges", &json!({"problem": "p"}));
        let id = rejudge.expect(rejudge.status)["id"].clone();
        gate.wait_until_reached();
        let cancelled = admin.post(&format!("/api/v1/rejudges/{id}/cancel"), &json!({}));
        assert!(cancelled.status < 300, "{cancelled:?}");
        assert_eq!(site.count("Jobs WHERE idempotency_key = '4'"), 0);

        assert_verdict(&result_of(&admin, submit(&admin, SUM_SH)), "AC");
        assert!(gate.waiting().is_empty());
        assert_eq!(order_of_starts(&server.log()), "1 2 3 5");
        assert_eq!(site.count("judgings WHERE state = 'cancelled' AND outcome IS NULL"), 2);
    });
}

#[test]
fn sigterm_lets_a_judging_finish_under_its_lease_and_starts_no_other() {
    on_each_database(|site| {
        let mut server = site.serve("-j 1");
        let gate = Gate::new();
        submit(&server.admin(), &gate.solution());
        let waiting = submit(&server.admin(), SUM_SH);
        gate.wait_until_reached();
        server.signal(Signal::TERM);
        wait_until("it is stopping", || server.log().contains("the worker stops"));
        let epoch = if site.postgres.is_some() {
            "extract(epoch FROM last_seen)::bigint"
        } else {
            "last_seen"
        };
        let last_heartbeat = || site.sql(&format!("SELECT {epoch} FROM Workers"));
        let before = last_heartbeat();
        wait_until("it has sent another heartbeat", || last_heartbeat() > before);
        gate.open();
        assert_eq!(server.wait(), Some(0));
        assert_eq!(site.sql("SELECT attempt FROM judgings ORDER BY id"), [1, 0]);
        assert_eq!(site.sql("SELECT id FROM judgings WHERE state = 'done'"), [1]);

        server.restart();
        assert_verdict(&result_of(&server.admin(), waiting), "AC");
        assert_eq!(order_of_starts(&server.log()), "1 2");
    });
}

#[test]
fn a_killed_server_leaves_no_program_and_its_judging_runs_again() {
    on_each_database(|site| {
        let mut server = site.serve("-j 1");
        let gate = Gate::new();
        let id = submit(&server.admin(), &gate.solution());
        gate.wait_until_reached();
        wait_until("the first test is stored", || site.count("progress") == 1);
        let killed = server.pid();
        server.kill();
        wait_until("the program has ended", || gate.waiting().is_empty());
        site.end_lease(killed);

        server.restart();
        gate.open();
        assert_verdict(&result_of(&server.admin(), id), "AC");
        assert_eq!(site.sql("SELECT attempt FROM judgings"), [2]);

        // A worker cleans up when it starts, and from time to time after that.
        server.stop();
        server.restart();
        wait_until("nothing is left over", || {
            let dead = format!("Workers WHERE id LIKE '%-{}-________/%'", killed.as_raw_nonzero());
            ["progress", "Jobs", &dead].iter().all(|table| site.count(table) == 0)
                && site.count("worker_details") == 1
        });
    });
}

#[test]
fn a_task_that_fails_three_times_is_a_judge_error_and_the_rest_go_on() {
    on_each_database(|site| {
        let mut server = site.serve("-j 0");
        let [broken, sound] = [(); 2].map(|()| submit(&server.admin(), SUM_SH));
        server.stop();
        site.sql("UPDATE judgings SET task = '{}' WHERE id = 1");

        let server = site.serve("-j 1");
        let result = result_of(&server.admin(), broken);
        assert_verdict(&result, "JE");
        assert!(result.to_string().contains("3 attempts failed"), "{result}");
        assert!(result.to_string().contains("cannot read the task"), "{result}");
        assert_verdict(&result_of(&server.admin(), sound), "AC");
        assert_eq!(site.sql("SELECT attempt FROM judgings ORDER BY id"), [3, 1]);
    });
}

#[test]
fn a_server_shows_the_tests_that_another_process_has_finished_so_far() {
    let Some(site) = Site::on_postgres() else { return };
    let server = site.serve("-j 0");
    let (_worker, gate) = (site.worker("-j 1"), Gate::new());
    let id = submit(&server.admin(), &gate.solution());
    let lines = server.admin().stream(&format!("/api/v1/submissions/{id}/events")).lines();
    let mut events = lines.filter_map(|line| Some(line.ok()?.strip_prefix("event: ")?.to_owned()));
    assert_eq!(events.next().unwrap(), "test");
    assert_eq!(site.count("judgings WHERE state = 'running'"), 1);
    gate.open();
    assert_eq!(events.collect::<Vec<_>>(), ["test", "done"]);
}
