//! Removes vertices and edges from a graph for the shrinker, so that it keeps its properties.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::declaration::{Declaration, FieldType, FormatStatement, GraphProperties};
use super::union_find::UnionFind;
use super::value::GraphValue;

/// Which size of a `graph` a field gives.
#[derive(Clone, Copy, PartialEq)]
pub enum GraphSize {
    Vertices,
    Edges,
}

/// Returns the size that each field gives, if any. One that gives both counts as giving the vertices.
pub fn graph_sizes(declaration: &Declaration) -> Vec<Option<GraphSize>> {
    let mut sizes = vec![None; declaration.fields.len()];
    for statement in declaration.all_statements() {
        if let FormatStatement::Graph(graph) = statement
            && let Some(edges) = &graph.edges
        {
            for field in edges.used_fields() {
                sizes[field].get_or_insert(GraphSize::Edges);
            }
            for field in graph.vertices.used_fields() {
                sizes[field] = Some(GraphSize::Vertices);
            }
        }
    }
    for (size, field) in sizes.iter_mut().zip(&declaration.fields) {
        size.take_if(|_| !matches!(field.field_type, FieldType::Number(_)));
    }
    sizes
}

/// Removes the vertices `removed`, and renumbers those after them.
///
/// Each is merged into a neighbour, which contracts the edge between them. If `keeps_edges`, its other
/// edges move to that neighbour, so that a path or a cycle through it becomes shorter. If not, they
/// are dropped, except for those that a connected graph needs. Contracting may make a directed cycle.
pub fn remove_vertices(
    graph: &mut GraphValue,
    properties: GraphProperties,
    removed: Range<usize>,
    keeps_edges: bool,
) {
    let mut merged_into = HashMap::new();
    graph.edges.retain(|edge| {
        let from = representative(&mut merged_into, edge.from);
        let to = representative(&mut merged_into, edge.to);
        let (old, new) = if removed.contains(&from) { (from, to) } else { (to, from) };
        let is_contracted = old != new && removed.contains(&old);
        if is_contracted {
            merged_into.insert(old, new);
        }
        !is_contracted
    });
    // A component that was removed as a whole had no neighbour to merge into.
    graph.edges.retain(|edge| !removed.contains(&representative(&mut merged_into, edge.from)));
    graph.vertex_count -= removed.len();

    let mut seen = HashSet::new();
    let mut is_kept = Vec::new();
    for edge in &mut graph.edges {
        let has_moved = removed.contains(&edge.from) || removed.contains(&edge.to);
        for vertex in [&mut edge.from, &mut edge.to] {
            let merged = representative(&mut merged_into, *vertex);
            *vertex = if merged >= removed.end { merged - removed.len() } else { merged };
        }
        let (from, to) = (edge.from, edge.to);
        let key = if properties.directed { (from, to) } else { (from.min(to), from.max(to)) };
        is_kept.push(
            (keeps_edges || !has_moved)
                && (from != to || properties.allows_loops())
                && (!properties.simple || seen.insert(key)),
        );
    }
    if properties.connected {
        let (kept, dropped): (Vec<usize>, Vec<usize>) =
            (0..is_kept.len()).partition(|&index| is_kept[index]);
        for index in spanning_tree(graph, kept.into_iter().chain(dropped)) {
            is_kept[index] = true;
        }
    }
    retain_edges(graph, is_kept);
}

/// Returns the vertex that `vertex` has been merged into, and shortens the way there for the next time.
fn representative(merged_into: &mut HashMap<usize, usize>, mut vertex: usize) -> usize {
    while let Some(&next) = merged_into.get(&vertex) {
        let after_next = merged_into.get(&next).copied().unwrap_or(next);
        merged_into.insert(vertex, after_next);
        vertex = after_next;
    }
    vertex
}

/// Removes `count` edges from the index `start` on. An edge that a connected graph needs is passed
/// over for a later one. Returns `None` if too few can be removed.
pub fn remove_edges(
    graph: &mut GraphValue,
    properties: GraphProperties,
    start: usize,
    count: usize,
) -> Option<()> {
    let order = (start..graph.edges.len()).chain(0..start);
    let mut is_needed = vec![false; graph.edges.len()];
    if properties.connected {
        for index in spanning_tree(graph, order.clone().rev()) {
            is_needed[index] = true;
        }
    }
    let mut is_kept = vec![true; graph.edges.len()];
    let mut removable = order.filter(|&index| !is_needed[index]);
    for _ in 0..count {
        is_kept[removable.next()?] = false;
    }
    retain_edges(graph, is_kept);
    Some(())
}

/// Returns the indices of the edges of a spanning tree, which prefers the edges that come first in
/// `order`.
fn spanning_tree(graph: &GraphValue, order: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut components = UnionFind::new(graph.vertex_count);
    order.filter(|&index| components.join(graph.edges[index].from, graph.edges[index].to)).collect()
}

fn retain_edges(graph: &mut GraphValue, is_kept: Vec<bool>) {
    let mut is_kept = is_kept.into_iter();
    graph.edges.retain(|_| is_kept.next() == Some(true));
}

/// The ways to write a graph of the same size so that it is easier to read.
pub const TIDYING_STEPS: [fn(&mut GraphValue); 3] =
    [renumber_by_first_use, put_lower_vertex_first, sort_edges];

fn renumber_by_first_use(graph: &mut GraphValue) {
    let mut numbers = HashMap::new();
    for edge in &mut graph.edges {
        for vertex in [&mut edge.from, &mut edge.to] {
            let next_number = numbers.len() + 1;
            *vertex = *numbers.entry(*vertex).or_insert(next_number);
        }
    }
}

fn put_lower_vertex_first(graph: &mut GraphValue) {
    for edge in &mut graph.edges {
        (edge.from, edge.to) = (edge.from.min(edge.to), edge.from.max(edge.to));
    }
}

fn sort_edges(graph: &mut GraphValue) {
    graph.edges.sort_by_key(|edge| (edge.from, edge.to));
}
