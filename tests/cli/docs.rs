//! Runs the examples in the README and in docs/.
//!
//! A code block whose first line is the comment `# NAME` or `// NAME`, with a dot in the name, is
//! saved as that file. Each `$` line of a `console` block is then run, and must print what follows
//! it, measurements aside. A line `...` stands for any lines.

use std::fs;
use std::path::Path;

use regex_lite::Regex;

use crate::support::*;

fn without_measurements(text: &str) -> String {
    let masks = [
        (r"\b[\d.]+ (ms|s|KiB|MiB)\b", "N"),
        (r#"(_ms|_kib)":[\d.]+"#, "$1"),
        (r"saved in .*", "saved"),
        (r#"sandbox(: |":")\w+"#, "sandbox"),
        (r" +", " "),
    ];
    let mask = |text: String, (pattern, with): (&str, &str)| {
        Regex::new(pattern).unwrap().replace_all(&text, with).into()
    };
    masks.into_iter().fold(text.trim_end().to_owned(), mask)
}

fn run_examples(page: &Path) -> usize {
    let mut desk = Desk::new();
    desk.copy_from_checkout("problems");
    desk.copy_from_checkout("examples/class");
    let search_path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    desk.set("PATH", search_path);
    let file_name = Regex::new(r"^(?:#|//) (\S+\.\w+)\n").unwrap();
    let mut examples = 0;
    for block in fs::read_to_string(page).unwrap().split("```").skip(1).step_by(2) {
        let (kind, body) = block.split_once('\n').unwrap();
        if let Some(found) = file_name.captures(body) {
            desk.write(&found[1], &body[found[0].len()..]);
        }
        for example in format!("\n{body}").split("\n$ ").skip(1).filter(|_| kind == "console") {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            let ran = Ran::from(
                desk.spawnable("sh").args(["-c", &format!("exec 2>&1; {line}")]).output().unwrap(),
            );
            let pattern =
                regex_lite::escape(&without_measurements(expected)).replace(r"\.\.\.", "(?s:.*)");
            let matches = Regex::new(&format!("^{pattern}$"))
                .unwrap()
                .is_match(&without_measurements(&ran.stdout));
            assert!(matches, "{}: `{line}` printed\n{}", page.display(), ran.stdout);
            examples += 1;
        }
    }
    examples
}

#[test]
fn the_readme_shows_real_output() {
    needs!("gcc");
    assert!(run_examples(&Path::new(CHECKOUT).join("README.md")) > 0);
}

#[test]
fn the_manual_shows_real_output() {
    needs!("gcc", "g++", "python3");
    let pages =
        fs::read_dir(Path::new(CHECKOUT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    assert!(
        pages
            .filter(|page| page.extension() == Some("md".as_ref()))
            .map(|page| run_examples(&page))
            .sum::<usize>()
            > 0
    );
}
