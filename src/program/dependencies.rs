//! Asks a C or C++ compiler which files the sources use. It answers with rules for `make`.

use std::fs;
use std::path::{Path, PathBuf};

use super::compiler::Compiler;
use super::compiler_run::CompilerRun;
use super::context::BuildContext;
use super::library::without_dots;
use super::toolchain::FileStamp;
use crate::model::{Context, Digest, Result};
use crate::submission::SourceTree;

/// A compiler may write its rules to this file in its working folder while it compiles.
const RULES_FILE: &str = ".dependencies";
/// This file of a cache entry has a digest of the outside headers' stamps, and then their paths.
const OUTSIDE_HEADERS_FILE: &str = "outside-headers";

/// Returns the files that the compiled sources of `tree` include, whether they exist or not. The
/// list is empty for a language that has no `dependencies` command.
pub fn included_files(
    compiler: &Compiler,
    tree: &SourceTree,
    context: BuildContext,
) -> Result<Vec<PathBuf>> {
    let command = &compiler.language.dependencies;
    if command.is_empty() {
        return Ok(Vec::new());
    }
    let run = compiler.run(command, tree, None, context)?;
    // The first prerequisite of each rule is the source itself.
    let included = prerequisites(&run.log).into_iter().flat_map(|rule| rule.into_iter().skip(1));
    Ok(included.collect())
}

/// Returns those of the compiled sources that are to be given to the compiler. A source that
/// another one includes is compiled as a part of that one, and must not be compiled alone as well.
pub fn sources_to_compile(
    compiler: &Compiler,
    tree: &SourceTree,
    context: BuildContext,
) -> Result<Vec<PathBuf>> {
    let mut sources = tree.compiled.clone();
    if sources.len() > 1 {
        let included: Vec<PathBuf> = included_files(compiler, tree, context)?
            .iter()
            .map(|path| without_dots(path))
            .collect();
        sources.retain(|name| *name == tree.main || !included.contains(name));
    }
    Ok(sources)
}

/// Records in the cache entry at `entry` which headers from outside the submission a build used,
/// and returns them.
pub fn record_outside_headers(
    run: &CompilerRun,
    cache_root: &Path,
    entry: &Path,
) -> Result<Vec<PathBuf>> {
    let Some(rules) = run.read_text(RULES_FILE)? else { return Ok(Vec::new()) };
    let mut paths = prerequisites(&rules).concat();
    paths.retain(|path| path.is_absolute() && !path.starts_with(cache_root));
    paths.sort();
    paths.dedup();
    let mut lines = vec![stamp_of(paths.iter().map(PathBuf::as_path)).to_string()];
    lines.extend(paths.iter().map(|path| path.display().to_string()));
    fs::write(entry.join(OUTSIDE_HEADERS_FILE), lines.join("\n"))
        .or_system_error(|| "cannot write to the cache")?;
    Ok(paths)
}

/// If any outside header of the build at `entry` has changed, returns a digest of their state now.
pub fn changed_outside_headers(entry: &Path) -> Option<Digest> {
    let text = fs::read_to_string(entry.join(OUTSIDE_HEADERS_FILE)).ok()?;
    let mut lines = text.lines();
    let recorded = lines.next()?;
    Some(stamp_of(lines.map(Path::new))).filter(|current| current.to_string() != recorded)
}

/// Returns the paths of the outside headers of the build at `entry`.
pub fn outside_headers(entry: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(entry.join(OUTSIDE_HEADERS_FILE)).unwrap_or_default();
    text.lines().skip(1).map(PathBuf::from).collect()
}

/// Returns the digest of the outside headers as they were when the build at `entry` was made.
pub fn recorded_outside_headers(entry: &Path) -> Option<String> {
    let text = fs::read_to_string(entry.join(OUTSIDE_HEADERS_FILE)).ok()?;
    text.lines().next().map(String::from)
}

fn stamp_of<'a>(paths: impl Iterator<Item = &'a Path>) -> Digest {
    Digest::of_key(&paths.map(FileStamp::of).collect::<Vec<_>>())
}

/// Returns the prerequisites of each rule in `text`.
fn prerequisites(text: &str) -> Vec<Vec<PathBuf>> {
    // A file name cannot hold a zero byte, so that stands in for a space that is part of a name.
    let text =
        text.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let rules = text.lines().filter_map(|line| line.split_once(".o: "));
    let paths =
        |list: &str| list.split_whitespace().map(|name| name.replace('\0', " ").into()).collect();
    rules.map(|(_, list)| paths(list)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_may_span_lines_and_have_escaped_names() {
        let rules = prerequisites("a\\ b.o: a\\ b.c it's.h \\\n c\\#$$.h\nnoise\nd.o: d.c\n");
        let paths = |names: &[&str]| names.iter().map(PathBuf::from).collect::<Vec<_>>();
        assert_eq!(rules, [paths(&["a b.c", "it's.h", "c#$.h"]), paths(&["d.c"])]);
    }
}
