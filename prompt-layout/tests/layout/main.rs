//! Exact results for each public function.

mod commonmark;
mod edit;
mod encoding;
mod front_matter;
mod markup;
mod names;
mod outline;
mod text;
mod write;
