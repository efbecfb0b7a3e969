//! What any search runs on, whatever its method: cubes, threads, the clock, limits and accounts.
//! Nothing here knows an engine.

pub(crate) mod clock;
mod cubes;
mod ledger;
mod limits;
mod memory;
mod pool;
pub(crate) mod task;
pub(crate) mod threads;
mod watch;

pub(crate) use clock::Instant;
pub(crate) use cubes::{Cube, Cubes, Portion};
pub(crate) use ledger::{Counters, Ledger};
pub use limits::StopReason;
pub(crate) use limits::{Cancel, Limits};
pub(crate) use memory::Memory;
pub(crate) use pool::{EndOnDrop, Pool};
pub(crate) use watch::Watch;
