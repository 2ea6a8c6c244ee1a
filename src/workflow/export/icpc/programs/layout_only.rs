//! Writes the input validator of a problem that has none, because the format requires one.

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use crate::model::{Context, Result};
use crate::problem::Test;

const TEMPLATE: &str = include_str!("python/layout_only.py");
const EMPTY_LIST: &str = "= []";

/// Regular expressions that mean the same here and in Python, except that `\z` is `\Z` there.
const FAULTS: [(&str, &str); 8] = [
    (r"\A\z", "is empty"),
    (r"[^\n]\z", "does not end with a line feed"),
    (r"[\x00-\x09\x0b-\x1f\x7f]", "has a tab, a carriage return or another control character"),
    (r"[\x80-\xff]", "has a character that is not ASCII"),
    (r"(\A|\n) ", "has a space at the start of a line"),
    (r" \n", "has a space at the end of a line"),
    (r"  ", "has two spaces in a row"),
    (r"(\A|\n)\n", "has a blank line"),
];

/// Returns a Python program that rejects each fault of layout that none of `tests` has.
pub fn layout_validator(tests: &[Test]) -> Result<String> {
    let mut faults = Vec::new();
    for (pattern, description) in FAULTS {
        let syntax = syntax::Config::new().unicode(false).utf8(false);
        let regex = Regex::builder().syntax(syntax).build(pattern);
        faults.push((regex.expect("the patterns are constants"), pattern, description));
    }
    for test in tests {
        let input = test.input()?.head(u64::MAX).or_system_error(|| "cannot read a test")?;
        faults.retain(|(regex, ..)| !regex.is_match(&input));
    }
    let mut list = "= [\n".to_owned();
    for (_, pattern, description) in faults {
        list += &format!("    (rb\"{}\", \"{description}\"),\n", pattern.replace(r"\z", r"\Z"));
    }
    Ok(TEMPLATE.replacen(EMPTY_LIST, &(list + "]"), 1))
}
