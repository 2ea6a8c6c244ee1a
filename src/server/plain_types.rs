//! Rewrites the messages of serde and axum for callers who do not know Rust's types.

/// What the standard library says of a parameter that is no integer.
const INTEGER_ERRORS: [(&str, &str); 4] = [
    ("invalid digit found in string", "expected a whole number"),
    ("cannot parse integer from empty string", "expected a whole number"),
    ("number too large to fit in target type", "the number is too large"),
    ("number too small to fit in target type", "the number is too small"),
];

/// Only the end of `message` is changed, because the rest may quote the request.
pub fn with_plain_types(message: &str) -> String {
    for (ending, plain) in INTEGER_ERRORS {
        if let Some(start) = message.strip_suffix(ending) {
            return format!("{start}{plain}");
        }
    }
    if let Some((start, name)) = message.rsplit_once(" to a `")
        && let Some(plain) = name.strip_suffix('`').and_then(plain_name)
    {
        return format!("{start} as {plain}");
    }
    if let Some((start, rest)) = message.rsplit_once(", expected ") {
        let (name, position) = rest.split_at(rest.find(" at line ").unwrap_or(rest.len()));
        if let Some(plain) = plain_name(name) {
            return format!("{start}, expected {plain}{position}");
        }
    }
    message.to_owned()
}

fn plain_name(rust_name: &str) -> Option<&'static str> {
    Some(match rust_name {
        "i8" | "i16" | "i32" | "i64" | "isize" => "a whole number",
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number that is not negative",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a sequence" => "a list",
        _ if rust_name == "a map" || rust_name.starts_with("struct ") => "an object",
        _ => return None,
    })
}
