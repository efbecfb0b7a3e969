//! Pictures of grids, as text and as SVG.

mod compact;
mod corners;
mod markings;
mod scene;
mod svg;
mod text;

pub(super) use markings::Look;
