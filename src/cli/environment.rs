//! What every command works with: the cache, the problems and a judge.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::arguments::{Common, Overrides};
use super::console::Console;
use crate::judge::Judge;
use crate::model::units::{GIB, show_size};
use crate::model::{
    Cancellation, Context, Data, Diagnostic, Error, Event, EventSink, ProgramPath, Result, Source,
    decode_text,
};
use crate::problem::{Problem, ProblemFinder, TestFilter, builtin_solver, parse_checker};
use crate::program::Builder;
use crate::sandbox::{Helper, Sandbox, largest_stack};
use crate::storage::{Cache, CacheArea, create_file};

/// Stops an endless device from filling the disk.
const LONGEST_STREAM: u64 = 4 * GIB;

pub struct Environment<'a> {
    pub common: &'a Common,
    pub console: &'a Console,
    pub sink: EventSink<'a>,
    pub cache: Cache,
    pub spare_helper: Cell<Option<Helper>>,
}

impl Environment<'_> {
    pub fn library(&self) -> ProblemFinder<'_> {
        ProblemFinder {
            folder: self.common.library.as_deref(),
            cache: &self.cache,
            sink: self.sink,
        }
    }

    /// The one problem that `name` means, with its warnings shown.
    pub fn problem(&self, name: &Path, overrides: &Overrides) -> Result<Problem> {
        let problem = overrides.apply_for_judging(self.library().find_one(name)?.load()?)?;
        self.warn_about(&problem);
        Ok(problem)
    }

    /// Makes the problem ready for the chosen tests, or for none, and tells of a derived limit.
    pub fn prepare(
        &self,
        judge: &Judge,
        problem: &mut Problem,
        tests: Option<&TestFilter>,
    ) -> Result<()> {
        if let Some(selection) = tests {
            judge.make_tests(problem, selection)?;
        }
        judge.settle_time_limit(problem)?;
        problem.time_limit_origin.iter().cloned().map(Event::Note).for_each(self.sink);
        Ok(())
    }

    pub fn warn_about(&self, problem: &Problem) {
        problem.warnings.iter().cloned().map(Event::Warning).for_each(self.sink);
        self.warn_about_stack(problem);
    }

    pub fn warn_about_stack(&self, problem: &Problem) {
        if largest_stack() < problem.limits.memory {
            let message = format!(
                "stacks get only {}, the hard limit here, so deep recursion may crash",
                show_size(largest_stack())
            );
            (self.sink)(Event::Warning(Diagnostic {
                help: Some("see `ulimit -Hs`".into()),
                ..Diagnostic::new(message)
            }));
        }
    }

    /// Puts `data` in the cache, where the user can look at it.
    pub fn keep(&self, name: &str, data: &Data) -> Result<PathBuf> {
        let writing = || "cannot write to the cache";
        let key = format!("{}{}", &name[..1], &data.digest().or_system_error(writing)?[..11]);
        let fill = |folder: &Path| create_file(&folder.join(name), data).or_system_error(writing);
        Ok(self.cache.store(CacheArea::Outputs, &key, fill)?.path().join(name))
    }

    /// Until here there is nothing to clean up, so Ctrl-C may simply end the process.
    pub fn with_judge<T>(&self, work: impl FnOnce(&Judge) -> Result<T>) -> Result<T> {
        let interrupt = Cancellation::on_signals(&[SIGINT, SIGTERM, SIGHUP])
            .or_system_error(|| "cannot catch signals")?;
        let sandbox = Sandbox::new(self.common.sandbox.level(), interrupt.clone())
            .with_spare(self.spare_helper.take());
        let builder = Builder::new(&self.cache, &sandbox, self.sink);
        let result = work(&Judge::new(&sandbox, &builder, self.sink, &interrupt, self.common.jobs));
        interrupt.check().and(result)
    }
}

impl Overrides {
    /// For judging by the answers, where `generate` and `verify` hold the reference against them.
    pub fn apply_for_judging(&self, problem: Problem) -> Result<Problem> {
        let mut problem = self.apply(problem)?;
        if self.reference.is_some() {
            problem.forget_stored_answers();
        }
        Ok(problem)
    }

    pub fn apply(&self, mut problem: Problem) -> Result<Problem> {
        let (limits, reference_limits) = (&mut problem.limits, &mut problem.reference_limits);
        if let Some(time) = self.time {
            limits.set_time(time);
            reference_limits.set_time(time.max(reference_limits.time));
            problem.time_limit_rule = None;
        }
        if let Some(memory) = self.memory {
            limits.memory = memory;
            reference_limits.memory = memory.max(reference_limits.memory);
        }
        if let Some(checker) = &self.checker {
            if problem.passes > 1 && problem.interactor.is_none() {
                return Err(Error::invalid(
                    "--checker cannot take the place of one that leads several passes",
                ));
            }
            problem.checker =
                parse_checker(checker, |file| named_program(file, None), &mut problem.warnings)?;
        }
        if let Some(reference) = &self.reference {
            problem.reference =
                Some(match reference.to_str().and_then(|name| name.strip_prefix("builtin:")) {
                    Some(id) => builtin_solver(id)?,
                    None => named_program(reference, None)?,
                });
        }
        Ok(problem)
    }
}

pub fn named_program(path: &Path, language: Option<String>) -> Result<Source> {
    path.metadata().or_invalid(|| format!("cannot open {}", path.display()))?;
    Ok(Source::Files(ProgramPath::named(path.into(), language)))
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A file that the user names, which may be `-` or a pipe, and so readable only once.
pub fn named_data(path: &Path, text: bool) -> Result<Data> {
    let reading = || format!("cannot read {}", path.display());
    let source: Box<dyn Read> = if is_stdin(path) {
        Box::new(io::stdin())
    } else if path.is_dir() {
        return Err(Error::invalid(format!("{} is a folder, not a file", path.display())));
    } else {
        Box::new(File::open(path).or_invalid(reading)?)
    };
    if !is_stdin(path) && path.is_file() {
        return Ok(Data::File { path: path.into(), text });
    }
    let source = if text { decode_text(source).or_invalid(reading)? } else { source };
    let data = Data::read_from(&mut source.take(LONGEST_STREAM)).or_invalid(reading)?;
    if data.size() == LONGEST_STREAM {
        return Err(Error::invalid(format!("{} does not end within 4 GiB", path.display())));
    }
    Ok(data)
}
