//! Judges a submission of the API on a worker.
//!
//! The result is that of `ojudge run --language`, on the one file or on a folder of the files. They
//! are only ever in memory, so no include, link or name in them can lead to a file of the worker.

use serde::{Deserialize, Serialize};

use super::blobs::{self, StoredFile};
use super::context::TaskContext;
use super::outcome_size::limit_details;
use super::problems::require_intact;
use super::worker_paths::WorkerPaths;
use crate::judge::{
    CompiledSubmission, Job, JudgeOptions, PreparedProblem, compile_selection, judge_compiled,
    problem_names, require_decided, submission_fingerprint,
};
use crate::language::Language;
use crate::model::{Digest, Error, Result, SubmissionResult};
use crate::program::Build;
use crate::submission::{Choice, SubmittedFile, select_from_files};

/// The outcome is kept for good, and every request for the result reads all of it.
const MAX_DETAIL_BYTES: usize = 1 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct SubmissionTask {
    pub problem_version: Digest,
    /// The id of the language.
    pub language: String,
    pub files: Vec<StoredFile>,
    pub samples_only: bool,
}

pub fn run(context: &TaskContext, task: &SubmissionTask) -> Result<SubmissionResult> {
    let TaskContext { job, database, runtime, problems, unreadable, .. } = *context;
    let worker_paths = WorkerPaths::new(job)?;
    // A worker lives long, so precompiling pays from its first build.
    let job = &worker_paths.remove_from_events(job).expecting_builds(usize::MAX);
    let language = job.languages()?.named(&task.language).map_err(|_| {
        Error::system(format!("this worker does not know the language `{}`", task.language))
    })?;
    let mut files = Vec::new();
    for file in &task.files {
        let content = runtime.block_on(blobs::get(database, file.digest))?;
        files.push(SubmittedFile::new(file.name.clone().into(), content.into()));
    }
    let problem = problems.get(job, database, runtime, unreadable, task.problem_version)?;

    let result = if task.samples_only {
        problem_for_sample_run(&problem).and_then(|samples| judge(job, &samples, files, language))
    } else {
        judge(job, &problem, files, language)
    };
    job.cancellation().check()?;
    require_intact(&problem)?;
    let mut result = result?;
    result.drop_most_hidden_details();
    worker_paths.remove_from_result(&mut result);
    limit_details(&mut result.tests, MAX_DETAIL_BYTES);
    Ok(result)
}

fn problem_for_sample_run(problem: &PreparedProblem) -> Result<PreparedProblem> {
    let samples: Vec<_> = problem.tests().iter().filter(|test| test.sample).cloned().collect();
    if samples.is_empty() {
        return Err(Error::fault(format!("{} has no samples", problem.definition().id)));
    }
    Ok(problem.with_remaining_tests(samples))
}

fn judge(
    job: &Job,
    problem: &PreparedProblem,
    files: Vec<SubmittedFile>,
    language: &Language,
) -> Result<SubmissionResult> {
    let name = match &files[..] {
        [only] => only.display_name.clone(),
        _ => "submission".to_owned(),
    };
    let compiled = match compile(job, problem, &name, files, language)? {
        Ok(compiled) => compiled,
        Err(refusal) => {
            let build = Build::failed(Some(&language.id), format!("{refusal}\n"));
            CompiledSubmission { name, digest: None, choice: Choice::FIRST, selected: None, build }
        }
    };
    judge_compiled(job, problem, &compiled, JudgeOptions::default())
}

/// The inner error says why the files make no program, which is their author's fault. The outer one
/// is a fault of the problem or of the machine.
fn compile(
    job: &Job,
    problem: &PreparedProblem,
    name: &str,
    files: Vec<SubmittedFile>,
    language: &Language,
) -> Result<Result<CompiledSubmission, String>> {
    let definition = problem.definition();
    let rules = definition.build_rules.clone();
    let names = problem_names(definition);
    let selection = match select_from_files(files, language, rules, &names, job.languages()?) {
        Err(Error::Invalid(refusal)) => return Ok(Err(refusal.to_string())),
        selection => selection?,
    };
    if let Some(refusal) = submission_fingerprint(job, problem, &selection)?.refusal {
        return Ok(Err(refusal));
    }
    let mut compiled = compile_selection(job, problem, name, &selection)?;
    if let Err(undecided) = require_decided(&"the submission", &selection, &compiled) {
        return Ok(Err(undecided.to_string()));
    }
    // `run` shows this as a warning, and a contestant sees only the result.
    if let Some(doubt) = selection.doubt(compiled.choice) {
        compiled.build.compilation.log.insert_str(0, &format!("{doubt}\n"));
    }
    Ok(Ok(compiled))
}
