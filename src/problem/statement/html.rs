//! Reads the HTML in a Markdown statement, and statements that are whole HTML pages. No markup is
//! copied: a tag becomes an element of the document, becomes text, or is left out.

use pulldown_cmark::{Event, Parser};

use super::document::{Alignment, Builder, Element, Node, Width};

/// No entity has a longer name.
const MAX_ENTITY_BYTES: usize = 34;
/// The content of these is no part of a page's text.
const HIDDEN_TAGS: [&str; 4] = ["script", "style", "title", "template"];

struct Tag<'a> {
    /// In lower case.
    name: String,
    is_closing: bool,
    attributes: &'a str,
}

/// Adds HTML from a Markdown text. Apart from images and a few plain tags, it is shown as written.
pub fn add_fragment(builder: &mut Builder, mut html: &str) {
    while let Some((tag, source)) = next_tag(builder, &mut html) {
        let is_allowed = tag.attributes.is_empty() || tag.name == "img";
        if !(is_allowed && add_simple_tag(builder, &tag)) {
            builder.add_text(source);
        }
    }
}

/// Adds the text of a whole page. Unknown tags are left out.
pub fn add_page(builder: &mut Builder, mut html: &str) {
    while let Some((tag, _)) = next_tag(builder, &mut html) {
        if HIDDEN_TAGS.contains(&tag.name.as_str()) && !tag.is_closing {
            let closes_it = |&(at, _): &(usize, &str)| {
                let name = html[at + 2..].get(..tag.name.len());
                name.is_some_and(|name| name.eq_ignore_ascii_case(&tag.name))
            };
            html = html.match_indices("</").find(closes_it).map_or("", |(at, _)| &html[at..]);
            if html.is_empty() {
                builder.warn_of_unclosed(&format!("<{}>", tag.name), &format!("</{}>", tag.name));
            }
        } else if tag.name == "div" {
            builder.add(Node::ParagraphBreak);
        } else if tag.name == "hr" {
            builder.add(Node::Rule);
        } else if !add_simple_tag(builder, &tag)
            && let Some(element) = page_element(&tag)
        {
            // The end tags of items, rows and cells are optional.
            let has_optional_end = matches!(element, Element::Item | Element::Cell { .. });
            let innermost = builder.innermost().map(|open| std::mem::discriminant(&*open));
            if has_optional_end && !tag.is_closing {
                if innermost == Some(std::mem::discriminant(&element)) {
                    builder.close(&element);
                }
            } else if element == Element::Row {
                builder.close(&element);
            }
            open_or_close(builder, &tag, element);
        }
    }
}

/// Adds the text before the next tag, skips comments, and returns that tag with its source.
fn next_tag<'a>(builder: &mut Builder, html: &mut &'a str) -> Option<(Tag<'a>, &'a str)> {
    while !html.is_empty() && !builder.is_full() {
        let (text, rest) = html.split_at(html.find('<').unwrap_or(html.len()));
        builder.add_text(&decode_entities(text));
        let inside = rest.strip_prefix('<')?;
        if inside.starts_with("!--") {
            *html = &rest[comment_length(rest, builder)..];
            continue;
        }
        let end = inside.find(['<', '>']).filter(|&end| inside[end..].starts_with('>'));
        if let Some(end) = end
            && let Some(tag) = Tag::parse(&inside[..end])
        {
            *html = &inside[end + 1..];
            return Some((tag, &rest[..end + 2]));
        }
        builder.add_text("<");
        *html = inside;
    }
    None
}

/// Returns the length of the comment with which `text` starts.
pub fn comment_length(text: &str, builder: &mut Builder) -> usize {
    // The dashes of the start count towards the end, so `<!-->` is a whole comment.
    let Some(end) = text.find("-->") else {
        builder.warn_of_unclosed("<!--", "-->");
        return text.len();
    };
    end + "-->".len()
}

/// Adds one of the tags that Markdown may hold too. Returns whether it is one.
fn add_simple_tag(builder: &mut Builder, tag: &Tag) -> bool {
    match tag.name.as_str() {
        "br" => builder.add(Node::LineBreak),
        "p" => builder.add(Node::ParagraphBreak),
        "img" if !tag.is_closing => {
            let target = tag.attribute("src").unwrap_or_default();
            let width = tag.attribute("width").and_then(|width| parse_width(&width));
            let image = Element::Image { target, width: width.unwrap_or(Width::Natural) };
            builder.add_element(image, &tag.attribute("alt").unwrap_or_default());
        }
        "b" | "strong" => open_or_close(builder, tag, Element::Strong),
        "i" | "em" => open_or_close(builder, tag, Element::Emphasis),
        "sub" => open_or_close(builder, tag, Element::Subscript),
        "sup" => open_or_close(builder, tag, Element::Superscript),
        "code" => open_or_close(builder, tag, Element::Code),
        "kbd" => open_or_close(builder, tag, Element::Keyboard),
        "center" => open_or_close(builder, tag, Element::Centered),
        _ => return false,
    }
    true
}

fn page_element(tag: &Tag) -> Option<Element> {
    let cell = |is_heading| Element::Cell { is_heading, alignment: Alignment::Left, columns: 1 };
    Some(match tag.name.as_str() {
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Element::Heading(tag.name[1..].parse().ok()?),
        "a" => Element::Link(tag.attribute("href").unwrap_or_default()),
        "blockquote" => Element::Quote,
        "pre" => Element::CodeBlock,
        "ul" => Element::BulletList,
        "ol" => Element::NumberedList(1),
        "li" => Element::Item,
        "table" => Element::Table,
        "tr" => Element::Row,
        "th" => cell(true),
        "td" => cell(false),
        "tt" | "samp" => Element::Code,
        "var" => Element::Emphasis,
        "u" => Element::Underline,
        _ => return None,
    })
}

fn open_or_close(builder: &mut Builder, tag: &Tag, element: Element) {
    if tag.is_closing { builder.close(&element) } else { builder.open(element) }
}

fn parse_width(text: &str) -> Option<Width> {
    match text.strip_suffix('%') {
        Some(percent) => Some(Width::of_fraction(percent.parse::<f64>().ok()? / 100.0)),
        None => text.trim_end_matches("px").parse().ok().map(Width::Pixels),
    }
}

impl<'a> Tag<'a> {
    /// `inside` is what stands between `<` and `>`.
    fn parse(inside: &'a str) -> Option<Self> {
        let is_closing = inside.starts_with('/');
        let inside = inside.trim_matches('/');
        let (name, attributes) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
        let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '!');
        let name = name.to_ascii_lowercase();
        is_name.then_some(Self { name, is_closing, attributes: attributes.trim() })
    }

    fn attribute(&self, wanted: &str) -> Option<String> {
        let mut rest = self.attributes;
        while let Some((before, after)) = rest.split_once('=') {
            let after = after.trim_start();
            let value;
            (value, rest) = match after.chars().next()? {
                quote @ ('"' | '\'') => after[1..].split_once(quote)?,
                _ => after.split_once(char::is_whitespace).unwrap_or((after, "")),
            };
            if before.split_whitespace().next_back()?.eq_ignore_ascii_case(wanted) {
                return Some(decode_entities(value));
            }
        }
        None
    }
}

/// Replaces each entity, such as `&le;`. The Markdown parser has the table of them.
fn decode_entities(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut decoded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_name = |name: &str| {
            name.len() <= MAX_ENTITY_BYTES
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'#')
        };
        let Some((name, after)) = piece.split_once(';').filter(|(name, _)| is_name(name)) else {
            decoded.extend(["&", piece]);
            continue;
        };
        for event in Parser::new(&format!("&{name};")) {
            if let Event::Text(character) = event {
                decoded.push_str(&character);
            }
        }
        decoded.push_str(after);
    }
    decoded
}
