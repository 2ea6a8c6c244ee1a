//! The versions of the ICPC problem package format that can be written.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// `legacy`, which problemtools and DOMjudge read.
    Legacy,
    /// `2025-09`, which BAPCtools reads.
    Current,
}

impl Version {
    /// Returns the value of `--to` that stands for the version.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Legacy => "icpc-legacy",
            Self::Current => "icpc",
        }
    }
}
