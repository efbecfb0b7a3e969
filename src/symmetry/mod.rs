//! Symmetries of a model, for the search and the kits alike. `docs/symmetry.md` has the ideas.
//!
//! | Modules | Job |
//! |---|---|
//! | `graph`, `partition`, `automorphisms` | find the automorphisms of a model or a sub-problem |
//! | `schreier_tree`, `group`, `schreier_sims` | hold a group of any size as a stabilizer chain |
//! | `burnside`, `orbital_path` | count classes of solutions, and choose one member of each |
//! | `survey`, `transversal`, `subgroup` | plan how a search can leave out symmetric parts |

mod automorphisms;
mod budget;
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

pub(crate) use budget::GroupBudget;
pub(crate) use burnside::{are_coprime, term_classes};
pub(crate) use graph::{Graph, HeldItem, Holding, VertexKind};
pub(crate) use group::Group;
pub(crate) use orbital_path::OrbitalPath;
pub(crate) use orbits::Orbits;
pub(crate) use permutation::Permutation;
pub(crate) use subgroup::with_short_orbits;
pub(crate) use survey::{DivisionPlan, Survey};
pub(crate) use transversal::Transversal;

use automorphisms::Automorphisms;
use schreier_tree::SchreierTree;
