//! Programs as contestants and setters write them.

use crate::support::*;

/// Asserts that each source is accepted as a solution of the sum problem.
#[track_caller]
fn assert_accepted(sources: &[(&str, &str)]) {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    for (name, source) in sources {
        assert_verdict(&dir.judge(name, source), "AC");
    }
}

#[test]
fn a_syntax_error_is_a_compile_error_in_the_users_own_file() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    for (tool, name, source) in [
        ("mcs", "mine.cs", "class A { static void Main() { ( } }"),
        ("ghc", "mine.hs", "main = ("),
        ("fpc", "mine.pas", "begin writeln( end."),
        ("php", "mine.php", "<?php echo (;"),
        ("ruby", "mine.rb", "puts((3)"),
        ("tsc", "mine.ts", "console.log((3);"),
    ] {
        if has_tools(&[tool]) {
            dir.write(name, source);
            let output = dir.ojudge(&format!("run p {name}")).assert_exit(1).assert_prints("CE");
            assert!(output.stdout.matches(name).count() > 1, "{}", output.stdout);
        }
    }
}

/// Each source has a byte order mark and Windows line ends. Each folder also has a helper whose
/// name comes first in alphabetical order.
#[test]
fn a_folder_from_windows_is_built_from_its_main_file() {
    let folders: [(&str, &[&str]); 6] = [
        (
            "mcs",
            &[
                "Adder.cs: static class Adder {\npublic static int Add(int a, int b) => a + b; }",
                "obj/Generated.cs: global using System;",
                "my app.cs: class App {\nstatic void Main() { System.Console.WriteLine(Adder.Add(1, 2)); } }",
            ],
        ),
        (
            "ghc",
            &[
                "Adder.hs: module Adder where\nadd :: Int -> Int -> Int\nadd = (+)",
                "my app.hs: module Main (main) where\nimport Adder\nmain = print (add 1 2)",
            ],
        ),
        (
            "fpc",
            &[
                "adder.pas: (* a program *) unit Adder;\ninterface\nconst Sum = 3;\nimplementation\nend.",
                "my app.pas: { uses a unit }\nuses Adder;\nbegin writeln(Sum) end.",
            ],
        ),
        (
            "php",
            &[
                "adder.php: <?php\nfunction add($a, $b) { return $a + $b; }",
                "my app.php: <?php\nrequire __DIR__ . '/adder.php';\necho add(1, 2);",
            ],
        ),
        (
            "ruby",
            &[
                "adder.rb: def add(a, b)\na + b\nend",
                "my app.rb: require_relative 'adder'\nputs add(1, 2)",
            ],
        ),
        (
            "tsc",
            &[
                "a.d.ts: declare const unused: number;",
                "adder.ts: export const add = (a: number, b: number) =>\na + b;",
                "my app.ts: import { add } from './adder';\nconsole.log(add(1, 2));",
            ],
        ),
    ];
    for (tool, files) in folders {
        if !has_tools(&[tool]) {
            continue;
        }
        let dir = TestDir::with_problem(SUM_PROBLEM);
        let from_windows = |file: &&str| file.replacen(": ", ": \u{feff}", 1).replace('\n', "\r\n");
        dir.write_files("s", &files.iter().map(from_windows).collect::<Vec<_>>());
        assert_verdict(&dir.ojudge("run p s --json").run_report(), "AC");
    }
}

#[test]
fn pascal_may_be_in_any_of_its_dialects() {
    needs!("fpc");
    let turbo = "var s: string; begin s := 'abcd'; s[0] := #3; writeln(length(s)) end.";
    let objfpc = "generic function Add<T>(a, b: T): T; begin Result := a + b end;
        begin writeln(specialize Add<integer>(1, 2)) end.";
    let delphi =
        "{$APPTYPE CONSOLE} uses Math; var n: integer; begin n := 100000; writeln(Min(n, 3)) end.";
    assert_accepted(&[("turbo.pas", turbo), ("objfpc.pp", objfpc), ("math.dpr", delphi)]);
}

#[test]
fn typescript_may_declare_what_it_uses_of_node() {
    needs!("tsc");
    let source = "/// <reference types=\"node\" />
        declare const require: (name: string) => any;
        const process = require('process');
        interface Array<T> { last(): T }
        Array.prototype.last = function () { return this[this.length - 1]; };
        process.stdout.write(`${[3].last()}`);";
    assert_accepted(&[("a.ts", source)]);
}

#[test]
fn typescript_may_await_at_the_top_and_has_its_types_checked() {
    needs!("tsc");
    let source = "import { createInterface } from 'node:readline';
        for await (const line of createInterface({ input: process.stdin })) {
            console.log(line.split(' ').map(Number).reduce((a, b) => a + b));
        }";
    assert_accepted(&[("a.ts", source)]);
    let dir = TestDir::with_problem(SUM_PROBLEM);
    assert_verdict(&dir.judge("a.ts", "const n: number = '3'; console.log(n);"), "CE");
}

/// Each checker reads the contestant's output. It rejects the word `reject`, crashes on `crash`, and
/// on `thread` crashes in a second thread if the language has threads.
const CHECKERS: [(&str, &str, &str); 6] = [
    (
        "mcs",
        "c.cs",
        r#"class C { static int Main(string[] files) {
            string word = System.IO.File.ReadAllText(files[1]).Trim();
            if (word == "crash") throw new System.Exception();
            var thread = new System.Threading.Thread(() => { if (word == "thread") throw new System.Exception(); });
            thread.Start(); thread.Join();
            return word == "reject" ? 1 : 0;
        } }"#,
    ),
    (
        "ghc",
        "c.hs",
        r#"import Control.Concurrent
import System.Environment
import System.Exit
main = do
  [word] <- getArgs >>= fmap words . readFile . (!! 1)
  case word of
    "reject" -> exitWith (ExitFailure 1)
    "crash" -> error "crash"
    "thread" -> forkIO (error "crash") >> myThreadId >> mapM_ (const yield) [1 .. 100]
    _ -> return ()"#,
    ),
    (
        "fpc",
        "c.pas",
        "var f: Text; w: string;
        begin
          Assign(f, ParamStr(2)); Reset(f); ReadLn(f, w); Close(f);
          if w = 'reject' then Halt(1);
          if w <> 'accept' then begin Assign(f, 'missing'); Reset(f) end;
        end.",
    ),
    (
        "php",
        "c.php",
        "<?php $word = trim(file_get_contents($argv[2]));
        if ($word == 'reject') exit(1);
        if ($word != 'accept') throw new Exception();",
    ),
    (
        "ruby",
        "c.rb",
        "case File.read(ARGV[1]).strip
        when 'reject' then abort 'wrong'
        when 'crash' then raise 'crash'
        when 'thread'
          thread = Thread.new { raise 'crash' }
          Thread.pass while thread.alive?
        end",
    ),
    (
        "tsc",
        "c.ts",
        "const word = require('fs').readFileSync(process.argv[3], 'utf8').trim();
        if (word === 'reject') process.exit(1);
        if (word === 'crash') throw new Error();
        if (word === 'thread') new (require('worker_threads').Worker)('throw 1', { eval: true });",
    ),
];

#[test]
fn a_crash_of_a_checker_is_told_from_a_rejection() {
    let tests = ["accept", "reject", "crash", "thread"];
    for (tool, name, source) in CHECKERS {
        if !has_tools(&[tool]) {
            continue;
        }
        let checker = format!("checker: {{program: {name}, protocol: testlib}}");
        let dir = TestDir::with_problem(&format!("{SUM_PROBLEM}\n{checker}"));
        dir.write(&format!("p/{name}"), source);
        for (word, verdict) in tests.into_iter().zip(["AC", "WA", "JE", "JE"]) {
            let report = dir.ojudge(&format!("run p --json -- echo {word}")).run_report();
            assert_eq!(report["verdict"], verdict, "{name}: {word}: {report:#}");
        }
    }
}

#[test]
fn newer_csharp_and_the_error_numbers_of_pascal_are_explained() {
    needs!("mcs", "fpc");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write("a.cs", "int sum = 3;\nSystem.Console.WriteLine(sum);");
    dir.ojudge("run p a.cs").assert_exit(1).assert_prints("mcs only knows C# 7");
    dir.write("a.pas", "var a: integer; begin read(a); writeln(a div (a - a * a)) end.");
    dir.ojudge("run p a.pas").assert_exit(1).assert_prints("that is a division by zero");
}
