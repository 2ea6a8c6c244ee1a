//! Reads the body of a request, and keeps only what a route may look at. A whole JSON document in
//! memory can be a hundred times as large as its text.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::document::is_field;
use super::settings::MAX_BATCH_SIZE;

/// The known keys of a body in JSON. An array or an object in place of a scalar is left empty, and
/// a batch that is too long keeps one submission more than is allowed.
pub struct KnownKeys(pub Map<String, Value>);

/// Returns whether a body may have a scalar of this name.
pub fn is_known_key(name: &str) -> bool {
    is_field(name) || matches!(name, "wait" | "fields" | "base64_encoded")
}

impl<'de> Deserialize<'de> for KnownKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Place::Top.deserialize(deserializer)? {
            Value::Object(keys) => Ok(Self(keys)),
            _ => Err(serde::de::Error::custom("it is not an object")),
        }
    }
}

/// Where in the body a value is. That decides how much of it is kept.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Top,
    Batch,
    BatchItem,
    Scalar,
}

impl Place {
    /// Returns `None` for a key whose value is skipped.
    fn of_key(self, key: &str) -> Option<Self> {
        match self {
            Self::Top if key == "submissions" => Some(Self::Batch),
            Self::Top | Self::BatchItem if is_known_key(key) => Some(Self::Scalar),
            _ => None,
        }
    }
}

impl<'de> DeserializeSeed<'de> for Place {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Place {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a JSON value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut kept = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            match self.of_key(&key) {
                Some(place) => _ = kept.insert(key, entries.next_value_seed(place)?),
                None => _ = entries.next_value::<IgnoredAny>()?,
            }
        }
        Ok(kept.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut kept = Vec::new();
        while self == Self::Batch && kept.len() <= MAX_BATCH_SIZE {
            let Some(item) = items.next_element_seed(Self::BatchItem)? else {
                return Ok(kept.into());
            };
            kept.push(item);
        }
        IgnoredAny.visit_seq(items)?;
        Ok(kept.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn kept_of(body: Value) -> Value {
        serde_json::from_str::<KnownKeys>(&body.to_string()).unwrap().0.into()
    }

    #[test]
    fn only_the_scalars_of_known_keys_are_kept() {
        let scalars = json!({"stdin": "a", "wait": true, "memory_limit": -1, "stack_limit": null});
        assert_eq!(kept_of(scalars.clone()), scalars);
        let nested = json!({"x": 1, "stdin": [[0]], "source_code": {"stdin": "a"}});
        assert_eq!(kept_of(nested), json!({"stdin": [], "source_code": {}}));
    }

    #[test]
    fn a_long_batch_is_kept_only_as_far_as_shows_that_it_is_too_long() {
        let item = json!({"cpu_time_limit": 0.5, "submissions": [{}]});
        let kept = vec![json!({"cpu_time_limit": 0.5}); 21];
        assert_eq!(kept_of(json!({"submissions": vec![item; 50]})), json!({"submissions": kept}));
    }
}
