//! Problem packages from Polygon.

use crate::support::*;

const PROBLEM_XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
  <names><name language="english" value="Sum"/></names>
  <judging input-file="" output-file="">
    <testset name="pretests"><tests/></testset>
    <testset name="tests">
      <time-limit>500</time-limit><memory-limit>67108864</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="0" points="0"/>
        <test method="generated" cmd="gen 2 2" group="1" points="30.0"/>
        <test method="generated" cmd="gen 3 3" group="1" points="0"/>
        <test method="generated" cmd="many" from-file="4" group="2" points="50"/>
        <test method="generated" cmd="many" from-file="5" group="2" points="20"/>
      </tests>
      <groups>
        <group name="1" points="30.0" points-policy="complete-group"/>
        <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group>
      </groups>
    </testset>
  </judging>
  <files><executables>
    <executable><source path="files/gen.sh" type="sh"/></executable>
    <executable><source path="files/many.sh" type="sh"/></executable>
  </executables></files>
  <assets>
    <checker type="testlib"><source path="files/check.sh"/><testset><tests/></testset></checker>
    <validators><validator><source path="files/valid.sh"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/main.sh"/></solution>
      <solution tag="wrong-answer"><source path="solutions/wrong.sh"/></solution>
      <solution tag="do-not-run"><source path="solutions/wrong.sh"/></solution>
    </solutions>
  </assets>
</problem>"#;

/// Returns a standard package, which has its generators but neither their inputs nor any answers.
/// Test N asks for the sum of N and N. The checker gives 10 points to an output that says `half`.
fn package() -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.xml", PROBLEM_XML);
    dir.write("p/solutions/main.sh", SUM_SH);
    dir.write_files("p", &[
        "tests/01: 1 1\r\n",
        "files/gen.sh: #!/bin/sh\necho $1 $2",
        "files/many.sh: #!/bin/sh\necho 4 4 > 4; echo 5 5 > 05",
        "files/check.sh: #!/bin/sh\ngrep -q half $2 && { echo points 10 >&2; exit 7; }; cmp -s $2 $3",
        "files/valid.sh: #!/bin/sh\n[ $2 = tests ] && [ $4 -le 2 ] && grep -qx '. .'",
        "solutions/wrong.sh: #!/bin/sh\necho 2",
    ]);
    dir
}

#[test]
fn missing_inputs_and_answers_are_made_in_the_cache() {
    let dir = package();
    let before = dir.snapshot("p");
    let output = dir.ojudge("verify p --json").assert_exit(0);
    let report = output.assert_prints("`pretests` is not used").json();
    assert_eq!(report["problems"][0]["time_limit_ms"], 500);
    assert_eq!(column(&report["problems"][0]["solutions"], "ok"), "true true null");
    dir.ojudge("generate p").assert_exit(0).assert_prints("in the cache");

    // A test has `reference_cpu_ms` only if the reference had to run for it.
    let report = dir.judge("a.sh", SUM_SH);
    let test = &report["tests"][1];
    assert_eq!(test["verdict"], "AC");
    assert!(test.get("reference_cpu_ms").is_none(), "the answer was not kept: {test}");
    assert_eq!(dir.snapshot("p"), before);
}

#[test]
fn cached_answers_are_dropped_when_the_main_solution_changes() {
    let dir = package();
    dir.ojudge("generate p").assert_exit(0);
    assert_verdict(&dir.judge("a.sh", SUM_SH), "AC");
    dir.edit("p/solutions/main.sh", "a + b", "a * b");
    assert_verdict(&dir.judge("a.sh", SUM_SH), "WA");
}

#[test]
fn show_reads_the_title_and_the_limits_from_problem_xml() {
    let dir = package();
    let before = dir.snapshot("p");
    dir.ojudge("show p/problem.xml")
        .assert_exit(0)
        .assert_prints("p: Sum")
        .assert_prints("500 ms, 64 MiB");
    assert_eq!(dir.snapshot("p"), before);
}

#[test]
fn groups_are_scored_by_their_policies_and_dependencies() {
    let dir = package();
    for (fault, score) in
        [("", 100), ("1) exit;;", 100), ("3) exit;;", 0), ("5) exit;;", 80), ("4) echo half;;", 60)]
    {
        let report = dir.judge("a.sh", &faulty_sum(fault));
        assert_eq!(report["score"], score, "{fault}");
        assert_eq!(report["max_score"], 100, "{fault}");
    }
}

#[test]
fn more_points_from_the_checker_than_the_test_is_worth_is_a_judge_error() {
    assert_verdict(&package().judge("a.sh", &faulty_sum("3) echo half;;")), "JE");
}

#[test]
fn points_from_the_checker_may_be_a_percentage() {
    let dir = package();
    dir.edit("p/problem.xml", "<judging", "<judging treat-points-from-checker-as-percent='true'");
    assert_eq!(dir.judge("a.sh", &faulty_sum("4) echo half;;"))["score"], 55);
}

#[test]
fn the_checker_reads_what_the_interactor_wrote() {
    let dir = package();
    dir.edit(
        "p/problem.xml",
        "<validators>",
        "<interactor><source path='files/talk.sh'/></interactor><validators>",
    );
    dir.write("p/files/talk.sh", "#!/bin/sh\ncat $1; read sum; echo got $sum > $2");
    assert_verdict(&dir.judge("a.sh", SUM_SH), "AC");
    assert_verdict(&dir.judge_sh("echo 2"), "WA");
}

#[test]
fn resources_are_built_with_the_programs_that_need_them() {
    needs!("g++");
    let dir = package();
    dir.edit("p/problem.xml", "files/check.sh\"", "check.cpp\" type=\"cpp.g++17\"");
    dir.edit("p/problem.xml", "<executables>", "<resources><file path='files/lib.h'/><file path='files/grader.cpp' for-types='cpp.*'><assets><asset name='solution'/></assets></file></resources><executables>");
    dir.write_files(
        "p",
        &[
            "files/lib.h: #define OK 0",
            "check.cpp: #include \"lib.h\"\nint main() { return OK; }",
            "files/grader.cpp: int f(); int main() { return f(); }",
        ],
    );
    assert_verdict(&dir.judge("a.cpp", "int f() { return 0; }"), "AC");
}

#[test]
fn a_mistake_in_problem_xml_is_explained() {
    for (from, to, message) in [
        ("</judging>", "", "invalid XML"),
        (">500<", ">soon<", "problem.xml:7"),
        ("gen 2 2", "gone 2 2", "no generator `gone`"),
        ("tests/%02d<", "../%02d<", "is missing"),
        ("files/check.sh", "/bin/sh", "leads outside"),
        ("dependency group=\"1\"", "dependency group=\"2\"", "circle"),
        ("<judging", "<judging run-count='2'", "need an interactor"),
        ("<names>", &"<a>".repeat(100_000), "nested"),
    ] {
        let dir = package();
        dir.edit("p/problem.xml", from, to);
        dir.ojudge("run p -- true").assert_exit(2).assert_prints(message);
    }
}

#[test]
fn a_checker_gets_the_testset_and_the_group_if_its_testlib_knows_them() {
    let checker = "#!/bin/sh\n# registerTestlibCmd getGroup()\necho given $4 $5 $6 $7 >&2; exit 1";
    for (header, interactor, expected) in [
        ("std::string getGroup();", "", "given --testset tests --group 0"),
        ("an older version", "", "given"),
        (
            "std::string getGroup();",
            "<interactor><source path='files/talk.sh'/></interactor>",
            "given --testset tests --group 0",
        ),
    ] {
        let dir = package();
        dir.edit("p/problem.xml", "<validators>", &format!("{interactor}<validators>"));
        dir.write(
            "p/files/talk.sh",
            "#!/bin/sh\n[ $# = 3 ] || exit 3; cat $1; read sum; echo $sum >$2",
        );
        dir.write("p/files/check.sh", checker);
        dir.write("p/files/testlib.h", header);
        dir.write("p/tests/01.a", "2\n");
        dir.write("a.sh", SUM_SH);
        let report = dir.ojudge("run p a.sh --samples --json").run_report();
        assert_eq!(column(&report["tests"], "message"), expected);
    }
}

#[test]
fn a_main_solution_with_a_format_that_only_windows_knows_gets_a_warning() {
    for (line, gets_warning) in
        [("# %I64d", true), ("#ifdef WIN32 %I64d", false), ("# %lld", false)]
    {
        let dir = package();
        dir.write("p/solutions/main.sh", format!("{SUM_SH}{line}"));
        let output = dir.ojudge("run p --samples -- echo 2").assert_exit(0);
        assert_eq!(
            output.stderr.contains("solutions/main.sh uses `%I64d`"),
            gets_warning,
            "{line}"
        );
    }
}

#[test]
fn an_export_names_the_statement_languages_that_it_leaves_out() {
    let dir = package();
    let statements = r#"<statements>
        <statement language="russian" path="russian/problem.tex" type="application/x-tex"/>
        <statement language="english" path="english/problem.tex" type="application/x-tex"/>
    </statements><judging "#;
    dir.edit("p/problem.xml", "<judging ", statements);
    dir.write_files("p", &["russian/problem.tex: Сложите.", "english/problem.tex: Add them."]);
    let output = dir.ojudge("export p --to icpc-legacy --out out").assert_exit(0);
    output.assert_prints("the statement in russian is left out");
    assert!(dir.read("out/problem_statement/problem.en.tex").contains("Add them."));
}
