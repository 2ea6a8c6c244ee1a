//! Finds the contests that use a problem or a copy of it. Two problems count as copies if they have ever
//! had the same version, so that correcting one does not let contestants try the other's hidden tests.

use super::access::ContestAccess;
use crate::contest::Phase;
use crate::model::Result;
use crate::queue::contests::{StoredContest, find_contest};
use crate::queue::{Database, query};
use crate::server::accounts::User;

/// Pairs each problem `p` of a contest with each of its copies `c`, of which it is one itself.
const COPIES: &str = "FROM problems p
    JOIN offered_versions own ON own.problem = p.id
    JOIN offered_versions c ON c.version = own.version
    WHERE p.contest IS NOT NULL";

/// Returns the id of each problem that a contest has a copy of, with the id of that contest.
pub async fn list_copies(database: &Database) -> Result<Vec<(String, String)>> {
    let sql = format!("SELECT DISTINCT c.problem, p.contest {COPIES} AND c.problem <> p.id");
    query(sql).fetch_all(database).await
}

/// Returns the contests that have this problem or a copy, as they are for `user` at `time`. It
/// leaves out the contest `except`.
pub async fn contests_with_problem(
    database: &Database,
    user: &User,
    problem: &str,
    except: Option<&str>,
    time: i64,
) -> Result<Vec<ContestAccess>> {
    let select = query(format!(
        "SELECT DISTINCT p.contest {COPIES} AND c.problem = $1 AND p.contest <> $2
        ORDER BY p.contest"
    ));
    let select = select.bind(problem).bind(except.unwrap_or_default());
    let mut contests = Vec::new();
    for (id,) in select.fetch_all::<(String,)>(database).await? {
        if let Some(contest) = find_contest(database, &id).await? {
            contests.push(ContestAccess::new(database, contest, Some(user)).await?.at(time));
        }
    }
    Ok(contests)
}

/// Returns the running contest that forbids a submission, which would be a try at its hidden tests
/// that is free of penalty. `counts_in` is the contest in which the submission would count.
///
/// Practice yields to every running contest, a contest with no end to one that has an end, and a
/// contest with an end to none. Of several, it prefers one that would take the submission itself.
pub async fn find_blocking_contest(
    database: &Database,
    user: &User,
    problem: &str,
    counts_in: Option<&StoredContest>,
    time: i64,
) -> Result<Option<ContestAccess>> {
    if user.is_judge() || counts_in.is_some_and(has_end) {
        return Ok(None);
    }
    let except = counts_in.map(|contest| contest.id.as_str());
    let mut contests = contests_with_problem(database, user, problem, except, time).await?;
    contests.retain(|access| matches!(access.phase(), Phase::Running | Phase::RunningForOthers));
    contests.retain(|access| counts_in.is_none() || has_end(&access.contest));
    Ok(contests.into_iter().min_by_key(|it| (!has_end(&it.contest), !it.is_competing())))
}

fn has_end(contest: &StoredContest) -> bool {
    contest.timetable.end.is_some()
}
