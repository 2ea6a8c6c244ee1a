//! The statement of an exported ICPC package.

use crate::support::*;

const STATEMENT: &str = r"# 100% & more

Costs \$5 for a_b, `\input{x}` and 2^n ≤ \(n_1\). <!-- the trick -->

![A map](map.png) ![A plan](plan.svg)

## Input

- [first]
- **second**

| a | b |
|---|--:|
| 1 | #2 |

```
\end{verbatim}
```
";

fn export(kind: &str) -> (TestDir, CommandOutput) {
    let dir = TestDir::with_problem("title: 100% & more\ntests: [{input: 1, output: 1}]");
    dir.write("p/statement.md", STATEMENT);
    dir.write_files("p", &["map.png: png", "plan.svg: <svg/>"]);
    let output = dir.ojudge(&format!("export p --to {kind} --out out")).assert_exit(0);
    (dir, output)
}

#[test]
fn markdown_is_kept_only_for_an_image_that_latex_cannot_show() {
    let (dir, _) = export("icpc");
    let text = dir.read("out/statement/problem.en.md");
    assert!(text.starts_with("Costs \\$5 for a_b, `\\input{x}` and 2^n ≤ $n_1$. \n"), "{text}");
    assert_eq!(dir.read("out/statement/plan.svg"), "<svg/>");

    dir.edit("p/statement.md", "plan.svg", "map.png");
    dir.ojudge("export p --to icpc --out tex").assert_exit(0);
    assert!(dir.read("tex/statement/problem.en.tex").contains("{map.png}"));
}

#[test]
fn text_stays_text_in_latex() {
    let (dir, output) = export("icpc-legacy");
    let text = dir.read("out/problem_statement/problem.en.tex");
    let expected = [
        "\\problemname{100\\% \\& more}\n%% plainproblemname: 100% & more\n\nCosts \\$5 for a\\_b",
        r"\texttt{\textbackslash{}input\{x\}} and 2\textasciicircum{}n \(\le\) $n_1$.",
        r"{map.png}",
        r"\section*{Input}",
        "\\item {[}first{]}\n\\item \\textbf{second}",
        "{|l|r|}",
        r"1 & \#2 \\",
        r"\textbackslash{}end\{verbatim\}",
    ];
    for part in expected {
        assert!(text.contains(part), "no {part} in\n{text}");
    }
    assert!(!text.contains("trick"));
    assert_eq!(dir.read("out/problem_statement/map.png"), "png");
    output.assert_prints("LaTeX cannot show the image plan.svg");
    assert_eq!(dir.read("out/attachments/plan.svg"), "<svg/>");
}

#[test]
fn a_formula_cannot_hide_its_end_and_has_only_commands_of_latex() {
    let dir = TestDir::with_problem("tests: [{input: 1, output: 1}]");
    dir.write("p/statement.md", r"Let $1 \lt n≤m \ltimes 5\% \\% x$ hold.");
    dir.ojudge("export p --to icpc-legacy --out out").assert_exit(0);
    let text = dir.read("out/problem_statement/problem.en.tex");
    assert!(text.contains(r"$1 < n\le m \ltimes 5\% \\\% x$"), "{text}");
}

#[test]
fn an_image_does_not_replace_an_attachment_of_the_same_name() {
    let dir = TestDir::new();
    dir.write_files(
        "p",
        &[
            "problem.yaml: problem_format_version: 2025-09\nname: Plan\nlimits: {time_limit: 1}",
            "statement/problem.en.md: ![A plan](plan.svg)",
            "statement/plan.svg: <svg>shown</svg>",
            "attachments/plan.svg: <svg>attached</svg>",
            "data/secret/1.in: 1\n",
            "data/secret/1.ans: 1\n",
        ],
    );
    dir.ojudge("export p --to icpc-legacy --out out").assert_exit(0);
    assert_eq!(dir.read("out/attachments/plan.svg"), "<svg>attached</svg>");
    assert_eq!(dir.read("out/attachments/plan_2.svg"), "<svg>shown</svg>");
}
