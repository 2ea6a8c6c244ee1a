//! One of the problem's own programs, with commands that build and start it on any machine.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::commands::{
    JVM_HOOK_FOLDER, PROGRAM_FOLDER, STANDARD_TOOLS, compile_command, exec_line, file_argument,
    shell_command, start_lines, tool_name,
};
use super::plain::PlainProgram;
use super::source::Source;
use crate::judge::{Job, PreparedProblem, find_recipe};
use crate::language::script_interpreter;
use crate::model::{Context, Data, Diagnostic, Error, Event, Result};
use crate::problem::{AnswerStorage, Problem};
use crate::program::{JVM_HOOK, JVM_HOOK_CLASS, Recipe, with_hook_in_source};
use crate::submission::{ProgramFile, Relevance, SelectedProgram, SourceSet, lay_out};

#[derive(Default)]
pub struct PortableProgram {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The shell commands that build it, in the folder of its files.
    pub build: Vec<String>,
    /// The lines of a shell script that starts it. `$folder` is the folder of its files.
    pub start: Vec<String>,
    /// The tools that it needs, beyond those that the format promises.
    pub unusual_tools: Vec<String>,
    /// Whether it is, or may start, a program in Python, JavaScript or Ruby.
    pub is_script: bool,
    /// It is set if the program can do without `build` and `start`.
    pub plain: Option<PlainProgram>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// The judging system reads its exit code.
    Direct,
    /// Our output validator runs it, and must be told of an uncaught exception.
    WithCrashHook,
    /// It is a package's input validator, which is exported even if it cannot be built here.
    Optional,
}

pub fn is_package(problem: &Problem) -> bool {
    matches!(problem.answer_storage, AnswerStorage::Cache)
}

impl PortableProgram {
    pub fn new(job: &Job, problem: &PreparedProblem, source: &Source, how: Use) -> Result<Self> {
        let mut program = match &source.selected {
            SelectedProgram::Sources(sources) if sources.has_build_scripts => {
                Self::with_own_scripts(sources)?
            }
            SelectedProgram::Sources(sources) => {
                let recipe = recipe_of(job, problem, source, sources, how)?;
                let is_from_package = is_package(problem.definition());
                let plain = PlainProgram::of_sources(sources, &recipe, is_from_package);
                Self { plain, ..Self::of_recipe(job, &recipe, how)? }
            }
            SelectedProgram::Script { file, data_files } => Self::of_script(file, data_files)
                .map_err(|error| error.about(&source.description))?,
            _ => return Err(Error::invalid(format!("{} is not a file", source.description))),
        };
        program.unusual_tools.retain(|tool| !STANDARD_TOOLS.contains(&tool.as_str()));
        program.unusual_tools.sort();
        program.unusual_tools.dedup();
        if !program.unusual_tools.is_empty() {
            job.emit(Event::warning(Diagnostic::new(format!(
                "{} needs {}, but the format only promises C, C++ and Python 3 on a judge",
                source.description,
                program.unusual_tools.join(" and ")
            ))));
        }
        Ok(program)
    }

    fn of_recipe(job: &Job, recipe: &Recipe, how: Use) -> Result<Self> {
        let language = &recipe.language;
        let languages = job.languages()?;
        let needed = language.needs.iter().map(|id| languages.named(id));
        let needed = needed.collect::<Result<Vec<_>>>()?;
        let has_jvm_hook = how == Use::WithCrashHook && language.starts_from_a_class();
        let mut program = Self {
            files: recipe.tree.files.clone(),
            build: Vec::from_iter(compile_command(recipe, &needed)),
            start: start_lines(recipe, &needed, has_jvm_hook),
            unusual_tools: needed.iter().copied().chain([language]).map(tool_name).collect(),
            is_script: language.is_interpreted() || needed.iter().any(|it| it.is_interpreted()),
            plain: None,
        };
        for (name, text) in &language.files {
            program.files.entry(name.into()).or_insert_with(|| text.clone().into_bytes());
        }
        if language.starts_from_a_class() {
            program.unusual_tools.push("javac".into());
        }
        if has_jvm_hook {
            let hook = format!("{JVM_HOOK_FOLDER}/{JVM_HOOK_CLASS}.java");
            program.build.push(format!("javac {hook}"));
            program.files.insert(hook.into(), JVM_HOOK.into());
        }
        Ok(program)
    }

    fn with_own_scripts(sources: &SourceSet) -> Result<Self> {
        let files = lay_out(sources, Relevance::Likely)?.files;
        Ok(Self {
            plain: PlainProgram::with_own_scripts(&files),
            files,
            build: vec!["chmod -R +x .".into(), "if [ -f build ]; then ./build; fi".into()],
            start: vec![exec_line(&[format!("{PROGRAM_FOLDER}/run").into()])],
            is_script: true,
            ..Self::default()
        })
    }

    fn of_script(script: &ProgramFile, data_files: &[(String, Data)]) -> Result<Self> {
        let mut command =
            script_interpreter(&script.name, &Data::Memory(script.content.clone()))
                .ok_or_else(|| Error::invalid("cannot tell what kind of program it is"))?;
        let tool = Path::new(&command[0]).file_name().unwrap_or_default().display().to_string();
        command[0] = tool.clone().into();
        command.push(Path::new(PROGRAM_FOLDER).join(&script.name).into());
        let mut program =
            Self { start: vec![exec_line(&command)], is_script: true, ..Self::default() };
        for (name, content) in data_files {
            let content = content.head(u64::MAX).or_invalid(|| format!("cannot read {name}"))?;
            program.files.insert(name.into(), content);
        }
        program.files.insert(script.name.clone(), script.content.to_vec());
        // A shell exits with code 2 at a syntax error, which from testlib means a wrong answer.
        let syntax_check = match &*tool {
            "sh" | "dash" => "-n",
            "bash" => "-O extglob -n",
            _ => "",
        };
        if !syntax_check.is_empty() {
            let name: OsString = file_argument(&script.name);
            program.build.push(format!("{tool} {syntax_check} {}", shell_command(&[name])));
        }
        program.unusual_tools.push(tool);
        Ok(program)
    }
}

fn recipe_of(
    job: &Job,
    problem: &PreparedProblem,
    source: &Source,
    sources: &SourceSet,
    how: Use,
) -> Result<Recipe> {
    let unreadable = problem.unreadable_folders();
    for with_hook in with_hook_in_source(&source.selected) {
        if how == Use::WithCrashHook
            && let SelectedProgram::Sources(with_hook) = with_hook
            && let Ok(recipe) = find_recipe(job, &with_hook, unreadable)?
        {
            return Ok(recipe);
        }
    }
    let description = &source.description;
    if how != Use::Optional || job.is_installed(&sources.language.id) {
        match find_recipe(job, sources, unreadable).map_err(|error| error.about(description))? {
            Ok(recipe) => return Ok(recipe),
            Err(_) if how == Use::Optional => {}
            Err(log) => {
                return Err(Error::fault(format!("{description} does not compile:\n{log}")));
            }
        }
    }
    let message = format!("{description} cannot be built here, so it is exported untried");
    job.emit(Event::warning(Diagnostic::new(message)));
    let tree = lay_out(sources, Relevance::Likely)?;
    let stem = tree.main.file_stem().map(|stem| stem.to_string_lossy().into_owned());
    let class = tree.entry_class.clone().or(stem);
    Ok(Recipe { language: sources.language.with_rules(&sources.rules), tree, class })
}
