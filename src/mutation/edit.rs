//! One mutation: how it is applied, and how it is shown.

use std::ops::Range;

/// The mistake that a mutation stands for. The kinds take their turns in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MutationKind {
    NarrowerType,
    Strictness,
    DroppedCase,
    DroppedReset,
    OffByOne,
    DroppedCondition,
    DroppedModulus,
    SmallerConstant,
    DroppedStep,
    OtherDimension,
    LateCheck,
}

impl MutationKind {
    pub fn describe(self) -> &'static str {
        match self {
            Self::NarrowerType => "a narrower type",
            Self::Strictness => "a comparison of the wrong strictness",
            Self::DroppedCase => "a dropped special case",
            Self::DroppedReset => "a dropped reset",
            Self::OffByOne => "an off-by-one error",
            Self::DroppedCondition => "a dropped part of a condition",
            Self::DroppedModulus => "a dropped modulus",
            Self::SmallerConstant => "a constant of the wrong size",
            Self::DroppedStep => "a dropped step",
            Self::OtherDimension => "the wrong dimension",
            Self::LateCheck => "two checks in the wrong order",
        }
    }
}

/// Replaces the bytes in `range` by `text`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Mutation {
    pub(super) kind: MutationKind,
    /// There is at least one. They are in the order of the source, and do not overlap.
    pub(super) edits: Vec<Edit>,
}

/// A mutation as whole lines, which is how reports show it.
#[derive(Clone, Debug)]
pub struct Change {
    pub file: String,
    pub description: &'static str,
    /// There is at least one.
    pub hunks: Vec<Hunk>,
}

#[derive(Clone, Debug)]
pub struct Hunk {
    /// The number of the first line of `before`, counted from 1.
    pub line: usize,
    /// Both have their line ends as the file has them.
    pub before: String,
    pub after: String,
}

impl Mutation {
    pub(super) fn new(kind: MutationKind, edit: Edit) -> Self {
        Self { kind, edits: vec![edit] }
    }

    pub fn apply(&self, source: &[u8]) -> Vec<u8> {
        apply_within(source, 0..source.len(), &self.edits)
    }

    /// Describes what the mutation does to `source`, which is the content of `file`.
    pub fn change(&self, file: String, source: &[u8]) -> Change {
        let lines_of = |edit: &Edit| {
            let Range { start, end } = edit.range;
            let first = memchr::memrchr(b'\n', &source[..start]).map_or(0, |offset| offset + 1);
            let last = memchr::memchr(b'\n', &source[end..]);
            first..last.map_or(source.len(), |offset| end + offset + 1)
        };
        let mut hunks = Vec::new();
        for edits in self.edits.chunk_by(|a, b| lines_of(b).start <= lines_of(a).end) {
            let lines = lines_of(&edits[0]).start..lines_of(&edits[edits.len() - 1]).end;
            hunks.push(Hunk {
                line: 1 + memchr::memchr_iter(b'\n', &source[..lines.start]).count(),
                before: String::from_utf8_lossy(&source[lines.clone()]).into(),
                after: String::from_utf8_lossy(&apply_within(source, lines, edits)).into(),
            });
        }
        Change { file, description: self.kind.describe(), hunks }
    }
}

fn apply_within(source: &[u8], part: Range<usize>, edits: &[Edit]) -> Vec<u8> {
    let mut result = Vec::new();
    let mut copied_to = part.start;
    for Edit { range, text } in edits {
        result.extend(&source[copied_to..range.start]);
        result.extend(text);
        copied_to = range.end;
    }
    result.extend(&source[copied_to..part.end]);
    result
}

impl Change {
    /// Returns the change as a unified diff without context, which `patch` can apply.
    pub fn unified_diff(&self) -> String {
        let mut diff = format!("--- {0}\n+++ {0}\n", self.file);
        let (mut all_removed, mut all_added) = (0, 0);
        for Hunk { line, before, after } in &self.hunks {
            let (removed, added) = (before.lines().count(), after.lines().count());
            let new_line = line + all_added - all_removed;
            diff += &format!("@@ -{line},{removed} +{new_line},{added} @@ {}\n", self.description);
            for (sign, text) in [('-', before), ('+', after)] {
                diff.extend(text.split_inclusive('\n').map(|line| format!("{sign}{line}")));
                if !diff.ends_with('\n') {
                    diff += "\n\\ No newline at end of file\n";
                }
            }
            all_removed += removed;
            all_added += added;
        }
        diff
    }
}
