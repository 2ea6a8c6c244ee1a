//! Tells the person who has started `serve` what it offers, and what to do next.

use std::net::SocketAddr;

use crate::contest::file::{show_length, show_moment};
use crate::contest::{Phase, Timetable};
use crate::model::{count_of, printable};
use crate::queue::now;
use crate::queue::problems::LoadReport;
use crate::server::StoredContest;

/// Returns the text that follows the server's address. `contests` are those on offer.
pub fn guide(address: SocketAddr, loaded: &LoadReport, contests: &[StoredContest]) -> String {
    let mut lines = vec![String::new()];
    for contest in contests {
        let problems = count_of(contest.definition.problems.len(), "problem");
        lines.push(format!("Contest {}: {} ({problems})", contest.id, contest.definition.title));
        lines.push(format!("  {}", describe_times(&contest.timetable)));
        lines.extend(warnings_of(loaded, &contest.id));
    }
    for contest in &loaded.contests {
        if let Some(error) = &contest.error {
            lines.push(format!("Contest {} cannot be loaded: {error}", contest.id));
            if contests.iter().all(|offered| offered.id != contest.id) {
                lines.extend(warnings_of(loaded, &contest.id));
            }
        }
    }
    let offered = loaded.problems.iter().filter(|problem| problem.version.is_some());
    // Only the id of a contest's problem has a slash.
    let practice_count = offered.filter(|problem| !problem.id.contains('/')).count();
    if practice_count > 0 {
        lines.push(format!("Practice: {}", count_of(practice_count, "problem")));
    }
    lines.push(String::new());
    lines.extend(next_steps(address));
    lines.iter().map(|line| printable(line) + "\n").collect()
}

/// A warning may quote a compiler, whose further lines are left to the log.
fn warnings_of(loaded: &LoadReport, id: &str) -> Vec<String> {
    let contest = loaded.contests.iter().filter(|contest| contest.id == id);
    let warnings =
        contest.flat_map(|contest| &contest.warnings).flat_map(|text| text.lines().next());
    warnings.map(|warning| format!("  warning: {warning}")).collect()
}

fn describe_times(times: &Timetable) -> String {
    let Some(end) = times.end else { return "always open".into() };
    let mut text = match times.start {
        Some(start) => format!("from {} to {}", show_moment(start), show_moment(end)),
        None => format!("open until {}", show_moment(end)),
    };
    if let Some(freeze) = times.freeze {
        text += &format!(", frozen for the last {}", show_length(end - freeze));
    }
    text + match times.phase(now(), 0) {
        Phase::NotStarted => "; it has not started",
        Phase::Running | Phase::RunningForOthers => "; it is running",
        Phase::Over => "; it is over, so submissions are practice",
    }
}

fn next_steps(address: SocketAddr) -> Vec<String> {
    let (ip, port) = (address.ip(), address.port());
    let own = if ip.is_unspecified() { format!("localhost:{port}") } else { address.to_string() };
    let mut lines = vec![format!(
        "Open http://{own} in a browser, and sign in as `admin` to make the other accounts."
    )];
    if ip.is_loopback() {
        lines.push(format!(
            "Only this machine can connect. For others on your network, add --listen 0.0.0.0:{port}"
        ));
    } else if ip.is_unspecified() {
        let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
        lines.push(format!(
            "Others on your network can use http://{host}:{port}, or this machine's IP address."
        ));
    }
    lines
}
