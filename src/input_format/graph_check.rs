//! Checks that a list of edges has the properties of its graph, in linear time.

use std::collections::HashMap;

use super::declaration::GraphProperties;
use super::union_find::UnionFind;

/// An edge and its place in the list, which is counted from 0. Vertices are counted from 1.
pub struct FaultyEdge {
    pub index: usize,
    pub from: usize,
    pub to: usize,
}

pub enum GraphFault {
    Loop(FaultyEdge),
    /// The edge is the same as the one at the index `earlier`.
    Repeated {
        edge: FaultyEdge,
        earlier: usize,
    },
    /// The edge is the last in the list of those on some cycle.
    Cycle(FaultyEdge),
    /// No path joins this vertex to the first.
    Unconnected(usize),
}

/// Is given the edges one at a time. Tables are indexed by a vertex's id, which is the vertex itself
/// unless the graph has more vertices than its edges can use.
pub struct GraphCheck {
    properties: GraphProperties,
    vertex_count: usize,
    id_count: usize,
    /// The id of each vertex that has occurred, if ids differ from vertices.
    ids: Option<HashMap<usize, u32>>,
    /// It is only kept for a graph that must be connected or a forest.
    components: Option<UnionFind>,
    /// The ids of the ends of each edge. They are only kept for the checks that need all the edges.
    edges: Option<Vec<[u32; 2]>>,
    edge_count: usize,
}

impl GraphCheck {
    /// The edges must use at most `max_used_vertices` different vertices, which bounds the memory.
    /// Returns `None` if the graph is too large to check.
    pub fn new(
        properties: GraphProperties,
        vertex_count: i128,
        max_used_vertices: i128,
    ) -> Option<Self> {
        let id_count = usize::try_from(vertex_count.min(max_used_vertices)).ok();
        let id_count = id_count.filter(|&count| count < UnionFind::MAX_VERTICES)?;
        let vertex_count =
            usize::try_from(vertex_count).ok().filter(|&count| count < usize::MAX)?;
        let needs_components = properties.connected || properties.is_forest();
        let needs_edges = !properties.allows_loops() && !properties.is_forest();
        let needs_ids = id_count < vertex_count && (needs_components || needs_edges);
        Some(Self {
            properties,
            vertex_count,
            id_count,
            ids: needs_ids.then(HashMap::new),
            components: needs_components.then(|| UnionFind::new(id_count)),
            edges: needs_edges.then(Vec::new),
            edge_count: 0,
        })
    }

    /// Finds the faults that show at once: a loop, and a cycle in an undirected graph.
    pub fn add_edge(&mut self, from: usize, to: usize) -> Result<(), GraphFault> {
        let edge = FaultyEdge { index: self.edge_count, from, to };
        self.edge_count += 1;
        if from == to && self.properties.simple {
            return Err(GraphFault::Loop(edge));
        }
        let ends = [self.id_of(from), self.id_of(to)];
        if let Some(components) = &mut self.components {
            let is_joined = components.join(ends[0] as usize, ends[1] as usize);
            if !is_joined && self.properties.is_forest() {
                return Err(GraphFault::Cycle(edge));
            }
        }
        if let Some(edges) = &mut self.edges {
            edges.push(ends);
        }
        Ok(())
    }

    /// Finds the faults that need all the edges.
    pub fn finish(mut self) -> Result<(), GraphFault> {
        if let Some(edges) = &self.edges {
            let lists = EdgeLists::new(edges, self.id_count, self.properties.directed);
            if self.properties.simple
                && let Some((index, earlier)) = lists.first_repeated_edge()
            {
                return Err(GraphFault::Repeated { edge: self.faulty_edge(edges, index), earlier });
            }
            if self.properties.acyclic
                && let Some(index) = lists.last_edge_of_a_cycle()
            {
                return Err(GraphFault::Cycle(self.faulty_edge(edges, index)));
            }
        }
        if self.properties.connected
            && let Some(vertex) = self.first_unconnected_vertex()
        {
            return Err(GraphFault::Unconnected(vertex));
        }
        Ok(())
    }

    fn id_of(&mut self, vertex: usize) -> u32 {
        let Some(ids) = &mut self.ids else { return vertex as u32 };
        let next_id = ids.len() as u32 + 1;
        *ids.entry(vertex).or_insert(next_id)
    }

    fn faulty_edge(&self, edges: &[[u32; 2]], index: usize) -> FaultyEdge {
        let [from, to] = edges[index].map(|id| {
            let entry = self.ids.iter().flatten().find(|&(_, &other)| other == id);
            entry.map_or(id as usize, |(&vertex, _)| vertex)
        });
        FaultyEdge { index, from, to }
    }

    fn first_unconnected_vertex(&mut self) -> Option<usize> {
        let components = self.components.as_mut()?;
        // A vertex that no edge has used has no id, and so no root.
        let mut root_of = |vertex: usize| match &self.ids {
            Some(ids) => ids.get(&vertex).map(|&id| components.find_root(id as usize)),
            None => Some(components.find_root(vertex)),
        };
        (2..=self.vertex_count).find(|&vertex| {
            let root = root_of(vertex);
            root.is_none() || root != root_of(1)
        })
    }
}

/// The edges that leave each vertex, in the order of the input. An undirected edge leaves the lower of
/// its two ids.
struct EdgeLists {
    /// The edges of the vertex `v` are `entries[starts[v]..starts[v + 1]]`.
    starts: Vec<usize>,
    /// The index of each edge, and the vertex that it leads to.
    entries: Vec<(usize, u32)>,
}

impl EdgeLists {
    /// Sorts the edges by counting.
    fn new(edges: &[[u32; 2]], id_count: usize, directed: bool) -> Self {
        let oriented =
            |[from, to]: [u32; 2]| if directed || from < to { (from, to) } else { (to, from) };
        let mut starts = vec![0; id_count + 2];
        for &edge in edges {
            starts[oriented(edge).0 as usize] += 1;
        }
        for vertex in 1..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        // Each start is now the end of its list, and moves down as the list is filled from the back.
        let mut entries = vec![(0, 0); edges.len()];
        for (index, &edge) in edges.iter().enumerate().rev() {
            let (from, to) = oriented(edge);
            starts[from as usize] -= 1;
            entries[starts[from as usize]] = (index, to);
        }
        Self { starts, entries }
    }

    fn vertices(&self) -> std::ops::Range<usize> {
        1..self.starts.len() - 1
    }

    fn leaving(&self, vertex: usize) -> &[(usize, u32)] {
        &self.entries[self.starts[vertex]..self.starts[vertex + 1]]
    }

    /// Returns the index of the first edge that repeats an earlier one, and the index of that one.
    fn first_repeated_edge(&self) -> Option<(usize, usize)> {
        // For each vertex, this is the last vertex that was seen to have an edge to it.
        let mut last_source = vec![0; self.starts.len()];
        let mut first: Option<(usize, usize, u32)> = None;
        for from in self.vertices() {
            for &(index, to) in self.leaving(from) {
                let is_repeated = last_source[to as usize] == from as u32;
                if is_repeated && first.is_none_or(|(best, ..)| index < best) {
                    first = Some((index, from, to));
                }
                last_source[to as usize] = from as u32;
            }
        }
        let (index, from, to) = first?;
        let &(earlier, _) = self.leaving(from).iter().find(|entry| entry.1 == to)?;
        Some((index, earlier))
    }

    /// Searches depth first for a directed cycle, and returns the highest index of its edges.
    fn last_edge_of_a_cycle(&self) -> Option<usize> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            NotYet,
            OnPath,
            Done,
        }
        let mut visits = vec![Visit::NotYet; self.starts.len()];
        // Each vertex of the current path, with how many of its edges have been followed.
        let mut path: Vec<(usize, usize)> = Vec::new();
        for root in self.vertices() {
            if visits[root] == Visit::NotYet {
                visits[root] = Visit::OnPath;
                path.push((root, 0));
            }
            while let Some((vertex, followed)) = path.last_mut() {
                let Some(&(_, to)) = self.leaving(*vertex).get(*followed) else {
                    visits[*vertex] = Visit::Done;
                    path.pop();
                    continue;
                };
                *followed += 1;
                let to = to as usize;
                match visits[to] {
                    Visit::NotYet => {
                        visits[to] = Visit::OnPath;
                        path.push((to, 0));
                    }
                    Visit::OnPath => {
                        let cycle = path.iter().skip_while(|&&(vertex, _)| vertex != to);
                        return cycle
                            .map(|&(vertex, followed)| self.leaving(vertex)[followed - 1].0)
                            .max();
                    }
                    Visit::Done => {}
                }
            }
        }
        None
    }
}
