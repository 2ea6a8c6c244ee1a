//! Finds the solutions in a package's `submissions/` folder.

use super::labels::{LabelContext, read_label};
use super::package::IcpcPackage;
use super::submission_rules::{SubmissionRule, read_rules};
use super::verdicts::allowing_output_limit;
use crate::model::{ProgramPath, ProgramSpec, Result};
use crate::problem::{Problem, Solution};

/// The extensions of the solutions that best serve as the reference, in order of preference. C++
/// is fast, and is installed wherever the package's validators can be built.
const REFERENCE_EXTENSIONS: [&str; 5] = [".cpp", ".cc", ".c", ".py", ".java"];

/// Sets the solutions and the fallback reference of `problem`, whose tests and groups must have
/// been read. `best_score` is the best score that a solution can get, if it is known.
pub fn read_submissions(
    package: &IcpcPackage,
    best_score: Option<f64>,
    problem: &mut Problem,
) -> Result<()> {
    let rules = read_rules(package, problem)?;
    let context = LabelContext {
        metadata: &package.metadata,
        grader_gives_verdict: problem.root_group.is_some(),
        best_score,
    };
    let mut solutions = Vec::new();
    for file in find_solutions(package)? {
        solutions.push(read_solution(package, &context, &rules, file));
    }
    for rule in rules.iter().filter(|rule| rule.has_requirements()) {
        let is_used = solutions
            .iter()
            .any(|solution| rule.matches(solution.file.trim_start_matches("submissions/")));
        if !is_used {
            let warning = format!("submissions.yaml: `{}` matches no submission", rule.pattern);
            problem.verify_warnings.push(warning);
        }
    }
    // Correct solutions come first, and skipped ones last.
    solutions.sort_by_key(|solution| (solution.skip_reason.is_some(), !solution.is_correct()));
    problem.fallback_reference = choose_reference(&solutions);
    problem.solutions = solutions;
    Ok(())
}

/// Returns the paths of the programs in the subfolders of `submissions/`, and of the files that are
/// directly in it.
fn find_solutions(package: &IcpcPackage) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for path in package.programs_in("submissions")? {
        if package.folder.is_folder(&path) {
            paths.extend(package.programs_in(&path)?);
        } else {
            paths.push(path);
        }
    }
    Ok(paths)
}

/// Returns the solution at the path `file`. If it cannot be opened or has no label, it is marked to
/// be skipped.
fn read_solution(
    package: &IcpcPackage,
    context: &LabelContext,
    rules: &[SubmissionRule],
    file: String,
) -> Solution {
    let mut program = match package.program(&file) {
        Ok(program) => program,
        Err(error) => {
            // A skipped solution is never run, so an empty command can stand in for its source.
            let solution = Solution::new(file, ProgramSpec::Command(Vec::new()), Vec::new());
            return Solution { skip_reason: Some(error.to_string()), ..solution };
        }
    };
    let name = file.strip_prefix("submissions/").unwrap_or(&file);
    let folder = name.split_once('/').map_or("", |(folder, _)| folder);
    let matching_rules: Vec<&SubmissionRule> =
        rules.iter().filter(|rule| rule.matches(name)).collect();
    for rule in &matching_rules {
        apply_build_settings(rule, name, &mut program);
    }
    let label = read_label(context, folder, &program.path, &matching_rules);

    let mut solution = Solution::new(file, ProgramSpec::Files(program), Vec::new());
    solution.is_discovered = true;
    match label {
        Ok(label) => {
            // The expectations as stated come first, because reports show the first one.
            solution.expectations = label.expectations.clone();
            solution.expectations.extend(label.expectations.iter().map(allowing_output_limit));
            solution.timed_on = label.timed_on;
        }
        Err(reason) => solution.skip_reason = Some(reason),
    }
    solution
}

/// Gives the solution `name` the language and the entry point that `rule` states.
fn apply_build_settings(rule: &SubmissionRule, name: &str, program: &mut ProgramPath) {
    if let Some(language) = &rule.language {
        // A `.py` file is left to detection, since naming Python would keep it from using PyPy.
        let is_detected = language == "python" && name.ends_with(".py");
        program.language = if is_detected { None } else { Some(language.clone()) };
    }
    if let Some(entry_point) = &rule.entry_point {
        program.entry = Some(entry_point.clone());
    }
}

/// Returns the correct solution that should give the answers to new inputs, if there is one.
fn choose_reference(solutions: &[Solution]) -> Option<ProgramSpec> {
    let correct =
        solutions.iter().filter(|solution| solution.is_correct() && solution.skip_reason.is_none());
    let chosen = correct.min_by_key(|solution| {
        let rank = REFERENCE_EXTENSIONS.iter().position(|ending| solution.file.ends_with(ending));
        rank.unwrap_or(usize::MAX)
    })?;
    Some(chosen.source.clone())
}
