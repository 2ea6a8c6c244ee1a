//! What `\begin` and `\end` do.

use super::reader::{Reader, ScopeKind};
use super::scanner::{Scanner, VERBATIM_ENVIRONMENTS};
use crate::model::truncated;
use crate::problem::statement::document::{Alignment, Element, Node, Width};

/// A column that a table has beyond these is aligned to the left.
const MAX_ALIGNED_COLUMNS: usize = 100;

pub fn begin(reader: &mut Reader) {
    let name = reader.scanner.take_argument();
    if read_whole(reader, name) {
        return;
    }
    reader.scanner.take_option();
    let (kind, element) = match name.trim_end_matches('*') {
        "itemize" | "description" | "shortitems" | "compactitem" => {
            (ScopeKind::List, Some(Element::BulletList))
        }
        "enumerate" | "shortnums" | "compactenum" => {
            (ScopeKind::List, Some(Element::NumberedList(1)))
        }
        "tabular" | "tabularx" | "longtable" => {
            reader.scanner.skip_arguments(usize::from(name == "tabularx" || name == "tabular*"));
            let alignments = column_alignments(reader.scanner.take_argument());
            reader.open_scope(ScopeKind::Table { alignments, column: 0 }, Some(Element::Table));
            return reader.start_row();
        }
        "center" | "figure" | "table" => (ScopeKind::Environment, Some(Element::Centered)),
        "quote" | "quotation" | "verse" => (ScopeKind::Environment, Some(Element::Quote)),
        "wrapfigure" => {
            reader.scanner.skip_arguments(1);
            reader.scanner.take_option();
            let width = parse_width(reader.scanner.take_argument());
            (ScopeKind::Environment, Some(Element::Illustration(width)))
        }
        other => {
            match other {
                "Input" | "Output" | "Interaction" => {
                    reader.builder.add_element(Element::Heading(1), other);
                }
                // Polygon gives the title, the two file names and the two limits here.
                "problem" => skip_groups(&mut reader.scanner),
                "minipage" | "subfigure" | "multicols" => reader.scanner.skip_arguments(1),
                _ => {}
            }
            reader.builder.add(Node::ParagraphBreak);
            (ScopeKind::Environment, None)
        }
    };
    reader.open_scope(kind, element);
}

pub fn end(reader: &mut Reader) {
    reader.scanner.take_argument();
    reader.close_environment();
    reader.builder.add(Node::ParagraphBreak);
}

/// Reads an environment to its end if its content is no ordinary text. Returns whether it did.
fn read_whole(reader: &mut Reader, name: &str) -> bool {
    let Reader { builder, scanner, .. } = reader;
    let mut take_body = || scanner.take_body(name, builder);
    let formula = |source| Node::Formula { source, is_block: true };
    match name.trim_end_matches('*') {
        _ if VERBATIM_ENVIRONMENTS.contains(&name) => {
            let mut body = Scanner(take_body());
            if !name.starts_with("verbatim") {
                body.take_option();
                body.skip_arguments(usize::from(name == "minted"));
            }
            builder.add_element(Element::CodeBlock, body.0.trim_start_matches('\n').trim_end());
        }
        "equation" | "displaymath" => {
            let source = take_body().into();
            builder.add(formula(source));
        }
        "align" | "eqnarray" | "flalign" | "gather" | "multline" => {
            let source = format!("\\begin{{aligned}}{}\\end{{aligned}}", take_body());
            builder.add(formula(source));
        }
        // These are Polygon's copies of the samples.
        "example" | "examplewide" | "examplethree" => {
            take_body();
            builder.add(Node::RemainingSamples);
        }
        "tikzpicture" | "picture" | "asy" => {
            take_body();
            let name = truncated(name, 40);
            builder.warn(format!("the statement's `{name}` cannot be drawn; make it an image"));
            builder.add_element(Element::Note, "A drawing cannot be shown here.");
        }
        _ => return false,
    }
    true
}

fn skip_groups(scanner: &mut Scanner) {
    scanner.skip_spaces();
    while scanner.0.starts_with('{') {
        scanner.take_argument();
        scanner.skip_spaces();
    }
}

/// Reads a table's columns, such as `|l|c|p{3cm}|`.
pub fn column_alignments(columns: &str) -> Vec<Alignment> {
    let mut scanner = Scanner(columns);
    let mut alignments = Vec::new();
    while !scanner.0.is_empty() && alignments.len() < MAX_ALIGNED_COLUMNS {
        match scanner.take_character() {
            "{" => _ = scanner.take_balanced("}"),
            "c" => alignments.push(Alignment::Center),
            "r" => alignments.push(Alignment::Right),
            "l" | "p" | "m" | "b" | "X" => alignments.push(Alignment::Left),
            _ => {}
        }
    }
    alignments
}

/// Reads a width such as `0.5\textwidth` or `4cm`.
pub fn parse_width(text: &str) -> Width {
    let text = text.trim();
    let unit = text.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let number: f64 = text[..text.len() - unit.len()].parse().unwrap_or(1.0);
    let pixels_per_unit = match unit.trim() {
        "\\textwidth" | "\\linewidth" | "\\columnwidth" => return Width::of_fraction(number),
        "in" => 96.0,
        "cm" => 37.8,
        "mm" => 3.78,
        "pt" => 1.33,
        "px" => 1.0,
        _ => return Width::Natural,
    };
    Width::Pixels((number * pixels_per_unit) as u16)
}
