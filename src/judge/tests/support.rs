//! What the judge's tests share.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use tempfile::TempDir;

pub use crate::judge::*;
use crate::language::Languages;
pub use crate::model::{Cancellation, Error, Event, ProgramSpec, SubmissionResult, Verdict};
use crate::model::{EventSink, ProgramPath, Result};
use crate::problem::{ProblemFinder, TestFilter};
use crate::sandbox::MachineLimit;
use crate::sandbox::fake::FakeSandbox;
pub use crate::sandbox::fake::{FakeOutput, FakeRun};
use crate::storage::Cache;

/// The language `fake` needs no compiler and is given a heap size. Its tool only has to exist. The
/// tool of the language `absent` does not.
const LANGUAGES: &str = r#"{"languages": {
    "fake": {
        "extensions": ["fake"],
        "tools": ["sh"],
        "run": ["{tool}", "heap={heap_mib}", "{build}/{main}"]
    },
    "absent": {"extensions": ["absent"], "tools": ["no-such-tool"], "run": ["{tool}", "{main}"]}
}}"#;

/// An engine on the fake sandbox, with a temporary folder for its cache and its problems.
pub struct TestEngine {
    engine: Arc<Engine>,
    folder: TempDir,
}

impl TestEngine {
    pub fn new(
        slots: usize,
        behaviour: impl Fn(&FakeRun) -> Result<FakeOutput> + Send + Sync + 'static,
    ) -> Self {
        Self::with_machine_limits(slots, Vec::new(), behaviour)
    }

    /// Returns an engine on a machine whose own limits are low enough to matter.
    pub fn with_machine_limits(
        slots: usize,
        machine_limits: Vec<MachineLimit>,
        behaviour: impl Fn(&FakeRun) -> Result<FakeOutput> + Send + Sync + 'static,
    ) -> Self {
        let mut sandbox = FakeSandbox::new(behaviour);
        sandbox.machine_limits = machine_limits;
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("cache")).unwrap();
        let engine = Engine::new(EngineSettings {
            sandbox: Box::new(sandbox),
            cache: Cache::in_folder(&folder.path().join("cache")).into(),
            slots: Some(slots),
            languages: Some(Languages::from_json(LANGUAGES).unwrap()),
        });
        Self { engine, folder }
    }

    /// Returns an engine on which every program copies its input.
    pub fn echoing() -> Self {
        Self::new(1, |run| Ok(FakeOutput::printing(&run.input)))
    }

    /// Blocks until a run is waiting for the scheduler.
    pub fn wait_until_a_run_is_queued(&self) {
        self.engine.scheduler.wait_until_queued(1);
    }

    /// Returns a new job, and the list that its events are added to.
    pub fn job(&self) -> (Job, Arc<Mutex<Vec<Event>>>) {
        let events = Arc::new(Mutex::new(Vec::new()));
        let list = events.clone();
        let sink: EventSink = Arc::new(move |event| list.lock().push(event));
        (Job::new(self.engine.clone(), Cancellation::new().unwrap(), sink), events)
    }

    pub fn write(&self, name: &str, content: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn source(&self, name: &str) -> ProgramSpec {
        ProgramSpec::Files(ProgramPath::named_by_user(self.folder.path().join(name), None))
    }

    /// Writes `yaml` to `p/problem.yaml`, and prepares that problem.
    pub fn prepare(&self, yaml: &str) -> PreparedProblem {
        let path = self.write("p/problem.yaml", yaml);
        let (job, _) = self.job();
        let finder = ProblemFinder { folder: None, cache: job.cache(), events: &job.events };
        let problem = finder.find_one(&path).unwrap().load().unwrap();
        let options = PrepareOptions { tests: Some(TestFilter::default()), ..Default::default() };
        prepare(&job, problem, &options).unwrap()
    }

    /// Judges a program called `solution` on the problem `yaml`.
    pub fn judge(&self, yaml: &str, stop: StopPolicy) -> SubmissionResult {
        let options = JudgeOptions { stop, ..Default::default() };
        judge(&self.job().0, &self.prepare(yaml), &ProgramSpec::Builtin("solution"), options)
            .unwrap()
    }
}

/// Returns a problem file with one test for each input. Every answer is `ok`.
pub fn problem_with_inputs(inputs: &[&str]) -> String {
    let tests: Vec<String> =
        inputs.iter().map(|input| format!("{{input: {input}, output: ok}}")).collect();
    format!("limits: {{time: 1s, memory: 256}}\ntests: [{}]", tests.join(", "))
}

/// Returns the verdicts of the tests, as in `AC WA`.
pub fn verdicts(result: &SubmissionResult) -> String {
    let verdicts: Vec<String> = result.tests.iter().map(|test| test.verdict.to_string()).collect();
    verdicts.join(" ")
}

/// A list of words that threads add to and wait for. It lets a test fix the order of parallel runs.
#[derive(Clone, Default)]
pub struct Log(Arc<(Mutex<Vec<String>>, Condvar)>);

impl Log {
    /// Adds a word, and returns how many times it is now in the list.
    pub fn add(&self, word: &str) -> usize {
        self.0.0.lock().push(word.into());
        self.0.1.notify_all();
        self.count(word)
    }

    pub fn count(&self, word: &str) -> usize {
        self.0.0.lock().iter().filter(|found| *found == word).count()
    }

    /// Blocks until the word has been added `times` times. The timeout only keeps a failing test
    /// from hanging.
    pub fn wait_for(&self, word: &str, times: usize) {
        let mut words = self.0.0.lock();
        while words.iter().filter(|found| *found == word).count() < times {
            let wait = self.0.1.wait_for(&mut words, Duration::from_secs(60));
            assert!(!wait.timed_out(), "`{word}` never came; the log is {words:?}");
        }
    }

    pub fn text(&self) -> String {
        self.0.0.lock().join(" ")
    }
}
