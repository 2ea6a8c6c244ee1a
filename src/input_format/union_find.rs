//! Keeps track of which vertices of a graph are connected, with a union-find structure.

/// Disjoint sets of vertices, which are counted from 1. Each vertex starts in a set of its own.
pub struct UnionFind {
    /// The parent of each vertex, or 0 for the root of a set.
    parents: Vec<u32>,
}

impl UnionFind {
    pub const MAX_VERTICES: usize = u32::MAX as usize;

    /// `vertex_count` must be at most `MAX_VERTICES`.
    pub fn new(vertex_count: usize) -> Self {
        Self { parents: vec![0; vertex_count + 1] }
    }

    /// Returns the root of the set that contains `vertex`.
    pub fn find_root(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] != 0 {
            // Halving the path makes later searches faster.
            let grandparent = self.parents[self.parents[vertex] as usize];
            if grandparent != 0 {
                self.parents[vertex] = grandparent;
            }
            vertex = self.parents[vertex] as usize;
        }
        vertex
    }

    /// Merges the sets of two vertices, and returns whether they were different sets.
    pub fn join(&mut self, first: usize, second: usize) -> bool {
        let (first_root, second_root) = (self.find_root(first), self.find_root(second));
        if first_root != second_root {
            self.parents[first_root] = second_root as u32;
        }
        first_root != second_root
    }
}
