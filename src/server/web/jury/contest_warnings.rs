//! Finds what would spoil a contest, for its Manage page.

use crate::contest::{ContestProblem, Registration, problem_id};
use crate::model::{Result, count_of};
use crate::queue::Database;
use crate::queue::problems::{LoadReport, StoredStatement, find_revision, last_load};
use crate::server::contests::{StoredContest, list_in_contest};
use crate::server::rejudges::count_undecided;

pub struct Warning {
    pub text: String,
    /// The text and the address of a link to where it can be put right.
    pub link: Option<(&'static str, &'static str)>,
}

/// The page of the problems has the rest.
const MOST_FOR_ONE_PROBLEM: usize = 5;
const PROBLEMS: Option<(&str, &str)> = Some(("Go to the problems", "/jury/problems"));

pub async fn find_warnings(
    database: &Database,
    contest: &StoredContest,
    participant_count: usize,
) -> Result<Vec<Warning>> {
    let mut warnings = Vec::new();
    let mut warn = |text: String, link| warnings.push(Warning { text, link });
    if participant_count == 0 && contest.definition.registration == Registration::Closed {
        let text = "Nobody takes part yet. An admin has to make the contestants' accounts.";
        warn(text.into(), Some(("Go to the accounts", "/jury/accounts")));
    }

    // These include the problems that are broken.
    let report = last_load::read(database).await?.report;
    if let Some(loaded) = report.contests.iter().find(|loaded| loaded.id == contest.id) {
        if let Some(cause) = &loaded.error {
            warn(format!("The latest change to this contest was not loaded: {cause}"), PROBLEMS);
        }
        for warning in &loaded.warnings {
            warn(warning.clone(), PROBLEMS);
        }
    }
    for text in warnings_about_problems(database, contest, &report).await? {
        warn(text, PROBLEMS);
    }

    let undecided = count_undecided(database, &contest.id).await?;
    if undecided > 0 {
        let rejudges = count_of(undecided as usize, "rejudge");
        let text = format!("The standings do not include {rejudges} yet.");
        warn(text, Some(("Apply or cancel", "/jury/rejudges")));
    }
    Ok(warnings)
}

/// Returns one text for each problem that lacks something, or had warnings when it was loaded.
async fn warnings_about_problems(
    database: &Database,
    contest: &StoredContest,
    report: &LoadReport,
) -> Result<Vec<String>> {
    let offered = list_in_contest(database, &contest.id).await?;
    let mut texts = Vec::new();
    for ContestProblem { name, label } in &contest.definition.problems {
        let id = problem_id(&contest.id, name);
        let mut warnings = Vec::new();
        let statement = find_revision(database, &id).await?.and_then(|it| it.statement);
        if !StoredStatement::find(database, statement).await?.has_content() {
            warnings.push("it has no statement");
        }
        if offered.iter().any(|(other, _, summary)| other == name && summary.sample_count == 0) {
            warnings.push("it has no sample");
        }
        if let Some(loaded) = report.problems.iter().find(|loaded| loaded.id == id) {
            warnings.extend(loaded.warnings.iter().map(|text| text.trim_end_matches('.')));
        }
        if !warnings.is_empty() {
            let count = count_of(warnings.len(), "warning");
            warnings.truncate(MOST_FOR_ONE_PROBLEM);
            texts.push(format!("Problem {label} (`{name}`) has {count}: {}.", warnings.join("; ")));
        }
    }
    Ok(texts)
}
