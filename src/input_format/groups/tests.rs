//! Tests that the condition of a group validates, steers drawing and bounds shrinking.

use std::convert::Infallible;

use crate::input_format::{InputFormat, InputSize, Random};

const ARRAY: &str = "n:1..300; a[n]:1..1e9";
const GRID: &str = "n:1..40 m:1..40; repeat n: row[m]:{.#}";
const GRAPH: &str = "n:1..200 m:0..400; graph n m simple connected w:1..1e9";
const CASES: &str = "t:1..50; repeat t: (n:1..500; a[n]:0..99); where sum(n) <= 900";
const QUERIES: &str = "n:1..1e9 q:1..50; repeat q: l:1..n r:l..n";

fn restricted(declaration: &str, condition: &str) -> InputFormat {
    InputFormat::parse(declaration).unwrap().restricted(condition).unwrap()
}

fn fault(format: &InputFormat, input: &str) -> Option<String> {
    format.validate(&input.into(), None).unwrap().err()
}

fn draw_test(format: &InputFormat, number: u64) -> String {
    format.draw(InputSize::for_test(number), &mut Random::new(1, number)).unwrap()
}

#[test]
fn a_condition_holds_for_every_value_of_its_fields() {
    for (declaration, condition, valid, invalid, message) in [
        (ARRAY, "n <= 2", "2\n1 1", "3\n1 1 1", "line 1: `n <= 2` does not hold for n = 3"),
        (ARRAY, "a % 2 == 1 or n == 1", "1\n2", "2\n1 4", "n = 2, a[2] = 4"),
        (ARRAY, "sum(a) < 7 and n > 1", "2\n3 3", "2\n3 4", "sum(a) = 7"),
        (QUERIES, "r - l < 2", "9 2\n1 2\n4 4", "9 2\n1 2\n4 6", "line 3"),
        (GRAPH, "m == n - 1", "2 1\n1 2 5", "3 3\n1 2 1\n2 3 1\n1 3 1", "n = 3, m = 3"),
        (GRAPH, "w <= n", "2 1\n1 2 2", "3 2\n1 2 3\n2 3 4", "line 3"),
        (CASES, "2 <= sum(n) <= t + 1", "1\n2\n0 0", "2\n2\n0 0\n2\n0 0", "sum(n) = 4"),
        ("s[1..9]:{ab}", "len(s) != 2", "a", "ab", "len(s) = 2"),
        ("x:0.0..1.0 decimals 2", "x < 0.5", "0.49", "0.5", "x = 0.50"),
        ("n:0..5; a[n]:1..n", "a > 1", "0\n\n", "1\n1", "a[1] = 1"),
    ] {
        let format = restricted(declaration, condition);
        assert_eq!(fault(&format, valid), None, "{condition}");
        let found = fault(&format, invalid).unwrap_or_default();
        assert!(found.contains(message), "{condition}: {found}");
    }
}

#[test]
fn drawn_inputs_are_valid_and_the_extremes_are_those_of_the_group() {
    for (declaration, condition, smallest, largest) in [
        (ARRAY, "n <= 100", "1\n1\n", "100\n1000000000 "),
        (ARRAY, "10 < n < 20 and a <= n", "11\n1 ", "19\n19 "),
        (ARRAY, "n % 7 == 0 and a % 1000 == 1", "7\n1 ", "294\n999999001 "),
        (ARRAY, "a == 5 or a == 77777", "1\n5\n", "300\n77777 "),
        (ARRAY, "not (n > 3) and 100 % (a - 1) == 0", "1\n2\n", "3\n101 "),
        (ARRAY, "sum(a) <= 1000", "1\n1\n", "300\n"),
        (GRID, "n*m <= 30", "1 1\n", "30 1\n"),
        (GRID, "n == 1 or m == 1", "1 1\n", "40 1\n"),
        (GRID, "n == m and n + m >= 9", "5 5\n", "40 40\n"),
        (GRAPH, "m == n - 1", "1 0\n", "200 199\n"),
        (GRAPH, "m <= 10 and w == 1", "1 0\n", "11 10\n"),
        (GRAPH, "n <= 10", "1 0\n", "10 45\n"),
        (CASES, "sum(n) <= 100 and n >= 10", "1\n10\n", "10\n10\n"),
        (CASES, "t == 1", "1\n1\n", "1\n500\n"),
        (QUERIES, "r - l == 1000", "1001 1\n1 1001\n", "1000000000 50\n999999000 1000000000\n"),
        ("n:1..99; a[n]:1..99 distinct sorted", "a <= 20", "1\n1\n", "20\n1 2 3 "),
        ("n:1..9; a[n]:1..99 distinct", "a % 5 == 0", "1\n5\n", "9\n"),
        ("n:1..99; p[n]:permutation", "p <= 4", "1\n1\n", "4\n"),
        ("n:1..99; s[n]:{a}", "len(s) <= 3", "1\na\n", "3\naaa\n"),
        ("k:0..60", "2^k <= 1000", "0\n", "9\n"),
        ("x:-1.0..1.0 decimals 2", "x*x < 0.25", "-0.49\n", "0.49\n"),
    ] {
        let format = restricted(declaration, condition);
        for number in 1..=20 {
            let input = draw_test(&format, number);
            assert_eq!(fault(&format, &input), None, "{condition}: {input}");
        }
        for (number, start) in [(1, smallest), (2, largest)] {
            let input = draw_test(&format, number);
            assert!(input.starts_with(start), "{condition}: test {number} is {input}");
        }
    }
}

#[test]
fn shrinking_stays_within_the_condition() {
    for (declaration, condition, smallest) in [
        (ARRAY, "n >= 3 and a > 6", "3\n7 7 7\n"),
        ("n:1..9 m:0..9; repeat m: x:1..5", "m == n - 1 and n > 1", "2 1\n1\n"),
    ] {
        let format = restricted(declaration, condition);
        let mut best = draw_test(&format, 2);
        let input = best.as_str().into();
        let mut still_fails = |candidate: &str| -> Result<bool, Infallible> {
            assert_eq!(fault(&format, candidate), None, "{candidate}");
            best = candidate.into();
            Ok(true)
        };
        format.shrink(&input, &|| Ok(()), &mut still_fails).unwrap();
        assert_eq!(best, smallest);
    }
}

#[test]
fn a_condition_without_meaning_is_refused_at_its_cause() {
    let two_blocks = "repeat 2: x:1..5 y:1..5; repeat 2: x:1..5 z:1..5; a[2]:1..5 k:1..5";
    for (declaration, condition, cause, message) in [
        (ARRAY, "n < 5 and m < 5", "m", "no field `m`"),
        (ARRAY, "", "", "expected a number or a name"),
        (ARRAY, "n < 5; n > 1", ";", "expected the end"),
        (ARRAY, "min(a) <= 5", "min(a)", "every value"),
        (ARRAY, "sum(n) <= 5", "sum(n)", "not repeated"),
        (ARRAY, "sum(a*a) <= 5", "sum(a*a)", "by itself"),
        (GRID, "row <= 5", "row", "len(row)"),
        (CASES, "sum(a) <= n", "sum(a) <= n", "`n` has several values"),
        (two_blocks, "x < 3", "x", "several fields"),
        (two_blocks, "k > 1 and y < z", "y < z", "`y` has several values"),
        (two_blocks, "a < k", "a < k", "`a` has several values"),
        (ARRAY, "n < 5 and 1 > 2", "1 > 2", "no input meets"),
        (ARRAY, "n < 5 and n > 5", "n < 5 and n > 5", "no input meets"),
        (ARRAY, "a <= 0", "a <= 0", "no input meets"),
        (GRAPH, "n > 5 and m < 3", "n > 5 and m < 3", "no input meets"),
        (CASES, "sum(n) < 1", "sum(n) < 1", "no input meets"),
        ("a[9]:1..99 distinct", "a < 9", "a < 9", "no input meets"),
    ] {
        let format = InputFormat::parse(declaration).unwrap();
        let error = format.restricted(condition).unwrap_err();
        let offset = format.offset_of_next_condition();
        assert_eq!(&condition[error.span.start - offset..error.span.end - offset], cause);
        assert!(error.message.contains(message), "{condition}: {}", error.message);
    }
}
