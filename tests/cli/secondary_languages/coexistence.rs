//! These languages take nothing away from users' own definitions, from scripts, or from programs in
//! other languages.

use crate::support::*;

const WITH_SAMPLE: &str = "tests: [{input: 1 2, output: 3, sample: true}]";
const WITHOUT_TOOLCHAINS: &str = "languages:
  php: {tools: [no-such-php]}
  ruby: {tools: [no-such-ruby]}
  typescript: {tools: [no-such-tsc]}";

#[test]
fn a_users_own_definition_inherits_nothing_and_keeps_its_extensions() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let as_shell = r#"tools: [sh], run: ["{tool}", "{build}/{main}"]"#;
    dir.write_languages_yaml(&format!(
        "languages:
          pascal: {{extensions: [pas], {as_shell}}}
          cs: {{extensions: [cs], {as_shell}}}
          rb: {{name: Ruby, extensions: [rb], {as_shell}}}"
    ));
    for (name, id) in [("a.pas", "pascal"), ("a.cs", "cs"), ("a.rb", "rb")] {
        dir.write(name, "#!/usr/bin/no-such-command\necho 3");
        dir.ojudge(&format!("run p {name}")).assert_exit(0).assert_prints(&format!("({id};"));
    }
    dir.ojudge("run p a.rb --language ruby").assert_exit(0);
}

#[test]
fn a_single_key_can_be_changed() {
    needs!("ruby");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_languages_yaml("languages: {ruby: {environment: {SUM: '3'}}}");
    assert_verdict(&dir.judge("a.rb", "puts ENV['SUM']"), "AC");
}

#[test]
fn a_main_pattern_must_be_a_regular_expression() {
    let dir = TestDir::with_problem(SUM_PROBLEM);
    dir.write_languages_yaml("languages: {haskell: {main_pattern: '('}}");
    dir.write("a.hs", "");
    dir.ojudge("run p a.hs").assert_exit(2).assert_prints("main_pattern");
}

#[test]
fn a_shebang_line_keeps_what_a_script_may_do() {
    needs!("ruby");
    let dir = TestDir::with_problem(SUM_PROBLEM);
    let deep_and_with_a_child =
        "#!/usr/bin/env ruby\ndef f(n) = n.zero? ? `echo 3` : f(n - 1)\nputs f(100_000)";
    assert_verdict(&dir.judge("a.rb", deep_and_with_a_child), "AC");
    assert_verdict(&dir.judge("b.rb", "#!/usr/bin/ruby -n\nputs $_.split.sum(&:to_i)"), "AC");
    assert_verdict(&dir.judge("a.ts", "#!/bin/sh\necho 3"), "AC");
}

#[test]
fn a_program_in_another_language_comes_first_whatever_the_names() {
    needs!("python3");
    let dir = TestDir::with_problem(WITH_SAMPLE);
    dir.write_languages_yaml(WITHOUT_TOOLCHAINS);
    dir.write_files("s", &["main.rb: puts 3", "index.php: 3", "deep/work.py: input(); print(4)"]);
    for number in 0..250 {
        dir.write(&format!("s/{number}.ts"), "let a;");
    }
    assert_verdict(&dir.ojudge("run p s --json").run_report(), "WA");
}

#[test]
fn a_failing_helper_is_not_judged_in_place_of_the_problems_file_that_lacks_a_toolchain() {
    let dir = TestDir::with_problem(WITH_SAMPLE);
    dir.write_languages_yaml(WITHOUT_TOOLCHAINS);
    dir.write_files("s", &["p.rb: puts 3", "generate.sh: echo 1 2"]);
    dir.ojudge("run p s").assert_exit(3).assert_prints("no-such-ruby");
    dir.write("s/generate.sh", "echo 3");
    dir.ojudge("run p s").assert_exit(0);
}

#[test]
fn work_that_lacks_a_toolchain_is_listed_for_review() {
    let dir = TestDir::with_problem(WITH_SAMPLE);
    dir.write("q/problem.yaml", WITH_SAMPLE);
    dir.write_languages_yaml(WITHOUT_TOOLCHAINS);
    dir.write_files("in/ann", &["p.sh: echo 3", "q/work.rb: puts 3"]);
    dir.write_files("in/bob", &["p.sh: echo 4", "q.sh: echo 3", "better.php: 3"]);
    dir.write_files("in/cy", &["p.sh: echo 3", "p.ts: let a;", "q.sh: echo 4"]);
    dir.ojudge("grade p q --submissions in --out out")
        .assert_exit(0)
        .assert_prints("2 results to review")
        .assert_prints("ann, q: ann/q/work.rb was not tried, as Ruby is not installed")
        .assert_prints("bob, p: bob/better.php was not tried, as PHP is not installed")
        .assert_prints("ann/q/work.rb: Ruby is not installed");
}

#[test]
fn a_secondary_language_wins_by_passing_more_samples() {
    needs!("python3", "ruby");
    let dir = TestDir::with_problem(WITH_SAMPLE);
    dir.write_files("s", &["work.rb: gets; puts 3", "main.py: input(); print(4)"]);
    dir.ojudge("run p s").assert_exit(0).assert_prints("work.rb");

    dir.write("s/main.py", "input(); print(3)");
    let report = dir.ojudge("run p s --json").run_report();
    assert_eq!(report["language"], "python");
    assert!(list(&report["warnings"]).is_empty(), "{report:#}");
}

#[test]
fn a_stray_file_in_a_language_that_is_not_installed_is_no_judge_error() {
    let dir = TestDir::with_problem(WITH_SAMPLE);
    dir.write_languages_yaml(WITHOUT_TOOLCHAINS);
    dir.write_files(
        "in",
        &["ann/p.sh: echo 3", "ann/p.ts: let a;", "bob/index.php: 3", "collect.rb: puts 3"],
    );
    dir.ojudge("grade p --submissions in --out out")
        .assert_exit(0)
        .assert_prints("PHP is not installed");
    let before = dir.gradebook();
    assert!(before[1].starts_with("ann,100,AC"), "{before:?}");
    assert!(before.iter().all(|row| !row.contains("collect")), "{before:?}");

    dir.write("in/cy/p.rb", "puts 3");
    dir.ojudge("grade p --submissions in --out out").assert_exit(3).assert_prints("no-such-ruby");
}

#[test]
fn a_packages_solution_that_does_not_compile_here_is_skipped() {
    needs!("mcs");
    let dir = TestDir::with_problem("name: Sum");
    dir.write_icpc_tests(&["secret/1 1 2"]);
    dir.write("p/.timelimit", "5");
    dir.write_files(
        "p/submissions/accepted",
        &[
            "a.sh: #!/bin/sh\necho 3",
            "newer.cs: System.Console.WriteLine(3);",
            "a.d.ts: declare const a: number;",
        ],
    );
    dir.ojudge("verify p").assert_exit(0).assert_prints("does not compile it: newer.cs(1,");
}
