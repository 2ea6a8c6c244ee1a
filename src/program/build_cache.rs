//! Compiles one tree of sources with one compiler, and keeps the result in the cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::compiler::Compiler;
use super::context::BuildContext;
use super::dependencies::{
    changed_outside_headers, outside_headers, record_outside_headers, sources_to_compile,
};
use super::jvm;
use super::library::{changed_overrides, record_overrides};
use super::notes::PostponedWork;
use super::precompile::{Precompiler, find_precompiled, postponed_work};
use super::runnable::{Build, Program, RunCommand};
use super::script_copy::ScriptCopy;
use super::symbols::Symbols;
use crate::model::{Activity, Context, Digest, Error, Event, Result, printable_path};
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
    Failed { log: String, exceeded_a_limit: bool },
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
        // The next edit will need the precompiled files, even if this build is in the cache.
        if let Some(notes) = context.notes.filter(|_| compiler.language.prepare.is_some()) {
            notes.postpone(postponed_work(compiler, tree, context));
        }
        let outcome = self.find_or_compile(compiler, tree, context)?;
        if let CompileOutcome::Failed { exceeded_a_limit: false, .. } = outcome {
            self.require_working_compiler(compiler, context)?;
        }
        self.build_of(outcome, compiler, tree, context)
    }

    /// Like `compile`, but a compiler that cannot build anything is no error.
    pub fn try_compiling(
        &self,
        compiler: &Compiler,
        tree: &SourceTree,
        context: BuildContext,
    ) -> Result<Build> {
        self.build_of(self.find_or_compile(compiler, tree, context)?, compiler, tree, context)
    }

    pub fn precompile(&self, work: &PostponedWork, context: BuildContext) -> Result<()> {
        let context = BuildContext {
            unreadable: &work.unreadable,
            expects_many_builds: true,
            library: work.library.as_ref(),
            notes: None,
            ..context
        };
        let compiler = Compiler {
            language: work.language.clone(),
            toolchains: work.toolchains.clone(),
            library: Default::default(),
        };
        self.precompiler.folder_for(&compiler, &work.tree, &self.cache, context).map(drop)
    }

    fn build_of(
        &self,
        outcome: CompileOutcome,
        compiler: &Compiler,
        tree: &SourceTree,
        context: BuildContext,
    ) -> Result<Build> {
        let mut build = match outcome {
            CompileOutcome::Compiled(entry) => {
                if let Some(notes) = context.notes {
                    notes.add_headers(outside_headers(entry.path()));
                }
                load_build(entry, compiler, tree, &self.cache, context)?
            }
            CompileOutcome::Failed { log, .. } => Build::failed(Some(&compiler.language.id), log),
        };
        if let Some((built, own)) = &tree.renamed {
            let log = &mut build.compilation.log;
            *log = log.replace(&printable_path(built), &printable_path(own));
        }
        Ok(build)
    }

    /// A compiler that cannot build anything at all must not give a contestant a compile error.
    fn require_working_compiler(&self, compiler: &Compiler, context: BuildContext) -> Result<()> {
        let language = &compiler.language;
        if language.hello.is_empty() {
            return Ok(());
        }
        let hello = SourceTree::of_text(&language.hello, language);
        // A mistake in the library is a compile error for its owner, but not for anyone else.
        let library = context.library.filter(|library| !library.is_for_user());
        let shown = library.map(|library| library.for_tree(&hello, language).1);
        let compiler = &compiler.with_library(shown.unwrap_or_default());
        let context = BuildContext { library, ..context };
        let CompileOutcome::Failed { log, .. } = self.find_or_compile(compiler, &hello, context)?
        else {
            return Ok(());
        };
        let tool = compiler.toolchains[0].tool.display();
        let excerpt = log.lines().take(8).collect::<Vec<_>>().join("\n");
        let help = match &language.flags[..] {
            [] => "repair the toolchain, or its entry in languages.yaml".into(),
            flags if language.has_address_sanitizer() => format!(
                "--debug needs the compiler's libasan and libubsan, which are often packages of their own; \
                 install them, or change the flags `{}` under `debug` in languages.yaml",
                flags.join(" ")
            ),
            flags => format!("check that the flags `{}` suit {}", flags.join(" "), language.name),
        };
        Err(Error::system(format!("{tool} cannot build even a hello-world program:\n{excerpt}"))
            .help(help))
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
            #[serde(skip_serializing_if = "Option::is_none")]
            library: Option<Digest>,
        }
        let mut key = Digest::of_key(&BuildKey {
            compiler: compiler.digest(),
            sources: tree.digest(),
            is_isolated: context.sandbox.isolates(),
            library: compiler.library.digest,
        })
        .to_string();
        let library = context.library.filter(|library| !library.is_empty());
        // Which outside headers a build uses is only known afterwards, so they cannot be in its key.
        // Once they have changed, the next build is stored under a key that includes their state.
        while let Some(entry) = self.cache.find(CacheArea::Builds, &key)? {
            let overrides = library.and_then(|library| changed_overrides(library, entry.path()));
            match changed_outside_headers(entry.path()).or(overrides) {
                Some(state) => key = Digest::of_key(&(key, state)).to_string(),
                None => return Ok(CompileOutcome::Compiled(entry)),
            }
        }

        let language = &compiler.language;
        let precompiled = self.precompiler.folder_for(compiler, tree, &self.cache, context)?;
        let file = tree.renamed.as_ref().map_or(&tree.main, |(_, own)| own).display().to_string();
        (context.events)(Event::ActivityStarted { activity: Activity::Compiling { file } });
        let precompiled_folder = precompiled.as_ref().map(CacheEntry::path);
        let compiled = sources_to_compile(compiler, tree, context)?;
        let tree = &SourceTree { compiled, ..tree.clone() };
        let run = compiler.run(&language.compile, tree, precompiled_folder, context)?;
        if !run.succeeded {
            return Ok(CompileOutcome::Failed {
                log: run.log,
                exceeded_a_limit: run.exceeded_a_limit,
            });
        }
        if let Some(fault) = run.fault_of_results() {
            return Ok(CompileOutcome::Failed { log: run.log + &fault, exceeded_a_limit: false });
        }
        let fill = |entry: &Path| {
            run.copy_results(&language.keep, &entry.join(PROGRAM_FOLDER))?;
            let headers = record_outside_headers(&run, self.cache.root()?, entry)?;
            if let Some(library) = library {
                record_overrides(library, &headers, precompiled_folder, entry)?;
            }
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
    if language.starts_from_a_class() {
        let class = jvm::main_class(&folder, &tree.main, tree.entry_class.as_deref());
        let Some(class) = class.or_system_error(|| "cannot read the compiled classes")? else {
            let cause = match &tree.entry_class {
                Some(class) => format!("there is no class `{class}` with a `main` method\n"),
                None => "no class has a `main` method\n".into(),
            };
            return Ok(Build::failed(Some(&language.id), log + &cause));
        };
        placeholders.set("class", class);
    }
    let run_options = language.prepare.as_ref().map_or(&[][..], |work| &work.run_options);
    let precompiled =
        if run_options.is_empty() { None } else { find_precompiled(compiler, cache)? };
    placeholders.set_prepared(precompiled.as_ref().map(CacheEntry::path), run_options);
    let mut own_names = Vec::new();
    if let Some((built, own)) = &tree.renamed {
        // An executable knows its source only by the name that the compiler was given.
        let is_executable = language.run.first().is_some_and(|word| word.starts_with("{build}"));
        let is_bare = is_executable && language.secondary;
        own_names.push((if is_bare { built.clone() } else { folder.join(built) }, own.clone()));
    }
    own_names.push((folder.join(""), PathBuf::new()));
    let script_copy = ScriptCopy::of(language, tree, &folder).map(Arc::new);
    let mut symbols = None;
    if language.has_address_sanitizer() {
        symbols = Symbols::of_build(entry.path(), &folder, tree, &compiler.toolchains);
    }
    let mut files = vec![folder];
    let mut cache_entries = vec![Arc::new(entry)];
    if let Some(precompiled) = precompiled {
        files.push(precompiled.path().into());
        cache_entries.push(precompiled.into());
    }
    let command = RunCommand::OfLanguage { language: language.clone().into(), placeholders };
    let program = Program {
        unreadable: context.unreadable.to_vec(),
        own_names,
        script_copy,
        symbols: symbols.map(Arc::new),
        _cache_entries: cache_entries,
        ..Program::new(command, compiler.toolchains.clone(), files)
    };
    Ok(Build::succeeded(program, log))
}
