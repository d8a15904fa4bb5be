//! Inputs that are large enough for superlinear work to time out.

use prompt_runtime::{Overrides, prompt};

use crate::variants::Coder;

macro_rules! repeat_four_times {
    ($text:expr) => {
        concat!($text, $text, $text, $text)
    };
}

const PARTS: &str = repeat_four_times!(repeat_four_times!(repeat_four_times!(repeat_four_times!(
    repeat_four_times!("# Part\n\nx\n\n")
))));

prompt! {
    enum Book { First, #[keywords("second")] Second }
    document: PARTS,
}

fn format_part_name(number: usize) -> String {
    if number == 1 { "part".into() } else { format!("part_{number}") }
}

#[test]
fn every_one_of_1024_sections_takes_many_settings() {
    let mut overrides = Overrides::new();
    for iteration in 0..16 {
        for name in (1..=1024).map(format_part_name) {
            let more = Overrides::new()
                .clear(&name)
                .replace(&name, iteration.to_string())
                .append(&name, "y");
            overrides = overrides.merge(more);
        }
    }
    let overridden = Book::choose(&overrides, "second").unwrap();
    let section = format!("# Part\n\n15{}", "\n\ny".repeat(16));
    assert_eq!(overridden.prefix(), vec![section; 1024].join("\n\n"));
    assert_eq!(overridden.report().ignored().len(), 31 * 1024);
}

#[test]
fn many_appends_to_one_section_are_listed_once_in_its_origin() {
    let add = |all: Overrides, _| all.guidelines("a").append("instructions", "b");
    let overridden = Coder::General.with(&(0..25_000).fold(Overrides::new(), add)).unwrap();
    assert_eq!(overridden.prefix().len(), Coder::General.prefix().len() + 50_000 * "\n\na".len());
    assert_eq!(
        overridden.report().sections()[1].origin,
        "Coder + override `guidelines` + override `append` of `instructions`"
    );
}

#[test]
fn an_error_does_not_list_1024_names() {
    let error = Book::First.with(&Overrides::new().clear("index")).unwrap_err().to_string();
    assert!(error.ends_with("`part_23`, `part_24` and 1004 more"), "{error}");
}

#[test]
fn a_keyword_is_found_after_10_mb_with_many_partial_matches() {
    let line = format!("An explanation  of {}\n", "what the reviewer saw, ".repeat(40));
    let message = line.repeat(10_000_000 / line.len()) + "Review";
    assert_eq!(Coder::detect(&message), Coder::Review);
}
