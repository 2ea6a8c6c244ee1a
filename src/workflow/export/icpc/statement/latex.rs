//! Writes a parsed statement as LaTeX, with only the commands that the format promises.

use std::collections::BTreeMap;

use super::escape::{escaped, formula};
use crate::problem::statement::{Alignment, Element, Node, Width, is_external_link, text_of};
use crate::workflow::export::icpc::version::Version;

/// The file name of each image, by its target in the text.
pub struct Images {
    pub shown: BTreeMap<String, String>,
    /// These are attachments, to which the text can only refer.
    pub attached: BTreeMap<String, String>,
}

pub fn write(nodes: &[Node], images: &Images, version: Version) -> String {
    let levels = nodes.iter().filter_map(|node| match node {
        Node::Element(Element::Heading(level), _) => Some(*level),
        _ => None,
    });
    let writer = Writer { images, version, top_level: levels.min().unwrap_or(1), is_inline: false };
    format!("{}\n", writer.nodes(nodes).trim())
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    images: &'a Images,
    version: Version,
    /// The level of the most important headings.
    top_level: u8,
    /// Whether the text is in a cell or in the argument of a command, where no paragraph may end.
    is_inline: bool,
}

impl Writer<'_> {
    fn nodes(self, nodes: &[Node]) -> String {
        let mut latex = String::new();
        for node in nodes {
            match node {
                Node::Text(text) if text.trim().is_empty() && latex.ends_with('\n') => {}
                Node::Text(text) => latex.push_str(&escaped(text)),
                Node::Formula { source, is_block: true } if !self.is_inline => {
                    latex.push_str(&format!("$${}$$", formula(source)));
                }
                Node::Formula { source, .. } => {
                    // Two dollar signs in a row would start a displayed formula.
                    let separator = if latex.ends_with('$') { "{}" } else { "" };
                    latex.push_str(&format!("{separator}${}$", formula(source)));
                }
                Node::Element(element, children) => {
                    latex.push_str(&self.element(element, children))
                }
                _ if self.is_inline => latex.push(' '),
                Node::LineBreak => latex.push_str("\\mbox{}\\\\{}\n"),
                Node::ParagraphBreak if latex.ends_with("\n\n") => {}
                Node::ParagraphBreak => latex.push_str("\n\n"),
                Node::Rule => latex.push_str("\n\n\\noindent\\rule{\\textwidth}{0.4pt}\n\n"),
                // The legacy version always has the samples at the end.
                Node::NextSample | Node::RemainingSamples if self.version == Version::Legacy => {}
                Node::NextSample => latex.push_str("\n\\nextsample\n"),
                Node::RemainingSamples => latex.push_str("\n\\remainingsamples\n"),
            }
        }
        latex
    }

    fn inline(self, nodes: &[Node]) -> String {
        Self { is_inline: true, ..self }.nodes(nodes).trim_matches('\n').into()
    }

    fn element(self, element: &Element, children: &[Node]) -> String {
        let command = |name: &str| format!("\\{name}{{{}}}", self.inline(children));
        match element {
            Element::Emphasis => command("emph"),
            Element::Strong => command("textbf"),
            Element::Underline => command("underline"),
            Element::Strikethrough => command("sout"),
            Element::Subscript => command("textsubscript"),
            Element::Superscript => command("textsuperscript"),
            Element::Code | Element::Keyboard => command("texttt"),
            Element::Link(target) if is_external_link(target) => {
                format!("\\href{{{}}}{{{}}}", address(target), self.inline(children))
            }
            Element::Image { target, width } => self.image(target, *width, children),
            Element::Link(_) | Element::Row | Element::Cell { .. } => self.nodes(children),
            Element::CodeBlock if self.is_inline => command("texttt"),
            _ if self.is_inline => format!("{} ", self.nodes(children)),

            Element::Heading(level) if *level <= self.top_level => {
                format!("{}\n\n", command("section*"))
            }
            Element::Heading(_) => format!("{}\n\n", command("subsection*")),
            Element::Quote => environment("quote", &self.nodes(children)),
            Element::Centered | Element::Illustration(_) => {
                environment("center", &self.nodes(children))
            }
            Element::Note => format!("\n\n{{\\small {}}}\n\n", self.inline(children)),
            Element::CodeBlock => code_block(&text_of(children)),
            Element::PlainText => {
                let text = text_of(children);
                text.lines()
                    .map(|line| format!("\\noindent\\mbox{{}}{}\n\n", escaped(line)))
                    .collect()
            }
            Element::BulletList => self.list("itemize", None, children),
            Element::NumberedList(first) => {
                self.list("enumerate", Some(*first).filter(|first| *first != 1), children)
            }
            Element::Item => format!("{}\n\n", self.nodes(children)),
            Element::Table => self.table(children),
        }
    }

    /// With `first_number`, the items are numbered from there.
    fn list(self, name: &str, first_number: Option<u64>, children: &[Node]) -> String {
        let mut body = String::new();
        for (position, item) in
            contents_of(children, |element| *element == Element::Item).enumerate()
        {
            let number =
                first_number.map(|first| format!("[{}.]", first.saturating_add(position as u64)));
            body += &format!("\\item{} {}\n", number.unwrap_or_default(), self.nodes(item).trim());
        }
        if body.is_empty() { self.nodes(children) } else { environment(name, &body) }
    }

    fn table(self, children: &[Node]) -> String {
        let mut body = String::from("\\hline\n");
        let mut alignments: Vec<&str> = Vec::new();
        for row in contents_of(children, |element| *element == Element::Row) {
            let mut cells = Vec::new();
            let mut column_count = 0;
            for cell in row {
                let Node::Element(Element::Cell { is_heading, alignment, columns }, content) = cell
                else {
                    continue;
                };
                let letter = match alignment {
                    Alignment::Left => "l",
                    Alignment::Center => "c",
                    Alignment::Right => "r",
                };
                column_count += usize::from(*columns);
                alignments.resize(alignments.len().max(column_count), letter);
                let mut text = self.inline(content);
                if *is_heading {
                    text = format!("\\textbf{{{text}}}");
                }
                if *columns > 1 {
                    text = format!("\\multicolumn{{{columns}}}{{|{letter}|}}{{{text}}}");
                }
                cells.push(text);
            }
            // The `\\` at the end of a LaTeX table's last row starts an empty one.
            if !matches!(&cells[..], [only] if only.trim().is_empty()) {
                body += &format!("{} \\\\ \\hline\n", cells.join(" & "));
            }
        }
        if alignments.is_empty() {
            return self.nodes(children);
        }
        let columns = alignments.join("|");
        environment("center", &format!("\\begin{{tabular}}{{|{columns}|}}\n{body}\\end{{tabular}}"))
    }

    fn image(self, target: &str, width: Width, description: &[Node]) -> String {
        if let Some(name) = self.images.attached.get(target) {
            let description = self.inline(description);
            return format!(
                "\\emph{{{description} (see the attachment \\texttt{{{}}})}}",
                escaped(name)
            );
        }
        let Some(name) = self.images.shown.get(target) else { return self.inline(description) };
        let width = match width {
            Width::Natural => "0.6\\textwidth".into(),
            Width::Tenths(tenths) => format!("{}\\textwidth", f64::from(tenths) / 10.0),
            // A pixel is three quarters of a point.
            Width::Pixels(pixels) => format!("{}pt", f64::from(pixels) * 0.75),
        };
        format!("\\includegraphics[width={width}]{{{name}}}")
    }
}

/// Returns the content of each of `nodes` that is a `wanted` element.
fn contents_of(nodes: &[Node], wanted: impl Fn(&Element) -> bool) -> impl Iterator<Item = &[Node]> {
    nodes.iter().filter_map(move |node| match node {
        Node::Element(element, content) if wanted(element) => Some(content.as_slice()),
        _ => None,
    })
}

fn environment(name: &str, body: &str) -> String {
    format!("\n\\begin{{{name}}}\n{}\n\\end{{{name}}}\n\n", body.trim_matches('\n'))
}

fn code_block(code: &str) -> String {
    if !code.contains("\\end") {
        return environment("verbatim", code);
    }
    // This text could end the environment, so it is escaped line by line.
    let line =
        |line: &str| format!("\\mbox{{\\texttt{{{}}}}}\n\n", escaped(line).replace(' ', "~"));
    environment("quote", &code.lines().map(line).collect::<String>())
}

/// Returns the target of a link as the first argument of `\href`.
fn address(target: &str) -> String {
    let mut address = String::new();
    for byte in target.bytes() {
        match byte {
            b'%' | b'#' | b'&' => address.extend(['\\', char::from(byte)]),
            _ if byte.is_ascii_alphanumeric() || b"-._/:?=@+,;".contains(&byte) => {
                address.push(char::from(byte))
            }
            _ => address += &format!("\\%{byte:02X}"),
        }
    }
    address
}
