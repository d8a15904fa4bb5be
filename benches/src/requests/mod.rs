//! Request benchmarks: bodies, responses, conversations and their memory.

mod baselines;
pub mod bodies;
pub mod context_to_body;
pub mod conversations;
mod inputs;
pub mod memory;
pub mod responses;
