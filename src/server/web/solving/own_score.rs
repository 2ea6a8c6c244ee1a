//! A contestant's score on one problem of a contest, which need not be that of any one submission.

use crate::contest::{Scoring, problem_id};
use crate::model::Result;
use crate::queue::Database;
use crate::report::scores::show_score;
use crate::server::contests::VisibleProblem;
use crate::server::standings::own_progress;

pub struct OwnScore {
    pub score: String,
    /// How the score is made, in a sentence.
    pub rule: &'static str,
}

impl OwnScore {
    /// There is none unless the contest has scores, and the user has a judged submission that counts.
    pub async fn find(
        database: &Database,
        problem: &VisibleProblem,
        user_id: i64,
        max_score: Option<f64>,
    ) -> Result<Option<Self>> {
        let Some(access) = problem.access.as_ref().filter(|access| access.is_participant) else {
            return Ok(None);
        };
        let contest = &access.contest;
        let rule = match contest.definition.scoring {
            Scoring::Icpc => return Ok(None),
            Scoring::Ioi => {
                "It adds up your best score in each group of tests, from any submission that counts."
            }
            Scoring::Best => "It is the score of your best submission that counts.",
        };
        let cells = own_progress(database, access, user_id).await?;
        let mut cells = contest.definition.problems.iter().zip(cells);
        let found = cells.find(|(listed, _)| problem_id(&contest.id, &listed.name) == problem.id);
        let cell = found.map(|(_, cell)| cell).filter(|cell| cell.tries > 0);
        Ok(cell.map(|cell| Self { score: show_score(cell.score, max_score), rule }))
    }
}
