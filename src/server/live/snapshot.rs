//! All that the streams of a contest need to know about it at one moment.

use std::collections::HashMap;
use std::sync::Arc;

use super::results::{Activity, read_activity, read_rejudged};
use crate::model::{Digest, Result, Viewer};
use crate::queue::{Database, now, query};
use crate::server::contests::{Participant, StoredContest, find_contest, list_participants};
use crate::server::questions::{Question, list_questions, questions_revision};
use crate::server::standings::StandingsCache;

pub struct Snapshot {
    pub contest: StoredContest,
    pub(super) taken_at: i64,
    pub(super) revised: Arc<Revised>,
    /// A digest of the list of problems, with their versions and statements.
    pub(super) problems: Digest,
    pub(super) public_standings: Digest,
    pub(super) jury_standings: Digest,
    questions_revision: i64,
    pub(super) questions: Arc<Vec<Question>>,
    pub(super) activity: HashMap<i64, Activity>,
}

/// The part that changes only with the contest's revision. Both maps are by the id of a user.
pub(super) struct Revised {
    pub participants: HashMap<i64, Participant>,
    pub rejudged: HashMap<i64, i64>,
}

impl Snapshot {
    /// Returns `None` if the contest is no longer offered. What has not changed since `previous` is
    /// not read again.
    pub async fn take(
        database: &Database,
        standings: &StandingsCache,
        id: &str,
        previous: Option<&Self>,
    ) -> Result<Option<Self>> {
        let taken_at = now();
        let Some(contest) = find_contest(database, id).await? else { return Ok(None) };
        let revised = match previous.filter(|old| old.contest.revision == contest.revision) {
            Some(old) => old.revised.clone(),
            None => Arc::new(Revised::read(database, &contest).await?),
        };
        let questions_revision = questions_revision(database, id).await?;
        let questions = match previous.filter(|old| old.questions_revision == questions_revision) {
            Some(old) => old.questions.clone(),
            None => Arc::new(list_questions(database, id).await?),
        };
        let select =
            query("SELECT version, statement FROM problems WHERE contest = $1 ORDER BY id");
        let versions: Vec<(String, Option<String>)> = select.bind(id).fetch_all(database).await?;
        Ok(Some(Self {
            taken_at,
            revised,
            problems: Digest::of_key(&(&contest.definition.problems, versions)),
            public_standings: standings.get(database, &contest, Viewer::Contestant).await?.digest,
            jury_standings: standings.get(database, &contest, Viewer::Jury).await?.digest,
            questions_revision,
            questions,
            activity: read_activity(database).await?,
            contest,
        }))
    }
}

impl Revised {
    async fn read(database: &Database, contest: &StoredContest) -> Result<Self> {
        let participants = list_participants(database, contest).await?.into_iter();
        Ok(Self {
            participants: participants.map(|one| (one.user_id, one)).collect(),
            rejudged: read_rejudged(database, &contest.id).await?,
        })
    }
}
