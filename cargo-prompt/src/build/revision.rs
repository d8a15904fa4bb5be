//! Resolves a git revision and exports its files, without changing the repository.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use anyhow::{Context, Result, anyhow, ensure};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) struct Revision {
    /// The revision as the user typed it.
    pub(crate) name: String,
    pub(crate) commit: String,
    pub(super) repository_root: PathBuf,
}

impl Revision {
    /// Resolves `name` in the repository that contains `directory`.
    pub(crate) fn resolve(directory: &Path, name: &str) -> Result<Self> {
        let root = run_git(create_git_command(directory).args(["rev-parse", "--show-toplevel"]))
            .with_context(|| {
                format!("`diff` needs a git repository that contains `{}`", directory.display())
            })?;
        // In two steps, because a suffix would become a part of the pattern in `:/pattern`.
        let verify = |name: &str| {
            let arguments = ["rev-parse", "--verify", "--end-of-options", name];
            run_git(create_git_command(directory).args(arguments))
        };
        let commit = verify(name).and_then(|object| verify(&format!("{object}^{{commit}}")));
        let commit = commit.map_err(|_| {
            anyhow!(
                "unknown revision `{name}`\n\
                 help: name one commit, branch or tag; in a shallow clone, fetch it first"
            )
        })?;
        Ok(Self { name: name.to_owned(), commit, repository_root: root.into() })
    }

    /// The path of a file in the working tree, relative to the repository's root.
    pub(super) fn to_relative_path(&self, path: &Path) -> Result<PathBuf> {
        let root = self.repository_root.canonicalize()?;
        let path = path.canonicalize()?;
        let relative_path = path.strip_prefix(&root);
        Ok(relative_path
            .with_context(|| format!("`{}` is outside the repository", path.display()))?
            .into())
    }

    /// Makes `output_directory` a copy of the revision, and returns its manifests' relative paths.
    /// An index in `index_directory` lets git write only the files that differ from the previous
    /// export, so that cargo compiles only their crates.
    pub(super) fn export(
        &self,
        output_directory: &Path,
        index_directory: &Path,
    ) -> Result<Vec<PathBuf>> {
        export_commit(&self.repository_root, &self.commit, output_directory, index_directory)
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short_commit = &self.commit[..7];
        if self.name.starts_with(short_commit) {
            formatter.write_str(short_commit)
        } else {
            write!(formatter, "{} ({short_commit})", self.name)
        }
    }
}

fn export_commit(
    repository: &Path,
    commit: &str,
    output_directory: &Path,
    index_directory: &Path,
) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(output_directory)?;
    let index_id = xxh3_64(output_directory.as_os_str().as_encoded_bytes());
    let mut command = create_git_command(repository);
    command.env("GIT_INDEX_FILE", index_directory.join(format!("index-{index_id:016x}")));
    command.arg("--work-tree").arg(output_directory);
    // Each of these settings would write to the repository or run a program of the user's.
    command.args(["-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"]);
    command.args(["-c", "core.hooksPath=/dev/null"]);
    command.args(["read-tree", "--reset", "-u", "--no-sparse-checkout", "--no-recurse-submodules"]);
    run_git(command.arg(commit))?;

    let mut manifests = Vec::new();
    let entries = run_git(create_git_command(repository).args(["ls-tree", "-r", "-z", commit]))?;
    for (header, path) in entries.split('\0').filter_map(|entry| entry.split_once('\t')) {
        let path = Path::new(path);
        if let Some(submodule_commit) = header.strip_prefix("160000 commit ") {
            let submodule = repository.join(path);
            if submodule.join(".git").exists() {
                let output_directory = output_directory.join(path);
                let nested =
                    export_commit(&submodule, submodule_commit, &output_directory, index_directory)
                        .with_context(|| format!("cannot export submodule `{}`", path.display()))?;
                manifests.extend(nested.iter().map(|manifest| path.join(manifest)));
            }
        } else if path.ends_with("Cargo.toml") && header.starts_with("100") {
            // The mode excludes a symbolic link, through which a write could reach a user's file.
            manifests.push(path.into());
        }
    }
    Ok(manifests)
}

fn create_git_command(directory: &Path) -> Command {
    let mut command = Command::new("git");
    // Git sets these for a hook, and they would override `directory`.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").current_dir(directory);
    command
}

fn run_git(command: &mut Command) -> Result<String> {
    let output = command.output().context("cannot run git")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned())
}
