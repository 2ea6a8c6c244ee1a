//! `ojudge worker`: what it needs, what it refuses, and how it gets over faults.

use std::fs;
use std::path::Path;

use rustix::process::Signal;

use super::site::*;
use crate::support::*;

const PASSWORD: &str = "a-password-that-must-stay-secret";

/// Copies the shell, and writes a `languages.yaml` in `NAME-config` that uses the copy, which it returns.
fn with_own_shell(site: &Site, name: &str) -> std::path::PathBuf {
    let shell = site.dir.path(&format!("{name}/bin/shell"));
    fs::create_dir_all(shell.parent().unwrap()).unwrap();
    fs::copy("/bin/sh", &shell).unwrap();
    let yaml = SHELL_LANGUAGE.replace("tools: [sh]", &format!("tools: ['{}']", shell.display()));
    site.dir.write(&format!("{name}-config/ojudge/languages.yaml"), yaml);
    shell
}

fn worker_with_config(site: &Site, folder: &str) -> std::process::Command {
    let mut command = site.worker_command("-j 1");
    command.env("XDG_CONFIG_HOME", site.dir.path(folder));
    command
}

#[test]
fn a_password_in_the_flag_is_refused_and_a_bad_url_is_never_quoted() {
    let dir = TestDir::new();
    let cases = [
        (format!("postgres://ojudge:{PASSWORD}@127.0.0.1:0/ojudge"), "must not hold a password"),
        (format!("postgres://127.0.0.1:0/ojudge?password={PASSWORD}"), "must not hold a password"),
        (format!("postgres://127.0.0.1:0/x?pass%77ord={PASSWORD}"), "must not hold a password"),
        (format!("postgres://127.0.0.1:0/{PASSWORD}@127.0.0.1/x"), "is not the URL"),
        (format!("mysql://ojudge:{PASSWORD}@127.0.0.1:0/ojudge"), "is not the URL"),
        (format!("host=127.0.0.1 password={PASSWORD}"), "is not the URL"),
    ];
    for (url, message) in cases {
        let output = dir.ojudge(&format!("worker --json --database '{url}'")).assert_exit(2);
        assert!(!format!("{output:?}").contains(PASSWORD), "{output:?}");
        output.assert_prints(message);
    }
}

#[test]
fn a_worker_says_why_it_cannot_start() {
    let Some(site) = Site::on_postgres() else { return };
    let refusal = |command: &mut std::process::Command, code| capture(command).assert_exit(code);
    refusal(site.worker_command("").env_remove("OJUDGE_DATABASE"), 2)
        .assert_prints("needs a database");
    refusal(&mut site.worker_command("--sandbox none"), 2).assert_prints("`--sandbox none`");

    site.serve("-j 0").stop();
    refusal(&mut worker_with_config(&site, "nothing"), 3)
        .assert_prints("lacks the offered language `sh`");
    let other = SHELL_LANGUAGE.replace("processes: 8", "processes: 9");
    site.dir.write("other/ojudge/languages.yaml", other);
    refusal(&mut worker_with_config(&site, "other"), 3)
        .assert_prints("`sh` is defined differently on this machine, in `processes`");

    site.postgres().stop();
    refusal(&mut site.worker_command(""), 3).assert_prints("cannot connect to the database");
}

#[test]
fn the_documented_role_can_judge_but_cannot_read_accounts_and_its_password_stays_secret() {
    let Some(site) = Site::on_postgres() else { return };
    let server = site.serve("-j 0");
    let page = fs::read_to_string(Path::new(CHECKOUT).join("docs/workers.md")).unwrap();
    let grants = page.split("```sql\n").nth(1).unwrap().split("```").next().unwrap();
    site.postgres().sql(&grants.replace("CHOOSE-A-PASSWORD", PASSWORD));

    let url = site.postgres().url_for(&format!("ojudge_worker:{PASSWORD}"));
    let mut command = site.worker_command("-j 1");
    // sqlx would log the value of a parameter that it does not know.
    command.env("OJUDGE_DATABASE", format!("{url}?passwrd={PASSWORD}"));
    let mut worker = TestWorker::start(&site.dir, command);
    let gate = Gate::new();
    let id = submit(&server.admin(), &gate.solution());
    wait_until("the first test is stored", || site.count("progress") == 1);
    gate.open();
    assert_verdict(&result_of(&server.admin(), id), "AC");

    // The solution is right only if it finds the worker's URL nowhere.
    let pid = worker.pid().as_raw_nonzero();
    let search = format!("{{ env; cat /proc/{pid}/environ /proc/$PPID/environ; }} 2> /dev/null");
    let solution = format!("read a b; {search} | grep -q postgres: || echo $((a + b))");
    assert_verdict(&result_of(&server.admin(), submit(&server.admin(), &solution)), "AC");

    worker.signal(Signal::TERM);
    assert_eq!(worker.wait(), Some(0));
    assert!(!site.postgres().log().contains("permission denied"), "{}", site.postgres().log());
    assert!(!worker.log().contains(PASSWORD));
    for table in ["users", "tokens", "submissions"] {
        let read = site.postgres().try_sql(&format!("SET ROLE ojudge_worker; TABLE {table}"));
        assert!(read.unwrap_err().contains("permission denied"));
    }

    let wrong = site.postgres().url_for(&format!("ojudge_worker:{PASSWORD}x"));
    let output = capture(site.worker_command("").env("OJUDGE_DATABASE", wrong)).assert_exit(3);
    assert!(!output.assert_prints("authentication failed").stderr.contains(PASSWORD));
}

#[test]
fn the_late_result_of_a_paused_worker_is_ignored() {
    let Some(site) = Site::on_postgres() else { return };
    let server = site.serve("-j 0");
    let (paused, gate) = (site.worker("-j 1"), Gate::new());
    let id = submit(&server.admin(), &gate.solution());
    gate.wait_until_reached();
    paused.signal(Signal::STOP);
    gate.open();
    wait_until("the program has ended", || gate.waiting().is_empty());
    site.end_lease(paused.pid());

    let _other = site.worker("-j 1");
    gate.wait_until_reached();
    paused.signal(Signal::CONT);
    wait_until("the first attempt has ended", || {
        site.count("judgings WHERE excused_attempts = 1") == 1
    });
    assert_eq!(site.count("judgings WHERE state = 'running' AND outcome IS NULL"), 1);
    gate.open();
    assert_verdict(&result_of(&server.admin(), id), "AC");
    assert_eq!(site.sql("SELECT attempt FROM judgings"), [2]);
    assert!(!paused.log().contains("a judging is done"));
}

#[test]
fn a_result_waits_through_an_outage_of_the_database_and_costs_no_attempt() {
    let Some(site) = Site::on_postgres() else { return };
    let server = site.serve("-j 0");
    let (worker, gate) = (site.worker("-j 2"), Gate::new());
    let id = submit(&server.admin(), &gate.solution());
    gate.wait_until_reached();
    // The start of an attempt does not wait for the disk, so the crash could undo it.
    site.sql("CHECKPOINT");
    site.postgres().crash();
    gate.open();
    wait_until("the program has ended", || gate.waiting().is_empty());
    site.postgres().resume();
    assert_verdict(&result_of(&server.admin(), id), "AC");
    site.postgres().restart();
    assert_verdict(&result_of(&server.admin(), submit(&server.admin(), SUM_SH)), "AC");
    assert_eq!(started_attempts(&worker.log()).len(), 2);
    let listeners = "pg_stat_activity WHERE query LIKE 'LISTEN%' OR query = 'SELECT 1'";
    wait_until("both processes listen again", || site.count(listeners) == 2);
}

#[test]
fn a_judging_that_kills_its_worker_is_a_judge_error_and_its_neighbour_is_not() {
    let Some(site) = Site::on_postgres() else { return };
    let server = site.serve("-j 0");
    let (killer, innocent) = (Gate::new(), Gate::new());
    let ids = [&killer, &innocent].map(|gate| submit(&server.admin(), &gate.solution()));
    let mut worker = site.worker("-j 2");
    for attempt in 1..=3 {
        if attempt < 3 {
            killer.wait_until_reached();
            innocent.wait_until_reached();
        } else {
            // Either of them may have the worker to itself first.
            wait_until("the killer is running", || {
                innocent.open_if_reached();
                !killer.waiting().is_empty()
            });
            assert_eq!(site.count("judgings WHERE attempt = 3 AND state = 'running'"), 1);
        }
        let killed = worker.pid();
        drop(worker);
        wait_until("its programs have ended", || {
            killer.waiting().is_empty() && innocent.waiting().is_empty()
        });
        site.end_lease(killed);
        worker = site.worker("-j 2");
    }
    wait_until("both are done", || {
        innocent.open_if_reached();
        site.count("judgings WHERE state = 'done'") == 2
    });
    let results = ids.map(|id| result_of(&server.admin(), id));
    assert_verdict(&results[0], "JE");
    assert!(results[0].to_string().contains("its worker died"), "{}", results[0]);
    assert_verdict(&results[1], "AC");
}

#[test]
fn a_worker_whose_disk_fails_takes_nothing_until_it_works_again() {
    let Some(site) = Site::on_postgres() else { return };
    let server = site.serve("-j 0");
    let mut command = site.worker_command("-j 2");
    let cache = site.dir.path("worker-cache");
    command.env("OJUDGE_CACHE", &cache);
    let worker = TestWorker::start(&site.dir, command);
    fs::rename(&cache, site.dir.path("elsewhere")).unwrap();
    fs::write(&cache, "").unwrap();

    let ids = [(); 4].map(|()| submit(&server.admin(), SUM_SH));
    worker.wait_for_log("takes no judgings until this is put right");
    wait_until("it says why", || {
        server.admin().get("/api/v1/workers").body.contains("cannot write in")
    });
    assert_eq!(site.count("judgings WHERE state <> 'queued' OR attempt > excused_attempts"), 0);

    fs::remove_file(&cache).unwrap();
    fs::rename(site.dir.path("elsewhere"), &cache).unwrap();
    for id in ids {
        assert_verdict(&result_of(&server.admin(), id), "AC");
    }
}

#[test]
fn a_worker_that_fails_everything_leaves_the_next_attempt_to_another() {
    let Some(site) = Site::on_postgres() else { return };
    let server = site.serve("-j 0");
    let (_sound, gate) = (site.worker("-j 1"), Gate::new());
    submit(&server.admin(), &gate.solution());
    gate.wait_until_reached();
    let shell = with_own_shell(&site, "broken");
    let broken = TestWorker::start(&site.dir, worker_with_config(&site, "broken-config"));
    fs::remove_file(shell).unwrap();

    let id = submit(&server.admin(), SUM_SH);
    wait_until("the broken worker has had the job four times", || {
        site.count("Jobs WHERE attempts >= 4") == 1
    });
    assert_eq!(started_attempts(&broken.log()).len(), 1);
    assert_eq!(site.count("Jobs WHERE run_at > '2000-01-01'"), 1, "the job is not postponed");
    gate.open();
    assert_verdict(&result_of(&server.admin(), id), "AC");
}

#[test]
fn a_worker_waits_while_a_language_that_it_lacks_is_offered() {
    let Some(site) = Site::on_postgres() else { return };
    site.serve("-j 0").stop();
    let worker = site.worker("-j 1");
    let more =
        format!("{SHELL_LANGUAGE}  rare: {{extensions: [rare], tools: [no-such-tool], run: [x]}}");
    site.dir.write_languages_yaml(&more);
    let mut server = site.serve("-j 0 --languages sh,rare");
    let id = submit(&server.admin(), SUM_SH);
    worker.wait_for_log("lacks the offered language `rare`");
    assert_eq!(site.sql("SELECT attempt FROM judgings"), [0]);
    server.stop();

    let server = site.serve("-j 0");
    assert_verdict(&result_of(&server.admin(), id), "AC");
}

#[test]
fn a_server_without_toolchains_must_be_told_what_to_offer_once() {
    let site = Site::on_sqlite();
    let serve = |arguments: &str| {
        let mut command = TestServer::command(&site.dir, arguments);
        command.env("PATH", site.dir.path("nothing"));
        command
    };
    capture(&mut serve("p -j 0")).assert_exit(2).assert_prints("--languages");
    capture(&mut serve("p -j 0 --languages cobol"))
        .assert_exit(2)
        .assert_prints("unknown language");
    capture(&mut serve("p -j 1 --languages c"))
        .assert_exit(3)
        .assert_prints("lacks the offered language `c`");
    for arguments in ["p -j 0 --languages python,c", "p -j 0"] {
        let server = TestServer::start_command(site.dir.clone(), serve(arguments));
        assert!(server.log().contains(r#""languages":"c,python""#), "{}", server.log());
    }
}

#[test]
fn after_an_upgrade_an_old_worker_finishes_its_judging_and_takes_no_other() {
    let Some(site) = Site::on_postgres() else { return };
    let mut server = site.serve("-j 0");
    let gate = Gate::new();
    submit(&server.admin(), &gate.solution());
    submit(&server.admin(), SUM_SH);
    let mut worker = site.worker("-j 1");
    gate.wait_until_reached();
    site.sql("INSERT INTO ojudge_migrations VALUES (999, 'later', now(), true, '', 0)");
    gate.open();
    assert_eq!(worker.wait(), Some(2));
    assert!(worker.log().contains("from a later release"));
    assert_eq!(site.count("judgings WHERE verdict = 'AC'"), 1);
    assert_eq!(server.wait(), Some(2));
    assert!(server.log().contains("from a later release"));
    assert_eq!(site.sql("SELECT attempt FROM judgings ORDER BY id"), [1, 0]);
}

#[test]
fn a_worker_is_listed_as_soon_as_it_says_that_it_is_ready() {
    let Some(site) = Site::on_postgres() else { return };
    let _worker = site.worker("-j 1");
    let listed =
        "worker_details WHERE toolchains IS NOT NULL AND session IN (SELECT id FROM Workers)";
    assert_eq!(site.count(listed), 1);
}

#[test]
fn a_judging_that_fails_without_killing_its_worker_does_not_wait_to_run_alone() {
    on_each_database(|site| {
        let (mut server, gate) = (site.serve("-j 0"), Gate::new());
        let slow = submit(&server.admin(), &gate.solution());
        let broken = submit(&server.admin(), SUM_SH);
        server.stop();
        site.sql("UPDATE judgings SET task = '{}' WHERE id = 2");

        let server = site.serve("-j 2");
        assert_verdict(&result_of(&server.admin(), broken), "JE");
        gate.open();
        assert_verdict(&result_of(&server.admin(), slow), "AC");
    });
}

#[test]
fn a_program_that_prints_much_on_many_tests_has_a_small_outcome() {
    let site = Site::on_sqlite();
    let tests = "- {input: 1, output: 1}\n- {input: 1, output: 1, sample: true}\n".repeat(40);
    site.dir.write("p/problem.yaml", format!("limits: {{time: 60s}}\ntests:\n{tests}"));
    let server = site.serve("-j 1");
    let loud = format!("printf '%s' '{}' >&2; echo 0", "\u{1}".repeat(20_000));
    let id = submit(&server.admin(), &loud);
    assert_verdict(&result_of(&server.admin(), id), "WA");
    let size = site.sql("SELECT length(CAST(outcome AS BLOB)) FROM judgings")[0];
    assert!((500_000..1_200_000).contains(&size), "{size}");

    let id = submit(&server.admin(), "echo 0");
    result_of(&server.admin(), id);
    let document = server.admin().get(&format!("/api/v1/submissions/{id}?details=true"));
    let document = document.expect(200);
    let tests = list(&document["result"]["tests"]).iter();
    assert_eq!(tests.filter(|test| test["details"].is_object()).count(), 40 + 10);
}
