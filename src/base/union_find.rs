//! Disjoint sets of numbers, as a forest whose paths are halved as they are walked.

/// The caller says which root goes under which, since each has its own use for a set's root.
#[derive(Clone, Debug)]
pub struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Each number below `count` alone.
    pub fn new(count: usize) -> UnionFind {
        let count = u32::try_from(count).expect("sets are of things numbered in 32 bits");
        UnionFind {
            parents: (0..count).collect(),
        }
    }

    pub fn member_count(&self) -> usize {
        self.parents.len()
    }

    /// The member that stands for a number's set.
    #[inline]
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            self.parents[member] = self.parents[self.parents[member] as usize];
            member = self.parents[member] as usize;
        }
        member
    }

    /// Joins the sets of two roots. The second stays a root.
    #[inline]
    pub fn attach(&mut self, root: usize, under: usize) {
        self.parents[root] = under as u32;
    }
}
