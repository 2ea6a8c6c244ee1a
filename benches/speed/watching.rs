//! The time from saving a source to its verdict under `run --watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_yaml::Value;
use walkdir::WalkDir;

use crate::bench_dir::BenchDir;
use crate::programs::TYPICAL_CPP;
use crate::timing::compare;

const LANGUAGES: &str = include_str!("../../src/language/languages.yaml");

/// Measures it on three samples, against compiling by hand and comparing in a shell loop.
pub fn from_save_to_verdict(dir: &BenchDir) {
    for number in 1..=3 {
        dir.write(&format!("{number}.in"), format!("{number} 2\n"));
        dir.write(&format!("{number}.out"), format!("{}\n", number + 2));
    }
    measure(dir, "From a save to its verdict, against g++ -O2", "at most 0.35x", "", "-O2");
    measure(
        dir,
        "The same with --debug, against its flags",
        "at most 0.5x",
        "--debug",
        &debug_flags(),
    );
}

/// Returns the flags that decide what code is generated for C++ under `--debug`.
fn debug_flags() -> String {
    let file: Value = serde_yaml::from_str(LANGUAGES).unwrap();
    let cpp = &file["languages"]["cpp"];
    let words = |list: &Value| serde_yaml::from_value::<Vec<String>>(list.clone()).unwrap();
    let mut flags = words(&cpp["compile"]);
    flags.retain(|word| ["-O", "-std=", "-D"].iter().any(|start| word.starts_with(start)));
    flags.extend(words(&cpp["debug"]["flags"]));
    flags.extend(words(&cpp["debug"]["local_flags"]));
    flags.join(" ")
}

fn measure(dir: &BenchDir, title: &str, target: &str, option: &str, compiler_flags: &str) {
    dir.write("a.cpp", TYPICAL_CPP);
    let headers_before = count_precompiled_headers(dir);
    let mut command = dir.ojudge_command(&format!("run a.cpp --watch {option}"));
    let mut judge = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut wait_for_verdict = move || {
        let report = lines.by_ref().take_while(|line| !line.starts_with("watching for changes"));
        assert!(report.last().unwrap().starts_with("AC accepted: 3 of 3"));
    };
    wait_for_verdict();

    // The header is precompiled once, while the contestant is still writing.
    let started = Instant::now();
    while count_precompiled_headers(dir) == headers_before {
        assert!(started.elapsed() < Duration::from_secs(120), "the header was not precompiled");
        std::thread::sleep(Duration::from_millis(100));
    }

    let mut version = 0;
    let save_and_wait = move || {
        version += 1;
        dir.write("a.cpp", format!("{TYPICAL_CPP}int version = {version};\n"));
        wait_for_verdict();
    };
    let by_hand = format!(
        "g++ {compiler_flags} a.cpp -o by-hand && \
         for test in 1 2 3; do ./by-hand <$test.in | cmp - $test.out || exit 1; done"
    );
    compare(title, target, 15, save_and_wait, || dir.shell(&by_hand));
    // Its stdout has been closed, which ends it.
    judge.wait().unwrap();
}

/// Counts those in finished entries of the cache. The name of an unfinished one starts with a dot.
fn count_precompiled_headers(dir: &BenchDir) -> usize {
    let walk = WalkDir::new(dir.path("cache")).into_iter();
    let finished = walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    finished.flatten().filter(|entry| entry.file_name() == "stdc++.h.gch").count()
}
