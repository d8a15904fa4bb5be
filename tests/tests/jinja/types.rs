//! The Rust types that a field can have.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::path::Path;

use prompt_runtime::prompt;
use serde::Serialize;
use serde_json::json;

use crate::oracle::assert_same_text;
use crate::values::Mode;

#[derive(Serialize)]
struct Tool<'a> {
    name: &'a str,
    r#type: Mode,
    arguments: Vec<Option<Argument>>,
    limits: Option<Box<Limits>>,
}

#[derive(Serialize)]
#[allow(non_snake_case, reason = "a template can name such a field")]
struct Argument {
    isRequired: bool,
    values: Vec<Vec<&'static str>>,
}

#[derive(Serialize)]
struct Limits {
    calls: Option<u16>,
}

fn create_tools() -> [Tool<'static>; 2] {
    let argument = Argument { isRequired: true, values: vec![vec!["a", "b"], vec![]] };
    let limits = Some(Box::new(Limits { calls: Some(3) }));
    [
        Tool { name: "read", r#type: Mode::Plan, arguments: vec![Some(argument), None], limits },
        Tool { name: "edit", r#type: Mode::Act, arguments: Vec::new(), limits: None },
    ]
}

#[test]
fn strings_of_every_type_are_interchangeable() {
    let owned = String::from("é荷");
    assert_same_text!(
        "{{ a ~ b ~ c ~ d ~ e ~ f ~ g }} {{ a == b }} {{ c | length }} {{ d[-1] }} {{ e in f }} {{ b or g }}",
        a: &str = "é荷", b: String = owned.clone(), c: &String = &owned, d: Cow<'static, str> = "xy".into(),
        e: Box<str> = "q".into(), f: &&str = &"pqr", g: &Path = Path::new("a/b"),
    );
}

#[test]
fn integers_of_every_width_mix_without_overflow() {
    assert_same_text!(
        "{{ a + 1 }} {{ b - a }} {{ c * c }} {{ d + e }} {{ f - 1 }} {{ g * 2 }} {{ h // -2 }} {{ i + j }} {{ k - 1 }} {{ l }} \
         {{ a > b }} {{ g == 18446744073709551615 }} {{ l > k }} {{ a + 0.5 }} {{ 7 / 2 }} {{ 2 ** -1 }} {{ -7 % 3 }}",
        a: u8 = 255, b: i8 = -128, c: u16 = u16::MAX, d: i16 = -1, e: u32 = 0, f: i32 = i32::MIN, g: u64 = u64::MAX,
        h: i64 = i64::MIN, i: usize = 1, j: &isize = &-2, k: i128 = -5, l: u128 = u128::MAX,
    );
}

#[test]
fn floats_print_as_in_minijinja() {
    assert_same_text!(
        "{% for x in a %}{{ x }} {{ x | tojson }} {{ x == x }} {{ not x }} {{ x > 1 }};{% endfor %}{{ a }} {{ b }} {{ b | tojson }}",
        a: &[f64] = &[1.0, -0.0, 0.1, 1e21, 1e-7, 1e16, f64::NAN, f64::INFINITY, f64::NEG_INFINITY], b: f32 = 0.1,
    );
}

#[test]
fn lists_of_every_type_are_interchangeable() {
    assert_same_text!(
        "{{ a }} {{ b | join('-') }} {{ c[-1] }} {{ d[1:] }} {{ e | first }} {{ 'x' in f }} {{ g }} {{ h }} {{ 'x' in i }} {{ i | length }}",
        a: &[&str] = &["it's", "\"a\"", "'\""], b: Vec<String> = vec!["a".into(), "b".into()], c: [u8; 2] = [1, 2],
        d: &VecDeque<bool> = &[true, false].into(), e: &BTreeSet<char> = &['b', 'a'].into(), f: &[&&str] = &[&"x"],
        g: &[Option<u8>] = &[Some(1), None], h: &[Vec<f32>] = &[vec![1.0], vec![]], i: &HashSet<&str> = &["x", "y"].into(),
    );
}

#[test]
fn maps_iterate_in_key_order_and_have_attributes() {
    let tools = create_tools();
    assert_same_text!(
        "{% for k, v in a.items() | sort %}{{ k }}={{ v }} {% endfor %}{{ a }} {{ a.x }}{{ a.missing }}{{ a['a b'] }} {{ a | tojson }} \
         {{ b | tojson }} {{ b[10] }} {{ c.first.name }} {{ c.get('second') is none }} {% for k in b %}{{ k }},{% endfor %} \
         {% if c.get('first') %}{{ c.get('first').name }}{% endif %} {% for k, v in d %}{{ k }}{{ v + 1 }}{% endfor %}",
        a: &HashMap<&str, u8> = &[("x", 1), ("B", 2), ("a b", 3)].into(), b: &HashMap<u32, &str> = &[(10, "a"), (9, "b")].into(),
        c: &BTreeMap<String, &Tool<'_>> = &[("first".into(), &tools[0])].into(), d: &[(&str, u8)] = &[("a", 1)],
    );
}

#[test]
fn references_nest_through_loops_and_options() {
    let tools = create_tools();
    assert_same_text!(
        "{% for tool in tools %}{{ tool.name }} {{ tool.type }} {{ tool.type == 'Plan' }} {{ tool['type'].lower() }}\
         {% if tool.limits and tool.limits.calls %} {{ tool.limits.calls + 1 }}{% endif %}\
         {% for argument in tool.arguments if argument %} {{ argument.isRequired }}\
         {% for row in argument.values %}{% for cell in row %}{{ cell | upper }}{% endfor %}|{% endfor %}{% endfor %};{% endfor %}\
         {% if first %}{{ first.name }}{% endif %}{% if second is not none %}{{ second.name }}{% endif %} {{ tools | tojson(indent=1) }}",
        tools: &[&Tool<'_>] = &[&tools[0], &tools[1]], first: Option<&Tool<'_>> = Some(tools[0]), second: &Option<&Tool<'_>> = &Some(tools[1]),
    );
}

#[test]
fn json_values_have_their_run_time_type() {
    let value = json!({ "b": [1, 2.5, null, "x", {}], "a": { "c": "it's", "d": false }, "e": "", "f": null, "g": 0 });
    assert_same_text!(
        "{{ v }} {{ v.a.c }} {{ v.a['d'] }} {{ v.b[-2] }}{{ v.z }} {{ v.f }} {{ v.b | length }} {{ v.b[0] - 3 }} {{ v | tojson }} \
         {% for k, x in v.items() %}{{ k }}{{ not x }}{{ x is none }}{{ x is string }}{{ x is number }}{{ x is mapping }} {% endfor %}{% for x in v.b %}{{ x }},{% endfor %} \
         {{ v.a == v.b }} {{ v.b == v.b }} {{ v.b < v.a }} {{ v.b[4] < v.a }} {{ v.b | sort }} {{ 'a' in v }} {{ 1 in v.b }} {{ v.a.c.upper() }} {{ v.a.c[0] }} {{ v.z | default(1) }} {{ v.f | default(1) }} \
         {% if v.f.x is not none %}{{ v.f }}{% endif %}",
        v: &serde_json::Value = &value,
    );
}

#[test]
fn tojson_follows_the_serde_data_model() {
    #[derive(Serialize)]
    enum Shape {
        Unit,
        Newtype(()),
        Tuple(u8, char),
        Struct { z: u8, a: u8 },
    }
    assert_same_text!(
        "{{ shapes | tojson }} {{ pair | tojson(2) }} {{ none | tojson }} {{ missing | tojson }} {{ '\u{8}\u{c}\u{1f}\u{7f}' | tojson }}",
        shapes: &[Shape] = &[Shape::Unit, Shape::Newtype(()), Shape::Tuple(1, '<'), Shape::Struct { z: 1, a: 2 }],
        pair: (u8, [u8; 0]) = (1, []), missing: Option<u8> = None,
    );
}

#[test]
fn hash_sets_render_in_a_stable_order() {
    prompt! { context: { set: &HashSet<u8> } => jinja("{{ set | join }} {{ set | tojson }}") }
    let text = SystemPrompt.render_to_string(&SystemPromptContext { set: &[10, 9, 3, 1].into() });
    assert_eq!(text, "13910 [1, 3, 9, 10]");
}
