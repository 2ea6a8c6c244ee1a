//! What `listen` prints: where it listens, and a line for each problem.

use std::path::{Path, PathBuf};

use super::style::{BOLD, paint, show_limits};
use crate::model::{count_of, printable_path};
use crate::workflow::listen::Received;

pub fn listening(url: &str, folder: &Path, templates: &[PathBuf]) -> String {
    let folder = if folder == Path::new(".") {
        "the current folder".to_owned()
    } else {
        printable_path(folder)
    };
    let mut text = format!("listening at {url} for Competitive Companion; Ctrl-C stops\n");
    text += &format!("problems go into {folder}");
    if !templates.is_empty() {
        let paths: Vec<String> = templates.iter().map(printable_path).collect();
        text += &format!(", with a copy of {}", paths.join(" and "));
    }
    text + "\n"
}

pub fn received(problem: &Received) -> String {
    let mut summary = if problem.is_new {
        format!("{}, {}", count_of(problem.sample_count, "sample"), show_limits(&problem.limits))
    } else {
        "received before".to_owned()
    };
    if let Some((number, size)) = problem.position {
        summary += &format!(" ({number} of {size})");
    }
    let folder = paint(BOLD, printable_path(&problem.folder));
    format!("{folder}: {summary}; next: {}\n", next_command(problem))
}

fn next_command(problem: &Received) -> String {
    let source = problem.source.clone().unwrap_or_else(|| problem.folder.join("SOURCE"));
    let source = printable_path(source);
    let source = shlex::try_quote(&source).unwrap_or_default();
    if problem.is_interactive {
        format!("ojudge run {source} --interactor FILE")
    } else if problem.sample_count == 0 {
        format!("ojudge exec {source}")
    } else {
        format!("ojudge run {source}")
    }
}
