//! A random number generator whose output depends only on its seed.
//!
//! A seed must give the same inputs on every machine and in every release, so this does not use a
//! crate, whose algorithms could change.

/// The SplitMix64 generator.
pub struct Random {
    state: u64,
}

impl Random {
    /// Returns a generator for one of the many unrelated streams of numbers that a seed has.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mixed_seed = Self { state: seed }.next_u64();
        let state = Self { state: mixed_seed ^ stream }.next_u64();
        Self { state }
    }

    fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut mixed = self.state;
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Returns a number from 0 to `bound - 1`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Returns true with a probability of one in `odds`.
    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// Returns a number from `low` to `high`, inclusive.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let upper_half = u128::from(self.next_u64());
        let lower_half = u128::from(self.next_u64());
        let bits = (upper_half << 64) | lower_half;
        low + (bits % (high.abs_diff(low) + 1)) as i128
    }

    /// Returns a number from 0 to `max`, where each number of digits is about equally likely.
    pub fn log_uniform(&mut self, max: i128) -> i128 {
        let max_bits = (i128::BITS - max.leading_zeros()) as usize;
        let bits = self.below(max_bits + 1);
        self.between(0, max.min((1 << bits) - 1))
    }

    /// Puts the items in a random order, with the Fisher-Yates shuffle.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
