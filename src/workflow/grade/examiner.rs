//! Judges submissions to one problem, and runs only what the ledger does not have.

use std::path::{Path, PathBuf};

use super::intake::Pick;
use super::ledger::{Ledger, Record};
use crate::judge::{Judge, Jury, Plan, Role, fingerprint};
use crate::model::{
    Data, Error, ProgramPath, Result, Source, SubmissionResult, TestResult, Verdict, printable,
    printable_lines,
};
use crate::problem::{Problem, Test};
use crate::program::Build;
use crate::storage::create_file;

/// Of the failed tests that are not samples, only so many keep their evidence.
const MOST_EVIDENCE: usize = 10;
/// More than a program may have, so that the builder is the one to refuse it.
const LONGEST_COPY: u64 = 65 << 20;

pub struct Examiner<'a> {
    jury: Jury<'a>,
    ledger: &'a Ledger,
    tests: Vec<&'a Test>,
    /// For each test, all that its result depends on but the program and the limits.
    keys: Vec<String>,
}

/// A copy of a contestant's files, so that what is judged is what the keys stand for.
pub struct Staged {
    contestant: String,
    shown: String,
    source: Source,
    /// Without the files that the main one does not lead to, and the names of those.
    trimmed: Option<(Source, String)>,
    build: String,
    /// Why it cannot be built, where the contestant is the cause.
    refusal: Option<String>,
}

impl<'a> Examiner<'a> {
    /// No program can read `secrets`.
    pub fn new(
        judge: &'a Judge<'a>,
        problem: &'a Problem,
        ledger: &'a Ledger,
        secrets: &[PathBuf],
    ) -> Result<Self> {
        let (mut jury, tests) =
            (Jury::new(judge, problem), problem.tests.iter().collect::<Vec<_>>());
        jury.secrets.extend_from_slice(secrets);
        jury.require_known_languages()?;
        jury.require_answers(Plan { tests: &tests, ..Plan::default() })?;
        jury.assemble(Role::judges)?;
        // What ran with no sandbox could have read the answers.
        let shared = (jury.identity()?, judge.sandbox.isolates());
        let keys =
            tests.iter().map(|test| Ok(fingerprint((&shared, test.sample, test.identity()?))));
        Ok(Self { keys: keys.collect::<Result<_>>()?, jury, ledger, tests })
    }

    fn plan(&self) -> Plan<'_> {
        Plan { tests: &self.tests, complete: true, in_company: true, ..Plan::default() }
    }

    fn keys(&self, language: Option<&str>) -> impl Iterator<Item = String> {
        let limits = fingerprint(self.jury.limits_in(language, self.jury.problem.limits));
        self.keys.iter().map(move |key| format!("{key}{}", &limits[..12]))
    }

    /// `folder` does not exist yet.
    pub fn stage(&self, contestant: &str, pick: &Pick, folder: &Path) -> Result<Staged> {
        let (source, (needed, others)) =
            (copy(pick, &pick.files, &folder.join("all"))?, pick.files.split_at(pick.needed));
        let names: Vec<String> =
            others.iter().map(|(name, _)| printable(name.as_os_str().as_encoded_bytes())).collect();
        let trimmed =
            (!others.is_empty()).then(|| copy(pick, needed, &folder.join("needed"))).transpose()?;
        let as_handed_in =
            |message: &str| message.replace(&format!("{}/", folder.join("all").display()), "");
        let (build, refusal) =
            match self.jury.judge.builder.identity(&self.jury.as_solution(&source)?) {
                Ok(identity) => (identity, None),
                Err(Error::Invalid(cause)) => (
                    fingerprint(as_handed_in(&cause.message)),
                    Some(printable_lines(as_handed_in(&cause.message).as_bytes())),
                ),
                Err(fault) => return Err(Error::fault(as_handed_in(&fault.to_string()))),
            };
        let trimmed = trimmed.map(|source| (source, names.join(", ")));
        Ok(Staged {
            contestant: contestant.into(),
            shown: pick.shown.clone(),
            source,
            trimmed,
            build,
            refusal,
        })
    }

    /// A draft that lies beside a program must not cost it its grade.
    fn build(&self, staged: &Staged) -> Result<Build> {
        let whole = match &staged.refusal {
            Some(cause) => Build { language: None, log: cause.clone(), program: None },
            None => self.jury.build_solution(&staged.source)?,
        };
        let Some((source, left_out)) = staged.trimmed.as_ref().filter(|_| whole.program.is_none())
        else {
            return Ok(whole);
        };
        match self.jury.build_solution(source) {
            Ok(trimmed) if trimmed.program.is_some() => Ok(Build {
                log: format!("it builds only without {left_out}\n{}", trimmed.log),
                ..trimmed
            }),
            Ok(_) | Err(Error::Invalid(_)) => Ok(whole),
            Err(fault) => Err(fault),
        }
    }

    fn record(&self, staged: &Staged) -> Result<Option<Record>> {
        let record = self.ledger.read(&staged.contestant, &self.jury.problem.id)?;
        Ok(record.filter(|record| record.build == staged.build))
    }

    fn stored_results(&self, record: &Record) -> Option<Vec<TestResult>> {
        record.results(
            self.tests.iter().map(|test| &*test.name).zip(self.keys(record.language.as_deref())),
        )
    }

    /// Whether the ledger has every result. A judge error is none: it is tried again.
    pub fn is_final(&self, staged: &Staged) -> Result<bool> {
        Ok(self.record(staged)?.is_some_and(|record| {
            self.stored_results(&record).iter().flatten().all(|result| result.verdict.is_final())
        }))
    }

    /// Gives what the ledger should have, and how many tests were run for it.
    pub fn examine(&'a self, staged: &Staged) -> Result<(Record, usize)> {
        let build = self.build(staged)?;
        self.jury.require_sound_includes(&build)?;
        let Staged { contestant, build: key, .. } = staged;
        let record = Record::new(
            contestant,
            &self.jury.problem.id,
            key.clone(),
            build.language.clone(),
            build.log.clone(),
        );
        if build.program.is_none() {
            return Ok((record, 0));
        }
        let mut earlier = self
            .record(staged)?
            .and_then(|record| self.stored_results(&record))
            .unwrap_or_default();
        earlier
            .iter_mut()
            .filter(|result| !result.verdict.is_final())
            .for_each(|result| result.verdict = Verdict::Skipped);
        let mut results = self
            .jury
            .judge_build(&staged.shown, &build, Plan { earlier: &earlier, ..self.plan() })?
            .tests;
        let hidden = results
            .iter_mut()
            .zip(&self.tests)
            .filter(|(result, test)| result.evidence.is_some() && !test.sample);
        hidden.skip(MOST_EVIDENCE).for_each(|(result, _)| result.evidence = None);
        let ran = results.len() - earlier.iter().filter(|result| result.verdict.is_final()).count();
        Ok((record.with_tests(self.keys(build.language.as_deref()).collect(), &results), ran))
    }

    /// From the ledger alone.
    pub fn result(&'a self, staged: &Staged) -> Result<SubmissionResult> {
        let record =
            self.record(staged)?.ok_or_else(|| Error::fault("its stored result is gone"))?;
        let tests = self.stored_results(&record);
        let build = Build { language: record.language, log: record.compile_log, program: None };
        self.jury.conclude(&staged.shown, &build, tests, self.plan())
    }
}

/// Lays out some of the files of `pick` as a program.
fn copy(pick: &Pick, files: &[(PathBuf, PathBuf)], folder: &Path) -> Result<Source> {
    for (name, path) in files {
        let content = Data::File { path: path.clone(), text: false }.head(LONGEST_COPY);
        let copied = content.and_then(|content| create_file(&folder.join(name), &content.into()));
        copied.map_err(|error| Error::fault(format!("cannot copy {}: {error}", pick.shown)))?;
    }
    let (main, language) = (&files[0].0, pick.language.clone());
    Ok(Source::Files(match files.len() {
        1 => ProgramPath { path: folder.join(main), language, ..ProgramPath::default() },
        _ => {
            let entry = Some(main.to_string_lossy().into());
            ProgramPath { path: folder.into(), language, entry, ..ProgramPath::default() }
        }
    }))
}
