//! Turns a `Problem` into a `Manifest`, and collects the contents that the manifest names.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::manifest::{
    Manifest, StoredAnswer, StoredBuildRules, StoredChecker, StoredData, StoredJuryProgram,
    StoredPresentation, StoredProgram, StoredSettings, StoredSolution, StoredSources, StoredTest,
};
use super::program_files::program_files;
use super::stored_rules::Number;
use crate::judge::{Job, with_submission_rules};
use crate::model::units::show_size;
use crate::model::{BuildRules, Context, Data, Digest, Error, ProgramSpec, Result, printable_path};
use crate::problem::{Answer, Checker, JuryProgram, Presentation, Problem, Test, TestSettings};
use crate::submission::MAX_PROGRAM_BYTES;

pub struct Describer<'a> {
    job: &'a Job,
    problem: &'a Problem,
    /// The folders that no compiler may read.
    unreadable: &'a [PathBuf],
    contents: BTreeMap<Digest, Data>,
    /// Many tests may name one file, which is then hashed only once.
    file_digests: HashMap<PathBuf, Digest>,
}

impl<'a> Describer<'a> {
    pub fn new(job: &'a Job, problem: &'a Problem, unreadable: &'a [PathBuf]) -> Self {
        Self { job, problem, unreadable, contents: BTreeMap::new(), file_digests: HashMap::new() }
    }

    /// Returns the contents of all that has been described.
    pub fn into_contents(self) -> BTreeMap<Digest, Data> {
        self.contents
    }

    pub fn manifest(&mut self) -> Result<Manifest> {
        let problem = self.problem;
        let reference = problem.reference.as_ref().map(|source| self.solution(source));
        let interactor = problem.interactor.as_ref().map(|program| self.jury_program(program));
        let grader = problem.grader.as_ref().map(|source| self.program(source));
        let checker = match &problem.checker {
            Checker::Default => StoredChecker::Default,
            Checker::Builtin(comparison) => StoredChecker::Builtin((*comparison).into()),
            Checker::Programs(programs) => {
                let stored = programs.iter().map(|program| self.jury_program(program));
                StoredChecker::Programs(stored.collect::<Result<_>>()?)
            }
            Checker::Missing(error) => return Err(error.clone()),
        };

        let mut test_settings = vec![self.settings(&problem.test_settings)?];
        let mut indexes = HashMap::from([(Arc::as_ptr(&problem.test_settings), 0)]);
        let mut tests = Vec::new();
        for test in &problem.tests {
            let next = test_settings.len();
            let index = *indexes.entry(Arc::as_ptr(&test.test_settings)).or_insert(next);
            if index == next {
                test_settings.push(self.settings(&test.test_settings)?);
            }
            tests.push(self.test(test, index)?);
        }

        let time_factors = problem.time_factors.iter();
        Ok(Manifest {
            id: problem.id.clone(),
            title: problem.title.clone(),
            aliases: problem.aliases.clone(),
            limits: problem.limits,
            reference_limits: problem.reference_limits,
            time_factors: time_factors.map(|(id, &factor)| (id.clone(), Number(factor))).collect(),
            jury_time_limit: problem.jury_time_limit,
            reference: reference.transpose()?,
            correct_solutions: self.correct_solutions()?,
            checker,
            interactor: interactor.transpose()?,
            grader: grader.transpose()?,
            passes: problem.passes,
            io: problem.io.clone(),
            build_rules: self.build_rules(&problem.build_rules)?,
            tests,
            test_settings,
            binary: problem.binary,
            groups: problem.groups.iter().cloned().map(Into::into).collect(),
            root_group: problem.root_group,
            sizes: self.contents.iter().map(|(&digest, data)| (digest, data.size())).collect(),
        })
    }

    fn test(&mut self, test: &Test, settings: usize) -> Result<StoredTest> {
        let Presentation { hides_data, hides_checker_output, input, answer, interaction } =
            &test.presentation;
        Ok(StoredTest {
            name: test.name.clone(),
            sample: test.sample,
            presentation: StoredPresentation {
                hides_data: *hides_data,
                hides_checker_output: *hides_checker_output,
                input: self.optional_data(input)?,
                answer: self.optional_data(answer)?,
                interaction: self.optional_data(interaction)?,
            },
            scored: test.scored,
            weight: test.weight.map(Number),
            hint: test.hint.clone(),
            feedback: test.feedback,
            groups: test.groups.clone(),
            points: test.points.map(Number),
            settings,
            duplicate_of: test.duplicate_of,
            input: self.optional_data(&test.input)?,
            answer: match &test.answer {
                Answer::Written(data) => StoredAnswer::Written(self.data(data)?),
                Answer::Generated(data) => StoredAnswer::Generated(self.data(data)?),
                Answer::Missing => StoredAnswer::Missing,
            },
        })
    }

    fn settings(&mut self, settings: &TestSettings) -> Result<StoredSettings> {
        let mut files = Vec::new();
        for (name, content) in &settings.files {
            files.push((name.clone(), self.data(content)?));
        }
        Ok(StoredSettings {
            arguments: settings.arguments.clone(),
            files,
            call: settings.call.clone(),
            forbidden: settings.forbidden.clone(),
            comparison: settings.comparison.map(Into::into),
            checker_arguments: settings.checker_arguments.clone(),
            scale: settings.scale.into(),
        })
    }

    fn correct_solutions(&mut self) -> Result<Vec<StoredSolution>> {
        let Problem { build_rules, solutions, .. } = self.problem;
        let mut stored = Vec::new();
        if !build_rules.has_calls && build_rules.included.is_empty() {
            return Ok(stored);
        }
        for solution in solutions.iter().filter(|solution| solution.is_correct()) {
            match self.solution(&solution.source) {
                Ok(program) => stored.push(StoredSolution { file: solution.file.clone(), program }),
                // Judging passes over a solution that cannot be read, too.
                Err(Error::Invalid(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(stored)
    }

    fn jury_program(&mut self, program: &JuryProgram) -> Result<StoredJuryProgram> {
        Ok(StoredJuryProgram {
            program: self.program(&program.source)?,
            protocol: program.protocol,
        })
    }

    pub fn program(&mut self, source: &ProgramSpec) -> Result<StoredProgram> {
        self.program_read_as(source, source)
    }

    /// Describes a program that is read under the problem's rules for submissions.
    pub fn solution(&mut self, source: &ProgramSpec) -> Result<StoredProgram> {
        self.program_read_as(source, &with_submission_rules(self.problem, source))
    }

    /// The settings are those of `source`, and the files are those that `as_read` leads to.
    fn program_read_as(
        &mut self,
        source: &ProgramSpec,
        as_read: &ProgramSpec,
    ) -> Result<StoredProgram> {
        let (named, as_read) = match (source, as_read) {
            (ProgramSpec::Builtin(id), _) => return Ok(StoredProgram::Builtin((*id).into())),
            (ProgramSpec::Files(named), ProgramSpec::Files(as_read)) => (named, as_read),
            _ => return Err(Error::invalid(format!("workers cannot run the command `{source}`"))),
        };
        self.require_no_secret_folder_in(&named.path)?;
        let found = program_files(self.job, as_read, self.unreadable)?;
        let mut files = BTreeMap::new();
        for (name, content) in &found.files {
            files.insert(name_as_text(name)?, self.data(content)?.digest);
        }
        Ok(StoredProgram::Files(Box::new(StoredSources {
            path: name_as_text(&found.path)?,
            files,
            is_executable: found.is_executable,
            language: named.language.clone(),
            entry: named.entry.clone(),
            has_build_scripts: named.has_build_scripts,
            constants: named.constants.0.clone(),
            rules: self.build_rules(&named.rules)?,
        })))
    }

    /// All the files of a program's folder are stored, so it must not hold the server's data or the
    /// students' work.
    fn require_no_secret_folder_in(&self, program: &Path) -> Result<()> {
        let Ok(program) = program.canonicalize() else { return Ok(()) };
        let mut secret = self.unreadable.iter().flat_map(std::fs::canonicalize);
        let is_inside = |path: &PathBuf| path.starts_with(&program) && *path != self.problem.folder;
        let Some(inside) = secret.find(is_inside) else { return Ok(()) };
        let (program, inside) = (program.display(), inside.display());
        Err(Error::invalid(format!("the program {program} has {inside} among its files"))
            .help("give the program a folder of its own"))
    }

    fn build_rules(&mut self, rules: &BuildRules) -> Result<StoredBuildRules> {
        let mut included = BTreeMap::new();
        for (language, files) in &rules.included {
            let mut stored = Vec::new();
            for (name, content) in files {
                // Otherwise every submission would be refused as too large.
                if content.size() > MAX_PROGRAM_BYTES {
                    let (name, limit) = (printable_path(name), show_size(MAX_PROGRAM_BYTES));
                    return Err(Error::invalid(format!("the included file {name} passes {limit}")));
                }
                stored.push((name_as_text(name)?, self.data(content)?));
            }
            included.insert(language.clone(), stored);
        }
        Ok(StoredBuildRules {
            included,
            overwrites: rules.overwrites,
            substitute: rules.substitute.clone(),
            plain_runtime: rules.plain_runtime,
            languages: rules.languages.clone(),
            code_limit: rules.code_limit,
            compile_time: rules.compile_time,
            flags: rules.flags.clone(),
            encoding: rules.encoding.map(|encoding| encoding.name().into()),
            requires_main_name: rules.requires_main_name,
            has_calls: rules.has_calls,
        })
    }

    fn optional_data(&mut self, data: &Option<Data>) -> Result<Option<StoredData>> {
        data.as_ref().map(|data| self.data(data)).transpose()
    }

    pub fn data(&mut self, data: &Data) -> Result<StoredData> {
        self.job.cancellation().check()?;
        let digest_of = |data: &Data| data.digest().or_system_error(|| "cannot read a test");
        let Data::File { path, text } = data else {
            let digest = digest_of(data)?;
            self.contents.insert(digest, data.clone());
            return Ok(StoredData { digest, text: false });
        };
        if !self.file_digests.contains_key(path) {
            let raw = Data::File { path: path.clone(), text: false };
            let digest = digest_of(&raw)?;
            self.contents.insert(digest, raw);
            self.file_digests.insert(path.clone(), digest);
        }
        Ok(StoredData { digest: self.file_digests[path], text: *text })
    }
}

fn name_as_text(name: &Path) -> Result<String> {
    name.to_str().map(String::from).ok_or_else(|| {
        Error::invalid(format!("the name of {} is not UTF-8", printable_path(name)))
            .help("rename the file")
    })
}
