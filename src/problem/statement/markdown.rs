//! Reads Markdown: CommonMark with tables, footnotes, strikethrough and formulas.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

use super::document::{Alignment, Builder, Element, Node, Width};
use super::html;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_MATH);

pub fn add_markdown(builder: &mut Builder, text: &str) {
    let text = with_dollar_signs(&remove_comments(text, builder));
    let mut reader = Reader { builder, depths: Vec::new(), html: String::new(), table: None };
    let events = Parser::new_ext(&text, OPTIONS).into_offset_iter();
    for (event, range) in TextMergeWithOffset::new(events) {
        if reader.builder.is_full() {
            break;
        }
        // As in Pandoc, a `$` before a digit ends no formula, so `$5-$6` is two prices.
        let is_before_digit = text[range.end..].starts_with(|next: char| next.is_ascii_digit());
        match event {
            Event::InlineMath(_) if is_before_digit => reader.builder.add_text(&text[range]),
            event => reader.read(event),
        }
    }
}

struct Reader<'a> {
    builder: &'a mut Builder,
    /// For each tag that has started and not ended, the builder's depth before it.
    depths: Vec<usize>,
    /// The lines of the current block of HTML.
    html: String,
    table: Option<Table>,
}

struct Table {
    alignments: Vec<pulldown_cmark::Alignment>,
    is_in_heading: bool,
    column: usize,
}

impl Reader<'_> {
    fn read(&mut self, event: Event) {
        let builder = &mut *self.builder;
        match event {
            // An element from one block of HTML may be closed in another.
            Event::Start(Tag::HtmlBlock) => {}
            Event::Html(line) => self.html.push_str(&line),
            Event::End(TagEnd::HtmlBlock) => {
                html::add_fragment(builder, &std::mem::take(&mut self.html));
                builder.add(Node::ParagraphBreak);
            }
            Event::InlineHtml(tag) => html::add_fragment(builder, &tag),
            Event::Start(tag) => {
                self.depths.push(builder.depth());
                self.start(tag);
            }
            Event::End(tag) => {
                builder.close_to(self.depths.pop().unwrap_or_default());
                if tag == TagEnd::Paragraph {
                    builder.add(Node::ParagraphBreak);
                }
            }
            Event::Text(text) if builder.is_inside(&Element::CodeBlock) => builder.add_text(&text),
            Event::Text(text) => add_text_with_markers(builder, &text),
            Event::Code(code) => builder.add_element(Element::Code, &code),
            Event::InlineMath(source) => {
                builder.add(Node::Formula { source: source.to_string(), is_block: false });
            }
            Event::DisplayMath(source) => {
                builder.add(Node::Formula { source: source.to_string(), is_block: true });
            }
            Event::FootnoteReference(label) => builder.add_element(Element::Superscript, &label),
            Event::SoftBreak => builder.add_text("\n"),
            Event::HardBreak => builder.add(Node::LineBreak),
            Event::Rule => builder.add(Node::Rule),
            Event::TaskListMarker(_) => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        let element = match tag {
            Tag::Heading { level, .. } => Element::Heading(level as u8),
            Tag::BlockQuote(_) => Element::Quote,
            Tag::CodeBlock(_) => Element::CodeBlock,
            Tag::List(first) => first.map_or(Element::BulletList, Element::NumberedList),
            Tag::Item => Element::Item,
            Tag::Emphasis => Element::Emphasis,
            Tag::Strong => Element::Strong,
            Tag::Strikethrough => Element::Strikethrough,
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                Element::Link(format!("mailto:{dest_url}"))
            }
            Tag::Link { dest_url, .. } => Element::Link(dest_url.to_string()),
            Tag::Image { dest_url, .. } => {
                Element::Image { target: dest_url.to_string(), width: Width::Natural }
            }
            Tag::FootnoteDefinition(label) => {
                self.builder.open(Element::Note);
                self.builder.add_element(Element::Superscript, &label);
                return self.builder.add_text(" ");
            }
            Tag::Table(alignments) => {
                self.table = Some(Table { alignments, is_in_heading: true, column: 0 });
                Element::Table
            }
            Tag::TableHead | Tag::TableRow => {
                let Some(table) = &mut self.table else { return };
                (table.is_in_heading, table.column) = (tag == Tag::TableHead, 0);
                Element::Row
            }
            Tag::TableCell => {
                let Some(table) = &mut self.table else { return };
                let alignment = match table.alignments.get(table.column) {
                    Some(pulldown_cmark::Alignment::Center) => Alignment::Center,
                    Some(pulldown_cmark::Alignment::Right) => Alignment::Right,
                    _ => Alignment::Left,
                };
                table.column += 1;
                Element::Cell { is_heading: table.is_in_heading, alignment, columns: 1 }
            }
            _ => return,
        };
        self.builder.open(element);
    }
}

/// Adds text in which ICPC's markers may say where the samples go.
fn add_text_with_markers(builder: &mut Builder, text: &str) {
    let mut pieces = text.split("{{");
    builder.add_text(pieces.next().unwrap_or_default());
    for piece in pieces {
        if let Some(rest) = piece.strip_prefix("nextsample}}") {
            builder.add(Node::NextSample);
            builder.add_text(rest);
        } else if let Some(rest) = piece.strip_prefix("remainingsamples}}") {
            builder.add(Node::RemainingSamples);
            builder.add_text(rest);
        } else {
            builder.add_text(&format!("{{{{{piece}"));
        }
    }
}

/// The parser would show a comment that starts within a paragraph and goes on after it.
pub fn remove_comments(text: &str, builder: &mut Builder) -> String {
    if !text.contains("<!--") {
        return text.into();
    }
    replace_outside_code(text, |_, rest| {
        rest.starts_with("<!--").then(|| (html::comment_length(rest, builder), String::new()))
    })
}

/// Puts dollar signs in place of `\(`…`\)` and `\[`…`\]`.
pub fn with_dollar_signs(text: &str) -> String {
    if !text.contains("\\(") && !text.contains("\\[") {
        return text.into();
    }
    replace_outside_code(text, |before, rest| {
        if let Some(source) = enclosed(rest, "\\(", "\\)") {
            return Some((source.len() + 4, format!("${}$", source.trim())));
        }
        let source = enclosed(rest, "\\[", "\\]")?;
        let after = rest[source.len() + 4..].trim_start_matches(' ');
        let starts_line = before.is_empty() || before.trim_end_matches(' ').ends_with('\n');
        let ends_line = after.is_empty() || after.starts_with('\n');
        // Elsewhere these are escaped brackets, as in `a\[i\]`.
        (starts_line && ends_line).then(|| (source.len() + 4, format!("$${source}$$")))
    })
}

/// Calls `replace` at each `<` and backslash that is not escaped, in code or in a formula. It gets the
/// text before that place and the rest, and may return a number of bytes and what takes their place.
fn replace_outside_code(
    text: &str,
    mut replace: impl FnMut(&str, &str) -> Option<(usize, String)>,
) -> String {
    let mut verbatim = verbatim_ranges(text).into_iter().peekable();
    let mut replaced = String::new();
    let mut position = 0;
    while let Some(distance) = text[position..].find(['<', '\\']) {
        let start = position + distance;
        replaced.push_str(&text[position..start]);
        while verbatim.next_if(|range| range.end <= start).is_some() {}
        let (before, rest) = text.split_at(start);
        let length = if let Some(range) = verbatim.next_if(|range| range.start <= start) {
            replaced.push_str(&text[start..range.end]);
            range.end - start
        } else if let Some((length, replacement)) = replace(before, rest) {
            replaced.push_str(&replacement);
            length
        } else {
            let length = if rest.starts_with("\\\\") || rest.starts_with("\\<") { 2 } else { 1 };
            replaced.push_str(&rest[..length]);
            length
        };
        position = start + length;
    }
    replaced + &text[position..]
}

/// Returns where the code and the formulas are, in order.
fn verbatim_ranges(text: &str) -> Vec<Range<usize>> {
    let events = Parser::new_ext(text, OPTIONS).into_offset_iter();
    let verbatim = events.filter(|(event, range)| match event {
        Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => true,
        // Two dollar signs around the start of a comment must not keep it in the text.
        Event::InlineMath(_) | Event::DisplayMath(_) => !text[range.clone()].contains("<!--"),
        _ => false,
    });
    verbatim.map(|(_, range)| range).collect()
}

/// Returns what stands between `opening`, with which `text` must start, and `closing`. The search
/// ends at the next `opening`, which keeps the time linear.
fn enclosed<'a>(text: &'a str, opening: &str, closing: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(opening)?;
    let (inside, _) = rest.split(opening).next()?.split_once(closing)?;
    (!inside.contains("\n\n")).then_some(inside)
}
