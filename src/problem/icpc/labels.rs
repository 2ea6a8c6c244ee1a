//! Works out what a solution is expected to get. That follows from the rules in `submissions.yaml`,
//! from the folder that the solution is in, or from a DOMjudge comment in its source.

use std::path::Path;

use super::domjudge;
use super::metadata::Metadata;
use super::submission_rules::{SubmissionRule, TestRequirements};
use super::verdicts::{ALL_CODES, verdicts_for_codes};
use crate::model::Verdict;
use crate::problem::{Expectation, Requirement, Rule, Scope};

/// What a package says about the results of one solution.
pub struct SolutionLabel {
    /// The label holds if any one of these does.
    pub expectations: Vec<Expectation>,
    /// The tests on which the solution's running times are used to derive the time limit.
    pub timed_on: Vec<Scope>,
}

impl SolutionLabel {
    fn untimed(expectations: Vec<Expectation>) -> Self {
        Self { expectations, timed_on: Vec::new() }
    }
}

/// The facts about a problem that the meaning of a label depends on.
pub struct LabelContext<'a> {
    pub metadata: &'a Metadata,
    /// Whether a legacy grader, and not the first failed test, gives the overall verdict.
    pub grader_gives_verdict: bool,
    pub best_score: Option<f64>,
}

/// Returns the label of the solution at `program`, or else the reason why it has none.
///
/// `folder` is the subfolder of `submissions/` that the solution is in, and is empty if there is
/// none. `rules` are the rules that match the solution.
pub fn read_label(
    context: &LabelContext,
    folder: &str,
    program: &Path,
    rules: &[&SubmissionRule],
) -> Result<SolutionLabel, String> {
    if rules.iter().any(|rule| rule.has_requirements()) {
        return Ok(label_from_rules(context, folder, rules));
    }
    if folder == "partially_accepted" && context.metadata.is_scoring {
        return Ok(partially_accepted_label(context));
    }
    if (context.metadata.is_legacy || context.grader_gives_verdict)
        && let Some(label) = legacy_folder_label(folder)
    {
        return Ok(label);
    }
    if default_requirements(folder).is_some() {
        // The legacy format does not define the remaining folders, so there a comment comes first.
        let comment_decides =
            context.metadata.is_legacy && domjudge::expected_results(program).is_some();
        if !comment_decides {
            return Ok(label_from_rules(context, folder, rules));
        }
    }
    let verdicts = domjudge_verdicts(folder, program)?;
    Ok(SolutionLabel::untimed(vec![Expectation::overall(&verdicts)]))
}

/// Returns the label of a solution that should get less than the best score. Under a legacy grader
/// it should also be accepted.
fn partially_accepted_label(context: &LabelContext) -> SolutionLabel {
    let mut expectation = if context.grader_gives_verdict {
        Expectation::overall(&[Verdict::Accepted])
    } else {
        Expectation::default()
    };
    if let Some(best_score) = context.best_score {
        expectation = expectation.and(Requirement::ScoreOtherThan(best_score));
    }
    SolutionLabel::untimed(vec![expectation])
}

/// Returns the label that the legacy format gives to the solutions in `folder`, if it gives one.
fn legacy_folder_label(folder: &str) -> Option<SolutionLabel> {
    match folder {
        "accepted" => Some(SolutionLabel {
            expectations: vec![Expectation::overall(&[Verdict::Accepted])],
            timed_on: vec![Scope::All],
        }),
        "wrong_answer" => Some(legacy_failure_label("WA", &["AC", "WA"])),
        "time_limit_exceeded" => Some(legacy_failure_label("TLE", &["AC", "WA", "TLE"])),
        "run_time_error" => Some(legacy_failure_label("RTE", &ALL_CODES)),
        _ => None,
    }
}

/// Returns a label that holds in either of two ways. The overall verdict is `required`, which is
/// what problemtools checks. Or some test gets `required` and every test gets one of `permitted`,
/// which is what the text of the format asks for.
fn legacy_failure_label(required: &str, permitted: &[&str]) -> SolutionLabel {
    let required = verdicts_for_codes(&[required]);
    let by_overall_verdict = Expectation::overall(&required);
    let by_test_verdicts = Expectation::default()
        .and(Requirement::Only(verdicts_for_codes(permitted)))
        .and(Requirement::Somewhere(required));
    SolutionLabel::untimed(vec![by_overall_verdict, by_test_verdicts])
}

/// Returns what the later formats require of the solutions in one of their standard folders.
fn default_requirements(folder: &str) -> Option<TestRequirements> {
    let verdicts = |codes: &[&str]| Some(verdicts_for_codes(codes));
    let (permitted, required) = match folder {
        "accepted" => (verdicts(&["AC"]), None),
        "rejected" => (None, verdicts(&["WA", "TLE", "RTE"])),
        "wrong_answer" => (verdicts(&["AC", "WA"]), verdicts(&["WA"])),
        "time_limit_exceeded" => (verdicts(&["AC", "TLE"]), verdicts(&["TLE"])),
        "run_time_error" => (verdicts(&["AC", "RTE"]), verdicts(&["RTE"])),
        "brute_force" => (verdicts(&["AC", "TLE", "RTE"]), verdicts(&["TLE", "RTE"])),
        _ => return None,
    };
    Some(TestRequirements { permitted, required, ..TestRequirements::default() })
}

/// Returns the label that the defaults of `folder` and all the matching `rules` give together.
fn label_from_rules(
    context: &LabelContext,
    folder: &str,
    rules: &[&SubmissionRule],
) -> SolutionLabel {
    let requirements = collect_requirements(folder, rules);
    let mut expectation = Expectation::default();
    for (scope, test_requirements) in &requirements {
        for requirement in test_requirements.to_list() {
            expectation.rules.push(Rule { scope: scope.clone(), requirement });
        }
    }
    // A grader may give any overall verdict, whatever the tests got.
    if !context.grader_gives_verdict {
        expectation.verdicts = possible_overall_verdicts(&expectation.rules, context.metadata);
    }
    SolutionLabel { expectations: vec![expectation], timed_on: timed_scopes(&requirements) }
}

/// Returns every requirement on a solution, with the tests that it applies to. A rule whose pattern
/// is exactly `folder` overrides the defaults of that folder, and any other rule adds to them.
fn collect_requirements(folder: &str, rules: &[&SubmissionRule]) -> Vec<(Scope, TestRequirements)> {
    let mut of_folder = default_requirements(folder).unwrap_or_default();
    let mut requirements = Vec::new();
    for rule in rules {
        let stated = rule.on_all_tests.clone();
        if rule.pattern == folder {
            of_folder = TestRequirements {
                permitted: stated.permitted.or(of_folder.permitted),
                required: stated.required.or(of_folder.required),
                ..stated
            };
        } else {
            requirements.push((Scope::All, stated));
        }
        requirements.extend_from_slice(&rule.on_some_tests);
    }
    requirements.insert(0, (Scope::All, of_folder));
    requirements
}

/// Returns the tests whose running times are used to derive the time limit. Unless a rule says
/// otherwise, these are the tests on which the solution is not permitted to time out.
fn timed_scopes(requirements: &[(Scope, TestRequirements)]) -> Vec<Scope> {
    let solution_opts_out = requirements.iter().any(|(scope, test_requirements)| {
        matches!(scope, Scope::All) && test_requirements.counts_for_time_limit == Some(false)
    });
    let mut scopes = Vec::new();
    for (scope, TestRequirements { permitted, counts_for_time_limit, .. }) in requirements {
        let may_time_out =
            permitted.as_ref().is_none_or(|verdicts| verdicts.contains(&Verdict::TimeLimit));
        if counts_for_time_limit.unwrap_or(!may_time_out && !solution_opts_out) {
            scopes.push(scope.clone());
        }
    }
    scopes
}

/// Returns the overall verdicts that `rules` leave possible, given that the first failed test
/// decides the overall verdict.
fn possible_overall_verdicts(rules: &[Rule], metadata: &Metadata) -> Vec<Verdict> {
    let mut verdicts = verdicts_for_codes(&ALL_CODES);
    for Rule { scope, requirement } in rules {
        match (scope, requirement) {
            (Scope::All, Requirement::Only(permitted)) => {
                verdicts.retain(|verdict| permitted.contains(verdict));
            }
            (_, Requirement::Somewhere(required)) if !required.contains(&Verdict::Accepted) => {
                verdicts.retain(|&verdict| verdict != Verdict::Accepted);
            }
            _ => {}
        }
    }
    if !metadata.is_scoring {
        verdicts.retain(|&verdict| verdict != Verdict::Partial);
    }
    verdicts
}

/// Returns the overall verdicts that DOMjudge would expect, from a comment in the program or else
/// from the name of its folder. The error is the reason why the solution has no label.
fn domjudge_verdicts(folder: &str, program: &Path) -> Result<Vec<Verdict>, String> {
    if let Some(names) = domjudge::expected_results(program) {
        let mut verdicts = Vec::new();
        for name in names {
            match domjudge::verdicts_for_name(&name) {
                Some(named) => verdicts.extend(named),
                None => return Err(format!("its label `{name}` is no verdict")),
            }
        }
        return Ok(verdicts);
    }
    match domjudge::verdicts_for_name(folder) {
        Some(verdicts) => Ok(verdicts.to_vec()),
        None if folder.is_empty() => Err("it is in no folder, so it has no label".into()),
        None => Err(format!("the folder `{folder}` is no label")),
    }
}
