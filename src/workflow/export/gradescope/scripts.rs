//! Fills in the two scripts that Gradescope runs.

use std::collections::BTreeSet;

use crate::model::{Data, Error, Result};

pub fn setup(packages: &BTreeSet<&str>) -> Data {
    let packages: Vec<&str> = packages.iter().copied().collect();
    include_str!("setup.sh").replace("@PACKAGES@", &packages.join(" ")).into_bytes().into()
}

/// `flags` are further arguments for ojudge, such as `--time=2s`.
pub fn run_autograder(flags: &[String]) -> Result<Data> {
    let mut words = String::new();
    for flag in flags {
        let quoted = shlex::try_quote(flag).map_err(|error| Error::invalid(error.to_string()))?;
        words += &format!(" {quoted}");
    }
    Ok(include_str!("run_autograder.sh").replace("@FLAGS@", &words).into_bytes().into())
}
