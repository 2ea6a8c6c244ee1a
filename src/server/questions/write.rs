//! Stores questions, answers and announcements. Sending the same one twice stores it once.

use crate::model::Result;
use crate::queue::{Database, Transaction, now, query};
use crate::server::accounts::User;
use crate::server::contests::ContestAccess;
use crate::server::error::{ApiError, ApiResult};

/// The most characters in a question, an answer or an announcement.
pub const LONGEST_TEXT: usize = 2000;
/// The most questions of one user that may wait for an answer in one contest.
pub const MAX_UNANSWERED: usize = 5;
/// The same announcement within this many milliseconds is taken for a double click.
const REPEAT_WINDOW: i64 = 60_000;

pub struct Answer<'a> {
    pub text: &'a str,
    pub is_public: bool,
    /// The revision of the question that the judge saw.
    pub revision: i64,
}

pub async fn ask(
    database: &Database,
    access: &ContestAccess,
    asker: &User,
    problem: Option<&str>,
    text: &str,
) -> ApiResult<()> {
    check_problem(access, problem)?;
    let text = checked_text("question", text)?;
    let contest = &access.contest.id;
    let mut transaction = begin_change(database, contest).await?;
    let waiting: Vec<(Option<String>, String)> = query(
        "SELECT problem, question FROM questions
        WHERE contest = $1 AND asker = $2 AND answer IS NULL",
    )
    .bind(contest)
    .bind(asker.id)
    .fetch_all(&mut transaction)
    .await?;
    if waiting.iter().any(|(about, asked)| about.as_deref() == problem && *asked == text) {
        return Ok(());
    }
    if waiting.len() >= MAX_UNANSWERED {
        return Err(ApiError::conflict(format!(
            "{MAX_UNANSWERED} of your questions are waiting; send this one once one has an answer"
        )));
    }
    query(
        "INSERT INTO questions (contest, problem, asker, question, created_at)
        VALUES ($1, $2, $3, $4, $5)",
    )
    .bind(contest)
    .bind(problem)
    .bind(asker.id)
    .bind(text)
    .bind(now())
    .execute(&mut transaction)
    .await?;
    Ok(transaction.commit().await?)
}

pub async fn announce(
    database: &Database,
    access: &ContestAccess,
    judge: &User,
    problem: Option<&str>,
    text: &str,
) -> ApiResult<()> {
    check_problem(access, problem)?;
    let text = checked_text("announcement", text)?;
    let mut transaction = begin_change(database, &access.contest.id).await?;
    query(format!(
        "INSERT INTO questions
            (contest, problem, answer, answered_by, created_at, answered_at, is_public, revision)
        SELECT $1, $2, $3, $4, $5, $5, TRUE, 1 WHERE NOT EXISTS (
            SELECT 1 FROM questions WHERE contest = $1 AND asker IS NULL AND is_public
                AND problem IS NOT DISTINCT FROM $2 AND answer = $3
                AND answered_at > $5 - {REPEAT_WINDOW}
        )"
    ))
    .bind(&access.contest.id)
    .bind(problem)
    .bind(text)
    .bind(judge.id)
    .bind(now())
    .execute(&mut transaction)
    .await?;
    Ok(transaction.commit().await?)
}

/// Answers a question, or corrects an answer or an announcement. It fails if that would replace an
/// answer which the judge has not seen.
pub async fn answer(
    database: &Database,
    contest: &str,
    id: i64,
    judge: &User,
    answer: Answer<'_>,
) -> ApiResult<()> {
    let text = checked_text("answer", answer.text)?;
    let mut transaction = begin_change(database, contest).await?;
    let select =
        query("SELECT answer, is_public, revision FROM questions WHERE contest = $1 AND id = $2");
    let stored: Option<(Option<String>, bool, i64)> =
        select.bind(contest).bind(id).fetch_optional(&mut transaction).await?;
    let (stored_text, is_public, revision) =
        stored.ok_or_else(|| ApiError::not_found("there is no such question"))?;
    if stored_text.as_ref() == Some(&text) && is_public == answer.is_public {
        return Ok(());
    }
    if revision != answer.revision {
        return Err(ApiError::conflict(
            "another answer was sent while you were writing; send yours again to replace it",
        ));
    }
    query(
        "UPDATE questions SET answer = $1, is_public = $2, answered_by = $3, answered_at = $4,
            revision = revision + 1 WHERE id = $5",
    )
    .bind(text)
    .bind(answer.is_public)
    .bind(judge.id)
    .bind(now())
    .bind(id)
    .execute(&mut transaction)
    .await?;
    Ok(transaction.commit().await?)
}

/// The update also locks the contest's row, so changes to its questions take turns.
async fn begin_change(database: &Database, contest: &str) -> Result<Transaction> {
    let mut transaction = database.begin().await?;
    query("UPDATE contests SET questions_revision = questions_revision + 1 WHERE id = $1")
        .bind(contest)
        .execute(&mut transaction)
        .await?;
    Ok(transaction)
}

/// A hidden problem gets the same reply as one that does not exist.
fn check_problem(access: &ContestAccess, name: Option<&str>) -> ApiResult<()> {
    let Some(name) = name else { return Ok(()) };
    if !(access.contest.has_problem(name) && access.may_see_problems()) {
        return Err(ApiError::bad_request("there is no such problem; choose another subject"));
    }
    Ok(())
}

fn checked_text(noun: &str, typed: &str) -> ApiResult<String> {
    let text = typed.trim().replace("\r\n", "\n");
    match text.chars().count() {
        0 => Err(ApiError::bad_request(format!("the {noun} is empty"))),
        1..=LONGEST_TEXT => Ok(text),
        length => Err(ApiError::bad_request(format!(
            "the {noun} has {length} characters, and the limit is {LONGEST_TEXT}"
        ))),
    }
}
