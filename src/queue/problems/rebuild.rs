//! Turns a `Manifest` back into a `Problem`, whose files are in an entry of the cache.
//!
//! The entry has each content in `contents/DIGEST`, and each program's files in `programs/DIGEST/`.
//! The structs here list all their fields, so that a new field needs a decision on how it is stored.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;

use super::manifest::{
    Manifest, StoredAnswer, StoredBuildRules, StoredChecker, StoredData, StoredJuryProgram,
    StoredProgram, StoredSettings, StoredSources, StoredTest,
};
use crate::model::{
    BuildRules, Constants, Data, Digest, Error, ProgramPath, ProgramSpec, Result, Span, Verdict,
};
use crate::problem::{
    Answer, AnswerStorage, Checker, Expectation, JuryProgram, Presentation, Problem, Solution,
    Test, TestSettings, builtin_solver,
};
use crate::storage::CacheEntry;

pub fn content_path(entry: &Path, digest: Digest) -> PathBuf {
    entry.join("contents").join(digest.to_string())
}

pub fn program_folder(entry: &Path, sources: &StoredSources) -> PathBuf {
    entry.join("programs").join(Digest::of_key(sources).to_string())
}

pub fn rebuild(manifest: Manifest, entry: CacheEntry) -> Result<Problem> {
    let folder = entry.path().to_owned();
    let files = Rebuilder { entry: &folder };
    let settings = manifest.test_settings.into_iter();
    let settings: Vec<Arc<TestSettings>> =
        settings.map(|stored| files.settings(stored).into()).collect();
    let settings_at = |index: usize| {
        let found = settings.get(index).cloned();
        found.ok_or_else(|| Error::system("the stored problem lacks the settings of a test"))
    };
    let mut tests = Vec::new();
    for test in manifest.tests {
        let settings = settings_at(test.settings)?;
        tests.push(files.test(test, settings));
    }
    let mut solutions = Vec::new();
    for solution in manifest.correct_solutions {
        let label = vec![Expectation::overall(&[Verdict::Accepted])];
        solutions.push(Solution::new(solution.file, files.program(solution.program)?, label));
    }
    let checker = match manifest.checker {
        StoredChecker::Default => Checker::Default,
        StoredChecker::Builtin(comparison) => Checker::Builtin(comparison.into()),
        StoredChecker::Programs(programs) => {
            let programs = programs.into_iter().map(|program| files.jury_program(program));
            Checker::Programs(programs.collect::<Result<_>>()?)
        }
    };
    let time_factors = manifest.time_factors.into_iter();
    Ok(Problem {
        id: manifest.id,
        title: manifest.title,
        aliases: manifest.aliases,
        limits: manifest.limits,
        reference_limits: manifest.reference_limits,
        time_factors: time_factors.map(|(id, factor)| (id, factor.into())).collect(),
        jury_time_limit: manifest.jury_time_limit,
        reference: manifest.reference.map(|program| files.program(program)).transpose()?,
        checker,
        interactor: manifest.interactor.map(|program| files.jury_program(program)).transpose()?,
        needs_interactor: false,
        interactor_output: Default::default(),
        grader: manifest.grader.map(|program| files.program(program)).transpose()?,
        passes: manifest.passes,
        io: manifest.io,
        build_rules: files.build_rules(manifest.build_rules)?,
        tests,
        test_settings: settings_at(0)?,
        binary: manifest.binary,
        groups: manifest.groups.into_iter().map(Into::into).collect(),
        root_group: manifest.root_group,
        solutions,
        folder,
        unpacked: Some(entry.into()),
        answer_storage: AnswerStorage::Cache,
        // Judging a submission to a prepared problem needs none of the following.
        lower_score_is_better: false,
        statement: None,
        statement_source: Default::default(),
        time_limit_rule: None,
        time_limit_origin: None,
        fallback_reference: None,
        validators: Vec::new(),
        generator: None,
        input_format: None,
        named_languages: Vec::new(),
        warnings: Vec::new(),
        verify_warnings: Vec::new(),
    })
}

struct Rebuilder<'a> {
    entry: &'a Path,
}

impl Rebuilder<'_> {
    fn data(&self, stored: StoredData) -> Data {
        Data::File { path: content_path(self.entry, stored.digest), text: stored.text }
    }

    fn test(&self, stored: StoredTest, test_settings: Arc<TestSettings>) -> Test {
        let optional = |data: Option<StoredData>| data.map(|data| self.data(data));
        let shown = stored.presentation;
        Test {
            name: stored.name,
            sample: stored.sample,
            presentation: Presentation {
                hides_data: shown.hides_data,
                hides_checker_output: shown.hides_checker_output,
                input: optional(shown.input),
                answer: optional(shown.answer),
                interaction: optional(shown.interaction),
            },
            scored: stored.scored,
            weight: stored.weight.map(f64::from),
            hint: stored.hint,
            feedback: stored.feedback,
            groups: stored.groups,
            points: stored.points.map(f64::from),
            test_settings,
            duplicate_of: stored.duplicate_of,
            input: optional(stored.input),
            answer: match stored.answer {
                StoredAnswer::Written(data) => Answer::Written(self.data(data)),
                StoredAnswer::Generated(data) => Answer::Generated(self.data(data)),
                StoredAnswer::Missing => Answer::Missing,
            },
            recipe: None,
            generated: None,
            place: Span::default(),
            answer_place: Span::default(),
        }
    }

    fn settings(&self, stored: StoredSettings) -> TestSettings {
        TestSettings {
            arguments: stored.arguments,
            files: stored.files.into_iter().map(|(name, data)| (name, self.data(data))).collect(),
            call: stored.call,
            forbidden: stored.forbidden,
            comparison: stored.comparison.map(Into::into),
            checker_arguments: stored.checker_arguments,
            scale: stored.scale.into(),
            validations: None,
            restricting_groups: Vec::new(),
        }
    }

    fn jury_program(&self, stored: StoredJuryProgram) -> Result<JuryProgram> {
        Ok(JuryProgram { source: self.program(stored.program)?, protocol: stored.protocol })
    }

    fn program(&self, stored: StoredProgram) -> Result<ProgramSpec> {
        let sources = match stored {
            StoredProgram::Builtin(id) => return builtin_solver(&id),
            StoredProgram::Files(sources) => *sources,
        };
        let root = program_folder(self.entry, &sources);
        Ok(ProgramSpec::Files(ProgramPath {
            path: root.join(sources.path),
            language: sources.language,
            root: Some(root),
            contest: None,
            problem_folders: None,
            entry: sources.entry,
            has_build_scripts: sources.has_build_scripts,
            takes_modules: false,
            is_named_by_user: false,
            constants: Constants(sources.constants).into(),
            rules: self.build_rules(sources.rules)?,
        }))
    }

    fn build_rules(&self, stored: StoredBuildRules) -> Result<Arc<BuildRules>> {
        let included = stored.included.into_iter().map(|(language, files)| {
            let files = files.into_iter().map(|(name, data)| (name.into(), self.data(data)));
            (language, files.collect())
        });
        let encoding = stored.encoding.map(|name| {
            Encoding::for_label(name.as_bytes())
                .ok_or_else(|| Error::system(format!("the encoding `{name}` is unknown")))
        });
        Ok(Arc::new(BuildRules {
            included: included.collect(),
            overwrites: stored.overwrites,
            substitute: stored.substitute,
            plain_runtime: stored.plain_runtime,
            languages: stored.languages,
            code_limit: stored.code_limit,
            compile_time: stored.compile_time,
            flags: stored.flags,
            are_flags_submitted: false,
            library: None,
            encoding: encoding.transpose()?,
            requires_main_name: stored.requires_main_name,
            has_calls: stored.has_calls,
            mode: Default::default(),
        }))
    }
}
