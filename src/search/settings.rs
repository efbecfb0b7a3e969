//! How a search may go about its question.

use quadrille_base::{Pace, Problem, Propagation, Question};
use quadrille_engine::Cpu;

/// At which nodes a technique is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    Never,
    /// Where the tuner finds that it pays.
    Tuned,
    /// At this percentage of the nodes, whatever it costs.
    Percent(u8),
}

impl Policy {
    pub fn is_on(self) -> bool {
        self != Policy::Never
    }
}

/// The speed-ups that a search may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Techniques {
    pub look_ahead: Policy,
    pub failure_rates: Policy,
    pub repack: Policy,
    pub leaf: Policy,
    pub memo: Policy,
    /// Branching on the earliest item, for the sake of the memo.
    pub earliest: Policy,
    pub products: Policy,
    pub symmetry: bool,
    /// A bit for each entry of the table of methods.
    pub methods: u32,
}

impl Techniques {
    pub const ALL: Techniques = Techniques::uniform(Policy::Tuned, true);
    pub const NONE: Techniques = Techniques::uniform(Policy::Never, false);

    const fn uniform(policy: Policy, is_on: bool) -> Techniques {
        Techniques {
            look_ahead: policy,
            failure_rates: policy,
            repack: policy,
            leaf: policy,
            memo: policy,
            earliest: policy,
            products: policy,
            symmetry: is_on,
            methods: if is_on { u32::MAX } else { 0 },
        }
    }

    /// Those of them that are sound for a question about a problem.
    pub fn sound_for(mut self, question: Question, problem: &Problem) -> Techniques {
        if !problem.constraints.is_empty() {
            // These take the items for the whole of the problem.
            self.products = Policy::Never;
            self.leaf = Policy::Never;
            self.symmetry &= problem.constraints.are_built_in();
            if !Propagation::has_residues(&problem.constraints) {
                self.memo = Policy::Never;
                self.earliest = Policy::Never;
            }
        }
        if !question.is_counting() {
            // This gives the number of some solutions, and not the solutions.
            self.products = Policy::Never;
        }
        if let Question::Minimize(_) = question {
            // A subtree that was cut off by cost has no count to remember, and a leaf knows no
            // costs.
            self.memo = Policy::Never;
            self.leaf = Policy::Never;
        }
        self
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub threads: usize,
    /// Bytes for the memo, the bitset engines and the methods together.
    pub memory: usize,
    /// Shuffles every branch.
    pub seed: Option<u64>,
    /// The most live options that links hands to the bitset engine, memory permitting.
    pub handoff: usize,
    /// Minimizing ends once the relative gap is no more than this.
    pub gap: f64,
    pub cpu: Cpu,
    pub techniques: Techniques,
    pub pace: Pace,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            threads: 1,
            memory: 1 << 30,
            seed: None,
            handoff: usize::MAX,
            gap: 0.0,
            cpu: Cpu::detect(),
            techniques: Techniques::ALL,
            pace: Pace::DEFAULT,
        }
    }
}
