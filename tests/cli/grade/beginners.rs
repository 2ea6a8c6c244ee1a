//! A class of 40 beginners in Python, C and Java, from a platform's zip to `upload.csv`.

use serde_json::Value;

use crate::support::*;

const CLASS_SIZE: usize = 40;

const TEMPERATURE: &str = "
aliases: [ex1, temp]
checker: {kind: numbers, abs: 0.01}
tests:
  - {input: 100, output: 212, sample: true}
  - {input: -40, output: -40}
  - {input: 37, output: 98.6, points: 2}
";

const PRIME: &str = "
aliases: [ex2]
checker: {kind: contains, ignore_case: true}
tests:
  - {input: 7, output: prime, forbidden: [not prime], sample: true}
  - {input: 8, output: not prime, sample: true}
  - {input: 9, output: not prime}
  - {input: 1, output: not prime}
";

const CONFIG: &str = "
problems: [{problem: temperature, points: 4}, {problem: prime, points: 16}]
submissions: download.zip
roster: roster.csv
out: out
";

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Python,
    C,
    Java,
}

/// A beginner, whose habits follow from their number.
struct Student {
    number: usize,
    language: Language,
}

impl Student {
    fn all() -> Vec<Self> {
        // Java takes the longest to compile, so it has the fewest students.
        let languages =
            [Language::Python, Language::C, Language::Python, Language::Java, Language::C];
        (1..=CLASS_SIZE).map(|number| Self { number, language: languages[number % 5] }).collect()
    }

    fn given_name(&self) -> String {
        let letter = |index: usize| char::from(b'a' + index as u8);
        format!("Zoë{}{}", letter(self.number / 26), letter(self.number % 26))
    }

    fn id(&self) -> usize {
        700 + self.number
    }

    fn is_absent(&self) -> bool {
        self.number.is_multiple_of(13)
    }

    fn is_late(&self) -> bool {
        self.number.is_multiple_of(6)
    }

    fn divides_whole_numbers(&self) -> bool {
        self.number % 7 == 3
    }

    fn takes_one_for_a_prime(&self) -> bool {
        self.number % 8 == 1
    }

    fn always_says_not_prime(&self) -> bool {
        self.number % 11 == 4
    }

    /// Returns the grade out of 10, as the test's author works it out.
    fn grade(&self) -> f64 {
        let temperature = if self.divides_whole_numbers() { 2.0 } else { 4.0 };
        let fails_a_test = self.always_says_not_prime() || self.takes_one_for_a_prime();
        let prime = if fails_a_test { 12.0 } else { 16.0 };
        let share = if self.is_late() { 0.75 } else { 1.0 };
        if self.is_absent() { 0.0 } else { (temperature + prime) * share / 2.0 }
    }

    /// Returns the name and the text of each file.
    fn files(&self) -> [(String, String); 2] {
        let extension = ["py", "c", "java"][self.language as usize];
        let (temperature, prime) = match self.number % 9 {
            0 | 1 => ("temperature.EXT", "prime.EXT"),
            2 => ("Ex1.EXT", "Ex_2.EXT"),
            3 => ("temperature.EXT.txt", "Prime.EXT.txt"),
            4 => ("Temp final (1).EXT", "my_prime_v2.EXT"),
            5 => ("Untitled.EXT", "isPrime.EXT"),
            6 => ("converter.EXT", "PRIME.EXT"),
            7 => ("hw.EXT", "Main.EXT"),
            _ => ("celsius.EXT.txt", "ex2.EXT"),
        };
        [(temperature, self.temperature()), (prime, self.prime())]
            .map(|(name, source)| (name.replace("EXT", extension), source))
    }

    fn temperature(&self) -> String {
        let prompt =
            ["Enter a temperature:", "Celsius (0-100)? ", "", "Question 1\\n> "][self.number % 4];
        let formula = match (self.divides_whole_numbers(), self.language) {
            (true, Language::Python) => "c * 9 // 5 + 32",
            (true, _) => "c * 9 / 5 + 32",
            (false, _) => "c * 9.0 / 5 + 32",
        };
        match self.language {
            Language::Python => {
                format!("c = int(input(\"{prompt}\"))\r\nprint(c, '°C is', {formula}, '°F.')\r\n")
            }
            Language::C => c_program(
                "",
                &format!(
                    "int c; printf(\"%s\", \"{prompt}\"); scanf(\"%d\", &c);
                     printf(\"That is %.2fF\", (double) ({formula}));"
                ),
            ),
            Language::Java => java_program(&format!(
                "System.out.print(\"{prompt}\"); int c = in.nextInt();
                 System.out.println(\"Fahrenheit: \" + ({formula}));"
            )),
        }
    }

    fn prime(&self) -> String {
        let smallest = match () {
            () if self.always_says_not_prime() => 1000,
            () if self.takes_one_for_a_prime() => 1,
            () => 2,
        };
        let search = format!(
            "int d = 2; while (d < n && n % d != 0) d++; int ok = n >= {smallest} && d >= n ? 1 : 0;"
        );
        match self.language {
            Language::Python => format!(
                "n = int(input('Is it prime? Number: '))\n\
                 ok = n >= {smallest} and all(n % d for d in range(2, n))\n\
                 print(n, 'is prime!' if ok else 'is NOT prime.')\n"
            ),
            Language::C => c_program(
                "",
                &format!(
                    "int n; puts(\"Enter a number\"); scanf(\"%d\", &n); {search}
                     puts(ok ? \"Prime\" : \"Not a prime number\");"
                ),
            ),
            Language::Java => java_program(&format!(
                "int n = in.nextInt(); {search}
                 System.out.println(n + (ok == 1 ? \" is a prime\" : \" is not prime\"));"
            )),
        }
    }
}

fn java_program(body: &str) -> String {
    format!(
        "package homework;\nimport java.util.Scanner;\npublic class MyProgram {{
         public static void main(String[] args) {{ Scanner in = new Scanner(System.in); {body} }} }}"
    )
}

/// What one platform's files look like.
struct Platform {
    late_rule: &'static str,
    header: &'static str,
    /// Returns a student's row, given the text of their grade.
    row: fn(&Student, &str) -> String,
    /// Returns the path in the download, given the file's position and its name.
    path: fn(&Student, usize, &str) -> String,
}

const MOODLE: Platform = Platform {
    late_rule: "late: {after: 2026-03-01 23:59, penalty: 12.5%, per: day}",
    header: "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade)\r\n",
    row: |student, grade| {
        let (status, time) = match () {
            () if student.is_absent() => ("No submission", "-"),
            () if student.is_late() => {
                ("Submitted for grading - 1 day 9 hours late", "\"Tuesday, 3 March 2026, 9:15 AM\"")
            }
            () => ("Submitted for grading", "\"Sunday, 1 March 2026, 11:59 PM\""),
        };
        let (id, name) = (student.id(), student.given_name());
        format!("Participant {id},{name} O'Student,{status},{grade},10.00,{time},-\r\n")
    },
    path: |student, _, name| {
        format!("{} O'Student_{}_assignsubmission_file/{name}", student.given_name(), student.id())
    },
};

const CANVAS: Platform = Platform {
    late_rule: "late: {penalty: 25%}\ncolumn: Lab 2",
    header: "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (51),Lab 2 (52)\r\n    Points Possible,,,,,5.00,10.00\r\n",
    row: |student, grade| {
        let (id, name) = (student.id(), student.given_name());
        format!("\"O'Student, {name}\",{id},s{id},u{id},A,4.50,{grade}\r\n")
    },
    path: |student, position, name| {
        let late = if student.is_late() { "_LATE" } else { "" };
        let (id, given) = (student.id(), student.given_name().to_lowercase());
        format!("ostudent{given}{late}_{id}_{}_{name}", id * 10 + position)
    },
};

/// Grades the class, asserts that `upload.csv` is as expected, and returns the report.
fn grade_from(dir: &TestDir, platform: &Platform) -> Value {
    let mut entries = Vec::new();
    let mut roster = platform.header.to_owned();
    let mut expected = roster.clone();
    for student in Student::all() {
        roster += &(platform.row)(&student, "");
        expected += &(platform.row)(&student, &student.grade().to_string());
        for (position, (name, source)) in student.files().iter().enumerate() {
            if !student.is_absent() {
                entries.push(format!("{}: {source}", (platform.path)(&student, position, name)));
            }
        }
    }
    dir.write_zip("download.zip", &entries);
    dir.write("roster.csv", roster);
    dir.write("grade.yaml", format!("{CONFIG}{}", platform.late_rule));
    let report = dir.ojudge("grade --config grade.yaml --json").assert_exit(0).json();
    assert_eq!(dir.read("out/upload.csv").trim_start_matches('\u{feff}'), expected);
    report
}

#[test]
fn a_class_goes_from_moodle_and_from_canvas_to_the_expected_upload() {
    needs!("python3", "gcc", "javac");
    let dir = TestDir::new();
    dir.write("temperature/problem.yaml", TEMPERATURE);
    dir.write("prime/problem.yaml", PRIME);
    for platform in [MOODLE, CANVAS] {
        let report = grade_from(&dir, &platform);
        assert_eq!(list(&report["contestants"]).len(), CLASS_SIZE);
        assert_eq!(list(&report["ungraded"]).len(), 0);
        assert_eq!(list(&report["warnings"]).len(), 0);

        dir.edit("grade.yaml", "points: 16", "points: 6");
        let report = dir.ojudge("grade --config grade.yaml --json").assert_exit(0).json();
        assert_eq!((&report["judged"], &report["tests_run"]), (&0.into(), &0.into()));
    }
}

/// Grades the class in `in` on the problem `p` twice, and returns each student's review.
fn reviews(dir: &TestDir) -> Vec<Value> {
    let grade = || {
        let report = dir.ojudge("grade p --submissions in --out out --json").assert_exit(0).json();
        let students = list(&report["contestants"]).iter();
        students.map(|student| student["results"][0]["review"].clone()).collect::<Vec<_>>()
    };
    let first = grade();
    assert_eq!(grade(), first, "the stored results must give the same reviews");
    first
}

#[test]
fn a_prompt_that_passes_or_fails_a_test_is_reviewed() {
    let dir = TestDir::with_problem(
        "checker: contains\ntests:\n- {input: 1, output: odd}\n- {input: 2, output: even}",
    );
    let parity = "read n; if [ $n = 1 ]; then echo $n is odd; else echo $n is even; fi";
    dir.write("in/ann.sh", format!("echo Number?; {parity}"));
    dir.write("in/bob.sh", format!("echo odd or even?; {parity}"));
    dir.write("in/cy.sh", "read n; echo $n is even");
    let passes = "every output of the program would pass test";
    let expected = [Value::Null, format!("{passes} 1, even that for test 2").into(), Value::Null];
    assert_eq!(reviews(&dir), expected);

    dir.edit("p/problem.yaml", "odd}", "odd, forbidden: even}");
    let found = reviews(&dir);
    assert!(text(&found[1]).contains("the program's prompt has a text that test 1 forbids"));
    assert!(found[0].is_null() && found[2].is_null());
}

#[test]
fn a_program_that_never_ends_after_a_right_output_is_reviewed() {
    for checker in ["numbers", "tokens"] {
        let dir = TestDir::with_problem(&format!(
            "checker: {checker}\nlimits: {{time: 100ms}}\ntests: [{{input: 1 2, output: 3}}]"
        ));
        dir.write("in/ann.sh", "echo 3; while :; do :; done");
        dir.write("in/bob.sh", "echo 4; while :; do :; done");
        let found = reviews(&dir);
        assert_eq!(found[0], "every output was right, but the program then did not end");
        assert!(found[1].is_null());
    }
}

#[test]
fn a_program_that_only_works_at_a_keyboard_is_reviewed() {
    needs!("python3", "javac");
    let dir = TestDir::with_problem("checker: numbers\ntests: [{input: \"1\\n2\", output: 3}]");
    dir.write("in/ann.py", "print(int(input()) + int(input()))\ninput('Press Enter')");
    dir.write("in/bob.py", "print(int(input()) - int(input()))\ninput('Press Enter')");
    let body = "System.out.println(in.nextInt() + new Scanner(System.in).nextInt());";
    dir.write("in/cy.java", java_program(body));
    let found = reviews(&dir);
    assert!(text(&found[0]).starts_with("every output was right"));
    assert!(found[1].is_null());
    assert!(text(&found[2]).contains("several Scanners"));
}

#[test]
fn an_output_that_passes_tests_with_different_answers_is_reviewed() {
    let dir = TestDir::with_problem(PRIME.replace(" forbidden: [not prime],", "").as_str());
    dir.write("in/ann.sh", "read n; if [ $n = 7 ]; then echo prime; else echo not prime; fi");
    dir.write("in/bob.sh", "echo not prime");
    for _ in 0..2 {
        let report = dir.ojudge("grade p --submissions in --out out --json").assert_exit(0).json();
        assert_eq!(column(&report["contestants"], "total"), "100 100");
        assert_null(&report["contestants"][0]["results"][0], "review");
        let review = &report["contestants"][1]["results"][0]["review"];
        assert_eq!(review, "the same output passed tests 1 and 2, whose answers differ");
    }
}
