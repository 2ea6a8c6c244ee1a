//! Building submissions, and the cache.

use crate::support::*;

const SUM_C: &str = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";

#[test]
fn a_changed_header_or_flag_is_rebuilt() {
    needs!("gcc");
    let desk = Desk::with_problem(SUM);
    let source = "#include <stdio.h>\n#include \"lib/value.h\"\n#ifndef MORE\n#define MORE 0\n#endif\nint main() { printf(\"%d\", VALUE + MORE); }";
    desk.write("lib/value.h", "#include \"../deeper.h\"").write("deeper.h", "#define VALUE 3");
    assert_verdict(&desk.judge("a.c", source), "AC");
    desk.write("deeper.h", "#define VALUE 2");
    assert_verdict(&desk.judge("a.c", source), "WA");
    desk.write(
        "config/ojudge/languages.yaml",
        "languages:\n  c:\n    compile: ['{tool}', -DMORE=1, -o, program, '{sources}']",
    );
    assert_verdict(&desk.judge("a.c", source), "AC");
}

#[test]
fn an_unchanged_source_is_built_once() {
    let desk = Desk::with_problem(SUM);
    desk.write("config/ojudge/languages.yaml", "languages:\n  stamp: {extensions: [stamp], tools: [sh], compile: ['{tool}', -c, 'date +%N'], run: [/bin/echo, '3']}");
    let log = |source: &str| desk.judge("a.stamp", source)["compile_log"].clone();
    let first = log("one");
    assert_eq!(log("one"), first);
    assert_ne!(log("two"), first);
}

#[test]
fn sources_may_have_any_name_and_encoding() {
    needs!("gcc", "python3");
    let desk = Desk::with_problem(SUM);
    assert_verdict(&desk.judge("s07 (1).rs", "fn main() { println!(\"3\"); }"), "AC");
    assert_verdict(&desk.judge("./-o.c", SUM_C), "AC");
    assert_verdict(&desk.judge("random.PY", "import random\nprint(random.randint(3, 3))"), "AC");
    let utf16: Vec<u8> =
        format!("\u{feff}{SUM_C}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    desk.write("answer.txt", utf16).ojudge("run p answer.txt --language c").exits(0);
}

#[test]
fn executables_scripts_and_commands_are_judged() {
    needs!("gcc", "python3");
    let desk = Desk::with_problem(SUM);
    desk.compile("a.out", SUM_C, &[]);
    desk.write("sum.py", "print(3)").write("script", "#!/usr/bin/env python3\r\nprint(3)\r\n");
    for submission in ["a.out", "-- ./a.out", "-- python3 sum.py", "script", "-- ./script"] {
        assert!(
            desk.ojudge(&format!("run p --json {submission}")).exits(0).json()["language"]
                .is_null()
        );
    }
}

#[test]
fn a_python_syntax_error_is_a_compile_error() {
    needs!("python3");
    assert_verdict(&Desk::with_problem(SUM).judge("a.py", "print(3"), "CE");
}

#[test]
fn a_missing_or_broken_toolchain_is_never_a_compile_error() {
    let mut desk = Desk::with_problem(SUM);
    desk.write("a.c", SUM_C).write("a.rs", "fn main() {}");
    desk.set("PATH", desk.path("bin"));
    desk.ojudge("run p a.c").exits(3).says("C needs gcc");
    desk.write("bin/gcc", "#!/bin/sh\necho cc1 is gone; exit 1");
    desk.ojudge("run p a.c").exits(3).says("cannot build even a hello-world").says("cc1 is gone");
    desk.write("bin/rustc", "#!/bin/sh\necho no default toolchain; exit 1");
    desk.ojudge("run p a.rs").exits(3).says("no default toolchain");
}
