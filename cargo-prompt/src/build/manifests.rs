//! Corrects the path dependencies of an exported revision for its new location.

use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use toml::{Table, Value};

/// Points each path dependency at the export's copy if it has one, and otherwise at the directory
/// that the path names from the working tree. `manifests` are relative to both roots.
pub(super) fn redirect_path_dependencies(
    manifests: &[PathBuf],
    repository_root: &Path,
    export_root: &Path,
) -> Result<()> {
    for manifest in manifests {
        let path = export_root.join(manifest);
        // Cargo reports an invalid manifest, if it is one that the build needs.
        let Some(original) = read_manifest(&path) else { continue };
        let resolve = |root: &Path, dependency: &str| {
            normalize_path(&root.join(manifest).with_file_name("").join(dependency))
        };
        let redirect = |dependency: &mut String| {
            let mut location = resolve(repository_root, dependency);
            if let Ok(relative_path) = location.strip_prefix(repository_root)
                && export_root.join(relative_path).join("Cargo.toml").exists()
            {
                location = export_root.join(relative_path);
            }
            if location != resolve(export_root, dependency) {
                *dependency = location.display().to_string();
            }
        };
        let mut table = original.clone();
        visit_dependency_paths(&mut table, false, &redirect);
        if table != original {
            write_manifest(&path, &table)
                .with_context(|| format!("cannot write `{}`", path.display()))?;
        }
    }
    Ok(())
}

fn read_manifest(path: &Path) -> Option<Table> {
    fs::read_to_string(path).ok()?.parse().ok()
}

fn write_manifest(path: &Path, table: &Table) -> std::io::Result<()> {
    fs::write(path, table.to_string())?;
    // Every run writes this file, and a new time would make cargo run the build script again.
    File::options().write(true).open(path)?.set_modified(SystemTime::UNIX_EPOCH)
}

fn visit_dependency_paths(table: &mut Table, is_dependency: bool, visit: &impl Fn(&mut String)) {
    for (key, value) in table {
        match value {
            Value::String(path) if is_dependency && key == "path" => visit(path),
            Value::Table(table) => {
                let has_dependencies =
                    key.ends_with("dependencies") || key == "patch" || key == "replace";
                visit_dependency_paths(table, is_dependency || has_dependencies, visit);
            }
            _ => {}
        }
    }
}

/// Removes each `..` without following symbolic links, as cargo does.
fn normalize_path(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            normalized.pop();
        } else {
            normalized.push(component);
        }
    }
    normalized
}
