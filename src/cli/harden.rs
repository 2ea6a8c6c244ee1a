//! The `harden` command.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::app::App;
use super::arguments::search::HardenArguments;
use super::exit::Exit;
use super::new_inputs::{new_seed, with_input_flags};
use crate::model::{Context, Result, count_of, printable_path};
use crate::problem::Problem;
use crate::report::{json, terminal};
use crate::workflow::harden::{self, HardenOptions, Hole};

pub fn harden(app: &App, arguments: &HardenArguments) -> Result<Exit> {
    let mut problem = app.load_problem(&arguments.problem, &arguments.overrides)?;
    for path in &arguments.submissions {
        path.metadata().or_invalid(|| format!("cannot open {}", path.display()))?;
    }
    // Only a reference that the problem names will be there to answer a saved input.
    let saves_answers = problem.reference.is_none() || arguments.overrides.reference.is_some();
    problem = problem.with_fallback_reference();
    if problem.reference.is_none() && problem.needs_answers() {
        let correct = problem.solutions.iter().find(|solution| solution.is_correct());
        problem.reference = correct.map(|solution| solution.source.clone());
    }
    let group = arguments.group.as_ref().map(|name| problem.group_named(name)).transpose()?;
    let inputs = &arguments.inputs;
    let with_flags = with_input_flags(app, problem.clone(), inputs)?;
    let options = HardenOptions {
        submissions: &arguments.submissions,
        seed: arguments.seed.unwrap_or_else(new_seed),
        time: arguments.duration,
        group,
        has_named_source: inputs.input_format.is_some() || inputs.generator.is_some(),
        given_format: inputs.input_format.as_ref().and(with_flags.input_format),
        chooses_tests: arguments.save,
    };
    let to_harden = Problem { generator: with_flags.generator, ..problem.clone() };
    let (hardened, sandbox) = app.with_job(|job| {
        let hardened = harden::harden(job, to_harden, &options)?;
        Ok((hardened, job.sandbox_level()?.name()))
    })?;

    let holes = &hardened.holes;
    let mut saved_inputs: Vec<PathBuf> = Vec::new();
    for hole in holes {
        let found = &hole.closed_by.map_or(hole, |index| &holes[index]).finding.smallest;
        saved_inputs.push(if hole.closed_by.is_some() && problem.require_writable().is_ok() {
            problem.add_regression(
                &found.input,
                found.answer.as_ref().filter(|_| saves_answers),
                group,
            )?
        } else {
            let answer = found.answer.as_ref().filter(|_| hole.closed_by.is_some());
            app.save_test_for_user(&found.input, answer)?
        });
    }
    if app.console.json {
        app.console.document(json::hardened(&hardened, &saved_inputs, sandbox)?)?;
    } else {
        app.console.text(&terminal::hardened(&hardened, &saved_inputs, sandbox)?)?;
    }
    if arguments.save {
        explain_saving(app, &problem, holes, &saved_inputs, group, saves_answers);
    }
    Ok(Exit::rejected_if(!holes.is_empty()))
}

/// Says what is still to be done before the saved inputs close the holes.
fn explain_saving(
    app: &App,
    problem: &Problem,
    holes: &[Hole],
    saved_inputs: &[PathBuf],
    group: Option<usize>,
    saves_answers: bool,
) {
    if holes.iter().any(|hole| hole.lacks_answer) {
        app.note("the input on which the reference fails is not made a test, as it has no reliable answer");
    }
    let closed = holes.iter().zip(saved_inputs).filter(|(hole, _)| hole.closed_by.is_some());
    let tests: BTreeSet<String> = closed.map(|(_, path)| printable_path(path)).collect();
    if tests.is_empty() {
        return;
    }
    if let Err(refusal) = problem.require_writable() {
        let count = count_of(tests.len(), "test");
        let cause = refusal.diagnostic().map(|found| found.message.as_str()).unwrap_or_default();
        let paths = Vec::from_iter(tests).join(", ");
        app.note(format!(
            "{cause}; copy the {count} from the cache, with any .ans file beside each: {paths}"
        ));
        return;
    }
    if !saves_answers && problem.needs_answers() {
        app.note("`ojudge generate` stores the answer of each new test");
    }
    if group.is_none() && !problem.groups.is_empty() {
        app.note("without --group, the new tests count for the verdict but carry no points");
    }
}
