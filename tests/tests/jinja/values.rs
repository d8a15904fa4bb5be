//! The fields of the generated templates.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use proptest::collection::{btree_map, hash_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use serde::Serialize;

/// For minijinja, an `absent_` field that is `None` is undefined, and a `null_` field is none.
#[derive(Debug, Serialize)]
pub struct Values {
    pub name: String,
    pub note: String,
    pub letter: char,
    pub flag: bool,
    pub small: u8,
    pub signed: i64,
    pub count: usize,
    pub large: u128,
    pub ratio: f32,
    pub mode: Mode,
    pub words: Vec<String>,
    pub numbers: Vec<i16>,
    pub scores: HashMap<String, u32>,
    pub labels: BTreeMap<i8, String>,
    pub user: User,
    pub users: Vec<User>,
    pub null_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absent_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absent_number: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absent_words: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absent_user: Option<User>,
}

#[derive(Debug, Serialize)]
pub struct User {
    pub name: String,
    pub age: u32,
    pub is_admin: bool,
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum Mode {
    Plan,
    Act,
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

fn generate_text() -> impl Strategy<Value = String> {
    prop_oneof!["[abAB]{0,2}", "[abAB ]{0,6}", "[abB \n\r\t'\"<&/\\\\(\u{1}\u{85}ßΣǆ荷😀-]{0,8}"]
}

fn generate_user() -> impl Strategy<Value = User> {
    let tags = vec(generate_text(), 0..3);
    (generate_text(), 0..4_u32, any::<bool>(), tags, option::of(generate_text()))
        .prop_map(|(name, age, is_admin, tags, email)| User { name, age, is_admin, tags, email })
}

prop_compose! {
    pub fn generate_values()(
        (name, note, letter) in (generate_text(), generate_text(), select(&['a', '荷', '"'][..])),
        (flag, mode) in (any::<bool>(), select(&[Mode::Plan, Mode::Act][..])),
        small in prop_oneof![0..4_u8, Just(u8::MAX)],
        signed in -5..5_i64,
        count in prop_oneof![4 => 0..9_usize, 1 => Just(1 << 40)],
        large in select(&[0, 7, u128::MAX][..]),
        ratio in select(&[0.0, -0.0, 0.1, 2.5, -3.0, 1e-7, 3e16][..]),
        words in vec(generate_text(), 0..5),
        numbers in vec(-3..12_i16, 0..5),
        scores in hash_map(generate_text(), 0..3_u32, 0..4),
        labels in btree_map(-2..12_i8, generate_text(), 0..4),
        (user, users) in (generate_user(), vec(generate_user(), 0..4)),
        (null_text, absent_text) in (option::of(generate_text()), option::of(generate_text())),
        absent_number in option::of(0..3_u64),
        absent_words in option::of(vec(generate_text(), 0..3)),
        absent_user in option::of(generate_user()),
    ) -> Values {
        Values {
            name, note, letter, flag, small, signed, count, large, ratio, mode, words, numbers, scores,
            labels, user, users, null_text, absent_text, absent_number, absent_words, absent_user,
        }
    }
}
