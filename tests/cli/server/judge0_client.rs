//! Runs Judge0's official Python client against the server.

use std::process::Command;

use super::judge0_support::*;
use crate::support::*;

const CLIENT_PACKAGE: &str = "judge0==0.0.8";

/// Every call passes `client`. Without it, the package would send the code to a public service.
const SCRIPT: &str = r##"
import sys
import judge0

client = judge0.Client(sys.argv[1], {"X-Auth-Token": sys.argv[2]})
sources = {
    judge0.C: '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", 2 * n); }',
    judge0.CPP: "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }",
    judge0.JAVA: """public class Main { public static void main(String[] a) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }""",
    judge0.PYTHON: "print(2 * int(input()))",
}
for language, source in sources.items():
    single = judge0.run(client=client, language=language, source_code=source, stdin="21")
    assert single.time > 0 and single.memory > 0 and single.finished_at >= single.created_at
    cases = [(str(n), str(2 * n)) for n in range(21)] + [("1", "3")]
    batch = judge0.run(client=client, language=language, source_code=source, test_cases=cases)
    accepted = sum(result.status == judge0.Status.ACCEPTED for result in batch)
    print(language.name, single.status, single.stdout.strip(), accepted, batch[-1].status)

files = judge0.Filesystem(content=[judge0.File(name="a.txt", content="from a file")])
source = "print(open('a.txt').read())"
result = judge0.run(client=client, language=judge0.PYTHON, source_code=source, additional_files=files)
print(result.stdout.strip())
result = judge0.run(client=client, language=judge0.C, source_code="int main() { oops }")
print(result.status, "oops" in result.compile_output)
print(client.get_language(50).source_file, len(client.get_statuses()))
"##;

const EXPECTED_OUTPUT: &str = "C Accepted 42 21 Wrong Answer
CPP Accepted 42 21 Wrong Answer
JAVA Accepted 42 21 Wrong Answer
PYTHON Accepted 42 21 Wrong Answer
from a file
Compilation Error True
main.c 14
";

#[track_caller]
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "it installs a package with pip"]
fn the_official_client_runs_single_submissions_and_batches() {
    needs!("gcc", "g++", "javac", "python3");
    let environment = tempfile::tempdir().unwrap();
    output_of(Command::new("python3").args(["-m", "venv"]).arg(environment.path()));
    let python = || Command::new(environment.path().join("bin/python"));
    output_of(python().args(["-m", "pip", "install", "--only-binary", ":all:", CLIENT_PACKAGE]));
    on_both_databases("--languages c,cpp,java,python", |server| {
        let token = server.make_token("app", "contestant");
        // With no environment, no proxy setting can lead the client away from the server.
        let output = output_of(python().env_clear().args(["-c", SCRIPT, &server.url, &token]));
        assert_eq!(output, EXPECTED_OUTPUT);
    });
}
