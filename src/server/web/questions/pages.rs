//! The list of a contest's questions, and the page on which a judge answers one.

use askama::Template;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;

use crate::contest::Phase;
use crate::model::{printable, printable_name};
use crate::server::accounts::User;
use crate::server::contests::{ContestAccess, list_in_contest};
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::{Path, Query};
use crate::server::questions::{
    LONGEST_TEXT, MAX_UNANSWERED, Question, find_question, list_visible_questions,
};
use crate::server::state::AppState;
use crate::server::web::layout::{ContestTab, Layout};
use crate::server::web::links;
use crate::server::web::reply::render;
use crate::server::web::times::Time;
use crate::server::web::visitor::{SignedIn, SignedInJudge};

const PAGE_SIZE: usize = 50;
const QUICK_ANSWERS: [&str; 4] = ["Yes.", "No.", "No comment.", "Read the statement."];

#[derive(Template)]
#[template(path = "questions.html")]
struct ListPage {
    layout: Layout,
    address: String,
    is_judge: bool,
    /// The name of each problem, and what the reader knows it as.
    subjects: Vec<(String, String)>,
    draft: Draft,
    cards: Vec<Card>,
    page: usize,
    has_more: bool,
}

#[derive(Template)]
#[template(path = "question.html")]
struct AnswerPage {
    layout: Layout,
    address: String,
    is_judge: bool,
    card: Card,
}

/// What a form holds.
#[derive(Default)]
pub struct Draft {
    pub problem: String,
    pub text: String,
    pub is_public: bool,
    /// Why it has come back, if it has been sent before.
    pub error: Option<String>,
}

/// A question as one reader sees it.
pub struct Card {
    pub question: Question,
    pub label: Option<String>,
    pub heading: &'static str,
    /// The class and the text of a badge.
    pub badge: Option<(&'static str, &'static str)>,
    pub draft: Draft,
}

#[derive(Deserialize)]
pub struct ListOptions {
    /// The first page has the number 0.
    #[serde(default)]
    page: u16,
    /// The subject that is chosen at first.
    #[serde(default)]
    problem: String,
}

impl Card {
    pub fn new(question: Question, access: &ContestAccess, reader: &User) -> Self {
        let heading = match question.asker {
            None => "Announcement",
            Some(asker) if asker == reader.id => "Your question",
            Some(_) => "Question",
        };
        let is_early = question.problem.is_some() && access.phase() == Phase::NotStarted;
        let badge = match (question.is_announcement(), question.is_public) {
            _ if question.is_waiting() => Some(("over", "Waiting")),
            (true, false) => Some(("none", "Withdrawn")),
            _ if is_early => Some(("over", "Hidden until the start")),
            (true, true) => None,
            (false, true) => Some(("good", "To everyone")),
            (false, false) => Some(("none", "Private")),
        };
        let text = question.answer.clone().unwrap_or_default();
        let draft = Draft { text, is_public: question.is_public, ..Draft::default() };
        Self { label: question.label(access).map(printable), question, heading, badge, draft }
    }

    /// Returns someone's text with its invisible characters written out, and its lines kept.
    pub fn show(&self, text: &str) -> String {
        let lines = text.lines().map(|line| printable_name(line.replace('\t', "    ")));
        lines.collect::<Vec<_>>().join("\n")
    }
}

pub fn list_address(access: &ContestAccess) -> String {
    format!("{}/questions", links::contest(&access.contest.id))
}

/// Fails unless the user has a part in the contest.
pub async fn find_access(state: &AppState, contest: &str, user: &User) -> ApiResult<ContestAccess> {
    let access = ContestAccess::find(&state.database, contest, Some(user)).await?;
    if !(access.is_participant || access.is_judge) {
        return Err(ApiError::forbidden("only those who take part can see or ask questions"));
    }
    Ok(access)
}

pub async fn show_list(
    State(state): State<AppState>,
    visitor: SignedIn,
    Path(contest): Path<String>,
    Query(ListOptions { page, problem }): Query<ListOptions>,
) -> ApiResult<Response> {
    let access = find_access(&state, &contest, &visitor.user).await?;
    render_list(&state, &visitor, &access, page.into(), Draft { problem, ..Draft::default() }).await
}

pub async fn render_list(
    state: &AppState,
    visitor: &SignedIn,
    access: &ContestAccess,
    page: usize,
    draft: Draft,
) -> ApiResult<Response> {
    let user = &visitor.user;
    let questions = list_visible_questions(&state.database, access, user.id).await?;
    let has_more = questions.len() > (page + 1) * PAGE_SIZE;
    let shown = questions.into_iter().skip(page * PAGE_SIZE).take(PAGE_SIZE);
    render(ListPage {
        layout: Layout::new(visitor, "Questions").in_contest(access, ContestTab::Questions),
        address: list_address(access),
        is_judge: access.is_judge,
        subjects: subjects(state, access).await?,
        draft,
        cards: shown.map(|question| Card::new(question, access, user)).collect(),
        page,
        has_more,
    })
}

async fn subjects(state: &AppState, access: &ContestAccess) -> ApiResult<Vec<(String, String)>> {
    if !access.may_see_problems() {
        return Ok(Vec::new());
    }
    let loaded = list_in_contest(&state.database, &access.contest.id).await?;
    let subjects = access.contest.definition.problems.iter().filter_map(|problem| {
        let (.., summary) = loaded.iter().find(|(name, ..)| *name == problem.name)?;
        let title = summary.title.as_ref().unwrap_or(&problem.name);
        Some((problem.name.clone(), printable_name(format!("{}: {title}", problem.label))))
    });
    Ok(subjects.collect())
}

pub async fn show_one(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
    Path((contest, id)): Path<(String, i64)>,
) -> ApiResult<Response> {
    let access = find_access(&state, &contest, &judge.user).await?;
    render_one(&state, &judge, &access, id, None).await
}

pub async fn render_one(
    state: &AppState,
    judge: &SignedIn,
    access: &ContestAccess,
    id: i64,
    draft: Option<Draft>,
) -> ApiResult<Response> {
    let question = find_question(&state.database, &access.contest.id, id).await?;
    let question = question.ok_or_else(|| ApiError::not_found("there is no such question"))?;
    let mut card = Card::new(question, access, &judge.user);
    card.draft = draft.unwrap_or(card.draft);
    render(AnswerPage {
        layout: Layout::new(judge, card.heading).in_contest(access, ContestTab::Questions),
        address: list_address(access),
        is_judge: true,
        card,
    })
}
