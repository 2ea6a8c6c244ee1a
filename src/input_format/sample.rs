//! Chooses random numbers, arrays and trees, favouring the extreme and repeated values that tend to
//! expose bugs.
//!
//! A seed must always give the same input, so the calls to `Random` must keep their number and
//! their order. That includes any call whose result is not used.

use std::collections::HashSet;

use super::declaration::Bounds;
use super::random::Random;
use super::real::unit;
use super::size::InputSize;

pub struct Sampler<'a> {
    pub random: &'a mut Random,
    pub size: InputSize,
}

impl Sampler<'_> {
    /// Returns a count that is at most `max_excess` above its lower bound.
    pub fn count(&mut self, bounds: Bounds, max_excess: i128) -> i128 {
        let low = bounds.low;
        let high = bounds.high.min(low + max_excess);
        match self.random.below(8) {
            _ if self.size.highest || self.size.highest_counts => high,
            0 | 1 => high,
            2 => low,
            3 => low + self.random.log_uniform(high - low),
            _ => self.random.between(low, high),
        }
    }

    /// Returns the value of an integer field that is not a count.
    ///
    /// Sometimes it is a copy of one of the `earlier` values. Many conditions and many bugs need
    /// two equal numbers, which would hardly ever be drawn from a wide range.
    pub fn integer(&mut self, bounds: Bounds, earlier: &[i128]) -> i128 {
        let copy = earlier[self.random.below(earlier.len())];
        if !self.size.is_extreme() && self.random.one_in(8) && bounds.contains(copy) {
            return copy;
        }
        self.biased_number(bounds)
    }

    /// Returns the elements of an array. Even if it need not be sorted, it is sometimes put in
    /// ascending or descending order.
    pub fn array(
        &mut self,
        length: usize,
        bounds: Bounds,
        distinct: bool,
        sorted: bool,
    ) -> Vec<i128> {
        let mut numbers = if distinct {
            self.distinct_sequence(length, bounds)
        } else {
            self.sequence(length, bounds)
        };
        let order = self.random.below(8);
        if sorted || order == 0 {
            numbers.sort_unstable();
        } else if order == 1 {
            numbers.sort_unstable_by(|a, b| b.cmp(a));
        }
        numbers
    }

    /// Returns the real numbers that `draw` makes as if they were integers. The size then limits them
    /// in whole units. If `may_round`, they often lose decimals, so that they are whole or equal.
    pub fn reals(
        &mut self,
        decimals: u32,
        bounds: Bounds,
        may_round: bool,
        draw: impl FnOnce(&mut Self) -> Vec<i128>,
    ) -> Vec<i128> {
        let size = self.size;
        self.size.values = size.values.saturating_mul(unit(decimals)).min(InputSize::ANY);
        let mut numbers = draw(self);
        self.size = size;
        if decimals > 0 && may_round && !size.is_extreme() && self.random.one_in(3) {
            let step = unit(decimals - self.random.below(decimals.min(3) as usize) as u32);
            for number in &mut numbers {
                *number = (*number / step * step).clamp(bounds.low, bounds.high);
            }
        }
        numbers
    }

    /// Returns a permutation of the `length` numbers from `first`. It is ascending at the smallest size
    /// and descending at the largest.
    pub fn permutation(&mut self, length: usize, first: i128) -> Vec<i128> {
        let mut numbers: Vec<i128> = (first..).take(length).collect();
        if length < 2 || self.size == InputSize::SMALLEST {
            return numbers;
        }
        match self.random.below(10) {
            _ if self.size.highest => numbers.reverse(),
            0 => {}
            1 => numbers.reverse(),
            2 => numbers.rotate_left(1 + self.random.below(length - 1)),
            // This makes it nearly sorted.
            3 => {
                for _ in 0..=self.random.log_uniform(length as i128 / 4) {
                    numbers.swap(self.random.below(length), self.random.below(length));
                }
            }
            // This is Sattolo's algorithm, which makes a single cycle.
            4 => {
                for last in 1..length {
                    numbers.swap(last, self.random.below(last));
                }
            }
            _ => self.random.shuffle(&mut numbers),
        }
        numbers
    }

    /// Returns numbers that are either biased towards the extremes, or taken from a small pool so
    /// that they repeat, or uniform.
    pub fn sequence(&mut self, length: usize, bounds: Bounds) -> Vec<i128> {
        if length == 0 {
            return Vec::new();
        }
        let style = self.random.below(4);
        if self.size.highest || style == 0 {
            (0..length).map(|_| self.biased_number(bounds)).collect()
        } else if style == 1 {
            let pool_size = 1 + self.random.log_uniform(length as i128 / 2);
            let pool: Vec<i128> = (0..pool_size).map(|_| self.biased_number(bounds)).collect();
            (0..length).map(|_| pool[self.random.below(pool.len())]).collect()
        } else {
            let Bounds { low, high } = self.restrict(bounds);
            (0..length).map(|_| self.random.between(low, high)).collect()
        }
    }

    /// Returns different numbers in a random order. `bounds` must hold at least `length` numbers.
    pub fn distinct_sequence(&mut self, length: usize, bounds: Bounds) -> Vec<i128> {
        if length == 0 {
            return Vec::new();
        }
        // The size may not leave enough numbers, so the range is widened upwards and then
        // downwards.
        let min_width = length as i128 - 1;
        let restricted = self.restrict(bounds);
        let high = restricted.high.max(restricted.low + min_width).min(bounds.high);
        let mut low = high - min_width;
        if !self.size.highest {
            low = low.min(restricted.low);
        }

        // This is Floyd's sampling algorithm, which needs no retries however full the range is.
        let mut taken = HashSet::new();
        let mut numbers = Vec::with_capacity(length);
        for limit in high - min_width..=high {
            let candidate = self.random.between(low, limit);
            let number = if taken.contains(&candidate) { limit } else { candidate };
            taken.insert(number);
            numbers.push(number);
        }
        self.random.shuffle(&mut numbers);
        numbers
    }

    /// Returns the edges of a tree. Two trees in three have their vertices and edges shuffled.
    pub fn tree(&mut self, vertices: usize) -> Vec<(usize, usize)> {
        let shape = self.random.below(6);
        let is_shuffled = !self.random.one_in(3);
        let mut labels: Vec<usize> = (1..=vertices).collect();
        if is_shuffled {
            self.random.shuffle(&mut labels);
        }
        let mut edges = Vec::with_capacity(vertices);
        for child in 1..vertices {
            let parent = match shape {
                // This makes a path.
                0 => child - 1,
                // This makes a star.
                1 => 0,
                // This makes a deep tree with short branches.
                2 => child - 1 - self.random.below(child.min(3)),
                // This makes a shallow, bushy tree.
                _ => self.random.below(child),
            };
            if is_shuffled && self.random.one_in(2) {
                edges.push((labels[child], labels[parent]));
            } else {
                edges.push((labels[parent], labels[child]));
            }
        }
        if is_shuffled {
            self.random.shuffle(&mut edges);
        }
        edges
    }

    /// Returns a number that half of the time is near one of the bounds, or of a random magnitude.
    fn biased_number(&mut self, bounds: Bounds) -> i128 {
        let bounds = self.restrict(bounds);
        let Bounds { low, high } = bounds;
        match self.random.below(10) {
            _ if self.size.highest => high,
            0 => high,
            1 => low,
            2 => (high - self.random.between(0, 2)).max(low),
            3 | 4 => {
                let base = bounds.nearest_to_zero();
                base + self.random.log_uniform(high - base)
            }
            _ => self.random.between(low, high),
        }
    }

    /// Narrows `bounds` to within `self.size.values` of the valid number that is nearest to zero.
    /// At the smallest size, only the lower bound is left.
    fn restrict(&self, bounds: Bounds) -> Bounds {
        let centre =
            if self.size == InputSize::SMALLEST { bounds.low } else { bounds.nearest_to_zero() };
        Bounds {
            low: bounds.low.max(centre - self.size.values),
            high: bounds.high.min(centre + self.size.values),
        }
    }
}
