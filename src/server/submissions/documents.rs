//! A submission and its history, as the API writes them.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::result::{Subject, View, result_document, result_for_view};
use super::result_schema::ResultDocument;
use super::store::{Row, parse_files};
use crate::model::{Result, SubmissionResult};
use crate::queue::Outcome;
use crate::queue::judgings::{State, parse_outcome};
use crate::server::time::Timestamp;

#[derive(Serialize, ToSchema)]
pub struct SubmissionDocument {
    id: i64,
    user: String,
    /// A contest's problem is `NAME` if `contest` is set, and otherwise `CONTEST/NAME`.
    problem: String,
    #[schema(required)]
    contest: Option<String>,
    language: String,
    samples_only: bool,
    /// Whether the caller gets only the overall verdict and the samples, as in an ICPC contest.
    hides_tests: bool,
    submitted_at: Timestamp,
    state: SubmissionState,
    /// It is null until the state is `done`.
    #[schema(required, value_type = Option<ResultDocument>)]
    result: Option<Value>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum SubmissionState {
    Queued,
    Running,
    Done,
}

/// One judging of a submission.
#[derive(Serialize, ToSchema)]
pub struct HistoryEntry {
    /// The rejudge that it is part of. It is null for the first judging.
    #[schema(required)]
    rejudge: Option<i64>,
    problem_version: String,
    /// Whether its result is the submission's. Exactly one judging is current.
    current: bool,
    state: JudgingState,
    queued_at: Timestamp,
    #[schema(required)]
    finished_at: Option<Timestamp>,
    /// For a first judging, this is when it was queued. For a later one, it is when its rejudge was
    /// applied. It is null for a judging that has never been current.
    #[schema(required)]
    became_current_at: Option<Timestamp>,
    #[schema(required, value_type = Option<ResultDocument>)]
    result: Option<Value>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum JudgingState {
    Queued,
    Running,
    Done,
    Cancelled,
}

impl SubmissionDocument {
    pub fn new(row: Row, view: View) -> Result<Self> {
        Self::with_outcome(outcome_of(&row)?.as_ref(), row, view)
    }

    /// It is for a caller that has already parsed the row's outcome.
    pub fn with_outcome(outcome: Option<&Outcome>, row: Row, view: View) -> Result<Self> {
        Ok(Self {
            result: result_of(outcome, &row, view)?,
            state: match State::parse(&row.state)? {
                State::Done => SubmissionState::Done,
                State::Running => SubmissionState::Running,
                // Only the judgings of a rejudge are cancelled, and those never become current.
                State::Queued | State::Cancelled => SubmissionState::Queued,
            },
            id: row.id,
            problem: row.problem_name().to_owned(),
            user: row.user_name,
            contest: row.contest,
            language: row.language,
            samples_only: row.samples_only,
            hides_tests: view.hides_tests,
            submitted_at: Timestamp(row.submitted_at),
        })
    }
}

impl HistoryEntry {
    pub fn new(row: Row, view: View) -> Result<Self> {
        Ok(Self {
            result: result_of(outcome_of(&row)?.as_ref(), &row, view)?,
            state: match State::parse(&row.state)? {
                State::Queued => JudgingState::Queued,
                State::Running => JudgingState::Running,
                State::Done => JudgingState::Done,
                State::Cancelled => JudgingState::Cancelled,
            },
            rejudge: row.rejudge,
            problem_version: row.problem_version,
            current: row.is_current,
            queued_at: Timestamp(row.created_at),
            finished_at: row.finished_at.map(Timestamp),
            became_current_at: row.became_current_at.map(Timestamp),
        })
    }
}

pub fn outcome_of(row: &Row) -> Result<Option<Outcome>> {
    row.outcome.as_deref().map(parse_outcome).transpose()
}

/// Returns the result as the viewer may see it, once there is one. If the judging failed as a whole,
/// it is a judge error with no tests, whose limits and sandbox mean nothing.
pub fn visible_result(row: &Row, view: View) -> Result<Option<SubmissionResult>> {
    let Some(outcome) = outcome_of(row)? else { return Ok(None) };
    Ok(Some(result_for_view(&outcome, &subject_of(row)?, view)))
}

fn result_of(outcome: Option<&Outcome>, row: &Row, view: View) -> Result<Option<Value>> {
    let Some(outcome) = outcome else { return Ok(None) };
    Ok(Some(result_document(outcome, &subject_of(row)?, view)))
}

fn subject_of(row: &Row) -> Result<Subject<'_>> {
    let first_file = parse_files(&row.files)?.into_iter().next();
    Ok(Subject {
        problem: row.problem_name(),
        problem_version: &row.problem_version,
        language: &row.language,
        first_file: first_file.map(|file| file.name).unwrap_or_default(),
    })
}
