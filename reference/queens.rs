//! The bitmask search that the three non-attacking queens problems share.

use std::io::{self, Write};

/// The columns of one row that the queens above it attack, a bit for each.
#[derive(Clone, Copy, Default)]
pub struct Attacks {
    straight: u32,
    leftward: u32,
    rightward: u32,
}

impl Attacks {
    pub fn safe_among(self, columns: u32) -> u32 {
        columns & !(self.straight | self.leftward | self.rightward)
    }

    /// The attacks on the next row, once `queen` stands in this one.
    pub fn after(self, queen: u32) -> Self {
        Self {
            straight: self.straight | queen,
            leftward: (self.leftward | queen) >> 1,
            rightward: (self.rightward | queen) << 1,
        }
    }
}

pub fn all_columns(size: usize) -> u32 {
    (1 << size) - 1
}

/// Each set bit on its own, lowest first.
pub fn single_bits(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// The first `limit` arrangements, in lexicographic order, that take each row's queen from the
/// columns offered for that row.
pub fn arrangements(offered: &[u32], limit: usize) -> Vec<Vec<u32>> {
    let Some((&first, below)) = offered.split_first() else { return vec![Vec::new()] };
    let mut found = Vec::new();
    extend(first, below, Attacks::default(), &mut Vec::new(), &mut found, limit);
    found
}

fn extend(
    offered: u32,
    below: &[u32],
    attacks: Attacks,
    placed: &mut Vec<u32>,
    found: &mut Vec<Vec<u32>>,
    limit: usize,
) {
    for queen in single_bits(attacks.safe_among(offered)) {
        if found.len() == limit {
            return;
        }
        placed.push(queen.trailing_zeros() + 1);
        match below.split_first() {
            Some((&next, rest)) => extend(next, rest, attacks.after(queen), placed, found, limit),
            None => found.push(placed.clone()),
        }
        placed.pop();
    }
}

/// Writes one arrangement to a line, or `none`.
pub fn write_arrangements(output: &mut dyn Write, arrangements: &[Vec<u32>]) -> io::Result<()> {
    if arrangements.is_empty() {
        return writeln!(output, "none");
    }
    arrangements.iter().try_for_each(|columns| {
        let columns: Vec<String> = columns.iter().map(u32::to_string).collect();
        writeln!(output, "{}", columns.join(" "))
    })
}
