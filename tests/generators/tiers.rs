//! Generates the documents of `tests/prompts/tiers.rs`: a head that uses the fields `shared` and
//! `own`, and a tail that uses `turn`. Both may name constants.

use fastrand::Rng;

/// The number of documents, unless `TIER_DOCUMENT_COUNT` is set.
const DEFAULT_DOCUMENT_COUNT: usize = 24;

pub fn generate_cases() -> String {
    println!("cargo::rerun-if-env-changed=TIER_DOCUMENT_COUNT");
    let count = std::env::var("TIER_DOCUMENT_COUNT").ok().and_then(|count| count.parse().ok());
    let mut rng = Rng::with_seed(1);
    (0..count.unwrap_or(DEFAULT_DOCUMENT_COUNT)).map(|_| generate_case(&mut rng)).collect()
}

fn generate_case(rng: &mut Rng) -> String {
    let mut document = choose(rng, &["", "Start\n\n", "# Title\n\nStart\n\n"]).to_owned();
    for fields in [&["shared"][..], &["shared", "own"]] {
        if rng.usize(..5) > 0 {
            document += &generate_lines(rng, fields, 0);
        }
    }
    document += choose(rng, &["\n\n", "\n\n\n", " \n\n"]);
    document += &generate_lines(rng, &["turn"], 0);
    document += "{{ turn.text }}";
    format!("case!({document:?}),\n")
}

fn choose<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn generate_lines(rng: &mut Rng, fields: &[&str], depth: usize) -> String {
    (0..rng.usize(1..=4)).map(|_| generate_line(rng, fields, depth)).collect()
}

fn generate_line(rng: &mut Rng, fields: &[&str], depth: usize) -> String {
    let field = choose(rng, fields);
    if rng.usize(..12) == 0 {
        let constants = [
            "{{ WORD }}",
            "`{{ WORD }}`",
            "{{ LINES }}",
            "{{ EMPTY }}",
            "{{ WORD }}\n\n",
            "{{ FENCE }}",
        ];
        return format!("{}\n", choose(rng, &constants));
    }
    let kind = rng.usize(..if depth < 2 { 12 } else { 8 });
    let body = if kind < 8 { String::new() } else { generate_lines(rng, fields, depth + 1) };
    match kind {
        0..4 => {
            choose(rng, &["\n", "\n", "Text\n\n", "Text\n", "  Text \n", "\n## Heading\n\n"]).into()
        }
        4 => format!("{{{{ {field}.text }}}}\n"),
        5 => format!("Text {{{{ {field}.text }}}}.\n\n"),
        6 => {
            format!("```\n{{{{ {field}.text }}}}\n\n{{{{ {}.text }}}}\n```\n", choose(rng, fields))
        }
        7 => format!("{{% if {field}.flag %}}Text{{% endif %}}\n"),
        8 => format!("<part>\n{body}</part>\n"),
        9 => format!("{{% for _ in 0..{field}.count %}}\n{body}{{% endfor %}}\n"),
        _ => format!("{{% if {field}.flag %}}\n{body}{{% endif %}}\n"),
    }
}
