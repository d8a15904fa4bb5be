//! Bodies, responses and streams on all six APIs.

mod bedrock_frames;
mod bodies;
mod caching;
mod capabilities;
mod content;
mod errors;
mod http_requests;
mod live;
mod properties;
mod providers;
mod redaction;
mod replayed_blocks;
mod response_variants;
mod responses;
mod schemas;
mod serde_features;
mod settings;
mod streams;
mod tool_schemas;
