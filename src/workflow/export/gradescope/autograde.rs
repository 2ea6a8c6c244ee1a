//! Grades the one submission that Gradescope hands to an autograder. It is graded as a class of one,
//! so the program is chosen from its files exactly as in `grade`.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::Path;

use parking_lot::Mutex;
use walkdir::WalkDir;

use crate::judge::Job;
use crate::model::{Context, Error, Result};
use crate::problem::Problem;
use crate::sandbox::SandboxLevel;
use crate::workflow::grade::local_backend::LocalBackend;
use crate::workflow::grade::{Class, ClassProblem, GradingConfig, StudentReport, grade};

/// The name of the student's folder, with which the paths in the report start.
const STUDENT: &str = "submission";

/// Grades the files in the folder `submission`. The report has all that the jury may see.
pub fn autograde(job: &Job, problem: Problem, submission: &Path) -> Result<StudentReport> {
    if job.sandbox_level()? == SandboxLevel::None {
        let message =
            "without a sandbox, a submission could read the answers and write its own score";
        return Err(Error::invalid(message));
    }
    let folder = tempfile::tempdir().or_system_error(|| "cannot create a temporary folder")?;
    let submissions = folder.path().join("class");
    copy_folder(submission, &submissions.join(STUDENT))
        .or_system_error(|| format!("cannot copy {}", submission.display()))?;
    let encoding = problem.build_rules.encoding;
    let class = Class {
        problems: vec![ClassProblem { id: problem.id.clone(), problem: Ok(problem), points: None }],
        left_out_problems: Vec::new(),
        config: &GradingConfig::default(),
        submissions: &submissions,
        layout: "{student}",
        encoding,
        language: None,
        is_judged_here: true,
        roster: None,
    };
    let report = Mutex::new(None);
    let keep_report = |finished: &StudentReport, _: &Path| {
        *report.lock() = Some(finished.clone());
        Ok(())
    };
    grade(job, &LocalBackend, &class, &folder.path().join("results"), false, &keep_report)?;
    report.into_inner().ok_or_else(|| Error::fault("the submission was not graded"))
}

/// Links are copied as links. `grade` follows none, so a link to an answer is of no use.
fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.depth() == 0 || entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else if entry.file_type().is_symlink() {
            symlink(fs::read_link(entry.path())?, target)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
