//! Feeds the readers arbitrary paths. tests/cli/grade/ has the tests of whole downloads.

use std::path::Path;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::entry::{Content, File};
use super::{DownloadRequest, parse_layout, students, walk};
use crate::language::Languages;
use crate::model::Data;
use crate::submission::names::ProblemNames;

static LANGUAGES: LazyLock<Languages> = LazyLock::new(|| Languages::built_in().unwrap());

/// Reads a download that is given as text. The first line is the layout, and each other line is a
/// path. It returns the students' names, or `None` if the text is refused. It touches no file.
fn read_names(text: &str) -> Option<Vec<String>> {
    let (layout, paths) = text.split_once('\n')?;
    let mut files = Vec::new();
    for path in paths.lines().filter(|path| !path.split('/').any(str::is_empty)) {
        let content = Content::Readable(Data::from(Vec::new()));
        let is_work = path.ends_with(".c");
        files.push(File { content, is_work, ..File::default().join(path) });
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    let request = DownloadRequest {
        submissions: Path::new(""),
        layout: &parse_layout(layout).ok().filter(|_| !files.is_empty())?,
        encoding: None,
        problems: &[ProblemNames::new("sum", None), ProblemNames::new("b", Some("Big Maze"))],
        excluded: Vec::new(),
        temporary_folder: Path::new(""),
        languages: &LANGUAGES,
        is_stray: &|_| false,
    };
    let found = walk::read(&files, &request).ok()?;
    assert!(found.uploads.len() + found.strays.len() == files.len(), "a file was lost");
    Some(students::group(found.uploads).into_iter().map(|it| it.name).collect())
}

const LAYOUT: &str = r"auto|auto|canvas|by-problem|(\{problem\}|\{attempt\}|[*_/.é]){0,3}\{student\}(\{problem\}|\{attempt\}|[*_/.é]){0,3}";
const PATH: &str = "(ann|é|sum|late|LATE|_|_1|_5501|/|/| - |7-8|_attempt_|2026-03-01-10-00-00|\
    Mar 9, 2026 915 PM|_assignsubmission_file|submission_1|\\.txt|\\.ceg|\\PC){1,9}(\\.c)?";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_paths_are_refused_or_give_students_of_different_names(
        layout in LAYOUT,
        paths in prop::collection::vec(PATH, 1..6),
    ) {
        let names = read_names(&format!("{layout}\n{}", paths.join("\n"))).unwrap_or_default();
        prop_assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "{names:?}");
    }
}

#[test]
fn a_file_with_the_name_of_a_problems_archive_is_not_lost() {
    assert_eq!(read_names("auto\nsum/ann.c\nsum").unwrap(), ["ann"]);
}

#[test]
fn paths_are_read_without_any_files() {
    let text = "auto\nteam_1_5501_99001_sum.c\nLATE_anon_x7_99002_sum.c\nlee_12_text.html";
    assert_eq!(read_names(text).unwrap(), ["anon_x7", "lee", "team_1"]);
}

#[test]
fn fuzz_download_names() {
    let seeds = [
        "auto\nAnn Lee_12_assignsubmission_file/sum.c\nBo_13_assignsubmission_file_sum.c",
        "auto\nteam_1_5501_99001_sum-1.c\nlee_LATE_12_7_b.c\nlate/ann.c",
        "auto\nHW_ann_attempt_2026-03-01-10-00-00_sum.c\nHW_ann_attempt_2026-03-01-10-00-00.txt",
        "auto\n12-34 - Ann Lee - Mar 9, 2026 915 PM/sum.c\nindex.html",
        "auto\nLee Ann 12 ann/2026-03-01-10-00-00/sum.c\nLee Ann 12 ann/2026-03-01-10-00-00.ceg/a",
        "auto\nsum/ann.c\nBig Maze/bob/main (2).c\ncy_sum.c",
        "*/{student}_{problem}_{attempt}.*\nx/ann_sum_2.c\nx/ann_b_10.c",
    ];
    crate::fuzz::fuzz(&seeds, |bytes| read_names(&String::from_utf8_lossy(bytes)).is_some());
}
