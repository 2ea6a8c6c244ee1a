//! Polygon packages.

use crate::support::*;

const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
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

fn package() -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.xml", XML).write("p/solutions/main.sh", SUM_SH).lay_out("p", &[
        "tests/01: 1 1\r\n",
        "files/gen.sh: #!/bin/sh\necho $1 $2",
        "files/many.sh: #!/bin/sh\necho 4 4 > 4; echo 5 5 > 05",
        "files/check.sh: #!/bin/sh\ngrep -q half $2 && { echo points 10 >&2; exit 7; }; cmp -s $2 $3",
        "files/valid.sh: #!/bin/sh\n[ $2 = tests ] && [ $4 -le 2 ] && grep -qx '. .'",
        "solutions/wrong.sh: #!/bin/sh\necho 2",
    ]);
    desk
}

#[test]
fn a_standard_package_is_completed_in_the_cache() {
    let desk = package();
    let before = desk.snapshot("p");
    let report = desk.ojudge("verify p --json").exits(0).says("`pretests` is not used").json();
    assert_eq!(report["problems"][0]["time_limit_ms"], 500);
    assert_eq!(column(&report["problems"][0]["solutions"], "ok"), "true true null");
    desk.ojudge("generate p").exits(0).says("in the cache");
    desk.ojudge("show p/problem.xml").exits(0).says("p: Sum").says("500 ms, 64 MiB");
    assert!(
        desk.judge("a.sh", SUM_SH)["tests"][1]["reference_cpu_ms"].is_null(),
        "answers are kept"
    );
    assert_eq!(desk.snapshot("p"), before);
    desk.edit("p/solutions/main.sh", "a + b", "a * b");
    assert_verdict(&desk.judge("a.sh", SUM_SH), "WA");
}

#[test]
fn groups_have_policies_and_dependencies() {
    let desk = package();
    for (fault, score) in
        [("", 100), ("1) exit;;", 100), ("3) exit;;", 0), ("5) exit;;", 80), ("4) echo half;;", 60)]
    {
        let report = desk.judge("a.sh", &sum_but(fault));
        assert_eq!([&report["score"], &report["max_score"]], [score, 100], "{fault}");
    }
    assert_verdict(&desk.judge("a.sh", &sum_but("3) echo half;;")), "JE");
    desk.edit("p/problem.xml", "<judging", "<judging treat-points-from-checker-as-percent='true'");
    assert_eq!(desk.judge("a.sh", &sum_but("4) echo half;;"))["score"], 55);
}

#[test]
fn the_checker_reads_what_the_interactor_wrote() {
    let desk = package();
    desk.edit(
        "p/problem.xml",
        "<validators>",
        "<interactor><source path='files/talk.sh'/></interactor><validators>",
    );
    desk.write("p/files/talk.sh", "#!/bin/sh\ncat $1; read sum; echo got $sum > $2");
    assert_verdict(&desk.judge("a.sh", SUM_SH), "AC");
    assert_verdict(&desk.judge_sh("echo 2"), "WA");
}

#[test]
fn resources_reach_the_programs_that_need_them() {
    needs!("g++");
    let desk = package();
    desk.edit("p/problem.xml", "files/check.sh\"", "check.cpp\" type=\"cpp.g++17\"");
    desk.edit("p/problem.xml", "<executables>", "<resources><file path='files/lib.h'/><file path='files/grader.cpp' for-types='cpp.*'><assets><asset name='solution'/></assets></file></resources><executables>");
    desk.lay_out(
        "p",
        &[
            "files/lib.h: #define OK 0",
            "check.cpp: #include \"lib.h\"\nint main() { return OK; }",
            "files/grader.cpp: int f(); int main() { return f(); }",
        ],
    );
    assert_verdict(&desk.judge("a.cpp", "int f() { return 0; }"), "AC");
}

#[test]
fn a_broken_package_points_at_the_line() {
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
        let desk = package();
        desk.edit("p/problem.xml", from, to);
        desk.ojudge("run p -- true").exits(2).says(message);
    }
}
