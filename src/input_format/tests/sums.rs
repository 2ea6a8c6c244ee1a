//! Tests conditions on sums.

use super::{InputSize, Random, draw_test, parse, rows, shrink, validate};

#[test]
fn a_sum_is_checked_after_its_block_and_starts_again_for_the_next() {
    let format = parse(
        "t:1..9; repeat t: (n:1..9; repeat n: s[1..9]:{a}; where sum(len(s)) <= 2*n); where sum(len(s)*n) < 13",
    );
    for (input, message) in [
        ("2\n1\naa\n2\naaa\na", None),
        (
            "2\n1\naaa\n1\na",
            Some("line 3: `sum(len(s)) <= 2*n` does not hold for n = 1, sum(len(s)) = 3"),
        ),
        (
            "2\n2\naa\naa\n2\naa\na",
            Some("line 7: `sum(len(s)*n) < 13` does not hold for sum(len(s)*n) = 14"),
        ),
    ] {
        assert_eq!(validate(&format, input).err().as_deref(), message);
    }
}

#[test]
fn the_bound_of_a_sum_is_reported_until_a_test_reaches_it() {
    for (bound, report) in [("<= 1e1", "sum(n) = 1e1"), ("< 11", "sum(n) = 10")] {
        let format = parse(&format!("repeat 3: n:1..8; where sum(n) {bound}"));
        let unreached = |input: &str| format.unreached(&validate(&format, input).unwrap().reached);
        assert_eq!(unreached("1\n1\n7"), ["n = 8", report]);
        assert!(unreached("1\n1\n8").is_empty());
    }
}

#[test]
fn the_largest_test_has_the_most_cases_and_uses_up_the_sum() {
    for (block, sum, cases) in [
        ("n:1..2e4", "sum(n) <= 2e4", 1000),
        ("n:3..2e4", "sum(n) <= 2000", 666),
        ("n:1..2e4 where n % 2 == 0", "sum(n) <= 5000", 1000),
        ("n:1..500 m:1..500", "sum(n*m) <= 1e4", 1000),
        ("n:1..999 m:1..999; graph n m simple connected", "sum(n) <= 1001", 500),
        ("n:2..999 m:0..9999; graph n m simple connected", "sum(m) <= 3000", 1000),
        ("a[3]:1..1e9 distinct", "sum(a) <= 1e10", 1000),
        ("s[2..50]:{ab}", "sum(len(s)) <= 1500", 750),
    ] {
        let format = parse(&format!("t:1..1000; repeat t: ({block}); where {sum}"));
        assert!(draw_test(&format, 1).starts_with("1\n"), "{block}");
        let largest = draw_test(&format, 2);
        assert!(largest.starts_with(&format!("{cases}\n")), "{block}");
        let unreached = format.unreached(&validate(&format, largest).unwrap().reached);
        assert!(!unreached.iter().any(|bound| bound.starts_with("sum")), "{block}");
    }
}

#[test]
fn one_large_case_takes_the_whole_sum() {
    for (block, sum, start) in [
        ("n:1..2000; a[n]:1..9", "sum(n) <= 2000", "1\n2000\n"),
        ("n:1..1e6", "sum(n) <= 5e5", "1\n500000\n"),
        ("s[1..99]:{a}", "sum(len(s)) <= 7", "1\naaaaaaa\n"),
        ("n:2..99 u:1..n v:1..n where u != v; tree n", "sum(n) <= 99", "1\n99 "),
        ("n:1..50 m:0..999; graph n m simple", "sum(m) <= 300", "1\n50 300\n"),
    ] {
        let format = parse(&format!("t:1..1000; repeat t: ({block}); where {sum}"));
        assert!(format.sums_over_cases());
        for seed in 0..20 {
            let input = format.draw(InputSize::ONE_LARGE_CASE, &mut Random::new(seed, 3)).unwrap();
            assert_eq!(validate(&format, &input).err(), None, "{block}");
            assert!(input.starts_with(start), "{block}: {input}");
        }
    }
    assert!(!parse("n:1..9; a[n]:1..9; where sum(a) <= 20").sums_over_cases());
}

#[test]
fn the_largest_test_keeps_its_counts_when_it_is_drawn_again() {
    for (text, start) in [
        ("n:2..300 m:1..500 s:1..n t:1..n where s != t; graph n m simple connected", "300 500 "),
        ("n:1..300; a[n]:1..999; where sum(a) % 2 == 1", "300\n"),
        (
            "t:1..99; repeat t: (n:1..99 m:1..99 where n*m >= 2; repeat n: s[m]:{.#}); where sum(n*m) <= 400",
            "99\n",
        ),
    ] {
        let input = draw_test(&parse(text), 2);
        assert!(input.starts_with(start), "{text}: {input}");
    }
}

#[test]
fn other_tests_divide_a_sum_in_other_ways() {
    let format = parse("t:1..100; repeat t: (n:1..1000; a[n]:0..0); where sum(n) <= 1000");
    let sizes_of = |number| -> Vec<i64> {
        rows(&draw_test(&format, number)).iter().skip(1).step_by(2).map(|row| row[0]).collect()
    };
    let tests: Vec<Vec<i64>> = (3..200).map(sizes_of).collect();
    let is_even = |sizes: &Vec<i64>| sizes.iter().all(|size| size.abs_diff(sizes[0]) <= 1);
    assert!(
        tests
            .iter()
            .any(|sizes| sizes.len() > 9 && is_even(sizes) && sizes.iter().sum::<i64>() == 1000)
    );
}

#[test]
fn a_number_that_a_sum_must_equal_shrinks_with_it() {
    let format = parse("n:1..9 k:1..999; a[n]:1..99; where sum(a) == k");
    let fails = |input: &str| rows(input)[1].iter().any(|&number| number >= 30);
    assert_eq!(shrink(&format, "4 100\n10 20 60 10\n", fails), "1 30\n30\n");
}
