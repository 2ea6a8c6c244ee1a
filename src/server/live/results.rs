//! Sums up each user's submissions in a few numbers, which change when one of their results does.

use std::collections::HashMap;

use serde::Serialize;

use crate::model::Result;
use crate::queue::judgings::Class;
use crate::queue::{Database, query};

/// It holds no verdict, and nothing about another user.
#[derive(Default, Serialize)]
pub struct Activity {
    latest_submission: i64,
    /// The id and the state of each judging that is not done.
    unfinished: Vec<(i64, String)>,
}

/// Returns the activity of each user who has submitted anything. It reads one entry of an index for
/// each user, so its cost does not grow with the number of submissions.
pub async fn read_activity(database: &Database) -> Result<HashMap<i64, Activity>> {
    let latest: Vec<(i64, i64)> = query(
        "SELECT u.id, (SELECT max(s.id) FROM submissions s WHERE s.user_id = u.id) FROM users u
        WHERE EXISTS (SELECT 1 FROM submissions s WHERE s.user_id = u.id)",
    )
    .fetch_all(database)
    .await?;
    // This is read second, so that a new submission is never taken for a finished one.
    let unfinished: Vec<(i64, i64, String)> = query(format!(
        "SELECT s.user_id, j.id, j.state FROM judgings j JOIN submissions s ON s.judging = j.id
        WHERE j.state IN ('queued', 'running') AND j.class IN ({}, {}) ORDER BY j.id",
        Class::Practice as i64,
        Class::Contest as i64
    ))
    .fetch_all(database)
    .await?;
    let mut activity: HashMap<i64, Activity> = HashMap::new();
    for (user, submission) in latest {
        activity.entry(user).or_default().latest_submission = submission;
    }
    for (user, judging, state) in unfinished {
        activity.entry(user).or_default().unfinished.push((judging, state));
    }
    Ok(activity)
}

/// Returns, for each user, a number that changes when a rejudge replaces one of their results.
pub async fn read_rejudged(database: &Database, contest: &str) -> Result<HashMap<i64, i64>> {
    let select = query(
        "SELECT s.user_id, CAST(sum(s.judging) AS BIGINT) FROM submission_judgings h
        JOIN submissions s ON s.id = h.submission AND s.judging = h.judging
        JOIN problems p ON p.id = s.problem
        WHERE h.rejudge IS NOT NULL AND p.contest = $1 GROUP BY s.user_id",
    );
    Ok(select.bind(contest).fetch_all::<(i64, i64)>(database).await?.into_iter().collect())
}
