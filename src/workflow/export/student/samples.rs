//! Writes the samples as entries of `tests`, with their data in files.

use serde_json::{Map, Value, json};

use crate::model::{Context, Data, Result, decode_text};
use crate::problem::{Call, Test, TestSettings};
use crate::workflow::export::bundle::Bundle;

/// Adds the files of the sample that has this `number` to `bundle`, and returns its entry.
pub fn add(bundle: &mut Bundle, number: usize, sample: &Test) -> Result<Value> {
    let mut entry = json!({"name": sample.name, "sample": true});
    let input = sample.input()?;
    if input.size() == 0 {
        entry["input"] = "".into();
    } else {
        let path = format!("samples/{number}.in");
        bundle.add(&path, input.clone());
        entry["input_file"] = path.into();
    }
    if let Some(answer) = sample.answer.data() {
        let path = format!("samples/{number}.ans");
        bundle.add(&path, answer.clone());
        entry["output_file"] = path.into();
    }

    // Every field is listed, so that a new setting cannot be lost without a decision here.
    let TestSettings {
        arguments,
        files,
        call,
        forbidden,
        comparison: _,
        checker_arguments: _,
        scale: _,
        validations: _,
        restricting_groups: _,
    } = &*sample.test_settings;
    match call {
        None => {}
        Some(Call::Shared(statements)) => entry["call"] = json!(statements),
        Some(Call::ByLanguage(statements)) => entry["call"] = json!(statements),
    }
    if !arguments.is_empty() {
        entry["args"] = json!(arguments);
    }
    if !files.is_empty() {
        entry["data_files"] = add_data_files(bundle, number, files)?.into();
    }
    if !forbidden.is_empty() {
        entry["forbidden"] = json!(forbidden);
    }
    if let Some(hint) = &sample.hint {
        entry["hint"] = json!(hint);
    }
    Ok(entry)
}

/// Returns the path of each data file by its name. Samples that have the same file share one copy.
fn add_data_files(
    bundle: &mut Bundle,
    number: usize,
    files: &[(String, Data)],
) -> Result<Map<String, Value>> {
    let digest = |data: &Data| data.digest().or_invalid(|| "cannot read a data file");
    let mut paths = Map::new();
    for (name, content) in files {
        let mut path = format!("files/{name}");
        if let Some(earlier) = bundle.get(&path)
            && digest(earlier)? != digest(content)?
        {
            path = format!("samples/{number}.files/{name}");
        }
        bundle.add(&path, content.clone());
        paths.insert(name.clone(), path.into());
    }
    Ok(paths)
}

/// Returns whether any data of the sample would change if its file were read as text. An answer of
/// the reference would, if it has carriage returns.
pub fn needs_raw_bytes(sample: &Test) -> Result<bool> {
    let changes = |data: &Data| {
        let decoded = Data::read_from(&mut decode_text(data.open()?)?)?;
        Ok::<_, std::io::Error>(decoded.digest()? != data.digest()?)
    };
    for data in data_of(sample) {
        if changes(data).or_invalid(|| "cannot read a sample")? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns a test's input, its answer and its data files.
pub fn data_of(test: &Test) -> impl Iterator<Item = &Data> {
    let files = test.test_settings.files.iter().map(|(_, content)| content);
    test.input.iter().chain(test.answer.data()).chain(files)
}
