//! Gives JSON Schemas to the types that have hand-written deserializers.
//!
//! Each of these schemas is written out where it is used, so its name is never shown.

use std::any::type_name;
use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::scalar::{Parsed, Scalar};
use super::shorthand::{ListOrMap, ManyOrByName, OneOrMany, ScalarOrMap};

/// Implements the methods of `JsonSchema` that make a schema inline.
macro_rules! inline_schema_methods {
    () => {
        fn schema_name() -> Cow<'static, str> {
            type_name::<Self>().into()
        }

        fn inline_schema() -> bool {
            true
        }
    };
}

/// The type to name in `#[schemars(with = ...)]` for a field that takes any scalar as text, even
/// one that looks like a number, a boolean or null.
pub enum AnyText {}

impl JsonSchema for AnyText {
    inline_schema_methods!();

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number", "boolean", "null"]})
    }
}

impl<T: Scalar> JsonSchema for Parsed<T> {
    inline_schema_methods!();

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        if T::WORDS.is_empty() {
            return json_schema!({"type": T::TYPES});
        }
        let alternatives: Vec<String> = T::WORDS.iter().copied().map(any_case_pattern).collect();
        let pattern = format!("^({})$", alternatives.join("|"));
        json_schema!({"type": "string", "pattern": pattern, "examples": T::WORDS})
    }
}

/// Returns a pattern that matches `word` in any letter case, such as `[aA][cC]`. The patterns of
/// JSON Schema have no flag for ignoring case.
fn any_case_pattern(word: &str) -> String {
    let both_cases = |letter: char| format!("[{}{}]", letter.to_lowercase(), letter.to_uppercase());
    word.chars().map(both_cases).collect()
}

impl<T: JsonSchema> JsonSchema for ScalarOrMap<T> {
    inline_schema_methods!();

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "string"}, generator.subschema_for::<T>()]})
    }
}

impl<T: JsonSchema> JsonSchema for OneOrMany<T> {
    inline_schema_methods!();

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let item = generator.subschema_for::<T>();
        json_schema!({"anyOf": [item, {"type": "array", "items": item}]})
    }
}

impl<T: JsonSchema> JsonSchema for ManyOrByName<T> {
    inline_schema_methods!();

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let many = generator.subschema_for::<OneOrMany<T>>();
        let by_name = json_schema!({"type": "object", "additionalProperties": many});
        json_schema!({"anyOf": [many, by_name]})
    }
}

impl JsonSchema for ListOrMap {
    inline_schema_methods!();

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let text = json_schema!({"type": "string"});
        let list = json_schema!({"type": "array", "items": text});
        json_schema!({"anyOf": [text, list, {"type": "object", "additionalProperties": text}]})
    }
}
