//! Works out what one viewer sees of a snapshot. A stamp must depend on nothing else, or a change
//! in it would give away that something hidden has happened.

use serde::Serialize;

use super::snapshot::Snapshot;
use crate::model::Digest;
use crate::server::accounts::User;
use crate::server::contests::ContestAccess;
use crate::server::questions::{News, Question, news_for};

/// A digest for each topic that the viewer may follow.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Stamps {
    contest: Digest,
    #[serde(skip_serializing_if = "Option::is_none")]
    scoreboard: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub questions: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    results: Option<Digest>,
}

/// A snapshot as it is for one viewer.
pub struct SnapshotView<'a> {
    snapshot: &'a Snapshot,
    access: ContestAccess,
    user_id: Option<i64>,
}

impl<'a> SnapshotView<'a> {
    pub fn new(snapshot: &'a Snapshot, user: Option<&User>) -> Self {
        let participant = user.and_then(|user| snapshot.revised.participants.get(&user.id));
        let access = ContestAccess::with_participant(snapshot.contest.clone(), user, participant);
        let access = access.at(snapshot.taken_at);
        Self { snapshot, access, user_id: user.map(|user| user.id) }
    }

    pub fn stamps(&self) -> Stamps {
        let Self { snapshot, access, user_id } = self;
        let standings =
            if access.is_judge { snapshot.jury_standings } else { snapshot.public_standings };
        let questions = self.questions().map(|(_, visible)| {
            Digest::of_key(&visible.iter().map(|one| (one.id, one.revision)).collect::<Vec<_>>())
        });
        let results = user_id.map(|id| {
            Digest::of_key(&(snapshot.activity.get(&id), snapshot.revised.rejudged.get(&id)))
        });
        Stamps {
            contest: self.contest_stamp(),
            scoreboard: access.may_see_scoreboard().then_some(standings),
            questions,
            results,
        }
    }

    pub fn news(&self) -> Option<News> {
        self.questions().map(|(user_id, visible)| news_for(&self.access, user_id, &visible))
    }

    fn contest_stamp(&self) -> Digest {
        let access = &self.access;
        let (definition, timetable) = (&access.contest.definition, &access.contest.timetable);
        let rules = (&definition.title, definition.scoring, definition.penalty_minutes);
        let admission = (definition.scoreboard, definition.registration, access.is_participant);
        let times = (timetable.start, access.own_end(), timetable.freeze, access.phase() as u8);
        let is_frozen = timetable.frozen_since(access.now).is_some();
        let problems = access.may_see_problems().then_some(self.snapshot.problems);
        // Judges also see the participants and their extensions.
        let revision = access.is_judge.then_some(access.contest.revision);
        let languages = &definition.languages;
        Digest::of_key(&(rules, admission, times, is_frozen, problems, revision, languages))
    }

    /// Returns the viewer's id and the questions that they see, if they have a part in the contest.
    fn questions(&self) -> Option<(i64, Vec<&'a Question>)> {
        let id = self.user_id.filter(|_| self.access.is_participant || self.access.is_judge)?;
        let all = self.snapshot.questions.iter();
        Some((id, all.filter(|question| question.is_visible_to(&self.access, id)).collect()))
    }
}
