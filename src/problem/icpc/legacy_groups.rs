//! Groups in the legacy format, where every folder is one, and a grader makes its result.

use super::Loader;
use super::data::{Branch, Settings};
use super::metadata::signed;
use crate::model::{Error, Result};
use crate::problem::{Group, ScoreScale, Scoring, TestPoints, VerdictRule};
use crate::yaml::Field;

pub const KEYS: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];

/// The lowest and the highest score that a group may have.
fn range(field: Field) -> Result<(f64, f64)> {
    let bounds: Option<Vec<f64>> = field.words()?.iter().map(|word| word.parse().ok()).collect();
    match bounds.as_deref() {
        Some(&[low, high]) if low <= high => Ok((low, high)),
        _ => Err(field.invalid("expected the lowest score and the highest, such as `0 100`")),
    }
}

impl Loader {
    /// Gives the best score, if that is known.
    pub(super) fn read_legacy_groups(&mut self, data: &Branch) -> Result<Option<f64>> {
        let scale = match (self.metadata.is_legacy, self.metadata.validator_scores) {
            (true, true) => ScoreScale::Open { required: true, is_strict: false },
            (false, _) if self.metadata.is_scoring => {
                ScoreScale::Open { required: false, is_strict: true }
            }
            _ => ScoreScale::Forbidden,
        };
        self.set_scale(data.tests.clone(), scale);
        let (lowest, highest) = self.legacy_group(data, &Settings::new(), None, scale)?;
        let problem = &mut self.problem;
        problem.root_group = Some(0);
        if self.metadata.is_scoring {
            let stated = Some(if self.metadata.minimises { lowest } else { highest })
                .filter(|best| best.is_finite());
            return Ok(stated.or(problem.groups[0].points.filter(|_| !self.metadata.minimises)));
        }
        let is_plain = |group: &Group| {
            group.stops_at_failure
                && group.verdict_rule != VerdictRule::AlwaysAccepted
                && !(group.passes_on_any
                    || group.counts_last_only
                    || group.grader_arguments.is_some())
        };
        if problem.groups.iter().all(is_plain) {
            (problem.groups, problem.root_group) = (Vec::new(), None);
            problem.tests.iter_mut().for_each(|test| test.groups.clear());
        }
        for group in &mut problem.groups {
            let points = if group.parent.is_none() { 100.0 } else { 0.0 };
            (group.scoring, group.points) = (Scoring::All, Some(points));
        }
        Ok(None)
    }

    /// Adds the group and those below it, and gives its range of scores.
    fn legacy_group(
        &mut self,
        branch: &Branch,
        above: &Settings,
        parent: Option<usize>,
        scale: ScoreScale,
    ) -> Result<(f64, f64)> {
        let (settings, index) = (above.with(&branch.settings)?, self.problem.groups.len());
        let group = self.grading(&settings, parent)?;
        let (scoring, test_points, is_own) =
            (group.scoring, group.test_points, group.grader_arguments.is_some());
        let name = if parent.is_none() { "data" } else { &branch.name };
        self.problem.groups.push(Group { name: name.into(), ..group });

        let is_open = matches!(scale, ScoreScale::Open { .. })
            && !self.problem.checker.programs().is_empty()
            || matches!(scale, ScoreScale::Open { required: true, .. });
        let mut bests = Vec::new();
        for &test in &branch.own_tests {
            self.problem.tests[test].groups = vec![index];
            bests.push(
                test_points.filter(|_| !is_open).map(|points| points.accepted.max(points.rejected)),
            );
        }
        for inner in &branch.branches {
            let position = self.problem.groups.len();
            self.legacy_group(inner, &settings, Some(index), scale)?;
            bests.push(self.problem.groups[position].points);
        }
        let group = &mut self.problem.groups[index];
        let counted = &bests[if group.counts_last_only { bests.len() - 1 } else { 0 }..];
        let reachable = counted.iter().copied().collect::<Option<Vec<f64>>>().filter(|_| !is_own);
        let stated = settings.get(&["range"]).map(range).transpose()?;
        let (low, high) = stated.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
        // A range that is inherited, or generous, says less than the tests do.
        group.points = reachable
            .map(|bests| scoring.combine(&bests).min(high))
            .or(Some(high).filter(|high| high.is_finite()));
        Ok((low, high))
    }

    fn grading(&mut self, settings: &Settings, parent: Option<usize>) -> Result<Group> {
        let choice = |key: &'static str, usual: &str, other: &str| {
            let Some(field) = settings.get(&[key]) else { return Ok(None) };
            match field.text()? {
                Some(word) if word == usual || word == other => Ok(Some(word == other)),
                _ => Err(field.invalid(format!("expected `{usual}` or `{other}`"))),
            }
        };
        let points = |key: &'static str, usual: f64| {
            Ok::<_, Error>(settings.get(&[key]).map(signed).transpose()?.flatten().unwrap_or(usual))
        };
        let own_points = TestPoints {
            accepted: points("accept_score", 1.0)?,
            rejected: points("reject_score", 0.0)?,
        };
        let goes_on = choice("on_reject", "break", "continue")? == Some(true);
        let mut group = Group {
            parent,
            scoring: Scoring::Sum,
            verdict_rule: VerdictRule::WorstFailure,
            stops_at_failure: self.metadata.stops_at_failure.unwrap_or(!goes_on),
            test_points: Some(self.metadata.test_points.unwrap_or(own_points)),
            ..Group::default()
        };
        let flags = settings.words(&["grader_flags"])?;
        if choice("grading", "default", "custom")? == Some(true) {
            let lost =
                || Error::invalid("a group has `grading: custom`, but graders/ has no program");
            self.problem.grader.as_ref().ok_or_else(lost)?;
            return Ok(Group { grader_arguments: Some(flags), ..group });
        }
        for flag in flags {
            match &*flag {
                "worst_error" | "no_errors" => group.verdict_rule = VerdictRule::WorstFailure,
                "first_error" => group.verdict_rule = VerdictRule::FirstFailure,
                "always_accept" => group.verdict_rule = VerdictRule::AlwaysAccepted,
                "sum" => group.scoring = Scoring::Sum,
                "avg" => group.scoring = Scoring::Average,
                "min" => group.scoring = Scoring::Min,
                "max" => group.scoring = Scoring::Max,
                "accept_if_any_accepted" => group.passes_on_any = true,
                "ignore_sample" => group.counts_last_only = parent.is_none(),
                // The format's own grader passes over these too.
                _ => {
                    let remark = format!("the default grader ignores the flag `{flag}`");
                    if !self.problem.verify_warnings.contains(&remark) {
                        self.problem.verify_warnings.push(remark);
                    }
                }
            }
        }
        Ok(group)
    }
}
