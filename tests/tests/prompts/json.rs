//! The `json` filter: canonical output for any value.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::{Duration, SystemTime};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde::ser::{Error, SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Tree {
    Number(Option<i16>),
    Text(String),
    List(Vec<Tree>),
    /// In any order, and with keys that may repeat.
    Object(#[serde(serialize_with = "serialize_as_map")] Vec<(String, Tree)>),
}

fn serialize_as_map<S: Serializer>(
    members: &[(String, Tree)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(members.iter().map(|(key, value)| (key, value)))
}

fn generate_text() -> impl Strategy<Value = String> {
    let fragments = vec!["a", "B", "\"", "\\", "{", "}", ":", ",", " ", "\n", "\u{1}", "荷"];
    vec(select(fragments), 0..3).prop_map(|fragments| fragments.concat())
}

fn generate_tree() -> impl Strategy<Value = Tree> {
    let leaf = prop_oneof![
        any::<Option<i16>>().prop_map(Tree::Number),
        generate_text().prop_map(Tree::Text)
    ];
    leaf.prop_recursive(4, 60, 6, |tree| {
        prop_oneof![
            vec(tree.clone(), 0..4).prop_map(Tree::List),
            vec((generate_text(), tree), 0..6).prop_map(Tree::Object),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn any_value_is_compact_and_sorted(tree in generate_tree()) {
        let pretty = serde_json::to_string_pretty(&tree).unwrap();
        let mut sorted: Value = serde_json::from_str(&pretty).unwrap();
        sorted.sort_all_objects();
        let expected = format!("é {sorted}");

        prop_assert_eq!(&text!("é {{ a | json }}", a: Tree = tree), &expected);
        let raw = RawValue::from_string(pretty).unwrap();
        prop_assert_eq!(&text!("é {{ a | json }}", a: &RawValue = &raw), &expected);
    }
}

/// Renders `value`, of the given type, through the filter.
macro_rules! render_json {
    ($type:ty = $value:expr) => { text!("{{ value | json }}", value: $type = $value) };
}

#[test]
fn every_serde_type_matches_serde_json() {
    #[derive(Serialize)]
    struct Unit;
    #[derive(Serialize)]
    struct Newtype(char);
    #[derive(Serialize)]
    struct Pair(i128, f32);
    #[derive(Serialize)]
    enum Variant {
        Unit,
        Newtype(Unit),
        Tuple(Newtype, Pair),
        Struct { a: (), b: bool },
        Empty {},
    }
    type Maps = (BTreeMap<i8, [f64; 4]>, BTreeMap<bool, std::ffi::CString>);
    type All = ([Variant; 5], Maps, std::net::Ipv4Addr, Vec<String>);
    let value: All = (
        [
            Variant::Unit,
            Variant::Newtype(Unit),
            Variant::Tuple(Newtype('"'), Pair(i128::MIN, 0.1)),
            Variant::Struct { a: (), b: true },
            Variant::Empty {},
        ],
        ([(-1, [1e21, -0.0, f64::NAN, 1e-7])].into(), [(false, c"ab".into())].into()),
        [10, 0, 0, 1].into(),
        ('\0'..='\u{80}').map(|character| format!("{}{character}", "[".repeat(70))).collect(),
    );
    let expected = serde_json::to_string(&value).unwrap();
    assert_eq!(render_json!(All = value), expected);
}

#[test]
fn hash_sets_are_sorted_at_any_depth() {
    #[derive(Serialize)]
    struct Record {
        groups: Vec<HashMap<u8, Option<HashSet<i32>>>>,
        pairs: HashSet<(u8, bool)>,
        #[serde(serialize_with = "serialize_values")]
        values: HashMap<u8, u8>,
    }
    fn serialize_values<S: Serializer>(
        map: &HashMap<u8, u8>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(map.values().map(|value| value * 2))
    }
    let record = Record {
        groups: vec![[(1, Some([10, -3, 9, 100, 0, -20].into()))].into()],
        pairs: [(2, true), (1, true), (2, false), (1, false)].into(),
        values: (1..=6).map(|key| (key, key)).collect(),
    };
    assert_eq!(
        render_json!(Record = record),
        r#"{"groups":[{"1":[-20,-3,0,9,10,100]}],"pairs":[[1,false],[1,true],[2,false],[2,true]],"values":[2,4,6,8,10,12]}"#
    );
    let words = ["a", "a b", "a\n", "", "B", "\"", "é"];
    assert_eq!(
        render_json!(HashSet<&'static str> = words.into()),
        serde_json::to_string(&BTreeSet::from(words)).unwrap()
    );
}

#[test]
fn ordered_collections_keep_their_order() {
    let sets = vec![[3, 2].into(), [1].into(), [].into()];
    assert_eq!(render_json!(Vec<HashSet<u8>> = sets), "[[2,3],[1],[]]");
    let reversed = [1, 2, 3].map(std::cmp::Reverse).into();
    assert_eq!(render_json!(BTreeSet<std::cmp::Reverse<u8>> = reversed), "[3,2,1]");
}

#[test]
fn non_string_keys_become_their_json_text() {
    let map = [((2, "b"), 1), ((1, "a"), 2)].into();
    assert_eq!(
        render_json!(HashMap<(u8, &'static str), u8> = map),
        r#"{"[1,\"a\"]":2,"[2,\"b\"]":1}"#
    );
    let colliding = [(None, 2), (Some("null"), 1)].into();
    assert_eq!(
        render_json!(BTreeMap<Option<&'static str>, u8> = colliding),
        r#"{"null":1,"null":2}"#
    );
}

#[test]
fn colliding_hash_map_keys_keep_every_entry() {
    #[derive(Serialize, PartialEq, Eq, Hash)]
    struct Key(#[serde(serialize_with = "serialize_parity")] u8);
    fn serialize_parity<S: Serializer>(number: &u8, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(number % 2)
    }
    let map = (1..=5).map(|number| (Key(number), number)).collect();
    assert_eq!(render_json!(HashMap<Key, u8> = map), r#"{"0":2,"0":4,"1":1,"1":3,"1":5}"#);
}

#[cfg(unix)]
#[test]
fn non_utf8_path_does_not_affect_other_values() {
    use std::os::unix::ffi::OsStrExt;
    use std::path::PathBuf;

    let path = |bytes: &[u8]| PathBuf::from(std::ffi::OsStr::from_bytes(bytes));
    let error = r#""[unserializable: path contains invalid UTF-8 characters]""#;
    let paths = vec![path(b"a"), path(b"\xff"), path(b"b")];
    assert_eq!(render_json!(Vec<PathBuf> = paths), format!(r#"["a",{error},"b"]"#));
    let map = [(path(b"\xfe"), 1), (path(b"\xff"), 2)].into();
    assert_eq!(render_json!(BTreeMap<PathBuf, u8> = map), format!("{{{error}:1,{error}:2}}"));
}

#[test]
fn failing_serialize_replaces_only_its_value() {
    struct FailsMidway;
    impl Serialize for FailsMidway {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_map(None)?.serialize_entry("partial", &1)?;
            Err(S::Error::custom("\"locked\""))
        }
    }
    struct FailingDisplay;
    impl Serialize for FailingDisplay {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_str(&std::fmt::from_fn(|_| Err(std::fmt::Error)))
        }
    }
    #[derive(Serialize)]
    struct Record {
        z: u8,
        failing: FailsMidway,
        a: u8,
    }
    assert_eq!(
        render_json!(Record = Record { z: 1, failing: FailsMidway, a: 2 }),
        r#"{"a":2,"failing":"[unserializable: \"locked\"]","z":1}"#
    );
    assert!(render_json!(FailingDisplay = FailingDisplay).starts_with("\"[unserializable: "));
    let before_epoch = SystemTime::UNIX_EPOCH - Duration::from_secs(1);
    assert!(render_json!(SystemTime = before_epoch).starts_with("\"[unserializable: "));
}

#[test]
fn raw_value_keeps_its_numbers_and_lone_surrogates() {
    let raw = RawValue::from_string(r#"{ "b": 1.50, "\ud800" : 1e999 }"#.into()).unwrap();
    assert_eq!(render_json!(&RawValue = &raw), r#"{"\ud800":1e999,"b":1.50}"#);
}

/// `.ci/package` repeats this check with the real feature enabled.
#[test]
fn arbitrary_precision_numbers_match_default_numbers() {
    struct PreciseNumber(&'static str);
    impl Serialize for PreciseNumber {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            const TOKEN: &str = "$serde_json::private::Number";
            let mut number = serializer.serialize_struct(TOKEN, 1)?;
            number.serialize_field(TOKEN, self.0)?;
            number.end()
        }
    }
    for number in ["0", "-0", "-7", "1.50", "1E2", "18446744073709551615", "100000000000000000000"]
    {
        let expected = serde_json::from_str::<Value>(number).unwrap().to_string();
        assert_eq!(render_json!(PreciseNumber = PreciseNumber(number)), expected);
    }
}
