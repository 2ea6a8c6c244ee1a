//! Takes the form of a problem's page. If it is refused, the page comes back with the text in it.

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;

use super::languages::choose_language;
use super::problem::{FormContent, ProblemAddress, ProblemPage, languages_for};
use crate::model::Digest;
use crate::queue::now;
use crate::queue::problems::find_offered;
use crate::server::contests::VisibleProblem;
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::Path;
use crate::server::state::AppState;
use crate::server::submissions::{self, File, Request};
use crate::server::web::form::{UncheckedFormWithFiles, UploadedFile};
use crate::server::web::links;
use crate::server::web::reply::{redirect, render, with_status_of};
use crate::server::web::visitor::SignedIn;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct SubmitForm {
    /// The random value that the page was given.
    key: Option<String>,
    language: String,
    source: String,
    samples_only: bool,
}

pub async fn submit(
    State(state): State<AppState>,
    visitor: SignedIn,
    Path(address): Path<ProblemAddress>,
    sent: ApiResult<UncheckedFormWithFiles<SubmitForm>>,
) -> ApiResult<Response> {
    let arrival = now();
    let problem = address.find(&state.database, &visitor.user).await?;
    let (form, outcome) = match sent {
        Ok(sent) if sent.has_current_token => {
            let form = sent.fields.clone();
            (form, store(&state, &visitor, &problem, sent.fields, sent.files, arrival).await)
        }
        Ok(sent) => {
            let name = &visitor.user.name;
            let message = format!(
                "you have signed in again since this page was opened, as {name}; send the form once more"
            );
            (sent.fields, Err(ApiError::forbidden(message)))
        }
        Err(refusal) => (SubmitForm::default(), Err(refusal)),
    };
    let refusal = match outcome {
        Ok(id) => return Ok(redirect(&links::submission(id))),
        Err(refusal) => refusal,
    };
    let content = FormContent {
        key: form.key.unwrap_or_default(),
        language: form.language,
        source: form.source,
        refusal: Some(refusal.message.clone()),
    };
    let page = ProblemPage::load(&state, &visitor, &problem, content).await?;
    // Even after a failure of the server, an error page would lose the text.
    Ok(with_status_of(render(page)?, refusal))
}

/// Returns the id of the submission.
async fn store(
    state: &AppState,
    visitor: &SignedIn,
    problem: &VisibleProblem,
    form: SubmitForm,
    uploaded: Vec<UploadedFile>,
    arrival: i64,
) -> ApiResult<i64> {
    if uploaded.is_empty() && form.source.trim().is_empty() {
        return Err(ApiError::bad_request("write your solution in the editor, or choose a file"));
    }
    if !uploaded.is_empty() && uploaded.iter().all(|file| file.content.is_empty()) {
        return Err(ApiError::bad_request("the file is empty; save it, and choose it again"));
    }
    let offered = find_offered(&state.database, &problem.id).await?;
    let of_problem = offered.and_then(|offered| offered.languages);
    let languages = languages_for(&state.database, problem, of_problem.as_ref()).await?;
    let names: Vec<&str> = uploaded.iter().map(|file| file.name.as_str()).collect();
    let language = choose_language(&languages, &form.language, &names)?;

    let mut files: Vec<_> = uploaded.into_iter().map(|it| File::new(it.name, it.content)).collect();
    if files.is_empty() {
        // A browser ends every line of a form's text with CRLF.
        files.push(File::new(language.name_for_text(), form.source.replace("\r\n", "\n").into()));
    }
    let request = Request {
        problem: problem.id.clone(),
        language: language.id.clone(),
        files,
        contest: problem.access.as_ref().map(|access| access.contest.id.clone()),
        samples_only: form.samples_only,
        user: None,
        submitted_at: None,
    };
    // With the request in it, the key of one page serves for changed code too.
    let key = form.key.map(|key| Digest::of_key(&(key, request.digest())).to_string());
    Ok(submissions::accept(state, &visitor.user, key.as_deref(), request, arrival).await?.id)
}
