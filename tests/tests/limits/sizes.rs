//! Limits in bytes.

use std::fs::File;

use prompt_runtime::{Provider, Request};

use crate::{Crate, assert_accepted, assert_limit, assert_rejected, concat_numbered};

const MIB: usize = 1 << 20;

fn generate_prose(len: usize) -> String {
    let line = "Look a parcel up before you answer, and never guess a delivery date.\n";
    line.repeat(len.div_ceil(line.len()))[..len - 1].to_owned() + "."
}

fn create_document_crate(text: &str) -> Crate {
    Crate::prompt(r#"document: file("a.md")"#).file("a.md", text)
}

#[test]
fn a_file_over_4_mib_is_rejected_unread() {
    for len in [4 * MIB + 1, 8 << 30] {
        let user = create_document_crate("");
        File::create(user.root().join("a.md")).unwrap().set_len(len as u64).unwrap();
        assert_rejected(&user, "`a.md` exceeds the limit of 4 MiB for one file");
    }
}

#[test]
#[ignore = "slow"]
fn a_file_of_4_mib_is_accepted() {
    assert_accepted(&create_document_crate(&generate_prose(4 * MIB)));
}

#[test]
fn only_a_regular_file_is_read() {
    let user = Crate::prompt(r#"document: file("pipe")"#);
    // Opening it would wait for a writer for ever.
    let status = std::process::Command::new("mkfifo").arg(user.root().join("pipe")).status();
    assert!(status.unwrap().success());
    assert_rejected(&user, "`pipe` is not a regular file");
    assert_rejected(&Crate::prompt(r#"document: file(".")"#), "`.` is not a regular file");
}

#[test]
#[ignore = "slow"]
fn template_text_may_be_16_mib() {
    assert_limit(16 * MIB, "exceeds the limit of 16 MiB", |len| {
        let more =
            concat_numbered(len / (2 * MIB) - 2, |n| format!(r#"section "S{n}": file("a.md"),"#));
        Crate::prompt(format!(r#"identity: file("a.md"), instructions: file("b.md"), {more}"#))
            .file("a.md", generate_prose(2 * MIB))
            .file("b.md", generate_prose(2 * MIB + len % MIB))
    });
}

#[test]
#[ignore = "slow"]
fn template_text_is_summed_over_variants() {
    assert_limit(16, "exceeds the limit of 16 MiB", |count| {
        let variants = concat_numbered(count, |n| format!("V{n},"));
        Crate::prompt(format!(
            r#"enum P {{ {variants} }} identity: file("a.md"), instructions: "Go.""#
        ))
        .file("a.md", generate_prose(MIB - "Go.".len()))
    });
}

#[test]
#[ignore = "slow"]
fn constants_may_be_1_mib() {
    assert_limit(MIB, "exceeds the limit of 1 MiB", |len| {
        Crate::prompt(r#"document: include_str!("a.md")"#).file("a.md", generate_prose(len))
    });
}

#[test]
#[ignore = "slow"]
fn bullets_beside_a_constant_may_be_1_mib() {
    assert_limit(MIB, "exceeds the limit of 1 MiB", |len| {
        // Each file must stay under its own limit.
        let files = r#"file("a.md"), "#.repeat(4);
        let constant = "x".repeat(len % 4 + 4);
        Crate::prompt(format!(
            r#"#[prompt(allow(duplicate_rule))] struct P; identity: "A clerk.", instructions: [{files} concat!("{constant}")]"#
        ))
        .file("a.md", generate_prose(len / 4 - 1))
    });
}

#[test]
fn a_constant_counts_each_time_that_it_is_named() {
    let source = |interpolation_count: usize| {
        let text = "{{ PART }}".repeat(interpolation_count);
        format!(
            r#"const PART: &str = include_str!("a.md"); prompt_runtime::prompt! {{ document: "{text}" }}"#
        )
    };
    assert_rejected(
        &Crate::new(source(4000)).file("a.md", generate_prose(200 << 10)),
        "exceeds the limit of 1 MiB",
    );
}

#[test]
#[ignore = "slow"]
fn variants_that_name_a_constant_have_the_usual_limit() {
    assert_limit(8, "exceeds the limit of 16 MiB", |count| {
        let variants = concat_numbered(count, |n| format!("V{n},"));
        Crate::prompt(format!(
            r#"enum P {{ {variants} }} identity: file("a.md"), instructions: concat!("Go.")"#
        ))
        .file("a.md", generate_prose(2 * MIB))
    });
}

#[test]
#[ignore = "slow"]
fn a_response_may_be_64_mib() {
    let provider = Provider::local("llama");
    let request = Request::default();
    let response = |len: usize| {
        let mut response =
            br#"{"choices":[{"message":{"content":"Hi."},"finish_reason":"stop"}]}"#.to_vec();
        response.resize(len, b' ');
        provider.completion(&request, 200, &response)
    };
    assert_eq!(response(64 * MIB).unwrap().text, "Hi.");
    assert!(response(64 * MIB + 1).unwrap_err().to_string().contains("the limit of 64 MiB"));
}
