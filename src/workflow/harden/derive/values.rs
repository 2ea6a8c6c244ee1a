//! Changes the tokens of an input and their order, but not how many there are.

use std::collections::HashMap;
use std::ops::Range;

use crate::input_format::Random;
use crate::workflow::stress::token_lines::{TokenLines, parse_number};

/// In a line of more tokens than this, they are all taken to be of one kind.
const MAX_FIELDS: usize = 4;
/// The bounds that problems often put on a value, as powers of ten.
const USUAL_EXPONENTS: [u32; 10] = [2, 3, 4, 5, 6, 9, 9, 9, 12, 18];

/// The line and the index of a token.
type Position = (usize, usize);

/// The lowest and the highest number that the tests have in each field.
#[derive(Default)]
pub struct KnownValues(HashMap<Position, (i128, i128)>);

/// Returns what the tokens of different tests have in common if they probably mean the same.
fn field_of(lines: &TokenLines, (line, index): Position) -> Position {
    (line.min(2), if lines[line].len() > MAX_FIELDS { 0 } else { index })
}

impl KnownValues {
    pub fn learn(&mut self, lines: &TokenLines) {
        for (line, tokens) in lines.iter().enumerate() {
            for (index, token) in tokens.iter().enumerate() {
                if let Some(value) = parse_number(token) {
                    let range =
                        self.0.entry(field_of(lines, (line, index))).or_insert((value, value));
                    *range = (range.0.min(value), range.1.max(value));
                }
            }
        }
    }
}

/// Returns `None` if the line that it chose is empty.
fn random_position(lines: &TokenLines, random: &mut Random) -> Option<Position> {
    let line = if random.one_in(4) { 0 } else { random.below(lines.len()) };
    let length = lines.get(line)?.len();
    (length > 0).then(|| (line, random.below(length)))
}

/// Returns the lines around `line` that have as many tokens. The first line of the input stands alone.
fn block_around(lines: &TokenLines, line: usize) -> Range<usize> {
    let is_alike = |&other: &usize| line > 0 && lines[other].len() == lines[line].len();
    let above = (1..line).rev().take_while(is_alike).count();
    line - above..line + 1 + (line + 1..lines.len()).take_while(is_alike).count()
}

/// Returns the tokens that seem to be of one kind with that at `position`: its line, its column, or its
/// whole block.
fn peers(lines: &TokenLines, (line, index): Position, random: &mut Random) -> Vec<Position> {
    let (block, width) = (block_around(lines, line), lines[line].len());
    let (rows, columns) = match random.below(4) {
        0 => (block, 0..width),
        _ if block.len() > 1 && width <= MAX_FIELDS => (block, index..index + 1),
        _ => (line..line + 1, 0..width),
    };
    rows.flat_map(|row| columns.clone().map(move |column| (row, column))).collect()
}

/// Returns a range to take new values from. It is often narrow, so that values repeat, or at an extreme.
fn value_range(own: (i128, i128), known: (i128, i128), random: &mut Random) -> (i128, i128) {
    let usual_bound = 10_i128.pow(USUAL_EXPONENTS[random.below(USUAL_EXPONENTS.len())]);
    let width = random.below(4) as i128;
    match random.below(10) {
        0..=2 => own,
        3 => known,
        4 => (known.0, known.1.min(known.0 + width)),
        5 => (known.0.max(known.1 - width), known.1),
        6 => (usual_bound - width / 3, usual_bound),
        7 if known.0 < 0 => (-usual_bound, [-usual_bound, -1, usual_bound][random.below(3)]),
        7 => (known.0.min(1), usual_bound),
        8 => (1, 1 + width),
        _ => (-(random.below(3) as i128) / 2 * width, width),
    }
}

fn ranges_at(
    lines: &TokenLines,
    peers: &[Position],
    position: Position,
    known: &KnownValues,
) -> Option<[(i128, i128); 2]> {
    parse_number(&lines[position.0][position.1])?;
    let numbers = || peers.iter().filter_map(|&(line, index)| parse_number(&lines[line][index]));
    let own = (numbers().min()?, numbers().max()?);
    Some([own, known.0.get(&field_of(lines, position)).copied().unwrap_or(own)])
}

/// Changes one number, or one letter of a word.
pub fn change_one(lines: &mut TokenLines, known: &KnownValues, random: &mut Random) {
    let Some(position @ (line, index)) = random_position(lines, random) else { return };
    let peers = peers(lines, position, random);
    let (peer_line, peer_index) = peers[random.below(peers.len())];
    let peer = lines[peer_line][peer_index].clone();
    let number = parse_number(&lines[line][index]).zip(ranges_at(lines, &peers, position, known));
    let token = &mut lines[line][index];
    match (number, random.below(6)) {
        (_, 0) if *token != peer => *token = peer,
        (Some((value, _)), 1) => *token = (value + 1).to_string().into(),
        (Some((value, _)), 2) => *token = (value - 1).to_string().into(),
        (Some((_, [own, known])), 0 | 3 | 4) => {
            let (low, high) = value_range(own, known, random);
            *token = random.between(low, high).to_string().into();
        }
        // A word that no number counts may have any length.
        (None, 1) if token.len() > 1 => _ = token.remove(random.below(token.len())),
        (None, 2) => token.insert(random.below(token.len()), peer[random.below(peer.len())]),
        _ => {
            let place = random.below(token.len());
            token[place] = peer[random.below(peer.len())];
        }
    }
}

/// Draws a whole line, column or block again.
pub fn change_many(lines: &mut TokenLines, known: &KnownValues, random: &mut Random) {
    let Some(position) = random_position(lines, random) else { return };
    let peers = peers(lines, position, random);
    let texts: Vec<Vec<u8>> =
        peers.iter().map(|&(line, index)| lines[line][index].clone()).collect();
    // A string of binary digits only looks like a number.
    let may_be_letters =
        texts.iter().all(|text| text.len() > 1 && text.iter().all(|byte| b"01".contains(byte)));
    if let Some([own, known]) =
        ranges_at(lines, &peers, position, known).filter(|_| !may_be_letters)
    {
        let (low, high) = value_range(own, known, random);
        for (line, index) in peers {
            if parse_number(&lines[line][index]).is_some() {
                lines[line][index] = random.between(low, high).to_string().into();
            }
        }
        return;
    }
    if texts.len() > 1 && random.one_in(2) {
        for (line, index) in peers {
            lines[line][index].clone_from(&texts[random.below(texts.len())]);
        }
        return;
    }
    // A letter that occurs only once, such as the start in a maze, probably has to stay the only one.
    let mut letters = texts.concat();
    let mut counts = [0_usize; 256];
    letters.iter().for_each(|&letter| counts[usize::from(letter)] += 1);
    let keeps_unique = random.one_in(2);
    let can_change = |letter: &u8| !keeps_unique || counts[usize::from(*letter)] > 1;
    letters.retain(can_change);
    random.shuffle(&mut letters);
    letters.truncate([1, 2, 3, usize::MAX][random.below(4)]);
    for (line, index) in peers {
        for letter in lines[line][index].iter_mut().filter(|letter| can_change(letter)) {
            *letter = letters[random.below(letters.len())];
        }
    }
}

/// Reorders the lines of a block, the tokens of a line, or the letters of a word.
pub fn reorder(lines: &mut TokenLines, random: &mut Random) {
    let Some((line, index)) = random_position(lines, random) else { return };
    let block = block_around(lines, line);
    if block.len() > 1 && random.one_in(2) {
        permute(&mut lines[block], |tokens| parse_number(&tokens[0]), random);
    } else if lines[line].len() > 1 {
        permute(&mut lines[line], |token| parse_number(token), random);
    } else {
        permute(&mut lines[line][index], |&letter| Some(letter.into()), random);
    }
}

fn permute<T>(items: &mut [T], sort_key: impl Fn(&T) -> Option<i128>, random: &mut Random) {
    match random.below(5) {
        0 => items.swap(random.below(items.len()), random.below(items.len())),
        1 => items.reverse(),
        2 => random.shuffle(items),
        3 => items.sort_by_cached_key(sort_key),
        _ => {
            items.sort_by_cached_key(sort_key);
            items.reverse();
        }
    }
}
