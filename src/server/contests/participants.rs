//! Says who takes part in a contest.

use std::collections::BTreeSet;

use crate::model::{Result, name_key};
use crate::queue::contests::{
    IS_NAMED, StoredContest, bump_revision, list_contests, lock_contests,
};
use crate::queue::{Database, Query, Target, Transaction, query};

#[derive(Clone, sqlx::FromRow)]
pub struct Participant {
    pub user_id: i64,
    pub name: String,
    /// The milliseconds that they have beyond everyone else's time.
    pub extension: i64,
}

/// How a name came to be on a contest's list, if it is not in the contest's file.
#[derive(Clone, Copy)]
pub enum ParticipantOrigin {
    Admin,
    Joined,
}

/// The caller must also bump the contest's revision.
pub async fn add_participant(
    transaction: &mut Transaction,
    contest: &str,
    name: &str,
    origin: ParticipantOrigin,
) -> Result<()> {
    let origin = match origin {
        ParticipantOrigin::Admin => "admin",
        ParticipantOrigin::Joined => "joined",
    };
    let insert = query(
        "INSERT INTO contest_participants (contest, name_key, name, origin)
        VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
    );
    let insert = insert.bind(contest).bind(name_key(name)).bind(name).bind(origin);
    insert.execute(transaction).await.map(drop)
}

pub async fn list_participants(
    database: &Database,
    contest: &StoredContest,
) -> Result<Vec<Participant>> {
    select(contest, Latecomers::LeftOut, "ORDER BY u.id").fetch_all(database).await
}

/// Returns those of a few users who take part.
pub async fn list_participants_among(
    database: &Database,
    contest: &StoredContest,
    user_ids: BTreeSet<i64>,
) -> Result<Vec<Participant>> {
    if user_ids.is_empty() {
        return Ok(Vec::new());
    }
    let parameters: Vec<_> = (4..4 + user_ids.len()).map(|number| format!("${number}")).collect();
    let condition = format!("AND u.id IN ({})", parameters.join(", "));
    let mut among = select(contest, Latecomers::LeftOut, &condition);
    for id in user_ids {
        among = among.bind(id);
    }
    among.fetch_all(database).await
}

pub async fn find_participant(
    target: impl Into<Target<'_>>,
    contest: &StoredContest,
    user_id: i64,
) -> Result<Option<Participant>> {
    select(contest, Latecomers::LeftOut, "AND u.id = $4").bind(user_id).fetch_optional(target).await
}

/// Returns the participants and the latecomers.
pub async fn list_eligible(
    transaction: &mut Transaction,
    contest: &StoredContest,
) -> Result<Vec<Participant>> {
    select(contest, Latecomers::Included, "").fetch_all(transaction).await
}

/// Finds a participant, or a latecomer, for whom an admin may still submit or extend the time.
pub async fn find_eligible(
    database: &Database,
    contest: &StoredContest,
    user_id: i64,
) -> Result<Option<Participant>> {
    let select = select(contest, Latecomers::Included, "AND u.id = $4");
    select.bind(user_id).fetch_optional(database).await
}

/// Bumps the revision of each contest in which a new user takes part.
pub async fn bump_revisions_of_user(transaction: &mut Transaction, user_id: i64) -> Result<()> {
    // Otherwise a reload could open a contest to the user after it has been looked at here.
    lock_contests(transaction).await?;
    for contest in list_contests(&mut *transaction).await? {
        if find_participant(&mut *transaction, &contest, user_id).await?.is_some() {
            bump_revision(transaction, &contest.id).await?;
        }
    }
    Ok(())
}

/// A latecomer would take part without being named, but their account was made after the last end,
/// and they have no submission from before it. A contest that was first served after its end has no
/// latecomers, since it is being replayed.
#[derive(PartialEq)]
enum Latecomers {
    Included,
    LeftOut,
}

/// A disabled user stays in a contest that had ended before then. The parameters in `rest` begin
/// with `$4`.
fn select(contest: &StoredContest, latecomers: Latecomers, rest: &str) -> Query {
    let takes_part_unnamed = contest.takes_part_unnamed();
    let last_end = contest.timetable.last_end().unwrap_or(i64::MAX);
    let leaves_out = latecomers == Latecomers::LeftOut && contest.created_at < last_end;
    // `coalesce` keeps the database from going through the whole contest by its index.
    query(format!(
        "SELECT u.id AS user_id, u.name, coalesce(e.extension, 0) AS extension FROM users u
        LEFT JOIN contest_extensions e ON e.contest = $1 AND e.user_id = u.id
        WHERE u.role = 'contestant' AND (u.disabled_at IS NULL OR u.disabled_at > $2) AND (
            ({takes_part_unnamed} AND (u.created_at < $3 OR EXISTS (
                SELECT 1 FROM submissions s WHERE s.user_id = u.id AND coalesce(s.contest, '') = $1
                    AND s.submitted_at < $2 AND NOT s.samples_only
            ))) OR {IS_NAMED}
        ) {rest}"
    ))
    .bind(&contest.id)
    .bind(last_end)
    .bind(if leaves_out { last_end } else { i64::MAX })
}
