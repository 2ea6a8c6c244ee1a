//! Values that may be written in more than one way.
//!
//! These are visitors, not `untagged` enums, which would lose both the line number and the
//! spelling of text that looks like a number.

use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::model::units::parse_duration;

/// A type that is read from the text of a scalar.
pub trait Scalar: Sized {
    const EXPECTED: &str;
    /// For the schema: the JSON types that it may be written as.
    const TYPES: &[&str] = &["string", "number"];
    /// If it is one of a few words, those.
    const WORDS: &[&str] = &[];

    fn parse(text: &str) -> Result<Self, String>;
}

impl Scalar for bool {
    const EXPECTED: &str = "true or false";
    const TYPES: &[&str] = &["boolean", "string"];

    fn parse(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(format!("`{text}` is neither true nor false")),
        }
    }
}

impl Scalar for Duration {
    const EXPECTED: &str = "a duration such as 1.5s";

    fn parse(text: &str) -> Result<Self, String> {
        parse_duration(text)
    }
}

impl Scalar for f64 {
    const EXPECTED: &str = "a number";

    fn parse(text: &str) -> Result<Self, String> {
        let number =
            text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
        number.ok_or_else(|| {
            format!("`{text}` is not a number from 0 up, such as `30`, `0.5` or `1e-6`")
        })
    }
}

impl Scalar for u32 {
    const EXPECTED: &str = "a whole number";
    const TYPES: &[&str] = &["integer"];

    fn parse(text: &str) -> Result<Self, String> {
        let number = text.trim().parse().ok().filter(|&number| number > 0);
        number.ok_or_else(|| format!("`{text}` is not a whole number from 1 up"))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parsed<T>(pub T);

impl<'de, T: Scalar> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text<T>(PhantomData<T>);
        impl<T: Scalar> Visitor<'_> for Text<T> {
            type Value = Parsed<T>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(T::EXPECTED)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
                T::parse(text).map(Parsed).map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Text(PhantomData))
    }
}

/// For a text field where `null`, `~` and nothing at all are text, not absence.
pub fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    String::deserialize(deserializer).map(Some)
}

/// A word, or a map that says more.
#[derive(Debug)]
pub enum ScalarOrMap<T> {
    Scalar(String),
    Map(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ScalarOrMap<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = ScalarOrMap<T>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a name or a map")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
                Ok(ScalarOrMap::Scalar(text.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(ScalarOrMap::Map)
            }
        }
        deserializer.deserialize_any(Either(PhantomData))
    }
}

/// One value, or a list of them.
#[derive(Debug)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = Vec<T>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a name or a list of names")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
                T::deserialize(StrDeserializer::new(text)).map(|one| vec![one])
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list))
            }
        }
        deserializer.deserialize_any(Either(PhantomData)).map(Self)
    }
}
