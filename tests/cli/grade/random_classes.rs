//! Builds random classes in every layout, and checks that `grade` finds what was put in.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;

use super::classes::{EMPTY_MAIN, sum_and_maze};
use crate::support::*;

const NAMES: [&str; 12] = [
    "Ann Lee",
    "ann_lee",
    "bo_lee",
    "team_1",
    "team_12",
    "O'Neil [x]",
    "王\u{3000}小明",
    "دانش\u{200c}جو",
    "Zoë - Jo",
    "j.r.smith",
    "20260017",
    "=cmd",
];
const PROBLEMS: [&str; 2] = ["sum", "maze"];
const PATTERN: &str = "{student}@try{attempt}@*";
const LAYOUTS: [&str; 9] = [
    "moodle",
    "canvas",
    "blackboard",
    "brightspace",
    "vpl",
    "gradescope",
    "by-student",
    "by-problem",
    PATTERN,
];
/// The times of the attempts, in order. As text, Brightspace's are in another order.
const TIMES: [(&str, &str); 3] = [
    ("2026-03-09-00-05-00", "Mar 9, 2026 1205 AM"),
    ("2026-03-09-21-15-00", "Mar 9, 2026 915 PM"),
    ("2026-04-10-10-05-00", "Apr 10, 2026 1005 AM"),
];

#[derive(Clone, Debug)]
struct Work {
    problems: Vec<&'static str>,
    attempts: usize,
    has_helper: bool,
    is_zipped: bool,
}

fn work() -> impl Strategy<Value = Work> {
    (subsequence(&PROBLEMS, 1..=2), 1..=TIMES.len(), any::<bool>(), any::<bool>()).prop_map(
        |(problems, attempts, has_helper, is_zipped)| Work {
            problems,
            attempts,
            has_helper,
            is_zipped,
        },
    )
}

/// A download that is being built.
struct Download {
    layout: &'static str,
    /// The content of each file. A path with `.zip/` in it is inside a zip.
    files: BTreeMap<String, String>,
    upload_count: usize,
}

impl Download {
    /// Returns the start of the path of a student's next upload.
    fn prefix(&mut self, name: &str, id: usize, attempt: usize, problem: &str) -> String {
        let (time, local_time) = TIMES[attempt];
        self.upload_count += 1;
        match self.layout {
            "moodle" if id.is_multiple_of(2) => format!("{name}_{id}_assignsubmission_file/"),
            "moodle" => format!("{name}_{id}_assignsubmission_file_"),
            "canvas" => {
                let late = if id.is_multiple_of(3) { "_LATE" } else { "" };
                format!("{name}{late}_{id}_{}_", 99_000 + self.upload_count)
            }
            "blackboard" => format!("Lab_1_{name}_attempt_{time}_"),
            "brightspace" if id.is_multiple_of(2) => format!("{id}-77 - {name} - {local_time}/"),
            "brightspace" => format!("{id}-77 - {name} - {local_time} - "),
            "vpl" => format!("{name} {id} u{id}/{time}/"),
            "gradescope" => format!("export/submission_{id}/"),
            "by-student" => format!("{name}/"),
            "by-problem" => format!("{problem}/{name}/"),
            _ => format!("{name}@try{}@", 9 + attempt),
        }
    }

    /// Adds the files that the platform itself writes for an attempt.
    fn add_extras(&mut self, name: &str, id: usize, attempt: usize) {
        let (time, _) = TIMES[attempt];
        let extras = match self.layout {
            "moodle" => vec![format!("{name}_{id}_assignsubmission_onlinetext/onlinetext.html")],
            "blackboard" => vec![format!("Lab_1_{name}_attempt_{time}.txt")],
            "brightspace" => vec!["index.html".into()],
            "vpl" => vec![format!("{name} {id} u{id}/{time}.ceg/grade.txt"), "Report.txt".into()],
            "gradescope" => vec!["export/submission_metadata.yml".into()],
            _ => vec!["grades.csv".into()],
        };
        for path in extras {
            *self.files.entry(path).or_default() += &match self.layout {
                "gradescope" => format!(
                    "submission_{id}:\n  :submitters:\n  - :name: \"{name}\"\n    :sid: '{id}'\n"
                ),
                _ => format!("Name: Student ({name})\n"),
            };
        }
    }

    /// Adds a student, and returns the path of the file to grade for each problem.
    fn add_student(&mut self, name: &str, id: usize, work: &Work) -> Vec<Option<String>> {
        let keeps_attempts = ["blackboard", "brightspace", "vpl", PATTERN].contains(&self.layout);
        let mut latest = BTreeMap::new();
        for attempt in 0..if keeps_attempts { work.attempts } else { 1 } {
            self.add_extras(name, id, attempt);
            for &problem in &work.problems {
                let include = if work.has_helper { "#include \"util.h\"\n" } else { "" };
                let mut sources = vec![(format!("{problem}.c"), format!("{include}{EMPTY_MAIN}"))];
                let shares_helper = self.layout == "canvas" && !work.is_zipped;
                if work.has_helper && !(shares_helper && problem != work.problems[0]) {
                    sources.push(("util.h".into(), String::new()));
                }
                let zip = format!("{}my_{problem}.zip/", self.prefix(name, id, attempt, problem));
                for (file, source) in sources {
                    let own_prefix = self.prefix(name, id, attempt, problem);
                    let path = format!("{}{file}", if work.is_zipped { &zip } else { &own_prefix });
                    latest.insert(file, path.clone());
                    self.files.insert(path, source);
                }
            }
        }
        PROBLEMS.iter().map(|problem| latest.remove(&format!("{problem}.c"))).collect()
    }

    fn write(&self, dir: &TestDir) {
        let mut zips: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (path, content) in &self.files {
            match path.split_once(".zip/") {
                Some((zip, name)) => {
                    zips.entry(zip).or_default().push(format!("{name}: {content}"))
                }
                None => dir.write(&format!("in/{path}"), content),
            }
        }
        for (zip, entries) in zips {
            dir.write_zip(&format!("in/{zip}.zip"), &entries);
        }
    }
}

fn assert_class_is_found(layout: &'static str, class: &[(&str, Work)], names_layout: bool) {
    let mut download = Download { layout, files: BTreeMap::new(), upload_count: 0 };
    let mut expected = BTreeMap::new();
    for (index, (name, work)) in class.iter().enumerate() {
        expected.insert(name.to_string(), download.add_student(name, 5501 + index, work));
    }
    let dir = sum_and_maze();
    download.write(&dir);
    let flag = if names_layout || layout == PATTERN { layout } else { "auto" };
    let arguments = format!("grade sum maze --submissions in --layout '{flag}' --dry-run --json");
    let report = dir.ojudge(&arguments).assert_exit(0).json();
    assert_eq!(report["layouts"], serde_json::json!([layout]));

    let mut found = BTreeMap::new();
    for contestant in list(&report["contestants"]) {
        let name = text(&contestant["contestant"]);
        let mut files = Vec::new();
        for result in list(&contestant["results"]) {
            assert!(result["review"].is_null(), "{layout}: {result}");
            files.push(result["file"].as_str().map(String::from));
            if let Some((_, work)) = class.iter().find(|(own, _)| *own == name)
                && !result["file"].is_null()
            {
                let has_helper = result["with"].to_string().contains("util.h");
                assert_eq!(has_helper, work.has_helper, "{layout}: {result}");
            }
        }
        assert!(found.insert(name.to_owned(), files).is_none(), "{layout}: two are called {name}");
    }
    assert_eq!(found, expected, "{layout}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 30,
        ..Default::default()
    })]

    #[test]
    fn every_layout_gives_back_the_students_and_programs_that_were_put_in(
        names in subsequence(&NAMES, 2..7),
        works in prop::collection::vec(work(), 7),
        names_layout: bool,
    ) {
        let class: Vec<(&str, Work)> = names.into_iter().zip(works).collect();
        for layout in LAYOUTS {
            assert_class_is_found(layout, &class, names_layout);
        }
    }
}
