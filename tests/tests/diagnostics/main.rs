//! The errors and warnings that a prompt gives while it compiles.

mod false_positives;
#[cfg(target_os = "linux")]
mod hash_order;
#[cfg(target_os = "linux")]
mod lints;
#[cfg(target_os = "linux")]
mod locations;
mod messages;
mod readme;
mod ui;
