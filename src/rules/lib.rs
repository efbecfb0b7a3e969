//! Rules that items cannot state: those that are built in, and the hook for writing your own.
//!
//! A rule is part of its model, so every query obeys it, on any number of threads. The modeling
//! guide has more.

#![warn(missing_docs, clippy::disallowed_types)]

/// Makes types constraints by their one field.
macro_rules! constraint_of_field {
    ($($rule:ty),*) => {$(
        impl quadrille_base::Constraint for $rule {
            fn check(&self, partial: &mut quadrille_base::Partial<'_>) {
                self.0.check(partial);
            }

            fn identity(&self) -> Option<Vec<u8>> {
                self.0.identity()
            }

            fn rule(&self) -> Option<&dyn quadrille_base::Rule> {
                Some(&self.0)
            }
        }
    )*};
}

mod crossings;
mod form;
mod graph;
mod growth;
mod loops;
mod partitions;
mod parts;
mod sequence;
mod shape;
mod walk;

#[doc(hidden)]
pub use form::from_form;
pub use loops::{SimplePath, SingleLoop};
pub use parts::{Connected, Forest, Tree};
pub use quadrille_base::{Constraint, Partial};
#[doc(hidden)]
pub use quadrille_base::{Form, Value};
pub use sequence::Sequence;
