use expect_test::expect;

use crate::fixture::{get_repository, run_tool, run_tool_as_json};

fn list_names(directory: &str, arguments: &str) -> Vec<String> {
    let output = run_tool_as_json(&get_repository().join(directory), arguments);
    let prompts = output["prompts"].as_array().unwrap();
    prompts.iter().map(|prompt| prompt["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn lists_the_prompts_of_a_library_and_a_binary() {
    expect![[r#"
        prompt          prefix session context  cached           fingerprint         source
        Support::Email      55       8       7  ███████▒▒·  90%  0xa6c9bdb059733d09  app/src/lib.rs:7
        Support::Chat       59       8       7  ███████▒▒·  90%  0x5351ea6254cdd4eb  app/src/lib.rs:8
        Refund               8       0       5  ██████····  61%  0x7b17e2b62fbd386a  app/src/lib.rs:15
        billing::Clerk       4       0       0  ██████████ 100%  0x28c4e7f0cd2f51ad  app/src/lib.rs:21
        shipping::Clerk      9      29      14  █▒▒▒▒▒▒···  73%  0xb4e1e026aa3df3c1  app/src/lib.rs:25
        Task#1               4       0       0  ██████████ 100%  0x014e207f84ab1600  app/src/main.rs:4
        Task#2               4       0       0  ██████████ 100%  0x08326a939b44fe84  app/src/main.rs:9
        Router               4      39       8  ▒▒▒▒▒▒▒▒··  84%  0x00f4d523de1cce5d  app/src/main.rs:14

        █ prefix  ▒ session  · context, which is not cached
        Tokens are those of the template, before any values, in o200k_base.
    "#]].assert_eq(&run_tool("list"));
}

#[test]
fn selects_packages_as_cargo_does() {
    assert_eq!(list_names("", "list -p base"), ["Agent"]);
    assert_eq!(list_names("", "list -p b*@0.0"), ["Agent"]);
    assert_eq!(list_names("base/src", "list"), ["Agent"]);
    assert_eq!(list_names("..", "list --manifest-path repository/base/Cargo.toml"), ["Agent"]);
    assert_eq!(list_names("", "list --workspace"), list_names("", "list -p app -p base"));
}

#[test]
fn features_and_examples_add_prompts() {
    let default_names = list_names("", "list");
    let mut names = list_names("", "list --features audit --examples");
    names.retain(|name| !default_names.contains(name));
    assert_eq!(names, ["Markup", "Digest", "ShortDigest", "Audit"]);
}
