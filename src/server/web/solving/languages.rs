//! The languages that the form of a problem offers, and the files that go with each.

use serde::Deserialize;

use crate::model::{Context, Result};
use crate::queue::Database;
use crate::queue::languages::{self, OfferedLanguage};
use crate::server::error::{ApiError, ApiResult, quote};

pub struct LanguageChoice {
    pub id: String,
    pub name: String,
    /// The extensions of its sources. The first is the usual one.
    pub extensions: Vec<String>,
}

/// The keys of a language's definition that name its files.
#[derive(Deserialize)]
struct FileKeys {
    extensions: Vec<String>,
    sources: Vec<String>,
}

/// Returns the offered languages that every one of `restrictions` allows, sorted by name.
pub async fn allowed_languages(
    database: &Database,
    restrictions: &[Option<&Vec<String>>],
) -> Result<Vec<LanguageChoice>> {
    let mut choices = Vec::new();
    for OfferedLanguage { id, name, definition } in
        languages::allowed(database, restrictions).await?
    {
        let FileKeys { extensions, sources } = serde_json::from_str(&definition)
            .or_system_error(|| "cannot read an offered language")?;
        let extensions = if sources.is_empty() { extensions } else { sources };
        choices.push(LanguageChoice { id, name, extensions });
    }
    choices.sort_by_key(|choice| choice.name.to_lowercase());
    Ok(choices)
}

impl LanguageChoice {
    /// Returns the name under which pasted text is submitted. The build renames a Java source after
    /// its public class.
    pub fn name_for_text(&self) -> String {
        self.extensions
            .first()
            .map_or("solution".into(), |extension| format!("solution.{extension}"))
    }

    fn has_source_among(&self, names: &[&str]) -> bool {
        let mut extensions = names.iter().filter_map(|name| extension_of(name));
        extensions.any(|found| self.extensions.iter().any(|own| own == found))
    }

    /// Returns whether the name of a file does not speak against this language.
    fn could_have(&self, name: &str) -> bool {
        let Some(found) = extension_of(name) else { return true };
        let mut accepted = self.extensions.iter().map(String::as_str).chain(["txt"]);
        // `a.C` is C++ and `a.c` is C, but `A.CPP` is still C++.
        self.extensions.is_empty()
            || accepted
                .any(|own| own == found || (own.len() > 1 && own.eq_ignore_ascii_case(found)))
    }
}

fn extension_of(name: &str) -> Option<&str> {
    name.rsplit_once('.').map(|(_, extension)| extension)
}

/// Returns the language with the id `chosen`, or with none chosen the only one that fits the
/// uploaded files. Files in another language are refused, since running them could cost a penalty.
pub fn choose_language<'a>(
    choices: &'a [LanguageChoice],
    chosen: &str,
    uploaded: &[&str],
) -> ApiResult<&'a LanguageChoice> {
    let fitting: Vec<_> = choices.iter().filter(|it| it.has_source_among(uploaded)).collect();
    if chosen.is_empty() {
        let [only] = fitting[..] else { return Err(ApiError::bad_request("choose a language")) };
        return Ok(only);
    }
    let language = choices.iter().find(|choice| choice.id == chosen).ok_or_else(|| {
        ApiError::bad_request(format!("the language {} is not allowed here", quote(chosen)))
    })?;
    if uploaded.is_empty() || uploaded.iter().any(|name| language.could_have(name)) {
        return Ok(language);
    }
    let (file, name) = (quote(uploaded[0]), &language.name);
    Err(ApiError::bad_request(match fitting.first() {
        Some(other) => format!(
            "you chose {name}, but uploaded {}; change the language, or rename the file",
            other.name
        ),
        None => format!(
            "the file {file} is not named like a source in {name}, such as {}",
            quote(&language.name_for_text())
        ),
    }))
}
