//! `Value` and serde.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stategraph_graph::{TaggedValue, Value};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Effect {
    Stun,
    Burn(u8),
    Push(f32, f32),
    Heal { amount: i64 },
}

#[derive(Debug, PartialEq, Default, Serialize, Deserialize)]
struct Hit {
    by: Option<Id>,
    #[serde(default)]
    effects: Vec<Effect>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Id(u64);

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[track_caller]
fn reads_as<T: DeserializeOwned + PartialEq + Debug>(value: Value, expected: Result<T, &str>) {
    let expected = expected.map_err(str::to_owned);
    assert_eq!(value.to::<T>().map_err(|error| error.to_string()), expected);
    assert_eq!(T::deserialize(value).map_err(|error| error.to_string()), expected);
}

#[track_caller]
fn round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(original: T, shown: &str) {
    let value = Value::of(&original).unwrap();
    assert_eq!(value.to_string(), shown);
    reads_as(value, Ok(original));
}

#[test]
fn serde_types_go_there_and_back() {
    round_trip((), "null");
    round_trip((true, 'é', "a\"\n\u{1b}".to_owned(), 2.0, 0.5_f32), r#"[true,"é","a\"\n\u001b",2.0,0.5]"#);
    round_trip(BTreeMap::from([(-1, 1_u128), (7, 2)]), "{-1:1,7:2}");
    let effects = vec![Effect::Stun, Effect::Burn(3), Effect::Push(1.0, 2.0), Effect::Heal { amount: 4 }];
    let shown = r#"{"by":5,"effects":["Stun",{"Burn":3},{"Push":[1.0,2.0]},{"Heal":{"amount":4}}]}"#;
    round_trip(Hit { by: Some(Id(5)), effects }, shown);
}

#[test]
fn a_value_is_its_own_image() {
    let value = Value::Map(vec![
        (1.5.into(), Value::Bytes(vec![255])),
        (json("[]"), json(r#"[{}, null, 2.0, "a"]"#)),
    ]);
    assert_eq!(Value::of(&value).unwrap(), value);
    round_trip(value, r#"{1.5:b"\xff",[]:[{},null,2.0,"a"]}"#);
    assert_eq!(json(r#""text""#).to::<&str>(), Ok("text"));
}

#[test]
fn what_lua_blurs_is_read_either_way() {
    reads_as(json("[]"), Ok(Hit::default()));
    reads_as(json("[]"), Ok(BTreeMap::<String, u8>::new()));
    reads_as(json("{}"), Ok(Vec::<u8>::new()));
    reads_as(json("[5.0, 6]"), Ok(BTreeMap::from([(1_u8, 5_u8), (2, 6)])));
    reads_as(json("3"), Ok(3.0_f32));
    reads_as(Value::Bytes(vec![255]), Ok(vec![255_u8]));
}

#[test]
fn what_does_not_fit_is_an_error() {
    reads_as::<u8>(json("2.5"), Err("invalid type: floating point `2.5`, expected u8"));
    reads_as::<u8>(json("256.0"), Err("invalid value: integer `256`, expected u8"));
    reads_as::<(u8,)>(json("[1, 2]"), Err("invalid length 2, expected 1 element in sequence"));
    assert_eq!(
        Value::of(&u64::MAX).unwrap_err().to_string(),
        "18446744073709551615 does not fit in a signed 64-bit integer"
    );
    assert_eq!(
        [i64::MIN as f64, i64::MAX as f64, f64::NAN].map(|number| Value::from(number).as_i64()),
        [Some(i64::MIN), None, None]
    );
}

fn nested(depth: usize) -> Value {
    (0..depth).fold(Value::Nil, |inner, _| Value::List(vec![inner]))
}

#[test]
fn depth_is_limited() {
    let (deepest, too_deep) = (nested(Value::MAX_DEPTH), nested(Value::MAX_DEPTH + 1));
    assert_eq!(Value::of(&deepest).as_ref(), Ok(&deepest));
    reads_as(deepest.clone(), Ok(deepest));
    assert_eq!(Value::of(&too_deep).unwrap_err().to_string(), "the value nests more than 64 levels deep");
    reads_as::<Value>(too_deep, Err("the value nests more than 64 levels deep"));
}

#[test]
fn likeness_is_sameness_in_lua() {
    for (a, b, is_like) in [
        (json("2"), json("2.0"), true),
        (f64::NAN.into(), (-f64::NAN).into(), true),
        (json("[]"), json(r#"{"a": null}"#), true),
        (json(r#"{"a": 1, "b": [2]}"#), json(r#"{"b": [2.0, null], "a": 1}"#), true),
        (json(r#"["a"]"#), Value::Map(vec![(1.0.into(), Value::Bytes(b"a".into()))]), true),
        (json("9007199254740993"), json("9007199254740992.0"), false),
        (json("[1, 2]"), json("[2, 1]"), false),
        (json(r#"{"a": 1}"#), json(r#"{"a": 1, "b": 1}"#), false),
        (json("false"), json("null"), false),
    ] {
        assert_eq!((a.is_like(&b), b.is_like(&a)), (is_like, is_like), "{a} and {b}");
    }
}

fn every_kind() -> Value {
    let list = json(r#"[null, true, -2, 2.0, "é", [], {}]"#);
    Value::Map(vec![(list, Value::Bytes(vec![255]))])
}

#[test]
fn a_tagged_value_comes_back_from_any_format() {
    let tagged = TaggedValue::from(every_kind());
    // Games keep these bytes, so they must never change.
    let stored =
        b"\x07\x02\x06\x07\0\x01\x01\x02\x03\x03\0\0\0\0\0\0\0\x40\x04\x02\xc3\xa9\x06\0\x07\0\x05\x01\xff";
    assert_eq!(postcard::to_stdvec(&tagged).unwrap(), stored);
    assert_eq!(postcard::from_bytes(stored).as_ref(), Ok(&tagged));
    assert_eq!(
        serde_json::from_str::<TaggedValue>(&serde_json::to_string(&tagged).unwrap()).unwrap(),
        tagged
    );
    assert_eq!(ron::from_str(&ron::to_string(&tagged).unwrap()), Ok(tagged));
}

#[test]
fn a_bare_value_has_no_tags_in_a_binary_format() {
    assert_eq!(postcard::to_stdvec(&json(r#"[1, "a"]"#)), postcard::to_stdvec(&(2_u8, 1_i64, "a")));
}

#[test]
fn a_tagged_value_is_checked_both_ways() {
    let stored = |depth| [[6, 1].repeat(depth), vec![0]].concat();
    let write = |depth| postcard::to_stdvec(&TaggedValue::from(nested(depth)));
    let read = |bytes: &[u8]| postcard::from_bytes::<TaggedValue>(bytes).map(|tagged| tagged.value);
    assert_eq!(write(Value::MAX_DEPTH), Ok(stored(Value::MAX_DEPTH)));
    assert_eq!(read(&stored(Value::MAX_DEPTH)), Ok(nested(Value::MAX_DEPTH)));
    assert_eq!(write(Value::MAX_DEPTH + 1), Err(postcard::Error::SerdeSerCustom));

    let (key_alone, unknown_kind) = (vec![7, 1, 0], vec![8]);
    for bytes in [stored(Value::MAX_DEPTH + 1), stored(1_000_000), key_alone, unknown_kind] {
        assert_eq!(read(&bytes), Err(postcard::Error::SerdeDeCustom));
    }
}
