//! `--debug`: what it catches, how it says so, and what it leaves alone.

use serde_json::Value;

use crate::support::*;

/// Each kind of bug, with a statement that has it. `one` is 1, which the compiler cannot know.
const CPP_BUGS: [(&str, &str); 23] = [
    ("heap-buffer-overflow", "int *p = new int[2]; p[one + 1] = 1;"),
    ("stack-buffer-overflow", "int local[2]; memset(local, 0, 8 + one);"),
    ("global-buffer-overflow", "int *p = global; p[one + 1] = 1;"),
    ("heap-use-after-free", "int &first = v[0]; v.resize(99); first = 1;"),
    ("index-out-of-bounds", "v.reserve(9); v[one + 2] = 1;"),
    ("index-out-of-bounds", "string s = \"a\"; s[one + 2] = 1;"),
    ("index-out-of-bounds", "array<int, 1> a; a[one] = 1;"),
    ("index-out-of-bounds", "global[one + 1] = 1;"),
    ("invalid-iterator", "auto i = v.begin(); v.resize(99); *i = 1;"),
    ("empty-container", "stack<int> s; s.top();"),
    ("empty-container", "v.clear(); v.front();"),
    ("empty-container", "priority_queue<int> q; q.pop();"),
    ("invalid-comparator", "sort(v.begin(), v.end(), less_equal<int>());"),
    ("unsorted-range", "v[0] = 5; binary_search(v.begin(), v.end(), 3);"),
    ("signed-integer-overflow", "one += INT_MAX;"),
    ("invalid-shift", "one <<= 39 + one;"),
    ("division-by-zero", "one /= one - 1;"),
    ("null-pointer", "int *p = nullptr; *p = 1;"),
    ("missing-return", "[&]() -> int { if (!one) return 1; }();"),
    ("stack-overflow", "auto f = [](auto f) -> int { char a[9999]; return f(f) + *a; }; f(f);"),
    ("failed-assertion", "assert(one == 2);"),
    ("uncaught-exception", "v.at(7);"),
    ("abort", "abort();"),
];

/// It prints the right answer, and then writes past the end of an array in line 7.
const C_OVERFLOW: &str = "#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int a, b, *p = malloc(8);
    scanf(\"%d %d\", &a, &b);
    printf(\"%d\\n\", a + b); fflush(stdout);
    p[b] = a;
}
";

fn finding_of(test: &Value) -> (&str, &str, f64, &str) {
    let finding = field(test, "finding");
    let [kind, file, source] = ["kind", "file", "source"].map(|name| text(&finding[name]));
    (kind, file, number(&finding["line"]), source)
}

#[test]
fn each_kind_of_bug_is_named_with_its_line_although_the_output_is_right() {
    needs!("g++", "addr2line");
    let mut source = "#include <bits/stdc++.h>\nusing namespace std;\nint global[2];\n\
        int main(int one, char **) { int bug; cin >> bug; vector<int> v(3); cout << 3 << endl;\n"
        .to_owned();
    let mut problem = "tests:\n".to_owned();
    for (index, (_, statement)) in CPP_BUGS.iter().enumerate() {
        source += &format!("if (bug == {index}) {{ {statement} }}\n");
        problem += &format!("  - {{input: {index}, output: 3}}\n");
    }
    let dir = TestDir::with_problem(&(problem + "  - {input: 99, output: 3}"));
    dir.write("my a.cpp", source + "}");
    let report = dir.ojudge("run p 'my a.cpp' --debug --json").run_report();
    let tests = list(&report["tests"]);
    for (index, (kind, statement)) in CPP_BUGS.into_iter().enumerate() {
        let test = &tests[index];
        let (found, file, line, quoted) = finding_of(test);
        assert_eq!((found, file, line), (kind, "my a.cpp", index as f64 + 5.0), "{test:#}");
        assert!(quoted.contains(&statement[..8]), "{test:#}");
        assert_eq!(test["verdict"], "RTE");
        let full = text(&test["finding"]["report"]);
        assert!(full.contains(&format!(" my a.cpp:{line}\n")), "{full}");
        assert!(!full.contains("/cache/") && !full.contains("/tmp"), "{full}");
    }
    assert_eq!(tests[CPP_BUGS.len()]["verdict"], "AC");
}

#[test]
fn the_checks_keep_searches_heaps_and_policy_trees_fast() {
    needs!("g++");
    let dir = TestDir::with_problem("limits: {time: 1s}\ntests: [{input: 30000, output: 30000}]");
    let source = "#include <ext/pb_ds/assoc_container.hpp>
        #include <ext/pb_ds/tree_policy.hpp>
        #include <bits/stdc++.h>
        using namespace __gnu_pbds;
        int main() {
            int n, found = 0;
            std::cin >> n;
            tree<int, null_type, std::less<int>, rb_tree_tag, tree_order_statistics_node_update> t;
            std::priority_queue<int> q;
            std::vector<int> v;
            for (int i = 0; i < n; i++) t.insert(i), q.push(i), v.push_back(i);
            for (; !q.empty(); q.pop())
                found += *std::lower_bound(v.begin(), v.end(), q.top()) == (int)t.order_of_key(q.top());
            std::cout << found;
        }";
    dir.write("a.cpp", source);
    assert_verdict(&dir.ojudge("run p a.cpp --debug --json").run_report(), "AC");
}

#[test]
fn a_finding_is_shown_at_every_level_for_root_and_for_others() {
    needs_both_levels!();
    for user in
        TestUser::root_and_ordinary("tests: [{input: 1 1, output: 2}, {input: 1 2, output: 3}]")
    {
        user.dir.write("a.c", C_OVERFLOW);
        for host in SANDBOXED_HOSTS.into_iter().chain([NO_SANDBOX]) {
            user.ojudge(host, "run p a.c --debug")
                .assert_exit(1)
                .assert_prints("RTE test 2: heap-buffer-overflow at a.c:7: WRITE of size 4")
                .assert_prints("at a.c:7 | p[b] = a;")
                .assert_prints("allocated at a.c:4 |")
                .assert_prints("1 of 2 tests passed");
        }
    }
}

#[test]
fn a_debug_build_has_higher_limits_and_never_stands_in_for_an_ordinary_one() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.c", C_OVERFLOW);
    dir.ojudge("run p a.c").assert_exit(0);
    let output = dir
        .ojudge("run p a.c --debug --time 1s --flags=-static")
        .assert_exit(1)
        .assert_prints("(c, debug build; 10 s, ")
        .assert_prints("in place of 1 s and 256 MiB");
    let saved = output.stdout.lines().find_map(|line| line.split_once("full report is saved in "));
    assert!(dir.read(saved.unwrap().1).contains("#0 in main a.c:7"));
    dir.ojudge("run p a.c").assert_exit(0).assert_stdout_lacks("debug");
    dir.ojudge("grade p --submissions . --out out --debug").assert_exit(2);
}

#[test]
fn stderr_neither_hides_a_finding_nor_passes_for_one() {
    needs!("gcc");
    let dir = TestDir::with_problem("tests: [{input: 0, output: 3}, {input: 1, output: 3}]");
    let body = r#"
        for (int i = 0; i < 3000; i++) fprintf(stderr, "%1000d\n", i);
        fputs("==1==ERROR: AddressSanitizer: heap-use-after-free\na.c:1:1: runtime error: shift\n", stderr);
        puts("3");
        int large = 2147483647; large += getchar() - '0';"#;
    dir.write("a.c", c_program("", body));
    let report = dir.ojudge("run p a.c --debug --json").run_report();
    assert_eq!(column(&report["tests"], "verdict"), "AC RTE");
    assert_eq!(finding_of(&report["tests"][1]).0, "signed-integer-overflow");
}

#[test]
fn a_header_under_local_is_found_and_a_bug_in_it_is_traced_to_its_caller() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("lib/debug.h", "int half(int n) {\n  return n / (n - 1);\n}");
    dir.write("a.c", "#ifdef LOCAL\n#include \"lib/debug.h\"\n#endif\nint main(void) { half(1); }");
    dir.ojudge("run p a.c --debug")
        .assert_exit(1)
        .assert_prints("division-by-zero at lib/debug.h:2")
        .assert_prints("called from a.c:4 | int main(void) { half(1); }");

    dir.write("../library/half.h", dir.read("lib/debug.h"));
    dir.edit("a.c", "lib/debug.h", "half.h");
    dir.ojudge("run p a.c --debug --flags=-I../library")
        .assert_exit(1)
        .assert_prints("/library/half.h:2 | return n / (n - 1);");
}

#[test]
fn opening_a_file_under_local_is_explained() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let source = "#include <stdio.h>\nint a, b;\nint main(void) {\n#ifdef LOCAL\n\
        freopen(\"input.txt\", \"r\", stdin);\n#endif\nscanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }";
    dir.write("a.c", source);
    dir.ojudge("run p a.c --debug").assert_exit(1).assert_prints("LOCAL, so a.c:5 opens a file");
    dir.ojudge("run p a.c --debug --flags=-ULOCAL").assert_exit(0);
    dir.ojudge_with_stdin("exec a.c --debug", "1 2")
        .assert_exit(0)
        .assert_prints("a.c:5 opens a file");
}

#[test]
fn exec_shows_a_finding_after_the_output_wherever_stderr_goes() {
    needs!("gcc");
    let mut dir = TestDir::new();
    dir.put_ojudge_on_path();
    dir.write("a.c", "#include <stdio.h>\nint main(int one) {\nputs(\"hi\"); fflush(stdout);\nreturn one << 31 + one; }");
    let report = dir.ojudge_with_stdin("exec a.c --debug --json", "").assert_exit(1).json();
    assert_eq!(finding_of(&report), ("invalid-shift", "a.c", 4.0, "return one << 31 + one; }"));
    assert_eq!((text(&report["output"]), number(&report["time_limit_ms"])), ("hi\n", 20_000.0));
    dir.shell("ojudge exec a.c --debug </dev/null 2>&1")
        .assert_exit(1)
        .assert_prints("RTE invalid-shift at a.c:4")
        .assert_prints("the full report is saved in");
}

#[test]
fn stress_shrinks_a_finding_and_gives_the_reference_local_but_no_checks() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write("a.c", C_OVERFLOW);
    let brute = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b);\n\
        #if LOCAL && !__SANITIZE_ADDRESS__\nprintf(\"%d\\n\", a + b);\n#endif\n}";
    dir.write("brute.c", brute);
    let arguments =
        "stress a.c --reference brute.c --input-format 'a:1..99 b:0..3' --seed 1 --runs 99";
    let report = dir.ojudge(&format!("{arguments} --debug --json")).assert_exit(1).json();
    assert_eq!(text(&report["input"]), "1 2\n");
    assert_eq!(finding_of(&report), ("heap-buffer-overflow", "a.c", 7.0, "p[b] = a;"));
}

#[test]
fn a_finding_is_shown_in_an_interactive_problem() {
    needs!("gcc");
    let dir =
        TestDir::with_problem("interactor: {program: i.sh, protocol: icpc}\ntests: [{input: x}]");
    dir.write("p/i.sh", "#!/bin/sh\necho 1 2; read sum; exit 42\n");
    dir.write("a.c", C_OVERFLOW);
    dir.ojudge("run p a.c --debug").assert_exit(1).assert_prints("heap-buffer-overflow at a.c:7");
}

#[test]
fn a_finding_is_shown_in_a_function_test() {
    needs!("gcc");
    let dir = TestDir::with_problem(r#"tests: [{call: {c: 'printf("%d", f(0));'}, output: 3}]"#);
    dir.write("a.c", "#include <stdio.h>\nint f(int n) {\n  return 3 / n;\n}\n");
    dir.ojudge("run p a.c --debug").assert_exit(1).assert_prints("at a.c:3 | return 3 / n;");
}

#[test]
fn a_user_can_change_single_settings_and_use_their_own_compile_command() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.c", C_OVERFLOW);
    let with = |keys: &str| {
        dir.write_languages_yaml(&format!("format: 1\nlanguages: {{c: {{{keys}}}}}"));
        dir.ojudge("run p a.c --debug")
    };
    with(r#"compile: ["{tool}", -O2, -o, program, "{sources}"], debug: {time_factor: 3}"#)
        .assert_exit(1)
        .assert_prints("debug build; 6 s")
        .assert_prints("heap-buffer-overflow at a.c:7");
    with("compile: [/bin/sh, -c, gcc -o program *.c]")
        .assert_exit(0)
        .assert_prints("a.c was built without the sanitizers");
    with("debug: {time_factor: 0}").assert_exit(2).assert_prints("from 1 to 1000");
}

#[test]
fn sanitizers_that_cannot_be_linked_or_started_are_a_fault_of_the_machine() {
    needs!("gcc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.c", C_OVERFLOW);
    let with = |debug: &str| {
        dir.write_languages_yaml(&format!("format: 1\nlanguages: {{c: {{debug: {debug}}}}}"));
        dir.ojudge("run p a.c --debug").assert_exit(3)
    };
    with("{flags: [-fsanitize=address, -lmissing-asan]}").assert_prints("libasan and libubsan");
    with("{environment: {ASAN_OPTIONS: 'include=/missing'}}").assert_prints("even a hello-world");
}

#[test]
fn what_has_nothing_to_switch_on_says_so_and_keeps_its_limits() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.sh", SUM_SH);
    dir.write("a.dash", "echo 3");
    dir.write_languages_yaml(
        "format: 1\nlanguages: {dash: {extensions: [dash], tools: [sh], run: ['{tool}', '{build}/{main}']}}",
    );
    for submission in ["a.sh", "a.dash", "-- echo 3"] {
        let report = dir.ojudge(&format!("run --debug --json p {submission}")).run_report();
        assert_verdict(&report, "AC");
        assert!(text(&report["warnings"][0]).contains("--debug has no effect"), "{report:#}");
        assert_eq!(number(&report["time_limit_ms"]), 2000.0);
    }
}

#[test]
fn other_languages_get_their_own_checks() {
    needs!("python3", "rustc", "javac", "fpc", "mcs");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let rust =
        "fn main() { let n = std::env::args().count() as u8; println!(\"{}\", n + 255 + 3); }";
    let java =
        "class A { public static void main(String[] a) { assert false; System.out.println(3); } }";
    let python = "import sys\nassert not sys.flags.dev_mode\nprint(3)";
    let pascal = "var a: array[1..2, 1..2] of integer; i: integer;\nbegin i := 3; a[1, i] := 3; writeln(a[1, i]) end.";
    let csharp =
        "class A { static void Main() { byte n = 255; n += 4; System.Console.Write(n); } }";
    for (name, source, message) in [
        ("a.pas", pascal, "line 2 of"),
        ("a.cs", csharp, "OverflowException"),
        ("a.rs", rust, "attempt to add with overflow"),
        ("A.java", java, "AssertionError"),
        ("a.py", python, "AssertionError"),
    ] {
        assert_verdict(&dir.judge(name, source), "AC");
        dir.ojudge(&format!("run p {name} --debug")).assert_exit(1).assert_prints(message);
    }
}
