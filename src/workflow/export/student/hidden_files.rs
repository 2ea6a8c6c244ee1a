//! Keeps back those of the problem's data files that are meant for hidden tests.
//!
//! Every test has the problem's files, so the samples would otherwise bring them all along.

use std::sync::Arc;

use crate::model::{Context, Data, Result};
use crate::problem::{Call, Problem, Test};

/// Removes from `samples` each file of the problem that a hidden test names and no sample does.
/// Returns the names of those files.
pub fn remove_from(samples: &mut [Test], problem: &Problem) -> Result<Vec<String>> {
    let mut removed = Vec::new();
    for (name, content) in &problem.test_settings.files {
        let hidden_tests = problem.tests.iter().filter(|test| !test.sample);
        if is_named_in(samples.iter(), name)? || !is_named_in(hidden_tests, name)? {
            continue;
        }
        for sample in samples.iter_mut() {
            // A sample may have a file of its own under this name.
            let files = &mut Arc::make_mut(&mut sample.test_settings).files;
            files.retain(|(other, data)| other != name || !is_same_file(data, content));
        }
        removed.push(name.clone());
    }
    Ok(removed)
}

fn is_same_file(one: &Data, other: &Data) -> bool {
    matches!((one, other), (Data::File { path: one, .. }, Data::File { path: other, .. }) if one == other)
}

/// Returns whether the arguments, the call or the input of any test has the file's name, with or
/// without its folder.
fn is_named_in<'a>(tests: impl Iterator<Item = &'a Test>, path: &str) -> Result<bool> {
    let name = path.rsplit('/').next().unwrap_or(path);
    for test in tests {
        let settings = &test.test_settings;
        let calls = settings.call.iter().flat_map(Call::versions).map(|(_, statements)| statements);
        let mut texts = settings.arguments.iter().map(String::as_str).chain(calls);
        if texts.any(|text| has_name(text.as_bytes(), name)) {
            return Ok(true);
        }
        let Some(input) = &test.input else { continue };
        if has_name(&input.head(u64::MAX).or_invalid(|| "cannot read an input")?, name) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The name must be whole, so `a.txt` is not in `data.txt`.
fn has_name(text: &[u8], name: &str) -> bool {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
    memchr::memmem::find_iter(text, name).any(|start| {
        !text[..start].last().is_some_and(is_in_name)
            && !text.get(start + name.len()).is_some_and(is_in_name)
    })
}
