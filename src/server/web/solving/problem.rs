//! The page of a problem: its statement, the form to submit, and the visitor's latest submissions.

use askama::Template;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;

use super::languages::{LanguageChoice, allowed_languages};
use super::own_score::OwnScore;
use super::problem_name::ProblemName;
use super::rows::{RowFilter, SubmissionRows};
use super::sources::{editable_text, read_files};
use crate::contest::{Phase, problem_id};
use crate::model::units::show_size;
use crate::model::{Digest, Result};
use crate::queue::{Database, now, query};
use crate::report::html::StatementView;
use crate::server::accounts::{User, new_secret};
use crate::server::contests::{ContestAccess, VisibleProblem, find_blocking_contest, find_problem};
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::{Path, Query};
use crate::server::state::AppState;
use crate::server::submissions::find_visible;
use crate::server::web::layout::{ContestTab, Layout};
use crate::server::web::links;
use crate::server::web::reply::render;
use crate::server::web::statement::{LoadedStatement, load_view};
use crate::server::web::visitor::SignedIn;

const RECENT_SUBMISSIONS: usize = 5;

/// The parameters in the path of a problem's page.
#[derive(Deserialize)]
pub struct ProblemAddress {
    contest: Option<String>,
    problem: String,
}

#[derive(Deserialize)]
pub struct StartingPoint {
    /// The submission whose source is put into the editor.
    from: Option<i64>,
}

/// What the form holds when the page is shown.
#[derive(Default)]
pub struct FormContent {
    /// It tells a form that is sent twice from two forms with the same content. If it is empty, the
    /// page gets a new one.
    pub key: String,
    pub language: String,
    pub source: String,
    /// Why the form has come back.
    pub refusal: Option<String>,
}

#[derive(Template)]
#[template(path = "problem.html")]
pub struct ProblemPage {
    layout: Layout,
    name: ProblemName,
    /// The label and the address of each problem of the contest.
    neighbours: Vec<(String, String)>,
    statement: StatementView,
    statement_digest: Digest,
    is_in_contest: bool,
    has_samples: bool,
    languages: Vec<LanguageChoice>,
    form: FormContent,
    effect: Effect,
    /// The name under which the browser keeps this user's draft.
    draft_name: String,
    max_bytes: u64,
    own_score: Option<OwnScore>,
    recent: SubmissionRows,
    all_results_url: String,
}

/// What submitting would do now, which the form says unless it is what anyone expects.
#[derive(PartialEq)]
enum Effect {
    AsExpected,
    JudgesNeverCount,
    /// The contest is over.
    Practice,
    /// The visitor's time is up, but someone else's is not.
    TimeIsUp,
    /// A running contest has the same problem, and the visitor can submit it at this address.
    SubmitElsewhere(String),
    /// A running contest has the same problem, and the visitor cannot submit there.
    InRunningContest,
}

impl ProblemAddress {
    pub async fn find(&self, database: &Database, user: &User) -> ApiResult<VisibleProblem> {
        find_problem(database, user, self.contest.as_deref(), &self.problem).await
    }
}

pub async fn show_problem(
    State(state): State<AppState>,
    visitor: SignedIn,
    Path(address): Path<ProblemAddress>,
    Query(StartingPoint { from }): Query<StartingPoint>,
) -> ApiResult<Response> {
    let problem = address.find(&state.database, &visitor.user).await?;
    let mut form = FormContent::default();
    if let Some(id) = from {
        let row = find_visible(&state, &visitor.context, &visitor.user, id).await?;
        let files = read_files(&state, &visitor.context, &row).await?;
        form.source = editable_text(&files).ok_or_else(|| {
            ApiError::bad_request("the editor takes only a submission that is one text file")
        })?;
        form.language = row.language;
    }
    render(ProblemPage::load(&state, &visitor, &problem, form).await?)
}

impl ProblemPage {
    pub async fn load(
        state: &AppState,
        visitor: &SignedIn,
        problem: &VisibleProblem,
        mut form: FormContent,
    ) -> ApiResult<Self> {
        let (database, user) = (&state.database, &visitor.user);
        let LoadedStatement { view, summary, digest } = load_view(database, &problem.id).await?;
        let languages = languages_for(database, problem, summary.languages.as_ref()).await?;
        if form.key.is_empty() {
            form.key = new_secret()?;
        }
        if let [only] = &languages[..] {
            form.language = only.id.clone();
        } else if form.language.is_empty() {
            form.language = last_language(database, user).await?.unwrap_or_default();
        }

        let contest = problem.access.as_ref().map(|access| &access.contest);
        let name = ProblemName::new(&problem.id, summary.title.as_deref(), contest);
        let mut layout = Layout::new(visitor, &name.title);
        let mut neighbours = Vec::new();
        let mut all_results_url = "/results".to_owned();
        if let Some(access) = &problem.access {
            layout = layout.in_contest(access, ContestTab::Problems);
            all_results_url = links::contest(&access.contest.id) + "/results";
            for other in &access.contest.definition.problems {
                let id = problem_id(&access.contest.id, &other.name);
                neighbours.push((other.label.clone(), links::problem(&id)));
            }
        }
        let own = RowFilter {
            user_id: Some(user.id),
            problem: Some(problem.id.clone()),
            ..RowFilter::default()
        };
        Ok(Self {
            layout,
            name,
            neighbours,
            statement: view,
            statement_digest: digest,
            is_in_contest: problem.access.is_some(),
            has_samples: summary.sample_count > 0,
            languages,
            form,
            effect: Effect::find(database, user, problem).await?,
            // Another database at the same address has other users with the same ids.
            draft_name: format!("{} {} {}", user.id, user.created_at, problem.id),
            max_bytes: summary.code_limit_bytes.unwrap_or(u64::MAX).min(state.limits.source_size),
            own_score: OwnScore::find(database, problem, user.id, summary.max_score).await?,
            recent: SubmissionRows::load(database, user, own, RECENT_SUBMISSIONS).await?,
            all_results_url,
        })
    }

    fn max_size(&self) -> String {
        show_size(self.max_bytes)
    }

    fn takes_submissions(&self) -> bool {
        !matches!(
            self.effect,
            Effect::TimeIsUp | Effect::SubmitElsewhere(_) | Effect::InRunningContest
        )
    }
}

/// Returns the languages that both the problem and its contest allow.
pub async fn languages_for(
    database: &Database,
    problem: &VisibleProblem,
    of_problem: Option<&Vec<String>>,
) -> Result<Vec<LanguageChoice>> {
    let contest = problem.access.as_ref().map(|access| &access.contest.definition);
    let of_contest = contest.and_then(|contest| contest.languages.as_ref());
    allowed_languages(database, &[of_problem, of_contest]).await
}

async fn last_language(database: &Database, user: &User) -> Result<Option<String>> {
    let sql = "SELECT language FROM submissions WHERE user_id = $1 ORDER BY id DESC LIMIT 1";
    let row: Option<(String,)> = query(sql).bind(user.id).fetch_optional(database).await?;
    Ok(row.map(|(language,)| language))
}

impl Effect {
    async fn find(database: &Database, user: &User, problem: &VisibleProblem) -> Result<Self> {
        let access = problem.access.as_ref();
        let unless_blocked = match access.map(ContestAccess::phase) {
            Some(_) if user.is_judge() => Self::JudgesNeverCount,
            Some(Phase::RunningForOthers) => return Ok(Self::TimeIsUp),
            Some(Phase::Over) => Self::Practice,
            Some(Phase::NotStarted | Phase::Running) | None => Self::AsExpected,
        };
        let counts_in = access.filter(|it| it.is_competing()).map(|it| &it.contest);
        Ok(match find_blocking_contest(database, user, &problem.id, counts_in, now()).await? {
            Some(it) if it.is_competing() => Self::SubmitElsewhere(links::contest(&it.contest.id)),
            Some(_) => Self::InRunningContest,
            None => unless_blocked,
        })
    }
}
