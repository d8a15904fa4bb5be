//! The user's workspace, the packages that the options select, and the tool's own files.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, Package};
use prompt_layout::format_suggestion;
use xxhash_rust::xxh3::xxh3_64;

use super::cargo::{Cargo, LocalPackages, Selection};
use super::manifests::redirect_path_dependencies;
use super::revision::Revision;
use crate::arguments::CargoOptions;
use crate::prompt::Prompt;

pub(crate) struct Workspace<'a> {
    cargo: Cargo<'a>,
    metadata: Metadata,
    selection: Selection,
    /// The tool's own directory in the target directory.
    state_directory: PathBuf,
    /// Excludes other runs of the tool from `state_directory`.
    _lock: File,
}

impl<'a> Workspace<'a> {
    pub(crate) fn open(options: &'a CargoOptions) -> Result<Self> {
        let manifest_path = find_manifest(options)?;
        let mut cargo = Cargo { options, manifest_path, lockfile_path: None };
        let metadata = cargo.read_metadata(false)?;
        // Workspaces can share a target directory.
        let id = xxh3_64(metadata.workspace_root.as_str().as_bytes()) as u32;
        let target_directory = metadata.target_directory.as_std_path();
        let state_directory = target_directory.join("cargo-prompt").join(format!("{id:08x}"));
        let lock = lock_state_directory(target_directory, &state_directory)
            .with_context(|| format!("cannot write to `{}`", state_directory.display()))?;
        cargo.lockfile_path = Some(copy_lockfile(&[&metadata], &state_directory)?);

        let (packages, unmatched_specs) = select_packages(&cargo, &metadata)?;
        if let Some(spec) = unmatched_specs.first() {
            let names = metadata.packages.iter().map(|package| package.name.as_str());
            bail!("no package matches `{spec}`\nhelp: {}", format_suggestion(spec, names));
        }
        ensure!(!packages.is_empty(), "the workspace has no packages, so it has no prompts");
        let features = options.features.iter().flat_map(|list| list.split([' ', ',']));
        let features = features.filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let selection = Selection { packages, features };
        Ok(Self { cargo, metadata, selection, state_directory, _lock: lock })
    }

    pub(crate) fn get_root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub(crate) fn read_prompts(&self) -> Result<Vec<Prompt>> {
        let members = self.metadata.packages.iter().map(|package| package.name.to_string());
        let local_packages = LocalPackages { names: members.collect(), directory: self.get_root() };
        self.cargo
            .read_prompts(&self.selection, self.get_target_directory(), &local_packages)
            .context("cannot read the prompts of the working tree")
    }

    pub(crate) fn read_prompts_at(&self, revision: &Revision) -> Result<Vec<Prompt>> {
        self.build_revision(revision)
            .with_context(|| format!("cannot read the prompts of revision {revision}"))
    }

    fn build_revision(&self, revision: &Revision) -> Result<Vec<Prompt>> {
        let revision_directory = self.state_directory.join("revision");
        // Cargo's search for a workspace root stops at `target/package`. Without that, a revision
        // that has no `[workspace]` would find the one in the working tree.
        let source_directory = revision_directory.join("target").join("package").join("source");
        let manifests = revision.export(&source_directory, &revision_directory)?;
        redirect_path_dependencies(&manifests, &revision.repository_root, &source_directory)?;

        let manifest_path = revision.to_relative_path(&self.cargo.manifest_path)?;
        let manifest_path = source_directory.join(manifest_path);
        if !manifest_path.exists() {
            return Ok(Vec::new());
        }
        let mut cargo = Cargo { options: self.cargo.options, manifest_path, lockfile_path: None };
        let metadata = cargo.read_metadata(false)?;
        cargo.lockfile_path =
            Some(copy_lockfile(&[&metadata, &self.metadata], &revision_directory)?);

        // A package or a feature that was added since the revision had no prompts in it.
        let (packages, _) = select_packages(&cargo, &metadata)?;
        if packages.is_empty() {
            return Ok(Vec::new());
        }
        let mut features = self.selection.features.clone();
        features.retain(|feature| {
            declares_feature(&packages, feature)
                || !declares_feature(&self.selection.packages, feature)
        });
        let selection = Selection { packages, features };

        let local_packages = cargo.find_packages_in(&source_directory, &selection)?;
        cargo.read_prompts(&selection, self.get_target_directory(), &local_packages)
    }

    fn get_target_directory(&self) -> &Path {
        self.metadata.target_directory.as_std_path()
    }

    pub(crate) fn describe_missing_prompts(&self) -> String {
        let names = self.selection.packages.iter().map(|package| package.name.as_str());
        format!(
            "found no prompts in `{}`, outside of tests\n\
             help: select more code with `--workspace`, `-p`, `--features` or `--examples`",
            names.collect::<Vec<_>>().join("`, `")
        )
    }
}

fn find_manifest(options: &CargoOptions) -> Result<PathBuf> {
    if let Some(path) = &options.manifest_path {
        ensure!(path.is_file(), "`--manifest-path` is `{}`, which is not a file", path.display());
        return Ok(std::path::absolute(path)?);
    }
    let directory = std::env::current_dir()?;
    let mut candidates = directory.ancestors().map(|ancestor| ancestor.join("Cargo.toml"));
    candidates.find(|path| path.is_file()).with_context(|| {
        format!(
            "found no `Cargo.toml` in `{}` or a parent directory\n\
             help: run `cargo prompt` in a package, or pass `--manifest-path`",
            directory.display()
        )
    })
}

fn lock_state_directory(target_directory: &Path, state_directory: &Path) -> std::io::Result<File> {
    // Cargo marks a target directory as a cache only if it creates the directory itself.
    if !target_directory.exists() {
        fs::create_dir_all(target_directory)?;
        let signature = "Signature: 8a477f597d28d172789f06886806bc55\n";
        fs::write(target_directory.join("CACHEDIR.TAG"), signature)?;
    }
    fs::create_dir_all(state_directory)?;
    // A target directory is not always ignored, and an exported revision must never be committed.
    fs::write(state_directory.join(".gitignore"), "*\n")?;
    let lock = File::create(state_directory.join("lock"))?;
    lock.lock()?;
    Ok(lock)
}

/// Copies the first lock file of `workspaces` that exists to `directory`, and returns the new path.
fn copy_lockfile(workspaces: &[&Metadata], directory: &Path) -> Result<PathBuf> {
    let copy_path = directory.join("Cargo.lock");
    let mut paths = workspaces.iter().map(|metadata| metadata.workspace_root.join("Cargo.lock"));
    if let Some(path) = paths.find(|path| path.exists()) {
        // `fs::copy` would also copy a read-only permission.
        fs::read(&path)
            .and_then(|content| fs::write(&copy_path, content))
            .with_context(|| format!("cannot copy `{path}`"))?;
    }
    Ok(copy_path)
}

/// Returns the selected packages, and each `--package` value that matches none.
fn select_packages<'a>(
    cargo: &Cargo<'a>,
    members: &Metadata,
) -> Result<(Vec<Package>, Vec<&'a String>)> {
    let CargoOptions { packages: specs, workspace, .. } = cargo.options;
    if *workspace {
        return Ok((members.packages.clone(), Vec::new()));
    }
    if specs.is_empty() {
        return Ok((
            members.workspace_default_packages().into_iter().cloned().collect(),
            Vec::new(),
        ));
    }
    let mut selected = Vec::new();
    let mut unmatched_specs = Vec::new();
    for spec in specs {
        let mut packages = members.packages.clone();
        packages.retain(|package| matches_spec(package, spec));
        if packages.is_empty() {
            packages = cargo.read_metadata(true)?.packages;
            packages.retain(|package| matches_spec(package, spec));
        }
        if packages.is_empty() {
            unmatched_specs.push(spec);
        }
        selected.extend(packages);
    }
    Ok((selected, unmatched_specs))
}

/// `spec` is a name or a glob pattern, with an optional `@` and a whole or partial version.
fn matches_spec(package: &Package, spec: &str) -> bool {
    let (name, version) = spec.split_once('@').unwrap_or((spec, ""));
    glob::Pattern::new(name).is_ok_and(|pattern| pattern.matches(&package.name))
        && (version.is_empty()
            || format!("{}.", package.version).starts_with(&format!("{version}.")))
}

/// `feature` is a name, or `package/name`.
fn declares_feature(packages: &[Package], feature: &str) -> bool {
    packages.iter().any(|package| {
        let name = feature.strip_prefix(&format!("{}/", package.name)).unwrap_or(feature);
        package.features.contains_key(name)
    })
}
