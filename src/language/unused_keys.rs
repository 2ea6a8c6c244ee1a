//! Finds the keys of a user's `languages.yaml` that have no effect.

use super::definition::Language;

/// Returns why the key `key` has no effect in `language`, or `None` if it has one.
pub fn why_unused(language: &Language, key: &str) -> Option<&'static str> {
    let has = |command: &[String], text: &str| command.iter().any(|word| word.contains(text));
    let compile = &language.compile;
    let (is_unused, reason) = match key {
        "options" => (
            !has(&language.run, "{options}"),
            "`run` has no `{options}`; flags for the compiler go under `flags`",
        ),
        "extras" => (!has(compile, "{extras}"), "`compile` has no `{extras}`"),
        "flags" => (!language.takes_flags(), "the language has no compiler that takes flags"),
        "versions" => (
            language.versions.first().is_some_and(|first| !compile.contains(first)),
            "the first of them is not a word of `compile`",
        ),
        "prepare" => (
            !has(compile, "{prepared") && !has(&language.run, "{prepared"),
            "neither `compile` nor `run` has `{prepared}` or `{prepared_options}`",
        ),
        "compile_environment" | "compile_time" | "dependencies" | "serious_warnings" => {
            (compile.is_empty(), "the language has no `compile`")
        }
        "indulgent_files" => (
            language.indulgent_files.iter().any(|name| !language.files.contains_key(name)),
            "it names a file that is not in `files`",
        ),
        _ => return None,
    };
    is_unused.then_some(reason)
}
