//! What every command uses: the common flags, the console, the cache and the engine.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::arguments::common::{Common, Overrides, Reports};
use super::console::Console;
use super::exit::Exit;
use super::interrupt::cancel_on_interrupt;
use super::overrides::apply_for_judging;
use crate::judge::{Engine, EngineSettings, Job};
use crate::language::Languages;
use crate::model::units::show_size;
use crate::model::{
    Context, Data, DebugFinding, Diagnostic, Digest, Event, EventSink, FailureDetails, Result,
};
use crate::problem::{Problem, ProblemFinder};
use crate::report::terminal::is_stderr_cut;
use crate::sandbox::{HelperProcess, HelperSandbox, max_stack_size};
use crate::storage::{Cache, CacheArea, create_file, write_report};

pub struct App {
    pub common: Common,
    pub console: Arc<Console>,
    /// It passes events to the console.
    pub events: EventSink,
    cache: Arc<Cache>,
    early_helper: Mutex<Option<HelperProcess>>,
}

impl App {
    pub fn new(common: Common, console: Arc<Console>) -> Self {
        let listener = console.clone();
        let events = Arc::new(move |event| listener.observe(event));
        Self { common, console, events, cache: Arc::default(), early_helper: Mutex::default() }
    }

    /// Starts the sandbox's first helper process, so that it loads while the problem is being read.
    /// If that fails, the sandbox tries again later and reports the error then.
    pub fn start_helper_early(&self) {
        *self.early_helper.lock() = HelperProcess::start().ok();
    }

    /// Creates the engine, and calls `work` with a job that Ctrl-C cancels. Before this there is
    /// nothing to clean up, so a signal can simply end the process.
    pub fn with_job<T>(&self, work: impl FnOnce(&Job) -> Result<T>) -> Result<T> {
        let cancellation = cancel_on_interrupt(self.console.clone())?;
        for warning in Languages::user_file_warnings() {
            (self.events)(Event::warning(warning));
        }
        let result = work(&Job::new(self.new_engine(), cancellation.clone(), self.events.clone()));
        cancellation.check()?;
        result
    }

    pub fn new_engine(&self) -> Arc<Engine> {
        Engine::new(EngineSettings {
            sandbox: Box::new(HelperSandbox::new(
                self.common.sandbox.level(),
                self.early_helper.lock().take(),
            )),
            cache: self.cache.clone(),
            // A server with `-j 0` still needs a slot to prepare its problems.
            slots: self.common.slots.map(|slots| slots.max(1)),
            languages: None,
        })
    }

    pub fn finder(&self) -> ProblemFinder<'_> {
        ProblemFinder {
            folder: self.common.problems_folder.as_deref(),
            cache: &self.cache,
            events: &self.events,
        }
    }

    /// Loads the one problem that `name` means, applies the flags to it, and shows its warnings.
    pub fn load_problem(&self, name: &Path, overrides: &Overrides) -> Result<Problem> {
        let problem = apply_for_judging(overrides, self.finder().find_one(name)?.load()?)?;
        self.show_warnings(&problem);
        Ok(problem)
    }

    pub fn note(&self, message: impl Into<String>) {
        (self.events)(Event::note(message));
    }

    pub fn show_warnings(&self, problem: &Problem) {
        for warning in &problem.warnings {
            (self.events)(Event::warning(warning.clone()));
        }
        self.warn_if_stack_is_small(problem);
    }

    pub fn warn_if_stack_is_small(&self, problem: &Problem) {
        if max_stack_size() < problem.limits.memory {
            let size = show_size(max_stack_size());
            let message = format!(
                "stacks get only {size}, the hard limit here, so deep recursion may give JE"
            );
            let help = Some("see `ulimit -Hs`".into());
            (self.events)(Event::warning(Diagnostic { help, ..Diagnostic::new(message) }));
        }
    }

    /// Saves `data` in the cache as a file called `name`, for the user to look at. Returns its path.
    pub fn save_for_user(&self, name: &str, data: &Data) -> Result<PathBuf> {
        self.cache.save_for_user(name, data)
    }

    /// Saves an input in the cache, with any answer beside it, under names that a package can take as
    /// they are. Returns the path of the input.
    pub fn save_test_for_user(&self, input: &Data, answer: Option<&Data>) -> Result<PathBuf> {
        let cannot_write = || "cannot write to the cache";
        let digest = |data: &Data| data.digest().or_system_error(cannot_write);
        let key = Digest::of_key(&(digest(input)?, answer.map(digest).transpose()?)).to_string();
        let name = format!("{}.in", &key[..8]);
        let entry =
            self.cache.store(CacheArea::Outputs, &format!("t{}", &key[..11]), |folder| {
                let path = folder.join(&name);
                if let Some(answer) = answer {
                    create_file(&path.with_extension("ans"), answer)
                        .or_system_error(cannot_write)?;
                }
                create_file(&path, input).or_system_error(cannot_write)
            })?;
        Ok(entry.path().join(name))
    }

    /// Saves the stderr of a failed test, if the report in the terminal cuts it.
    pub fn save_stderr(&self, failure: &FailureDetails) -> Result<Option<PathBuf>> {
        let data = failure.data.as_ref().filter(|_| is_stderr_cut(failure) && !self.console.json);
        data.map(|data| self.save_for_user("stderr.txt", &data.stderr)).transpose()
    }

    /// Saves the full report of a finding, unless the JSON document has it.
    pub fn save_debug_report(&self, finding: Option<&DebugFinding>) -> Result<Option<PathBuf>> {
        let report = finding.filter(|_| !self.console.json).map(|found| found.report.as_str());
        report.map(|report| self.save_for_user("report.txt", &report.into())).transpose()
    }

    /// Writes the reports that `--html` and `--junit` ask for. A failure is shown and goes into the
    /// exit code, but does not keep the result from being printed.
    pub fn write_reports(
        &self,
        wanted: &Reports,
        html: impl Fn() -> Result<String>,
        junit: impl Fn() -> Result<String>,
    ) -> Exit {
        let write = |path: &Option<PathBuf>, render: &dyn Fn() -> Result<String>| {
            let Some(path) = path else { return Exit::Success };
            match render().and_then(|text| write_report(path, &text)) {
                Ok(()) => Exit::Success,
                Err(error) => {
                    self.console.error(&error);
                    Exit::from(&error)
                }
            }
        };
        Exit::highest([write(&wanted.html, &html), write(&wanted.junit, &junit)])
    }
}
