//! Keeps the participants and submissions of one revision of a contest, and makes its standings.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::read::{KnownGroups, Problem, SubmissionRow, unfrozen_rules};
use super::snapshot::{Entry, Standings};
use crate::contest::scoring::{Rules, Submission, listing_key, score_contestant};
use crate::contest::{Phase, Timetable};
use crate::model::{Result, Viewer};
use crate::server::contests::{Participant, StoredContest};

/// How much of the standings a viewer sees.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    Everything,
    /// The results from before the freeze. `has_begun` is false until the freeze itself.
    UntilFreeze {
        has_begun: bool,
    },
    /// Before the start, nothing is said of the problems.
    NamesOnly,
}

pub struct ContestData {
    pub contest: StoredContest,
    problems: Vec<Problem>,
    /// They are in the order in which equal contestants are listed.
    contestants: Vec<Contestant>,
    index_by_user: HashMap<i64, usize>,
    /// The highest id of any submission that has been read.
    pub last_id: i64,
    /// The ids of the submissions that had no result when they were last read.
    pub unfinished: BTreeSet<i64>,
    boards: HashMap<View, Board>,
}

struct Contestant {
    participant: Participant,
    submissions: BTreeMap<i64, Submission>,
}

/// The latest standings of one view.
struct Board {
    /// One for each contestant.
    entries: Vec<Arc<Entry>>,
    standings: Arc<Standings>,
    /// The indexes of the contestants whose submissions have changed since.
    outdated: BTreeSet<usize>,
}

impl View {
    pub fn new(timetable: &Timetable, viewer: Viewer, now: i64) -> Self {
        if viewer == Viewer::Jury {
            Self::Everything
        } else if timetable.phase(now, 0) == Phase::NotStarted {
            Self::NamesOnly
        } else if timetable.freeze.is_some() && timetable.thawed_at.is_none() {
            Self::UntilFreeze { has_begun: timetable.frozen_since(now).is_some() }
        } else {
            Self::Everything
        }
    }
}

impl ContestData {
    /// Starts with no submissions.
    pub fn new(
        contest: StoredContest,
        problems: Vec<Problem>,
        mut participants: Vec<Participant>,
    ) -> Self {
        participants.sort_by_cached_key(|participant| listing_key(&participant.name));
        let index_by_user = participants.iter().map(|one| one.user_id).zip(0..).collect();
        let contestant = |participant| Contestant { participant, submissions: BTreeMap::new() };
        Self {
            contest,
            problems,
            contestants: participants.into_iter().map(contestant).collect(),
            index_by_user,
            last_id: 0,
            unfinished: BTreeSet::new(),
            boards: HashMap::new(),
        }
    }

    pub fn participant(&self, user_id: i64) -> Option<&Participant> {
        self.index_by_user.get(&user_id).map(|&index| &self.contestants[index].participant)
    }

    /// Takes in new submissions and new results.
    pub fn record(&mut self, rows: &[SubmissionRow], groups: &KnownGroups) -> Result<()> {
        for row in rows {
            let Some(&index) = self.index_by_user.get(&row.user_id) else { continue };
            let Some(submission) = row.decode(&self.problems, groups)? else { continue };
            match submission.result {
                Some(_) => self.unfinished.remove(&row.id),
                None => self.unfinished.insert(row.id),
            };
            self.contestants[index].submissions.insert(row.id, submission);
            for board in self.boards.values_mut() {
                board.outdated.insert(index);
            }
        }
        self.last_id = rows.iter().map(|row| row.id).fold(self.last_id, i64::max);
        Ok(())
    }

    /// Returns the standings if nothing has to be computed for them.
    pub fn ready_standings(&self, view: View) -> Option<Arc<Standings>> {
        let board = self.boards.get(&view).filter(|board| board.outdated.is_empty())?;
        Some(board.standings.clone())
    }

    /// Returns the standings, after scoring the contestants whose submissions have changed.
    pub fn compute_standings(&mut self, view: View) -> Arc<Standings> {
        let problems = if view == View::NamesOnly { &[] } else { &self.problems[..] };
        let mut rules = unfrozen_rules(&self.contest, problems);
        let mut frozen_since = None;
        if let View::UntilFreeze { has_begun } = view {
            rules.hidden_from = self.contest.timetable.freeze;
            frozen_since = rules.hidden_from.filter(|_| has_begun);
        }
        let standings_of = |entries: &[Arc<Entry>]| {
            Arc::new(Standings::new(rules.scoring, frozen_since, problems, entries))
        };

        let board = self.boards.entry(view).or_insert_with(|| {
            let entries: Vec<_> = self.contestants.iter().map(|one| one.entry(&rules)).collect();
            Board { standings: standings_of(&entries), entries, outdated: BTreeSet::new() }
        });
        let mut has_changed = false;
        for index in std::mem::take(&mut board.outdated) {
            let entry = self.contestants[index].entry(&rules);
            has_changed |= entry.performance != board.entries[index].performance;
            board.entries[index] = entry;
        }
        if has_changed {
            board.standings = standings_of(&board.entries);
        }
        board.standings.clone()
    }
}

impl Contestant {
    fn entry(&self, rules: &Rules) -> Arc<Entry> {
        let Participant { user_id, name, extension, .. } = &self.participant;
        let performance = score_contestant(rules, *extension, self.submissions.values());
        Arc::new(Entry::new(*user_id, name, performance))
    }
}
