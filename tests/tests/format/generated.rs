//! Compares the format strings that `build.rs` generates with `format!`, on seeded values.

use std::collections::BTreeMap;

use prompt_runtime::prompt;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[derive(Debug)]
struct Order {
    id: u64,
    lines: Vec<(u8, f32)>,
    notes: BTreeMap<&'static str, String>,
}

type Values<'a> = (&'a str, i32, f64, char, usize, &'a [String], &'a Order);

/// A format string, and what it renders with `format!`, as a context literal and as a document file.
type Template = (&'static str, fn(Values<'_>) -> [String; 3]);

macro_rules! compile_format {
    ($literal:literal, $path:literal, |$($field:ident),*| $expected:expr) => {
        ($literal, |($($field),*)| {
            prompt! {
                #[prompt(allow(unused_field))]
                struct Block;
                context: { name: &str, count: i32, price: f64, r#type: char, width: usize, words: &[String], order: &Order }
                    => format($literal)
            }
            prompt! {
                #[prompt(allow(unused_field))]
                struct Document;
                document: format(file($path)),
                session: { name: &str, count: i32, price: f64, r#type: char, width: usize, words: &[String], order: &Order },
            }
            [
                $expected,
                Block.render_to_string(&BlockContext { $($field),* }),
                Document.start(&DocumentSession { $($field),* }).render_to_string(),
            ]
        })
    };
}

const TEMPLATES: &[Template] = &include!(concat!(env!("OUT_DIR"), "/format.rs"));

#[test]
fn generated_templates_render_the_bytes_of_format() {
    const TEXT: &str = "[a-c {}%<\"\n荷]{0,5}";
    let config = Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    assert!(!TEMPLATES.is_empty());
    proptest!(config, |(words in vec(TEXT, 3), numbers: (i32, u64, f32), price in -1e4..1e4, letter: char, width in 0..9_usize)| {
        let order = Order { id: numbers.1, lines: vec![(0, numbers.2)], notes: [("a", words[2].clone())].into() };
        for (source, render) in TEMPLATES {
            let [expected, literal, file] = render((&words[0], numbers.0, price, letter, width, &words, &order));
            prop_assert_eq!([literal, file], [expected.as_str(); 2], "{}", source);
        }
    });
}
