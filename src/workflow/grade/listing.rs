//! Warnings that concern several students.

/// A warning names at most this many students.
const MAX_NAMES: usize = 30;

/// Returns `what` followed by `names`, or `None` if there are none.
pub fn warning_with_names(what: &str, names: &[String]) -> Option<String> {
    // Names may have commas in them.
    let mut list = names[..names.len().min(MAX_NAMES)].join("; ");
    if names.len() > MAX_NAMES {
        list += &format!("; and {} more", names.len() - MAX_NAMES);
    }
    (!names.is_empty()).then(|| format!("{what}: {list}"))
}
