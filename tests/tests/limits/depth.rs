//! Nesting and long chains, on which parsers and the compiler recurse.

use crate::{Crate, assert_accepted, assert_limit, assert_rejected, create_template_crate};

const BRACKETS: &str = "exceed the nesting limit of 64";
const TOKENS: &str = "exceeds the limit of 512 tokens";

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

fn create_interpolation_crate(code: &str) -> Crate {
    create_template_crate(&format!("{{{{ {code} }}}}"))
}

#[test]
fn blocks_may_nest_64_deep() {
    for (open, close) in [
        ("{% if on %}", "{% endif %}"),
        ("{% for _ in 0..n %}", "{% endfor %}"),
        ("{% match n %}{% when _ %}", "{% endmatch %}"),
        ("{% if cfg!(unix) %}a", "{% endif %}"),
    ] {
        assert_limit(64, "exceeds the nesting limit of 64", |depth| {
            create_template_crate(&nest(open, "Deep.", close, depth))
        });
    }
}

#[test]
fn brackets_may_nest_64_deep() {
    assert_limit(64, BRACKETS, |depth| create_interpolation_crate(&nest("(", "n", ")", depth)));
    assert_limit(64, BRACKETS, |depth| {
        create_template_crate(&format!("{{% if {} %}}a{{% endif %}}", nest("(", "on", ")", depth)))
    });
}

#[test]
fn an_interpolation_or_tag_may_have_512_tokens() {
    let chain = |count: usize| "!".repeat(1 - count % 2) + "on" + &" ^ on".repeat((count - 1) / 2);
    assert_limit(512, TOKENS, |count| create_interpolation_crate(&chain(count)));
    assert_limit(512, TOKENS, |count| {
        create_template_crate(&format!("{{% if {} %}}a{{% endif %}}", chain(count)))
    });
}

/// Each is a part that repeats before the middle, the middle, and a part that repeats after it.
const EXPRESSIONS: [[&str; 3]; 9] = [
    ["!", "on", ""],
    ["&", "n", ""],
    ["", "n", ".abs_diff(1)"],
    ["", "n", " as u32"],
    ["", "n", " | trim"],
    ["n = ", "n", ""],
    ["return ", "n", ""],
    ["|| ", "n", ""],
    ["if on { 1 } else ", "{ n }", ""],
];

const TYPES: [[&str; 3]; 5] = [
    ["&", "u8", ""],
    ["Vec<", "u8", ">"],
    ["fn() -> ", "u8", ""],
    ["(", "u8", ",)"],
    ["", "a", "::a"],
];

#[test]
fn a_very_long_chain_in_an_interpolation_is_rejected() {
    for [open, middle, close] in EXPRESSIONS {
        assert_rejected(&create_interpolation_crate(&nest(open, middle, close, 10_000)), TOKENS);
    }
}

#[test]
#[ignore = "slow"]
fn the_longest_chains_that_are_allowed_crash_nothing() {
    for depth in [63, 127, 255, 511] {
        for [open, middle, close] in EXPRESSIONS {
            create_interpolation_crate(&nest(open, middle, close, depth)).check();
        }
        for [open, middle, close] in TYPES {
            Crate::prompt(format!(
                r#"context: {{ x: {} }} => "{{{{ size_of_val(&x) }}}}""#,
                nest(open, middle, close, depth)
            ))
            .check();
        }
    }
}

#[test]
fn a_type_may_have_128_tokens_that_nest() {
    let field =
        |ty: String| Crate::prompt(format!(r#"context: {{ x: {ty} }} => "{{{{ x.len() }}}}""#));
    assert_accepted(&field("&".repeat(120) + &nest("Vec<", "u8", ">", 8)));
    assert_rejected(&field(nest("&", "str", "", 129)), "exceeds the limit of 128 `&`, `*` and `<`");
    assert_rejected(
        &create_interpolation_crate(&"<".repeat(511)),
        "exceeds the limit of 128 `&`, `*` and `<`",
    );
    // The deepest recursion that the limits leave.
    for ty in [
        "A<".repeat(128) + &"fn() -> ".repeat(64),
        "dyn A<".repeat(128) + &nest("[", "", "]", 64),
        "<".repeat(128) + &"A() -> ".repeat(80) + &nest("(", "", ")", 63),
    ] {
        let errors = field(ty).check();
        assert!(matches!(&errors[..], [syntax] if !syntax.contains("limit")), "{errors:?}");
    }
}

#[test]
fn a_very_deep_field_type_is_rejected() {
    for [open, middle, close] in TYPES {
        let ty = nest(open, middle, close, 1000);
        assert_rejected(
            &Crate::prompt(format!(r#"context: {{ x: {ty} }} => "{{{{ x }}}}""#)),
            "limit of",
        );
    }
}

#[test]
fn deep_rust_is_rejected_wherever_it_appears() {
    let deep =
        [nest("(", "A", ")", 1000), nest("-", "A", "", 10_000), nest("A + ", "A", "", 10_000)];
    for input in [
        r#"#[doc = @] struct P; document: "Hi.""#,
        r#"#[derive(@)] struct P; document: "Hi.""#,
        r#"#[prompt(token_budget = @)] struct P; document: "Hi.""#,
        r#"#[prompt(allow(@))] struct P; document: "Hi.""#,
        r#"pub(in @) struct P; document: "Hi.""#,
        r#"struct P: @; document: "Hi.""#,
        r#"enum P { #[keywords(@)] A } document: "Hi.""#,
        r#"context: { #[doc = @] x: u8 } => "{{ x }}""#,
        r#"identity: @, instructions: "Help.""#,
        r#"identity: "A clerk.", instructions: [@]"#,
        r#"document: verbatim(@)"#,
        r#"document: "{% match 1 %}{% when @ %}{% endmatch %}""#,
        r#"document: "{% include @ %}""#,
        r#"context: { x: u8 } => "{{ x | truncate(@) }}""#,
        r#"context: { x: u8 } => "{% for @ in x %}{% endfor %}""#,
    ] {
        for code in &deep {
            let errors = Crate::prompt(input.replace('@', code)).check();
            assert!(!errors.is_empty(), "{input} with {code:.9}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_chain_of_branches_is_not_nesting() {
    for condition in ["on", "cfg!(windows)"] {
        let branches = format!("{{% elif {condition} %}}b").repeat(4000);
        assert_accepted(&create_template_crate(&format!(
            "{{% if {condition} %}}a{branches}{{% endif %}}"
        )));
    }
}
