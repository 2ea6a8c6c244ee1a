//! Compares each solver with a brute force that shares no code with it, and tests the checker of
//! `queens-coverage`.

use std::collections::HashSet;

use super::Solver;
use super::coverage::checker::{CoverageVerdict, check};

fn try_solve(id: &str, input: &str) -> Result<String, String> {
    let mut output = Vec::new();
    let solver = Solver::find(id).unwrap();
    solver.solve(&mut input.as_bytes(), &mut output).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(output).unwrap())
}

fn solve(id: &str, input: &str) -> String {
    try_solve(id, input).unwrap()
}

/// Returns every arrangement in lexicographic order, by comparing each new queen with every earlier
/// one.
fn brute_force_arrangements(n: i32) -> Vec<Vec<i32>> {
    let mut arrangements: Vec<Vec<i32>> = vec![Vec::new()];
    for row in 0..n {
        let mut extended = Vec::new();
        for placed in &arrangements {
            for column in 1..=n {
                let is_attacked = (0..).zip(placed).any(|(other_row, &other_column)| {
                    other_column == column || (other_column - column).abs() == row - other_row
                });
                if !is_attacked {
                    extended.push([&placed[..], &[column]].concat());
                }
            }
        }
        arrangements = extended;
    }
    arrangements
}

fn format_arrangements(arrangements: &[Vec<i32>]) -> String {
    if arrangements.is_empty() {
        return "none\n".into();
    }
    let format_line = |columns: &Vec<i32>| format!("{columns:?}\n").replace(['[', ']', ','], "");
    arrangements.iter().map(format_line).collect()
}

#[test]
fn all_queens_agrees_with_brute_force_on_every_input() {
    for n in 1..=8 {
        let expected = format_arrangements(&brute_force_arrangements(n));
        assert_eq!(solve("all-queens", &n.to_string()), expected);
    }
}

#[test]
fn fixed_queen_agrees_with_brute_force_on_every_input() {
    for n in 1..=8 {
        let all = brute_force_arrangements(n);
        for row in 1..=n {
            for column in 1..=n {
                let mut matching = all.clone();
                matching.retain(|columns| columns[row as usize - 1] == column);
                let output = solve("fixed-queen", &format!("{n} {row} {column}"));
                assert_eq!(output, format_arrangements(&matching));
            }
        }
    }
}

#[test]
fn fixed_queen_prints_one_arrangement_on_each_line() {
    assert_eq!(solve("fixed-queen", "5 3 3"), "2 5 3 1 4\n4 1 3 5 2\n");
}

#[test]
fn checker_challenge_agrees_with_brute_force() {
    for n in 6..=12 {
        let all = brute_force_arrangements(n);
        let expected = format!("{}{}\n", format_arrangements(&all[..3]), all.len());
        assert_eq!(solve("checker-challenge", &n.to_string()), expected);
    }
}

#[test]
fn checker_challenge_finds_the_known_total_for_the_largest_board() {
    assert!(solve("checker-challenge", "13").ends_with("\n73712\n"));
}

type MazeCell = (i32, i32);

fn brute_force_routes(open: &HashSet<MazeCell>, start: MazeCell, finish: MazeCell) -> usize {
    let mut count = 0;
    let mut routes_to_extend = vec![vec![start]];
    while let Some(route) = routes_to_extend.pop() {
        let (x, y) = *route.last().unwrap();
        for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
            if open.contains(&next) && !route.contains(&next) {
                if next == finish {
                    count += 1;
                }
                routes_to_extend.push([&route[..], &[next]].concat());
            }
        }
    }
    count
}

#[test]
fn maze_agrees_with_brute_force_on_random_boards() {
    // A linear congruential generator gives the same boards on every run.
    let mut state = 7u64;
    let mut random_below = |bound: i32| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as i32 % bound
    };
    for _ in 0..600 {
        let rows = random_below(5) + 1;
        let columns = random_below(5) + 1;
        // The smaller of two numbers favours boards with few obstacles, which have more routes.
        let max_obstacles = random_below(rows * columns).min(random_below(rows * columns));
        let mut random_cell = || (random_below(rows) + 1, random_below(columns) + 1);
        let start = random_cell();
        let finish = random_cell();
        let obstacles: Vec<MazeCell> =
            (0..max_obstacles).map(|_| random_cell()).filter(|&cell| cell != start).collect();

        let mut input = format!("{rows} {columns} {}\n", obstacles.len());
        for (x, y) in [start, finish].iter().chain(&obstacles) {
            input += &format!("{x} {y}\n");
        }
        let cells = (1..=rows).flat_map(|x| (1..=columns).map(move |y| (x, y)));
        let open = cells.filter(|cell| !obstacles.contains(cell)).collect();
        let expected = brute_force_routes(&open, start, finish);
        assert_eq!(solve("maze", &input), format!("{expected}\n"), "{input}");
    }
}

#[test]
fn maze_finds_the_known_total_for_the_largest_empty_board() {
    assert_eq!(solve("maze", "5 5 0\n1 1 5 5"), "8512\n");
}

/// A set of up to 256 cells, with one bit for each. The cells are numbered row by row.
type CellSet = [u64; 4];

/// Returns the cells of an n by n board that are protected by a queen on cell number `queen`.
fn protected_by(queen: usize, n: usize) -> CellSet {
    let mut protected = [0; 4];
    for cell in 0..n * n {
        let row_distance = (cell / n).abs_diff(queen / n);
        let column_distance = (cell % n).abs_diff(queen % n);
        if row_distance == 0 || column_distance == 0 || row_distance == column_distance {
            protected[cell / 64] |= 1 << (cell % 64);
        }
    }
    protected
}

/// Returns the size of the largest union of `covered` with any `k` of the `candidates`.
fn largest_union(candidates: &[CellSet], k: usize, covered: CellSet) -> u32 {
    if k == 0 {
        return covered.iter().map(|word| word.count_ones()).sum();
    }
    let mut largest = 0;
    for (index, candidate) in candidates.iter().enumerate() {
        let union = std::array::from_fn(|word| covered[word] | candidate[word]);
        largest = largest.max(largest_union(&candidates[index + 1..], k - 1, union));
    }
    largest
}

/// Returns the most cells that k queens can protect, by trying every set of k cells.
fn brute_force_coverage(n: usize, k: usize) -> u32 {
    let candidates: Vec<CellSet> = (0..n * n).map(|queen| protected_by(queen, n)).collect();
    largest_union(&candidates, k, [0; 4])
}

fn check_coverage(input: &str, output: &str, answer: &str) -> CoverageVerdict {
    check(&mut input.as_bytes(), &mut output.as_bytes(), &mut answer.as_bytes()).unwrap()
}

#[test]
fn coverage_agrees_with_brute_force_where_that_is_feasible() {
    for n in 1..=16usize {
        let max_queens = match n {
            ..=10 => n.div_ceil(2),
            11..=14 => 4,
            _ => 3,
        };
        for k in 1..=max_queens {
            let input = format!("{n} {k}");
            let optimum = brute_force_coverage(n, k).to_string();
            let output = solve("queens-coverage", &input);
            assert_eq!(
                check_coverage(&input, &output, &optimum),
                CoverageVerdict::Optimal,
                "{input}"
            );
        }
    }
}

#[test]
fn coverage_reaches_the_published_optima_for_non_attacking_queens() {
    // These are from OEIS A376732. Our queens may attack each other, so they are lower bounds.
    let published: [(usize, &[u32]); 3] = [
        (8, &[28, 44, 55, 62]),
        (12, &[44, 76, 101, 120, 134, 142]),
        (16, &[60, 108, 149, 184, 212, 231, 242, 251]),
    ];
    for (n, lower_bounds) in published {
        for (k, lower_bound) in (1..).zip(lower_bounds) {
            let output = solve("queens-coverage", &format!("{n} {k}"));
            let found: u32 = output.lines().next().unwrap().parse().unwrap();
            assert!(found >= *lower_bound, "n={n} k={k}: {found} < {lower_bound}");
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
        let CoverageVerdict::WrongAnswer { reason, .. } = check_coverage("4 2", output, "16")
        else {
            panic!("{output}")
        };
        assert_eq!(reason, expected);
    }
}

#[test]
fn an_optimal_placement_is_accepted_in_any_order_and_layout() {
    assert_eq!(check_coverage("4 2", "16 3 3\r\n1 1", "16"), CoverageVerdict::Optimal);
}

#[test]
fn a_wrong_or_malformed_stored_answer_is_a_judge_error() {
    for answer in ["15", "many"] {
        let verdict = check_coverage("4 2", "16\n1 1\n3 3", answer);
        assert!(matches!(verdict, CoverageVerdict::JudgeError(_)), "{answer}");
    }
}

#[test]
fn a_suboptimal_placement_is_drawn() {
    let CoverageVerdict::WrongAnswer { picture, .. } = check_coverage("3 1", "7\n1 1", "9") else {
        panic!()
    };
    assert_eq!(picture, ["Q . .    Q queen, x unprotected", ". . x", ". x ."]);
}
