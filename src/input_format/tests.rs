//! Tests parsing, validating, drawing and shrinking, on examples and on random cases.

mod graphs;
mod numbers;
mod sums;

use std::cell::Cell;
use std::convert::Infallible;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{InputFormat, InputSize, Random, ValidInput, draw};
use crate::fuzz::fuzz;
use crate::model::{Cancellation, Data, Error};

/// Between them, these declarations use every kind of statement and field.
const FORMATS: [&str; 24] = [
    "n:1..1000; a[n]:1..1e9",
    "n:1..5 m:1..5 t:0..n*m-1\nsx:1..n sy:1..m\nrepeat t: x:1..n y:1..m where x != sx or y != sy",
    "n:0..40; p[n]:1..n distinct; q[n]:-1e18..1e18 sorted distinct",
    "n:1..30 m:1..30; repeat n: row[m]:{.#}",
    "t:1..9\nrepeat t:\n  n:1..50 k:1..(n + 1)/2\n  tree n\n  repeat k: l:1..n r:l..n",
    "s[0..50]:{01}; c:{a-c;} w[1..3]:{é\\}-}",
    "a:1..1e9 b:1..1e9 where a == b",
    "n:2..20 m:n-1..n*(n-1)/2; repeat m: u:1..n v:1..n where u < v",
    "k:0..6; a[2^k]:-5..5 b[k]:0..0",
    "n:1..100; lo:5..n",
    "n:0..50; p[n]:permutation; q[n]:permutation from 0",
    "n:1..20 x:0.0..1.0 decimals 6 y:x..n decimals 2; a[n]:-1.5..1e-3 decimals 3 distinct sorted",
    "n:1..40; tree n from 0 w:1..1e9 c:{rb} p:0..1 decimals 2 where w > p; s:0..n-1",
    "n:1..30 m:0..500; graph n m simple connected w:1..9; a[n]:0..9 b[m]:1..n",
    "m:3..60 n:1..1e9; graph n m directed acyclic simple",
    "n:1..40 m:0..99; graph n m acyclic; graph n n-1 directed connected",
    "m:0..20; repeat m: x:1..3; n:0..9; graph n m",
    "n:1..30; graph n n+1 simple connected from 0",
    "t:1..1e4; repeat t: (n:1..2e5; a[n]:0..9); where sum(n) <= 300",
    "t:1..50\nrepeat t:\n  n:2..30 m:2..30\n  repeat n: s[m]:{.#}\nwhere sum(n*m) < 400",
    "t:1..99; repeat t: (n:1..99 m:n..999; graph n m simple connected); where sum(n) <= 60 and sum(m) <= 99",
    "n:1..99; repeat n: s[1..99]:{ab}; where 5 <= sum(len(s)) <= 120",
    "n:1..20 k:0..500; a[n]:1..40 distinct sorted; where sum(a) == k",
    "t:1..5; repeat t: (n:2..9; tree n w:0.1..9 decimals 1; where sum(w) <= n); where sum(n) <= 20",
];

/// A declaration with a bound, a keyword or a condition of every kind for an input to break.
const STRICT_FORMAT: &str =
    "n:1..3 k:0..n-1\na[n]:0..1e3 distinct sorted\ns[n]:{ab}\ntree n\nx:1..9 where x != k";

fn parse(text: &str) -> InputFormat {
    InputFormat::parse(text).unwrap()
}

fn validate(format: &InputFormat, input: impl AsRef<[u8]>) -> Result<ValidInput, String> {
    format.validate(&Data::from(input.as_ref().to_vec()), None).unwrap()
}

/// Draws the input that a problem's random test of this number would have.
fn draw_test(format: &InputFormat, number: u64) -> String {
    format.draw(InputSize::for_test(number), &mut Random::new(1, number)).unwrap()
}

/// Returns the integers on each line of an input.
fn rows(input: &str) -> Vec<Vec<i64>> {
    let row = |line: &str| line.split_whitespace().map(|token| token.parse().unwrap()).collect();
    input.lines().map(row).collect()
}

/// Returns the smallest input that shrinking finds for which `fails` is true. It also asserts that
/// every candidate on the way is valid.
fn shrink(format: &InputFormat, input: &str, fails: impl Fn(&str) -> bool) -> String {
    let mut best = input.to_owned();
    let mut still_fails = |candidate: &str| -> Result<bool, Infallible> {
        assert_eq!(validate(format, candidate).err(), None, "{candidate}");
        let is_failing = fails(candidate);
        if is_failing {
            best = candidate.to_owned();
        }
        Ok(is_failing)
    };
    format.shrink(&input.into(), &|| Ok(()), &mut still_fails).unwrap();
    best
}

#[test]
fn expressions_follow_the_rules_of_arithmetic() {
    for (expression, value) in [
        ("2+3*4", 14),
        ("2^3^2", 512),
        ("-2^2", -4),
        ("(-7)/2", -4),
        ("(-7)%2", 1),
        ("7%-2", -1),
        ("10-3-2", 5),
        ("min(3, 1e3, 2)+max(1,2)", 4),
        ("1.5e3+1_000", 2500),
    ] {
        let format = parse(&format!("x:{expression}..{expression}"));
        let input = format!("{value}\n");
        assert_eq!(validate(&format, &input).err(), None, "{expression}");
    }
}

#[test]
fn conditions_can_be_negated_chained_and_short_circuited() {
    let format = parse("a:0..9 b:0..9 where not (a = 0 or b % a != 0) and 1 < a <= b");
    for (input, is_valid) in [("2 4", true), ("0 4", false), ("2 5", false), ("1 4", false)] {
        assert_eq!(validate(&format, input).is_ok(), is_valid, "{input}");
    }
}

#[test]
fn parse_errors_point_at_their_cause() {
    for (text, cause, message) in [
        ("n:1..m", "m", "not declared"),
        ("n:1..5 n:1..5", "n", "declared already"),
        ("n:1..5 + 1", "+", "spaces only inside parentheses"),
        ("n: 1..5", " ", "spaces only inside parentheses"),
        ("n:1-5", "", "expected `..`"),
        ("n:5..1", "5..1", "no number"),
        ("n:0.5..1", "0.5", "not an integer"),
        ("n:1..2^200", "2^200", "passes 1e37"),
        ("n:(-2)^127..1", "(-2)^127", "passes 1e37"),
        (
            "s:{!-\u{10ffff}!-\u{10ffff}} t:{!-\u{10ffff}a-\u{10ffff}}",
            "a-\u{10ffff}",
            "characters in all",
        ),
        ("a[3]:1..5 b:1..a", "a", "not a single integer"),
        ("a[1..3]:1..5", "3", "only a word"),
        ("repeat 2: x:1..2\ny:1..x", "x", "inside its `repeat`"),
        ("repeat 2:; x:1..2", "", "expected fields"),
        ("n:1..2\n  m:1..2", "m:1..2", "indented"),
        ("n:1..2 where n", "n", "expected a comparison"),
        ("n:1..2 sorted", "sorted", "cannot stand here"),
        ("s[2]:{z-a}", "z-a", "backwards"),
        ("s[2]:{ab", "", "expected `}`"),
        ("p:permutation", "permutation", "needs a length"),
        ("p[3]:permutation from 2", "2", "from 0 to 1"),
        ("x:0.0..1.0", "0.0", "add `decimals"),
        ("x:0..1 decimals 99", "9", "from 0 to 36"),
        ("x:0.11..0.19 decimals 1", "0.11..0.19", "no number is from 0.2 to 0.1"),
        ("x:0..1 decimals 2 y:0..x/2 decimals 2", "x/2", "cannot be divided"),
        ("x:0..9 decimals 2; a[x]:1..2", "x", "not an integer"),
        ("n:1..9; graph n simple", "s", "number of edges"),
        ("n:1..9; graph n n planar", "planar", "expected `simple`"),
        ("n:1..9; tree n directed", "directed", "expected `from 0` or a field"),
        ("tree 3 w:1..9; x:1..w", "w", "on its edges"),
        ("repeat 2: (a:1..2; b:1..2", "", "to close the block"),
        ("repeat 2: ()", ")", "expected a field"),
        ("repeat 2: n:1..9 where sum(n) <= 9", "sum", "line of its own"),
        ("repeat 2: (n:1..9) where sum(n) <= 9", "w", "line of its own"),
        ("repeat 2:\n  n:1..9\n  where sum(n) <= 9", "sum(n)", "not repeated above"),
        ("repeat 2: n:1..9; where sum(1) <= 9", "sum(1)", "names no field"),
        ("repeat 2: n:1..9; where sum(sum(n)) <= 9", "sum", "no other inside"),
        ("repeat 2: a:1..9; repeat 2: b:1..9; where sum(a*b) < 9", "sum(a*b)", "not known where"),
        ("a[2]:1..9; where sum(a*a) <= 9", "sum(a*a)", "by itself"),
        ("repeat 2: s[2]:{a}; where sum(s) <= 9", "s", "`len(s)`"),
        ("n:1..9 m:1..len(n)", "n", "not a word"),
    ] {
        let error = InputFormat::parse(text).unwrap_err();
        assert!(
            text[error.span.clone()] == *cause && error.message.contains(message),
            "{text}: {error:?}"
        );
    }
}

#[test]
fn most_keywords_can_name_fields() {
    let format = parse(
        "graph:1..2 permutation:1..1 decimals:1..1 sum:1..1 len:1..1 from:1..1\n\
         p[graph]:permutation..sum+len\ngraph graph from simple simple:1..decimals",
    );
    assert_eq!(validate(&format, "2 1 1 1 1 1\n2 2\n1 2 1\n").err(), None);
}

#[test]
fn a_block_in_parentheses_is_the_same_as_an_indented_one() {
    let one_line =
        parse("t:1..5; repeat t: ( n:1..(2 + 3) ; repeat n: (s[n]:{(;)}; tree n); ); x:1..9");
    let indented = parse("t:1..5\nrepeat t:\n n:1..5\n repeat n:\n  s[n]:{(;)}\n  tree n\nx:1..9");
    for number in 1..9 {
        assert_eq!(draw_test(&one_line, number), draw_test(&indented, number));
    }
}

#[test]
fn deep_nesting_is_an_error_and_not_a_stack_overflow() {
    assert!(InputFormat::parse(&format!("n:1..{}", "(".repeat(100_000))).is_err());
}

#[test]
fn violations_name_the_line_the_field_and_the_bound() {
    let format = parse(STRICT_FORMAT);
    for (input, message) in [
        ("4 0", "line 1: n is 4, above the bound 3"),
        ("2 2", "line 1: k is 2, above the bound n-1 = 1"),
        ("02 1", "line 1: n is `02`, written with a leading zero or sign"),
        ("+2 1", "line 1: n is `+2`, written with a plus sign"),
        ("2\n1", "line 1: expected k, but the line has ended"),
        ("2 1 1", "line 1: expected the end of the line, found `1`"),
        ("2 1\n", "line 2: expected a[1], but the input has ended"),
        ("2 1\n1 1001", "line 2: a[2] is 1001, above the bound 1e3"),
        ("2 1\n2 1", "line 2: a[2] is 1, after 2, but a must be sorted"),
        ("2 1\n1 1", "line 2: a[2] is 1, like a[1], but a must be distinct"),
        ("2 1\n1 2\nac", "line 3: s[2] is `c`, which is not in its set"),
        ("2 1\n1 2\na", "line 3: the length of s is 1, below the bound n = 2"),
        ("2 1\n1 2\nab\n2 2", "line 4: the edge 2 2 closes a cycle, so this is not a tree"),
        ("2 1\n1 2\nab\n1 2\n1", "line 5: `x != k` does not hold for k = 1, x = 1"),
        ("2 1\n1 2\nab\n1 2\n2\n\n7", "line 7: expected the end of the input, found `7`"),
    ] {
        assert_eq!(validate(&format, input).err().as_deref(), Some(message));
    }
}

#[test]
fn a_repeated_number_is_named_with_both_of_its_positions() {
    let format = parse("n:1..9; x:0..9 a[n]:-1e30..1e30 distinct");
    let wide = "1".repeat(25);
    assert!(validate(&format, format!("3\n7 {wide} 7 -{wide}")).is_ok());
    for number in ["7", &wide] {
        assert_eq!(
            validate(&format, format!("4\n7 1 {number}  2 {number}")).err().unwrap(),
            format!("line 2: a[4] is {number}, like a[2], but a must be distinct")
        );
    }
}

#[test]
fn tokens_and_lines_may_be_longer_than_the_buffer() {
    let format = parse("a[30000]:-1e20..1e20 s[1..1e6]:{aé}");
    let numbers: String =
        (0..30_000).map(|power| format!("{} ", (-3i128).pow(power % 41))).collect();
    let word = "aé".repeat(40_000);
    assert_eq!(validate(&format, format!("{numbers}{word}\n")).unwrap().whitespace_warning, None);
    let message = validate(&format, format!("{numbers}{word}è")).err().unwrap();
    assert_eq!(message, "line 1: s[80001] is `è`, which is not in its set");
    let message = validate(&format, "9".repeat(100_000)).err().unwrap();
    assert!(message.ends_with("…`, far outside its bounds"), "{message}");
}

#[test]
fn a_tree_that_the_input_cannot_hold_takes_no_memory() {
    let message = validate(&parse("n:1..1e18; tree n"), "1000000000000\n1 2\n").err().unwrap();
    assert_eq!(message, "line 1: the input cannot hold a tree of n = 1000000000000 vertices");
}

#[test]
fn a_cancelled_validation_is_neither_valid_nor_invalid() {
    let cancellation = Cancellation::new().unwrap();
    cancellation.cancel();
    let result = parse("n:1..9").validate(&"1".into(), Some(&cancellation));
    assert!(matches!(result, Err(Error::Cancelled)));
}

#[test]
fn twenty_thousand_names_can_each_depend_on_the_one_before() {
    let fields: String = (1..20_000).map(|at| format!(" x{at}:x{}..9", at - 1)).collect();
    let format = parse(&format!("x0:1..9{fields}"));
    let message = validate(&format, "2 ".repeat(19_999) + "1").err().unwrap();
    assert_eq!(message, "line 1: x19999 is 1, below the bound x19998 = 2");
}

#[test]
fn extra_whitespace_is_only_a_warning() {
    let valid = validate(&parse(STRICT_FORMAT), "2 1\n1  2\nab\n1 2\n2\n").unwrap();
    assert_eq!(valid.whitespace_warning.as_deref(), Some("line 2 has extra blanks"));
}

#[test]
fn the_bounds_that_an_input_does_not_reach_are_listed() {
    let format = parse(STRICT_FORMAT);
    let valid = validate(&format, "2 1\n1 2\nab\n1 2\n2\n").unwrap();
    assert_eq!(
        format.unreached(&valid.reached),
        ["n = 1", "n = 3", "k = 0", "a = 0", "a = 1e3", "x = 1", "x = 9"]
    );
}

#[test]
fn the_first_two_tests_are_the_extremes_and_the_rest_never_change() {
    let format = parse("n:1..4; a[n]:-9..9");
    let test = |number| draw_test(&format, number);
    assert_eq!([test(1), test(2)], ["1\n-9\n", "4\n9 9 9 9\n"]);
    insta::assert_snapshot!((3..9).map(test).collect::<String>());
}

/// Stored answers belong to the inputs that a seed gives, so these hashes must never change.
#[test]
fn every_kind_of_declaration_keeps_drawing_the_same_inputs() {
    let hash_of = |text: &&str| {
        let format = parse(text);
        let inputs: String = (1..30).map(|number| draw_test(&format, number)).collect();
        format!("{} {text:?}\n", &blake3::hash(inputs.as_bytes()).to_hex()[..16])
    };
    insta::assert_snapshot!(FORMATS.iter().map(hash_of).collect::<String>());
}

#[test]
fn a_word_is_not_drawn_empty_if_the_next_token_would_be_read_in_its_place() {
    let format = parse("s[0..2]:{a} x:1..1");
    assert_eq!(validate(&format, draw_test(&format, 1)).err(), None);
}

#[test]
fn huge_bounds_give_an_input_of_bounded_size() {
    let format = parse("t:1..1e5\nrepeat t:\n  n:1..1e9\n  a[n]:0..1");
    assert!(draw_test(&format, 2).len() < 10_000_000);
}

#[test]
fn the_largest_test_keeps_its_last_count_at_the_maximum() {
    let format = parse("t:1..1e4\nrepeat t:\n  n:1..2e5\n  a[n]:0..1");
    assert_eq!(draw_test(&format, 2).lines().nth(1), Some("200000"));
}

#[test]
fn drawing_reports_the_part_that_cannot_be_satisfied() {
    for (text, cause) in [
        ("a:1..9 b:1..9 where a + b > 99", "a + b > 99"),
        ("a[5]:1..3 distinct", "1..3"),
        ("a[1e9]:1..3", "1e9"),
        ("n:5..9 m:1..3; graph n m connected w:1..2", "graph n m connected"),
        ("t:5..9; repeat t: n:2..9; where sum(n) < 10", "sum(n) < 10"),
        ("repeat 4e6: a:1..2 b:1..2 c:1..2 d:1..2 e:1..2 f:1..2", "4e6"),
    ] {
        let error = parse(text).draw(InputSize::for_test(4), &mut Random::new(1, 1)).unwrap_err();
        assert_eq!(&text[error.span], cause);
    }
}

/// Returns all the numbers of an input except the first, which is a count.
fn numbers_after_count(input: &str) -> Vec<i64> {
    input.split_whitespace().skip(1).map(|token| token.parse().unwrap()).collect()
}

/// Returns whether any number after the count occurs at least three times.
fn has_three_equal_numbers(input: &str) -> bool {
    let numbers = numbers_after_count(input);
    numbers.iter().any(|number| numbers.iter().filter(|other| *other == number).count() >= 3)
}

#[test]
fn three_equal_values_among_a_thousand_shrink_to_three() {
    let mut values: Vec<String> = (5000..6000).map(|value| value.to_string()).collect();
    for index in [77, 477, 877] {
        values[index] = "987654".to_owned();
    }
    let input = format!("1000\n{}\n", values.join(" "));
    let format = parse("n:1..1000; a[n]:1..1e9");
    assert_eq!(shrink(&format, &input, has_three_equal_numbers), "3\n1 1 1\n");
}

#[test]
fn a_permutation_shrinks_to_a_shorter_permutation() {
    let descends_twice = |input: &str| {
        numbers_after_count(input).windows(3).any(|run| run[0] > run[1] && run[1] > run[2])
    };
    let format = parse("n:1..9; p[n]:1..n distinct");
    assert_eq!(shrink(&format, "7\n2 1 7 5 3 6 4\n", descends_twice), "3\n3 2 1\n");
}

#[test]
fn a_tree_shrinks_to_a_smaller_tree() {
    // The program fails if any vertex has three edges.
    let input = "7\n1 2\n2 3\n3 7\n7 4\n7 5\n5 6\n";
    let smallest = shrink(&parse("n:1..9; tree n"), input, has_three_equal_numbers);
    assert!(smallest.starts_with("4\n"));
}

#[test]
fn an_overflow_shrinks_to_fewer_but_larger_numbers() {
    let overflows = |input: &str| numbers_after_count(input).iter().sum::<i64>() > 250;
    let smallest = shrink(&parse("n:1..9; a[n]:1..100"), "6\n42 42 42 42 42 42\n", overflows);
    assert!(smallest.starts_with("3\n"));
}

#[test]
fn a_word_shrinks_to_the_characters_that_matter() {
    let contains_az = |input: &str| input.contains("az");
    assert_eq!(shrink(&parse("s[1..20]:{a-z}"), "themaze\n", contains_az), "az\n");
}

#[test]
fn a_negative_number_shrinks_towards_zero() {
    let is_too_low = |input: &str| input.trim().parse::<i64>().unwrap() < -1234;
    assert_eq!(shrink(&parse("x:-1e9..1e9"), "-987654\n", is_too_low), "-1235\n");
}

/// Separates the declaration from an input in the bytes that the fuzzer mutates.
const FUZZ_SEPARATOR: &str = "\n===\n";

/// Parses a declaration and validates an input. It then draws an input, and shrinks both for a few
/// steps.
fn use_declaration(bytes: &[u8]) -> bool {
    let separator = memchr::memmem::find(bytes, FUZZ_SEPARATOR.as_bytes()).unwrap_or(bytes.len());
    let text = String::from_utf8_lossy(&bytes[..separator]);
    let input = bytes.get(separator + FUZZ_SEPARATOR.len()..).unwrap_or_default();
    let format = match InputFormat::parse(&text) {
        Ok(format) => format,
        Err(error) => {
            assert!(text.get(error.span).is_some());
            return false;
        }
    };
    if let Ok(valid) = validate(&format, input) {
        format.unreached(&valid.reached);
    }
    let hash = blake3::hash(bytes);
    let [seed, run, ..] = hash.as_bytes().map(u64::from);
    let random = &mut Random::new(seed, run);
    let size = if random.one_in(2) {
        InputSize::for_test(run % 9)
    } else {
        InputSize::for_run(run, random)
    };
    // The small limit keeps each call short.
    let drawn = draw::draw(&format.declaration, size, 200, random);
    match &drawn {
        Ok(drawn) => assert_eq!(validate(&format, drawn).err(), None, "{drawn}"),
        Err(error) => assert!(text.get(error.span.clone()).is_some()),
    }
    for input in [input.to_vec(), drawn.unwrap_or_default().into_bytes()] {
        let steps = Cell::new(0);
        let may_go_on = || if steps.replace(steps.get() + 1) < 30 { Ok(()) } else { Err(()) };
        _ = format.shrink(&input.into(), &may_go_on, &mut |_| Ok(random.one_in(3)));
    }
    true
}

#[test]
fn fuzz_input_formats() {
    let extremes =
        "# a comment\na:-1e37..1e37 b:min(a, 0)..max(-a, 2^3)%7+1.5e1 where not a < b <= 1_0";
    let with_input = |text: &&str| {
        let input = parse(text).draw(InputSize::for_test(3), &mut Random::new(1, 3)).unwrap();
        format!("{text}{FUZZ_SEPARATOR}{input}")
    };
    let seeds: Vec<String> =
        FORMATS.iter().chain(&[STRICT_FORMAT, extremes]).map(with_input).collect();
    fuzz(&seeds, use_declaration);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_drawn_input_is_valid(
        text in prop::sample::select(&FORMATS[..]), seed: u64, run in 0u64..2000
    ) {
        let format = parse(text);
        let random = &mut Random::new(seed, run);
        for size in [InputSize::for_run(run, random), InputSize::for_test(run % 9)] {
            let input = format.draw(size, random).unwrap();
            let warning = validate(&format, &input).map(|valid| valid.whitespace_warning);
            prop_assert_eq!(warning, Ok(None), "{}", input);
        }
    }

    #[test]
    fn shrunk_inputs_are_valid_and_still_fail(
        text in prop::sample::select(&FORMATS[..]), seed: u64, odds in 1u8..5
    ) {
        let format = parse(text);
        let random = &mut Random::new(seed, 0);
        let input = format.draw(InputSize::for_run(40, random), random).unwrap();
        // The hash makes about one candidate in `odds` fail, with no pattern to them.
        let fails = |candidate: &str| {
            let hash = blake3::hash(candidate.as_bytes());
            candidate == input || hash.as_bytes()[0].is_multiple_of(odds)
        };
        let smallest = shrink(&format, &input, fails);
        prop_assert!(fails(&smallest));
        prop_assert!(smallest.split_whitespace().count() <= input.split_whitespace().count());
    }

    #[test]
    fn no_declaration_causes_a_panic(
        text in r"([nxs]|[0-9]|\.\.|[-+*/%^():;\[\]{}<= \né\\]|repeat |tree |graph |where |min|not |sum\(|len\(| decimals |permutation){0,24}"
    ) {
        match InputFormat::parse(&text) {
            Ok(format) => _ = validate(&format, "1 2\n3"),
            Err(error) => prop_assert!(text.get(error.span).is_some()),
        }
    }
}
