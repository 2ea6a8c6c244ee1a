//! The versions of the ICPC problem package format that can be written.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// `legacy`, which problemtools and DOMjudge read.
    Legacy,
    /// `2025-09`, which BAPCtools reads.
    Current,
}
