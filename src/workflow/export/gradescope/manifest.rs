//! `autograder.json`, which holds what the export worked out, so that no submission has to wait for
//! a generator, the reference or the derivation of a time limit.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::judge::{Job, PreparedProblem};
use crate::model::{Context, Data, Error, Limits, Result};
use crate::problem::{Answer, Problem};
use crate::workflow::export::bundle::{Bundle, path_as_text};
use crate::workflow::export::preparation::load_exported;

pub const FILE: &str = "autograder.json";
/// The folder of the zip that is a copy of the problem's folder.
pub const PROBLEM_FOLDER: &str = "problem";

pub const VISIBLE: &str = "visible";
/// Gradescope's names for the times at which students may see a result.
pub const VISIBILITIES: [&str; 3] = [VISIBLE, "after_due_date", "after_published"];

/// Changes a problem as the flags of the command line ask.
pub type ApplyFlags<'a> = &'a dyn Fn(Problem) -> Result<Problem>;

/// It is only read by the binary that is in the same zip. Its paths start from the top of the zip.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub id: String,
    /// The problem's folder or file.
    pub problem: String,
    /// The names of the languages that students may use.
    pub languages: Vec<String>,
    /// One of `VISIBILITIES`, for the results of the hidden tests and of the groups.
    pub visibility: String,
    /// The limits, if the problem states no time limit.
    pub derived_limits: Option<Limits>,
    pub generated: Vec<GeneratedTest>,
}

/// The parts of a test that a generator or the reference made.
#[derive(Serialize, Deserialize)]
pub struct GeneratedTest {
    name: String,
    input: Option<GeneratedFile>,
    answer: Option<GeneratedFile>,
}

#[derive(Serialize, Deserialize)]
struct GeneratedFile {
    path: String,
    /// Whether the file is decoded as text when it is read.
    text: bool,
}

impl Manifest {
    /// Reads the manifest of the autograder that is unpacked in the folder `source`.
    pub fn read(source: &Path) -> Result<Self> {
        let path = source.join(FILE);
        let cannot_read = || format!("cannot read {}", path.display());
        serde_json::from_slice(&fs::read(&path).or_invalid(cannot_read)?).or_invalid(cannot_read)
    }

    /// Loads the problem from the folder `source`, with all its inputs and answers.
    pub fn load_problem(&self, job: &Job, source: &Path, flags: ApplyFlags) -> Result<Problem> {
        let mut problem = flags(load_exported(job, &source.join(&self.problem))?)?;
        problem.id.clone_from(&self.id);
        if let Some(limits) = self.derived_limits {
            problem.limits = limits;
            problem.time_limit_rule = None;
        }
        let data =
            |file: &GeneratedFile| Data::File { path: source.join(&file.path), text: file.text };
        // The generated tests are in the order of the tests, so one pass finds them all.
        let mut tests = problem.tests.iter_mut();
        for generated in &self.generated {
            let Some(test) = tests.find(|test| test.name == generated.name) else {
                let message = format!("the problem no longer has the test {}", generated.name);
                return Err(Error::invalid(message).help("export the autograder again"));
            };
            if let Some(input) = &generated.input {
                test.input = Some(data(input));
                test.recipe = None;
            }
            if let Some(answer) = &generated.answer {
                test.answer = Answer::Generated(data(answer));
            }
        }
        Ok(problem)
    }
}

/// Lists the generated inputs and answers, and adds to `bundle` those that are not among the
/// problem's own files.
pub fn add_generated_tests(
    bundle: &mut Bundle,
    prepared: &PreparedProblem,
) -> Result<Vec<GeneratedTest>> {
    let mut add = |data: &Data, new_path: String| -> Result<GeneratedFile> {
        if let Data::File { path, text } = data
            && let Ok(name) = path.strip_prefix(&prepared.definition().folder)
        {
            let path = format!("{PROBLEM_FOLDER}/{}", path_as_text(name)?);
            if bundle.get(&path).is_some() {
                return Ok(GeneratedFile { path, text: *text });
            }
        }
        bundle.add(&new_path, data.clone());
        Ok(GeneratedFile { path: new_path, text: false })
    };
    let mut generated = Vec::new();
    for (number, test) in (1..).zip(prepared.tests()) {
        let mut entry = GeneratedTest { name: test.name.clone(), input: None, answer: None };
        if test.recipe.is_some() {
            entry.input = Some(add(test.input()?, format!("generated/{number}.in"))?);
        }
        if let Answer::Generated(answer) = &test.answer {
            entry.answer = Some(add(answer, format!("generated/{number}.ans"))?);
        }
        if entry.input.is_some() || entry.answer.is_some() {
            generated.push(entry);
        }
    }
    Ok(generated)
}
