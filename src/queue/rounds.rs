//! Decides the order of the queue, so that owners take turns.
//!
//! Each judging belongs to a round of its class, and an owner has one judging in a round. An owner's
//! next judging goes into the round after that of their last one, or into the current round if that
//! is later. So each judging that an owner has waiting lowers the next one's priority, an owner's
//! judgings keep their order, and a long batch moves on however much the others add.

use super::database::Transaction;
use super::query::query;
use crate::model::Result;

/// A priority has 31 bits, which leaves room for four classes.
const ROUNDS_PER_CLASS: i64 = 1 << 29;

/// Returns the round for the next judging of `owner`. Each subquery reads one entry of an index.
pub(super) async fn next_round(
    transaction: &mut Transaction,
    owner: &str,
    class: i64,
) -> Result<i64> {
    let (unfinished, done, owners_last): (Option<i64>, Option<i64>, Option<i64>) = query(
        "SELECT
            coalesce(
                (SELECT max(round) FROM judgings WHERE state = 'running' AND class = $1),
                (SELECT min(round) FROM judgings WHERE state = 'queued' AND class = $1)),
            (SELECT max(round) FROM judgings WHERE state = 'done' AND class = $1),
            (SELECT max(round) FROM judgings
                WHERE owner = $2 AND class = $1 AND state <> 'cancelled')",
    )
    .bind(class)
    .bind(owner)
    .fetch_one(transaction)
    .await?;
    let done = done.unwrap_or(0);
    // When nothing is left to do, a new round begins, in which nobody has had their turn.
    let current = unfinished.map_or(done + 1, |round| round.max(done));
    Ok(owners_last.map_or(current, |last| current.max(last + 1)))
}

/// Returns the priority of a job. Past the last round, the order is that of arrival.
pub(super) fn priority(class: i64, round: i64) -> usize {
    ((class + 1) * ROUNDS_PER_CLASS - 1 - round.min(ROUNDS_PER_CLASS - 1)) as usize
}
