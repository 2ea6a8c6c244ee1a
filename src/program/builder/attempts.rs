//! Tries to compile a program with fewer or more of its files, and in other versions of its language.

use std::path::PathBuf;

use super::{Builder, Version, add_hints, rejection};
use crate::language::Language;
use crate::model::{Result, printable_path};
use crate::program::compiler_run::COMPILATION_STOPPED;
use crate::program::context::BuildContext;
use crate::program::dependencies::included_files;
use crate::program::library::{missing_header_hint, require_no_refused_header};
use crate::program::runnable::Build;
use crate::submission::{Relevance, SourceSet, SourceTree, lay_out, with_headers};

/// Compiles one tree of sources. Function tests add their own code at this step.
type Compile<'a> = &'a dyn Fn(Language, &SourceTree, Version) -> Result<Build>;

impl Builder {
    /// Builds the sources, and adds what is known that could explain a failure.
    pub(in crate::program) fn build_sources(
        &self,
        sources: &SourceSet,
        compile: Compile,
        context: BuildContext,
    ) -> Result<Build> {
        let mut build = self.try_sets_of_sources(sources, compile, context)?;
        if build.program.is_none()
            && let Some(library) = context.library
        {
            require_no_refused_header(&build.compilation.log, library)?;
            if library.is_for_user() {
                let hint = missing_header_hint(&build.compilation.log, library);
                build.compilation.log.extend(hint);
            }
        }
        add_hints(&mut build, sources);
        Ok(build)
    }

    /// Tries each of `SourceSet::attempts`. If all fail, the log is that of the first.
    fn try_sets_of_sources(
        &self,
        sources: &SourceSet,
        compile: Compile,
        context: BuildContext,
    ) -> Result<Build> {
        let mut first_log = None;
        let mut failed_trees = Vec::new();
        for attempt in sources.attempts() {
            let tree = lay_out(sources, attempt)?;
            if let Some(log) = rejection(sources, &tree) {
                first_log.get_or_insert(log);
                continue;
            }
            let build = self.compile_as_usual(sources, &tree, compile)?;
            if build.program.is_some() {
                return Ok(with_note_of_omissions(build, sources, attempt));
            }
            if !build.compilation.log.contains(COMPILATION_STOPPED) {
                failed_trees.push((attempt, tree));
            }
            first_log.get_or_insert(build.compilation.log);
        }
        if let Some((_, tree)) = failed_trees.first().filter(|_| sources.single_file.is_some()) {
            let wanted = self.wanted_headers(sources, tree, context)?;
            if let Some((notes, folder)) = context.notes.zip(sources.parent_folder.as_ref()) {
                notes.add_headers(wanted.iter().map(|name| folder.join(name)));
            }
            if let Some(extended) = with_headers(sources, wanted)? {
                return self.try_sets_of_sources(&extended, compile, context);
            }
        }
        for (attempt, tree) in failed_trees {
            if let Some(build) = self.compile_in_other_versions(sources, &tree, compile)? {
                return Ok(with_note_of_omissions(build, sources, attempt));
            }
        }
        let omissions = sources.omissions.iter().take(3).map(|omission| format!("{omission}\n"));
        Ok(Build::failed(Some(&sources.language.id), omissions.chain(first_log).collect()))
    }

    /// Returns a program of one source with the headers that `build` would add if it did not compile.
    #[cfg(feature = "server")]
    pub fn with_requested_headers(
        &self,
        mut sources: SourceSet,
        context: BuildContext,
    ) -> Result<SourceSet> {
        let unreadable = self.unreadable_folders(context, sources.parent_folder.as_deref());
        let library = self.library_of(&sources, &unreadable);
        let context = BuildContext { unreadable: &unreadable, library: Some(&library), ..context };
        loop {
            let tree = lay_out(&sources, Relevance::Likely)?;
            match with_headers(&sources, self.wanted_headers(&sources, &tree, context)?)? {
                Some(extended) => sources = extended,
                None => return Ok(sources),
            }
        }
    }

    /// Asks the compiler which headers `tree` includes, apart from those that it reads in the library.
    fn wanted_headers(
        &self,
        sources: &SourceSet,
        tree: &SourceTree,
        context: BuildContext,
    ) -> Result<Vec<PathBuf>> {
        let (compiler, tree) = self.compiler_for(self.language_of(sources), tree, context)?;
        let mut wanted = included_files(&compiler, &tree, context)?;
        wanted
            .retain(|path| !compiler.library.readable.iter().any(|shown| path.starts_with(shown)));
        Ok(wanted)
    }

    /// Compiles with the problem's substitute for the language, if there is one, and then with the
    /// language itself.
    fn compile_as_usual(
        &self,
        sources: &SourceSet,
        tree: &SourceTree,
        compile: Compile,
    ) -> Result<Build> {
        let version =
            if sources.rules.are_flags_submitted { Version::Other } else { Version::Usual };
        let compile = |language| compile(language, tree, version);
        if let Some(substitute) = self.substitute(sources) {
            // The substitute may only know an older version of the language.
            let mut build = compile(substitute.with_rules(&sources.rules))?;
            if let Some(program) = &mut build.program {
                let Language { id, name, .. } = &sources.language;
                program.crash_hint = Some(format!(
                    "the package runs {name} as {}, which may lack newer functions; try --language {id}",
                    substitute.name
                ));
                return Ok(build);
            }
        }
        compile(self.language_of(sources))
    }

    /// Returns the first build that succeeds in another version of the language.
    fn compile_in_other_versions(
        &self,
        sources: &SourceSet,
        tree: &SourceTree,
        compile: Compile,
    ) -> Result<Option<Build>> {
        let language = self.language_of(sources);
        for (version, other) in language.other_versions() {
            let mut build = compile(other, tree, Version::Other)?;
            if build.program.is_some() {
                let note = format!(
                    "it does not build with {}, so it was built with {version}",
                    language.versions[0]
                );
                build.compilation.log.insert_str(0, &format!("{note}\n"));
                build.note = Some(note);
                return Ok(Some(build));
            }
        }
        Ok(None)
    }
}

fn with_note_of_omissions(mut build: Build, sources: &SourceSet, attempt: Relevance) -> Build {
    if attempt == Relevance::Certain {
        let left_out = sources.files.iter().filter(|file| file.relevance == Relevance::Likely);
        let names: Vec<String> = left_out.map(|file| printable_path(&file.name)).collect();
        build
            .compilation
            .log
            .insert_str(0, &format!("it builds only without {}\n", names.join(", ")));
    }
    build
}
