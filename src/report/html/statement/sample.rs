//! Shows a sample: what a program is given, beside what it must print.

use askama::Template;

use super::escaping::without_controls;
use crate::model::printable;
use crate::workflow::public::{Sample, Summary};

#[derive(Template)]
#[template(path = "statement_sample.html")]
pub struct SampleView {
    number: usize,
    /// The name by which results refer to it, unless that is just its number.
    name: Option<String>,
    given: Vec<Panel>,
    output: Option<Panel>,
    interaction: Vec<Turn>,
    is_cut: bool,
}

#[derive(Template)]
#[template(path = "statement_panel.html")]
struct Panel {
    label: String,
    text: String,
}

impl askama::filters::HtmlSafe for Panel {}

/// The lines that one side of an interaction writes before the other answers.
struct Turn {
    speaker: Speaker,
    text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Judge,
    Program,
    /// The program is started again for another pass.
    Restart,
}

/// A sample that has nothing to show is left out.
pub fn sample_views(samples: &[Sample], summary: &Summary) -> Vec<SampleView> {
    let views = (1..).zip(samples).map(|(number, sample)| SampleView::new(number, sample, summary));
    let shows_something = |view: &SampleView| {
        !view.given.is_empty() || view.output.is_some() || !view.interaction.is_empty()
    };
    views.filter(shows_something).collect()
}

impl SampleView {
    fn new(number: usize, sample: &Sample, summary: &Summary) -> Self {
        let panel = |label: &str, text: &str| Panel {
            label: printable(label),
            text: without_controls(text).into(),
        };
        let mut given = Vec::new();
        for (language, call) in &sample.calls {
            let label = if language == "*" { "Call".into() } else { format!("Call in {language}") };
            given.push(panel(&label, call));
        }
        if !sample.arguments.is_empty() {
            let quoted = shlex::try_join(sample.arguments.iter().map(String::as_str));
            given.push(panel("Arguments", &quoted.unwrap_or_else(|_| sample.arguments.join(" "))));
        }
        let has_other_input = !given.is_empty() || !sample.files.is_empty();
        if let Some(input) = sample.input.as_ref().filter(|it| !it.is_empty() || !has_other_input) {
            given.push(panel(&label_with_file("Input", &summary.input_file), input));
        }
        for (name, content) in &sample.files {
            given.push(panel(&format!("File {name}"), content));
        }
        let output_label = label_with_file("Output", &summary.output_file);
        let last_word = sample.name.rsplit(['/', '-', '_', ' ']).next().unwrap_or_default();
        Self {
            number,
            name: (last_word.parse() != Ok(number)).then(|| printable(&sample.name)),
            given,
            output: sample.output.as_ref().map(|output| panel(&output_label, output)),
            interaction: turns(sample.interaction.as_deref().unwrap_or_default()),
            is_cut: sample.truncated,
        }
    }
}

fn label_with_file(label: &str, file: &Option<String>) -> String {
    file.as_ref().map_or(label.into(), |file| format!("{label} in {file}"))
}

fn turns(interaction: &str) -> Vec<Turn> {
    let mut turns: Vec<Turn> = Vec::new();
    for line in without_controls(interaction).lines() {
        let (speaker, text) = match line.split_at_checked(1) {
            Some(("<", text)) => (Speaker::Judge, text),
            Some((">", text)) => (Speaker::Program, text),
            _ if line.trim_end() == "---" => (Speaker::Restart, ""),
            _ => (turns.last().map_or(Speaker::Judge, |turn| turn.speaker), line),
        };
        match turns.last_mut().filter(|turn| turn.speaker == speaker) {
            Some(turn) => turn.text.extend(["\n", text]),
            None => turns.push(Turn { speaker, text: text.into() }),
        }
    }
    turns
}
