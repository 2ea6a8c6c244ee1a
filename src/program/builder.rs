//! Builds a selected program under its problem's rules.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::command::{builtin_solver, command, executable, find_interpreter};
use super::compile::BuildCache;
use super::compiler::Compiler;
use super::compiler_run::COMPILATION_STOPPED;
use super::context::BuildContext;
use super::runnable::{Build, Program};
use super::toolchain::{FileStamp, Toolchain};
use super::toolchains::Toolchains;
use crate::language::{Language, Languages};
use crate::model::units::show_size;
use crate::model::{Data, Digest, Error, Result, printable_path};
use crate::storage::{Cache, CacheArea};
use crate::submission::{Need, ProgramFile, SelectedProgram, SourceSet, SourceTree, lay_out};

/// A program's own `build` and `run` scripts may use the toolchains of these languages.
const BUILD_SCRIPT_LANGUAGES: [&str; 3] = ["c", "cpp", "python"];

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
    /// In addition to `context.hidden`, the compiler and the program cannot read the user's home,
    /// the cache, or the other files in the folder that the program came from.
    pub fn build(&self, selected: &SelectedProgram, context: BuildContext) -> Result<Build> {
        let mut hidden = context.hidden.to_vec();
        hidden.extend(std::env::home_dir());
        hidden.extend(self.cache.root().ok().map(PathBuf::from));
        let mut program = match selected {
            SelectedProgram::Sources(sources) => {
                hidden.extend(sources.parent_folder.clone());
                return self.build_sources(sources, BuildContext { hidden: &hidden, ..context });
            }
            SelectedProgram::Builtin(id) => builtin_solver(id)?,
            SelectedProgram::Command(words) => command(words, &self.toolchains, context)?,
            SelectedProgram::Executable(path) => executable(path, path, &self.toolchains)?,
            SelectedProgram::Script(script) => self.store_script(script)?,
        };
        let real_files = program.files.iter().filter_map(|file| file.canonicalize().ok());
        hidden.extend(real_files.filter_map(|file| file.parent().map(PathBuf::from)));
        program.hidden = hidden;
        Ok(Build::succeeded(program, String::new()))
    }

    /// Builds the hello-world program of a language. It also returns the path of the tool.
    pub fn build_hello(
        &self,
        language: &Language,
        context: BuildContext,
    ) -> Result<(PathBuf, Build)> {
        let compiler = self.compiler(language.clone())?;
        let hello = SourceTree::of_text(&language.hello, language);
        let build = self.builds.compile(&compiler, &hello, context)?;
        Ok((compiler.toolchains[0].tool.clone(), build))
    }

    /// Fails if this machine lacks a toolchain that the program needs. Anything else that is wrong
    /// with the program is left for `build` to report.
    pub fn require_toolchain(&self, selected: &SelectedProgram) -> Result<()> {
        if let SelectedProgram::Command(words) = selected
            && let Some(name) = words.first()
            && let Ok(None) = self.toolchains.of_command(name)
        {
            return Err(Error::system(format!("{} is not on PATH", name.display())));
        }
        match self.toolchains_of(selected) {
            Err(error @ Error::System(_)) => Err(error),
            _ => Ok(()),
        }
    }

    /// Returns a digest of everything that decides how the program behaves on this machine: its
    /// content, its language's settings, and the installed toolchains. It compiles nothing.
    pub fn fingerprint(&self, selected: &SelectedProgram) -> Result<Digest> {
        #[derive(Serialize)]
        struct FingerprintKey {
            program: Digest,
            tools: Vec<Option<FileStamp>>,
            languages: Vec<Language>,
            rejection: Option<String>,
            overwrites: bool,
        }
        let mut key = FingerprintKey {
            program: selected.digest()?,
            tools: Vec::new(),
            languages: Vec::new(),
            rejection: None,
            overwrites: false,
        };
        let mut toolchains = self.toolchains_of(selected)?;
        if let SelectedProgram::Sources(sources) = selected {
            if let Some(substitute) = self.substitute(sources) {
                toolchains.extend(self.toolchains.of_language(substitute)?);
                key.languages.push(substitute.with_rules(&sources.rules));
            }
            key.languages.push(self.language_of(sources));
            key.rejection = rejection(sources, &lay_out(sources, Need::Likely)?);
            key.overwrites = sources.rules.overwrites;
        }
        key.tools = toolchains.iter().map(|toolchain| FileStamp::of(&toolchain.tool)).collect();
        Ok(Digest::of_key(&key))
    }

    fn toolchains_of(&self, selected: &SelectedProgram) -> Result<Vec<Toolchain>> {
        match selected {
            SelectedProgram::Builtin(_) | SelectedProgram::Command(_) => Ok(Vec::new()),
            SelectedProgram::Executable(path) => {
                Ok(executable(path, path, &self.toolchains)?.toolchains)
            }
            SelectedProgram::Script(script) => {
                let content = Data::Memory(script.content.clone());
                Ok(vec![find_interpreter(&script.name, &content, &self.toolchains)?.0])
            }
            SelectedProgram::Sources(sources) => {
                self.toolchains.of_language(&self.language_of(sources))
            }
        }
    }

    /// An interpreter needs a path, so a script that is in memory is written to the cache.
    fn store_script(&self, script: &ProgramFile) -> Result<Program> {
        let key = format!("script-{}", SelectedProgram::Script(script.clone()).digest()?);
        let name = script.name.to_string_lossy();
        let content = Data::Memory(script.content.clone());
        let entry = self.cache.store_file(CacheArea::Builds, &key, &name, &content)?;
        let program = executable(&entry.path().join(&*name), &script.name, &self.toolchains)?;
        Ok(Program { _cache_entries: vec![entry.into()], ..program })
    }

    /// Tries each of `SourceSet::attempts`. If all fail, the log is that of the first.
    fn build_sources(&self, sources: &SourceSet, context: BuildContext) -> Result<Build> {
        let mut first_log = None;
        for attempt in sources.attempts() {
            let tree = lay_out(sources, attempt)?;
            if let Some(log) = rejection(sources, &tree) {
                first_log.get_or_insert(log);
                continue;
            }
            let mut build = self.compile_in_any_dialect(sources, &tree, context)?;
            if build.program.is_none() {
                first_log.get_or_insert(build.compilation.log);
                continue;
            }
            if attempt == Need::Certain {
                let left_out = sources.files.iter().filter(|file| file.need == Need::Likely);
                let names: Vec<String> = left_out.map(|file| printable_path(&file.name)).collect();
                let note = format!("it builds only without {}\n", names.join(", "));
                build.compilation.log.insert_str(0, &note);
            }
            return Ok(build);
        }
        let omissions = sources.omissions.iter().take(3).map(|omission| format!("{omission}\n"));
        Ok(Build::failed(Some(&sources.language.id), omissions.chain(first_log).collect()))
    }

    /// Compiles with the problem's substitute for the language, if there is one, then with the
    /// language itself, and then with its other versions if the program allows that.
    fn compile_in_any_dialect(
        &self,
        sources: &SourceSet,
        tree: &SourceTree,
        context: BuildContext,
    ) -> Result<Build> {
        let compile = |language| self.builds.compile(&self.compiler(language)?, tree, context);
        if let Some(substitute) = self.substitute(sources) {
            // The substitute may only know an older version of the language.
            let build = compile(substitute.with_rules(&sources.rules))?;
            if build.program.is_some() {
                return Ok(build);
            }
        }
        let language = self.language_of(sources);
        let other_versions = language.other_versions();
        let build = compile(language)?;
        let passed_a_limit = build.compilation.log.contains(COMPILATION_STOPPED);
        if build.program.is_some() || !sources.tries_other_versions || passed_a_limit {
            return Ok(build);
        }
        for version in other_versions {
            // An older compiler may lack one of the versions, so an error here is not reported.
            match compile(version) {
                Ok(other) if other.program.is_some() => return Ok(other),
                _ => context.cancellation.check()?,
            }
        }
        Ok(build)
    }

    fn compiler(&self, language: Language) -> Result<Compiler> {
        Ok(Compiler { toolchains: self.toolchains.of_language(&language)?, language })
    }

    /// Returns the language of `sources` with the problem's rules applied.
    fn language_of(&self, sources: &SourceSet) -> Language {
        let mut language = sources.language.with_rules(&sources.rules);
        if sources.has_build_scripts {
            let installed = BUILD_SCRIPT_LANGUAGES.into_iter().filter(|id| self.is_installed(id));
            language.needs = installed.map(Into::into).collect();
        }
        language
    }

    /// Returns the language that the problem wants in place of that of `sources`, if it is
    /// installed and has the modules that the sources mention.
    fn substitute(&self, sources: &SourceSet) -> Option<&Language> {
        let (replaced_id, substitute_id) = sources.rules.substitute?;
        if sources.language.id != replaced_id || sources.is_language_explicit {
            return None;
        }
        let substitute = self.languages().ok()?.named(substitute_id).ok()?;
        let is_mentioned = |module: &String| {
            let in_text = |text: &[u8]| memchr::memmem::find(text, module.as_bytes()).is_some();
            let mut own = sources.files.iter().filter(|file| file.need <= Need::Likely);
            let mut included = sources.included_files().iter();
            own.any(|file| in_text(&file.content))
                || included.any(|(_, file)| in_text(&file.head(u64::MAX).unwrap_or_default()))
        };
        let is_usable =
            !substitute.lacks.iter().any(is_mentioned) && self.is_installed(substitute_id);
        is_usable.then_some(substitute)
    }
}

/// Returns why the problem does not accept these sources, as the text for a compile error.
fn rejection(sources: &SourceSet, tree: &SourceTree) -> Option<String> {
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
