//! What `site.html` shows around the content of every page.

use std::fmt::{self, Display};
use std::sync::Arc;

use askama::filters::HtmlSafe;

use super::form::form_token;
use super::times::show_clock;
use super::visitor::Visitor;
use super::{assets, links};
use crate::contest::Phase;
use crate::queue::now;
use crate::server::accounts::User;
use crate::server::contests::ContestAccess;
use crate::server::live::{Snapshot, SnapshotView};

pub struct Layout {
    pub title: String,
    pub user: Option<User>,
    pub notice: Option<String>,
    /// Every form that is posted must hold this.
    pub token_field: TokenField,
    /// The page for signing in, which then leads back to this one.
    pub sign_in_url: String,
    pub asset_version: &'static str,
    /// The server's time, by which the clock runs.
    pub now: i64,
    pub section: Option<Section>,
    snapshots: Vec<Arc<Snapshot>>,
}

/// The heading and the tabs that the pages of one contest, or those of the jury, have in common.
pub struct Section {
    pub title: String,
    /// The id of the contest, if it is one.
    pub contest: Option<String>,
    pub clock: Option<Clock>,
    pub tabs: Vec<Tab>,
}

pub struct Tab {
    pub label: &'static str,
    pub url: String,
    pub is_current: bool,
}

pub struct Clock {
    pub label: &'static str,
    /// The time to which it counts down, and what it shows at first.
    pub countdown: Option<(i64, String)>,
    pub is_running: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ContestTab {
    Problems,
    Submissions,
    Scoreboard,
    Questions,
    Manage,
}

#[derive(Clone, Copy, PartialEq)]
pub enum JuryTab {
    Submissions,
    Queue,
    Problems,
    Rejudges,
    Accounts,
}

pub struct TokenField(Option<blake3::Hash>);

impl HtmlSafe for TokenField {}

impl Display for TokenField {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some(token) = self.0 else { return Ok(()) };
        write!(out, r#"<input type="hidden" name="form_token" value="{token}">"#)
    }
}

impl Layout {
    pub fn new(visitor: &Visitor, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            user: visitor.user().cloned(),
            notice: visitor.notice.clone(),
            token_field: TokenField(visitor.session.as_deref().map(form_token)),
            sign_in_url: links::sign_in(&visitor.way_back),
            asset_version: &assets::VERSION,
            now: now(),
            section: None,
            snapshots: visitor.snapshots.clone(),
        }
    }

    pub fn in_contest(self, access: &ContestAccess, current: ContestTab) -> Self {
        use ContestTab::*;
        let base = links::contest(&access.contest.id);
        let is_involved = access.is_participant || access.is_judge;
        let tabs = [
            (Problems, "Problems", "", true),
            (Submissions, "My submissions", "/results", access.may_see_problems()),
            (Scoreboard, "Scoreboard", "/scoreboard", access.may_see_scoreboard()),
            (Questions, "Questions", "/questions", is_involved),
            (Manage, "Manage", "/manage", access.is_judge),
        ];
        let tabs =
            tabs.into_iter().filter(|&(.., is_shown)| is_shown).map(|(tab, label, path, _)| Tab {
                label,
                url: format!("{base}{path}"),
                is_current: tab == current,
            });
        let section = Section {
            title: access.contest.definition.title.clone(),
            contest: Some(access.contest.id.clone()),
            clock: Some(Clock::new(access)),
            tabs: tabs.collect(),
        };
        Self { section: Some(section), ..self }
    }

    /// Returns the stamps of a contest's page as JSON. There are none if nobody was watching the
    /// contest, and the page then refreshes itself once.
    pub fn stamps(&self, contest: &str) -> String {
        let snapshot = self.snapshots.iter().find(|snapshot| snapshot.contest.id == contest);
        let view = snapshot.map(|snapshot| SnapshotView::new(snapshot, self.user.as_ref()));
        view.map_or("{}".into(), |view| serde_json::json!(view.stamps()).to_string())
    }

    pub fn in_jury(self, current: JuryTab) -> Self {
        use JuryTab::*;
        let is_admin = self.user.as_ref().is_some_and(User::is_admin);
        let tabs = [
            (Submissions, "Submissions", "/jury", true),
            (Queue, "Queue", "/jury/queue", true),
            (Problems, "Problems", "/jury/problems", true),
            (Rejudges, "Rejudges", "/jury/rejudges", true),
            (Accounts, "Accounts", "/jury/accounts", is_admin),
        ];
        let tabs = tabs.into_iter().filter(|&(.., is_shown)| is_shown);
        let tabs = tabs.map(|(tab, label, url, _)| Tab {
            label,
            url: url.into(),
            is_current: tab == current,
        });
        let section =
            Section { title: "Jury".into(), contest: None, clock: None, tabs: tabs.collect() };
        Self { section: Some(section), ..self }
    }
}

impl Clock {
    pub fn new(access: &ContestAccess) -> Self {
        let timetable = &access.contest.timetable;
        let (label, target) = match access.phase() {
            Phase::NotStarted => ("Starts in", timetable.start),
            Phase::Running if timetable.end.is_none() => ("Always open", None),
            Phase::Running => ("Ends in", access.own_end()),
            Phase::RunningForOthers if access.is_judge => ("Extra time", timetable.last_end()),
            Phase::RunningForOthers => ("Time is up", None),
            Phase::Over => ("Finished", None),
        };
        Self {
            label,
            countdown: target.map(|target| (target, show_clock(target - access.now))),
            is_running: access.phase() == Phase::Running,
        }
    }
}
