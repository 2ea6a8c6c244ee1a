//! Work that a language does once for many compilations, such as precompiling a header.
//!
//! It uses only the language's own files and the user's library, and compilers and programs get the
//! result read-only. So no submission can leave anything there for another.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use parking_lot::Mutex;

use super::compiler::Compiler;
use super::compiler_run::{CompilerRun, text_files};
use super::context::BuildContext;
use super::dependencies::{changed_outside_headers, record_outside_headers};
use super::library::{Library, ShownLibrary, changed_overrides, record_overrides};
use super::notes::PostponedWork;
use crate::model::{Activity, Context, Digest, Event, Result};
use crate::storage::{Cache, CacheArea, CacheEntry, create_file};
use crate::submission::{SourceTree, directives, included_name};

const CPU_LIMIT: Duration = Duration::from_secs(120);
/// An empty file that is in the cache entry if the work has succeeded.
const SUCCESS_MARKER: &str = ".succeeded";

#[derive(Default)]
pub struct Precompiler {
    /// The cache keys of the work that is being done now.
    in_progress: Mutex<HashSet<String>>,
}

impl Precompiler {
    /// Returns the folder of precompiled files for compiling `tree`. It returns `None` if `tree`
    /// cannot use them, if they are not yet worth making, or if another build is making them.
    pub fn folder_for(
        &self,
        compiler: &Compiler,
        tree: &SourceTree,
        cache: &Cache,
        context: BuildContext,
    ) -> Result<Option<CacheEntry>> {
        let Some(work) = &compiler.language.prepare else { return Ok(None) };
        let no_library = Library::default();
        let library = context.library.map_or(&no_library, |library| &**library);
        let mut header = None;
        let mut shown = ShownLibrary::default();
        if let Some(headers) = &work.header {
            let Some(usable) = headers.0.iter().find(|header| can_use(header, tree, library))
            else {
                return Ok(None);
            };
            let Some(needed) = library.for_precompiling(usable) else { return Ok(None) };
            header = Some(usable.as_str());
            shown = needed;
        }
        // The system's header is precompiled without the library, so that one copy serves them all.
        let used_library = if shown.digest.is_some() { library } else { &no_library };
        let compiler = &compiler.with_library(shown);
        let is_usable = |entry: &CacheEntry| {
            has_results(entry) && changed_overrides(library, entry.path()).is_none()
        };
        let mut key = cache_key(compiler, header);
        while let Some(entry) = cache.find(CacheArea::Builds, &key)? {
            match changed_outside_headers(entry.path()) {
                Some(state) => key = format!("prepared-{}", Digest::of_key(&(key, state))),
                None => return Ok(Some(entry).filter(is_usable)),
            }
        }
        if !context.expects_many_builds && !count_use(&key, work.at_use, cache)? {
            return Ok(None);
        }
        if let Some(notes) = context.notes {
            notes.postpone(postponed_work(compiler, tree, context));
            return Ok(None);
        }
        // Compiling without the files takes no longer than waiting for them.
        if !self.in_progress.lock().insert(key.clone()) {
            return Ok(None);
        }
        let fill = |folder: &Path| {
            let what = match header {
                Some(header) => format!("<{header}>"),
                None => compiler.language.name.clone(),
            };
            (context.events)(Event::ActivityStarted { activity: Activity::Precompiling { what } });
            let work = work.for_header(header.unwrap_or_default());
            let launch = compiler.launch(&work.command, tree, None, context.unreadable);
            let run = CompilerRun::run(&launch, &text_files(&work.files), CPU_LIMIT, context)?;
            // After a failure the entry stays empty. Compilers work without its files, and the
            // slow attempt is not repeated for every build.
            if run.succeeded {
                run.copy_results(&["**".into()], folder)?;
                if header.is_some() {
                    let headers = record_outside_headers(&run, cache.root()?, folder)?;
                    record_overrides(used_library, &headers, None, folder)?;
                }
                create_file(&folder.join(SUCCESS_MARKER), &"".into())
                    .or_system_error(|| "cannot write to the cache")?;
            }
            Ok(())
        };
        let stored = cache.store(CacheArea::Builds, &key, fill);
        self.in_progress.lock().remove(&key);
        match stored {
            // The machine may lack room for this work, and still have enough to compile without it.
            Err(error) if error.is_retryable() => Ok(None),
            stored => Ok(Some(stored?).filter(is_usable)),
        }
    }
}

/// Returns what `folder_for` needs to do the precompilation for `tree` at a later time.
pub fn postponed_work(
    compiler: &Compiler,
    tree: &SourceTree,
    context: BuildContext,
) -> PostponedWork {
    PostponedWork {
        language: compiler.language.clone(),
        toolchains: compiler.toolchains.clone(),
        tree: tree.clone(),
        unreadable: context.unreadable.into(),
        library: context.library.cloned(),
    }
}

/// For work that is not tied to a header, returns its folder if it has been done and has succeeded.
pub fn find_precompiled(compiler: &Compiler, cache: &Cache) -> Result<Option<CacheEntry>> {
    Ok(cache.find(CacheArea::Builds, &cache_key(compiler, None))?.filter(has_results))
}

fn cache_key(compiler: &Compiler, header: Option<&str>) -> String {
    format!("prepared-{}", Digest::of_key(&(compiler.digest(), header, compiler.library.digest)))
}

fn has_results(entry: &CacheEntry) -> bool {
    entry.path().join(SUCCESS_MARKER).exists()
}

/// Counts one more compilation that could have used the precompiled files, and returns whether
/// there have now been `threshold` of them. Each is recorded as an empty cache entry, which works
/// across processes.
fn count_use(key: &str, threshold: u32, cache: &Cache) -> Result<bool> {
    for number in 1..threshold {
        let marker = format!("{key}-use-{number}");
        if cache.find(CacheArea::Builds, &marker)?.is_none() {
            cache.store(CacheArea::Builds, &marker, |_| Ok(()))?;
            return Ok(false);
        }
    }
    Ok(true)
}

/// A precompiled header is only used if it is the first header that every source includes, because
/// the compiler would ignore it otherwise. No `#pragma` may come before it either, as a pragma such as
/// `GCC optimize` changes the code that is generated for the header.
fn can_use(header: &str, tree: &SourceTree, library: &Library) -> bool {
    if let Some(file) = library.first_forced_file() {
        return file == Path::new(header);
    }
    tree.compiled.iter().all(|name| {
        let source = String::from_utf8_lossy(&tree.files[name]);
        let mut before_pragma = directives(&source).take_while(|line| !line.starts_with("pragma"));
        before_pragma.find_map(included_name) == Some(header)
    })
}
