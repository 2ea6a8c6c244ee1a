//! Adds new inputs to a problem's `regressions` folder. Those in `regressions/groups/NAME` count in
//! the group `NAME`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::definition::{AnswerStorage, Problem};
use super::expected::ExpectedFile;
use super::group::Group;
use super::test::{Test, TestSettings};
use crate::model::{Data, Error, Result};

const GROUPS_FOLDER: &str = "groups";

/// Returns the name of the folder for a group's regressions. A character that could make it a hidden
/// folder or a longer path is written as in a URL.
pub(super) fn folder_of_group(group: &Group) -> String {
    let mut folder = String::new();
    for letter in group.name.chars() {
        let is_safe = letter.is_alphanumeric() || (!folder.is_empty() && "-_. ".contains(letter));
        if is_safe {
            folder.push(letter);
        } else {
            folder.extend(letter.to_string().bytes().map(|byte| format!("%{byte:02X}")));
        }
    }
    folder
}

/// `path` starts with the `regressions` folder. If it is in the folder of a group, returns its name.
pub(super) fn group_folder_of(path: &Path) -> Option<&OsStr> {
    let mut folders = path.parent()?.iter().skip(1);
    folders.next().filter(|&folder| folder == GROUPS_FOLDER).and(folders.next())
}

impl Problem {
    /// Returns the index of a group. A package's group can also be named by the last part of its path.
    pub fn group_named(&self, name: &str) -> Result<usize> {
        let names = || self.groups.iter().map(|group| group.name.as_str());
        let ending = format!("/{name}");
        let mut by_last_part = names().enumerate().filter(|(_, known)| known.ends_with(&ending));
        match (names().position(|known| known == name), by_last_part.next(), by_last_part.next()) {
            (Some(index), ..) | (None, Some((index, _)), None) => Ok(index),
            _ if self.groups.is_empty() => {
                Err(Error::invalid(format!("{} has no groups", self.id)).help("leave out --group"))
            }
            _ => {
                let listed = format!("its groups are {}", names().collect::<Vec<_>>().join(", "));
                Err(Error::invalid(format!("{} has no group `{name}`", self.id)).suggest(
                    name,
                    names(),
                    listed,
                ))
            }
        }
    }

    /// Returns whether a test is in the group at the index `group`, or in a group within that.
    pub fn is_in_group(&self, test: &Test, group: usize) -> bool {
        test.groups.iter().any(|&own| {
            std::iter::successors(Some(own), |&index| self.groups[index].parent)
                .any(|index| index == group)
        })
    }

    /// Makes the inputs that are not among the tests be drawn and validated as members of a group. The
    /// problem's own tests are not to be made or validated after this.
    pub fn restrict_new_inputs_to(&mut self, group: usize) -> Result<()> {
        self.test_settings = match self.answer_storage {
            // A package gives its validators' flags test by test.
            AnswerStorage::Cache => {
                let Some(test) = self.tests.iter().rfind(|test| self.is_in_group(test, group))
                else {
                    let name = &self.groups[group].name;
                    return Err(Error::invalid(format!("the group `{name}` has no tests")));
                };
                let files = self.test_settings.files.clone();
                Arc::new(TestSettings { files, ..TestSettings::clone(&test.test_settings) })
            }
            _ => self.settings_in_groups(&self.test_settings, &[group]),
        };
        self.input_format = self.input_format_for(&[group])?;
        Ok(())
    }

    /// Saves `input` in the problem's `regressions` folder, which makes it a test from now on, in the
    /// group at the index `group` if there is one. Returns the path of the new file.
    pub fn add_regression(
        &self,
        input: &Data,
        answer: Option<&Data>,
        group: Option<usize>,
    ) -> Result<PathBuf> {
        self.require_writable()?;
        let group_folder = group.map(|index| folder_of_group(&self.groups[index]));
        let folders: Vec<&str> =
            group_folder.iter().flat_map(|folder| [GROUPS_FOLDER, folder]).collect();
        match &self.answer_storage {
            AnswerStorage::ExpectedFile(file) => file.add_regression(input, answer, &folders),
            _ => {
                ExpectedFile::without_records(&self.folder)?.add_regression(input, answer, &folders)
            }
        }
    }
}
