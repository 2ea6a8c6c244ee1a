//! Times work against a baseline, and prints the results.

use std::time::Instant;

/// Returns how many seconds `work` takes.
pub fn time_in_seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

pub fn median(values: Vec<f64>) -> f64 {
    percentile(values, 50)
}

/// Returns the value that `rank` percent of the values are below, or the highest one for 100.
pub fn percentile(mut values: Vec<f64>, rank: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() * rank / 100).min(values.len() - 1)]
}

/// Runs `work` and `baseline` in turns, and prints the median ratio of their times beside the
/// `target` for it. An extra round is run first to warm up, and is not counted.
pub fn compare(
    title: &str,
    target: &str,
    rounds: usize,
    mut work: impl FnMut(),
    mut baseline: impl FnMut(),
) {
    work();
    baseline();
    let mut work_times = Vec::new();
    let mut baseline_times = Vec::new();
    let mut ratios = Vec::new();
    for _ in 0..rounds {
        let work_time = time_in_seconds(&mut work);
        let baseline_time = time_in_seconds(&mut baseline);
        work_times.push(work_time);
        baseline_times.push(baseline_time);
        ratios.push(work_time / baseline_time);
    }
    let work_ms = median(work_times) * 1e3;
    let baseline_ms = median(baseline_times) * 1e3;
    print_result(
        title,
        &format!("{:.2}x", median(ratios)),
        &format!("{target}; {work_ms:.1} ms against {baseline_ms:.1} ms"),
    );
}

/// Prints one line of the table of results.
pub fn print_result(title: &str, result: &str, remark: &str) {
    println!("{title:58} {result:>10}   ({remark})");
}
