//! Each error in a format file gives one message, at its line, with what to type.

use prompt_tests::compiler::Crate;

#[test]
fn each_mistake_gives_one_error_at_its_line() {
    let input = r#"document: format(file("a.txt")), #[prompt(allow(unused_field))] session: { name: &str, tags: &[&str] }"#;
    for (line, advice) in [
        ("{}", "needs a field's name"),
        ("{0}", "`{name}`"),
        (r#"Reply as {"ok": true}."#, "double it"),
        ("a } b", "double it"),
        ("{name", "close it with `}`"),
        ("{name!r}", "`{name:?}`"),
        ("{name:,}", "the format specification `,` is not supported"),
        ("{name:>{width}}", "`{price:width$.precision$}`"),
        ("{nmae}", "did you mean `name`?"),
        ("{language:>5}", "`session: { language: &str }`"),
        ("{name.size}", "no field `size`"),
        ("{tags}", "does not implement `Display`"),
        ("{name:.2f}", "remove the `f`"),
    ] {
        let errors =
            Crate::prompt(input).file("a.txt", format!("# Role\n{{name}}\n{line}\nEnd")).check();
        let [error] = &errors[..] else {
            panic!("expected one error for {line}: {}", errors.concat())
        };
        assert!(error.contains("a.txt:3:") && error.contains(advice), "{line}: {error}");
    }
}
