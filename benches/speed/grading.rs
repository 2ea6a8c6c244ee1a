//! Grading a class. Each round takes minutes, so there are few.

use std::fs;

use crate::bench::{Bench, compare, print_figure, seconds};
use crate::judging::{TYPICAL_CPP, peak_mib, sum_problem};

const TESTS: usize = 20;
const SHELL_LOOP: &str = r#"ls class | xargs -P2 -I{} sh -c 'g++ -O2 class/{} -o bin/{} &&
    for test in tests/*.in; do bin/{} < $test | cmp - ${test%in}out || exit; done'"#;

/// C++ submissions that all differ.
fn class(bench: &Bench, folder: &str, size: usize) {
    sum_problem(bench, "p", TESTS);
    for number in 0..size {
        bench.write(
            &format!("{folder}/s{number}.cpp"),
            format!("{TYPICAL_CPP}int own = {number};\n"),
        );
    }
}

fn grade(folder: &str) -> String {
    format!("grade p --submissions {folder} --out out-{folder} -j2")
}

fn require_full_marks(bench: &Bench, folder: &str, size: usize) {
    let grades = fs::read_to_string(bench.path(&format!("out-{folder}/grades.csv"))).unwrap();
    assert_eq!(grades.matches(",100,AC,100").count(), size);
}

pub fn against_a_shell(bench: &Bench) {
    class(bench, "class", 100);
    for a in 0..TESTS {
        bench.write(&format!("tests/{a}.in"), format!("{a} 2\n"));
        bench.write(&format!("tests/{a}.out"), format!("{}\n", a + 2));
    }
    fs::create_dir(bench.path("bin")).unwrap();
    let mut first = 0.0;
    let from_nothing = || {
        for folder in ["cache", "out-class"] {
            _ = fs::remove_dir_all(bench.path(folder));
        }
        first = seconds(|| bench.ojudge(&grade("class")));
    };
    let title = "100 C++ submissions, cold cache, against a shell loop";
    compare(title, "at most 0.5x", 5, from_nothing, || bench.shell(SHELL_LOOP));
    let again = seconds(|| bench.ojudge(&grade("class")));
    require_full_marks(bench, "class", 100);
    print_figure(
        "The same again, unchanged",
        &format!("{:.2}%", 100.0 * again / first),
        &format!("at most 2%; {again:.2} s"),
    );
}

pub fn ten_times_the_class(bench: &Bench) {
    let [(small, _), (large, peak)] =
        [("hundred", 100), ("thousand", 1000)].map(|(folder, size)| {
            class(bench, folder, size);
            _ = fs::remove_dir_all(bench.path("cache"));
            let mut peak = 0.0;
            let time = seconds(|| peak = peak_mib(bench, &grade(folder)));
            require_full_marks(bench, folder, size);
            (time / size as f64, peak)
        });
    print_figure(
        "Time for each contestant, of 1,000 against 100",
        &format!("{:.2}x", large / small),
        &format!("about 1x; {large:.3} s against {small:.3} s"),
    );
    print_figure("The judge's peak memory with 1,000", &format!("{peak:.1} MiB"), "under 200 MiB");
}
