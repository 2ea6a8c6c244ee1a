//! Finds out what a program is built from in the end, for those who must build it elsewhere.

use std::cell::RefCell;

use super::builder::Builder;
use super::context::BuildContext;
use super::dependencies::sources_to_compile;
use crate::language::Language;
use crate::model::{Limits, Result};
use crate::submission::{SourceSet, SourceTree};

/// The attempt at compiling a program that succeeded.
pub struct Recipe {
    /// The language, with the version and the flags that were used.
    pub language: Language,
    pub tree: SourceTree,
    /// The class that starts the program, in a language that has one.
    pub class: Option<String>,
}

impl Builder {
    /// Builds the sources, or finds their build in the cache. The inner error is the start of the
    /// compiler's messages, if they do not compile.
    pub fn find_recipe(
        &self,
        sources: &SourceSet,
        context: BuildContext,
    ) -> Result<Result<Recipe, String>> {
        let unreadable = self.unreadable_folders(context, sources.parent_folder.as_deref());
        let library = self.library_of(sources, &unreadable);
        let context = BuildContext { unreadable: &unreadable, library: Some(&library), ..context };
        let last_attempt = RefCell::new(None);
        let compile = |language: Language, tree: &SourceTree, version| {
            last_attempt.replace(Some((language.clone(), tree.clone())));
            self.compile_tree(language, tree, version, context)
        };
        let build = self.build_sources(sources, &compile, context)?;
        let Some((program, (language, mut tree))) = build.program.zip(last_attempt.take()) else {
            return Ok(Err(build.compilation.log_excerpt()));
        };
        let (compiler, _) = self.compiler_for(language.clone(), &tree, context)?;
        tree.compiled = sources_to_compile(&compiler, &tree, context)?;
        let mut class = None;
        if language.starts_from_a_class() {
            let command = program.launch(&Limits::default(), 0).command;
            class = command.last().map(|word| word.to_string_lossy().into_owned());
        }
        Ok(Ok(Recipe { language, tree, class }))
    }
}
