//! The filters that do not truncate.

use std::collections::{HashMap, HashSet};

#[test]
fn trim_affects_only_its_value() {
    assert_eq!(
        text!("[ {{ a | trim }} {{ b | trim }} ]", a: &str = "\n x\u{a0}", b: &str = " "),
        "[ x  ]"
    );
}

#[test]
fn indent_skips_the_first_line_and_empty_ones() {
    let text = text!("- {{ a | indent(n) }}.", a: &str = "x\ny\n\nz\r\nw\n", n: usize = 3);
    assert_eq!(text, "- x\n   y\n\n   z\r\n   w\n.");
}

#[test]
fn join_accepts_lists_and_iterators() {
    let text = text!(
        r#"{{ a | join(", ") }};{{ a.iter().map(|n| n * 2.0) | join(sep) }};{{ none | join("x") }};"#,
        a: &[f32] = &[1.0, 2.5],
        sep: char = '|',
        none: Vec<String> = vec![],
    );
    assert_eq!(text, "1, 2.5;2|5;;");
}

#[test]
fn sorted_orders_hash_collections_deterministically() {
    let text = text!(
        r#"{{ set | sorted | join("") }} {{ set | sorted | json }} {% for (k, v) in map | sorted %}{{ k }}{{ v }}{% endfor %}"#,
        set: HashSet<u8> = (1..=6).collect(),
        map: &HashMap<char, f32> = &('a'..='f').map(|key| (key, 1.0)).collect(),
    );
    assert_eq!(text, "123456 [1,2,3,4,5,6] a1b1c1d1e1f1");
}

#[test]
fn json_is_compact_with_sorted_keys() {
    #[derive(serde::Serialize)]
    struct Record {
        z: f32,
        big: u128,
        a: Vec<HashMap<&'static str, Option<&'static str>>>,
    }
    let map = [("y", None), ("x", Some("{\"\n")), ("é\"", None)].into();
    assert_eq!(
        text!("{{ a | json }}", a: Record = Record { z: 0.1, big: 1 << 64, a: vec![map] }),
        r#"{"a":[{"x":"{\"\n","y":null,"é\"":null}],"big":18446744073709551616,"z":0.1}"#
    );
    assert_eq!(text!("{{ a | json }}", a: Option<u8> = None), "null");
}

#[test]
fn filters_run_left_to_right() {
    let text = text!(
        "{{ a | trim | json }} {{ a | json | trim }} {{ a | trim | truncate(12) }} {{ a | truncate(12) | trim }}",
        a: &str = "      words      ",
    );
    assert_eq!(text, r#""words" "      words      " words [truncated]"#);
}

#[test]
fn json_sorts_keys_by_their_text_and_keeps_their_escapes() {
    let map = [("b", 1), ("A", 2), ("\"", 3), ("\n", 4), ("é\\", 5)].into();
    assert_eq!(
        text!("{{ a | json }}", a: HashMap<&'static str, u8> = map),
        r#"{"\n":4,"\"":3,"A":2,"b":1,"é\\":5}"#
    );
}
