//! Carries over the keys of a package that name its authors, its source and its licence.

use serde_json::{Value, json};

use super::version::Version;

/// Returns those keys of the package's `metadata`, in the forms that `version` has for them. The
/// value of a key that the package lacks is null.
pub fn credits(metadata: &Value, version: Version) -> Vec<(&'static str, Value)> {
    let copy = |key: &'static str| (key, metadata[key].clone());
    let mut keys = vec![copy("license"), copy("rights_owner")];
    let (credits, source) = (&metadata["credits"], &metadata["source"]);
    match version {
        Version::Legacy => {
            let authors = credits.get("authors").unwrap_or(credits);
            let author = names_in(metadata.get("author").unwrap_or(authors), ", ");
            let url = metadata.get("source_url").unwrap_or(&source["url"]);
            keys.extend([
                ("author", author),
                ("source", names_in(source, ", ")),
                ("source_url", url.clone()),
                ("keywords", names_in(&metadata["keywords"], " ")),
            ]);
        }
        Version::Current => {
            let credits = match metadata["author"].as_str() {
                Some(text) => json!({"authors": split(&text.replace(" and ", ","), ',')}),
                None => credits.clone(),
            };
            let source = match metadata["source_url"].as_str() {
                Some(url) if source.is_string() => json!({"name": source, "url": url}),
                _ => source.clone(),
            };
            let keywords = match &metadata["keywords"] {
                Value::String(text) => json!(split(text, ' ')),
                list => list.clone(),
            };
            keys.extend([("credits", credits), ("source", source), ("keywords", keywords)]);
            keys.extend([copy("version"), copy("embargo_until")]);
        }
    }
    keys
}

/// Returns the names in `value` as one text. It may be a name, a map with a `name`, or a list of those.
fn names_in(value: &Value, separator: &str) -> Value {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let names: Vec<&str> =
        items.iter().filter_map(|item| item.as_str().or(item["name"].as_str())).collect();
    if names.is_empty() { Value::Null } else { names.join(separator).into() }
}

fn split(text: &str, separator: char) -> Vec<&str> {
    text.split(separator).map(str::trim).filter(|part| !part.is_empty()).collect()
}
