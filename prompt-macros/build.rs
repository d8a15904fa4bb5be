//! Does nothing. Cargo sets `OUT_DIR`, where `locate/shadow.rs` writes, only if a build script exists.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}
