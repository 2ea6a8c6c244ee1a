//! What a problem requires of the inputs in its groups.

use std::sync::Arc;

use super::definition::Problem;
use super::generator::DeclaredInputFormat;
use super::jury_programs::Protocol;
use super::test::TestSettings;
use crate::model::{Cancellation, Data, Error, Result};

impl Problem {
    /// Returns the input format, restricted by the `where` of each group at the indexes `groups`.
    /// It validates, draws and shrinks only inputs that may be in all of those groups.
    pub fn input_format_for(&self, groups: &[usize]) -> Result<Option<DeclaredInputFormat>> {
        let Some(mut format) = self.input_format.clone() else { return Ok(None) };
        for index in self.groups_with_conditions(groups) {
            let group = &self.groups[index];
            if let Some(condition) = &group.condition {
                format = format.restricted(&group.name, condition)?;
            }
        }
        Ok(Some(format))
    }

    /// Returns those of `groups` that have a `where`, once each and in the problem's order.
    fn groups_with_conditions(&self, groups: &[usize]) -> Vec<usize> {
        let mut groups = groups.to_vec();
        groups.retain(|&index| self.groups[index].condition.is_some());
        groups.sort_unstable();
        groups.dedup();
        groups
    }

    /// If an input that matches the input format breaks the `where` of one of the groups at the
    /// indexes `groups`, returns a message that names the group and its condition.
    pub fn why_not_in_groups(
        &self,
        input: &Data,
        groups: &[usize],
        cancellation: Option<&Cancellation>,
    ) -> Result<Option<String>> {
        for &index in groups {
            let group = &self.groups[index];
            if let Some(condition) = &group.condition
                && let Some(declared) = self.input_format_for(&[index])?
                && let Err(reason) = declared.format.validate(input, cancellation)?
            {
                let words: Vec<&str> = condition.text.split_whitespace().collect();
                let (name, condition) = (&group.name, words.join(" "));
                return Ok(Some(format!("the group `{name}` requires `{condition}`: {reason}")));
            }
        }
        Ok(None)
    }

    /// Returns `settings` for an input in the groups at the indexes `groups`. Validating a case
    /// with them checks each group's `where`, and tells a testlib validator each group's name.
    pub fn settings_in_groups(
        &self,
        settings: &Arc<TestSettings>,
        groups: &[usize],
    ) -> Arc<TestSettings> {
        let mut settings = settings.clone();
        let restricting_groups = self.groups_with_conditions(groups);
        if !restricting_groups.is_empty() {
            Arc::make_mut(&mut settings).restricting_groups = restricting_groups;
        }
        if let [validator] = &self.validators[..]
            && validator.program.protocol == Protocol::Testlib
            && !groups.is_empty()
        {
            let run_for =
                |&group: &usize| (0, vec!["--group".into(), self.groups[group].name.clone()]);
            Arc::make_mut(&mut settings).validations = Some(groups.iter().map(run_for).collect());
        }
        settings
    }

    /// Returns a Python 3 program that checks an input against the input format, if there is one.
    /// It follows the ICPC protocol. Its arguments are the names of groups, whose `where` it then
    /// checks too. It ignores any other argument.
    pub fn python_validator(&self) -> Result<Option<String>> {
        let Some(declared) = &self.input_format else { return Ok(None) };
        let mut groups = Vec::new();
        for group in &self.groups {
            if let Some(condition) = &group.condition {
                groups.push((group.name.as_str(), condition.text.as_str()));
            }
        }
        let program = declared.format.python_validator(&groups);
        program.map(Some).map_err(|error| Error::invalid(error.message))
    }
}
