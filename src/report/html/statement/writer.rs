//! Writes a statement's text as HTML. Every tag and attribute name comes from this file or from
//! `formula.rs`, and all text is escaped.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::vec;

use super::escaping::escaped;
use super::formula::to_mathml;
use super::nodes::{heading_level, is_blank, is_inline};
use crate::model::units::MIB;
use crate::model::{printable, truncated};
use crate::problem::statement::{
    Alignment, Document, Element, Node, StatementSettings, Width, is_external_link, media_type,
    text_of,
};

/// The HTML ends at about this size, not counting the samples and the files' addresses.
const MAX_HTML_BYTES: usize = 8 * MIB as usize;
const MAX_WARNINGS: usize = 30;
const OPENING_MARKS: [char; 5] = ['(', '[', '“', '‘', '«'];

pub struct RenderedText {
    pub html: String,
    pub warnings: Vec<String>,
}

/// Returns the id of a heading. The prefix keeps it apart from the ids of the page around it.
fn heading_id(text: &str) -> String {
    let words = text.trim().to_lowercase().replace(' ', "-");
    let kept = words.chars().filter(|&letter| letter.is_alphanumeric() || letter == '-');
    format!("heading-{}", kept.take(80).collect::<String>())
}

/// Returns the start of a text that belongs to the formula before it, such as `),` or `-th`.
fn suffix_in(text: &str) -> &str {
    let belongs = |letter: char| letter.is_ascii_graphic() || "”’»".contains(letter);
    let length = text.chars().take(6).take_while(|&letter| belongs(letter)).map(char::len_utf8);
    text[..length.sum()].trim_end_matches(OPENING_MARKS)
}

fn width_attribute(width: Width) -> String {
    match width {
        Width::Natural => String::new(),
        Width::Tenths(tenths) => format!(" data-tenths=\"{tenths}\""),
        Width::Pixels(pixels) => format!(" width=\"{pixels}\""),
    }
}

pub struct Writer<'a> {
    html: String,
    warnings: Vec<String>,
    max_bytes: usize,
    /// The level of the most important heading, which becomes `h2`.
    top_heading: u8,
    heading_ids: HashSet<String>,
    samples: vec::IntoIter<String>,
    settings: &'a StatementSettings,
    addresses: &'a BTreeMap<String, String>,
}

impl<'a> Writer<'a> {
    /// `samples` has the HTML of each sample. They go where the text asks for them, or after it.
    pub fn write(
        document: Document,
        settings: &'a StatementSettings,
        addresses: &'a BTreeMap<String, String>,
        samples: Vec<String>,
    ) -> RenderedText {
        let inlined_bytes: usize = addresses.values().chain(&samples).map(String::len).sum();
        let mut writer = Self {
            html: String::new(),
            warnings: document.warnings.into_iter().collect(),
            // An image may be inlined a few times.
            max_bytes: MAX_HTML_BYTES + 4 * inlined_bytes,
            top_heading: document.nodes.iter().filter_map(heading_level).min().unwrap_or(1),
            heading_ids: HashSet::new(),
            samples: samples.into_iter(),
            settings,
            addresses,
        };
        writer.write_blocks(&document.nodes);
        if document.is_cut || writer.is_full() {
            writer.html.push_str("<p class=\"note\">The rest is too long to be shown.</p>");
            writer.warnings.push("the statement is too long, so its end is not shown".into());
        }
        writer.html.extend(writer.samples);
        RenderedText { html: writer.html, warnings: writer.warnings }
    }

    fn is_full(&self) -> bool {
        self.html.len() > self.max_bytes
    }

    /// Writes `nodes`, with each run of inline nodes as a paragraph.
    fn write_blocks(&mut self, nodes: &[Node]) {
        for run in nodes.chunk_by(|one, next| is_inline(one) && is_inline(next)) {
            if !is_inline(&run[0]) {
                self.write_all(run);
            } else if !self.is_full()
                && let Some(start) = run.iter().position(|node| !is_blank(node))
            {
                self.html.push_str("<p>");
                self.write_all(&run[start..]);
                self.html.push_str("</p>\n");
            }
        }
    }

    fn write_all(&mut self, nodes: &[Node]) {
        // This many bytes of the next text have been written with the formula before it.
        let mut written = 0;
        for (index, node) in nodes.iter().enumerate() {
            if self.is_full() {
                return;
            }
            match node {
                Node::Text(text) => self.write_text(&text[std::mem::take(&mut written)..]),
                Node::Formula { source, is_block } => {
                    let suffix = match nodes.get(index + 1) {
                        Some(Node::Text(text)) => suffix_in(text),
                        _ => "",
                    };
                    written = suffix.len();
                    self.write_formula(source, *is_block, suffix);
                }
                Node::LineBreak => self.html.push_str("<br>"),
                Node::ParagraphBreak => {}
                Node::Rule => self.html.push_str("<hr>"),
                Node::NextSample => self.html.extend(self.samples.next()),
                Node::RemainingSamples => self.html.extend(&mut self.samples),
                Node::Element(element, children) => self.write_element(element, children),
            }
        }
    }

    fn write_text(&mut self, text: &str) {
        self.html.push_str(&escaped(text));
    }

    fn write_element(&mut self, element: &Element, children: &[Node]) {
        let plain = |name| (name, String::new());
        let with_class = |name, class| (name, format!(" class=\"{class}\""));
        let (name, attributes) = match element {
            Element::Image { target, width } => {
                return self.write_image(target, *width, &text_of(children));
            }
            // LaTeX's last `\\` in a table leaves a row with one empty cell.
            Element::Row if matches!(children, [cell] if is_blank(cell)) => return,
            Element::Heading(level) => {
                let rank = usize::from(level.saturating_sub(self.top_heading)).min(3);
                let id = heading_id(&text_of(children));
                let is_first = self.heading_ids.insert(id.clone());
                let attribute = if is_first { format!(" id=\"{id}\"") } else { String::new() };
                (["h2", "h3", "h4", "h5"][rank], attribute)
            }
            Element::Link(target) => match self.link_address(target) {
                Some(address) => ("a", format!(" href=\"{}\" rel=\"nofollow\"", escaped(&address))),
                None => plain("span"),
            },
            Element::Cell { is_heading, alignment, columns } => {
                let class = match alignment {
                    Alignment::Left => "to-left",
                    Alignment::Center => "to-center",
                    Alignment::Right => "to-right",
                };
                let name = if *is_heading { "th" } else { "td" };
                (name, format!(" class=\"{class}\" colspan=\"{columns}\""))
            }
            Element::Illustration(width @ Width::Tenths(_)) => {
                ("figure", format!(" class=\"illustration\"{}", width_attribute(*width)))
            }
            Element::Illustration(_) => with_class("figure", "illustration"),
            Element::NumberedList(first) => ("ol", format!(" start=\"{first}\"")),
            Element::Centered => with_class("figure", "to-center"),
            Element::Note => with_class("aside", "caption"),
            Element::PlainText => with_class("pre", "plain-text"),
            Element::CodeBlock => plain("pre"),
            Element::Quote => plain("blockquote"),
            Element::BulletList => plain("ul"),
            Element::Item => plain("li"),
            Element::Table => plain("table"),
            Element::Row => plain("tr"),
            Element::Emphasis => plain("em"),
            Element::Strong => plain("strong"),
            Element::Underline => plain("u"),
            Element::Strikethrough => plain("s"),
            Element::Subscript => plain("sub"),
            Element::Superscript => plain("sup"),
            Element::Code => plain("code"),
            Element::Keyboard => plain("kbd"),
        };
        _ = write!(self.html, "<{name}{attributes}>");
        let holds_paragraphs = matches!(name, "figure" | "aside" | "blockquote" | "li");
        if holds_paragraphs || (name != "pre" && !children.iter().all(is_inline)) {
            self.write_blocks(children);
        } else {
            self.write_all(children);
        }
        _ = write!(self.html, "</{name}>");
    }

    /// Returns the name and the address of the statement's file that `target` leads to.
    fn file(&self, target: &str) -> Option<(&'a String, &'a String)> {
        self.addresses.get_key_value(self.settings.targets.get(target)?)
    }

    fn link_address(&self, target: &str) -> Option<String> {
        match target.strip_prefix('#') {
            Some(heading) => Some(format!("#{}", heading_id(heading))),
            None if is_external_link(target) => Some(printable(target)),
            None => self.file(target).map(|(_, address)| address.clone()),
        }
    }

    fn write_image(&mut self, target: &str, width: Width, description: &str) {
        let description = escaped(description.trim());
        let Some((name, address)) = self.file(target) else {
            let shown = if description.is_empty() { "missing image" } else { &description };
            _ = write!(self.html, "<span class=\"missing\">{shown}</span>");
            return;
        };
        let address = escaped(address);
        if media_type(name).is_some_and(|media_type| media_type.starts_with("image/")) {
            let width = width_attribute(width);
            _ = write!(self.html, "<img src=\"{address}\" alt=\"{description}\"{width}>");
        } else {
            // A browser shows no PDF file as an image.
            let name = escaped(&printable(name));
            _ = write!(
                self.html,
                "<a class=\"file\" href=\"{address}\">Open the figure {name}</a>"
            );
        }
    }

    fn write_formula(&mut self, source: &str, is_block: bool, suffix: &str) {
        let suffix = escaped(suffix);
        match to_mathml(source, is_block) {
            Ok(parts) if is_block => {
                _ = write!(self.html, "<span class=\"formula\">{}{suffix}</span>", parts.concat());
            }
            Ok(mut parts) => {
                // Browsers would break the line between a formula and the punctuation around it.
                let prefix = self.html.split_off(self.html.trim_end_matches(OPENING_MARKS).len());
                parts[0].insert_str(0, &prefix);
                let last = parts.len() - 1;
                parts[last].push_str(&suffix);
                for part in parts {
                    if prefix.is_empty() && suffix.is_empty() {
                        self.html.push_str(&part);
                    } else {
                        _ = write!(self.html, "<span class=\"unbroken\">{part}</span>");
                    }
                }
            }
            Err(cause) => {
                let shown = escaped(source);
                _ = write!(self.html, "<code class=\"formula-source\">{shown}</code>{suffix}");
                let (source, cause) = (truncated(source.trim(), 60), truncated(&cause, 200));
                let warning = format!("the formula `{source}` is shown as its source: {cause}");
                if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
                    self.warnings.push(warning);
                }
            }
        }
    }
}
