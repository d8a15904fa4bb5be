//! Editing a prompt's file rebuilds the crate that names it.

use std::fs;
use std::path::Path;
use std::process::Command;

use xxhash_rust::xxh3::xxh3_64;

const MAIN: &str = r#"
renamed::prompt! {
    #[prompt(crate = ::renamed)]
    struct Agent;
    document: file("agent.md"),
    context: { day: &str } => file("context.md"),
}

fn main() {
    print!("{} {}", Agent::FINGERPRINT, Agent.render(&AgentContext { day: "Monday" }));
}
"#;

#[test]
fn only_an_edit_causes_a_rebuild() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let temp_directory = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let root = temp_directory.join("rebuild");
    let write = |name: &str, text: &str| fs::write(root.join(name), text).unwrap();
    // Returns whether cargo compiled the crate.
    let assert_renders = |text: &str| {
        let output = Command::new(env!("CARGO"))
            .args(["run", "--offline", "--target-dir"])
            .arg(temp_directory.join("target"))
            .current_dir(&root)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let expected = format!("{} {text}\n\n6", xxh3_64(text.as_bytes()));
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
        String::from_utf8_lossy(&output.stderr).contains("Compiling rebuild")
    };

    fs::create_dir_all(root.join("src")).unwrap();
    let runtime = workspace.join("prompt-runtime");
    let manifest = format!(
        "workspace = {{}}\n\
         package = {{ name = 'rebuild', edition = '2024' }}\n\
         dependencies.renamed = {{ package = 'prompt-runtime', path = {runtime:?} }}\n"
    );
    write("Cargo.toml", &manifest);
    write("Cargo.lock", &fs::read_to_string(workspace.join("Cargo.lock")).unwrap());
    write("src/main.rs", MAIN);
    write("agent.md", r#"One {% include "part.md" %}"#);
    write("part.md", "two");
    // The line number makes the shadow file new in each run.
    write("context.md", &("\n".repeat(std::process::id() as usize % 1000) + "{{ day.len() }}"));
    assert!(assert_renders("One two"));
    assert!(!assert_renders("One two"));
    write("part.md", "three");
    assert_renders("One three");
    write("agent.md", r#"Four {% include "part.md" %}"#);
    assert_renders("Four three");
}
