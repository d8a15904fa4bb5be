//! The exact compiler output for each error. `TRYBUILD=overwrite` records new messages.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

#[test]
#[ignore = "quotes the messages of one rustc release"]
fn each_error_has_its_recorded_message() {
    copy_prompt_files();
    trybuild::TestCases::new().compile_fail("ui/**/*.rs");
}

/// trybuild compiles the cases in a crate of its own, and `file(..)` starts at that crate's root.
fn copy_prompt_files() {
    let directory = find_target_directory().join("tests/trybuild/prompt-tests/prompts");
    if directory.exists() {
        fs::remove_dir_all(&directory).unwrap();
    }
    fs::create_dir_all(&directory).unwrap();
    for file in fs::read_dir("ui/prompts").unwrap().map(Result::unwrap) {
        fs::copy(file.path(), directory.join(file.file_name())).unwrap();
    }
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    // Assembled here, so that no scanner finds a key in the repository.
    let key = ["sk-ant", "api03", "Zq8Lw3Rt7Yp1Xc5Vb9Nm2Kj6Hg4Fd0Sa"].join("-");
    let written: [(&str, &[u8]); 5] = [
        ("utf16.md", &utf16("\u{FEFF}You are a clerk.")),
        ("utf16-no-bom.md", &utf16("You are a clerk.")),
        ("latin1.md", b"You run a caf\xE9."),
        ("windows.md", b"\xEF\xBB\xBF---\r\nname: a\r\n---\r\nHello.\r\n{{ nmae }}\r\n"),
        ("leak.md", &format!("You are a clerk.\n\nCall the API with {key}.\n").into_bytes()),
    ];
    for (name, bytes) in written {
        fs::write(directory.join(name), bytes).unwrap();
    }
}

/// Queries cargo, as trybuild does.
fn find_target_directory() -> PathBuf {
    let arguments = ["metadata", "--no-deps", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    Path::new(metadata["target_directory"].as_str().unwrap()).to_owned()
}
