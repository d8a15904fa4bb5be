//! Generates format strings for `tests/format/generated.rs`.

use super::Generator;

const TEMPLATE_COUNT: usize = 24;

/// A placeholder's path, its Rust expression, and the format types that apply to it.
const VALUES: [(&str, &str, &[&str]); 9] = [
    ("name", "name", &["", "?"]),
    ("count", "count", &["", "x", "X", "o", "b", "e", "x?"]),
    ("price", "price", &["", "?", "e", "E"]),
    ("type", "r#type", &["", "?"]),
    ("words", "words", &["?"]),
    ("words[1]", "words[1]", &["", "?"]),
    ("order.id", "order.id", &["", "b"]),
    ("order.lines[0].1", "order.lines[0].1", &["", "e"]),
    ("order.notes[a]", "order.notes[\"a\"]", &[""]),
];

impl Generator {
    /// One call of `compile_format!` for each text, with the equivalent arguments of `format!`.
    pub fn generate_format_cases(&mut self) -> String {
        (0..TEMPLATE_COUNT).map(|_| self.generate_format_case()).collect()
    }

    fn generate_format_case(&mut self) -> String {
        let mut template = String::from("Start");
        let mut positional = template.clone();
        let mut arguments = String::new();
        for _ in 0..8 {
            let text = self.repeat(3, |this| {
                this.choose(&[
                    "",
                    " ",
                    "\n",
                    "\n\n# Heading\n\n",
                    "荷",
                    "{{",
                    "}}",
                    "{{name}}",
                    "{{% a %}}",
                    "#",
                ])
                .into()
            });
            let (path, expression, types) = VALUES[self.rng.usize(..VALUES.len())];
            let specification = self.generate_specification(types);
            template += &format!("{text}{{{path}{specification}}}");
            positional += &format!("{text}{{{specification}}}");
            arguments += &format!(", {expression}");
        }
        template += "End";
        positional += "End";
        let path = self.write_with_random_bom_and_newlines(&template);
        let fields = "name, count, price, r#type, width, words, order";
        format!(
            "compile_format!({template:?}, {path}, |{fields}| format!({positional:?}{arguments})),\n"
        )
    }

    fn generate_specification(&mut self, types: &[&'static str]) -> String {
        let format_type = self.choose(types);
        if self.rng.bool() {
            return if format_type.is_empty() { String::new() } else { format!(":{format_type}") };
        }
        let parts: [&[&str]; 6] = [
            &["", "", "<", "^", ">", "*^", "荷>", "0<", ":>"],
            &["", "", "+"],
            &["", "", "#"],
            &["", "", "0"],
            &["", "8", "12", "width$"],
            &["", ".0", ".2", ".width$"],
        ];
        format!(":{}{format_type}", parts.map(|choices| self.choose(choices)).concat())
    }
}
