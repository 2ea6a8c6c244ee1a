//! The cost of grading a class. Each round takes minutes, so there are few rounds.

use std::fs;

use crate::bench_dir::BenchDir;
use crate::programs::{TYPICAL_CPP, write_sum_problem};
use crate::timing::{compare, print_result, time_in_seconds};

const TEST_COUNT: usize = 20;

/// The baseline, which compiles and tests two submissions at a time.
const SHELL_LOOP: &str = r#"ls class | xargs -P2 -I{} sh -c 'g++ -O2 class/{} -o bin/{} &&
    for test in tests/*.in; do bin/{} < $test | cmp - ${test%in}out || exit; done'"#;

/// Writes the problem `p`, and `size` C++ submissions that all differ into `folder`.
fn write_class(dir: &BenchDir, folder: &str, size: usize) {
    write_sum_problem(dir, "p", TEST_COUNT);
    for number in 0..size {
        let source = format!("{TYPICAL_CPP}int own = {number};\n");
        dir.write(&format!("{folder}/s{number}.cpp"), source);
    }
}

fn grade_arguments(folder: &str) -> String {
    format!("grade p --submissions {folder} --out out-{folder} -j2")
}

fn assert_full_marks(dir: &BenchDir, folder: &str, size: usize) {
    let grades = fs::read_to_string(dir.path(&format!("out-{folder}/grades.csv"))).unwrap();
    assert_eq!(grades.matches(",100,AC,100").count(), size);
}

/// Measures a first grading against a shell loop, and then a second grading with no changes.
pub fn against_a_shell_loop(dir: &BenchDir) {
    write_class(dir, "class", 100);
    for a in 0..TEST_COUNT {
        dir.write(&format!("tests/{a}.in"), format!("{a} 2\n"));
        dir.write(&format!("tests/{a}.out"), format!("{}\n", a + 2));
    }
    fs::create_dir(dir.path("bin")).unwrap();
    let mut first_seconds = 0.0;
    let grade_from_scratch = || {
        for folder in ["cache", "out-class"] {
            _ = fs::remove_dir_all(dir.path(folder));
        }
        first_seconds = time_in_seconds(|| dir.ojudge(&grade_arguments("class")));
    };
    let title = "100 C++ submissions, cold cache, against a shell loop";
    compare(title, "at most 0.5x", 5, grade_from_scratch, || dir.shell(SHELL_LOOP));

    let second_seconds = time_in_seconds(|| dir.ojudge(&grade_arguments("class")));
    assert_full_marks(dir, "class", 100);
    print_result(
        "The same again, unchanged",
        &format!("{:.2}%", 100.0 * second_seconds / first_seconds),
        &format!("at most 2%; {second_seconds:.2} s"),
    );
}

struct GradingCost {
    seconds_per_contestant: f64,
    peak_mib: f64,
}

/// Grades a new class of `size` contestants with an empty cache.
fn measure_class(dir: &BenchDir, folder: &str, size: usize) -> GradingCost {
    write_class(dir, folder, size);
    _ = fs::remove_dir_all(dir.path("cache"));
    let mut peak_mib = 0.0;
    let seconds = time_in_seconds(|| peak_mib = dir.ojudge_peak_mib(&grade_arguments(folder)));
    assert_full_marks(dir, folder, size);
    GradingCost { seconds_per_contestant: seconds / size as f64, peak_mib }
}

/// Measures whether the time for each contestant and the memory stay low in a large class.
pub fn scaling_with_class_size(dir: &BenchDir) {
    let small = measure_class(dir, "hundred", 100);
    let large = measure_class(dir, "thousand", 1000);
    print_result(
        "Time for each contestant, of 1,000 against 100",
        &format!("{:.2}x", large.seconds_per_contestant / small.seconds_per_contestant),
        &format!(
            "about 1x; {:.3} s against {:.3} s",
            large.seconds_per_contestant, small.seconds_per_contestant
        ),
    );
    let peak = format!("{:.1} MiB", large.peak_mib);
    print_result("The judge's peak memory with 1,000", &peak, "under 200 MiB");
}
