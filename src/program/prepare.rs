//! Work that a language does once for many compilations, such as precompiling a header.
//!
//! It is done from the language's own files, and submissions get the result read-only, so none
//! can leave anything in it for another.

use std::path::Path;
use std::sync::PoisonError;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::Builder;
use super::compile::{Job, as_files};
use super::headers::{directives, included};
use super::language::Preparation;
use super::workshop::Workshop;
use crate::model::{Event, Result};
use crate::storage::{CacheArea, CacheEntry};

const LONGEST: Duration = Duration::from_secs(120);
/// Among so many builds, a preparation is likely to pay from its first use.
const MANY_BUILDS: usize = 30;

impl Builder<'_> {
    pub fn expect_builds(&self, count: usize) {
        self.expects_many.store(count >= MANY_BUILDS, Ordering::Relaxed);
    }

    /// The prepared folder, if this compilation can use one and it is there or now worth making.
    pub(super) fn prepared(&self, job: Job) -> Result<Option<CacheEntry>> {
        let Some(preparation) =
            job.language.prepare.as_ref().filter(|preparation| serves(preparation, job))
        else {
            return Ok(None);
        };
        let key = format!("prepared-{}", &job.compiler_digest().finalize().to_hex()[..32]);
        if let Some(entry) = self.cache.find(CacheArea::Builds, &key)? {
            return Ok(Some(entry));
        }
        let at_use = if self.expects_many.load(Ordering::Relaxed) { 1 } else { preparation.at_use };
        // Each use leaves an empty entry, which counts them safely across processes.
        for earlier_use in 1..at_use {
            let mark = format!("{key}-use-{earlier_use}");
            if self.cache.find(CacheArea::Builds, &mark)?.is_none() {
                return self.cache.store(CacheArea::Builds, &mark, |_| Ok(())).map(|_| None);
            }
        }
        // To compile a header afresh is quicker than to wait for it.
        let _one_at_a_time = match self.preparing.try_lock() {
            Ok(turn) => turn,
            Err(_) if preparation.header.is_some() => return Ok(None),
            Err(_) => self.preparing.lock().unwrap_or_else(PoisonError::into_inner),
        };
        let fill = |folder: &Path| {
            let what = preparation
                .header
                .as_ref()
                .map_or_else(|| job.language.name.clone(), |header| format!("<{header}>"));
            (self.sink)(Event::Activity(format!(
                "preparing {what} once, to make later builds faster"
            )));
            let files = as_files(&preparation.files).collect();
            let workshop = Workshop::run(
                self.sandbox,
                &job.launch(&preparation.command, None),
                &files,
                LONGEST,
            )?;
            // A failure leaves the folder empty, which compilers cope with, and is not tried again.
            if workshop.succeeded { workshop.take_out(&["*/**".into()], folder) } else { Ok(()) }
        };
        self.cache.store(CacheArea::Builds, &key, fill).map(Some)
    }
}

/// A `#pragma` before the header changes the code that is made of it, so then it must be compiled
/// afresh.
fn serves(preparation: &Preparation, job: Job) -> bool {
    let Some(header) = &preparation.header else { return true };
    job.sources.compiled.iter().all(|name| {
        let source = String::from_utf8_lossy(&job.sources.files[name]);
        let mut before_any_pragma =
            directives(&source).take_while(|directive| !directive.starts_with("pragma"));
        before_any_pragma.any(|directive| included(directive) == Some(header))
    })
}
