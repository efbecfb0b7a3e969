//! How a level divides: its moves, and the choice of the item to branch on.

use quadrille_base::Choice;

/// How many times the fewest ways the earliest item may have: memo hits, against wide branches.
const EARLIEST_LENIENCE: u32 = 4;

/// A choice together with where its option is at one level of one engine.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub choice: Choice,
    pub(super) place: u32,
}

impl Move {
    #[inline(always)]
    pub(super) fn take(option: u32, place: usize) -> Move {
        Move {
            choice: Choice::take(option),
            place: place as u32,
        }
    }

    /// The move for a level in which every option still has the model's number for its place.
    #[inline(always)]
    pub fn at_root(choice: Choice) -> Move {
        Move {
            choice,
            place: choice.option(),
        }
    }

    #[inline(always)]
    pub fn option(self) -> u32 {
        self.choice.option()
    }

    /// The move that skips the same option.
    #[inline(always)]
    pub fn skipped(self) -> Move {
        Move {
            choice: Choice::skip(self.option()),
            ..self
        }
    }

    /// The branch on an item that is not simply covered once: take this option, or skip it.
    #[inline(always)]
    pub(super) fn or_skip(self) -> [Move; 2] {
        [self, self.skipped()]
    }
}

/// How a level branches. Its moves divide the level's solutions among them with no overlap.
///
/// An item that takes exactly one more option gives a move for each of its options. Any other gives
/// two, which take and skip its first option.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// The primary item branched on, unless no item needs anything more.
    pub item: Option<u32>,
    /// In how many ways the item can get its next option, and how many more it needs.
    pub ways: u32,
    pub need: u32,
}

impl Branch {
    /// About how likely a solution is to take any one option of the item.
    #[inline]
    pub fn chance(self) -> f64 {
        f64::from(self.need) / f64::from(self.ways - 1 + self.need)
    }
}

/// Which item to branch on. Ties go to the earliest.
#[derive(Clone, Copy, Debug)]
pub enum Order<'a> {
    /// The one with the fewest ways to go on.
    Fewest,
    /// The same, with each number multiplied by the item's penalty.
    Scaled(&'a [f32]),
    /// The first, unless it has many times the fewest ways. That keeps to one front, along which
    /// sub-problems recur.
    Earliest,
}

impl<'a> Order<'a> {
    #[inline(always)]
    pub(super) fn penalties(self) -> Option<&'a [f32]> {
        match self {
            Order::Scaled(penalties) => Some(penalties),
            _ => None,
        }
    }

    /// Decides between the item with the best score and the `first`, given the `surplus` of each.
    #[inline(always)]
    pub(super) fn pick<T: Copy>(
        self,
        best: T,
        first: impl FnOnce() -> Option<T>,
        surplus: impl Fn(T) -> u32,
    ) -> T {
        let is_near = |&first: &T| surplus(first) / EARLIEST_LENIENCE <= surplus(best);
        match self {
            Order::Earliest => first().filter(is_near).unwrap_or(best),
            _ => best,
        }
    }
}
