//! `exec`, with files and pipes as its streams.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use serde_json::json;

use crate::support::*;

#[test]
fn the_streams_pass_unchanged_and_the_report_goes_to_stderr() {
    let dir = TestDir::new();
    let bytes: Vec<u8> = (0..=255).cycle().take(300_000).collect();
    dir.write("bytes", &bytes);
    dir.write("a.sh", "#!/bin/sh\ncat; printf 'no line end' >&2");
    for command in ["exec a.sh --input bytes", "exec a.sh <bytes", "exec a.sh --input - <bytes"] {
        let output = dir.shell(&format!("'{BINARY}' {command} >copy")).assert_exit(0);
        assert!(std::fs::read(dir.path("copy")).unwrap() == bytes);
        assert!(output.stderr.starts_with("no line end\na.sh used "), "{output:?}");
        assert!(output.stderr.contains("(2 s, 256 MiB; ") && !output.stderr.contains("AC"));
    }
    dir.shell(&format!("cat bytes | '{BINARY}' exec a.sh | cmp - bytes")).assert_exit(0);
}

#[test]
fn a_text_file_is_read_as_the_input_of_a_test_is() {
    let dir = TestDir::new();
    dir.write("in", "\u{feff}1\r\n2\r\n");
    assert_eq!(dir.ojudge("exec --input in -- cat").assert_exit(0).stdout, "1\n2\n");
}

#[test]
fn stdout_and_stderr_keep_their_order_in_one_destination() {
    let script = "for n in 1 2 3; do echo o$n; echo e$n >&2; done";
    let output = TestDir::new().shell(&format!("'{BINARY}' exec -- sh -c '{script}' 2>&1"));
    assert!(output.assert_exit(0).stdout.starts_with("o1\ne1\no2\ne2\no3\ne3\n"));
}

#[test]
fn a_failure_is_named_after_the_output_so_far() {
    needs!("python3");
    let dir = TestDir::new();
    for (source, flags, message) in [
        ("exit(3)", "", "RTE exited with code 3"),
        ("import os; os.abort()", "", "RTE killed by SIGABRT"),
        ("while True: pass", "--time 0.3s", "TLE stopped after"),
        ("x = b'1' * 10**8", "--memory 40MiB", "MLE "),
        ("x = bytes(10**15)", "", "MLE asked for more memory"),
        ("1 / 0", "", "File \"a.py\", line 2"),
    ] {
        dir.write("a.py", format!("print(7, flush=True)\n{source}"));
        let output = dir.ojudge(&format!("exec a.py {flags}")).assert_exit(1);
        assert_eq!(output.assert_prints(message).stdout, "7\n");
    }
    dir.write("a.py", "print(");
    let output = dir.ojudge("exec a.py").assert_exit(1).assert_prints("SyntaxError");
    assert_eq!(output.assert_prints("CE compile error").stdout, "");
}

#[test]
fn the_program_is_stopped_when_its_reader_leaves() {
    let script = format!("('{BINARY}' exec -- yes; echo code $? >&2) | head -1");
    let output = TestDir::new().shell(&script).assert_exit(0).assert_prints("code 0");
    assert_eq!(output.assert_prints("nothing reads its output").stdout, "y\n");
}

#[test]
fn an_output_that_cannot_be_written_is_an_error() {
    let output = TestDir::new().shell(&format!("'{BINARY}' exec -- echo 1 >/dev/full"));
    output.assert_exit(3).assert_prints("cannot write the program's output");
}

#[test]
fn a_reply_comes_while_the_input_is_still_open_and_the_program_need_not_read_it_all() {
    let dir = TestDir::new();
    let mut command = dir.ojudge_command("exec -- sh -c 'read a; echo $a >&2; read b; echo $a$b'");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    let mut text = String::new();
    stdin.write_all(b"4\n").unwrap();
    stderr.read_line(&mut text).unwrap();
    stdin.write_all(b"2\n").unwrap();
    child.stdout.take().unwrap().read_to_string(&mut text).unwrap();
    assert_eq!(text, "4\n42\n");
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_sleeping_program_reaches_the_wall_limit_although_its_input_is_open() {
    let dir = TestDir::new();
    let mut command = dir.ojudge_command("exec --time 0.1s -- sleep 100");
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _stdin = child.stdin.take();
    let output = UncheckedOutput::from(child.wait_with_output().unwrap());
    output.assert_exit(1).assert_prints("TLE stopped at the wall limit");
}

#[test]
fn a_named_output_file_goes_to_stdout_and_what_is_printed_to_stderr() {
    let dir = TestDir::new();
    let output = dir.ojudge_with_stdin("exec --io x -- sh -c 'echo log; cat x.in >x.out'", "5\n");
    let output = output.assert_exit(0);
    assert_eq!(output.stdout, "5\n");
    assert!(output.stderr.starts_with("log\n"));
    dir.ojudge("exec --io x -- echo 5").assert_exit(1).assert_prints("there is no file x.out");
}

#[test]
fn a_source_gets_the_limits_of_the_problem_beside_it_and_the_files_if_it_names_them() {
    let dir = TestDir::new();
    let settings = "limits: {time: 4s, memory: 512MiB}\nio: {input: in.txt, output: cow.txt}\n";
    dir.write("problem.yaml", format!("{settings}tests: [{{input: 1, output: 1}}]"));
    for source in ["cat in.txt >cow.txt", "name='cow'; cat in.txt >$name.txt"] {
        dir.write("a.sh", format!("#!/bin/sh\n{source}"));
        let output = dir.ojudge_with_stdin("exec a.sh", "5\n").assert_exit(0);
        let output = output.assert_prints("took the limits and the named files from problem.yaml");
        assert_eq!(output.assert_prints("4 s, 512 MiB").stdout, "5\n");
    }
    dir.write("gen.sh", "#!/bin/sh\necho 7 cows");
    let output = dir.ojudge("exec gen.sh --time 9s").assert_exit(0);
    assert_eq!(output.assert_prints("9 s, 512 MiB").stdout, "7 cows\n");

    dir.write("problem.yaml", "limits: [");
    let output = dir.ojudge("exec gen.sh").assert_exit(0).assert_prints("took no limits");
    assert_eq!(output.assert_prints("2 s, 256 MiB").stdout, "7 cows\n");
}

#[test]
fn the_json_document_has_both_streams_and_no_verdict_unless_the_run_failed() {
    let dir = TestDir::new();
    let report = dir.ojudge("exec --json -- sh -c 'echo 1; echo 2 >&2'").assert_exit(0).json();
    let fields = ["verdict", "output", "stderr", "exit_code", "time_limit_ms"];
    assert_eq!(json!(fields.map(|name| &report[name])), json!([null, "1\n", "2\n", 0, 2000]));
    let report = dir.ojudge("exec --json -- sh -c 'exit 5'").assert_exit(1).json();
    assert_eq!(json!(fields.map(|name| &report[name])), json!(["RTE", "", "", 5, 2000]));
}

#[test]
fn only_a_json_document_limits_the_output_to_64_mib() {
    let dir = TestDir::new();
    let print = format!("'{BINARY}' exec --time 20s -- head -c 70000000 /dev/zero | wc -c");
    assert_eq!(dir.shell(&print).assert_exit(0).stdout.trim(), "70000000");
    let endless = format!("'{BINARY}' exec --time 20s --json -- yes 1234567 | head -c 200");
    dir.shell(&endless).assert_exit(0).assert_prints(r#""verdict":"OLE""#);
}

#[test]
fn mistakes_on_the_command_line_are_explained() {
    let dir = TestDir::new();
    dir.write("a.sh", SUM_SH);
    dir.ojudge("exec a.sh 1.in").assert_exit(2).assert_prints("--input");
    dir.ojudge("exec a.sh --input missing").assert_exit(2).assert_prints("cannot read missing");
    dir.ojudge("exec a.sh --input .").assert_exit(2).assert_prints("is a folder");
}

#[test]
fn run_points_to_exec_when_an_input_has_no_answer() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.sh", SUM_SH);
    dir.write("my input", "1 2");
    let output = dir.ojudge("run p a.sh --input 'my input'").assert_exit(2);
    output.assert_prints("`ojudge exec a.sh --input 'my input'`");
    let output = dir.ojudge("run p --input - -- cat -n").assert_exit(2);
    output.assert_prints("`ojudge exec --input - -- cat -n`");
}
