//! Derives new inputs from a problem's tests, knowing nothing of their format. Many of the results are
//! not valid, and only a validator can tell which.

mod resize;
mod values;

use crate::input_format::Random;
use crate::model::units::{KIB, MIB};
use crate::model::{Context, Data, Result};
use crate::problem::Test;
use crate::workflow::stress::token_lines::{TokenLines, join_lines, split_lines};
use values::KnownValues;

/// A larger test is not used, and one above the second size only now and then.
const MAX_MODEL_BYTES: u64 = 4 * MIB;
const USUAL_MODEL_BYTES: u64 = 16 * KIB;

pub struct Deriver<'a> {
    /// The tests to start from, smallest first. There is at least one.
    models: Vec<&'a Test>,
    /// How many of them have the usual size. It is at least 1.
    small_count: usize,
    known: KnownValues,
    seed: u64,
}

impl<'a> Deriver<'a> {
    /// Returns `None` if none of `tests` can serve as a model.
    pub fn new(mut tests: Vec<&'a Test>, seed: u64) -> Result<Option<Self>> {
        let size_of = |test: &&Test| test.input.as_ref().map_or(0, Data::size);
        let mut known = KnownValues::default();
        for test in &tests {
            let mut lines = read(test, USUAL_MODEL_BYTES)?;
            // The last token may have been cut.
            if let Some(last) = lines.last_mut().filter(|_| size_of(test) > USUAL_MODEL_BYTES) {
                last.pop();
            }
            known.learn(&lines);
        }
        tests.retain(|test| (1..=MAX_MODEL_BYTES).contains(&size_of(test)));
        tests.sort_by_cached_key(size_of);
        let small_count = tests.partition_point(|test| size_of(test) <= USUAL_MODEL_BYTES).max(1);
        Ok((!tests.is_empty()).then_some(Self { models: tests, small_count, known, seed }))
    }

    /// Returns the input for run number `run`, and the test that it is derived from.
    pub fn derive(&self, run: usize) -> Result<(Data, &'a Test)> {
        let random = &mut Random::new(self.seed, run as u64);
        let may_be_large = run % 16 == 15;
        let model = self.models
            [random.below(if may_be_large { self.models.len() } else { self.small_count })];
        let mut lines = read(model, MAX_MODEL_BYTES)?;
        if lines.is_empty() {
            return Ok((model.input()?.clone(), model));
        }
        let is_resized = random.one_in(2) && resize::resize(&mut lines, may_be_large, random);
        // Each further change makes it less likely that the result is valid.
        let changes =
            [0, 0, 0, 1, 1, 2][random.below(6)] + usize::from(!is_resized || random.one_in(2));
        for _ in 0..changes {
            match random.below(12) {
                0 => {
                    let other = self.models[random.below(self.small_count)];
                    recombine(&mut lines, &read(other, USUAL_MODEL_BYTES)?, random);
                }
                1 => _ = resize::resize(&mut lines, false, random),
                2 | 3 => values::reorder(&mut lines, random),
                4..=7 => values::change_one(&mut lines, &self.known, random),
                _ => values::change_many(&mut lines, &self.known, random),
            }
        }
        Ok((join_lines(&lines).into(), model))
    }
}

fn read(test: &Test, max_bytes: u64) -> Result<TokenLines> {
    Ok(split_lines(&test.input()?.head(max_bytes).or_system_error(|| "cannot read a test")?))
}

/// Copies some lines of `other` over the lines at the same places, as far as their lengths go.
fn recombine(lines: &mut TokenLines, other: &TokenLines, random: &mut Random) {
    let start = random.below(lines.len().min(other.len()));
    let count = if random.one_in(2) { 1 } else { lines.len() };
    for (line, from) in lines.iter_mut().zip(other).skip(start).take(count) {
        for (token, replacement) in line.iter_mut().zip(from) {
            token.clone_from(replacement);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::input_format::InputFormat;

    /// Returns the different inputs of 600 runs that match `format`.
    fn valid_derived_inputs(model: &str, format: &str) -> HashSet<String> {
        let format = InputFormat::parse(format).unwrap();
        let test = Test { input: Some(model.into()), ..Test::default() };
        let deriver = Deriver::new(vec![&test], 1).unwrap().unwrap();
        let inputs = (0..600).map(|run| deriver.derive(run).unwrap().0);
        let valid = inputs.filter(|input| format.validate(input, None).unwrap().is_ok());
        valid.map(|input| String::from_utf8(input.head(u64::MAX).unwrap()).unwrap()).collect()
    }

    #[test]
    fn counts_are_adjusted_to_what_is_removed_or_copied() {
        for (model, format) in [
            ("4\n5 1 7 2\n3 3 9 1\n", "n:1..1000; a[n]:1..1e9; b[n]:1..1e9"),
            ("4 3\n1 2\n2 4\n3 1\n", "n:1..1000 m:0..1000; repeat m: u:1..n v:1..n"),
            ("4\n1 2\n2 3\n2 4\n", "n:1..1000; tree n"),
            ("3\n2\n1 5\n1\n7\n3\n2 2 4\n", "t:1..1000\nrepeat t:\n  n:1..1000\n  a[n]:1..1e9"),
        ] {
            let inputs = valid_derived_inputs(model, format);
            assert!(inputs.iter().any(|input| input.starts_with('1')), "{format}: {inputs:?}");
            assert!(inputs.iter().any(|input| input.len() > model.len()), "{format}: {inputs:?}");
            assert!(inputs.len() > 10, "{format}: {inputs:?}");
        }
    }

    #[test]
    fn values_reach_bounds_that_no_test_has() {
        let inputs = valid_derived_inputs("3\n5 1 7\n", "n:1..1000; a[n]:1..1e9");
        assert!(inputs.iter().any(|input| input.matches("1000000000").count() >= 3), "{inputs:?}");
    }
}
