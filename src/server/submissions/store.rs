//! Reads submissions with their judgings from the database.

use super::result::View;
use crate::model::{Digest, Error, Result};
use crate::queue::blobs::StoredFile;
use crate::queue::{Database, Parameter, Query, Transaction, now, query};
use crate::server::accounts::User;
use crate::server::contests::name_in_contest;
use crate::server::paging::Page;

/// A page ends early once its stored outcomes have this many bytes, which bounds its memory.
const PAGE_BYTES: i64 = 2 << 20;

/// The columns of a `Row`, apart from `outcome`.
const COLUMNS: &str = "s.id, s.user_id, u.name AS user_name, s.problem, s.contest, s.language,
    s.files, s.samples_only, s.hides_tests, s.submitted_at, h.judging,
    h.judging = s.judging AS is_current, h.problem_version, h.rejudge, h.became_current_at,
    j.state, j.attempt, j.created_at, j.finished_at";

/// A submission with one of its judgings, which is the current one except in a history.
#[derive(sqlx::FromRow)]
pub struct Row {
    pub id: i64,
    pub user_id: i64,
    pub user_name: String,
    /// The id as in the database, which is `CONTEST/NAME` for a contest's problem.
    pub problem: String,
    pub contest: Option<String>,
    pub language: String,
    /// `parse_files` reads it.
    pub files: String,
    pub samples_only: bool,
    /// Whether its author sees only the overall verdict and the samples.
    pub hides_tests: bool,
    pub submitted_at: i64,
    pub judging: i64,
    pub is_current: bool,
    pub problem_version: String,
    pub rejudge: Option<i64>,
    pub became_current_at: Option<i64>,
    pub state: String,
    pub attempt: i64,
    pub created_at: i64,
    pub finished_at: Option<i64>,
    pub outcome: Option<String>,
}

impl Row {
    /// Returns how much of the result `user` gets.
    pub fn view(&self, user: &User, details: bool) -> View {
        View { viewer: user.viewer(), details, hides_tests: self.hides_tests && !user.is_judge() }
    }

    /// Returns what the problem is called in a document that names the submission's contest.
    pub fn problem_name(&self) -> &str {
        match &self.contest {
            Some(contest) => name_in_contest(contest, &self.problem),
            None => &self.problem,
        }
    }

    pub fn is_done(&self) -> bool {
        self.state == "done"
    }

    pub fn outcome_size(&self) -> u64 {
        self.outcome.as_ref().map_or(0, |outcome| outcome.len() as u64)
    }
}

#[derive(sqlx::FromRow)]
struct PageRow {
    /// Whether the page has room for it. If not, its outcome was not fetched.
    fits: bool,
    page_key: i64,
    #[sqlx(flatten)]
    row: Row,
}

#[derive(Default)]
pub struct Filter {
    pub user_id: Option<i64>,
    /// The id as in the database.
    pub problem: Option<String>,
    /// Only the submissions that named this contest.
    pub contest: Option<String>,
}

pub async fn find(database: &Database, id: i64) -> Result<Option<Row>> {
    select(id).fetch_optional(database).await
}

/// Returns the statement for the `Row` of a submission.
pub fn select(id: i64) -> Query {
    let sql = format!(
        "SELECT {COLUMNS}, j.outcome FROM submissions s
        JOIN users u ON u.id = s.user_id
        JOIN submission_judgings h ON h.judging = s.judging
        JOIN judgings j ON j.id = s.judging
        WHERE s.id = $1"
    );
    query(sql).bind(id)
}

/// Returns at most `limit` submissions with ids below `before`, newest first. It leaves out those
/// whose problem's id begins with one of `hidden_prefixes`.
pub async fn list(
    database: &Database,
    filter: Filter,
    hidden_prefixes: Vec<String>,
    before: Option<i64>,
    limit: usize,
) -> Result<Page<Row>> {
    let equalities: [(&str, Option<Parameter>); 3] = [
        ("user_id", filter.user_id.map(Into::into)),
        ("problem", filter.problem.map(Into::into)),
        ("contest", filter.contest.map(Into::into)),
    ];
    let mut parameters: Vec<Parameter> = vec![before.unwrap_or(i64::MAX).into()];
    let (mut conditions, mut order) = (String::new(), String::new());
    for (column, value) in equalities {
        let Some(value) = value else { continue };
        parameters.push(value);
        if order.is_empty() {
            // With `=`, PostgreSQL may walk through all the submissions by id in search of a few.
            // With `IN`, only the index on that column gives the order that is asked for.
            conditions += &format!(" AND {column} IN ($2, $2) AND {column} IS NOT NULL");
            order = format!("{column} DESC,");
        } else {
            conditions += &format!(" AND {column} = ${}", parameters.len());
        }
    }
    for prefix in hidden_prefixes {
        parameters.push(prefix.into());
        conditions += &format!(" AND substr(problem, 1, length(${0})) <> ${0}", parameters.len());
    }
    let keys = format!(
        "SELECT id AS page_key, judging FROM submissions WHERE id < $1 {conditions}
        ORDER BY {order} id DESC"
    );
    let select = parameters.into_iter().fold(query(page_sql(&keys, limit)), Query::bind);
    Ok(page_of(select.fetch_all(database).await?, limit))
}

/// Returns at most `limit` judgings of a submission with ids below `before`, newest first.
pub async fn history(
    database: &Database,
    submission: i64,
    before: Option<i64>,
    limit: usize,
) -> Result<Page<Row>> {
    let keys = "SELECT judging AS page_key, judging FROM submission_judgings
        WHERE judging < $1 AND submission = $2 ORDER BY judging DESC";
    let select = query(page_sql(keys, limit)).bind(before.unwrap_or(i64::MAX)).bind(submission);
    Ok(page_of(select.fetch_all(database).await?, limit))
}

/// Returns the statement for a page of the judgings that `keys` selects. Both databases know the
/// size of an outcome without reading it.
fn page_sql(keys: &str, limit: usize) -> String {
    let rows = limit + 1;
    format!(
        "WITH page AS (
            SELECT page_key, judging,
                sum(size) OVER (ORDER BY page_key DESC) - size < {PAGE_BYTES} AS fits
            FROM (
                SELECT page_key, judging, coalesce(octet_length(outcome), 0) AS size
                FROM ({keys} LIMIT {rows}) chosen JOIN judgings ON judgings.id = chosen.judging
            ) sized
        )
        SELECT page_key, fits, {COLUMNS}, CASE WHEN fits THEN j.outcome END AS outcome FROM page
        JOIN submission_judgings h ON h.judging = page.judging
        JOIN judgings j ON j.id = page.judging
        JOIN submissions s ON s.id = h.submission
        JOIN users u ON u.id = s.user_id"
    )
}

fn page_of(mut rows: Vec<PageRow>, limit: usize) -> Page<Row> {
    // Sorting in the database would copy every outcome once more.
    rows.sort_by_key(|row| std::cmp::Reverse(row.page_key));
    let count = rows.iter().take(limit).take_while(|row| row.fits).count();
    let has_more = rows.len() > count;
    rows.truncate(count);
    let next = rows.last().filter(|_| has_more).map(|last| last.page_key.to_string());
    Page { items: rows.into_iter().map(|row| row.row).collect(), next }
}

/// Adds judgings to the histories of their submissions. Each pair has the id of a submission and that
/// of its judging. A judging that is not part of a rejudge is current at once.
pub async fn record_judgings(
    transaction: &mut Transaction,
    pairs: &[(i64, i64)],
    problem_version: Digest,
    rejudge: Option<i64>,
) -> Result<()> {
    if pairs.is_empty() {
        return Ok(());
    }
    let row = |index| format!("($1, $2, $3, ${}, ${})", 2 * index + 4, 2 * index + 5);
    let rows: Vec<String> = (0..pairs.len()).map(row).collect();
    let sql = format!(
        "INSERT INTO submission_judgings
            (problem_version, rejudge, became_current_at, submission, judging)
        VALUES {}",
        rows.join(", ")
    );
    let mut insert =
        query(sql).bind(problem_version).bind(rejudge).bind(rejudge.is_none().then(now));
    for &(submission, judging) in pairs {
        insert = insert.bind(submission).bind(judging);
    }
    insert.execute(transaction).await?;
    Ok(())
}

/// Reads the column `submissions.files`.
pub fn parse_files(json: &str) -> Result<Vec<StoredFile>> {
    serde_json::from_str(json)
        .map_err(|error| Error::system(format!("cannot read a submission's files: {error}")))
}
