//! Keeps track of which vertices of a graph are connected, with a union-find structure.

use std::collections::HashMap;

/// Disjoint sets of vertices. Each vertex starts in a set of its own.
#[derive(Default)]
pub struct UnionFind {
    /// The parent of each vertex that is not the root of its set. This is a map and not a vector,
    /// because an invalid input may claim to have a huge number of vertices.
    parents: HashMap<usize, usize>,
}

impl UnionFind {
    /// Returns the root of the set that contains `vertex`.
    pub fn find_root(&mut self, mut vertex: usize) -> usize {
        while let Some(&parent) = self.parents.get(&vertex) {
            // Halving the path makes later searches faster.
            let grandparent = self.parents.get(&parent).copied().unwrap_or(parent);
            self.parents.insert(vertex, grandparent);
            vertex = grandparent;
        }
        vertex
    }

    /// Merges two sets, which are given by their roots. `new_root` is the root of the result.
    pub fn merge_into(&mut self, old_root: usize, new_root: usize) {
        self.parents.insert(old_root, new_root);
    }
}
