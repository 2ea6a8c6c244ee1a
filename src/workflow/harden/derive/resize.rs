//! Changes a number that seems to count something, and removes or copies what it counts: lines, the
//! tokens of a line, or the letters of a word.

use std::ops::Range;

use crate::input_format::Random;
use crate::workflow::stress::token_lines::{TokenLines, parse_number};

/// An input does not grow beyond about this many bytes.
const MAX_BYTES: usize = 4 << 20;
/// The bounds that problems often put on a count.
const USUAL_BOUNDS: [usize; 9] = [50, 100, 200, 500, 1000, 2000, 10_000, 100_000, 200_000];
/// A line of more tokens than this is never taken to hold counts.
const MAX_HEADER_TOKENS: usize = 5;
const MAX_TRIES: usize = 8;

/// Returns whether it found a count to change.
pub fn resize(lines: &mut TokenLines, may_be_large: bool, random: &mut Random) -> bool {
    let mut counts = Vec::new();
    for (line, tokens) in
        lines.iter().enumerate().filter(|(_, tokens)| tokens.len() <= MAX_HEADER_TOKENS)
    {
        for (index, token) in tokens.iter().enumerate() {
            let value = parse_number(token).and_then(|value| usize::try_from(value).ok());
            counts.extend(
                value
                    .filter(|value| (1..MAX_BYTES).contains(value))
                    .map(|value| (line, index, value)),
            );
        }
    }
    let bytes: usize = lines.iter().flatten().map(|token| token.len() + 1).sum();
    for _ in 0..MAX_TRIES.min(counts.len() * 2) {
        // Most counts are on the first line.
        let on_first_line = counts.partition_point(|&(line, ..)| line == counts[0].0);
        let choices = if random.one_in(4) { counts.len() } else { on_first_line };
        let (line, index, old) = counts[random.below(choices)];
        let new = match random.below(if may_be_large { 12 } else { 6 }) {
            0 => 1 + random.below(2),
            1 | 2 => 1 + random.below(8),
            3 => old - 1,
            4 => old + 1,
            5 => 1 + random.below(old * 2),
            _ => USUAL_BOUNDS[random.below(USUAL_BOUNDS.len())],
        };
        let fits = new < old || bytes.saturating_mul(new) / old <= MAX_BYTES;
        if new != old && fits && resize_counted(lines, line, old, new, random) {
            lines[line][index] = new.to_string().into();
            return true;
        }
    }
    false
}

/// Resizes all that comes after the line `header` and has `old` parts. Returns whether there was any.
fn resize_counted(
    lines: &mut TokenLines,
    header: usize,
    old: usize,
    new: usize,
    random: &mut Random,
) -> bool {
    let keeps_start = random.one_in(2);
    let mut has_changed = false;
    // In a square or a matrix, the same number counts the lines and what is in them.
    let blocks = counted_blocks(lines, header, old, random);
    let resizes_lines = !blocks.is_empty() && !random.one_in(8);
    let grows_both_ways = resizes_lines && new.saturating_mul(new) > MAX_BYTES / 8;
    if !grows_both_ways && (!resizes_lines || random.one_in(2)) {
        // In an input of several cases, a count may be only for the line that follows it.
        let reach = if header > 0 && random.one_in(2) { 1 } else { usize::MAX };
        for tokens in lines.iter_mut().skip(header + 1).take(reach) {
            if tokens.len() == old {
                *tokens = resized(tokens, new, keeps_start, random);
                has_changed = true;
            } else if let [word] = &mut tokens[..]
                && word.len() == old
            {
                *word = resized(word, new, keeps_start, random);
                has_changed = true;
            }
        }
    }
    // Numbers that do not exceed the count may be positions or vertices, so they must stay in range.
    let is_renumbered = new < old && random.one_in(2);
    if resizes_lines {
        for records in blocks.iter().rev() {
            let count = (records.len() + new).saturating_sub(old);
            let chosen = resized(records, count, keeps_start, random);
            let mut copies: TokenLines =
                chosen.into_iter().flat_map(|record| lines[record].to_vec()).collect();
            if count + 1 == new {
                connect_as_tree(&mut copies, old, random);
            }
            lines.splice(records[0].start..records[records.len() - 1].end, copies);
        }
        has_changed = true;
    }
    if is_renumbered && new > 0 {
        for token in lines.iter_mut().skip(header + 1).flatten() {
            if let Some(value) =
                parse_number(token).filter(|&value| value > new as i128 && value <= old as i128)
            {
                *token = (1 + (value - 1) % new as i128).to_string().into();
                has_changed = true;
            }
        }
    }
    has_changed
}

/// If each line starts with two vertices out of `old_count`, makes those the edges of a new tree. Edges
/// that are merely copied or left out would hardly ever be one.
fn connect_as_tree(edges: &mut TokenLines, old_count: usize, random: &mut Random) {
    let ends = || edges.iter().flat_map(|tokens| tokens.iter().take(2));
    let is_vertex = |token: &Vec<u8>| {
        parse_number(token).is_some_and(|value| (0..=old_count as i128).contains(&value))
    };
    if edges.iter().any(|tokens| tokens.len() < 2) || !ends().all(is_vertex) {
        return;
    }
    let first_vertex = usize::from(!ends().any(|token| token == b"0"));
    let shape = random.below(4);
    for (index, tokens) in edges.iter_mut().enumerate() {
        // The first two shapes are a star and a path.
        let parent = [0, index].get(shape).copied().unwrap_or_else(|| random.below(index + 1));
        tokens[0] = (first_vertex + parent).to_string().into();
        tokens[1] = (first_vertex + index + 1).to_string().into();
    }
}

/// Returns the blocks of lines that `count` may count, in order. Each is a list of records, and a
/// record is a range of lines. A block with one record fewer may be the edges of a tree.
fn counted_blocks(
    lines: &TokenLines,
    header: usize,
    count: usize,
    random: &mut Random,
) -> Vec<Vec<Range<usize>>> {
    let one_line_each = |range: Range<usize>| range.map(|line| line..line + 1).collect();
    let mut blocks = Vec::new();
    let mut start = header + 1;
    for run in lines[header + 1..].chunk_by(|a, b| a.len() == b.len()) {
        if run.len() == count || run.len() + 1 == count {
            blocks.push(one_line_each(start..start + run.len()));
        }
        start += run.len();
    }
    let (first, rest) = (header + 1, lines.len() - header - 1);
    if (!blocks.is_empty() && !random.one_in(4)) || rest < count {
        return blocks;
    }
    let block = if rest.is_multiple_of(count) && !random.one_in(4) {
        (first..lines.len())
            .step_by(rest / count)
            .map(|start| start..start + rest / count)
            .collect()
    } else if random.one_in(2) {
        one_line_each(first..first + count)
    } else {
        one_line_each(lines.len() - count..lines.len())
    };
    vec![block]
}

/// Returns `count` of `items`, which must not be empty. They keep their order if there are enough.
fn resized<T: Clone>(items: &[T], count: usize, keeps_start: bool, random: &mut Random) -> Vec<T> {
    let mut indexes: Vec<usize> = (0..items.len()).collect();
    if !keeps_start {
        random.shuffle(&mut indexes);
    }
    indexes.truncate(count);
    indexes.sort_unstable();
    indexes.resize_with(count, || random.below(items.len()));
    indexes.into_iter().map(|index| items[index].clone()).collect()
}
