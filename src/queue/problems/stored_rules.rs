//! The stored forms of a problem's rules for checking and scoring. Like the rest of a `Manifest`,
//! they must stay readable by later releases.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::check::{Comparison, LenientChecker, Tolerance};
use crate::problem::{Group, ScoreScale, Scoring, TestPoints, VerdictRule};

/// A number that is stored as text. serde_json may change the last bit of a number that it reads,
/// and has no infinity.
#[derive(Clone, Copy)]
pub struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

impl From<Number> for f64 {
    fn from(number: Number) -> Self {
        number.0
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredTolerance {
    absolute: Number,
    relative: Number,
    allows_rounding: bool,
}

impl From<Tolerance> for StoredTolerance {
    fn from(Tolerance { absolute, relative, allows_rounding }: Tolerance) -> Self {
        Self { absolute: Number(absolute), relative: Number(relative), allows_rounding }
    }
}

impl From<StoredTolerance> for Tolerance {
    fn from(StoredTolerance { absolute, relative, allows_rounding }: StoredTolerance) -> Self {
        Self { absolute: absolute.0, relative: relative.0, allows_rounding }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub enum StoredComparison {
    Tokens { ignore_case: bool },
    Lines { ignore_case: bool },
    Exact,
    UnorderedLines { ignore_case: bool },
    Float { tolerance: StoredTolerance, ignore_case: bool },
    Spaced { tolerance: Option<StoredTolerance>, ignore_case: bool },
    QueensCoverage,
    Contains { ignore_case: bool },
    Numbers { tolerance: StoredTolerance },
    Regex { ignore_case: bool },
}

impl From<Comparison> for StoredComparison {
    fn from(comparison: Comparison) -> Self {
        match comparison {
            Comparison::Tokens { ignore_case } => Self::Tokens { ignore_case },
            Comparison::Lines { ignore_case } => Self::Lines { ignore_case },
            Comparison::Exact => Self::Exact,
            Comparison::UnorderedLines { ignore_case } => Self::UnorderedLines { ignore_case },
            Comparison::Float { tolerance, ignore_case } => {
                Self::Float { tolerance: tolerance.into(), ignore_case }
            }
            Comparison::Spaced { tolerance, ignore_case } => {
                Self::Spaced { tolerance: tolerance.map(Into::into), ignore_case }
            }
            Comparison::QueensCoverage => Self::QueensCoverage,
            Comparison::Lenient(checker) => match checker {
                LenientChecker::Contains { ignore_case } => Self::Contains { ignore_case },
                LenientChecker::Numbers { tolerance } => {
                    Self::Numbers { tolerance: tolerance.into() }
                }
                LenientChecker::Regex { ignore_case } => Self::Regex { ignore_case },
            },
        }
    }
}

impl From<StoredComparison> for Comparison {
    fn from(stored: StoredComparison) -> Self {
        use StoredComparison as Stored;
        match stored {
            Stored::Tokens { ignore_case } => Self::Tokens { ignore_case },
            Stored::Lines { ignore_case } => Self::Lines { ignore_case },
            Stored::Exact => Self::Exact,
            Stored::UnorderedLines { ignore_case } => Self::UnorderedLines { ignore_case },
            Stored::Float { tolerance, ignore_case } => {
                Self::Float { tolerance: tolerance.into(), ignore_case }
            }
            Stored::Spaced { tolerance, ignore_case } => {
                Self::Spaced { tolerance: tolerance.map(Into::into), ignore_case }
            }
            Stored::QueensCoverage => Self::QueensCoverage,
            Stored::Contains { ignore_case } => {
                Self::Lenient(LenientChecker::Contains { ignore_case })
            }
            Stored::Numbers { tolerance } => {
                Self::Lenient(LenientChecker::Numbers { tolerance: tolerance.into() })
            }
            Stored::Regex { ignore_case } => Self::Lenient(LenientChecker::Regex { ignore_case }),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub enum StoredScale {
    Fraction,
    Percent,
    UpTo(Number),
    Open { required: bool, is_strict: bool },
    Unscored,
    Forbidden,
}

impl From<ScoreScale> for StoredScale {
    fn from(scale: ScoreScale) -> Self {
        match scale {
            ScoreScale::Fraction => Self::Fraction,
            ScoreScale::Percent => Self::Percent,
            ScoreScale::UpTo(points) => Self::UpTo(Number(points)),
            ScoreScale::Open { required, is_strict } => Self::Open { required, is_strict },
            ScoreScale::Unscored => Self::Unscored,
            ScoreScale::Forbidden => Self::Forbidden,
        }
    }
}

impl From<StoredScale> for ScoreScale {
    fn from(stored: StoredScale) -> Self {
        match stored {
            StoredScale::Fraction => Self::Fraction,
            StoredScale::Percent => Self::Percent,
            StoredScale::UpTo(points) => Self::UpTo(points.0),
            StoredScale::Open { required, is_strict } => Self::Open { required, is_strict },
            StoredScale::Unscored => Self::Unscored,
            StoredScale::Forbidden => Self::Forbidden,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredGroup {
    name: String,
    points: Option<Number>,
    scoring: Scoring,
    needs: Vec<usize>,
    parent: Option<usize>,
    verdict_rule: VerdictRule,
    passes_on_any: bool,
    stops_at_failure: bool,
    counts_last_only: bool,
    /// The points for a test that is accepted, and for one that is not.
    test_points: Option<(Number, Number)>,
    grader_arguments: Option<Vec<String>>,
}

impl From<Group> for StoredGroup {
    fn from(group: Group) -> Self {
        let points_of = |points: TestPoints| (Number(points.accepted), Number(points.rejected));
        Self {
            name: group.name,
            points: group.points.map(Number),
            scoring: group.scoring,
            needs: group.needs,
            parent: group.parent,
            verdict_rule: group.verdict_rule,
            passes_on_any: group.passes_on_any,
            stops_at_failure: group.stops_at_failure,
            counts_last_only: group.counts_last_only,
            test_points: group.test_points.map(points_of),
            grader_arguments: group.grader_arguments,
        }
    }
}

impl From<StoredGroup> for Group {
    fn from(stored: StoredGroup) -> Self {
        let points_of = |(Number(accepted), Number(rejected))| TestPoints { accepted, rejected };
        Self {
            name: stored.name,
            points: stored.points.map(f64::from),
            scoring: stored.scoring,
            needs: stored.needs,
            parent: stored.parent,
            verdict_rule: stored.verdict_rule,
            passes_on_any: stored.passes_on_any,
            stops_at_failure: stored.stops_at_failure,
            counts_last_only: stored.counts_last_only,
            test_points: stored.test_points.map(points_of),
            grader_arguments: stored.grader_arguments,
            // A group's `where` is only needed to make and validate inputs, and that has been done.
            condition: None,
        }
    }
}
