//! Comparisons that cover every tier and fingerprint.

use std::fmt::Debug;

use prompt_runtime::{OverrideError, OverrideErrorKind, Prompt, Rendered};
use xxhash_rust::xxh3::xxh3_64;

#[track_caller]
pub fn assert_same<S, C, T, D>(actual: &Prompt<S, C>, expected: &Prompt<T, D>) {
    assert_eq!(actual.template(), expected.template());
    assert_eq!(actual.prefix(), expected.prefix());
    assert_eq!(actual.fingerprint(), xxh3_64(expected.prefix().as_bytes()));
    assert_eq!(actual.template_fingerprint(), xxh3_64(expected.template().as_bytes()));
}

#[track_caller]
pub fn assert_same_render(actual: &Rendered, expected: &Rendered) {
    assert_eq!(get_tiers(actual), get_tiers(expected));
    assert_eq!(actual.fingerprint(), expected.fingerprint());
    assert_eq!(actual.template_fingerprint(), expected.template_fingerprint());
}

pub fn get_tiers(rendered: &Rendered) -> [&str; 3] {
    [rendered.prefix(), rendered.session(), rendered.suffix()]
}

pub fn get_section_names<S, C>(prompt: &Prompt<S, C>) -> Vec<String> {
    prompt.report().sections().iter().map(|section| section.name.clone()).collect()
}

#[track_caller]
pub fn assert_rejected(
    result: Result<impl Debug, OverrideError>,
    kind: OverrideErrorKind,
    message: &str,
) {
    let error = result.unwrap_err();
    assert_eq!((error.kind(), &*error.to_string()), (kind, message));
}
