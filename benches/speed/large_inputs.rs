//! The cost of large answers, inputs and problem files, and how soon Ctrl-C is heard during them.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::bench_dir::BenchDir;
use crate::timing::{compare, print_result, time_in_seconds};

/// The numbers in an input of 200 MB. Each takes ten bytes.
const VALUE_COUNT: u64 = 20_000_000;

/// Writes the problem `name`, which has one test whose answer is the numbers up to `count`, each on
/// a line.
fn write_lines_problem(dir: &BenchDir, name: &str, count: usize) {
    dir.write(&format!("{name}/problem.yaml"), "tests: [{input: '', output_file: answer}]");
    dir.shell(&format!("cd {name} && seq {count} >answer && tac answer >reversed"));
}

/// Measures `unordered-lines` on an output that has the answer's lines in reverse.
pub fn unordered_lines(dir: &BenchDir) {
    write_lines_problem(dir, "large", 5_900_000);
    write_lines_problem(dir, "small", 590_000);
    let arguments =
        |name: &str| format!("run {name} --checker unordered-lines -- cat {name}/reversed");
    let judge = |name: &str| dir.ojudge(&arguments(name));
    let by_tokens = || dir.ojudge("run large -- cat large/answer");
    compare(
        "46 MB by unordered-lines, against tokens",
        "at most 3x",
        7,
        || judge("large"),
        by_tokens,
    );
    compare(
        "Those lines against a tenth of them",
        "at most 11x",
        7,
        || judge("large"),
        || judge("small"),
    );
    let peak_mib = dir.ojudge_peak_mib(&arguments("large"));
    print_result("The judge's memory for those", &format!("{peak_mib:.1} MiB"), "under 64 MiB");

    dir.shell("sed -i 3000000s/^/x/ large/reversed");
    let seconds = time_in_seconds(|| _ = dir.ojudge_rejection(&arguments("large")));
    print_result(
        "The same with one wrong line, explained",
        &format!("{seconds:.2} s"),
        "no target",
    );
}

/// Writes the problem `name`, whose one input is an array of different numbers in no order.
/// `keywords` follow the array's bounds in the input format.
fn write_array_problem(dir: &BenchDir, name: &str, length: u64, keywords: &str) {
    let problem = format!(
        "input_format: 'n:1..1e8; a[n]:1..1e9 {keywords}'\nreference: r.sh\ntests: [{{input_file: in}}]"
    );
    dir.write(&format!("{name}/problem.yaml"), problem);
    dir.write(&format!("{name}/r.sh"), "echo 1");
    let mut input = BufWriter::new(File::create(dir.path(&format!("{name}/in"))).unwrap());
    write!(input, "{length}").unwrap();
    for index in 0..length {
        // The modulus is a prime, so no number is repeated.
        let number = 100_000_000 + index * 555_555_557 % 899_999_963;
        write!(input, "{}{number}", if index == 0 { '\n' } else { ' ' }).unwrap();
    }
    writeln!(input).and_then(|()| input.flush()).unwrap();
}

/// Measures `generate`, most of whose time goes to validating the input by its format.
pub fn validation(dir: &BenchDir) {
    write_array_problem(dir, "plain", VALUE_COUNT, "");
    write_array_problem(dir, "distinct", VALUE_COUNT, "distinct");
    let validate = |name: &str| dir.ojudge(&format!("generate {name}"));
    let count_words = || dir.shell("LC_ALL=C wc -w plain/in");
    compare("Validating 200 MB, against wc -w", "no target", 3, || validate("plain"), count_words);
    compare(
        "With `distinct`, against without",
        "no target",
        3,
        || validate("distinct"),
        || validate("plain"),
    );
    let plain_mib = dir.ojudge_peak_mib("generate plain");
    print_result(
        "The judge's memory without `distinct`",
        &format!("{plain_mib:.1} MiB"),
        "under 32 MiB",
    );
    let more_bytes = (dir.ojudge_peak_mib("generate distinct") - plain_mib) * f64::from(1 << 20);
    let for_each_value = format!("{:.1} B", more_bytes / VALUE_COUNT as f64);
    print_result("The memory of `distinct` for each value", &for_each_value, "at most 16 B");
}

/// Measures how long ojudge takes to end after Ctrl-C.
pub fn interruption(dir: &BenchDir) {
    write_array_problem(dir, "array", VALUE_COUNT, "distinct");
    // The answer is a sparse file, which takes no room and minutes to read.
    dir.write(
        "lines/problem.yaml",
        "checker: unordered-lines\ntests: [{input: '', output_file: a}]",
    );
    File::create(dir.path("lines/a")).unwrap().set_len(256 << 30).unwrap();
    for (title, arguments, signals, target) in [
        ("Ctrl-C while validating", "generate array", 1, "under 1000 ms"),
        ("Ctrl-C while comparing", "run lines -- true", 1, "under 1000 ms"),
        ("A second Ctrl-C while comparing", "run lines -- true", 2, "at once"),
    ] {
        let mut judge = dir.ojudge_command(arguments).stderr(Stdio::null()).spawn().unwrap();
        for _ in 0..signals {
            std::thread::sleep(Duration::from_millis(100));
            kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
        }
        let seconds = time_in_seconds(|| assert_eq!(judge.wait().unwrap().code(), Some(130)));
        print_result(title, &format!("{:.0} ms", seconds * 1e3), target);
    }
}

/// Measures problems that have many groups, or many names in their input format, where each depends
/// on its neighbour.
pub fn long_chains(dir: &BenchDir) {
    for count in [2000, 20_000] {
        let groups: String = (0..count)
            .map(|at| format!("- {{name: g{at}, points: 1, needs: g{}}}\n", at + 1))
            .collect();
        let names: String = (0..=count).map(|at| format!("g{at},")).collect();
        dir.write(
            &format!("groups{count}/problem.yaml"),
            format!("groups:\n{groups}- name: g{count}\ntests: [{{input: 1, output: 1, group: [{names}]}}]"),
        );
        let fields: String = (1..count).map(|at| format!(" x{at}:x{}..9", at - 1)).collect();
        dir.write(
            &format!("names{count}/problem.yaml"),
            format!("input_format: x0:1..9{fields}\nreference: r.sh\ntests: [{{random: 3}}]"),
        );
        dir.write(&format!("names{count}/r.sh"), "echo 1");
    }
    let judge = |count: usize| dir.ojudge(&format!("run groups{count} -- cat"));
    compare(
        "20,000 chained groups against 2,000",
        "at most 11x",
        7,
        || judge(20_000),
        || judge(2000),
    );
    let generate = |count: usize| {
        _ = fs::remove_dir_all(dir.path("cache"));
        _ = fs::remove_file(dir.path(&format!("names{count}/expected.yaml")));
        dir.ojudge(&format!("generate names{count}"));
    };
    compare(
        "20,000 chained names against 2,000",
        "at most 11x",
        7,
        || generate(20_000),
        || generate(2000),
    );
}

/// Measures how much of its work `generate` has left after it was killed near the end.
pub fn resumed_generation(dir: &BenchDir) {
    let tests: String = (0..20).map(|input| format!("- input: {input}\n")).collect();
    dir.write("p/problem.yaml", format!("reference: r.sh\ntests:\n{tests}"));
    dir.write("p/r.sh", "sleep 0.1; cat");
    let arguments = "generate p -j1";
    let whole = time_in_seconds(|| dir.ojudge(arguments));
    fs::remove_file(dir.path("p/expected.yaml")).unwrap();
    let mut judge = dir.ojudge_command(arguments).spawn().unwrap();
    std::thread::sleep(Duration::from_secs_f64(whole * 0.75));
    judge.kill().and_then(|()| judge.wait()).unwrap();
    let rest = time_in_seconds(|| dir.ojudge(arguments));
    let remark = format!("about 0.3x; {rest:.2} s against {whole:.2} s");
    print_result(
        "generate after a kill at 75%, against all of it",
        &format!("{:.2}x", rest / whole),
        &remark,
    );
}
