//! Reads names that were typed or pasted, one to a line.

use std::collections::HashMap;

use crate::model::{UserName, name_key, printable_name, truncated};
use crate::server::error::{ApiError, ApiResult};

pub const MOST_NAMES: usize = 2000;

#[derive(Default)]
pub struct NameList {
    /// The names that can be used, each with the number of its line.
    pub names: Vec<(usize, UserName)>,
    pub faults: Vec<LineFault>,
}

/// What is wrong with one line.
pub struct LineFault {
    pub line: usize,
    pub text: String,
    pub cause: String,
}

impl LineFault {
    pub fn new(line: usize, text: &str, cause: impl ToString) -> Self {
        Self { line, text: printable_name(truncated(text.trim(), 80)), cause: cause.to_string() }
    }
}

impl NameList {
    /// Fails if there are no names, or too many.
    pub fn parse(text: &str) -> ApiResult<Self> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        let lines = lines.filter(|(_, typed)| !typed.trim().is_empty());
        match lines.clone().count() {
            0 => return Err(ApiError::bad_request("give at least one name")),
            count if count > MOST_NAMES => {
                let message = format!("there are {count} names; give at most {MOST_NAMES} at once");
                return Err(ApiError::too_large(message));
            }
            _ => {}
        }
        let mut list = Self::default();
        let mut first_lines = HashMap::new();
        for (line, typed) in lines {
            match UserName::parse(typed) {
                Err(error) => list.faults.push(LineFault::new(line, typed, error)),
                Ok(name) => match *first_lines.entry(name_key(name.as_str())).or_insert(line) {
                    first if first == line => list.names.push((line, name)),
                    first => {
                        let cause = format!("the same name is on line {first}");
                        list.faults.push(LineFault::new(line, typed, cause));
                    }
                },
            }
        }
        Ok(list)
    }

    pub fn texts(&self) -> Vec<&str> {
        self.names.iter().map(|(_, name)| name.as_str()).collect()
    }
}

/// Returns whether a line looks like a row of a table. A comma alone does not show that, as in
/// `Doe, Jane`. Nor does an address in brackets, which a roster adds to tell equal names apart.
pub fn has_several_columns(line: &str) -> bool {
    let is_address = |word: &str| {
        !word.starts_with('(') && word.split_once('@').is_some_and(|(_, host)| host.contains('.'))
    };
    line.trim().contains('\t')
        || line.contains([',', ';']) && line.split([',', ';', ' ']).any(is_address)
}
