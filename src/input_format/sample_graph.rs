//! Chooses the edges of a random graph, in linear time even if nearly every pair must be joined.
//!
//! The graph is built on vertices counted from 0, and numbered at the end. It starts as a tree or a
//! part of one, to which further edges are added in some pattern. Every edge of an acyclic graph leads
//! from a lower vertex to a higher one until then.
//!
//! A seed must always give the same input, so the calls to `Random` must keep their number and
//! their order.

use std::collections::HashSet;

use super::declaration::{Bounds, GraphProperties};
use super::random::Random;
use super::sample::Sampler;
use super::size::InputSize;

/// Where the edges go that are not part of the tree.
#[derive(Clone, Copy)]
enum Pattern {
    Uniform,
    /// Between vertices that are close, which leaves long paths and makes many short cycles.
    Local,
    /// Between even and odd levels of the tree, which makes no odd cycle.
    Bipartite,
    /// Among as few vertices as possible, which leaves the rest as a tail of bridges.
    Clique,
    /// At one vertex.
    Hub,
    /// Within the first or the second half of the vertices.
    Halves,
}

const PATTERNS: [Pattern; 8] = {
    use Pattern::{Bipartite, Clique, Halves, Hub, Local, Uniform};
    [Uniform, Uniform, Uniform, Local, Bipartite, Clique, Hub, Halves]
};

/// Returns the edges of a graph, with its vertices counted from 1. `properties` must allow the two
/// counts.
pub fn sample_graph(
    sampler: &mut Sampler,
    properties: GraphProperties,
    vertex_count: usize,
    edge_count: usize,
) -> Vec<(usize, usize)> {
    if edge_count == 0 {
        return Vec::new();
    }
    let mut builder = GraphBuilder {
        random: sampler.random,
        properties,
        // The edges cannot use more vertices than this, and the rest should take no time.
        vertex_count: vertex_count.min(2 * edge_count),
        edge_count,
        edges: Vec::with_capacity(edge_count),
        taken: HashSet::with_capacity(if properties.simple { edge_count } else { 0 }),
        is_odd_level: Vec::new(),
    };
    builder.add_tree(sampler.size.highest);
    builder.add_in_pattern();
    builder.fill();
    let GraphBuilder { mut edges, vertex_count: used_count, .. } = builder;

    let random = &mut *sampler.random;
    let is_shuffled = !random.one_in(3);
    let mut labels: Vec<usize> = (1..=used_count).collect();
    if is_shuffled {
        let all_vertices = Bounds { low: 1, high: vertex_count as i128 };
        if used_count < vertex_count {
            let size = InputSize::up_to(InputSize::ANY, InputSize::ANY);
            let chosen = Sampler { random, size }.distinct_sequence(used_count, all_vertices);
            labels = chosen.into_iter().map(|label| label as usize).collect();
        }
        random.shuffle(&mut labels);
        random.shuffle(&mut edges);
    } else {
        // Many programs start at the first vertex and end at the last.
        labels[used_count - 1] = vertex_count;
    }
    for (from, to) in &mut edges {
        (*from, *to) = (labels[*from], labels[*to]);
        if is_shuffled && !properties.directed && random.one_in(2) {
            std::mem::swap(from, to);
        }
    }
    edges
}

struct GraphBuilder<'a> {
    random: &'a mut Random,
    properties: GraphProperties,
    vertex_count: usize,
    /// How many edges the graph must have in the end.
    edge_count: usize,
    edges: Vec<(usize, usize)>,
    /// The edges so far, if the graph is simple.
    taken: HashSet<(u32, u32)>,
    /// Whether each vertex is an odd number of edges from the root of the tree.
    is_odd_level: Vec<bool>,
}

impl GraphBuilder<'_> {
    fn missing_edges(&self) -> usize {
        self.edge_count - self.edges.len()
    }

    /// Returns whether an edge may lead from a higher vertex to a lower one.
    fn allows_backward_edges(&self) -> bool {
        self.properties.directed && !self.properties.acyclic
    }

    /// Adds an edge, unless the graph is complete or its properties forbid the edge.
    fn try_edge(&mut self, from: usize, to: usize) {
        if self.missing_edges() == 0 || (from == to && !self.properties.allows_loops()) {
            return;
        }
        let (from, to) =
            if self.allows_backward_edges() { (from, to) } else { (from.min(to), from.max(to)) };
        if !self.properties.simple || self.taken.insert((from as u32, to as u32)) {
            self.edges.push((from, to));
        }
    }

    /// Adds a spanning tree if the graph must be connected, and otherwise some part of one. The tree of
    /// the largest input is a path, which is the hardest on recursion.
    fn add_tree(&mut self, is_largest: bool) {
        let count = self.vertex_count;
        let shape = if is_largest { 0 } else { self.random.below(7) };
        let mut tree = Vec::with_capacity(count);
        self.is_odd_level.push(false);
        for child in 1..count {
            let parent = match shape {
                0 | 1 => child - 1,
                2 => 0,
                3 => child - 1 - self.random.below(child.min(3)),
                _ => self.random.below(child),
            };
            self.is_odd_level.push(!self.is_odd_level[parent]);
            tree.push((parent, child));
        }

        let most = tree.len().min(self.edge_count);
        let must_keep_most = self.properties.connected || self.properties.is_forest() || is_largest;
        let kept = match self.random.below(3) {
            _ if must_keep_most => most,
            0 => most,
            1 => 0,
            _ => self.random.below(most + 1),
        };
        // The first edges of the tree form one component, and a random choice of them many.
        let is_scattered = !is_largest && kept < tree.len() && self.random.one_in(2);
        if is_scattered {
            self.random.shuffle(&mut tree);
        }
        // Otherwise every vertex of a directed tree can be reached from its root.
        let has_mixed_directions = self.properties.directed && !is_largest && self.random.one_in(3);
        for &(parent, child) in &tree[..kept] {
            if has_mixed_directions && self.random.one_in(2) {
                self.try_edge(child, parent);
            } else {
                self.try_edge(parent, child);
            }
        }
        // This closes the path to one long cycle.
        if shape == 0 && !self.properties.acyclic {
            self.try_edge(kept, 0);
        }
    }

    /// Adds edges in one pattern. The attempts are limited, since the pattern may not hold enough.
    fn add_in_pattern(&mut self) {
        let pattern = PATTERNS[self.random.below(PATTERNS.len())];
        // A directed graph whose edges all lead forward has few cycles or none.
        let leads_forward = self.random.one_in(3);
        let has_oddities = !self.properties.simple && self.random.one_in(2);
        let count = self.vertex_count;
        let clique_size = ((2 * self.missing_edges()).isqrt() + 2).min(count);
        let max_span = 2 + 2 * self.edge_count / count;
        for _ in 0..3 * self.missing_edges() {
            if self.missing_edges() == 0 {
                return;
            }
            let random = &mut *self.random;
            let (first, second) = (random.below(count), random.below(count));
            let (mut from, mut to) = match pattern {
                Pattern::Bipartite if self.is_odd_level[first] == self.is_odd_level[second] => {
                    continue;
                }
                Pattern::Uniform | Pattern::Bipartite => (first, second),
                Pattern::Local => (first, (first + 1 + random.below(max_span)).min(count - 1)),
                Pattern::Clique => (first % clique_size, second % clique_size),
                Pattern::Hub => (0, second),
                Pattern::Halves if (first < count / 2) != (second < count / 2) => continue,
                Pattern::Halves => (first, second),
            };
            // Loops and repeated edges would hardly ever come up by chance in a large graph.
            if has_oddities && random.one_in(4) {
                let earlier = self.edges.get(random.below(self.edges.len() + 1));
                (from, to) = earlier.copied().filter(|_| random.one_in(2)).unwrap_or((from, from));
            }
            let is_reversed = if leads_forward { from > to } else { random.one_in(2) };
            if is_reversed {
                (from, to) = (to, from);
            }
            self.try_edge(from, to);
        }
    }

    /// Adds uniformly random edges until there are enough.
    fn fill(&mut self) {
        let count = self.vertex_count;
        let is_dense =
            self.properties.edge_counts(count as i128).high <= 2 * self.edge_count as i128;
        if is_dense && self.missing_edges() > 0 {
            // Random pairs would be taken too often, so every pair is tried once.
            let mut pairs: Vec<(u32, u32)> = Vec::new();
            for to in 0..count as u32 {
                let from_end = if self.allows_backward_edges() { count as u32 } else { to };
                pairs.extend((0..from_end).map(|from| (from, to)));
            }
            self.random.shuffle(&mut pairs);
            for (from, to) in pairs {
                self.try_edge(from as usize, to as usize);
            }
        }
        while self.missing_edges() > 0 {
            let (from, to) = (self.random.below(count), self.random.below(count));
            self.try_edge(from, to);
        }
    }
}
