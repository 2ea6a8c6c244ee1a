//! Finds a repeated number in an array that may be too long to keep in a hash table.

/// The numbers of an array. Each takes 8 bytes, or 16 if it does not fit in an `i64`.
#[derive(Default)]
pub struct NumberList {
    narrow: Vec<i64>,
    wide: Vec<i128>,
}

impl NumberList {
    #[inline]
    pub fn push(&mut self, number: i128) {
        match i64::try_from(number) {
            Ok(narrow) => self.narrow.push(narrow),
            Err(_) => self.wide.push(number),
        }
    }

    /// Returns a number that occurs more than once, if there is one.
    pub fn into_repeated(self) -> Option<i128> {
        smallest_repeated(self.narrow).map(i128::from).or_else(|| smallest_repeated(self.wide))
    }
}

fn smallest_repeated<T: Copy + Ord>(mut numbers: Vec<T>) -> Option<T> {
    // An unstable sort needs no further memory.
    numbers.sort_unstable();
    numbers.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}
