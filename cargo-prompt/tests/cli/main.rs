//! Runs the tool on a copy of `tests/fixture`, and on small packages of its own.

mod diff;
mod errors;
mod fixture;
mod formats;
mod list;
mod repository;
mod show;
