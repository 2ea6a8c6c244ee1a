//! Removes what LaTeX would not print, and the solutions, since contestants must not read them.

use super::scanner::Scanner;
use crate::problem::statement::document::Builder;

const SOLUTION_ENVIRONMENTS: [&str; 4] = ["tutorial", "tutorial*", "solution", "solution*"];

/// Returns the text without its comments. The second value is the command at which LaTeX stops
/// reading, with the white space after it, or is empty if there is none.
pub fn remove_comments<'a>(text: &'a str, builder: &mut Builder) -> (String, &'a str) {
    let mut kept = String::new();
    let mut scanner = Scanner(text);
    // Between `\iffalse` and its `\else` or `\fi`, this counts the conditionals that are open.
    let mut false_depth = 0;
    // It counts the `\else` branches of `\iffalse` whose `\fi` is still to come.
    let mut else_depth = 0;
    while !scanner.0.is_empty() {
        let plain = scanner.take_before(&['%', '\\']);
        if false_depth == 0 {
            kept.push_str(plain);
        }
        let start = scanner.0;
        if scanner.take_character() == "%" {
            scanner.take_through("\n");
            scanner.0 = scanner.0.trim_start_matches([' ', '\t']);
            // A blank line after a comment still ends the paragraph.
            if scanner.0.starts_with('\n') {
                kept.push('\n');
            }
            continue;
        }
        let through_spaces = |rest: &str| &start[..start.len() - rest.trim_start().len()];
        match scanner.take_command() {
            "iffalse" => false_depth += 1,
            "else" if false_depth == 1 => (false_depth, else_depth) = (0, else_depth + 1),
            "fi" if false_depth > 0 => false_depth -= 1,
            "fi" if else_depth > 0 => else_depth -= 1,
            command if false_depth > 0 => {
                let is_conditional = command.starts_with("if") && command != "iff";
                false_depth += usize::from(is_conditional && command != "ifthenelse");
            }
            "begin" if scanner.skip_name("comment") => _ = scanner.take_body("comment", builder),
            "end" if scanner.skip_name("document") => return (kept, through_spaces(scanner.0)),
            "endinput" => return (kept, through_spaces(scanner.0)),
            command => {
                scanner.skip_verbatim(command);
                kept.push_str(&start[..start.len() - scanner.0.len()]);
                // The word after the comment must not become part of the command.
                if scanner.0.starts_with('%') && command.starts_with(char::is_alphabetic) {
                    kept.push(' ');
                }
            }
        }
    }
    if false_depth > 0 {
        builder.warn_of_unclosed("\\iffalse", "\\fi");
    }
    (kept, "")
}

/// `text` must have no comments.
pub fn remove_solutions(text: &str, builder: &mut Builder) -> String {
    let mut kept = String::new();
    let mut scanner = Scanner(text);
    while !scanner.0.is_empty() {
        kept.push_str(scanner.take_before(&['\\']));
        let start = scanner.0;
        scanner.skip("\\");
        let command = scanner.take_command();
        if command == "begin"
            && let Some(name) = SOLUTION_ENVIRONMENTS.iter().find(|name| scanner.skip_name(name))
        {
            scanner.take_body(name, builder);
        } else {
            scanner.skip_verbatim(command);
            kept.push_str(&start[..start.len() - scanner.0.len()]);
        }
    }
    kept
}
