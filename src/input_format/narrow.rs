//! Narrows the bounds of a field before it is drawn, so that the graphs and the sums that come later
//! can still be valid. That is what makes them valid at the first attempt, however tight they are.

use super::declaration::{Bounds, Declaration, FieldType, FormatStatement, Graph};
use super::lookahead::Lookahead;
use super::progress::{Obstacle, Progress};
use super::random::Random;
use super::size::InputSize;

/// How the repetitions of a block divide a bounded sum between them.
#[derive(Clone, Copy, PartialEq)]
enum Sharing {
    /// Each may take all that is left, so a few are large and the rest are small.
    Greedy,
    /// Each may take up to twice its share.
    Even,
    /// Each count takes exactly its share.
    Equal,
    /// There are as few test cases as possible, and each is as large as possible.
    FewAndLarge,
}

pub struct Narrowing<'a> {
    declaration: &'a Declaration,
    lookahead: Lookahead<'a>,
    /// Whether the bounds of each field are narrowed. None are in a declaration that has no `graph`
    /// and no `where` on a line of its own.
    is_narrowed: Vec<bool>,
    /// Whether each field gives a number of test cases.
    counts_cases: Vec<bool>,
    has_sums: bool,
    sharing: Sharing,
}

impl<'a> Narrowing<'a> {
    pub fn new(declaration: &'a Declaration) -> Self {
        let fields = &declaration.fields;
        let mut counts_cases = vec![false; fields.len()];
        for field in case_counts(declaration) {
            counts_cases[field] = true;
        }
        let mut needs_narrowing = false;
        let mut to_mark: Vec<usize> = (0..fields.len()).filter(|&at| fields[at].is_count).collect();
        for statement in declaration.all_statements() {
            match statement {
                FormatStatement::Graph(graph) => needs_narrowing |= !graph.is_tree(),
                FormatStatement::Where { condition, .. } => {
                    needs_narrowing = true;
                    to_mark.extend(condition.used_fields());
                }
                FormatStatement::Repeat { .. } | FormatStatement::Line { .. } => {}
            }
        }
        let mut is_narrowed = vec![false; fields.len()];
        while needs_narrowing && let Some(field) = to_mark.pop() {
            if !std::mem::replace(&mut is_narrowed[field], true) {
                to_mark.extend(match &fields[field].field_type {
                    FieldType::Sum { term, .. } => term.used_fields(),
                    other => other.interval().map(|it| it.used_fields()).unwrap_or_default(),
                });
            }
        }
        Self {
            declaration,
            lookahead: Lookahead::new(declaration),
            is_narrowed,
            counts_cases,
            has_sums: fields.iter().any(|field| !field.sums.is_empty()),
            sharing: Sharing::Greedy,
        }
    }

    /// Chooses how the next attempt divides its sums. Returns whether its repetitions should be
    /// shuffled, because the first would otherwise tend to be the largest.
    pub fn start_attempt(&mut self, size: InputSize, random: &mut Random) -> bool {
        use Sharing::{Equal, Even, FewAndLarge, Greedy};
        self.sharing = Greedy;
        if !self.has_sums || size.is_extreme() {
            return false;
        }
        let choices: &[Sharing] = if size.fewest_cases {
            &[FewAndLarge]
        } else if size.counts == InputSize::ANY {
            &[Equal, Even, Greedy]
        } else {
            &[Even, Greedy, Greedy]
        };
        self.sharing = choices[random.below(choices.len())];
        true
    }

    /// Returns the part of `bounds` from which the next field should be drawn. For a word, they bound
    /// its length, and for an array its total.
    pub fn narrow(&mut self, progress: &Progress, bounds: Bounds) -> Result<Bounds, Obstacle> {
        let field = progress.field;
        if !self.is_narrowed[field] {
            return Ok(bounds);
        }
        let outlook = self.lookahead.look(progress, bounds)?;
        let Bounds { mut low, mut high } = outlook.range;
        if let Some(room) = outlook.room_above {
            high = high.min(outlook.range.low + room).max(low);
        }
        if let Some(room) = outlook.room_below {
            low = low.max(outlook.range.high - room).min(high);
        }
        high = self.furthest_possible(progress, low, high);
        low = self.furthest_possible(progress, high, low);

        let room = outlook.room_above.map_or(high - low, |room| room.max(0));
        let share = |parts: i128| (low + parts * room / occurrences_left(progress)).min(high);
        let declared = &self.declaration.fields[field];
        let is_count = declared.is_count;
        // The last term of a sum can take all that is left, even if it counts nothing in the input.
        let is_last_term = matches!(declared.field_type, FieldType::Number(_))
            && !declared.sums.is_empty()
            && occurrences_left(progress) == 1;
        Ok(match self.sharing {
            Sharing::FewAndLarge if self.counts_cases[field] => {
                Bounds::exactly(low.max(high.min(1)))
            }
            Sharing::FewAndLarge if is_count || is_last_term => Bounds::exactly(high),
            Sharing::Equal if is_count && !self.counts_cases[field] => Bounds::exactly(share(1)),
            Sharing::Equal | Sharing::Even => Bounds { low, high: (share(2) + 1).min(high) },
            Sharing::Greedy | Sharing::FewAndLarge => Bounds { low, high },
        })
    }

    /// Returns the value from `start` to `end` that is nearest to `end`, of those that meet no
    /// obstacle. The time grows with the logarithm of its distance from `start`.
    fn furthest_possible(&mut self, progress: &Progress, start: i128, end: i128) -> i128 {
        let mut is_possible_from = |value: i128| {
            let rest = Bounds { low: value.min(end), high: value.max(end) };
            self.lookahead.look(progress, rest).is_ok()
        };
        if start == end || is_possible_from(end) {
            return end;
        }
        let direction = (end - start).signum();
        let (mut possible, mut impossible) = (start, end);
        let mut step = 1;
        while (impossible - possible).abs() > 1 {
            step = step.min((impossible - possible).abs() / 2);
            if is_possible_from(possible + direction * step) {
                possible += direction * step;
                step *= 2;
            } else {
                impossible = possible + direction * step;
            }
        }
        possible
    }
}

/// Returns the fields that give a number of test cases. Test cases are the repetitions of an outermost
/// block that has a field in a sum.
pub fn case_counts(declaration: &Declaration) -> Vec<usize> {
    let mut counts = Vec::new();
    for statement in &declaration.statements {
        if let FormatStatement::Repeat { times, .. } = statement
            && has_summed_field(declaration, statement)
        {
            counts.extend(times.used_fields());
        }
    }
    counts
}

fn has_summed_field(declaration: &Declaration, statement: &FormatStatement) -> bool {
    match statement {
        FormatStatement::Line { fields, .. } | FormatStatement::Graph(Graph { fields, .. }) => {
            declaration.fields[fields.clone()].iter().any(|field| !field.sums.is_empty())
        }
        FormatStatement::Repeat { body, .. } => {
            body.iter().any(|inner| has_summed_field(declaration, inner))
        }
        FormatStatement::Where { .. } => false,
    }
}

/// Estimates how often the next field occurs from here to the next `where`, including this time.
fn occurrences_left(progress: &Progress) -> i128 {
    let mut occurrences = progress.line.edges_left as i128 + 1;
    for block in progress.blocks.iter().rev() {
        let rest = &block.statements[block.current..];
        if rest.iter().any(|statement| matches!(statement, FormatStatement::Where { .. })) {
            return occurrences;
        }
        occurrences = occurrences.saturating_mul(block.repetitions_left as i128 + 1);
    }
    1
}

/// Moves the elements of an array until their total is within `allowed`. They stay within `bounds`
/// and, if they are `distinct`, different. A lower element never passes a higher one.
pub fn fit_total(numbers: &mut [i128], bounds: Bounds, distinct: bool, allowed: Bounds) {
    lower_total(numbers, bounds.low, distinct, allowed.high);
    // Raising the total is the same as lowering that of the negated elements.
    numbers.iter_mut().for_each(|number| *number = -*number);
    lower_total(numbers, -bounds.high, distinct, -allowed.low);
    numbers.iter_mut().for_each(|number| *number = -*number);
}

/// If the total is above `limit`, this scales the elements towards `low` until it equals `limit`.
fn lower_total(numbers: &mut [i128], low: i128, distinct: bool, limit: i128) {
    let total_of = |numbers: &[i128]| numbers.iter().fold(0, |a: i128, &b| a.saturating_add(b));
    let surplus = total_of(numbers).saturating_sub(limit);
    if surplus <= 0 {
        return;
    }
    let mut positions: Vec<usize> = (0..numbers.len()).collect();
    positions.sort_by_key(|&position| numbers[position]);
    let lowest_at = |rank: usize| if distinct { low + rank as i128 } else { low };
    let excesses: Vec<i128> =
        positions.iter().enumerate().map(|(rank, &at)| numbers[at] - lowest_at(rank)).collect();
    let allowed_excess = (total_of(&excesses) - surplus).max(0);
    let divisor = (total_of(&excesses) / allowed_excess.max(1)).saturating_add(1);
    let scaled: Vec<i128> = excesses.iter().map(|excess| excess / divisor).collect();
    // What the rounding has left over goes back to the highest elements.
    let mut left_over = (allowed_excess - total_of(&scaled)).max(0);
    for (rank, &position) in positions.iter().enumerate().rev() {
        let restored = left_over.min(excesses[rank] - scaled[rank]);
        left_over -= restored;
        numbers[position] = lowest_at(rank) + scaled[rank] + restored;
    }
}
