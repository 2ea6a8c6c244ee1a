//! One test of a problem.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::call::Call;
use super::generator::InputRecipe;
use super::pairing::test_name;
use super::presentation::Presentation;
use crate::check::Comparison;
use crate::model::{Context, Data, Digest, Error, Feedback, Result, Span};

/// A function that gives what `Data::digest` gives, perhaps without reading the data.
pub type Hasher<'a> = &'a dyn Fn(&Data) -> std::io::Result<Digest>;

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    pub sample: bool,
    pub presentation: Presentation,
    /// In a problem without groups, whether the test carries a share of the points.
    pub scored: bool,
    /// In a problem without groups, the size of that share. It is 1 unless it is stated.
    pub weight: Option<f64>,
    /// Advice for a contestant who fails the test.
    pub hint: Option<String>,
    /// What a contestant sees if the test fails and is not a sample.
    pub feedback: Feedback,
    /// The indexes of the groups that the test is in.
    pub groups: Vec<usize>,
    /// The test's own points in a group that adds up its tests. Without them, each test of the
    /// group has an equal share.
    pub points: Option<f64>,
    pub test_settings: Arc<TestSettings>,
    /// If several tests differ only in their names, each of them holds the index of the first
    /// here, and a submission runs once for all of them.
    pub duplicate_of: Option<usize>,
    /// It is `None` for a generated test until the input has been made from `recipe`.
    pub input: Option<Data>,
    pub recipe: Option<InputRecipe>,
    /// It is set once the input has been made from `recipe`.
    pub generated: Option<GeneratedInput>,
    pub answer: Answer,
    /// Where the test was declared.
    pub place: Span,
    /// Where its answer is written or named, or else where the test was declared.
    pub answer_place: Span,
}

impl Test {
    pub fn case(&self) -> Result<TestCase<'_>> {
        let input = self.input()?;
        Ok(TestCase { input, answer: self.answer.data(), settings: &self.test_settings })
    }

    pub fn input(&self) -> Result<&Data> {
        self.input.as_ref().ok_or_else(|| {
            Error::fault(format!("the input of test {} has not been made", self.name))
        })
    }

    /// Returns the names of the files beside the input that differ from it only in their extension.
    pub fn files_with_same_stem(&self) -> Vec<String> {
        let Some(Data::File { path: input, .. }) = &self.input else { return Vec::new() };
        let Some(Ok(entries)) = input.parent().map(Path::read_dir) else { return Vec::new() };
        let stem = test_name(input);
        let mut names = Vec::new();
        for entry in entries.flatten() {
            let path = entry.path();
            if path != *input && path.to_string_lossy().starts_with(&format!("{stem}.")) {
                names.push(entry.file_name().to_string_lossy().into_owned());
            }
        }
        names.sort();
        names
    }

    /// Returns a digest of all that a program is given in this test. If that is only the input, it
    /// is the digest of the input. Users' `expected.yaml` files hold these digests.
    pub fn given_digest(&self) -> Result<Digest> {
        self.given_digest_with(&Data::digest)
    }

    /// Like `given_digest`, with `hash` in place of `Data::digest`.
    pub fn given_digest_with(&self, hash: Hasher) -> Result<Digest> {
        #[derive(Serialize)]
        struct GivenKey<'a> {
            input: Digest,
            arguments: &'a [String],
            files: BTreeMap<&'a str, Digest>,
            call: &'a Option<Call>,
        }
        let digest = |data: &Data| hash(data).or_system_error(|| "cannot read a test");
        let input = digest(self.input()?)?;
        let TestSettings { arguments, files, call, .. } = &*self.test_settings;
        if arguments.is_empty() && files.is_empty() && call.is_none() {
            return Ok(input);
        }
        let files = files.iter().map(|(name, content)| Ok((name.as_str(), digest(content)?)));
        let files = files.collect::<Result<_>>()?;
        Ok(Digest::of_key(&GivenKey { input, arguments, files, call }))
    }

    /// Returns a digest of everything in the test that a result depends on. The name is not part
    /// of it, so a test keeps its digest when it is renamed or moved.
    pub fn digest(&self) -> Result<Digest> {
        self.digest_with(&Data::digest)
    }

    /// Like `digest`, with `hash` in place of `Data::digest`.
    pub fn digest_with(&self, hash: Hasher) -> Result<Digest> {
        #[derive(Serialize)]
        struct TestKey {
            input: Digest,
            answer: Option<Digest>,
            files: Vec<Digest>,
            settings: Digest,
        }
        let digest = |data: &Data| hash(data).or_system_error(|| "cannot read a test");
        let files = self.test_settings.files.iter().map(|(_, content)| digest(content));
        Ok(Digest::of_key(&TestKey {
            input: digest(self.input()?)?,
            answer: self.answer.data().map(digest).transpose()?,
            files: files.collect::<Result<_>>()?,
            settings: self.test_settings.digest(),
        }))
    }
}

/// Where a generated input came from.
#[derive(Clone, Debug)]
pub struct GeneratedInput {
    /// The digest of the recipe and of the generator's files, as `expected.yaml` records it.
    pub key: String,
    /// Whether the input was found among the problem's stored files, and not in the cache.
    pub stored: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Answer {
    /// A person wrote this answer, so it is never replaced by the reference's.
    Written(Data),
    /// The reference gave this answer for exactly this input.
    Generated(Data),
    #[default]
    Missing,
}

impl Answer {
    pub fn data(&self) -> Option<&Data> {
        match self {
            Self::Written(data) | Self::Generated(data) => Some(data),
            Self::Missing => None,
        }
    }
}

/// An input, with everything that it takes to judge a run on it. It may come from a `Test`, or
/// from elsewhere, as in `stress`.
#[derive(Clone, Copy)]
pub struct TestCase<'a> {
    pub input: &'a Data,
    /// It is `None` if the problem needs no answers, or if the reference has not been run yet.
    pub answer: Option<&'a Data>,
    pub settings: &'a TestSettings,
}

/// How a test is run and checked, apart from its input and its answer.
#[derive(Clone, Debug, Default)]
pub struct TestSettings {
    /// The command-line arguments of the submission.
    pub arguments: Vec<String>,
    /// The names and contents of the files that the submission finds in its working folder.
    pub files: Vec<(String, Data)>,
    /// In a function test, the statements to run in place of the submission's entry point.
    pub call: Option<Call>,
    /// Texts that the output must not contain.
    pub forbidden: Vec<String>,
    /// The comparison to use if the problem names no checker.
    pub comparison: Option<Comparison>,
    /// Further arguments for a checker program or an interactor.
    pub checker_arguments: Vec<String>,
    pub scale: ScoreScale,
    /// The validator runs that check the input, each as the index of a validator and its
    /// arguments. `None` means that every validator runs once, with no arguments.
    pub validations: Option<Vec<(usize, Vec<String>)>>,
    /// The indexes of the groups whose `where` the input must meet.
    pub restricting_groups: Vec<usize>,
}

impl TestSettings {
    /// Returns the arguments as they would be typed in a shell, if there are any.
    pub fn quoted_arguments(&self) -> Option<String> {
        let quoted = shlex::try_join(self.arguments.iter().map(String::as_str));
        quoted.ok().filter(|quoted| !quoted.is_empty())
    }

    /// Returns a digest of the settings that affect a run or its check. It covers the names of
    /// `files`, but not their contents.
    pub fn digest(&self) -> Digest {
        #[derive(Serialize)]
        struct SettingsKey<'a> {
            arguments: &'a [String],
            file_names: Vec<&'a str>,
            comparison: &'a Option<Comparison>,
            checker_arguments: &'a [String],
            scale: &'a ScoreScale,
            #[serde(skip_serializing_if = "Option::is_none")]
            call: &'a Option<Call>,
            #[serde(skip_serializing_if = "<[String]>::is_empty")]
            forbidden: &'a [String],
        }
        let Self {
            arguments,
            files,
            call,
            forbidden,
            comparison,
            checker_arguments,
            scale,
            validations: _,
            restricting_groups: _,
        } = self;
        let file_names = files.iter().map(|(name, _)| name.as_str()).collect();
        Digest::of_key(&SettingsKey {
            arguments,
            file_names,
            comparison,
            checker_arguments,
            scale,
            call,
            forbidden,
        })
    }
}

/// What the number means that a checker program gives as a score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum ScoreScale {
    /// It is a fraction of the test's points, from 0 to 1.
    #[default]
    Fraction,
    /// It is a percentage of the test's points.
    Percent,
    /// It is a number of points, from 0 up to this many.
    UpTo(f64),
    /// It is a number of points with no upper bound.
    Open {
        /// Whether the checker must give a score with every output that it accepts.
        required: bool,
        /// Whether it is a judge error to give a negative score, or a score with a rejection.
        is_strict: bool,
    },
    /// The test carries no points, so the number does not matter.
    Unscored,
    /// The checker must not give a score, and it is a judge error if it does.
    Forbidden,
}
