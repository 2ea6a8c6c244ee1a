//! Decides what one caller may see of a contest. The API and the pages both ask here.

use super::participants::{Participant, find_participant};
use crate::contest::{Audience, Phase};
use crate::model::{Result, Viewer};
use crate::queue::contests::{StoredContest, find_contest, list_contests};
use crate::queue::{Database, now};
use crate::server::accounts::User;
use crate::server::error::{ApiError, ApiResult, quote};

/// A contest as it is for one caller at one moment.
#[derive(Clone)]
pub struct ContestAccess {
    pub contest: StoredContest,
    pub now: i64,
    pub is_signed_in: bool,
    pub is_judge: bool,
    pub is_participant: bool,
    /// The milliseconds that the caller has beyond everyone else's time.
    pub extension: i64,
}

impl ContestAccess {
    pub async fn new(
        database: &Database,
        contest: StoredContest,
        user: Option<&User>,
    ) -> Result<Self> {
        let participant = match user {
            Some(user) if !user.is_judge() => find_participant(database, &contest, user.id).await?,
            _ => None,
        };
        Ok(Self::with_participant(contest, user, participant.as_ref()))
    }

    /// `participant` is the user's own, if they take part.
    pub fn with_participant(
        contest: StoredContest,
        user: Option<&User>,
        participant: Option<&Participant>,
    ) -> Self {
        Self {
            contest,
            now: now(),
            is_signed_in: user.is_some(),
            is_judge: user.is_some_and(User::is_judge),
            is_participant: participant.is_some(),
            extension: participant.map_or(0, |participant| participant.extension),
        }
    }

    pub async fn find(database: &Database, id: &str, user: Option<&User>) -> ApiResult<Self> {
        let contest = find_contest(database, id).await?;
        let contest = contest
            .ok_or_else(|| ApiError::not_found(format!("there is no contest {}", quote(id))))?;
        Ok(Self::new(database, contest, user).await?)
    }

    /// Returns every contest, in the order of their ids.
    pub async fn list(database: &Database, user: Option<&User>) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for contest in list_contests(database).await? {
            all.push(Self::new(database, contest, user).await?);
        }
        Ok(all)
    }

    /// Returns the same access as it is at another time.
    pub fn at(self, time: i64) -> Self {
        Self { now: time, ..self }
    }

    pub fn phase(&self) -> Phase {
        self.contest.timetable.phase(self.now, self.extension)
    }

    /// Returns whether the caller takes part, and their time is running.
    pub fn is_competing(&self) -> bool {
        self.is_participant && self.phase() == Phase::Running
    }

    /// Returns the caller's own extension, or `None` if they do not take part.
    pub fn participant_extension(&self) -> Option<i64> {
        self.is_participant.then_some(self.extension)
    }

    pub fn own_end(&self) -> Option<i64> {
        self.contest.timetable.end_with(self.extension)
    }

    /// Returns whether the caller may see the problems, or learn their names.
    pub fn may_see_problems(&self) -> bool {
        self.is_judge
            || match self.phase() {
                Phase::NotStarted => false,
                Phase::Running | Phase::RunningForOthers => self.is_participant,
                Phase::Over => self.is_signed_in,
            }
    }

    pub fn may_see_scoreboard(&self) -> bool {
        match self.contest.definition.scoreboard {
            Audience::Public => true,
            Audience::Users => self.is_signed_in,
            Audience::Judges => self.is_judge,
        }
    }

    /// Returns whose scoreboard the caller sees, or the refusal.
    pub fn scoreboard_viewer(&self) -> ApiResult<Viewer> {
        if self.may_see_scoreboard() {
            Ok(if self.is_judge { Viewer::Jury } else { Viewer::Contestant })
        } else if self.is_signed_in {
            Err(ApiError::forbidden("the scoreboard of this contest is only for judges"))
        } else {
            Err(ApiError::unauthorized(
                "the scoreboard of this contest is not public; send a token",
            ))
        }
    }
}
