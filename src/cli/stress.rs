//! The `stress` command, which can put a problem together from its flags alone.

use std::path::Path;
use std::time::{Duration, SystemTime};

use super::Exit;
use super::arguments::Stress;
use super::environment::{Environment, named_data, named_program};
use crate::model::{Context, Data, Error, Event, Result, Source, Span};
use crate::problem::{AnswerStorage, DeclaredInputFormat, Generator, Problem};
use crate::report::{json, terminal};
use crate::workflow::stress::{self, Effort, Finding};

const USUAL_TIME: Duration = Duration::from_secs(10);

impl Environment<'_> {
    pub(super) fn stress(&self, arguments: Stress) -> Result<Exit> {
        let (problem_name, source) = match (&arguments.paths[..], arguments.command.is_empty()) {
            ([problem @ .., submission], true) if problem.len() < 2 => {
                (problem.first(), named_program(submission, arguments.language.clone())?)
            }
            (problem @ ([] | [_]), false) => {
                (problem.first(), Source::Command(arguments.command.clone()))
            }
            _ => {
                return Err(Error::invalid("name one submission: a file, or a command after `--`"));
            }
        };
        let mut problem = self.stressed_problem(problem_name.map(AsRef::as_ref), &arguments)?;
        let own_format = problem.input_format.clone();
        self.choose_inputs(&mut problem, &arguments)?;
        if arguments.save {
            problem.require_writable()?;
        }
        // Short, so that it is easy to type again, and fits any generator's integers.
        let fresh_seed = || {
            u64::from(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos())
                % 1_000_000
        };
        let runs = arguments.runs;
        let time = arguments.duration.or(runs.is_none().then_some(USUAL_TIME));
        let effort = Effort { seed: arguments.seed.unwrap_or_else(fresh_seed), runs, time };
        let (stressed, level) = self.with_judge(|judge| {
            self.prepare(judge, &mut problem, None)?;
            Ok((stress::stress(judge, &problem, &source, effort)?, judge.sandbox.level()?))
        })?;

        // --input-format may allow what the problem does not.
        let belongs = |input: &Data| {
            let objection = own_format
                .as_ref()
                .and_then(|own| own.format.validate(&input.head(u64::MAX).ok()?).err());
            objection
                .inspect(|cause| {
                    (self.sink)(Event::Note(format!(
                        "the input is not made a test, as the problem forbids it: {cause}"
                    )))
                })
                .is_none()
        };
        let save =
            |Finding { smallest, .. }: &Finding| match arguments.save && belongs(&smallest.input) {
                // A reference from a flag will not be there when the problem is next used.
                true => problem.add_regression(
                    &smallest.input,
                    smallest.answer.as_ref().filter(|_| arguments.overrides.reference.is_some()),
                ),
                false => self.keep("input.txt", &smallest.input),
            };
        let saved = stressed.finding.as_ref().map(save).transpose()?;
        match self.console.json {
            true => {
                self.console.document(json::stressed(&stressed, saved.as_deref(), level.name())?)?
            }
            false => self.console.text(&terminal::stressed(
                &stressed,
                saved.as_deref(),
                level.name(),
            )?)?,
        }
        Ok(Exit::unless(stressed.finding.is_some() || stressed.compile_log.is_some()))
    }

    fn stressed_problem(&self, name: Option<&Path>, arguments: &Stress) -> Result<Problem> {
        Ok(match name {
            Some(name) => self.problem(name, &arguments.overrides)?.with_fallback_reference(),
            None if arguments.overrides.reference.is_none() => {
                return Err(Error::invalid(
                    "`stress` needs a submission, and something to compare it with",
                )
                .help("name a PROBLEM and then the submission, or add --reference"));
            }
            None => arguments
                .overrides
                .apply(Problem::new("stress", AnswerStorage::BesideInputs(Default::default())))
                .inspect(|problem| self.warn_about(problem))?,
        })
    }

    fn choose_inputs(&self, problem: &mut Problem, arguments: &Stress) -> Result<()> {
        if let Some(typed) = &arguments.input_format {
            let (origin, text) = match typed.strip_prefix('@') {
                Some(file) => {
                    let bytes = named_data(file.as_ref(), true)?
                        .head(1 << 20)
                        .or_invalid(|| format!("cannot read {file}"))?;
                    (file, String::from_utf8_lossy(&bytes).into())
                }
                None => ("--input-format", typed.clone()),
            };
            let place = Span::new(Path::new(origin).into(), text.as_str().into(), 0..text.len());
            (problem.input_format, problem.generator) =
                (Some(DeclaredInputFormat::parse(&text, place)?), None);
        }
        if let Some(line) = &arguments.generator {
            problem.generator = Some(Generator::parse(line, |file| named_program(file, None))?);
        }
        if problem.generator.as_ref().is_some_and(|generator| !generator.uses_seed()) {
            let message = "the generator's command has no `{seed}`, so unless it seeds itself, every run is the same";
            (self.sink)(Event::Note(message.into()));
        }
        Ok(())
    }
}
