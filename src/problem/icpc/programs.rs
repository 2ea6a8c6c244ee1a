//! A package's validators, its grader, and the files that it adds to solutions.

use std::path::Path;
use std::sync::Arc;

use super::Loader;
use super::domjudge::texts;
use crate::model::{BuildRules, Context, Data, Diagnostic, Error, ProgramPath, Result, Source};
use crate::problem::{Checker, JuryProgram, Protocol, Validator};

/// What lies among programs without being one.
const NOT_PROGRAMS: [&str; 17] = [
    "h", "hpp", "hh", "md", "txt", "yaml", "json", "template", "disabled", "exe", "bin", "o",
    "out", "class", "pyc", "desc", "pdf",
];

/// Our id for one of the format's language codes.
pub fn language_id(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        "javaalgs4" => "java",
        same => same,
    }
}

/// Old packages have Python 2 with no `#!` line to say so.
fn is_python_2(source: &str) -> bool {
    let is_sign = |line: &str| {
        let line = line.split('#').next().unwrap_or_default();
        let statement = line.trim_start().strip_prefix("print ").map(str::trim_start);
        let calls = |name: &str| {
            let mut unquoted = line.split(['"', '\'']).step_by(2);
            let uses = unquoted.any(|code| {
                code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
            });
            // A source that serves both versions defines the name, or tries it.
            uses && ![&*format!("{name} ="), &format!("{name}="), "NameError", "version_info"]
                .iter()
                .any(|sign| source.contains(sign))
        };
        statement.is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_alphanumeric() || "\"'".contains(c))
        }) || calls("raw_input")
            || calls("xrange")
    };
    let shebang = source.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    // Text in triple quotes may say anything.
    let code = source.split("\"\"\"").step_by(2).flat_map(|part| part.split("'''").step_by(2));
    shebang.contains("python2") || !shebang.contains('3') && code.flat_map(str::lines).any(is_sign)
}

impl Loader {
    /// The names of the programs in `folder`.
    pub(super) fn programs_in(&self, folder: &str) -> Result<Vec<String>> {
        let is_program = |name: &String| {
            let extension = Path::new(name).extension().unwrap_or_default();
            match self.folder.has_folder(name) {
                true => self.folder.list(name).map_or(true, |names| !names.is_empty()),
                false => {
                    !NOT_PROGRAMS.iter().any(|known| extension.eq_ignore_ascii_case(known))
                        && !name.ends_with("README")
                }
            }
        };
        let names = self.folder.list(folder)?.into_iter().map(|name| format!("{folder}/{name}"));
        Ok(names.filter(is_program).collect())
    }

    pub(super) fn program(&self, name: &str) -> Result<ProgramPath> {
        let files = self.folder.program(name)?;
        let is_old = |(path, text): (std::path::PathBuf, String)| {
            path.extension().is_some_and(|extension| extension == "py") && is_python_2(&text)
        };
        let language =
            (self.metadata.is_legacy && texts(&files.path).any(is_old)).then(|| "python2".into());
        Ok(ProgramPath {
            language,
            tries_other_versions: true,
            constants: self.constants.clone(),
            ..files
        })
    }

    /// A validator or a grader, which may have scripts to build and start it.
    fn own_program(&self, name: &str) -> Result<Source> {
        let has_build_scripts = ["build", "run"]
            .iter()
            .any(|script| self.folder.file(format!("{name}/{script}")).is_ok());
        let compile_time = self.problem.build_rules.compile_time;
        let rules = Arc::new(BuildRules { compile_time, ..BuildRules::default() });
        Ok(Source::Files(ProgramPath { has_build_scripts, rules, ..self.program(name)? }))
    }

    pub(super) fn read_programs(&mut self) -> Result<()> {
        if !self.folder.list("static_validator")?.is_empty() {
            return Err(Error::invalid(
                "the package has a static validator, which is not supported",
            ));
        }
        self.read_output_validators()?;
        self.read_input_validators()?;
        match &self.programs_in("graders")?[..] {
            [] => {}
            [only] => self.problem.grader = Some(self.own_program(only)?),
            [first, second, ..] => {
                return Err(Error::invalid(format!(
                    "the package has two graders, {first} and {second}"
                )));
            }
        }
        for folder in ["answer_validators", "input_visualizer", "output_visualizer"] {
            if !self.programs_in(folder)?.is_empty() {
                self.problem.verify_warnings.push(format!("what is in {folder}/ is not run"));
            }
        }
        self.read_included()
    }

    fn read_output_validators(&mut self) -> Result<()> {
        let mut names = self.programs_in("output_validators")?;
        // This folder is the program, though some packages put one more folder inside it.
        match &self.programs_in("output_validator")?[..] {
            [] => {}
            [only] if self.folder.has_folder(only) => names = vec![only.clone()],
            _ => names = vec!["output_validator".into()],
        }
        let metadata = &self.metadata;
        let is_needed =
            metadata.asks_for_validator || metadata.is_interactive || metadata.is_multi_pass;
        let lost =
            || Error::invalid("the package needs an output validator of its own, but has none");
        match &names[..] {
            [] if metadata.is_interactive || metadata.is_multi_pass => return Err(lost()),
            [] if is_needed => {
                let error = lost().help("to compare with the answers instead, choose a --checker");
                self.problem.checker = Checker::Missing(error);
            }
            [] => {}
            [first, ..] if metadata.is_legacy && !is_needed => {
                let message = format!(
                    "{first} is not used, as problem.yaml does not say `validation: custom`"
                );
                self.problem.warnings.push(Diagnostic::new(message));
            }
            [first, second, ..] if metadata.is_interactive || metadata.is_multi_pass => {
                return Err(Error::invalid(format!(
                    "only one of {first} and {second} can lead a test"
                )));
            }
            _ => {
                let delegate = |name: &String| {
                    Ok(JuryProgram { source: self.own_program(name)?, protocol: Protocol::Icpc })
                };
                let mut programs: Vec<JuryProgram> =
                    names.iter().map(delegate).collect::<Result<_>>()?;
                match metadata.is_interactive {
                    true => self.problem.interactor = programs.pop(),
                    false => self.problem.checker = Checker::Programs(programs),
                }
            }
        }
        Ok(())
    }

    fn read_input_validators(&mut self) -> Result<()> {
        for name in
            [self.programs_in("input_validators")?, self.programs_in("input_format_validators")?]
                .concat()
        {
            let program =
                match Path::new(&name).extension().and_then(|extension| extension.to_str()) {
                    Some("viva") => {
                        self.problem
                            .verify_warnings
                            .push(format!("{name} is not run: VIVA is not supported"));
                        continue;
                    }
                    // Its interpreter exits with 0 on a valid input, as testlib does.
                    Some("ctd") => JuryProgram {
                        source: Source::Command(vec![
                            "checktestdata".into(),
                            self.folder.file(&name)?.into(),
                        ]),
                        protocol: Protocol::Testlib,
                    },
                    _ => JuryProgram { source: self.own_program(&name)?, protocol: Protocol::Icpc },
                };
            self.problem.validators.push(Validator { program, is_optional: true });
            self.validator_names.push(name.rsplit('/').next().unwrap_or_default().into());
        }
        Ok(())
    }

    /// The files below `folder`, named from there.
    pub(super) fn files_below(&self, folder: &str) -> Result<Vec<(String, Data)>> {
        let read = |name: std::path::PathBuf| {
            let inner = name.strip_prefix(folder).unwrap_or(&name).to_string_lossy().into_owned();
            Ok((inner, self.folder.data(&name)?))
        };
        self.folder.files_under(folder.as_ref(), usize::MAX)?.into_iter().map(read).collect()
    }

    fn read_included(&mut self) -> Result<()> {
        for code in self.folder.list("include")? {
            let mut files = Vec::new();
            for (name, mut content) in self.files_below(&format!("include/{code}"))? {
                if !self.constants.0.is_empty() {
                    let text =
                        content.head(u64::MAX).or_invalid(|| format!("cannot read {name}"))?;
                    content = self.constants.fill(text).into();
                }
                if code == "default" {
                    Arc::make_mut(&mut self.problem.test_settings)
                        .files
                        .push((name.clone(), content.clone()));
                }
                files.push((name.into(), content));
            }
            let id = if code == "default" { BuildRules::ANY_LANGUAGE } else { language_id(&code) };
            Arc::make_mut(&mut self.problem.build_rules).included.insert(id.into(), files);
        }
        Ok(())
    }
}
