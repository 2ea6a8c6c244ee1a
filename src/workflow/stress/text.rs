//! Shrinks an input of unknown structure by its lines, tokens and numbers. Only a validator can
//! tell which of the results are inputs at all.

use std::collections::HashSet;

use crate::input_format::{remove_chunks, shrink_number};
use crate::model::is_blank;

type Lines = Vec<Vec<Vec<u8>>>;
/// A token's line, and its place there.
type Position = (usize, usize);

/// How many of the numbers before a cut are tried as its count.
const COUNTS_TRIED: usize = 4;

fn number(token: &[u8]) -> Option<i128> {
    str::from_utf8(token)
        .ok()?
        .parse()
        .ok()
        .filter(|number: &i128| number.unsigned_abs() < 1 << 120)
}

struct Shrinker<'a, E> {
    best: Lines,
    tried: HashSet<blake3::Hash>,
    still_fails: &'a mut dyn FnMut(Vec<u8>) -> Result<bool, E>,
}

pub fn shrink<E>(
    input: &[u8],
    still_fails: &mut dyn FnMut(Vec<u8>) -> Result<bool, E>,
) -> Result<(), E> {
    let tokens = |line: &[u8]| {
        line.split(|&byte| is_blank(byte))
            .filter(|token| !token.is_empty())
            .map(Vec::from)
            .collect()
    };
    let best = input.split_inclusive(|&byte| byte == b'\n').map(tokens).collect();
    let mut shrinker = Shrinker { best, tried: [blake3::hash(input)].into(), still_fails };
    loop {
        let before = shrinker.best.clone();
        shrinker.cut()?;
        shrinker.lower()?;
        if shrinker.best == before {
            return Ok(());
        }
    }
}

impl<E> Shrinker<'_, E> {
    fn attempt(&mut self, change: impl FnOnce(&mut Lines)) -> Result<bool, E> {
        let mut lines = self.best.clone();
        change(&mut lines);
        let text: Vec<u8> =
            lines.iter().flat_map(|line| line.join(&b' ').into_iter().chain([b'\n'])).collect();
        let is_better = self.tried.insert(blake3::hash(&text)) && (self.still_fails)(text)?;
        if is_better {
            self.best = lines;
        }
        Ok(is_better)
    }

    fn numbers(&self) -> Vec<(Position, i128)> {
        let tokens = self.best.iter().enumerate().flat_map(|(line, tokens)| {
            tokens.iter().enumerate().map(move |(at, token)| ((line, at), token))
        });
        tokens.filter_map(|(position, token)| Some((position, number(token)?))).collect()
    }

    /// Removes `removed` of `among` things at `start`. Some earlier number probably counts them,
    /// so each likely one is also tried with that much taken off.
    fn remove(
        &mut self,
        start: Position,
        removed: usize,
        among: usize,
        cut: impl Fn(&mut Lines),
    ) -> Result<bool, E> {
        let mut counts = self.numbers();
        counts.retain(|&(position, count)| position < start && count >= removed as i128);
        counts.sort_by_key(|&(_, count)| count.abs_diff(among as i128).min(3));
        for ((line, at), count) in counts.into_iter().take(COUNTS_TRIED) {
            let recounted = |lines: &mut Lines| {
                lines[line][at] = (count - removed as i128).to_string().into();
                cut(lines);
            };
            if self.attempt(recounted)? {
                return Ok(true);
            }
        }
        self.attempt(cut)
    }

    fn cut(&mut self) -> Result<(), E> {
        remove_chunks(self.best.len(), 1, |range| {
            self.remove((range.start, 0), range.len(), self.best.len(), |lines| {
                _ = lines.drain(range.clone())
            })
        })?;
        for line in 0..self.best.len() {
            remove_chunks(self.best[line].len(), 0, |range| {
                let (start, length) = ((line, range.start), self.best[line].len());
                // Lines of one length are often arrays that share a count.
                let from_all = |lines: &mut Lines| {
                    lines[line..]
                        .iter_mut()
                        .filter(|other| other.len() == length)
                        .for_each(|other| _ = other.drain(range.clone()))
                };
                Ok(self.remove(start, range.len(), length, from_all)?
                    || self.remove(start, range.len(), length, |lines| {
                        _ = lines[line].drain(range.clone())
                    })?)
            })?;
            for at in 0..self.best[line].len() {
                if number(&self.best[line][at]).is_none() {
                    remove_chunks(self.best[line][at].len(), 1, |range| {
                        self.remove((line, at), range.len(), self.best[line][at].len(), |lines| {
                            _ = lines[line][at].drain(range.clone())
                        })
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Each number together with those that equal it, and then alone.
    fn lower(&mut self) -> Result<(), E> {
        for ((line, at), _) in self.numbers() {
            for together in [true, false] {
                shrink_number(number(&self.best[line][at]).unwrap_or(0), 0, |offer| {
                    let (old, new) = (self.best[line][at].clone(), Vec::from(offer.to_string()));
                    self.attempt(|lines| {
                        lines
                            .iter_mut()
                            .flatten()
                            .filter(|token| together && **token == old)
                            .for_each(|token| token.clone_from(&new));
                        lines[line][at] = new;
                    })
                })?;
            }
        }
        Ok(())
    }
}
