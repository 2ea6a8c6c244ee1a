//! Judges one student's submission to one problem on a worker.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::sent_selection::SentSelection;
use crate::judge::portable_keys::toolchains_for;
use crate::judge::{Job, PreparedProblem, with_only_samples};
use crate::language::shared_definition::LanguageKeys;
use crate::model::{Compilation, Digest, Error, Result, TestResult, Verdict};
use crate::queue::context::TaskContext;
use crate::queue::outcome_size::limit_details;
use crate::queue::problems::require_intact;
use crate::queue::worker_paths::WorkerPaths;
use crate::submission::{Choice, ChoiceBasis};
use crate::workflow::grade::backend::{EarlierResults, JudgedSubmission, Provenance};
use crate::workflow::grade::local_backend::judge_selection;

/// This is more than a submission of the API gets, because a reply stays in the database only briefly.
const MAX_DETAIL_BYTES: usize = 16 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct GradingTask {
    pub(super) problem_version: Digest,
    pub(super) samples_only: bool,
    pub(super) selection: SentSelection,
    /// How the grading machine defines the languages that this task needs, by their ids.
    #[serde(default)]
    pub(super) languages: BTreeMap<String, LanguageKeys>,
    pub(super) earlier: EarlierResults,
}

/// The grading machine works out the score from this, as it does from a stored result.
#[derive(Clone, Serialize, Deserialize)]
pub struct GradingReply {
    /// The index of the candidate that was judged.
    candidate: usize,
    choice_basis: ChoiceBasis,
    pub compilation: Compilation,
    pub tests: Vec<TestResult>,
    pub(super) provenance: Provenance,
}

impl GradingReply {
    pub fn has_judge_error(&self) -> bool {
        self.tests.iter().any(|test| test.verdict == Verdict::JudgeError)
    }
}

impl From<GradingReply> for JudgedSubmission {
    fn from(reply: GradingReply) -> Self {
        Self {
            choice: Choice { index: reply.candidate, basis: reply.choice_basis },
            compilation: reply.compilation,
            tests: reply.tests,
            provenance: Some(reply.provenance),
        }
    }
}

pub fn run(context: &TaskContext, task: &GradingTask) -> Result<GradingReply> {
    let TaskContext { database, runtime, problems, unreadable, .. } = context;
    // Nobody watches the single tests, so they are not reported to the database.
    let job = &context.job.without_progress();
    require_same_languages(job, task)?;
    let whole = problems.get(job, database, runtime, unreadable, task.problem_version)?;
    let samples = task.samples_only.then(|| with_only_samples(&whole));
    let reply = judge(job, samples.as_ref().unwrap_or(&whole), task);
    job.cancellation().check()?;
    require_intact(&whole)?;
    let mut reply = reply?;
    WorkerPaths::new(job)?.remove_from_judged(&mut reply.compilation, &mut reply.tests);
    limit_details(&mut reply.tests, MAX_DETAIL_BYTES);
    Ok(reply)
}

fn require_same_languages(job: &Job, task: &GradingTask) -> Result<()> {
    let refuse = |message: String| {
        Error::system(message)
            .help("give the worker the same release and languages.yaml as the grading machine")
    };
    for (id, keys) in &task.languages {
        let Ok(language) = job.languages()?.named(id) else {
            return Err(refuse(format!("the worker does not know the language `{id}`")));
        };
        let differences = language.differences_from(keys).join("`, `");
        if !differences.is_empty() {
            return Err(refuse(format!(
                "the language `{id}` is defined differently on the worker, in `{differences}`"
            )));
        }
    }
    Ok(())
}

fn judge(job: &Job, problem: &PreparedProblem, task: &GradingTask) -> Result<GradingReply> {
    let selection =
        task.selection.to_selection(&problem.definition().build_rules, job.languages()?)?;
    // If a toolchain is replaced during the judging, the result counts as one of the old toolchain.
    let toolchains = toolchains_for(job, problem, &selection)?;
    let judged = judge_selection(job, problem, &selection, &task.earlier)?;
    Ok(GradingReply {
        candidate: judged.choice.index,
        choice_basis: judged.choice.basis,
        compilation: judged.compilation,
        tests: judged.tests,
        provenance: Provenance { sandbox: job.sandbox_level()?.name().into(), toolchains },
    })
}
