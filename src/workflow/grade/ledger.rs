//! The stored results of a grading, from which the same command carries on.
//!
//! There is one file for each contestant and problem. Every result in it has a key, which stands
//! for all that it depends on, and is used again only under that key.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::judge::Judge;
use crate::model::{
    Context, DiffRow, DiffSide, Error, Event, Excerpt, FailureDetails, Result, TestResult, Usage,
    Verdict,
};
use crate::storage::{remove_unfinished_files, write_atomically};

const FORMAT: u32 = 1;
const FOLDER: &str = "store";
const LOCK: &str = "lock";

#[derive(Serialize, Deserialize)]
pub struct Record {
    format: u32,
    contestant: String,
    problem: String,
    /// Stands for the sources, the toolchain and its flags.
    pub build: String,
    pub language: Option<String>,
    pub compile_log: String,
    /// Absent if the source does not compile.
    tests: Option<Vec<StoredTest>>,
}

#[derive(Serialize, Deserialize)]
struct StoredTest {
    key: String,
    verdict: Verdict,
    score: f64,
    points: Option<f64>,
    message: String,
    usage: Option<StoredUsage>,
    evidence: Option<StoredEvidence>,
}

#[derive(Serialize, Deserialize)]
struct StoredUsage {
    cpu_us: u64,
    wall_us: u64,
    memory_bytes: u64,
    exit_code: Option<i32>,
    signal: Option<i32>,
}

#[derive(Serialize, Deserialize)]
struct StoredEvidence {
    /// Each with whether it is whole.
    input: (Vec<String>, bool),
    stderr: (Vec<String>, bool),
    /// `-` for the answer, `+` for the output or a space for both; the line's number; its text.
    diff: Vec<(char, u64, String)>,
    details: Vec<String>,
}

const SIDES: [(char, DiffSide); 3] =
    [(' ', DiffSide::Both), ('-', DiffSide::Answer), ('+', DiffSide::Output)];

impl StoredTest {
    fn new(key: String, result: &TestResult) -> Self {
        let excerpt = |excerpt: &Excerpt| (excerpt.lines.clone(), excerpt.complete);
        let row = |row: &DiffRow| (SIDES[row.side as usize].0, row.line, row.text.clone());
        Self {
            key,
            verdict: result.verdict,
            score: result.score,
            points: result.points,
            message: result.message.clone(),
            usage: result.usage.map(|Usage { cpu, wall, memory, exit_code, signal }| StoredUsage {
                cpu_us: cpu.as_micros() as u64,
                wall_us: wall.as_micros() as u64,
                memory_bytes: memory,
                exit_code,
                signal,
            }),
            evidence: result.evidence.as_ref().map(|evidence| StoredEvidence {
                input: excerpt(&evidence.input),
                stderr: excerpt(&evidence.stderr),
                diff: evidence.diff.iter().map(row).collect(),
                details: evidence.details.clone(),
            }),
        }
    }

    fn result(&self, name: &str) -> TestResult {
        let excerpt = |(lines, complete): &(Vec<String>, bool)| Excerpt {
            lines: lines.clone(),
            complete: *complete,
        };
        let row = |(mark, line, text): &(char, u64, String)| {
            let side = SIDES
                .iter()
                .find(|(known, _)| known == mark)
                .map_or(DiffSide::Both, |(_, side)| *side);
            DiffRow { side, line: *line, text: text.clone() }
        };
        TestResult {
            score: self.score,
            points: self.points,
            usage: self.usage.as_ref().map(|usage| Usage {
                cpu: Duration::from_micros(usage.cpu_us),
                wall: Duration::from_micros(usage.wall_us),
                memory: usage.memory_bytes,
                exit_code: usage.exit_code,
                signal: usage.signal,
            }),
            evidence: self.evidence.as_ref().map(|evidence| {
                Box::new(FailureDetails {
                    input: excerpt(&evidence.input),
                    stderr: excerpt(&evidence.stderr),
                    diff: evidence.diff.iter().map(row).collect(),
                    details: evidence.details.clone(),
                    ..FailureDetails::default()
                })
            }),
            ..TestResult::not_run(name, self.verdict, &self.message)
        }
    }
}

impl Record {
    pub fn new(
        contestant: &str,
        problem: &str,
        build: String,
        language: Option<String>,
        compile_log: String,
    ) -> Self {
        Self {
            format: FORMAT,
            contestant: contestant.into(),
            problem: problem.into(),
            build,
            language,
            compile_log,
            tests: None,
        }
    }

    pub fn with_tests(self, keys: Vec<String>, results: &[TestResult]) -> Self {
        let tests = keys.into_iter().zip(results).map(|(key, result)| StoredTest::new(key, result));
        Self { tests: Some(tests.collect()), ..self }
    }

    /// For each test, by its name and key, the stored result or else `SKIP`. Absent if the source
    /// does not compile.
    pub fn results<'a>(
        &self,
        tests: impl Iterator<Item = (&'a str, String)>,
    ) -> Option<Vec<TestResult>> {
        // Tests that are alike share a key, and the first is the one with the evidence.
        let stored: HashMap<&str, &StoredTest> =
            self.tests.as_ref()?.iter().rev().map(|test| (&*test.key, test)).collect();
        let result = |(name, key): (&str, String)| {
            stored.get(&*key).map_or_else(
                || TestResult::not_run(name, Verdict::Skipped, ""),
                |test| test.result(name),
            )
        };
        Some(tests.map(result).collect())
    }
}

/// Reads a file of ours that has a `format`. One that is damaged counts as absent, and is made again.
pub fn read_versioned<T: DeserializeOwned>(path: &Path, supported: u32) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.or_system_error(|| format!("cannot read {}", path.display()))?,
    };
    match serde_json::from_slice(&bytes) {
        Ok(Version { format }) if format > supported => Err(Error::invalid(format!(
            "{} has format {format}, and this release reads only up to {supported}",
            path.display()
        ))
        .help("use a newer ojudge, or another --out")),
        _ => Ok(serde_json::from_slice(&bytes).ok()),
    }
}

/// While it lives, no other run uses the output folder.
pub struct Ledger {
    folder: PathBuf,
    _lock: File,
}

impl Ledger {
    pub fn is_in(out: &Path) -> bool {
        out.join(FOLDER).join(LOCK).exists()
    }

    pub fn open(judge: &Judge, out: &Path) -> Result<Self> {
        let (folder, creating) =
            (out.join(FOLDER), || format!("cannot write in {}", out.display()));
        if out.is_file() {
            return Err(Error::invalid(format!(
                "{} is a file, and --out names a folder",
                out.display()
            )));
        }
        fs::create_dir_all(&folder).or_system_error(creating)?;
        let lock = File::options()
            .append(true)
            .create(true)
            .open(folder.join(LOCK))
            .or_system_error(creating)?;
        // A file system with no locks still gets whole files, since each is replaced in one step.
        let is_taken = || matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        if is_taken() {
            (judge.sink)(Event::Note(format!("waiting for another grading in {}", out.display())));
        }
        while is_taken() {
            judge.interrupt.check()?;
            std::thread::sleep(Duration::from_millis(50));
        }
        remove_unfinished_files(&folder);
        let ledger = Self { folder, _lock: lock };
        _ = fs::remove_dir_all(ledger.scratch());
        fs::create_dir_all(ledger.scratch()).or_system_error(creating)?;
        Ok(ledger)
    }

    /// Empty at first, and removed at the end.
    pub fn scratch(&self) -> PathBuf {
        self.folder.join("ojudge-work")
    }

    fn path(&self, contestant: &str, problem: &str) -> PathBuf {
        let digest = blake3::hash(format!("{contestant}\0{problem}").as_bytes()).to_hex();
        self.folder.join(format!("{}.json", &digest[..32]))
    }

    pub fn read(&self, contestant: &str, problem: &str) -> Result<Option<Record>> {
        read_versioned(&self.path(contestant, problem), FORMAT)
    }

    pub fn write(&self, record: &Record) -> Result<()> {
        let text = serde_json::to_vec(record).or_system_error(|| "cannot encode a result")?;
        write_atomically(&self.path(&record.contestant, &record.problem), &text.into())
            .map_err(|error| error.help("once that is mended, the same command carries on"))
    }

    /// So that a run which starts afresh, and is cut short, does not carry on with old results.
    pub fn forget(&self, contestant: &str, problem: &str) -> Result<()> {
        match fs::remove_file(self.path(contestant, problem)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.or_system_error(|| "cannot remove a stored result"),
        }
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.scratch());
    }
}
