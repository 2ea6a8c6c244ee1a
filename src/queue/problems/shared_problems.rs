//! Warns of a problem that two contests have, if one of them can spoil the other.

use std::collections::{BTreeMap, HashMap};

use super::load_report::LoadedContest;
use super::path_contents::FoundContest;
use crate::contest::{ContestProblem, Phase, Timetable, problem_id};
use crate::model::Result;
use crate::problem::FoundProblem;
use crate::queue::contests::{StoredContest, list_contests};
use crate::queue::database::{Transaction, now};
use crate::queue::query::query;

/// Compares each contest in `report` with all that are on offer, from any server's paths.
pub async fn warn_of_shared_problems(
    transaction: &mut Transaction,
    found: &BTreeMap<String, FoundContest>,
    report: &mut [LoadedContest],
) -> Result<()> {
    let contests = list_contests(&mut *transaction).await?;
    let select = query("SELECT problem, version FROM offered_versions");
    let mut problems = Problems { versions: HashMap::new(), found };
    for (problem, version) in select.fetch_all::<(String, String)>(transaction).await? {
        problems.versions.entry(problem).or_default().push(version);
    }
    for loaded in report {
        let Some(contest) = contests.iter().find(|it| it.id == loaded.id) else { continue };
        for other in contests.iter().filter(|other| other.id != contest.id) {
            let Some(harm) = harm(&contest.timetable, &other.timetable, now()) else { continue };
            for ContestProblem { name, .. } in &contest.definition.problems {
                if problems.is_also_in(other, &contest.id, name) {
                    let other = &other.id;
                    let warning = format!("`{name}` is also in the contest `{other}`, {harm}");
                    loaded.warnings.push(warning);
                }
            }
        }
    }
    Ok(())
}

/// Says what a problem that is also in `other` does to the contest with the times `own`.
fn harm(own: &Timetable, other: &Timetable, now: i64) -> Option<&'static str> {
    let is_read_early = own.phase(now, 0) == Phase::NotStarted && other.start < own.start;
    let first_common = own.start.max(other.start).unwrap_or(now).max(now);
    let overlaps = [own, other].iter().all(|times| times.phase(first_common, 0) != Phase::Over);
    // A contest with no end refuses the problems of a running one that has an end.
    let has_free_tries = overlaps && own.end.is_some() == other.end.is_some();
    match (is_read_early, has_free_tries) {
        (true, true) => {
            Some("where it can be read before this one starts, and tried for free while it runs")
        }
        (true, false) => Some("where it can be read before this one starts"),
        (false, true) => Some("where it can be tried for free while this one runs"),
        (false, false) => None,
    }
}

struct Problems<'a> {
    /// Every version that each problem has had, by its id.
    versions: HashMap<String, Vec<String>>,
    found: &'a BTreeMap<String, FoundContest>,
}

impl Problems<'_> {
    /// Copies have had the same version. One folder that was prepared twice may have two versions, so
    /// the folders are compared as well.
    fn is_also_in(&self, other: &StoredContest, contest: &str, name: &str) -> bool {
        let (versions, source) = (self.versions(contest, name), self.source(contest, name));
        other.definition.problems.iter().any(|problem| {
            let sources = source.zip(self.source(&other.id, &problem.name));
            self.versions(&other.id, &problem.name).iter().any(|other| versions.contains(other))
                || sources.is_some_and(|(first, second)| first.is_same_as(second))
        })
    }

    fn versions(&self, contest: &str, name: &str) -> &[String] {
        self.versions.get(&problem_id(contest, name)).map_or(&[], Vec::as_slice)
    }

    fn source(&self, contest: &str, name: &str) -> Option<&FoundProblem> {
        let file = self.found.get(contest)?.file.as_ref().ok()?;
        file.problems.iter().map(|listed| &listed.found).find(|found| found.id == name)
    }
}
