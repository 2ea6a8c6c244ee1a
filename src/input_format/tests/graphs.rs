//! Tests graphs and trees, partly against plain implementations of their properties.

use super::{Random, draw_test, parse, rows, shrink, validate};

const WORDS: [&str; 4] = ["simple", "connected", "directed", "acyclic"];

type Edges = Vec<(usize, usize)>;

/// Returns each of the 16 combinations of the words.
fn all_kinds() -> impl Iterator<Item = String> {
    (0..16).map(|set| {
        (0..4).filter(|bit| set >> bit & 1 == 1).map(|bit| WORDS[bit]).collect::<Vec<_>>().join(" ")
    })
}

/// Returns the vertex count and the edges of an input whose first line starts with `n`.
fn graph_of(input: &str) -> (usize, Edges) {
    let rows = rows(input);
    (rows[0][0] as usize, rows[1..].iter().map(|row| (row[0] as usize, row[1] as usize)).collect())
}

fn has_path(edges: &[(usize, usize)], directed: bool, start: usize, end: usize) -> bool {
    let mut reached = vec![start];
    let mut next = 0;
    while let Some(&vertex) = reached.get(next) {
        for &(from, to) in edges {
            if from == vertex && !reached.contains(&to) {
                reached.push(to);
            } else if !directed && to == vertex && !reached.contains(&from) {
                reached.push(from);
            }
        }
        next += 1;
    }
    reached.contains(&end)
}

fn has_cycle(edges: &[(usize, usize)], directed: bool) -> bool {
    edges
        .iter()
        .enumerate()
        .any(|(index, &(from, to))| has_path(&edges[..index], directed, to, from))
}

fn is_of_kind(kind: &str, vertices: usize, edges: &[(usize, usize)]) -> bool {
    let [simple, connected, directed, acyclic] = WORDS.map(|word| kind.contains(word));
    let is_simple = edges.iter().enumerate().all(|(index, &(from, to))| {
        let earlier = &edges[..index];
        from != to && !earlier.contains(&(from, to)) && (directed || !earlier.contains(&(to, from)))
    });
    (!simple || is_simple)
        && (!connected || (2..=vertices).all(|vertex| has_path(edges, false, 1, vertex)))
        && !(acyclic && has_cycle(edges, directed))
}

#[test]
fn validation_agrees_with_the_definitions() {
    let random = &mut Random::new(1, 1);
    for kind in all_kinds() {
        let format = parse(&format!("n:1..99 m:0..99; graph n m {kind}"));
        for _ in 0..500 {
            let used = 1 + random.below(5);
            // Unused vertices make the validator number the others anew.
            let unused = if random.one_in(4) { 20 } else { 0 };
            let count = random.below(7);
            let mut vertex = || unused + 1 + random.below(used);
            let edges: Edges = (0..count).map(|_| (vertex(), vertex())).collect();
            let lines: String = edges.iter().map(|(from, to)| format!("{from} {to}\n")).collect();
            let input = format!("{} {count}\n{lines}", unused + used);
            assert_eq!(
                validate(&format, &input).is_ok(),
                is_of_kind(&kind, unused + used, &edges),
                "{kind}\n{input}"
            );
        }
    }
}

#[test]
fn a_fault_names_its_edge_and_its_line() {
    for (words, input, message) in [
        ("", "3 1\n1 4", "line 2: the graph has no vertex 4; its last is n = 3"),
        ("", "3 1\n0 1", "line 2: the graph has no vertex 0; its first is 1"),
        (
            "from 0",
            "3 1\n0 3",
            "line 2: the graph has no vertex 3; it has n = 3 vertices, counted from 0",
        ),
        ("w:1..9", "3 1\n1 2 10", "line 2: w is 10, above the bound 9"),
        ("simple", "3 1\n2 2", "line 2: the edge 2 2 is a loop, but the graph must be simple"),
        (
            "simple",
            "9000 4\n70 80\n1 2\n80 70\n1 2",
            "line 4: the edge 80 70 repeats that of line 2, but the graph must be simple",
        ),
        (
            "acyclic",
            "3 2\n1 2\n2 1",
            "line 3: the edge 2 1 closes a cycle, but the graph must be acyclic",
        ),
        (
            "directed acyclic from 0",
            "4 4\n1 2\n2 0\n0 1\n0 3",
            "line 4: the edge 0 1 closes a cycle, but the graph must be acyclic",
        ),
        (
            "connected",
            "4 2\n1 2\n4 1",
            "line 3: no path joins vertex 3 to vertex 1, but the graph must be connected",
        ),
        (
            "simple connected",
            "1000000000000 1000000000000\n1 2\n",
            "line 3: expected a vertex of the graph, but the input has ended",
        ),
    ] {
        let format = parse(&format!("n:1..1e18 m:0..1e18; graph n m {words}"));
        assert_eq!(validate(&format, input).err().as_deref(), Some(message));
    }
}

#[test]
fn drawn_and_shrunk_graphs_are_of_their_kind() {
    for kind in all_kinds() {
        let format = parse(&format!("n:1..9 m:0..80; graph n m {kind} w:1..9"));
        let is_right = |input: &str| {
            let (vertices, edges) = graph_of(input);
            is_of_kind(&kind, vertices, &edges)
        };
        for number in 1..100 {
            let input = draw_test(&format, number);
            assert!(is_right(&input), "{kind}\n{input}");
            assert_eq!(validate(&format, &input).err(), None);
            if number % 10 == 4 {
                let smallest = shrink(&format, &input, |candidate| {
                    assert!(is_right(candidate), "{kind}\n{candidate}");
                    true
                });
                assert_eq!(smallest, "1 0\n", "{kind}\n{input}");
            }
        }
    }
}

#[test]
fn the_extreme_tests_have_the_extreme_sizes_that_the_graph_allows() {
    for (text, smallest, largest) in [
        ("n:2..1000 m:0..2000; graph n m simple connected", "2 1", "1000 2000"),
        ("n:1..100 m:1..1e9; graph n m simple", "2 1", "100 4950"),
        ("n:1..100 m:7..1e9; graph n m simple directed", "4 7", "100 9900"),
        ("n:1..100 m:7..1e9; graph n m simple directed acyclic", "5 7", "100 4950"),
        ("n:1..1e9 m:0..500; graph n m connected", "1 0", "501 500"),
        ("n:1..1e18 m:0..500; graph n m simple", "1 0", "1000000000000000000 500"),
        ("m:5..1e9 n:1..300; graph n m acyclic", "5 6", "299 300"),
        ("n:1..50 m:n..60; graph n m simple", "3 3", "50 60"),
    ] {
        let format = parse(text);
        for (number, first_line) in [(1, smallest), (2, largest)] {
            let input = draw_test(&format, number);
            assert_eq!(input.lines().next(), Some(first_line), "{text}");
            assert_eq!(validate(&format, &input).err(), None, "{text}");
        }
    }
}

#[test]
fn a_bound_that_the_graph_rules_out_is_replaced_in_the_report() {
    let format = parse("n:2..4 m:0..100; graph n m simple connected w:1..9");
    let unreached = |input: &str| format.unreached(&validate(&format, input).unwrap().reached);
    assert_eq!(unreached("2 1\n1 2 9"), ["n = 4", "m = 6", "w = 1"]);
    assert_eq!(unreached(&draw_test(&format, 2)), ["n = 2", "m = 1", "w = 1"]);
}

#[test]
fn a_bug_that_needs_a_cycle_shrinks_to_a_triangle() {
    let fails = |input: &str| has_cycle(&graph_of(input).1, false);
    for words in ["simple", "simple connected"] {
        let format = parse(&format!("n:1..40 m:0..60; graph n m {words} w:1..1e9"));
        let ring: String = (1..=25)
            .map(|at| format!("{} {} 77\n", at * 7 % 25 + 1, (at + 1) * 7 % 25 + 1))
            .collect();
        let drawn = (1..60).map(|number| draw_test(&format, number)).filter(|input| fails(input));
        for input in drawn.chain([format!("25 25\n{ring}")]) {
            assert_eq!(shrink(&format, &input, fails), "3 3\n1 2 1\n1 3 1\n2 3 1\n", "{input}");
        }
    }
}

#[test]
fn a_directed_cycle_keeps_its_direction_as_it_shrinks() {
    let format = parse("n:1..1e9 m:0..60; graph n m simple directed");
    let fails = |input: &str| {
        let edges = graph_of(input).1;
        has_cycle(&edges, true) && edges.iter().all(|&(from, to)| !edges.contains(&(to, from)))
    };
    let input = "900000000 6\n5 70000\n123456789 5\n8 9\n70000 8\n8 44\n44 123456789\n";
    assert_eq!(shrink(&format, input, fails), "3 3\n1 2\n2 3\n3 1\n");
}

#[test]
fn edges_keep_their_fields_as_a_tree_shrinks() {
    let format = parse("n:1..9; tree n w:1..99");
    let fails = |input: &str| rows(input)[1..].iter().any(|edge| edge[2] >= 50);
    assert_eq!(shrink(&format, "5\n1 2 3\n2 3 4\n5 3 70\n4 5 6\n", fails), "2\n1 2 50\n");
}
