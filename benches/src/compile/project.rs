//! A generated crate, and the duration of cargo commands on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Instant, SystemTime};

pub struct Project(PathBuf);

impl Project {
    pub fn new(name: &str, dependency: &str, source: &str) -> Self {
        let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/compile").join(name);
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{dependency}\n[workspace]\n"
        );
        let project =
            Self(directory).with_file("Cargo.toml", &manifest).with_file("src/lib.rs", source);
        project.run_cargo(&["fetch"]);
        project
    }

    pub fn with_file(self, path: &str, text: &str) -> Self {
        let path = self.0.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    /// Nanoseconds to build it and all its dependencies.
    pub fn cold_build(&self) -> f64 {
        self.run_cargo(&["clean"]);
        self.run_cargo(&["build"])
    }

    /// Nanoseconds to run `command` on a changed source file. The first call also builds the dependencies.
    pub fn rebuild(&self, command: &[&str]) -> f64 {
        let source = fs::File::options().write(true).open(self.0.join("src/lib.rs")).unwrap();
        source.set_modified(SystemTime::now()).unwrap();
        self.run_cargo(command)
    }

    fn run_cargo(&self, command: &[&str]) -> f64 {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(command)
            .current_dir(&self.0)
            .env("CARGO_INCREMENTAL", "0")
            .env_remove("CARGO_TARGET_DIR");
        let start = Instant::now();
        let output = cargo.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        start.elapsed().as_secs_f64() * 1e9
    }
}
