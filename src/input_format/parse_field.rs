//! Parses one field of a declaration: its name, its length, its bounds and its keywords.

use std::ops::Range;

use super::cursor::{LineCursor, SPACES_HINT};
use super::declaration::{FieldType, Interval};
use super::error::FormatError;
use super::expression::Expression;
use super::parse_expression::parse_number;
use super::real::{Decimal, MAX_DECIMALS, add_constant, round_down, round_up};
use super::scope::FieldTable;

/// The limit on the characters in all the sets together. A range of a few bytes can have a million.
pub const MAX_SET_CHARACTERS: usize = 4_000_000;

/// These words cannot be the names of fields. The other keywords can, so that adding one to the
/// language breaks no declaration.
const RESERVED_WORDS: [&str; 10] =
    ["and", "or", "not", "min", "max", "where", "repeat", "tree", "distinct", "sorted"];

/// What is written in the brackets after a field's name.
enum DeclaredLength {
    /// One length, as in `[n]`.
    Fixed(Expression),
    /// A range of lengths, as in `[1..50]`.
    Range(Interval),
}

/// Parses one field and adds it to `table`. The characters of its set, if it has one, are subtracted
/// from `set_characters_left`.
pub fn parse_field(
    cursor: &mut LineCursor,
    table: &mut FieldTable,
    set_characters_left: &mut usize,
) -> Result<(), FormatError> {
    let name = cursor.peek_name();
    let name_span = consume_new_name(cursor, table)?;
    let mut length = None;
    if cursor.eat("[") {
        length = Some(cursor.with_spaces(|cursor| parse_length(cursor, table))?);
    }
    cursor.expect(":", "and the bounds after the name")?;
    let (field_type, decimals) = if cursor.eat("{") {
        // A word with no length is a single character.
        let length = length.unwrap_or(DeclaredLength::Fixed(Expression::literal(1, name_span)));
        (word_type(length, parse_alphabet(cursor, set_characters_left)?), 0)
    } else if is_at_permutation(cursor) {
        (parse_permutation(cursor, length)?, 0)
    } else {
        parse_numbers(cursor, table, length)?
    };
    table.add(name, field_type, decimals);
    Ok(())
}

/// Consumes the name of a field that is being declared, and returns the span of the name.
fn consume_new_name(
    cursor: &mut LineCursor,
    table: &FieldTable,
) -> Result<Range<usize>, FormatError> {
    let name = cursor.peek_name();
    let span = cursor.offset..cursor.offset + name.len();
    if name.is_empty() {
        let is_operator = cursor.rest().starts_with(['+', '-', '*', '/', '%', '^', '.']);
        let hint = if is_operator { SPACES_HINT } else { "" };
        return Err(cursor.error(format!("expected a field such as `n:1..100`{hint}")));
    }
    if RESERVED_WORDS.contains(&name) {
        let message = format!("`{name}` cannot stand here, nor name a field");
        return Err(FormatError::new(message, span));
    }
    if table.is_in_scope(name) {
        return Err(FormatError::new(format!("`{name}` is declared already"), span));
    }
    cursor.offset = span.end;
    Ok(span)
}

/// Parses what follows the `[` after a name, up to and including the `]`.
fn parse_length(
    cursor: &mut LineCursor,
    table: &mut FieldTable,
) -> Result<DeclaredLength, FormatError> {
    let low = table.parse_size(cursor)?;
    let length = if cursor.eat("..") {
        DeclaredLength::Range(Interval { low, high: table.parse_size(cursor)? })
    } else {
        DeclaredLength::Fixed(low)
    };
    cursor.expect("]", "after the length")?;
    Ok(length)
}

/// Returns whether the keyword `permutation` comes next, and not a bound that starts with a field of
/// that name.
fn is_at_permutation(cursor: &LineCursor) -> bool {
    cursor.rest().strip_prefix("permutation").is_some_and(|after| {
        after.chars().next().is_none_or(|next| next.is_whitespace() || next == ';' || next == ')')
    })
}

fn parse_permutation(
    cursor: &mut LineCursor,
    length: Option<DeclaredLength>,
) -> Result<FieldType, FormatError> {
    let span = cursor.offset..cursor.offset + "permutation".len();
    cursor.offset = span.end;
    let Some(length) = length else {
        return Err(FormatError::new(
            "a permutation needs a length, as in `p[n]:permutation`",
            span,
        ));
    };
    let length = array_length(length)?;
    let first = parse_first_number(cursor)? as i128;
    let values = Interval {
        low: Expression::literal(first, span.clone()),
        high: add_constant(length.clone(), first - 1).with_span(span),
    };
    Ok(FieldType::Array { length, values, distinct: true, sorted: false, permutation: true })
}

/// Parses the `from 0` that may follow a permutation, a tree or a graph. Returns the number from
/// which its elements or vertices are counted.
pub fn parse_first_number(cursor: &mut LineCursor) -> Result<usize, FormatError> {
    if !cursor.eat_unreserved_keyword("from") {
        return Ok(1);
    }
    parse_small_number(cursor, 1, "from").map(|first| first as usize)
}

/// Parses the number from 0 to `max` that follows `keyword`.
fn parse_small_number(
    cursor: &mut LineCursor,
    max: u32,
    keyword: &str,
) -> Result<u32, FormatError> {
    cursor.skip_spaces();
    let rest = cursor.rest();
    let digits = &rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())];
    let Some(number) = digits.parse().ok().filter(|&number| number <= max) else {
        return Err(cursor.error(format!("expected a number from 0 to {max} after `{keyword}`")));
    };
    cursor.offset += digits.len();
    Ok(number)
}

/// Parses the bounds of a number or an array, and the keywords after them, which may come in any
/// order. Returns the field's type and its decimals.
fn parse_numbers(
    cursor: &mut LineCursor,
    table: &mut FieldTable,
    length: Option<DeclaredLength>,
) -> Result<(FieldType, u32), FormatError> {
    let low = parse_number(cursor, table)?;
    cursor.expect("..", "between the bounds")?;
    let high = parse_number(cursor, table)?;
    let (mut distinct, mut sorted, mut decimals) = (false, false, None);
    loop {
        if length.is_some() && !distinct && cursor.eat_keyword("distinct") {
            distinct = true;
        } else if length.is_some() && !sorted && cursor.eat_keyword("sorted") {
            sorted = true;
        } else if decimals.is_none() && cursor.eat_unreserved_keyword("decimals") {
            decimals = Some(parse_small_number(cursor, MAX_DECIMALS, "decimals")?);
        } else {
            break;
        }
    }
    let values = interval_of(low, high, decimals)?;
    let field_type = match length {
        Some(length) => {
            let length = array_length(length)?;
            FieldType::Array { length, values, distinct, sorted, permutation: false }
        }
        None => FieldType::Number(values),
    };
    Ok((field_type, decimals.unwrap_or(0)))
}

/// Converts the bounds of a field to its decimals. If both are constant, the interval must not be
/// empty.
fn interval_of(
    low: Expression,
    high: Expression,
    decimals: Option<u32>,
) -> Result<Interval, FormatError> {
    if decimals.is_none()
        && let Some(real) = [&low, &high].into_iter().find(|bound| bound.decimals > 0)
    {
        let message = "this is not an integer; for a real number, add `decimals 6` or the like";
        return Err(FormatError::new(message, real.span.clone()));
    }
    let decimals = decimals.unwrap_or(0);
    let interval = Interval { low: round_up(low, decimals), high: round_down(high, decimals) };
    if interval.used_fields().is_empty() {
        let bounds = interval.evaluate(&[])?;
        if bounds.is_empty() {
            let [low, high] = [bounds.low, bounds.high].map(|scaled| Decimal { scaled, decimals });
            let message = format!("no number is from {low} to {high}");
            return Err(FormatError::new(message, interval.span()));
        }
    }
    Ok(interval)
}

fn array_length(length: DeclaredLength) -> Result<Expression, FormatError> {
    match length {
        DeclaredLength::Fixed(length) => Ok(length),
        DeclaredLength::Range(interval) => {
            let message = "only a word has a free length; give an array's as a field before it";
            Err(FormatError::new(message, interval.high.span))
        }
    }
}

fn word_type(length: DeclaredLength, alphabet: Vec<char>) -> FieldType {
    let length = match length {
        DeclaredLength::Fixed(length) => Interval { low: length.clone(), high: length },
        DeclaredLength::Range(interval) => interval,
    };
    FieldType::Word { length, alphabet }
}

/// Parses a set of characters such as `{a-z.#}`, whose `{` has just been consumed. Returns the
/// characters in order, without duplicates, and subtracts their number from `characters_left`.
fn parse_alphabet(
    cursor: &mut LineCursor,
    characters_left: &mut usize,
) -> Result<Vec<char>, FormatError> {
    let opening_brace = cursor.offset - 1;
    let mut alphabet = Vec::new();
    while !cursor.eat("}") {
        let range_start = cursor.offset;
        let first = parse_alphabet_character(cursor)?;
        // A `-` at the end of the set is an ordinary character.
        let is_range = !cursor.rest().starts_with("-}") && cursor.eat("-");
        let last = if is_range { parse_alphabet_character(cursor)? } else { first };
        if last < first {
            let message = "this range runs backwards; put a plain `-` last";
            return Err(FormatError::new(message, range_start..cursor.offset));
        }
        alphabet.extend((first..=last).filter(|character| !character.is_whitespace()));
        if alphabet.len() > *characters_left {
            let message = format!("the sets have more than {MAX_SET_CHARACTERS} characters in all");
            return Err(FormatError::new(message, range_start..cursor.offset));
        }
    }
    *characters_left -= alphabet.len();
    if alphabet.is_empty() {
        return Err(FormatError::new("the set has no characters", opening_brace..cursor.offset));
    }
    alphabet.sort_unstable();
    alphabet.dedup();
    Ok(alphabet)
}

/// Parses one character of a set. A `\` before the character removes any special meaning.
fn parse_alphabet_character(cursor: &mut LineCursor) -> Result<char, FormatError> {
    cursor.eat("\\");
    match cursor.rest().chars().next() {
        Some(character) if !character.is_whitespace() => {
            cursor.offset += character.len_utf8();
            Ok(character)
        }
        _ => Err(cursor.error("expected `}`; a word has no spaces in it")),
    }
}
