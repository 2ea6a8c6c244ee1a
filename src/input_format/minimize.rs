//! The two searches that shrinking is built from: one shortens a sequence, and the other brings a
//! number closer to a target. They know nothing about input formats.

use std::ops::Range;

/// `shrink_number` tries this many of the values nearest to the target before it bisects.
const LINEAR_ATTEMPTS: usize = 3;

/// Tries to remove ever smaller chunks from a sequence of `length` items, of which at least
/// `min_length` must remain.
///
/// `try_remove` is called with the positions of a chunk, and returns whether it removed the chunk.
pub fn remove_chunks<E>(
    mut length: usize,
    min_length: usize,
    mut try_remove: impl FnMut(Range<usize>) -> Result<bool, E>,
) -> Result<(), E> {
    let mut chunk_size = length.saturating_sub(min_length);
    while chunk_size > 0 {
        // Working from the end means that a removal does not move the chunks that are still to try.
        let mut end = length;
        while end > 0 && length - min_length >= chunk_size {
            let start = end.saturating_sub(chunk_size);
            if try_remove(start..start + chunk_size)? {
                length -= chunk_size;
            }
            end = start;
        }
        if chunk_size == 1 {
            break;
        }
        chunk_size = chunk_size.div_ceil(2).min(length - min_length);
    }
    Ok(())
}

/// Searches between `value` and `target`, including `target`, for the number nearest to `target`
/// that `try_value` accepts.
///
/// `try_value` returns whether it accepted a number. The last number that it accepts is the result.
pub fn shrink_number<E>(
    value: i128,
    target: i128,
    mut try_value: impl FnMut(i128) -> Result<bool, E>,
) -> Result<(), E> {
    let away_from_target = (value - target).signum();
    // The search closes the gap between these two. `rejected` starts just beyond the target.
    let mut accepted = value;
    let mut rejected = target - away_from_target;
    let mut attempts = 0;
    while (accepted - rejected).abs() > 1 {
        // A very small value often works even when larger ones do not, which bisection would miss.
        let candidate = if attempts < LINEAR_ATTEMPTS {
            rejected + away_from_target
        } else {
            rejected + (accepted - rejected) / 2
        };
        if try_value(candidate)? {
            accepted = candidate;
        } else {
            rejected = candidate;
        }
        attempts += 1;
    }
    Ok(())
}
