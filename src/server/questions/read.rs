//! Reads questions, and decides who sees which.

use crate::model::Result;
use crate::queue::{Database, query};
use crate::server::contests::ContestAccess;

const SELECT: &str = "SELECT q.id, problem, asker, asking.name AS asker_name, question,
    q.created_at, answer, answering.name AS judge_name, answered_at, is_public, revision
    FROM questions q
    LEFT JOIN users asking ON asking.id = q.asker
    LEFT JOIN users answering ON answering.id = q.answered_by
    WHERE contest = $1";
const ORDER: &str = "ORDER BY answered_at DESC NULLS FIRST, q.id";

/// A question, or an announcement. Only judges may be shown the two names.
#[derive(Clone, sqlx::FromRow)]
pub struct Question {
    pub id: i64,
    /// The problem's name within the contest.
    pub problem: Option<String>,
    pub asker: Option<i64>,
    pub asker_name: Option<String>,
    pub question: Option<String>,
    pub created_at: i64,
    pub answer: Option<String>,
    pub judge_name: Option<String>,
    pub answered_at: Option<i64>,
    pub is_public: bool,
    /// How many answers it has had.
    pub revision: i64,
}

impl Question {
    pub fn is_announcement(&self) -> bool {
        self.asker.is_none()
    }

    pub fn is_waiting(&self) -> bool {
        self.answer.is_none()
    }

    pub fn is_corrected(&self) -> bool {
        self.revision > 1
    }

    /// Returns a name that changes with every answer. A browser remembers by it what has been read,
    /// so it must not come up again in a new database.
    pub fn key(&self) -> String {
        format!("{}-{}", self.id, self.answered_at.unwrap_or(self.created_at))
    }

    pub fn is_visible_to(&self, access: &ContestAccess, user_id: i64) -> bool {
        let is_addressed = self.is_public || self.asker == Some(user_id);
        let names_hidden_problem = self.problem.is_some() && !access.may_see_problems();
        access.is_judge || (access.is_participant && is_addressed && !names_hidden_problem)
    }

    /// Returns the label of its problem, or the name if that has left the contest.
    pub fn label<'a>(&'a self, access: &'a ContestAccess) -> Option<&'a str> {
        let name = self.problem.as_ref()?;
        let mut problems = access.contest.definition.problems.iter();
        Some(problems.find(|problem| problem.name == *name).map_or(name, |problem| &problem.label))
    }
}

/// Returns all the questions of a contest: first those that wait, oldest first, and then the rest,
/// latest answer first.
pub async fn list_questions(database: &Database, contest: &str) -> Result<Vec<Question>> {
    query(format!("{SELECT} {ORDER}")).bind(contest).fetch_all(database).await
}

/// Returns those that one user may see, in the same order.
pub async fn list_visible_questions(
    database: &Database,
    access: &ContestAccess,
    user_id: i64,
) -> Result<Vec<Question>> {
    let select = query(format!("{SELECT} AND ($2 OR is_public OR asker = $3) {ORDER}"));
    let select = select.bind(&access.contest.id).bind(access.is_judge).bind(user_id);
    let mut questions: Vec<Question> = select.fetch_all(database).await?;
    questions.retain(|question| question.is_visible_to(access, user_id));
    Ok(questions)
}

pub async fn find_question(
    database: &Database,
    contest: &str,
    id: i64,
) -> Result<Option<Question>> {
    query(format!("{SELECT} AND q.id = $2")).bind(contest).bind(id).fetch_optional(database).await
}

/// Returns a number that grows with every change to the questions of a contest.
pub async fn questions_revision(database: &Database, contest: &str) -> Result<i64> {
    let select = query("SELECT questions_revision FROM contests WHERE id = $1").bind(contest);
    Ok(select.fetch_one::<(i64,)>(database).await?.0)
}
