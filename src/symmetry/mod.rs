//! Symmetries of a model, for the search and the kits alike. `docs/symmetry.md` has the ideas.
//!
//! | Modules | Job |
//! |---|---|
//! | `graph`, `partition`, `automorphisms` | find the automorphisms of a model or a sub-problem |
//! | `level`, `group`, `schreier_sims` | hold a group of any size as a stabilizer chain |
//! | `burnside`, `route` | count classes of solutions, and choose one member of each |
//! | `survey`, `transversal`, `subgroup` | plan how a search can leave out symmetric parts |

mod automorphisms;
mod budget;
mod burnside;
mod graph;
mod group;
mod level;
mod orbits;
mod partition;
mod permutation;
mod route;
mod schreier_sims;
mod subgroup;
mod survey;
mod transversal;

pub(crate) use budget::Budget;
pub(crate) use graph::{Column, Graph, Hold, Kind};
pub(crate) use group::Group;
pub(crate) use orbits::Orbits;
pub(crate) use permutation::Permutation;
pub(crate) use route::Route;
pub(crate) use subgroup::with_short_orbits;
pub(crate) use survey::{Plan, Survey};
pub(crate) use transversal::Transversal;

use automorphisms::Automorphisms;
use level::Level;
