//! Groups in the later formats, where only scoring problems have any.

use std::ops::Range;
use std::sync::Arc;

use super::data::Branch;
use super::{Loader, legacy_groups};
use crate::model::{Error, Result};
use crate::problem::{Group, ScoreScale, Scoring};
use crate::yaml::{Document, Field};

const SECRET_POINTS: f64 = 100.0;

const KEYS: [&str; 4] = ["max_score", "score_aggregation", "require_pass", "scoring"];

/// One of `keys` that some folder's settings have.
fn key_among<'a>(branch: &'a Branch, keys: &[&str]) -> Option<&'a str> {
    let own = branch.settings.iter().flat_map(|document| document.root.entries());
    let own = own.map(|(key, _)| &**key).find(|key| keys.contains(key));
    own.or_else(|| branch.branches.iter().find_map(|inner| key_among(inner, keys)))
}

impl Loader {
    /// Gives the best score, if that is known.
    pub(super) fn read_groups(&mut self, data: &Branch) -> Result<Option<f64>> {
        // Drafts of the later formats kept the legacy keys for a while.
        match (
            key_among(data, &legacy_groups::KEYS),
            key_among(data, &KEYS).filter(|_| self.metadata.is_scoring),
        ) {
            (_, Some(later)) if self.metadata.is_legacy => {
                return Err(Error::invalid(format!(
                    "a group has `{later}`, which the legacy format has not"
                ))
                .help("state the package's `problem_format_version` in problem.yaml"));
            }
            (Some(legacy), Some(later)) => {
                return Err(Error::invalid(format!(
                    "the groups have both `{legacy}` and `{later}`, which belong to two ways of scoring"
                )));
            }
            (legacy, _) if legacy.is_some() || self.metadata.is_legacy => {
                return self.read_legacy_groups(data);
            }
            _ => {}
        }
        if !self.metadata.is_scoring {
            self.set_scale(data.tests.clone(), ScoreScale::Forbidden);
            return Ok(None);
        }
        data.branches.iter().try_for_each(|branch| self.group(branch, None))?;
        let tops = self.problem.groups.iter().filter(|group| group.parent.is_none());
        Ok(tops.map(|group| group.points).sum())
    }

    pub(super) fn set_scale(&mut self, tests: Range<usize>, scale: ScoreScale) {
        let problem = &mut self.problem;
        // Tests that no program checks stay alike, whatever their groups.
        if problem.interactor.is_some() || !problem.checker.programs().is_empty() {
            let test_settings = problem.tests[tests].iter_mut().map(|test| &mut test.test_settings);
            test_settings.for_each(|test_settings| Arc::make_mut(test_settings).scale = scale);
            Arc::make_mut(&mut problem.test_settings).scale = ScoreScale::Unscored;
        }
    }

    fn group(&mut self, branch: &Branch, parent: Option<usize>) -> Result<()> {
        let empty = Document::parse_foreign(self.folder.root(), String::new())?;
        let (name, index) = (&branch.name, self.problem.groups.len());
        let group = match &**name {
            "sample" => Group { points: Some(0.0), ..Group::default() },
            _ => self.described(branch.settings.as_ref().unwrap_or(&empty).fields()?, parent)?,
        };
        let (scoring, points) = (group.scoring, group.points);
        let is_bounded = |parent: usize| self.problem.groups[parent].points.is_some();
        if points.is_none() && (scoring == Scoring::All || parent.is_some_and(is_bounded)) {
            return Err(Error::invalid(format!("the group {name} needs a `max_score`")));
        }
        self.problem.groups.push(Group { name: name.clone(), parent, ..group });

        let is_group = |inner: &&Branch| inner.settings.is_some() && name != "sample";
        let grouped: usize =
            branch.branches.iter().filter(is_group).map(|inner| inner.tests.len()).sum();
        if grouped == branch.tests.len() {
            return branch.branches.iter().try_for_each(|inner| self.group(inner, Some(index)));
        }
        if grouped > 0 {
            return Err(Error::invalid(format!(
                "data/{name} has both groups and tests outside them"
            ))
            .help("a folder is a group if it has a test_group.yaml"));
        }
        self.problem.tests[branch.tests.clone()]
            .iter_mut()
            .for_each(|test| test.groups = vec![index]);
        let scale = match (scoring, points) {
            _ if name == "sample" => ScoreScale::Unscored,
            (Scoring::All, _) => ScoreScale::Forbidden,
            (_, None) => ScoreScale::Open { required: true, is_strict: true },
            (Scoring::Sum, Some(points)) => ScoreScale::UpTo(points / branch.tests.len() as f64),
            (_, Some(points)) => ScoreScale::UpTo(points),
        };
        if points.is_none()
            && self.problem.interactor.is_none()
            && self.problem.checker.programs().is_empty()
        {
            return Err(Error::invalid(format!(
                "the group {name} is unbounded, but no validator gives scores"
            )));
        }
        self.set_scale(branch.tests.clone(), scale);
        Ok(())
    }

    /// Drafts have the same settings under `scoring`.
    fn described(&self, settings: Field, parent: Option<usize>) -> Result<Group> {
        let draft = settings.get("scoring");
        let (most, rule) = (
            settings.get("max_score").or(draft.get("score")),
            settings.get("score_aggregation").or(draft.get("aggregation")),
        );
        let points = match most.text()? {
            None => parent.is_none().then_some(SECRET_POINTS),
            Some("unbounded") => None,
            Some(_) => most.parse()?,
        };
        let scoring =
            match rule.text()?.unwrap_or(if parent.is_none() { "sum" } else { "pass-fail" }) {
                "pass-fail" => Scoring::All,
                "sum" => Scoring::Sum,
                "min" => Scoring::Min,
                _ => return Err(rule.invalid("expected `pass-fail`, `sum` or `min`")),
            };
        let (required, mut needs) = (
            settings
                .get("require_pass")
                .or(draft.get("require_pass"))
                .or(draft.get("require-pass")),
            Vec::new(),
        );
        for name in required.words()? {
            let groups = &self.problem.groups;
            let is_above = |index: usize| {
                std::iter::successors(parent, |&at| groups[at].parent).any(|at| at == index)
            };
            match groups
                .iter()
                .position(|group| group.name == name)
                .filter(|&index| !is_above(index))
            {
                Some(index) => needs.push(index),
                None if name == "sample" => {}
                None => return Err(required.invalid(format!("`{name}` is not an earlier group"))),
            }
        }
        Ok(Group { points, scoring, needs, ..Group::default() })
    }
}
