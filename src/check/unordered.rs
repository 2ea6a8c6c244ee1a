//! Compares an output with the answer as collections of lines, whose order does not matter.
//!
//! The verdict comes from the fingerprints of the two texts. Only for a wrong output are they read
//! again, to find the lines that differ.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hasher, RandomState};
use std::io::{self, BufRead};
use std::{panic, thread};

use super::diff::unordered_rows;
use super::excerpt::quoted;
use super::fingerprint::{BlankLines, FingerprintKey, fingerprint};
use super::normalize::NormalizedText;
use super::stream::OffsetReader;
use crate::model::units::MIB;
use crate::model::{Data, Judgement, Verdict, count_of};

/// An answer of this many bytes is read by a second thread, while the output is arriving.
const MIN_SIZE_FOR_THREAD: u64 = 4 * MIB;
/// The search for a wrong line first divides the lines among this many buckets, by their hashes.
const BUCKET_COUNT: usize = 1 << 16;

/// Accepts an output that has each line of the answer as many times as the answer has it.
///
/// It returns `None` if the lines that have tokens differ. `explain` then gives the result.
pub fn compare(
    output: &mut dyn BufRead,
    answer: &Data,
    ignore_case: bool,
) -> io::Result<Option<Judgement>> {
    let key = FingerprintKey::random();
    let read_answer =
        || fingerprint(&mut OffsetReader::new(&mut answer.open()?), &key, ignore_case);
    let (output, answer) = thread::scope(|scope| {
        let is_large = answer.size() >= MIN_SIZE_FOR_THREAD;
        let reader = is_large.then(|| thread::Builder::new().spawn_scoped(scope, read_answer));
        let output = fingerprint(output, &key, ignore_case)?;
        let answer = match reader {
            Some(Ok(reader)) => reader.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
            None | Some(Err(_)) => read_answer(),
        };
        io::Result::Ok((output, answer?))
    })?;
    if output.product != answer.product {
        return Ok(None);
    }
    if !blank_lines_match(output.blank_lines, answer.blank_lines) {
        let message = format!(
            "the output has {} among its lines, and the answer has {}",
            count_of(output.blank_lines.inner, "blank line"),
            answer.blank_lines.inner
        );
        return Ok(Some(Judgement::new(Verdict::WrongAnswer, message)));
    }
    Ok(Some(Judgement::accepted()))
}

/// Returns whether each text has a blank line for every inner blank line of the other.
///
/// A blank line counts like any other line, and reordering may have moved it to the end. Any
/// further blank lines at the end are ignored.
fn blank_lines_match(one: BlankLines, other: BlankLines) -> bool {
    one.inner <= other.inner + other.trailing && other.inner <= one.inner + one.trailing
}

/// A line that has no counterpart in the other text.
struct UnmatchedLine {
    number: u64,
    text: Vec<u8>,
    hash: u64,
}

/// Returns a `WA` result that shows the first line which the output should not have, against the
/// first line of the answer that it lacks.
pub fn explain(output: &Data, answer: &Data, ignore_case: bool) -> io::Result<Judgement> {
    let lines = LineHasher { random: RandomState::new(), ignore_case };
    let (surplus, missing) = first_unmatched_lines(&lines, output, answer)?;
    let message = match (&surplus, &missing) {
        (Some(UnmatchedLine { number, text, hash }), _) => {
            let mut count = 0;
            lines.for_each(answer, |_, _, other| count += usize::from(other == *hash))?;
            let (line, times) = (quoted(text), count_of(count, "time"));
            match count {
                0 => format!("line {number}: {line} is not a line of the answer"),
                _ => format!("line {number}: {line} again, but the answer has it {times}"),
            }
        }
        (None, Some(UnmatchedLine { number, text, .. })) => {
            format!("the output lacks {}, line {number} of the answer", quoted(text))
        }
        // Two different lines have had the same hash.
        (None, None) => "the output does not have the lines of the answer".to_owned(),
    };
    let numbered = |line: UnmatchedLine| (line.number, line.text);
    let diff = unordered_rows(surplus.map(numbered), missing.map(numbered));
    Ok(Judgement { diff, ..Judgement::new(Verdict::WrongAnswer, message) })
}

/// Returns the first unmatched line of the output, and that of the answer.
fn first_unmatched_lines(
    lines: &LineHasher,
    output: &Data,
    answer: &Data,
) -> io::Result<(Option<UnmatchedLine>, Option<UnmatchedLine>)> {
    // The hashes cancel out in a bucket whose lines all match. Only the lines of the other buckets
    // need to be counted, so an output with few wrong lines takes little memory.
    let bucket_of = |hash: u64| hash as usize % BUCKET_COUNT;
    let mut balances = vec![0i128; BUCKET_COUNT];
    lines.for_each(answer, |_, _, hash| balances[bucket_of(hash)] += i128::from(hash))?;
    lines.for_each(output, |_, _, hash| balances[bucket_of(hash)] -= i128::from(hash))?;
    let is_suspect = |hash: u64| balances[bucket_of(hash)] != 0;

    // How many more times the output should have each line.
    let mut still_wanted: HashMap<u64, u64> = HashMap::new();
    // For an output that is cut short, as by a crash, it is enough to count the lines that it has.
    let is_short = output.size() < answer.size() / 2;
    if is_short {
        lines.for_each(output, |_, _, hash| _ = still_wanted.insert(hash, 0))?;
    }
    lines.for_each(answer, |_, _, hash| {
        if is_suspect(hash) && (!is_short || still_wanted.contains_key(&hash)) {
            *still_wanted.entry(hash).or_default() += 1;
        }
    })?;
    let mut surplus = None;
    lines.for_each(output, |number, text, hash| {
        if is_suspect(hash) {
            match still_wanted.get_mut(&hash) {
                Some(count) if *count > 0 => *count -= 1,
                _ if surplus.is_some() => {}
                _ => surplus = Some(UnmatchedLine { number, text: text.into(), hash }),
            }
        }
    })?;
    let mut missing = None;
    lines.for_each(answer, |number, text, hash| {
        if missing.is_none()
            && is_suspect(hash)
            && still_wanted.get(&hash).is_none_or(|&count| count > 0)
        {
            missing = Some(UnmatchedLine { number, text: text.into(), hash });
        }
    })?;
    Ok((surplus, missing))
}

/// Gives lines that match the same hash.
struct LineHasher {
    random: RandomState,
    ignore_case: bool,
}

impl LineHasher {
    /// Calls `visit` with the number, the text and the hash of each line that has a token.
    fn for_each(&self, data: &Data, mut visit: impl FnMut(u64, &[u8], u64)) -> io::Result<()> {
        let mut source = data.open()?;
        let mut reader = OffsetReader::new(&mut source);
        let mut normalized = NormalizedText::new(&mut reader);
        let mut text = Vec::new();
        let mut number = 0;
        let mut has_more = true;
        while has_more {
            let searched = text.len();
            has_more = normalized.append_to(&mut text)?;
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', &text[searched..]) {
                let line = &text[start..searched + end];
                number += 1;
                if !line.is_empty() {
                    visit(number, line, self.hash(line));
                }
                start += line.len() + 1;
            }
            text.drain(..start);
        }
        Ok(())
    }

    fn hash(&self, line: &[u8]) -> u64 {
        let mut hasher = self.random.build_hasher();
        if self.ignore_case {
            hasher.write(&line.to_ascii_lowercase());
        } else {
            hasher.write(line);
        }
        hasher.finish()
    }
}
