//! Tests the lenient checkers on what beginners' programs print, and on generated texts.

use bigdecimal::BigDecimal;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::item::ItemKind;
use super::scanner::{MAX_ITEM_BYTES, Scanner};
use super::{AnswerIndex, ForbiddenTexts, LenientAnswer, LenientChecker};
use crate::check::Tolerance;
use crate::model::{Data, DiffSide, Judgement, Verdict};

const CONTAINS: LenientChecker = LenientChecker::Contains { ignore_case: false };
const ANY_CASE: LenientChecker = LenientChecker::Contains { ignore_case: true };
const NUMBERS: LenientChecker = numbers(0.0);
const REGEX: LenientChecker = LenientChecker::Regex { ignore_case: false };

const fn numbers(absolute: f64) -> LenientChecker {
    let tolerance = Tolerance { absolute, relative: 0.0, allows_rounding: false };
    LenientChecker::Numbers { tolerance }
}

fn data(bytes: impl AsRef<[u8]>) -> Data {
    bytes.as_ref().to_vec().into()
}

fn check(checker: LenientChecker, output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Judgement {
    checker.check(&data(output), &data(answer)).unwrap()
}

#[track_caller]
fn accepts(checker: LenientChecker, output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> bool {
    let checked = check(checker, output, answer);
    assert_ne!(checked.verdict, Verdict::JudgeError, "{}", checked.message);
    checked.verdict == Verdict::Accepted
}

#[track_caller]
fn assert_sorts(checker: LenientChecker, answer: &str, right: &[&str], wrong: &[&str]) {
    for output in right {
        assert!(accepts(checker, output, answer), "{checker:?} rejects {output:?} for {answer:?}");
    }
    for output in wrong {
        assert!(!accepts(checker, output, answer), "{checker:?} accepts {output:?} for {answer:?}");
    }
}

fn is_forbidden(text: &str, output: impl AsRef<[u8]>) -> bool {
    ForbiddenTexts::new([&text.to_owned()]).unwrap().find(&data(output)).unwrap().is_some()
}

fn items(text: impl AsRef<[u8]>) -> Vec<(ItemKind, Vec<u8>, u64)> {
    let text = data(text);
    let mut scanner = Scanner::new(&text).unwrap();
    let mut items = Vec::new();
    while let Some(item) = scanner.next_item().unwrap() {
        items.push((item.kind, item.text.to_vec(), item.offset));
    }
    items
}

#[test]
fn a_number_is_found_among_prompts_units_and_punctuation() {
    let right = [
        "It is 212.",
        "Enter a temperature:212.0",
        "Enter a temperature212",
        "Enter a temperature.212",
        "Temperature (in C).212",
        "Working...212",
        "212F",
        "212.00°F\r\n",
        "212ºF",
        "$212",
        "+212",
        "0212",
        "2.12e2",
        "2.120000E+02",
        "100 C -> 212 F",
        "Result - 212",
        "100-212",
        "[212]",
        "**212**",
        "温度是212度",
        "\x1b[1;32m212\x1b[0m",
    ];
    let wrong = ["2120", "1212", "-212", "−212", "–212", "-$212", "212.5", "0.212", "is .212"];
    let more_wrong = ["212e3", "1,212", "212,000", "21 2", "Enter a temperature-212", ""];
    for checker in [CONTAINS, NUMBERS] {
        assert_sorts(checker, "212\n", &right, &wrong);
        assert_sorts(checker, "212\n", &[], &more_wrong);
    }
}

#[test]
fn signs_points_and_exponents_are_read_as_people_write_them() {
    for checker in [CONTAINS, NUMBERS] {
        assert_sorts(checker, "-5", &["x=-5", "−5", "-$5.00", "$-5", "3--5"], &["5", "3-5", "- 5"]);
        assert_sorts(checker, "−5", &["-5"], &["5"]);
        assert_sorts(checker, "0", &["-0", "-0.00", "0e9"], &["10", "0.1", "1,000", "1.0"]);
        assert_sorts(checker, "3 5", &["3-5", "3,5", "3/5", "3x5"], &["3.5", "35", "3 -5"]);
        assert_sorts(checker, "0.5", &[".5", "is:.5", "$.50", "5e-1"], &["No.5", "-.5", "0,5"]);
        assert_sorts(checker, "1000", &["1e3", "1,000", "1.0E3", "$1,000.00"], &["1 000", "1e"]);
        assert_sorts(checker, "2", &["2eggs", "2e", "2e+"], &["2e1"]);
        assert_sorts(checker, "9007199254740993", &["9007199254740993.0"], &["9007199254740992"]);
    }
}

#[test]
fn commas_group_digits_or_separate_a_whole_list() {
    for checker in [CONTAINS, NUMBERS] {
        assert_sorts(checker, "1234567", &["1,234,567"], &["1,234,567,8", "1, 234, 567"]);
        assert_sorts(checker, "100 200", &["100,200", "100 items: [100,200]"], &["100200"]);
        assert_sorts(checker, "100,200", &["100,200", "100, 200", "100200"], &["100", "200"]);
        assert_sorts(checker, "200", &["1,2,200", "0,200", "1000,200"], &["100,200"]);
        assert_sorts(checker, "1 0", &["1,0"], &["1,000"]);
        assert_sorts(checker, "1,000", &["1000"], &["1 0"]);
    }
    assert!(!accepts(numbers(1.0), "2,500", "1,500"));
}

#[test]
fn the_power_of_a_unit_is_not_a_number() {
    let right = ["12.5 cm^2", "12.5cm2.", "12.5 m²", "12.5 kg/m^2", "12.5 m/s2"];
    assert_sorts(NUMBERS, "12.5", &right, &["12.5 x ^2", "12.5 m 2", "12.5 m25", "12.5 m2.5"]);
    assert!(accepts(NUMBERS, "Enter the length in m2", "2"));
}

#[test]
fn an_exponent_after_a_letter_is_not_a_number() {
    assert_sorts(NUMBERS, "12.5", &["12.5 unit^2", "12.5 s^-1", "x^2=12.5"], &["12.5^2"]);
    assert_sorts(CONTAINS, "3x^2 - 1", &["y = 3x^2-1"], &["3x^3 - 1", "3x - 1"]);
}

#[test]
fn a_run_of_hyphens_is_no_sign() {
    for checker in [CONTAINS, NUMBERS] {
        assert_sorts(checker, "212", &["-----212-----", "--212", "1---212"], &["--- -212 ---"]);
        assert_sorts(checker, "-212", &["--- -212 ---", "---\n-212"], &["-----212-----"]);
    }
}

#[test]
fn contains_ignores_only_the_digits_that_a_float_cannot_hold() {
    assert_sorts(CONTAINS, "98.6", &["98.60000000000001", "98.599999999999994"], &["98.6000001"]);
    assert_sorts(CONTAINS, "100", &["99.99999999999999"], &["99.9999999999"]);
    assert_sorts(CONTAINS, "3.14159265358979323846", &[], &["3.141592653589793"]);
    assert_sorts(CONTAINS, "12345678901234.56", &[], &["12345678901234.57"]);
}

#[test]
fn contains_wants_whole_words_in_their_order() {
    let right = ["9 is not prime.", "not a prime", "is_not-prime", "not\r\nprime"];
    let wrong = ["prime not", "notprime", "cannot prime", "not primes", "Not prime", "not"];
    assert_sorts(CONTAINS, "not prime", &right, &wrong);
    assert_sorts(CONTAINS, "1 1 2", &["1, 1, 2"], &["1 2", "1 2 1"]);
    assert_sorts(CONTAINS, "can vote", &["You can vote"], &["You can't vote", "You can’t vote"]);
    assert_sorts(CONTAINS, "can’t", &["can't"], &["can", "cant"]);
    assert_sorts(CONTAINS, "Hello, Ann!", &["Hello Ann's cat", "'Hello' 'Ann'"], &["Hello Anna"]);
}

#[test]
fn words_may_be_in_any_script() {
    assert_sorts(CONTAINS, "café", &["cafe\u{301}!"], &["cafe", "cafés", "CAFÉ"]);
    assert_sorts(ANY_CASE, "простое Straße", &["ПРОСТОЕ STRASSE"], &["непростое Straße"]);
    assert_sorts(CONTAINS, "质数", &["请输入：7是质数。"], &["请输入：9是合数。"]);
    assert_sorts(CONTAINS, "YES", &["结果是YES"], &[]);
}

#[test]
fn bytes_that_are_not_utf_8_hide_nothing_and_must_match() {
    assert!(accepts(CONTAINS, b"\xff\xfeTemp\xe9rature:212\xb0F\0", "212 F"));
    assert!(accepts(NUMBERS, b"\xa35", "5"));
    assert!(accepts(CONTAINS, b"un caf\xe9", b"caf\xe9"));
    assert!(!accepts(CONTAINS, b"un caf\xe8", b"caf\xe9"));
    assert!(accepts(REGEX, b"212\xb0F", "^212.F$"));
}

#[test]
fn numbers_looks_only_at_the_last_numbers() {
    let right = ["Enter 2 numbers: min 3, max 7.004. Bye!", "7 3 7"];
    assert_sorts(numbers(0.01), "3 and 7", &right, &["3 7 0", "7 3", "7", "3 5 7", "3 7.02"]);
}

#[test]
fn a_pattern_matches_anywhere_and_its_anchors_are_those_of_lines() {
    assert_sorts(REGEX, "^ok \\d+$\n", &["a\nok 12\nb", "ok 1\r\n", "ok 1"], &["not ok 1", "OK 1"]);
    assert_sorts(REGEX, "a\nb\n", &["a\r\nb"], &["a b"]);
    assert_sorts(REGEX, r"\bпростое\b", &["7 простое"], &["9 непростое"]);
    assert!(accepts(LenientChecker::Regex { ignore_case: true }, "ÉTÉ", "été"));
}

#[test]
fn a_pattern_that_makes_other_engines_backtrack_is_harmless() {
    assert!(!accepts(REGEX, "a".repeat(1 << 20) + "!", "^(a+)+$"));
}

#[test]
fn an_answer_that_accepts_anything_is_a_judge_error() {
    let too_long = "1".repeat(MAX_ITEM_BYTES);
    for (checker, answer, reason) in [
        (CONTAINS, "", "is empty"),
        (NUMBERS, " \n", "is empty"),
        (REGEX, " \n", "is empty"),
        (CONTAINS, "*** !", "has no word and no number"),
        (NUMBERS, "none", "has no number"),
        (REGEX, r"\d*", "matches the empty text"),
        (REGEX, "yes|", "matches the empty text"),
        (REGEX, "(a", "is not a regular expression: unclosed group"),
        (REGEX, "(?<!not )prime", "look-around"),
        (REGEX, r"(\w{999}){999}", "too large"),
        (NUMBERS, &too_long, "64"),
    ] {
        let checked = check(checker, answer, answer);
        assert_eq!(checked.verdict, Verdict::JudgeError, "{answer}");
        assert!(checked.message.contains(reason), "{}", checked.message);
    }
}

#[test]
fn no_part_of_a_huge_word_or_number_counts() {
    for length in [MAX_ITEM_BYTES, MAX_ITEM_BYTES + 1024, 5 * (MAX_ITEM_BYTES + 1024)] {
        let huge_number = "1".repeat(length) + "212";
        assert_sorts(CONTAINS, "212", &[&format!("{huge_number} 212")], &[&huge_number]);
        assert_sorts(NUMBERS, "212", &[], &[&huge_number, &format!("212 {huge_number}")]);
        assert_sorts(CONTAINS, "yes", &[], &[&("x".repeat(length) + "yes")]);
    }
    assert_sorts(NUMBERS, "212", &[], &["1e99999999999999999999999", "212e-99999999999"]);
    assert_sorts(CONTAINS, "212", &[], &["1e99999999999999999999999", "212e-99999999999"]);
    assert!(accepts(NUMBERS, "212,".repeat(100_000), "212 212"));
}

#[test]
fn a_failure_says_what_was_looked_for_and_what_was_found() {
    let mut messages = String::new();
    for (checker, output, answer) in [
        (CONTAINS, "", "212"),
        (CONTAINS, "100 C is 212.5 F", "212"),
        (CONTAINS, "100 C is:-212 F", "212"),
        (CONTAINS, "7 is Prime", "prime"),
        (CONTAINS, "Your nameHello", "Hello"),
        (CONTAINS, "max 7, min 3", "3 7"),
        (CONTAINS, "7 is odd", "7 prime"),
        (NUMBERS, "\n", "212"),
        (NUMBERS, "hot", "212"),
        (NUMBERS, "It is 211.", "212"),
        (NUMBERS, "212 F is 100 C", "212"),
        (NUMBERS, "3 8", "3 7"),
        (NUMBERS, "7", "3 7"),
        (NUMBERS, "1 2 3 9 5", "1 2 3 4 5"),
        (NUMBERS, "1 2", "1 2 3 4 5"),
        (REGEX, "", "^a+$"),
        (REGEX, "b", "^a+$"),
    ] {
        messages += &(check(checker, output, answer).message + "\n");
    }
    insta::assert_snapshot!(messages, @r"
    did not find `212`, as the output is empty
    did not find `212` in the output; the nearest number is `212.5`
    did not find `212` in the output; the nearest number is `-212`
    did not find `prime` in the output; there is `Prime`, but letter case counts
    did not find `Hello` in the output; there is `nameHello`, but only a whole word counts
    did not find `7` after `3`; there is an earlier `7`, but the order counts
    did not find `prime` after `7`
    the last number should be `212`, but the output is empty
    the last number should be `212`, but the output has no number
    the last number should be `212`, but it is `211`
    the last number should be `212`, but it is `100`; the right result comes earlier, but no other number may follow it
    the last numbers should be `3` `7`, but they are `3` `8`
    the last numbers should be `3` `7`, but the output has only 1 number
    number 4 of the last 5 should be `4`, but it is `9`
    the output should end with 5 numbers, but the output has only 2 numbers
    the output is empty, but should match the regular expression `^a+$`
    nothing in the output matches the regular expression `^a+$`
    ");
}

#[test]
fn the_result_at_the_end_of_a_long_line_of_prompts_is_shown() {
    let output = format!("Welcome\n{}Sum: 211\n", "Enter a number: ".repeat(20));
    for checker in [CONTAINS, NUMBERS, REGEX] {
        let diff = check(checker, &output, "212").diff;
        assert_eq!((diff[0].side, diff[0].text.as_str()), (DiffSide::Answer, "212"));
        assert_eq!((diff[1].line, diff[1].text.as_str()), (1, "Welcome"));
        assert!(diff[2].text.starts_with('…') && diff[2].text.ends_with("Sum: 211"), "{diff:?}");
    }
}

#[test]
fn a_forbidden_text_is_found_whole_and_in_any_case() {
    for (text, found, not_found) in [
        ("not prime", &["7 is NOT  Prime.", "not not prime", "not a prime"][..], &["not"][..]),
        ("not prime", &[], &["Prime or not? prime", "prime or not\nprime", "cannot prime"]),
        ("no", &["No!"], &["not", "know"]),
        ("5", &["5.0", "x5"], &["15", "-5", "5.5"]),
        ("Error:", &["error : x"], &["no error"]),
        ("a\nb", &["a \r\nb"], &["a b"]),
        ("-", &["-5", "a-b"], &["5"]),
    ] {
        for output in found {
            assert!(is_forbidden(text, output), "{text:?} is not found in {output:?}");
        }
        for output in not_found {
            assert!(!is_forbidden(text, output), "{text:?} is found in {output:?}");
        }
    }
    assert!(is_forbidden("[]", " ".repeat((1 << 16) - 1) + "[]"));
}

#[test]
fn the_index_finds_the_answers_that_an_output_passes_among_thousands() {
    for checker in [CONTAINS, NUMBERS] {
        let read = |number| checker.read_answer(&data(format!("total {number}"))).unwrap().unwrap();
        let answers: Vec<LenientAnswer> = (0..3000).map(read).collect();
        let index = AnswerIndex::new(&answers.iter().collect::<Vec<_>>());
        let candidates = index.candidates(&data("The total is 2345."), 10).unwrap();
        assert!(candidates.contains(&2345) && candidates.len() <= 10, "{candidates:?}");
    }
}

/// Generates texts from the pieces that the rules for words and numbers treat specially.
fn awkward_text() -> impl Strategy<Value = Vec<u8>> {
    let pieces: Vec<&[u8]> = [
        "0", "1", "2", "234", ",", ",234", ".", "-", "−", "$", "e", "E+", "a", "É", "\u{301}",
        "'t", "m", "^", "/", "质", " ", "\n", "\r", "\x1b[", "\x1b[1m",
    ]
    .into_iter()
    .map(str::as_bytes)
    .chain([&b"\xff"[..], b"\xe2\x88"])
    .collect();
    prop::collection::vec(select(pieces), 0..14).prop_map(|pieces| pieces.concat())
}

/// Generates ways in which programs print a number of hundredths.
fn printed_number(hundredths: i64) -> impl Strategy<Value = String> {
    let value = hundredths as f64 / 100.0;
    let sign = if hundredths < 0 { "-" } else { "" };
    let (whole, cents) = (hundredths.abs() / 100, hundredths.abs() % 100);
    let grouped = match whole {
        ..1000 => whole.to_string(),
        _ => format!("{},{:03}", whole / 1000, whole % 1000),
    };
    select(vec![
        format!("{value}"),
        format!("{value:.6}"),
        format!("{value:+09.2}"),
        format!("{value:e}"),
        format!("{value:E}").replace('-', "−").replace("E−", "E-"),
        format!("{sign}${grouped}.{cents:02}"),
    ])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_printed_number_passes_for_its_own_value_and_for_no_other(
        (hundredths, printed) in prop_oneof![-300..300i64, -9_999_999..9_999_999i64]
            .prop_flat_map(|hundredths| (Just(hundredths), printed_number(hundredths))),
        before in select(vec!["", "Enter a number:", "Enter a number", "x = ", "(", "Wait...", "\r\n"]),
        after in select(vec!["", ".", "F", "°C", ", bye", "%", " cm^2", "\r\n", "eggs", "...", ")"]),
    ) {
        let output = format!("{before}{printed}{after}");
        for other in [hundredths, -hundredths, hundredths + 1, hundredths * 10, hundredths / 100 * 100] {
            let answer = (other as f64 / 100.0).to_string();
            prop_assert_eq!(accepts(CONTAINS, &output, &answer), other == hundredths);
            prop_assert_eq!(accepts(NUMBERS, &output, &answer), other == hundredths);
        }
    }

    #[test]
    fn numbers_are_equal_when_exact_arithmetic_says_so(
        left in "-?[01]{1,2}(\\.[01]{1,2})?(e-?[012])?",
        right in "-?[01]{1,2}(\\.[01]{1,2})?(e-?[012])?",
    ) {
        let is_equal = left.parse::<BigDecimal>().unwrap() == right.parse::<BigDecimal>().unwrap();
        prop_assert_eq!(accepts(CONTAINS, &left, &right), is_equal);
        prop_assert_eq!(accepts(NUMBERS, &left, &right), is_equal);
    }

    #[test]
    fn contains_is_a_search_for_a_subsequence_and_numbers_for_a_suffix(
        output in prop::collection::vec(select(vec!["1", "11", "-1", "a", "aa"]), 0..8),
        answer in prop::collection::vec(select(vec!["1", "11", "-1", "a", "aa"]), 1..4),
        separator in select(vec![" ", ", ", "\r\n", ":", ". ", ")("]),
    ) {
        let mut rest = output.iter();
        let is_subsequence = answer.iter().all(|term| rest.any(|item| item == term));
        prop_assert_eq!(accepts(CONTAINS, output.join(separator), answer.join(" ")), is_subsequence);

        let numbers_of = |items: &[&'static str]| -> Vec<&str> {
            items.iter().copied().filter(|item| item.contains('1')).collect()
        };
        if !numbers_of(&answer).is_empty() {
            let is_suffix = numbers_of(&output).ends_with(&numbers_of(&answer));
            prop_assert_eq!(accepts(NUMBERS, output.join(separator), answer.join(" ")), is_suffix);
        }
    }

    #[test]
    fn a_usable_answer_passes_as_an_output_after_any_lines(
        answer in awkward_text(),
        before in awkward_text(),
    ) {
        let output = [&before[..], b"\n", &answer].concat();
        for checker in [CONTAINS, ANY_CASE, NUMBERS] {
            if let Ok(answer) = checker.read_answer(&data(&answer)).unwrap() {
                prop_assert!(answer.accepts(&data(&output)).unwrap());
            }
        }
    }

    #[test]
    fn every_rejection_is_explained_in_printable_text(
        output in awkward_text(),
        answer in awkward_text(),
    ) {
        for checker in [CONTAINS, numbers(0.5), REGEX] {
            let checked = check(checker, &output, &answer);
            prop_assert_eq!(checked.message.is_empty(), checked.verdict == Verdict::Accepted);
            let mut texts = checked.diff.iter().map(|row| &row.text).chain([&checked.message]);
            prop_assert!(texts.all(|text| !text.contains(char::is_control)));
        }
    }

    #[test]
    fn a_text_forbids_itself_on_any_line(text in awkward_text(), before in awkward_text()) {
        let text = String::from_utf8_lossy(&text);
        prop_assume!(!text.trim().is_empty());
        prop_assert!(is_forbidden(&text, [&before[..], b"\n", text.as_bytes()].concat()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_items_do_not_depend_on_where_the_reads_end(text in awkward_text(), back in 0..20usize) {
        // The scanner first reads this many bytes, and reads more when a quarter of them are left.
        let first_read = 4 * (MAX_ITEM_BYTES + 1024);
        for padding in [first_read / 4 * 3 - back, first_read - back] {
            let mut expected = items(&text);
            expected.iter_mut().for_each(|(_, _, offset)| *offset += padding as u64);
            prop_assert_eq!(items([&vec![b' '; padding][..], &text].concat()), expected);
        }
    }
}
