//! Draws inputs, with a taste for small sizes and extremes.

use std::collections::HashSet;
use std::ops::Range;

use super::expression::Expression;
use super::value::{Item, Value};
use super::{Flaw, InputFormat, Random, Shape, Statement};

/// The most numbers, characters and lines in one input.
const ROOM: i128 = 4_000_000;
/// The most that may be drawn and thrown away on the way to one input.
const PATIENCE: i128 = 20 * ROOM;
const TRIES_PER_INPUT: usize = 200;
const TRIES_PER_LINE: usize = 1000;

/// How far counts and other values may be from their simplest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub counts: i128,
    pub values: i128,
    /// Everything takes its highest value.
    pub highest: bool,
}

impl Size {
    pub const ANY: i128 = i128::MAX / 4;
    const SMALLEST: Self = Self { counts: 0, values: 0, highest: false };

    /// For a problem's `random` tests, counted from 1: both extremes, then a cycle of sizes.
    pub fn for_test(number: u64) -> Self {
        let cycle = [
            (3, 5),
            (Self::ANY, Self::ANY),
            (10, Self::ANY),
            (100, 100),
            (5, Self::ANY),
            (1000, Self::ANY),
        ];
        let (counts, values) = cycle[(number + 3) as usize % cycle.len()];
        match number {
            1 => Self::SMALLEST,
            2 => Self { counts: Self::ANY, values: Self::ANY, highest: true },
            _ => Self { counts, values, highest: false },
        }
    }

    /// For the runs of a search, counted from 0: small ones first, and mostly small ones later.
    /// One quick climb to half a million lets even a slow program's search meet large inputs.
    pub fn for_run(run: u64, random: &mut Random) -> Self {
        let grown = 2 + i128::from(run) / 8;
        let counts = match run {
            0 => return Self::SMALLEST,
            40..=110 if run.is_multiple_of(5) => 32 << ((run - 40) / 5),
            1..100 => grown,
            _ if random.one_in(8) => 1 + random.magnitude(1 << (run / 30).min(40)),
            _ => 2 + random.magnitude(grown.min(40)),
        };
        let values = if random.one_in(2) && run >= 16 { Self::ANY } else { counts + 1 };
        Self { counts, values, highest: run >= 16 && random.one_in(50) }
    }
}

enum Snag {
    TooLarge(Flaw),
    /// Other values before it might do.
    Unmet(Flaw),
}

impl From<Flaw> for Snag {
    fn from(flaw: Flaw) -> Self {
        Self::Unmet(flaw)
    }
}

/// The value that an interval shrinks to.
pub fn simplest((low, high): (i128, i128)) -> i128 {
    0.clamp(low, high)
}

impl InputFormat {
    /// The flaw is the part of the declaration that could not be satisfied.
    pub fn draw(&self, size: Size, random: &mut Random) -> Result<String, Flaw> {
        let known = vec![0; self.fields.len()];
        let mut drawer = Drawer {
            format: self,
            random,
            size,
            known,
            room: ROOM,
            patience: PATIENCE,
            largest_count: 0,
            favoured: None,
        };
        let mut tries = 0;
        loop {
            (drawer.room, drawer.largest_count, tries) = (ROOM, 0, tries + 1);
            let flaw = match drawer.block(&self.statements) {
                Ok(items) => return Ok(self.render(&items)),
                Err(Snag::TooLarge(flaw)) => {
                    drawer.scale_down();
                    flaw
                }
                Err(Snag::Unmet(flaw)) => {
                    drawer.size = loosened(drawer.size, tries);
                    flaw
                }
            };
            if tries == TRIES_PER_INPUT || drawer.patience < 0 {
                return Err(flaw);
            }
        }
    }
}

/// What cannot be met at one size may be at a larger one.
fn loosened(size: Size, tries: usize) -> Size {
    let wider =
        |reach: i128| if tries.is_multiple_of(3) { (reach * 2 + 1).min(Size::ANY) } else { reach };
    Size { counts: wider(size.counts), values: wider(size.values), highest: false }
}

struct Drawer<'a> {
    format: &'a InputFormat,
    random: &'a mut Random,
    size: Size,
    known: Vec<i128>,
    room: i128,
    patience: i128,
    /// Of the counts that may be cut down to fit.
    largest_count: i128,
    /// The count that keeps its size while the others make room, and how far that may go.
    favoured: Option<(usize, i128)>,
}

impl Drawer<'_> {
    /// Bounds that multiply cannot all be reached at once, so one count is spared for as long as
    /// the others can give way.
    fn scale_down(&mut self) {
        let is_count = |index: &usize| self.format.fields[*index].is_count;
        let counts: Vec<usize> = (0..self.format.fields.len()).filter(is_count).collect();
        match &mut self.favoured {
            None if counts.len() > 1 => {
                let choice = if self.size.highest {
                    counts.len() - 1
                } else {
                    self.random.below(counts.len())
                };
                self.favoured = Some((counts[choice], self.size.counts));
            }
            Some((field, reach)) if self.largest_count == 0 => {
                *reach = (*reach).min(self.known[*field].abs()) / 4
            }
            _ => {}
        }
        self.size.counts = self.size.counts.min(self.largest_count) / 8;
    }

    fn block(&mut self, statements: &[Statement]) -> Result<Vec<Item>, Snag> {
        let item = |statement: &Statement| match statement {
            Statement::Line { fields, condition } => self.line(fields.clone(), condition.as_ref()),
            Statement::Repeat { times, body } => (0..self.length(times, 0)?)
                .map(|_| self.block(body))
                .collect::<Result<_, _>>()
                .map(Item::Repeat),
            Statement::Tree { vertices } => {
                self.length(vertices, 1).map(|vertices| self.tree(vertices))
            }
        };
        statements.iter().map(item).collect()
    }

    fn length(&mut self, length: &Expression, least: i128) -> Result<usize, Snag> {
        let value = length.evaluate(&self.known)?;
        self.make_room(value, least, length.span.clone())
    }

    fn make_room(&mut self, length: i128, least: i128, span: Range<usize>) -> Result<usize, Snag> {
        if length < least {
            return Err(Flaw::new(format!("this size keeps coming out below {least}"), span).into());
        }
        if length > self.room {
            return Err(Snag::TooLarge(Flaw::new(
                format!("this makes inputs of more than {ROOM} values"),
                span,
            )));
        }
        (self.room, self.patience) = (self.room - length, self.patience - length);
        Ok(length as usize)
    }

    fn line(&mut self, fields: Range<usize>, condition: Option<&Expression>) -> Result<Item, Snag> {
        let (size, room) = (self.size, self.room);
        let mut tries = 0;
        let drawn = loop {
            (self.room, self.patience, tries) =
                (room, self.patience - fields.len() as i128, tries + 1);
            let values =
                fields.clone().map(|field| self.value(field)).collect::<Result<Vec<_>, _>>();
            let drawn = values.and_then(|values| match condition {
                Some(condition) if condition.evaluate(&self.known)? == 0 => Err(Flaw::new(
                    "no values were found that satisfy this condition",
                    condition.span.clone(),
                )
                .into()),
                _ => Ok(Item::Line(values)),
            });
            if !matches!(drawn, Err(Snag::Unmet(_))) || tries == TRIES_PER_LINE || self.patience < 0
            {
                break drawn;
            }
            self.size = loosened(self.size, tries);
        };
        self.size = size;
        drawn
    }

    fn value(&mut self, field: usize) -> Result<Value, Snag> {
        let declared = &self.format.fields[field];
        let (Shape::Integer(interval)
        | Shape::Array { values: interval, .. }
        | Shape::Word { length: interval, .. }) = &declared.shape;
        let mut bounds = interval.evaluate(&self.known)?;
        let unmet = |message: &str| Snag::from(Flaw::new(message, interval.span()));
        let numbers = match &declared.shape {
            Shape::Array { length, distinct, sorted, .. } => {
                let length = self.length(length, 0)?;
                if length > 0
                    && bounds.1 - bounds.0 < if *distinct { length as i128 - 1 } else { 0 }
                {
                    return Err(unmet("this range keeps having too few values for the array"));
                }
                let mut numbers = if *distinct {
                    self.distinct(length, bounds)
                } else {
                    self.sequence(length, bounds)
                };
                match self.random.below(8) {
                    choice if *sorted || choice == 0 => numbers.sort_unstable(),
                    1 => numbers.sort_unstable_by(|a, b| b.cmp(a)),
                    _ => {}
                }
                numbers
            }
            _ if bounds.0 > bounds.1 => return Err(unmet("this range keeps coming out empty")),
            Shape::Integer(_) => {
                self.known[field] = if declared.is_count {
                    self.count(bounds, field)
                } else {
                    self.integer(bounds, field)
                };
                vec![self.known[field]]
            }
            Shape::Word { alphabet, .. } => {
                let length = self.count(bounds, field);
                let length = self.make_room(length, 0, interval.span())?;
                bounds = (0, alphabet.len() as i128 - 1);
                self.sequence(length, bounds)
            }
        };
        Ok(Value { field, numbers, bounds })
    }

    fn count(&mut self, (low, high): (i128, i128), field: usize) -> i128 {
        let own_reach =
            self.favoured.filter(|(favoured, _)| *favoured == field).map(|(_, reach)| reach);
        let high = high.min(low + own_reach.unwrap_or(self.size.counts));
        let count = match self.random.below(8) {
            choice if self.size.highest || choice < 2 => high,
            2 => low,
            3 => low + self.random.magnitude(high - low),
            _ => self.random.between(low, high),
        };
        self.largest_count = self.largest_count.max(own_reach.map_or(count - low, |_| 0));
        count
    }

    /// The part of `bounds` that the size allows.
    fn near(&self, bounds: (i128, i128)) -> (i128, i128) {
        let centre = if self.size == Size::SMALLEST { bounds.0 } else { simplest(bounds) };
        (bounds.0.max(centre - self.size.values), bounds.1.min(centre + self.size.values))
    }

    fn number(&mut self, bounds: (i128, i128)) -> i128 {
        let (low, high) = self.near(bounds);
        match self.random.below(10) {
            choice if self.size.highest || choice == 0 => high,
            1 => low,
            2 => (high - self.random.between(0, 2)).max(low),
            3 | 4 => simplest((low, high)) + self.random.magnitude(high - simplest((low, high))),
            _ => self.random.between(low, high),
        }
    }

    /// Now and then it is an earlier value again, which few conditions and bugs can do without.
    fn integer(&mut self, bounds: (i128, i128), field: usize) -> i128 {
        let earlier = self.known[self.random.below(field + 1)];
        let repeats = self.size != Size::SMALLEST && !self.size.highest && self.random.one_in(8);
        if repeats && (bounds.0..=bounds.1).contains(&earlier) {
            earlier
        } else {
            self.number(bounds)
        }
    }

    fn sequence(&mut self, length: usize, bounds: (i128, i128)) -> Vec<i128> {
        if length == 0 {
            return Vec::new();
        }
        let (low, high) = self.near(bounds);
        match self.random.below(4) {
            choice if self.size.highest || choice == 0 => {
                (0..length).map(|_| self.number(bounds)).collect()
            }
            1 => {
                let kinds = 1 + self.random.magnitude(length as i128 / 2);
                let palette: Vec<i128> = (0..kinds).map(|_| self.number(bounds)).collect();
                (0..length).map(|_| palette[self.random.below(palette.len())]).collect()
            }
            _ => (0..length).map(|_| self.random.between(low, high)).collect(),
        }
    }

    /// Floyd's sampling, which needs no retries however full the range is.
    fn distinct(&mut self, length: usize, bounds: (i128, i128)) -> Vec<i128> {
        if length == 0 {
            return Vec::new();
        }
        let (spare, (low, high)) = (length as i128 - 1, self.near(bounds));
        let high = high.max(low + spare).min(bounds.1);
        let low = if self.size.highest { high - spare } else { low.min(high - spare) };
        let mut taken = HashSet::new();
        let mut take = |limit: i128| {
            let choice = self.random.between(low, limit);
            let choice = if taken.contains(&choice) { limit } else { choice };
            taken.insert(choice);
            choice
        };
        let mut numbers: Vec<i128> = (high - spare..=high).map(&mut take).collect();
        self.random.shuffle(&mut numbers);
        numbers
    }

    /// A path, a star, a deep tree or a bushy one.
    fn tree(&mut self, vertices: usize) -> Item {
        let (style, scrambled) = (self.random.below(6), !self.random.one_in(3));
        let mut labels: Vec<usize> = (1..=vertices).collect();
        self.random.shuffle(if scrambled { &mut labels } else { &mut [] });
        let mut edge = |child: usize| {
            let parent = match style {
                0 => child - 1,
                1 => 0,
                2 => child - 1 - self.random.below(child.min(3)),
                _ => self.random.below(child),
            };
            if scrambled && self.random.one_in(2) {
                (labels[child], labels[parent])
            } else {
                (labels[parent], labels[child])
            }
        };
        let mut edges: Vec<_> = (1..vertices).map(&mut edge).collect();
        self.random.shuffle(if scrambled { &mut edges } else { &mut [] });
        Item::Tree(edges)
    }
}
