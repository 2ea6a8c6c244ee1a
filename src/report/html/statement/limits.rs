//! The limits and rules that are listed above a statement.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::printable;
use crate::model::units::{KIB, show_duration, show_size};
use crate::workflow::public::Summary;

pub struct Limit {
    pub label: String,
    pub value: String,
}

pub fn limits(summary: &Summary) -> Vec<Limit> {
    let show_time = |milliseconds| show_duration(Duration::from_millis(milliseconds));
    let mut limits = Vec::new();
    let mut add = |label: &str, value: String| {
        limits.push(Limit { label: printable(label), value: printable(value) });
    };
    add("Time limit", show_time(summary.time_limit_ms));
    let mut languages_by_time: BTreeMap<u64, Vec<&str>> = BTreeMap::new();
    for (language, &time) in &summary.language_time_limits_ms {
        if time != summary.time_limit_ms {
            languages_by_time.entry(time).or_default().push(language);
        }
    }
    for (time, languages) in languages_by_time {
        add(&format!("In {}", languages.join(", ")), show_time(time));
    }
    add("Memory limit", show_size(summary.memory_limit_kib * KIB));
    if let Some(bytes) = summary.code_limit_bytes {
        add("Code limit", show_size(bytes));
    }
    if let Some(name) = &summary.input_file {
        add("Input file", name.clone());
    }
    if let Some(name) = &summary.output_file {
        add("Output file", name.clone());
    }
    if summary.interactive {
        add("Type", "Interactive".into());
    }
    limits
}
