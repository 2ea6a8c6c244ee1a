//! Wires each command's arguments to its work and its report.

use std::path::{Path, PathBuf};

use clap::CommandFactory;

use super::Exit;
use super::arguments::{Arguments, Check, Command, Generate, Overrides, Reports, Solve, Verify};
use super::console::Console;
use super::environment::{Environment, is_stdin, named_data};
use crate::check::Comparison;
use crate::judge::{Judge, Jury};
use crate::model::{Error, Event, Result};
use crate::problem::{Checker, FoundProblem, Problem, schema};
use crate::report::{PerProblem, html, json, junit, terminal};
use crate::sandbox::Helper;
use crate::storage::{Cache, write_report};
use crate::workflow::generate::Change;
use crate::workflow::{doctor, generate, init, one_input, verify};

pub fn dispatch(arguments: Arguments, console: &Console) -> Result<Exit> {
    let sink = |event| console.observe(event);
    let spare_helper = matches!(arguments.command, Command::Run(_))
        .then(Helper::start)
        .and_then(Result::ok)
        .into();
    let environment = Environment {
        common: &arguments.common,
        console,
        sink: &sink,
        cache: Cache::default(),
        spare_helper,
    };
    match arguments.command {
        Command::Run(arguments) => environment.run(arguments),
        Command::Generate(arguments) => environment.generate(&arguments),
        Command::Verify(arguments) => environment.verify(&arguments),
        Command::Solve(arguments) => environment.solve(&arguments),
        Command::Check(arguments) => environment.check(&arguments),
        Command::Stress(arguments) => environment.stress(arguments),
        Command::Grade(arguments) => environment.grade(&arguments),
        Command::Init { folder, kind } => {
            let files = init::init(&folder, &kind)?;
            console
                .report(
                    || terminal::initialised(&folder, &files),
                    || json::initialised(&folder, &files),
                )
                .map(|()| Exit::Success)
        }
        Command::Schema => console
            .bytes(&format!("{:#}\n", schema().as_value()).as_str().into())
            .map(|()| Exit::Success),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ojudge", &mut script);
            if console.json {
                console.document(json::script(&script))
            } else {
                console.bytes(&script.into())
            }
            .map(|()| Exit::Success)
        }
        Command::Doctor => environment.doctor(),
        Command::List => environment.list(),
        Command::Show { problem } => environment.show(&problem),
    }
}

impl Environment<'_> {
    /// A report that cannot be written does not keep the result from being shown.
    pub(super) fn write_reports(
        &self,
        wanted: &Reports,
        page: impl Fn() -> Result<String>,
        xml: impl Fn() -> Result<String>,
    ) -> Exit {
        let reports: [(_, &dyn Fn() -> Result<String>); 2] =
            [(&wanted.html, &page), (&wanted.junit, &xml)];
        let outcomes = reports.into_iter().filter_map(|(path, make)| {
            let path = path.as_ref()?;
            make().and_then(|text| write_report(path, &text)).err()
        });
        outcomes
            .inspect(|error| self.console.error(error))
            .map(|error| Exit::from(&error))
            .max()
            .unwrap_or(Exit::Success)
    }

    /// Works on each problem in turn. One that is broken does not stop the others.
    fn each_problem<T>(
        &self,
        names: &[PathBuf],
        overrides: &Overrides,
        work: impl Fn(&Judge, Problem) -> Result<T>,
        describe: impl Fn(&str, &T) -> String,
    ) -> Result<(Vec<PerProblem<T>>, &'static str)> {
        let problems = self.library().find_all(names)?;
        self.with_judge(|judge| {
            let level = judge.sandbox.level()?.name();
            let one = |located: &FoundProblem| {
                let outcome =
                    located.load().and_then(|problem| work(judge, overrides.apply(problem)?));
                match &outcome {
                    Ok(done) => self.console.text(&describe(&located.id, done))?,
                    Err(Error::Cancelled) => return Err(Error::Cancelled),
                    Err(error) if problems.len() == 1 => return Err(error.clone()),
                    Err(error) => self.console.error(&error.clone().about(&located.id)),
                }
                Ok(PerProblem { id: located.id.clone(), outcome })
            };
            Ok((problems.iter().map(one).collect::<Result<_>>()?, level))
        })
    }

    fn generate(&self, arguments: &Generate) -> Result<Exit> {
        let (selection, only_check) = (arguments.choice.selection(), arguments.check);
        let (problems, _) = self.each_problem(
            &arguments.problems,
            &arguments.overrides,
            |judge, problem| {
                self.warn_about(&problem);
                generate::generate(judge, problem, &selection, only_check)
            },
            |id, generated| terminal::generated(id, generated, only_check),
        )?;
        self.console.report(String::new, || json::generated(&problems, only_check))?;
        Ok(highest(&problems, |generated| {
            let exits = generated.changes.iter().map(|(_, change)| match change {
                Change::Kept => Exit::Success,
                Change::Added | Change::Replaced(_) => Exit::unless(only_check),
                Change::Failed(error) => error.into(),
            });
            exits.max().unwrap_or(Exit::Success)
        }))
    }

    fn verify(&self, arguments: &Verify) -> Result<Exit> {
        let selection = arguments.choice.selection();
        let (problems, sandbox) = self.each_problem(
            &arguments.problems,
            &arguments.overrides,
            |judge, problem| {
                self.warn_about_stack(&problem);
                verify::verify(judge, problem, &selection, arguments.fail_fast)
            },
            terminal::verified,
        )?;
        self.console.report(
            || terminal::verified_summary(&problems, sandbox),
            || json::verified(&problems, sandbox),
        )?;
        let written = self.write_reports(
            &arguments.reports,
            || html::verified(&problems, sandbox),
            || junit::verified(&problems),
        );
        Ok(written.max(highest(&problems, |verified| Exit::unless(!verified.is_ok()))))
    }

    fn solve(&self, arguments: &Solve) -> Result<Exit> {
        let problem =
            self.problem(&arguments.problem, &arguments.overrides)?.with_fallback_reference();
        problem.require_reference("to run")?;
        problem.require_batch("solve")?;
        let input = named_data("-".as_ref(), !problem.binary)?;
        let answer =
            self.with_judge(|judge| one_input::solve(&Jury::new(judge, &problem), &input))?;
        if self.console.json {
            self.console.document(json::solved(&answer)?)
        } else {
            self.console.bytes(&answer)
        }?;
        Ok(Exit::Success)
    }

    fn check(&self, arguments: &Check) -> Result<Exit> {
        let problem =
            self.problem(&arguments.problem, &arguments.overrides)?.with_fallback_reference();
        problem.require_batch("check")?;
        if [&arguments.input, &arguments.output]
            .into_iter()
            .chain(&arguments.answer)
            .filter(|path| is_stdin(path))
            .count()
            > 1
        {
            return Err(Error::invalid(
                "only one of the files can be `-`, which is standard input",
            ));
        }
        let text = !problem.binary;
        let input = named_data(&arguments.input, text)?;
        let output = named_data(
            &arguments.output,
            text && !matches!(problem.checker, Checker::Builtin(Comparison::Exact)),
        )?;
        let answer = arguments.answer.as_ref().map(|path| named_data(path, text)).transpose()?;
        let checked = self.with_judge(|judge| {
            one_input::check(&Jury::new(judge, &problem), &input, &output, answer)
        })?;
        self.console.report(|| terminal::checked(&checked), || json::checked(&checked))?;
        Ok(checked.verdict.into())
    }

    fn doctor(&self) -> Result<Exit> {
        let diagnosis = self.with_judge(|judge| doctor::diagnose(judge, &self.cache))?;
        self.console.report(|| terminal::diagnosis(&diagnosis), || json::diagnosis(&diagnosis))?;
        Ok(if diagnosis.is_ok() { Exit::Success } else { Exit::JudgeFailed })
    }

    fn list(&self) -> Result<Exit> {
        let load = |located: FoundProblem| {
            let loaded = located.load();
            (located, loaded)
        };
        let problems: Vec<_> = self.library().everything()?.into_iter().map(load).collect();
        self.console.report(|| terminal::listing(&problems), || json::listing(&problems))?;
        let errors = problems.iter().filter_map(|(_, loaded)| loaded.as_ref().err());
        Ok(errors
            .inspect(|error| self.console.error(error))
            .map(Exit::from)
            .max()
            .unwrap_or(Exit::Success))
    }

    fn show(&self, name: &Path) -> Result<Exit> {
        let mut problem = self.problem(name, &Overrides::default())?;
        if problem.time_limit_rule.is_some() {
            match self.with_judge(|judge| self.prepare(judge, &mut problem, None)) {
                Err(Error::Invalid(cause) | Error::Fault(cause)) => {
                    (self.sink)(Event::Warning(*cause))
                }
                other => other?,
            }
        }
        match self.console.json {
            true => self.console.document(json::problem(&problem)?)?,
            false => self.console.text(&terminal::problem(&problem)?)?,
        }
        Ok(Exit::Success)
    }
}

fn highest<T>(problems: &[PerProblem<T>], exit: impl Fn(&T) -> Exit) -> Exit {
    let exits =
        problems.iter().map(|problem| problem.outcome.as_ref().map_or_else(Exit::from, &exit));
    exits.max().unwrap_or(Exit::Success)
}
