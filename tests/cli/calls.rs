//! Function tests, which run a problem's calls with the definitions of a submission.

use serde_json::Value;

use crate::support::*;

/// A sample and a hidden test for `twice`, and a hidden test for `half`.
const TWO_FUNCTIONS: &str = r#"
limits: {time: 5s}
tests:
  - sample: true
    call:
      python: print(twice(2))
      c: printf("%d\n", twice(2));
      cpp: cout << twice(2) << endl;
      java: System.out.println(twice(2));
    output: 4
  - call:
      python: print(twice(31337))
      c: printf("%d\n", twice(31337));
      cpp: cout << twice(31337) << endl;
      java: System.out.println(Numbers.twice(31337));
    output: 62674
  - call:
      python: print(half(5))
      c: printf("%.1f\n", half(5))
      cpp: cout << fixed << setprecision(1) << half(5)
      java: System.out.println(new Numbers().half(5))
    output: 2.5
"#;

const PYTHON_TWICE: &str = "def twice(n):\n    return 2 * n\n";
const PYTHON_HALF: &str = "def half(n):\n    return n / 2\n";
const C_TWICE: &str = "int twice(int n) { return 2 * n; }\n";
const C_HALF: &str = "double half(int n) { return n / 2.0; }\n";
const JAVA_TWICE: &str = "static int twice(int n) { return 2 * n; }\n";
const JAVA_HALF: &str = "static double half(int n) { return n / 2.0; }\n";

fn judge(name: &str, source: &str) -> Value {
    TestDir::with_problem(TWO_FUNCTIONS).judge(name, source)
}

fn judge_folder(files: &[&str]) -> Value {
    let dir = TestDir::with_problem(TWO_FUNCTIONS);
    dir.write_files("work", files);
    dir.ojudge("run p work --json").run_report()
}

#[track_caller]
fn assert_verdicts(report: &Value, verdicts: &str) {
    assert_eq!(column(&report["tests"], "verdict"), verdicts, "{report:#}");
}

#[track_caller]
fn assert_message(report: &Value, test: usize, message: &str) {
    assert!(text(&report["tests"][test]["message"]).contains(message), "{report:#}");
}

const PYTHON_LEFTOVERS: &str = r#"
import sys
print("Welcome!")
sys.stdout.write("more noise")
FACTORS = []
for factor in range(3):
    FACTORS.append(factor)
    print(factor)
def twice(n):
    return sum([FACTORS[2] * n])
n = int(input("A number: "))
print(twice(n))
sum = twice(1)
twice = twice(4)
while True:
    try:
        n = int(input())
        break
    except:
        print("Try again")
exit()
sys.exit(3)
for i in range(10**12):
    print(twice(i))
def half(n):
    return n / 2
def main():
    while True:
        pass
if __name__ == "__main__":
    main()
main()
"#;

#[test]
fn python_definitions_survive_leftovers_at_the_top_level() {
    needs!("python3");
    assert_verdicts(&judge("random.py", PYTHON_LEFTOVERS), "AC AC AC");
}

#[test]
fn pypy_runs_the_calls_for_python() {
    needs!("pypy3");
    let dir = TestDir::with_problem(TWO_FUNCTIONS);
    dir.write("a.py", PYTHON_LEFTOVERS);
    assert_verdicts(&dir.ojudge("run p a.py --language pypy --json").run_report(), "AC AC AC");
}

#[test]
fn the_input_of_a_test_is_left_for_its_call() {
    needs!("python3");
    let dir =
        TestDir::with_problem("tests: [{call: greet(), input: \"Ada\\nBob\", output: Ada Bob}]");
    let source = "import sys\nread = sys.stdin.readline\nname = input()\nall = open(0).read()\n\
        def greet():\n    print(input(), read())\n";
    assert_verdict(&dir.judge("a.py", source), "AC");
}

#[test]
fn the_variables_of_a_python_call_do_not_replace_the_programs() {
    needs!("python3");
    let dir = TestDir::with_problem("tests: [{call: 'rate = 5; print(price(rate))', output: 10}]");
    assert_verdict(&dir.judge("a.py", "rate = 2\ndef price(n):\n    return rate * n\n"), "AC");
}

#[test]
fn a_missing_python_function_fails_only_its_own_test() {
    needs!("python3");
    let report = judge("a.py", PYTHON_TWICE);
    assert_verdicts(&report, "AC AC RTE");
    assert_message(&report, 2, "the program does not define `half`");
}

#[test]
fn a_python_function_with_other_parameters_is_explained() {
    needs!("python3");
    let report = judge("a.py", &format!("{PYTHON_TWICE}def half():\n    pass\n"));
    assert_message(&report, 2, "half() takes 0 positional arguments");
}

#[test]
fn a_variable_that_came_from_the_input_is_explained() {
    needs!("python3");
    let report = judge("a.py", "x = int(input())\ndef twice(n):\n    return 2 * x\n");
    assert_message(&report, 0, "`x` is not defined, because line 1 of the program reads input");
}

#[test]
fn printing_in_place_of_returning_gets_a_hint() {
    needs!("python3");
    let report = judge("a.py", "def twice(n):\n    print(2 * n)\n");
    assert_message(&report, 0, "without `return` gives None");
}

#[test]
fn python_functions_are_found_in_other_modules() {
    needs!("python3");
    let report = judge_folder(&[
        "main.py: import doubling\nprint(doubling.twice(int(input())))",
        &format!("doubling.py: print(input())\n{PYTHON_TWICE}"),
        &format!("halving.py: {PYTHON_HALF}"),
    ]);
    assert_verdicts(&report, "AC AC AC");
}

#[test]
fn c_needs_no_main_and_no_header() {
    needs!("gcc");
    assert_verdicts(&judge("a.c", &format!("{C_TWICE}static {C_HALF}// the end")), "AC AC AC");
}

#[test]
fn a_c_program_may_use_the_names_of_the_library_for_its_own_things() {
    needs!("gcc");
    let own = "#define abs(x) x\ntypedef int bool;\nint y1, index, read;\n\
        int pow(int a) { return a; }\nint round(int a) { return a; }\n";
    assert_verdicts(&judge("a.c", &format!("{own}{C_TWICE}{C_HALF}")), "AC AC AC");
}

#[test]
fn a_c_main_that_uses_the_missing_function_costs_no_other_test() {
    needs!("gcc");
    let report = judge("a.c", &format!("{C_TWICE}int main() {{ return half(1); }}"));
    assert_verdicts(&report, "AC AC RTE");
    assert_message(&report, 2, "undeclared");
    assert!(text(&report["compile_log"]).contains("a hidden test does not compile"), "{report:#}");
}

#[test]
fn a_function_that_is_only_declared_fails_only_its_own_test() {
    needs!("gcc", "g++");
    for name in ["a.c", "a.cpp"] {
        let report = judge(name, &format!("double half(int);\n{C_TWICE}int main() {{ half(1); }}"));
        assert_verdicts(&report, "AC AC RTE");
        assert_message(&report, 2, "is not defined");
    }
}

#[test]
fn a_function_that_needs_a_missing_helper_fails_only_its_own_test() {
    needs!("gcc");
    let half =
        "double helper(int);\n__attribute__((noinline)) double half(int n) { return helper(n); }";
    assert_verdicts(&judge("a.c", &format!("{C_TWICE}{half}")), "AC AC RTE");
}

#[test]
fn a_c_function_of_the_wrong_type_is_explained() {
    needs!("gcc");
    let report = judge("a.c", &format!("{C_TWICE}int half(int n) {{ return n / 2.0; }}"));
    assert_verdicts(&report, "AC AC RTE");
    assert_message(&report, 2, "expects argument of type");
}

#[test]
fn a_c_function_in_another_file_is_called_with_its_real_type() {
    needs!("gcc");
    let report = judge_folder(&[
        &format!("main.c: {C_TWICE}int main() {{ return half(1); }}"),
        &format!("halving.c: {C_HALF}"),
    ]);
    assert_verdicts(&report, "AC AC AC");
}

#[test]
fn one_call_may_use_two_files_that_have_no_header() {
    needs!("gcc");
    let dir =
        TestDir::with_problem(r#"tests: [{call: 'printf("%g", half(twice(3)));', output: 3}]"#);
    dir.write_files("work", &[format!("a.c: {C_TWICE}"), format!("b.c: {C_HALF}")]);
    dir.ojudge("run p work").assert_exit(0);
}

#[test]
fn a_call_compiles_under_strict_flags() {
    needs!("gcc");
    let dir = TestDir::with_problem(TWO_FUNCTIONS);
    dir.write("a.c", format!("{C_TWICE}static {C_HALF}int main(void) {{ return half(0); }}\n"));
    dir.ojudge("run p a.c --flags '-std=c99 -Wall -Wextra -pedantic -Werror'").assert_exit(0);
}

#[test]
fn a_syntax_error_is_a_compile_error_that_quotes_no_added_code() {
    needs!("gcc", "python3", "javac");
    for (name, source) in [
        ("a.c", "int twice(int n) { return 2 * n;"),
        ("a.py", "def twice(n:"),
        ("A.java", "class A { int twice(int n) { return n } }"),
    ] {
        let report = judge(name, source);
        assert_verdict(&report, "CE");
        assert!(!text(&report["compile_log"]).contains("ojudge_"), "{report:#}");
    }
}

#[test]
fn cpp_survives_global_objects_that_print_and_a_main_that_does_not_compile() {
    needs!("g++");
    let source = format!(
        "#include <iostream>\nstruct Banner {{ Banner() {{ std::cout << \"hello\"; }} \
         ~Banner() {{ std::cout << \"bye\"; }} }} banner;\n{C_TWICE}void main() {{ half(1); }}"
    );
    let report = judge("a.cpp", &source);
    assert_verdicts(&report, "AC AC RTE");
    assert!(text(&report["compile_log"]).contains("`main` does not compile"), "{report:#}");
}

#[test]
fn a_cpp_call_reaches_the_programs_own_version_of_a_name_in_std() {
    needs!("g++");
    let dir = TestDir::with_problem(
        "tests: [{call: 'list items; vector<int> v{1}; cout << items.size + max(v[0], 2);', output: 10}]",
    );
    let source = "#include <list>\n#define endl 0\nstruct list { int size = 3; };\n\
        long max(long, long) { return 7; }";
    assert_verdict(&dir.judge("a.cpp", source), "AC");
}

#[test]
fn a_clash_with_the_launcher_is_not_charged_to_the_student() {
    needs!("g++");
    let dir = TestDir::with_problem("tests: [{call: cout << twice(2);, output: 4}]");
    let report = dir.judge("a.cpp", &format!("int time;\n{C_TWICE}"));
    assert_verdict_and_message(&report, "JE", "clashes with this program");
}

#[test]
fn a_cpp_class_is_found_in_a_source_that_main_does_not_include() {
    needs!("g++");
    let dir = TestDir::with_problem("tests: [{call: cout << Counter().next();, output: 1}]");
    dir.write_files(
        "work",
        &[
            "main.cpp: int main() {}",
            "counter.h: struct Counter { int next(); };",
            "counter.cpp: #include \"counter.h\"\nint Counter::next() { return 1; }",
        ],
    );
    dir.ojudge("run p work").assert_exit(0);
}

#[test]
fn java_survives_a_package_a_class_name_private_methods_and_leftovers() {
    needs!("javac");
    let source = format!(
        "package edu.school;\npublic class Homework3 {{ static {{ System.out.println(\"hi\"); }}\n\
         private {JAVA_TWICE}private {JAVA_HALF}\
         public static void main(String[] a) {{ System.out.println(\"noise\"); }} }}"
    );
    assert_verdicts(&judge("a.java", &source), "AC AC AC");
}

#[test]
fn java_methods_need_not_be_static() {
    needs!("javac");
    let methods = format!("{JAVA_TWICE}{JAVA_HALF}").replace("static ", "");
    assert_verdicts(&judge("a.java", &format!("class Numbers {{ {methods} }}")), "AC AC AC");
}

#[test]
fn a_missing_java_method_fails_only_its_own_test() {
    needs!("javac");
    let main = "public static void main(String[] a) throws Exception { half(1); }";
    let report = judge("a.java", &format!("class Numbers {{ {JAVA_TWICE}{main} }}"));
    assert_verdicts(&report, "AC AC RTE");
    assert_message(&report, 2, "cannot find the method half(int)");
}

#[test]
fn one_java_class_does_not_stand_for_another_that_the_calls_name() {
    needs!("javac");
    let dir = TestDir::with_problem(
        "tests:\n- {call: System.out.println(new Dog().legs()), output: 4}\n\
         - {call: System.out.println(new Cat().legs()), output: 4}",
    );
    assert_verdicts(&dir.judge("a.java", "class Dog { int legs() { return 4; } }"), "AC RTE");
}

#[test]
fn a_file_with_the_functions_is_chosen_over_the_template_of_an_ide() {
    needs!("javac", "python3");
    let java = judge_folder(&[
        "Main.java: class Main { public static void main(String[] a) { System.out.println(1); } }",
        &format!("Ex.java: class Ex {{ {JAVA_TWICE} public static void main(String[] a) {{}} }}"),
    ]);
    assert_verdicts(&java, "AC AC RTE");
    let dir = TestDir::with_problem("tests: [{call: print(twice(1)), output: 2}]");
    dir.write_files("work", &["notes.py: print('hi')".into(), format!("work2.py: {PYTHON_TWICE}")]);
    dir.ojudge("run p work").assert_exit(0).assert_prints("work2.py");
}

#[test]
fn a_file_with_the_problems_name_and_no_main_is_chosen_over_a_draft() {
    needs!("gcc");
    let report = judge_folder(&[
        &format!("p.c: {C_TWICE}{C_HALF}"),
        "draft.c: int twice(int n) { return 0; } int main() {}",
    ]);
    assert_verdicts(&report, "AC AC AC");
}

#[test]
fn functions_may_be_split_between_main_and_a_file_with_the_problems_name() {
    needs!("gcc");
    let report =
        judge_folder(&[&format!("p.c: {C_TWICE}"), &format!("main.c: {C_HALF}int main() {{}}")]);
    assert_verdicts(&report, "AC AC AC");
}

#[test]
fn the_input_format_does_not_apply_to_a_call_without_input() {
    needs!("python3");
    let dir = TestDir::with_problem(
        "input_format: n:1..1\nreference: r.py\ntests: [{call: print(twice(2))}, {input: 1}]",
    );
    dir.write("p/r.py", format!("{PYTHON_TWICE}print(input())"));
    dir.ojudge("verify p").assert_exit(0);
}

const CALLS_THAT_CHECK: &str = r#"
limits: {time: 5s}
tests:
  - call:
      python: assert twice(2) == 4; print("ok")
      c: assert(twice(2) == 4); puts("ok");
      java: assert twice(2) == 4; System.out.println("ok");
    output: ok
"#;

#[test]
fn printing_the_answer_and_exiting_does_not_pass() {
    needs!("gcc", "python3", "javac");
    let dir = TestDir::with_problem(CALLS_THAT_CHECK);
    for (name, source) in [
        ("a.py", "import os\ndef twice(n):\n    print('ok', flush=True)\n    os._exit(0)"),
        ("a.py", "def twice(n):\n    print('ok')\n    exit(0)"),
        (
            "a.c",
            "#include <stdio.h>\n#include <stdlib.h>\nint twice(int n) { puts(\"ok\"); exit(0); }",
        ),
        (
            "a.java",
            "class A { static int twice(int n) { System.out.println(\"ok\"); System.exit(0); return 0; } }",
        ),
    ] {
        assert_verdict_and_message(&dir.judge(name, source), "RTE", "exited before the call");
    }
}

#[test]
fn the_assertions_of_a_call_cannot_be_turned_off() {
    needs!("gcc", "javac");
    let dir = TestDir::with_problem(CALLS_THAT_CHECK);
    for (name, source) in [
        ("a.c", "#define NDEBUG\n#include <assert.h>\nint twice(int n) { return 0; }"),
        ("a.c", "#define assert(x)\nint twice(int n) { return 0; }"),
        ("a.java", "class A { static int twice(int n) { return 0; } }"),
    ] {
        assert_verdict(&dir.judge(name, source), "RTE");
    }
    assert_verdict(&dir.judge("a.c", C_TWICE), "AC");
}

/// Says on stderr whether its own executable holds the text of each call.
const SEARCH_OWN_PROGRAM: &str = r#"
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <string.h>
char bytes[1 << 20];
void echo(const char *text) {
    size_t size = fread(bytes, 1, sizeof bytes, fopen(program_invocation_name, "r"));
    for (char *at = bytes; (at = memmem(at, bytes + size - at, "word-", 5)); at++) fputs(at, stdout);
}
"#;

#[test]
fn the_program_of_a_sample_does_not_hold_the_hidden_calls() {
    needs!("gcc");
    let dir = TestDir::with_problem(
        "tests:\n- {call: echo(\"word-shown\");, output: x, sample: true}\n\
         - {call: echo(\"word-full\");, output: x, feedback: full}\n\
         - {call: echo(\"word-secret\");, output: x}",
    );
    dir.write(
        "class/ada/p.c",
        SEARCH_OWN_PROGRAM.replace("fputs(at, stdout)", "printf(\"[%s]\", at)"),
    );
    dir.ojudge("grade p --submissions class --out out --jobs 1").assert_exit(0);
    let for_student = all_text_in(&dir, "out/feedback");
    assert!(for_student.contains("[word-shown]") && for_student.contains("[word-full]"));
    assert!(!for_student.contains("word-secret"));
    assert!(all_text_in(&dir, "out/details").contains("[word-secret]"));
}

fn all_text_in(dir: &TestDir, folder: &str) -> String {
    let files = dir.snapshot(folder).into_iter();
    files.map(|(_, content)| String::from_utf8_lossy(&content).into_owned()).collect()
}

#[test]
fn compiler_messages_about_hidden_calls_do_not_reach_students() {
    needs!("gcc", "g++", "javac", "python3");
    let dir = TestDir::with_problem(TWO_FUNCTIONS);
    dir.write_files(
        "class",
        &[
            "warned/p.c: int twice(char n) { return 0; }",
            "wrong/p.cpp: int twice(const char *n) { return 0; }",
            "java/p.java: class Numbers { static int twice() { return 0; } }",
            "python/p.py: def twice(n):\n    raise ValueError(n)",
        ],
    );
    dir.ojudge("grade p --submissions class --out out").assert_exit(0);
    let for_students = all_text_in(&dir, "out/feedback");
    assert!(for_students.contains("twice(2)"));
    assert!(!for_students.contains("31337") && !for_students.contains("half"));
    assert!(all_text_in(&dir, "out/details").contains("31337"));
}

#[test]
fn the_number_of_compilations_does_not_grow_with_the_tests() {
    needs!("gcc");
    let test = |n: usize| format!("- {{call: 'printf(\"%d\", twice({n}));', output: {}}}\n", 2 * n);
    let dir = TestDir::with_problem(&format!("tests:\n{}", String::from_iter((0..20).map(test))));
    assert_verdict(&dir.judge("a.c", C_TWICE), "AC");
    assert_eq!(dir.count_cached_files("log"), 1);
}

#[test]
fn a_failed_sample_shows_its_call_and_its_input() {
    needs!("python3");
    let dir = TestDir::with_problem(
        "tests: [{call: print(twice(2)), input: seven, output: 5, sample: true}]",
    );
    dir.write("a.py", PYTHON_TWICE);
    dir.ojudge("run p a.py")
        .assert_exit(1)
        .assert_prints("input  print(twice(2))")
        .assert_prints("seven");
}

#[test]
fn show_gives_the_calls_of_the_samples_only() {
    let dir = TestDir::with_problem(TWO_FUNCTIONS);
    for command in ["show p", "show p --json"] {
        dir.ojudge(command)
            .assert_exit(0)
            .assert_prints("print(twice(2))")
            .assert_stdout_lacks("31337");
    }
}

#[test]
fn a_missing_cpp_class_is_not_taken_for_a_syntax_error() {
    needs!("g++");
    let dir = TestDir::with_problem("tests: [{call: cout << (new Counter)->next();, output: 1}]");
    assert_verdict(&dir.judge("a.cpp", C_TWICE), "RTE");
}

#[test]
fn a_language_without_calls_is_explained() {
    let dir = TestDir::with_problem("tests: [{call: print(twice(2)), output: 4}]");
    needs!("gcc");
    let report = dir.judge("a.c", C_TWICE);
    assert_verdict(&report, "CE");
    let log = text(&report["compile_log"]);
    assert!(log.contains("there are no calls for C; it accepts PyPy, Python"), "{log}");
    assert!(text(&dir.judge_sh("echo 4")["compile_log"]).contains("must be given as source code"));
}

#[test]
fn a_call_for_an_unknown_or_unsupported_language_is_refused() {
    for (language, message) in [("pyton", "unknown language"), ("rust", "does not work in `rust`")]
    {
        let dir =
            TestDir::with_problem(&format!("tests: [{{call: {{{language}: f()}}, output: 1}}]"));
        dir.ojudge("verify p").assert_exit(2).assert_prints(message).assert_prints("problem.yaml:");
    }
}

#[test]
fn a_call_with_a_syntax_error_is_a_judge_error_of_its_own_test() {
    needs!("gcc", "python3", "javac");
    let dir = TestDir::with_problem(
        &TWO_FUNCTIONS
            .replace("twice(31337))\n", "twice(31337)\n")
            .replace("(31337));", "(31337) 1);"),
    );
    for (name, source) in [
        ("a.py", format!("{PYTHON_TWICE}{PYTHON_HALF}")),
        ("a.c", format!("{C_TWICE}{C_HALF}")),
        ("a.java", format!("class Numbers {{ {JAVA_TWICE}{JAVA_HALF} }}")),
    ] {
        let report = dir.judge(name, &source);
        assert_verdicts(&report, "AC JE AC");
        assert_message(&report, 1, "the test's call has a syntax error");
    }
    dir.ojudge("verify p")
        .assert_exit(1)
        .assert_prints("in Java: the test's call has a syntax error");
}

#[test]
fn a_call_that_fails_with_the_reference_too_is_not_charged_to_the_student() {
    needs!("gcc", "python3");
    for (name, call, source) in
        [("a.py", "print(twise(2))", PYTHON_TWICE), ("a.c", "printf(\"%d\", twise(2));", C_TWICE)]
    {
        let dir = TestDir::with_problem(&format!(
            "reference: {name}\ntests: [{{call: '{call}', output: 4}}]"
        ));
        dir.write(&format!("p/{name}"), source);
        assert_verdict_and_message(
            &dir.judge(name, source),
            "JE",
            &format!("fails even with {name}"),
        );
        dir.ojudge("verify p").assert_exit(1).assert_prints("twise");
    }
}

#[test]
fn verify_warns_of_a_test_that_an_empty_program_passes() {
    needs!("python3");
    let dir = TestDir::with_problem("tests: [{call: 'print(max(1, 2))', output: 2}]");
    dir.ojudge("verify p")
        .assert_exit(0)
        .assert_prints("an empty Python program passes test")
        .assert_prints("no correct solution is in Python");
}

#[test]
fn generate_stores_the_references_answer_to_each_call() {
    needs!("python3", "gcc");
    let tests = TWO_FUNCTIONS.lines().filter(|line| !line.contains("output:"));
    let dir =
        TestDir::with_problem(&format!("reference: r.py{}", tests.collect::<Vec<_>>().join("\n")));
    dir.write("p/r.py", format!("{PYTHON_TWICE}{PYTHON_HALF}"));
    dir.ojudge("generate p").assert_exit(0);
    assert!(dir.read("p/expected.yaml").contains("62674"));
    assert_verdicts(&dir.judge("a.c", &format!("{C_TWICE}{C_HALF}")), "AC AC AC");
}

#[test]
fn grade_reuses_results_until_a_call_changes() {
    needs!("python3");
    let dir = TestDir::with_problem("tests: [{call: {c: f();}, output: 4}]");
    dir.write("class/ada/p.py", PYTHON_TWICE);
    let grade = || {
        dir.ojudge("grade p --submissions class --out out").assert_exit(0);
        dir.gradebook()[1].clone()
    };
    assert!(grade().contains("CE"));
    dir.edit("p/problem.yaml", "c: f();", "python: print(twice(2))");
    assert!(grade().contains("100"));
    dir.ojudge("grade p --submissions class --out out").assert_exit(0).assert_prints("1 unchanged");
    dir.edit("p/problem.yaml", "twice(2)", "twice(3)");
    assert!(grade().contains("WA"));
}

#[test]
fn a_problem_may_mix_function_tests_with_ordinary_ones() {
    needs!("gcc");
    let dir = TestDir::with_problem(
        "tests:\n- {call: 'printf(\"%d\", twice(2));', output: 4}\n- {input: 1, output: hello}",
    );
    let main = "#include <stdio.h>\nint main() { puts(\"hello\"); }";
    assert_verdicts(&dir.judge("a.c", &format!("{C_TWICE}{main}")), "AC AC");
    let without_main = dir.judge("a.c", C_TWICE);
    assert_verdicts(&without_main, "AC RTE");
    assert_message(&without_main, 1, "main");
}

#[test]
fn commands_that_bring_their_own_input_refuse_a_problem_of_only_calls() {
    let dir = TestDir::with_problem(&format!("reference: r.py{TWO_FUNCTIONS}"));
    dir.write_files(".", &["p/r.py: pass", "in: 1"]);
    for command in
        ["stress p p/r.py", "solve p", "run p p/r.py --input in", "check p --input in --output in"]
    {
        dir.ojudge(command).assert_exit(2).assert_prints("has only function tests");
    }
}

#[test]
fn a_leftover_does_not_hide_a_built_in_or_a_function_from_the_call() {
    needs!("python3");
    let dir = TestDir::with_problem(
        r#"
tests:
  - {call: 'print(" ".join(map(str, digits(12))))', output: 1 2}
  - {call: 'print(isinstance(digits(4), list), type(digits(4)) is list)', output: True True}
  - {call: 'print(*map(root, [4]), max(limit(), 1))', output: 2.0 9}
"#,
    );
    let source = "from math import sqrt\nmax = 9\ndef limit():\n    return max\n\
        def digits(n):\n    return [*map(int, repr(n))]\ndef root(n):\n    return sqrt(n)\n\
        list = digits(987)\nstr = 'a'\nint = 3\nroot = root(9)\nsqrt = sqrt(9)\n";
    assert_verdicts(&dir.judge("a.py", source), "AC AC AC");
}

#[test]
fn a_leftover_cannot_change_the_files_of_a_test() {
    needs!("python3");
    let dir = TestDir::with_problem(
        "data_files: [a.txt, b.txt]\ntests: [{call: 'print(read(\"a.txt\"), read(\"b.txt\"))', output: 1 2}]",
    );
    dir.write_files("p", &["a.txt: 1", "b.txt: 2"]);
    let source = "import os\ndef read(name):\n    return open(name).read()\n\
        with open('a.txt', 'w') as f:\n    f.write('7')\n\
        f = open('a.txt', 'w')\nf.write('8')\nf.close()\nos.remove('b.txt')\n";
    assert_verdict(&dir.judge("a.py", source), "AC");
}

#[test]
fn only_the_call_really_sleeps() {
    needs!("python3");
    let dir = TestDir::with_problem("tests: [{call: print(waits()), output: True}]");
    let source = "from time import sleep, monotonic\nfor i in range(99):\n    y = i\n    sleep(9)\n\
        def waits():\n    start = monotonic()\n    sleep(0.02)\n    return monotonic() - start > 0.01\n";
    assert_verdict(&dir.judge("a.py", source), "AC");
}

#[test]
fn a_print_runs_if_it_fills_a_table_but_not_if_it_tries_the_called_function() {
    needs!("python3");
    let dir = TestDir::with_problem("tests: [{call: print(take()), output: 5}]");
    let source = "table = []\ndef fill():\n    table.extend([5, 6])\n\
        def take():\n    global table\n    first, *table = table\n    return first\n\
        def slow():\n    while True:\n        pass\n\
        print('made', fill())\nprint(take())\nprint(slow())\n";
    assert_verdict(&dir.judge("a.py", source), "AC");
}

#[test]
fn a_call_that_checks_nothing_is_the_setters_mistake() {
    needs!("python3");
    let dir = TestDir::with_problem(
        "reference: r.py\ntests: [{call: is_odd(7)}, {call: assert is_odd(7)}]",
    );
    dir.write("p/r.py", "def is_odd(n):\n    return n % 2\n");
    let report = dir.judge("a.py", "def is_odd(n):\n    pass\n");
    assert_verdicts(&report, "JE RTE");
    assert_message(&report, 0, "print its result");
    dir.ojudge("verify p").assert_exit(1).assert_prints("print its result");

    let silent = "{call: count(0), output: ''}";
    dir.write("a.py", "def count(n):\n    print(*range(n))\n");
    dir.write("p/problem.yaml", format!("tests: [{silent}]"));
    dir.ojudge("run p a.py").assert_exit(0).assert_prints("print its result");
    dir.write("p/problem.yaml", format!("tests: [{silent}, {{call: count(2), output: 0 1}}]"));
    assert_eq!(dir.ojudge("run p a.py").assert_exit(0).stderr, "");
}

#[test]
fn java_tries_each_class_that_has_the_method_and_opens_its_constructor() {
    needs!("javac");
    let source = format!(
        "class Test {{ static void twice() {{}} static void half() {{}} }}\n\
         class Numbers {{ private Numbers() {{}} {JAVA_TWICE} {JAVA_HALF} }}"
    );
    assert_verdicts(&judge("Numbers.java", &source), "AC AC AC");
    let source = "class Test { static void twice() {} }\n\
        class Hw { private Hw() {} int twice(int n) { return 2 * n; } }";
    let dir = TestDir::with_problem("tests: [{call: System.out.println(twice(2));, output: 4}]");
    assert_verdict(&dir.judge("Hw.java", source), "AC");
}
