//! Compiles the working tree or a git revision, and reads the prompts from the artifacts.

mod cargo;
mod manifests;
mod revision;
mod workspace;
mod wrapper;

pub(crate) use revision::Revision;
pub(crate) use workspace::Workspace;
pub(crate) use wrapper::{is_wrapper_call, run_rustc};
