//! The tool's effect on a user's files and builds, and repositories of other forms.

use std::fs;
use std::path::Path;

use prompt_layout::{RECORD_MARKER, RECORD_VARIABLE};
use serde_json::Value;

use crate::fixture::{
    commit_all, create_command, create_tool_command, expect_success, get_checkout, get_repository,
    get_test_directory, read_files, replace_text, run_git, run_tool, run_tool_as_json, write_file,
};

/// A git repository of one package that has no `[workspace]`, and so must be outside the checkout.
fn create_package(name: &str, source: &str) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    // The manifest has the fixture's features, so that the library is compiled once.
    let library = get_checkout().join("prompt-runtime");
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\nprompt-runtime = {{ path = '{}', features = ['jinja'] }}\n",
        library.display()
    );
    write_file(&directory.path().join("Cargo.toml"), &manifest);
    write_file(&directory.path().join("src/lib.rs"), source);
    run_git(directory.path(), &["init"]);
    directory
}

fn describe_changes(directory: &Path, arguments: &str) -> Vec<String> {
    let output = run_tool_as_json(directory, arguments);
    let describe = |change: &Value| {
        let fields = [&change["kind"], &change["name"], &change["first_difference"]["tier"]];
        fields.map(|field| field.as_str().unwrap_or_default()).join(" ").trim().to_owned()
    };
    output["changes"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn changes_no_file_and_compiles_nothing_in_a_second_run() {
    let package =
        create_package("unchanged", "prompt_runtime::prompt! { struct A; document: \"A.\" }");
    let root = package.path();
    commit_all(root, "first");
    replace_text(&root.join("src/lib.rs"), "A.", "Staged.");
    run_git(root, &["add", "--all"]);
    let files = read_files(root);
    let run_diff = || String::from_utf8(create_tool_command(root, "diff").output().unwrap().stderr);
    assert_eq!(run_diff().unwrap().matches("Checking unchanged").count(), 2);
    let stderr = run_diff().unwrap();
    assert!(stderr.contains("Finished") && !stderr.contains("Checking"), "{stderr}");
    assert!(files == read_files(root), "a file was changed, or Cargo.lock was created");
}

#[test]
fn follows_edits_and_deletions_across_revisions() {
    let deleted = "prompt_runtime::prompt! { struct B; document: \"B.\" }";
    let kept = r#"prompt_runtime::prompt! {
        struct A; document: "A.", session: { a: u8 } => "S {{ a }}", context: { b: u8 } => "C {{ b }}"
    }"#;
    let package = create_package("edited", &format!("{kept}\n{deleted}"));
    let root = package.path();
    let source = root.join("src/lib.rs");
    commit_all(root, "first");
    assert_eq!(describe_changes(root, "diff"), [""; 0]);
    replace_text(&source, deleted, "");
    replace_text(&source, "S {{", "Session {{");
    commit_all(root, "second");
    replace_text(&source, "C {{", "Context {{");
    assert_eq!(describe_changes(root, "diff"), ["changed A context"]);
    assert_eq!(describe_changes(root, "diff first"), ["changed A session", "removed B"]);
}

#[test]
fn reads_a_submodule_at_its_old_commit() {
    let source = "prompt_runtime::prompt! { struct A; document: file(\"shared/a.md\") }";
    let package = create_package("with-submodule", source);
    let submodule = package.path().join("shared");
    write_file(&submodule.join("a.md"), "Old.");
    run_git(&submodule, &["init"]);
    commit_all(&submodule, "old");
    commit_all(package.path(), "first");
    write_file(&submodule.join("a.md"), "New.");
    commit_all(&submodule, "new");
    assert_eq!(describe_changes(package.path(), "diff"), ["changed A prefix"]);
}

#[test]
fn a_revision_does_not_join_the_workspace_that_contains_the_target_directory() {
    let package = create_package("joined", "");
    let root = package.path();
    write_file(&root.join("Cargo.toml"), "[package]\nname = 'joined'\nedition = '2024'\n");
    commit_all(root, "first");
    replace_text(&root.join("Cargo.toml"), "[package]", "[workspace]\n[package]");
    let output = create_tool_command(root, "diff").env_remove("CARGO_TARGET_DIR").output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(stderr.contains("error: found no prompts in `joined`"), "{stderr}");
    assert!(root.join("target/CACHEDIR.TAG").exists());
}

/// Runs cargo on the fixture, and returns the messages about its artifacts.
fn run_cargo(subcommand: &str) -> Vec<Value> {
    let lockfile = get_test_directory().join("ordinary/Cargo.lock");
    write_file(&lockfile, &fs::read_to_string(get_repository().join("Cargo.lock")).unwrap());
    let mut command = create_command(env!("CARGO"), get_repository());
    command.env("CARGO_RESOLVER_LOCKFILE_PATH", lockfile);
    let output = expect_success(command.args([subcommand, "--message-format=json"]));
    let messages = output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    messages.filter(|message| message["reason"] == "compiler-artifact").collect()
}

#[test]
#[ignore = "builds the fixture in full"]
fn agrees_with_an_ordinary_build_and_leaves_it_fresh() {
    run_cargo("check");
    run_cargo("build");
    run_tool("diff");
    let artifacts = [run_cargo("check"), run_cargo("build")].concat();
    for artifact in &artifacts {
        assert_eq!(artifact["fresh"], true, "{artifact}");
        if artifact["manifest_path"].as_str().unwrap().contains("fixture") {
            let bytes = fs::read(artifact["filenames"][0].as_str().unwrap()).unwrap();
            assert_eq!(memchr::memmem::find(&bytes, RECORD_MARKER), None, "{artifact}");
        }
    }

    let program = artifacts.iter().find_map(|artifact| artifact["executable"].as_str()).unwrap();
    let output = expect_success(&mut create_command(program, get_repository()));
    let mut texts = output.split('\0');
    for name in ["Chat", "shipping::Clerk", "Router"] {
        let prompt = run_tool_as_json(get_repository(), &format!("show {name}"));
        assert_eq!(prompt["template"].as_str(), texts.next());
        assert_eq!(prompt["report"].as_str(), texts.next());
    }
}

#[test]
fn runs_the_build_script_of_each_revision() {
    let source = r#"prompt_runtime::prompt! { struct A; document: env!("TEXT") }"#;
    let script = r#"fn main() { print!("cargo::rustc-env=TEXT={}", std::fs::read_to_string("a.txt").unwrap()) }"#;
    let package = create_package("generated", source);
    let root = package.path();
    write_file(&root.join("build.rs"), script);
    for text in ["first", "second"] {
        write_file(&root.join("a.txt"), text);
        commit_all(root, text);
    }
    assert_eq!(describe_changes(root, "diff first"), ["changed A prefix"]);
    assert_eq!(describe_changes(root, "diff second"), [""; 0]);
}

#[test]
fn the_wrapper_checks_a_binary_as_a_library_through_an_argument_file() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    write_file(&root.join("main.rs"), "fn main() {}");
    write_file(&root.join("arguments"), "main.rs\n--crate-type\nbin\n--emit=dep-info,metadata\n");
    let mut command = create_command(env!("CARGO_BIN_EXE_cargo-prompt"), root);
    expect_success(command.env(RECORD_VARIABLE, "1").args(["rustc", "@arguments"]));
    assert_ne!(fs::metadata(root.join("libmain.rmeta")).unwrap().len(), 0);
}

#[test]
fn two_copies_of_a_package_can_share_a_target_directory() {
    let texts = ["First.", "Second."];
    let packages = texts.map(|text| {
        create_package(
            "copied",
            &format!("prompt_runtime::prompt! {{ struct A; document: {text:?} }}"),
        )
    });
    for (package, text) in packages.iter().zip(texts) {
        assert_eq!(run_tool_as_json(package.path(), "show A")["template"], text);
    }
}

#[test]
fn a_moved_breakpoint_is_a_change() {
    let source =
        r#"prompt_runtime::prompt! { struct A; document: "A.\n\n{{ a }}", session: { a: u8 } }"#;
    let package = create_package("moved", source);
    commit_all(package.path(), "first");
    replace_text(&package.path().join("src/lib.rs"), "a: u8", "#[shared] a: u8");
    assert_eq!(describe_changes(package.path(), "diff"), ["changed A prefix"]);
}
