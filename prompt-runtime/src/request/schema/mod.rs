//! Output and tool schemas, their adaptation to each API, and validation against them.

mod adapt;
mod describe;
mod dialect;
mod flatten;
mod formats;
#[cfg(feature = "schema")]
mod key_order;
mod output_schema;
mod pattern;
mod reference;
mod scalar_rules;
mod tool_schema;
mod validate;
mod violation;

pub(crate) use adapt::SchemaSource;
pub(crate) use dialect::Dialect;
pub use output_schema::Schema;
pub(crate) use tool_schema::ToolSchema;
