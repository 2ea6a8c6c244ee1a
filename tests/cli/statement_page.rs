//! The page of `show --html`.

use std::os::unix::fs::symlink;

use crate::support::*;

const ONE_SAMPLE: &str = "tests: [{input: 1 2, output: 3, sample: true}]";
/// The text `image` as an inlined PNG file.
const INLINED_IMAGE: &str = "src=\"data:image/png;base64,aW1hZ2U=\"";

/// Returns the page of the problem `p`, and the warnings.
#[track_caller]
fn show(dir: &TestDir) -> (String, String) {
    let output = dir.ojudge("show p --html page.html").assert_exit(0);
    (dir.read("page.html"), output.stderr)
}

#[track_caller]
fn assert_has_all(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in {text}");
    }
}

#[test]
fn the_page_has_the_text_its_images_the_limits_and_only_the_samples() {
    let dir = TestDir::with_problem(
        "title: Sum <1>
limits: {time: 1.5s}
languages: {python: {time_factor: 2}}
tests:
  - {sample: true, input: 1 <2, output: 3, args: [a b], data_files: [shown.txt]}
  - {input: private, output: private}",
    );
    dir.write_files("p", &["shown.txt: a file", "a.png: image"]);
    dir.write("p/statement.md", "\u{feff}# Sum <1>\r\n\r\nAdd $a_i$.\r\n\r\n![](./a.png)\r\n");
    let (page, warnings) = show(&dir);
    assert_has_all(&page, &["<msub>", INLINED_IMAGE, "1.5 s", "In python", "3 s", "1 &#60;2"]);
    assert_has_all(&page, &["&#39;a b&#39;", "File shown.txt", "a file"]);
    assert_eq!(page.matches("Sum &#60;1&#62;").count(), 2, "only the title and the heading");
    assert!(!page.contains("private") && warnings.is_empty(), "{warnings}");
}

#[test]
fn a_sample_gets_its_answer_from_the_reference_and_a_long_one_is_cut() {
    let dir = TestDir::with_problem("reference: solve.py\ntests: [{input: 20000, sample: true}]");
    dir.write("p/solve.py", "print(*range(1, int(input()) + 1), sep='\\n')");
    let (page, _) = show(&dir);
    assert_has_all(&page, &["<samp>1\n2\n3\n", "only its start", "has no statement"]);
}

#[test]
fn no_test_and_no_file_outside_the_problem_becomes_an_image() {
    let dir = TestDir::with_problem("tests: [{input: 1, output: 1, data_files: [test.png]}]");
    dir.write("outside.png", "image");
    dir.write_files("p", &["test.png: image", "notes.txt: image", "solutions/a.png: image"]);
    symlink("../outside.png", dir.path("p/out.png")).unwrap();
    symlink("notes.txt", dir.path("p/notes.png")).unwrap();
    dir.write("p/large.png", vec![0; (16 << 20) + 1]);
    let outside = dir.path("outside.png").display().to_string();
    let names = "../outside.png %2E%2E/outside.png out.png test.png notes.txt notes.png \
        solutions/a.png large.png gone.png https://example.org/a.png";
    let targets: Vec<&str> = names.split(' ').chain([&*outside]).collect();
    let images: String = targets.iter().map(|target| format!("![words](<{target}>)\n")).collect();
    dir.write("p/statement.md", images);
    let (page, warnings) = show(&dir);
    assert_eq!(page.matches(">words</span>").count(), targets.len(), "{page}");
    assert_eq!(warnings.matches("is left out").count(), targets.len(), "{warnings}");
}

#[test]
fn a_package_shows_its_latex_with_its_pdf_attachments_and_interaction() {
    let dir = TestDir::new();
    dir.write_files(
        "p",
        &[
            "problem.yaml: {problem_format_version: 2025-09, limits: {time_limit: 1}, constants: {n: 77}}",
            r"statement/problem.en.tex: Up to \constant{n}. \includegraphics{figure}",
            "statement/problem.de.md: Bis zu",
            "statement/problem.en.pdf: PDF",
            "statement/figure.png: image",
            "attachments/tool.py: tool",
            "data/sample/1.in: 1",
            "data/sample/1.ans: 1",
            "data/sample/1.interaction: <ask\n>reply",
            "data/secret/1.in: 1",
            "data/secret/1.ans: private",
        ],
    );
    symlink("../data/secret/1.ans", dir.path("p/attachments/answer")).unwrap();
    let (page, warnings) = show(&dir);
    assert_has_all(&page, &["Up to 77.", INLINED_IMAGE, "data:application/pdf;base64,UERG"]);
    assert_has_all(&page, &["download=\"tool.py\"", "reads\"><samp>ask<", "writes\"><samp>reply<"]);
    assert!(!page.contains("download=\"answer\"") && warnings.contains("attachments/answer"));
}

#[test]
fn a_domjudge_package_shows_the_statement_at_its_top() {
    for (file, expected) in [
        ("problem.pdf: PDF", "Open the statement"),
        ("problem.txt: a <b>", "a &#60;b&#62;</pre>"),
        ("problem.html: <h2 class=x>Task</h2>", ">Task</h2>"),
    ] {
        let dir = TestDir::new();
        dir.write_files(
            "p",
            &[".timelimit: 1", "data/secret/1.in: 1", "data/secret/1.ans: 1", file],
        );
        assert_has_all(&show(&dir).0, &[expected]);
    }
}

#[test]
fn what_hides_the_rest_of_a_statement_gets_a_warning() {
    for (file, opening, closing) in [
        ("p/statement.md", "<!--", "-->"),
        ("p/statement.tex", r"\iffalse", r"\fi"),
        ("p/statement.tex", r"\begin{comment}", r"\end{comment}"),
        ("p/statement.tex", r"\begin{solution}", r"\end{solution}"),
    ] {
        let dir = TestDir::with_problem(ONE_SAMPLE);
        dir.write(file, format!("Add. {opening} secret"));
        let (page, warnings) = show(&dir);
        assert!(page.contains("Add.") && !page.contains("secret"), "{page}");
        assert_has_all(&warnings, &[&format!("`{opening}` has no `{closing}`")]);
        dir.write(file, format!("Add. {opening} secret {closing}"));
        assert_eq!(show(&dir).1, "");
    }
}

#[test]
fn a_file_that_latex_would_include_leaves_a_note() {
    let dir = TestDir::with_problem(ONE_SAMPLE);
    dir.write("p/statement.tex", r"Add. \input{limits}");
    let (page, warnings) = show(&dir);
    assert_has_all(&page, &["A part of the statement cannot be shown here."]);
    assert_has_all(&warnings, &[r"`\input{limits}` is left out"]);
}

#[test]
fn the_page_does_not_overwrite_the_statement() {
    let dir = TestDir::with_problem(ONE_SAMPLE);
    dir.write("p/statement.md", "Add.");
    dir.ojudge("show p --html p/statement.md").assert_exit(2);
    assert_eq!(dir.read("p/statement.md"), "Add.");
}

#[cfg(confinable)]
#[test]
fn students_get_the_images_of_the_statement_and_no_others() {
    let dir = TestDir::with_problem(ONE_SAMPLE);
    dir.write_files("p", &["statement.md: ![](img/a.png)", "img/a.png: image", "img/b.png: other"]);
    dir.ojudge("export p --to student --out handout").assert_exit(0);
    dir.ojudge("show handout --html page.html").assert_exit(0);
    assert_has_all(&dir.read("page.html"), &[INLINED_IMAGE]);
    assert!(!dir.path("handout/img/b.png").exists());
}
