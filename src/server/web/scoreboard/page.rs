//! The scoreboard page.

use std::borrow::Cow;

use askama::Template;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;

use super::row::{RowOptions, render_row};
use crate::contest::{Phase, Scoring, problem_id};
use crate::model::units::rounded;
use crate::model::{Result, Viewer, count_of};
use crate::server::contests::ContestAccess;
use crate::server::error::ApiResult;
use crate::server::extract::{Path, Query};
use crate::server::standings::{Column, Standings};
use crate::server::state::AppState;
use crate::server::web::layout::{ContestTab, Layout};
use crate::server::web::links;
use crate::server::web::reply::render;
use crate::server::web::times::Time;
use crate::server::web::visitor::Visitor;

const ROWS_PER_PAGE: usize = 100;

#[derive(Deserialize)]
pub struct Options {
    /// It counts from 1. The last page stands for any later one, as the board may have shrunk.
    page: Option<usize>,
    /// Whether a judge wants the board that everyone else sees.
    #[serde(default)]
    public: bool,
}

#[derive(Template)]
#[template(path = "scoreboard.html")]
struct ScoreboardPage<'a> {
    layout: Layout,
    access: &'a ContestAccess,
    standings: &'a Standings,
    contest_url: String,
    is_jury_board: bool,
    page: usize,
    page_count: usize,
    /// The HTML of each row.
    rows: Vec<Cow<'a, str>>,
    /// The index of the viewer's row in the whole board.
    own_index: Option<usize>,
}

pub async fn show_scoreboard(
    State(state): State<AppState>,
    visitor: Visitor,
    Path(id): Path<String>,
    Query(options): Query<Options>,
) -> ApiResult<Response> {
    let access = state.standings.find_recent_access(&state.database, &id, visitor.user()).await?;
    let own_viewer = access.scoreboard_viewer()?;
    let viewer = if options.public { Viewer::Contestant } else { own_viewer };
    let standings = state.standings.get_recent(&state.database, &access.contest, viewer).await?;

    let page_count = standings.rows.len().div_ceil(ROWS_PER_PAGE).max(1);
    let page = options.page.unwrap_or(1).clamp(1, page_count);
    let own_index = visitor
        .user()
        .and_then(|user| standings.rows.iter().position(|row| row.user_id == user.id));
    render(ScoreboardPage {
        layout: Layout::new(&visitor, "Scoreboard").in_contest(&access, ContestTab::Scoreboard),
        access: &access,
        standings: &standings,
        contest_url: links::contest(&id),
        is_jury_board: viewer == Viewer::Jury,
        page,
        page_count,
        rows: render_rows(&standings, &access, page, own_index)?,
        own_index,
    })
}

/// The viewer's own row is on every page, above or below the others if it belongs to another.
fn render_rows<'a>(
    standings: &'a Standings,
    access: &ContestAccess,
    page: usize,
    own_index: Option<usize>,
) -> Result<Vec<Cow<'a, str>>> {
    let on_page = (page - 1) * ROWS_PER_PAGE..standings.rows.len().min(page * ROWS_PER_PAGE);
    let mut indexes: Vec<usize> = on_page.chain(own_index).collect();
    indexes.sort();
    indexes.dedup();
    let linked_contest = access.is_judge.then_some(access.contest.id.as_str());
    let render = |index| {
        let options = RowOptions { is_own: Some(index) == own_index, linked_contest };
        render_row(standings, &standings.rows[index], options)
    };
    indexes.into_iter().map(render).collect()
}

impl ScoreboardPage<'_> {
    fn is_icpc(&self) -> bool {
        self.standings.scoring == Scoring::Icpc
    }

    fn has_started(&self) -> bool {
        self.access.phase() != Phase::NotStarted
    }

    /// Returns the time of the freeze if it holds now, even on the jury's board.
    fn freeze(&self) -> Option<Time> {
        let of_contest = self.access.contest.timetable.frozen_since(self.access.now);
        self.standings.frozen_since.or(of_contest).map(Time)
    }

    fn heading(&self) -> &'static str {
        let is_final = self.access.phase() == Phase::Over
            && self.freeze().is_none()
            && self.standings.columns.iter().all(|column| column.pending == 0);
        if is_final { "Final standings" } else { "Scoreboard" }
    }

    fn contestant_count(&self) -> String {
        count_of(self.standings.rows.len(), "contestant")
    }

    fn page_url(&self, page: usize) -> String {
        let public = if self.access.is_judge && !self.is_jury_board { "&public=true" } else { "" };
        format!("{}/scoreboard?page={page}{public}", self.contest_url)
    }

    /// Returns the viewer's rank, and the address of their row among its neighbours.
    fn own_place(&self) -> Option<(usize, String)> {
        let index = self.own_index.filter(|_| self.has_started())?;
        Some((self.standings.rows[index].rank, self.page_url(index / ROWS_PER_PAGE + 1) + "#you"))
    }

    /// Returns the pages that the pager offers. `None` stands for some that are left out.
    fn offered_pages(&self) -> Vec<Option<usize>> {
        let is_offered =
            |&page: &usize| page == 1 || page == self.page_count || page.abs_diff(self.page) <= 2;
        let mut pages: Vec<_> =
            (1..=self.page_count).map(|page| Some(page).filter(is_offered)).collect();
        pages.dedup();
        pages
    }

    /// Returns the address and the title of a problem, if the viewer may open it.
    fn problem_link(&self, column: &Column) -> Option<(String, String)> {
        let problem = &column.problem;
        let url = links::problem(&problem_id(&self.access.contest.id, &problem.name));
        let title = problem.title.as_ref().unwrap_or(&problem.name);
        self.access.may_see_problems().then(|| (url, title.clone()))
    }

    fn max_score(&self, column: &Column) -> Option<String> {
        column.problem.max_score.filter(|_| !self.is_icpc()).map(|score| rounded(score, 2))
    }
}
