//! `PromptTracker`, as a user of another client calls it.

mod contexts;
mod properties;
mod sections;
