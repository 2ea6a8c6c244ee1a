//! Reads the `solutions` key, which lists programs with their labels.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::context::LoadContext;
use super::file::SolutionEntry;
use crate::model::{ProgramSpec, Result, Verdict};
use crate::problem::{Expectation, Problem, Requirement, Rule, Scope, Solution};
use crate::yaml::{ManyOrByName, Node, OneOrMany, Parsed};

/// `problem` must have its tests and groups.
pub fn read_solutions(
    context: &LoadContext,
    problem: &Problem,
    entries: Vec<SolutionEntry>,
) -> Result<Vec<Solution>> {
    let list = context.node("solutions");
    let mut solutions = Vec::new();
    for (index, entry) in entries.into_iter().enumerate() {
        solutions.push(read_solution(context, problem, entry, list.item(index))?);
    }
    Ok(solutions)
}

fn read_solution(
    context: &LoadContext,
    problem: &Problem,
    entry: SolutionEntry,
    node: &Node,
) -> Result<Solution> {
    let mut expectation = match &entry.expect {
        Some(ManyOrByName::Many(verdicts)) => {
            Expectation::overall(&read_verdicts(context, verdicts, node.key("expect"))?)
        }
        Some(ManyOrByName::ByName(by_group)) => {
            read_label_by_group(context, problem, by_group, node.key("expect"))?
        }
        // A solution that is labelled only with a score may get any verdict.
        None if entry.score.is_some() => Expectation::default(),
        None => Expectation::overall(&[Verdict::Accepted]),
    };
    if let Some(score) = entry.score {
        expectation = expectation.and(Requirement::Score(score.0, score.0));
    }
    let mut program = context
        .folder
        .program(&entry.file)
        .map_err(|error| context.error_at(node.key("file"), error))?;
    program.language = entry.language;
    Ok(Solution {
        place: context.document.span_of(node),
        ..Solution::new(entry.file, ProgramSpec::Files(program), vec![expectation])
    })
}

fn read_verdicts(
    context: &LoadContext,
    verdicts: &[Parsed<Verdict>],
    node: &Node,
) -> Result<Vec<Verdict>> {
    if verdicts.is_empty() {
        return Err(context.invalid(node, "`expect` lists no verdict"));
    }
    Ok(verdicts.iter().map(|verdict| verdict.0).collect())
}

/// Reads a label such as `{small: AC, full: TLE}`. It says nothing about the groups that it leaves
/// out. It says nothing about the tests outside the groups either, unless every group must be `AC`.
fn read_label_by_group(
    context: &LoadContext,
    problem: &Problem,
    by_group: &BTreeMap<String, OneOrMany<Parsed<Verdict>>>,
    node: &Node,
) -> Result<Expectation> {
    if by_group.is_empty() {
        return Err(context.invalid(node, "`expect` names no group"));
    }
    let known_names = || problem.groups.iter().map(|group| group.name.as_str());
    if let Some(name) = by_group.keys().find(|name| !known_names().any(|known| known == *name)) {
        let error = context.invalid(node.key(name), format!("there is no group `{name}`"));
        let fallback = if problem.groups.is_empty() {
            "declare it under `groups`".into()
        } else {
            format!("the groups are {}", known_names().collect::<Vec<_>>().join(", "))
        };
        return Err(error.suggest(name, known_names(), fallback));
    }

    let mut expectation = Expectation::default();
    let mut accepted_groups = 0;
    for (index, group) in problem.groups.iter().enumerate() {
        let Some(OneOrMany(verdicts)) = by_group.get(&group.name) else { continue };
        let node = node.key(&group.name);
        let allowed = read_verdicts(context, verdicts, node)?;
        if allowed.contains(&Verdict::CompileError) {
            return Err(context
                .invalid(node, "CE is never the verdict of one group")
                .help("write `expect: CE` for a solution that must not compile"));
        }
        if allowed.iter().all(|&verdict| verdict == Verdict::Accepted) {
            accepted_groups += 1;
        }
        let scope = scope_of_group(problem, index);
        expectation.rules.push(Rule { scope, requirement: Requirement::GroupVerdict(allowed) });
    }
    if accepted_groups == problem.groups.len() {
        expectation.verdicts = vec![Verdict::Accepted];
    }
    Ok(expectation)
}

fn scope_of_group(problem: &Problem, index: usize) -> Scope {
    let name = &problem.groups[index].name;
    let tests = problem.tests.iter().filter(|test| test.groups.contains(&index));
    Scope::Some {
        pattern: name.clone(),
        tests: Arc::new(tests.map(|test| test.name.clone()).collect()),
        groups: vec![name.clone()],
    }
}
