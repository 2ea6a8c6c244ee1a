//! Generators that import modules from their own folder.

use serde_json::{Value, json};

use crate::support::*;

/// Returns a problem whose only test is made by `generator`, and whose answer is its input.
fn problem(generator: &str, files: &[(&str, &str)]) -> TestDir {
    let dir =
        TestDir::with_problem(&format!("reference: r.sh\ntests: [{{generate: {generator}}}]"));
    dir.write("p/r.sh", "#!/bin/sh\nread line; echo $line");
    for (name, content) in files {
        dir.write(&format!("p/{name}"), content);
    }
    dir
}

/// Runs `generate`, checks the input, and returns the names of the tests that were made anew.
fn generate(dir: &TestDir, input: &str) -> Value {
    let report = dir.ojudge("generate p --json").assert_exit(0).json();
    dir.ojudge(&format!("run p -- echo {input}")).assert_exit(0);
    report["problems"][0]["added"].clone()
}

#[test]
fn an_input_is_made_again_when_an_imported_module_changes_and_only_then() {
    let dir = problem(
        "gens/g.py",
        &[
            ("gens/g.py", "import solution\nfrom lib.sizes import n\nprint(n, solution.k)"),
            ("gens/solution.py", "k = 7\n"),
            ("gens/lib/__init__.py", ""),
            ("gens/lib/sizes.py", "from .base import unit\nn = 2 * unit"),
            ("gens/lib/base.py", "unit = 10"),
            ("gens/other.py", "print(1)"),
        ],
    );
    assert_eq!(generate(&dir, "20 7"), json!(["1"]));
    dir.write("p/gens/other.py", "print(2)");
    dir.write("p/gens/solution.py", "k = 7\r\n");
    assert_eq!(generate(&dir, "20 7"), json!([]));
    dir.write("p/gens/lib/base.py", "unit = 11");
    assert_eq!(generate(&dir, "22 7"), json!(["1"]));
}

#[test]
fn a_file_replaces_a_standard_module_only_if_the_generator_uses_what_it_defines() {
    let source = "import random\nfrom graphlib import size\nprint(random.randint(size(), 3))";
    let dir = problem("g.py", &[("g.py", source), ("graphlib.py", "def size(): return 3")]);
    assert_eq!(generate(&dir, "3"), json!(["1"]));
    dir.write("p/random.py", "import random\ndef randint(a, b): return 9\nprint(random.random())");
    assert_eq!(generate(&dir, "3"), json!([]));
}

#[test]
fn a_generator_gets_only_sources_of_the_problem_that_are_in_its_folder() {
    let dir = problem("gens/g.py", &[("gens/g.py", "import a\nprint(a.n)"), ("a.py", "n = 1")]);
    dir.write("outside.py", "n = 2");
    dir.write("p/test.ans", "n = 3");
    let is_not_found = || dir.ojudge("run p -- true").assert_exit(3).assert_prints("named 'a'");
    is_not_found();
    for target in ["../../../outside.py", "../test.ans"] {
        dir.shell(&format!("ln -sf {target} p/gens/a.py")).assert_exit(0);
        is_not_found();
    }
    dir.shell("ln -sf ../a.py p/gens/a.py").assert_exit(0);
    generate(&dir, "1");
}

#[test]
fn generators_in_other_languages_have_their_modules_too() {
    let cases = [
        (
            "gcc",
            (
                "gens/g.c",
                "#include <stdio.h>\n#include \"n.h\"\nint main() { printf(\"%d\\n\", N); }",
            ),
            ("gens/n.h", "#define N 41"),
        ),
        (
            "node",
            ("gens/g.js", "console.log(require('./lib/n').n)"),
            ("gens/lib/n.js", "exports.n = 41"),
        ),
        (
            "rustc",
            ("gens/g.rs", "mod n;\nfn main() { println!(\"{}\", n::N); }"),
            ("gens/n.rs", "pub const N: u8 = 41;"),
        ),
        (
            "javac",
            (
                "gens/G.java",
                "class G { public static void main(String[] a) { System.out.println(Size.n); } }",
            ),
            ("gens/Size.java", "class Size { static int n = 41; }"),
        ),
    ];
    for (tool, generator, module) in cases {
        if has_tools(&[tool]) {
            let dir = problem(generator.0, &[generator, module]);
            generate(&dir, "41");
            dir.edit(&format!("p/{}", module.0), "41", "42");
            assert_eq!(generate(&dir, "42"), json!(["1"]), "{tool}");
        }
    }
}
