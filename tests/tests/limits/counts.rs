//! Limits on how many of each item a prompt may contain.

use crate::{Crate, assert_limit, assert_rejected, concat_numbered, create_template_crate};

const REQUIRED: &str = r#"identity: "A clerk.", instructions: "Help.","#;

#[test]
fn includes_may_nest_16_deep() {
    assert_limit(16, "exceeds the nesting limit of 16", |depth| {
        let include = |n: usize| format!(r#"{{% include "{n}.md" %}}"#);
        let user = create_template_crate(&include(1)).file(&format!("{depth}.md"), "The end.");
        (1..depth).fold(user, |user, n| user.file(&format!("{n}.md"), include(n + 1)))
    });
}

#[test]
fn a_prompt_may_expand_1024_includes() {
    assert_limit(1024, "exceeds the limit of 1024 includes", |count| {
        create_template_crate(&r#"{% include "a.md" %}"#.repeat(count)).file("a.md", "Again.")
    });
}

#[test]
fn includes_that_multiply_stop_at_the_limit() {
    let ten = |n: usize| format!(r#"{{% include "{n}.md" %}}"#).repeat(10);
    let user = create_template_crate(&ten(1)).file("12.md", "The end.");
    let user = (1..12).fold(user, |user, n| user.file(&format!("{n}.md"), ten(n + 1)));
    assert_rejected(&user, "exceeds the limit of 1024 includes");
}

#[test]
fn a_cycle_of_includes_shows_its_chain() {
    let user =
        create_template_crate(r#"{% include "a.md" %}"#).file("a.md", r#"{% include "./t.md" %}"#);
    assert_rejected(&user, "t.md -> a.md -> ./t.md");
}

#[test]
#[ignore = "slow"]
fn a_prompt_may_have_4096_interpolations() {
    assert_limit(4096, "exceeds the limit of 4096 interpolations and block tags", |count| {
        create_template_crate(&"<a>{{ n }}</a>\n".repeat(count))
    });
}

#[test]
#[ignore = "slow"]
fn as_many_conditions_as_are_allowed_can_be_optimised() {
    let user = create_template_crate(&"{% if on %}Waiting: {{ n }}\n{% endif %}".repeat(4096 / 3));
    let source = std::fs::read_to_string(user.root().join("lib.rs")).unwrap();
    let caller =
        "pub fn text(n: u32, on: bool) -> String { P.render(&PContext { n, on }).to_string() }";
    assert_eq!(user.file("lib.rs", source + caller).errors("rustc", &["-O"]), [""; 0]);
}

#[test]
fn tags_count_with_interpolations() {
    let pairs = "{% if on %}a{% endif %}".repeat(2048);
    assert_rejected(
        &create_template_crate(&(pairs + "{{ n }}")),
        "exceeds the limit of 4096 interpolations and block tags",
    );
}

#[test]
fn branches_may_leave_tags_unfinished_in_64_ways() {
    assert_limit(64, "exceed the limit of 64 ways", |path_count| {
        // Taking no branch is one way.
        create_template_crate(&format!(
            "<q>{}{{{{ n }}}}</q>",
            "{% if on %}< {% endif %}".repeat(path_count - 1)
        ))
    });
}

#[test]
fn an_interpolation_may_have_64_tags_around_it() {
    let nest = |tags, interpolation_count| {
        let open = concat_numbered(tags, |n| format!("<t{n}>"));
        let close = concat_numbered(tags, |n| format!("</t{n}>"));
        create_template_crate(&format!("{open}{}{close}", "{{ n }}".repeat(interpolation_count)))
    };
    assert_limit(64, "exceeds the limit of 64 different enclosing", |tags| nest(tags, 1));
    assert_rejected(&nest(2000, 2000), "exceeds the limit of 64 different enclosing");
}

#[test]
fn a_branch_may_follow_1024_open_tags() {
    let branches = |tags, blocks| {
        let blocks = "{% if on %}{{ n }}{% endif %}".repeat(blocks);
        create_template_crate(&(concat_numbered(tags, |n| format!("<t{n}>")) + &blocks))
    };
    assert_limit(1024, "exceeds the limit of 1024 different open", |tags| branches(tags, 1));
    assert_rejected(&branches(100_000, 1000), "exceeds the limit of 1024 different open");
}

#[test]
fn a_prompt_may_have_1024_sections() {
    assert_limit(1024, "exceeds the limit of 1024 sections", |count| {
        Crate::prompt(
            REQUIRED.to_owned()
                + &concat_numbered(count - 2, |n| format!("section \"S{n}\": \"Text.\",\n")),
        )
    });
}

#[test]
fn a_document_that_is_split_may_have_1024_sections() {
    assert_limit(1024, "exceeds the limit of 1024 sections", |count| {
        let text = "You are {{ name }}.\n\n".to_owned() + &"# Again\n\nText.\n\n".repeat(count - 1);
        Crate::prompt(r#"document: file("a.md"), session: { name: &str }"#).file("a.md", text)
    });
}

#[test]
fn an_enum_may_have_256_variants() {
    assert_limit(256, "exceeds the limit of 256 variants", |count| {
        let variants = concat_numbered(count, |n| format!("V{n} {{ output: \"Say {n}.\" }},\n"));
        Crate::prompt(format!("enum P {{ {variants} }} {REQUIRED}"))
    });
}

#[test]
fn variants_without_commas_stop_at_the_limit() {
    let variants = concat_numbered(5000, |n| format!("V{n}\n"));
    assert!(!Crate::prompt(format!("enum P {{ {variants} }} {REQUIRED}")).check().is_empty());
}

#[test]
#[ignore = "slow"]
fn section_items_may_sum_to_16384_over_variants() {
    assert_limit(16, "exceeds the limit of 16384 section items", |count| {
        let variants = concat_numbered(count, |n| format!("V{n},"));
        let sections = concat_numbered(1022, |n| format!("section \"S{n}\": \"Text.\",\n"));
        Crate::prompt(format!("enum P {{ {variants} }} {REQUIRED} {sections}"))
    });
}

#[test]
fn a_context_may_have_256_fields() {
    assert_limit(256, "exceeds the limit of 256 fields", |count| {
        let fields = concat_numbered(count, |n| format!("f{n}: &str,\n"));
        Crate::prompt(format!("{REQUIRED} context: {{ {fields} }}"))
    });
}

#[test]
fn a_prompt_may_have_16_ancestors() {
    assert_limit(16, "exceeds the limit of 16 ancestors", |count| {
        let child =
            |n| format!("prompt! {{ struct P{}: P{n}; instructions += \"Rule {n}.\" }}\n", n + 1);
        let root = format!("use prompt_runtime::prompt; prompt! {{ struct P0; {REQUIRED} }}\n");
        Crate::new(root + &concat_numbered(count, child))
    });
}
