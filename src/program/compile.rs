//! Compiles one tree of sources with one compiler, and keeps the result in the cache.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::compiler::Compiler;
use super::compiler_run::{CompilerRun, text_files};
use super::context::BuildContext;
use super::jvm;
use super::precompile::{Precompiler, find_precompiled};
use super::runnable::{Build, Program, RunCommand};
use crate::model::{Activity, Context, Digest, Error, Event, Result};
use crate::storage::{Cache, CacheArea, CacheEntry};
use crate::submission::SourceTree;

/// A cache entry has the program's files in this folder, and the compiler's messages in this file.
const PROGRAM_FOLDER: &str = "program";
const LOG_FILE: &str = "log";

/// Only successful compilations are cached.
pub struct BuildCache {
    cache: Arc<Cache>,
    precompiler: Precompiler,
}

enum CompileOutcome {
    Compiled(CacheEntry),
    Failed { log: String, passed_a_limit: bool },
}

impl BuildCache {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self { cache, precompiler: Precompiler::default() }
    }

    /// Returns the cached build of `tree`, compiling it first if there is none.
    pub fn compile(
        &self,
        compiler: &Compiler,
        tree: &SourceTree,
        context: BuildContext,
    ) -> Result<Build> {
        match self.find_or_compile(compiler, tree, context)? {
            CompileOutcome::Compiled(entry) => {
                load_build(entry, compiler, tree, &self.cache, context)
            }
            CompileOutcome::Failed { log, passed_a_limit } => {
                if !passed_a_limit {
                    self.require_working_compiler(compiler, context)?;
                }
                Ok(Build::failed(Some(&compiler.language.id), log))
            }
        }
    }

    /// A compiler that cannot build anything at all must not give a contestant a compile error.
    fn require_working_compiler(&self, compiler: &Compiler, context: BuildContext) -> Result<()> {
        let language = &compiler.language;
        if language.hello.is_empty() {
            return Ok(());
        }
        let hello = SourceTree::of_text(&language.hello, language);
        let CompileOutcome::Failed { log, .. } = self.find_or_compile(compiler, &hello, context)?
        else {
            return Ok(());
        };
        let tool = compiler.toolchains[0].tool.display();
        let excerpt = log.lines().take(8).collect::<Vec<_>>().join("\n");
        Err(Error::system(format!("{tool} cannot build even a hello-world program:\n{excerpt}"))
            .help("repair the toolchain, or its entry in languages.yaml"))
    }

    fn find_or_compile(
        &self,
        compiler: &Compiler,
        tree: &SourceTree,
        context: BuildContext,
    ) -> Result<CompileOutcome> {
        #[derive(Serialize)]
        struct BuildKey {
            compiler: Digest,
            sources: Digest,
            /// A build without a sandbox may have read files that a sandbox would hide.
            is_isolated: bool,
        }
        let key = Digest::of_key(&BuildKey {
            compiler: compiler.digest(),
            sources: tree.digest(),
            is_isolated: context.sandbox.isolates(),
        })
        .to_string();
        if let Some(entry) = self.cache.find(CacheArea::Builds, &key)? {
            return Ok(CompileOutcome::Compiled(entry));
        }

        let language = &compiler.language;
        let precompiled = self.precompiler.folder_for(compiler, tree, &self.cache, context)?;
        let file = tree.main.display().to_string();
        (context.events)(Event::ActivityStarted { activity: Activity::Compiling { file } });
        let precompiled_folder = precompiled.as_ref().map(CacheEntry::path);
        let launch = compiler.launch(&language.compile, tree, precompiled_folder, context.hidden);
        let mut files = text_files(&language.files);
        files.extend(tree.files.iter().map(|(name, content)| (name.as_path(), content.as_slice())));
        let run = CompilerRun::run(&launch, &files, language.compile_time.0, context)?;
        if !run.succeeded {
            return Ok(CompileOutcome::Failed { log: run.log, passed_a_limit: run.passed_a_limit });
        }
        let fill = |entry: &Path| {
            run.copy_results(&language.keep, &entry.join(PROGRAM_FOLDER))?;
            fs::write(entry.join(LOG_FILE), &run.log)
                .or_system_error(|| "cannot write to the cache")
        };
        self.cache.store(CacheArea::Builds, &key, fill).map(CompileOutcome::Compiled)
    }
}

/// Returns the build that is stored in `entry`.
fn load_build(
    entry: CacheEntry,
    compiler: &Compiler,
    tree: &SourceTree,
    cache: &Cache,
    context: BuildContext,
) -> Result<Build> {
    let language = &compiler.language;
    let folder = entry.path().join(PROGRAM_FOLDER);
    let log = fs::read_to_string(entry.path().join(LOG_FILE))
        .or_system_error(|| "cannot read the cache")?;
    let mut placeholders = compiler.placeholders(tree);
    placeholders.set("build", &folder);
    if language.run.iter().any(|word| word.contains("{class}")) {
        let Some(class) = jvm::main_class(&folder, &tree.main) else {
            return Ok(Build::failed(Some(&language.id), log + "no class has a `main` method\n"));
        };
        placeholders.set("class", class);
    }
    let run_options = language.prepare.as_ref().map_or(&[][..], |work| &work.run_options);
    let precompiled =
        if run_options.is_empty() { None } else { find_precompiled(compiler, cache)? };
    placeholders.set_prepared(precompiled.as_ref().map(CacheEntry::path), run_options);
    let mut files = vec![folder];
    let mut cache_entries = vec![Arc::new(entry)];
    if let Some(precompiled) = precompiled {
        files.push(precompiled.path().into());
        cache_entries.push(precompiled.into());
    }
    let program = Program {
        command: RunCommand::OfLanguage { language: language.clone().into(), placeholders },
        toolchains: compiler.toolchains.clone(),
        files,
        hidden: context.hidden.to_vec(),
        _cache_entries: cache_entries,
    };
    Ok(Build::succeeded(program, log))
}
