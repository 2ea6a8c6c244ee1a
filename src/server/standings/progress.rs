//! One contestant's own results, which the freeze does not hide from them.

use super::read::{KnownGroups, read_own_submissions, read_problems, unfrozen_rules};
use crate::contest::scoring::{Cell, score_contestant};
use crate::model::Result;
use crate::queue::Database;
use crate::server::contests::ContestAccess;

/// Returns a cell for each of the contest's problems, in their order. `access` is that of the user.
pub async fn own_progress(
    database: &Database,
    access: &ContestAccess,
    user_id: i64,
) -> Result<Vec<Cell>> {
    let contest = &access.contest;
    let problems = read_problems(database, contest).await?;
    let rows = read_own_submissions(database, &contest.id, user_id).await?;
    let mut groups = KnownGroups::default();
    groups.read_missing(database, contest.definition.scoring, &rows).await?;
    let mut submissions = Vec::new();
    for row in rows {
        submissions.extend(row.decode(&problems, &groups)?);
    }
    Ok(score_contestant(&unfrozen_rules(contest, &problems), access.extension, &submissions).cells)
}
