//! Builds a selected program under its problem's rules.

mod attempts;
mod fingerprint;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build_cache::BuildCache;
use super::command::{builtin_solver, command, executable};
use super::compiler::Compiler;
use super::context::BuildContext;
use super::hints::{encoding_hint, has_void_main, warning_hint};
use super::library::{Library, ShownLibrary, missing_header};
use super::local_files::line_with_local_file;
use super::notes::PostponedWork;
use super::runnable::{Build, Program};
use super::toolchains::Toolchains;
use crate::language::{Language, Languages, WRAPPER_PROCESSES};
use crate::model::units::show_size;
use crate::model::{Data, Digest, Result};
use crate::storage::{Cache, CacheArea};
use crate::submission::{ProgramFile, Relevance, SelectedProgram, SourceSet, SourceTree};

/// A program's own `build` and `run` scripts may use the toolchains of these languages.
pub const BUILD_SCRIPT_LANGUAGES: [&str; 3] = ["c", "cpp", "python"];

/// Which version of its language a program is compiled in.
#[derive(Clone, Copy)]
pub(super) enum Version {
    /// It is an error if the compiler cannot build anything in this version.
    Usual,
    /// The compiler may lack this version or reject these flags, and then simply fails to build
    /// the program.
    Other,
}

pub struct Builder {
    cache: Arc<Cache>,
    toolchains: Toolchains,
    builds: BuildCache,
}

impl Builder {
    /// Without `languages`, the built-in ones and the user's are loaded when first needed.
    pub fn new(cache: Arc<Cache>, languages: Option<Languages>) -> Self {
        let toolchains = Toolchains::new(cache.clone(), languages);
        Self { builds: BuildCache::new(cache.clone()), toolchains, cache }
    }

    pub fn languages(&self) -> Result<&Languages> {
        self.toolchains.languages()
    }

    pub fn is_installed(&self, language_id: &str) -> bool {
        self.toolchains.is_installed(language_id)
    }

    /// Builds a program, or finds its build in the cache.
    ///
    /// In addition to `context.unreadable`, the compiler and the program cannot read the user's home,
    /// the cache, or the other files in the folder that the program came from.
    pub fn build(&self, selected: &SelectedProgram, context: BuildContext) -> Result<Build> {
        let mut program = match selected {
            SelectedProgram::Sources(sources) => {
                let unreadable = self.unreadable_folders(context, sources.parent_folder.as_deref());
                let library = self.library_of(sources, &unreadable);
                let context =
                    BuildContext { unreadable: &unreadable, library: Some(&library), ..context };
                let compile = |language, tree: &SourceTree, version| {
                    self.compile_tree(language, tree, version, context)
                };
                return self.build_sources(sources, &compile, context);
            }
            SelectedProgram::Builtin(id) => builtin_solver(id)?,
            SelectedProgram::Command(words) => command(words, &self.toolchains, context)?,
            SelectedProgram::Executable(path) => executable(path, path, &self.toolchains)?,
            SelectedProgram::Script { file, data_files } => {
                Program { data_files: data_files.clone(), ..self.store_script(file)? }
            }
        };
        let mut unreadable = self.unreadable_folders(context, None);
        let real_files = program.files.iter().filter_map(|file| file.canonicalize().ok());
        unreadable.extend(real_files.filter_map(|file| file.parent().map(PathBuf::from)));
        program.unreadable = unreadable;
        Ok(Build::succeeded(program, String::new()))
    }

    /// Returns the folders that a program from the folder `origin`, and its compiler, cannot read.
    pub(super) fn unreadable_folders(
        &self,
        context: BuildContext,
        origin: Option<&Path>,
    ) -> Vec<PathBuf> {
        let mut unreadable = context.unreadable.to_vec();
        unreadable.extend(std::env::home_dir());
        unreadable.extend(self.cache.root().ok().map(PathBuf::from));
        unreadable.extend(origin.map(PathBuf::from));
        unreadable
    }

    /// Returns the library of headers that `sources` may use.
    pub(super) fn library_of(&self, sources: &SourceSet, unreadable: &[PathBuf]) -> Arc<Library> {
        // The language of `sources` may have come with a request, so its flags are not trusted.
        let configured = self.languages().and_then(|table| table.named(&sources.language.id));
        Arc::new(Library::new(
            &sources.language,
            configured.map_or(&[], |language| &language.flags),
            sources.rules.library.as_deref(),
            sources.source_folder().map(PathBuf::from),
            unreadable,
        ))
    }

    /// Builds the hello-world program of a language. It also returns the path of the tool.
    pub fn build_hello(
        &self,
        language: &Language,
        context: BuildContext,
    ) -> Result<(PathBuf, Build)> {
        let hello = SourceTree::of_text(&language.hello, language);
        let sources = SourceSet { language: language.clone(), ..SourceSet::default() };
        let library = self.library_of(&sources, &self.unreadable_folders(context, None));
        let context = BuildContext { library: Some(&library), ..context };
        let (compiler, hello) = self.compiler_for(language.clone(), &hello, context)?;
        let build = self.builds.compile(&compiler, &hello, context)?;
        Ok((compiler.toolchains[0].tool.clone(), build))
    }

    /// Does a precompilation that a build has postponed, unless it has been done since.
    pub fn precompile(&self, work: &PostponedWork, context: BuildContext) -> Result<()> {
        self.builds.precompile(work, context)
    }

    /// An interpreter needs a path, so a script that is in memory is written to the cache.
    fn store_script(&self, script: &ProgramFile) -> Result<Program> {
        let key =
            format!("script-{}", Digest::of_key(&(script.name.as_os_str(), &script.content[..])));
        let name = script.name.to_string_lossy();
        let content = Data::Memory(script.content.clone());
        let entry = self.cache.store_file(CacheArea::Builds, &key, &name, &content)?;
        let program = executable(&entry.path().join(&*name), &script.name, &self.toolchains)?;
        let own_names = vec![(entry.path().join(""), PathBuf::new())];
        Ok(Program { own_names, _cache_entries: vec![entry.into()], ..program })
    }

    pub(super) fn compile_tree(
        &self,
        language: Language,
        tree: &SourceTree,
        version: Version,
        context: BuildContext,
    ) -> Result<Build> {
        loop {
            let (compiler, tree) = self.compiler_for(language.clone(), tree, context)?;
            let build = match version {
                Version::Usual => self.builds.compile(&compiler, &tree, context)?,
                Version::Other => self.builds.try_compiling(&compiler, &tree, context)?,
            };
            // Only the compiler knows the name of a header that comes from a macro.
            let missing =
                missing_header(&build.compilation.log).filter(|_| build.program.is_none());
            match context.library.zip(missing) {
                Some((library, name)) if library.request(name.as_ref(), &compiler.library) => {}
                _ => return Ok(build),
            }
        }
    }

    /// Returns a compiler that can read what `tree` needs of the library, and the tree to give it.
    pub(super) fn compiler_for(
        &self,
        mut language: Language,
        tree: &SourceTree,
        context: BuildContext,
    ) -> Result<(Compiler, SourceTree)> {
        let toolchains = self.toolchains.of_language(&language)?;
        let (tree, library) = match context.library {
            Some(library) => {
                library.remove_own_flags(&mut language.flags);
                library.for_tree(tree, &language)
            }
            None => (tree.clone(), ShownLibrary::default()),
        };
        if let Some(notes) = context.notes {
            notes.add_headers(library.searched_paths.iter().cloned());
        }
        Ok((Compiler { language, toolchains, library }, tree))
    }

    /// Returns the language of `sources` with the problem's rules applied.
    pub(super) fn language_of(&self, sources: &SourceSet) -> Language {
        let mut language = sources.language.with_rules(&sources.rules);
        if let Some(edition) = sources.cargo_edition() {
            language.set_version(&format!("--edition={edition}"));
        }
        // A package's own driver may start processes, as to keep its data from the submission.
        let has_driver = sources.included_files().iter().any(|(name, _)| language.is_source(name));
        if (sources.rules.overwrites && has_driver) || sources.is_script() {
            language.processes = language.processes.max(WRAPPER_PROCESSES);
        }
        if sources.has_build_scripts {
            let wanted =
                BUILD_SCRIPT_LANGUAGES.into_iter().chain(languages_named_by_build(sources));
            let installed = wanted.filter(|id| self.is_installed(id));
            language.needs = installed.map(Into::into).collect();
        }
        language
    }

    /// Returns the language that the problem wants in place of that of `sources`, if it is
    /// installed and has the modules that the sources mention.
    fn substitute(&self, sources: &SourceSet) -> Option<&Language> {
        let (replaced_id, substitute_id) = sources.rules.substitute.as_ref()?;
        if sources.language.id != *replaced_id || sources.is_language_explicit {
            return None;
        }
        let substitute = self.languages().ok()?.named(substitute_id).ok()?;
        let is_mentioned = |module: &String| {
            let in_text = |text: &[u8]| memchr::memmem::find(text, module.as_bytes()).is_some();
            let mut own = sources.files.iter().filter(|file| file.relevance <= Relevance::Likely);
            let mut included = sources.included_files().iter();
            own.any(|file| in_text(&file.content))
                || included.any(|(_, file)| in_text(&file.head(u64::MAX).unwrap_or_default()))
        };
        let is_usable =
            !substitute.lacks.iter().any(is_mentioned) && self.is_installed(substitute_id);
        is_usable.then_some(substitute)
    }
}

/// Returns the other languages whose tools a program's `build` script names.
fn languages_named_by_build(sources: &SourceSet) -> Vec<&'static str> {
    const TOOLS: [(&str, &str); 11] = [
        ("rust", "rustc"),
        ("go", "go"),
        ("java", "javac"),
        ("kotlin", "kotlinc"),
        ("javascript", "node"),
        ("csharp", "mcs"),
        ("haskell", "ghc"),
        ("pascal", "fpc"),
        ("php", "php"),
        ("ruby", "ruby"),
        ("typescript", "tsc"),
    ];
    let script = sources.files.iter().find(|file| file.name == Path::new("build"));
    let text = script.map_or(&[][..], |script| &script.content);
    let is_named =
        |tool: &str| text.split(u8::is_ascii_whitespace).any(|word| word == tool.as_bytes());
    TOOLS.into_iter().filter(|(_, tool)| is_named(tool)).map(|(id, _)| id).collect()
}

/// Adds to a build of `sources` their data files, and what is known that could explain a failure.
pub(super) fn add_hints(build: &mut Build, sources: &SourceSet) {
    let encoding_hint = encoding_hint(sources);
    if let Some(program) = &mut build.program {
        program.local_file_line = line_with_local_file(sources);
        program.hints.extend(warning_hint(sources, &build.compilation.log));
        program.hints.extend(encoding_hint.clone());
        program.has_void_main = has_void_main(sources);
        program.are_flags_submitted = sources.rules.are_flags_submitted;
        program.data_files = sources.data_files();
    }
    if build.program.is_none() {
        let log = &mut build.compilation.log;
        let hint = sources.language.hint_for(log);
        log.extend(hint.map(|hint| format!("{hint}\n")));
    }
    // The log is all that a contestant sees of it, if the failed tests are hidden.
    build.compilation.log.extend(encoding_hint.map(|hint| hint + "\n"));
}

/// Returns why the problem does not accept these sources, as the text for a compile error.
pub(super) fn rejection(sources: &SourceSet, tree: &SourceTree) -> Option<String> {
    let language = &sources.language;
    if let Some(allowed) = &sources.rules.languages
        && !allowed.contains(&language.id)
        && !allowed.contains(&language.dialect_of)
    {
        let allowed = allowed.join(", ");
        return Some(format!("the problem allows only {allowed}, not {}\n", language.id));
    }
    let limit = sources.rules.code_limit.filter(|&limit| tree.submitted_size > limit)?;
    let size = show_size(tree.submitted_size);
    Some(format!("the source has {size}; the limit is {}\n", show_size(limit)))
}
