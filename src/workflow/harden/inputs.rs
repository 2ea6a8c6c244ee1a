//! Makes new inputs, and turns the valid ones into tests. The runs are numbered, and the ways of making
//! an input that the problem offers take turns.

use std::sync::Arc;

use super::derive::Deriver;
use crate::input_format::{InputSize, Random};
use crate::judge::{Job, PreparedProblem, Runner, TestWorker};
use crate::model::{Context, Data, Diagnostic, Error, Event, Judgement, Result, Verdict};
use crate::problem::{
    Answer, AnswerStorage, DeclaredInputFormat, Problem, Test, TestCase, TestSettings,
};
use crate::workflow::stress::{InputSource, NewInput, has_validator, make_test};

/// An input with what it is validated and judged under.
#[derive(Clone)]
pub struct Draft {
    pub input: Data,
    pub settings: Arc<TestSettings>,
    /// The name of the package's test that the settings are from, if they are.
    pub like_test: Option<String>,
}

/// A valid input.
pub struct NewTest {
    pub draft: Draft,
    pub test: Test,
    /// It is set if the reference fails on the input, which then has no answer.
    pub reference_failure: Option<Judgement>,
}

pub enum Checked {
    Valid(Arc<NewTest>),
    TooLargeForReference,
    /// It cannot be used, for this reason.
    Skipped(String),
}

enum Method<'a> {
    Make(InputSource<'a>),
    Derive(Deriver<'a>),
}

pub struct Inputs<'a> {
    pub problem: &'a PreparedProblem,
    /// There is at least one.
    methods: Vec<Method<'a>>,
    replaced_format: Option<&'a DeclaredInputFormat>,
}

/// Fails if no input is known to be valid. It spares the user the wait for the problem to be prepared.
pub fn require_source(problem: &Problem) -> Result<()> {
    let has_none = problem.generator.is_none()
        && problem.input_format.is_none()
        && problem.validators.is_empty();
    if has_none { Err(no_source(problem)) } else { Ok(()) }
}

fn no_source(problem: &Problem) -> Error {
    let message = format!(
        "{} has no input format, generator or validator that works here, so no new input is known to be valid",
        problem.id
    );
    Error::invalid(message).help("add --input-format 'n:1..50; a[n]:1..1e9' or --generator 'gen.py {seed}', or give the problem one of the three")
}

impl<'a> Inputs<'a> {
    /// `HardenOptions` describes `group` and `has_named_source`. Inputs must match `replaced_format` as
    /// well as the problem's input format.
    pub fn new(
        job: &'a Job,
        problem: &'a PreparedProblem,
        seed: u64,
        group: Option<usize>,
        has_named_source: bool,
        replaced_format: Option<&'a DeclaredInputFormat>,
    ) -> Result<Self> {
        let definition = problem.definition();
        let mut methods = Vec::new();
        if definition.generator.is_some() {
            methods.push(Method::Make(InputSource::new(job, problem, seed)?));
        }
        let wants_more = |methods: &[Method]| methods.is_empty() || !has_named_source;
        if let Some(format) = definition.input_format.as_ref().filter(|_| wants_more(&methods)) {
            methods.push(Method::Make(InputSource::drawing(job, format, seed, size_for_run)));
        }
        if has_validator(problem) && wants_more(&methods) {
            let is_model = |test: &&Test| {
                test.test_settings.call.is_none()
                    && group.is_none_or(|group| definition.is_in_group(test, group))
            };
            let models = problem.tests().iter().filter(is_model).collect();
            methods.extend(Deriver::new(models, seed)?.map(Method::Derive));
        }
        if methods.is_empty() {
            return Err(no_source(definition));
        }
        for reason in (0..definition.validators.len())
            .filter_map(|index| problem.why_validator_is_skipped(index))
        {
            let message =
                format!("a validator is skipped, so an input may break its rules: {reason}");
            job.emit(Event::warning(Diagnostic::new(message)));
        }
        Ok(Self { problem, methods, replaced_format })
    }

    /// Returns whether making or validating an input takes a run of a program.
    pub fn are_costly(&self) -> bool {
        self.problem.definition().generator.is_some() || has_validator(self.problem)
    }

    /// Returns the input for run number `run`, or why there is none. `InputSource::make` describes
    /// `generator`.
    pub fn make<'b>(
        &'b self,
        run: usize,
        generator: &mut Option<Runner<'b>>,
    ) -> Result<Result<Draft, String>> {
        let definition = self.problem.definition();
        let plain =
            |input| Draft { input, settings: definition.test_settings.clone(), like_test: None };
        let turn = run / self.methods.len();
        Ok(Ok(match &self.methods[run % self.methods.len()] {
            Method::Make(source) => match source.make(turn, generator) {
                // An input format can be too hard to draw from, and still serve to validate.
                Err(Error::Invalid(cause)) if source.is_drawn() && self.methods.len() > 1 => {
                    return Ok(Err(cause.message.clone()));
                }
                input => plain(input?),
            },
            Method::Derive(deriver) => match deriver.derive(turn)? {
                // A test in `regressions` has no settings of its own, but one in a package has.
                (input, model) if matches!(definition.answer_storage, AnswerStorage::Cache) => {
                    Draft {
                        input,
                        settings: model.test_settings.clone(),
                        like_test: Some(model.name.clone()),
                    }
                }
                (input, _) => plain(input),
            },
        }))
    }

    /// Makes the inputs that are drawn from now on smaller than that of run number `run`.
    pub fn stay_below(&self, run: usize) {
        if let Method::Make(source) = &self.methods[run % self.methods.len()] {
            source.stay_below(run / self.methods.len());
        }
    }

    /// Validates an input, and gets its answer.
    pub fn check(&self, worker: &mut TestWorker, draft: Draft) -> Result<Checked> {
        if let Some(declared) = self.replaced_format
            && let Err(reason) = declared.format.validate(&draft.input, None)?
        {
            return Ok(Checked::Skipped(format!(
                "the problem's own input format forbids it: {reason}"
            )));
        }
        let (test, reference_failure) =
            match make_test(worker, &draft.input, &draft.settings, false)? {
                NewInput::Usable(mut test) => {
                    // A long answer is in a temporary file, and thousands of those cannot stay open.
                    if let Answer::Generated(answer @ Data::Spooled(_)) = &mut test.answer {
                        *answer = answer
                            .head(u64::MAX)
                            .or_system_error(|| "cannot read an answer")?
                            .into();
                    }
                    (*test, None)
                }
                NewInput::TooLargeForReference => return Ok(Checked::TooLargeForReference),
                NewInput::Invalid(reason) | NewInput::ValidatorFailed(reason) => {
                    return Ok(Checked::Skipped(reason));
                }
                NewInput::ReferenceFailed(failure) => {
                    let case =
                        TestCase { input: &draft.input, answer: None, settings: &draft.settings };
                    let verdict = match failure.verdict {
                        Verdict::Accepted => verdict_of_own_output(worker, case)?,
                        verdict => verdict,
                    };
                    let is_wrong = matches!(
                        verdict,
                        Verdict::RuntimeError | Verdict::WrongAnswer | Verdict::Partial
                    );
                    if failure.rejected_input || !is_wrong {
                        return Ok(Checked::Skipped(failure.message));
                    }
                    (Test::default(), Some(Judgement::new(verdict, failure.message)))
                }
            };
        Ok(Checked::Valid(NewTest { draft, test, reference_failure }.into()))
    }
}

/// Returns what a checker program says of the reference's output, which tells a wrong reference from a
/// checker that has failed.
fn verdict_of_own_output(worker: &mut TestWorker, case: TestCase) -> Result<Verdict> {
    if worker.problem().definition().checker.programs().is_empty() {
        return Ok(Verdict::JudgeError);
    }
    let Ok(solved) = worker.run_reference_unchecked(case)? else { return Ok(Verdict::JudgeError) };
    Ok(worker.check(TestCase { answer: Some(&solved.answer), ..case }, &solved.answer)?.verdict)
}

/// Returns the size to draw in a run. A survivor may get only a few dozen inputs, so extreme values
/// and the largest counts come much sooner than in `stress`.
fn size_for_run(run: u64, random: &mut Random) -> InputSize {
    const MOST: i128 = 1 << 21;
    const ANY: i128 = InputSize::ANY;
    let (counts, values, highest) = match run {
        3 => (3, ANY, true),
        6 => (8, ANY, false),
        9 => (100, ANY, true),
        12 => (100, 3, false),
        15 => (3000, ANY, false),
        18 => (MOST, ANY, true),
        24 => (MOST, ANY, false),
        30 => (MOST, 1, false),
        _ if run > 30 && run.is_multiple_of(16) => {
            let most = if run.is_multiple_of(128) { MOST } else { 5000 };
            let values = [1, 10, 1000, ANY, ANY][random.below(5)];
            (1 + random.log_uniform(most), values, random.one_in(5))
        }
        // The sizes of `stress` are large in some runs too, and here those would cost too much.
        _ => {
            let size = InputSize::for_run(run, random);
            (size.counts.min(2 + i128::from(run) / 2).min(200), size.values, size.highest)
        }
    };
    InputSize { highest, ..InputSize::up_to(counts, values) }
}
