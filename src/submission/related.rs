//! Finds the sources and headers that go with a main file.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::program::Relevance;
use super::source_file::{PROJECT_FILES, SourceFile, SourceKind};
use crate::language::{Language, has_extension};

/// Returns the index of the source `main`, followed by the indexes of the sources that are
/// certainly or likely part of its program. `main_files` are all the files that could start a
/// program. They only join this one if it names them.
pub fn related_files(
    sources: &[SourceFile],
    main: usize,
    main_files: &[usize],
) -> Vec<(usize, Relevance)> {
    let SourceKind::Source(language) = sources[main].kind else {
        return vec![(main, Relevance::Certain)];
    };
    let main_folder = sources[main].folder();
    let mut collector = Collector { sources, language, members: vec![main] };
    // Of two copies of a file, the first that is offered is kept, so the latest comes first.
    let mut latest_first: Vec<usize> = (0..sources.len()).collect();
    latest_first.sort_by_key(|&index| Reverse(sources[index].recency()));

    for &index in &latest_first {
        let source = &sources[index];
        if PROJECT_FILES.contains(&source.name()) && main_folder.starts_with(source.folder()) {
            collector.add(index);
        }
    }
    collector.add_imports_from(0);
    let certain_count = collector.members.len();

    for index in latest_first.into_iter().filter(|index| !main_files.contains(index)) {
        let source = &sources[index];
        let is_below_main =
            source.problem == sources[main].problem && source.folder().starts_with(main_folder);
        if source.is_in(language) && (is_below_main || collector.may_be_linked(source)) {
            collector.add(index);
        }
    }
    collector.add_imports_from(certain_count);

    let relevance = |position: usize| {
        if position < certain_count { Relevance::Certain } else { Relevance::Likely }
    };
    let members = collector.members.into_iter().enumerate();
    members.map(|(position, index)| (index, relevance(position))).collect()
}

/// Returns whether `source` could be compiled together with another file that has a `main`.
pub fn can_join_program(source: &SourceFile, language: &Language) -> bool {
    let allows_several_mains = language.starts_from_one_file() || language.class_files;
    match source.kind {
        SourceKind::Support => has_extension(&source.file.name, &language.headers),
        _ => source.is_in(language) && (allows_several_mains || !source.has_main_function()),
    }
}

struct Collector<'a> {
    sources: &'a [SourceFile<'a>],
    language: &'a Language,
    /// The indexes of the sources that have been collected. The first is the main file.
    members: Vec<usize>,
}

impl Collector<'_> {
    fn add(&mut self, index: usize) {
        let source = &self.sources[index];
        let has_a_copy = self.members.iter().any(|&member| self.sources[member].is_copy_of(source));
        if !has_a_copy && !source.file.origin.is_named_for_author {
            self.members.push(index);
        }
    }

    /// Returns whether the linker may need `source` although no member names it. That is assumed
    /// if it is beside the main file, is in the same project, or includes one of the same headers.
    fn may_be_linked(&self, source: &SourceFile) -> bool {
        let main = &self.sources[self.members[0]];
        if self.language.starts_from_one_file()
            || source.has_main_function()
            || source.is_named_as_test()
            || source.problem.is_some_and(|problem| Some(problem) != main.problem)
        {
            return false;
        }
        let is_in_project = self.members.iter().map(|&index| &self.sources[index]).any(|member| {
            PROJECT_FILES.contains(&member.name()) && source.folder().starts_with(member.folder())
        });
        let mut imported =
            source.outline.imports.iter().flat_map(|path| self.resolve(source, path));
        let is_shared_header = |index: usize| {
            self.members.contains(&index) && matches!(self.sources[index].kind, SourceKind::Support)
        };
        source.folder() == main.folder() || is_in_project || imported.any(is_shared_header)
    }

    /// Adds the files that the members from position `start` onwards import, then the files that
    /// those import, and so on.
    fn add_imports_from(&mut self, start: usize) {
        let mut position = start;
        while let Some(&member) = self.members.get(position) {
            let importer = &self.sources[member];
            let mut imports = importer.outline.imports.clone();
            if self.language.class_files || self.language.is_source("a.cs".as_ref()) {
                // Java and C# can use a class of their own package without importing it.
                let class_names = self.sources.iter().map(SourceFile::base_name);
                let mentioned = class_names.filter(|name| importer.outline.words.contains(*name));
                imports.extend(mentioned.map(|name| vec![name.to_owned()]));
            }
            for import in &imports {
                for index in self.resolve(importer, import) {
                    self.add(index);
                }
            }
            position += 1;
        }
    }

    /// Returns the files that an import refers to. There is at most one for each extension, so
    /// that `util.h` brings `util.c` along. Of several, the best match wins, then the nearest to
    /// `importer`, then the latest.
    fn resolve(&self, importer: &SourceFile, import: &[String]) -> Vec<usize> {
        let language = self.language;
        let min_parts = if language.is_interpreted() { import.len().max(1) } else { 1 };
        // Headers are often included in the wrong letter case, which works on Windows.
        let ignore_case = !language.headers.is_empty();
        let mut matches = Vec::new();
        for (index, source) in self.sources.iter().enumerate() {
            let parts = source.matching_parts(import, ignore_case);
            if parts >= min_parts && can_join_program(source, language) {
                let quality = (parts, Reverse(importer.distance_to(source)), source.recency());
                matches.push((quality, index));
            }
        }
        matches.sort();
        let mut best_by_extension = BTreeMap::new();
        for (_, index) in matches {
            best_by_extension.insert(self.sources[index].file.name.extension(), index);
        }
        best_by_extension.into_values().collect()
    }
}
