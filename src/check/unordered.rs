//! Comparison of lines in any order.

use std::collections::HashMap;
use std::io::{self, BufRead};

use super::explain::quoted;
use crate::model::{CheckResult, Verdict, count_of, is_blank};

/// Blank lines count, but any number of them may follow the last line that has a token.
#[derive(Default)]
struct BlankLines {
    inner: usize,
    trailing: usize,
}

/// Calls `visit` with the number and the tokens of each line that has any, until it objects.
fn each_line(
    text: &mut dyn BufRead,
    mut visit: impl FnMut(usize, Vec<u8>) -> Option<String>,
) -> io::Result<Result<BlankLines, String>> {
    let mut blank = BlankLines::default();
    for (number, line) in (1..).zip(text.split(b'\n')) {
        let mut line = line?;
        line.iter_mut().filter(|byte| is_blank(**byte)).for_each(|byte| *byte = b' ');
        line.dedup_by(|next, kept| *next == b' ' && *kept == b' ');
        let tokens = line.trim_ascii();
        if tokens.is_empty() {
            blank.trailing += 1;
            continue;
        }
        blank.inner += std::mem::take(&mut blank.trailing);
        if let Some(objection) = visit(number, tokens.to_vec()) {
            return Ok(Err(objection));
        }
    }
    Ok(Ok(blank))
}

struct Wanted {
    first_line: usize,
    times: usize,
    seen: usize,
}

pub fn check(
    output: &mut dyn BufRead,
    answer: &mut dyn BufRead,
    ignore_case: bool,
) -> io::Result<CheckResult> {
    let key = |line: &[u8]| if ignore_case { line.to_ascii_lowercase() } else { line.to_vec() };
    let mut wanted: HashMap<Vec<u8>, Wanted> = HashMap::new();
    let answer_blanks = each_line(answer, |first_line, line| {
        wanted.entry(key(&line)).or_insert(Wanted { first_line, times: 0, seen: 0 }).times += 1;
        None
    })?
    .unwrap_or_default();
    let output_blanks = each_line(output, |number, line| {
        let Some(entry) = wanted.get_mut(&key(&line)) else {
            return Some(format!("line {number}: {} is not a line of the answer", quoted(&line)));
        };
        entry.seen += 1;
        (entry.seen > entry.times).then(|| {
            let times = count_of(entry.times, "time");
            format!("line {number}: {} again, but the answer has it {times}", quoted(&line))
        })
    })?;
    let missing = wanted.iter().filter(|(_, entry)| entry.seen < entry.times);
    let message = match (output_blanks, missing.min_by_key(|(_, entry)| entry.first_line)) {
        (Err(objection), _) => objection,
        (_, Some((line, entry))) => {
            format!("the output lacks {}, line {} of the answer", quoted(line), entry.first_line)
        }
        (Ok(got), None) => {
            let fits =
                |one: &BlankLines, other: &BlankLines| one.inner <= other.inner + other.trailing;
            if fits(&got, &answer_blanks) && fits(&answer_blanks, &got) {
                return Ok(CheckResult::accepted());
            }
            let count = count_of(got.inner, "blank line");
            format!(
                "the output has {count} among its lines, and the answer has {}",
                answer_blanks.inner
            )
        }
    };
    Ok(CheckResult::new(Verdict::WrongAnswer, message))
}
