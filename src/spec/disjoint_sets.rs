//! Union-find.

pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// Adds a member in a set by itself.
    pub fn add(&mut self) -> usize {
        self.0.push(self.0.len() as u32);
        self.0.len() - 1
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// Puts the set of `member` into that of `target`. Returns false if they were one already.
    pub fn merge(&mut self, member: usize, target: usize) -> bool {
        let (member, target) = (self.find(member), self.find(target));
        self.0[member] = target as u32;
        member != target
    }
}
