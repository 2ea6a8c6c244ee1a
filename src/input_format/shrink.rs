//! Shrinks an input by its structure, so that counts and the data that they count stay consistent.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::draw::simplest;
use super::refit::{refit, renumber};
use super::value::{Item, Value, values_mut};
use super::{InputFormat, Shape};

/// Offers `remove` ever smaller ranges of something `length` long, of which `least` must stay.
/// It answers whether the range is gone.
pub fn chunks<E>(
    mut length: usize,
    least: usize,
    mut remove: impl FnMut(Range<usize>) -> Result<bool, E>,
) -> Result<(), E> {
    let mut size = length.saturating_sub(least);
    while size > 0 {
        // From the end, so that a removal does not move what is still to be tried.
        let mut end = length;
        while end > 0 && length - least >= size {
            let start = end.saturating_sub(size);
            length -= if remove(start..start + size)? { size } else { 0 };
            end = start;
        }
        size = size.div_ceil(2).min(size - 1).min(length - least);
    }
    Ok(())
}

/// Offers `take` values between `value` and `target`, to find the nearest to `target` that it takes.
pub fn lowest<E>(
    mut value: i128,
    target: i128,
    mut take: impl FnMut(i128) -> Result<bool, E>,
) -> Result<(), E> {
    let step = (value - target).signum();
    let mut refused = target - step;
    // Small values often do, whether or not all those above them do.
    for tries in 0.. {
        if (value - refused).abs() <= 1 {
            break;
        }
        let offer = if tries < 3 { refused + step } else { refused + (value - refused) / 2 };
        *(if take(offer)? { &mut value } else { &mut refused }) = offer;
    }
    Ok(())
}

impl InputFormat {
    /// Offers smaller and smaller valid inputs to `still_fails`, each smaller than the last that
    /// it accepted, until no step is left that it accepts.
    pub fn shrink<E>(
        &self,
        input: &[u8],
        still_fails: &mut dyn FnMut(&str) -> Result<bool, E>,
    ) -> Result<(), E> {
        let Ok(mut valid) = self.validate(input) else { return Ok(()) };
        let tried = [blake3::hash(input)].into();
        let text = self.render(&valid.items);
        let weight = weight(&mut valid.items, &text);
        let mut shrinker = Shrinker { format: self, best: valid.items, weight, tried, still_fails };
        loop {
            let before = shrinker.best.clone();
            shrinker.each_value(Shrinker::shorten)?;
            shrinker.lower_equal_numbers()?;
            shrinker.each_value(Shrinker::lower)?;
            if shrinker.best == before {
                return Ok(());
            }
        }
    }
}

type Change<'a> = &'a dyn Fn(&mut [i128]);

struct Shrinker<'a, E> {
    format: &'a InputFormat,
    best: Vec<Item>,
    weight: (usize, u128),
    tried: HashSet<blake3::Hash>,
    still_fails: &'a mut dyn FnMut(&str) -> Result<bool, E>,
}

/// Less data first, then simpler numbers. Every step must lower this, so shrinking ends.
fn weight(items: &mut [Item], text: &str) -> (usize, u128) {
    let values = values_mut(items);
    let size = text.lines().count() + values.iter().map(|value| value.numbers.len()).sum::<usize>();
    let numbers = values.iter().flat_map(|value| &value.numbers);
    (
        size,
        numbers
            .map(|number| number.unsigned_abs() * 2 + u128::from(*number < 0))
            .fold(0, u128::saturating_add),
    )
}

fn fewer_but_larger(mut values: Vec<&mut Value>, position: usize, count: i128) {
    values[position].numbers[0] = count;
    for value in values.into_iter().skip(position + 1).filter(|value| value.numbers.len() > 1) {
        let (low, high) = value.bounds;
        let leans_low = value.numbers.iter().map(|number| number.signum()).sum::<i128>() < 0;
        value.numbers.fill(if leans_low { low } else { high });
    }
}

impl<E> Shrinker<'_, E> {
    /// Keeps the change if the input stays valid, gets smaller and still fails.
    fn attempt(&mut self, cut: usize, change: impl FnOnce(Vec<&mut Value>)) -> Result<bool, E> {
        let mut items = self.best.clone();
        change(values_mut(&mut items));
        let Some(text) = refit(self.format, &mut items, cut).map(|()| self.format.render(&items))
        else {
            return Ok(false);
        };
        let weight = weight(&mut items, &text);
        let is_better = weight < self.weight
            && self.tried.insert(blake3::hash(text.as_bytes()))
            && self.format.validate(text.as_bytes()).is_ok()
            && (self.still_fails)(&text)?;
        if is_better {
            (self.best, self.weight) = (items, weight);
        }
        Ok(is_better)
    }

    /// The steps change only the value itself and what follows it, so its position stays.
    fn each_value(&mut self, step: fn(&mut Self, usize, Value) -> Result<(), E>) -> Result<(), E> {
        let mut position = 0;
        while let Some(value) =
            values_mut(&mut self.best).get(position).map(|value| Value::clone(value))
        {
            step(self, position, value)?;
            position += 1;
        }
        Ok(())
    }

    fn shorten(&mut self, position: usize, value: Value) -> Result<(), E> {
        let declared = &self.format.fields[value.field];
        match &declared.shape {
            // A count this large counts nothing directly, and is left to `lower`.
            Shape::Integer(_) if declared.is_count && value.numbers[0] < 1 << 24 => {
                let [count, least] =
                    [value.numbers[0], value.bounds.0].map(|count| count.max(0) as usize);
                let mut left = count;
                chunks(count, least, |range| {
                    let removed = self.attempt(range.start, |mut values| {
                        values[position].numbers[0] -= range.len() as i128
                    })?;
                    left -= if removed { range.len() } else { 0 };
                    Ok(removed)
                })?;
                // An overflow needs fewer values when each is as large as it can be.
                lowest(left as i128, least as i128, |fewer| {
                    self.attempt(usize::MAX >> 1, |values| {
                        fewer_but_larger(values, position, fewer)
                    })
                })
            }
            Shape::Word { length, .. } if length.low.span != length.high.span => {
                chunks(value.numbers.len(), 0, |range| {
                    self.attempt(usize::MAX, |mut values| _ = values[position].numbers.drain(range))
                })
            }
            _ => Ok(()),
        }
    }

    /// Equal numbers go down together, since their being equal is often the point.
    fn lower_equal_numbers(&mut self) -> Result<(), E> {
        let format = self.format;
        let is_plain = |value: &Value| {
            let declared = &format.fields[value.field];
            !declared.is_count && !matches!(declared.shape, Shape::Word { .. })
        };
        let (mut seen, mut repeated) = (HashSet::new(), BTreeSet::new());
        for value in values_mut(&mut self.best).into_iter().filter(|value| is_plain(value)) {
            let again = value.numbers.iter().filter(|&&number| !seen.insert(number));
            repeated.extend(again.map(|&number| (number, simplest(value.bounds))));
        }
        for (mut current, target) in repeated {
            lowest(current, target, |offer| {
                let taken = self.attempt(0, |values| {
                    let numbers = values
                        .into_iter()
                        .filter(|value| is_plain(value))
                        .flat_map(|value| &mut value.numbers);
                    numbers.filter(|number| **number == current).for_each(|number| *number = offer);
                })?;
                current = if taken { offer } else { current };
                Ok(taken)
            })?;
        }
        Ok(())
    }

    fn lower(&mut self, position: usize, value: Value) -> Result<(), E> {
        if value.numbers.is_empty() {
            return Ok(());
        }
        let target = simplest(value.bounds);
        if value.numbers.len() > 1 {
            let nearest = value
                .numbers
                .iter()
                .map(|number| number - target)
                .min_by_key(|distance| distance.abs())
                .unwrap_or(0);
            let (low, high) = value.bounds;
            let wholesale: [Change; 4] = [
                &|numbers| numbers.fill(target),
                &|numbers| renumber(numbers, target),
                &|numbers| numbers.iter_mut().for_each(|number| *number -= nearest),
                &|numbers| {
                    numbers.iter_mut().for_each(|number| *number = (*number / 2).clamp(low, high))
                },
            ];
            for change in wholesale {
                let mut numbers = value.numbers.clone();
                change(&mut numbers);
                let fits = numbers.iter().all(|number| (low..=high).contains(number));
                if fits && self.attempt(0, |mut values| values[position].numbers = numbers)? {
                    break;
                }
            }
        }
        for index in 0..value.numbers.len() {
            let current = values_mut(&mut self.best)[position].numbers[index];
            lowest(current, target, |offer| {
                self.attempt(usize::MAX >> 1, |mut values| values[position].numbers[index] = offer)
            })?;
        }
        Ok(())
    }
}
