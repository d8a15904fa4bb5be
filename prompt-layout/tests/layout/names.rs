//! Names, suggestions and words.

use prompt_layout::*;

#[test]
fn to_section_name_is_idempotent() {
    for (heading, name) in [
        (" Tool -- use! ", "tool_use"),
        ("Étape 2: 工具", "étape_2_工具"),
        ("İş", "i_ş"),
        ("---", ""),
    ] {
        assert_eq!([to_section_name(heading), to_section_name(name)], [name, name]);
    }
}

#[test]
fn a_key_has_no_case_or_separators() {
    assert_eq!(normalize_name(" Step_by-STÉP\t2.").collect::<String>(), "stepbystép2.");
}

#[test]
fn a_name_is_near_if_a_third_of_it_at_most_differs() {
    for (input, is_near) in [
        ("AB-cdef", true),
        ("xxcdef", true),
        ("xxxdef", false),
        ("cdef", true),
        ("def", false),
        ("xxxabcdef", true),
        ("xxxxabcdef", false),
        ("bacdfe", true),
        ("badcfe", false),
        ("acbedf", true),
        ("bcaxef", false),
        ("xbcdfe", true),
        ("xxcdfe", false),
        ("xxcedf", false),
        ("xbxdxf", false),
        ("axcxex", false),
        ("acef", true),
        ("ace", false),
        ("", false),
    ] {
        assert_eq!(find_nearest(input, ["abcdef"]).is_some(), is_near, "{input}");
        assert_eq!(find_nearest("abcdef", [input]).is_some(), is_near, "{input}");
    }
}

#[test]
fn a_transposition_does_not_hide_another_typo() {
    assert_eq!(find_nearest("ab", ["ba", "bba", "cba"]), None);
    assert_eq!(find_nearest("abc", ["bac"]), Some("bac"));
}

#[test]
fn four_letters_abbreviate_and_the_nearest_is_selected() {
    assert_eq!(find_nearest("inst", ["output", "instructions"]), Some("instructions"));
    assert_eq!(find_nearest("ins", ["instructions"]), None);
    assert_eq!(find_nearest("notes", ["notes_22", "notes_2", "notes_3"]), Some("notes_2"));
}

#[test]
fn a_suggestion_is_one_name_or_a_short_list() {
    assert_eq!(format_suggestion("rol", ["extra", "role"]), "did you mean `role`?");
    assert_eq!(format_suggestion("tone", ["extra", "role"]), "use one of `extra`, `role`");
    let listed = format!("use one of `a`{}", ", `a`".repeat(23));
    assert_eq!(format_suggestion("tone", ["a"; 24]), listed);
    assert_eq!(format_suggestion("tone", ["a"; 26]), format!("{listed} and 2 more"));
}

#[test]
fn folded_words_have_one_case_and_single_spaces() {
    for (text, folded) in [
        (" \n", ""),
        ("\tStep  BY\r\n\u{a0}step \0X ", "step by step \0x"),
        ("É à ΟΔΌΣ οδός", "é à οδόσ οδόσ"),
        ("Straße STRAẞE İki don’t", "strasse strasse iki don't"),
    ] {
        assert_eq!(case_fold(text), folded);
    }
    for len in 1..50 {
        for (irregular, folded) in [("  ", " "), ("\n", " "), (" \n ", " "), ("É", "é")] {
            let (start, end) = ("a".repeat(len), "b".repeat(40));
            assert_eq!(
                case_fold(&format!("{start}{irregular}{end}")),
                format!("{start}{folded}{end}")
            );
        }
    }
}

#[test]
fn adjacent_word_characters_have_no_boundary() {
    for c in ['b', '9', '_', 'é', '한', '\u{301}', '\u{94D}'] {
        assert!(is_same_word('a', c) && is_same_word(c, 'a') && !is_spaceless(c), "{c:?}");
    }
    for c in [' ', '-', '\'', '।', '🙂'] {
        assert!(!is_same_word('a', c) && !is_same_word(c, 'a') && !is_spaceless(c), "{c:?}");
    }
    for c in ['ก', 'ក', 'の', '计', '\u{F900}', 'ｱ', '𠀀'] {
        assert!(!is_same_word('a', c) && !is_same_word(c, c) && is_spaceless(c), "{c:?}");
    }
}
