//! Writes the files that say how a sample is shown, where that is not its input and its answer.

use super::layout::Layout;
use super::version::Version;
use crate::judge::{Job, PreparedProblem, TestWorker, compile_jury_solution};
use crate::model::{Context, Data, Result};
use crate::problem::{Presentation, Solution, Test};
use crate::workflow::export::bundle::Bundle;
use crate::workflow::export::inexpressible::warn;

/// An interactive sample that has no written interaction gets one from a run of `accepted`.
pub fn add_presentations(
    bundle: &mut Bundle,
    job: &Job,
    problem: &PreparedProblem,
    layout: &Layout,
    version: Version,
    accepted: Option<&Solution>,
) -> Result<()> {
    for placed in layout.tests().filter(|placed| placed.path.starts_with("sample/")) {
        let sample = &problem.definition().tests[placed.index];
        let Presentation { input, answer, interaction, .. } = &sample.presentation;
        let mut add = |extension: &str, content: &Data| {
            bundle.add(format!("data/{}.{extension}", placed.path), content.clone());
        };
        let is_replaced = input.is_some() || answer.is_some();
        let interaction = match interaction {
            None if !is_replaced => record(job, problem, sample, accepted)?,
            written => written.clone(),
        };
        if let Some(interaction) = interaction {
            add("interaction", &interaction);
            // Without these two files, contestants could download what only the interactor may read.
            if version == Version::Current {
                add("in.download", &lines_of_one_side(&interaction, b'<')?);
                add("ans.download", &lines_of_one_side(&interaction, b'>')?);
            }
        } else if is_replaced && version == Version::Current {
            for (extension, shown) in [("in", input), ("ans", answer)] {
                let Some(shown) = shown else { continue };
                add(&format!("{extension}.statement"), shown);
                add(&format!("{extension}.download"), shown);
            }
        } else if is_replaced || !problem.definition().is_batch() {
            let name = &sample.name;
            warn(
                job,
                format!(
                    "contestants will see the input and the answer of sample {name} as the judge has them"
                ),
            );
        }
    }
    Ok(())
}

fn record(
    job: &Job,
    problem: &PreparedProblem,
    sample: &Test,
    accepted: Option<&Solution>,
) -> Result<Option<Data>> {
    let Some(accepted) = accepted.filter(|_| problem.definition().interactor.is_some()) else {
        return Ok(None);
    };
    let compiled = compile_jury_solution(job, problem, accepted)?;
    let Some(program) = &compiled.build.program else { return Ok(None) };
    TestWorker::new(job, problem).record_interaction(program, sample.case()?)
}

/// Returns the lines of an interaction that start with `marker`, without it.
fn lines_of_one_side(interaction: &Data, marker: u8) -> Result<Data> {
    let text = interaction.head(u64::MAX).or_invalid(|| "cannot read an interaction")?;
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let own_lines: Vec<&[u8]> = lines.filter_map(|line| line.strip_prefix(&[marker])).collect();
    Ok(own_lines.concat().into())
}
