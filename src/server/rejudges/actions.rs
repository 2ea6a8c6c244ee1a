//! What a judge can do with a rejudge. The API and the pages both call these.

use serde::Deserialize;
use utoipa::ToSchema;

use super::comparison::{Counts, counts};
use super::steps::advance_for_a_while;
use super::store::{self, Rejudge, RejudgeState, Scope};
use crate::contest::problem_id;
use crate::queue::Database;
use crate::queue::problems::find_offered;
use crate::server::accounts::User;
use crate::server::contests::{ContestAccess, find_problem};
use crate::server::error::{ApiError, ApiResult, quote};
use crate::server::submissions;

/// It has exactly one of these fields, or else `problem` together with `contest`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(min_properties = 1, max_properties = 2)]
pub struct NewRejudge {
    #[schema(nullable = false)]
    pub submission: Option<i64>,
    #[schema(nullable = false)]
    pub problem: Option<String>,
    #[schema(nullable = false)]
    pub contest: Option<String>,
}

/// Starts a rejudge, and returns its id.
pub async fn start(database: &Database, judge: &User, new: NewRejudge) -> ApiResult<i64> {
    let scope = match (new.submission, new.problem, new.contest) {
        (Some(id), None, None) => {
            let found = submissions::find(database, id).await?;
            let missing = || ApiError::not_found(format!("there is no submission {id}"));
            problem_scope(database, found.ok_or_else(missing)?.problem, Some(id)).await?
        }
        (None, Some(problem), contest) => {
            let found = find_problem(database, judge, contest.as_deref(), &problem).await?;
            problem_scope(database, found.id, None).await?
        }
        (None, None, Some(contest)) => contest_scope(database, judge, &contest).await?,
        _ => {
            return Err(ApiError::bad_request(
                "give exactly one of `submission`, `problem` and `contest`, or a `problem` with \
                 its `contest`",
            ));
        }
    };
    let id = store::create(database, judge.id, scope).await?;
    advance_for_a_while(database, id).await;
    Ok(id)
}

pub async fn find(database: &Database, id: i64) -> ApiResult<Rejudge> {
    let found = store::find(database, id).await?;
    found.ok_or_else(|| ApiError::not_found("there is no such rejudge"))
}

/// Returns the rejudge, which is then applied or being applied. It can safely be repeated.
pub async fn apply(database: &Database, id: i64) -> ApiResult<Rejudge> {
    match find(database, id).await?.state {
        RejudgeState::Queueing | RejudgeState::Running => {
            let Counts { submissions, finished, .. } = counts(database, id).await?;
            return Err(ApiError::conflict(format!(
                "the rejudge has finished {finished} of {submissions} submissions; wait until it is \
                 ready, or cancel it"
            )));
        }
        RejudgeState::Ready => store::begin_applying(database, id).await?,
        _ => {}
    }
    advance_for_a_while(database, id).await;
    let rejudge = find(database, id).await?;
    match rejudge.state {
        RejudgeState::Applied | RejudgeState::Applying => Ok(rejudge),
        _ => Err(ApiError::conflict("the rejudge was cancelled")),
    }
}

/// Returns the rejudge, which is then cancelled or being cancelled. It can safely be repeated.
pub async fn cancel(database: &Database, id: i64) -> ApiResult<Rejudge> {
    store::begin_cancelling(database, id).await?;
    advance_for_a_while(database, id).await;
    let rejudge = find(database, id).await?;
    match rejudge.state {
        RejudgeState::Cancelled | RejudgeState::Cancelling => Ok(rejudge),
        _ => Err(ApiError::conflict("the rejudge was applied, so it cannot be cancelled")),
    }
}

async fn problem_scope(
    database: &Database,
    problem: String,
    submission: Option<i64>,
) -> ApiResult<Scope> {
    let Some(offered) = find_offered(database, &problem).await? else {
        let message = format!("the server offers no problem {}", quote(&problem));
        return Err(ApiError::not_found(message));
    };
    Ok(Scope::Problem { problem, version: offered.version, submission })
}

async fn contest_scope(database: &Database, judge: &User, id: &str) -> ApiResult<Scope> {
    let contest = ContestAccess::find(database, id, Some(judge)).await?.contest;
    let mut versions = store::Versions::new();
    for problem in &contest.definition.problems {
        let id = problem_id(&contest.id, &problem.name);
        // A problem that is not on offer has no version to judge on.
        if let Some(offered) = find_offered(database, &id).await? {
            versions.insert(id, offered.version);
        }
    }
    Ok(Scope::Contest { contest: contest.id, versions })
}
