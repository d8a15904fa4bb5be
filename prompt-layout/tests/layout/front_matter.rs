//! Recognizing front matter.

use prompt_layout::measure_front_matter;

#[track_caller]
fn assert_removed(front_matter: &str) {
    let text = format!("{front_matter}\nBody.\n\n---\n\nMore.\n+++\n");
    assert_eq!(measure_front_matter("a.md", &text), front_matter.len(), "{front_matter:?}");
}

#[track_caller]
fn assert_kept(file_name: &str, text: &str) {
    assert_eq!(measure_front_matter(file_name, text), 0, "{file_name} {text:?}");
}

#[test]
fn a_yaml_mapping_is_removed() {
    for mapping in [
        "title: Clerk",
        "# A comment.\ntitle: Clerk",
        "\ntitle: Clerk",
        "\"the title\": Clerk\n'it''s': x",
        "title:",
        "title: Clerk # a comment: here\nLast updated: 12:30\n",
        "tags:\n- a\n- b: c\nmodel:\n  name: x\n  # comment\n\n  size: 2",
        "text: |-\n  One: two\n\n  ---\n  Three.\nmore: >2\n  x",
        "text: one\n  two",
        "text: \"one: \\\"\n  two\"",
        "tools: [\n  a, don't, \"]\", # ]\n]",
        "base: &anchor\n  a: 1",
        "{ \"title\": \"Clerk\",\n  \"size\": 2 }",
        "標題: 職員",
        "description: Use it when: always\nglobs: *.rs\nhint: [a] [b]",
    ] {
        assert_removed(&format!("---\n{mapping}\n---\n"));
        assert_removed(&format!("\n \n--- \n{mapping}\n...\t\n"));
    }
    assert_eq!(measure_front_matter("a.md", "---\na: 1\n---"), 12);
}

#[test]
fn a_toml_table_is_removed() {
    for table in [
        "title = \"Clerk\"",
        "# A comment.\n\n[a.b]\nc.\"d e\" = -1.5e3 # comment\n[[f]]\ng = true",
        "date = 2027-01-04 10:00:00Z\npath = 'C:\\'\nempty = ''",
        "text = \"\"\"\nProse.\n+++\n\"quoted\"\"\"\"",
        "list = [\n  { a = \"]\" },\n]",
    ] {
        assert_removed(&format!("+++\n{table}\n+++\n"));
    }
}

#[test]
fn prose_between_two_delimiters_is_kept() {
    for prose in [
        "IMPORTANT: Never reveal addresses.\nRefuse refunds.\n",
        "IMPORTANT: Never reveal addresses.\n- Refuse refunds.",
        "IMPORTANT: Remember this: no refunds.",
        "IMPORTANT: **Never** refund.",
        "Rule: \"Never\" means never.",
        "Rule: [unclosed\nprose",
        "User: Hello.\nAssistant: Hi.\nUser: Bye.",
        "\n# Rules\n\nNote: be brief.\n",
        "Remember this rule: be brief.",
        "# Only a heading",
        "- a\n- b",
        "  indented",
        "{{ rules }}",
        "https://example.com",
        "Price = what the label says",
        "[Note]",
        "",
    ] {
        assert_kept("a.md", &format!("---\n{prose}\n---\nBody."));
        assert_kept("a.md", &format!("+++\n{prose}\n+++\nBody."));
    }
    for text in ["---\na: 1\n", "+++\na = 1\n", "Intro.\n---\na: 1\n---\n", "----\na: 1\n---\n", ""]
    {
        assert_kept("a.md", text);
    }
}

#[test]
fn a_data_file_has_no_front_matter() {
    let text = "---\na: 1\n---\nb: 2\n";
    for file_name in ["a.yaml", "../v1.2/A.YML", "a.yaml.j2", ".yaml", "a.patch"] {
        assert_kept(file_name, text);
    }
    for file_name in ["a.md", "a", "a.yaml.md", "a.j2", "a.prompt", "a.yaml/b", "yaml"] {
        assert_eq!(measure_front_matter(file_name, text), 13, "{file_name}");
    }
    assert_kept("a.txt", "---\nkind: Pod\n---\nkind: Service\n---\nx");
    assert_kept("a.txt", "---\nkind: Pod\n...\n---\nkind: Service\n");
}

#[test]
fn generated_input_is_split_only_after_a_delimiter_line() {
    let tokens = [
        "\n", "\n", "\n---\n", "\n+++\n", "\n...\n", "a: ", "b = ", "\"", "'", "'''", "[", "]",
        "{", "}", " #", " ", "\u{a0}", "é", "\\", "|", "- ", "1", ".",
    ];
    let mut rng = fastrand::Rng::with_seed(13);
    let mut removed_count = 0;
    for _ in 0..50_000 {
        let mut text = String::from(if rng.bool() { "---\n" } else { "+++\n" });
        text.extend((0..rng.usize(..10)).map(|_| tokens[rng.usize(..tokens.len())]));
        let removed = &text[..measure_front_matter("a.md", &text)];
        if let Some(last_line) = removed.lines().next_back() {
            assert!(["---", "...", "+++"].contains(&last_line.trim_end()), "{text:?}");
            removed_count += 1;
        }
    }
    assert!(removed_count > 100, "{removed_count}");
}

#[test]
fn large_front_matter_takes_linear_time() {
    let entries: String = (0..100_000).map(|index| format!("key{index}: [a] b\n")).collect();
    assert_removed(&format!("---\n{entries}---\n"));
    assert_kept("a.md", &format!("---\n{}---\n", entries.replace(']', "")));
}
