//! Shrinks an input whose format is unknown, by removing lines, tokens and bytes and by moving
//! numbers towards zero. Many of the results are not valid inputs, and only a validator can tell
//! which.

use std::collections::HashSet;
use std::ops::Range;

use super::token_lines::{TokenLines, join_lines, parse_number, split_lines};
use crate::input_format::{remove_chunks, shrink_number};

/// Where a token is. Positions compare in the order of the text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TokenPosition {
    line: usize,
    /// The index of the token within its line.
    index: usize,
}

/// How many of the numbers before a removal are tried as the count of the removed items.
const MAX_COUNTS_TRIED: usize = 4;

/// Offers ever smaller versions of `input` to `still_fails`, until it accepts no more of them. The
/// last version that it accepted is the result.
pub fn shrink<E>(
    input: &[u8],
    still_fails: &mut dyn FnMut(Vec<u8>) -> Result<bool, E>,
) -> Result<(), E> {
    let best = split_lines(input);
    let mut shrinker = TextShrinker { best, tried: [blake3::hash(input)].into(), still_fails };
    loop {
        let before = shrinker.best.clone();
        shrinker.remove_items()?;
        shrinker.shrink_numbers()?;
        if shrinker.best == before {
            return Ok(());
        }
    }
}

struct TextShrinker<'a, E> {
    /// The smallest input so far on which the submission fails.
    best: TokenLines,
    /// The hashes of the inputs that have been tried, so that none is run twice.
    tried: HashSet<blake3::Hash>,
    still_fails: &'a mut dyn FnMut(Vec<u8>) -> Result<bool, E>,
}

impl<E> TextShrinker<'_, E> {
    /// Applies `change` to a copy of the best input. If the submission still fails, the copy
    /// becomes the best input. Returns whether it did.
    fn try_change(&mut self, change: impl FnOnce(&mut TokenLines)) -> Result<bool, E> {
        let mut lines = self.best.clone();
        change(&mut lines);
        let text = join_lines(&lines);
        let is_new = self.tried.insert(blake3::hash(&text));
        let is_better = is_new && (self.still_fails)(text)?;
        if is_better {
            self.best = lines;
        }
        Ok(is_better)
    }

    /// Returns the integers in the best input, in the order of the text.
    fn numbers(&self) -> Vec<(TokenPosition, i128)> {
        let mut numbers = Vec::new();
        for (line, tokens) in self.best.iter().enumerate() {
            for (index, token) in tokens.iter().enumerate() {
                if let Some(number) = parse_number(token) {
                    numbers.push((TokenPosition { line, index }, number));
                }
            }
        }
        numbers
    }

    /// Tries the change `remove`, which removes `removed` out of `total` items at `start`. Returns
    /// whether the removal was kept.
    ///
    /// Some earlier number probably counts those items. The removal is therefore tried first with
    /// each likely count reduced to match, and only then on its own.
    fn try_removal(
        &mut self,
        start: TokenPosition,
        removed: usize,
        total: usize,
        remove: impl Fn(&mut TokenLines),
    ) -> Result<bool, E> {
        let mut counts = self.numbers();
        counts.retain(|&(position, count)| position < start && count >= removed as i128);
        // Numbers that are within 2 of `total` come first. The rest stay in the order of the text.
        counts.sort_by_key(|&(_, count)| count.abs_diff(total as i128).min(3));
        for (position, count) in counts.into_iter().take(MAX_COUNTS_TRIED) {
            let remove_and_recount = |lines: &mut TokenLines| {
                lines[position.line][position.index] = (count - removed as i128).to_string().into();
                remove(lines);
            };
            if self.try_change(remove_and_recount)? {
                return Ok(true);
            }
        }
        self.try_change(remove)
    }

    /// Removes whole lines. Then it removes tokens from each line, and bytes from each of its
    /// tokens that is not a number.
    fn remove_items(&mut self) -> Result<(), E> {
        remove_chunks(self.best.len(), 1, |range| self.try_removing_lines(range))?;
        for line in 0..self.best.len() {
            remove_chunks(self.best[line].len(), 0, |range| self.try_removing_tokens(line, range))?;
            for index in 0..self.best[line].len() {
                let token = &self.best[line][index];
                if parse_number(token).is_none() {
                    let position = TokenPosition { line, index };
                    remove_chunks(token.len(), 1, |range| {
                        self.try_removing_bytes(position, range)
                    })?;
                }
            }
        }
        Ok(())
    }

    fn try_removing_lines(&mut self, range: Range<usize>) -> Result<bool, E> {
        let start = TokenPosition { line: range.start, index: 0 };
        self.try_removal(start, range.len(), self.best.len(), |lines| {
            lines.drain(range.clone());
        })
    }

    fn try_removing_tokens(&mut self, line: usize, range: Range<usize>) -> Result<bool, E> {
        let start = TokenPosition { line, index: range.start };
        let length = self.best[line].len();
        // Lines of the same length are often arrays that share a count, so they shrink together.
        let remove_from_all = |lines: &mut TokenLines| {
            for tokens in &mut lines[line..] {
                if tokens.len() == length {
                    tokens.drain(range.clone());
                }
            }
        };
        if self.try_removal(start, range.len(), length, remove_from_all)? {
            return Ok(true);
        }
        self.try_removal(start, range.len(), length, |lines| {
            lines[line].drain(range.clone());
        })
    }

    fn try_removing_bytes(&mut self, token: TokenPosition, range: Range<usize>) -> Result<bool, E> {
        let length = self.best[token.line][token.index].len();
        self.try_removal(token, range.len(), length, |lines| {
            lines[token.line][token.index].drain(range.clone());
        })
    }

    /// Moves each number towards zero: first together with all the tokens that equal it, because
    /// the failure may depend on their being equal, and then alone.
    fn shrink_numbers(&mut self) -> Result<(), E> {
        for (position, _) in self.numbers() {
            shrink_number(self.number_at(position), 0, |value| {
                self.try_replacing_all_equal(position, value)
            })?;
            shrink_number(self.number_at(position), 0, |value| {
                self.try_replacing(position, value)
            })?;
        }
        Ok(())
    }

    fn number_at(&self, position: TokenPosition) -> i128 {
        parse_number(&self.best[position.line][position.index]).unwrap_or(0)
    }

    fn try_replacing(&mut self, position: TokenPosition, value: i128) -> Result<bool, E> {
        self.try_change(|lines| lines[position.line][position.index] = value.to_string().into())
    }

    fn try_replacing_all_equal(&mut self, position: TokenPosition, value: i128) -> Result<bool, E> {
        let old = self.best[position.line][position.index].clone();
        let new = Vec::from(value.to_string());
        self.try_change(|lines| {
            for token in lines.iter_mut().flatten() {
                if *token == old {
                    token.clone_from(&new);
                }
            }
        })
    }
}
