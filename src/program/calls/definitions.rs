//! Tells from their texts which of a submission's sources the calls are about.

use std::collections::BTreeSet;

use super::c_names::OwnNames;
use super::java_types::declared_types;
use crate::language::CallStyle;
use crate::submission::{ProgramFile, Relevance, SourceSet};

/// Returns whether the main file, or a file that it leads to, defines a name that a call uses.
pub fn defines_a_name_in(sources: &SourceSet, calls: &[&str]) -> bool {
    let used = used_names(calls);
    let mut certain = sources.files.iter().filter(|file| file.relevance == Relevance::Certain);
    certain.any(|file| !defined_names(sources, file).is_disjoint(&used))
}

/// Returns `sources`, in which each source that is the first to define a name that a call uses is
/// certainly part of the program. Nothing in the submission has to lead to such a file.
pub fn with_called_sources(sources: &SourceSet, calls: &[&str]) -> SourceSet {
    let mut undefined = used_names(calls);
    let mut extended = sources.clone();
    for relevance in [Relevance::Certain, Relevance::Likely, Relevance::Possible] {
        for (index, file) in sources.files.iter().enumerate() {
            if file.relevance != relevance {
                continue;
            }
            for name in defined_names(sources, file) {
                if undefined.remove(&name) {
                    extended.files[index].relevance = Relevance::Certain;
                }
            }
        }
    }
    extended
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Returns the names that the calls use as a function, or as a class. A call's own variables are
/// left out, because a source may well have a variable of the same name.
fn used_names(calls: &[&str]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for call in calls {
        for before_parenthesis in call.split('(').rev().skip(1) {
            names.extend(words(before_parenthesis).last().map(String::from));
        }
        let capitalised = words(call).filter(|word| word.starts_with(char::is_uppercase));
        names.extend(capitalised.map(String::from));
    }
    names
}

fn defined_names(sources: &SourceSet, file: &ProgramFile) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    match sources.language.call_style {
        Some(CallStyle::C | CallStyle::Cpp) => {
            let own = OwnNames::of([&file.content[..]]);
            names.extend(own.functions_and_variables.into_iter().chain(own.types));
        }
        Some(CallStyle::Java) => {
            for declared in declared_types(&file.name, &file.content) {
                let methods = declared.members.into_iter().filter(|member| member.is_method);
                names.extend(methods.map(|method| method.name).chain([declared.name]));
            }
        }
        Some(CallStyle::Python) => {
            for line in String::from_utf8_lossy(&file.content).lines() {
                let definition = line.strip_prefix("def ").or(line.strip_prefix("class "));
                names.extend(definition.and_then(|rest| words(rest).next()).map(String::from));
            }
        }
        None => {}
    }
    names
}
