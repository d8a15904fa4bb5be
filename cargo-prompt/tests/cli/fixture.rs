//! The git repository that the tests share, and functions that run programs in it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;

/// The differences of `HEAD` from the working tree: a file, its current text and its committed text.
const COMMITTED_TEXTS: &[(&str, &str, &str)] = &[
    ("base/src/agent.md", "three sentences at most", "one paragraph"),
    ("base/src/agent.md", "- Escalate a lost parcel to the depot manager.\n", ""),
    ("vendored/src/lib.rs", "80", "50"),
    ("app/Cargo.toml", "audit = []", ""),
    ("app/src/lib.rs", "pub mod billing", "pub mod invoices"),
    ("app/examples/demo.rs", r#"\"new\""#, r#"\"old\""#),
    (
        "app/src/lib.rs",
        "#[cfg(feature = \"audit\")]\nprompt! { pub struct Audit;",
        "prompt! { pub struct Legacy;",
    ),
];

static REPOSITORY: LazyLock<PathBuf> = LazyLock::new(create_repository);

pub(crate) fn get_repository() -> &'static Path {
    &REPOSITORY
}

pub(crate) fn get_test_directory() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cargo-prompt")
}

pub(crate) fn get_checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Its tags are `empty`, which has no files, and `broken`, which does not compile.
fn create_repository() -> PathBuf {
    let fixture = get_test_directory().join("fixture");
    let repository = fixture.join("repository");
    let mut files = read_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixture"));
    files.push((
        "repository/Cargo.lock".into(),
        fs::read(get_checkout().join("Cargo.lock")).unwrap(),
    ));

    // With nextest, each test is a process, and only the first must create the repository.
    fs::create_dir_all(get_test_directory()).unwrap();
    let lock = File::create(get_test_directory().join("lock")).unwrap();
    lock.lock().unwrap();
    let stamp = format!("{files:?}{}", include_str!("fixture.rs"));
    if fs::read_to_string(fixture.join("stamp")).is_ok_and(|previous| previous == stamp) {
        return repository;
    }
    let _ = fs::remove_dir_all(&fixture);
    let write_files = || {
        let checkout = get_checkout().display().to_string().replace('\\', "/") + "/";
        for (path, content) in &files {
            let text = str::from_utf8(content).unwrap();
            let path_to_checkout = "../".repeat(path.components().count() + 2);
            write_file(&fixture.join(path), &text.replace(&path_to_checkout, &checkout));
        }
    };
    fs::create_dir_all(&repository).unwrap();
    run_git(&repository, &["init"]);
    commit_all(&repository, "empty");
    write_files();
    replace_text(&repository.join("base/src/agent.md"), "{{ customer }}", "{{ client }}");
    commit_all(&repository, "broken");
    write_files();
    for (path, current, committed) in COMMITTED_TEXTS {
        replace_text(&repository.join(path), current, committed);
    }
    commit_all(&repository, "latest");
    write_files();
    write_file(&fixture.join("stamp"), &stamp);
    repository
}

/// The relative path and the content of each file under `directory`, sorted.
pub(crate) fn read_files(directory: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            let nested = read_files(&entry.path()).into_iter();
            files.extend(nested.map(|(path, content)| (name.join(path), content)));
        } else {
            files.push((name, fs::read(entry.path()).unwrap()));
        }
    }
    files.sort();
    files
}

pub(crate) fn write_file(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub(crate) fn replace_text(path: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(old), "{path:?} does not contain {old:?}");
    write_file(path, &text.replace(old, new));
}

pub(crate) fn commit_all(repository: &Path, tag: &str) {
    run_git(repository, &["add", "--all"]);
    run_git(repository, &["commit", "--allow-empty", "--message", tag]);
    run_git(repository, &["tag", tag]);
}

pub(crate) fn run_git(directory: &Path, arguments: &[&str]) -> String {
    let mut command = create_command("git", directory);
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]);
    command.args(["-c", "maintenance.auto=false"]);
    expect_success(command.args(arguments))
}

/// A command that builds offline in the shared target directory, without the user's git settings.
pub(crate) fn create_command(program: &str, directory: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(directory).env("CARGO_TARGET_DIR", get_test_directory().join("target"));
    command.env("CARGO_NET_OFFLINE", "true").env("CARGO_TERM_COLOR", "never");
    command.env("CARGO_PROFILE_DEV_DEBUG", "false").env("GIT_CONFIG_GLOBAL", "/dev/null");
    for name in ["NO_COLOR", "CLICOLOR_FORCE", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
        command.env_remove(name);
    }
    command
}

/// The tool, called as cargo calls it. `arguments` are separated by spaces.
pub(crate) fn create_tool_command(directory: &Path, arguments: &str) -> Command {
    let mut command = create_command(env!("CARGO_BIN_EXE_cargo-prompt"), directory);
    command.arg("prompt").args(arguments.split(' '));
    command
}

pub(crate) fn expect_success(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}\n{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// Returns the standard error.
pub(crate) fn expect_failure(directory: &Path, arguments: &str) -> String {
    let output = create_tool_command(directory, arguments).arg("--quiet").output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b""[..]), "{stderr}");
    stderr
}

pub(crate) fn run_tool(arguments: &str) -> String {
    expect_success(&mut create_tool_command(get_repository(), arguments))
}

pub(crate) fn run_tool_as_json(directory: &Path, arguments: &str) -> Value {
    let output = expect_success(create_tool_command(directory, arguments).arg("--format=json"));
    serde_json::from_str(&output).unwrap()
}

/// Replaces the commit's hash, which depends on the time.
pub(crate) fn redact_commit(output: &str, revision: &str) -> String {
    output.replace(&run_git(get_repository(), &["rev-parse", revision])[..7], "COMMIT")
}
