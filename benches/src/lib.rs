//! The inputs that both benchmark programs share.

pub mod workloads;
