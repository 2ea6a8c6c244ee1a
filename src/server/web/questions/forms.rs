//! Takes questions, announcements and answers. A form that is refused comes back with its text.

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;

use super::pages::{Draft, find_access, list_address, render_list, render_one};
use crate::server::contests::ContestAccess;
use crate::server::error::ApiResult;
use crate::server::extract::Path;
use crate::server::questions::{Answer, announce, answer, ask};
use crate::server::state::AppState;
use crate::server::web::form::Form;
use crate::server::web::reply::{as_refusal, redirect_with_notice};
use crate::server::web::visitor::{SignedIn, SignedInJudge};

#[derive(Deserialize)]
pub struct MessageForm {
    /// It is empty for a general message.
    #[serde(default)]
    problem: String,
    text: String,
}

#[derive(Deserialize)]
pub struct AnswerForm {
    /// A quick answer, which goes before the text.
    quick: Option<String>,
    text: String,
    #[serde(default)]
    is_public: bool,
    revision: i64,
}

/// A participant's message is a question, and a judge's is an announcement.
pub async fn send_message(
    State(state): State<AppState>,
    visitor: SignedIn,
    Path(contest): Path<String>,
    Form(MessageForm { problem, text }): Form<MessageForm>,
) -> ApiResult<Response> {
    let (database, user) = (&state.database, &visitor.user);
    let access = find_access(&state, &contest, user).await?;
    let subject = Some(problem.as_str()).filter(|name| !name.is_empty());
    let (result, notice) = if access.is_judge {
        (announce(database, &access, user, subject, &text).await, "The announcement is saved.")
    } else {
        (ask(database, &access, user, subject, &text).await, "The judges have your question.")
    };
    let error = match result {
        Ok(()) => return Ok(back_to_list(&access, "new", notice)),
        Err(error) => error,
    };
    let draft = Draft { problem, text, error: Some(error.message.clone()), ..Draft::default() };
    as_refusal(render_list(&state, &visitor, &access, 0, draft).await?, error)
}

pub async fn send_answer(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
    Path((contest, id)): Path<(String, i64)>,
    Form(AnswerForm { quick, text, is_public, revision }): Form<AnswerForm>,
) -> ApiResult<Response> {
    let access = find_access(&state, &contest, &judge.user).await?;
    let text = match quick {
        Some(quick) => format!("{quick} {text}"),
        None => text,
    };
    let new_answer = Answer { text: &text, is_public, revision };
    let error = match answer(&state.database, &contest, id, &judge.user, new_answer).await {
        Ok(()) => return Ok(back_to_list(&access, &id.to_string(), "The text is saved.")),
        Err(error) => error,
    };
    let draft = Draft { text, is_public, error: Some(error.message.clone()), ..Draft::default() };
    as_refusal(render_one(&state, &judge, &access, id, Some(draft)).await?, error)
}

/// `sent` tells questions.js which draft it can forget.
fn back_to_list(access: &ContestAccess, sent: &str, notice: &str) -> Response {
    redirect_with_notice(&format!("{}?sent={sent}", list_address(access)), notice)
}
