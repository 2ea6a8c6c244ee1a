//! How the programs of the Judge0 API are built, run and judged.

use serde_json::{Value, json};

use super::judge0_support::*;
use crate::support::*;

/// The server logs this each time that it asks for a build.
const BUILD_LOG_LINE: &str = "building the program of a run";

fn start_with(languages: &str) -> (TestServer, TestClient) {
    let server = start(None, &format!("-j 2 --languages {languages}"));
    let client = with_token(&server, ADMIN_TOKEN);
    (server, client)
}

fn c_program(body: &str, more: Value) -> Value {
    let headers = ["signal", "stdio", "stdlib", "string", "unistd"];
    let includes = headers.map(|header| format!("#include <{header}.h>\n")).concat();
    submission(C, &format!("{includes}int main(int count, char **words) {{ {body} }}"), more)
}

#[test]
fn each_way_to_end_has_its_status() {
    needs!("gcc");
    let (_server, client) = start_with("c");
    let eats_memory = "for (;;) { char *volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); }";
    for (body, more, expected) in [
        (r#"puts("a  ");"#, json!({"expected_output": "a"}), json!({"status_id": 3})),
        ("", json!({"expected_output": ""}), json!({"status_id": 3, "stdout": null})),
        (
            r#"puts(" a");"#,
            json!({"expected_output": "a"}),
            json!({"status_id": 4, "message": null}),
        ),
        ("for (;;);", json!({"cpu_time_limit": 0.2}), json!({"status_id": 5})),
        ("sleep(99);", json!({"wall_time_limit": 1}), json!({"status_id": 5})),
        (
            "oops",
            json!({}),
            json!({"status_id": 6, "time": null, "memory": null, "exit_code": null}),
        ),
        ("raise(SIGSEGV);", json!({}), json!({"status_id": 7, "exit_signal": 11})),
        (
            r#"for (;;) puts("y");"#,
            json!({"max_file_size": 1}),
            json!({"status_id": 8, "stdout": "y\n".repeat(512)}),
        ),
        ("raise(SIGFPE);", json!({}), json!({"status_id": 9})),
        ("abort();", json!({}), json!({"status_id": 10})),
        (
            "return 3;",
            json!({}),
            json!({"status_id": 11, "exit_code": 3, "message": "exited with code 3"}),
        ),
        (eats_memory, json!({"memory_limit": 20_000}), json!({"status_id": 11, "exit_code": 137})),
        ("raise(SIGTERM);", json!({}), json!({"status_id": 12, "exit_signal": 15})),
        (
            r#"__asm__(".pushsection .interp,\"a\"\n.ascii \"x\"\n.popsection");"#,
            json!({}),
            json!({"status_id": 14, "time": null, "exit_code": null}),
        ),
        ("", json!({"compiler_options": "-Wl,--dynamic-linker=/nope"}), json!({"status_id": 14})),
        ("", json!({"compiler_options": "-Wl,--dynamic-linker=/usr"}), json!({"status_id": 14})),
        ("", json!({"compiler_options": "-c"}), json!({"status_id": 14})),
        ("", json!({"compiler_options": "-o other"}), json!({"status_id": 14})),
    ] {
        assert_fields(&run(&client, &c_program(body, more)), expected);
    }
}

#[test]
fn options_and_arguments_reach_the_compiler_and_the_program() {
    needs!("gcc");
    let (_server, client) = start_with("c");
    let body =
        r#"fprintf(stderr, "%d %ld,", N, __STDC_VERSION__); printf("%d %s", count, words[2]);"#;
    let mut more =
        json!({"compiler_options": "-DN=7 -std=c99", "command_line_arguments": "a 'b $c'"});
    let result = run(&client, &c_program(body, more.clone()));
    assert_fields(&result, json!({"stderr": "7 199901,", "stdout": "3 b c"}));
    more["redirect_stderr_to_stdout"] = true.into();
    let result = run(&client, &c_program(body, more));
    assert_fields(&result, json!({"stderr": null, "stdout": "7 199901,3 b c"}));

    let rejected = run(&client, &c_program("", json!({"compiler_options": "--no-such-flag"})));
    assert_eq!(rejected["status_id"], 6);
    assert!(text(&rejected["compile_output"]).contains("--no-such-flag"));
}

#[test]
fn neither_a_request_nor_the_environment_shows_a_folder_to_the_compiler() {
    needs!("gcc");
    let library = tempfile::tempdir().unwrap();
    std::fs::write(library.path().join("n.h"), "").unwrap();
    let mut dir = TestDir::with_problem(SUM_PROBLEM);
    dir.set_env("CPATH", library.path());
    let server = TestServer::start(dir, "p --judge0 -j 1 --languages c");
    let client = with_token(&server, ADMIN_TOKEN);
    for options in ["-O1".into(), format!("-I{}", library.path().display())] {
        let more = json!({"compiler_options": options});
        let result = run(&client, &c_program("\n#include <n.h>\n", more));
        assert_eq!(result["status_id"], 6, "{result}");
        assert!(text(&result["compile_output"]).contains("n.h: "), "{result}");
    }
}

#[test]
fn an_edition_of_rust_replaces_the_default_one() {
    needs!("rustc");
    let (_server, client) = start_with("rust");
    let more = json!({"compiler_options": "--edition 2015"});
    let result = run(&client, &submission(73, "fn main() { let async = 1; }", more));
    assert_eq!(result["status_id"], 3, "{result}");
}

#[test]
fn the_limits_on_the_stack_and_on_processes_apply() {
    needs!("gcc");
    let (_server, client) = start_with("c");
    let status =
        |body: &str, more: Value| run(&client, &c_program(body, more))["status_id"].clone();
    let uses_stack = "volatile char a[20 << 20]; for (int i = sizeof a; i--;) a[i] = 1;";
    assert_eq!(status(uses_stack, json!({})), 3);
    assert_eq!(status(uses_stack, json!({"stack_limit": 8000})), 7);
    assert_eq!(status("", json!({"stack_limit": 1})), 3);
    let forks = "return fork() < 0;";
    assert_eq!(status(forks, json!({})), 3);
    let refused = run(&client, &c_program(forks, json!({"max_processes_and_or_threads": 1})));
    assert!(text(&refused["message"]).contains("`max_processes_and_or_threads` allows more"));
}

#[test]
fn repeated_runs_start_afresh_and_give_the_average_time() {
    needs!("gcc");
    let (_server, client) = start_with("c");
    let body = r#"if (fopen("mark", "r")) return 1; fopen("mark", "w"); usleep(300000);"#;
    let started = std::time::Instant::now();
    let result = run(&client, &c_program(body, json!({"number_of_runs": 4})));
    let wall_time: f64 = text(&result["wall_time"]).parse().unwrap();
    assert_eq!(result["status_id"], 3);
    assert!(wall_time >= 0.3 && 4.0 * wall_time <= started.elapsed().as_secs_f64(), "{result}");
}

#[test]
fn additional_files_can_be_included_compiled_imported_and_opened() {
    needs!("gcc", "python3");
    let (_server, client) = start_with("c,python");
    let zip = zip_of(&["n.h: int n(void);", "n.c: int n(void) { return 7; }", "main.c: oops"]);
    let source = "#include \"n.h\"\nint main() { return n(); }";
    let more = json!({"additional_files": zip, "compiler_options": "n.c"});
    assert_eq!(run(&client, &submission(C, source, more))["exit_code"], 7);

    let large = format!("data/large.txt: {}", "x".repeat(3 << 20));
    let zip = zip_of(&["helper.py: n = 7", "script.py: oops", &large]);
    let source = "import helper; print(helper.n, len(open('data/large.txt').read()) >> 20)";
    let result = run(&client, &submission(PYTHON, source, json!({"additional_files": zip})));
    assert_eq!(result["stdout"], "7 3\n", "{}", result["stderr"]);
    assert_eq!(text(&result["additional_files"]).replace('\n', ""), zip);
}

#[test]
fn a_multi_file_program_is_built_and_started_by_its_scripts() {
    needs!("gcc", "bash");
    let (_server, client) = start_with("c");
    let run_zip = |entries: &[&str]| {
        run(
            &client,
            &json!({"language_id": 89, "additional_files": zip_of(entries), "stdin": "in"}),
        )
    };
    let source = "src/a.c: int main() { return 7; }";
    let script = "run: ./a.out; echo $? $(cat) > src/out; cat src/out";
    let result = run_zip(&[source, "compile: gcc src/a.c && echo built", script]);
    assert_fields(
        &result,
        json!({"stdout": "7 in\n", "compile_output": "built\n", "status_id": 3}),
    );
    assert_eq!(run_zip(&["compile: exit 1", script])["status_id"], 6);
}

#[test]
fn a_syntax_error_in_a_script_is_a_crash_as_in_judge0() {
    needs!("python3");
    let (_server, client) = start_with("python");
    let result = run(&client, &submission(PYTHON, "print(", json!({})));
    assert_fields(&result, json!({"status_id": 11, "exit_code": 1, "compile_output": null}));
    assert!(text(&result["stderr"]).contains(r#"File "script.py", line 1"#), "{result}");
}

#[test]
fn every_language_works_under_the_default_limits() {
    needs!("g++", "go", "javac", "kotlinc", "node", "pypy3", "rustc");
    let (_server, client) = start_with("cpp,go,java,javascript,kotlin,pypy,rust");
    let java = "public class Main { public static void main(String[] a) {
        System.out.println(new java.util.Scanner(System.in).nextInt() + 1); } }";
    let programs = [
        (78, "fun main() { println(readLine()!!.toInt() + 1) }"),
        (54, "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", n + 1); }"),
        (
            107,
            "package main\nimport \"fmt\"\nfunc main() { n := 0; fmt.Scan(&n); fmt.Println(n + 1) }",
        ),
        (62, java),
        (63, "console.log(+require('fs').readFileSync(0) + 1)"),
        (28, "print(int(input()) + 1)"),
        (
            73,
            "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap().len() + 40); }",
        ),
    ];
    let test = json!({"stdin": "41", "expected_output": "42"});
    for (id, source) in programs {
        let result = run(&client, &submission(id, source, test.clone()));
        assert_eq!(result["status_id"], 3, "{result}");
        assert!(text(&result["language"]["name"]).contains('.'), "{}", result["language"]);
    }
}

#[test]
fn a_batch_of_one_source_is_compiled_once_even_if_that_fails() {
    needs!("gcc");
    on_both_databases("-j 4 --languages c", |server| {
        let client = with_token(&server, ADMIN_TOKEN);
        let batch = |body: &str| -> Vec<Value> {
            let test =
                |n: usize| json!({"stdin": n, "expected_output": n, "cpu_time_limit": n + 1});
            run_batch(&client, &(0..8).map(|n| c_program(body, test(n))).collect::<Vec<_>>())
        };
        assert!(batch("putchar(getchar());").iter().all(|result| result["status"]["id"] == 3));
        assert_eq!(server.log().matches(BUILD_LOG_LINE).count(), 1);
        assert!(
            batch("oops").iter().all(|result| text(&result["compile_output"]).contains("oops"))
        );
        assert_eq!(server.log().matches(BUILD_LOG_LINE).count(), 2);
    });
}

#[test]
fn a_broken_toolchain_is_an_internal_error_and_not_the_programs_fault() {
    needs!("python3");
    let dir = folder();
    let languages = r#"format: 1
languages:
  c: {tools: [sh], compile: ["{tool}", -c, "exit 1"], dependencies: [], versions: []}
  python: {run: ["{tool}", --no-such-flag, "{build}/{main}"]}
"#;
    dir.write_languages_yaml(languages);
    let server = TestServer::start(dir, "p --judge0 --languages c,python");
    let client = with_token(&server, ADMIN_TOKEN);
    for program in [
        c_program("", json!({})),
        c_program("", json!({"compiler_options": "-O1"})),
        submission(PYTHON, "pass", json!({})),
    ] {
        let result = run(&client, &program);
        assert_eq!(result["status"], json!({"id": 13, "description": "Internal Error"}));
        assert!(text(&result["message"]).contains("even a hello-world program"), "{result}");
    }

    let ada = new_user(&server, "ada", "contestant");
    let result = run(&ada, &c_program("", json!({})));
    let (token, notice) = (text(&result["token"]), text(&result["message"]));
    assert!(result["status_id"] == 13 && !notice.contains("hello-world"), "{result}");
    let batch = format!("/submissions/batch?tokens={token}");
    assert_eq!(ada.get(&batch).expect(200)["submissions"][0]["message"], notice);
    assert!(new_user(&server, "jo", "judge").get(&batch).body.contains("hello-world"));
}

#[test]
fn a_build_that_leaves_too_long_a_path_is_a_compile_error() {
    needs!("python3");
    let (_server, client) = start_with("python");
    let name = "d".repeat(200);
    let compile =
        format!("compile: for i in $(seq 30); do mkdir {name}; cd {name}; done; echo > f");
    let zip = zip_of(&[&compile, "run: echo hi"]);
    let result = run(&client, &json!({"language_id": 89, "additional_files": zip}));
    assert_eq!(result["status_id"], 6, "{result}");
    assert!(text(&result["compile_output"]).contains("a path of more than 2048 bytes"), "{result}");
}

#[test]
fn output_is_never_cut_in_the_middle_of_a_character() {
    needs!("python3");
    let (_server, client) = start_with("python");
    let stopped =
        "import os, time\nfor fd in 1, 2: os.write(fd, 'яя'.encode()[:3])\ntime.sleep(99)";
    let results = run_batch(
        &client,
        &[
            submission(PYTHON, "while 1: print('漢' * 999)", json!({"max_file_size": 1})),
            submission(PYTHON, "import sys; sys.stderr.write('漢' * 400_000)", json!({})),
            submission(PYTHON, stopped, json!({"wall_time_limit": 2})),
        ],
    );
    assert_eq!(results[0]["stdout"], "漢".repeat(341));
    let (start, tail) = ("漢".repeat(349_525), "漢".repeat(1365));
    assert!(
        results[1]["stderr"] == format!("{start}\n[ojudge left out 147330 bytes here]\n{tail}")
    );
    assert_fields(&results[2], json!({"stdout": "я", "stderr": "я"}));
}

#[test]
fn neither_a_program_nor_its_compiler_can_read_the_servers_files() {
    needs!("gcc");
    let (server, client) = start_with("c");
    let first_file = |folder| {
        let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
        entries.map(|entry| entry.into_path()).find(|path| path.is_file()).unwrap()
    };
    let dir = &server.dir;
    let tries_to_open = |path: &str| {
        let more = json!({"command_line_arguments": format!("'{path}'")});
        run(&client, &c_program(r#"return !fopen(words[1], "r");"#, more))["exit_code"].clone()
    };
    assert_eq!(tries_to_open("/usr/include/stdio.h"), 0);
    for folder in [dir.path("p"), dir.path("ojudge-data"), dir.sibling_path("cache")] {
        let path = first_file(folder).display().to_string();
        assert_eq!(tries_to_open(&path), 1, "{path}");
    }
    let options = format!("-include '{}'", dir.path("p/problem.yaml").display());
    let result = run(&client, &c_program("", json!({"compiler_options": options})));
    assert_eq!(result["status_id"], 6);
    assert!(!text(&result["compile_output"]).contains("format"), "{result}");
}
