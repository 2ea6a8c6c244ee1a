//! The input validators of a package, and the arguments that tell them a test's groups.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::WalkDir;

use super::arguments::{are_words, encoded};
use super::folder::ProgramFolder;
use super::layout_only::layout_validator;
use super::plain::to_allowed_name;
use super::portable::{PortableProgram, Use, is_package};
use super::source::Source;
use crate::judge::{Job, PreparedProblem};
use crate::model::{Diagnostic, Error, Event, ProgramSpec, Result};
use crate::problem::{Protocol, TestSettings, Validator};
use crate::workflow::export::bundle::Bundle;
use crate::workflow::export::icpc::version::Version;

const WRAPPER_NAME: &str = "validate_input.py";
const WRAPPER: &str = include_str!("python/validate_input.py");
const FORMAT_NAME: &str = "input_format";

/// The value of `input_validator_args` or `input_validator_flags`.
#[derive(Clone, Debug, PartialEq)]
pub enum InputArguments {
    /// Every validator gets these. In a legacy package, none has white space in it.
    Shared(Vec<String>),
    /// Each validator gets those under its name. Only `2025-09` has this form.
    ByValidator(BTreeMap<String, Vec<String>>),
}

pub struct InputValidators {
    /// The files of `input_validators/`, which are at least one program.
    pub files: Bundle,
    version: Version,
    is_from_package: bool,
    /// The name of each of the problem's groups, if any validator needs to know them.
    group_names: Option<Vec<String>>,
    /// Whether a test has arguments, which the format gives to the validators after their own.
    has_test_arguments: bool,
    /// By their indexes, the names of those validators of an ICPC package that take arguments.
    names_in_package: BTreeMap<usize, String>,
}

impl InputValidators {
    /// Warnings are sent to `job`. The problem's validators need not have been built.
    pub fn new(job: &Job, problem: &PreparedProblem, version: Version) -> Result<Self> {
        let definition = problem.definition();
        let is_from_package = is_package(definition);
        let is_testlib = |validator: &Validator| validator.program.protocol == Protocol::Testlib;
        let needs_groups = !is_from_package
            && !definition.groups.is_empty()
            && (definition.input_format.is_some() || definition.validators.iter().any(is_testlib));
        let group_names = definition.groups.iter().map(|group| group.name.clone());
        let mut validators = Self {
            files: Bundle::default(),
            version,
            is_from_package,
            group_names: needs_groups.then(|| group_names.collect()),
            has_test_arguments: !is_from_package
                && problem.tests().iter().any(|test| !test.test_settings.arguments.is_empty()),
            names_in_package: BTreeMap::new(),
        };
        if let Some(text) = definition.python_validator()? {
            validators.add_input_format(&text)?;
        }
        for index in 0..definition.validators.len() {
            validators.add_program(job, problem, index)?;
        }
        if is_from_package {
            validators.add_viva_files(&definition.folder);
        }
        if validators.files.paths().is_empty() {
            validators
                .files
                .add("layout_only.py", layout_validator(problem.tests())?.as_str().into());
            let message =
                "the problem has no validator, so the package's only checks the layout of an input";
            let help = Some("add an `input_format` or a `validator` to check its bounds".into());
            job.emit(Event::warning(Diagnostic { help, ..Diagnostic::new(message) }));
        }
        Ok(validators)
    }

    /// Returns the arguments for a test that has `settings`, and that must be valid in each of the
    /// groups at the indexes `groups`.
    pub fn arguments(&self, settings: &TestSettings, groups: &[usize]) -> Result<InputArguments> {
        if !self.names_in_package.is_empty() {
            return self.arguments_in_package(settings);
        }
        let mut words = Vec::new();
        if let Some(names) = &self.group_names {
            for &group in groups {
                words.extend(["--group".into(), encoded(&names[group])]);
            }
        } else if self.is_from_package
            && let Some((_, of_polygon)) = settings.validations.iter().flatten().next()
        {
            for pair in of_polygon.chunks_exact(2) {
                words.extend([pair[0].clone(), encoded(&pair[1])]);
            }
        }
        if self.has_test_arguments {
            words.push("--".into());
        }
        Ok(InputArguments::Shared(words))
    }

    fn arguments_in_package(&self, settings: &TestSettings) -> Result<InputArguments> {
        let mut by_name = BTreeMap::new();
        for (index, arguments) in settings.validations.iter().flatten() {
            if let Some(name) = self.names_in_package.get(index) {
                let own = arguments.strip_suffix(&settings.arguments[..]).unwrap_or(arguments);
                by_name.insert(name.clone(), own.to_vec());
            }
        }
        let first = by_name.values().next().cloned().unwrap_or_default();
        let are_shared = by_name.values().all(|arguments| *arguments == first);
        if self.version == Version::Legacy && !(are_shared && are_words(&first)) {
            let message = "a legacy package cannot give its input validators different arguments, \
                or one with a space in it";
            return Err(Error::invalid(message).help("export it with --to icpc"));
        }
        Ok(if are_shared {
            InputArguments::Shared(first)
        } else {
            InputArguments::ByValidator(by_name)
        })
    }

    fn add_input_format(&mut self, text: &str) -> Result<()> {
        let file = format!("{FORMAT_NAME}.py");
        let is_encoded = |name: &String| encoded(name) != *name;
        if !self.has_test_arguments && !self.group_names.iter().flatten().any(is_encoded) {
            self.files.add(file, text.into());
            return Ok(());
        }
        let program = PortableProgram {
            start: vec![format!("exec python3 -B \"$folder/{file}\" \"$@\"")],
            files: [(file.into(), text.into())].into(),
            ..PortableProgram::default()
        };
        self.add_wrapped(FORMAT_NAME, "input-format", &program)
    }

    fn add_program(&mut self, job: &Job, problem: &PreparedProblem, index: usize) -> Result<()> {
        let validator = &problem.definition().validators[index];
        let path = match &validator.program.source {
            // The loader runs a package's `.ctd` file through checktestdata.
            ProgramSpec::Command(words) if self.is_from_package && words.len() == 2 => {
                let name = self.unused_name(words[1].as_ref());
                self.files.add_copy(format!("{name}.ctd"), words[1].as_ref());
                return Ok(());
            }
            other => other.to_string(),
        };
        let name = self.unused_name(path.as_ref());
        let source = Source::read(job, problem.definition(), "validator", &validator.program)?;
        let how = if validator.is_optional { Use::Optional } else { Use::Direct };
        let program = PortableProgram::new(job, problem, &source, how)?;
        let gets_our_arguments = self.group_names.is_some() || self.has_test_arguments;
        if source.protocol != Protocol::Icpc || gets_our_arguments {
            return self.add_wrapped(&name, &source.protocol.to_string(), &program);
        }
        if self.is_from_package {
            self.names_in_package.insert(index, name.clone());
        }
        let prefix = format!("{name}/");
        match &program.plain {
            Some(plain) => match plain.only_file() {
                Some((file, content)) => {
                    let extension = file.rsplit('.').next().unwrap_or_default();
                    self.files.add(format!("{name}.{extension}"), content.clone().into());
                }
                None => plain.add_to(&mut self.files, &prefix),
            },
            None => {
                let mut folder = ProgramFolder::new(&mut self.files, &prefix);
                folder.add_program("validator", "run", &program)?;
                folder.finish();
            }
        }
        Ok(())
    }

    /// The loader skips a package's VIVA files, which other tools can run.
    fn add_viva_files(&mut self, package: &Path) {
        for folder in ["input_validators", "input_format_validators"] {
            let entries = WalkDir::new(package.join(folder)).max_depth(1).sort_by_file_name();
            for path in entries.into_iter().flatten().map(|entry| entry.into_path()) {
                let is_inside = path
                    .canonicalize()
                    .is_ok_and(|real| real.starts_with(package) && real.is_file());
                if is_inside && path.extension().is_some_and(|extension| extension == "viva") {
                    self.files.add_copy(format!("{}.viva", self.unused_name(&path)), &path);
                }
            }
        }
    }

    fn add_wrapped(&mut self, name: &str, protocol: &str, program: &PortableProgram) -> Result<()> {
        let mut folder = ProgramFolder::new(&mut self.files, &format!("{name}/"));
        folder.add_program("validator", "validator.sh", program)?;
        folder.add_text(WRAPPER_NAME, WRAPPER);
        folder.run_python(WRAPPER_NAME, &[protocol]);
        folder.finish();
        Ok(())
    }

    /// Returns a name for the program at `path`, without an extension, that no other has.
    fn unused_name(&self, path: &Path) -> String {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace('.', "_");
        let mut name = to_allowed_name(&stem);
        let paths = self.files.paths();
        while paths.iter().any(|path| path.split(['.', '/']).next() == Some(&name)) {
            name.push('_');
        }
        name
    }
}
