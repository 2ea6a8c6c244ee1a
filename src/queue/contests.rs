//! Reads contests from the database, and locks them.

use super::database::Transaction;
use super::query::{Target, query};
use crate::contest::{Contest, Registration, Timetable};
use crate::model::{Error, Result};

const SELECT: &str = "SELECT id, definition, created_at, extension, freeze_delay, thawed_at,
    revision,
    EXISTS (SELECT 1 FROM contest_extensions e WHERE e.contest = c.id) AS has_own_extensions
    FROM contests c";

/// The SQL condition that the user `u` is on the list of the contest `$1`.
pub const IS_NAMED: &str = "EXISTS (SELECT 1 FROM contest_participants p WHERE p.contest = $1 AND p.name_key = u.name_key)";

#[derive(Clone)]
pub struct StoredContest {
    pub id: String,
    /// Its times are those of the file. `timetable` has those that hold.
    pub definition: Contest,
    pub timetable: Timetable,
    /// How much later than in the file it freezes. It is negative if it freezes earlier.
    pub freeze_delay: i64,
    /// When it was first served.
    pub created_at: i64,
    pub revision: i64,
}

#[derive(sqlx::FromRow)]
struct Row {
    id: String,
    definition: String,
    created_at: i64,
    extension: i64,
    freeze_delay: i64,
    thawed_at: Option<i64>,
    revision: i64,
    has_own_extensions: bool,
}

impl StoredContest {
    async fn read(target: &mut Target<'_>, row: Row) -> Result<Self> {
        let definition: Contest = serde_json::from_str(&row.definition)
            .map_err(|error| Error::system(format!("cannot read a stored contest: {error}")))?;
        let timetable = Timetable {
            start: definition.start,
            end: definition.end.map(|end| end + row.extension),
            longest_extension: 0,
            freeze: definition.freeze.map(|freeze| freeze + row.freeze_delay),
            thawed_at: row.thawed_at,
        };
        let Row { id, freeze_delay, created_at, revision, has_own_extensions, .. } = row;
        let mut contest = Self { id, definition, timetable, freeze_delay, created_at, revision };
        if has_own_extensions {
            contest.timetable.longest_extension = contest.read_longest_extension(target).await?;
        }
        Ok(contest)
    }

    /// Only a participant's extension keeps the contest running, and only until they are disabled.
    async fn read_longest_extension(&self, target: &mut Target<'_>) -> Result<i64> {
        let Some(end) = self.timetable.end else { return Ok(0) };
        let select = query(format!(
            "SELECT max(CASE WHEN u.disabled_at - $2 < e.extension THEN u.disabled_at - $2
                ELSE e.extension END)
            FROM contest_extensions e JOIN users u ON u.id = e.user_id
            WHERE e.contest = $1 AND ({} OR {IS_NAMED})",
            self.takes_part_unnamed()
        ));
        let (longest,): (Option<i64>,) =
            select.bind(&self.id).bind(end).fetch_one(target.reborrow()).await?;
        Ok(longest.unwrap_or(0).max(0))
    }

    /// Returns the SQL condition that the contestant `u` takes part without being named.
    ///
    /// A contest with no list is for every contestant. A closed one leaves out those who made their
    /// own account, or else one open contest would let strangers into all the others.
    pub fn takes_part_unnamed(&self) -> &'static str {
        match self.definition.registration {
            _ if self.definition.lists_participants => "FALSE",
            Registration::Open => "TRUE",
            Registration::Closed => "NOT u.has_signed_up",
        }
    }

    /// Returns how much later than in the file it ends for everyone.
    pub fn common_extension(&self) -> i64 {
        self.timetable.end.zip(self.definition.end).map_or(0, |(end, in_file)| end - in_file)
    }

    pub fn has_problem(&self, name: &str) -> bool {
        self.definition.problems.iter().any(|problem| problem.name == name)
    }

    /// Returns the time from which the minutes of the contest are counted.
    pub fn clock_start(&self) -> i64 {
        self.timetable.start.unwrap_or(self.created_at)
    }
}

pub async fn find_contest(
    target: impl Into<Target<'_>>,
    id: &str,
) -> Result<Option<StoredContest>> {
    // PostgreSQL refuses such a text, and no contest has it as its id.
    if id.contains('\0') {
        return Ok(None);
    }
    let mut target = target.into();
    let select = query(format!("{SELECT} WHERE is_offered AND id = $1")).bind(id);
    let Some(row) = select.fetch_optional(target.reborrow()).await? else { return Ok(None) };
    StoredContest::read(&mut target, row).await.map(Some)
}

/// Finds a contest even if it is no longer offered. One whose definition cannot be read is taken as
/// missing, so that a reload can replace it.
pub async fn read_even_if_gone(
    transaction: &mut Transaction,
    id: &str,
) -> Result<Option<StoredContest>> {
    let select = query(format!("{SELECT} WHERE id = $1")).bind(id);
    let row: Option<Row> = select.fetch_optional(&mut *transaction).await?;
    let is_readable = |row: &Row| serde_json::from_str::<Contest>(&row.definition).is_ok();
    let Some(row) = row.filter(is_readable) else { return Ok(None) };
    StoredContest::read(&mut Target::Transaction(transaction), row).await.map(Some)
}

/// Returns the contests in the order of their ids.
pub async fn list_contests(target: impl Into<Target<'_>>) -> Result<Vec<StoredContest>> {
    let mut target = target.into();
    let select = query(format!("{SELECT} WHERE is_offered"));
    let rows: Vec<Row> = select.fetch_all(target.reborrow()).await?;
    let mut contests = Vec::new();
    for row in rows {
        contests.push(StoredContest::read(&mut target, row).await?);
    }
    contests.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(contests)
}

/// Keeps other transactions that call this for the contest waiting until this one ends.
pub async fn lock_contest(transaction: &mut Transaction, contest: &str) -> Result<()> {
    let update = query("UPDATE contests SET revision = revision WHERE id = $1");
    update.bind(contest).execute(transaction).await.map(drop)
}

/// Does the same for all contests.
pub async fn lock_contests(transaction: &mut Transaction) -> Result<()> {
    // PostgreSQL could deadlock if two transactions locked the rows in different orders.
    let ids: Vec<(String,)> =
        query("SELECT id FROM contests ORDER BY id").fetch_all(&mut *transaction).await?;
    for (id,) in ids {
        lock_contest(transaction, &id).await?;
    }
    Ok(())
}

/// Tells every server to compute the standings of a contest afresh.
pub async fn bump_revision(transaction: &mut Transaction, contest: &str) -> Result<()> {
    let update = query("UPDATE contests SET revision = revision + 1 WHERE id = $1");
    update.bind(contest).execute(transaction).await.map(drop)
}

/// Does the same for all contests, as after a change to many users.
pub async fn bump_revisions(transaction: &mut Transaction) -> Result<()> {
    lock_contests(transaction).await?;
    query("UPDATE contests SET revision = revision + 1").execute(transaction).await.map(drop)
}
