//! Which changes cause a new build, or a new precompiled header.

use std::fs::{self, File};

use super::*;

#[test]
fn only_a_change_that_matters_causes_a_rebuild() {
    needs!("gcc");
    let dir = with_home();
    dir.write("first/readme", "");
    dir.write("a.c", printing_n("#include <n.h>"));
    let run = |verdict| assert_run(&dir, "a.c --flags '-Ifirst -I. -I~/lib'", verdict);
    run("AC");
    dir.write_files(".", &["b.c: ", "../home/lib/other.h: #error unused"]);
    run("AC");
    assert_eq!(dir.count_cached_files("outside-headers"), 1);

    // This edit changes neither the size nor the time.
    let header = dir.path("../home/lib/n.h");
    let time = header.metadata().unwrap().modified().unwrap();
    fs::write(&header, "#define N 4").unwrap();
    File::open(&header).unwrap().set_modified(time).unwrap();
    run("WA");
    dir.write("first/n.h", "#define N 3");
    run("AC");
    fs::remove_file(dir.path("first/n.h")).unwrap();
    fs::remove_file(&header).unwrap();
    run("CE");
    fs::write(&header, "#if __has_include(<extra.h>)\n#define N 4\n#else\n#define N 3\n#endif")
        .unwrap();
    run("AC");
    dir.write("first/extra.h", "");
    run("WA");
}

#[test]
fn a_new_header_that_hides_one_which_only_the_system_includes_causes_a_rebuild() {
    needs!("gcc");
    let dir = with_home();
    dir.write("a.c", printing_n("#include <n.h>"));
    assert_run(&dir, "a.c --flags -I~/lib", "AC");
    dir.write("../home/lib/stdarg.h", "#include_next <stdarg.h>\n#undef N\n#define N 4");
    assert_run(&dir, "a.c --flags -I~/lib", "WA");
}

#[test]
fn a_new_header_that_hides_one_whose_name_comes_from_a_macro_causes_a_rebuild() {
    needs!("gcc");
    let dir = with_home();
    dir.write("first/readme", "");
    dir.write("a.c", printing_n("#define HEADER(name) <name.h>\n#include HEADER(n)"));
    assert_run(&dir, "a.c --flags '-Ifirst -I~/lib'", "AC");
    dir.write("first/n.h", "#define N 4");
    assert_run(&dir, "a.c --flags '-Ifirst -I~/lib'", "WA");
}

/// `<cstdio>` takes the place of `<bits/stdc++.h>`, which is slow to precompile.
const PRECOMPILING: &str = r##"languages:
  cpp:
    flags: [-H]
    prepare:
      header: cstdio
      files: {.all.h: "#include <{header}>\n", "{header}": "#include_next <{header}>\n"}
      command: ["{tool}", -O2, -std=gnu++20, -DONLINE_JUDGE, -pthread, "{flags}", -c, -x, c++-header, .all.h, -o, "{header}.gch"]
"##;

/// With `-H`, gcc marks a precompiled header that it uses with `!`.
fn used_precompiled_header(report: &Value) -> bool {
    text(&report["compile_log"]).lines().any(|line| line.starts_with("! "))
}

#[test]
fn one_precompiled_header_serves_all_libraries_and_is_never_stale() {
    needs!("g++");
    let dir = with_home();
    dir.write_languages_yaml(PRECOMPILING);
    dir.write(
        "a.cpp",
        "#include <cstdio>\n#include <n.h>\nint main() { printf(\"%d\", N + EXTRA); }",
    );
    let run = |flags: &str, verdict| assert_run(&dir, &format!("a.cpp --flags '{flags}'"), verdict);
    let header = "#ifndef EXTRA\n#define EXTRA 0\n#endif\n#define N 3";
    for flags in ["-I~/lib", "-I. -I~/lib", "-I~/lib -Ip"] {
        dir.write("../home/lib/n.h", format!("{header} // {flags}"));
        assert!(used_precompiled_header(&run(flags, "AC")));
    }
    assert_eq!(dir.count_cached_files("cstdio.gch"), 1);

    dir.write("../home/lib/stdarg.h", "#include_next <stdarg.h>\n#define EXTRA 1");
    run("-I~/lib -Ip", "WA");
    fs::remove_file(dir.path("../home/lib/stdarg.h")).unwrap();

    // The user's own version of the header is precompiled too.
    dir.write("../home/lib/cstdio", "#include_next <cstdio>\n#include \"extra.h\"");
    for (extra, verdict) in [(1, "WA"), (0, "AC")] {
        dir.write("../home/lib/extra.h", format!("#define EXTRA {extra}"));
        assert!(used_precompiled_header(&run("-I~/lib", verdict)));
    }
    assert!(used_precompiled_header(&run("-Ip -I~/lib", "AC")));
    assert_eq!(dir.count_cached_files("cstdio.gch"), 3);
}
