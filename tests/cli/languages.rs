//! Every language, with its real toolchain.

use std::os::unix::fs::symlink;

use crate::hosts::*;
use crate::support::*;

/// Each program reads a word and acts on it: `hello` prints a word that is not ASCII, `deep`
/// recurses 200,000 calls deep, `churn` makes far more garbage than fits, `hog` keeps all that it
/// allocates, and `flood` prints for ever.
const PROBLEM: &str = "limits: {time: 20s, memory: 256, output: 1MiB}
tests:
  - {name: hello, input: hello, output: żółw}
  - {input: deep, output: 200000}
  - {input: churn, output: done}
  - {input: hog, output: none}
  - {input: flood, output: none}
";

#[track_caller]
fn assert_language(tool: &str, file: &str, flags: &str, small_memory: u32) {
    needs!(tool);
    needs_both_levels!();
    let mut desk = Desk::with_problem(PROBLEM);
    desk.set("LANG", "C");
    desk.set("LC_ALL", "de_DE.UTF-8");
    desk.copy_from_checkout("tests/fixtures/languages");
    for host in BOTH_LEVELS {
        let line =
            format!("run p tests/fixtures/languages/{file} {flags} --sandbox {}", host.level);
        let report = desk.ojudge(&format!("{line} --json -j1")).json();
        assert_eq!(column(&report["tests"], "verdict"), "AC AC AC MLE OLE", "{report:#}");
        desk.ojudge(&format!("{line} --test hello --memory {small_memory}")).exits(0);
    }
}

#[test]
fn c() {
    assert_language("gcc", "a.c", "", 16);
}

#[test]
fn cpp() {
    assert_language("g++", "a.cpp", "", 16);
}

#[test]
fn rust() {
    assert_language("rustc", "a.rs", "", 16);
}

#[test]
fn python() {
    assert_language("python3", "a.py", "", 32);
}

#[test]
fn pypy() {
    assert_language("pypy3", "a.py", "--language pypy", 128);
}

#[test]
fn java() {
    assert_language("javac", "a.java", "", 64);
}

#[test]
fn kotlin() {
    assert_language("kotlinc", "a.kt", "", 64);
}

#[test]
fn go() {
    assert_language("go", "a_test.go", "", 64);
}

#[test]
fn javascript() {
    assert_language("node", "a.js", "", 128);
}

#[test]
fn every_compiler_works_under_landlock_too() {
    needs!("g++", "python3", "pypy3", "javac", "kotlinc", "go", "node");
    needs_both_levels!();
    let report = Desk::new().ojudge("doctor --json --sandbox landlock").exits(0).json();
    assert_eq!(column(&report["levels"], "ok"), "true true true");
    let working =
        report["languages"].as_array().unwrap().iter().filter(|found| found["ok"] == true);
    // Few systems still have Python 2.
    let working = working.filter(|found| found["language"] != "python2").cloned().collect();
    assert_eq!(
        column(&working, "language"),
        "c cpp go java javascript kotlin pypy python rust",
        "{report:#}"
    );
}

#[test]
fn doctor_says_what_is_missing() {
    let mut desk = Desk::new();
    desk.set("PATH", "/nowhere");
    desk.ojudge("doctor")
        .exits(0)
        .says("Kotlin needs kotlinc, which is not on PATH")
        .says("install it");
}

#[test]
fn a_folder_of_several_files_is_one_submission() {
    needs!("g++", "python3", "javac", "go", "node");
    let desk = Desk::with_problem(SUM);
    let programs: [&[(&str, &str)]; 7] = [
        &[
            ("go.mod", "module m"),
            ("a.go", "package main\nimport \"m/lib\"\nfunc main() { lib.Say() }"),
            ("lib/b.go", "package lib\nimport \"fmt\"\nfunc Say() { fmt.Println(3) }"),
        ],
        &[
            ("run.cpp", "#include \"lib/three.h\"\nint main() { three(); }"),
            ("lib/three.h", "void three();"),
            ("lib/three.cc", "#include <cstdio>\nvoid three() { puts(\"3\"); }"),
        ],
        &[
            ("answer.py", "import lib\nif __name__ == '__main__': print(lib.X)"),
            ("lib.py", "X = 3"),
            (".hidden.py", "("),
            ("old/sol.py", ""),
        ],
        &[
            ("src/main.rs", "mod lib2; fn main() { println!(\"{}\", lib2::X); }"),
            ("src/lib2.rs", "pub const X: u8 = 3;"),
            ("target/junk.rs", "("),
        ],
        &[
            (
                "Go.java",
                "class Go { public static void main(String[] a) { System.out.println(Lib.X); } }",
            ),
            ("x.java", "public class Lib { static int X = 3; }"),
        ],
        &[
            ("a.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(x) }"),
            ("b.go", "package main\nvar x = 3"),
        ],
        &[("index.js", "console.log(require('./lib.js'))"), ("lib.js", "module.exports = 3")],
    ];
    for (number, files) in programs.iter().enumerate() {
        files.iter().for_each(|(name, text)| _ = desk.write(&format!("s{number}/{name}"), text));
        desk.ojudge(&format!("run p s{number}")).exits(0);
    }
    desk.write("two/a.py", "")
        .write("two/b.py", "")
        .ojudge("run p two")
        .exits(2)
        .says("whether a.py or b.py");
    desk.write("none/notes.txt", "").ojudge("run p none").exits(2).says("no source file");
}

#[test]
fn garbage_does_not_cost_a_program_its_verdict() {
    needs!("javac", "node");
    let desk = Desk::with_problem(&format!("limits: {{time: 30s, memory: 160}}\n{SUM}"));
    // Each block lives long enough to be moved to the old part of the heap.
    let java = "class A {
        static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }
        public static void main(String[] x) {
            deep(1000000);
            byte[][] kept = new byte[30000][];
            for (int i = 0; i < 600000; i++) kept[i % 30000] = new byte[1000];
            System.out.println(3);
        }
    }";
    assert_verdict(&desk.judge("a.java", java), "AC");
    let javascript = "for (let i = 0; i < 20; i++) { const a = new Array(8e6).fill(0); a[i] = a[0]; } console.log(3)";
    desk.write("a.js", javascript).ojudge("run p a.js --memory 256").exits(0);
    // The runtimes alone pass these limits, and no smaller heap can help.
    for line in ["a.js --memory 32", "a.java --memory 16"] {
        assert_verdict(&desk.ojudge(&format!("run p {line} --json")).json(), "MLE");
    }
}

#[test]
fn kotlin_and_go_need_a_main_wherever_it_is() {
    needs!("kotlinc", "go");
    let desk = Desk::with_problem(SUM);
    let kotlin =
        "class A { companion object { @JvmStatic fun main(x: Array<String>) { println(3) } } }";
    assert_verdict(&desk.judge("a.kt", kotlin), "AC");
    assert_verdict(&desk.judge("b.kt", "fun f() {}"), "CE");
    assert_verdict(&desk.judge("a.go", "package solution\nfunc main() {}"), "CE");
}

#[test]
fn projects_from_windows_and_from_an_ide_build_as_they_are() {
    needs!("gcc", "javac");
    let desk = Desk::with_problem(SUM);
    desk.lay_out("c", &[
        "src/main.c: #include \"a.h\"\n#include \"b.h\"\n#include \"..\\lib\\c.h\"\n#include <my/d.h>\nint main() { putchar(A + B + C + D); }",
        "include/a.h: #include \"stdio.h\"\n#define A '0'",
        "src/B.h: #define B 1",
        "lib/c.h: #define C 1",
        "include/my/d.h: #define D 1",
    ]);
    desk.ojudge("run p c").exits(0);
    desk.lay_out("shadows", &[
        "main.c: #include \"stdio.h\"\n#include \"conf.h\"\n#include \"src/a.h\"\nint main() { putchar(N); }",
        "StdIO.h: #error it hides the system's",
        "conf.h: #define N '3'",
        "src/a.h: #include \"conf.h\"\n#include <f.h>",
        "src/f.h: ",
        "src/old/conf.h: #error it is stale",
    ]);
    desk.ojudge("run p shadows").exits(0);
    desk.lay_out(
        "namesakes",
        &[
            "main.c: #include <stdio.h>\nextern int a, b; int main() { putchar(a + b); }",
            "a/src/a.c: #include \"search.h\"\nint a = N;",
            "a/include/search.h: #define N '1'",
            "b/src/b.c: #include \"search.h\"\nint b = N;",
            "b/include/search.h: #define N 2",
        ],
    );
    desk.ojudge("run p namesakes").exits(0);
    desk.write(
        "a.java",
        b"// Jos\xe9\nclass A { public static void main(String[] x) { System.out.println(3); } }",
    );
    desk.ojudge("run p a.java").exits(0);
}

#[test]
fn java_needs_a_main_method_and_its_source_stays_untouched() {
    needs!("javac");
    let desk = Desk::with_problem(SUM);
    let source =
        "public class Foo { public static void main(String[] a) { System.out.println(3); } }";
    assert_verdict(&desk.judge("a.java", source), "AC");
    desk.ojudge("run p a.java").exits(0);
    assert!(desk.read("a.java") == source && !desk.path("Foo.java").exists());
    assert_verdict(&desk.judge("a.java", "class A { long big = 1L << 40; }"), "CE");
}

#[test]
fn a_failed_allocation_is_mle_however_the_program_is_started() {
    needs!("g++", "python3");
    let desk = Desk::with_problem(SUM);
    assert_verdict(&desk.judge("a.cpp", "#include <vector>\nint main(int n, char **) { return std::vector<char>(n * (1L << 50))[n]; }"), "MLE");
    desk.write("a.py", "[0] * 2**50").ojudge("run p -- python3 a.py").says("MLE");
    assert_verdict(
        &desk.judge("a.py", "import sys; print('no MemoryError yet', file=sys.stderr); 1 / 0"),
        "RTE",
    );
}

#[test]
fn the_stack_may_use_the_memory_limit_and_no_more() {
    needs!("gcc");
    let desk = Desk::with_problem(SUM);
    let dive = "int dive(int depth) { volatile char frame[1024]; frame[0] = 0; return depth ? dive(depth - 1) + frame[0] : 3; }";
    assert_verdict(&desk.judge("a.c", &c_program(dive, "printf(\"%d\", dive(100000));")), "AC");
    assert_verdict(&desk.judge("a.c", &c_program(dive, "printf(\"%d\", dive(-1));")), "MLE");
}

#[test]
fn sanitizer_builds_run_and_report() {
    needs_both_levels!();
    let desk = Desk::with_problem("tests: [{input: 0, output: 3}, {input: 8, output: 3}]");
    desk.compile(
        "a",
        &c_program("", "volatile char *p = malloc(8); p[getchar() - '0'] = 1; puts(\"3\");"),
        &["-fsanitize=address"],
    );
    for host in BOTH_LEVELS {
        desk.ojudge(&format!("run p a --sandbox {}", host.level))
            .says("RTE test 2")
            .says("1 of 2")
            .says("heap-buffer-overflow");
    }
}

#[test]
fn toolchains_are_found_behind_links_and_under_any_prefix() {
    needs!("gcc", "python3");
    needs_both_levels!();
    let mut desk = Desk::with_problem(SUM);
    assert!(
        desk.spawnable("python3")
            .args(["-m", "venv", "--without-pip", "opt/env"])
            .status()
            .unwrap()
            .success()
    );
    let site = walkdir::WalkDir::new(desk.path("opt/env"))
        .into_iter()
        .flatten()
        .find(|entry| entry.file_name() == "site-packages");
    std::fs::write(site.unwrap().path().join("three.py"), "X = 3").unwrap();
    desk.write(
        "shims/python3",
        format!("#!/bin/sh\nexec '{}' \"$@\"", desk.path("opt/env/bin/python3").display()),
    );
    symlink("/usr/bin/gcc", desk.path("second-link")).unwrap();
    symlink("../second-link", desk.path("shims/gcc")).unwrap();
    desk.set("PATH", format!("{}:/usr/bin:/bin", desk.path("shims").display()));
    for host in BOTH_LEVELS {
        desk.set("OJUDGE_SANDBOX", host.level);
        assert_verdict(
            &desk.judge("a.py", &format!("import three; print(three.X) # {}", host.level)),
            "AC",
        );
        assert_verdict(&desk.judge_c(&format!("puts(\"3\"); // {}", host.level)), "AC");
    }
}

#[test]
fn parallel_programs_do_not_share_a_cap_on_threads() {
    needs_both_levels!();
    let threads = "pthread_t t[200]; for (int i = 0; i < 200; i++) if (pthread_create(t + i, 0, rest, 0)) return 1; usleep(200000); puts(\"3\");";
    for seat in Seat::each(&format!(
        "limits: {{time: 10s}}\ntests: [{}]",
        "{input: x, output: 3},".repeat(8)
    )) {
        seat.write("a.c", c_program("void *rest(void *unused) { pause(); }", threads));
        BOTH_LEVELS.into_iter().for_each(|host| _ = seat.on(host, "run p a.c -j8").exits(0));
    }
}

#[test]
fn a_runaway_compiler_gives_a_compile_error_that_names_the_limit() {
    let desk = Desk::with_problem(SUM);
    for (script, limit) in [
        ("while :; do :; done", "limit of 200 ms of CPU time"),
        ("yes error", "limit of 16 MiB of messages"),
    ] {
        let time = if script == "yes error" { "9s" } else { "200ms" };
        let mock = format!(
            "languages:\n  mock: {{extensions: [mock], tools: [sh], compile: [sh, -c, '{script}'], compile_time: {time}, run: [x]}}"
        );
        let report = desk.write("config/ojudge/languages.yaml", mock).judge("a.mock", "");
        let log = report["compile_log"].as_str().unwrap();
        assert_verdict(&report, "CE");
        assert!(log.contains(limit) && log.len() < 40_000, "{log}");
    }
}

#[test]
fn the_output_limit_of_a_run_does_not_bind_the_compiler() {
    needs!("go");
    let desk = Desk::with_problem(&format!("limits: {{output: 1KiB}}\n{SUM}"));
    assert_verdict(
        &desk.judge("a.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }"),
        "AC",
    );
}

#[test]
fn the_header_is_precompiled_at_its_fourth_use_and_changes_no_result() {
    needs!("g++");
    let desk = Desk::with_problem(SUM);
    let headers = || {
        walkdir::WalkDir::new(desk.outside("cache"))
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_name() == "stdc++.h.gch")
            .count()
    };
    for edition in 1..=5 {
        let source =
            format!("#include <bits/stdc++.h>\nint main() {{ std::cout << 3; }} // {edition}");
        assert_verdict(&desk.judge("a.cpp", &source), "AC");
        assert_eq!(headers(), usize::from(edition >= 4));
    }
    let twice =
        "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() { std::cout << 3; }";
    assert_verdict(&desk.judge("a.cpp", twice), "AC");
    let checked = "#define _GLIBCXX_ASSERTIONS\n#include <bits/stdc++.h>\nint main() { std::cout << 3 + 0 * std::vector<int>(1)[1]; }";
    assert_verdict(&desk.judge("a.cpp", checked), "RTE");
}

#[test]
fn many_judges_share_one_cache() {
    needs!("gcc");
    let desk = Desk::with_problem(SUM);
    let solutions: String = (0..20).map(|number| format!("  - {{file: {number}.c}}\n")).collect();
    desk.write(
        "p/problem.yaml",
        format!(
            "tests: [{{input: a, output: 3}}, {{input: b, output: 3}}]\nsolutions:\n{solutions}"
        ),
    );
    (0..20).for_each(|number| {
        _ = desk.write(
            &format!("p/{number}.c"),
            format!("int puts(const char *); int main() {{ puts(\"3\"); }} // {number}"),
        )
    });
    let judges: Vec<_> = (0..4)
        .map(|_| desk.command("verify p -j2").stdout(std::process::Stdio::null()).spawn().unwrap())
        .collect();
    assert!(
        judges
            .into_iter()
            .map(|mut judge| judge.wait().unwrap())
            .fold(true, |all, status| all & status.success())
    );
}

#[test]
fn an_executable_that_is_still_being_closed_is_waited_for() {
    let desk = Desk::with_problem("tests: [{input: x, output: x}]");
    std::fs::copy("/bin/cat", desk.path("cat")).unwrap();
    let writer = std::fs::File::options().write(true).open(desk.path("cat")).unwrap();
    let mut judge = desk.command("run p cat").stdout(std::process::Stdio::null()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(200));
    drop(writer);
    assert!(judge.wait().unwrap().success());
}

#[test]
fn a_mistake_in_languages_yaml_is_pointed_at() {
    let desk = Desk::with_problem(SUM);
    desk.write("a.py", "")
        .write("config/ojudge/languages.yaml", "languages:\n  python:\n    tool: [pypy3]");
    desk.ojudge("run p a.py").exits(2).says("languages.yaml:3").says("did you mean `tools`?");
}

#[test]
fn a_program_may_raise_its_own_stack_limit() {
    needs!("gcc");
    let body =
        "if (setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 30, 1 << 30})) return 1; puts(\"3\");";
    assert_verdict(&Desk::with_problem(SUM).judge_c(body), "AC");
}

#[test]
fn five_hundred_fresh_copies_all_start() {
    let desk = Desk::with_problem("tests: [{input: x, output: x}]");
    let copy_and_run = |name: String| {
        std::fs::copy("/bin/cat", desk.path(&name)).unwrap();
        desk.ojudge(&format!("run p {name}")).exits(0);
    };
    std::thread::scope(|scope| {
        for worker in 0..4 {
            scope.spawn(move || {
                (0..125).for_each(|copy| copy_and_run(format!("cat-{worker}-{copy}")))
            });
        }
    });
}

#[test]
fn eight_parallel_runs_import_numpy() {
    needs_both_levels!();
    let mut desk = Desk::with_problem(&format!(
        "limits: {{time: 10s}}\ntests: [{}]",
        "{input: x, output: 3},".repeat(8)
    ));
    desk.set("PATH", "/usr/bin:/bin");
    if !desk
        .spawnable("python3")
        .args(["-c", "import numpy"])
        .output()
        .is_ok_and(|ran| ran.status.success())
    {
        return skip("the system's Python has no numpy");
    }
    desk.write("a.py", "import numpy\nprint(int(numpy.ones(3) @ numpy.ones(3)))");
    for host in BOTH_LEVELS {
        desk.ojudge(&format!("run p a.py -j8 --sandbox {}", host.level)).exits(0);
    }
}
