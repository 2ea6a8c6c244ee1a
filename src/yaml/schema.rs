//! The JSON Schemas of the values that may be written in more than one way.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::{OneOrMany, Parsed, Scalar, ScalarOrMap};

/// Stands in a schema for text that is taken as typed, whatever it looks like.
pub enum AnyText {}

macro_rules! inline_schema {
    ($(<$parameter:ident: $bound:path>)? for $kind:ty, |$generator:pat_param| $schema:expr) => {
        impl$(<$parameter: $bound>)? JsonSchema for $kind {
            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

inline_schema!(for AnyText, |_| json_schema!({"type": ["string", "number", "boolean", "null"]}));

inline_schema!(<T: Scalar> for Parsed<T>, |_| match T::WORDS {
    [] => json_schema!({"type": T::TYPES}),
    words => {
        // Letter case is free, which the patterns of a schema can only say the long way.
        let either_case = |letter: char| format!("[{}{}]", letter.to_lowercase(), letter.to_uppercase());
        let patterns: Vec<String> = words.iter().map(|word| word.chars().map(either_case).collect()).collect();
        json_schema!({"type": "string", "pattern": format!("^({})$", patterns.join("|")), "examples": words})
    }
});

inline_schema!(<T: JsonSchema> for ScalarOrMap<T>, |generator| {
    json_schema!({"anyOf": [{"type": "string"}, generator.subschema_for::<T>()]})
});

inline_schema!(<T: JsonSchema> for OneOrMany<T>, |generator| {
    let one = generator.subschema_for::<T>();
    json_schema!({"anyOf": [one, {"type": "array", "items": one}]})
});
