//! Content digests, which name files in the cache and tie stored results to their inputs.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The first 128 bits of a BLAKE3 hash. It is written as 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(u128);

impl Digest {
    /// Returns the digest of `bytes`.
    pub fn of_bytes(bytes: impl AsRef<[u8]>) -> Self {
        blake3::hash(bytes.as_ref()).into()
    }

    /// Returns the digest of a key: a struct whose fields are everything that some result depends
    /// on. The key is hashed as JSON, which is the same on every machine.
    ///
    /// JSON cannot hold a `Path` that is not UTF-8, so a key holds file names as `OsStr`.
    pub fn of_key(key: &impl Serialize) -> Self {
        let json = serde_json::to_vec(key).expect("a key holds only values that JSON can express");
        Self::of_bytes(json)
    }
}

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Self {
        let mut first_half = [0; 16];
        first_half.copy_from_slice(&hash.as_bytes()[..16]);
        Self(u128::from_be_bytes(first_half))
    }
}

impl Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

impl FromStr for Digest {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u128::from_str_radix(text, 16).map(Self)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_is_the_first_half_of_the_blake3_hash() {
        // The hash of no input, from the test vectors of BLAKE3.
        assert_eq!(Digest::of_bytes("").to_string(), "af1349b9f5f9a1a6a0404dea36dcc949");
    }

    #[test]
    fn moving_text_from_one_field_to_the_next_changes_the_digest() {
        assert_ne!(Digest::of_key(&("ab", "c")), Digest::of_key(&("a", "bc")));
    }
}
