//! The union-find that finds islands. The twin of `shaders/common/union_find.wgsl`.

/// A forest with a tree for each island. A body's parent has a lower index, and a root is its own
/// parent. So the root is the island's lowest body, as on the GPU.
pub struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Each body starts as an island of its own.
    pub fn new(body_count: usize) -> Self {
        Self { parents: (0..body_count as u32).collect() }
    }

    /// Halves the path on the way up, which keeps the trees shallow.
    pub fn find_root(&mut self, mut body: usize) -> usize {
        while self.parents[body] as usize != body {
            self.parents[body] = self.parents[self.parents[body] as usize];
            body = self.parents[body] as usize;
        }
        body
    }

    pub fn union(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find_root(a), self.find_root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }
}
