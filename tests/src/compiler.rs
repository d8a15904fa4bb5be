//! Runs the compiler's own tools on a crate that a test writes, with limits on memory and time.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

const MAX_MEMORY_KIB: usize = 2 << 20;
/// Processor time, which unlike wall time does not depend on the machine's load.
const MAX_CPU_SECONDS: usize = 60;

/// The arguments that link `prompt-runtime`. Each path is one that cargo reports, because the
/// layout of its build directory is not stable.
static LINK_ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let arguments =
        ["build", "-p", "prompt-runtime", "--features", "jinja", "--message-format=json"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut arguments = BTreeSet::new();
    for artifact in parse_json_lines(&output.stdout) {
        for file in artifact["filenames"].as_array().into_iter().flatten() {
            let file = Path::new(file.as_str().unwrap());
            arguments.insert(format!("-Ldependency={}", file.parent().unwrap().display()));
            if artifact["target"]["name"] == "prompt_runtime" {
                arguments.insert(format!("--extern=prompt_runtime={}", file.display()));
            }
        }
    }
    arguments.into_iter().collect()
});

fn parse_json_lines(bytes: &[u8]) -> impl Iterator<Item = Value> {
    bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

/// A library named `user` that depends on `prompt-runtime`.
pub struct Crate(TempDir);

impl Crate {
    pub fn new(source: impl AsRef<[u8]>) -> Self {
        Self(TempDir::new().unwrap()).file("lib.rs", source)
    }

    /// A crate that is one call of the macro.
    pub fn prompt(input: impl std::fmt::Display) -> Self {
        Self::new(format!("prompt_runtime::prompt! {{\n{input}\n}}"))
    }

    pub fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.root().join(name), contents).unwrap();
        self
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// Runs `rustc`, `rustdoc` or `clippy-driver`.
    pub fn run(&self, tool: &str, arguments: &[&str]) -> Output {
        Command::new("sh")
            .arg("-c")
            .arg(format!(
                r#"ulimit -c 0 && ulimit -d {MAX_MEMORY_KIB} && ulimit -t {MAX_CPU_SECONDS} && exec "$@""#
            ))
            .args(["sh", tool, "lib.rs", "--crate-name=user", "--crate-type=lib", "--edition=2024"])
            .args(&*LINK_ARGUMENTS)
            .args(arguments)
            .env("CARGO_MANIFEST_DIR", self.root())
            .current_dir(self.root())
            .output()
            .unwrap()
    }

    /// Each error as the user sees it. A crash, a panic or an exceeded limit fails the test.
    #[track_caller]
    pub fn errors(&self, tool: &str, arguments: &[&str]) -> Vec<String> {
        let output = self.run(tool, &[arguments, &["--error-format=json"]].concat());
        let errors: Vec<String> = parse_json_lines(&output.stderr)
            .filter(|line| line["level"] == "error")
            .filter_map(|line| line["rendered"].as_str().map(str::to_owned))
            .filter(|error| !error.starts_with("error: aborting due to"))
            .collect();
        let start = String::from_utf8_lossy(&output.stderr[..output.stderr.len().min(600)]);
        let expected = i32::from(!errors.is_empty());
        assert_eq!(
            output.status.code(),
            Some(expected),
            "{tool} ended with {}: {start}",
            output.status
        );
        assert!(!errors.iter().any(|error| error.contains("proc macro panicked")), "{start}");
        errors
    }

    #[track_caller]
    pub fn check(&self) -> Vec<String> {
        self.errors("rustc", &["--emit=metadata"])
    }
}
