//! Compiles sources once, into the cache.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::language::Language;
use super::sources::Sources;
use super::template::Placeholders;
use super::toolchain::Toolchain;
use super::workshop::Workshop;
use super::{Build, Builder, Program, Start, jvm};
use crate::model::{Context, Error, Event, Result, printable};
use crate::sandbox::LaunchSpec;
use crate::storage::{CacheArea, CacheEntry};

/// In a cache entry: what the program may read, and what the compiler said.
const KEPT: &str = "program";
const LOG: &str = "log";

const COMPILER_PROCESSES: u32 = 128;

enum Outcome {
    Compiled(CacheEntry),
    Failed { log: String, hit_a_limit: bool },
}

/// One compilation.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub language: &'a Language,
    pub toolchains: &'a [Toolchain],
    pub sources: &'a Sources,
    pub hidden: &'a [PathBuf],
}

impl Builder<'_> {
    pub(super) fn compile(
        &self,
        language: &Language,
        sources: &Sources,
        hidden: Vec<PathBuf>,
    ) -> Result<Build> {
        let toolchains = self.toolchains(language)?;
        let job = Job { language, toolchains: &toolchains, sources, hidden: &hidden };
        let rejected = |log| Ok(Build { language: Some(language.id.clone()), log, program: None });
        let entry = match self.outcome(job)? {
            Outcome::Compiled(entry) => entry,
            Outcome::Failed { log, hit_a_limit } => {
                if !hit_a_limit {
                    self.require_working_compiler(job)?;
                }
                let stray = |name: &PathBuf| {
                    let name = printable(name.as_os_str().as_encoded_bytes());
                    format!("{name} is left out: it is a link that leads outside, or to no file\n")
                };
                return rejected(sources.strays.iter().take(3).map(stray).chain([log]).collect());
            }
        };
        let log = fs::read_to_string(entry.path().join(LOG))
            .or_system_error(|| "cannot read the cache")?;
        let (mut placeholders, folder) = (job.placeholders(), entry.path().join(KEPT));
        if language.run.iter().any(|word| word.contains("{class}")) {
            let Some(class) = jvm::main_class(&folder, &sources.main) else {
                return rejected(log + "no class has a `main` method\n");
            };
            placeholders.set("class", class);
        }
        placeholders.set("build", &folder);
        let start = Start::Built {
            language: Arc::new(language.clone()),
            placeholders,
            _build: entry.into(),
        };
        let program = Program { start, toolchains, files: vec![folder], hidden };
        Ok(Build { language: Some(language.id.clone()), log, program: Some(program) })
    }

    pub(super) fn build_key(&self, language: &Language, sources: &Sources) -> Result<String> {
        let toolchains = &self.toolchains(language)?;
        Ok(Job { language, toolchains, sources, hidden: &[] }.key(self.sandbox.isolates()))
    }

    /// A compiler that cannot build anything must not give a contestant a compile error.
    fn require_working_compiler(&self, failed: Job) -> Result<()> {
        let language = failed.language;
        if language.hello.is_empty() {
            return Ok(());
        }
        match self
            .outcome(Job { sources: &Sources::from_text(&language.hello, language), ..failed })?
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

    fn outcome(&self, job: Job) -> Result<Outcome> {
        // What was built with no sandbox may have read files that a sandbox would hide.
        let key = job.key(self.sandbox.isolates());
        if let Some(entry) = self.cache.find(CacheArea::Builds, &key)? {
            return Ok(Outcome::Compiled(entry));
        }
        let prepared = self.prepared(job)?;
        (self.sink)(Event::Activity(format!("compiling {}", job.sources.main.display())));
        let launch = job.launch(&job.language.compile, prepared.as_ref().map(|entry| entry.path()));
        let own =
            job.sources.files.iter().map(|(name, content)| (name.as_path(), content.as_slice()));
        let files = as_files(&job.language.files).chain(own).collect();
        let workshop = Workshop::run(self.sandbox, &launch, &files, job.language.compile_time.0)?;
        if !workshop.succeeded {
            return Ok(Outcome::Failed { log: workshop.log, hit_a_limit: workshop.hit_a_limit });
        }
        let fill = |entry: &Path| {
            workshop.take_out(&job.language.keep, &entry.join(KEPT))?;
            fs::write(entry.join(LOG), &workshop.log)
                .or_system_error(|| "cannot write to the cache")
        };
        self.cache.store(CacheArea::Builds, &key, fill).map(Outcome::Compiled)
    }
}

pub(super) fn as_files(texts: &BTreeMap<String, String>) -> impl Iterator<Item = (&Path, &[u8])> {
    texts.iter().map(|(name, text)| (Path::new(name), text.as_bytes()))
}

impl Job<'_> {
    /// Stands for the compiler and all that it is told, but for the sources.
    pub fn compiler_digest(&self) -> blake3::Hasher {
        let Language { compile, extras, compile_environment, prepare, keep, files, .. } =
            self.language;
        let tools: Vec<String> = self.toolchains.iter().map(Toolchain::identity).collect();
        let version = env!("CARGO_PKG_VERSION");
        let mut hasher = blake3::Hasher::new();
        hasher.update(
            format!(
                "{:?}",
                (version, compile, extras, compile_environment, prepare, keep, files, tools)
            )
            .as_bytes(),
        );
        hasher
    }

    fn key(&self, isolated: bool) -> String {
        let mut hasher = self.compiler_digest();
        hasher.update(
            format!("{:?}", (isolated, &self.sources.main, &self.sources.compiled)).as_bytes(),
        );
        for (name, content) in &self.sources.files {
            hasher.update(format!("{name:?} {}", content.len()).as_bytes()).update(content);
        }
        hasher.finalize().to_hex()[..32].to_owned()
    }

    pub fn launch(&self, command: &[String], prepared: Option<&Path>) -> LaunchSpec {
        let mut placeholders = self.placeholders();
        placeholders.set("prepared", prepared.unwrap_or("not-prepared".as_ref()));
        let extras = self
            .language
            .extras
            .iter()
            .filter(|(program, _)| self.toolchains[0].bin().join(program).exists());
        placeholders
            .set_words("extras", extras.flat_map(|(_, words)| words).map(Into::into).collect());
        let mut launch =
            super::launch(placeholders.command(command), self.toolchains, prepared, self.hidden);
        launch.environment.extend(placeholders.variables(&self.language.compile_environment));
        LaunchSpec { processes: COMPILER_PROCESSES, is_compiler: true, ..launch }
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
        placeholders.set_words(
            "sources",
            self.sources.compiled.iter().map(|name| as_argument(name)).collect(),
        );
        placeholders.set("main", as_argument(main));
        placeholders.set("folder", Path::new(".").join(main.parent().unwrap_or(main)));
        placeholders
    }
}

/// A file name that no compiler takes for an option.
fn as_argument(name: &Path) -> OsString {
    let is_plain =
        name.as_os_str().as_encoded_bytes().first().is_some_and(|first| !b"-@+".contains(first));
    if is_plain { name.into() } else { Path::new(".").join(name).into() }
}
