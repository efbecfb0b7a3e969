//! Symmetries of a model, for the search and the kits alike. `docs/symmetry.md` has the ideas.
//!
//! | Modules | Job |
//! |---|---|
//! | `graph`, `partition`, `automorphisms` | find the automorphisms of a model or a sub-problem |
//! | `schreier_tree`, `group`, `schreier_sims` | hold a group of any size as a stabilizer chain |
//! | `burnside`, `orbital_path` | count classes of solutions, and choose one member of each |
//! | `survey`, `transversal`, `subgroup` | plan how a search can leave out symmetric parts |

#![warn(clippy::disallowed_types)]

mod automorphisms;
mod burnside;
mod graph;
mod group;
mod orbital_path;
mod orbits;
mod partition;
mod permutation;
mod schreier_sims;
mod schreier_tree;
mod subgroup;
mod survey;
mod transversal;

use automorphisms::Automorphisms;
use schreier_tree::SchreierTree;

pub use burnside::{are_coprime, term_classes};
pub use graph::{Graph, Holder, VertexKind};
pub use group::Group;
pub use orbital_path::OrbitalPath;
pub use orbits::Orbits;
pub use permutation::Permutation;
pub use subgroup::with_short_orbits;
pub use survey::{DivisionPlan, Survey};
pub use transversal::Transversal;
