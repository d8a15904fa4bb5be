//! Runs cargo on one manifest.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand, Package};
use prompt_layout::{RECORD_MARKER, RECORD_VARIABLE};
use xxhash_rust::xxh3::xxh3_64;

use crate::arguments::CargoOptions;
use crate::prompt::{Prompt, VERSION, assign_names, read_records};

/// A `codegen-units` value that no user's profile has. `cargo check` generates no code, but cargo
/// hashes the profile into the artifact paths of a package and of all its dependents. Setting it
/// for the macro therefore keeps records out of ordinary builds, and shares all other artifacts.
const RECORD_PROFILE_ID: u32 = 251;

pub(super) struct Cargo<'a> {
    pub(super) options: &'a CargoOptions,
    pub(super) manifest_path: PathBuf,
    /// A copy of the lock file, so that cargo does not create or update the user's.
    pub(super) lockfile_path: Option<PathBuf>,
}

/// The packages and features to check.
pub(super) struct Selection {
    pub(super) packages: Vec<Package>,
    pub(super) features: Vec<String>,
}

/// The packages of one copy of a workspace. Cargo identifies a package by its relative path, so it
/// would confuse the copies that share a target directory, unless each has a profile of its own.
pub(super) struct LocalPackages<'a> {
    pub(super) names: BTreeSet<String>,
    pub(super) directory: &'a Path,
}

impl LocalPackages<'_> {
    /// A `codegen-units` value for this copy, with the same effect as [`RECORD_PROFILE_ID`].
    fn compute_profile_id(&self) -> u32 {
        xxh3_64(self.directory.as_os_str().as_encoded_bytes()) as u32 | 1 << 31
    }
}

impl Cargo<'_> {
    /// Cargo runs in the user's directory, so every revision has one toolchain and configuration.
    fn create_command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        command.arg(subcommand).arg("--manifest-path").arg(&self.manifest_path);
        command.args(self.options.offline.then_some("--offline"));
        command.args(self.options.quiet.then_some("--quiet"));
        command.envs(self.lockfile_path.iter().map(|path| ("CARGO_RESOLVER_LOCKFILE_PATH", path)));
        command
    }

    fn create_selection_command(&self, subcommand: &str, selection: &Selection) -> Command {
        let mut command = self.create_command(subcommand);
        command.args(selection.packages.iter().map(|package| format!("--package={}", package.id)));
        command.args(selection.features.iter().map(|feature| format!("--features={feature}")));
        command.args(self.options.all_features.then_some("--all-features"));
        command.args(self.options.no_default_features.then_some("--no-default-features"));
        command
    }

    pub(super) fn read_metadata(&self, includes_dependencies: bool) -> Result<Metadata> {
        let mut command = self.create_command("metadata");
        command.arg("--format-version=1");
        command.arg(if includes_dependencies {
            "--filter-platform=host-tuple"
        } else {
            "--no-deps"
        });
        let output = run_cargo(command)
            .with_context(|| format!("cannot read `{}`", self.manifest_path.display()))?;
        Ok(MetadataCommand::parse(output)?)
    }

    /// The packages under `directory` that checking `selection` compiles.
    pub(super) fn find_packages_in<'a>(
        &self,
        directory: &'a Path,
        selection: &Selection,
    ) -> Result<LocalPackages<'a>> {
        let mut command = self.create_selection_command("tree", selection);
        command.args(["--prefix=none", "--color=never"]);
        command.args((!self.options.examples).then_some("--edges=no-dev"));
        let location = format!("({}", directory.display());
        let output = run_cargo(command)?;
        let lines = output.lines().filter(|line| line.contains(&location));
        let names = lines.filter_map(|line| line.split(' ').next()).map(str::to_owned).collect();
        Ok(LocalPackages { names, directory })
    }

    /// Checks `selection` and returns its prompts.
    pub(super) fn read_prompts(
        &self,
        selection: &Selection,
        target_directory: &Path,
        local_packages: &LocalPackages<'_>,
    ) -> Result<Vec<Prompt>> {
        let mut command = self.create_selection_command("check", selection);
        command.arg("--message-format=json-render-diagnostics");
        command.arg("--target-dir").arg(target_directory);
        if self.options.examples {
            command.args(["--bins", "--examples"]);
            let mut targets = selection.packages.iter().flat_map(|package| &package.targets);
            command.args(targets.any(|target| target.is_lib()).then_some("--lib"));
        }
        let local_id = local_packages.compute_profile_id();
        let local_ids = local_packages.names.iter().map(|name| (name.as_str(), local_id));
        for (package, id) in [("prompt-macros", RECORD_PROFILE_ID)].into_iter().chain(local_ids) {
            command.arg(format!("--config=profile.dev.package.'{package}'.codegen-units={id}"));
        }
        command.env(RECORD_VARIABLE, "1").env("RUSTC_WORKSPACE_WRAPPER", env::current_exe()?);

        let mut artifacts = Vec::new();
        for message in Message::parse_stream(run_cargo(command)?.as_bytes()) {
            if let Message::CompilerArtifact(artifact) = message? {
                artifacts.push(artifact);
            }
        }
        check_library_support(&artifacts)?;
        let mut prompts = Vec::new();
        for artifact in &artifacts {
            if selection.packages.iter().any(|package| package.id == artifact.package_id) {
                prompts.extend(read_records(&read_rmeta(artifact)?.unwrap_or_default())?);
            }
        }
        Ok(assign_names(prompts))
    }
}

/// Returns cargo's standard output. Its progress and errors go to the user's standard error.
fn run_cargo(mut command: Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    ensure!(output.status.success(), "cargo reported the errors above");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// `None` for what cargo built in full: a build script, a macro or one of their dependencies.
fn read_rmeta(artifact: &Artifact) -> Result<Option<Vec<u8>>> {
    match &artifact.filenames[..] {
        [path] if path.extension() == Some("rmeta") => {
            fs::read(path).map(Some).with_context(|| format!("cannot read `{path}`"))
        }
        _ => Ok(None),
    }
}

/// A library that predates records emits none, which must not be reported as having no prompts.
/// A later `prompt-layout` has the marker in its own metadata, as the value of a constant.
fn check_library_support(artifacts: &[Artifact]) -> Result<()> {
    let mut has_old_library = false;
    for artifact in artifacts.iter().filter(|artifact| artifact.target.name == "prompt_layout") {
        match read_rmeta(artifact)? {
            Some(bytes) if memchr::memmem::find(&bytes, RECORD_MARKER).is_some() => return Ok(()),
            Some(_) => has_old_library = true,
            None => {}
        }
    }
    if has_old_library {
        bail!(
            "its prompt-runtime predates `cargo prompt`\n\
             help: the tool needs the prompt-runtime that was released with cargo-prompt {VERSION}, or a later one"
        );
    }
    Ok(())
}
