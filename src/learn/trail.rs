//! The literals that hold, in the order in which they came to, each with its reason.

use std::ops::Range;

use super::literal::Literal;

/// Why a literal holds. The clause that says so is made only when a conflict asks for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// It was decided, or holds at the root.
    None,
    /// This literal, which holds, excludes its negation.
    Literal(Literal),
    Clause(u32),
    Sum(u32),
    /// An inequality made this deduction.
    Row(u32),
    /// A rule decided this entry of its own.
    Rule(u32),
    /// The last conflict in a rule.
    Broken,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// The number of decisions that were in force.
    pub level: u32,
    pub position: u32,
    pub reason: Reason,
}

const NOWHERE: Place = Place {
    level: 0,
    position: 0,
    reason: Reason::None,
};

#[derive(Debug)]
pub(super) struct Trail {
    /// Per literal: 1 if it holds, -1 if it fails, 0 if it is open.
    values: Vec<i8>,
    /// Per variable that has a value.
    places: Vec<Place>,
    pub literals: Vec<Literal>,
    /// The position of each decision.
    decisions: Vec<u32>,
    /// The variables that are not in use yet, and stay open. Later ones were made in the search.
    pub spares: Range<usize>,
}

impl Trail {
    pub fn new(variables: usize, spares: usize) -> Trail {
        Trail {
            values: vec![0; 2 * variables],
            places: vec![NOWHERE; variables],
            literals: Vec::with_capacity(variables),
            decisions: Vec::new(),
            spares: variables - spares..variables,
        }
    }

    pub fn variables(&self) -> usize {
        self.places.len()
    }

    pub fn add_variable(&mut self) -> Literal {
        self.values.extend([0; 2]);
        self.places.push(NOWHERE);
        Literal::positive(self.places.len() - 1)
    }

    #[inline(always)]
    pub fn holds(&self, literal: Literal) -> bool {
        self.values[literal.index()] > 0
    }

    #[inline(always)]
    pub fn fails(&self, literal: Literal) -> bool {
        self.values[literal.index()] < 0
    }

    #[inline(always)]
    pub fn is_open(&self, literal: Literal) -> bool {
        self.values[literal.index()] == 0
    }

    #[inline(always)]
    pub fn place(&self, literal: Literal) -> &Place {
        &self.places[literal.variable()]
    }

    #[inline(always)]
    pub fn level(&self) -> u32 {
        self.decisions.len() as u32
    }

    /// How many literals hold at a level and those before it.
    pub fn length_at(&self, level: u32) -> usize {
        let next = self.decisions.get(level as usize);
        next.map_or(self.literals.len(), |&position| position as usize)
    }

    #[inline(always)]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        debug_assert!(self.is_open(literal));
        self.values[literal.index()] = 1;
        self.values[(!literal).index()] = -1;
        self.places[literal.variable()] = Place {
            level: self.level(),
            position: self.literals.len() as u32,
            reason,
        };
        self.literals.push(literal);
    }

    pub fn decided(&self) -> impl Iterator<Item = Literal> {
        let positions = self.decisions.iter();
        positions.map(|&position| self.literals[position as usize])
    }

    pub fn decide(&mut self, literal: Literal) {
        self.decisions.push(self.literals.len() as u32);
        self.assign(literal, Reason::None);
    }

    /// Undoes the levels after this one.
    pub fn retreat(&mut self, level: u32) {
        for literal in self.literals.drain(self.length_at(level)..) {
            self.values[literal.index()] = 0;
            self.values[(!literal).index()] = 0;
        }
        self.decisions.truncate(level as usize);
    }
}
