//! Runs the examples in the README and in docs/.
//!
//! A code block whose first line is the comment `# NAME` or `// NAME`, with a dot in the name, is
//! saved as that file. Each `$` line of a `console` block is then run, and must print what follows
//! it, apart from measurements. Three dots in the expected output stand for any text.

use std::fs;
use std::path::Path;

use regex_lite::Regex;

use crate::support::*;

/// Returns `output` without what differs from run to run or from machine to machine.
fn without_measurements(output: &str) -> String {
    let masks = [
        (r"\b[\d.]+ (ms|s|KiB|MiB)\b", "N"),
        (r#"(_ms|_kib)":[\d.]+"#, "$1"),
        (r"saved in .*", "saved"),
        (r#"sandbox(: |":")\w+"#, "sandbox"),
        (r" +", " "),
    ];
    let mut masked = output.trim_end().to_owned();
    for (pattern, replacement) in masks {
        masked = Regex::new(pattern).unwrap().replace_all(&masked, replacement).into_owned();
    }
    masked
}

fn matches_example(actual: &str, expected: &str) -> bool {
    let pattern = regex_lite::escape(&without_measurements(expected)).replace(r"\.\.\.", "(?s:.*)");
    Regex::new(&format!("^{pattern}$")).unwrap().is_match(&without_measurements(actual))
}

/// Returns a folder that looks like the repository to the examples, with `ojudge` on `PATH`.
fn folder_for_examples() -> TestDir {
    let mut dir = TestDir::new();
    for folder in ["problems", "examples/class", "examples/contest", "examples/course"] {
        dir.copy_from_checkout(folder, folder);
    }
    dir.put_ojudge_on_path();
    dir
}

/// Runs the examples on a page in order, and returns how many there were.
fn run_examples(page: &Path) -> usize {
    let dir = folder_for_examples();
    let file_name_comment = Regex::new(r"^(?:#|//) (\S+\.\w+)\n").unwrap();
    let markdown = fs::read_to_string(page).unwrap();
    let mut example_count = 0;
    // Every second piece between the fences is the inside of a code block.
    for block in markdown.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        if let Some(comment) = file_name_comment.captures(body) {
            dir.write(&comment[1], &body[comment[0].len()..]);
        }
        if language != "console" {
            continue;
        }
        for example in format!("\n{body}").split("\n$ ").skip(1) {
            let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
            // The pages do not show exit codes, so only the output can be compared.
            let script = format!("exec 2>&1; {command}");
            let output = dir.command("sh").args(["-c", &script]).output().unwrap();
            let actual = String::from_utf8(output.stdout).unwrap();
            assert!(
                matches_example(&actual, expected),
                "{}: `{command}` printed\n{actual}",
                page.display()
            );
            example_count += 1;
        }
    }
    example_count
}

#[test]
fn the_readme_shows_real_output() {
    needs!("gcc");
    assert!(run_examples(&Path::new(CHECKOUT).join("README.md")) > 0);
}

#[test]
fn the_manual_shows_real_output() {
    needs!("gcc", "g++", "python3");
    let mut example_count = 0;
    for entry in fs::read_dir(Path::new(CHECKOUT).join("docs")).unwrap() {
        let page = entry.unwrap().path();
        if page.extension().is_some_and(|extension| extension == "md") {
            example_count += run_examples(&page);
        }
    }
    assert!(example_count > 0);
}
