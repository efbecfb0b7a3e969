//! A variable or its negation.

use std::ops::Not;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Literal(pub u32);

impl Literal {
    #[inline(always)]
    pub fn positive(variable: usize) -> Literal {
        Literal((variable as u32) << 1)
    }

    #[inline(always)]
    pub fn variable(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Its place in a table of all literals.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// Itself if `holds`, and otherwise its negation.
    #[inline(always)]
    pub fn signed(self, holds: bool) -> Literal {
        Literal(self.0 ^ u32::from(!holds))
    }
}

impl Not for Literal {
    type Output = Literal;

    #[inline(always)]
    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}
