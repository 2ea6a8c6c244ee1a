//! Finds and lists the submissions that a user may see. A contestant sees only their own, and none
//! for a problem of a contest that has not started, which an admin may have made in their name.

use super::store::{self, Filter, Row};
use crate::contest::{Phase, problem_id, split_problem_id};
use crate::model::Result;
use crate::queue::{Database, now};
use crate::server::accounts::User;
use crate::server::contests::{StoredContest, find_contest, list_contests};
use crate::server::error::{ApiError, ApiResult};
use crate::server::paging::Page;
use crate::server::request_context::RequestContext;
use crate::server::state::AppState;

/// A submission that the caller may not see gets the same reply as one that does not exist.
pub async fn find_visible(
    state: &AppState,
    context: &RequestContext,
    caller: &User,
    id: i64,
) -> ApiResult<Row> {
    match store::find(&state.database, id).await? {
        Some(row) if may_see(&state.database, caller, &row).await? => {
            state.throttle.reserve_reply(context, row.outcome_size())?;
            Ok(row)
        }
        _ => Err(ApiError::not_found("there is no such submission")),
    }
}

/// Returns at most `limit` submissions that the caller may see, with ids below `before`, newest first.
pub async fn list(
    database: &Database,
    caller: &User,
    mut filter: Filter,
    before: Option<i64>,
    limit: usize,
) -> Result<Page<Row>> {
    let mut hidden_prefixes = Vec::new();
    if !caller.is_judge() {
        if *filter.user_id.get_or_insert(caller.id) != caller.id {
            return Ok(Page { items: Vec::new(), next: None });
        }
        hidden_prefixes = upcoming_prefixes(&list_contests(database).await?);
    }
    store::list(database, filter, hidden_prefixes, before, limit).await
}

/// Returns how the ids of the problems begin whose submissions a contestant may not see yet.
pub fn upcoming_prefixes(contests: &[StoredContest]) -> Vec<String> {
    let upcoming = contests.iter().filter(|contest| is_upcoming(contest));
    upcoming.map(|contest| problem_id(&contest.id, "")).collect()
}

async fn may_see(database: &Database, caller: &User, row: &Row) -> Result<bool> {
    if caller.is_judge() || row.user_id != caller.id {
        return Ok(caller.is_judge());
    }
    let (Some(contest), _) = split_problem_id(&row.problem) else { return Ok(true) };
    Ok(!find_contest(database, contest).await?.as_ref().is_some_and(is_upcoming))
}

fn is_upcoming(contest: &StoredContest) -> bool {
    contest.timetable.phase(now(), 0) == Phase::NotStarted
}
