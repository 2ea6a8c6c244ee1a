//! Builds the program of a run, in the way that users of Judge0 expect.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::task::{RunProgram, RunTask};
use crate::judge::{Job, compile_hello, compile_program};
use crate::language::Language;
use crate::model::{BuildRules, Data, Result};
use crate::program::Build;
use crate::submission::{ProgramFile, Relevance, SelectedProgram, SourceSet};

/// Returns whether a run in `language` may come with flags for the compiler.
pub fn takes_compiler_options(language: &Language) -> bool {
    language.takes_flags() && !language.is_interpreted()
}

/// Builds the program of `task`, with its additional `files` beside the source.
pub fn build(
    job: &Job,
    task: &RunTask,
    files: &[(String, Data)],
    unreadable: &[PathBuf],
) -> Result<Build> {
    let mut sources = match &task.program {
        RunProgram::Source { language, file_name, content } => {
            let language = adapted(job.languages()?.named(language)?, file_name);
            one_source(language, file_name, &content.0)
        }
        RunProgram::Scripts { languages } => {
            let Some((_, Data::Memory(script))) = files.iter().find(|(name, _)| name == "run")
            else {
                return Ok(Build::failed(None, "the zip has no file `run`\n".into()));
            };
            one_source(script_language(languages), "run", script)
        }
    };
    add_files(&mut sources, files);
    let has_flags = !task.compiler_flags.is_empty();
    let mut rules = BuildRules { plain_runtime: true, ..BuildRules::default() };
    if has_flags {
        rules.flags.insert(sources.language.id.clone(), with_joined_edition(&task.compiler_flags));
        rules.are_flags_submitted = true;
    }
    sources.rules = Arc::new(rules);

    let language = sources.language.clone();
    tracing::info!(language = language.id, "building the program of a run");
    let build = compile_program(job, &SelectedProgram::Sources(sources.into()), unreadable)?;
    if has_flags && build.program.is_none() && !language.hello.is_empty() {
        // This fails if the compiler cannot build anything even without the submitted flags.
        compile_hello(job, &language)?;
    }
    Ok(build)
}

/// Turns `--edition 2018` into `--edition=2018`. Only in that form does it replace the default
/// edition, and `rustc` refuses to be given two.
fn with_joined_edition(flags: &[String]) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for flag in flags {
        match joined.last_mut() {
            Some(last) if last == "--edition" => *last = format!("--edition={flag}"),
            _ => joined.push(flag.clone()),
        }
    }
    joined
}

/// Returns a program of which only this source is given to the compiler. Any files that are added
/// later are there for the source to include or import, or for the compiler's flags to name.
pub(super) fn one_source(language: Language, name: &str, content: &[u8]) -> SourceSet {
    let relevance = Relevance::Certain;
    SourceSet {
        language,
        is_language_explicit: true,
        files: vec![ProgramFile { name: name.into(), content: content.into(), relevance }],
        single_file: Some(Default::default()),
        ..SourceSet::default()
    }
}

/// Adds `files`, except for any that would take the place of the source or of a file that the
/// language adds.
fn add_files(sources: &mut SourceSet, files: &[(String, Data)]) {
    let source_name = sources.files[0].name.clone();
    for (name, content) in files {
        let path = Path::new(name);
        let mut added = sources.language.files.keys().map(Path::new);
        let clashes = path.starts_with(&source_name)
            || added.any(|own| own != path && (own.starts_with(path) || path.starts_with(own)));
        if let Data::Memory(content) = content
            && !clashes
            && !name.ends_with('/')
        {
            let relevance = Relevance::Resource;
            sources.files.push(ProgramFile {
                name: path.into(),
                content: content.clone(),
                relevance,
            });
        }
    }
}

/// The source keeps the name that Judge0 gives it, because other files may import it. And Judge0 does
/// not check the syntax of a script beforehand, so a syntax error is a crash.
fn adapted(language: &Language, file_name: &str) -> Language {
    let mut language = Language { single_file: file_name.into(), ..language.clone() };
    if language.is_interpreted() {
        language.compile.clear();
    }
    language
}

/// Returns the "language" of a program that has the bash scripts `compile` and `run`.
fn script_language(toolchains: &[String]) -> Language {
    let in_bash = |script: &str| vec!["{tool}".to_owned(), "-c".into(), script.into()];
    // A build is shared and cannot be changed, so the working folder gets links to its files.
    let mut run = in_bash(r#"cp -Rs "$0"/. . && exec "$BASH" run "$@""#);
    run.push("{build}".into());
    Language {
        tools: vec!["/bin/bash".into()],
        needs: toolchains.into(),
        compile: in_bash(r#"[ ! -f compile ] || exec "$BASH" compile"#),
        run,
        ..Language::for_build_scripts()
    }
}
