//! Compiles sources under limits, once, into the cache.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use globset::{Glob, GlobSet};

use super::language::Language;
use super::sources::Sources;
use super::template::Placeholders;
use super::toolchain::Toolchain;
use super::{Build, Builder, Program, Start, base_environment};
use crate::model::units::{GIB, KIB, MIB, show_duration, show_size};
use crate::model::{Context, Data, Error, Event, Result, printable_lines};
use crate::sandbox::{Bound, Bounds, Ending, Launch, Request};
use crate::storage::{Entry, Shelf, create_file};

const BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(30),
    wall: Duration::from_secs(60),
    memory: 2 * GIB,
    output: 16 * MIB,
    scratch: 512 * MIB,
};
const LONGEST_LOG: u64 = 32 * KIB;

/// In a cache entry: what the program may read, and what the compiler said.
const KEPT: &str = "program";
const LOG: &str = "log";

enum Outcome {
    Compiled(Entry),
    Failed { log: String, hit_a_limit: bool },
}

/// One compilation.
struct Job<'a> {
    language: &'a Language,
    toolchains: &'a [Toolchain],
    sources: &'a Sources,
}

impl Builder<'_> {
    pub(super) fn compile(&self, language: &Language, sources: &Sources) -> Result<Build> {
        let toolchains = self.toolchains(language)?;
        let job = Job { language, toolchains: &toolchains, sources };
        let (log, program) = match self.outcome(&job)? {
            Outcome::Compiled(entry) => {
                let log = fs::read_to_string(entry.path().join(LOG))
                    .or_fault(|| "cannot read the cache")?;
                let mut placeholders = job.placeholders();
                placeholders.set("build", entry.path().join(KEPT));
                let start = Start::Built {
                    language: Arc::new(language.clone()),
                    placeholders,
                    _build: entry.into(),
                };
                (log, Some(Program { start, toolchains }))
            }
            Outcome::Failed { log, hit_a_limit } => {
                if !hit_a_limit {
                    self.require_working_compiler(&job)?;
                }
                (log, None)
            }
        };
        Ok(Build { language: Some(language.id.clone()), log, program })
    }

    /// A compiler that cannot build anything must not give a contestant a compile error.
    fn require_working_compiler(&self, failed: &Job) -> Result<()> {
        let language = failed.language;
        if language.hello.is_empty() {
            return Ok(());
        }
        match self
            .outcome(&Job { sources: &Sources::from_text(&language.hello, language), ..*failed })?
        {
            Outcome::Compiled(_) => Ok(()),
            Outcome::Failed { log, .. } => {
                let said: Vec<&str> = log.lines().take(8).collect();
                let tool = failed.toolchains[0].tool.display();
                let message =
                    format!("{tool} cannot build even a hello-world program:\n{}", said.join("\n"));
                Err(Error::fault(message)
                    .help("repair the toolchain, or its entry in languages.yaml"))
            }
        }
    }

    fn outcome(&self, job: &Job) -> Result<Outcome> {
        let key = job.key();
        if let Some(entry) = self.cache.find(Shelf::Builds, &key)? {
            return Ok(Outcome::Compiled(entry));
        }
        (self.sink)(Event::Activity(format!("compiling {}", job.sources.main.display())));
        let command = job.placeholders().command(&job.language.compile);
        let compiles = !command.is_empty();
        let mut session = self
            .sandbox
            .open(&Launch { command, environment: base_environment(job.toolchains) })?;
        let folder = session.scratch()?;
        job.lay_out(&folder).or_fault(|| "cannot copy the sources for the compiler")?;
        let mut log = String::new();
        if compiles {
            let request = Request { merge_stderr: true, ..Request::new(BOUNDS) };
            let (measured, printed) = session.run(request, &"".into())?.finish()?;
            log = capped_log(&printed)?;
            let limit = measured.stopped_by.or(measured.overflowed);
            log.extend(limit.map(|limit| {
                format!("compilation stopped: it passed the limit of {}\n", describe(limit))
            }));
            if limit.is_some() || measured.ending != Ending::Exited(0) {
                return Ok(Outcome::Failed { log, hit_a_limit: limit.is_some() });
            }
        }
        let patterns = job.patterns_to_keep()?;
        let fill = |entry: &Path| {
            copy_matching(&folder, &patterns, &entry.join(KEPT))
                .and_then(|()| fs::write(entry.join(LOG), log))
                .or_fault(|| "cannot store the compiled program")
        };
        self.cache.store(Shelf::Builds, &key, fill).map(Outcome::Compiled)
    }
}

impl Job<'_> {
    fn key(&self) -> String {
        let Language { compile, keep, files, extensions, .. } = self.language;
        let tools: Vec<String> = self.toolchains.iter().map(Toolchain::identity).collect();
        let version = env!("CARGO_PKG_VERSION");
        let mut hasher = blake3::Hasher::new();
        hasher.update(
            format!("{:?}", (version, compile, keep, files, extensions, tools, &self.sources.main))
                .as_bytes(),
        );
        for (name, content) in &self.sources.files {
            hasher.update(format!("{name:?} {}", content.len()).as_bytes()).update(content);
        }
        hasher.finalize().to_hex()[..32].to_owned()
    }

    fn placeholders(&self) -> Placeholders {
        let mut placeholders = Placeholders::default();
        let qualifiers = std::iter::once(String::new())
            .chain(self.language.needs.iter().map(|id| format!("{id}.")));
        for (qualifier, toolchain) in qualifiers.zip(self.toolchains) {
            placeholders.set(&format!("{qualifier}tool"), &toolchain.tool);
            placeholders.set(&format!("{qualifier}bin"), toolchain.bin());
        }
        let main = &self.sources.main;
        let sources =
            self.sources.files.keys().filter(|name| *name == main || self.language.is_source(name));
        placeholders.set_words("sources", sources.map(|name| as_argument(name)).collect());
        placeholders.set("main", as_argument(main));
        placeholders.set("folder", Path::new(".").join(main.parent().unwrap_or(main)));
        placeholders
    }

    fn lay_out(&self, folder: &Path) -> io::Result<()> {
        let added =
            self.language.files.iter().map(|(name, text)| (Path::new(name), text.as_bytes()));
        let own =
            self.sources.files.iter().map(|(name, content)| (name.as_path(), content.as_slice()));
        own.chain(added).try_for_each(|(name, content)| {
            create_file(&folder.join(name), &content.to_vec().into())
        })
    }

    fn patterns_to_keep(&self) -> Result<GlobSet> {
        let globs: Result<Vec<Glob>, _> =
            self.language.keep.iter().map(|pattern| Glob::new(pattern)).collect();
        globs
            .and_then(GlobSet::new)
            .map_err(|error| Error::invalid(format!("`keep` of {}: {error}", self.language.id)))
    }
}

/// A file name that no compiler takes for an option.
fn as_argument(name: &Path) -> OsString {
    let is_plain =
        name.as_os_str().as_encoded_bytes().first().is_some_and(|first| !b"-@+".contains(first));
    if is_plain { name.into() } else { Path::new(".").join(name).into() }
}

/// Only regular files: a link that a compiler left could lead anywhere.
fn copy_matching(folder: &Path, patterns: &GlobSet, target: &Path) -> io::Result<()> {
    fs::create_dir_all(target)?;
    for entry in walkdir::WalkDir::new(folder).min_depth(1) {
        let entry = entry?;
        let name: PathBuf = entry.path().strip_prefix(folder).map_err(io::Error::other)?.into();
        if entry.file_type().is_file() && patterns.is_match(&name) {
            create_file(&target.join(&name), &Data::File { path: entry.into_path(), text: false })?;
            fs::set_permissions(target.join(name), Permissions::from_mode(0o555))?;
        }
    }
    Ok(())
}

fn capped_log(printed: &Data) -> Result<String> {
    let mut log = printable_lines(
        &printed.head(LONGEST_LOG).or_fault(|| "cannot read the compiler's messages")?,
    );
    if printed.size() > LONGEST_LOG {
        log.push_str(&format!("(the messages are cut here, after {})\n", show_size(LONGEST_LOG)));
    }
    Ok(log)
}

fn describe(limit: Bound) -> String {
    match limit {
        Bound::Cpu => format!("{} of CPU time", show_duration(BOUNDS.cpu)),
        Bound::Wall => format!("{} of wall time", show_duration(BOUNDS.wall)),
        Bound::Memory => format!("{} of memory", show_size(BOUNDS.memory)),
        Bound::Output => format!("{} of messages", show_size(BOUNDS.output)),
        Bound::Scratch => format!("{} of files", show_size(BOUNDS.scratch)),
    }
}
