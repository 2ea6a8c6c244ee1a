//! The page that lists all submissions.

use askama::Template;
use axum::Router;
use axum::extract::State;
use axum::response::Response;
use axum::routing::get;
use serde::{Deserialize, Serialize};

use super::judge_errors::JudgeErrors;
use crate::contest::problem_id;
use crate::model::{Result, Verdict};
use crate::queue::{Database, languages, query, status};
use crate::server::accounts::find_user;
use crate::server::contests::list_contests;
use crate::server::error::{ApiError, ApiResult};
use crate::server::extract::Query;
use crate::server::state::AppState;
use crate::server::web::layout::{JuryTab, Layout};
use crate::server::web::reply::render;
use crate::server::web::solving::{RowFilter, SubmissionRows};
use crate::server::web::visitor::SignedInJudge;

const PAGE_SIZE: usize = 50;
const STATES: [(&str, &str); 3] =
    [("queued", "In the queue"), ("running", "Being judged"), ("done", "Judged")];

pub fn routes() -> Router<AppState> {
    Router::new().route("/jury", get(show_submissions))
}

/// An empty text stands for no filter, as that is what the form sends.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
struct Filters {
    contest: String,
    problem: String,
    user: String,
    verdict: String,
    language: String,
    state: String,
    /// Whether runs on the samples are listed too.
    samples: bool,
    before: Option<i64>,
}

#[derive(Template)]
#[template(path = "jury_submissions.html")]
struct SubmissionsPage {
    layout: Layout,
    filters: Filters,
    menus: Vec<Menu>,
    /// It is not set if the filter names a user who does not exist.
    rows: Option<SubmissionRows>,
    judge_errors: JudgeErrors,
    can_judge: bool,
}

struct Menu {
    label: &'static str,
    field: &'static str,
    chosen: String,
    /// The value and the text of each.
    options: Vec<(String, String)>,
}

async fn show_submissions(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
    Query(mut filters): Query<Filters>,
) -> ApiResult<Response> {
    let database = &state.database;
    if !filters.contest.is_empty() && !filters.problem.is_empty() && !filters.problem.contains('/')
    {
        filters.problem = problem_id(&filters.contest, &filters.problem);
    }
    let given = |text: &str| Some(text.to_owned()).filter(|text| !text.trim().is_empty());
    let verdict = given(&filters.verdict).map(|code| code.parse::<Verdict>());
    let mut filter = RowFilter {
        user_id: None,
        problem: given(&filters.problem),
        contest: given(&filters.contest),
        language: given(&filters.language),
        verdict: verdict.transpose().map_err(ApiError::bad_request)?,
        state: given(&filters.state),
        hides_sample_runs: !filters.samples,
        before: filters.before,
    };
    let name = given(&filters.user);
    if let Some(name) = &name {
        filter.user_id = find_user(database, name).await?.map(|user| user.id);
    }
    let judge_errors = JudgeErrors::load(database, filter.contest.as_deref()).await?;
    let mut rows = None;
    if name.is_none() || filter.user_id.is_some() {
        rows = Some(SubmissionRows::load(database, &judge.user, filter, PAGE_SIZE).await?);
    }
    render(SubmissionsPage {
        layout: Layout::new(&judge, "Submissions").in_jury(JuryTab::Submissions),
        menus: menus(database, &filters).await?,
        filters,
        rows,
        judge_errors,
        can_judge: status::read(database).await?.can_judge(),
    })
}

async fn menus(database: &Database, filters: &Filters) -> Result<Vec<Menu>> {
    let contests = list_contests(database).await?.into_iter();
    let contests = contests.map(|contest| (contest.id, contest.definition.title));
    let problems = query("SELECT id, id FROM problems WHERE contest = $1 OR $1 = '' ORDER BY 1");
    let problems = problems.bind(&filters.contest).fetch_all(database).await?;
    let verdicts = Verdict::codes().filter(|&code| code != Verdict::Skipped.code());
    let verdicts = verdicts.map(|code| (code.into(), code.into()));
    let languages = languages::offered(database).await?.into_iter();
    let languages = languages.map(|language| (language.id, language.name));
    let states = STATES.map(|(value, text)| (value.into(), text.into()));
    Ok(vec![
        Menu::new("Contest", "contest", &filters.contest, contests.collect()),
        Menu::new("Problem", "problem", &filters.problem, problems),
        Menu::new("Verdict", "verdict", &filters.verdict, verdicts.collect()),
        Menu::new("Language", "language", &filters.language, languages.collect()),
        Menu::new("State", "state", &filters.state, states.into()),
    ])
}

impl Menu {
    fn new(
        label: &'static str,
        field: &'static str,
        chosen: &str,
        mut options: Vec<(String, String)>,
    ) -> Self {
        // A link may name something that is no longer on offer.
        if !chosen.is_empty() && !options.iter().any(|(value, _)| value == chosen) {
            options.push((chosen.into(), chosen.into()));
        }
        Self { label, field, chosen: chosen.into(), options }
    }
}

impl Filters {
    fn is_any_set(&self) -> bool {
        Self { before: None, ..self.clone() } != Self::default()
    }

    fn url(&self, before: Option<i64>) -> String {
        let query = serde_urlencoded::to_string(Self { before, ..self.clone() });
        format!("/jury?{}", query.expect("the fields are plain values"))
    }
}
