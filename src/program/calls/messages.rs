//! Reads the messages of gcc, clang, their linkers and javac, to tell which call each is about.

use super::harness::CALL_PREFIX;
use crate::model::truncated;

const MAX_MESSAGE_WIDTH: usize = 200;
const UNDEFINED_REFERENCE: &str = "undefined reference to ";

/// An error in one call.
pub struct CallError {
    pub number: usize,
    /// The error in one line, without its position.
    pub summary: String,
    /// The lines that follow it, up to the next error.
    pub details: String,
}

/// Returns the errors that are in calls, in the order of the log.
pub fn errors_in_calls(log: &str) -> Vec<CallError> {
    let lines: Vec<&str> = log.lines().collect();
    let mut errors = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let (Some(number), Some(summary)) = (call_number(line), error_text(line)) else { continue };
        let following = lines[index + 1..].iter().take_while(|line| error_text(line).is_none());
        let details = following.copied().collect::<Vec<_>>().join("\n");
        errors.push(CallError { number, summary: with_details(&summary, &details), details });
    }
    errors
}

/// Returns the warnings that a call prints a value with the format of another kind of type, such as
/// an `int` with `%f`. What that prints is a matter of chance, and may even be the right answer.
pub fn mismatched_formats(log: &str) -> Vec<CallError> {
    let mismatch = |line: &str| {
        let (_, text) = line.split_once(": warning: ")?;
        let (text, option) = text.rsplit_once(" [")?;
        let is_about_integers = !text.contains("double") && !text.contains('*');
        let is_harmless = is_about_integers || text.contains("%p");
        if !option.starts_with("-Wformat") || !text.contains("has type") || is_harmless {
            return None;
        }
        Some(CallError { number: call_number(line)?, summary: text.into(), details: String::new() })
    };
    log.lines().filter_map(mismatch).collect()
}

/// Returns the first error of a log in one line, wherever it is.
pub fn first_error(log: &str) -> String {
    let first = log.lines().find_map(error_text);
    first.unwrap_or_else(|| log.lines().last().unwrap_or("the compiler failed").into())
}

/// Returns whether an error is about the grammar, and not about a name or a type.
pub fn is_syntax_error(summary: &str) -> bool {
    let starts = [
        "expected ",
        "stray ",
        "missing terminating",
        "illegal start",
        "illegal character",
        "unclosed ",
        "not a statement",
        "reached end of file",
    ];
    // gcc says this of `new Stack` if there is no such class.
    let is_about_a_class =
        ["type-specifier", "class-name"].iter().any(|text| summary.contains(text));
    let is_about_grammar =
        starts.iter().any(|start| summary.starts_with(start)) || summary.ends_with(" expected");
    is_about_grammar && !is_about_a_class
}

/// Returns whether the linker missed a definition.
pub fn has_undefined_reference(log: &str) -> bool {
    log.contains(UNDEFINED_REFERENCE)
}

/// Returns whether an error only says that a name is unknown.
pub fn is_about_unknown_name(summary: &str) -> bool {
    let texts = ["undeclared", "not declared", "unknown type name", "cannot find the"];
    texts.iter().any(|text| summary.contains(text))
}

/// Returns the class or the variable that javac could not find, from the details of one error.
pub fn unknown_java_name(details: &str) -> Option<&str> {
    let symbol = details.lines().find_map(|line| line.trim().strip_prefix("symbol:"))?.trim();
    symbol.strip_prefix("class ").or(symbol.strip_prefix("variable "))
}

/// Returns `log` without the messages about the code that we added, which would only puzzle the
/// program's author. A message goes on for as long as its lines are indented, and the notes after it
/// belong to it.
pub fn without_added_code(log: &str) -> String {
    let mut kept = String::new();
    let mut is_about_added_code = false;
    let mut drops_notes = false;
    let lines: Vec<&str> = log.lines().collect();
    for (index, line) in lines.iter().enumerate() {
        if !line.starts_with(' ') {
            // A message comes after the lines that say which files include it and which function has it.
            let is_heading = |line: &&str| {
                line.starts_with("In file included")
                    || line.starts_with(' ')
                    || (line.ends_with(':') && (line.contains(": In ") || line.contains(": At ")))
            };
            let message =
                lines[index..].iter().copied().find(|line| !is_heading(line)).unwrap_or("");
            if !message.contains(": note: ") {
                drops_notes = message.contains("ojudge_");
            }
            is_about_added_code =
                drops_notes || message.contains("ojudge_") || line.starts_with("ojudge_");
        }
        if !is_about_added_code {
            kept += &format!("{line}\n");
        }
    }
    kept
}

/// Returns the number of the call that the start of a message names as its place.
fn call_number(line: &str) -> Option<usize> {
    let place = line.split(": error: ").next().filter(|_| !line.starts_with(' '))?;
    let (_, rest) = place.split_once(CALL_PREFIX)?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn error_text(line: &str) -> Option<String> {
    if line.starts_with(' ') {
        return None;
    }
    let text = match line.split_once(UNDEFINED_REFERENCE) {
        Some((_, name)) => format!("{name} is not defined"),
        None => line.split_once(": error: ").or(line.split_once(": fatal error: "))?.1.into(),
    };
    let without_option = text.split(" [-").next().unwrap_or(&text);
    let text = without_option.replace(" (first use in this function)", "");
    Some(truncated(&text, MAX_MESSAGE_WIDTH))
}

/// javac says which symbol or which types it means only on the following lines.
fn with_details(summary: &str, details: &str) -> String {
    let detail = |label: &str| {
        details.lines().find_map(|line| line.trim().strip_prefix(label)).map(str::trim)
    };
    let text = match (detail("symbol:"), detail("required:"), detail("found:")) {
        (Some(symbol), _, _) => format!("cannot find the {symbol}"),
        (_, Some(required), Some(found)) => {
            format!("{summary} it takes {required}, and is given {found}")
        }
        _ => summary.into(),
    };
    truncated(&text, MAX_MESSAGE_WIDTH)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_of_compilers_and_linkers_are_traced_to_their_calls() {
        let log = "a.c:3:1: error: own mistake in ojudge_call_9\n\
            ojudge_call_1:1:5: warning: unused variable 'x'\n\
            ojudge_call_2:1:16: error: 'f' undeclared (first use in this function)\n\
            a.c:(.text.ojudge_call_3+0xa): undefined reference to `g'\n\
            a.o:a.cpp:function ojudge_call_4(): error: undefined reference to 'h(int)'\n\
            ojudge_call_15.java:1: error: cannot find symbol\n  k(1);\n  symbol:   method k(int)\n";
        let found = errors_in_calls(log);
        let found: Vec<_> = found.iter().map(|error| (error.number, &*error.summary)).collect();
        let expected = [
            (2, "'f' undeclared"),
            (3, "`g' is not defined"),
            (4, "'h(int)' is not defined"),
            (15, "cannot find the method k(int)"),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn notes_go_or_stay_with_their_message() {
        let added = "ojudge_call_1: In function 'ojudge_call_1':\n\
            ojudge_call_1:1:1: warning: 'f' is deprecated\n\
            In file included from ojudge_launcher.c:1:\n\
            a.c: At top level:\n\
            a.c:1:5: note: declared here\n    1 | int f();\n";
        let own = "a.c: In function 'g':\na.c:3:1: warning: unused\na.c:2:1: note: declared here\n";
        assert_eq!(without_added_code(&format!("{added}{own}{added}")), own);
    }

    #[test]
    fn a_format_for_another_width_of_integer_is_no_mismatch() {
        let warning = |number: u32, format: &str, expected: &str, found: &str| {
            format!(
                "ojudge_call_{number}:1:1: warning: format '{format}' expects argument of type \
                 '{expected}', but argument 2 has type '{found}' [-Wformat=]\n"
            )
        };
        let log =
            warning(1, "%lld", "long long int", "long int") + &warning(2, "%f", "double", "int");
        let numbers: Vec<usize> =
            mismatched_formats(&log).iter().map(|error| error.number).collect();
        assert_eq!(numbers, [2]);
    }
}
