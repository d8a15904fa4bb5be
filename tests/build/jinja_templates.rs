//! Generates Jinja templates for `tests/jinja/generated.rs`.

use super::Generator;
use super::jinja_expressions::{Variable, expand_form, generate_each_form};

const OPTIONS: [&str; 4] = ["", "trim_blocks", "lstrip_blocks", "trim_blocks, lstrip_blocks"];
const TEMPLATES_PER_OPTION: usize = 8;
const FORMS_PER_TEMPLATE: usize = 8;

const LOOP_VARIABLES: [Variable; 11] = [
    ("loop.index", "int"),
    ("loop.index0", "int"),
    ("loop.revindex", "any"),
    ("loop.revindex0", "any"),
    ("loop.length", "int"),
    ("loop.depth", "any"),
    ("loop.first", "bool"),
    ("loop.last", "bool"),
    ("loop.last", "condition"),
    ("loop.cycle('x', 'y')", "any"),
    ("(loop.previtem is defined)", "condition"),
];

/// A loop's head, and the variables in its body. `name` shadows a field.
const LOOPS: [(&str, &[Variable]); 8] = [
    ("word in $texts", &[("word", "text"), ("loop.previtem", "any"), ("loop.nextitem", "any")]),
    ("name in $texts if name != $text", &[]),
    ("number in $ints", &[("number", "int")]),
    (
        "member in $users",
        &[("member.name", "text"), ("member.tags", "texts"), ("member.email", "condition")],
    ),
    ("member in $users if member.email", &[("member.email", "text")]),
    ("key, score in scores.items()", &[("key", "text"), ("score", "int")]),
    ("(id, caption) in labels | dictsort(by='value')", &[("id", "int"), ("caption", "text")]),
    ("word in absent_words", &[("word", "text")]),
];

/// A condition, and the variables that it unwraps.
const CONDITIONS: [(&str, &[Variable]); 7] = [
    ("$condition", &[]),
    ("$condition", &[]),
    ("$condition", &[]),
    ("absent_text", &[("absent_text", "text")]),
    ("absent_number is defined and $condition", &[("absent_number", "int")]),
    ("null_text is not none", &[("null_text", "text")]),
    (
        "absent_user and absent_user.email",
        &[("absent_user.email", "text"), ("absent_user.age", "int")],
    ),
];

/// `note` is also a field.
const ASSIGNMENTS: [&str; 4] =
    ["total = $int", "label = $text", "note = $text", "total = total + 1"];

impl Generator {
    /// One call of `compile_file!` for each template.
    pub fn generate_jinja_cases(&mut self) -> String {
        let mut cases = String::new();
        for forms in generate_each_form(&mut self.rng).chunks(FORMS_PER_TEMPLATE) {
            let path = self.write_file(&format!("Start\n{}\nEnd", forms.join("\n")));
            cases += &format!("compile_file!({path}),\n");
        }
        for options in OPTIONS.iter().cycle().take(OPTIONS.len() * TEMPLATES_PER_OPTION) {
            let body = self.generate_statements(&[("total", "int"), ("label", "text")], 0);
            let start = "Start{% set total = 1 %}{% set label = name %}";
            let path = self.write_file(&format!(
                "{start}{body}{{{{ total }}}}{{{{ label }}}}{{{{ note }}}}End\n"
            ));
            cases += &format!("compile_file!({path}, {options}),\n");
        }
        cases
    }

    fn generate_whitespace(&mut self) -> &'static str {
        self.choose(&[
            "",
            "",
            " ",
            "\n",
            "\n",
            "\n  ",
            " \n\t",
            "\n\n",
            "\n\u{a0}",
            "\n\n# Heading\n\n",
        ])
    }

    /// A tag with random whitespace around it, and random whitespace control.
    fn generate_tag(&mut self, [open, close]: [&str; 2], code: &str) -> String {
        let [before, after] = [(); 2].map(|()| self.generate_whitespace());
        let [left, right] = [(); 2].map(|()| self.choose(&["", "", "", "", "-", "+"]));
        format!("{before}{open}{left} {code} {right}{close}{after}")
    }

    fn generate_block_tag(&mut self, form: &str, variables: &[Variable]) -> String {
        let code = expand_form(form, 1, variables, &mut self.rng);
        self.generate_tag(["{%", "%}"], &code)
    }

    fn generate_statements(&mut self, variables: &[Variable], depth: usize) -> String {
        let count = if depth == 0 { 5 } else { self.rng.usize(1..=2) };
        (0..count).map(|_| self.generate_statement(variables, depth)).collect()
    }

    fn generate_statement(&mut self, variables: &[Variable], depth: usize) -> String {
        let start = if depth == 0 { 3 } else { 0 };
        match self.rng.usize(start..if depth < 2 { 16 } else { 9 }) {
            0..5 => {
                let code = expand_form("$printed", 2, variables, &mut self.rng);
                self.generate_tag(["{{", "}}"], &code)
            }
            5 => {
                self.choose(&["word", "荷 {a} }} %}", "a < b"]).to_owned()
                    + &self.generate_tag(["{#", "#}"], "{{ a")
            }
            6 => {
                self.generate_block_tag("raw", &[])
                    + "{{ a }}"
                    + &self.generate_block_tag("endraw", &[])
            }
            7 | 8 => {
                let assignment = self.choose(&ASSIGNMENTS);
                self.generate_block_tag(&format!("set {assignment}"), variables)
            }
            9 => {
                let part = self.generate_statements(variables, depth + 1);
                let path = self.write_file(&part);
                self.generate_block_tag(&format!("include {path}"), &[])
            }
            10 => [
                self.generate_block_tag("with total = $int, note = $text", variables),
                self.generate_statements(variables, depth + 1),
                self.generate_block_tag("endwith", &[]),
            ]
            .concat(),
            11..14 => self.generate_if(variables, depth),
            _ => self.generate_for(variables, depth),
        }
    }

    fn generate_else(&mut self, variables: &[Variable], depth: usize) -> String {
        if self.rng.bool() {
            return String::new();
        }
        self.generate_block_tag("else", &[]) + &self.generate_statements(variables, depth + 1)
    }

    fn generate_if(&mut self, variables: &[Variable], depth: usize) -> String {
        let mut text = String::new();
        for keyword in &["if", "elif"][..self.rng.usize(1..=2)] {
            let (condition, unwrapped) = CONDITIONS[self.rng.usize(..CONDITIONS.len())];
            text += &self.generate_block_tag(&format!("{keyword} {condition}"), variables);
            text += &self.generate_statements(&[variables, unwrapped].concat(), depth + 1);
        }
        text + &self.generate_else(variables, depth) + &self.generate_block_tag("endif", &[])
    }

    fn generate_for(&mut self, variables: &[Variable], depth: usize) -> String {
        let (head, bound) = LOOPS[self.rng.usize(..LOOPS.len())];
        // An inner loop can shadow what the outer one bound or unwrapped.
        let is_visible =
            |(name, _): &Variable| !name.starts_with("loop.") && !name.starts_with("member.");
        let mut inner = Vec::from_iter(variables.iter().copied().filter(is_visible));
        inner.extend(bound.iter().chain(&LOOP_VARIABLES));
        [
            self.generate_block_tag(&format!("for {head}"), variables),
            self.generate_statements(&inner, depth + 1),
            self.generate_else(variables, depth),
            self.generate_block_tag("endfor", &[]),
        ]
        .concat()
    }
}
