//! A download is read by what most of it looks like, so that no single file decides.

/// Returns whether `count` is more than half of `total`.
pub fn is_most(count: usize, total: usize) -> bool {
    2 * count > total
}
