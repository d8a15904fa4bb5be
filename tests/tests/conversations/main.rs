//! Conversations on all six APIs.

mod breaks;
mod context;
mod digests;
mod escaping;
mod large;
mod model;
mod recovery;
mod saving;
mod support;
mod turns;
mod updates;
