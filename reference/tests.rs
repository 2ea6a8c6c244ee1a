//! Each solver against a brute force that shares no code with it.

use std::collections::HashSet;

use super::Solver;
use super::coverage::checker::{Finding, check};

fn try_solve(id: &str, input: &str) -> Result<String, String> {
    let mut output = Vec::new();
    let solver = Solver::find(id).unwrap();
    solver.solve(&mut input.as_bytes(), &mut output).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(output).unwrap())
}

fn solve(id: &str, input: &str) -> String {
    try_solve(id, input).unwrap()
}

/// Arrangements in lexicographic order, by comparing each new queen with every earlier one.
fn plain_arrangements(n: i32) -> Vec<Vec<i32>> {
    (0..n).fold(vec![vec![]], |partial: Vec<Vec<i32>>, row| {
        let safe = |placed: &[i32], column: i32| {
            (0..)
                .zip(placed)
                .all(|(above, &other)| other != column && (other - column).abs() != row - above)
        };
        partial
            .iter()
            .flat_map(|placed| (1..=n).map(move |column| (placed, column)))
            .filter(|(placed, column)| safe(placed, *column))
            .map(|(placed, column)| [&placed[..], &[column]].concat())
            .collect()
    })
}

fn listing(arrangements: &[Vec<i32>]) -> String {
    let line = |columns: &Vec<i32>| format!("{columns:?}\n").replace(['[', ']', ','], "");
    if arrangements.is_empty() { "none\n".into() } else { arrangements.iter().map(line).collect() }
}

#[test]
fn all_queens_and_fixed_queen_agree_with_brute_force_on_every_input() {
    for n in 1..=8 {
        let all = plain_arrangements(n);
        assert_eq!(solve("all-queens", &n.to_string()), listing(&all));
        for (r, c) in (1..=n).flat_map(|r| (1..=n).map(move |c| (r, c))) {
            let fixed: Vec<_> = all.iter().filter(|a| a[r as usize - 1] == c).cloned().collect();
            assert_eq!(solve("fixed-queen", &format!("{n} {r} {c}")), listing(&fixed));
        }
    }
    assert_eq!(solve("fixed-queen", "5 3 3"), "2 5 3 1 4\n4 1 3 5 2\n");
}

#[test]
fn checker_challenge_agrees_with_brute_force() {
    for n in 6..=12 {
        let all = plain_arrangements(n);
        let expected = format!("{}{}\n", listing(&all[..3]), all.len());
        assert_eq!(solve("checker-challenge", &n.to_string()), expected);
    }
    assert!(solve("checker-challenge", "13").ends_with("\n73712\n"));
}

type Point = (i32, i32);

fn plain_routes(open: &HashSet<Point>, start: Point, finish: Point) -> usize {
    let (mut routes, mut unfinished) = (0, vec![vec![start]]);
    while let Some(route) = unfinished.pop() {
        let (x, y) = *route.last().unwrap();
        for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
            if open.contains(&next) && !route.contains(&next) {
                routes += usize::from(next == finish);
                unfinished.push([&route[..], &[next]].concat());
            }
        }
    }
    routes
}

#[test]
fn maze_agrees_with_brute_force_on_drawn_boards() {
    let mut state = 7u64;
    let mut draw = |below: i32| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as i32 % below
    };
    for _ in 0..600 {
        let (n, m) = (draw(5) + 1, draw(5) + 1);
        let count = draw(n * m).min(draw(n * m));
        let mut cell = || (draw(n) + 1, draw(m) + 1);
        let (start, finish) = (cell(), cell());
        let obstacles: Vec<Point> = (0..count).map(|_| cell()).filter(|&at| at != start).collect();
        let cells = (1..=n).flat_map(|x| (1..=m).map(move |y| (x, y)));
        let open = cells.filter(|cell| !obstacles.contains(cell)).collect();
        let points = [start, finish].into_iter().chain(obstacles.iter().copied());
        let points: String = points.map(|(x, y)| format!("{x} {y}\n")).collect();
        let input = format!("{n} {m} {}\n{points}", obstacles.len());
        assert_eq!(
            solve("maze", &input),
            format!("{}\n", plain_routes(&open, start, finish)),
            "{input}"
        );
    }
    assert_eq!(solve("maze", "5 5 0\n1 1 5 5"), "8512\n");
}

/// The best coverage over every set of k cells.
fn plain_coverage(n: usize, k: usize) -> u32 {
    fn best(reach: &[[u64; 4]], k: usize, covered: [u64; 4]) -> u32 {
        if k == 0 {
            return covered.iter().map(|word| word.count_ones()).sum();
        }
        let with = |first: usize| std::array::from_fn(|word| covered[word] | reach[first][word]);
        (0..reach.len())
            .map(|first| best(&reach[first + 1..], k - 1, with(first)))
            .max()
            .unwrap_or(0)
    }
    let reach = |queen: usize| {
        let (r, c) = (queen / n, queen % n);
        let mut words = [0u64; 4];
        for cell in 0..n * n {
            let (x, y) = (cell / n, cell % n);
            words[cell / 64] |=
                u64::from(x == r || y == c || x + y == r + c || x + c == y + r) << (cell % 64);
        }
        words
    };
    best(&(0..n * n).map(reach).collect::<Vec<_>>(), k, [0; 4])
}

fn finding(input: &str, output: &str, answer: &str) -> Finding {
    check(&mut input.as_bytes(), &mut output.as_bytes(), &mut answer.as_bytes()).unwrap()
}

#[test]
fn coverage_agrees_with_brute_force_where_that_is_feasible() {
    for n in 1..=16usize {
        let most_queens = match n {
            ..=10 => n.div_ceil(2),
            11..=14 => 4,
            _ => 3,
        };
        for k in 1..=most_queens {
            let (input, optimum) = (format!("{n} {k}"), plain_coverage(n, k).to_string());
            let output = solve("queens-coverage", &input);
            assert_eq!(finding(&input, &output, &optimum), Finding::Optimal, "{input}");
        }
    }
}

#[test]
fn coverage_reaches_the_published_optima_for_non_attacking_queens() {
    let published: [(usize, &[u32]); 3] = [
        (8, &[28, 44, 55, 62]),
        (12, &[44, 76, 101, 120, 134, 142]),
        (16, &[60, 108, 149, 184, 212, 231, 242, 251]),
    ];
    for (n, floors) in published {
        for (k, floor) in (1..).zip(floors) {
            let output = solve("queens-coverage", &format!("{n} {k}"));
            let found: u32 = output.lines().next().unwrap().parse().unwrap();
            assert!(found >= *floor, "n={n} k={k}: {found} < {floor}");
        }
    }
}

#[test]
fn input_outside_the_constraints_is_rejected_with_its_cause() {
    for (id, input, cause) in [
        ("all-queens", "9", "n is 9, outside 1..8"),
        ("all-queens", "", "n is missing"),
        ("all-queens", "4 4", "extra token `4`"),
        ("all-queens", "four", "`four`, not an integer"),
        ("fixed-queen", "4 5 1", "r is 5, outside 1..4"),
        ("fixed-queen", "4 1 -1", "c is -1, outside 1..4"),
        ("checker-challenge", "5", "outside 6..13"),
        ("maze", "2 2 4\n1 1 2 2", "T is 4, outside 0..3"),
        ("maze", "2 2 1\n1 1 2 2\n1 1", "obstacle 1 is on the start"),
        ("maze", "2 3 1\n1 1 2 2\n3 1", "x of obstacle 1 is 3"),
        ("queens-coverage", "6 4", "k is 4, outside 1..3"),
        ("queens-coverage", "99999999999999999999999999999 1", "outside 1..16"),
    ] {
        let error = try_solve(id, input).unwrap_err();
        assert!(error.contains(cause), "{id} {input:?}: {error}");
    }
}

#[test]
fn each_coverage_failure_has_its_own_message() {
    for (output, expected) in [
        ("", "the number of protected cells is missing"),
        ("16\n2 2", "the row of queen 2 is missing"),
        ("16\n2 2\n3 x", "the column of queen 2 is `x`, not an integer"),
        ("16\n2 2\n5 1", "the row of queen 2 is 5, outside 1..4"),
        ("16\n2 2\n2 2", "queens 1 and 2 are both on row 2, column 2"),
        ("16\n1 1\n3 3\n0", "extra token `0` after the last number"),
        ("15\n1 1\n3 3", "the output claims 15 cells, but its queens protect 16"),
        ("14\n1 1\n1 2", "the queens protect 14 cells, but 16 are possible"),
    ] {
        let Finding::Wrong { reason, .. } = finding("4 2", output, "16") else {
            panic!("{output}")
        };
        assert_eq!(reason, expected);
    }
    assert_eq!(finding("4 2", "16 3 3\r\n1 1", "16"), Finding::Optimal);
    assert!(matches!(finding("4 2", "16\n1 1\n3 3", "15"), Finding::JuryWrong(_)));
    assert!(matches!(finding("4 2", "16\n1 1\n3 3", "many"), Finding::JuryWrong(_)));
}

#[test]
fn a_suboptimal_placement_is_drawn() {
    let Finding::Wrong { picture, .. } = finding("3 1", "7\n1 1", "9") else { panic!() };
    assert_eq!(picture, ["Q . .    Q queen, x unprotected", ". . x", ". x ."]);
}
