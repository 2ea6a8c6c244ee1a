//! Finds and lists the problems that a user may see. A hidden problem gets the same reply as one
//! that does not exist.

use std::collections::HashSet;

use super::access::ContestAccess;
use super::copies::{contests_with_problem, list_copies};
use crate::contest::{Phase, problem_id, split_problem_id};
use crate::model::{Digest, Error, Result};
use crate::queue::contests::find_contest;
use crate::queue::problems::{Summary, find_offered, list_of_contest, list_offered};
use crate::queue::{Database, now};
use crate::server::accounts::User;
use crate::server::error::{ApiError, ApiResult, quote};

/// How many problems are read from the database at a time, and are compared with a mistyped id.
const BATCH: usize = 1000;

pub struct VisibleProblem {
    /// The id as in the database, which is `CONTEST/NAME` for a contest's problem.
    pub id: String,
    /// The contest that it belongs to, whether the request named that or not.
    pub access: Option<ContestAccess>,
}

/// Finds the problem that `typed` means. That is a name in `contest`, or an id, or else a name that
/// only one contest has among those whose problems the user may see.
pub async fn find_problem(
    database: &Database,
    user: &User,
    contest: Option<&str>,
    typed: &str,
) -> ApiResult<VisibleProblem> {
    find_problem_at(database, user, contest, typed, now()).await
}

/// Does the same as it would have at `time`.
pub async fn find_problem_at(
    database: &Database,
    user: &User,
    contest: Option<&str>,
    typed: &str,
    time: i64,
) -> ApiResult<VisibleProblem> {
    if let Some(contest) = contest {
        let access = ContestAccess::find(database, contest, Some(user)).await?;
        return find_in_contest(database, access.at(time), typed).await;
    }
    if let (Some(contest), _) = split_problem_id(typed) {
        if let Some(contest) = find_contest(database, contest).await? {
            let access = ContestAccess::new(database, contest, Some(user)).await?;
            return find_in_contest(database, access.at(time), typed).await;
        }
    } else if let Some(problem) = find_offered(database, typed).await? {
        let contests = contests_with_problem(database, user, &problem.id, None, time).await?;
        if contests.iter().all(ContestAccess::may_see_problems) {
            return Ok(VisibleProblem { id: problem.id, access: None });
        }
    }

    let contests = ContestAccess::list(database, Some(user)).await?;
    let mut contests: Vec<_> = contests.into_iter().map(|access| access.at(time)).collect();
    contests.retain(|access| access.may_see_problems() && access.contest.has_problem(typed));
    if contests.len() > 1 {
        let id = |access: &ContestAccess| problem_id(&access.contest.id, typed);
        let ids = contests.iter().map(id).collect::<Vec<_>>().join(", ");
        let message =
            format!("several contests have a problem {}; write one of: {ids}", quote(typed));
        return Err(ApiError::bad_request(message));
    }
    if let Some(access) = contests.pop() {
        return find_in_contest(database, access, typed).await;
    }
    let visible = list_visible_after(database, user, "", BATCH).await?;
    Err(unknown_problem(typed, visible.iter().map(|(id, ..)| id.as_str()).collect()))
}

/// Finds a problem by its name in the contest, or by its id.
pub async fn find_in_contest(
    database: &Database,
    access: ContestAccess,
    typed: &str,
) -> ApiResult<VisibleProblem> {
    require_visible_problems(&access)?;
    let name = name_in_contest(&access.contest.id, typed);
    let id = problem_id(&access.contest.id, name);
    if !access.contest.has_problem(name) {
        let problems = access.contest.definition.problems.iter();
        return Err(unknown_problem(
            typed,
            problems.map(|problem| problem.name.as_str()).collect(),
        ));
    }
    if find_offered(database, &id).await?.is_none() {
        let message = format!("the server has not loaded the problem {}", quote(typed));
        return Err(ApiError::not_found(message));
    }
    Ok(VisibleProblem { id, access: Some(access) })
}

/// Returns `NAME` for the id `CONTEST/NAME`. Any other text is returned as it is.
pub fn name_in_contest<'a>(contest: &str, id: &'a str) -> &'a str {
    let (own_contest, name) = split_problem_id(id);
    if own_contest == Some(contest) { name } else { id }
}

/// Fails with 404 and the cause if the caller may not see the contest's problems.
pub fn require_visible_problems(access: &ContestAccess) -> ApiResult<()> {
    if access.may_see_problems() {
        return Ok(());
    }
    let contest = quote(&access.contest.id);
    Err(ApiError::not_found(match access.phase() {
        Phase::NotStarted => {
            format!("the contest {contest} has not started, so it shows no problems")
        }
        _ => format!("the contest {contest} shows its problems only to its participants"),
    }))
}

/// Returns the id, the version and the summary of every problem that the user may see, by id.
pub async fn list_visible_problems(
    database: &Database,
    user: &User,
) -> Result<Vec<(String, Digest, Summary)>> {
    list_visible_after(database, user, "", usize::MAX).await
}

/// Returns the first `limit` of them whose ids come after `after`.
pub async fn list_visible_after(
    database: &Database,
    user: &User,
    after: &str,
    limit: usize,
) -> Result<Vec<(String, Digest, Summary)>> {
    let contests = ContestAccess::list(database, Some(user)).await?;
    let open = contests.iter().filter(|access| access.may_see_problems());
    let open: HashSet<&str> = open.map(|access| access.contest.id.as_str()).collect();
    // A practice problem is hidden too while a contest keeps a copy of it secret.
    let copies = list_copies(database).await?.into_iter();
    let secret = copies.filter(|(_, contest)| !open.contains(contest.as_str()));
    let secret: HashSet<String> = secret.map(|(problem, _)| problem).collect();
    let is_visible = |(id, ..): &(String, Digest, Summary)| match split_problem_id(id) {
        (Some(contest), _) => open.contains(contest),
        (None, _) => !secret.contains(id),
    };

    let mut visible = Vec::new();
    let mut after = after.to_owned();
    while visible.len() < limit {
        let batch = list_offered(database, &after, BATCH as i64).await?;
        let last_of_full_batch = batch.get(BATCH - 1).map(|(id, ..)| id.clone());
        visible.extend(batch.into_iter().filter(is_visible));
        let Some(last) = last_of_full_batch else { break };
        after = last;
    }
    visible.truncate(limit);
    Ok(visible)
}

/// Returns the name, the version and the summary of each of a contest's problems that is loaded.
pub async fn list_in_contest(
    database: &Database,
    contest: &str,
) -> Result<Vec<(String, Digest, Summary)>> {
    let mut problems = list_of_contest(database, contest).await?;
    for (id, ..) in &mut problems {
        *id = name_in_contest(contest, id).to_owned();
    }
    problems.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(problems)
}

/// Returns the refusal, which suggests a similar one of `choices` or else lists them.
fn unknown_problem(typed: &str, choices: Vec<&str>) -> ApiError {
    const MOST_LISTED: usize = 20;
    let listed = match choices.len() {
        1..=MOST_LISTED => format!("the choices are: {}", choices.join(", ")),
        _ => "GET /api/v1/problems lists them".to_owned(),
    };
    let error = Error::invalid(format!("there is no problem {}", quote(typed)));
    ApiError::not_found(error.suggest(typed, choices, listed).to_string())
}
