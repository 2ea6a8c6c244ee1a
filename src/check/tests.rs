use std::io::Read;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::{DiffSide, is_blank};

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

fn check(
    comparison: Comparison,
    output: impl AsRef<[u8]>,
    answer: impl AsRef<[u8]>,
) -> CheckResult {
    let [output, answer] =
        [output.as_ref(), answer.as_ref()].map(|bytes| Data::from(bytes.to_vec()));
    comparison.check(&"".into(), &output, &answer).unwrap()
}

fn accepts(comparison: Comparison, output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> bool {
    check(comparison, output, answer).verdict == Verdict::Accepted
}

#[test]
fn blanks_count_as_each_checker_says() {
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
fn numbers_are_finite_decimals_and_the_bounds_are_exact() {
    for (comparison, output, answer, accepted) in [
        (FLOAT, "inf", "inf", true),
        (FLOAT, "0", "inf", false),
        (FLOAT, "inf", "0", false),
        (FLOAT, "nan", "1", false),
        (FLOAT, "-0.0", "0", true),
        (FLOAT, "0x10", "16", false),
        (FLOAT, "2", "2.0", true),
        (FLOAT, "+.5 5. 1E2", "0.5 5 100", true),
        (FLOAT, "1_0", "10", false),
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
    for comparison in [TOKENS, LINES, FLOAT] {
        assert!(accepts(comparison, format!(" {long} 1"), format!("{long} 1")));
        assert!(!accepts(comparison, format!("{long}x"), format!("{long}y")));
        assert!(!accepts(comparison, format!("{long} 7"), format!("{long}7")));
    }
    let message = check(TOKENS, format!("{long}x"), format!("{long}y")).message;
    assert_eq!(message, "line 1, token 1: expected `…777777777777y`, got `…777777777777x`");
}

#[test]
fn messages_name_the_place_and_the_cause() {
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

#[test]
fn the_diff_shows_a_dropped_line_as_one_line() {
    let answer: String = (1..=50_000).map(|line| format!("{line}\n")).collect();
    let diff = check(LINES, answer.replace("\n40000\n", "\n"), &answer).diff;
    let rows: Vec<_> =
        diff.iter().map(|row| (row.side, row.line, row.text.as_str())).take(4).collect();
    assert_eq!(
        rows,
        [
            (DiffSide::Both, 39998, "39998"),
            (DiffSide::Both, 39999, "39999"),
            (DiffSide::Answer, 40000, "40000"),
            (DiffSide::Both, 40000, "40001")
        ]
    );
}

#[test]
fn the_diff_of_a_long_line_shows_the_part_that_differs() {
    let line = "1 ".repeat(100_000);
    let checked = check(TOKENS, format!("{line}GOT {line}"), format!("{line}WANTED {line}"));
    assert!(checked.message.starts_with("line 1, token 100001:"));
    assert!(checked.diff[0].text.contains("WANTED") && checked.diff[1].text.contains("GOT"));
    assert!(checked.diff.iter().all(|row| row.text.chars().count() <= 70));
}

/// What each checker means, said the slow and obvious way.
fn model(comparison: Comparison, output: &[u8], answer: &[u8]) -> bool {
    let tokens = |text: &[u8], fold: bool| -> Vec<Vec<u8>> {
        let text = if fold { text.to_ascii_lowercase() } else { text.to_vec() };
        text.split(|&byte| is_blank(byte))
            .filter(|token| !token.is_empty())
            .map(Vec::from)
            .collect()
    };
    let lines = |text: &[u8], fold: bool| {
        let mut lines: Vec<_> =
            text.split_inclusive(|&b| b == b'\n').map(|line| tokens(line, fold)).collect();
        let all = lines.len();
        while lines.pop_if(|line| line.is_empty()).is_some() {}
        (lines, all)
    };
    match comparison {
        Comparison::Exact => output == answer,
        Comparison::Tokens { ignore_case } => {
            tokens(output, ignore_case) == tokens(answer, ignore_case)
        }
        Comparison::Lines { ignore_case } => {
            lines(output, ignore_case).0 == lines(answer, ignore_case).0
        }
        Comparison::UnorderedLines { ignore_case } => {
            let (mut got, mut expected) = (lines(output, ignore_case), lines(answer, ignore_case));
            let length = got.0.len().max(expected.0.len());
            for (lines, _) in [&mut got, &mut expected] {
                lines.resize(length, Vec::new());
                lines.sort();
            }
            got.0 == expected.0 && length <= got.1.min(expected.1)
        }
        Comparison::Float { ignore_case, .. } => {
            let (got, expected) = (tokens(output, ignore_case), tokens(answer, ignore_case));
            let number = |token: &[u8]| str::from_utf8(token).ok()?.parse::<f64>().ok();
            let same = |(a, b): (&Vec<u8>, &Vec<u8>)| {
                a == b || number(a).is_some() && number(a) == number(b)
            };
            got.len() == expected.len() && got.iter().zip(&expected).all(same)
        }
        Comparison::Spaced { ignore_case: true, .. } => output.eq_ignore_ascii_case(answer),
        Comparison::Spaced { ignore_case: false, .. } => output == answer,
        Comparison::QueensCoverage => unreachable!(),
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

/// An answer, and an output that is a few edits from it, so that both verdicts are common.
fn near_pair() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let byte = || prop::sample::select(b"   \n\n\r\t\x0b01.aA\0\xff".to_vec());
    let edits =
        prop::collection::vec((any::<prop::sample::Index>(), prop::option::of(byte())), 0..3);
    (prop::collection::vec(byte(), 0..40), edits).prop_map(|(answer, edits)| {
        let mut output = answer.clone();
        for (index, edit) in edits {
            match edit {
                Some(byte) => output.insert(index.index(output.len() + 1), byte),
                None if output.is_empty() => {}
                None => _ = output.remove(index.index(output.len())),
            }
        }
        (output, answer)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_checker_means_what_it_says(comparison in any_comparison(), (output, answer) in near_pair()) {
        let checked = check(comparison, &output, &answer);
        prop_assert_eq!(checked.verdict == Verdict::Accepted, model(comparison, &output, &answer));
        prop_assert_eq!(checked.verdict == Verdict::Accepted, checked.message.is_empty());
    }

    #[test]
    fn no_split_of_the_output_changes_the_result(
        comparison in any_comparison(), (output, answer) in near_pair()
    ) {
        let whole = check(comparison, &output, &answer);
        let (kept, answer) = (Data::from(output.clone()), Data::from(answer));
        for split in 0..=output.len() {
            let mut pieces = output[..split].chain(&output[split..]);
            let compared = comparison.compare(&"".into(), &mut pieces, &answer).unwrap();
            prop_assert_eq!(&compared.explain(&kept, &answer).unwrap(), &whole);
        }
    }

    #[test]
    fn no_split_of_both_streams_changes_the_result((output, answer) in near_pair()) {
        let compare = |left: usize, right: usize| {
            let mut output = output[..left].chain(&output[left..]);
            let mut answer = answer[..right].chain(&answer[right..]);
            compare::tokens::<true>(&mut Stream::new(&mut output), &mut Stream::new(&mut answer), true).unwrap()
        };
        let whole = compare(0, 0);
        for (left, right) in (0..=output.len()).flat_map(|left| (0..=answer.len()).map(move |right| (left, right))) {
            prop_assert_eq!(compare(left, right), whole);
        }
    }
}
