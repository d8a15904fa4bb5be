//! An error that rustc finds in a template names the template's file and line.

use prompt_tests::compiler::Crate;

const PRELUDE: &str = "pub struct Parcel { pub id: u32 }
pub enum Mode { Plan, Edit }
pub const RATIO: f32 = 0.5;
";
const FIELDS: &str = "#[prompt(allow(unused_field))] session: {
    parcel: &Parcel, note: Option<&str>, tags: &[&str], mode: Mode, count: u32, name: &str,
}";

fn create_crate(document: &str) -> Crate {
    Crate::new(format!("{PRELUDE}prompt_runtime::prompt! {{ document: {document}, {FIELDS} }}"))
}

/// Checks that the only error is at `location`, and that its carets are under `marked`.
#[track_caller]
fn assert_error_at(user: &Crate, location: &str, marked: &str) {
    let errors = user.check();
    let [error] = &errors[..] else { panic!("expected one error: {}", errors.concat()) };
    let lines: Vec<&str> = error.lines().collect();
    assert!(lines[1].contains(&format!("/{location}:")), "expected {location}: {error}");
    let index = lines.iter().position(|line| line.contains('^')).unwrap();
    let carets = lines[index].find('^').unwrap()..lines[index].rfind('^').unwrap() + 1;
    assert_eq!(&lines[index - 1][carets], marked, "{error}");
}

#[test]
fn each_kind_of_tag_is_located_in_a_file() {
    for (line, marked) in [
        ("It weighs {{ parcel.weight }} kg.", "weight"),
        ("Don't say \"{{ note }}\".", "{{ note }}"),
        ("{{ name }} {{ name.len() }} {{ name.size() }}", "size"),
        (r#"{{ name | truncate("20") }}"#, r#""20""#),
        ("{% if tags %}a{% endif %}", "{% if tags %}"),
        ("{% if count > 1 %}a{% elif parcel.is_late %}b{% endif %}", "is_late"),
        ("{% if let Some(n) = note %}{{ n.size }}{% endif %}", "size"),
        ("{% for n in count %}{{ n }}{% endfor %}", "{% for n in count %}"),
        ("{% for (a, b) in tags %}{{ a }}{{ b }}{% endfor %}", "{% for (a, b) in tags %}"),
        ("{% match mode %}{% when Mode::Plan %}a{% endmatch %}", "{% match mode %}"),
        ("{% match mode %}{% when Mode::Plain %}a{% else %}b{% endmatch %}", "Plain"),
        ("{{ UNDEFINED }}", "UNDEFINED"),
        ("{{ RATIO }}", "{{ RATIO }}"),
        ("{% if UNDEFINED %}a{% endif %}", "UNDEFINED"),
    ] {
        let text = format!("---\nname: a\n---\n# Role\n\n{{{{ parcel.id }}}}\n{line}\nEnd");
        assert_error_at(&create_crate(r#"file("a.md")"#).file("a.md", text), "a.md:7", marked);
    }
}

#[test]
fn first_line_and_windows_line_endings_are_located() {
    let user = create_crate(r#"file("a.md")"#);
    let user = user.file("a.md", "\u{FEFF}{{ parcel.weight }}");
    assert_error_at(&user, "a.md:1", "weight");
    let user = user.file("a.md", "A\r\n\r\n{{ parcel.id\r\n  + parcel.weight }}\r\n");
    assert_error_at(&user, "a.md:4", "weight");
}

#[test]
fn include_has_its_own_name_and_lines() {
    let outer =
        "{{ parcel.id }}\n{% for tag in tags %}\n{% include \"b.md\" %}\n{{ tag }}\n{% endfor %}";
    let user = create_crate(r#"file("a.md")"#).file("a.md", outer);
    assert_error_at(&user.file("b.md", "\n{{ tag.size }}"), "b.md:2", "size");

    let user = create_crate(r#"file("a.md")"#).file("b.md", "{% if count > 1 %}{{ parcel.id }}");
    let user = user.file("a.md", "{% include \"b.md\" %}\n\n{% elif parcel.is_late %}{% endif %}");
    assert_error_at(&user, "a.md:3", "is_late");
}

#[test]
fn multiline_literal_has_the_line_of_the_rust_file() {
    let literal = "\"
        A\\nB \\u{e9} {{ parcel.id }} {\\\"a\\\": 1} \\
        C
        It weighs {{ parcel.weight }}.
    \"";
    assert_error_at(&create_crate(literal), "lib.rs:7", "weight");
}

#[test]
fn text_that_rust_cannot_lex_still_compiles() {
    let fragments = [
        "'", "\"", "`", "\\", "/", "//", "/*", "*/", "/**", "/*!", "(", "]", "}", "$", "$(", "#",
        "##", "r#\"", "0x", "1e", "2em", "1.", "é", "\u{202E}", "\r", "\u{1}", "🙂", "a#", "_",
    ];
    let tags = [r#"{{ name.replace('{', "\"") }}"#, r##"{{ name.replace(r#"/*"#, "é") }}"##];
    let mut text = String::new();
    for left in fragments {
        for right in fragments {
            text += &format!("{left}{right}{{{{ parcel.id }}}}{left}{right}\n");
        }
    }
    let source = format!(
        "#![deny(warnings)] {PRELUDE}
        prompt_runtime::prompt! {{
            #[prompt(allow(invisible_character, stranded_text, unclosed_fence))]
            pub struct Clerk; document: file(\"a.md\"), {FIELDS}
        }}"
    );
    assert_eq!(Crate::new(source).file("a.md", text + &tags.join("/")).check(), [""; 0]);
}

#[test]
fn parallel_builds_of_one_template_agree() {
    let text = format!("{}\n{{{{ parcel.weight }}}}", std::process::id());
    let users = [(); 4].map(|()| create_crate(r#"file("a.md")"#).file("a.md", &text));
    std::thread::scope(|scope| {
        for user in &users {
            scope.spawn(|| assert_error_at(user, "a.md:2", "weight"));
        }
    });
}
