//! Decides whether to take a submission, and stores it together with its files and its job.

use std::time::Duration;

use axum::http::StatusCode;
use serde_json::json;

use super::contest_rules::{Admission, admit};
use super::request::{File, Request};
use super::store::{Row, find, record_judgings, select};
use crate::model::{Digest, count_of};
use crate::queue::blobs::{self, StoredFile};
use crate::queue::judgings::{self, Class};
use crate::queue::languages::{self, OfferedLanguage};
use crate::queue::problems::OfferedProblem;
use crate::queue::submission_task::SubmissionTask;
use crate::queue::{Database, Task, Transaction, query};
use crate::server::accounts::{User, find_user};
use crate::server::contests::{StoredContest, bump_revision, lock_contest};
use crate::server::error::{ApiError, ApiResult, quote};
use crate::server::state::AppState;

/// How long a user whose backlog is full is told to wait.
const BACKLOG_WAIT: Duration = Duration::from_secs(5);

/// Who sent a request and when, and how to recognise it if they send it again.
struct Origin<'a> {
    sender: &'a User,
    arrival: i64,
    key: Option<&'a str>,
    digest: Digest,
}

/// Returns the submission once it is committed. If `sender` has used `key` before, that is
/// the earlier submission. `arrival` is the time at which the whole request had arrived.
pub async fn accept(
    state: &AppState,
    sender: &User,
    key: Option<&str>,
    request: Request,
    arrival: i64,
) -> ApiResult<Row> {
    let origin = Origin { sender, arrival, key, digest: request.digest() };
    request.check_files()?;
    if let Some(earlier) = find_earlier(&state.database, &origin).await? {
        return Ok(earlier);
    }
    match check_and_store(state, &request, &origin).await {
        Ok(stored) => Ok(stored),
        Err(refusal) if refusal.status.is_server_error() => Err(refusal),
        // A copy of the request may have been stored meanwhile, and have taken the key or the last
        // place in the backlog.
        Err(refusal) => find_earlier(&state.database, &origin).await?.ok_or(refusal),
    }
}

async fn find_earlier(database: &Database, origin: &Origin<'_>) -> ApiResult<Option<Row>> {
    let Some(key) = origin.key else { return Ok(None) };
    let sql =
        "SELECT id, request_digest FROM submissions WHERE sender = $1 AND idempotency_key = $2";
    let earlier: Option<(i64, String)> =
        query(sql).bind(origin.sender.id).bind(key).fetch_optional(database).await?;
    match earlier {
        Some((id, digest)) if digest != origin.digest.to_string() => Err(ApiError::new(
            StatusCode::UNPROCESSABLE_ENTITY,
            format!("this Idempotency-Key was used for submission {id}, with a different request"),
        )),
        Some((id, _)) => Ok(find(database, id).await?),
        None => Ok(None),
    }
}

async fn check_and_store(
    state: &AppState,
    request: &Request,
    origin: &Origin<'_>,
) -> ApiResult<Row> {
    let author = find_author(&state.database, request, origin.sender).await?;
    request.require_size(state.limits.source_size, "the server's")?;
    let Admission { problem, contest, submitted_at, counts, hides_tests, may_add_participant } =
        admit(&state.database, request, origin.sender, &author, origin.arrival).await?;
    require_fit_for_problem(request, &problem)?;
    let language = find_language(state, request, &problem, contest.as_ref()).await?;
    let stored = |file: &File| StoredFile { name: file.name.clone(), digest: file.digest };
    let task = SubmissionTask {
        problem_version: problem.version,
        language,
        files: request.files.iter().map(stored).collect(),
        samples_only: request.samples_only,
    };

    let mut transaction = state.database.begin().await?;
    if !origin.sender.is_admin() {
        require_room_in_backlog(&mut transaction, &author, state.limits.backlog).await?;
    }
    // Two transactions that stored the same files in different orders could deadlock.
    let mut files: Vec<&File> = request.files.iter().collect();
    files.sort_by_key(|file| file.digest);
    for file in files {
        blobs::put(&mut transaction, &file.content).await?;
    }
    let (job, owner) = (Task::Submission(task.clone()), author.queue_owner());
    let class = if counts { Class::Contest } else { Class::Practice };
    let judging = judgings::enqueue(&mut transaction, &job, &owner, class).await?;
    if let Some(contest) = &contest {
        // The standings read new submissions by id, so the ids must be committed in their order.
        lock_contest(&mut transaction, &contest.id).await?;
        if may_add_participant {
            bump_revision(&mut transaction, &contest.id).await?;
        }
    }
    let inserted: Option<(i64,)> = query(
        "INSERT INTO submissions (user_id, problem, judging, language, samples_only, submitted_at,
            sender, idempotency_key, request_digest, files, contest, hides_tests)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
        ON CONFLICT DO NOTHING RETURNING id",
    )
    .bind(author.id)
    .bind(problem.id)
    .bind(judging)
    .bind(task.language)
    .bind(task.samples_only)
    .bind(submitted_at)
    .bind(origin.sender.id)
    .bind(origin.key)
    .bind(origin.digest)
    .bind(json!(task.files).to_string())
    .bind(contest.map(|contest| contest.id))
    .bind(hides_tests)
    .fetch_optional(&mut transaction)
    .await?;
    let (id,) = inserted.ok_or_else(|| ApiError::conflict("this Idempotency-Key is in use"))?;
    record_judgings(&mut transaction, &[(id, judging)], problem.version, None).await?;
    // It is read before the commit, so that no failure can keep the sender from learning its id.
    let row = select(id).fetch_one(&mut transaction).await?;
    transaction.commit().await?;
    Ok(row)
}

async fn find_author(database: &Database, request: &Request, sender: &User) -> ApiResult<User> {
    if !sender.is_admin() && (request.user.is_some() || request.submitted_at.is_some()) {
        return Err(ApiError::forbidden("only an admin may give `user` or `submitted_at`"));
    }
    let Some(name) = &request.user else { return Ok(sender.clone()) };
    let user = find_user(database, name).await?;
    user.ok_or_else(|| ApiError::not_found(format!("there is no user {}", quote(name))))
}

fn require_fit_for_problem(request: &Request, problem: &OfferedProblem) -> ApiResult<()> {
    if let Some(limit) = problem.code_limit {
        request.require_size(limit, "the problem's")?;
    }
    if request.samples_only && !problem.has_samples {
        let name = quote(&request.problem);
        return Err(ApiError::bad_request(format!("the problem {name} has no samples")));
    }
    Ok(())
}

/// Returns the id of the language, which the request may give in any letter case.
async fn find_language(
    state: &AppState,
    request: &Request,
    problem: &OfferedProblem,
    contest: Option<&StoredContest>,
) -> ApiResult<String> {
    let database = &state.database;
    let of_contest = contest.and_then(|contest| contest.definition.languages.as_ref());
    let choices = languages::allowed(database, &[of_contest, problem.languages.as_ref()]).await?;
    let find_in = |languages: &[OfferedLanguage]| {
        let mut ids = languages.iter().map(|language| &language.id);
        ids.find(|id| id.eq_ignore_ascii_case(&request.language)).cloned()
    };
    if let Some(id) = find_in(&choices) {
        return Ok(id);
    }
    let offered = languages::offered(database).await?;
    let in_contest = languages::allowed(database, &[of_contest]).await?;
    let refusal = match (find_in(&offered), find_in(&in_contest)) {
        (None, _) => "the server does not offer",
        (_, None) => "the contest does not allow",
        _ => "the problem does not allow",
    };
    let ids: Vec<String> = choices.into_iter().map(|language| language.id).collect();
    let (language, ids) = (quote(&request.language), ids.join(", "));
    Err(ApiError::bad_request(format!("{refusal} the language {language}; the choices are: {ids}")))
}

async fn require_room_in_backlog(
    transaction: &mut Transaction,
    user: &User,
    limit: usize,
) -> ApiResult<()> {
    let owner = user.queue_owner();
    judgings::lock_backlog(transaction, &owner).await?;
    let backlog = judgings::backlog(transaction, &owner).await?;
    if backlog as usize >= limit {
        let waiting = count_of(backlog as usize, "submission");
        let message = format!("you have {waiting} waiting for a result, and the limit is {limit}");
        return Err(ApiError::too_many(message, BACKLOG_WAIT));
    }
    Ok(())
}
