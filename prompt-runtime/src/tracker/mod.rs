//! Tracks what the model has seen of a prompt, and expresses a change as text to append.

// Each module imports only from those before it: `update_tag`, `sections`, `system`, `stubs`, `context`,
// `prompt_tracker`.
pub(crate) mod context;
pub(crate) mod prompt_tracker;
pub(crate) mod sections;
pub(crate) mod stubs;
pub(crate) mod system;
pub(crate) mod update_tag;
