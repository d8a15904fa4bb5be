//! Each error in a Jinja file gives one message, at its line, with what to type.

use prompt_tests::compiler::Crate;

const SOURCE: &str = r#"
pub struct Parcel { pub id: u32, pub note: Option<String> }
prompt_runtime::prompt! {
    document: jinja(file("a.j2")),
    #[prompt(allow(unused_field))]
    session: { parcel: &Parcel, owner: Option<&Parcel>, note: Option<&str>, tags: &[&str], count: u32, name: &str },
}"#;

/// `line` is line 3 of the file, and `advice` is part of the error.
#[track_caller]
fn assert_one_error(line: &str, advice: &str) {
    let errors = Crate::new(SOURCE)
        .file("a.j2", format!("# Role\n{{{{ parcel.id }}}}\n{line}\nEnd"))
        .check();
    let [error] = &errors[..] else { panic!("expected one error for {line}: {}", errors.concat()) };
    println!("{error}");
    assert!(error.contains("a.j2:3:") && error.contains(advice), "{line}: {error}");
}

#[test]
fn an_unsupported_construct_is_named() {
    for (line, advice) in [
        ("{% macro a() %}\nb{% endmacro %}{{ a() }}", "`{% macro %}` is not supported"),
        ("{% set a %}\nb{% endset %}{{ a }}", "write `{% set name = value %}`"),
        ("{% set a = namespace(n=0) %}\n{{ a.n }}", "the function `namespace` is not supported"),
        ("{% set _ = tags.append(name) %}", "the method `append` is not supported"),
        ("{{ {'a': 1}[name] }}", "a dictionary literal is not supported"),
        ("{{ tags is sequence }}", "the test `sequence` is not supported"),
        ("{{ count | round(1, 'floor') }}", "the supported arguments are `round(precision)`"),
        ("{{ name | tojson | escape }}", "`escape` is not supported after"),
        ("{{ name | raw | trim }}", "`raw` must be the last filter"),
        ("{% include name %}", "only one path in quotes"),
        ("{% include 'b.j2' %}", "there is no file `b.j2`"),
        ("{% include 'a.j2' %}", "includes itself"),
    ] {
        assert_one_error(line, advice);
    }
}

#[test]
fn a_syntax_error_says_what_to_type() {
    for (line, advice) in [
        ("{% if name %}", "`{% endif %}`"),
        ("{% for tag in tags %}{% endif %}", "`{% endfor %}`"),
        ("{% if name %}{% else if count %}{% endif %}", "`{% elif condition %}`"),
        ("{% if name = 'a' %}{% endif %}", "write `==`"),
        ("{% if name && count %}{% endif %}", "write `and`"),
        ("{% fro tag in tags %}{% endfor %}", "did you mean `for`?"),
        ("{{ name }", "end the tag with `}}`"),
        ("{{ tags | join(', ' }}", "add the missing `)`"),
        ("{{ }}", "add a value"),
    ] {
        assert_one_error(line, advice);
    }
}

#[test]
fn an_unknown_name_is_reported_once() {
    for (line, advice) in [
        ("{{ nmae | upper }}\n{{ nmae }}", "did you mean `name`?"),
        ("{% set a = cuont + 1 %}\n{{ a }}\n{{ a }}", "did you mean `count`?"),
        (
            "{% if language is defined %}{{ language }}{% endif %}",
            "`session: { language: Option<&str> }`",
        ),
        ("{% for tag in tags %}{{ loop.indx }}{% endfor %}", "did you mean `index`?"),
        ("{{ parcel.weight }}", "no field `weight`"),
        ("{% set a = parcel.weight %}\n{{ a }}\n{{ a + 1 }}", "no field `weight`"),
        ("{% if parcel.weight %}{% set a = 1 %}{% endif %}\n{{ a }}", "no field `weight`"),
        ("{{ tags | lenght }}", "did you mean `length`?"),
        ("{{ name | wordwrap(40) }}", "`filters`"),
    ] {
        assert_one_error(line, advice);
    }
}

#[test]
fn a_type_error_says_what_to_type() {
    for (line, advice) in [
        ("{{ note }}", "`{% if value %} .. {% endif %}`"),
        ("{{ owner.id }}", "`{% if value %} .. {% endif %}`"),
        (
            "{% if parcel.note or name %}{{ parcel.note | upper }}{% endif %}",
            "`value | default(\"\")`",
        ),
        ("{{ parcel }}", "implement `Display`"),
        ("{{ note.strip() }}", "`{% if value %} .. {% endif %}`"),
        ("{{ parcel | tojson }}", "#[derive(serde::Serialize)]"),
        ("{{ name + count }}", "write `a ~ b`"),
        ("{{ name - 1 }}", "`| int`"),
        ("{{ count | length }}", "only a string, a list or a map has a length"),
        ("{% for n in count %}{{ n }}{{ loop.index }}{% endfor %}", "`range(n)`"),
        ("{% for k, v in tags.items() %}{{ k }}{% endfor %}", "`BTreeMap`"),
        ("{{ name.size }}", "only a struct or a map"),
        ("{{ name.zfill(3) }}", "this method is not supported"),
        ("{{ count | first }}", "needs a string"),
        ("{{ name or parcel }}", "implement `Display`"),
        ("{{ 'a' ~ note ~ 'b' }}", "`value | default(\"\")`"),
        ("{{ count[0] }}", "needs a string, a list or a map"),
        ("{% if tags > 1 %}a{% endif %}", "`| length`"),
        ("{{ count | join(', ') | upper }}", "needs a list or a map"),
    ] {
        assert_one_error(line, advice);
    }
}
