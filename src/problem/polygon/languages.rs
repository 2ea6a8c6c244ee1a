//! Translates Polygon's source types, such as `cpp.g++17`, into ojudge's language ids.

/// The start of a source type, and the id of its language. The first prefix that fits is used, so
/// each prefix comes before any shorter one that it starts with.
const LANGUAGE_BY_PREFIX: [(&str, &str); 18] = [
    ("cpp.", "cpp"),
    ("c.", "c"),
    ("python.pypy2", "python2"),
    ("python.pypy", "pypy"),
    ("python.2", "python2"),
    ("python.", "python"),
    ("javascript", "javascript"),
    ("js", "javascript"),
    ("nodejs", "javascript"),
    ("java", "java"),
    ("kotlin", "kotlin"),
    ("rust", "rust"),
    ("go", "go"),
    ("csharp", "csharp"),
    ("haskell", "haskell"),
    ("pas.", "pascal"),
    ("php", "php"),
    ("ruby", "ruby"),
];

/// Returns the id of the language that a source type belongs to, or `None` if it is not known.
pub fn language_id(source_type: &str) -> Option<&'static str> {
    let (_, id) = LANGUAGE_BY_PREFIX.iter().find(|(prefix, _)| source_type.starts_with(prefix))?;
    Some(id)
}

/// Like `language_id`, but leaves some languages to the file's extension, because a user may have a
/// definition of their own for it, under any id.
pub fn language_to_name(source_type: &str) -> Option<&'static str> {
    language_id(source_type)
        .filter(|id| !["csharp", "haskell", "pascal", "php", "ruby"].contains(id))
}
