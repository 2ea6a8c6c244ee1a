//! Compares an output with the answer as collections of lines, whose order does not matter.

use std::collections::HashMap;
use std::io::{self, BufRead};

use super::excerpt::quoted;
use crate::model::{CheckResult, Verdict, count_of, is_blank};

/// A distinct line of the answer.
struct AnswerLine {
    /// The number of the first line of the answer that has this text.
    first_line_number: usize,
    count_in_answer: usize,
    count_in_output: usize,
}

/// Accepts an output that has each line of the answer as many times as the answer has it.
pub fn check(
    output: &mut dyn BufRead,
    answer: &mut dyn BufRead,
    ignore_case: bool,
) -> io::Result<CheckResult> {
    let wrong_answer = |message: String| Ok(CheckResult::new(Verdict::WrongAnswer, message));
    let key_of = |line: &[u8]| if ignore_case { line.to_ascii_lowercase() } else { line.to_vec() };

    let mut answer = LineReader::new(answer);
    let mut answer_lines: HashMap<Vec<u8>, AnswerLine> = HashMap::new();
    while let Some(line) = answer.next_line()? {
        let answer_line = answer_lines.entry(key_of(&line)).or_insert(AnswerLine {
            first_line_number: answer.line_number,
            count_in_answer: 0,
            count_in_output: 0,
        });
        answer_line.count_in_answer += 1;
    }

    let mut output = LineReader::new(output);
    while let Some(line) = output.next_line()? {
        let number = output.line_number;
        let Some(answer_line) = answer_lines.get_mut(&key_of(&line)) else {
            let line = quoted(&line);
            return wrong_answer(format!("line {number}: {line} is not a line of the answer"));
        };
        answer_line.count_in_output += 1;
        if answer_line.count_in_output > answer_line.count_in_answer {
            let line = quoted(&line);
            let times = count_of(answer_line.count_in_answer, "time");
            return wrong_answer(format!(
                "line {number}: {line} again, but the answer has it {times}"
            ));
        }
    }

    let first_missing = answer_lines
        .iter()
        .filter(|(_, line)| line.count_in_output < line.count_in_answer)
        .min_by_key(|(_, line)| line.first_line_number);
    if let Some((text, line)) = first_missing {
        let text = quoted(text);
        let number = line.first_line_number;
        return wrong_answer(format!("the output lacks {text}, line {number} of the answer"));
    }

    if !output.blank_lines.matches(&answer.blank_lines) {
        return wrong_answer(format!(
            "the output has {} among its lines, and the answer has {}",
            count_of(output.blank_lines.inner, "blank line"),
            answer.blank_lines.inner
        ));
    }
    Ok(CheckResult::accepted())
}

/// The numbers of blank lines in a text.
#[derive(Default)]
struct BlankLines {
    /// The blank lines before the last line that has a token.
    inner: usize,
    /// The blank lines after the last line that has a token.
    trailing: usize,
}

impl BlankLines {
    /// Returns whether each text has a blank line for every inner blank line of the other.
    ///
    /// A blank line counts like any other line, and reordering may have moved it to the end. Any
    /// further blank lines at the end are ignored.
    fn matches(&self, other: &Self) -> bool {
        self.inner <= other.inner + other.trailing && other.inner <= self.inner + self.trailing
    }
}

/// Reads the lines that have tokens, and counts the blank lines that it passes.
struct LineReader<'a> {
    text: &'a mut dyn BufRead,
    /// The number of the line that was read last, counted from 1.
    line_number: usize,
    blank_lines: BlankLines,
}

impl<'a> LineReader<'a> {
    fn new(text: &'a mut dyn BufRead) -> Self {
        Self { text, line_number: 0, blank_lines: BlankLines::default() }
    }

    /// Returns the tokens of the next line that has any, joined by single spaces.
    fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        loop {
            let mut line = Vec::new();
            if self.text.read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            self.line_number += 1;
            for byte in &mut line {
                if is_blank(*byte) {
                    *byte = b' ';
                }
            }
            line.dedup_by(|byte, previous| *byte == b' ' && *previous == b' ');
            let tokens = line.trim_ascii();
            if tokens.is_empty() {
                self.blank_lines.trailing += 1;
                continue;
            }
            self.blank_lines.inner += self.blank_lines.trailing;
            self.blank_lines.trailing = 0;
            return Ok(Some(tokens.to_vec()));
        }
    }
}
