use std::convert::Infallible;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const FORMATS: [&str; 10] = [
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
];

fn format(text: &str) -> InputFormat {
    InputFormat::parse(text).unwrap()
}

fn shrunk(format: &InputFormat, input: &str, fails: impl Fn(&str) -> bool) -> String {
    let mut best = input.to_owned();
    let mut offer = |candidate: &str| {
        assert_eq!(format.validate(candidate.as_bytes()).err(), None, "{candidate}");
        Ok::<_, Infallible>(fails(candidate) && (best = candidate.into(), true).1)
    };
    format.shrink(input.as_bytes(), &mut offer).unwrap();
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
        let valid = format(&format!("x:{expression}..{expression}"))
            .validate(format!("{value}\n").as_bytes());
        assert_eq!(valid.err(), None, "{expression}");
    }
    let condition = format("a:0..9 b:0..9 where not (a = 0 or b % a != 0) and 1 < a <= b");
    assert_eq!(
        ["2 4", "0 4", "2 5", "1 4"].map(|input| condition.validate(input.as_bytes()).is_ok()),
        [true, false, false, false]
    );
}

#[test]
fn flaws_point_at_their_cause() {
    for (text, cause, message) in [
        ("n:1..m", "m", "not declared"),
        ("n:1..5 n:1..5", "n", "declared already"),
        ("n:1..5 + 1", "+", "spaces only inside parentheses"),
        ("n: 1..5", " ", "spaces only inside parentheses"),
        ("n:1-5", "", "expected `..`"),
        ("n:5..1", "5..1", "no number"),
        ("n:0.5..1", "0.5", "not an integer"),
        ("n:1..2^200", "2^200", "passes 1e37"),
        ("a[3]:1..5 b:1..a", "a", "not a single integer"),
        ("a[1..3]:1..5", "3", "only a word"),
        ("repeat 2: x:1..2\ny:1..x", "x", "inside its `repeat`"),
        ("repeat 2:; x:1..2", "", "expected fields"),
        ("n:1..2\n  m:1..2", "m:1..2", "indented"),
        ("n:1..2 where n", "n", "expected a comparison"),
        ("n:1..2 sorted", "sorted", "cannot stand here"),
        ("s[2]:{z-a}", "z-a", "backwards"),
        ("s[2]:{ab", "", "expected `}`"),
    ] {
        let flaw = InputFormat::parse(text).unwrap_err();
        assert!(
            text[flaw.span.clone()] == *cause && flaw.message.contains(message),
            "{text}: {flaw:?}"
        );
    }
    assert!(InputFormat::parse(&format!("n:1..{}", "(".repeat(100_000))).is_err());
}

#[test]
fn violations_name_the_line_the_field_and_the_bound() {
    let declared = format(
        "n:1..3 k:0..n-1\na[n]:0..1e3 distinct sorted\ns[n]:{ab}\ntree n\nx:1..9 where x != k",
    );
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
        assert_eq!(declared.validate(input.as_bytes()).err().as_deref(), Some(message));
    }
    let untidy = declared.validate(b"2 1\n1  2\nab\n1 2\n2\n").unwrap();
    assert_eq!(untidy.untidy.as_deref(), Some("line 2 has extra blanks"));
    assert_eq!(
        declared.unreached(&untidy.reached),
        ["n = 1", "n = 3", "k = 0", "a = 0", "a = 1e3", "x = 1", "x = 9"]
    );
}

#[test]
fn the_first_two_tests_are_the_extremes_and_the_rest_never_change() {
    let declared = format("n:1..4; a[n]:-9..9");
    let test = |number| declared.draw(Size::for_test(number), &mut Random::new(1, number)).unwrap();
    assert_eq!([test(1), test(2)], ["1\n-9\n", "4\n9 9 9 9\n"]);
    insta::assert_snapshot!((3..9).map(test).collect::<String>());
}

#[test]
fn huge_bounds_give_an_input_of_bounded_size() {
    let input = format("t:1..1e5\nrepeat t:\n  n:1..1e9\n  a[n]:0..1")
        .draw(Size::for_test(2), &mut Random::new(1, 2));
    assert!(input.unwrap().len() < 10_000_000);
    let input = format("t:1..1e4\nrepeat t:\n  n:1..2e5\n  a[n]:0..1")
        .draw(Size::for_test(2), &mut Random::new(1, 2));
    assert_eq!(input.unwrap().lines().nth(1), Some("200000"));
}

#[test]
fn what_cannot_be_satisfied_is_reported() {
    for (text, cause) in [
        ("a:1..9 b:1..9 where a + b > 99", "a + b > 99"),
        ("a[5]:1..3 distinct", "1..3"),
        ("a[1e9]:1..3", "1e9"),
    ] {
        let flaw = format(text).draw(Size::for_test(4), &mut Random::new(1, 1)).unwrap_err();
        assert_eq!(&text[flaw.span], cause);
    }
}

fn numbers(line: &str) -> Vec<i64> {
    line.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

#[test]
fn three_equal_values_among_a_thousand_shrink_to_three() {
    let values: Vec<String> =
        (0..1000).map(|at| if at % 400 == 77 { 987_654 } else { 5000 + at }.to_string()).collect();
    let has_three = |input: &str| {
        let values = numbers(input.lines().nth(1).unwrap());
        values.iter().any(|value| values.iter().filter(|other| *other == value).count() >= 3)
    };
    assert_eq!(
        shrunk(&format(FORMATS[0]), &format!("1000\n{}\n", values.join(" ")), has_three),
        "3\n1 1 1\n"
    );
}

#[test]
fn permutations_trees_and_words_keep_their_shape() {
    let descends = |input: &str| {
        numbers(input.lines().nth(1).unwrap())
            .windows(3)
            .any(|run| run[0] > run[1] && run[1] > run[2])
    };
    assert_eq!(
        shrunk(&format("n:1..9; p[n]:1..n distinct"), "7\n2 1 7 5 3 6 4\n", descends),
        "3\n3 2 1\n"
    );
    let branches = |input: &str| {
        (1..9).any(|vertex| numbers(input)[1..].iter().filter(|&&end| end == vertex).count() >= 3)
    };
    assert!(
        shrunk(&format("n:1..9; tree n"), "7\n1 2\n2 3\n3 7\n7 4\n7 5\n5 6\n", branches)
            .starts_with("4\n")
    );
    let overflows = |input: &str| numbers(input)[1..].iter().sum::<i64>() > 250;
    assert!(
        shrunk(&format("n:1..9; a[n]:1..100"), "6\n42 42 42 42 42 42\n", overflows)
            .starts_with("3\n")
    );
    assert_eq!(
        shrunk(&format("s[1..20]:{a-z}"), "themaze\n", |input| input.contains("az")),
        "az\n"
    );
    assert_eq!(
        shrunk(&format("x:-1e9..1e9"), "-987654\n", |input| numbers(input)[0] < -1234),
        "-1235\n"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn all_that_is_drawn_is_valid(text in prop::sample::select(&FORMATS[..]), seed: u64, run in 0u64..2000) {
        let (declared, random) = (format(text), &mut Random::new(seed, run));
        for size in [Size::for_run(run, random), Size::for_test(run % 9)] {
            let input = declared.draw(size, random).unwrap();
            prop_assert_eq!(declared.validate(input.as_bytes()).map(|valid| valid.untidy), Ok(None), "{}", input);
        }
    }

    #[test]
    fn shrunk_inputs_are_valid_and_still_fail(text in prop::sample::select(&FORMATS[..]), seed: u64, odds in 1u8..5) {
        let (declared, random) = (format(text), &mut Random::new(seed, 0));
        let input = declared.draw(Size::for_run(40, random), random).unwrap();
        let fails = |candidate: &str| candidate == input || blake3::hash(candidate.as_bytes()).as_bytes()[0].is_multiple_of(odds);
        let smallest = shrunk(&declared, &input, fails);
        prop_assert!(fails(&smallest) && smallest.split_whitespace().count() <= input.split_whitespace().count());
    }

    #[test]
    fn no_declaration_causes_a_panic(text in r"([nxs]|[0-9]|\.\.|[-+*/%^():;\[\]{}<= \né\\]|repeat |tree |where |min|not ){0,24}") {
        match InputFormat::parse(&text) {
            Ok(declared) => _ = declared.validate(b"1 2\n3"),
            Err(flaw) => prop_assert!(text.get(flaw.span).is_some()),
        }
    }
}
