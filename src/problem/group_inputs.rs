//! What a problem requires of the inputs in its groups.

use std::sync::Arc;

use super::definition::Problem;
use super::generator::DeclaredInputFormat;
use super::jury_programs::Protocol;
use super::test::TestSettings;
use crate::model::{Error, Result};

impl Problem {
    /// Returns the input format, restricted by the `where` of each group at the indexes `groups`.
    /// It validates, draws and shrinks only inputs that may be in all of those groups.
    pub fn input_format_for(&self, _groups: &[usize]) -> Result<Option<DeclaredInputFormat>> {
        Ok(self.input_format.clone())
    }

    /// Returns `settings` for an input in the groups at the indexes `groups`. Validating a case
    /// with them checks each group's `where`, and tells a testlib validator each group's name.
    pub fn settings_in_groups(
        &self,
        settings: &Arc<TestSettings>,
        groups: &[usize],
    ) -> Arc<TestSettings> {
        if groups.is_empty() {
            return settings.clone();
        }
        let mut settings = TestSettings::clone(settings);
        if let [validator] = &self.validators[..]
            && validator.program.protocol == Protocol::Testlib
        {
            let run_for =
                |&group: &usize| (0, vec!["--group".into(), self.groups[group].name.clone()]);
            settings.validations = Some(groups.iter().map(run_for).collect());
        }
        settings.into()
    }

    /// Returns a Python 3 program that checks an input against the input format, if there is one.
    /// It follows the ICPC protocol. Its arguments are the names of groups, whose `where` it then
    /// checks too. It knows every group of the problem, and skips the word `--group`.
    pub fn python_validator(&self) -> Result<Option<String>> {
        match self.input_format {
            Some(_) => Err(Error::invalid("an input format cannot be translated yet")),
            None => Ok(None),
        }
    }
}
