//! Pictures of grids, as text and as SVG.

mod compact;
mod corners;
mod scene;
mod svg;
mod text;
