//! Tests real numbers and permutations.

use super::{draw_test, parse, rows, shrink, validate};

#[test]
fn a_real_number_is_checked_exactly() {
    let format = parse("x:-0.5..1.0 decimals 3");
    for input in ["-0.5", "0", "1", "0.25", "1.000", "-0.001", "-0.000"] {
        assert_eq!(validate(&format, input).err(), None);
    }
    for (input, fault) in [
        ("1.001", "1.001, above the bound 1.0"),
        ("-0.501", "-0.501, below the bound -0.5"),
        ("0.1234", "`0.1234`, written with more decimals than 3"),
        ("00.5", "`00.5`, written with a leading zero or sign"),
        ("-0", "`-0`, written with a leading zero or sign"),
    ] {
        assert_eq!(validate(&format, input).err(), Some(format!("line 1: x is {fault}")));
    }
    for input in [".5", "1.", "+1", "1e-1", "nan", "-", "0.1.2", "0,5", &"9".repeat(60)] {
        assert!(validate(&format, input).is_err(), "{input}");
    }
}

#[test]
fn expressions_mix_integers_and_reals() {
    let format = parse(
        "r:1..9 x:-r..r*0.5 decimals 2 y:x..9 decimals 1 where x^2 + y*y <= r*r and y != 1e-1",
    );
    for (input, is_valid) in [
        ("5 -3 4", true),
        ("5 -3.01 4", false),
        ("5 2.5 2.5", true),
        ("5 2.51 2.6", false),
        ("5 1.21 1.3", true),
        ("5 1.21 1.2", false),
        ("5 -1.29 -1.2", true),
        ("5 -1.29 -1.3", false),
        ("5 0 0.1", false),
    ] {
        assert_eq!(validate(&format, input).is_ok(), is_valid, "{input}");
    }
}

#[test]
fn the_extreme_tests_have_the_bounds_of_reals_and_both_orders_of_a_permutation() {
    let format = parse("n:2..4 x:-0.5..1 decimals 2; p[n]:permutation");
    assert_eq!(draw_test(&format, 1), "2 -0.50\n1 2\n");
    assert_eq!(draw_test(&format, 2), "4 1.00\n4 3 2 1\n");
    let valid = validate(&format, "2 1\n2 1").unwrap();
    assert_eq!(format.unreached(&valid.reached), ["n = 4", "x = -0.5"]);
}

#[test]
fn a_real_number_shrinks_to_few_decimals() {
    let format = parse("x:-100..100 decimals 6");
    for (low, high, input, simplest) in [
        (0.3, 99.0, "57.123456", "1.000000\n"),
        (0.3, 0.4, "0.387654", "0.310000\n"),
        (-99.0, -2.5, "-7.000001", "-3.000000\n"),
    ] {
        let fails = |input: &str| input.trim().parse().is_ok_and(|x: f64| low < x && x < high);
        assert_eq!(shrink(&format, input, fails), simplest);
    }
}

#[test]
fn a_broken_permutation_is_named_as_one() {
    let format = parse("n:1..9; p[n]:permutation");
    for (input, message) in [
        ("3\n1 4 2", "line 2: p[2] is 4, but p must be a permutation of 1..3"),
        ("3\n2 1 2", "line 2: p[3] is 2, like p[1], but p must be a permutation"),
    ] {
        assert_eq!(validate(&format, input).err().as_deref(), Some(message));
    }
}

#[test]
fn a_permutation_shrinks_towards_ascending_order() {
    let format = parse("n:1..9; p[n]:permutation");
    let fails = |input: &str| rows(input)[1].len() >= 4 && !rows(input)[1].is_sorted();
    let one_inversion = ["4\n1 2 4 3\n", "4\n1 3 2 4\n", "4\n2 1 3 4\n"];
    assert!(one_inversion.contains(&shrink(&format, "7\n7 6 5 4 3 2 1\n", fails).as_str()));
}
