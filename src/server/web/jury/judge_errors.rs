//! Finds the submissions that have no verdict yet, and the judge errors that the jury must resolve.

use askama::Template;

use crate::model::{Result, count_of};
use crate::queue::{Database, query};
use crate::server::web::links;

const MAX_PROBLEMS_NAMED: usize = 10;

/// `CROSS JOIN` makes SQLite start from the few judgings, and not from all the submissions. `$1` is
/// a contest, or null for all. Nothing can be done about a problem that is no longer on offer.
const FROM_SUBMISSIONS: &str = "FROM judgings j CROSS JOIN submissions s
    WHERE s.judging = j.id AND NOT s.samples_only AND (s.contest = $1 OR $1 IS NULL)
        AND s.problem IN (SELECT id FROM problems)";

/// It renders as a notice, or as nothing if there are no judge errors.
#[derive(Template)]
#[template(path = "jury_judge_errors.html")]
pub struct JudgeErrors {
    /// The id of each problem that has some, and their number. The largest number comes first.
    by_problem: Vec<(String, i64)>,
}

impl askama::filters::HtmlSafe for JudgeErrors {}

impl JudgeErrors {
    pub async fn load(database: &Database, contest: Option<&str>) -> Result<Self> {
        let select = query(format!(
            "SELECT s.problem, count(*) {FROM_SUBMISSIONS} AND j.verdict = 'JE'
            GROUP BY s.problem ORDER BY 2 DESC, 1"
        ));
        Ok(Self { by_problem: select.bind(contest).fetch_all(database).await? })
    }

    pub fn total(&self) -> usize {
        self.by_problem.iter().map(|&(_, count)| count as usize).sum()
    }

    fn headline(&self) -> String {
        count_of(self.total(), "judge error")
    }
}

pub async fn count_unjudged(database: &Database, contest: &str) -> Result<usize> {
    let sql = format!("SELECT count(*) {FROM_SUBMISSIONS} AND j.state IN ('queued', 'running')");
    let (count,): (i64,) = query(sql).bind(contest).fetch_one(database).await?;
    Ok(count as usize)
}
