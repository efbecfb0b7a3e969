//! A way down a tree of orbital branches, and whether a set of options is the first of its class to
//! be met in that tree.
//!
//! A branch on an orbit first *takes* one member, which leaves the subgroup that keeps it in place.
//! Then it *skips* the whole orbit, which leaves the group as it was. Every class of solutions has
//! a member in that tree, but may have several. The test of a set follows all its images down the
//! path. One that would have left it by an earlier branch, or ends it with smaller options, comes
//! first. One that ends it as the set itself shows a symmetry of the set, which saves trying
//! others.

use std::sync::Arc;

use quadrille_base::{Budget, StopReason};

use super::{Orbits, SchreierTree};

#[derive(Debug)]
pub struct OrbitalPath {
    /// The base of each is an option taken.
    levels: Vec<Arc<SchreierTree>>,
    /// The options skipped, in order.
    pub skipped: Vec<u32>,
    /// Per option: how many had been taken when it was skipped, if it was.
    skipped_at: Vec<Option<u32>>,
}

impl OrbitalPath {
    pub fn new(option_count: usize) -> OrbitalPath {
        OrbitalPath {
            levels: Vec::new(),
            skipped: Vec::new(),
            skipped_at: vec![None; option_count],
        }
    }

    pub fn taken(&self) -> impl Iterator<Item = u32> {
        self.levels.iter().map(|level| level.base())
    }

    /// Takes a level's base.
    pub fn take(&mut self, level: Arc<SchreierTree>) {
        self.levels.push(level);
    }

    /// Goes back to the last option taken, and skips its orbit instead. Returns the orbit's level.
    pub fn turn(&mut self) -> Option<Arc<SchreierTree>> {
        let depth = Some(self.levels.len() as u32);
        let level = self.levels.pop()?;
        while let Some(option) = self
            .skipped
            .pop_if(|option| self.skipped_at[*option as usize] == depth)
        {
            self.skipped_at[option as usize] = None;
        }
        for &option in &level.orbit {
            self.skipped_at[option as usize] = Some(self.levels.len() as u32);
        }
        self.skipped.extend(&level.orbit);
        Some(level)
    }

    /// Whether no image of a sorted set comes before it. The set must be the options taken, or a
    /// solution at the end of the path that the group left there does not move.
    pub fn is_first(&self, set: &[u32], budget: &mut Budget) -> Result<bool, StopReason> {
        let mut test = Test {
            path: self,
            set,
            images: set.to_vec(),
            nodes: Vec::new(),
            symmetries: Vec::new(),
        };
        test.run(budget)
    }
}

/// The state of a test. Members of the set are named by their places in it.
struct Test<'a> {
    path: &'a OrbitalPath,
    set: &'a [u32],
    /// The image of the set at each node, and at one more, end to end.
    images: Vec<u32>,
    nodes: Vec<Node>,
    /// Per member: where a symmetry of the set takes it.
    symmetries: Vec<Vec<usize>>,
}

/// An image that has the options taken before some level.
#[derive(Default)]
struct Node {
    /// The members that have been made that level's base. The last is so now.
    tried: Vec<usize>,
    /// The next to look at.
    next: usize,
    /// The members' orbits, under so many of the symmetries, as far as they apply here.
    orbits: Option<Orbits>,
    symmetries_seen: usize,
}

impl Test<'_> {
    fn run(&mut self, budget: &mut Budget) -> Result<bool, StopReason> {
        let size = self.set.len();
        loop {
            budget.spend(100 + 10 * size)?;
            let depth = self.nodes.len();
            let image = &self.images[depth * size..];
            let skipped_at = |&option: &u32| self.path.skipped_at[option as usize];
            if image.iter().any(|o| skipped_at(o) == Some(depth as u32)) {
                return Ok(false);
            }
            if depth < self.path.levels.len() {
                self.nodes.push(Node::default());
            } else if !self.compare() {
                return Ok(false);
            }
            let member = loop {
                if self.nodes.is_empty() {
                    return Ok(true);
                }
                match self.next_member(budget)? {
                    Some(member) => break member,
                    None => self.nodes.pop(),
                };
            };
            let depth = self.nodes.len() - 1;
            self.images.truncate((depth + 1) * size);
            self.images.extend_from_within(depth * size..);
            let image = &mut self.images[(depth + 1) * size..];
            let level = &self.path.levels[depth];
            let place = level.place(image[member]).expect("it is in the orbit");
            level.pull_back(place, image, budget)?;
        }
    }

    /// Deals with an image at the end of the path. Says whether the set may still be first.
    fn compare(&mut self) -> bool {
        let is_own = |(node, option): (&Node, u32)| self.set[node.member()] == option;
        let mut own = self.nodes.iter().zip(self.path.taken()).map(is_own);
        let Some(departure) = own.position(|is_own| !is_own) else {
            return true;
        };
        let image = &self.images[self.nodes.len() * self.set.len()..];
        let mut sorted = image.to_vec();
        sorted.sort_unstable();
        if sorted == self.set {
            let place = |option: &u32| self.set.partition_point(|other| other < option);
            self.symmetries.push(image.iter().map(place).collect());
            // All below the departure mirrors what is below the set's own way, which is done.
            self.nodes.truncate(departure + 1);
        }
        self.set <= &sorted[..]
    }

    /// The next member that the last node can make its base, unless one like it was tried. The
    /// member that is the base already comes first.
    fn next_member(&mut self, budget: &mut Budget) -> Result<Option<usize>, StopReason> {
        let size = self.set.len();
        let (node, earlier) = self.nodes.split_last_mut().expect("there is a node");
        let level = &self.path.levels[earlier.len()];
        let image = &self.images[earlier.len() * size..][..size];
        if node.tried.is_empty()
            && let Some(member) = image.iter().position(|&option| option == level.base())
        {
            node.tried.push(member);
            return Ok(Some(member));
        }
        while let Some(offset) = image[node.next..]
            .iter()
            .position(|&option| level.place(option).is_some())
        {
            let member = node.next + offset;
            node.next = member + 1;
            if !node.tried.is_empty() {
                node.learn(&self.symmetries, earlier, budget)?;
            }
            if !node.has_tried_like(member) {
                node.tried.push(member);
                return Ok(Some(member));
            }
        }
        Ok(None)
    }
}

impl Node {
    fn member(&self) -> usize {
        self.tried[self.tried.len() - 1]
    }

    /// Joins the orbits under the new symmetries that keep the earlier nodes' members in place.
    fn learn(
        &mut self,
        symmetries: &[Vec<usize>],
        earlier: &[Node],
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        for symmetry in &symmetries[self.symmetries_seen..] {
            budget.spend(8 * symmetry.len())?;
            let mut members = earlier.iter().map(Node::member);
            if members.all(|member| symmetry[member] == member) {
                let orbits = self
                    .orbits
                    .get_or_insert_with(|| Orbits::new(symmetry.len()));
                orbits.join(0..symmetry.len(), |member| symmetry[member]);
            }
        }
        self.symmetries_seen = symmetries.len();
        Ok(())
    }

    fn has_tried_like(&mut self, member: usize) -> bool {
        let Some(orbits) = &mut self.orbits else {
            return self.tried.contains(&member);
        };
        let first = orbits.first(member);
        self.tried.iter().any(|&tried| orbits.first(tried) == first)
    }
}
