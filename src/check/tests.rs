//! Tests the built-in checkers on examples, and against slow but obvious implementations.

use std::io::Read;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::diff::NO_MORE_LINES;
use super::difference::Difference;
use super::stream::OffsetReader;
use super::{Comparison, Tolerance, tokens};
use crate::model::{Data, DiffRow, DiffSide, Judgement, Verdict, is_blank};

const TOKENS: Comparison = Comparison::Tokens { ignore_case: false };
const LINES: Comparison = Comparison::Lines { ignore_case: false };
const UNORDERED: Comparison = Comparison::UnorderedLines { ignore_case: false };
const FLOAT: Comparison = float(1e-6, 1e-6);

const fn float(absolute: f64, relative: f64) -> Comparison {
    Comparison::Float {
        tolerance: Tolerance { absolute, relative, allows_rounding: false },
        ignore_case: false,
    }
}

fn check(comparison: Comparison, output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Judgement {
    let output = Data::from(output.as_ref().to_vec());
    let answer = Data::from(answer.as_ref().to_vec());
    comparison.check(&"".into(), &output, &answer).unwrap()
}

fn accepts(comparison: Comparison, output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> bool {
    check(comparison, output, answer).verdict == Verdict::Accepted
}

#[test]
fn each_checker_ignores_only_the_whitespace_that_it_should() {
    for (output, answer, by_tokens, by_lines) in [
        ("1 2 \n3", "1 2\n3\n", true, true),
        ("1\r\n", "1\n", true, true),
        ("\x0b1\x0c\t2\n\n \n", "1 2", true, true),
        ("", "\n", true, true),
        ("1\n2", "1 2", true, false),
        ("\n5", "5", true, false),
        ("1\n\n2", "1\n2", true, false),
        ("12", "1 2", false, false),
        ("9007199254740993", "9007199254740992", false, false),
        ("Yes", "yes", false, false),
    ] {
        for (output, answer) in [(output, answer), (answer, output)] {
            assert_eq!(accepts(TOKENS, output, answer), by_tokens, "{output:?} {answer:?}");
            assert_eq!(accepts(LINES, output, answer), by_lines, "{output:?} {answer:?}");
            assert!(!accepts(Comparison::Exact, output, answer));
        }
    }
}

#[test]
fn only_finite_decimals_are_compared_as_numbers() {
    for (output, answer, accepted) in [
        ("inf", "inf", true),
        ("0", "inf", false),
        ("inf", "0", false),
        ("nan", "1", false),
        ("-0.0", "0", true),
        ("0x10", "16", false),
        ("2", "2.0", true),
        ("+.5 5. 1E2", "0.5 5 100", true),
        ("1_0", "10", false),
    ] {
        assert_eq!(accepts(FLOAT, output, answer), accepted, "{output} against {answer}");
    }
}

#[test]
fn the_tolerance_is_exact_beyond_the_range_and_precision_of_floats() {
    for (comparison, output, answer, accepted) in [
        (FLOAT, "1e999", "1", false),
        (FLOAT, "1.0000001e999", "1e999", true),
        (FLOAT, "2e999", "1e999", false),
        (FLOAT, "1e99999999999", "1e99999999998", false),
        (FLOAT, "1e-99999999999", "0", true),
        (float(1e-6, 0.0), "0.300001", "0.3", true),
        (float(1e-6, 0.0), "+.300001", "3.e-1", true),
        (float(1e-6, 0.0), "0.30000100000000000000001", "0.3", false),
        (float(1e-6, 0.0), "1000000000000000001", "1000000000000000000", false),
        (float(0.0, 0.5), "50", "100", true),
        (float(0.0, 0.5), "100", "50", false),
        (float(0.0, 0.5), "1e-400", "0", false),
    ] {
        assert_eq!(accepts(comparison, output, answer), accepted, "{output} against {answer}");
    }
}

#[test]
fn tokens_longer_than_any_buffer_are_compared_whole() {
    let long = "7".repeat(300_000);
    for comparison in [TOKENS, LINES, FLOAT, UNORDERED] {
        assert!(accepts(comparison, format!(" {long} 1"), format!("{long} 1")));
        assert!(!accepts(comparison, format!("{long}x"), format!("{long}y")));
        assert!(!accepts(comparison, format!("{long} 7"), format!("{long}7")));
    }
}

#[test]
fn a_long_token_is_quoted_near_the_difference() {
    let long = "7".repeat(300_000);
    let message = check(TOKENS, format!("{long}x"), format!("{long}y")).message;
    assert_eq!(message, "line 1, token 1: expected `…777777777777y`, got `…777777777777x`");
}

#[test]
fn messages_name_the_position_and_the_cause() {
    let cases: [(Comparison, &[u8], &[u8], &str); 17] = [
        (TOKENS, b"1\n2 34\n", b"1\n2 35\n", "line 2, token 2: expected `35`, got `34`"),
        (TOKENS, b"1 2", b"1 23", "line 1, token 2: expected `23`, got `2`"),
        (TOKENS, b"1 2 3", b"1 2", "line 1, token 3: extra token `3` after the end of the answer"),
        (TOKENS, b"1\n", b"1\n2\n", "line 2, token 1: expected `2`, but the output has ended"),
        (TOKENS, b"", b"2\n", "line 1, token 1: expected `2`, but the output is empty"),
        (
            TOKENS,
            b"5\n\0\0",
            b"5\n",
            r"line 2, token 1: extra token `\0\0` after the end of the answer",
        ),
        (TOKENS, b"\xff", b"\xfe", r"line 1, token 1: expected `\xfe`, got `\xff`"),
        (TOKENS, b"yes", b"YES", "line 1, token 1: expected `YES`, got `yes` (letter case counts)"),
        (LINES, b"1\n2", b"1 2", "line 1, token 2: expected `2`, but the line has ended"),
        (LINES, b"1 2", b"1\n2", "line 1, token 2: expected the end of the line, got `2`"),
        (LINES, b"1\n\n2", b"1", "line 3, token 1: extra token `2` after the end of the answer"),
        (Comparison::Exact, b"1 \n", b"1\n", "line 1, byte 2: expected a line end, got a space"),
        (
            FLOAT,
            b"1 2.1",
            b"1 2",
            "line 1, token 2: expected `2`, got `2.1`, which is outside the tolerance",
        ),
        (FLOAT, b"nan", b"1", "line 1, token 1: expected `1`, got `nan`, which is not a number"),
        (UNORDERED, b"b\nb\n", b"a\nb\n", "line 2: `b` again, but the answer has it 1 time"),
        (UNORDERED, b"c\n", b"a\n", "line 1: `c` is not a line of the answer"),
        (UNORDERED, b"b\n", b"a\nb\n", "the output lacks `a`, line 1 of the answer"),
    ];
    for (comparison, output, answer, message) in cases {
        assert_eq!(check(comparison, output, answer).message, message);
    }
}

/// Returns the rows of a diff as `-1 expected`, `+1 got` and ` 1 both`, with `|` between them.
fn diff_of(comparison: Comparison, output: &str, answer: &str) -> String {
    let show = |row: &DiffRow| {
        let mark = match row.side {
            DiffSide::Answer => '-',
            DiffSide::Output => '+',
            DiffSide::Both => ' ',
        };
        format!("{mark}{} {}", row.line, row.text)
    };
    check(comparison, output, answer).diff.iter().map(show).collect::<Vec<_>>().join("|")
}

#[test]
fn the_diff_starts_with_the_first_wrong_line_as_expected_against_got() {
    for (comparison, output, answer, diff) in [
        (TOKENS, "on\non\n", "off\non\n", "-1 off|+1 on| 2 on"),
        (LINES, "a\nc\nd\n", "a\nb\nc\nd\n", " 1 a|-2 b|+2 c|-3 c|+3 d|-4 d"),
        (TOKENS, "x\n1  2 \n\n", "y\n1 2", "-1 y|+1 x| 2 1  2| 3 "),
        (TOKENS, "1", "1\n2", " 1 1|-2 2|+2 (no more lines)"),
        (TOKENS, "1\n2", "1", " 1 1|-2 (no more lines)|+2 2"),
        (TOKENS, "1 2\n", "1 2 3\n", "-1 1 2 3|+1 1 2"),
        (TOKENS, "\n", "1\n", "-1 1|+1 (no more lines)"),
        (Comparison::Exact, "1", "1\n", "-1 1|+1 1(no line end)"),
        (FLOAT, "1.0\n3\n4.0", "1\n2\n4", " 1 1.0|-2 2|+2 3"),
        (UNORDERED, "c\nx\na\ny", "a\nb\nc\nd", "-2 b|+2 x"),
        (UNORDERED, "b", "a\nb", "-1 a"),
    ] {
        assert_eq!(diff_of(comparison, output, answer), diff, "{output:?} against {answer:?}");
    }
}

#[test]
fn unordered_lines_cannot_be_imitated_by_moving_their_parts() {
    let (a, b, c) = ("a".repeat(15), "b".repeat(15), "c".repeat(15));
    for (output, answer) in [
        (format!("{a}1\n{b}2"), format!("{a}2\n{b}1")),
        (format!("{a}{b}{c}"), format!("{b}{a}{c}")),
        (format!("{}1", "\0".repeat(15)), "1".into()),
        ("1\0".into(), "1".into()),
        ("1\n4".into(), "2\n3".into()),
        ("1\n1\n2".into(), "2\n3\n3".into()),
        ("1\n".repeat(65_537), "1".into()),
    ] {
        assert!(!accepts(UNORDERED, &output, &answer), "{answer:?}");
    }
}

#[test]
fn one_wrong_line_is_found_among_many_in_another_order() {
    let line = |number: u32| format!("{} {number}", "long ".repeat(number as usize % 20));
    let answer: String = (1..=5000).map(|number| line(number) + "\n").collect();
    let output: String = (1..=5000).rev().map(|number| line(number) + " \r\n").collect();
    assert!(accepts(UNORDERED, &output, &answer));
    let diff = diff_of(UNORDERED, &output.replace(" 3999 ", " 39x9 "), &answer);
    assert_eq!(diff, "-3999 …g long long long long 3999|+1002 …g long long long long 39x9");
}

#[test]
fn the_diff_of_a_long_line_shows_the_part_that_differs() {
    let line = "1 ".repeat(100_000);
    let checked = check(TOKENS, format!("{line}GOT {line}"), format!("{line}WANTED {line}"));
    assert!(checked.message.starts_with("line 1, token 100001:"));
    assert!(checked.diff[0].text.contains("WANTED") && checked.diff[1].text.contains("GOT"));
    assert!(checked.diff.iter().all(|row| row.text.chars().count() <= 70));
}

fn split_tokens(text: &[u8], ignore_case: bool) -> Vec<Vec<u8>> {
    let text = if ignore_case { text.to_ascii_lowercase() } else { text.to_vec() };
    text.split(|&byte| is_blank(byte)).filter(|token| !token.is_empty()).map(Vec::from).collect()
}

/// Returns the tokens of each line, leaving out any blank lines at the end.
fn split_lines(text: &[u8], ignore_case: bool) -> Vec<Vec<Vec<u8>>> {
    let mut lines: Vec<_> =
        text.split(|&byte| byte == b'\n').map(|line| split_tokens(line, ignore_case)).collect();
    while lines.last().is_some_and(Vec::is_empty) {
        lines.pop();
    }
    lines
}

fn count_lines(text: &[u8]) -> usize {
    text.split_inclusive(|&byte| byte == b'\n').count()
}

fn parse_float(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// Returns whether a checker should accept `output`, working it out in the slow and obvious way.
/// Any tolerance is taken to be zero.
fn should_accept(comparison: Comparison, output: &[u8], answer: &[u8]) -> bool {
    match comparison {
        Comparison::Exact => output == answer,
        Comparison::Tokens { ignore_case } => {
            split_tokens(output, ignore_case) == split_tokens(answer, ignore_case)
        }
        Comparison::Lines { ignore_case } => {
            split_lines(output, ignore_case) == split_lines(answer, ignore_case)
        }
        Comparison::UnorderedLines { ignore_case } => {
            let mut output_lines = split_lines(output, ignore_case);
            let mut answer_lines = split_lines(answer, ignore_case);
            // The shorter text may make up its length with the blank lines at its end.
            let length = output_lines.len().max(answer_lines.len());
            for lines in [&mut output_lines, &mut answer_lines] {
                lines.resize(length, Vec::new());
                lines.sort();
            }
            output_lines == answer_lines && length <= count_lines(output).min(count_lines(answer))
        }
        Comparison::Float { ignore_case, .. } => {
            let output_tokens = split_tokens(output, ignore_case);
            let answer_tokens = split_tokens(answer, ignore_case);
            let tokens_match = |(a, b): (&Vec<u8>, &Vec<u8>)| {
                a == b || (parse_float(a).is_some() && parse_float(a) == parse_float(b))
            };
            output_tokens.len() == answer_tokens.len()
                && output_tokens.iter().zip(&answer_tokens).all(tokens_match)
        }
        Comparison::Spaced { ignore_case: true, .. } => output.eq_ignore_ascii_case(answer),
        Comparison::Spaced { ignore_case: false, .. } => output == answer,
        Comparison::QueensCoverage | Comparison::Lenient(_) => unreachable!(),
    }
}

fn any_comparison() -> impl Strategy<Value = Comparison> {
    any::<bool>().prop_flat_map(|ignore_case| {
        prop::sample::select(vec![
            Comparison::Exact,
            Comparison::Tokens { ignore_case },
            Comparison::Lines { ignore_case },
            Comparison::UnorderedLines { ignore_case },
            Comparison::Spaced { tolerance: None, ignore_case },
            Comparison::Float {
                tolerance: Tolerance { absolute: 0.0, relative: 0.0, allows_rounding: false },
                ignore_case,
            },
        ])
    })
}

/// Generates an output and an answer that are only a few edits apart, so that both verdicts are
/// common. An edit inserts a byte, or removes one if it has no byte to insert.
fn similar_texts() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let byte = || prop::sample::select(b"   \n\n\r\t\x0b01.aA\0\xff".to_vec());
    let edits = prop::collection::vec((any::<Index>(), prop::option::of(byte())), 0..3);
    (prop::collection::vec(byte(), 0..40), edits).prop_map(|(answer, edits)| {
        let mut output = answer.clone();
        for (index, edit) in edits {
            match edit {
                Some(byte) => output.insert(index.index(output.len() + 1), byte),
                None if output.is_empty() => {}
                None => {
                    output.remove(index.index(output.len()));
                }
            }
        }
        (output, answer)
    })
}

/// Generates the lines of an output and of an answer. There are few different lines, so a wrong line
/// usually also occurs somewhere in the answer.
fn repetitive_lines() -> impl Strategy<Value = (Vec<&'static str>, Vec<&'static str>)> {
    let lines = || prop::collection::vec(prop::sample::select(vec!["yes 1", "no 1", "no 2"]), 0..6);
    (lines(), lines(), lines()).prop_map(|(start, output, answer)| {
        ([&start[..], &output].concat(), [start, answer].concat())
    })
}

/// Returns the rows that a diff must mark first, working them out in the slow and obvious way.
fn first_wrong_rows(comparison: Comparison, output: &[&str], answer: &[&str]) -> Vec<DiffRow> {
    let row = |side, lines: &[&str], index: usize| DiffRow {
        side,
        line: index as u64 + 1,
        text: lines.get(index).unwrap_or(&NO_MORE_LINES).to_string(),
    };
    let (expected, got) = if matches!(comparison, Comparison::UnorderedLines { .. }) {
        let count =
            |lines: &[&str], line: &str| lines.iter().filter(|other| **other == line).count();
        (
            answer.iter().position(|line| count(answer, line) > count(output, line)),
            (0..output.len())
                .find(|&at| count(&output[..=at], output[at]) > count(answer, output[at])),
        )
    } else {
        let first =
            (0..output.len().max(answer.len())).find(|&at| output.get(at) != answer.get(at));
        (first, first)
    };
    let expected = expected.map(|index| row(DiffSide::Answer, answer, index));
    expected.into_iter().chain(got.map(|index| row(DiffSide::Output, output, index))).collect()
}

/// Compares by lines, when each text arrives in two reads that are split at the given index.
fn compare_in_two_reads(
    output: &[u8],
    output_split: usize,
    answer: &[u8],
    answer_split: usize,
) -> Option<Difference> {
    let mut output = output[..output_split].chain(&output[output_split..]);
    let mut answer = answer[..answer_split].chain(&answer[answer_split..]);
    let mut output = OffsetReader::new(&mut output);
    let mut answer = OffsetReader::new(&mut answer);
    tokens::compare::<true>(&mut output, &mut answer, true).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_checker_agrees_with_its_obvious_implementation(
        comparison in any_comparison(), (output, answer) in similar_texts()
    ) {
        let result = check(comparison, &output, &answer);
        let is_accepted = result.verdict == Verdict::Accepted;
        prop_assert_eq!(is_accepted, should_accept(comparison, &output, &answer));
        prop_assert_eq!(is_accepted, result.message.is_empty());
    }

    #[test]
    fn the_diff_marks_the_first_wrong_line_and_no_right_one(
        comparison in any_comparison(),
        (output, answer) in repetitive_lines(),
        has_last_line_feed: [bool; 2],
    ) {
        let whitespace_matters = matches!(comparison, Comparison::Exact | Comparison::Spaced { .. });
        let text = |lines: &[&str], has_last_line_feed: bool| {
            let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
            if has_last_line_feed || whitespace_matters { text } else { text.trim_end().into() }
        };
        let [output_text, answer_text] =
            [text(&output, has_last_line_feed[0]), text(&answer, has_last_line_feed[1])];
        let mut marked = check(comparison, output_text, answer_text).diff;
        marked.retain(|row| row.side != DiffSide::Both);
        prop_assert_eq!(&marked[..marked.len().min(2)], first_wrong_rows(comparison, &output, &answer));
        for row in marked.iter().skip(2) {
            let index = row.line as usize - 1;
            prop_assert_ne!(output.get(index), answer.get(index));
        }
    }

    #[test]
    fn whatever_the_whitespace_a_difference_is_shown_as_expected_against_got(
        comparison in any_comparison(), (output, answer) in similar_texts()
    ) {
        let result = check(comparison, &output, &answer);
        if result.verdict != Verdict::Accepted && !matches!(comparison, Comparison::UnorderedLines { .. }) {
            let marked: Vec<_> = result.diff.iter().filter(|row| row.side != DiffSide::Both).collect();
            prop_assert_eq!([marked[0].side, marked[1].side], [DiffSide::Answer, DiffSide::Output]);
            let names = |row: &DiffRow| result.message.starts_with(&format!("line {},", row.line));
            prop_assert!(names(marked[0]) || names(marked[1]), "{:?}", result);
        }
    }

    #[test]
    fn no_split_of_the_output_changes_the_result(
        comparison in any_comparison(), (output, answer) in similar_texts()
    ) {
        let unsplit = check(comparison, &output, &answer);
        let saved_output = Data::from(output.clone());
        let answer = Data::from(answer);
        for split in 0..=output.len() {
            let mut pieces = output[..split].chain(&output[split..]);
            let outcome = comparison.compare(&"".into(), &mut pieces, &answer).unwrap();
            prop_assert_eq!(&outcome.explain(&saved_output, &answer).unwrap(), &unsplit);
        }
    }

    #[test]
    fn no_split_of_both_streams_changes_the_result((output, answer) in similar_texts()) {
        let unsplit = compare_in_two_reads(&output, 0, &answer, 0);
        for output_split in 0..=output.len() {
            for answer_split in 0..=answer.len() {
                let split = compare_in_two_reads(&output, output_split, &answer, answer_split);
                prop_assert_eq!(split, unsplit);
            }
        }
    }
}
