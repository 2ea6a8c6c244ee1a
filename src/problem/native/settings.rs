//! Reads the keys that say how submissions are named, built and run: `aliases`, `limits`, `io`,
//! `include` and `languages`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::context::LoadContext;
use super::file::{IoEntry, LanguageEntry, LimitsEntry};
use crate::model::units::{GIB, MIB, show_duration, show_size};
use crate::model::{BuildRules, Data, Diagnostic, Limits, Result, Span, has_source_extension};
use crate::problem::NamedFiles;
use crate::yaml::{OneOrMany, Parsed};

/// A time limit of this many seconds or more, written without a unit, was probably meant in milliseconds.
const MIN_SUSPICIOUS_SECONDS: u64 = 250;
/// A memory limit outside this range was probably meant in another unit.
const PLAUSIBLE_MEMORY: RangeInclusive<u64> = 4 * MIB..=32 * GIB;

/// Reads the `aliases` key, and refuses a name that could never match a student's file.
pub fn read_aliases(
    context: &LoadContext,
    entry: Option<OneOrMany<String>>,
) -> Result<Vec<String>> {
    let aliases = entry.map(|aliases| aliases.0).unwrap_or_default();
    for (index, alias) in aliases.iter().enumerate() {
        let node = context.node("aliases").item(index);
        if !alias.contains(char::is_alphanumeric) {
            return Err(context.invalid(node, "an alias needs a letter or a digit"));
        }
        if has_source_extension(alias.as_ref()) {
            let stem = Path::new(alias).with_extension("");
            return Err(context
                .invalid(node, "an alias has no extension, as it holds for every language")
                .help(format!("write `{}`", stem.display())));
        }
    }
    Ok(aliases)
}

/// Reads the `limits` key, and warns of limits that are probably mistakes.
pub fn read_limits(
    context: &LoadContext,
    entry: LimitsEntry,
    warnings: &mut Vec<Diagnostic>,
) -> Limits {
    let defaults = Limits::default();
    let limits = Limits {
        time: entry.time.map_or(defaults.time, |time| time.0),
        memory: entry.memory.map_or(defaults.memory, |size| size.0.bytes),
        wall: entry.wall.map(|time| time.0),
        output: entry.output.map(|size| size.0.bytes),
        processes: entry.processes.map(|count| count.0),
    };
    let node = context.node("limits");
    let has_unit = node.key("time").text().is_some_and(|text| text.ends_with(char::is_alphabetic));
    if limits.time.as_secs() >= MIN_SUSPICIOUS_SECONDS && !has_unit {
        let time = show_duration(limits.time);
        let message = format!("the time limit is {time}; a bare number means seconds");
        warnings.push(context.warning(node.key("time"), message));
    }
    if !PLAUSIBLE_MEMORY.contains(&limits.memory) {
        let memory = show_size(limits.memory);
        let message = format!("the memory limit is {memory}; a bare number means MiB");
        warnings.push(context.warning(node.key("memory"), message));
    }
    if limits.wall() < limits.time {
        let message = "the wall limit is below the time limit, so it decides";
        warnings.push(context.warning(node.key("wall"), message));
    }
    limits
}

/// Reads the `io` key.
pub fn read_named_files(context: &LoadContext, entry: IoEntry) -> Result<NamedFiles> {
    let node = context.node("io");
    if entry.input.is_some() && entry.input == entry.output {
        let message = "the input and the output have the same name";
        return Err(context.invalid(node.key("output"), message));
    }
    for (key, name) in [("input", &entry.input), ("output", &entry.output)] {
        if let Some(name) = name
            && Path::new(name).file_name() != Some(name.as_ref())
        {
            let message = format!("`{name}` is not a plain file name");
            return Err(context.invalid(node.key(key), message));
        }
    }
    Ok(NamedFiles { input: entry.input, output: entry.output })
}

/// Reads the `include` key, which lists for each language the files to build with a submission, and
/// the compiler flags under `languages`.
pub fn read_build_rules(
    context: &LoadContext,
    include: &BTreeMap<String, OneOrMany<String>>,
    languages: &BTreeMap<String, LanguageEntry>,
) -> Result<BuildRules> {
    let mut rules = BuildRules::default();
    for (language, entry) in languages {
        let Some(flags) = &entry.flags else { continue };
        let mut words = Vec::new();
        for text in &flags.0 {
            words.extend(shlex::split(text).ok_or_else(|| {
                let node = context.node("languages").key(language).key("flags");
                context.invalid(node, "a flag has a quote that is not closed")
            })?);
        }
        rules.flags.insert(language.to_lowercase(), words);
    }
    for (language, names) in include {
        let node = context.node("include").key(language);
        let mut files = Vec::new();
        for (index, name) in names.0.iter().enumerate() {
            let path = context
                .folder
                .file(name)
                .map_err(|error| context.error_at(node.item(index), error))?;
            let file_name = PathBuf::from(path.file_name().unwrap_or_default());
            files.push((file_name, Data::File { path, text: true }));
        }
        rules.included.insert(language.to_lowercase(), files);
    }
    Ok(rules)
}

/// Reads the `languages` key, and returns the factor by which each language's time limit grows.
pub fn read_time_factors(
    context: &LoadContext,
    languages: &BTreeMap<String, LanguageEntry>,
) -> Result<BTreeMap<String, f64>> {
    let mut factors = BTreeMap::new();
    for (language, entry) in languages {
        let Some(Parsed(factor)) = entry.time_factor else { continue };
        if !(0.01..=100.0).contains(&factor) {
            let node = context.node("languages").key(language).key("time_factor");
            return Err(context.invalid(node, "a time factor is from 0.01 to 100"));
        }
        factors.insert(language.to_lowercase(), factor);
    }
    Ok(factors)
}

/// Returns the language ids under `include` and `languages`, and where each is written. The loader
/// does not know which languages exist, so the ids are checked later.
pub fn named_languages(context: &LoadContext) -> Vec<(String, Span)> {
    let mut languages = Vec::new();
    for key in ["include", "languages"] {
        let Some(map) = context.document.root.get(key) else { continue };
        for (id, node) in map.entries() {
            languages.push((id.to_lowercase(), context.document.span_of(node)));
        }
    }
    languages
}
