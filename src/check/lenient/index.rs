//! Finds, among many answers, the few that an output is most likely to pass. This lets `verify`
//! compare the tests of a large problem with each other without trying every pair.

use std::collections::{HashMap, HashSet};
use std::io;

use super::answer::{Expected, LenientAnswer};
use super::number::approximate_value;
use super::numbers::last_numbers;
use super::scanner::Scanner;
use crate::model::Data;

#[derive(Default)]
pub struct AnswerIndex<'a> {
    /// For `contains`, the indexes of the answers by the key of their least common term. An output
    /// that lacks that term cannot pass.
    by_rarest_key: HashMap<&'a [u8], Vec<usize>>,
    ignore_case: bool,
    /// For `numbers`, the last number and the index of each answer, in ascending order.
    by_last_number: Vec<(f64, usize)>,
    /// The indexes of all the answers. Short ones come first, because they tend to accept more.
    by_size: Vec<usize>,
}

impl<'a> AnswerIndex<'a> {
    pub fn new(answers: &[&'a LenientAnswer]) -> Self {
        let mut key_counts: HashMap<&[u8], usize> = HashMap::new();
        for answer in answers {
            if let Expected::Contains { terms, .. } = &answer.expected {
                for term in &terms.as_written {
                    *key_counts.entry(&term.key).or_default() += 1;
                }
            }
        }
        let mut index = Self { by_size: (0..answers.len()).collect(), ..Self::default() };
        for (position, answer) in answers.iter().enumerate() {
            match &answer.expected {
                Expected::Contains { terms, ignore_case } => {
                    let keys = terms.as_written.iter().map(|term| &*term.key);
                    let rarest = keys.min_by_key(|key| key_counts[key]).unwrap_or_default();
                    index.by_rarest_key.entry(rarest).or_default().push(position);
                    index.ignore_case = *ignore_case;
                }
                Expected::Numbers { terms, .. } => {
                    let last = terms.as_written.last().map(|term| approximate_value(&term.text));
                    index.by_last_number.extend(last.map(|value| (value, position)));
                }
                Expected::Regex(_) => {}
            }
        }
        index.by_last_number.sort_by(|left, right| left.0.total_cmp(&right.0));
        index.by_size.sort_by_cached_key(|&position| answers[position].data().size());
        index
    }

    /// Returns the indexes of up to `limit` answers that `output` may pass. If there are no more
    /// answers than that, it returns them all.
    pub fn candidates(&self, output: &Data, limit: usize) -> io::Result<Vec<usize>> {
        if self.by_size.len() <= limit {
            Ok((0..self.by_size.len()).collect())
        } else if !self.by_rarest_key.is_empty() {
            self.with_rarest_key_in(output, limit)
        } else if !self.by_last_number.is_empty() {
            self.with_nearest_last_number(output, limit)
        } else {
            Ok(self.by_size[..limit].to_vec())
        }
    }

    fn with_rarest_key_in(&self, output: &Data, limit: usize) -> io::Result<Vec<usize>> {
        let mut candidates = Vec::new();
        let mut seen_keys = HashSet::new();
        let mut scanner = Scanner::new(output)?;
        let mut key = Vec::new();
        while let Some(item) = scanner.next_item()? {
            item.write_key(self.ignore_case, &mut key);
            if let Some((key, positions)) = self.by_rarest_key.get_key_value(key.as_slice())
                && seen_keys.insert(key)
            {
                candidates.extend(positions.iter().take(limit - candidates.len()));
            }
        }
        Ok(candidates)
    }

    fn with_nearest_last_number(&self, output: &Data, limit: usize) -> io::Result<Vec<usize>> {
        let Some(last) = last_numbers(output, 1)?.pop() else { return Ok(Vec::new()) };
        let value = approximate_value(&last.text);
        let middle = self.by_last_number.partition_point(|&(other, _)| other < value);
        let nearest = self.by_last_number.iter().skip(middle.saturating_sub(limit / 2)).take(limit);
        Ok(nearest.map(|&(_, position)| position).collect())
    }
}
