//! What any search runs on, whatever its method: cubes, threads, the clock, limits and accounts.
//! Nothing here knows an engine.

pub(crate) mod clock;
mod cubes;
mod forecast;
mod ledger;
mod limits;
mod luby;
mod memory;
mod pace;
mod pool;
mod question;
pub(crate) mod task;
pub(crate) mod threads;
mod watch;

pub(crate) use clock::Instant;
pub(crate) use cubes::{Cube, Cubes, Portion};
pub(crate) use forecast::Forecast;
pub(crate) use ledger::{Counters, Ledger};
pub use limits::StopReason;
pub(crate) use limits::{Cancel, Limits};
pub(crate) use luby::luby;
pub(crate) use memory::Memory;
pub(crate) use pace::Pace;
pub(crate) use pool::{Agenda, EndOnDrop, Pool};
pub(crate) use question::{Question, Verdict};
pub(crate) use watch::Watch;
