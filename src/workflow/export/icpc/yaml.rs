//! Writes the YAML files of a package.

use serde_json::Value;

/// Returns `map` as YAML, without the keys whose value is null.
///
/// The format's tools read YAML 1.1, in which a plain `no` is a boolean and `1_000` is a number. So
/// every text is quoted, unless it starts with a letter and is no such word.
pub fn to_yaml(map: &Value) -> String {
    let mut text = String::new();
    write_map(&mut text, map, 0);
    text
}

fn write_map(text: &mut String, map: &Value, depth: usize) {
    for (key, value) in map.as_object().into_iter().flatten() {
        if value.is_null() {
            continue;
        }
        text.push_str(&format!("{}{}:", "  ".repeat(depth), scalar(key)));
        match value {
            Value::Object(inner) if !inner.is_empty() => {
                text.push('\n');
                write_map(text, value, depth + 1);
            }
            _ => text.push_str(&format!(" {}\n", on_one_line(value))),
        }
    }
}

fn on_one_line(value: &Value) -> String {
    match value {
        Value::String(text) => scalar(text),
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(on_one_line)).join(", "))
        }
        Value::Number(number) => {
            number.as_f64().map_or(number.to_string(), |number| number.to_string())
        }
        Value::Null | Value::Bool(_) | Value::Object(_) => escape_unprintable(&value.to_string()),
    }
}

fn scalar(text: &str) -> String {
    const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./ ".contains(c))
        && !KEYWORDS.contains(&text.to_lowercase().as_str());
    if is_plain { text.into() } else { escape_unprintable(&Value::from(text).to_string()) }
}

/// A JSON string is also a quoted YAML text, except for the characters that YAML forbids or takes
/// for line breaks. This escapes those.
fn escape_unprintable(json: &str) -> String {
    let escape = |character: char| match character {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(character))
        }
        _ => character.to_string(),
    };
    json.chars().map(escape).collect()
}
