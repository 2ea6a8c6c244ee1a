//! Random numbers that depend on nothing but their seed: not the machine, nor a crate's version.

/// SplitMix64.
pub struct Random(u64);

impl Random {
    /// One of many unrelated streams from a seed.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Self(Self(seed).next() ^ stream).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next()) * bound as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let wide = u128::from(self.next()) << 64 | u128::from(self.next());
        low + (wide % (high.abs_diff(low) + 1)) as i128
    }

    /// From 0 to `most`, with each number of digits about as likely.
    pub fn magnitude(&mut self, most: i128) -> i128 {
        let bits = self.below((i128::BITS - most.leading_zeros()) as usize + 1);
        self.between(0, most.min((1 << bits) - 1))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
