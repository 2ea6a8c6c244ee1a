//! What the commands other than `\begin` and `\end` do.

use unicode_normalization::UnicodeNormalization;

use super::environments::{column_alignments, parse_width};
use super::reader::{Reader, ScopeKind};
use super::symbols::{accent, skipped_argument_count, symbol};
use crate::model::truncated;
use crate::problem::statement::document::{Element, Node, Width};

pub fn run(reader: &mut Reader, command: &str) {
    if command == "verb" || command == "lstinline" {
        if command == "verb" {
            reader.scanner.skip("*");
        } else {
            reader.scanner.take_option();
        }
        return reader.builder.add_element(Element::Code, reader.scanner.take_verbatim_argument());
    }
    let is_word = command.starts_with(|first: char| first.is_ascii_alphabetic());
    if is_word {
        reader.scanner.skip_spaces();
    }
    if let Some(text) = symbol(command) {
        return reader.builder.add_text(text);
    }
    if is_word {
        reader.scanner.skip("*");
    }
    if let Some(element) = element_of_argument(command) {
        reader.scanner.take_option();
        reader.open_argument(element);
    } else if let Some(element) = element_of_declaration(command) {
        reader.builder.open(element);
    } else if let Some(heading) = polygon_heading(command) {
        reader.builder.add_element(Element::Heading(1), heading);
    } else if let Some(count) = skipped_argument_count(command) {
        reader.scanner.skip_arguments(count);
    } else if let Some(mark) = accent(command) {
        // `\i` is an i without its dot. With no letter, the command stands for itself, as in `\^{}`.
        let text = match reader.scanner.take_argument().trim_start_matches('\\') {
            "" => command.into(),
            letter => format!("{letter}{mark}"),
        };
        reader.builder.add_text(&text.nfc().collect::<String>());
    } else {
        run_other(reader, command);
    }
}

fn element_of_argument(command: &str) -> Option<Element> {
    Some(match command {
        "section" | "chapter" => Element::Heading(1),
        "subsection" => Element::Heading(2),
        "subsubsection" | "paragraph" => Element::Heading(3),
        "emph" | "textit" | "textsl" => Element::Emphasis,
        "textbf" => Element::Strong,
        "texttt" | "t" | "code" => Element::Code,
        "underline" | "uline" => Element::Underline,
        "sout" => Element::Strikethrough,
        "textsubscript" => Element::Subscript,
        "textsuperscript" => Element::Superscript,
        "centerline" => Element::Centered,
        "epigraph" => Element::Quote,
        _ => return None,
    })
}

/// A declaration holds until the end of its group.
fn element_of_declaration(command: &str) -> Option<Element> {
    Some(match command {
        "it" | "em" | "sl" | "itshape" => Element::Emphasis,
        "bf" | "bfseries" => Element::Strong,
        "tt" | "ttfamily" => Element::Code,
        _ => return None,
    })
}

fn polygon_heading(command: &str) -> Option<&str> {
    match command {
        "InputFile" => Some("Input"),
        "OutputFile" => Some("Output"),
        "Interaction" | "Scoring" | "Note" | "Notes" | "Explanation" | "Explanations"
        | "Constraints" | "Subtasks" | "Specification" => Some(command),
        _ => None,
    }
}

fn run_other(reader: &mut Reader, command: &str) {
    let Reader { builder, scanner, .. } = reader;
    match command {
        "(" => reader.read_formula("\\)", false),
        "[" => reader.read_formula("\\]", true),
        "ensuremath" => {
            builder.add(Node::Formula { source: scanner.take_argument().into(), is_block: false });
        }
        "\\" | "tabularnewline" => {
            scanner.skip("*");
            scanner.take_option();
            if reader.is_in_table() {
                reader.start_row();
            } else {
                reader.builder.add(Node::LineBreak);
            }
        }
        "newline" | "linebreak" => builder.add(Node::LineBreak),
        "par" | "smallskip" | "medskip" | "bigskip" => builder.add(Node::ParagraphBreak),
        "hrule" => builder.add(Node::Rule),
        "item" => reader.start_item(),
        "nextsample" => builder.add(Node::NextSample),
        "remainingsamples" => builder.add(Node::RemainingSamples),
        "multicolumn" => {
            let columns = scanner.take_argument().trim().parse().unwrap_or(1);
            let alignment = column_alignments(scanner.take_argument()).pop().unwrap_or_default();
            reader.widen_cell(columns, alignment);
        }
        "footnote" if scanner.skip("{") => {
            builder.add_text(" (");
            reader.open_scope(ScopeKind::Footnote, None);
        }
        "url" => {
            let address = unescaped(scanner.take_argument());
            builder.add_element(Element::Link(address.clone()), &address);
        }
        "href" => {
            let address = unescaped(scanner.take_argument());
            reader.open_argument(Element::Link(address));
        }
        "includegraphics" => {
            let options = scanner.take_option().unwrap_or_default().split(',');
            let mut settings = options.filter_map(|option| option.split_once('='));
            let width = settings.find(|(key, _)| key.trim() == "width");
            let width = width.map_or(Width::Natural, |(_, width)| parse_width(width));
            let target = unescaped(scanner.take_argument());
            builder.add_element(Element::Image { target, width }, "");
        }
        "illustration" => {
            scanner.take_option();
            let width = Width::of_fraction(scanner.take_argument().trim().parse().unwrap_or(0.3));
            let target = unescaped(scanner.take_argument());
            scanner.skip_spaces();
            let has_caption = scanner.skip("{");
            reader.open_scope(ScopeKind::Group, Some(Element::Illustration(width)));
            reader.builder.add_element(Element::Image { target, width: Width::Natural }, "");
            if has_caption { reader.builder.open(Element::Note) } else { reader.close_scope() }
        }
        "caption" => {
            scanner.take_option();
            reader.open_argument(Element::Note);
            if let Some(number) = reader.numbers.next_caption() {
                reader.builder.add_text(&format!("{number}: "));
            }
        }
        "ref" | "cref" | "Cref" | "autoref" => {
            let name = reader.numbers.of_label(reader.scanner.take_argument());
            // The other commands add the word `Figure` or `Table` to the number.
            let number = name.rsplit(' ').next().unwrap_or_default();
            reader.builder.add_text(if command == "ref" { number } else { name });
        }
        "input" | "include" | "lstinputlisting" | "verbatiminput" => {
            scanner.take_option();
            let file = truncated(scanner.take_argument(), 100);
            builder.warn(format!("the statement's `\\{command}{{{file}}}` is left out"));
            builder.add_element(Element::Note, "A part of the statement cannot be shown here.");
        }
        _ => {
            let command = truncated(command, 40);
            builder.warn(format!(
                "the statement's command `\\{command}` is unknown, so only its arguments are shown"
            ));
        }
    }
}

/// Returns an address or a file name without the backslashes of `\_` and `\%`, and without braces.
fn unescaped(text: &str) -> String {
    text.trim().replace(['\\', '{', '}'], "")
}
