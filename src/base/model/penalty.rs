//! Bounds that bend at a price.

/// A price for each unit by which an item falls short of a target, or exceeds it. Add one with
/// `ModelBuilder::penalize`.
///
/// It changes what a solution costs, and not which solutions there are: those still go by the
/// item's bounds. An item's penalties add up, so several can make each further unit dearer.
///
/// ```
/// use quadrille::{Model, Penalty};
///
/// let mut builder = Model::builder().keyed();
/// builder.declare("desk", ..);
/// builder.penalize("desk", Penalty::under(3, 100));
/// builder.option("Ada").primary("desk").cost(40);
/// builder.option("Ben").primary("desk").cost(120);
/// let model = builder.build()?;
///
/// let best = model.solver().minimize()?.expect("the desk may even be empty");
/// assert!(model.labels(&best).eq(&["Ada"]));
/// assert_eq!(best.cost(), 40 + 2 * 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Penalty {
    /// How often the item should occur, weights counted.
    pub target: usize,
    /// Whether it is paid above the target, and not below.
    pub is_over: bool,
    /// The price of each unit, which must not be negative.
    pub price: i64,
    /// The objective that it counts in, from 0.
    pub objective: usize,
}

impl Penalty {
    /// A price for each unit below `target`.
    pub fn under(target: usize, price: i64) -> Penalty {
        Penalty {
            target,
            is_over: false,
            price,
            objective: 0,
        }
    }

    /// A price for each unit above `target`.
    pub fn over(target: usize, price: i64) -> Penalty {
        Penalty {
            is_over: true,
            ..Penalty::under(target, price)
        }
    }

    /// The same, in another objective than the first, which is 0.
    #[must_use]
    pub fn in_objective(self, objective: usize) -> Penalty {
        Penalty { objective, ..self }
    }

    /// What is paid if the item occurs so many times, or 2¹⁰⁰ if that is less.
    #[doc(hidden)]
    pub fn at(self, times: u128) -> i128 {
        let units = match self.is_over {
            true => times.saturating_sub(self.target as u128),
            false => (self.target as u128).saturating_sub(times),
        };
        units.saturating_mul(self.price as u128).min(1 << 100) as i128
    }
}
