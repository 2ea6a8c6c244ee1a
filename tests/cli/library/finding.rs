//! The ways of naming a library, and of reaching a header in it.

use super::*;

#[test]
fn every_flag_names_a_folder() {
    needs!("gcc");
    let dir = with_home();
    dir.write("../home/my lib/n.h", "#define N 3");
    dir.write("a.c", printing_n("#include \"n.h\""));
    for flags in
        ["-I~/lib", "-I ../home/lib", "-isystem '~/my lib'", "-iquote~/lib", "-idirafter ~/lib"]
    {
        assert_run(&dir, &format!("a.c --flags \"{flags}\""), "AC");
    }
    dir.write("b.c", printing_n(""));
    for flags in ["-include ~/lib/n.h", "-include n.h -I~/lib"] {
        assert_run(&dir, &format!("b.c --flags '{flags}'"), "AC");
    }
}

#[test]
fn the_variables_mean_what_they_do_to_gcc() {
    needs!("gcc", "g++");
    let mut dir = with_home();
    dir.write("src/a.c", printing_n("#include <n.h>"));
    dir.write("src/a.cpp", printing_n("#include <n.h>"));
    dir.write("n.h", "#define N 4");
    dir.set_env("CPLUS_INCLUDE_PATH", "/no/such/folder:../home/lib");
    dir.set_env("C_INCLUDE_PATH", "");
    assert_run(&dir, "src/a.cpp", "AC");
    assert_run(&dir, "src/a.c", "CE");
    dir.set_env("C_INCLUDE_PATH", "../home/lib");
    assert_run(&dir, "src/a.c", "AC");
    // The empty element is the current folder, and CPATH is searched first.
    dir.set_env("CPATH", "/no/such/folder:");
    assert_run(&dir, "src/a.c", "WA");
    dir.set_env("C_INCLUDE_PATH", "");
    assert_run(&dir, "src/a.c --flags -I~/lib", "AC");
}

#[test]
fn a_flag_in_languages_yaml_is_enough_for_every_command() {
    needs!("gcc");
    let dir = with_home();
    dir.write_languages_yaml("languages: {c: {flags: [-I~/lib]}}");
    dir.write("in/ann.c", printing_n("#include <n.h>"));
    for (header, verdict) in [("#define N 3", "AC"), ("#define N 4", "WA")] {
        dir.write("../home/lib/n.h", header);
        assert_run(&dir, "in/ann.c", verdict);
        dir.ojudge("grade p --submissions in --out out").assert_exit(0);
        assert!(dir.gradebook()[1].contains(verdict), "{:?}", dir.gradebook());
    }
}

#[test]
fn links_and_headers_without_an_extension_are_followed_at_every_level() {
    needs!("gcc");
    let dir = with_home();
    dir.write_files(
        "../home",
        &[
            "ac/atcoder/all: #include <atcoder/one>\n#include \"deep/two.h\"\n#define N ONE + TWO",
            "ac/atcoder/one: #include \"../../one.h\"",
            "one.h: #define ONE 1",
            "dotfiles/two.h: #define TWO 2",
            "lib/deep/readme: ",
        ],
    );
    symlink("../ac/atcoder", dir.path("../home/lib/atcoder")).unwrap();
    symlink("../../dotfiles/two.h", dir.path("../home/lib/deep/two.h")).unwrap();
    symlink("lib", dir.path("../home/link")).unwrap();
    dir.write("a.c", printing_n("#include <atcoder/all>"));
    for level in levels().into_iter().chain(["none"]) {
        dir.write("a.c", format!("{}// {level}", dir.read("a.c")));
        assert_run(&dir, &format!("a.c --flags -I~/link --sandbox {level}"), "AC");
    }
}

#[test]
fn the_folder_may_hold_the_source_and_the_tests() {
    needs!("gcc");
    let dir = with_home();
    dir.write_files(
        ".",
        &[
            "p/once.h: #pragma once\nint one = 1;",
            "lib/sum: #include \"../p/once.h\"\n#define N one + 2",
            // The compiler comes across this folder in its search for the system's header.
            "stdio.h/notes: ",
        ],
    );
    for level in levels() {
        dir.write(
            "p/a.c",
            printing_n(&format!("#include \"once.h\"\n#include <lib/sum> // {level}")),
        );
        assert_run(&dir, &format!("p/a.c --flags -I. --sandbox {level}"), "AC");
    }
}

#[test]
fn a_name_that_only_the_compiler_knows_is_found_in_a_folder_that_is_shown_in_part() {
    needs!("gcc");
    let dir = with_home();
    dir.write_files("lib", &["one.h: #define ONE 1", "two.h: #define N ONE + 2"]);
    for level in levels() {
        let start = format!("#include HEADER\n#include \\\n<lib/two.h> // {level}");
        dir.write("src/a.c", printing_n(&start));
        assert_run(
            &dir,
            &format!("src/a.c --flags '-I. -DHEADER=<lib/one.h>' --sandbox {level}"),
            "AC",
        );
    }
}

#[test]
fn a_header_above_the_source_is_found_by_the_flag_that_the_error_names() {
    needs!("gcc");
    let dir = with_home();
    dir.write("a.c", printing_n("#include \"../home/lib/n.h\""));
    let report = assert_run(&dir, "a.c", "CE");
    let (_, flags) = text(&report["compile_log"]).split_once("name its folder: ").unwrap();
    assert_run(&dir, &format!("a.c {flags}"), "AC");
    assert_run(&dir, "a.c --flags -I~", "AC");
}

#[test]
fn mistakes_are_explained() {
    needs!("gcc");
    let dir = with_home();
    dir.write("a.c", printing_n("#include <n.h>"));
    let output = dir.ojudge("run p a.c --flags -I~/lbi").assert_exit(1);
    output.assert_prints("home/lbi does not exist").assert_prints("--flags '-I FOLDER'");

    dir.write("../home/lib/n.h", "#error oops");
    let real_path = dir.sibling_path("home/lib/n.h").canonicalize().unwrap();
    for flags in ["-I../home/lib", "-include n.h -I../home/lib"] {
        let report = assert_run(&dir, &format!("a.c --flags '{flags}'"), "CE");
        assert_log_has(&report, &format!("{}:1:2: error", real_path.display()));
    }
}

#[test]
fn exec_uses_the_library() {
    needs!("gcc");
    let dir = with_home();
    dir.write("a.c", printing_n("#include <n.h>"));
    assert_eq!(dir.ojudge("exec a.c --flags -I~/lib").assert_exit(0).stdout.trim(), "3");
}

#[test]
fn stress_gives_the_library_to_every_program_that_the_user_names() {
    needs!("gcc");
    let dir = with_home();
    for name in ["a.c", "brute.c", "gen.c"] {
        dir.write(name, printing_n("#include <n.h>"));
    }
    dir.write("check.c", "#include <n.h>\nint main() { return N - 3; }");
    let programs = "--reference brute.c --generator 'gen.c {seed}' --checker '{program: check.c, protocol: testlib}'";
    dir.ojudge(&format!("stress a.c {programs} --runs 2 --flags -I~/lib")).assert_exit(0);
}
