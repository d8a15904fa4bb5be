//! The agent's two tools. `cap-std` resolves every path inside the directory, so neither `..`, an absolute
//! path nor a symbolic link can escape it.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cap_std::fs::Dir;
use prompt_runtime::{Tool, ToolCall};
use schemars::JsonSchema;
use serde::Deserialize;

pub const LIST_FILES: &str = "list_files";
pub const READ_FILE: &str = "read_file";

const MAX_ENTRIES: usize = 500;
const PAGE_BYTES: usize = 16 * 1024;

#[derive(Deserialize, JsonSchema)]
struct ListFiles {
    /// A directory, relative to the root. Omit it for the root itself.
    path: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct ReadFile {
    /// A file, relative to the root directory.
    path: String,
    /// The byte offset to start at, for the next page of a long file.
    offset: Option<u64>,
}

pub struct Directory {
    pub name: String,
    root: Dir,
}

impl Directory {
    pub fn open(path: &Path) -> Result<Self> {
        let root = Dir::open_ambient_dir(path, cap_std::ambient_authority())
            .with_context(|| format!("cannot open the directory {}", path.display()))?;
        let name = path.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Self { name, root })
    }

    pub fn tools() -> [Tool; 2] {
        [
            Tool::of::<ListFiles>(
                LIST_FILES,
                "Lists one directory. The names of directories end in `/`.",
            ),
            Tool::of::<ReadFile>(READ_FILE, "Reads a text file, a page at a time."),
        ]
    }

    /// An error's message goes to the model.
    pub fn run_tool(&self, call: &ToolCall) -> Result<String> {
        match call.name.as_str() {
            LIST_FILES => self.list_files(call.parse()?),
            READ_FILE => self.read_file(call.parse()?),
            other => bail!("there is no tool `{other}`; use `{LIST_FILES}` or `{READ_FILE}`"),
        }
    }

    /// Hidden files such as `.env` often contain API keys, so they are rejected, also through a symbolic link.
    fn resolve_path(&self, path: &str) -> Result<PathBuf> {
        let canonical_path =
            self.root.canonicalize(path).with_context(|| format!("cannot open `{path}`"))?;
        let is_hidden = |component| matches!(component, Component::Normal(name) if name.as_encoded_bytes().starts_with(b"."));
        ensure!(!canonical_path.components().any(is_hidden), "`{path}` is hidden");
        Ok(canonical_path)
    }

    fn list_files(&self, ListFiles { path }: ListFiles) -> Result<String> {
        let path =
            self.resolve_path(path.as_deref().filter(|path| !path.is_empty()).unwrap_or("."))?;
        let mut names = Vec::new();
        for entry in self.root.read_dir(path)? {
            let entry = entry?;
            let slash = if entry.file_type()?.is_dir() { "/" } else { "" };
            names.push(format!("{}{slash}", entry.file_name().display()));
        }
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        if names.len() > MAX_ENTRIES {
            let note = format!("[and {} more]", names.len() - MAX_ENTRIES);
            names.splice(MAX_ENTRIES.., [note]);
        }
        Ok(if names.is_empty() { "[an empty directory]".into() } else { names.join("\n") })
    }

    fn read_file(&self, ReadFile { path, offset }: ReadFile) -> Result<String> {
        let canonical_path = self.resolve_path(&path)?;
        let offset = offset.unwrap_or(0);
        // Opening a pipe would block indefinitely.
        ensure!(self.root.metadata(&canonical_path)?.is_file(), "`{path}` is not a regular file");
        let mut file = self.root.open(canonical_path)?;
        let mut page = Vec::new();
        file.seek(SeekFrom::Start(offset))?;
        file.take(PAGE_BYTES as u64 + 1).read_to_end(&mut page)?;
        ensure!(!page.contains(&0), "`{path}` is not UTF-8 text");
        if page.len() <= PAGE_BYTES {
            return Ok(String::from_utf8_lossy(&page).into());
        }
        let is_char_boundary = |byte: &u8| byte & 0xC0 != 0x80;
        let end =
            page.iter().rposition(is_char_boundary).filter(|end| *end > 0).unwrap_or(PAGE_BYTES);
        Ok(format!(
            "{}\n[more from offset {}]",
            String::from_utf8_lossy(&page[..end]),
            offset + end as u64
        ))
    }
}
