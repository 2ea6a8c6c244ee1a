//! Shows a job's events as a progress bar on stderr.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::model::{Activity, Event, Stage, printable};

/// At most one bar is shown. While a stage is under way, its bar is not replaced by those of the
/// compilations and submissions within it.
#[derive(Default)]
pub struct Progress {
    bar: Option<ProgressBar>,
    /// Whether the bar counts the tests of one submission, and not the steps of a stage.
    counts_tests: bool,
}

impl Progress {
    pub fn observe(&mut self, event: &Event) {
        match event {
            Event::StageStarted { stage, steps } => {
                self.start(describe_stage(stage), Some(*steps));
            }
            Event::ActivityStarted { activity } if !self.is_under_way() => {
                self.start(describe_activity(activity), None);
            }
            Event::JudgingStarted { submission, tests } if !self.is_under_way() => {
                self.start(format!("judging {submission}"), Some(*tests));
                self.counts_tests = true;
            }
            Event::StepFinished if !self.counts_tests => self.advance(),
            Event::TestFinished { .. } if self.counts_tests => self.advance(),
            _ => {}
        }
    }

    /// Hides the bar while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    pub fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        self.counts_tests = false;
    }

    fn is_under_way(&self) -> bool {
        self.bar
            .as_ref()
            .is_some_and(|bar| bar.length().is_some_and(|steps| bar.position() < steps))
    }

    fn advance(&self) {
        if let Some(bar) = &self.bar {
            bar.inc(1);
        }
    }

    /// Without a number of `steps`, it shows a spinner.
    fn start(&mut self, title: String, steps: Option<usize>) {
        self.clear();
        let (bar, template) = match steps {
            Some(steps) => {
                (ProgressBar::new(steps as u64), "{msg} [{bar:30}] {pos}/{len}, {eta} left")
            }
            None => (ProgressBar::no_length(), "{msg} {spinner}"),
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("=> "));
        }
        bar.set_message(printable(title));
        bar.enable_steady_tick(Duration::from_millis(120));
        self.bar = Some(bar);
    }
}

fn describe_stage(stage: &Stage) -> String {
    match stage {
        Stage::GeneratingInputs { problem } => format!("making the inputs of {problem}"),
        Stage::ValidatingInputs { problem } => format!("validating {problem}"),
        Stage::RunningReference { problem } => format!("solving {problem}"),
        Stage::DerivingTimeLimit { problem } => format!("deriving the time limit of {problem}"),
        Stage::JudgingSolutions { problem } => format!("judging the solutions of {problem}"),
        Stage::WorkingOnProblems => "working on the problems".into(),
        Stage::Grading => "grading".into(),
        Stage::ShrinkingFailures => "shrinking the failing inputs".into(),
        Stage::TryingLanguages => "trying the languages".into(),
    }
}

fn describe_activity(activity: &Activity) -> String {
    match activity {
        Activity::Compiling { file } => format!("compiling {file}"),
        Activity::Precompiling { what } => {
            format!("preparing {what} once, to make later builds faster")
        }
        Activity::ReadingSubmissions => "reading the submissions".into(),
        Activity::Searching { seed } => format!("searching with seed {seed}"),
        Activity::Hardening { seed } => format!("searching for holes with seed {seed}"),
        Activity::Shrinking { input_bytes } => {
            format!("shrinking a failure of {input_bytes} bytes")
        }
    }
}
