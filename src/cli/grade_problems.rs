//! Loads the problems that `grade` is given, on the command line or in its configuration.

use std::path::Path;

use super::app::App;
use super::arguments::grade::GradeArguments;
use super::overrides::apply_for_judging;
use crate::model::{Error, Result};
use crate::problem::FoundProblem;
use crate::workflow::grade::{ClassProblem, ConfiguredProblem, GradingConfig};

pub struct LoadedProblems {
    pub graded: Vec<ClassProblem>,
    /// Those that the configuration lists and the command line leaves out.
    pub left_out: Vec<ClassProblem>,
}

/// If one of several problems does not load, its error is shown and the others are still graded.
pub fn load_problems(
    app: &App,
    arguments: &GradeArguments,
    config: &GradingConfig,
) -> Result<LoadedProblems> {
    let configured = find_configured(app, config)?;
    let mut found: Vec<FoundProblem> = Vec::new();
    for name in &arguments.problems {
        match configured.iter().find(|(problem, _)| name == Path::new(&problem.id)) {
            Some((problem, _)) => found.push(problem.clone()),
            None => found.extend(app.finder().find(name)?),
        }
    }
    if arguments.problems.is_empty() {
        found.extend(configured.iter().map(|(problem, _)| problem.clone()));
    }
    let mut graded: Vec<ClassProblem> = Vec::new();
    for entry in &found {
        let in_config = configured.iter().rfind(|(problem, _)| problem.id == entry.id);
        let in_config = in_config.map(|(_, configured)| *configured);
        if graded.iter().any(|earlier| earlier.id.eq_ignore_ascii_case(&entry.id)) {
            let place = in_config.map(|entry| entry.name.place.clone()).unwrap_or_default();
            return Err(Error::invalid(format!("two of the problems are called `{}`", entry.id))
                .at_span(&place)
                .help("rename the folder of one"));
        }
        let problem =
            entry.load().and_then(|loaded| apply_for_judging(&arguments.overrides, loaded));
        let points = in_config.and_then(|configured| configured.points.as_ref());
        match (&problem, points) {
            (Ok(problem), Some(points)) if problem.max_score().is_none_or(|max| max <= 0.0) => {
                let message = format!("{} has no maximum score to scale from", entry.id);
                return Err(Error::invalid(message).at_span(&points.place));
            }
            (Ok(problem), _) => app.show_warnings(problem),
            (Err(error), _) if found.len() == 1 => return Err(error.clone()),
            (Err(error), _) => app.console.error(&error.clone().about(&entry.id)),
        }
        let points = points.map(|points| points.value);
        graded.push(ClassProblem { id: entry.id.clone(), problem, points });
    }
    let mut left_out = Vec::new();
    for (entry, _) in &configured {
        if graded.iter().all(|problem| problem.id != entry.id) {
            left_out.push(ClassProblem {
                id: entry.id.clone(),
                problem: entry.load(),
                points: None,
            });
        }
    }
    Ok(LoadedProblems { graded, left_out })
}

/// Returns each problem that the configuration names, with the entry that names it.
fn find_configured<'a>(
    app: &App,
    config: &'a GradingConfig,
) -> Result<Vec<(FoundProblem, &'a ConfiguredProblem)>> {
    let folder = config.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let mut found = Vec::new();
    for entry in &config.problems {
        let problems = app.finder().find_from(folder, &entry.name.value);
        let problems = problems.map_err(|error| error.at_span(&entry.name.place))?;
        found.extend(problems.into_iter().map(|problem| (problem, entry)));
    }
    Ok(found)
}
