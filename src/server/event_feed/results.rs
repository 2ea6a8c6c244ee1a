//! The events of the submissions that count, and of their current judgements.

use std::collections::HashMap;

use serde_json::json;

use super::clock::Clock;
use super::configuration::JUDGEMENT_TYPES;
use super::notation::{event, identifier, singleton_event};
use crate::contest::Scoring;
use crate::contest::scoring::{BestGroups, GroupScores};
use crate::model::units::without_float_noise;
use crate::model::{Error, Result, Verdict};
use crate::queue::{Database, Outcome, judgings};
use crate::server::contests::{CountedSubmission, CountedSubmissions};

pub struct Results {
    database: Database,
    submissions: CountedSubmissions,
    clock: Clock,
    /// Under IOI scoring, the best groups so far by user and problem.
    best_groups: HashMap<(i64, String), BestGroups>,
    /// When the last judging so far ended. It is `None` once a submission has been pending.
    judged_at: Option<i64>,
}

impl Results {
    pub fn new(database: Database, submissions: CountedSubmissions, clock: Clock) -> Self {
        Self { database, submissions, clock, best_groups: HashMap::new(), judged_at: Some(0) }
    }

    /// Returns the events of the next submissions, or `None` if there are no more.
    pub async fn next_events(&mut self) -> Result<Option<String>> {
        let Some(batch) = self.submissions.next_batch().await? else { return Ok(None) };
        let mut events = String::new();
        for submission in batch {
            events += &self.submission_event(&submission);
            let verdict = submission.verdict.as_deref().map(str::parse::<Verdict>);
            let verdict = verdict.transpose().map_err(Error::system)?;
            if let Some(verdict) = verdict {
                events += &self.judgement_event(&submission, verdict).await?;
            }
            // After a judge error, the standings are not final until it has been rejudged.
            let settled_at =
                submission.finished_at.filter(|_| verdict.is_some_and(Verdict::is_final));
            self.judged_at = self.judged_at.zip(settled_at).map(|(a, b)| a.max(b));
        }
        Ok(Some(events))
    }

    /// It follows all other events.
    pub fn state_event(&self) -> String {
        singleton_event("state", self.clock.state(self.judged_at))
    }

    fn submission_event(&self, submission: &CountedSubmission) -> String {
        let (time, contest_time) = self.clock.moment(submission.submitted_at);
        let data = json!({
            "id": submission.id.to_string(),
            "language_id": identifier(&submission.language),
            "problem_id": identifier(&submission.problem),
            "team_id": submission.user_id.to_string(),
            "time": time,
            "contest_time": contest_time,
            "entry_point": null,
            "files": [],
        });
        event("submissions", data)
    }

    async fn judgement_event(
        &mut self,
        submission: &CountedSubmission,
        verdict: Verdict,
    ) -> Result<String> {
        let score = self.score(submission).await?;
        let judgement_type = match verdict {
            // CLICS has no partial verdict, and the Resolver takes only the scores of accepted ones.
            _ if score.is_some_and(|score| score > 0.0) => Verdict::Accepted,
            _ if JUDGEMENT_TYPES.contains(&verdict) => verdict,
            _ => Verdict::WrongAnswer,
        };
        // An admin can give a submission a time that is later than its judging.
        let moment =
            |time: Option<i64>| self.clock.moment(submission.submitted_at.max(time.unwrap_or(0)));
        let (start_time, start_contest_time) = moment(submission.started_at);
        let (end_time, end_contest_time) = moment(submission.finished_at);
        let mut data = json!({
            "id": submission.judging.to_string(),
            "submission_id": submission.id.to_string(),
            "judgement_type_id": judgement_type,
            "start_time": start_time,
            "start_contest_time": start_contest_time,
            "end_time": end_time,
            "end_contest_time": end_contest_time,
        });
        if let Some(score) = score {
            data["score"] = score.into();
        }
        Ok(event("judgements", data))
    }

    /// Returns `None` under ICPC rules. A reader takes the highest score on each problem, so under IOI
    /// scoring it includes the best groups of the contestant's earlier submissions.
    async fn score(&mut self, submission: &CountedSubmission) -> Result<Option<f64>> {
        let scoring = self.submissions.contest.definition.scoring;
        let mut score = submission.score.unwrap_or(0.0);
        if scoring == Scoring::Ioi && score != 0.0 {
            let judging = judgings::read(&self.database, submission.judging).await?;
            if let Some(Outcome::Submission(result)) = judging.and_then(|judging| judging.outcome)
                && let Some(groups) = GroupScores::of(&result)
            {
                let key = (submission.user_id, submission.problem.clone());
                score = without_float_noise(self.best_groups.entry(key).or_default().add(&groups));
            }
        }
        // CLICS allows no score below zero.
        Ok((scoring != Scoring::Icpc).then_some(score.max(0.0)))
    }
}
