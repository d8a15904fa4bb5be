//! An append-only message history, so that each request reads the previous one from the prompt cache.
//!
//! Start with [`Conversation`]. Each item is also exported from the crate root.

// Each module imports only from those before it: `cache_break`, `call_index`, `untrusted`, `sent`,
// `tool_state`, `state`, `history`, `rewrite`, `updates`, `import`, `estimate`, `saved`.
mod cache_break;
mod call_index;
mod estimate;
mod history;
mod import;
mod rewrite;
mod saved;
mod sent;
mod state;
mod tool_state;
mod untrusted;
mod updates;

pub use cache_break::{BreakKind, CacheBreak};
pub use state::Conversation;
