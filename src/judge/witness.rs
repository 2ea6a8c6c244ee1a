//! Before a submission is blamed, a program that is known to be right must do better.

use std::path::Path;
use std::sync::PoisonError;

use super::runner::{Call, Runner};
use super::{Judge, Jury};
use crate::model::{Context, Error, Limits, ProgramPath, Result, Source, Verdict};
use crate::program::{Build, Language, Program, files_in};
use crate::storage::create_file;

impl Judge<'_> {
    /// For a program that has crashed under `limits`.
    pub(super) fn require_working_runtime(&self, program: &Program, limits: Limits) -> Result<()> {
        program.require_files()?;
        let Some(language) = program.runtime().filter(|language| !language.hello.is_empty()) else {
            return Ok(());
        };
        let mut working = self.working_runtimes.lock().unwrap_or_else(PoisonError::into_inner);
        if working.contains(&language.id) {
            return Ok(());
        }
        let (tool, build) = self.builder.build_hello(self.builder.language(&language.id)?)?;
        let run = |hello| Runner::new(self, hello, limits, false).run(&Call::default());
        let ran = build.program.as_ref().map(run).transpose()?;
        if let Some(run) = ran
            && let Some(failure) =
                run.failure.as_ref().filter(|found| found.verdict == Verdict::RuntimeError)
        {
            let (tool, cause, said) = (tool.display(), &failure.message, run.last_words());
            return Err(Error::fault(format!(
                "{tool} cannot run even a hello-world program: {cause}{said}"
            ))
            .help("see `ojudge doctor`, and `ulimit -v`"));
        }
        working.insert(language.id.clone());
        Ok(())
    }
}

impl Jury<'_> {
    /// If a submission does not compile, the files that the problem adds may be the cause.
    pub fn require_sound_includes(&self, build: &Build) -> Result<()> {
        let Some(id) = build.language.as_ref().filter(|_| build.program.is_none()) else {
            return Ok(());
        };
        let language = self.judge.builder.language(id)?;
        if language.setting(&self.problem.build_rules.included).is_none() {
            return Ok(());
        }
        let scratch = tempfile::tempdir().or_system_error(|| "cannot create a temporary folder")?;
        let mut complaint = None;
        for (name, witness) in self.witnesses(language, &scratch.path().join("hello"))? {
            match self.build_solution(&witness)? {
                Build { program: Some(_), .. } => return Ok(()),
                build => complaint = complaint.or(Some((name, build.opening()))),
            }
        }
        complaint.map_or(Ok(()), |(name, said)| {
            Err(Error::fault(format!(
                "with the files that the problem adds, even a correct {} program ({name}) does not compile:\n{said}",
                language.name
            )))
        })
    }

    /// The problem's own correct programs, each with its name. Where building only checks syntax,
    /// any program will do.
    fn witnesses(&self, language: &Language, spare_file: &Path) -> Result<Vec<(String, Source)>> {
        if language.is_interpreted()
            && !language.hello.is_empty()
            && self.problem.build_rules.languages.is_none()
        {
            create_file(spare_file, &language.hello.as_str().into())
                .or_system_error(|| "cannot write a temporary file")?;
            let language = Some(language.id.clone());
            let hello = ProgramPath { path: spare_file.into(), language, ..ProgramPath::default() };
            return Ok(vec![("a hello-world".into(), Source::Files(hello))]);
        }
        let correct = self.problem.solutions.iter().filter(|solution| solution.is_correct());
        let own = self.problem.reference.iter().chain(correct.map(|solution| &solution.source));
        let is_in_language = |path: &Path| match path.is_dir() {
            true => files_in(path, None)
                .is_ok_and(|(names, _)| names.iter().any(|name| language.is_source(name))),
            false => language.is_source(path),
        };
        let named = |source: &Source| match source {
            Source::Files(ProgramPath { path, .. }) if is_in_language(path) => {
                Some((path.file_name()?.to_string_lossy().into(), source.clone()))
            }
            _ => None,
        };
        Ok(own.filter_map(named).collect())
    }
}
