//! Tries each sandbox level and each language for real.

use std::path::PathBuf;

use crate::judge::{Call, Judge, Runner};
use crate::model::{Cancellation, Context, Error, EventSink, Limits, Result, Source, printable};
use crate::program::{Builder, Language, Program};
use crate::sandbox::{Level, Protections, Sandbox};
use crate::storage::Cache;

pub struct Diagnosis {
    pub levels: Vec<(Level, Result<Protections>)>,
    /// The level that the other commands would use.
    pub chosen: Option<Level>,
    pub languages: Vec<(String, Result<PathBuf>)>,
    pub cache: Result<PathBuf>,
}

impl Diagnosis {
    /// Nobody has every language, so those do not count.
    pub fn is_ok(&self) -> bool {
        self.cache.is_ok()
            && self
                .levels
                .iter()
                .any(|(level, outcome)| Some(*level) == self.chosen && outcome.is_ok())
    }
}

pub fn diagnose(judge: &Judge, cache: &Cache) -> Result<Diagnosis> {
    let levels = [Level::Namespaces, Level::Landlock, Level::None];
    let levels = levels.map(|level| (level, try_level(level, cache, judge.sink, judge.interrupt)));
    let chosen = judge.sandbox.level().ok();
    let mut languages = judge.builder.all_languages()?;
    languages.retain(|language| chosen.is_some() && !language.hello.is_empty());
    let languages = judge.share(
        "trying the languages".into(),
        &languages,
        || (),
        |(), _, language| Ok((language.id.clone(), try_language(judge, language))),
        |_| false,
    )?;
    Ok(Diagnosis {
        levels: levels.into(),
        chosen,
        languages,
        cache: cache.root().map(PathBuf::from),
    })
}

fn try_level(
    level: Level,
    cache: &Cache,
    sink: EventSink,
    interrupt: &Cancellation,
) -> Result<Protections> {
    let sandbox = Sandbox::new(Some(level), interrupt.clone());
    sandbox.try_level(level).map_err(|error| error.help(level.remedy()))?;
    let builder = Builder::new(cache, &sandbox, sink);
    let solver = builder.build(&Source::Builtin("all-queens"), &[])?;
    expect_output(
        &Judge::new(&sandbox, &builder, sink, interrupt, Some(1)),
        solver.program,
        "2",
        "none",
    )?;
    sandbox.protections()
}

fn try_language(judge: &Judge, language: &Language) -> Result<PathBuf> {
    let (tool, build) = judge.builder.build_hello(language)?;
    expect_output(judge, build.program, "", "hello").map_err(|error| {
        error.about(tool.display()).help(
            "if it needs files outside its own folder, list them under `reads` in languages.yaml",
        )
    })?;
    Ok(tool)
}

fn expect_output(
    judge: &Judge,
    program: Option<Program>,
    input: &str,
    expected: &str,
) -> Result<()> {
    let program = program.ok_or_else(|| Error::fault("the trial program does not compile"))?;
    let run = Runner::new(judge, &program, Limits::default(), false)
        .run(&Call::reading(&input.into()))?;
    let output = run.output.head(200).or_system_error(|| "cannot read the output")?;
    match &run.failure {
        Some(failure) => Err(Error::fault(format!(
            "the trial program failed: {}{}",
            failure.message,
            run.last_words()
        ))),
        None if output.trim_ascii() == expected.as_bytes() => Ok(()),
        None => Err(Error::fault(format!("the trial program printed `{}`", printable(output)))),
    }
}
