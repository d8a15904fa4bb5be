//! Compares the templates that `build.rs` generates with minijinja, on seeded values.

use std::collections::{BTreeMap, HashMap};

use minijinja::value::Serde;
use prompt_runtime::prompt;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::oracle::create_environment;
use crate::values::{Mode, User, Values, generate_values};

const VALUE_COUNT: usize = 200;

struct Template {
    path: &'static str,
    options: &'static str,
    render: fn(&Values) -> String,
}

macro_rules! compile_file {
    ($path:literal $(, $($option:ident),*)?) => {{
        prompt! {
            #[prompt(allow(unused_field, stranded_text))]
            struct Document;
            document: jinja(file($path) $($(, $option)*)?),
            session: {
                name: &str, note: &String, letter: char, flag: bool, small: u8, signed: &i64, count: usize,
                large: u128, ratio: f32, mode: Mode, words: &[String], numbers: &Vec<i16>,
                scores: &HashMap<String, u32>, labels: &BTreeMap<i8, String>, user: &User, users: &[User],
                null_text: &Option<String>, absent_text: Option<&str>, absent_number: Option<u64>,
                absent_words: Option<&[String]>, absent_user: Option<&User>,
            },
        }
        let render = |values: &Values| {
            let Values { name, note, signed, words, numbers, scores, labels, user, users, null_text, .. } = values;
            let Values { letter, flag, small, count, large, ratio, mode, absent_number, .. } = *values;
            let session = DocumentSession {
                name, note, letter, flag, small, signed, count, large, ratio, mode, words, numbers,
                scores, labels, user, users, null_text, absent_number,
                absent_text: values.absent_text.as_deref(),
                absent_words: values.absent_words.as_deref(),
                absent_user: values.absent_user.as_ref(),
            };
            Document.start(&session).render_to_string()
        };
        Template { path: $path, options: stringify!($($($option)*)?), render }
    }};
}

const TEMPLATES: &[Template] = &include!(concat!(env!("OUT_DIR"), "/jinja.rs"));

#[test]
fn generated_templates_render_the_bytes_of_minijinja() {
    let mut runner = TestRunner::deterministic();
    let strategy = generate_values();
    let all_values =
        Vec::from_iter((0..VALUE_COUNT).map(|_| strategy.new_tree(&mut runner).unwrap().current()));
    let mut compared_count = 0;
    for Template { path, options, render } in TEMPLATES {
        let environment = create_environment(options);
        let template = environment.get_template(path).unwrap();
        for values in &all_values {
            // Where minijinja fails, as on a division by zero, rendering must still not panic.
            let actual = render(values);
            let Ok(expected) = template.render(Serde(values)) else { continue };
            assert_eq!(actual, expected, "{path} ({options}):\n{}\n{values:?}", template.source());
            compared_count += 1;
        }
    }
    let total_count = TEMPLATES.len() * VALUE_COUNT;
    assert!(
        compared_count * 10 > total_count * 8,
        "compared only {compared_count} of {total_count}"
    );
}
