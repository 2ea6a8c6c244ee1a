//! The Manage page of a contest. `contest_forms` has what its forms do.

use std::collections::HashSet;

use askama::Template;
use axum::Router;
use axum::extract::State;
use axum::response::Response;
use axum::routing::get;
use serde::Deserialize;

use super::contest_warnings::{Warning, find_warnings};
use super::judge_errors::JudgeErrors;
use crate::contest::file::show_length;
use crate::contest::{Audience, Phase, Registration, Scoring, Timetable};
use crate::model::{count_of, name_key};
use crate::problem::natural_order;
use crate::queue::{Database, status};
use crate::server::contests::{
    ContestAccess, Participant, UserExtension, list_extensions, list_names, list_participants,
    obstacle_to_thaw,
};
use crate::server::error::ApiResult;
use crate::server::extract::Path;
use crate::server::state::AppState;
use crate::server::web::layout::{ContestTab, Layout};
use crate::server::web::links;
use crate::server::web::reply::render;
use crate::server::web::times::Time;
use crate::server::web::visitor::{SignedIn, SignedInJudge};

const MAX_NAMES_SHOWN: usize = 2000;

pub fn routes() -> Router<AppState> {
    Router::new().route("/contests/{contest}/manage", get(show_page))
}

/// The fields of all the page's forms. A form that is refused is shown again with them.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    /// How much to add to everyone's time, or with `shortens` to take from it.
    pub change: String,
    pub shortens: bool,
    /// Everyone's extension when the page was made, in milliseconds.
    pub seen: i64,
    pub user: String,
    pub extra_time: String,
    pub names: String,
    /// Whether the admin has read the warnings.
    pub confirmed: bool,
}

#[derive(Template)]
#[template(path = "jury_manage.html")]
pub struct ManagePage {
    layout: Layout,
    access: ContestAccess,
    timetable: Timetable,
    /// How much later than in the file it ends for everyone.
    extension: i64,
    /// The address of the contest.
    base: String,
    is_admin: bool,
    can_judge: bool,
    judge_errors: JudgeErrors,
    warnings: Vec<Warning>,
    extensions: Vec<UserExtension>,
    participants: Vec<Participant>,
    /// The ids of those who were added or have joined.
    removable: HashSet<i64>,
    without_account: Vec<String>,
    /// The names on the list whose accounts are disabled or on the jury.
    left_out: Vec<String>,
    pub typed: Fields,
    pub error: Option<String>,
}

async fn show_page(
    State(state): State<AppState>,
    SignedInJudge(judge): SignedInJudge,
    Path(id): Path<String>,
) -> ApiResult<Response> {
    render(ManagePage::load(&state.database, &judge, &id).await?)
}

impl ManagePage {
    pub async fn load(database: &Database, judge: &SignedIn, id: &str) -> ApiResult<Self> {
        let access = ContestAccess::find(database, id, Some(&judge.user)).await?;
        let mut participants = list_participants(database, &access.contest).await?;
        participants.sort_by(|left, right| {
            natural_order(name_key(&left.name).as_bytes(), name_key(&right.name).as_bytes())
        });
        let taking_part: HashSet<i64> = participants.iter().map(|it| it.user_id).collect();
        let (mut removable, mut without_account, mut left_out) = (HashSet::new(), vec![], vec![]);
        for listed in list_names(database, id).await? {
            match listed.user_id {
                None => without_account.push(listed.name),
                Some(id) if !taking_part.contains(&id) => left_out.push(listed.name),
                Some(id) if !listed.is_in_file => _ = removable.insert(id),
                Some(_) => {}
            }
        }
        left_out.dedup();
        Ok(Self {
            layout: Layout::new(judge, "Manage").in_contest(&access, ContestTab::Manage),
            timetable: access.contest.timetable,
            extension: access.contest.common_extension(),
            base: links::contest(id),
            is_admin: judge.user.is_admin(),
            can_judge: status::read(database).await?.can_judge(),
            judge_errors: JudgeErrors::load(database, Some(id)).await?,
            warnings: find_warnings(database, &access.contest, participants.len()).await?,
            extensions: list_extensions(database, id).await?,
            access,
            participants,
            removable,
            without_account,
            left_out,
            typed: Fields::default(),
            error: None,
        })
    }

    /// Returns the CSS class and the text of a badge.
    fn state(&self) -> (&'static str, &'static str) {
        match self.access.phase() {
            Phase::NotStarted => ("none", "not started"),
            Phase::Running => ("good", "running"),
            Phase::RunningForOthers => ("over", "running for those with extra time"),
            Phase::Over => ("none", "over"),
        }
    }

    fn end_with(&self, extension: i64) -> Time {
        Time(self.timetable.end_with(extension).unwrap_or_default())
    }

    /// Returns the name of a participant who has the longest extension, and how many others have it.
    fn last_to_finish(&self) -> Option<String> {
        let longest = self.timetable.longest_extension;
        let mut last = self.participants.iter().filter(|it| it.extension == longest);
        let name = &last.next()?.name;
        Some(match last.count() {
            0 => name.clone(),
            others => format!("{name} and {}", count_of(others, "other")),
        })
    }

    fn takes_part(&self, extension: &UserExtension) -> bool {
        self.participants.iter().any(|participant| participant.name == extension.name)
    }

    fn scoring(&self) -> String {
        let definition = &self.access.contest.definition;
        match definition.scoring {
            Scoring::Icpc => format!("ICPC, with a penalty of {} min", definition.penalty_minutes),
            Scoring::Ioi => "IOI: the best score in each group".into(),
            Scoring::Best => "The best submission".into(),
        }
    }

    fn audience(&self) -> &'static str {
        match self.access.contest.definition.scoreboard {
            Audience::Public => "Anyone can see it",
            Audience::Users => "For those who are signed in",
            Audience::Judges => "Only for judges",
        }
    }

    fn who_takes_part(&self) -> &'static str {
        let definition = &self.access.contest.definition;
        match (definition.lists_participants, definition.registration) {
            (true, Registration::Closed) => "Those named in contest.yaml, and those added here.",
            (true, Registration::Open) => "Those named in contest.yaml, and anyone who joins.",
            (false, Registration::Closed) => {
                "Every contestant whose account an admin made, and those added here."
            }
            (false, Registration::Open) => "Every contestant. Anyone may sign up.",
        }
    }
}
