//! Markdown structure: front matter, code fences, headings, and the sections that headings start.

pub(crate) mod fence;
pub(crate) mod front_matter;
pub(crate) mod headings;
pub(crate) mod line;
pub(crate) mod outline;
