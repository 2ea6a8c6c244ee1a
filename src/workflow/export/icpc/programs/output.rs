//! Chooses the output validator of a package: the default one, the problem's own, or ours.

use super::arguments::{self, Credit, are_words};
use super::comparison::default_flags;
use super::folder::ProgramFolder;
use super::portable::{PortableProgram, Use};
use super::source::Source;
use super::wrapper::{Judging, write_wrapper};
use crate::judge::{Job, PreparedProblem};
use crate::model::{Error, Result};
use crate::problem::{Checker, Problem, Protocol, ScoreScale, TestSettings};
use crate::workflow::export::bundle::Bundle;
use crate::workflow::export::icpc::version::Version;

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
    /// Whether `gives_scores` is false only because the programs' sources show no sign of scores.
    pub assumes_no_scores: bool,
    kind: Kind,
}

enum Kind {
    /// The format's default validator makes this checker's comparison.
    Default(Checker),
    /// The problem's only program follows the format's protocol, and gives no scores.
    Own,
    Wrapper {
        usual_scale: ScoreScale,
    },
}

impl OutputValidator {
    /// Fails, and names the cause, if `version` cannot express how the problem is judged. Warnings
    /// are sent to `job`. `has_partial_credit` says that a solution is known to earn such credit.
    pub fn new(
        job: &Job,
        problem: &PreparedProblem,
        version: Version,
        has_partial_credit: bool,
    ) -> Result<Self> {
        let definition = problem.definition();
        if version == Version::Legacy && definition.passes > 1 {
            return Err(Error::invalid("a legacy package cannot have several passes")
                .help("export it with --to icpc"));
        }
        let settings: Vec<&TestSettings> =
            problem.tests().iter().map(|test| &*test.test_settings).collect();
        let judging = read_judging(job, definition, &settings, has_partial_credit)?;
        let programs: Vec<&Source> = judging.interactor.iter().chain(&judging.checkers).collect();
        let allows_scores = settings
            .iter()
            .any(|test| !matches!(test.scale, ScoreScale::Forbidden | ScoreScale::Unscored));
        let has_flags = |test: &&TestSettings| {
            definition.checker.comparison(test).and_then(default_flags).is_some()
        };
        let has_plain_arguments = version != Version::Legacy
            || settings.iter().all(|test| are_words(&test.checker_arguments));

        let (kind, program) = match programs[..] {
            [] if !judging.has_forbidden_texts && settings.iter().all(has_flags) => {
                (Kind::Default(definition.checker.clone()), None)
            }
            [only]
                if only.protocol == Protocol::Icpc
                    && !judging.has_forbidden_texts
                    && !judging.gives_scores
                    && !only.may_hide_a_crash()
                    && has_plain_arguments =>
            {
                let name = if judging.interactor.is_some() { "interactor" } else { "checker" };
                (Kind::Own, Some(write_own_program(job, problem, name, only)?))
            }
            _ => {
                let kind = Kind::Wrapper { usual_scale: judging.usual_scale };
                (kind, Some(write_wrapper(job, problem, &judging)?))
            }
        };
        Ok(Self {
            program,
            is_interactive: definition.interactor.is_some(),
            passes: definition.passes,
            gives_scores: judging.gives_scores,
            assumes_no_scores: allows_scores && !programs.is_empty() && !judging.gives_scores,
            kind,
        })
    }

    /// Returns the `output_validator_args` or `output_validator_flags` of a test, for the program
    /// or for the default validator. In a legacy package, none has white space in it. They cover
    /// the comparison, the forbidden texts, the checker's arguments and the scale of `settings`.
    pub fn arguments(&self, settings: &TestSettings, credit: Credit) -> Result<Vec<String>> {
        match &self.kind {
            Kind::Default(checker) => checker
                .comparison(settings)
                .and_then(default_flags)
                .ok_or_else(|| Error::invalid("the default validator cannot check this test")),
            Kind::Own => Ok(settings.checker_arguments.clone()),
            Kind::Wrapper { usual_scale } => {
                let credit = if self.gives_scores { credit } else { Credit::PassFail };
                Ok(arguments::for_test(settings, credit, *usual_scale))
            }
        }
    }
}

fn read_judging(
    job: &Job,
    problem: &Problem,
    settings: &[&TestSettings],
    has_partial_credit: bool,
) -> Result<Judging> {
    if let Checker::Missing(error) = &problem.checker {
        return Err(error.clone());
    }
    let interactor = problem.interactor.as_ref();
    // An interactor in the format's own protocol gives the verdict alone.
    let is_checked = interactor.is_none_or(|program| program.protocol != Protocol::Icpc);
    let interactor =
        interactor.map(|program| Source::read(job, problem, "interactor", program)).transpose()?;
    let mut checkers = Vec::new();
    for program in problem.checker.programs().iter().filter(|_| is_checked) {
        checkers.push(Source::read(job, problem, "checker", program)?);
    }
    let may_give_scores = interactor
        .iter()
        .chain(&checkers)
        .any(|source| has_partial_credit || source.may_give_scores());
    let gives_scores = settings.iter().any(|test| match test.scale {
        ScoreScale::Forbidden | ScoreScale::Unscored => false,
        ScoreScale::Open { required: true, .. } => true,
        _ => may_give_scores,
    });
    Ok(Judging {
        comparison: problem.checker.comparison(&problem.test_settings).filter(|_| is_checked),
        interactor,
        checkers,
        has_forbidden_texts: is_checked && settings.iter().any(|test| !test.forbidden.is_empty()),
        gives_scores,
        usual_scale: settings.last().map(|test| test.scale).unwrap_or_default(),
    })
}

fn write_own_program(
    job: &Job,
    problem: &PreparedProblem,
    name: &str,
    source: &Source,
) -> Result<Bundle> {
    let program = PortableProgram::new(job, problem, source, Use::Direct)?;
    let mut bundle = Bundle::default();
    if let Some(plain) = &program.plain {
        plain.add_to(&mut bundle, "");
    } else {
        let mut folder = ProgramFolder::new(&mut bundle, "");
        folder.add_program(name, "run", &program)?;
        folder.finish();
    }
    Ok(bundle)
}
