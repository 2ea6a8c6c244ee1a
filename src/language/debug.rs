//! The `debug` key of a language, which says what `--debug` changes.

use std::collections::BTreeMap;

use serde::Deserialize;

/// Every key is optional, because a user's file may change single keys of the built-in settings.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the keys of `debug`")]
pub struct DebugSettings {
    /// The compiler's flags that turn the checks on.
    pub flags: Option<Vec<String>>,
    /// The compiler's flags that define `LOCAL`.
    pub local_flags: Option<Vec<String>>,
    /// The flags of an ordinary build that cannot be combined with the checks.
    pub without: Option<Vec<String>>,
    /// More files for the compiler's folder.
    pub files: Option<BTreeMap<String, String>>,
    /// More words for `{options}` in `run`.
    pub options: Option<Vec<String>>,
    /// More environment variables for the program.
    pub environment: Option<BTreeMap<String, String>>,
    /// The limits are multiplied by these.
    pub time_factor: Option<Factor>,
    pub memory_factor: Option<Factor>,
}

impl DebugSettings {
    /// Returns these settings, with those of `defaults` for the keys that are not set.
    pub(super) fn or(self, defaults: Self) -> Self {
        Self {
            flags: self.flags.or(defaults.flags),
            local_flags: self.local_flags.or(defaults.local_flags),
            without: self.without.or(defaults.without),
            files: self.files.or(defaults.files),
            options: self.options.or(defaults.options),
            environment: self.environment.or(defaults.environment),
            time_factor: self.time_factor.or(defaults.time_factor),
            memory_factor: self.memory_factor.or(defaults.memory_factor),
        }
    }
}

/// A number from 1 to 1000.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Factor(pub f64);

impl TryFrom<f64> for Factor {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if (1.0..=1000.0).contains(&number) {
            Ok(Self(number))
        } else {
            Err(format!("a factor must be from 1 to 1000, not {number}"))
        }
    }
}
