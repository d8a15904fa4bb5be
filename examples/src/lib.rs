//! Code that the examples in `examples/examples` share. Run one with `cargo run --example NAME`.

pub mod endpoint;
