//! Numbers the figures and the tables, so that the text can refer to one before it appears.

use std::collections::{HashMap, VecDeque};

use super::scanner::Scanner;

/// It holds names such as `Figure 2`.
#[derive(Default)]
pub struct CaptionNumbers<'a> {
    in_order: VecDeque<String>,
    by_label: HashMap<&'a str, String>,
}

impl<'a> CaptionNumbers<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut numbers = Self::default();
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let mut kind = "Figure";
        // A label belongs to a caption only within the same figure or table.
        let mut is_after_caption = false;
        let mut scanner = Scanner(text);
        while !scanner.0.is_empty() {
            scanner.take_through("\\");
            match scanner.take_command() {
                "begin" if scanner.skip("{table") => kind = "Table",
                "end" if ["{table", "{figure", "{wrapfigure"].iter().any(|s| scanner.skip(s)) => {
                    (kind, is_after_caption) = ("Figure", false);
                }
                "caption" => {
                    let count = counts.entry(kind).or_default();
                    *count += 1;
                    numbers.in_order.push_back(format!("{kind} {count}"));
                    is_after_caption = true;
                }
                "label" if is_after_caption => {
                    let name = numbers.in_order.back().cloned().unwrap_or_default();
                    numbers.by_label.insert(scanner.take_argument(), name);
                }
                command => scanner.skip_verbatim(command),
            }
        }
        numbers
    }

    pub fn next_caption(&mut self) -> Option<String> {
        self.in_order.pop_front()
    }

    /// Like LaTeX, it gives `??` for a label that it does not know.
    pub fn of_label(&self, label: &str) -> &str {
        self.by_label.get(label).map_or("??", String::as_str)
    }
}
