//! Chooses how large each drawn input should be.

use super::random::Random;

/// After this many failures, the counts of the largest input are drawn at random too.
const MAX_FAILURES_WITH_HIGHEST_COUNTS: usize = 8;

/// Limits on a drawn input, which apply on top of the bounds in the declaration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputSize {
    /// How far a count, or the length of a word, may be above its lower bound.
    pub counts: i128,
    /// How far any other number may be from the valid number that is nearest to zero.
    pub values: i128,
    /// Whether every number takes the highest value that these limits allow.
    pub highest: bool,
    /// Whether every count does, even if the other numbers do not.
    pub highest_counts: bool,
    /// Whether as few test cases as possible share each bounded sum.
    pub fewest_cases: bool,
}

impl InputSize {
    /// A limit that is too large to restrict anything, but that can be doubled without overflow.
    pub const ANY: i128 = i128::MAX / 4;
    /// The size at which every number takes its lower bound.
    pub(super) const SMALLEST: Self = Self::up_to(0, 0);
    /// The size at which every number takes its upper bound.
    pub const LARGEST: Self = Self { highest: true, ..Self::up_to(Self::ANY, Self::ANY) };
    /// The size at which one test case is as large as the bounds on sums allow.
    pub const ONE_LARGE_CASE: Self =
        Self { highest_counts: true, fewest_cases: true, ..Self::up_to(Self::ANY, Self::ANY) };

    pub const fn up_to(counts: i128, values: i128) -> Self {
        Self { counts, values, highest: false, highest_counts: false, fewest_cases: false }
    }

    /// Returns whether every number takes one of its bounds.
    pub(super) fn is_extreme(self) -> bool {
        self == Self::SMALLEST || self.highest
    }

    /// Returns the size of one of a problem's `random` tests, which are counted from 1. The first
    /// two tests are the extremes, and the rest go through a cycle of sizes.
    pub fn for_test(number: u64) -> Self {
        let cycle = [
            Self::up_to(3, 5),
            Self::up_to(Self::ANY, Self::ANY),
            Self::up_to(10, Self::ANY),
            Self::up_to(100, 100),
            Self::up_to(5, Self::ANY),
            Self::up_to(1000, Self::ANY),
        ];
        match number {
            1 => Self::SMALLEST,
            2 => Self::LARGEST,
            // The offset makes test 3 the start of the cycle.
            _ => cycle[(number + 3) as usize % cycle.len()],
        }
    }

    /// Returns the size for one run of a stress test, where the runs are counted from 0. The first
    /// inputs are small, and so are most of the later ones.
    pub fn for_run(run: u64, random: &mut Random) -> Self {
        let slowly_growing = 2 + i128::from(run) / 8;
        let counts = match run {
            0 => return Self::SMALLEST,
            // These runs double from 32 to half a million, so that even a slow program, which gets
            // few runs, is tried on large inputs.
            40..=110 if run.is_multiple_of(5) => 32 << ((run - 40) / 5),
            1..100 => slowly_growing,
            // One later run in eight may be large, up to a limit that doubles every 30 runs.
            _ if random.one_in(8) => 1 + random.log_uniform(1 << (run / 30).min(40)),
            _ => 2 + random.log_uniform(slowly_growing.min(40)),
        };
        // The first runs have only small values, which make a failing input easy to read.
        let allows_extremes = run >= 16;
        let values = if random.one_in(2) && allows_extremes { Self::ANY } else { counts + 1 };
        let highest = allows_extremes && random.one_in(50);
        Self { highest, ..Self::up_to(counts, values) }
    }

    /// Returns the size to try after a validator has rejected this many inputs. It stays close to this
    /// size at first, and then goes through all the sizes, since one may suit the validator better.
    pub fn after_rejections(self, rejections: usize) -> Self {
        let least = (rejections as i128 + 2) / 3;
        let similar = Self::up_to(self.counts.max(least), self.values.max(least));
        match rejections {
            0 => self,
            1..30 => similar.with_counts_as_in(self),
            30..60 => similar,
            _ => Self::for_test(rejections as u64),
        }
    }

    /// Returns the size to try after `failures` attempts have not satisfied the declaration. Every
    /// third failure doubles the limits, since larger numbers may succeed where small ones cannot.
    pub(super) fn relaxed(self, failures: usize) -> Self {
        if !failures.is_multiple_of(3) {
            return Self::up_to(self.counts, self.values);
        }
        let doubled = |limit: i128| (limit * 2 + 1).min(Self::ANY);
        Self::up_to(doubled(self.counts), doubled(self.values))
    }

    /// Does what `relaxed` does, but at first keeps counts that are at their highest. Otherwise a
    /// condition on other numbers, such as `s != t`, would make the largest input a random one.
    pub(super) fn relaxed_but_large(self, failures: usize) -> Self {
        let relaxed = self.relaxed(failures);
        if failures > MAX_FAILURES_WITH_HIGHEST_COUNTS {
            return relaxed;
        }
        relaxed.with_counts_as_in(self)
    }

    /// Returns this size, with its counts at the same extremes as those of `other`.
    fn with_counts_as_in(self, other: Self) -> Self {
        let highest_counts = other.highest || other.highest_counts;
        Self { highest_counts, fewest_cases: other.fewest_cases, ..self }
    }
}
