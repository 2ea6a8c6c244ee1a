//! Submits while servers and workers are killed and paused and PostgreSQL crashes, and checks that
//! every submission gets exactly one result, which is right. docs/workers.md says how to run the long
//! tests.

use std::collections::HashMap;
use std::sync::Mutex;
use std::thread::{scope, sleep};
use std::time::{Duration, Instant, SystemTime};

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rustix::process::Pid;
use serde_json::Value;

use super::site::*;
use crate::support::*;

/// This is longer than a worker's lease.
const PAUSE: Duration = Duration::from_secs(11);

/// Selects the judgings that are on their third attempt. No process is killed at random while there is
/// one, because a third death would rightly give `JE` to a submission that should get another verdict.
const ON_LAST_ATTEMPT: &str = "judgings WHERE state = 'running' AND attempt - excused_attempts = 3";

fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |value| value.parse().unwrap())
}

fn seconds_since_1970() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64()
}

/// Returns the source of the submission with this number, and its verdict. No two are the same.
fn solution(number: u64) -> (String, &'static str) {
    let (fault, verdict) =
        [("", "AC"), ("2) a=0;;", "WA"), ("1) sleep 0.05;;", "AC"), ("2) exit 1;;", "RTE")]
            [number as usize % 4];
    (format!("{}# {number}\n", faulty_sum(fault)), verdict)
}

/// On SQLite it is one server that judges. On PostgreSQL it is two servers and two workers.
struct Cluster<'a> {
    site: &'a Site,
    servers: Vec<TestServer>,
    workers: Vec<TestWorker>,
    /// A client for each server, for the thread that submits.
    clients: &'a Mutex<Vec<TestClient>>,
    paused: Option<(usize, Instant, PausedTree)>,
    /// The times during which no worker could reach the database.
    outages: Vec<(f64, f64)>,
    kills: usize,
}

impl<'a> Cluster<'a> {
    fn start(site: &'a Site, clients: &'a Mutex<Vec<TestClient>>) -> Self {
        let (servers, workers) = match site.postgres {
            None => (vec![site.serve("-j 2")], Vec::new()),
            Some(_) => (
                vec![site.serve("-j 0"), site.serve("-j 1")],
                vec![site.worker("-j 2"), site.worker("-j 2")],
            ),
        };
        *clients.lock().unwrap() = servers.iter().map(TestServer::admin).collect();
        Self { site, servers, workers, clients, paused: None, outages: Vec::new(), kills: 0 }
    }

    fn pids(&self) -> Vec<Pid> {
        self.servers
            .iter()
            .map(TestServer::pid)
            .chain(self.workers.iter().map(TestWorker::pid))
            .collect()
    }

    fn kill_and_restart(&mut self, index: usize) {
        if self.paused.as_ref().is_some_and(|(paused, ..)| *paused == index) {
            return;
        }
        self.kills += 1;
        match self.servers.get_mut(index) {
            Some(server) => {
                server.restart();
                self.clients.lock().unwrap()[index] = server.admin();
            }
            None => self.workers[index - self.servers.len()].restart(),
        }
    }

    /// Kills whichever process is running the solution that waits at `gate`.
    fn kill_judge_of(&mut self, gate: &Gate) {
        let pids = self.pids();
        for program in gate.waiting() {
            let mut ancestors = std::iter::successors(Some(program), |&pid| parent_of(pid));
            if let Some(index) = ancestors.find_map(|pid| pids.iter().position(|&ours| ours == pid))
            {
                self.kill_and_restart(index);
            }
        }
    }

    fn pause_a_judge(&mut self) {
        let index = self.pids().len() - 1;
        self.paused = Some((index, Instant::now(), PausedTree::new(self.pids()[index])));
        if self.workers.is_empty() {
            self.outages.push((seconds_since_1970(), seconds_since_1970() + PAUSE.as_secs_f64()));
        }
    }

    fn resume_if_due(&mut self) {
        self.paused.take_if(|(_, since, _)| since.elapsed() > PAUSE);
    }

    fn crash_postgres(&mut self) {
        let Some(postgres) = &self.site.postgres else { return };
        let start = seconds_since_1970();
        postgres.crash();
        postgres.resume();
        self.outages.push((start, seconds_since_1970()));
        // A worker that was just starting has given up, and its supervisor would start it again.
        for worker in &mut self.workers {
            if !worker.is_running() {
                worker.restart();
            }
        }
    }

    /// Returns the time from the start of each lost attempt to the start of the next, without any
    /// outage. An attempt is lost after its start, so the real delays are shorter.
    fn restart_delays(&self) -> Vec<f64> {
        let logs = self
            .servers
            .iter()
            .map(TestServer::log)
            .chain(self.workers.iter().map(TestWorker::log));
        let mut starts: HashMap<String, Vec<f64>> = HashMap::new();
        for line in logs.flat_map(|log| started_attempts(&log)) {
            let time = chrono::DateTime::parse_from_rfc3339(text(&line["timestamp"])).unwrap();
            let seconds = time.timestamp_millis() as f64 / 1000.0;
            starts.entry(line["judging"].to_string()).or_default().push(seconds);
        }
        let mut delays = Vec::new();
        for mut times in starts.into_values() {
            times.sort_by(f64::total_cmp);
            for pair in times.windows(2) {
                let overlap =
                    |&(start, end): &(f64, f64)| (end.min(pair[1]) - start.max(pair[0])).max(0.0);
                delays.push(pair[1] - pair[0] - self.outages.iter().map(overlap).sum::<f64>());
            }
        }
        delays
    }
}

/// Submits until a server acknowledges the submission, and returns its id.
fn submit_until_acknowledged(clients: &Mutex<Vec<TestClient>>, key: u64, source: &str) -> i64 {
    let body = submission(source).to_string();
    let (mut id, mut turn) = (None, key as usize);
    wait_until("a server acknowledges the submission", || {
        turn += 1;
        let clients = clients.lock().unwrap().clone();
        let client =
            clients[turn % clients.len()].with_header("idempotency-key", &format!("k{key}"));
        match client.try_send("POST", "/api/v1/submissions", Some(body.as_bytes())) {
            Ok(reply) if reply.status != 503 => {
                assert!(matches!(reply.status, 200 | 202), "{reply:?}");
                id = serde_json::from_str::<Value>(&reply.body).unwrap()["id"].as_i64();
            }
            _ => {}
        }
        id.is_some()
    });
    id.unwrap()
}

/// Makes `count` submissions over at least `duration`, and one that kills whoever judges it. Returns
/// the longest delay before a lost attempt was followed by the next.
fn survive_faults(site: &Site, count: u64, duration: Duration) -> f64 {
    let seed = setting("OJUDGE_FAULT_SEED", 1);
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
    let (clients, killer) = (Mutex::default(), Gate::new());
    let mut cluster = Cluster::start(site, &clients);
    let started = Instant::now();

    let expected = scope(|scope| {
        let submitter = scope.spawn(|| {
            let mut expected = Vec::new();
            for number in 0..=count {
                let (source, verdict) =
                    if number == 2 { (killer.solution(), "JE") } else { solution(number) };
                expected.push((submit_until_acknowledged(&clients, number, &source), verdict));
                // They come in bursts, so that a fault usually finds the workers busy.
                if number % 20 == 19 {
                    sleep(
                        (duration * number as u32 / count as u32).saturating_sub(started.elapsed()),
                    );
                }
            }
            expected
        });
        let (mut faults, mut next_fault) = (0, Instant::now() + Duration::from_millis(500));
        // Each process is killed about this often, which leaves it time for some heartbeats.
        let lifetime = Duration::from_secs(6) / cluster.pids().len() as u32;
        while !submitter.is_finished() || faults < 4 || cluster.paused.is_some() {
            cluster.kill_judge_of(&killer);
            cluster.resume_if_due();
            let is_busy = || site.count("judgings WHERE state = 'queued'") > 0;
            let wait = Instant::now().checked_duration_since(next_fault);
            let is_due = wait.is_some_and(|wait| wait > Duration::from_secs(1) || is_busy());
            if is_due && site.count(ON_LAST_ATTEMPT) == 0 {
                faults += 1;
                match faults {
                    2 => cluster.pause_a_judge(),
                    4 => cluster.crash_postgres(),
                    _ => cluster.kill_and_restart(random.random_range(0..cluster.pids().len())),
                }
                next_fault = Instant::now() + lifetime.mul_f64(random.random_range(0.6..1.4));
            }
            sleep(Duration::from_millis(20));
        }
        submitter.join().unwrap()
    });
    let mut left = i64::MAX;
    while left > 0 {
        let before = left;
        wait_until("another judging is done", || {
            cluster.kill_judge_of(&killer);
            left = site.count("judgings WHERE state <> 'done'");
            left < before
        });
    }

    let admin = cluster.servers[0].admin();
    for &(id, verdict) in &expected {
        assert_verdict(&result_of(&admin, id), verdict);
    }
    for table in ["submissions", "judgings", "submission_judgings"] {
        assert_eq!(site.count(table), expected.len() as i64, "{table}");
    }
    wait_until("the last program has ended", || killer.waiting().is_empty());
    let delays = cluster.restart_delays();
    assert!(delays.len() >= 2, "the judging that kills its worker did not run three times");
    let longest = delays.iter().copied().fold(0.0, f64::max);
    println!(
        "{}: {count} submissions in {:.0?}, {} kills, {} attempts repeated, the longest delay {longest:.1} s",
        if site.postgres.is_some() { "PostgreSQL" } else { "SQLite" },
        started.elapsed(),
        cluster.kills,
        delays.len(),
    );
    longest
}

/// Runs `test` on both databases at once, because it mostly waits.
fn on_both_at_once(test: impl Fn(Site) + Sync) {
    let postgres = Site::on_postgres();
    scope(|scope| {
        scope.spawn(|| postgres.map(&test));
        test(Site::on_sqlite());
    });
}

#[test]
fn every_submission_gets_its_right_result_in_spite_of_faults() {
    on_both_at_once(|site| _ = survive_faults(&site, 80, Duration::from_secs(14)));
}

#[test]
#[ignore = "it takes several minutes"]
fn thousands_of_submissions_survive_faults_and_restart_within_15_seconds() {
    let count = setting("OJUDGE_FAULT_SUBMISSIONS", 2000);
    let duration = Duration::from_secs(setting("OJUDGE_FAULT_SECONDS", 120));
    on_each_database(|site| assert!(survive_faults(&site, count, duration) <= 15.0));
}

#[test]
#[ignore = "it takes an hour"]
fn a_server_that_has_idled_still_takes_submissions() {
    let idle_time = Duration::from_secs(setting("OJUDGE_IDLE_SECONDS", 3600));
    on_both_at_once(|site| {
        let name = if site.postgres.is_some() { "PostgreSQL" } else { "SQLite" };
        let server = site.serve(if site.postgres.is_some() { "-j 0" } else { "-j 1" });
        let worker = site.postgres.as_ref().map(|_| site.worker("-j 1"));
        let time_to_verdict = || {
            let started = Instant::now();
            let reply = server.admin().post("/api/v1/submissions?wait=true", &submission(SUM_SH));
            assert_verdict(&reply.expect(200)["result"], "AC");
            started.elapsed()
        };
        let before = [(); 5].map(|()| time_to_verdict());
        sleep(idle_time);
        let after = [(); 5].map(|()| time_to_verdict());
        println!(
            "{name}: verdicts took {before:.0?} before {idle_time:?} of idling, and {after:.0?} after"
        );
        let log = server.log() + &worker.map(|worker| worker.log()).unwrap_or_default();
        assert!(!log.contains("lost the database"), "{log}");
    });
}
