//! Reads the JSON documents that ojudge prints.
//!
//! Indexing a `Value` gives null for a field that is missing, so a test could pass on a document
//! that lacks what it asks about. These functions panic instead.

use serde_json::Value;

/// Returns a field that must be present, although it may be null.
#[track_caller]
pub fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    let Some(value) = object.get(name) else { panic!("no field {name:?} in {object:#}") };
    value
}

/// Returns the value as a number, or panics.
#[track_caller]
pub fn number(value: &Value) -> f64 {
    let Some(number) = value.as_f64() else { panic!("{value:#} is not a number") };
    number
}

/// Returns the value as a string, or panics.
#[track_caller]
pub fn text(value: &Value) -> &str {
    let Some(text) = value.as_str() else { panic!("{value:#} is not a string") };
    text
}

/// Returns the value as a list, or panics.
#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    let Some(list) = value.as_array() else { panic!("{value:#} is not a list") };
    list
}

/// Returns the names of an object's fields, in order.
#[track_caller]
pub fn field_names(object: &Value) -> Vec<&str> {
    let Some(fields) = object.as_object() else { panic!("{object:#} is not an object") };
    fields.keys().map(String::as_str).collect()
}

/// Returns the field `name` of every item in a list, joined by spaces. Strings are not quoted.
#[track_caller]
pub fn column(items: &Value, name: &str) -> String {
    let mut cells = Vec::new();
    for item in list(items) {
        match field(item, name) {
            Value::String(text) => cells.push(text.clone()),
            other => cells.push(other.to_string()),
        }
    }
    cells.join(" ")
}

/// Asserts that the field `name` is present and null.
#[track_caller]
pub fn assert_null(object: &Value, name: &str) {
    assert!(field(object, name).is_null(), "{name:?} is not null in {object:#}");
}

/// Asserts the overall verdict in a report of `run`.
#[track_caller]
pub fn assert_verdict(report: &Value, verdict: &str) {
    assert_eq!(report["verdict"], verdict, "{report:#}");
}

/// Asserts the overall verdict in a report of `run`, and that the first test's message contains
/// `message`.
#[track_caller]
pub fn assert_verdict_and_message(report: &Value, verdict: &str, message: &str) {
    assert_verdict(report, verdict);
    let actual = text(&report["tests"][0]["message"]);
    assert!(actual.contains(message), "no {message:?} in {report:#}");
}
