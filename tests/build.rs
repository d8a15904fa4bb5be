//! Generates seeded strings and templates for the `generated.rs` modules in `tests`, since a prompt
//! must exist before its test compiles.

#[path = "build/format_templates.rs"]
mod format_templates;
#[path = "build/jinja_expressions.rs"]
mod jinja_expressions;
#[path = "build/jinja_templates.rs"]
mod jinja_templates;

#[path = "generators/tiers.rs"]
mod tiers;

use std::path::PathBuf;
use std::{env, fs};

use fastrand::Rng;

const TEXT_COUNT: usize = 16;
const TEMPLATE_COUNT: usize = 40;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut generator = Generator { rng: Rng::with_seed(1), output_directory, file_count: 0 };
    let texts: String = (0..TEXT_COUNT).map(|_| generator.generate_text_case()).collect();
    let templates: String =
        (0..TEMPLATE_COUNT).map(|_| generator.generate_template_case()).collect();
    // Another seed gives other Jinja and format templates.
    println!("cargo::rerun-if-env-changed=TEMPLATE_SEED");
    generator.rng.seed(
        env::var("TEMPLATE_SEED")
            .map_or(1, |seed| seed.parse().expect("TEMPLATE_SEED is an integer")),
    );
    let files = [
        ("texts.rs", texts),
        ("templates.rs", templates),
        ("tiers.rs", tiers::generate_cases()),
        ("jinja.rs", generator.generate_jinja_cases()),
        ("format.rs", generator.generate_format_cases()),
    ];
    for (name, cases) in files {
        fs::write(generator.output_directory.join(name), format!("[\n{cases}]"))
            .expect("OUT_DIR is writable");
    }
}

struct Generator {
    rng: Rng,
    output_directory: PathBuf,
    file_count: usize,
}

/// The expressions that are in scope at one nesting depth.
#[derive(Clone)]
struct Scope {
    values: Vec<&'static str>,
    conditions: Vec<&'static str>,
    loops: Vec<&'static str>,
    depth: usize,
}

impl Scope {
    fn root() -> Self {
        Self {
            values: vec![
                "v.name",
                "v.n",
                "v.n * 2 + 1",
                "v.name | trim",
                r#"v.words | join(", ")"#,
            ],
            conditions: vec![
                "v.yes",
                "v.n > 1",
                "v.n % 2 == 0",
                r#"v.name == """#,
                "true",
                "false",
            ],
            loops: vec!["word in v.words", "row in v.rows"],
            depth: 0,
        }
    }

    fn enter_block(&self, loop_header: Option<&str>) -> Self {
        let mut inner = Self { depth: self.depth + 1, ..self.clone() };
        let Some((item, _)) = loop_header.and_then(|loop_header| loop_header.split_once(' '))
        else {
            return inner;
        };
        inner.values.extend(["loop.index"; 2]);
        inner.conditions.extend(["loop.first", "loop.last", "loop.index == 2"]);
        match item {
            "word" => inner.values.extend(["word", "word | trim"]),
            "cell" => inner.values.extend(["cell"; 2]),
            _ => {
                inner.conditions.push("row.on");
                inner.loops.push("cell in row.cells");
            }
        }
        inner
    }
}

impl Generator {
    fn choose(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn repeat(&mut self, max_count: usize, mut part: impl FnMut(&mut Self) -> String) -> String {
        (0..self.rng.usize(1..=max_count)).map(|_| part(self)).collect()
    }

    fn write_file(&mut self, text: &str) -> String {
        self.file_count += 1;
        let path = self.output_directory.join(format!("{}.md", self.file_count));
        fs::write(&path, text).expect("OUT_DIR is writable");
        format!("{path:?}")
    }

    fn write_with_random_bom_and_newlines(&mut self, text: &str) -> String {
        let bom = self.choose(&["", "\u{feff}"]);
        let newline = self.choose(&["\n", "\r\n"]);
        self.write_file(&format!("{bom}{}", text.replace('\n', newline)))
    }

    /// Generates a string with no indentation, front matter or template syntax.
    fn generate_text_case(&mut self) -> String {
        let parts = [
            "\n",
            "\n",
            "\n\n",
            " ",
            "   ",
            "\t",
            "\u{a0}",
            "\u{2028}",
            "word",
            "荷物",
            "😀",
            "\n# ",
            "\n- ",
            "\n```\nx\n```\n",
            "<a>",
            "</a>",
            "{ ",
            "}}",
            "%}",
            "\"",
            "\\n",
            "\n---\n",
        ];
        let mut generate_fragments = || self.repeat(10, |this| this.choose(&parts).into());
        let text = format!("{}\nText{}", generate_fragments(), generate_fragments());
        let indented = text.replace('\n', "\n    ");
        let file = self.write_with_random_bom_and_newlines(&text);
        let constant = self.write_with_random_bom_and_newlines(&text);
        format!(
            "({text:?}, [render_layouts!({text:?}), render_layouts!(r##\"\n    {indented}\"##), \
             render_layouts!(file({file})), render_layouts!(include_str!({constant}))]),\n"
        )
    }

    /// Generates a template that is equivalent in Jinja. Its fixed first and last lines prevent trimming.
    fn generate_template_case(&mut self) -> String {
        let source = format!("Start\n{}End {{{{ v.n }}}}", self.generate_lines(&Scope::root(), 6));
        format!("template!({source:?}, {}),\n", self.write_with_random_bom_and_newlines(&source))
    }

    fn generate_lines(&mut self, scope: &Scope, max_count: usize) -> String {
        self.repeat(max_count, |this| {
            let indentation = this.choose(&["", "", "  ", "\t"]);
            match this.rng.usize(..if scope.depth < 2 { 10 } else { 6 }) {
                0 => this.choose(&["\n", "\n\n", "\n# Heading\n\n", "## Heading\n"]).into(),
                1 => this
                    .choose(&[
                        "{# a\n{{ b }} #}\n",
                        "  {# a #}\n",
                        "{% raw %}\n{{ a }}\n{% endraw %}\n",
                    ])
                    .into(),
                // The engines differ for a block tag at either end of a line with text.
                2..6 => format!("{indentation}({})\n", this.generate_inline_content(scope)),
                _ => this.generate_block(scope, indentation, "\n", |this, scope| {
                    this.generate_lines(scope, 3)
                }),
            }
        })
    }

    fn generate_inline_content(&mut self, scope: &Scope) -> String {
        self.repeat(3, |this| match this.rng.usize(..if scope.depth < 3 { 12 } else { 9 }) {
            0..4 => this.choose(&["word", " ", "  ", "荷", "{ \"a\": 1 }}", "a < b", "%"]).into(),
            4..8 => {
                format!(
                    "{{{{{0}{1}{0}}}}}",
                    this.choose(&[" ", " ", ""]),
                    this.choose(&scope.values)
                )
            }
            8 => this.choose(&["{# a #}", "{% raw %} {% if %}{% endraw %}"]).into(),
            9 => {
                // Both engines remove the final newline of an included file.
                let part = format!("[{{{{ {} }}}}]\n", this.choose(&Scope::root().values));
                format!("{{% include {} %}}", this.write_file(&part))
            }
            _ => this.generate_block(scope, "", "", Self::generate_inline_content),
        })
    }

    fn generate_block(
        &mut self,
        scope: &Scope,
        indentation: &str,
        newline: &str,
        body: fn(&mut Self, &Scope) -> String,
    ) -> String {
        let loop_header = self.rng.bool().then(|| self.choose(&scope.loops));
        let mut arms = vec![match loop_header {
            Some(loop_header) => {
                (format!("for {loop_header}"), Some(scope.enter_block(Some(loop_header))))
            }
            None => {
                (format!("if {}", self.choose(&scope.conditions)), Some(scope.enter_block(None)))
            }
        }];
        if loop_header.is_none() && self.rng.bool() {
            arms.push((
                format!("elif {}", self.choose(&scope.conditions)),
                Some(scope.enter_block(None)),
            ));
        }
        if self.rng.bool() {
            arms.push(("else".into(), Some(scope.enter_block(None))));
        }
        arms.push((if loop_header.is_some() { "endfor" } else { "endif" }.into(), None));
        let arm = |(code, scope): (String, Option<Scope>)| {
            let [before, after] = [(); 2].map(|()| self.choose(&["", "", "", "", "-"]));
            let body = scope.map(|scope| body(self, &scope)).unwrap_or_default();
            format!("{indentation}{{%{before} {code} {after}%}}{newline}{body}")
        };
        arms.into_iter().map(arm).collect()
    }
}
