//! Checks the strings and templates that `build.rs` generates.

use minijinja::Environment;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use prompt_runtime::prompt;
use proptest::collection::vec;
use proptest::prelude::*;

/// The prefix and fingerprint of a prompt that has `$text` in every kind of section, and the prefix
/// of one that has it as its document.
macro_rules! render_layouts {
    ($($text:tt)+) => {{
        prompt! { struct Sectioned; identity: $($text)+, instructions: [$($text)+], examples: [($($text)+, $($text)+)] }
        prompt! { struct Document; document: $($text)+ }
        (Sectioned::PREFIX, Sectioned::FINGERPRINT, Document::PREFIX)
    }};
}

/// A string, and its output as two kinds of literal, a file and a constant.
type Text = (&'static str, [(&'static str, u64, &'static str); 4]);

#[test]
fn literals_files_and_constants_render_the_same_bytes() {
    const TEXTS: &[Text] = &include!(concat!(env!("OUT_DIR"), "/texts.rs"));
    assert!(!TEXTS.is_empty());
    for (text, results) in TEXTS {
        assert_eq!(results, &[results[0]; 4], "{text:?}");
        let (sectioned, fingerprint, document) = results[0];
        assert_eq!(fingerprint, xxhash_rust::xxh3::xxh3_64(sectioned.as_bytes()));
        assert_eq!(document, text.trim());
    }
}

#[derive(Debug, serde::Serialize)]
struct Values {
    yes: bool,
    n: u8,
    name: String,
    words: Vec<String>,
    rows: Vec<Row>,
}

#[derive(Debug, serde::Serialize)]
struct Row {
    on: bool,
    cells: Vec<u8>,
}

/// A template's source, and what it renders as a context literal and as a document file.
type Template = (&'static str, fn(&Values) -> [String; 2]);

macro_rules! template {
    ($literal:literal, $path:literal) => {
        ($literal, |v| {
            prompt! { #[prompt(allow(joined_lines))] struct Block; context: { v: &Values } => $literal }
            prompt! { #[prompt(allow(joined_lines))] struct Document; document: file($path), session: { v: &Values } }
            [
                Block.render_to_string(&BlockContext { v }),
                Document.start(&DocumentSession { v }).render_to_string(),
            ]
        })
    };
}

#[allow(unused_variables, reason = "a generated loop need not use its item")]
const TEMPLATES: &[Template] = &include!(concat!(env!("OUT_DIR"), "/templates.rs"));

fn generate_values() -> impl Strategy<Value = Values> {
    let word = || "[a-c {}%<&\n荷]{0,5}";
    let row = (any::<bool>(), vec(0..9_u8, 0..3)).prop_map(|(on, cells)| Row { on, cells });
    (any::<bool>(), 0..4_u8, word(), vec(word(), 0..4), vec(row, 0..3))
        .prop_map(|(yes, n, name, words, rows)| Values { yes, n, name, words, rows })
}

fn create_environment() -> Environment<'static> {
    let mut minijinja = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    minijinja.set_syntax(syntax.unwrap());
    minijinja.set_loader(|path| Ok(std::fs::read_to_string(path).ok()));
    minijinja
}

#[test]
fn minijinja_renders_the_same_text() {
    let minijinja = create_environment();
    assert!(!TEMPLATES.is_empty());
    for (source, render) in TEMPLATES {
        let template = minijinja.template_from_str(source).unwrap();
        proptest!(crate::seeded(24), |(v in generate_values())| {
            let expected = template.render(minijinja::context! { v => Serde(&v) }).unwrap();
            prop_assert_eq!(render(&v), [expected.as_str(); 2], "{}", source);
        });
    }
}

/// Each row is a template, minijinja's text and ours. `docs/templates.md` lists the same cases.
#[test]
fn documented_differences_from_minijinja() {
    let minijinja = create_environment();
    macro_rules! assert_differs {
        ($template:literal, $minijinja_output:literal, $actual:literal) => {
            let minijinja_output =
                minijinja.render_str($template, minijinja::context! { a => "x\n", n => 7 });
            assert_eq!(minijinja_output.unwrap_or_else(|_| "an error".into()), $minijinja_output);
            {
                prompt! { #[prompt(allow(unused_field))] context: { a: &str, n: u8 } => $template }
                let actual = SystemPrompt.render_to_string(&SystemPromptContext { a: "x\n", n: 7 });
                assert_eq!(actual, $actual);
            }
        };
    }
    assert_differs!("A{% if true %}B{% endif %}\nC{# c #}\nD", "ABCD", "AB\nC\nD");
    assert_differs!("A\n  {% if true %}B{% endif %}.", "A\nB.", "A\n  B.");
    assert_differs!("A\n{% if true %} {% endif %} \nB", "A\n  \nB", "A\nB");
    assert_differs!(
        "A\n {% include \"prompts/syntax_free.md\" %}\nB",
        "A\nPlain.B",
        "A\n Plain.\nB"
    );
    assert_differs!("\nA\n\n", "\nA\n", "A");
    assert_differs!("A\r\nB", "A\r\nB", "A\nB");
    assert_differs!("{{{ n }}}", "an error", "{7}");
    assert_differs!("{{ n > 1 }} {{ 1.0 * 1.0 }} {{ n / 2 }}", "True 1.0 3.5", "true 1 3");
    assert_differs!("{{ a | indent(2) }}.", "x.", "x\n.");
}
