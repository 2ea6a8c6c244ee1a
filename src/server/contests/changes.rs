//! The changes that an admin makes to the times of a contest. Each can safely be repeated.
//!
//! Times are milliseconds since 1970, and durations are milliseconds.

use std::collections::HashMap;

use super::counting::Circumstances;
use super::participants::list_eligible;
use crate::contest::{Phase, Timetable};
use crate::model::{Result, count_of};
use crate::queue::contests::{StoredContest, bump_revision, find_contest};
use crate::queue::{Database, Transaction, now, query};
use crate::server::error::{ApiError, ApiResult};

const LONGEST_EXTENSION: i64 = 366 * 24 * 3_600_000;

pub enum Extension {
    /// Changes the extension of everyone. It is refused if that is not `from`, since someone else
    /// has then changed it.
    Everyone { from: i64, to: i64 },
    /// Sets the time that one user has beyond everyone else's. Zero removes it.
    User { user_id: i64, to: i64 },
}

#[must_use]
pub enum ExtensionOutcome {
    Made,
    /// Nothing was changed, because it would have these consequences.
    NeedsConfirmation(Vec<String>),
}

#[derive(sqlx::FromRow)]
pub struct UserExtension {
    pub name: String,
    pub extension: i64,
}

pub async fn list_extensions(database: &Database, contest: &str) -> Result<Vec<UserExtension>> {
    let select = query(
        "SELECT u.name, e.extension FROM contest_extensions e JOIN users u ON u.id = e.user_id
        WHERE e.contest = $1 ORDER BY u.name_key",
    );
    select.bind(contest).fetch_all(database).await
}

pub async fn extend(
    database: &Database,
    id: &str,
    extension: Extension,
    is_confirmed: bool,
) -> ApiResult<ExtensionOutcome> {
    let (mut transaction, contest) = begin_change(database, id).await?;
    let Some(end) = contest.timetable.end else {
        return Err(ApiError::conflict("the contest has no end, so it cannot be extended"));
    };
    let (user_id, old, new) = match extension {
        Extension::Everyone { from, to } if ![from, to].contains(&contest.common_extension()) => {
            return Err(ApiError::conflict(
                "the end was changed after you opened the page; check the new end, and try again",
            ));
        }
        Extension::Everyone { to, .. } => (None, contest.common_extension(), to),
        Extension::User { user_id, to } => {
            (Some(user_id), own_extension(&mut transaction, id, user_id).await?, to)
        }
    };
    if new < 0 {
        return Err(ApiError::bad_request(
            "only an extension can be taken back here; for an earlier end, change contest.yaml \
             and reload",
        ));
    }
    if new > LONGEST_EXTENSION {
        return Err(ApiError::bad_request("an extension can be at most a year"));
    }
    let change = new - old;
    if change == 0 {
        return Ok(ExtensionOutcome::Made);
    }
    if change > 0 && contest.timetable.thawed_at.is_some() {
        return Err(ApiError::conflict(
            "the final standings are public; to extend the contest anyway, first freeze the \
             scoreboard again",
        ));
    }
    if !is_confirmed {
        let warnings = consequences(&mut transaction, &contest, end, user_id, change).await?;
        if !warnings.is_empty() {
            return Ok(ExtensionOutcome::NeedsConfirmation(warnings));
        }
    }
    let update = match user_id {
        None => query(
            "UPDATE contests SET extension = $2, freeze_delay = freeze_delay + $3 WHERE id = $1",
        )
        .bind(id)
        .bind(new)
        .bind(freeze_shift(&contest, change, now())),
        Some(user_id) if new == 0 => {
            let sql = "DELETE FROM contest_extensions WHERE contest = $1 AND user_id = $2";
            query(sql).bind(id).bind(user_id)
        }
        Some(user_id) => query(
            "INSERT INTO contest_extensions (contest, user_id, extension) VALUES ($1, $2, $3)
            ON CONFLICT (contest, user_id) DO UPDATE SET extension = excluded.extension",
        )
        .bind(id)
        .bind(user_id)
        .bind(new),
    };
    update.execute(&mut transaction).await?;
    transaction.commit().await?;
    Ok(ExtensionOutcome::Made)
}

/// Says why the freeze cannot be lifted at `now`, if that is so.
pub fn obstacle_to_thaw(timetable: &Timetable, now: i64) -> Option<&'static str> {
    if timetable.freeze.is_none() {
        Some("this contest has no freeze")
    } else if timetable.phase(now, 0) != Phase::Over {
        Some("the freeze can be lifted only when the contest has ended for everyone")
    } else {
        None
    }
}

pub async fn lift_freeze(database: &Database, id: &str) -> ApiResult<()> {
    let (mut transaction, contest) = begin_change(database, id).await?;
    if let Some(obstacle) = obstacle_to_thaw(&contest.timetable, now()) {
        return Err(ApiError::conflict(obstacle));
    }
    let update = query("UPDATE contests SET thawed_at = coalesce(thawed_at, $2) WHERE id = $1");
    update.bind(id).bind(now()).execute(&mut transaction).await?;
    Ok(transaction.commit().await?)
}

pub async fn restore_freeze(database: &Database, id: &str) -> ApiResult<()> {
    let (mut transaction, _) = begin_change(database, id).await?;
    let update = query("UPDATE contests SET thawed_at = NULL WHERE id = $1");
    update.bind(id).execute(&mut transaction).await?;
    Ok(transaction.commit().await?)
}

/// Bumping the revision locks the contest, so what is read next stays true until the commit.
async fn begin_change(database: &Database, id: &str) -> ApiResult<(Transaction, StoredContest)> {
    let mut transaction = database.begin().await?;
    bump_revision(&mut transaction, id).await?;
    let contest = find_contest(&mut transaction, id).await?;
    Ok((transaction, contest.ok_or_else(|| ApiError::not_found("there is no such contest"))?))
}

async fn own_extension(transaction: &mut Transaction, contest: &str, user_id: i64) -> Result<i64> {
    let sql = "SELECT extension FROM contest_extensions WHERE contest = $1 AND user_id = $2";
    let row: Option<(i64,)> =
        query(sql).bind(contest).bind(user_id).fetch_optional(transaction).await?;
    Ok(row.map_or(0, |(extension,)| extension))
}

/// Returns how far the freeze moves when the end moves by `change`. A freeze that has begun stays.
/// Any other follows the end, but neither into the past nor to before its time in the file.
fn freeze_shift(contest: &StoredContest, change: i64, now: i64) -> i64 {
    match contest.timetable.freeze.zip(contest.definition.freeze) {
        Some((freeze, in_file)) if now < freeze => (freeze + change).max(now).max(in_file) - freeze,
        _ => 0,
    }
}

/// Returns what an admin may not expect of moving the end by `change`, for one user or for all.
async fn consequences(
    transaction: &mut Transaction,
    contest: &StoredContest,
    common_end: i64,
    user_id: Option<i64>,
    change: i64,
) -> Result<Vec<String>> {
    let own = match user_id {
        Some(user_id) => own_extension(transaction, &contest.id, user_id).await?,
        None => 0,
    };
    let (end, now) = (common_end + own, now());
    let mut warnings = Vec::new();
    if change > 0 && contest.timetable.phase(now, 0) == Phase::Over {
        warnings.push(
            "The contest is over. Since then, everyone who is signed in could read its problems, \
             practise on them and see the result of each test."
                .into(),
        );
    }
    match (end <= now, end + change <= now) {
        (true, true) if change > 0 => warnings.push(
            "An extension counts from the end and not from now, so the new end has passed too."
                .into(),
        ),
        (false, true) => warnings.push("The new end has passed, so time is up at once.".into()),
        _ => {}
    }
    let earlier_end = end + change.min(0);
    let count = count_affected(transaction, contest, earlier_end, user_id, change).await?;
    if count > 0 {
        let submissions = count_of(count, "submission");
        warnings.push(if change > 0 {
            format!("{submissions} from after the present end would then count.")
        } else {
            format!("{submissions} from after the new end would no longer count.")
        });
    }
    Ok(warnings)
}

/// Returns how many submissions would begin or cease to count. None of them is before `since`.
async fn count_affected(
    transaction: &mut Transaction,
    contest: &StoredContest,
    since: i64,
    user_id: Option<i64>,
    change: i64,
) -> Result<usize> {
    let eligible = list_eligible(transaction, contest).await?;
    let extensions: HashMap<i64, i64> =
        eligible.into_iter().map(|one| (one.user_id, one.extension)).collect();
    let submissions: Vec<(i64, String, bool, i64)> = query(
        "SELECT user_id, problem, samples_only, submitted_at FROM submissions
        WHERE contest = $1 AND user_id = coalesce($2, user_id) AND submitted_at >= $3",
    )
    .bind(&contest.id)
    .bind(user_id)
    .bind(since)
    .fetch_all(transaction)
    .await?;
    let mut count = 0;
    for (author, problem, samples_only, submitted_at) in submissions {
        let extension = extensions.get(&author).copied();
        let before = Circumstances {
            problem: &problem,
            names_contest: true,
            samples_only,
            submitted_at,
            extension,
        };
        let after = Circumstances { extension: extension.map(|own| own + change), ..before };
        count += usize::from(before.counts_in(contest) != after.counts_in(contest));
    }
    Ok(count)
}
