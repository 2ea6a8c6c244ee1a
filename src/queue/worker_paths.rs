//! Removes a worker's own folders from the paths in a result. A compiler or a checker may print
//! such a path, which means nothing to a reader elsewhere and differs from worker to worker.

use std::path::Path;
use std::sync::Arc;

use regex_lite::Regex;

use crate::judge::Job;
use crate::model::{
    Compilation, Context, Diagnostic, Error, Event, Result, SubmissionResult, TestResult,
};

#[derive(Clone)]
pub struct WorkerPaths {
    /// What the paths start with. Few texts have these, and they are quicker to find than `pattern`.
    starts: [String; 2],
    pattern: Regex,
}

impl WorkerPaths {
    pub fn new(job: &Job) -> Result<Self> {
        Self::with_cache(job.cache().root()?)
    }

    fn with_cache(cache: &Path) -> Result<Self> {
        let scratch = std::path::absolute(std::env::temp_dir().join("ojudge-"))
            .or_system_error(|| "cannot find the temporary folder")?;
        let starts = [cache, &scratch].map(|path| path.display().to_string());
        let [cache, scratch] = starts.each_ref().map(|start| regex_lite::escape(start));
        let cache_entry = format!(r"{cache}/\w+/[\w.-]+(/program\b|/programs/\w+)?");
        let pattern = Regex::new(&format!(r"({cache_entry}|{scratch}\w+)/?"))
            .map_err(|error| Error::system(error.to_string()))?;
        Ok(Self { starts, pattern })
    }

    /// Returns the same job, whose listener gets each test's result without the folders.
    pub fn remove_from_events(&self, job: &Job) -> Job {
        let (paths, listener) = (self.clone(), job.events().clone());
        job.with_listener(Arc::new(move |mut event| {
            if let Event::TestFinished { result, .. } = &mut event {
                paths.remove_from_test(result);
            }
            listener(event);
        }))
    }

    pub fn remove_from_result(&self, result: &mut SubmissionResult) {
        self.remove_from(&mut result.grader_fault);
        self.remove_from_judged(&mut result.compilation, &mut result.tests);
    }

    pub fn remove_from_judged(&self, compilation: &mut Compilation, tests: &mut [TestResult]) {
        self.remove_from([&mut compilation.log]);
        for test in tests {
            self.remove_from_test(test);
        }
    }

    pub fn remove_from_error(&self, error: &mut Error) {
        if let Error::Invalid(cause) | Error::Fault(cause) | Error::System(cause) = error {
            // The location and the help may have paths too.
            let mut text = cause.to_string();
            self.remove_from([&mut text]);
            **cause = Diagnostic::new(text);
        }
    }

    /// The excerpts of the input and the output are left exactly as they were read and written.
    fn remove_from_test(&self, test: &mut TestResult) {
        self.remove_from([&mut test.message, &mut test.checker_output]);
        self.remove_from(&mut test.team_message);
        if let Some(failure) = &mut test.failure {
            self.remove_from(&mut failure.notes);
            self.remove_from(&mut failure.stderr.lines);
            self.remove_from(&mut failure.stderr.expanded);
        }
    }

    fn remove_from<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        for text in texts {
            if self.starts.iter().any(|start| text.contains(start)) {
                *text = self.pattern.replace_all(text, "").into_owned();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_loses_the_folders_and_stays_retryable() {
        let mut error = Error::system("cannot run /var/cache/builds/1f/program/a.sh")
            .help("see /var/cache/problems/v-2e/contents/3d");
        WorkerPaths::with_cache(Path::new("/var/cache")).unwrap().remove_from_error(&mut error);
        assert_eq!(error.to_string(), "cannot run a.sh; see contents/3d");
        assert!(error.is_retryable());
    }
}
