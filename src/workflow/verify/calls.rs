//! Checks the calls of function tests, in every language that they are written in.

use super::findings::Verified;
use crate::judge::{Job, PreparedProblem, try_calls_on_empty_programs};
use crate::model::{Result, Verdict};

pub fn check(job: &Job, problem: &PreparedProblem, verified: &mut Verified) -> Result<()> {
    for trial in try_calls_on_empty_programs(job, problem)? {
        let language = &trial.language;
        if !trial.has_correct_program {
            verified.warnings.push(format!(
                "no correct solution is in {language}, so a mistake in its calls may be charged to students"
            ));
        }
        for test in &trial.tests {
            let name = &test.name;
            match test.verdict {
                Verdict::JudgeError => {
                    verified.errors.push(format!("test {name}, in {language}: {}", test.message));
                }
                Verdict::Accepted => verified.warnings.push(format!(
                    "an empty {language} program passes test {name}; its call may reach a function of the library"
                )),
                _ => {}
            }
        }
    }
    Ok(())
}
