//! Support code for the fuzz targets.

pub mod expansion;
pub mod history;
