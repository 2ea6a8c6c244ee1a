//! Which files a C or C++ compiler is given, and which it must never see.

use crate::support::*;

const PRINT_N: &str = "#include <stdio.h>\nint main() { printf(\"%d\", N); }";

#[test]
fn a_header_without_an_extension_is_found_with_those_that_it_includes() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_files("lib", &["all: #include <lib/numbers>", "numbers: #define N 3"]);
    assert_verdict(&dir.judge("a.c", &format!("#include \"lib/all\"\n{PRINT_N}")), "AC");
}

#[test]
fn a_header_that_a_macro_names_is_found() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("numbers.h", "#define N 3");
    let source = format!("#define HEADER \"numbers.h\"\n#include HEADER\n{PRINT_N}");
    assert_verdict(&dir.judge("a.c", &source), "AC");
}

#[test]
fn answers_and_other_programs_beside_the_source_are_not_shown_to_the_compiler() {
    needs!("gcc");
    let dir = TestDir::with_problem("tests: [{input_file: input, output_file: answer}]");
    dir.write_files("p", &["input: 1 2", "answer: 3"]);
    dir.write("classmate.c", "3");
    for name in ["p/answer", "classmate.c"] {
        for include in [format!("#include \"{name}\""), format!("#define F \"{name}\"\n#include F")]
        {
            let report = dir.judge("a.c", &format!("int N =\n{include}\n;\n{PRINT_N}"));
            assert_verdict(&report, "CE");
            assert!(text(&report["compile_log"]).contains("No such file"), "{report:#}");
        }
    }
}

fn judge_folder(files: &[&str]) {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_files("work", files);
    dir.ojudge("run p work").assert_exit(0);
}

#[test]
fn a_source_that_another_includes_is_not_compiled_alone() {
    needs!("gcc");
    judge_folder(&[
        &format!("main.c: #include \"./lib/../my n.c\"\n{PRINT_N}"),
        "my n.c: int N = 3;",
        "lib/a.txt: ",
    ]);
}

#[test]
fn a_source_whose_include_is_switched_off_is_compiled_alone() {
    needs!("gcc");
    judge_folder(&[
        &format!("main.c: #if 0\n#include \"n.c\"\n#endif\nextern int N;\n{PRINT_N}"),
        "n.c: int N = 3;",
    ]);
}

#[test]
fn numbered_parts_are_all_linked() {
    needs!("gcc");
    judge_folder(&[
        &format!("main.c: extern int a, b;\n#define N a + b\n{PRINT_N}"),
        "part-1.c: int a = 1;",
        "part-2.c: int b = 2;",
    ]);
}

#[test]
fn a_change_in_a_library_outside_the_submission_causes_a_rebuild() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let library = dir.sibling_path("library").display().to_string();
    dir.write_languages_yaml(&format!(
        "languages: {{c: {{reads: ['{library}'], flags: ['-I{library}']}}}}"
    ));
    dir.write("in/ann.c", format!("#include <mine.h>\n{PRINT_N}"));
    for (header, verdict) in [("#define N 3", "AC"), ("#error gone", "CE"), ("#define N 40", "WA")]
    {
        dir.write("../library/mine.h", header);
        assert_verdict(&dir.ojudge("run p in/ann.c --json").run_report(), verdict);
        dir.ojudge("grade p --submissions in --out out").assert_exit(0);
        assert!(dir.gradebook()[1].contains(verdict), "{:?}", dir.gradebook());
    }
}
