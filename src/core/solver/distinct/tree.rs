//! The top of a search for distinct solutions: orbital branches, as [`OrbitalPath`] describes them, until
//! the group that is left moves no live option.
//!
//! A branch is *exclusive* if no solution has two options of its orbit. Below exclusive branches
//! alone, the classes are just those of the group that is left, so nothing needs a test.

use std::sync::Arc;

use quadrille_base::{Budget, Choice, Ledger, Problem, Sort, StopReason};
use quadrille_engine::{Engine, Hybrid, Move, Status};
use quadrille_symmetry::{Group, OrbitalPath, Orbits};

use super::subject::Subject;

/// A node of the tree. It stays the same node as orbits are skipped.
#[derive(Debug)]
struct Node {
    group: Group,
    /// Whether all the branches taken on the way are exclusive.
    is_exclusive: bool,
    /// Its estimated part of the work, less that of the branches that have been taken from it.
    share: f64,
    /// How many options were taken before it, and the bytes held.
    taken: usize,
    bytes: usize,
}

/// What became of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arrival {
    /// At a new node that has yet to be divided.
    Node,
    /// Somewhere of no interest.
    Between,
    /// At an open node whose live options no symmetry moves.
    Leaf,
    Solution,
    End,
}

#[derive(Debug)]
pub(super) struct Tree {
    problem: Arc<Problem>,
    engine: Hybrid,
    pub route: OrbitalPath,
    nodes: Vec<Node>,
    /// That of the last node. It is `None` before the first step.
    status: Option<Status>,
    /// The options taken, forced ones too.
    pub taken: Vec<u32>,
    moves: Vec<Move>,
    pub ledger: Ledger,
}

/// An orbit to branch on.
struct Branch {
    orbit: Vec<u32>,
    is_exclusive: bool,
    /// About how many orbits its item has.
    ways: usize,
}

impl Tree {
    pub fn new(subject: &Subject) -> Tree {
        Tree {
            problem: Arc::clone(&subject.problem),
            engine: Hybrid::of_links(&subject.problem),
            route: OrbitalPath::new(subject.problem.option_count()),
            nodes: vec![Node {
                group: subject.group.clone(),
                is_exclusive: true,
                share: 1.0,
                taken: 0,
                bytes: 0,
            }],
            status: None,
            taken: Vec::new(),
            moves: Vec::new(),
            ledger: Ledger::default(),
        }
    }

    fn node(&self) -> &Node {
        &self.nodes[self.nodes.len() - 1]
    }

    pub fn group(&self) -> &Group {
        &self.node().group
    }

    pub fn is_exclusive(&self) -> bool {
        self.node().is_exclusive
    }

    pub fn is_at_root(&self) -> bool {
        self.nodes.len() == 1
    }

    /// The estimated part of the work that is left, if this part of the last node's is.
    pub fn share_left(&self, part: f64) -> f64 {
        let shares = self.nodes.iter().rev().enumerate();
        let share = |(height, node): (_, &Node)| node.share * if height == 0 { part } else { 1.0 };
        shares.map(share).sum()
    }

    /// The last node's choices and the assumptions, in order.
    pub fn cube(&self, subject: &Subject) -> Vec<Choice> {
        let mut cube = subject.assumptions.clone();
        cube.extend(self.route.taken().map(Choice::take));
        cube.extend(self.route.skipped.iter().copied().map(Choice::skip));
        cube.arrange();
        cube
    }

    /// Makes the next step leave the last node.
    pub fn close(&mut self) {
        self.status = Some(Status::Dead);
    }

    pub fn step(&mut self, subject: &Subject, budget: &mut Budget) -> Result<Arrival, StopReason> {
        self.ledger.nodes += 1;
        let work_before = self.ledger.work;
        let arrival = match self.status {
            None => {
                let choices = subject.assumptions.iter().copied();
                let Tree { moves, taken, .. } = self;
                let status = self.engine.start(choices, moves, taken, &mut self.ledger);
                self.arrive(status)
            }
            Some(Status::Dead) => self.turn(budget),
            Some(Status::Solved) => {
                self.close();
                Arrival::Solution
            }
            Some(Status::Open) => match self.choose(budget)? {
                Some(branch) => self.descend(branch, budget)?,
                None => {
                    self.close();
                    Arrival::Leaf
                }
            },
        };
        budget.spend((self.ledger.work - work_before) as usize)?;
        Ok(arrival)
    }

    fn arrive(&mut self, status: Status) -> Arrival {
        self.status = Some(status);
        match status {
            Status::Open => Arrival::Node,
            _ => Arrival::Between,
        }
    }

    fn apply(&mut self, choices: impl Iterator<Item = Choice>) -> Status {
        self.moves.clear();
        self.moves.extend(choices.map(Move::at_root));
        self.engine
            .apply(&self.moves, &mut self.taken, &mut self.ledger)
    }

    /// Takes a member of an orbit.
    fn descend(&mut self, branch: Branch, budget: &mut Budget) -> Result<Arrival, StopReason> {
        let bytes = budget.bytes;
        let parent = self.nodes.last_mut().expect("the root stays");
        let (level, group) = parent.group.stabilize(&branch.orbit, budget)?;
        let node = Node {
            group,
            is_exclusive: parent.is_exclusive && branch.is_exclusive,
            share: parent.share / branch.ways as f64,
            taken: self.taken.len(),
            bytes,
        };
        parent.share -= node.share;
        self.nodes.push(node);
        self.engine.push();
        let mut status = self.apply([Choice::take(level.base())].into_iter());
        self.route.take(level);
        if status == Status::Open && !self.is_exclusive() {
            let mut taken = Vec::from_iter(self.route.taken());
            taken.arrange();
            if !self.route.is_first(&taken, budget)? {
                status = Status::Dead;
            }
        }
        Ok(self.arrive(status))
    }

    /// Leaves the last node, and skips the orbit that led to it.
    fn turn(&mut self, budget: &mut Budget) -> Arrival {
        let Some(level) = self.route.turn() else {
            return Arrival::End;
        };
        let node = self.nodes.pop().expect("each option taken has a node");
        budget.bytes = node.bytes;
        self.taken.truncate(node.taken);
        self.engine.pop();
        self.status = Some(self.apply(level.orbit.iter().copied().map(Choice::skip)));
        Arrival::Between
    }

    /// An orbit of several live options, if there is one. It is of an item that needs options if it
    /// can be, then of one with few images, since a test tries each, and then of one with few
    /// orbits.
    fn choose(&mut self, budget: &mut Budget) -> Result<Option<Branch>, StopReason> {
        let problem = &*self.problem;
        let generators = self.nodes[self.nodes.len() - 1].group.generators();
        if generators.is_empty() {
            return Ok(None);
        }
        budget.spend(problem.option_count() * (4 + generators.len()) + problem.items.len())?;
        self.moves.clear();
        self.engine.live_options(&mut self.moves);
        let mut orbits = Orbits::under(problem.option_count(), generators);
        let live = self.moves.iter().map(|live| live.option());
        let mut live = Vec::from_iter(live.map(|option| (orbits.first(option as usize), option)));
        live.arrange();
        let mut tallies = vec![Tally::default(); problem.primary_count()];
        for orbit in live.chunk_by(|one, other| one.0 == other.0) {
            let is_moved = generators.iter().any(|each| each.moves(orbit[0].1));
            for &item in orbit.iter().flat_map(|member| problem.primaries(member.1)) {
                tallies[item as usize].add(orbit[0].0, orbit.len(), is_moved);
            }
        }
        let bounds = problem.bounds_after(&self.taken);
        let candidates = tallies.iter().enumerate().filter_map(|(item, tally)| {
            let images = tally.reach.div_ceil(tally.options.max(1));
            let rank = (bounds[item].lower == 0, images, tally.orbits);
            Some((rank, item, tally.largest_moved?.1))
        });
        let Some((_, item, first)) = candidates.min() else {
            return Ok(None);
        };
        let orbit = orbits.meeting(&[first as u32]).concat();
        let holds = |&option: &u32| problem.primaries(option).contains(&(item as u32));
        Ok(Some(Branch {
            is_exclusive: bounds[item].upper == 1 && orbit.iter().all(holds),
            ways: tallies[item].orbits + usize::from(bounds[item].lower == 0),
            orbit,
        }))
    }
}

/// The live options of an item.
#[derive(Clone, Default)]
struct Tally {
    options: usize,
    /// How many orbits they are in, and the options that those have in all.
    orbits: usize,
    reach: usize,
    /// Orbits are named by their least members, and this one comes after its size.
    largest_moved: Option<(usize, usize)>,
    last: Option<usize>,
}

impl Tally {
    /// Adds an option. Those of one orbit must come together.
    fn add(&mut self, orbit: usize, size: usize, is_moved: bool) {
        self.options += 1;
        if self.last.replace(orbit) != Some(orbit) {
            self.orbits += 1;
            self.reach += size;
            self.largest_moved = self.largest_moved.max(is_moved.then_some((size, orbit)));
        }
    }
}
