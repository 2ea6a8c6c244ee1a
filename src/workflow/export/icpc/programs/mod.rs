//! The programs of an exported package. They judge as ojudge does, and they need no ojudge.

use std::collections::BTreeMap;

use super::version::Version;
use crate::judge::{Job, PreparedProblem};
use crate::model::{Error, Result};
use crate::problem::TestSettings;
use crate::workflow::export::bundle::Bundle;

/// What the output validator is to do with the score of one test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Credit {
    /// It writes no score, and it rejects an output that earns only part of the points.
    PassFail,
    /// It writes no score, and it accepts such an output. This suits a sample of `2025-09`.
    Ignored,
    /// It writes the fraction that was earned to `score_multiplier.txt`, which only `2025-09` has.
    Multiplier,
    /// It writes the fraction that was earned, times these points, to `score.txt`.
    Points(f64),
    /// It writes these points to `score.txt`, and rejects an output that earns only part of them.
    AllOrNothing(f64),
    /// It passes on the score of a package's own validator, which has no upper bound.
    Unbounded,
}

/// What judges the outputs: the problem's checker, its interactor, or both.
pub struct OutputValidator {
    /// The files of the program, for `output_validator/` or for one folder in `output_validators/`.
    /// It is `None` if the format's default validator does the work.
    pub program: Option<Bundle>,
    pub is_interactive: bool,
    /// The largest number of passes. It is more than 1 only in `2025-09`.
    pub passes: u32,
    /// Whether the program may give scores. If so, a legacy package with points must say
    /// `validation: custom score`, and ask for a score on every test. If not, it must not say that,
    /// and the `Credit` of a test makes no difference.
    pub gives_scores: bool,
}

impl OutputValidator {
    /// Fails, and names the cause, if `version` cannot express how the problem is judged. Warnings
    /// are sent to `job`.
    pub fn new(_job: &Job, _problem: &PreparedProblem, _version: Version) -> Result<Self> {
        Err(Error::invalid("an output validator cannot be exported yet"))
    }

    /// Returns the `output_validator_args` or `output_validator_flags` of a test, for the program
    /// or for the default validator. In a legacy package, none has white space in it. They cover
    /// the comparison, the forbidden texts, the checker's arguments and the scale of `settings`.
    pub fn arguments(&self, _settings: &TestSettings, _credit: Credit) -> Result<Vec<String>> {
        Err(Error::invalid("an output validator cannot be exported yet"))
    }
}

/// The value of `input_validator_args` or `input_validator_flags`.
#[derive(Clone, Debug, PartialEq)]
pub enum InputArguments {
    /// Every validator gets these. In a legacy package, none has white space in it.
    Shared(Vec<String>),
    /// Each validator gets those under its name. Only `2025-09` has this form.
    ByValidator(BTreeMap<String, Vec<String>>),
}

pub struct InputValidators {
    /// The files of `input_validators/`, which are at least one program.
    pub files: Bundle,
}

impl InputValidators {
    /// Warnings are sent to `job`. The problem's validators need not have been built.
    pub fn new(_job: &Job, _problem: &PreparedProblem, _version: Version) -> Result<Self> {
        Err(Error::invalid("an input validator cannot be exported yet"))
    }

    /// Returns the arguments for a test that has `settings`, and that must be valid in each of the
    /// groups at the indexes `groups`.
    pub fn arguments(&self, _settings: &TestSettings, _groups: &[usize]) -> Result<InputArguments> {
        Err(Error::invalid("an input validator cannot be exported yet"))
    }
}
