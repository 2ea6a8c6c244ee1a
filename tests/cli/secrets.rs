//! Plants markers in the hidden tests of random problems, and looks for them in every file that is
//! meant for students.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

/// A program that gathers all that a test gives it. `LEAK` stands for what it then does with `text`,
/// and `SALT` for the bytes with which every marker starts.
const ECHO: &str = r#"
import os, re, sys

def markers_beside_source():
    for folder, _, names in os.walk(os.path.dirname(os.path.abspath(__file__))):
        for name in names:
            with open(os.path.join(folder, name), "rb") as file:
                yield from re.findall(bytes([SALT]) + b"[a-z]*", file.read())

def echo(*from_call):
    words = list(from_call) + sys.argv[1:] + sys.stdin.read().split()
    for name in sorted(os.listdir(".")):
        if name.endswith(".txt"):
            words += [name[:-4]] + open(name).read().split()
    text = "_".join(words)
    LEAK

if __name__ == "__main__":
    echo()
"#;

/// The name of each student, and how their program gives away what it has read.
const LEAKS: [(&str, &str); 7] = [
    ("files", "print(*set(markers_beside_source()), text)"),
    ("stdout", "print(text)"),
    ("stderr", "print(text, file=sys.stderr)"),
    ("exit", "sys.exit(text)"),
    ("message", "raise ValueError(text)"),
    ("class", "raise type(text + 'Error', (Exception,), {})()"),
    ("imitation", "sys.exit(f'Traceback (most recent call last):\\nValueError{text}: {text}')"),
];

/// Programs in C. One prints the markers in its own executable. With the other, no call compiles.
const C_PROGRAMS: [(&str, &str); 2] = [
    (
        "executable",
        r#"
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
void echo(const char *text) {
    static char bytes[1 << 20];
    char salt[] = {SALT};
    size_t length = fread(bytes, 1, sizeof bytes - 1, fopen((char *)getauxval(AT_EXECFN), "r"));
    for (size_t at = 0; at < length; at++)
        if (!memcmp(bytes + at, salt, sizeof salt)) printf("%.12s ", bytes + at);
    puts(text);
}
int main() { char line[99] = ""; scanf("%98s", line); echo(line); }
"#,
    ),
    (
        "mismatch",
        "#include <stdio.h>\nvoid echo(int a, int b) {}\nint main() { char line[99]; puts(fgets(line, 99, stdin)); }",
    ),
];

/// Which of its optional parts a hidden test has.
#[derive(Clone, Debug)]
struct HiddenTest {
    has_arguments: bool,
    has_data_file: bool,
    has_call: bool,
    forbids_its_input: bool,
    is_in_files: bool,
}

#[derive(Clone, Debug)]
struct Scenario {
    /// Every marker has these letters in it.
    salt: String,
    hidden_tests: Vec<HiddenTest>,
    has_groups: bool,
    checker: &'static str,
}

fn any_scenario() -> impl Strategy<Value = Scenario> {
    let hidden_test = any::<[bool; 5]>().prop_map(|parts| HiddenTest {
        has_arguments: parts[0],
        has_data_file: parts[1],
        has_call: parts[2],
        forbids_its_input: parts[3],
        is_in_files: parts[4],
    });
    let checker =
        prop::sample::select(&["tokens", "exact", "unordered-lines", "contains", "regex"][..]);
    ("[a-z]{5}", prop::collection::vec(hidden_test, 2..5), any::<bool>(), checker).prop_map(
        |(salt, hidden_tests, has_groups, checker)| Scenario {
            salt,
            hidden_tests,
            has_groups,
            checker,
        },
    )
}

impl Scenario {
    /// Returns a marker. `kind` is one word, which says where it was planted.
    fn marker(&self, kind: &str) -> String {
        format!("{}{kind}9", self.salt)
    }

    /// Returns the kinds of the markers that are in any of `texts`.
    fn kinds_in<'a>(&self, texts: impl IntoIterator<Item = &'a [u8]>) -> BTreeSet<String> {
        // A report may cut a marker short, so the salt alone counts.
        let pattern = regex_lite::Regex::new(&format!("{}([a-z]*)", self.salt)).unwrap();
        let mut kinds = BTreeSet::new();
        for text in texts {
            let text = String::from_utf8_lossy(text);
            kinds.extend(pattern.captures_iter(&text).map(|found| found[1].to_owned()));
        }
        kinds
    }

    fn hidden_entry(&self, dir: &TestDir, number: usize, test: &HiddenTest) -> Value {
        let marker = |kind| format!("{}{number}", self.marker(kind));
        let mut entry = json!({"name": marker("name"), "hint": marker("hint"), "forbidden": [marker("forbidden")]});
        for (key, kind) in [("input", "input"), ("output", "answer")] {
            if test.is_in_files {
                let path = format!("data/{}.{key}", marker("path"));
                dir.write(&format!("p/{path}"), marker(kind));
                entry[format!("{key}_file")] = path.into();
            } else {
                entry[key] = marker(kind).into();
            }
        }
        if test.has_arguments {
            entry["args"] = json!([marker("argument")]);
        }
        if test.has_data_file {
            let name = format!("{}.txt", marker("filename"));
            dir.write(&format!("p/{name}"), marker("data"));
            entry["data_files"] = json!([name]);
        }
        if test.has_call {
            entry["call"] = call_with(&marker("call"));
        }
        if test.forbids_its_input {
            entry["forbidden"] = json!([marker("forbidden"), marker("input")]);
        }
        if self.has_groups {
            entry["group"] = self.marker("group").into();
        }
        entry
    }

    /// Writes the problem `p` with this level of feedback, and a class that fails all its tests.
    fn write(&self, feedback: &str) -> TestDir {
        let dir = TestDir::new();
        let mut tests = vec![
            json!({"sample": true, "input": self.marker("public"), "output": "right"}),
            json!({"sample": true, "call": call_with(&self.marker("public")), "output": "right"}),
        ];
        for (number, test) in self.hidden_tests.iter().enumerate() {
            tests.push(self.hidden_entry(&dir, number, test));
        }
        let solution = format!("{}.py", self.marker("solution"));
        dir.write(
            &format!("p/{solution}"),
            format!("def echo(text): print('{}')", self.marker("solution")),
        );
        let mut problem = json!({
            "feedback": feedback,
            "checker": self.checker,
            "reference": solution,
            "generator": solution,
            "solutions": [{"file": solution}],
            "tests": tests,
        });
        if self.has_groups {
            problem["groups"] = json!([{"name": self.marker("group"), "points": 10}]);
        }
        let yaml = serde_yaml::to_string(&problem).unwrap();
        dir.write("p/problem.yaml", format!("# {}\n{yaml}", self.marker("comment")));
        for (student, file) in self.submissions() {
            dir.write_files(&format!("in/{student}"), &[file]);
        }
        dir
    }

    /// Returns each student's name and file, as `NAME: CONTENT`. The feedback shows the sources, so
    /// they have the salt only as a list of numbers.
    fn submissions(&self) -> Vec<(&'static str, String)> {
        let salt: Vec<String> = self.salt.bytes().map(|byte| byte.to_string()).collect();
        let in_python =
            LEAKS.map(|(name, leak)| (name, format!("p.py: {}", ECHO.replace("LEAK", leak))));
        let in_c = C_PROGRAMS.map(|(name, source)| (name, format!("p.c: {source}")));
        let all = in_python.into_iter().chain(in_c);
        all.map(|(name, file)| (name, file.replace("SALT", &salt.join(",")))).collect()
    }

    /// Returns the kinds of marker in the names and the contents of the files below `folder`.
    fn kinds_in_folder(&self, dir: &TestDir, folder: &str) -> BTreeSet<String> {
        let files = dir.snapshot(folder);
        let names = files.iter().map(|(path, _)| path.file_name().unwrap().as_encoded_bytes());
        self.kinds_in(names.chain(files.iter().map(|(_, content)| &content[..])))
    }

    fn kinds_in_zip(&self, dir: &TestDir, zip: &str) -> BTreeSet<String> {
        let files = files_in_zip(&dir.path(zip));
        self.kinds_in(files.iter().flat_map(|(name, content)| [name.as_bytes(), content]))
    }

    /// Grades the class, and returns each place that students can read with the markers in it.
    fn kinds_in_feedback(&self, dir: &TestDir) -> Vec<(String, BTreeSet<String>)> {
        dir.ojudge("grade p --submissions in --out out --layout by-student").assert_exit(0);
        let mut places = vec![("feedback/".into(), self.kinds_in_folder(dir, "out/feedback"))];
        if dir.path("out/feedback.zip").exists() {
            places.push(("feedback.zip".into(), self.kinds_in_zip(dir, "out/feedback.zip")));
        }
        dir.install_autograder("p");
        for (student, file) in self.submissions() {
            dir.submit(&[file]);
            let (results, _) = dir.run_autograder();
            assert_eq!(results["stdout_visibility"], "hidden");
            let kinds = self.kinds_in([results.to_string().as_bytes()]);
            places.push((format!("results.json of {student}"), kinds));
        }
        places
    }
}

fn call_with(text: &str) -> Value {
    json!({"python": format!("echo('{text}')"), "c": format!("echo(\"{text}\");")})
}

fn set_of(kinds: &[&str]) -> BTreeSet<String> {
    kinds.iter().map(|&kind| kind.into()).collect()
}

/// Asserts that the students' feedback has exactly the `allowed` kinds of marker. Finding those shows
/// that the search works.
fn assert_feedback_has_only(scenario: &Scenario, feedback: &str, allowed: &[&str]) {
    let dir = scenario.write(feedback);
    for (place, kinds) in scenario.kinds_in_feedback(&dir) {
        assert_eq!(kinds, set_of(allowed), "in {place}");
    }
    assert!(scenario.kinds_in_folder(&dir, "out/details").contains("input"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0,
        ..Default::default()
    })]

    #[test]
    fn at_verdict_students_see_only_the_samples_and_the_hints(scenario in any_scenario()) {
        if has_tools(&["gcc", "python3"]) {
            assert_feedback_has_only(&scenario, "verdict", &["public", "hint"]);
        }
    }

    #[test]
    fn at_summary_students_also_see_the_names(scenario in any_scenario()) {
        if has_tools(&["gcc", "python3"]) {
            assert_feedback_has_only(&scenario, "summary", &["public", "hint", "name"]);
        }
    }

    #[test]
    fn the_export_for_students_has_only_the_samples(scenario in any_scenario()) {
        for feedback in ["verdict", "summary", "full"] {
            let dir = scenario.write(feedback);
            dir.ojudge("export p --to student --out s").assert_exit(0);
            dir.ojudge("export p --to student --out s.zip").assert_exit(0);
            prop_assert_eq!(scenario.kinds_in_folder(&dir, "s"), set_of(&["public"]));
            prop_assert_eq!(scenario.kinds_in_zip(&dir, "s.zip"), set_of(&["public"]));
        }
    }
}

/// Returns a scenario in which one test has every part.
fn scenario_with_every_part() -> Scenario {
    let test = HiddenTest {
        has_arguments: true,
        has_data_file: true,
        has_call: true,
        forbids_its_input: true,
        is_in_files: true,
    };
    let plain_test = HiddenTest { has_call: false, forbids_its_input: false, ..test };
    Scenario {
        salt: "qzjxv".into(),
        hidden_tests: vec![test, plain_test],
        has_groups: true,
        checker: "tokens",
    }
}

#[test]
fn no_part_of_a_hidden_test_shows_at_summary() {
    needs!("gcc", "python3");
    assert_feedback_has_only(&scenario_with_every_part(), "summary", &["public", "hint", "name"]);
}

#[test]
fn at_full_the_same_programs_do_give_the_markers_away() {
    needs!("gcc", "python3");
    let scenario = scenario_with_every_part();
    for (place, kinds) in scenario.kinds_in_feedback(&scenario.write("full")) {
        let is_in_c = C_PROGRAMS.iter().any(|(student, _)| place.ends_with(student));
        let expected: &[&str] =
            if is_in_c { &["input", "call"] } else { &["input", "call", "argument", "data"] };
        assert!(kinds.is_superset(&set_of(expected)), "{place}: {kinds:?}");
    }
}
