//! Serializes and deserializes a conversation, a turn and a completion.

mod format;
mod load;
mod save;
mod standalone;
mod versioned;
