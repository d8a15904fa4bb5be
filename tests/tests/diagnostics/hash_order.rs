//! Iteration that depends on a hash collection's order does not compile.

use prompt_tests::compiler::Crate;

/// Compiles one prompt for each template, and returns the errors.
fn check_templates(templates: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut source = String::from("use std::collections::*;\n");
    for (index, template) in templates.into_iter().enumerate() {
        source += &format!(
            "prompt_runtime::prompt! {{
                #[prompt(allow(unused_field))]
                struct Case{index};
                context: {{
                    set: HashSet<u8>, map: &HashMap<u8, u8>, tree: BTreeSet<u8>,
                    list: &[u8], sets: &[HashSet<u8>], lists: &[Vec<u8>],
                }} => {template:?}
            }}\n"
        );
    }
    Crate::new(source).check()
}

fn format_loop(items: &str) -> String {
    format!("{{% for _ in {items} %}}x{{% endfor %}}")
}

/// Asserts that each template has exactly one error, which contains `expected`.
#[track_caller]
fn assert_rejected(templates: Vec<String>, expected: &str) {
    let errors = check_templates(templates.clone());
    for template in &templates {
        let literal = format!("{template:?}");
        let matching: Vec<_> = errors.iter().filter(|error| error.contains(&literal)).collect();
        assert_eq!(matching.len(), 1, "{template}: {matching:#?}");
        assert!(matching[0].contains(expected), "{template}: {}", matching[0]);
    }
    assert_eq!(errors.len(), templates.len(), "{errors:#?}");
}

/// Iterators whose order is the only thing that depends on the hasher.
const UNORDERED: &[&str] = &[
    "set",
    "map.values()",
    "set.union(&set).cloned()",
    "map.keys().copied()",
    "set.clone().drain()",
    "set.iter().filter(|n| **n > 1)",
    "set.iter().map(|n| n + 1)",
    "set.iter().filter_map(|n| n.checked_sub(1))",
    "set.iter().inspect(|_| ()).fuse().peekable()",
    "set.iter().cycle()",
    "set.iter().by_ref()",
    "Box::new(set.iter())",
    "set.iter().chain(list)",
    "list.iter().chain(&set)",
    "set.iter().chain(map.keys())",
    "set.iter().flat_map(|n| [n, n])",
    "sets.iter().flat_map(|inner| inner.iter().map(|n| n + 1))",
    "set.iter().map(Some).flatten()",
    "sets.iter().flatten()",
    "list.iter().chain(list.iter().chain(sets.iter().flatten())).copied()",
];

/// Iterators whose items depend on the hasher.
const ORDER_DEPENDENT: &[&str] = &[
    "set.iter().enumerate()",
    "set.iter().skip(1)",
    "set.iter().step_by(2)",
    "set.iter().take(3).map(|n| n + 1)",
    "set.iter().map_while(|n| n.checked_sub(1))",
    "set.iter().skip_while(|n| **n > 1)",
    "set.iter().take_while(|n| **n > 1)",
    "set.iter().scan(0, |sum, n| Some(*sum + n))",
    "set.iter().zip(list)",
    "(1..).zip(&set)",
    "set.iter().zip(map.keys())",
    "sets.iter().flat_map(|inner| inner.iter().take(1))",
];

#[test]
fn adapters_over_hash_collections_are_rejected() {
    let mut templates: Vec<_> =
        UNORDERED.iter().chain(ORDER_DEPENDENT).map(|items| format_loop(items)).collect();
    templates.push(r#"{{ map.keys().copied() | join(",") }}"#.into());
    assert_rejected(templates, "add `| sorted`");
}

#[test]
fn index_dependent_adapters_before_sorted_are_rejected() {
    let templates = ORDER_DEPENDENT.iter().map(|items| format_loop(&format!("{items} | sorted")));
    assert_rejected(templates.collect(), "before `sorted` runs");
}

#[test]
fn deterministic_iterators_compile() {
    let ordered = UNORDERED.iter().chain(ORDER_DEPENDENT).filter(|items| !items.contains("drain"));
    let ordered = ordered.map(|items| {
        items.replace("sets", "lists").replace("set", "tree").replace("map.keys()", "list.iter()")
    });
    let other = [
        "sets",
        "sets.iter().map(|inner| inner.len()).enumerate()",
        "list.iter().filter(|n| set.contains(n)).rev()",
        "list.iter().filter_map(|n| map.get(n)).take(2)",
        "(0..3).flat_map(|n| 0..n)",
        "(0..3).flat_map(|_| None).chain([1])",
        "set.iter().collect::<BTreeSet<_>>().into_iter().take(2)",
    ];
    let iterators = ordered
        .filter(|items| items != "map.values()")
        .chain(UNORDERED.iter().map(|items| format!("{items} | sorted")))
        .chain(other.map(String::from));
    assert_eq!(check_templates(iterators.map(|items| format_loop(&items))), [""; 0]);
}
