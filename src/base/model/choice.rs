//! Decisions about options: the words in which assumptions, branches and cubes are all written.

/// A decision about one option, in the model's numbering: take it, or skip it for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Choice(u32);

impl Choice {
    #[inline(always)]
    pub fn take(option: u32) -> Choice {
        Choice(option << 1)
    }

    #[inline(always)]
    pub fn skip(option: u32) -> Choice {
        Choice(option << 1 | 1)
    }

    #[inline(always)]
    pub fn option(self) -> u32 {
        self.0 >> 1
    }

    #[inline(always)]
    pub fn is_skip(self) -> bool {
        self.0 & 1 == 1
    }

    /// The same decision about another option.
    pub fn with_option(self, option: u32) -> Choice {
        Choice(option << 1 | self.0 & 1)
    }

    pub fn opposite(self) -> Choice {
        Choice(self.0 ^ 1)
    }
}
