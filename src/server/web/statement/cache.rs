//! Keeps the values that were used last, up to a total size.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::OnceCell;

use crate::model::{Digest, Result};

const MAX_ENTRIES: usize = 500;

/// A key must be a digest of all that its value depends on, so no value is ever out of date.
pub struct Cache<T> {
    max_bytes: usize,
    size_of: fn(&T) -> usize,
    /// The most recently used comes last.
    entries: Mutex<Vec<(Digest, Arc<OnceCell<T>>)>>,
}

impl<T: Clone> Cache<T> {
    pub const fn new(max_bytes: usize, size_of: fn(&T) -> usize) -> Self {
        Self { max_bytes, size_of, entries: Mutex::new(Vec::new()) }
    }

    /// When many ask for a missing value at once, as at the start of a contest, only one makes it.
    pub async fn get(&self, key: Digest, make: impl Future<Output = Result<T>>) -> Result<T> {
        let cell = self.mark_as_used(key);
        if let Some(value) = cell.get() {
            return Ok(value.clone());
        }
        let value = cell.get_or_try_init(|| make).await.cloned();
        self.drop_least_recent();
        value
    }

    fn mark_as_used(&self, key: Digest) -> Arc<OnceCell<T>> {
        let mut entries = self.entries.lock();
        let index = entries.iter().rposition(|(known, _)| *known == key);
        let cell = index.map(|index| entries.remove(index).1).unwrap_or_default();
        entries.push((key, cell.clone()));
        cell
    }

    fn drop_least_recent(&self) {
        let mut entries = self.entries.lock();
        let size_of = |cell: &OnceCell<T>| cell.get().map_or(0, self.size_of);
        let mut bytes: usize = entries.iter().map(|(_, cell)| size_of(cell)).sum();
        while entries.len() > MAX_ENTRIES || (entries.len() > 1 && bytes > self.max_bytes) {
            bytes = bytes.saturating_sub(size_of(&entries.remove(0).1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_value_is_made_again_only_after_newer_ones_have_pushed_it_out() {
        let cache = Cache::<&str>::new(8, |text| text.len());
        let get = |key: u8, made| cache.get(Digest::of_key(&key), async move { Ok(made) });
        for (key, made, expected) in
            [(1, "old", "old"), (2, "old", "old"), (1, "new", "old"), (3, "old", "old")]
        {
            assert_eq!(get(key, made).await.unwrap(), expected);
        }
        assert_eq!([get(1, "new").await.unwrap(), get(2, "new").await.unwrap()], ["old", "new"]);
    }
}
