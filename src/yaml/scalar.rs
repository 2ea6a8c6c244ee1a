//! Parses values from the text of a scalar, as it was typed. This bypasses YAML's own rules for
//! numbers and booleans, so that each type decides what it accepts and words its own errors.

use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use serde::de::{self, Deserialize, Deserializer, Visitor};

use crate::model::units::parse_duration;

/// A type that can be parsed from the text of a scalar.
pub trait Scalar: Sized {
    /// A description of the type, for the error that is given when the value is a list or a map.
    const EXPECTED: &str;
    /// The JSON types that the schema allows for the value.
    const TYPES: &[&str] = &["string", "number"];
    /// If the value must be one of a few words, this lists them for the schema.
    const WORDS: &[&str] = &[];

    /// Parses `text`, or returns a message that says what is wrong with it.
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
        match text.trim().parse::<f64>() {
            Ok(number) if number.is_finite() && number >= 0.0 => Ok(number),
            _ => Err(format!("`{text}` is not a number from 0 up, such as `30`, `0.5` or `1e-6`")),
        }
    }
}

impl Scalar for u32 {
    const EXPECTED: &str = "a whole number";
    const TYPES: &[&str] = &["integer"];

    fn parse(text: &str) -> Result<Self, String> {
        match text.trim().parse() {
            Ok(number) if number > 0 => Ok(number),
            _ => Err(format!("`{text}` is not a whole number from 1 up")),
        }
    }
}

/// A wrapper that makes serde read a `T` with `Scalar::parse`.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Parsed<T>(pub T);

impl<'de, T: Scalar> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(ScalarVisitor(PhantomData))
    }
}

struct ScalarVisitor<T>(PhantomData<T>);

impl<T: Scalar> Visitor<'_> for ScalarVisitor<T> {
    type Value = Parsed<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(T::EXPECTED)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        T::parse(text).map(Parsed).map_err(E::custom)
    }
}

/// Deserializes an optional text field in which `null`, `~` and an empty value are ordinary text.
/// The field is then only `None` if its key is missing.
pub fn text_even_if_null<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    String::deserialize(deserializer).map(Some)
}
